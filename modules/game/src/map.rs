//! Turning a map's entities into the match's.

mod classes;
mod keys;
pub(crate) mod lists;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{EntityId, Info, warn};
use harena_shared::{GAME_VERSION, configstring, direction};
use serde::{Deserialize, Serialize};

pub use self::classes::Build;
pub(crate) use self::classes::stock_classes;
pub use self::keys::{Delay, Keys, WORLD_EXTENT, heading};
use crate::client::condition;
use crate::client::points::Group;
use crate::entity::{Entity, Importance, Kind};
use crate::{World, cvars, effects, items, movers, targets, triggers};

/// A map may not take the slots that shots and effects need.
const MAX_ENTITIES: usize = 800;

/// A point that others refer to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// One that is only aimed at or teleported to.
    Marker,
    /// Where players appear.
    Spawn(SpawnPoint),
    /// Where spectators start and the final scores are shown.
    Overlook,
    /// A stop on a train's route.
    #[non_exhaustive]
    Corner {
        /// The speed from here on, if not the train's own.
        speed: Option<f32>,
        /// How long the train stands here, in milliseconds.
        wait: i32,
    },
    /// A mirror, or the surface that shows a camera's view.
    Portal,
    /// What such a surface shows.
    #[non_exhaustive]
    Camera {
        /// Its roll, in 256ths of a turn.
        roll: i32,
        /// How fast the view spins, in degrees a second.
        spin: i32,
        /// Whether the view sways.
        sways: bool,
    },
}

/// Who may appear at a spawn point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnPoint {
    /// The local player starts here.
    pub initial: bool,
    /// It is not for bots.
    pub no_bots: bool,
    /// It is not for people.
    pub no_humans: bool,
    /// Whom it is meant for. It serves others only on a map with nothing else.
    pub group: Group,
}

pub(crate) fn load(world: &mut World) {
    let map: String = cvars::engine("mapname");
    let definitions = world.server.map_entities();
    describe_level(world, &Keys::new(&map, 0, definitions.first().unwrap_or(&Info::default())));

    let mut placed = Vec::new();
    let mut unknown = BTreeSet::new();
    for (index, info) in definitions.iter().enumerate().skip(1) {
        let keys = Keys::new(&map, index, info);
        if placed.len() == MAX_ENTITIES {
            keys.warn(&format!("it and all later entities are left out, as a map may have {MAX_ENTITIES}"));
            break;
        }
        match build(world, &keys) {
            Built::Entity(id) => {
                targets::remap::note(world, id, &keys);
                placed.push((id, keys));
            }
            Built::UnknownClass(name) if unknown.insert(name.clone()) => {
                let how = if name == keys.classname() { String::new() } else { format!(" as {name}") };
                keys.warn(&format!("there is no such class{how}"));
            }
            Built::UnknownClass(_) | Built::Nothing => {}
        }
    }
    form_teams(world, &placed);

    // Items are dropped onto movers, so those must be in place first.
    placed.sort_by_key(|&(id, _)| !matches!(world.entities[id].kind, Kind::Mover(_)));
    for (id, keys) in placed {
        if let Err(problem) = settle(world, id) {
            keys.warn(&problem);
            world.unlink(id);
        }
    }
    if !world.entities.iter().any(|(_, entity)| matches!(entity.kind, Kind::Place(Place::Spawn(_)))) {
        warn!("maps/{map}.bsp has no spawn point, so players start at its origin");
    }
}

fn describe_level(world: &mut World, worldspawn: &Keys) {
    world.set_configstring(configstring::GAME_VERSION, GAME_VERSION);
    world.set_configstring(configstring::LEVEL_START_TIME, &world.time.to_string());
    let chosen =
        Some(world.cvars.music.get()).filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("none"));
    world.set_configstring(
        configstring::MUSIC,
        chosen.as_deref().or(worldspawn.text("music")).unwrap_or_default(),
    );
    world.set_configstring(configstring::MESSAGE, worldspawn.text("message").unwrap_or_default());
    world.set_configstring(configstring::MOTD, &world.cvars.motd.get());
    // Configstrings outlive a restart.
    world.set_configstring(configstring::WARMUP, "");
    world.set_configstring(configstring::INTERMISSION, "");
    world.set_configstring(configstring::SHADER_STATE, "");
    for (key, default) in [("gravity", 800), ("enableDust", 0), ("enableBreath", 0)] {
        cvars::set(&format!("g_{key}"), &worldspawn.integer(key, default).to_string());
    }
    effects::sound(world, condition::SIZZLE);
}

