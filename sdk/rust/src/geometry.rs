//! Boxes, sweeps and what collision says about them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::EntityId;
use crate::bindings::{Mirror, geometry, mirror};

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Bounds {
    /// Its lowest corner.
    pub min: Vec3,
    /// Its highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// A point at the origin.
    pub const POINT: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    /// The box between two corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The same box, moved.
    pub fn at(self, offset: Vec3) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The box grown by `margin` on every side.
    pub fn grown(self, margin: Vec3) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The smallest box around both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Its extent along each axis.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Whether the boxes overlap or touch.
    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }
}

/// The box that is just this point.
impl From<Vec3> for Bounds {
    fn from(point: Vec3) -> Self {
        Self::new(point, point)
    }
}

/// The form of something solid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A box around its origin, which never turns.
    Box(Bounds),
    /// The upright capsule that fits in a box around its origin.
    Capsule(Bounds),
    /// One of the map's inline models, `*N`. It turns with its angles.
    Inline(u32),
}

/// A straight move of a box or a capsule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sweep {
    /// Where it starts.
    pub start: Vec3,
    /// Where it would end.
    pub end: Vec3,
    /// Its extent around its position.
    pub bounds: Bounds,
    /// What stops it.
    pub mask: Contents,
    /// Moves the capsule that fits in `bounds` instead of the box.
    pub capsule: bool,
}

impl Sweep {
    /// A move of a box.
    pub fn new(start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Self {
        Self { start, end, bounds, mask, capsule: false }
    }

    /// A move of a point.
    pub fn ray(start: Vec3, end: Vec3, mask: Contents) -> Self {
        Self::new(start, end, Bounds::POINT, mask)
    }
}

/// How far a [`Sweep`] got.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Trace {
    /// It never left solid matter.
    pub all_solid: bool,
    /// It began in solid matter.
    pub start_solid: bool,
    /// The part of the move that was free, from 0 to 1.
    pub fraction: f32,
    /// Where it stopped.
    pub end: Vec3,
    /// The normal of the surface it hit.
    pub normal: Vec3,
    /// The distance of that surface's plane from the origin.
    pub distance: f32,
    /// That surface's flags.
    pub surface: SurfaceFlags,
    /// What lies behind that surface.
    pub contents: Contents,
    /// What it hit; [`EntityId::WORLD`] for the map.
    pub entity: Option<EntityId>,
}

bitflags::bitflags! {
    /// What a volume is made of.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
    pub struct Contents: u32 {
        /// Walls and floors.
        const SOLID = 1;
        /// Lava.
        const LAVA = 0x8;
        /// Slime.
        const SLIME = 0x10;
        /// Water.
        const WATER = 0x20;
        /// Fog.
        const FOG = 0x40;
        /// Stops players, but not shots.
        const PLAYER_CLIP = 0x1_0000;
        /// Stops monsters.
        const MONSTER_CLIP = 0x2_0000;
        /// Stops bots.
        const BOT_CLIP = 0x40_0000;
        /// A living player.
        const BODY = 0x200_0000;
        /// A dead one.
        const CORPSE = 0x400_0000;
        /// Notices what enters it.
        const TRIGGER = 0x4000_0000;
        /// Items and bodies vanish in it, as over a pit.
        const NO_DROP = 0x8000_0000;
        // Maps hold further bits for their compilers.
        const _ = !0;
    }

    /// What a surface is like.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
    pub struct SurfaceFlags: u32 {
        /// Landing on it never hurts.
        const NO_DAMAGE = 1;
        /// It has no friction.
        const SLICK = 2;
        /// The sky.
        const SKY = 4;
        /// It can be climbed.
        const LADDER = 8;
        /// Missiles vanish in it.
        const NO_IMPACT = 0x10;
        /// Shots leave no marks.
        const NO_MARKS = 0x20;
        /// It sounds like flesh.
        const FLESH = 0x40;
        /// Footsteps clang.
        const METAL_STEPS = 0x1000;
        /// Footsteps are silent.
        const NO_STEPS = 0x2000;
        /// Landing raises dust.
        const DUST = 0x4_0000;
        const _ = !0;
    }
}

mirror!(Bounds = geometry::Bounds { min, max });
mirror!(Sweep = geometry::Sweep { start, end, bounds, mask, capsule });
mirror!(
    Trace = geometry::Trace {
        all_solid,
        start_solid,
        fraction,
        end,
        normal,
        distance,
        surface,
        contents,
        entity
    }
);

impl Mirror<u32> for Contents {
    fn lift(wit: u32) -> Self {
        Self::from_bits_retain(wit)
    }

    fn lower(&self) -> u32 {
        self.bits()
    }
}

impl Mirror<u32> for SurfaceFlags {
    fn lift(wit: u32) -> Self {
        Self::from_bits_retain(wit)
    }

    fn lower(&self) -> u32 {
        self.bits()
    }
}

impl Mirror<geometry::Shape> for Shape {
    fn lift(wit: geometry::Shape) -> Self {
        match wit {
            geometry::Shape::Aabb(bounds) => Self::Box(Bounds::lift(bounds)),
            geometry::Shape::Capsule(bounds) => Self::Capsule(Bounds::lift(bounds)),
            geometry::Shape::Inline(index) => Self::Inline(index),
        }
    }

    fn lower(&self) -> geometry::Shape {
        match self {
            Self::Box(bounds) => geometry::Shape::Aabb(bounds.lower()),
            Self::Capsule(bounds) => geometry::Shape::Capsule(bounds.lower()),
            Self::Inline(index) => geometry::Shape::Inline(*index),
        }
    }
}
