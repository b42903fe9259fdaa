//! The sphere of invulnerability, off which shots glance.

use glam::Vec3;
use harena_sdk::{Bounds, ClientId, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Event, MoveFlags, Powerup, angles};

use crate::{World, effects};

const RADIUS: f32 = 42.0;
/// In milliseconds.
const DURATION: i32 = 10_000;

/// Whether an entity is a player inside a sphere.
pub fn is_up(world: &World, id: EntityId) -> bool {
    id.client().is_some_and(|client| world.clients[client].life.invulnerable_until > world.time)
}

/// Shows where a line through `point` along `direction` strikes the sphere of `id`, and returns that place and
/// the sphere's normal there. Gives nothing if it misses, or there is no sphere.
pub fn glance(world: &mut World, id: EntityId, point: Vec3, direction: Vec3) -> Option<(Vec3, Vec3)> {
    let center = world.clients[id.client().filter(|_| is_up(world, id))?].state.origin;
    let offset = entry(point - center, direction.normalize_or_zero())?;
    if let Some(effect) = effects::show(world, center, Event::INVULNERABILITY_IMPACT, 0) {
        effect.state.angles = angles::from_vector(offset) + Vec3::X * 90.0;
    }
    Some((center + offset, offset.normalize_or(Vec3::Z)))
}

pub(crate) fn raise(world: &mut World, id: ClientId) {
    world.clients[id].life.invulnerable_until = world.time + DURATION;
}

/// Lets the sphere take its full size, as soon as that traps nobody.
pub(crate) fn expand(world: &mut World, id: ClientId) {
    let player = &world.clients[id].state;
    if !player.has_powerup(Powerup::INVULNERABILITY)
        || player.move_flags().contains(MoveFlags::INVULNERABILITY_EXPANDED)
    {
        return;
    }
    let room = Bounds::POINT.at(player.origin).grown(Vec3::splat(RADIUS + 1.0));
    if !world.clients.living().any(|other| other != id && world.entities[other.entity()].area().meets(room)) {
        world.clients[id].state.set_move_flags(MoveFlags::INVULNERABILITY_EXPANDED, true);
    }
}

/// Where a line enters the sphere around the origin.
fn entry(point: Vec3, heading: Vec3) -> Option<Vec3> {
    let nearest = point - heading * point.dot(heading);
    let depth = RADIUS * RADIUS - nearest.length_squared();
    (depth >= 0.0).then(|| nearest - heading * depth.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_enters_on_the_side_that_it_comes_from_or_misses() {
        assert_eq!(entry(Vec3::X * 5.0, Vec3::X), Some(Vec3::X * -RADIUS));
        assert_eq!(entry(Vec3::new(-42.0, 40.0, 40.0), Vec3::X), None);
    }
}
