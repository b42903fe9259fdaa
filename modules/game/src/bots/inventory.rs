//! What a bot carries, as its files of weights expect to be told: numbered as in `inv.h`.

use glam::Vec3;
use harena_sdk::game::bots;
use harena_shared::prelude::*;
use harena_shared::{Holdable, Powerup, Stat, Weapon, WeaponSpec};

use super::character::consult;
use super::mind::Turn;

const ARMOR: usize = 1;
const HEALTH: usize = 29;
/// The first of the holdables and of the timed powerups, which follow in the order of their own numbers.
const HOLDABLES: usize = 30;
const POWERUPS: usize = 35;
const FOE_DISTANCE: usize = 200;
const FOE_HEIGHT: usize = 201;
/// Each weapon, with the places of itself and of its ammunition.
const WEAPONS: [(Weapon, usize, Option<usize>); 13] = [
    (Weapon::GAUNTLET, 4, None),
    (Weapon::SHOTGUN, 5, Some(18)),
    (Weapon::MACHINEGUN, 6, Some(19)),
    (Weapon::GRENADE_LAUNCHER, 7, Some(20)),
    (Weapon::ROCKET_LAUNCHER, 8, Some(23)),
    (Weapon::LIGHTNING, 9, Some(22)),
    (Weapon::RAILGUN, 10, Some(24)),
    (Weapon::PLASMAGUN, 11, Some(21)),
    (Weapon::BFG, 13, Some(25)),
    (Weapon::GRAPPLING_HOOK, 14, None),
    (Weapon::NAILGUN, 15, Some(26)),
    (Weapon::PROX_LAUNCHER, 16, Some(27)),
    (Weapon::CHAINGUN, 17, Some(28)),
];
const BURDENS: [(Powerup, usize); 7] = [
    (Powerup::SCOUT, 41),
    (Powerup::GUARD, 42),
    (Powerup::DOUBLER, 43),
    (Powerup::AMMO_REGEN, 44),
    (Powerup::RED_FLAG, 45),
    (Powerup::BLUE_FLAG, 46),
    (Powerup::NEUTRAL_FLAG, 47),
];

/// The weight that `file` gives each of `names`, for a bot whose foe is `offset` away. There is none for a
/// name that the file lacks, and none at all if there is no such file or it is damaged.
pub(super) fn weigh(
    turn: &mut Turn,
    file: Option<&str>,
    names: &[&str],
    offset: Vec3,
    seed: Option<u32>,
) -> Vec<Option<f32>> {
    let inventory = take(turn, offset);
    let weights =
        file.and_then(|file| consult(turn.world, file, || bots::weigh(file, &inventory, names, seed)));
    weights.unwrap_or_else(|| vec![None; names.len()])
}

fn take(turn: &Turn, offset: Vec3) -> [i32; FOE_HEIGHT + 1] {
    let (me, items) = (&turn.me, &turn.world.rules.items);
    let mut slots = [0; FOE_HEIGHT + 1];
    (slots[HEALTH], slots[ARMOR]) = (me.health(), me.stat(Stat::ARMOR));
    (slots[FOE_DISTANCE], slots[FOE_HEIGHT]) = (offset.truncate().length() as i32, offset.z as i32);
    for (weapon, owned, ammo) in WEAPONS {
        slots[owned] = me.has_weapon(weapon).into();
        if let Some(ammo) = ammo {
            slots[ammo] = if me.ammo(weapon) < 0 { WeaponSpec::MAX_AMMO } else { me.ammo(weapon) };
        }
    }
    for (slot, number) in (HOLDABLES..).zip(Holdable::TELEPORTER.0..=Holdable::INVULNERABILITY.0) {
        slots[slot] = (items.holdable_of(me) == Holdable(number)).into();
    }
    for (slot, number) in (POWERUPS..).zip(Powerup::QUAD.0..=Powerup::FLIGHT.0) {
        slots[slot] = me.has_powerup(Powerup(number)).into();
    }
    for (powerup, slot) in BURDENS {
        slots[slot] = (me.has_powerup(powerup) || items.rune_of(me) == powerup).into();
    }
    slots
}
