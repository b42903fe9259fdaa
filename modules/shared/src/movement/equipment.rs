//! Using the holdable, changing weapons and firing. The game acts on the events that these leave.

use super::step::Step;
use crate::prelude::*;
use crate::{
    Animation, Buttons, DmFlags, Event, Holdable, MoveFlags, Powerup, Stat, Team, Weapon, WeaponSpec,
    WeaponState,
};

const DROP_TIME: i32 = 200;
const RAISE_TIME: i32 = 250;
const DRY_FIRE_TIME: i32 = 500;
/// This much ammunition or more is never spent, which Instantgib and Elimination rely on.
const BOTTOMLESS_AMMO: i32 = 999;
/// How far above the usual limit a medkit heals.
const MEDKIT_SURPLUS: i32 = 25;
/// How a weapon that is not registered handles.
const EMPTY_HANDS: WeaponSpec = WeaponSpec::gun("", 400);

impl Step<'_> {
    pub fn handle_equipment(&mut self) {
        if self.has(MoveFlags::RESPAWNED | MoveFlags::ELIMINATION_WARMUP)
            || self.player.team() == Team::Spectator
        {
            return;
        }
        if self.player.health() <= 0 {
            self.player.weapon = Weapon::NONE.0;
            return;
        }
        if !self.holds(Buttons::USE_HOLDABLE) {
            self.player.set_move_flags(MoveFlags::USE_ITEM_HELD, false);
        } else if !self.has(MoveFlags::USE_ITEM_HELD) {
            return self.use_holdable();
        }
        self.handle_weapon();
    }

    /// Whether there is ammunition for a shot.
    pub fn is_loaded(&self) -> bool {
        !(0..self.weapon().ammo_per_shot).contains(&self.player.ammo(self.player.weapon()))
    }

    pub fn weapon(&self) -> &WeaponSpec {
        self.rules.weapons.get(self.player.weapon()).unwrap_or(&EMPTY_HANDS)
    }

    fn use_holdable(&mut self) {
        let holdable = self.rules.items.holdable_of(self.player);
        let healed = self.player.health() >= self.player.stat(Stat::MAX_HEALTH) + MEDKIT_SURPLUS;
        if holdable == Holdable::MEDKIT && healed {
            return;
        }
        self.player.set_move_flags(MoveFlags::USE_ITEM_HELD, true);
        self.player.set_stat(Stat::HOLDABLE_ITEM, 0);
        self.emit(Event::using(holdable));
    }

    fn handle_weapon(&mut self) {
        if self.player.weapon_time > 0 {
            self.player.weapon_time -= self.milliseconds;
        }
        let committed = match self.player.weapon_state() {
            WeaponState::Dropping => true,
            WeaponState::Firing => self.player.weapon_time > 0,
            WeaponState::Ready | WeaponState::Raising => false,
        };
        if !committed && self.selected().is_some_and(|weapon| weapon != self.player.weapon()) {
            self.lower_weapon();
        }
        if self.player.weapon_time > 0 {
            return;
        }

        let pulled = self.holds(Buttons::ATTACK) && (self.rules.melee_hit || !self.weapon().melee);
        match self.player.weapon_state() {
            WeaponState::Dropping => self.raise_weapon(),
            WeaponState::Raising => {
                self.enter(WeaponState::Ready, 0);
                self.start_torso(self.resting_torso());
            }
            WeaponState::Ready | WeaponState::Firing if pulled => self.fire(),
            WeaponState::Ready | WeaponState::Firing => {
                self.player.weapon_time = 0;
                self.enter(WeaponState::Ready, 0);
            }
        }
    }

    /// The weapon that the command asks for, if the player owns it.
    fn selected(&self) -> Option<Weapon> {
        Some(self.command.weapon())
            .filter(|&weapon| self.player.has_weapon(weapon) && self.rules.weapons.get(weapon).is_some())
    }

    /// The time is added, so that what a step overshot is not lost and rates of fire stay exact.
    fn enter(&mut self, state: WeaponState, time: i32) {
        self.player.weapon_state = state.wire();
        self.player.weapon_time += time;
    }

    fn changes_instantly(&self) -> bool {
        self.rules.settings.dm_flags.contains(DmFlags::INSTANT_WEAPON_CHANGE)
    }

    fn lower_weapon(&mut self) {
        if self.changes_instantly() {
            return self.enter(WeaponState::Dropping, 0);
        }
        self.enter(WeaponState::Dropping, DROP_TIME);
        self.start_torso(Animation::TorsoDrop);
        self.emit(Event::CHANGE_WEAPON);
    }

    fn raise_weapon(&mut self) {
        self.player.weapon = self.selected().unwrap_or(Weapon::NONE).0;
        if self.changes_instantly() {
            return self.enter(WeaponState::Raising, 0);
        }
        self.enter(WeaponState::Raising, RAISE_TIME);
        self.start_torso(Animation::TorsoRaise);
    }

    fn fire(&mut self) {
        let WeaponSpec { melee, ammo_per_shot, refire, .. } = *self.weapon();
        self.start_torso(if melee { Animation::TorsoAttack2 } else { Animation::TorsoAttack });
        if !self.is_loaded() {
            self.enter(WeaponState::Firing, DRY_FIRE_TIME);
            return self.emit(Event::NO_AMMO);
        }

        let weapon = self.player.weapon();
        let ammo = self.player.ammo(weapon);
        if ammo != WeaponSpec::ENDLESS_AMMO && ammo < BOTTOMLESS_AMMO {
            self.player.set_ammo(weapon, ammo - ammo_per_shot);
        }
        let quickness = match self.rules.items.rune_of(self.player) {
            Powerup::SCOUT => 1.5,
            rune if rune == Powerup::AMMO_REGEN || self.player.has_powerup(Powerup::HASTE) => 1.3,
            _ => 1.0,
        };
        self.enter(WeaponState::Firing, (f64::from(refire) / quickness) as i32);
        self.emit(Event::FIRE_WEAPON);
    }
}
