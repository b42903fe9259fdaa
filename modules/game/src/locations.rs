//! The names that a map gives its places, for team chat and the team overlay.

use glam::Vec3;
use harena_shared::configstring;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::entity::{Entity, Kind};
use crate::map::{Keys, Place};

/// Keeps all the names together from filling the gamestate.
const MAX_NAME: usize = 63;

/// A `target_location`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// What it is called.
    pub name: String,
    /// The colour code of its name, from 1 to 7; 0 for none.
    pub color: u8,
    /// Where it is.
    pub origin: Vec3,
}

/// The nearest location that may be visible from `origin`.
pub fn at<'w>(world: &'w World, origin: Vec3) -> Option<&'w Location> {
    world.level.locations.get(number_at(world, origin).checked_sub(1)?)
}

/// Its name in its colour.
pub fn describe(world: &World, origin: Vec3) -> Option<String> {
    at(world, origin).map(|Location { name, color, .. }| match color {
        0 => name.clone(),
        _ => format!("^{color}{name}^7"),
    })
}

/// What clients know that location by; 0 for none.
pub(crate) fn number_at(world: &World, origin: Vec3) -> usize {
    let mut nearest: Vec<_> = (1..).zip(&world.level.locations).collect();
    nearest
        .sort_by(|a, b| a.1.origin.distance_squared(origin).total_cmp(&b.1.origin.distance_squared(origin)));
    nearest.into_iter().find(|(_, it)| world.server.in_pvs(origin, it.origin)).map_or(0, |(number, _)| number)
}

pub(crate) fn build(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    if entity.name.is_some() {
        entity.kind = Kind::Place(Place::Marker);
    }
    let Some(message) = keys.text("message") else { return Ok(()) };
    let number = world.level.locations.len() + 1;
    // Some stock maps have more. A place beyond them goes by the name of its nearest neighbour.
    if number < configstring::LOCATIONS.len() {
        let name: String = message.chars().filter(|&it| it >= ' ' && it != '"').take(MAX_NAME).collect();
        world.set_configstring(configstring::LOCATIONS.start, "unknown");
        world.set_configstring(configstring::LOCATIONS.start + number as u16, &name);
        let color = keys.integer("count", 0).clamp(0, 7) as u8;
        world.level.locations.push(Location { name, color, origin: entity.origin });
    }
    Ok(())
}
