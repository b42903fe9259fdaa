//! Shots that arrive at once.

use glam::Vec3;
use harena_sdk::{ClientId, Contents, EntityId, SurfaceFlags, Trace};
use harena_shared::{Event, direction, mask, shotgun};

use super::{Harm, Shot, credit};
use crate::scores::{self, Medal};
use crate::{World, combat, effects};

const ARM_LENGTH: f32 = 32.0;
const BULLET_RANGE: f32 = 8192.0 * 16.0;
const RAIL_RANGE: f32 = 8192.0;
/// The most bodies that one slug passes through.
const RAIL_VICTIMS: usize = 4;
/// In place of a direction, tells clients to draw no impact.
const NO_IMPACT: i32 = 255;

/// Follows a shot to `end`. Gives what it hit, unless that was the sky or nothing.
pub fn follow(world: &mut World, shot: &Shot, end: Vec3) -> Option<(EntityId, Trace)> {
    let trace = world.ray(shot.muzzle, end, mask::SHOT, shot.source);
    trace.entity.filter(|_| !trace.surface.contains(SurfaceFlags::NO_IMPACT)).map(|victim| (victim, trace))
}

pub(super) fn strike(world: &mut World, shot: &Shot, harm: Harm) -> bool {
    let target = follow(world, shot, shot.muzzle + shot.aim.forward * ARM_LENGTH);
    let Some((victim, trace)) = target.filter(|&(victim, _)| world.entities[victim].vulnerable) else {
        return false;
    };
    if world.entities[victim].bleeds() {
        show_wound(world, shot, victim, &trace);
    }
    if let Some(shooter) = shot.shooter().filter(|_| shot.power > 1.0) {
        effects::add(world, shooter.entity(), Event::POWERUP_QUAD, 0);
    }
    combat::damage(world, victim, shot.hit(harm));
    true
}

pub(super) fn bullet(world: &mut World, shot: &Shot, harm: Harm, spread: f32) {
    let end = shot.muzzle + shot.stray(spread, &mut world.level.random) * BULLET_RANGE;
    let Some((victim, trace)) = follow(world, shot, end) else { return };
    let (event, parm) = if world.entities[victim].bleeds() {
        // Cut to its 8 bits, the number of a creature could name a player.
        (Event::BULLET_HIT_FLESH, victim.0.min(255).into())
    } else {
        (Event::BULLET_HIT_WALL, direction::pack(trace.normal))
    };
    show(world, shot, effects::snap_towards(trace.end, shot.muzzle), event, parm, Vec3::ZERO);
    let hit_opponent = combat::damage(world, victim, shot.hit(harm));
    credit(world, shot.shooter(), shot.weapon, hit_opponent);
}

pub(super) fn pellets(world: &mut World, shot: &Shot, harm: Harm) {
    // OpenArena's clients draw their own blast early, seeded by the time of the command that fired it.
    let seed = shot.shooter().map_or(world.time, |shooter| world.clients[shooter].command.server_time) & 255;
    let heading = effects::snap(shot.aim.forward * 4096.0);
    show(world, shot, shot.muzzle, Event::SHOTGUN, seed, heading);
    let mut hit_opponent = false;
    for end in shotgun::pattern(shot.muzzle, heading, seed) {
        if let Some((victim, _)) = follow(world, shot, end) {
            hit_opponent |= combat::damage(world, victim, shot.hit(harm));
        }
    }
    credit(world, shot.shooter(), shot.weapon, hit_opponent);
}

pub(super) fn rail(world: &mut World, shot: &Shot, harm: Harm) {
    let end = shot.muzzle + shot.aim.forward * RAIL_RANGE;
    let mut pierced = Vec::new();
    let trace = loop {
        let trace = world.ray(shot.muzzle, end, mask::SHOT, shot.source);
        let soft =
            trace.entity.filter(|&it| it != EntityId::WORLD && !trace.contents.contains(Contents::SOLID));
        match soft {
            Some(body) if pierced.len() < RAIL_VICTIMS => {
                world.unlink(body);
                pierced.push(body);
            }
            _ => break trace,
        }
    };
    pierced.iter().for_each(|&body| world.link(body));
    let stopper = trace.entity.filter(|_| trace.contents.contains(Contents::SOLID));
    let victims = pierced.into_iter().chain(stopper);
    let opponents = victims.filter(|&victim| combat::damage(world, victim, shot.hit(harm))).count() as i32;

    let sky = trace.surface.contains(SurfaceFlags::NO_IMPACT);
    let impact = if sky { NO_IMPACT } else { direction::pack(trace.normal) };
    let barrel = shot.muzzle + shot.aim.right * 4.0 - shot.aim.up;
    show(world, shot, effects::snap_towards(trace.end, shot.muzzle), Event::RAIL_TRAIL, impact, barrel);
    credit(world, shot.shooter(), shot.weapon, opponents > 0);
    if let Some(shooter) = shot.shooter() {
        count_streak(world, shooter, opponents);
    }
}

pub(super) fn beam(world: &mut World, shot: &Shot, harm: Harm, range: f32) {
    let Some((victim, trace)) = follow(world, shot, shot.muzzle + shot.aim.forward * range) else { return };
    if world.entities[victim].bleeds() {
        show_wound(world, shot, victim, &trace);
    } else {
        effects::show(world, trace.end, Event::MISSILE_MISS, direction::pack(trace.normal));
    }
    let hit_opponent = combat::damage(world, victim, shot.hit(harm));
    credit(world, shot.shooter(), shot.weapon, hit_opponent);
}

fn count_streak(world: &mut World, shooter: ClientId, opponents: i32) {
    let streak = &mut world.clients[shooter].life.rail_streak;
    *streak = if opponents == 0 { 0 } else { *streak + opponents };
    if *streak >= 2 {
        *streak -= 2;
        scores::award(world, shooter, Medal::Impressive);
    }
}

/// Shows an event that names the shooter, so that clients can draw it from the right gun.
fn show(world: &mut World, shot: &Shot, origin: Vec3, event: Event, parm: i32, origin2: Vec3) {
    if let Some(effect) = effects::show(world, origin, event, parm) {
        let source = i32::from(shot.source.unwrap_or_default().0);
        (effect.state.client, effect.state.other_entity, effect.state.origin2) =
            (source.min(255), source, origin2);
    }
}

fn show_wound(world: &mut World, shot: &Shot, victim: EntityId, trace: &Trace) {
    if let Some(effect) = effects::show(world, trace.end, Event::MISSILE_HIT, direction::pack(trace.normal)) {
        (effect.state.other_entity, effect.state.weapon) = (victim.0.into(), shot.weapon.0);
    }
}
