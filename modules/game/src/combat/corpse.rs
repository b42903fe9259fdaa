//! The bodies that stay behind when players respawn.

use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId, EntityState, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityFlags, EntityKind, Event, GIB_HEALTH, movement};
use serde::{Deserialize, Serialize};

use crate::devices::kamikaze;
use crate::entity::{Entity, Kind};
use crate::{World, effects};

/// With more bodies than this, the oldest vanishes.
const MAX_CORPSES: usize = 8;
/// When a body starts to sink into the floor, and when it is gone, in milliseconds.
const SINKS_AFTER: i32 = 5000;
const GONE_AFTER: i32 = 6500;

/// A body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Corpse {
    health: i32,
    left_at: i32,
    /// When the kamikaze on it goes off.
    fuse: Option<i32>,
}

/// Leaves a copy of a dead player where it lies, unless it has burst or lies in a pit.
pub(crate) fn leave(world: &mut World, id: ClientId) {
    let (player, seen) = (world.clients[id].state, world.entities[id.entity()].state);
    let fuse = world.clients[id].life.fuse;
    if !(GIB_HEALTH + 1..=0).contains(&player.health())
        || world.server.contents_at(player.origin, None).contains(Contents::NO_DROP)
    {
        return;
    }
    make_room(world);
    // Showing the last frame keeps clients from playing the fall again.
    let pose = match Animation::from_field(player.legs_anim) {
        Some(Animation::Death1) => Animation::Dead1,
        Some(Animation::Death2) => Animation::Dead2,
        _ => Animation::Dead3,
    };
    let position = match player.ground() {
        Some(_) => Trajectory::stationary(player.origin),
        None => Trajectory::falling(player.origin, player.velocity, world.time),
    };
    let state = EntityState {
        kind: EntityKind::PLAYER.0,
        flags: (EntityFlags::DEAD | seen.flags() & EntityFlags::KAMIKAZE).bits(),
        client: seen.client,
        position,
        rotation: seen.rotation,
        ground_entity: player.ground_entity,
        legs_anim: pose.wire(),
        torso_anim: pose.wire(),
        ..EntityState::default()
    };
    world.spawn(Entity {
        state,
        audience: Audience::Nearby,
        bounds: movement::DEAD,
        contents: Contents::CORPSE,
        vulnerable: true,
        think_at: Some(fuse.unwrap_or(world.time + SINKS_AFTER)),
        ..Entity::new(
            Kind::Corpse(Corpse { health: player.health(), left_at: world.time, fuse }),
            player.origin,
        )
    });
}

/// Sets off the kamikaze of a dead player who has not yet left a body, unless they were burst in time.
pub(crate) fn smoulder(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    if client.life.fuse.take_if(|due| *due <= world.time).is_some() && client.state.health() > GIB_HEALTH {
        client.state.set_flags(EntityFlags::KAMIKAZE, false);
        kamikaze::detonate(world, world.clients[id].state.origin, Some(id));
    }
}

pub(crate) fn sink(world: &mut World, id: EntityId) {
    let entity = &mut world.entities[id];
    let Kind::Corpse(corpse) = &mut entity.kind else { return };
    if corpse.fuse.take().is_some() {
        entity.think_at = Some(corpse.left_at + SINKS_AFTER);
        entity.state.set_flags(EntityFlags::KAMIKAZE, false);
        let (origin, owner) = (entity.origin, ClientId(entity.state.client as u8));
        return kamikaze::detonate(world, origin, Some(owner));
    }
    if world.time - corpse.left_at > GONE_AFTER {
        return world.remove(id);
    }
    entity.state.position.base.z -= 1.0;
    entity.think_at = Some(world.time + 100);
}

pub(super) fn hurt(world: &mut World, id: EntityId, amount: i32) {
    let Kind::Corpse(corpse) = &mut world.entities[id].kind else { return };
    corpse.health = (corpse.health - amount).max(GIB_HEALTH);
    if corpse.health == GIB_HEALTH && world.cvars.blood.get() {
        gib(world, id);
    }
}

/// Bursts a corpse or a creature, which is then no more. It must not be a player.
pub fn gib(world: &mut World, id: EntityId) {
    burst(world, id);
    (world.entities[id].kind, world.entities[id].think_at) = (Kind::Spent, None);
}

/// Turns a corpse or a dead player into gibs.
pub(super) fn burst(world: &mut World, id: EntityId) {
    effects::add(world, id, Event::GIB_PLAYER, 0);
    let entity = &mut world.entities[id];
    entity.state.kind = EntityKind::INVISIBLE.0;
    entity.contents = Contents::empty();
    entity.vulnerable = false;
    world.link(id);
}

fn make_room(world: &mut World) {
    let corpses = || {
        world.entities.iter().filter_map(|(id, entity)| match entity.kind {
            Kind::Corpse(corpse) => Some((corpse.fuse.is_some(), corpse.left_at, id)),
            _ => None,
        })
    };
    if corpses().count() >= MAX_CORPSES
        && let Some((.., oldest)) = corpses().min()
    {
        world.remove(oldest);
    }
}
