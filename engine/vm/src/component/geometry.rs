//! The `geometry` interface's types, checked and converted.

use glam::Vec3;
use harena_collision::{Bounds, CollisionMap, Contents, Shape, Sweep, Trace};
use harena_protocol::ENTITY_NONE;

use super::bindings::geometry as wit;
use crate::host::{self, Checked, Violation};
use crate::sandbox::Context;

impl<H: ?Sized, L> wit::Host for Context<H, L> {}

impl From<wit::Vec3> for Vec3 {
    fn from(wit::Vec3 { x, y, z }: wit::Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for wit::Vec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Bounds> for wit::Bounds {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}

pub fn finite(vector: wit::Vec3) -> Checked<Vec3> {
    let vector = Vec3::from(vector);
    if vector.is_finite() { Ok(vector) } else { Err(Violation(format!("the vector {vector} is not finite"))) }
}

pub fn finite_number(number: f32) -> Checked<f32> {
    if number.is_finite() { Ok(number) } else { Err(Violation(format!("the number {number} is not finite"))) }
}

pub fn bounds(bounds: wit::Bounds) -> Checked<Bounds> {
    Ok(Bounds { min: finite(bounds.min)?, max: finite(bounds.max)? })
}

pub fn optional_entity(entity: Option<u16>) -> Checked<Option<u16>> {
    entity.map(host::entity).transpose()
}

pub fn shape(map: &CollisionMap, shape: wit::Shape) -> Checked<Shape> {
    Ok(match shape {
        wit::Shape::Aabb(extent) => Shape::Box(bounds(extent)?),
        wit::Shape::Capsule(extent) => Shape::Capsule(bounds(extent)?),
        wit::Shape::Inline(index) => Shape::Inline(map.inline_model(index).ok_or_else(|| {
            Violation(format!(
                "inline model {index} is out of range (there are {})",
                map.inline_model_count()
            ))
        })?),
    })
}

pub fn inline_model_bounds(map: &CollisionMap, index: u32) -> Option<wit::Bounds> {
    map.inline_model(index).map(|model| map.model_bounds(model).into())
}

pub fn sweep(sweep: wit::Sweep) -> Checked<Sweep> {
    Ok(Sweep {
        start: finite(sweep.start)?,
        end: finite(sweep.end)?,
        bounds: bounds(sweep.bounds)?,
        mask: Contents::from_bits_retain(sweep.mask),
        capsule: sweep.capsule,
    })
}

pub fn trace((trace, entity): (Trace, u16)) -> wit::Trace {
    wit::Trace {
        all_solid: trace.all_solid,
        start_solid: trace.start_solid,
        fraction: trace.fraction,
        end: trace.end.into(),
        normal: trace.normal.into(),
        distance: trace.distance,
        surface: trace.surface.bits(),
        contents: trace.contents.bits(),
        entity: (entity != ENTITY_NONE).then_some(entity),
    }
}
