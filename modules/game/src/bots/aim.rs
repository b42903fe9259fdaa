//! Where a bot looks, how well it aims, and when it fires.

use glam::Vec3;
use harena_sdk::game::navigation::{Step, Way};
use harena_sdk::{EntityId, Sweep};
use harena_shared::prelude::*;
use harena_shared::{GRAVITY, Powerup, Weapon, angles, mask};
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::mind::Turn;
use super::senses::Contact;
use crate::weapons::missile::{LOB, MissileSpec};
use crate::weapons::{Arm, Attack};

/// The aim skill from which a bot shoots ahead of a foe, at a corner that hides one, at the floor, and where
/// a jump will end.
const LEADS: f32 = 0.4;
const GUESSES: f32 = 0.5;
const SPLASHES: f32 = 0.6;
const FORESEES: f32 = 0.8;
/// A blast with a smaller radius is neither worth aiming with nor a danger to the shooter.
const BIG_BLAST: f32 = 64.0;
/// How far a shot may stray from its line, for each unit that it flies.
const STRAY: f32 = 0.06;
/// How far behind its target a bot looks out for friends.
const OVERSHOOT: f32 = 400.0;
/// Milliseconds for which an error of aim lasts.
const WAVER: i32 = 250;
/// For how many milliseconds a bot fires on at the place where its foe vanished.
const PARTING_SHOT: i32 = 500;
/// In degrees a second: how fast a bot turns to where it is going, and to where a way needs it to face.
const CASUAL_TURN: f32 = 360.0;
const NEEDED_TURN: f32 = 900.0;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Aim {
    mark: Option<Mark>,
    /// How far its aim is off, in degrees.
    error: Vec3,
    /// It has let go of the trigger for as long as that error lasts.
    resting: bool,
    next_waver: i32,
    /// The yaw that it watches while it stands, and until when.
    gaze: (f32, i32),
}

/// A point to shoot at.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Mark {
    point: Vec3,
    /// How the point moves on from the time `at`.
    velocity: Vec3,
    at: i32,
    /// A shot at it would do some good.
    worth_a_shot: bool,
}

impl Aim {
    pub fn choose_mark(&mut self, turn: &mut Turn, foe: Option<&Contact>, switch: Option<EntityId>) {
        let arm = turn.world.rules.arms.get(&turn.me.weapon());
        self.mark = match (switch, foe.zip(arm)) {
            (Some(switch), _) => {
                (self.error, self.resting) = (Vec3::ZERO, false);
                let point = turn.world.entities[switch].area().center();
                Some(Mark { point, velocity: Vec3::ZERO, at: turn.time, worth_a_shot: true })
            }
            (None, Some((foe, arm))) if foe.in_sight => {
                self.waver(turn, foe);
                Some(mark_on(turn, foe, arm))
            }
            (None, Some((foe, arm))) => {
                let guesses = turn.character.aim_skill(turn.me.weapon()) > GUESSES
                    && blast_radius(arm) > BIG_BLAST
                    && (foe.ready_at..foe.seen_at + PARTING_SHOT).contains(&turn.time);
                let point = foe.point - Vec3::Z * 20.0;
                let worth_a_shot = guesses && !endangers_a_friend(turn, foe.id, point, arm);
                guesses.then_some(Mark { point, velocity: Vec3::ZERO, at: turn.time, worth_a_shot })
            }
            (None, None) => None,
        };
    }

    /// Marks a spot to be shot at as soon as `weapon` is in hand.
    pub fn mark_ground(&mut self, turn: &Turn, point: Vec3, weapon: Weapon) {
        let arm = turn.world.rules.arms.get(&weapon).filter(|_| turn.me.weapon() == weapon);
        let worth_a_shot = arm.is_some_and(|arm| !endangers_a_friend(turn, EntityId::NONE, point, arm));
        (self.error, self.resting) = (Vec3::ZERO, false);
        self.mark = Some(Mark { point, velocity: Vec3::ZERO, at: turn.time, worth_a_shot });
    }

