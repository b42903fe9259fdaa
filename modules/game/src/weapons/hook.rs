//! The grappling hook. The game says where it has caught; movement, which clients predict, does the pulling.

use glam::Vec3;
use harena_sdk::{ClientId, EntityId, Trace, UserCommand};
use harena_shared::prelude::*;
use harena_shared::{Buttons, EntityFlags, EntityKind, Event, MoveFlags, Weapon};
use serde::{Deserialize, Serialize};

use super::Shot;
use super::missile::{self, Missile, MissileSpec, Payload};
use crate::devices::{Anchor, Device};
use crate::entity::Kind;
use crate::{World, effects};

/// A hook leaves this long after the command that fired it, so that a slow connection does not delay it.
const WIND_UP: i32 = 50;

/// A hook that has caught.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    owner: ClientId,
    grip: Grip,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Grip {
    Fixed,
    Mover(Anchor),
    /// A player, for as long as its teleport flag stays like this.
    Player(ClientId, bool),
}

/// Lets go of a player's hook, if one is out.
pub fn release(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    client.state.set_move_flags(MoveFlags::GRAPPLE_PULL, false);
    let Some(hook) = client.life.hook.take() else { return };
    // A mod may have removed it, and something else may have its slot.
    if owner(world, hook) == Some(id) {
        world.remove(hook);
    }
}

/// Fires a hook, once for each pull of the trigger.
pub(super) fn throw(world: &mut World, shot: &Shot, spec: MissileSpec) {
    let Some(id) = shot.shooter() else { return };
    let client = &mut world.clients[id];
    if !std::mem::replace(&mut client.life.hook_thrown, true) && client.life.hook.is_none() {
        let leaves_at = client.command.server_time + WIND_UP;
        world.clients[id].life.hook = missile::launch_one(world, shot, spec, Payload::Hook, leaves_at);
    }
}

/// Lets go when the trigger is released or the weapon put away.
pub(crate) fn obey(world: &mut World, id: ClientId, command: &UserCommand) {
    let client = &mut world.clients[id];
    client.life.hook_thrown &= client.state.flags().contains(EntityFlags::FIRING);
    if let Some(hook) = client.life.hook
        && (!command.buttons().contains(Buttons::ATTACK)
            || world.entities[hook].state.weapon != client.state.weapon)
    {
        release(world, id);
    }
}

/// Whose hook an entity is, in flight or caught.
pub(super) fn owner(world: &World, id: EntityId) -> Option<ClientId> {
    match &world.entities[id].kind {
        Kind::Missile(missile) if missile.payload == Payload::Hook => missile.shooter(),
        Kind::Device(Device::Hook(hook)) => Some(hook.owner),
        _ => None,
    }
}

pub(super) fn catch(world: &mut World, id: EntityId, missile: Missile, hit: EntityId, trace: &Trace) {
    let Some(owner) = missile.shooter().filter(|&owner| world.clients[owner].life.hook == Some(id)) else {
        return world.remove(id);
    };
    let victim = hit.client().filter(|_| world.entities[hit].vulnerable);
    let point = victim.map_or(trace.end, |victim| middle(world, victim));
    let place = effects::snap_towards(point, world.entities[id].state.position.base);
    let grip = match victim {
        Some(victim) => Grip::Player(victim, teleport_flag(world, victim)),
        None => Anchor::new(world, hit, place).map_or(Grip::Fixed, Grip::Mover),
    };
    let event = if victim.is_some() { Event::MISSILE_HIT } else { Event::MISSILE_MISS };
    if let Some(impact) = effects::impact(world, place, event, trace.normal, Weapon::NONE) {
        impact.state.other_entity = victim.map_or(0, |victim| victim.0.into());
    }
    let entity = &mut world.entities[id];
    (entity.kind, entity.think_at) = (Kind::Device(Device::Hook(Hook { owner, grip })), None);
    entity.state.kind = EntityKind::GRAPPLE.0;
    world.clients[owner].state.set_move_flags(MoveFlags::GRAPPLE_PULL, true);
    pull_to(world, id, owner, place);
}

/// Keeps a hook in what it has caught.
pub(crate) fn hold(world: &mut World, id: EntityId, Hook { owner, grip }: Hook) {
    if world.clients[owner].life.hook != Some(id) {
        return world.remove(id);
    }
    let before = world.entities[id].origin;
    let place = match grip {
        Grip::Fixed => return,
        Grip::Mover(anchor) => anchor.point(world),
        Grip::Player(victim, flag)
            if world.clients[victim].is_alive() && teleport_flag(world, victim) == flag =>
        {
            effects::snap_towards(middle(world, victim), before)
        }
        Grip::Player(..) => return release(world, owner),
    };
    pull_to(world, id, owner, place);
}

fn pull_to(world: &mut World, id: EntityId, owner: ClientId, place: Vec3) {
    world.entities[id].rest_at(place);
    world.link(id);
    world.clients[owner].state.grapple_point = place;
}

fn middle(world: &World, id: ClientId) -> Vec3 {
    world.entities[id.entity()].area().center()
}

fn teleport_flag(world: &World, id: ClientId) -> bool {
    world.clients[id].state.flags().contains(EntityFlags::TELEPORT)
}
