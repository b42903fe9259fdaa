//! Movers that go from corner to corner.

use harena_sdk::EntityId;
use serde::{Deserialize, Serialize};

use super::Motion;
use crate::entity::{Entity, Kind};
use crate::map::{Keys, Place};
use crate::{World, targets};

/// A mover that follows a route of corners, each of which targets the next.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Train {
    /// The corner that it stands at or heads for.
    pub corner: EntityId,
    /// Its speed where a corner gives none.
    pub speed: f32,
}

pub(crate) fn corner(_: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    let speed = keys.number("speed").filter(|&speed| speed != 0.0);
    entity.kind = Kind::Place(Place::Corner { speed, wait: keys.delay(0.0, 0.0).wait });
    Ok(())
}

pub(crate) fn train(world: &mut World, keys: &Keys, entity: &mut Entity) -> Result<(), String> {
    super::build(world, keys, entity)?;
    if let Kind::Mover(mover) = &mut entity.kind {
        mover.motion = Motion::Train(Train { corner: EntityId::NONE, speed: keys.nonzero("speed", 100.0) });
        if keys.flag(4) {
            mover.damage = 0;
        }
    }
    Ok(())
}

pub(super) fn start(world: &mut World, id: EntityId) -> Result<(), String> {
    let corner = next_corner(world, id).ok_or("its target is no path_corner")?;
    if let Some(Motion::Train(train)) = super::motion(world, id) {
        super::set_motion(world, id, Motion::Train(Train { corner, ..train }));
        arrive(world, id);
    }
    Ok(())
}

pub(super) fn arrive(world: &mut World, id: EntityId) {
    let Some(Motion::Train(Train { corner, .. })) = super::motion(world, id) else { return };
    let Entity { origin, kind: Kind::Place(Place::Corner { wait, .. }), .. } = world.entities[corner] else {
        return;
    };
    world.entities[id].rest_at(origin);
    world.link(id);
    targets::fire(world, corner, None);
    if wait > 0 {
        world.entities[id].think_at = Some(world.time + wait);
    } else {
        depart(world, id);
    }
}

/// Leaves for the next corner. At the end of an open route the train stays.
pub(super) fn depart(world: &mut World, id: EntityId) {
    let Some(Motion::Train(train)) = super::motion(world, id) else { return };
    let Kind::Place(Place::Corner { speed, .. }) = world.entities[train.corner].kind else { return };
    let Some(corner) = next_corner(world, train.corner) else { return };
    let [from, to] = [train.corner, corner].map(|corner| world.entities[corner].origin);
    let duration = super::travel_time(from, to, speed.unwrap_or(train.speed).max(1.0));
    super::set_motion(world, id, Motion::Train(Train { corner, ..train }));
    super::send(world, id, [from, to], world.time, duration);
}

fn next_corner(world: &World, source: EntityId) -> Option<EntityId> {
    let is_corner = |id: &EntityId| matches!(world.entities[*id].kind, Kind::Place(Place::Corner { .. }));
    world.entities.targets_of(source).into_iter().find(is_corner)
}
