//! Volumes that act on the players who enter them.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, Event, MeansOfDeath, Team};
use serde::{Deserialize, Serialize};

use crate::combat::{self, Hit, HitFlags};
use crate::entity::{Entity, Kind};
use crate::map::{Delay, Keys, WORLD_EXTENT};
use crate::movers::shuttle;
use crate::{World, effects, targets};

pub(crate) const JUMP_PAD_SOUND: &str = "sound/world/jumppad.wav";

/// What a trigger does. Times are in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trigger {
    /// Fires its targets.
    #[non_exhaustive]
    Multiple {
        /// How long it then rests; for ever unless the wait is positive.
        rest: Delay,
        /// When it can fire next.
        ready_at: i32,
        /// The only team that sets it off.
        team: Option<Team>,
    },
    /// Throws players to its target. Clients predict it.
    JumpPad,
    /// Moves players and spectators to its target.
    #[non_exhaustive]
    Teleporter {
        /// It leaves players alone.
        spectators_only: bool,
    },
    /// Hurts. Activating it switches it off or on.
    #[non_exhaustive]
    Hurt {
        /// By how much.
        damage: i32,
        /// How often.
        period: i32,
        /// With what sound.
        sound: Option<i32>,
        /// Even in god mode.
        unstoppable: bool,
    },
    /// Opens this door, or raises this platform.
    Sensor(EntityId),
}

pub(crate) fn multiple(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    build(
        world,
        keys,
        entity,
        Trigger::Multiple { rest: keys.delay(0.5, 0.0), ready_at: 0, team: keys.team() },
    )
}

pub(crate) fn jump_pad(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    effects::sound(world, JUMP_PAD_SOUND);
    entity.state.kind = EntityKind::PUSH_TRIGGER.0;
    entity.audience = Audience::Nearby;
    build(world, keys, entity, Trigger::JumpPad)
}

pub(crate) fn teleporter(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let spectators_only = keys.flag(1);
    entity.state.kind = EntityKind::TELEPORT_TRIGGER.0;
    entity.audience = if spectators_only { Audience::Nobody } else { Audience::Nearby };
    build(world, keys, entity, Trigger::Teleporter { spectators_only })
}

pub(crate) fn hurt(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let trigger = Trigger::Hurt {
        damage: keys.text("dmg").map(harena_sdk::text::integer).filter(|&damage| damage != 0).unwrap_or(5),
        period: if keys.flag(16) { 1000 } else { 100 },
        sound: (!keys.flag(4)).then(|| effects::sound(world, "sound/world/electro.wav")),
        unstoppable: keys.flag(8),
    };
    build(world, keys, entity, trigger)?;
    entity.linked = !keys.flag(1);
    Ok(())
}

pub(crate) fn settle(world: &mut World, id: EntityId) -> Result<(), String> {
    match world.entities[id].kind {
        Kind::Trigger(Trigger::JumpPad) => {
            let center = world.entities[id].area().center();
            world.entities[id].state.origin2 = launch_velocity(world, id, center)?;
        }
        Kind::Trigger(Trigger::Teleporter { .. }) => {
            targets::pick(world, id)?;
        }
        Kind::Trigger(Trigger::Hurt { .. }) => world.level.hazards.push(id),
        _ => {}
    }
    Ok(())
}

/// The velocity at `start` of a flight that peaks at the target of `source`.
pub(crate) fn launch_velocity(world: &mut World, source: EntityId, start: Vec3) -> Result<Vec3, String> {
    let target = targets::pick(world, source)?;
    let gravity = world.cvars.gravity_now() as f32;
    arc(world.entities[target].origin - start, gravity)
        .ok_or_else(|| "no flight from it peaks at its target".to_owned())
}

