//! Movers that leave home when activated, wait, and return: doors, platforms and buttons.

use glam::Vec3;
use harena_sdk::{Bounds, ClientId, Contents, EntityId};
use harena_shared::Event;
use serde::{Deserialize, Serialize};

use super::Motion;
use crate::client::spawn;
use crate::entity::{Entity, Kind};
use crate::map::{self, Keys};
use crate::triggers::Trigger;
use crate::{World, effects, targets};

/// How far in front of a door its sensor reaches.
const DOOR_REACH: f32 = 120.0;
/// How near a spectator must come to a shut door to be put through it.
const SPECTATOR_REACH: f32 = 21.0;
/// A platform's sensor keeps this far from its edge, so that a rider is well aboard.
const PLATFORM_MARGIN: f32 = 33.0;

/// A mover with two ends. Times are in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shuttle {
    /// What it is for.
    pub role: Role,
    /// Where it rests.
    pub home: Vec3,
    /// Where it goes.
    pub away: Vec3,
    /// How long that takes.
    pub duration: i32,
    /// How long it stays there.
    pub wait: i32,
    /// Where it is now.
    pub stage: Stage,
    /// It turns back when a player blocks it.
    pub yields: bool,
    /// The player who last set it off.
    pub activator: Option<ClientId>,
    /// Nothing of the map is meant to activate it, so it needs a trigger of its own.
    automatic: bool,
    /// What starting out, starting home, and stopping sound like; 0 for silence.
    sounds: [i32; 3],
}

/// What a shuttle is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// It opens for whoever comes near, unless it waits for a trigger or a shot.
    Door,
    /// It rises under whoever steps on it.
    Platform,
    /// It is pressed or shot.
    Button,
}

/// Where a shuttle is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stage {
    /// At rest.
    Home,
    /// On its way out.
    Leaving,
    /// At the far end.
    Away,
    /// On its way back.
    Returning,
}

pub(crate) fn door(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    let [start, stop] =
        ["strt", "end"].map(|it| effects::sound(world, &format!("sound/movers/doors/dr1_{it}.wav")));
    let mut ends = [entity.origin, slid(keys, entity, 8.0)];
    if keys.flag(1) {
        ends.reverse();
    }
    let shuttle = Shuttle::new(Role::Door, ends, keys.nonzero("speed", 400.0), keys.nonzero("wait", 2.0));
    install(keys, entity, Shuttle { yields: !keys.flag(4), sounds: [start, start, stop], ..shuttle });
    Ok(())
}

pub(crate) fn platform(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    let [start, stop] =
        ["strt", "end"].map(|it| effects::sound(world, &format!("sound/movers/plats/pt1_{it}.wav")));
    let height = keys.number("height").unwrap_or(entity.bounds.size().z - keys.number("lip").unwrap_or(8.0));
    let ends = [entity.origin - Vec3::Z * height, entity.origin];
    let shuttle = Shuttle::new(Role::Platform, ends, keys.nonzero("speed", 200.0), 1.0);
    install(keys, entity, Shuttle { yields: !keys.flag(4), sounds: [start, start, stop], ..shuttle });
    Ok(())
}

pub(crate) fn button(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    let click = effects::sound(world, "sound/movers/switches/butn2.wav");
    let ends = [entity.origin, slid(keys, entity, 4.0)];
    let shuttle = Shuttle::new(Role::Button, ends, keys.nonzero("speed", 40.0), keys.nonzero("wait", 1.0));
    install(keys, entity, Shuttle { sounds: [click, 0, 0], ..shuttle });
    Ok(())
}

impl Shuttle {
    fn new(role: Role, [home, away]: [Vec3; 2], speed: f32, wait: f32) -> Self {
        let (duration, wait) = (super::travel_time(home, away, speed), (wait * 1000.0) as i32);
        Self {
            role,
            home,
            away,
            duration,
            wait,
            stage: Stage::Home,
            yields: false,
            activator: None,
            automatic: false,
            sounds: [0; 3],
        }
    }
}

/// Where an entity is after sliding its own length along its angle, less the lip that stays in view.
fn slid(keys: &Keys, entity: &Entity, default_lip: f32) -> Vec3 {
    let heading = map::heading(keys.angles());
    let distance = heading.abs().dot(entity.bounds.size()) - keys.number("lip").unwrap_or(default_lip);
    entity.origin + heading * distance
}

fn install(keys: &Keys, entity: &mut Entity, shuttle: Shuttle) {
    entity.rest_at(shuttle.home);
    entity.vulnerable = shuttle.role != Role::Platform && keys.integer("health", 0) != 0;
    if let Kind::Mover(mover) = &mut entity.kind {
        mover.motion =
            Motion::Shuttle(Shuttle { automatic: entity.name.is_none() && !entity.vulnerable, ..shuttle });
        mover.damage = if shuttle.role == Role::Button { 0 } else { keys.integer("dmg", 2) };
    }
}

/// Gives a door or platform that nothing else activates a trigger of its own.
pub(super) fn add_sensor(world: &mut World, id: EntityId) {
    let entity = &world.entities[id];
    let bounds = match get(world, id).filter(|shuttle| shuttle.automatic).map(|shuttle| shuttle.role) {
        Some(Role::Door) if entity.leader.is_none() => {
            let whole = extent(world, id);
            // Such a door also opens when it is shot.
            world.entities.team_of(id).into_iter().for_each(|part| world.entities[part].vulnerable = true);
            whole.grown(Vec3::AXES[whole.size().min_position()] * DOOR_REACH)
        }
        Some(Role::Platform) => {
            let deck = entity.bounds.at(entity.origin);
            let inset = (deck.size() * 0.5 - 0.5).min(Vec3::splat(PLATFORM_MARGIN)).with_z(0.0);
            Bounds::new(deck.min + inset, deck.max - inset + Vec3::Z * 8.0)
        }
        _ => return,
    };
    let sensor = Entity::new(Kind::Trigger(Trigger::Sensor(id)), Vec3::ZERO);
    world.spawn(Entity { bounds, contents: Contents::TRIGGER, ..sensor });
}

