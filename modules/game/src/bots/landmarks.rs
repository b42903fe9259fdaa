//! The places that a map's author has marked for bots. They take no entity slots.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::World;
use crate::entity::Entity;
use crate::map::Keys;

/// A map's further marks are left out.
const MOST: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Landmark {
    pub origin: Vec3,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Purpose {
    /// Worth passing, by this weight.
    Roam(f32),
    /// Good to lie in wait at, for this many milliseconds.
    Camp(i32),
}

/// `item_botroam`.
pub(crate) fn roam(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    mark(world, entity, Purpose::Roam(keys.nonzero("weight", 50.0).clamp(1.0, 1000.0)))
}

/// `info_camp`.
pub(crate) fn camp(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    mark(world, entity, Purpose::Camp((keys.nonzero("wait", 15.0).clamp(1.0, 120.0) * 1000.0) as i32))
}

fn mark(world: &mut World, entity: &Entity, purpose: Purpose) -> Result<(), String> {
    let landmarks = &mut world.level.bots.landmarks;
    if landmarks.len() < MOST {
        landmarks.push(Landmark { origin: entity.origin, purpose });
    }
    Ok(())
}