    /// The view for this frame, and whether to fire. With no mark, the bot watches its `concern` or its way.
    pub fn point(&mut self, turn: &mut Turn, step: &Step, concern: Option<Vec3>) -> (Vec3, bool) {
        let me = turn.me;
        // A swimmer can go one way and shoot another.
        if let Some(needed) = step.view.filter(|_| self.mark.is_none() || step.way != Some(Way::Swim)) {
            let speed = if step.way == Some(Way::RocketJump) { f32::MAX } else { NEEDED_TURN };
            return (swing(turn, needed, 1.0, speed), step.attack);
        }
        if let Some((mark, arm)) = self.mark.zip(turn.world.rules.arms.get(&me.weapon()))
            && me.weapon() != Weapon::GRAPPLING_HOOK
        {
            return self.shoot(turn, &mark, arm);
        }
        let heading = step.stride.heading;
        let sight = concern.or(step.ahead).map(|point| point - me.origin);
        let wanted = match sight.filter(|line| line.truncate().length() > 32.0) {
            Some(line) => angles::from_vector(line.with_z(line.z * 0.5)),
            None if heading != Vec3::ZERO => angles::from_vector(heading.with_z(0.0) + Vec3::X * 1e-3),
            None => Vec3::Y * self.gaze(turn),
        };
        (swing(turn, wanted, 0.35, CASUAL_TURN), step.attack)
    }

    fn shoot(&self, turn: &mut Turn, mark: &Mark, arm: &Arm) -> (Vec3, bool) {
        let (me, character) = (turn.me, turn.character);
        // The shot leaves from where this frame's move ends.
        let eye = me.eye() + me.velocity * turn.world.frame_seconds();
        let line = mark.point + mark.velocity * ((turn.time - mark.at) as f32 / 1000.0) - eye;
        let lobbed = arm.attack.missile().filter(|spec| spec.lobbed);
        let wanted = angles::from_vector(lobbed.map_or(line, |spec| lob(line, speed(&spec)))) + self.error;
        let ease = 0.3 + 0.7 * character.get(Trait::VIEW_FACTOR);
        let view = swing(turn, wanted, ease, 120.0 + 1.5 * character.get(Trait::TURN_SPEED));

        let miss = angles::difference(wanted.x, view.x).hypot(angles::difference(wanted.y, view.y));
        let leeway =
            (1.5 + 4.0 * (1.0 - character.mastery)).max((24.0 / line.length().max(24.0)).to_degrees());
        let fires =
            mark.worth_a_shot && !self.resting && miss < leeway && !would_hurt_itself(turn, arm, view);
        (view, fires)
    }

    fn waver(&mut self, turn: &mut Turn, foe: &Contact) {
        if turn.time < self.next_waver {
            return;
        }
        self.next_waver = turn.time + WAVER;
        let character = turn.character;
        let mut spread = 0.7 + 7.0 * (1.0 - character.accuracy(turn.me.weapon())) + (1.0 - character.mastery);
        if is_challenging(turn) {
            spread *= 0.4;
        }
        if turn.world.entities[foe.id].state.has_powerup(Powerup::INVISIBILITY) {
            spread += 4.0;
        }
        spread += 5.0 * foe.haze;
        let hesitancy = (1.0 - character.get(Trait::FIRE_THROTTLE)) * (0.45 - 0.35 * character.mastery);
        let is_still = !turn.world.is_alive(foe.id);
        let (spread, hesitancy) = if is_still { (0.3 * spread, 0.0) } else { (spread, hesitancy) };
        let random = turn.random();
        self.error = Vec3::new(random.signed() * 0.7, random.signed(), 0.0) * spread;
        self.resting = random.chance(hesitancy);
    }

