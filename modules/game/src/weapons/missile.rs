//! Shots that fly: rockets, grenades, plasma and nails, and mines and hooks until they land.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{Bounds, ClientId, EntityId, SurfaceFlags, Trace, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind, Event, TrajectoryKind, direction, mask};
use serde::{Deserialize, Serialize};

use super::{Arm, Attack, Harm, Shot, credit, hook, mine};
use crate::combat::{self, Hit, shield};
use crate::entity::{Entity, Kind};
use crate::{World, effects, toss};

/// A single missile starts as if fired this many milliseconds ago, so that it is clear of the gun at once.
const HEAD_START: i32 = 50;
/// The share of its speed that a lobbed missile keeps in a bounce.
const BOUNCE: f64 = 0.65;
/// How much a lobbed missile is thrown upwards, beside an aim of length 1.
pub(crate) const LOB: f32 = 0.2;

/// A kind of missile.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MissileSpec {
    /// The least and the most that it may fly in a second.
    pub speed: (f32, f32),
    /// Milliseconds until it goes off by itself.
    pub lifetime: i32,
    /// What a direct hit does.
    pub harm: Harm,
    /// What it does to everything else nearby.
    pub blast: Option<Blast>,
    /// It is thrown a little upwards, falls, and bounces off what it cannot hurt.
    pub lobbed: bool,
    /// How many one shot fires.
    pub count: u8,
    /// How far each strays over 8,192 units.
    pub spread: f32,
}

/// An explosion.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Blast {
    /// What it does at its centre.
    pub harm: Harm,
    /// Where it has faded to nothing.
    pub radius: f32,
}

/// A missile in flight.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Missile {
    /// What it is, with the power of its shot counted in.
    pub spec: MissileSpec,
    /// The entity that fired it, unless the map did.
    pub source: Option<EntityId>,
    /// What it does on landing.
    pub payload: Payload,
}

/// What a missile does on landing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Payload {
    /// It does its harm.
    #[default]
    Warhead,
    /// It becomes a [mine].
    Mine,
    /// It becomes a [hook].
    Hook,
}

impl Missile {
    /// The player who fired it, if one did.
    pub fn shooter(&self) -> Option<ClientId> {
        self.source?.client()
    }

    /// Sets off its blast, if it has one. Returns whether that caught a foe.
    pub(super) fn burst(&self, world: &mut World, place: Vec3, spared: Option<EntityId>) -> bool {
        self.spec
            .blast
            .is_some_and(|blast| combat::blast(world, place, blast.radius, self.hit(blast.harm), spared))
    }

    fn hit(&self, Harm(amount, means): Harm) -> Hit {
        Hit::new(amount, means).dealt_by(self.source)
    }
}

/// Has a missile fly on at `velocity` from where the last frame left it.
pub fn steer(world: &mut World, id: EntityId, velocity: Vec3) {
    let entity = &mut world.entities[id];
    entity.state.position = Trajectory::linear(entity.origin, velocity, world.level.previous_time);
}

pub(super) fn launch(world: &mut World, shot: &Shot, spec: MissileSpec, payload: Payload) {
    let fired_at = if spec.count == 1 { world.time - HEAD_START } else { world.time };
    for _ in 0..spec.count {
        launch_one(world, shot, spec, payload, fired_at);
    }
}

/// With no slot free, the shot comes to nothing.
pub(super) fn launch_one(
    world: &mut World,
    shot: &Shot,
    mut spec: MissileSpec,
    payload: Payload,
    fired_at: i32,
) -> Option<EntityId> {
    spec.harm = spec.harm.times(shot.power);
    spec.blast = spec.blast.map(|blast| Blast { harm: blast.harm.times(shot.power), ..blast });
    let random = &mut world.level.random;
    let mut heading = if spec.spread == 0.0 { shot.aim.forward } else { shot.stray(spec.spread, random) };
    if spec.lobbed && shot.source.is_some() {
        heading = (heading + Vec3::Z * LOB).normalize_or_zero();
    }
    let speed = spec.speed.0 + (spec.speed.1 - spec.speed.0) * random.unit();
    let path = if spec.lobbed { Trajectory::falling } else { Trajectory::linear };

    let mut entity = Entity::new(Kind::Missile(Missile { spec, source: shot.source, payload }), shot.muzzle);
    entity.audience = Audience::Nearby;
    entity.owner = shot.source;
    entity.think_at = Some(world.time + spec.lifetime);
    entity.state.kind = EntityKind::MISSILE.0;
    entity.state.weapon = shot.weapon.0;
    entity.state.other_entity = entity.owner.unwrap_or(EntityId::WORLD).0.into();
    entity.state.position = path(shot.muzzle, effects::snap(heading.normalize_or_zero() * speed), fired_at);
    entity.state.set_flags(EntityFlags::BOUNCE_HALF, spec.lobbed && payload == Payload::Warhead);
    if let Some(shooter) = shot.shooter().filter(|_| payload == Payload::Mine) {
        entity.state.generic = world.clients[shooter].team.wire();
    }
    world.spawn(entity)
}