/// A client is inside the sensor of a door or platform.
pub(crate) fn sense(world: &mut World, id: EntityId, client: ClientId) {
    let Some(Shuttle { role, stage, .. }) = get(world, id) else { return };
    match (role, stage, world.clients[client].has_body()) {
        (Role::Door, Stage::Home | Stage::Returning, false) => pass_through(world, id, client),
        (Role::Door, Stage::Away | Stage::Returning, true) | (_, Stage::Home, true) => {
            activate(world, id, Some(client));
        }
        _ => {}
    }
}

/// A living player has run into a mover, or stands on it.
pub(crate) fn touch(world: &mut World, id: EntityId, client: ClientId) {
    match get(world, id).map(|shuttle| (shuttle.role, shuttle.stage)) {
        Some((Role::Platform, Stage::Away)) => world.entities[id].think_at = Some(world.time + 1000),
        Some((Role::Button, Stage::Home)) if !world.entities[id].vulnerable => {
            activate(world, id, Some(client))
        }
        _ => {}
    }
}

pub(crate) fn shoot(world: &mut World, id: EntityId, attacker: Option<ClientId>) {
    if get(world, id).is_some_and(|shuttle| shuttle.stage == Stage::Home) {
        activate(world, id, attacker);
    }
}

/// Sets a team off, keeps it away for longer, or turns it round.
pub(crate) fn activate(world: &mut World, id: EntityId, activator: Option<ClientId>) {
    let id = world.entities[id].leader.unwrap_or(id);
    let Some(shuttle) = get(world, id) else { return };
    super::set_motion(world, id, Motion::Shuttle(Shuttle { activator, ..shuttle }));
    // The start of a journey the other way that passes this point now.
    let travelled = (world.time - world.entities[id].state.position.time).min(shuttle.duration);
    let turned = world.time - (shuttle.duration - travelled);
    match shuttle.stage {
        Stage::Home => {
            world.server.set_area_portal(id, true);
            // A player's command runs after the frame, so a start at its time would already be under way.
            set_off(world, id, Stage::Leaving, world.time + 50);
        }
        Stage::Away => world.entities[id].think_at = Some(world.time + shuttle.wait),
        Stage::Returning => set_off(world, id, Stage::Leaving, turned),
        Stage::Leaving => set_off(world, id, Stage::Returning, turned),
    }
}

pub(super) fn go_home(world: &mut World, id: EntityId) {
    if world.entities[id].leader.is_none()
        && get(world, id).is_some_and(|shuttle| shuttle.stage == Stage::Away)
    {
        set_off(world, id, Stage::Returning, world.time);
    }
}

pub(super) fn arrive(world: &mut World, id: EntityId) {
    let Some(shuttle) = get(world, id) else { return };
    let (stage, end) = match shuttle.stage {
        Stage::Leaving => (Stage::Away, shuttle.away),
        _ => (Stage::Home, shuttle.home),
    };
    super::set_motion(world, id, Motion::Shuttle(Shuttle { stage, ..shuttle }));
    world.entities[id].rest_at(end);
    world.link(id);
    play(world, id, shuttle.sounds[2]);
    if stage == Stage::Away {
        world.entities[id].think_at = Some(world.time + shuttle.wait);
        targets::fire(world, id, shuttle.activator);
    } else if world.entities[id].leader.is_none() {
        world.server.set_area_portal(id, false);
    }
}

fn get(world: &World, id: EntityId) -> Option<Shuttle> {
    match super::motion(world, id)? {
        Motion::Shuttle(shuttle) => Some(shuttle),
        _ => None,
    }
}

fn set_off(world: &mut World, leader: EntityId, stage: Stage, start: i32) {
    for part in world.entities.team_of(leader) {
        let Some(shuttle @ Shuttle { home, away, .. }) = get(world, part) else { continue };
        let (ends, sound) = if stage == Stage::Leaving { ([home, away], 0) } else { ([away, home], 1) };
        super::set_motion(world, part, Motion::Shuttle(Shuttle { stage, ..shuttle }));
        super::send(world, part, ends, start, shuttle.duration);
        if part == leader {
            play(world, part, shuttle.sounds[sound]);
        }
    }
}

fn play(world: &mut World, id: EntityId, sound: i32) {
    if sound != 0 {
        effects::add(world, id, Event::GENERAL_SOUND, sound);
    }
}

/// Puts a spectator who has come up to a shut door on its other side.
fn pass_through(world: &mut World, door: EntityId, client: ClientId) {
    let whole = extent(world, door);
    let axis = whole.size().min_position();
    let mut origin = world.clients[client].state.origin;
    let (offset, reach) = (origin[axis] - whole.center()[axis], whole.size()[axis] * 0.5 + SPECTATOR_REACH);
    if offset.abs() <= reach {
        origin[axis] = whole.center()[axis] - (reach + 10.0).copysign(offset);
        spawn::teleport(world, client, origin, None);
    }
}

/// The box around a whole team at home.
fn extent(world: &World, leader: EntityId) -> Bounds {
    let at_home = |part: EntityId| {
        let entity = &world.entities[part];
        entity.bounds.at(get(world, part).map_or(entity.origin, |shuttle| shuttle.home))
    };
    world
        .entities
        .team_of(leader)
        .into_iter()
        .map(at_home)
        .fold(at_home(leader), Bounds::union)
        .grown(Vec3::ONE)
}
