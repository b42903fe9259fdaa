//! Which weapon a bot takes up, and whether it feels armed for a fight.

use glam::Vec3;
use harena_sdk::game::navigation::Way;
use harena_sdk::{EntityId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{Powerup, Stat, Weapon};
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::inventory;
use super::mind::Turn;
use super::senses::Contact;
use crate::Rules;
use crate::weapons::{Arm, Attack};

/// Milliseconds between choices in a fight, and otherwise.
const IN_A_FIGHT: i32 = 600;
const AT_PEACE: i32 = 2000;
/// The distance that a bot prepares for while it has no foe.
const USUAL_DISTANCE: f32 = 450.0;
/// The least worth of a weapon that a bot seeks a fight with.
const DECENT_WEAPON: i32 = 40;
/// The weights in characters' files are about this many times a weapon's worth.
const WEIGHT_PER_WORTH: f32 = 2.5;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Arsenal {
    chosen: Weapon,
    next_choice: i32,
    /// What it was chosen against, and from which weapons.
    against: Option<EntityId>,
    owned: i32,
}

impl Arsenal {
    /// The weapon to hold on a leg that is travelled by `way`.
    pub fn weapon(&self, me: &PlayerState, way: Option<Way>) -> Weapon {
        let wanted = match way {
            Some(Way::RocketJump) if me.ground().is_some() => Weapon::ROCKET_LAUNCHER,
            Some(Way::Grapple) => Weapon::GRAPPLING_HOOK,
            _ => self.chosen,
        };
        if me.has_weapon(wanted) { wanted } else { me.weapon() }
    }

    /// Takes up a weapon for a purpose of its own, until the next choice.
    pub fn take_up(&mut self, weapon: Weapon) {
        (self.chosen, self.next_choice) = (weapon, 0);
    }

    /// Now and then, or when something has changed, chooses the weapon for a foe or for a switch.
    pub fn choose(&mut self, turn: &mut Turn, foe: Option<&Contact>, switch: Option<EntityId>) {
        let (rules, me) = (turn.world.rules, turn.me);
        let (against, owned) = (switch.or(foe.map(|foe| foe.id)), me.stat(Stat::WEAPONS));
        let settled = (against, owned) == (self.against, self.owned) && is_loaded(rules, &me, self.chosen);
        if settled && turn.time < self.next_choice {
            return;
        }
        (self.against, self.owned) = (against, owned);
        self.next_choice = turn.time + if against.is_some() { IN_A_FIGHT } else { AT_PEACE };

        let arms: Vec<_> = loaded(rules, &me).collect();
        let scores: Vec<f32> = match switch {
            Some(_) => arms.iter().map(|(_, arm)| suits_a_switch(arm)).collect(),
            None => rate(turn, &arms, foe),
        };
        let best = arms.iter().zip(scores).max_by(|a, b| a.1.total_cmp(&b.1));
        self.chosen = best.map_or(me.weapon(), |(&(weapon, _), _)| weapon);
    }
}

/// Whether a bot would rather fight than look after itself.
pub(super) fn is_confident(turn: &Turn) -> bool {
    let me = &turn.me;
    let firepower = loaded(turn.world.rules, me).map(|(_, arm)| arm.worth).max().unwrap_or(0);
    let stamina = me.health() + me.stat(Stat::ARMOR).min(2 * me.health()) * 2 / 3;
    let vigour = stamina as f32 / me.stat(Stat::MAX_HEALTH).max(1) as f32;
    let needed = 0.8 - 0.4 * turn.character.get(Trait::AGGRESSION);
    let ready = firepower >= DECENT_WEAPON && vigour > needed;
    // Where there is nothing to fetch, as in instagib, it is as fit as it will ever be.
    ready || firepower > 10 && (me.has_powerup(Powerup::QUAD) || turn.scene.prizes.is_empty())
}

pub(super) fn is_loaded(rules: &Rules, me: &PlayerState, weapon: Weapon) -> bool {
    let cost = rules.weapons.get(weapon).map(|spec| spec.ammo_per_shot);
    me.has_weapon(weapon) && cost.is_some_and(|cost| !(0..cost).contains(&me.ammo(weapon)))
}

/// The weapons that a bot can fight with.
pub(super) fn loaded<'a>(rules: &'a Rules, me: &PlayerState) -> impl Iterator<Item = (Weapon, &'a Arm)> {
    let arms = rules.arms.iter().map(|(&weapon, arm)| (weapon, arm));
    arms.filter(|&(weapon, _)| weapon != Weapon::GRAPPLING_HOOK && is_loaded(rules, me, weapon))
}

/// Scores each weapon by the character's taste for it, by its worth, and by how it suits the distance.
fn rate(turn: &mut Turn, arms: &[(Weapon, &Arm)], foe: Option<&Contact>) -> Vec<f32> {
    let (rules, me) = (turn.world.rules, turn.me);
    let offset = foe.map_or(Vec3::X * USUAL_DISTANCE, |foe| foe.point - me.eye());
    let names: Vec<_> = arms.iter().map(|&(it, _)| rules.weapons.get(it).map_or("", |it| it.name)).collect();
    let tastes = inventory::weigh(turn, turn.character.weapon_weights(), &names, offset, None);
    // Changing takes time, which matters most under fire.
    let loyalty = if foe.is_some_and(|foe| foe.in_sight) { 1.35 } else { 1.1 };

    let score = |(&(weapon, arm), taste): (&(Weapon, &Arm), Option<f32>)| {
        let worth = arm.worth.max(1) as f32;
        let taste = taste.unwrap_or(worth * WEIGHT_PER_WORTH).max(0.01);
        let (distance, (near, far)) = (offset.length(), arm.range);
        let fit = match arm.attack {
            Attack::Beam(..) | Attack::Melee(_) if distance > far => 0.05,
            attack if offset.z > 100.0 && attack.missile().is_some_and(|it| it.lobbed) => 0.2,
            _ if distance > far => (far / distance).powi(2),
            _ if distance < near => 0.5,
            _ => 1.0,
        };
        taste.sqrt() * worth * fit * if weapon == me.weapon() { loyalty } else { 1.0 }
    };
    arms.iter().zip(tastes).map(score).collect()
}

/// A switch is best shot with something cheap that flies straight and cannot hurt the shooter.
fn suits_a_switch(arm: &Arm) -> f32 {
    let kind = match arm.attack {
        Attack::Bullet(..) | Attack::Pellets(_) | Attack::Rail(_) => 3.0,
        Attack::Melee(_) => 0.0,
        attack if attack.missile().is_some_and(|it| it.lobbed) => 1.0,
        _ => 2.0,
    };
    kind - arm.worth as f32 / 200.0
}
