//! What collision needs to know about an entity.

use glam::Vec3;

use crate::{Bounds, Contents, InlineModel, Shape};

/// The wire's `solid` value for an inline model.
const PACKED_INLINE_MODEL: u32 = 0xFF_FFFF;

/// The solid side of an entity.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Body {
    /// Where it is.
    pub origin: Vec3,
    /// Pitch, yaw and roll in degrees. Only an inline model turns.
    pub angles: Vec3,
    /// Its size, around its origin and before it is turned.
    pub bounds: Bounds,
    /// The part of the map that gives it its shape, if any.
    pub model: Option<InlineModel>,
    /// Without a model, whether it is a capsule rather than a box.
    pub capsule: bool,
    /// A sweep whose mask has none of these passes through it.
    pub contents: Contents,
    /// The entity that it does not block, such as the player who fired a missile.
    pub owner: Option<u16>,
}

impl Body {
    /// Its form.
    pub fn shape(&self) -> Shape {
        match self.model {
            Some(model) => Shape::Inline(model),
            None if self.capsule => Shape::Capsule(self.bounds),
            None => Shape::Box(self.bounds),
        }
    }

    /// The space it may take up in the world, with a unit to spare, since movers stop short of it.
    pub fn absolute_bounds(&self) -> Bounds {
        let mut bounds = self.bounds;
        if self.model.is_some() && self.angles != Vec3::ZERO {
            bounds = Bounds::POINT.grown(bounds.min.abs().max(bounds.max.abs()).length());
        }
        bounds.moved(self.origin).grown(1.0)
    }

    /// The entity state's `solid` field, from which clients predict collisions with it.
    ///
    /// From the lowest byte up, a box has its half width, its depth below the origin, and its height plus 32.
    pub fn packed_solid(&self) -> u32 {
        if self.model.is_some() {
            return PACKED_INLINE_MODEL;
        }
        if !self.contents.intersects(Contents::SOLID | Contents::BODY) {
            return 0;
        }
        let Bounds { min, max } = self.bounds;
        let [width, depth, height] = [max.x, -min.z, max.z + 32.0].map(|size| (size as u8).max(1));
        u32::from_le_bytes([width, depth, height, 0])
    }
}

/// The entities as they are now. Mods change contents and owners without linking again, so queries read them
/// afresh.
pub trait EntityView {
    /// The body of entity `id`, if there is such an entity.
    fn body(&self, id: u16) -> Option<Body>;
}

impl EntityView for [Option<Body>] {
    #[inline]
    fn body(&self, id: u16) -> Option<Body> {
        *self.get(usize::from(id))?
    }
}

impl EntityView for Vec<Option<Body>> {
    fn body(&self, id: u16) -> Option<Body> {
        self.as_slice().body(id)
    }
}
