//! Weapon states, and what is known of each weapon.

use bytemuck::Zeroable;
use harena_botfiles::{INVENTORY_SLOTS, Projectile, Weapon};
use harena_vm::host::Checked;

use super::layout::{RawProjectile, RawWeapon, chars};
use super::{Game, NO_WEAPON_WEIGHTS, Tried};
use crate::trap::Trap;

/// The numbers for which the original has room, and so answers with zeroes if it has no such weapon.
const USUAL_NUMBERS: std::ops::RangeInclusive<i32> = 1..=32;

impl Trap<'_, Game> {
    pub(super) fn new_weapon_state(&mut self) -> Tried<i32> {
        Ok(self.library().arsenals.add(None)?)
    }

    pub(super) fn free_weapon_state(&mut self) -> Tried {
        let handle = self.word(0);
        Ok(self.library().arsenals.remove(handle)?)
    }

    /// A weapon state holds only its weights, and those stay.
    pub(super) fn reset_weapon_state(&mut self) -> Tried {
        Ok(())
    }

    pub(super) fn load_weapon_weights(&mut self) -> Tried<i32> {
        let (handle, file) = (self.word(0), self.string(1)?);
        *self.library().arsenals.get_mut(handle)? = None;
        let Some(weights) = self.with_files(|library, files| library.load_weights(&file, files)) else {
            return Ok(NO_WEAPON_WEIGHTS);
        };
        *self.library().arsenals.get_mut(handle)? = Some(weights);
        Ok(0)
    }

    /// A weapon state and an inventory. Answers with a weapon's number, or 0.
    pub(super) fn best_weapon(&mut self) -> Tried<i32> {
        let (handle, inventory, library) = (self.word(0), self.inventory(1)?, &*self.library());
        let weights = library.arsenals.get(handle)?.as_ref();
        Ok(weights.and_then(|weights| library.weapons().best(weights, &inventory)).map_or(0, |it| it.number))
    }

    /// A weapon state, a weapon's number, and where the answer goes.
    pub(super) fn weapon_info(&mut self) -> Tried {
        let ([handle, number, address], library) = (self.words(), &*self.library());
        library.arsenals.get(handle)?;
        let known = library.weapons().get(number).map(raw_weapon);
        let answer = known.or_else(|| USUAL_NUMBERS.contains(&number).then(RawWeapon::zeroed));
        Ok(answer.map_or(Ok(()), |answer| self.memory.write(address, &answer))?)
    }

    pub(super) fn inventory(&self, argument: usize) -> Checked<[i32; INVENTORY_SLOTS]> {
        self.memory.read(self.word(argument))
    }
}

fn raw_weapon(weapon: &Weapon) -> RawWeapon {
    RawWeapon {
        is_valid: 1,
        number: weapon.number,
        name: chars(&weapon.name),
        model: chars(&weapon.model),
        level: weapon.level,
        slot: weapon.slot,
        flags: weapon.flags,
        projectile_name: chars(&weapon.projectile.name),
        projectile_count: weapon.projectile_count,
        horizontal_spread: weapon.horizontal_spread,
        vertical_spread: weapon.vertical_spread,
        speed: weapon.speed,
        acceleration: weapon.acceleration,
        recoil: weapon.recoil,
        offset: weapon.offset,
        angle_offset: weapon.angle_offset,
        extra_z_velocity: weapon.extra_z_velocity,
        ammo_amount: weapon.ammo_amount,
        ammo_slot: weapon.ammo_slot,
        activate: weapon.activate,
        reload: weapon.reload,
        spin_up: weapon.spin_up,
        spin_down: weapon.spin_down,
        projectile: raw_projectile(&weapon.projectile),
    }
}

fn raw_projectile(projectile: &Projectile) -> RawProjectile {
    RawProjectile {
        name: chars(&projectile.name),
        model: chars(&projectile.model),
        flags: projectile.flags,
        gravity: projectile.gravity,
        damage: projectile.damage,
        radius: projectile.radius,
        visible_damage: projectile.visible_damage,
        damage_type: projectile.damage_type,
        health_increase: projectile.health_increase,
        push: projectile.push,
        detonation: projectile.detonation,
        bounce: projectile.bounce,
        bounce_friction: projectile.bounce_friction,
        bounce_stop: projectile.bounce_stop,
    }
}