pub(crate) fn fly(world: &mut World, id: EntityId) {
    let arm = world.rules.arms.get(&world.entities[id].state.weapon());
    if let Some(Arm { attack: Attack::Guided(_, guide), .. }) = arm {
        guide(world, id);
    }
    let entity = &world.entities[id];
    let Kind::Missile(missile) = entity.kind else { return };
    let (start, owner) = (entity.origin, entity.owner);
    let path = entity.state.position;
    let mut trace = world.ray(start, path.position_at(world.time.max(path.time)), mask::SHOT, owner);
    if trace.start_solid {
        // Only a trace that goes nowhere names what it began in.
        trace = Trace { fraction: 0.0, end: start, ..world.ray(start, start, mask::SHOT, owner) };
    }
    world.entities[id].origin = trace.end;
    let victim = trace.entity.unwrap_or(EntityId::WORLD);

    match missile.payload {
        _ if trace.fraction == 1.0 => fly_on(world, id, missile),
        _ if trace.surface.contains(SurfaceFlags::NO_IMPACT) => vanish(world, id),
        Payload::Mine => mine::land(world, id, missile, victim, &trace),
        _ if shield::is_up(world, victim) => deflect(world, id, victim, trace),
        Payload::Hook => hook::catch(world, id, missile, victim, &trace),
        Payload::Warhead if missile.spec.lobbed && !world.entities[victim].vulnerable => {
            bounce(world, id, &trace)
        }
        Payload::Warhead => strike(world, id, missile, victim, &trace),
    }
}

/// Ends a missile whose time is up, after its last stretch.
pub(crate) fn expire(world: &mut World, id: EntityId) {
    fly(world, id);
    match world.entities[id].kind {
        Kind::Missile(Missile { payload: Payload::Hook, .. }) => vanish(world, id),
        Kind::Missile(missile) => go_off(world, id, missile),
        _ => {}
    }
}

/// Explodes a missile or a mine where it is.
pub(super) fn go_off(world: &mut World, id: EntityId, missile: Missile) {
    let (place, weapon) = (effects::snap(world.entities[id].origin), world.entities[id].state.weapon());
    let hit_opponent = explode(world, id, missile, place, (Event::MISSILE_MISS, Vec3::Z), None);
    credit(world, missile.shooter(), weapon, hit_opponent);
}

fn fly_on(world: &mut World, id: EntityId, missile: Missile) {
    let place = Bounds::POINT.at(world.entities[id].origin);
    // Once it is clear of its layer, a mine can fall back on them.
    if missile.payload == Payload::Mine
        && world.entities[id].owner.is_some_and(|it| !world.entities[it].area().meets(place))
    {
        world.entities[id].owner = None;
    }
    world.link(id);
}

fn vanish(world: &mut World, id: EntityId) {
    match hook::owner(world, id).filter(|&owner| world.clients[owner].life.hook == Some(id)) {
        Some(owner) => hook::release(world, owner),
        None => world.remove(id),
    }
}

/// Turns a missile off an invulnerable player's sphere. It can then hit whoever fired it.
fn deflect(world: &mut World, id: EntityId, player: EntityId, trace: Trace) {
    let path = world.entities[id].state.position;
    if let Some((_, normal)) = shield::glance(world, player, trace.end, path.velocity_at(world.time)) {
        let delta = toss::rebound(world.level, &path, &Trace { normal, ..trace });
        let entity = &mut world.entities[id];
        entity.origin += normal;
        entity.state.position = Trajectory { base: entity.origin, delta, time: world.time, ..path };
    }
    world.entities[id].owner = Some(player);
    world.link(id);
}

fn bounce(world: &mut World, id: EntityId, trace: &Trace) {
    let entity = &mut world.entities[id];
    if entity.state.position.kind() == TrajectoryKind::Stationary {
        return;
    }
    let velocity = (toss::rebound(world.level, &entity.state.position, trace).as_dvec3() * BOUNCE).as_vec3();
    if trace.start_solid || trace.normal.z > 0.2 && velocity.length() < toss::REST_SPEED {
        entity.rest_at(trace.end);
        // Clients take a resting grenade's roll from this.
        entity.state.time = world.time / 4;
    } else {
        entity.origin += trace.normal;
        entity.state.position = Trajectory::falling(entity.origin, velocity, world.time);
    }
    effects::add(world, id, Event::GRENADE_BOUNCE, 0);
    world.link(id);
}

fn strike(world: &mut World, id: EntityId, missile: Missile, victim: EntityId, trace: &Trace) {
    let path = world.entities[id].state.position;
    // A grenade that is stepped on throws upwards.
    let direction = Some(path.velocity_at(world.time)).filter(|&it| it != Vec3::ZERO).or(Some(Vec3::Z));
    let direct = combat::damage(world, victim, Hit { direction, ..missile.hit(missile.spec.harm) });
    let event = if world.entities[victim].bleeds() {
        world.entities[id].state.other_entity = victim.0.into();
        Event::MISSILE_HIT
    } else if trace.surface.contains(SurfaceFlags::METAL_STEPS) {
        Event::MISSILE_MISS_METAL
    } else {
        Event::MISSILE_MISS
    };
    let place = effects::snap_towards(trace.end, path.base);
    let splashed = explode(world, id, missile, place, (event, trace.normal), Some(victim));
    credit(world, missile.shooter(), world.entities[id].state.weapon(), direct || splashed);
}

/// Turns the missile into its own explosion. Returns whether the blast caught an opponent.
fn explode(
    world: &mut World,
    id: EntityId,
    missile: Missile,
    place: Vec3,
    (event, normal): (Event, Vec3),
    spared: Option<EntityId>,
) -> bool {
    let entity = &mut world.entities[id];
    (entity.kind, entity.think_at, entity.vulnerable) = (Kind::Spent, None, false);
    entity.state.loop_sound = 0;
    entity.state.kind = EntityKind::GENERAL.0;
    entity.rest_at(place);
    effects::add(world, id, event, direction::pack(normal));
    world.link(id);
    missile.burst(world, place, spared)
}