    /// Now and then, turns to the longest view of a few.
    fn gaze(&mut self, turn: &mut Turn) -> f32 {
        if turn.time >= self.gaze.1 {
            let eye = turn.me.eye();
            let views = [(); 3].map(|()| {
                let yaw = turn.random().unit() * 360.0;
                let end = eye + angles::forward(Vec3::Y * yaw) * 1500.0;
                (turn.world.ray(eye, end, mask::OPAQUE, None).fraction, yaw)
            });
            let longest = views.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
            self.gaze = (longest.map_or(0.0, |(_, yaw)| yaw), turn.time + 1500);
        }
        self.gaze.0
    }
}

fn mark_on(turn: &mut Turn, foe: &Contact, arm: &Arm) -> Mark {
    let (eye, weapon) = (turn.me.eye(), turn.me.weapon());
    // The eye is always a little behind what it follows.
    let lag = if is_challenging(turn) { 0.0 } else { 0.03 + 0.15 * (1.0 - turn.character.accuracy(weapon)) };
    let mut point = foe.point - foe.velocity * lag;
    if let Some(spec) = arm.attack.missile() {
        point = intercept(turn, foe, &spec).unwrap_or(point);
    }
    let reach = match arm.attack {
        Attack::Beam(_, length) => length + 32.0,
        Attack::Melee(_) => 96.0,
        Attack::Missile(spec) if spec.lobbed => arm.range.1 * 1.5,
        _ => arm.range.1 * 3.0,
    };
    let worth_a_shot = turn.time >= foe.ready_at
        && eye.distance(foe.point) < reach
        && !turn.world.entities[foe.id].state.has_powerup(Powerup::INVULNERABILITY)
        && !endangers_a_friend(turn, foe.id, point, arm);
    Mark { point, velocity: foe.velocity.with_z(foe.velocity.z * 0.5), at: turn.time, worth_a_shot }
}

/// Whether somebody who is no foe stands near the line of fire to `point`, or in the blast there.
fn endangers_a_friend(turn: &Turn, foe: EntityId, point: Vec3, arm: &Arm) -> bool {
    let eye = turn.me.eye();
    let (direction, range) = (point - eye).normalize_and_length();
    // A slug goes on through its target.
    let range = if matches!(arm.attack, Attack::Rail(_)) { range + OVERSHOOT } else { range };
    turn.scene.figures.iter().any(|figure| {
        let along = (figure.origin - eye).dot(direction);
        let aside = figure.origin.distance(eye + direction * along);
        let in_the_way = (0.0..range).contains(&along) && aside < 32.0 + along * STRAY;
        (in_the_way || figure.origin.distance(point) < blast_radius(arm))
            && ![foe, turn.id.entity()].contains(&figure.id)
            && turn.world.is_alive(figure.id)
            && !turn.world.is_foe(turn.id, figure.id)
    })
}

/// Where to send a missile so that it meets the foe, if the bot is good enough to know and can see there.
fn intercept(turn: &mut Turn, foe: &Contact, spec: &MissileSpec) -> Option<Vec3> {
    let (eye, skill) = (turn.me.eye(), turn.character.aim_skill(turn.me.weapon()));
    if skill <= LEADS {
        return None;
    }
    let entity = &turn.world.entities[foe.id];
    let (origin, bounds, standing) = (entity.origin, entity.bounds, entity.state.ground().is_some());
    let flight = |to: Vec3| (to.distance(eye) / speed(spec)).min(1.5);
    let seconds = flight(foe.point + foe.velocity * flight(foe.point));
    // Nobody keeps to one direction for long, except in the air.
    let mut shift = foe.velocity.with_z(0.0) * skill * if standing { seconds.min(0.6) } else { seconds };
    let mut grounded = standing;
    if skill > FORESEES {
        let falls = !standing && foe.id.client().is_some();
        shift.z = if falls { (foe.velocity.z - 0.5 * GRAVITY * seconds) * seconds } else { 0.0 };
        let trace = turn.world.server.trace(&Sweep::new(origin, origin + shift, bounds, mask::SOLID), None);
        grounded |= trace.normal.z > 0.7;
        shift = trace.end - origin;
    }

    let chest = foe.point + shift;
    let feet = chest.with_z(origin.z + shift.z + bounds.min.z + 4.0);
    let splashes = skill > SPLASHES
        && grounded
        && feet.z < eye.z - 16.0
        && spec.blast.is_some_and(|blast| blast.radius > BIG_BLAST);
    let mut choices = splashes.then_some(feet).into_iter().chain([chest]);
    choices.find(|&point| turn.world.ray(eye, point, mask::SOLID, None).end.distance(point) < 48.0)
}

