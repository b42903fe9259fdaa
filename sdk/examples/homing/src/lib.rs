//! The seeker: a launcher that locks on to a foe near the crosshair, and whose missiles speed up and steer.
//!
//! [`game`] has its rules and [`cgame`] its looks. This file holds what the two must agree on.

pub mod cgame;
pub mod game;

use harena_shared::vocabulary::*;

/// The weapon.
pub const SEEKER: Weapon = Weapon::custom(0);
/// Its direct hit.
pub const DIRECT_HIT: MeansOfDeath = MeansOfDeath::custom(0);
/// Its blast.
pub const SPLASH: MeansOfDeath = MeansOfDeath::custom(1);

/// One more than the number of the entity that a player has locked on to; 0 for none.
pub const LOCK: Stat = Stat::custom(0);
/// How many missiles are after a player.
pub const PURSUERS: Stat = Stat::custom(1);

/// It borrows the art of the mine launcher, which the stock game does not use.
const LAUNCHER: ItemSpec = ItemSpec {
    classname: "weapon_seeker",
    name: "Seeker",
    kind: ItemKind::Weapon(SEEKER),
    quantity: 8,
    models: &["models/weapons/proxmine/proxmine.md3"],
    icon: "icons/iconw_proxlauncher",
    sound: Some("sound/misc/w_pkup.wav"),
};

const AMMO: ItemSpec = ItemSpec {
    classname: "ammo_seekers",
    name: "Seeker Missiles",
    kind: ItemKind::Ammo(SEEKER),
    quantity: 4,
    models: &["models/powerups/ammo/proxmineam.md3"],
    icon: "icons/icona_proxlauncher",
    sound: Some("sound/misc/am_pkup.wav"),
};

/// Adds the rows that the client needs as well as the server, to predict firing and picking up.
fn add_rows(weapons: &mut Weapons, items: &mut Items) {
    weapons.insert(SEEKER, WeaponSpec::gun(LAUNCHER.name, 1000));
    items.register(LAUNCHER);
    items.register(AMMO);
}