pub(crate) fn touch(world: &mut World, id: EntityId, client: ClientId) {
    let Kind::Trigger(trigger) = world.entities[id].kind else { return };
    let playing = world.clients[client].has_body();
    match trigger {
        Trigger::Teleporter { spectators_only } if !(spectators_only && playing) => {
            targets::teleport(world, id, client);
        }
        Trigger::Sensor(mover) => shuttle::sense(world, mover, client),
        Trigger::JumpPad => world.clients[client].state.touch_jump_pad(&world.entities[id].state),
        Trigger::Multiple { .. } if playing => activate(world, id, Some(client)),
        Trigger::Hurt { period, .. } if playing && world.clients[client].life.hurt_until <= world.time => {
            world.clients[client].life.hurt_until = world.time + period;
            sting(world, trigger, client.entity());
        }
        _ => {}
    }
}

/// Lets a hurt trigger act on a creature that is inside it.
pub(crate) fn hurt_creature(world: &mut World, id: EntityId) {
    let entity = &world.entities[id];
    if !entity.is_creature() || matches!(&entity.kind, Kind::Custom(it) if it.hurt_until > world.time) {
        return;
    }
    let space = entity.bounds.at(entity.origin);
    let inside = world.level.hazards.iter().map(|&hazard| (hazard, &world.entities[hazard]));
    let found = inside
        .filter(|(_, hazard)| hazard.linked && hazard.area().meets(space))
        .find(|&(hazard, _)| world.server.touches(space, hazard));
    if let Some((_, &Entity { kind: Kind::Trigger(trigger @ Trigger::Hurt { period, .. }), .. })) = found
        && let Some(custom) = world.entities[id].custom_mut()
    {
        custom.hurt_until = world.time + period;
        sting(world, trigger, id);
    }
}

fn sting(world: &mut World, trigger: Trigger, victim: EntityId) {
    let Trigger::Hurt { damage, sound, unstoppable, .. } = trigger else { return };
    if let Some(sound) = sound {
        effects::show(world, world.entities[victim].origin, Event::GENERAL_SOUND, sound);
    }
    let flags = if unstoppable { HitFlags::UNSTOPPABLE } else { HitFlags::empty() };
    combat::damage(world, victim, Hit { flags, ..Hit::new(damage, MeansOfDeath::TRIGGER_HURT) });
}

pub(crate) fn activate(world: &mut World, id: EntityId, activator: Option<ClientId>) {
    let entity = &mut world.entities[id];
    match &mut entity.kind {
        Kind::Trigger(Trigger::Multiple { rest, ready_at, team })
            if world.time >= *ready_at && !targets::is_outsider(world.clients, activator, *team) =>
        {
            let pause = rest.roll(&mut world.level.random).max(1);
            *ready_at = if rest.wait > 0 { world.time + pause } else { i32::MAX };
            targets::fire(world, id, activator);
        }
        Kind::Trigger(Trigger::Hurt { .. }) if entity.linked => world.unlink(id),
        Kind::Trigger(Trigger::Hurt { .. }) => world.link(id),
        _ => {}
    }
}

fn build(world: &World, keys: &Keys, entity: &mut Entity, trigger: Trigger) -> Result<(), String> {
    entity.kind = Kind::Trigger(trigger);
    entity.contents = Contents::TRIGGER;
    keys.shape(world, entity)
}

fn arc(to_peak: Vec3, gravity: f32) -> Option<Vec3> {
    let seconds = (to_peak.z / (0.5 * gravity)).sqrt();
    let velocity = (to_peak / seconds).with_z(seconds * gravity);
    // Not a number, if the peak is below the start.
    (velocity.length() <= WORLD_EXTENT).then_some(velocity)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_pad_peaks_at_its_target() {
        assert_eq!(arc(Vec3::new(300.0, 0.0, 400.0), 800.0), Some(Vec3::new(300.0, 0.0, 800.0)));
    }

    #[test]
    fn no_jump_peaks_level_with_its_start_or_without_gravity() {
        assert_eq!([arc(Vec3::X, 800.0), arc(Vec3::NEG_Z, 800.0), arc(Vec3::Z, 0.0)], [None; 3]);
    }
}
