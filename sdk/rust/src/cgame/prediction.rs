//! Collision on the client.
//!
//! A number that is not finite traps the module, and so does an entity or inline model out of range.

use glam::Vec3;

use crate::bindings::{Mirror, lower_all, mirror, prediction};
use crate::{Bounds, Contents, EntityId, Shape, Sweep, Trace};

/// An entity that stands in the way.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Solid {
    /// Which entity.
    pub entity: EntityId,
    /// Where it is.
    pub origin: Vec3,
    /// How it is turned. Only inline models turn.
    pub angles: Vec3,
    /// Its form. A box or capsule is made of [`Contents::BODY`].
    pub shape: Shape,
}

mirror!(Solid = prediction::Solid { entity, origin, angles, shape });

/// Replaces the entities that [`trace`] and [`contents_at`] meet.
pub fn set_solids(solids: &[Solid]) {
    prediction::set_solids(&lower_all(solids));
}

/// Sweeps through the map and every solid except `ignore`.
pub fn trace(sweep: &Sweep, ignore: Option<EntityId>) -> Trace {
    Trace::lift(prediction::cast(sweep.lower(), ignore.lower()))
}

/// Sweeps against `solid` alone, such as a trigger.
pub fn trace_against(sweep: &Sweep, solid: &Solid) -> Trace {
    Trace::lift(prediction::cast_against(sweep.lower(), solid.lower()))
}

/// What fills `point`: the map and every solid inline model except `ignore`.
pub fn contents_at(point: Vec3, ignore: Option<EntityId>) -> Contents {
    Contents::lift(prediction::contents_at(point.lower(), ignore.lower()))
}

/// The extent of inline model `*index`, if the map has it.
pub fn inline_model_bounds(index: u32) -> Option<Bounds> {
    Mirror::lift(prediction::inline_model_bounds(index))
}
