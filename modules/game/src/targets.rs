//! Entities that activate each other by name, and the `target_*` entities that exist only for that.

pub(crate) mod build;
pub(crate) mod laser;
pub(crate) mod remap;

use glam::Vec3;
use harena_sdk::{ClientId, EntityId, warn};
use harena_shared::prelude::*;
use harena_shared::{Event, MeansOfDeath, MoveKind, Powerup, Team, Weapon};
use serde::{Deserialize, Serialize};

pub use self::laser::Laser;
use crate::class::{self, Call};
use crate::client::{Clients, spawn};
use crate::combat::{self, Hit, HitFlags};
use crate::entity::Kind;
use crate::map::{self, Delay};
use crate::weapons::{self, Shot};
use crate::{World, effects, items, movers, scores, teams, triggers};

/// How long a chain of targets may be, and how many may fire in one call from the engine.
const MAX_DEPTH: u32 = 32;
const MAX_ACTIVATIONS: u32 = 2048;

/// Something that acts when it is activated. The activator is the player who set the chain off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// Fires its targets.
    #[non_exhaustive]
    Relay {
        /// Only one of them, by chance.
        pick_one: bool,
        /// The only team whose players get through it.
        team: Option<Team>,
    },
    /// Fires its targets after a while, for this activator.
    Delay(Delay, Option<ClientId>),
    /// Starts or stops firing its targets again and again, for this activator.
    Timer(Delay, Option<ClientId>),
    /// Gives the activator the items that it targets.
    Give,
    /// Takes the activator's powerups.
    RemovePowerups,
    /// Adds to the activator's score.
    Score(i32),
    /// Kills the activator.
    Kill,
    /// Moves the activator to its target.
    Teleporter,
    /// Sets the activator's velocity, and plays a sound.
    Push(Vec3, i32),
    /// Shows a message.
    #[non_exhaustive]
    Print {
        /// The text.
        message: String,
        /// Only to the activator.
        private: bool,
        /// Else only to these teams, if there are any.
        teams: Vec<Team>,
    },
    /// Switches a beam on or off.
    Laser(Laser),
    /// Plays a sound.
    Speaker(i32, Playback),
    /// Fires a weapon at its target, straying by up to this much over 8,192 units.
    Shooter(Weapon, f32),
}

/// How a speaker plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Playback {
    /// It starts or stops repeating.
    Loop,
    /// Once, where the speaker is.
    Here,
    /// Once, all over the map.
    Everywhere,
    /// Once, from the activator.
    Activator,
}

/// The activations of one call from the engine, counted so that a loop of targets ends.
#[derive(Default)]
pub(crate) struct Chain {
    depth: u32,
    count: u32,
}

/// Activates every entity that `source` targets.
pub fn fire(world: &mut World, source: EntityId, activator: Option<ClientId>) {
    remap::apply(world, source);
    // One that targets its own name means its namesakes.
    for target in world.entities.targets_of(source).into_iter().filter(|&target| target != source) {
        activate(world, target, activator);
    }
}

/// One of the entities that `source` targets, by chance.
pub fn pick(world: &mut World, source: EntityId) -> Result<EntityId, String> {
    let name = world.entities[source].target.as_ref().ok_or("it has no target")?;
    let targets = world.entities.targets_of(source);
    world.level.random.pick(&targets).copied().ok_or_else(|| format!("its target {name} does not exist"))
}

/// Activates one entity.
pub fn activate(world: &mut World, id: EntityId, activator: Option<ClientId>) {
    if world.chain.depth >= MAX_DEPTH || world.chain.count >= MAX_ACTIVATIONS {
        if !std::mem::replace(&mut world.level.warned_of_loop, true) {
            let name = world.entities[id].name.as_deref().unwrap_or_default();
            warn!("the map's targets form a loop, which is cut at {name}");
        }
        return;
    }
    let activator = activator.filter(|&client| world.clients[client].has_body());
    world.chain.count += 1;
    world.chain.depth += 1;
    match &world.entities[id].kind {
        Kind::Target(target) => act(world, id, target.clone(), activator),
        Kind::Mover(_) => movers::shuttle::activate(world, id, activator),
        Kind::Trigger(_) => triggers::activate(world, id, activator),
        Kind::Item(_) => items::respawn(world, id),
        Kind::Custom(_) => class::call(world, id, Call::Activate(activator)),
        _ => {}
    }
    world.chain.depth -= 1;
}

pub(crate) fn think(world: &mut World, id: EntityId) {
    match world.entities[id].kind {
        Kind::Target(Target::Delay(_, activator)) => fire(world, id, activator),
        Kind::Target(Target::Timer(period, activator)) => {
            world.entities[id].think_at = Some(world.time + period.roll(&mut world.level.random));
            fire(world, id, activator);
        }
        Kind::Target(Target::Laser(laser)) => laser.burn(world, id),
        _ => {}
    }
}

pub(crate) fn settle(world: &mut World, id: EntityId) -> Result<(), String> {
    let entity = &world.entities[id];
    if let Kind::Target(Target::Push(_, sound)) = entity.kind
        && entity.target.is_some()
    {
        let velocity = triggers::launch_velocity(world, id, entity.origin)?;
        world.entities[id].kind = Kind::Target(Target::Push(velocity, sound));
    } else if let Kind::Target(Target::Laser(laser)) = entity.kind
        && entity.target.is_some()
    {
        laser.aim(world, id)?;
    }
    Ok(())
}

