//! Movers that go from corner to corner.

use harena_sdk::EntityId;
use harena_sdk::game::Audience;
use serde::{Deserialize, Serialize};

use super::Motion;
use crate::entity::{Entity, Kind};
use crate::map::{Keys, Place};
use crate::{World, targets};

/// When trains start, in milliseconds. Maps time them against their timers, which start then too.
const FIRST_DEPARTURE: i32 = 100;

/// A mover that follows a route of corners, each of which targets the next.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Train {
    /// The corner that it stands at or heads for.
    pub corner: EntityId,
    /// Its speed where a corner gives none.
    pub speed: f32,
    /// It has yet to fire the targets of its first corner, and to wait there.
    parked: bool,
}

pub(crate) fn corner(_: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let speed = keys.number("speed").filter(|&speed| speed != 0.0);
    entity.kind = Kind::Place(Place::Corner { speed, wait: keys.delay(0.0, 0.0).wait });
    Ok(())
}

pub(crate) fn train(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    if let Kind::Mover(mover) = &mut entity.kind {
        mover.motion = Motion::Train(Train {
            corner: EntityId::NONE,
            speed: keys.nonzero("speed", 100.0),
            parked: true,
        });
    }
    Ok(())
}

pub(super) fn start(world: &mut World, id: EntityId) -> Result<(), String> {
    let corner = next_corner(world, id).ok_or("its target is no path_corner")?;
    if let Some(Motion::Train(train)) = super::motion(world, id) {
        super::set_motion(world, id, Motion::Train(Train { corner, ..train }));
        let origin = world.entities[corner].origin;
        world.entities[id].rest_at(origin);
        world.entities[id].think_at = Some(world.time + FIRST_DEPARTURE);
        world.link(id);
    }
    Ok(())
}

pub(super) fn think(world: &mut World, id: EntityId) {
    match super::motion(world, id) {
        Some(Motion::Train(train)) if train.parked => {
            super::set_motion(world, id, Motion::Train(Train { parked: false, ..train }));
            arrive(world, id);
        }
        _ => depart(world, id),
    }
}

pub(super) fn arrive(world: &mut World, id: EntityId) {
    let Some(Motion::Train(Train { corner, .. })) = super::motion(world, id) else { return };
    let Entity { origin, kind: Kind::Place(Place::Corner { wait, .. }), .. } = world.entities[corner] else {
        return;
    };
    world.entities[id].rest_at(origin);
    world.entities[id].audience = Audience::Nearby;
    world.link(id);
    targets::fire(world, corner, None);
    if wait > 0 {
        world.entities[id].think_at = Some(world.time + wait);
    } else {
        depart(world, id);
    }
}

/// Leaves for the next corner. At the end of an open route the train stays.
fn depart(world: &mut World, id: EntityId) {
    let Some(Motion::Train(train)) = super::motion(world, id) else { return };
    let Kind::Place(Place::Corner { speed, .. }) = world.entities[train.corner].kind else { return };
    let Some(corner) = next_corner(world, train.corner) else { return };
    let [from, to] = [train.corner, corner].map(|corner| world.entities[corner].origin);
    let duration = super::travel_time(from, to, speed.unwrap_or(train.speed).max(1.0));
    super::set_motion(world, id, Motion::Train(Train { corner, ..train }));
    // Maps hide a train's way back by making it take no time.
    world.entities[id].audience = if duration > 1 { Audience::Nearby } else { Audience::Nobody };
    super::send(world, id, [from, to], world.time, duration);
}

fn next_corner(world: &World, source: EntityId) -> Option<EntityId> {
    let is_corner = |id: &EntityId| matches!(world.entities[*id].kind, Kind::Place(Place::Corner { .. }));
    world.entities.targets_of(source).into_iter().find(is_corner)
}
