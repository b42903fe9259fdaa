//! Weapons, as far as movement needs to know them. What a shot does is the game's business.

use crate::sets::open_set;

/// How far the lightning gun reaches.
pub const LIGHTNING_RANGE: f32 = 768.0;

open_set! {
    /// A weapon's number in [`Weapons`].
    Weapon {
        NONE = 0, "Empty hands.";
        GAUNTLET = 1, "The gauntlet.";
        MACHINEGUN = 2, "The machinegun.";
        SHOTGUN = 3, "The shotgun.";
        GRENADE_LAUNCHER = 4, "The grenade launcher.";
        ROCKET_LAUNCHER = 5, "The rocket launcher.";
        LIGHTNING = 6, "The lightning gun.";
        RAILGUN = 7, "The railgun.";
        PLASMAGUN = 8, "The plasma gun.";
        BFG = 9, "The BFG10K.";
        GRAPPLING_HOOK = 10, "The grappling hook.";
        NAILGUN = 11, "The nailgun.";
        PROX_LAUNCHER = 12, "The proximity mine launcher.";
        CHAINGUN = 13, "The chaingun.";
    }
}

impl Weapon {
    /// How many numbers a player's state has room for, [`NONE`](Self::NONE) included.
    pub const COUNT: usize = 16;
}

/// How a weapon handles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WeaponSpec {
    /// Its name for players.
    pub name: &'static str,
    /// Milliseconds from one shot to the next.
    pub refire: i32,
    /// The ammunition that a shot takes, unless the player has [`ENDLESS_AMMO`](Self::ENDLESS_AMMO).
    pub ammo_per_shot: i32,
    /// It is held like the gauntlet, and fires only when it would hit.
    pub melee: bool,
}

impl WeaponSpec {
    /// The most ammunition that can be picked up for one weapon.
    pub const MAX_AMMO: i32 = 200;
    /// The amount of ammunition that never runs out.
    pub const ENDLESS_AMMO: i32 = -1;

    /// A gun that takes one round a shot.
    pub const fn gun(name: &'static str, refire: i32) -> Self {
        Self { name, refire, ammo_per_shot: 1, melee: false }
    }
}

const STOCK: [WeaponSpec; 13] = [
    WeaponSpec { melee: true, ..WeaponSpec::gun("Gauntlet", 400) },
    WeaponSpec::gun("Machinegun", 100),
    WeaponSpec::gun("Shotgun", 1000),
    WeaponSpec::gun("Grenade Launcher", 800),
    WeaponSpec::gun("Rocket Launcher", 800),
    WeaponSpec::gun("Lightning Gun", 50),
    WeaponSpec::gun("Railgun", 1500),
    WeaponSpec::gun("Plasma Gun", 100),
    WeaponSpec::gun("BFG10K", 200),
    WeaponSpec::gun("Grappling Hook", 400),
    WeaponSpec::gun("Nailgun", 1000),
    WeaponSpec::gun("Prox Launcher", 800),
    WeaponSpec::gun("Chaingun", 30),
];

/// The weapons of a game, by number. The default holds the stock ones; a mod puts the same weapons in its game
/// and its cgame.
#[derive(Debug, Clone)]
pub struct Weapons([Option<WeaponSpec>; Weapon::COUNT]);

impl Default for Weapons {
    fn default() -> Self {
        Self(std::array::from_fn(|number| STOCK.get(number.wrapping_sub(1)).copied()))
    }
}

impl Weapons {
    /// Adds a weapon, such as [`Weapon::custom`] names, or replaces one.
    ///
    /// # Panics
    /// If its number is not from 1 to 15, as a player's state has room for no more.
    pub fn insert(&mut self, weapon: Weapon, spec: WeaponSpec) {
        let number = weapon.0 as usize;
        assert!((1..Weapon::COUNT).contains(&number), "the weapon {} needs a number from 1 to 15", spec.name);
        self.0[number] = Some(spec);
    }

    /// The weapon with this number.
    pub fn get(&self, weapon: Weapon) -> Option<&WeaponSpec> {
        self.0.get(weapon.0 as usize)?.as_ref()
    }

    /// The weapon with this number, to be changed.
    pub fn get_mut(&mut self, weapon: Weapon) -> Option<&mut WeaponSpec> {
        self.0.get_mut(weapon.0 as usize)?.as_mut()
    }

    /// Every weapon, by rising number from 1.
    pub fn iter(&self) -> impl Iterator<Item = (Weapon, &WeaponSpec)> {
        (0..).map(Weapon).zip(&self.0).filter_map(|(weapon, spec)| Some((weapon, spec.as_ref()?)))
    }
}
