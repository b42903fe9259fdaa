//! What each kind of item gives, and how soon it returns.

use harena_sdk::PlayerState;
use harena_shared::prelude::*;
use harena_shared::{GameType, ItemKind, ItemSpec, Powerup, Stat, Weapon, WeaponSpec};

use super::{Pickup, runes};
use crate::Cvars;

pub(super) fn apply(player: &mut PlayerState, pickup: &Pickup, spec: &ItemSpec, time: i32) {
    let quantity = pickup.count.unwrap_or(spec.quantity).max(0);
    let usual = player.stat(Stat::MAX_HEALTH);
    // The guard has doubled the usual limit already.
    let utmost = if player.has_powerup(Powerup::GUARD) { usual } else { usual * 2 };
    match spec.kind {
        ItemKind::Weapon(Weapon::GRAPPLING_HOOK) => {
            player.arm(Weapon::GRAPPLING_HOOK, WeaponSpec::ENDLESS_AMMO)
        }
        ItemKind::Weapon(weapon) => {
            player.give_weapon(weapon);
            // A weapon of the map only tops its ammunition up, so that waiting beside it does not pay.
            let top_up = (quantity - player.ammo(weapon)).max(1).min(quantity);
            add_ammo(player, weapon, if pickup.dropped { quantity } else { top_up });
        }
        ItemKind::Ammo(weapon) => add_ammo(player, weapon, quantity),
        ItemKind::Armor => {
            player.set_stat(Stat::ARMOR, (player.stat(Stat::ARMOR) + spec.quantity).min(utmost))
        }
        ItemKind::Health => {
            let limit = if spec.overheals() { utmost } else { usual };
            player.set_stat(Stat::HEALTH, (player.health() + quantity).min(limit));
        }
        ItemKind::Powerup(powerup) => {
            // Starting on a whole second keeps the countdowns of several powerups in step.
            let from = if player.has_powerup(powerup) { player.powerup(powerup) } else { time - time % 1000 };
            player.set_powerup(powerup, from.saturating_add(quantity.saturating_mul(1000)));
        }
        ItemKind::Holdable(_) => player.set_stat(Stat::HOLDABLE_ITEM, pickup.item.0),
        ItemKind::Rune(rune) => {
            player.set_stat(Stat::RUNE_ITEM, pickup.item.0);
            player.set_powerup(rune, time);
            runes::bestow(player, rune);
        }
        // The rule that offers these gives them their meaning.
        ItemKind::Team(_) => {}
    }
}

/// In milliseconds; 0 for never.
pub(super) fn respawn_time(spec: &ItemSpec, cvars: &Cvars, game_type: GameType) -> i32 {
    let weapons =
        if game_type == GameType::TEAM_DEATHMATCH { cvars.team_weapon_respawn } else { cvars.weapon_respawn };
    1000 * match spec.kind {
        ItemKind::Weapon(_) if weapons.get() < 0 => 0,
        ItemKind::Weapon(_) => weapons.get().clamp(1, 86_400),
        ItemKind::Armor => 25,
        ItemKind::Health => 35,
        ItemKind::Ammo(_) => 40,
        ItemKind::Holdable(_) => 60,
        ItemKind::Powerup(_) => 120,
        ItemKind::Rune(_) | ItemKind::Team(_) => 0,
    }
}

fn add_ammo(player: &mut PlayerState, weapon: Weapon, amount: i32) {
    let ammo = player.ammo(weapon);
    if (0..WeaponSpec::MAX_AMMO).contains(&ammo) {
        player.set_ammo(weapon, (ammo + amount).min(WeaponSpec::MAX_AMMO));
    }
}

#[cfg(test)]
mod tests {
    use harena_shared::Items;

    use super::*;

    fn player() -> PlayerState {
        let mut player = PlayerState::default();
        player.set_stat(Stat::MAX_HEALTH, 100);
        player.set_stat(Stat::HEALTH, 90);
        player
    }

    fn take(player: &mut PlayerState, classname: &str, dropped: bool) {
        let items = Items::default();
        let item = items.by_classname(classname).unwrap();
        apply(player, &Pickup { dropped, ..Pickup::new(item) }, items.get(item).unwrap(), 10_500);
    }

    #[test]
    fn a_placed_weapon_tops_up_and_a_dropped_one_adds() {
        let mut player = player();
        let ammo = [false, false, true].map(|dropped| {
            take(&mut player, "weapon_rocketlauncher", dropped);
            player.ammo(Weapon::ROCKET_LAUNCHER)
        });
        assert_eq!(ammo, [10, 11, 21]);
    }

    #[test]
    fn only_the_smallest_and_largest_health_pass_the_usual_limit() {
        let mut player = player();
        let health = ["item_health_large", "item_health_small", "item_health_mega"].map(|classname| {
            take(&mut player, classname, false);
            player.health()
        });
        assert_eq!(health, [100, 105, 200]);
    }

    #[test]
    fn a_second_quad_adds_its_time() {
        let mut player = player();
        take(&mut player, "item_quad", false);
        take(&mut player, "item_quad", false);
        assert_eq!(player.powerup(Powerup::QUAD), 70_000);
    }
}
