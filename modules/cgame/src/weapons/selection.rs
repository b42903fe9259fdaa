//! Which weapon the player asks for, and how much ammunition is left.

use harena_sdk::PlayerState;
use harena_shared::Weapon;
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Registry, Stopwatch};

/// With fewer milliseconds of fire than this, ammunition is low.
const LOW_SUPPLY: i64 = 5000;

/// The weapon that user commands ask for. The server changes to it when it can.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Selection {
    weapon: Weapon,
    /// When it was last touched, which brings up the weapon bar.
    pub touched: Stopwatch,
}

impl Selection {
    /// The weapon asked for.
    pub fn weapon(&self) -> Weapon {
        self.weapon
    }

    /// Asks for `weapon`.
    pub fn select(&mut self, weapon: Weapon, now: i32) {
        *self = Self { weapon, touched: Stopwatch::at(now) };
    }

    /// Asks for `weapon` if the player owns it, loaded or not.
    pub(crate) fn request(&mut self, weapon: Weapon, player: &PlayerState, now: i32) {
        self.select(
            if weapon != Weapon::NONE && player.has_weapon(weapon) { weapon } else { self.weapon },
            now,
        );
    }

    /// Steps up or down to the nearest loaded weapon. Melee weapons are passed over, and so are tools unless
    /// `with_tools`. Those come before the guns.
    pub(crate) fn cycle(
        &mut self,
        up: bool,
        with_tools: bool,
        player: &PlayerState,
        registry: &Registry,
        now: i32,
    ) {
        let rank = |weapon| (!registry.look(weapon).tool, weapon);
        let choices = (registry.weapons.iter())
            .filter(|&(weapon, spec)| !spec.melee && is_loaded(player, weapon))
            .map(|(weapon, _)| rank(weapon))
            .filter(|&(is_gun, _)| is_gun || with_tools);
        let held = rank(self.weapon);
        let found = if up {
            choices.min_by_key(|&choice| (choice <= held, choice))
        } else {
            choices.max_by_key(|&choice| (choice < held, choice))
        };
        self.select(found.map_or(self.weapon, |(_, weapon)| weapon), now);
    }

    /// Whether `order`, such as `/1/2/4/3/`, lists `other` after the weapon asked for.
    pub(crate) fn is_outranked_by(&self, other: Weapon, order: &str) -> bool {
        let rank = |weapon: Weapon| order.split('/').position(|number| number.trim().parse() == Ok(weapon.0));
        rank(self.weapon).zip(rank(other)).is_some_and(|(held, other)| held < other)
    }

    /// Changes to the highest loaded weapon.
    pub(crate) fn fall_back(&mut self, player: &PlayerState, registry: &Registry, now: i32) {
        let weapons = registry.weapons.iter().map(|(weapon, _)| weapon);
        let best = weapons.filter(|&weapon| is_loaded(player, weapon) && !registry.look(weapon).tool).last();
        self.select(best.unwrap_or(self.weapon), now);
    }
}

fn is_loaded(player: &PlayerState, weapon: Weapon) -> bool {
    player.has_weapon(weapon) && player.ammo(weapon) != 0
}

/// How much ammunition a player has for all guns together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Supply {
    /// None.
    Empty,
    /// For a few seconds of fire.
    Low,
    /// Enough; or the player has no gun to feed.
    #[default]
    Ample,
}

impl Supply {
    pub(crate) fn of(player: &PlayerState, registry: &Registry) -> Self {
        let guns = registry.weapons.iter().filter(|&(weapon, spec)| {
            player.has_weapon(weapon) && !spec.melee && !registry.look(weapon).tool
        });
        // Quick guns are fired in bursts, so their rounds last longer than their rate suggests.
        let fire_time = guns.map(|(weapon, spec)| match player.ammo(weapon) {
            ..0 => LOW_SUPPLY,
            rounds => i64::from(rounds) * if spec.refire > 500 { 1000 } else { 200 },
        });
        match fire_time.reduce(|a, b| a + b) {
            Some(0) => Self::Empty,
            Some(..LOW_SUPPLY) => Self::Low,
            _ => Self::Ample,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn armed(weapons: &[(Weapon, i32)]) -> PlayerState {
        let mut player = PlayerState::default();
        for &(weapon, ammo) in [(Weapon::GAUNTLET, -1)].iter().chain(weapons) {
            player.give_weapon(weapon);
            player.set_ammo(weapon, ammo);
        }
        player
    }

    #[test]
    fn cycling_wraps_and_passes_over_the_gauntlet_and_empty_guns() {
        let player = armed(&[(Weapon::MACHINEGUN, 50), (Weapon::SHOTGUN, 0), (Weapon::RAILGUN, 3)]);
        let (mut selection, registry) = (Selection::default(), Registry::default());
        let visited = [true, true, true, false].map(|up| {
            selection.cycle(up, true, &player, &registry, 0);
            selection.weapon()
        });
        assert_eq!(visited, [Weapon::MACHINEGUN, Weapon::RAILGUN, Weapon::MACHINEGUN, Weapon::RAILGUN]);
    }

    #[test]
    fn the_hook_comes_before_the_guns_or_not_at_all() {
        let player = armed(&[(Weapon::MACHINEGUN, 50), (Weapon::GRAPPLING_HOOK, -1), (Weapon::CHAINGUN, 3)]);
        let below_the_machinegun = |with_tools| {
            let mut selection = Selection { weapon: Weapon::MACHINEGUN, ..Selection::default() };
            selection.cycle(false, with_tools, &player, &Registry::default(), 0);
            selection.weapon()
        };
        assert_eq!([true, false].map(below_the_machinegun), [Weapon::GRAPPLING_HOOK, Weapon::CHAINGUN]);
    }

    #[test]
    fn only_a_weapon_later_in_the_order_is_better() {
        let selection = Selection { weapon: Weapon(4), ..Selection::default() };
        let better = [2, 4, 3, 11].map(|other| selection.is_outranked_by(Weapon(other), "/1/2/4/3/"));
        assert_eq!(better, [false, false, true, false]);
    }

    #[test]
    fn a_dry_gun_gives_way_to_the_gauntlet_before_the_hook() {
        let mut selection = Selection::default();
        let player = armed(&[(Weapon::MACHINEGUN, 0), (Weapon::GRAPPLING_HOOK, -1)]);
        selection.fall_back(&player, &Registry::default(), 0);
        assert_eq!(selection.weapon(), Weapon::GAUNTLET);
    }

    #[test]
    fn a_weapon_that_is_not_owned_cannot_be_asked_for() {
        let mut selection = Selection::default();
        for weapon in [Weapon::GAUNTLET, Weapon::BFG, Weapon(-3), Weapon(999)] {
            selection.request(weapon, &armed(&[]), 0);
        }
        assert_eq!(selection.weapon(), Weapon::GAUNTLET);
    }

    #[test]
    fn supply_counts_all_guns_together() {
        let supply = |guns| Supply::of(&armed(guns), &Registry::default());
        assert_eq!(supply(&[(Weapon::MACHINEGUN, 0)]), Supply::Empty);
        assert_eq!(supply(&[(Weapon::MACHINEGUN, 24)]), Supply::Low);
        assert_eq!(supply(&[(Weapon::MACHINEGUN, 20), (Weapon::RAILGUN, 1)]), Supply::Ample);
        assert_eq!(supply(&[]), Supply::Ample);
    }
}
