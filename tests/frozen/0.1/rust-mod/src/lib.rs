//! A mod as its author wrote it for Harena 0.1.0: a game type in which players light braziers.

pub mod bare;
pub mod game;

use harena_shared::vocabulary::*;

pub const EMBERS: GameType = GameType::custom(0);
pub const FLARE_GUN: Weapon = Weapon::custom(0);
pub const BURN: MeansOfDeath = MeansOfDeath::custom(0);
pub const LIT: Stat = Stat::custom(0);
pub const KINDLED: Event = Event::custom(0);
pub const BRAZIER: EntityKind = EntityKind::custom(0);

pub fn add_rows(weapons: &mut Weapons, items: &mut Items) {
    weapons.insert(FLARE_GUN, WeaponSpec::gun("Flare Gun", 500));
    items.register(ItemSpec {
        classname: "weapon_flare",
        name: "Flare Gun",
        kind: ItemKind::Weapon(FLARE_GUN),
        quantity: 6,
        models: &["models/weapons2/shotgun/shotgun.md3"],
        icon: "icons/iconw_shotgun",
        sound: Some("sound/misc/w_pkup.wav"),
    });
}