/// Whether a player has set off something that is kept for another team.
pub(crate) fn is_outsider(clients: &Clients, activator: Option<ClientId>, team: Option<Team>) -> bool {
    activator.zip(team).is_some_and(|(client, team)| clients[client].team != team)
}

/// Teleports a player to one of the entities that `source` targets.
pub(crate) fn teleport(world: &mut World, source: EntityId, client: ClientId) {
    if let Ok(exit) = pick(world, source) {
        let (origin, facing) = (world.entities[exit].origin, world.entities[exit].angles);
        spawn::teleport(world, client, origin, Some(facing));
    }
}

fn act(world: &mut World, id: EntityId, target: Target, activator: Option<ClientId>) {
    match target {
        Target::Relay { team, .. } if is_outsider(world.clients, activator, team) => {}
        Target::Relay { pick_one: false, .. } => fire(world, id, activator),
        Target::Relay { pick_one: true, .. } => {
            if let Ok(chosen) = pick(world, id) {
                activate(world, chosen, activator);
            }
        }
        Target::Delay(delay, _) => {
            world.entities[id].kind = Kind::Target(Target::Delay(delay, activator));
            world.entities[id].think_at = Some(world.time + delay.roll(&mut world.level.random));
        }
        Target::Timer(period, _) => {
            world.entities[id].kind = Kind::Target(Target::Timer(period, activator));
            if world.entities[id].think_at.take().is_none() {
                think(world, id);
            }
        }
        Target::Print { message, private, teams } => {
            print(world, &message, activator.filter(|_| private), &teams)
        }
        Target::Laser(laser) => laser.switch(world, id, activator),
        Target::Speaker(sound, playback) => play(world, id, sound, playback, activator),
        Target::Shooter(weapon, spread) => shoot(world, id, weapon, spread),
        _ => {
            if let Some(client) = activator {
                act_on_player(world, id, &target, client);
            }
        }
    }
}

fn act_on_player(world: &mut World, id: EntityId, target: &Target, client: ClientId) {
    match *target {
        Target::Give => {
            for gift in world.entities.targets_of(id) {
                if matches!(world.entities[gift].kind, Kind::Item(_)) {
                    items::touch(world, gift, client);
                    // It can be given again at once, and never appears where the map keeps it.
                    world.entities[gift].think_at = None;
                }
            }
        }
        Target::RemovePowerups => world.clients[client].state.powerups.fill(0),
        Target::Score(points) => scores::add(world, client, points, world.entities[id].origin),
        Target::Kill => {
            let hit = Hit { flags: HitFlags::UNSTOPPABLE, ..Hit::fatal(MeansOfDeath::TELEFRAG) };
            combat::damage(world, client.entity(), hit);
        }
        Target::Teleporter if !world.level.phase.shows_scores() => teleport(world, id, client),
        Target::Push(velocity, sound) => push(world, client, velocity, sound),
        _ => {}
    }
}

fn print(world: &mut World, message: &str, reader: Option<ClientId>, sides: &[Team]) {
    if reader.is_some() || sides.is_empty() {
        return world.server.center_print(reader, message);
    }
    for &team in sides {
        teams::members(world, team).for_each(|id| world.server.center_print(Some(id), message));
    }
}

fn push(world: &mut World, id: ClientId, velocity: Vec3, sound: i32) {
    let client = &mut world.clients[id];
    if client.state.move_kind() != MoveKind::Normal || client.state.has_powerup(Powerup::FLIGHT) {
        return;
    }
    client.state.velocity = velocity;
    if client.life.wind_until < world.time {
        client.life.wind_until = world.time + 1500;
        let origin = client.state.origin;
        effects::show(world, origin, Event::GENERAL_SOUND, sound);
    }
}

fn play(world: &mut World, id: EntityId, sound: i32, playback: Playback, activator: Option<ClientId>) {
    match playback {
        Playback::Loop => world.entities[id].state.loop_sound ^= sound,
        Playback::Here => effects::add(world, id, Event::GENERAL_SOUND, sound),
        Playback::Everywhere => effects::add(world, id, Event::GLOBAL_SOUND, sound),
        Playback::Activator => {
            effects::add(world, activator.map_or(id, ClientId::entity), Event::GENERAL_SOUND, sound)
        }
    }
}

fn shoot(world: &mut World, id: EntityId, weapon: Weapon, spread: f32) {
    let Some(arm) = world.rules.arms.get(&weapon) else { return };
    let mark = pick(world, id).map(|target| world.entities[target].origin);
    let (muzzle, facing) = (world.entities[id].origin, world.entities[id].angles);
    let direction = mark.map_or(map::heading(facing), |mark| mark - muzzle);
    let aimed = |direction| Shot { source: None, ..Shot::new(id, weapon, muzzle, direction) };
    let shot = aimed(aimed(direction).stray(spread, &mut world.level.random));
    weapons::discharge(world, arm.attack, &shot);
    effects::add(world, id, Event::FIRE_WEAPON, 0);
}
