//! Instagib and all-rockets, and the weaker machinegun of team deathmatch.

use harena_sdk::ClientId;
use harena_shared::prelude::*;
use harena_shared::{GameType, Stat, Weapon, WeaponSpec};

use super::{Attack, Harm};
use crate::combat::sprees;
use crate::{Rule, World, devices, items};

/// So much that it is neither spent nor shown.
const PLENTY: i32 = 999;

/// Which weapons a match is played with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    /// Those of the game type and the map.
    Usual,
    /// A railgun that kills with one hit.
    Instagib,
    /// That, and a gauntlet that does too.
    InstagibWithGauntlet,
    /// The rocket launcher alone.
    Rockets,
}

impl Variant {
    /// What `g_instantgib` and `g_rockets` choose. Single player ignores both.
    pub fn of(world: &World) -> Self {
        match world.cvars.instagib.get() {
            _ if world.level.game_type == GameType::SINGLE_PLAYER => Self::Usual,
            _ if world.cvars.rockets.get() => Self::Rockets,
            0 => Self::Usual,
            2.. => Self::InstagibWithGauntlet,
            _ => Self::Instagib,
        }
    }

    /// Whether one hit kills.
    pub fn is_instagib(self) -> bool {
        matches!(self, Self::Instagib | Self::InstagibWithGauntlet)
    }

    fn loadout(self) -> &'static [(Weapon, i32)] {
        match self {
            Self::Usual => &[],
            Self::Instagib => &[(Weapon::RAILGUN, PLENTY)],
            Self::InstagibWithGauntlet => {
                &[(Weapon::GAUNTLET, WeaponSpec::ENDLESS_AMMO), (Weapon::RAILGUN, PLENTY)]
            }
            Self::Rockets => &[(Weapon::ROCKET_LAUNCHER, PLENTY)],
        }
    }
}

/// A player's attack as this match has it.
pub(super) fn tune(world: &World, weapon: Weapon, attack: Attack) -> Attack {
    match attack {
        Attack::Rail(Harm(_, means)) if Variant::of(world).is_instagib() => Attack::Rail(Harm(800, means)),
        Attack::Melee(Harm(_, means)) if Variant::of(world).is_instagib() => Attack::Melee(Harm(500, means)),
        Attack::Bullet(Harm(amount, means), spread)
            if weapon == Weapon::MACHINEGUN && world.level.game_type == GameType::TEAM_DEATHMATCH =>
        {
            Attack::Bullet(Harm(amount.saturating_mul(5) / 7, means), spread)
        }
        _ => attack,
    }
}

/// The part of fighting that hangs on hooks. It runs after the game type, and before what mods add.
pub(crate) struct Fighting;

impl Rule for Fighting {
    fn start(&self, world: &mut World) {
        for &(weapon, _) in Variant::of(world).loadout() {
            items::announce_weapon(world, weapon);
        }
        sprees::load(world);
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        let loadout = Variant::of(world).loadout();
        let player = &mut world.clients[client].state;
        if !loadout.is_empty() {
            player.set_stat(Stat::WEAPONS, 0);
        }
        for &(weapon, ammo) in loadout {
            player.arm(weapon, ammo);
        }
        player.set_ammo(Weapon::GRAPPLING_HOOK, WeaponSpec::ENDLESS_AMMO);
    }

    fn withdraw(&self, world: &mut World, client: ClientId) {
        devices::disown(world, client);
    }
}
