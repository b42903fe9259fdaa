//! Lag compensation: an instant shot meets other players where its shooter saw them.

use std::collections::VecDeque;

use glam::Vec3;
use harena_sdk::game::Body;
use harena_sdk::{Bounds, ClientId, Shape};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Weapon};
use serde::{Deserialize, Serialize};

use super::lag;
use crate::World;

/// The most milliseconds that are made up for.
const MEMORY: i32 = 800;
/// How much less of it `g_lagLightning` grants the lightning gun.
const LIGHTNING_LAG: i32 = 50;
/// The bit of `cg_delag` that asks for it with every weapon, and those that ask for one.
const EVERY_WEAPON: i32 = 1;
const WEAPON_BITS: [(Weapon, i32); 5] = [
    (Weapon::MACHINEGUN, 2),
    (Weapon::SHOTGUN, 4),
    (Weapon::LIGHTNING, 8),
    (Weapon::RAILGUN, 16),
    (Weapon::CHAINGUN, 64),
];

/// How the snapshots of the last moments showed a player, oldest first.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(crate) struct Trail {
    poses: VecDeque<Pose>,
    /// The teleport flag that they all had.
    teleport: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Pose {
    time: i32,
    origin: Vec3,
    bounds: Bounds,
}

impl Trail {
    /// Where the player was seen at `time`, unless that is where it still is.
    fn at(&self, time: i32) -> Option<Pose> {
        let next = self.poses.partition_point(|pose| pose.time <= time);
        let after = *self.poses.get(next)?;
        let Some(before) = next.checked_sub(1).map(|index| self.poses[index]) else { return Some(after) };
        let share = (time - before.time) as f32 / (after.time - before.time) as f32;
        let between = |from: Vec3, to: Vec3| from + (to - from) * share;
        let (from, to) = (before.bounds, after.bounds);
        let bounds = Bounds::new(between(from.min, to.min), between(from.max, to.max));
        Some(Pose { time, origin: between(before.origin, after.origin), bounds })
    }
}

/// Notes how this frame's snapshots show a player.
pub(super) fn record(world: &mut World, id: ClientId) {
    let (entity, trail) = (&world.entities[id.entity()], &mut world.clients[id].life.trail);
    let teleport = entity.state.flags().contains(EntityFlags::TELEPORT);
    if std::mem::replace(&mut trail.teleport, teleport) != teleport {
        trail.poses.clear();
    }
    while trail.poses.front().is_some_and(|pose| pose.time < world.time - MEMORY) {
        trail.poses.pop_front();
    }
    trail.poses.push_back(Pose {
        time: world.time,
        origin: entity.state.position.base,
        bounds: entity.bounds,
    });
}

/// Does `work` while traces meet the other players where `shooter` saw them. Nothing else of them changes, and
/// one that is linked again meanwhile, as by dying, is back in the present.
pub(crate) fn as_seen_by(world: &mut World, shooter: ClientId, work: impl FnOnce(&mut World)) {
    if world.clients[shooter].bot.is_some() {
        return work(world);
    }
    let time = moment_seen(world, shooter);
    let others = || (0..ClientId::COUNT as u8).map(ClientId).filter(move |&id| id != shooter);
    for id in others() {
        let (entity, trail) = (&world.entities[id.entity()], &world.clients[id].life.trail);
        if entity.linked
            && entity.state.flags().contains(EntityFlags::TELEPORT) == trail.teleport
            && let Some(Pose { origin, bounds, .. }) = trail.at(time)
        {
            world.server.link(id.entity(), &Body { origin, shape: Shape::Box(bounds), ..entity.body() });
        }
    }
    work(world);
    for id in others().map(ClientId::entity).filter(|&id| world.entities[id].linked) {
        world.server.link(id, &world.entities[id].body());
    }
}

fn moment_seen(world: &World, id: ClientId) -> i32 {
    let client = &world.clients[id];
    let weapon = client.state.weapon();
    let own_bit = WEAPON_BITS.iter().find(|it| it.0 == weapon).map_or(0, |it| it.1);
    if !world.cvars.delag.get() || client.timing.delag & (EVERY_WEAPON | own_bit) == 0 {
        // Even with no lag at all, a client draws others a frame in the past.
        return lag::unlagged_view(world);
    }
    let handicap =
        if weapon == Weapon::LIGHTNING && world.cvars.lag_lightning.get() { LIGHTNING_LAG } else { 0 };
    client.command.server_time + client.timing.nudge + handicap
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_is_blended_between_frames_and_ends_at_its_oldest() {
        let pose = |time| Pose { time, origin: Vec3::X * time as f32, bounds: Bounds::POINT };
        let trail = Trail { poses: [100, 150, 200].map(pose).into(), teleport: false };
        let seen = [0, 125, 150, 200].map(|time| trail.at(time).map(|pose| pose.origin.x));
        assert_eq!(seen, [Some(100.0), Some(125.0), Some(150.0), None]);
    }
}
