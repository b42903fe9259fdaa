//! What clients see and hear happen, and the models and sounds that they must load for it.

use std::ops::Range;

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{EntityId, warn};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, Event, Weapon, configstring, direction};

use crate::entity::{Entity, Importance, Kind};
use crate::{Level, World};

/// The longest path that OpenArena's clients load.
pub(crate) const MAX_PATH: usize = 63;

/// Shows an event at a point to those nearby, and returns its carrier for further details. When entity slots
/// run short, the effect is dropped.
pub fn show<'w>(world: &'w mut World, origin: Vec3, event: Event, parm: i32) -> Option<&'w mut Entity> {
    let mut entity = Entity::new(Kind::Spent, snap(origin));
    entity.state.kind = EntityKind::of_event(event).0;
    entity.state.event_parm = parm;
    entity.audience = Audience::Nearby;
    entity.event_time = Some(world.time);
    let id = world.entities.insert(entity, Importance::Cosmetic, world.time)?;
    world.link(id);
    Some(&mut world.entities[id])
}

/// Like [`show`], for a chosen audience.
pub fn show_to<'w>(
    world: &'w mut World,
    audience: Audience,
    origin: Vec3,
    event: Event,
    parm: i32,
) -> Option<&'w mut Entity> {
    let entity = show(world, origin, event, parm)?;
    entity.audience = audience;
    Some(entity)
}

/// Like [`show`], for the end of a shot of `weapon` on a surface that faces along `normal`.
pub fn impact<'w>(
    world: &'w mut World,
    origin: Vec3,
    event: Event,
    normal: Vec3,
    weapon: Weapon,
) -> Option<&'w mut Entity> {
    let entity = show(world, origin, event, 0)?;
    (entity.state.kind, entity.state.weapon) = (EntityKind::GENERAL.0, weapon.0);
    entity.state.add_event(event, direction::pack(normal));
    Some(entity)
}

/// Has an entity carry an event, in place of its last.
pub fn add(world: &mut World, id: EntityId, event: Event, parm: i32) {
    match id.client() {
        Some(client) => world.clients[client].state.add_external_event(event, parm),
        None => world.entities[id].state.add_event(event, parm),
    }
    world.entities[id].event_time = Some(world.time);
}

/// The number that clients know a sound by; 0, which is silence, if there are too many.
pub fn sound(world: &mut World, path: &str) -> i32 {
    number(world, |level| &mut level.sounds, configstring::SOUNDS, path)
}

/// The number that clients know a model by; 0, which is none, if there are too many.
pub fn model(world: &mut World, path: &str) -> i32 {
    number(world, |level| &mut level.models, configstring::MODELS, path)
}

/// The `model` that dresses an [actor](EntityKind::ACTOR) as a player's `model` or `model/skin`.
pub fn costume(world: &mut World, name: &str) -> i32 {
    model(world, &format!("{}{name}", configstring::COSTUME_MARK))
}

/// `vector` cut to whole numbers, which are cheaper to send.
pub fn snap(vector: Vec3) -> Vec3 {
    vector.as_ivec3().as_vec3()
}

/// `point` rounded to whole numbers on the side of `source`, so that an impact never ends up in the wall.
pub fn snap_towards(point: Vec3, source: Vec3) -> Vec3 {
    snap(Vec3::select(source.cmple(point), point.floor(), point.ceil()))
}

fn number(world: &mut World, list: fn(&mut Level) -> &mut Vec<String>, slots: Range<u16>, path: &str) -> i32 {
    let known = list(world.level);
    if let Some(index) = known.iter().position(|other| other == path) {
        return index as i32 + 1;
    }
    if known.len() + 1 >= slots.len() || path.is_empty() || path.chars().count() > MAX_PATH {
        warn!(
            "cannot use \"{path}\": a map has room for 255 models and 255 sounds, named in 1 to 63 characters"
        );
        return 0;
    }
    known.push(path.to_owned());
    let number = known.len() as u16;
    world.set_configstring(slots.start + number, path);
    number.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impact_is_rounded_out_of_the_wall_on_either_side_of_zero() {
        let impact = Vec3::new(63.875, -63.875, 0.125);
        assert_eq!(snap_towards(impact, Vec3::new(0.0, 0.0, 50.0)), Vec3::new(63.0, -63.0, 1.0));
    }
}
