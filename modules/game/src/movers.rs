//! Parts of the map that move: doors, platforms, buttons, trains, and things that turn or swing for ever.

pub(crate) mod endless;
mod push;
pub mod shuttle;
pub mod train;

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{Contents, EntityId, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, Event, MeansOfDeath, TrajectoryKind};
use serde::{Deserialize, Serialize};

use self::shuttle::Shuttle;
pub(crate) use self::shuttle::{shoot, touch};
use self::train::Train;
use crate::combat::{self, Hit};
use crate::entity::{Entity, Kind};
use crate::map::Keys;
use crate::{World, effects, toss};

/// The longest that one journey takes, in milliseconds: a day.
const MAX_JOURNEY: i32 = 86_400_000;

/// A part of the map that can move.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mover {
    /// How it moves.
    pub motion: Motion,
    /// What it does in each frame to a player who blocks it. Only doors and platforms do any harm that way.
    pub damage: i32,
}

/// How a mover moves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motion {
    /// Its trajectories never change.
    Endless,
    /// Between two ends, when activated.
    Shuttle(Shuttle),
    /// From corner to corner.
    Train(Train),
}

/// Moves a team through this frame, or holds all of it back if one part is blocked.
pub(crate) fn run(world: &mut World, leader: EntityId) {
    let entities = &world.entities;
    let moving = |id: EntityId| {
        let state = &entities[id].state;
        [state.position, state.rotation].iter().any(|path| path.kind() != TrajectoryKind::Stationary)
    };
    let entity = &entities[leader];
    if entity.leader.is_some()
        || !entity.linked
        || !(moving(leader) || entity.followers.iter().any(|&it| moving(it)))
    {
        return;
    }
    let team = entities.team_of(leader);
    if let Err(obstacle) = push::advance(world, &team) {
        return blocked(world, leader, obstacle);
    }
    for part in team {
        let path = world.entities[part].state.position;
        if path.kind() == TrajectoryKind::LinearStop && world.time >= path.time + path.duration {
            match motion(world, part) {
                Some(Motion::Shuttle(_)) => shuttle::arrive(world, part),
                Some(Motion::Train(_)) => train::arrive(world, part),
                _ => {}
            }
        }
    }
}

pub(crate) fn think(world: &mut World, id: EntityId) {
    match motion(world, id) {
        Some(Motion::Shuttle(_)) => shuttle::go_home(world, id),
        Some(Motion::Train(_)) => train::think(world, id),
        _ => {}
    }
}

pub(crate) fn settle(world: &mut World, id: EntityId) -> Result<(), String> {
    match motion(world, id) {
        Some(Motion::Shuttle(_)) => shuttle::add_sensor(world, id),
        Some(Motion::Train(_)) => train::start(world, id)?,
        _ => {}
    }
    Ok(())
}

fn motion(world: &World, id: EntityId) -> Option<Motion> {
    match world.entities[id].kind {
        Kind::Mover(mover) => Some(mover.motion),
        _ => None,
    }
}

fn set_motion(world: &mut World, id: EntityId, motion: Motion) {
    if let Kind::Mover(mover) = &mut world.entities[id].kind {
        mover.motion = motion;
    }
}

fn blocked(world: &mut World, id: EntityId, obstacle: EntityId) {
    let Kind::Mover(Mover { motion, damage }) = world.entities[id].kind else { return };
    if world.entities[obstacle].is_creature() && !world.is_alive(obstacle) {
        combat::damage(world, obstacle, Hit::fatal(MeansOfDeath::CRUSH));
    } else if !world.entities[obstacle].bleeds() {
        effects::show(world, world.entities[obstacle].origin, Event::ITEM_POP, 0);
        return toss::discard(world, obstacle);
    }
    let shuttle = if let Motion::Shuttle(shuttle) = motion { Some(shuttle) } else { None };
    if damage > 0 {
        let attacker = shuttle.and_then(|it| it.activator).filter(|_| world.cvars.award_pushing.get());
        combat::damage(world, obstacle, Hit { attacker, ..Hit::new(damage, MeansOfDeath::CRUSH) });
    }
    if shuttle.is_some_and(|shuttle| shuttle.yields) {
        shuttle::activate(world, id, obstacle.client());
    }
}

/// Gives an entity what all movers have: its brushes, and any second model, hum and glow.
fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    keys.shape(world, entity)?;
    entity.kind = Kind::Mover(Mover { motion: Motion::Endless, damage: 0 });
    // Each brush keeps its own contents.
    entity.contents = Contents::all();
    entity.audience = Audience::Nearby;
    entity.state.kind = EntityKind::MOVER.0;
    entity.state.model2 = keys.text("model2").map_or(0, |path| effects::model(world, path));
    entity.state.loop_sound = keys.text("noise").map_or(0, |path| effects::sound(world, path));
    let (light, color) = (keys.number("light"), keys.vector("color"));
    if light.is_some() || color.is_some() {
        let glow = (color.unwrap_or(Vec3::ONE) * 255.0).extend(light.unwrap_or(100.0) / 4.0);
        entity.state.constant_light = i32::from_le_bytes(glow.to_array().map(|byte| byte as u8));
    }
    Ok(())
}

/// The milliseconds from `from` to `to` at `speed`.
fn travel_time(from: Vec3, to: Vec3, speed: f32) -> i32 {
    ((from.distance(to) * 1000.0 / speed) as i32).clamp(1, MAX_JOURNEY)
}

/// Puts a mover on a straight journey that begins at `start`.
fn send(world: &mut World, id: EntityId, [from, to]: [Vec3; 2], start: i32, duration: i32) {
    let entity = &mut world.entities[id];
    entity.state.position =
        Trajectory::linear_stop(from, (to - from) * (1000.0 / duration as f32), start, duration);
    entity.origin = entity.state.position.position_at(world.time);
    world.link(id);
}
