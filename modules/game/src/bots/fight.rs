//! Whom a bot fights, with what, and how well it aims.

use glam::Vec3;
use harena_sdk::{ClientId, EntityId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{Buttons, EntityFlags, Persistant, Powerup, Weapon, angles, mask};
use serde::{Deserialize, Serialize};

use super::footing::level;
use crate::entity::Entity;
use crate::weapons::Arm;
use crate::{Rules, World};

/// Milliseconds from one look around to the next.
const GLANCE: i32 = 200;
/// How many lines of sight one look tests.
const SIGHT_LINES: usize = 3;
const SIGHT_RANGE: f32 = 3000.0;
/// Anybody this near is noticed, even from behind or unseen.
const HEARING_RANGE: f32 = 350.0;
/// How long a bot follows an enemy that it no longer sees.
const PURSUIT: i32 = 3000;
/// The least worth of a weapon that a bot will stand and fight with.
const DECENT_WEAPON: i32 = 40;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Fight {
    /// The enemy in sight.
    enemy: Option<EntityId>,
    /// Where and when an enemy was last seen.
    last_seen: Option<(Vec3, i32)>,
    next_look: i32,
    /// The bot has not reacted to its enemy before then.
    fire_at: i32,
    /// How far its aim is off until the next look, in degrees.
    error: Vec3,
    /// Which way it circles its enemy: 1 or -1.
    strafe: f32,
    weapon: Weapon,
    well_armed: bool,
}

impl Fight {
    pub fn is_well_armed(&self) -> bool {
        self.well_armed
    }

    pub fn sees_enemy(&self) -> bool {
        self.enemy.is_some()
    }

    /// Whether the fight decides where the bot goes. One with a poor weapon shoots on its way to a better.
    pub fn is_duel(&self) -> bool {
        self.sees_enemy() && self.well_armed
    }

    /// Where an enemy is, or has just gone out of sight.
    pub fn trail(&self, time: i32) -> Option<Vec3> {
        self.last_seen.filter(|&(_, then)| time - then < PURSUIT).map(|(place, _)| place)
    }

    pub fn weapon(&self, me: &PlayerState) -> Weapon {
        if me.has_weapon(self.weapon) { self.weapon } else { me.weapon() }
    }

    /// Now and then, looks for the nearest enemy in sight and chooses a weapon for it.
    pub fn look(&mut self, world: &mut World, id: ClientId, skill: f32) {
        if self.enemy.take_if(|&mut enemy| !world.is_foe(id, enemy)).is_some() {
            self.last_seen = None;
        }
        if world.time < self.next_look {
            return;
        }
        self.next_look = world.time + GLANCE;
        let enemy = self.find_enemy(world, id);
        if enemy != self.enemy && self.trail(world.time).is_none() {
            self.fire_at = world.time + (800.0 - 130.0 * skill) as i32;
        }
        self.enemy = enemy;

        let me = &world.clients[id].state;
        let place = enemy.map(|enemy| world.entities[enemy].origin);
        self.last_seen = place.map(|place| (place, world.time)).or(self.last_seen);
        self.weapon = choose_weapon(world.rules, me, place.map_or(400.0, |place| place.distance(me.origin)));
        self.well_armed = world.rules.arms.get(&self.weapon).is_some_and(|arm| arm.worth >= DECENT_WEAPON);
        let random = &mut world.level.random;
        self.error = Vec3::new(random.signed() * 0.6, random.signed(), 0.0) * (8.5 - 1.5 * skill);
        if self.strafe == 0.0 || random.chance(0.2) {
            self.strafe = random.signed().signum();
        }
    }

    /// The way to move in a fight: around the enemy, and to the distance that suits the weapon.
    pub fn footwork(&self, world: &World, me: &PlayerState) -> Option<Vec3> {
        let offset = world.entities[self.enemy?].origin - me.origin;
        let (near, far) = world.rules.arms.get(&me.weapon())?.range;
        let advance = match offset.length() {
            distance if distance < near * 1.3 => -1.0,
            distance if distance > (far * 0.5).min(500.0) => 1.5,
            _ => 0.0,
        };
        let toward = level(offset);
        Some(level(toward * advance + toward.cross(Vec3::Z) * self.strafe))
    }

    /// The view for this frame, and whether to fire. With no enemy, the bot looks along `heading`.
    pub fn aim(&self, world: &World, id: ClientId, skill: f32, heading: Vec3) -> (Vec3, Buttons) {
        let me = &world.clients[id].state;
        let most = (150.0 + 110.0 * skill) * (world.time - world.level.previous_time).max(0) as f32 / 1000.0;
        let Some((enemy, arm)) = self.enemy.zip(world.rules.arms.get(&me.weapon())) else {
            let ahead =
                if heading == Vec3::ZERO { me.view_angles.with_x(0.0) } else { angles::from_vector(heading) };
            return (turn(me.view_angles, ahead, most), Buttons::empty());
        };
        let line = aim_point(arm, me, &world.entities[enemy], skill) - me.eye();
        let wanted = angles::from_vector(line) + self.error;
        let view = turn(me.view_angles, wanted, most);
        let on_target = angles::forward(view).dot(angles::forward(wanted)) > 0.98;
        let in_range = (arm.range.0 * 0.6..arm.range.1 * 1.5).contains(&line.length());
        let fire = on_target && in_range && world.time >= self.fire_at;
        (view, if fire { Buttons::ATTACK } else { Buttons::empty() })
    }

    fn find_enemy(&self, world: &mut World, id: ClientId) -> Option<EntityId> {
        let me = &world.clients[id].state;
        let (eye, facing) = (me.eye(), angles::forward(me.view_angles));
        let mut suspects: Vec<_> = (world.foes(id).into_iter())
            .filter(|other| other.client().is_none_or(|other| !world.clients[other].life.no_target))
            .filter_map(|other| {
                let them = &world.entities[other].state;
                let (direction, distance) = (world.entities[other].origin - eye).normalize_and_length();
                let loud = them.flags().contains(EntityFlags::FIRING);
                let known =
                    self.enemy == Some(other) || me.persistant(Persistant::ATTACKER) == other.0.into();
                let seen = direction.dot(facing) > -0.1 && !them.has_powerup(Powerup::INVISIBILITY);
                // An enemy of the moment is kept unless another is much nearer.
                let urgency = if self.enemy == Some(other) { distance * 0.3 } else { distance };
                (distance < HEARING_RANGE || distance < SIGHT_RANGE && (seen || loud || known))
                    .then_some((urgency, other))
            })
            .collect();
        suspects.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The nearest may all be behind walls, so one further off gets a turn as well.
        let stranger = world.level.random.pick(suspects.get(SIGHT_LINES..).unwrap_or_default());
        let mut candidates = suspects.iter().take(SIGHT_LINES).chain(stranger).map(|&(_, other)| other);
        candidates.find(|&other| {
            let Entity { origin, bounds, .. } = world.entities[other];
            world.ray(eye, origin + Vec3::Z * (bounds.max.z - 6.0), mask::OPAQUE, None).fraction == 1.0
        })
    }
}

/// The loaded weapon that is worth most at `distance`. The one in hand has an edge, as changing takes time.
fn choose_weapon(rules: &Rules, me: &PlayerState, distance: f32) -> Weapon {
    let loaded = rules.arms.iter().filter(|&(&weapon, _)| me.has_weapon(weapon) && me.ammo(weapon) != 0);
    let best = loaded.max_by_key(|&(&weapon, arm)| {
        let suits = (arm.range.0..=arm.range.1).contains(&distance);
        arm.worth * if suits { 20 } else { 4 } * if weapon == me.weapon() { 6 } else { 5 }
    });
    best.map_or(me.weapon(), |(&weapon, _)| weapon)
}

/// Where to point `arm`. Skill shortens the lag behind a moving enemy, and adds lead for a missile's flight.
fn aim_point(arm: &Arm, me: &PlayerState, enemy: &Entity, skill: f32) -> Vec3 {
    let velocity = enemy.state.position.delta;
    let chest = enemy.origin + Vec3::Z * 8.0 - velocity * (0.02 * (5.0 - skill));
    let Some(spec) = arm.attack.missile() else { return chest };
    let flight = (chest.distance(me.eye()) / ((spec.speed.0 + spec.speed.1) * 0.5).max(1.0)).min(1.5);
    let lead = velocity.with_z(0.0) * flight * (skill - 1.0) / 5.0;
    // A miss at the feet still splashes.
    let at_feet = spec.blast.is_some_and(|blast| blast.radius > 64.0)
        && !spec.lobbed
        && enemy.state.ground().is_some()
        && enemy.origin.z < me.eye().z;
    chest + lead - if at_feet { Vec3::Z * 24.0 } else { Vec3::ZERO }
}

/// `view` turned towards `wanted` by at most `most` degrees on each axis.
fn turn(view: Vec3, wanted: Vec3, most: f32) -> Vec3 {
    let step = |from: f32, to| from + angles::difference(to, from).clamp(-most, most);
    Vec3::new(step(view.x, wanted.x).clamp(-85.0, 85.0), step(view.y, wanted.y), 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_picks_a_loaded_weapon_that_suits_the_distance() {
        let mut me = PlayerState::default();
        for weapon in [Weapon::SHOTGUN, Weapon::ROCKET_LAUNCHER, Weapon::RAILGUN] {
            me.give_weapon(weapon);
            me.set_ammo(weapon, 5);
        }
        me.give_weapon(Weapon::BFG);

        let chosen = [80.0, 400.0, 2000.0].map(|distance| choose_weapon(&Rules::default(), &me, distance));

        assert_eq!(chosen, [Weapon::SHOTGUN, Weapon::ROCKET_LAUNCHER, Weapon::RAILGUN]);
    }

    #[test]
    fn a_view_turns_the_short_way_and_no_faster_than_allowed() {
        let view = turn(Vec3::new(0.0, 10.0, 0.0), Vec3::new(-350.0, 300.0, 0.0), 30.0);
        assert_eq!(view, Vec3::new(10.0, -20.0, 0.0));
    }
}
