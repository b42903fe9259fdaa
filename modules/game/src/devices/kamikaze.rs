//! The kamikaze: a shock wave, a fireball behind it, and a quake that the whole map feels.

use glam::{IVec2, Vec2, Vec3};
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, EntityId};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, Event, MeansOfDeath, TeamSound};
use serde::{Deserialize, Serialize};

use super::Device;
use crate::combat::{self, Hit, HitFlags, shield};
use crate::entity::{Entity, Kind};
use crate::{World, effects};

/// How long after its carrier's death it goes off, unless the body is burst first. In milliseconds.
pub(crate) const FUSE: i32 = 5000;
const DURATION: i32 = 2000;
const PULSE: i32 = 100;
/// The most that the quake turns a view, in 65,536ths of a turn.
const SHAKE: f32 = 364.0;

/// A sphere that grows evenly until the explosion ends, and passes through walls.
struct Front {
    starts: i32,
    reach: f32,
    damage: i32,
    /// The speed at which it sweeps players away.
    sweep: Option<f32>,
}

const FRONTS: [Front; 2] = [
    Front { starts: 0, reach: 1320.0, damage: 25, sweep: Some(400.0) },
    Front { starts: 250, reach: 720.0, damage: 400, sweep: None },
];

/// An explosion under way.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Explosion {
    owner: Option<ClientId>,
    age: i32,
    /// What each front has passed.
    passed: [Vec<EntityId>; 2],
    /// How far the quake has turned every view in pitch and yaw.
    tilt: [i32; 2],
}

/// Sets one off at `origin`, on the account of `owner`.
pub fn detonate(world: &mut World, origin: Vec3, owner: Option<ClientId>) {
    let explosion = Explosion { owner, ..Explosion::default() };
    let mut entity = Entity::new(Kind::Device(Device::Kamikaze(explosion)), effects::snap(origin));
    entity.state.kind = EntityKind::of_event(Event::KAMIKAZE).0;
    entity.audience = Audience::Nearby;
    entity.think_at = Some(world.time + PULSE);
    if world.spawn(entity).is_some() {
        let sound = TeamSound::Kamikaze.wire();
        effects::show_to(world, Audience::Everybody, origin, Event::GLOBAL_TEAM_SOUND, sound);
    }
}

pub(crate) fn sacrifice(world: &mut World, id: ClientId) {
    detonate(world, world.clients[id].state.origin, Some(id));
    world.clients[id].life.invulnerable_until = 0;
    let hit = Hit::fatal(MeansOfDeath::KAMIKAZE).dealt_by(Some(id.entity()));
    combat::damage(world, id.entity(), Hit { flags: HitFlags::UNSTOPPABLE, ..hit });
}

pub(super) fn spread(world: &mut World, id: EntityId) {
    let center = world.entities[id].origin;
    let Kind::Device(Device::Kamikaze(explosion)) = &mut world.entities[id].kind else { return };
    let mut explosion = std::mem::take(explosion);
    explosion.age += PULSE;
    for (front, passed) in FRONTS.iter().zip(&mut explosion.passed) {
        let radius = (explosion.age - front.starts) as f32 * front.reach / (DURATION - front.starts) as f32;
        for (victim, _) in combat::within(world, center, radius) {
            if !passed.contains(&victim) {
                passed.push(victim);
                front.strike(world, center, victim, explosion.owner);
            }
        }
    }
    let over = explosion.age >= DURATION;
    explosion.quake(world, over);
    if over {
        return world.remove(id);
    }
    let entity = &mut world.entities[id];
    (entity.kind, entity.think_at) = (Kind::Device(Device::Kamikaze(explosion)), Some(world.time + PULSE));
}

impl Front {
    fn strike(&self, world: &mut World, center: Vec3, victim: EntityId, owner: Option<ClientId>) {
        let direction = combat::away_from(center, &world.entities[victim]);
        shield::glance(world, victim, center, direction);
        let hit = Hit::new(self.damage, MeansOfDeath::KAMIKAZE).dealt_by(owner.map(ClientId::entity));
        combat::damage(world, victim, Hit { direction: Some(direction), flags: HitFlags::BLAST, ..hit });
        if let (Some(speed), Some(client)) = (self.sweep, victim.client()) {
            world.clients[client].state.velocity =
                (direction.truncate().normalize_or_zero() * speed).extend(100.0);
        }
    }
}

impl Explosion {
    /// Jolts those on the ground and shakes every view. At the end, views return to where they were.
    fn quake(&mut self, world: &mut World, over: bool) {
        let random = &mut world.level.random;
        let tilt =
            if over { IVec2::ZERO } else { (Vec2::new(random.signed(), random.signed()) * SHAKE).as_ivec2() };
        let turn = tilt - IVec2::from(std::mem::replace(&mut self.tilt, tilt.into()));
        for id in world.clients.players() {
            let player = &mut world.clients[id].state;
            for axis in 0..2 {
                player.delta_angles[axis] = player.delta_angles[axis].wrapping_add(turn[axis]) & 0xFFFF;
            }
            if !over && player.ground().is_some() {
                let jolt = Vec2::new(random.signed(), random.signed()) * 120.0;
                player.velocity = (player.velocity.truncate() + jolt).extend(30.0 + 25.0 * random.unit());
            }
        }
    }
}
