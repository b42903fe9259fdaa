//! What a monster can see and hear.

use harena_game::World;
use harena_sdk::EntityId;
use harena_sdk::glam::Vec3;
use harena_shared::movement::VIEW_HEIGHT;
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Powerup, angles, mask};

use super::Monster;

const SIGHT: f32 = 2000.0;
/// The cosine of the widest angle from straight ahead at which it sees.
const FIELD_OF_VIEW: f32 = 0.2;
/// Anybody this near is felt, even from behind or invisible.
const ELBOW_ROOM: f32 = 100.0;
/// How far gunfire carries, if not shut off by the map.
const EARSHOT: f32 = 900.0;
/// From how far a monster sees that another is on the hunt.
const PACK_RANGE: f32 = 400.0;

/// Where an entity looks and shoots from.
pub fn eye(world: &World, id: EntityId) -> Vec3 {
    let height = id.client().map_or(VIEW_HEIGHT, |client| world.clients[client].state.view_height);
    world.entities[id].origin + Vec3::Z * height as f32
}

/// How fast an entity moves.
pub fn velocity(world: &World, id: EntityId) -> Vec3 {
    id.client().map_or(world.entities[id].state.position.delta, |client| world.clients[client].state.velocity)
}

/// Whether an entity is alive and may be attacked.
pub fn is_prey(world: &World, id: EntityId) -> bool {
    world.is_alive(id) && id.client().is_none_or(|client| !world.clients[client].life.no_target)
}

/// Whether `id` would see `other` if it faced that way.
pub fn can_see(world: &mut World, id: EntityId, other: EntityId) -> bool {
    let (from, to) = (eye(world, id), eye(world, other));
    let range =
        if world.entities[other].state.has_powerup(Powerup::INVISIBILITY) { ELBOW_ROOM } else { SIGHT };
    from.distance(to) < range && world.ray(from, to, mask::OPAQUE, None).fraction == 1.0
}

/// The nearest player whom a monster sees or hears. A `wary` one looks all around.
pub fn spot_player(world: &mut World, id: EntityId, wary: bool) -> Option<EntityId> {
    let (from, facing) = (eye(world, id), angles::forward(world.entities[id].angles));
    let mut players: Vec<_> = world.clients.living().map(|client| client.entity()).collect();
    players.retain(|&player| is_prey(world, player));
    players.sort_by_key(|&player| eye(world, player).distance(from) as u32);
    players.into_iter().find(|&player| {
        let place = eye(world, player);
        let (direction, distance) = (place - from).normalize_and_length();
        let in_view = wary || distance < ELBOW_ROOM || direction.dot(facing) > FIELD_OF_VIEW;
        let loud =
            !wary && distance < EARSHOT && world.entities[player].state.flags().contains(EntityFlags::FIRING);
        in_view && can_see(world, id, player) || loud && world.server.in_pvs(from, place)
    })
}

/// The player whom a monster nearby has its eyes on.
pub fn follow_pack(world: &mut World, id: EntityId) -> Option<EntityId> {
    Monster::living(world).into_iter().find_map(|other| {
        let mind = &world.entities[other].class::<Monster>()?.mind;
        let player = mind.enemy.filter(|enemy| mind.in_sight && enemy.client().is_some())?;
        let near = world.entities[other].origin.distance(world.entities[id].origin) < PACK_RANGE;
        (near && can_see(world, id, other)).then_some(player)
    })
}
