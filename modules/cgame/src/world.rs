//! Collision queries that are safe with whatever numbers a server sent.

use glam::Vec3;
use harena_sdk::cgame::prediction;
use harena_sdk::{Bounds, ClientId, Contents, EntityId, Sweep, Trace};
use harena_shared::mask;

/// Far outside any map, and small enough that sums and squares stay finite.
const FARTHEST: f32 = 1_048_576.0;

/// `vector` made finite and of a sane size. The engine traps a module that passes it anything else.
pub fn tame(vector: Vec3) -> Vec3 {
    vector.map(|part| if part.is_nan() { 0.0 } else { part.clamp(-FARTHEST, FARTHEST) })
}

/// Sweeps through the map and the solid entities, except `ignore`.
pub fn trace(sweep: &Sweep, ignore: Option<EntityId>) -> Trace {
    prediction::trace(&tame_sweep(sweep), ignore.filter(is_slot))
}

/// What fills `point`.
pub fn contents(point: Vec3, ignore: Option<EntityId>) -> Contents {
    prediction::contents_at(tame(point), ignore.filter(is_slot))
}

/// Whether `point` is in water, slime or lava.
pub fn in_liquid(point: Vec3) -> bool {
    contents(point, None).intersects(mask::LIQUID)
}

/// The entity that a field of a state names, unless it is out of range or stands for none.
pub fn entity(number: i32) -> Option<EntityId> {
    u16::try_from(number).ok().map(EntityId).filter(|&entity| entity < EntityId::NONE)
}

/// The client that a field of a state names, unless it is out of range.
pub fn client(number: i32) -> Option<ClientId> {
    entity(number)?.client()
}

pub(crate) fn tame_sweep(sweep: &Sweep) -> Sweep {
    let bounds = Bounds::new(tame(sweep.bounds.min), tame(sweep.bounds.max));
    Sweep { start: tame(sweep.start), end: tame(sweep.end), bounds, ..*sweep }
}

fn is_slot(entity: &EntityId) -> bool {
    entity.index() < EntityId::COUNT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wild_numbers_are_tamed_and_ordinary_ones_kept() {
        assert_eq!(tame(Vec3::new(f32::NAN, f32::NEG_INFINITY, 12.5)), Vec3::new(0.0, -FARTHEST, 12.5));
    }

    #[test]
    fn only_real_slots_are_entities() {
        assert_eq!([-1, 7, 1023, 70_000].map(entity), [None, Some(EntityId(7)), None, None]);
    }
}
