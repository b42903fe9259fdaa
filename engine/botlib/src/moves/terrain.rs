//! The world as one body feels it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use harena_collision::{Bounds, Contents, SurfaceFlags, Sweep, Trace};
use harena_navigation::{AreaContents, Navigation};

use super::{Physics, Scene, Surroundings};

/// How far the soles are below the origin.
pub const LEGS: f32 = 24.0;
/// Half the width of a body.
pub const GIRTH: f32 = 15.0;
/// What stops a bot, apart from other bodies.
pub const WALLS: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP).union(Contents::BOT_CLIP);
pub const LIQUIDS: Contents = Contents::WATER.union(Contents::LAVA).union(Contents::SLIME);
/// Areas that hurt. Map compilers mark the volumes that kill in pits as lava.
pub const HARMFUL: AreaContents = AreaContents::LAVA.union(AreaContents::SLIME);
/// Areas that take a body somewhere else.
pub const CARRYING: AreaContents = AreaContents::JUMP_PAD.union(AreaContents::TELEPORTER);

/// The box of a body.
pub fn bounds(crouched: bool) -> Bounds {
    Bounds::new(Vec3::new(-GIRTH, -GIRTH, -LEGS), Vec3::new(GIRTH, GIRTH, if crouched { 16.0 } else { 32.0 }))
}

/// The level part of `vector`.
pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_z(0.0)
}

/// The level direction from one point to another; zero if one is over the other.
pub fn bearing(from: Vec3, to: Vec3) -> Vec3 {
    flat(to - from).normalize_or_zero()
}

/// The level direction that is `turns` of a full circle from the x axis.
pub fn compass(turns: f32) -> Vec3 {
    Vec2::from_angle(turns * TAU).extend(0.0)
}

/// The level distance between two points.
pub fn span(from: Vec3, to: Vec3) -> f32 {
    flat(to - from).length()
}

/// What a body stands on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ground {
    pub normal: Vec3,
    pub entity: u16,
    pub slick: bool,
}

#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub scene: &'a dyn Scene,
    pub navigation: &'a Navigation,
    pub physics: &'a Physics,
    /// The body's own entity, which is not in its way.
    pub entity: Option<u16>,
    pub mask: Contents,
}

impl<'a> Terrain<'a> {
    /// Other bodies are left out, as they will be elsewhere by the time that a plan is carried out.
    pub fn new(around: &'a Surroundings<'a>, entity: Option<u16>) -> Self {
        let Surroundings { scene, navigation, ref physics, .. } = *around;
        Self { scene, navigation, physics, entity, mask: WALLS }
    }

    pub fn with_bodies(self) -> Self {
        Self { mask: self.mask | Contents::BODY, ..self }
    }

    pub fn sweep(&self, start: Vec3, end: Vec3, bounds: Bounds) -> (Trace, u16) {
        self.scene.trace(&Sweep { start, end, bounds, mask: self.mask, capsule: false }, self.entity)
    }

    /// Sweeps a body without the part that stairs pass under.
    pub fn sweep_over_stairs(&self, start: Vec3, end: Vec3, crouched: bool) -> (Trace, u16) {
        let mut bounds = bounds(crouched);
        bounds.min.z += self.physics.step_height;
        self.sweep(start, end, bounds)
    }

    pub fn is_walkable(&self, trace: &Trace) -> bool {
        trace.fraction < 1.0 && !trace.all_solid && trace.normal.z >= self.physics.walkable
    }

    /// Where a body at `origin` would stand, and on what, if that is no more than `depth` lower.
    pub fn ground_below(&self, origin: Vec3, depth: f32) -> Option<(Vec3, Ground)> {
        let (trace, entity) = self.sweep(origin, origin - Vec3::Z * depth, bounds(true));
        let slick = trace.surface.contains(SurfaceFlags::SLICK);
        self.is_walkable(&trace).then_some((trace.end, Ground { normal: trace.normal, entity, slick }))
    }

    /// Where a body would stand at `place`, if that is at most a stair higher or about a stair lower.
    pub fn floor_at(&self, place: Vec3) -> Option<Vec3> {
        let step = self.physics.step_height;
        let (trace, _) = self.sweep_over_stairs(place, place - Vec3::Z * (2.0 * step + 8.0), true);
        (self.is_walkable(&trace) && !trace.start_solid).then_some(trace.end + Vec3::Z * step)
    }

    /// What the area at `origin` holds.
    pub fn holds(&self, origin: Vec3) -> AreaContents {
        let area = self.navigation.area_at(origin);
        area.map_or(AreaContents::empty(), |area| self.navigation.area(area).contents)
    }

    /// What the soles of a body at `origin` are in.
    pub fn at_soles(&self, origin: Vec3) -> Contents {
        self.scene.contents_at(origin - Vec3::Z * (LEGS - 1.0))
    }

    pub fn hurts(&self, origin: Vec3) -> bool {
        self.holds(origin).intersects(HARMFUL)
            || self.at_soles(origin).intersects(Contents::LAVA | Contents::SLIME)
    }
}
