//! What the runes do for their carriers, beyond what movement predicts.

use harena_sdk::{ClientId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{Powerup, Stat, Weapon};

use crate::World;

/// For each weapon: the ammunition that Ammo Regen fills up to, how much comes at once, and how many
/// milliseconds apart.
const REFILLS: [(Weapon, i32, i32, i32); 11] = [
    (Weapon::MACHINEGUN, 50, 4, 1000),
    (Weapon::SHOTGUN, 10, 1, 1500),
    (Weapon::GRENADE_LAUNCHER, 10, 1, 2000),
    (Weapon::ROCKET_LAUNCHER, 10, 1, 1750),
    (Weapon::LIGHTNING, 50, 5, 1500),
    (Weapon::RAILGUN, 10, 1, 1750),
    (Weapon::PLASMAGUN, 50, 5, 1500),
    (Weapon::BFG, 10, 1, 4000),
    (Weapon::NAILGUN, 10, 1, 1250),
    (Weapon::PROX_LAUNCHER, 5, 1, 2000),
    (Weapon::CHAINGUN, 100, 5, 1000),
];

/// Does what a rune does the moment that it is taken.
pub(super) fn bestow(player: &mut PlayerState, rune: Powerup) {
    match rune {
        Powerup::GUARD => {
            let doubled = player.stat(Stat::MAX_HEALTH) * 2;
            [Stat::MAX_HEALTH, Stat::HEALTH, Stat::ARMOR]
                .into_iter()
                .for_each(|stat| player.set_stat(stat, doubled));
        }
        Powerup::SCOUT => player.set_stat(Stat::ARMOR, 0),
        _ => {}
    }
}

/// Lets `elapsed` milliseconds of Ammo Regen pass.
pub(crate) fn refill(world: &mut World, id: ClientId, elapsed: i32) {
    let client = &mut world.clients[id];
    if world.rules.items.rune_of(&client.state) != Powerup::AMMO_REGEN {
        return;
    }
    for (weapon, most, dose, pause) in REFILLS {
        let (ammo, clock) = (client.state.ammo(weapon), &mut client.life.refill_clocks[weapon.0 as usize]);
        *clock = if (0..most).contains(&ammo) { *clock + elapsed } else { 0 };
        if *clock >= pause {
            *clock -= pause;
            client.state.set_ammo(weapon, (ammo + dose).min(most));
        }
    }
}