enum Built {
    Entity(EntityId),
    Nothing,
    UnknownClass(String),
}

fn build(world: &mut World, keys: &Keys) -> Built {
    let game_type = world.level.game_type;
    if !keys.belongs_in(world.rules.modes.get(&game_type).map_or("", |mode| mode.name), game_type.has_teams())
    {
        return Built::Nothing;
    }
    let mut entity = Entity {
        angles: keys.angles(),
        name: keys.text("targetname").map(str::to_ascii_lowercase),
        target: keys.text("target").map(str::to_ascii_lowercase),
        ..Entity::new(Kind::Free, keys.vector("origin").unwrap_or_default())
    };
    let replacement = cvars::engine::<String>(&format!("replace_{}", keys.classname())).to_ascii_lowercase();
    let classname = if replacement.is_empty() { keys.classname() } else { replacement };
    let classname = world.rules.substitutes.get(classname.as_str()).copied().unwrap_or(&classname);
    if let Some(build) = world.rules.classes.get(classname) {
        if let Err(problem) = build(world, keys, &mut entity) {
            keys.warn(&problem);
            return Built::Nothing;
        }
    } else if let Some(item) = world.rules.items.by_classname(classname) {
        items::build(world, keys, &mut entity, item);
    } else {
        return Built::UnknownClass(classname.to_owned());
    }

    if entity.kind == Kind::Free {
        return Built::Nothing;
    }
    let Some(id) = world.entities.insert(entity, Importance::Essential, world.time) else {
        return Built::Nothing;
    };
    if world.entities[id].linked {
        world.link(id);
    }
    Built::Entity(id)
}

/// Movers of one team move together, and items of one team take turns.
fn form_teams(world: &mut World, placed: &[(EntityId, Keys)]) {
    let mut leaders = BTreeMap::new();
    for (id, keys) in placed {
        let (Some(team), kind @ (Kind::Mover(_) | Kind::Item(_))) =
            (keys.text("team"), &world.entities[*id].kind)
        else {
            continue;
        };
        let leader = *leaders.entry((team, matches!(kind, Kind::Item(_)))).or_insert(*id);
        if leader != *id {
            world.entities[*id].leader = Some(leader);
            world.entities[leader].followers.push(*id);
            // A team is activated once, through its leader.
            if let Some(name) = world.entities[*id].name.take() {
                world.entities[leader].name = Some(name);
            }
        }
    }
}

/// Finishes what needs the other entities to exist.
fn settle(world: &mut World, id: EntityId) -> Result<(), String> {
    match world.entities[id].kind {
        Kind::Item(_) => items::settle(world, id),
        Kind::Mover(_) => movers::settle(world, id),
        Kind::Trigger(_) => triggers::settle(world, id),
        Kind::Target(_) => targets::settle(world, id),
        Kind::Place(Place::Portal) => aim_portal(world, id),
        _ => Ok(()),
    }
}

fn aim_portal(world: &mut World, id: EntityId) -> Result<(), String> {
    if world.entities[id].target.is_none() {
        return Ok(());
    }
    let camera_id = targets::pick(world, id)?;
    let subject = targets::pick(world, camera_id).map(|subject| world.entities[subject].origin);
    let Entity { origin, angles, ref kind, .. } = world.entities[camera_id];
    let (roll, spin, sways) = match *kind {
        Kind::Place(Place::Camera { roll, spin, sways }) => (roll, spin, sways),
        _ => (0, 0, true),
    };
    let view = subject.map_or(heading(angles), |subject| (subject - origin).normalize_or(Vec3::X));
    world.entities[id].audience = Audience::Portal;
    let state = &mut world.entities[id].state;
    (state.origin2, state.event_parm) = (origin, direction::pack(view));
    (state.client, state.frame, state.powerups) = (roll, spin, sways.into());
    Ok(())
}