/// Whether a missile fired now would burst too near. Only the careless risk the edge of their own blast.
fn would_hurt_itself(turn: &mut Turn, arm: &Arm, view: Vec3) -> bool {
    let (me, radius) = (turn.me, blast_radius(arm));
    if radius <= BIG_BLAST || me.has_powerup(Powerup::BATTLE_SUIT) {
        return false;
    }
    if me.weapon_time > turn.frame_time() {
        return false;
    }
    let care = if me.has_powerup(Powerup::QUAD) { 1.0 } else { turn.character.get(Trait::SELF_PRESERVATION) };
    let eye = me.eye() + me.velocity * turn.world.frame_seconds();
    let end = eye + angles::forward(view) * radius * (0.8 + 0.4 * care);
    turn.world.ray(eye, end, mask::SHOT, Some(turn.id.entity())).fraction < 1.0
}

/// The direction in which to aim something thrown at `speed`, so that it comes down at the end of `line`.
fn lob(line: Vec3, speed: f32) -> Vec3 {
    let (across, squared) = (line.truncate().length().max(1.0), speed * speed);
    let room = squared * squared - GRAVITY * (GRAVITY * across * across + 2.0 * line.z * squared);
    let slope = if room > 0.0 { (squared - room.sqrt()) / (GRAVITY * across) } else { 1.0 };
    let throw = line.with_z(slope * across).normalize_or(Vec3::Z);
    // The launcher adds a lift of its own to the aim.
    throw * (LOB * throw.z + (1.0 - LOB * LOB * (1.0 - throw.z * throw.z)).sqrt()) - Vec3::Z * LOB
}

/// The view after a frame of turning to `wanted`: by the share `ease` in 50 milliseconds, and at most at
/// `speed`.
fn swing(turn: &Turn, wanted: Vec3, ease: f32, speed: f32) -> Vec3 {
    let (view, seconds) = (turn.me.view_angles, turn.frame_time() as f32 / 1000.0);
    let share = if turn.frame_time() == 50 { ease } else { 1.0 - (1.0 - ease).max(0.0).powf(seconds * 20.0) };
    let most = speed * seconds;
    let step = |from: f32, to| from + (angles::difference(to, from) * share).clamp(-most, most);
    Vec3::new(step(view.x, wanted.x).clamp(-89.0, 89.0), step(view.y, wanted.y), 0.0)
}

fn is_challenging(turn: &Turn) -> bool {
    turn.character.mastery >= 0.75 && turn.world.cvars.bot_challenge.get()
}

fn speed(spec: &MissileSpec) -> f32 {
    spec.speed.0.midpoint(spec.speed.1).max(1.0)
}

fn blast_radius(arm: &Arm) -> f32 {
    arm.attack.missile().and_then(|spec| spec.blast).map_or(0.0, |blast| blast.radius)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lobbed_shot_comes_down_on_its_mark() {
        for mark in
            [Vec3::new(400.0, 0.0, 0.0), Vec3::new(-200.0, 150.0, 90.0), Vec3::new(0.0, 600.0, -300.0)]
        {
            let velocity = (lob(mark, 700.0).normalize() + Vec3::Z * LOB).normalize() * 700.0;
            let seconds = mark.truncate().length() / velocity.truncate().length();

            let reached = velocity * seconds - Vec3::Z * (0.5 * GRAVITY * seconds * seconds);

            assert!(reached.distance(mark) < 1.0, "{reached} for {mark}");
        }
    }
}
