//! Shots that arrive at once.

use glam::Vec3;
use harena_sdk::{ClientId, Contents, EntityId, SurfaceFlags, Trace};
use harena_shared::prelude::*;
use harena_shared::{Event, Powerup, direction, mask, shotgun};

use super::{Harm, Shot, credit};
use crate::combat::{self, Hit, shield};
use crate::scores::{self, Medal};
use crate::{World, effects};

const ARM_LENGTH: f32 = 32.0;
/// That of a slug, and of a bullet that has glanced off something.
const RANGE: f32 = 8192.0;
/// The most bodies that one slug hits.
const RAIL_VICTIMS: usize = 4;
/// The most spheres of invulnerability that one shot glances off.
const MAX_GLANCES: usize = 10;
/// In place of a direction, tells clients to draw no impact.
const NO_IMPACT: i32 = 255;

/// A straight part of a shot's way.
#[derive(Clone, Copy)]
struct Leg {
    from: Vec3,
    to: Vec3,
    /// The way that it pushes.
    forward: Vec3,
    ignore: Option<EntityId>,
}

impl Leg {
    fn first(shot: &Shot, to: Vec3) -> Self {
        Self { from: shot.muzzle, to, forward: shot.aim.forward, ignore: shot.source }
    }

    fn trace(&self, world: &mut World) -> Trace {
        world.ray(self.from, self.to, mask::SHOT, self.ignore)
    }

    /// The next leg, `range` long, after this one has met the box of an invulnerable player. The shot can then
    /// hit whoever fired it.
    fn deflect(&self, world: &mut World, player: EntityId, met: Vec3, range: f32) -> Self {
        let Some((from, normal)) = shield::glance(world, player, met, self.forward) else {
            return Self { from: met, ignore: Some(player), ..*self };
        };
        let forward = (from - self.from).reflect(normal).normalize_or(normal);
        Self { from, to: from + forward * range, forward, ignore: Some(player) }
    }

    /// Follows it off every sphere in its way, with `each` leg and its trace shown, and hurts what it ends in.
    /// Returns whether that was a foe.
    fn pursue(
        mut self,
        world: &mut World,
        hit: Hit,
        range: f32,
        mut each: impl FnMut(&mut World, &Self, &Trace),
    ) -> bool {
        for _ in 0..MAX_GLANCES {
            let trace = self.trace(world);
            each(world, &self, &trace);
            match struck(&trace) {
                Some(player) if shield::is_up(world, player) => {
                    self = self.deflect(world, player, trace.end, range)
                }
                Some(victim) => {
                    return combat::damage(world, victim, Hit { direction: Some(self.forward), ..hit });
                }
                None => break,
            }
        }
        false
    }
}

/// Follows a shot to `end`. Gives what it hit, unless that was the sky or nothing.
pub fn follow(world: &mut World, shot: &Shot, end: Vec3) -> Option<(EntityId, Trace)> {
    let trace = Leg::first(shot, end).trace(world);
    struck(&trace).map(|victim| (victim, trace))
}

pub(super) fn strike(world: &mut World, shot: &Shot, harm: Harm) -> bool {
    let target = follow(world, shot, shot.muzzle + shot.aim.forward * ARM_LENGTH);
    let Some((victim, trace)) = target.filter(|&(victim, _)| world.entities[victim].vulnerable) else {
        return false;
    };
    if world.entities[victim].bleeds() {
        show_wound(world, shot, victim, &trace);
    }
    if let Some(shooter) = shot.shooter().filter(|&id| world.clients[id].state.has_powerup(Powerup::QUAD)) {
        effects::add(world, shooter.entity(), Event::POWERUP_QUAD, 0);
    }
    shield::glance(world, victim, trace.end, shot.aim.forward);
    combat::damage(world, victim, shot.hit(harm));
    true
}

pub(super) fn bullet(world: &mut World, shot: &Shot, harm: Harm, spread: f32) {
    let end = shotgun::bullet(shot.muzzle, &shot.aim, spread, seed(world, shot));
    let hit_foe = Leg::first(shot, end).pursue(world, shot.hit(harm), RANGE, |world, leg, trace| {
        let (event, parm) = match struck(trace) {
            // Cut to its 8 bits, the number of a creature could name a player.
            Some(victim) if world.entities[victim].bleeds() => {
                (Event::BULLET_HIT_FLESH, victim.0.min(255).into())
            }
            Some(_) => (Event::BULLET_HIT_WALL, direction::pack(trace.normal)),
            None => return,
        };
        show(world, shot, effects::snap_towards(trace.end, leg.from), event, parm, Vec3::ZERO);
    });
    credit(world, shot.shooter(), shot.weapon, hit_foe);
}

