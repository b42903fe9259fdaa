//! What a moving mover does to those on it and in its way.

use glam::{Mat3, Vec3};
use harena_sdk::{EntityId, Sweep, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{MeansOfDeath, TrajectoryKind, angles, mask, movement};

use crate::combat::{self, Hit};
use crate::entity::Kind;
use crate::{World, client, objectives};

/// A move of something loose, kept so that it can be taken back.
struct Shove {
    id: EntityId,
    from: Vec3,
    /// The yaw added to a player's view, in 65,536ths of a turn.
    turn: i32,
}

/// Moves every part of a team to where it should be now. If something will not give way, everything stays
/// where it was, the team loses this frame, and the obstacle is returned.
pub(super) fn advance(world: &mut World, team: &[EntityId]) -> Result<(), EntityId> {
    let mut shoves = Vec::new();
    let Err(obstacle) = team.iter().try_for_each(|&part| advance_part(world, part, &mut shoves)) else {
        return Ok(());
    };
    for shove in shoves.iter().rev() {
        place(world, shove.id, shove.from, -shove.turn);
    }
    let lost = world.time - world.level.previous_time;
    for &part in team {
        let state = &mut world.entities[part].state;
        for path in [&mut state.position, &mut state.rotation] {
            if path.kind() != TrajectoryKind::Stationary {
                path.time += lost;
            }
        }
        follow_trajectories(world, part);
    }
    Err(obstacle)
}

fn advance_part(world: &mut World, mover: EntityId, shoves: &mut Vec<Shove>) -> Result<(), EntityId> {
    let before = &world.entities[mover];
    let (pivot, old_angles, old_area) = (before.origin, before.angles, before.area());
    follow_trajectories(world, mover);
    let after = &world.entities[mover];
    let (new_pivot, turn, area) = (after.origin, after.angles - old_angles, after.area());
    // A swing cannot be held back, as clients would lose its phase.
    let relentless =
        [after.state.position, after.state.rotation].iter().any(|it| it.kind() == TrajectoryKind::Sine);

    for id in world.server.entities_in_box(old_area.union(area)) {
        let entity = &world.entities[id];
        let loose = matches!(entity.kind, Kind::Item(_) | Kind::Corpse(_)) || entity.bleeds();
        let (from, riding) = (position(world, id), ground(world, id) == Some(mover));
        let space = entity.bounds.at(from);
        let affected = loose && (riding || world.server.touches(space, mover) && is_stuck(world, id, from));
        if !affected {
            continue;
        }
        let [forward, left, up] = angles::axes(turn);
        // In this order a plain slide rounds as it does in OpenArena.
        let arm = from - pivot;
        let to = from + (new_pivot - pivot) + (Mat3::from_cols(forward, left, up) * arm - arm);
        if !is_stuck(world, id, to) {
            let turn = angles::to_short(turn.y);
            shoves.push(Shove { id, from, turn });
            place(world, id, to, turn);
            if !riding {
                unsettle(world, id);
            }
        } else if !is_stuck(world, id, from) {
            // A trapdoor has slid out from under it.
            unsettle(world, id);
        } else if objectives::home_of(world, id).is_some() {
            // The match needs it, so the mover passes through.
        } else if !relentless {
            return Err(id);
        } else {
            combat::damage(world, id, Hit::fatal(MeansOfDeath::CRUSH));
        }
    }
    Ok(())
}

fn follow_trajectories(world: &mut World, mover: EntityId) {
    let entity = &mut world.entities[mover];
    entity.origin = entity.state.position.position_at(world.time);
    entity.angles = entity.state.rotation.position_at(world.time);
    world.link(mover);
}

/// A player's entity is snapped to whole numbers, which may be inside a wall; its state is exact.
fn position(world: &World, id: EntityId) -> Vec3 {
    id.client().map_or(world.entities[id].origin, |client| world.clients[client].state.origin)
}

fn ground(world: &World, id: EntityId) -> Option<EntityId> {
    id.client().map_or(world.entities[id].state.ground(), |client| world.clients[client].state.ground())
}

fn is_stuck(world: &mut World, id: EntityId, origin: Vec3) -> bool {
    let mask = id.client().map_or(mask::SOLID, |client| movement::solid_mask(&world.clients[client].state));
    world.server.trace(&Sweep::new(origin, origin, world.entities[id].bounds, mask), Some(id)).start_solid
}

fn place(world: &mut World, id: EntityId, origin: Vec3, turn: i32) {
    if let Some(client) = id.client() {
        let player = &mut world.clients[client].state;
        player.origin = origin;
        player.delta_angles[1] = player.delta_angles[1].wrapping_add(turn) & 0xFFFF;
        client::show(world, client);
    } else {
        let entity = &mut world.entities[id];
        entity.state.position.base += origin - entity.origin;
        entity.origin = origin;
        world.link(id);
    }
}

/// Has an item or corpse look for its floor again. Players and creatures do that with every move.
fn unsettle(world: &mut World, id: EntityId) {
    let entity = &mut world.entities[id];
    if !entity.bleeds() && entity.state.position.kind() == TrajectoryKind::Stationary {
        entity.state.position = Trajectory::falling(entity.origin, Vec3::ZERO, world.time);
        entity.state.ground_entity = EntityId::NONE.0.into();
    }
}
