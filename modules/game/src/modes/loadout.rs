//! What players spawn with.

use harena_sdk::ClientId;
use harena_shared::prelude::*;
use harena_shared::{ItemKind, ItemSpec, MeansOfDeath, Stat, Weapon, WeaponSpec};

use crate::combat::Hit;
use crate::{Cvars, Rule, World, items};

/// The most health, armour or ammunition that a setting can give. The HUD has three digits.
const MOST: i32 = 999;

/// Players spawn with the weapons, health and armour of the `elimination_` cvars, and nothing lies about but
/// objectives. The game types with rounds have this rule, and `g_elimination` adds it to the others.
pub struct FullKit;

impl Rule for FullKit {
    fn start(&self, world: &mut World) {
        // The operator can change the kit during the match.
        for (weapon, _) in kit(world.cvars) {
            items::announce_weapon(world, weapon);
        }
    }

    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        offered && matches!(item.kind, ItemKind::Team(_))
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        let player = &mut world.clients[client].state;
        for (weapon, ammo) in kit(world.cvars) {
            match ammo {
                Some(ammo) if world.rules.arms.contains_key(&weapon) => player.arm(weapon, ammo),
                _ => player.take_weapon(weapon),
            }
        }
        player.set_stat(Stat::HEALTH, world.cvars.kit_health.get().clamp(1, MOST));
        player.set_stat(Stat::ARMOR, world.cvars.kit_armor.get().clamp(0, MOST));
    }

    fn spares(&self, world: &World, victim: ClientId, hit: &Hit) -> bool {
        world.cvars.kit_self_damage.get() < 1
            && (hit.attacker == Some(victim) || hit.means == MeansOfDeath::FALLING)
    }
}

pub(super) fn announce_basics(world: &mut World) {
    items::announce_weapon(world, Weapon::GAUNTLET);
    items::announce_weapon(world, Weapon::MACHINEGUN);
}

pub(super) fn give_basics(world: &mut World, id: ClientId, bullets: i32) {
    let player = &mut world.clients[id].state;
    player.arm(Weapon::GAUNTLET, WeaponSpec::ENDLESS_AMMO);
    player.arm(Weapon::MACHINEGUN, bullets);
}

/// Each weapon, with its ammunition if it is in the kit.
fn kit(cvars: &Cvars) -> impl Iterator<Item = (Weapon, Option<i32>)> + use<> {
    let guns = [
        (Weapon::MACHINEGUN, cvars.kit_machinegun),
        (Weapon::SHOTGUN, cvars.kit_shotgun),
        (Weapon::GRENADE_LAUNCHER, cvars.kit_grenades),
        (Weapon::ROCKET_LAUNCHER, cvars.kit_rockets),
        (Weapon::LIGHTNING, cvars.kit_lightning),
        (Weapon::RAILGUN, cvars.kit_railgun),
        (Weapon::PLASMAGUN, cvars.kit_plasma),
        (Weapon::BFG, cvars.kit_bfg),
        (Weapon::NAILGUN, cvars.kit_nails),
        (Weapon::PROX_LAUNCHER, cvars.kit_mines),
        (Weapon::CHAINGUN, cvars.kit_chaingun),
    ];
    let endless = Some(WeaponSpec::ENDLESS_AMMO);
    let tools =
        [(Weapon::GAUNTLET, endless), (Weapon::GRAPPLING_HOOK, endless.filter(|_| cvars.kit_grapple.get()))];
    let loaded = guns.map(|(weapon, ammo)| (weapon, Some(ammo.get().min(MOST)).filter(|&ammo| ammo > 0)));
    tools.into_iter().chain(loaded)
}