pub(super) fn pellets(world: &mut World, shot: &Shot, harm: Harm) {
    let (seed, heading) = (seed(world, shot), effects::snap(shot.aim.forward * 4096.0));
    show(world, shot, shot.muzzle, Event::SHOTGUN, seed, heading);
    let mut hit_foe = false;
    for end in shotgun::pattern(shot.muzzle, heading, seed) {
        hit_foe |= Leg::first(shot, end).pursue(world, shot.hit(harm), RANGE, |_, _, _| {});
    }
    credit(world, shot.shooter(), shot.weapon, hit_foe);
}

pub(super) fn rail(world: &mut World, shot: &Shot, harm: Harm) {
    let mut leg = Leg::first(shot, shot.muzzle + shot.aim.forward * RANGE);
    let mut victims = Vec::new();
    let trace = loop {
        let trace = leg.trace(world);
        let Some(body) = trace.entity.filter(|&it| it != EntityId::WORLD) else { break trace };
        victims.push((body, leg.forward));
        if trace.contents.contains(Contents::SOLID) || victims.len() == RAIL_VICTIMS {
            break trace;
        }
        if shield::is_up(world, body) {
            show_trail(world, shot, &leg, trace.end, NO_IMPACT);
            leg = leg.deflect(world, body, trace.end, RANGE);
        }
        world.server.unlink(body);
    };
    victims.iter().for_each(|&(body, _)| world.link(body));
    let mut foes = 0;
    for (victim, forward) in victims {
        foes += i32::from(combat::damage(world, victim, Hit { direction: Some(forward), ..shot.hit(harm) }));
    }

    let sky = trace.surface.contains(SurfaceFlags::NO_IMPACT);
    show_trail(world, shot, &leg, trace.end, if sky { NO_IMPACT } else { direction::pack(trace.normal) });
    credit(world, shot.shooter(), shot.weapon, foes > 0);
    if let Some(shooter) = shot.shooter() {
        count_streak(world, shooter, foes);
    }
}

pub(super) fn beam(world: &mut World, shot: &Shot, harm: Harm, range: f32) {
    let first = Leg::first(shot, shot.muzzle + shot.aim.forward * range);
    let hit_foe = first.pursue(world, shot.hit(harm), range, |world, leg, trace| {
        // Clients draw the first leg by themselves.
        if leg.ignore != first.ignore
            && let Some(bolt) = effects::show(world, leg.from, Event::LIGHTNING_BOLT, 0)
        {
            bolt.state.origin2 = effects::snap(trace.end);
        }
        match struck(trace).filter(|&victim| !shield::is_up(world, victim)) {
            Some(victim) if world.entities[victim].bleeds() => show_wound(world, shot, victim, trace),
            Some(_) => {
                _ = effects::show(world, trace.end, Event::MISSILE_MISS, direction::pack(trace.normal))
            }
            None => {}
        }
    });
    credit(world, shot.shooter(), shot.weapon, hit_foe);
}

fn struck(trace: &Trace) -> Option<EntityId> {
    trace.entity.filter(|_| !trace.surface.contains(SurfaceFlags::NO_IMPACT))
}

/// What decides a shot's spread. Clients draw their own shots early, from the time of the command that fired.
fn seed(world: &mut World, shot: &Shot) -> i32 {
    let time = shot.shooter().map(|shooter| world.clients[shooter].command.server_time);
    time.unwrap_or_else(|| world.level.random.bits() as i32) & 255
}

fn count_streak(world: &mut World, shooter: ClientId, foes: i32) {
    let streak = &mut world.clients[shooter].life.rail_streak;
    *streak = if foes == 0 { 0 } else { *streak + foes };
    if *streak >= 2 {
        *streak -= 2;
        scores::award(world, shooter, Medal::Impressive);
    }
}

fn show_trail(world: &mut World, shot: &Shot, leg: &Leg, end: Vec3, impact: i32) {
    let barrel = leg.from + shot.aim.right * 4.0 - shot.aim.up;
    show(world, shot, effects::snap_towards(end, leg.from), Event::RAIL_TRAIL, impact, barrel);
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
