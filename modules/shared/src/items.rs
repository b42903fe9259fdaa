//! What can be picked up, and by whom.

mod stock;

use glam::Vec3;
use harena_sdk::{Bounds, EntityState, PlayerState};
use serde::{Deserialize, Serialize};

use crate::prelude::*;
use crate::sets::open_set;
use crate::{GameType, Stat, Team, Weapon, WeaponSpec};

open_set! {
    /// An item's number in [`Items`].
    Item {
        NONE = 0, "No item.";
    }
}

impl Item {
    /// The box of an item that lies in the world.
    pub const BOUNDS: Bounds = Bounds::new(Vec3::splat(-15.0), Vec3::splat(15.0));
}

open_set! {
    /// Something that a player carries for a time. There is room for 16.
    Powerup {
        NONE = 0, "No powerup.";
        QUAD = 1, "Multiplies damage.";
        BATTLE_SUIT = 2, "Protects from blasts and the environment.";
        HASTE = 3, "Quickens running and firing.";
        INVISIBILITY = 4, "Hides the player.";
        REGENERATION = 5, "Restores health.";
        FLIGHT = 6, "Lets the player fly.";
        RED_FLAG = 7, "The red team's flag.";
        BLUE_FLAG = 8, "The blue team's flag.";
        NEUTRAL_FLAG = 9, "The flag of no team.";
        SCOUT = 10, "A rune: speed, at the price of armour.";
        GUARD = 11, "A rune: health and armour.";
        DOUBLER = 12, "A rune: double damage.";
        AMMO_REGEN = 13, "A rune: ammunition returns, and firing is quicker.";
        INVULNERABILITY = 14, "A sphere that roots and shields the player.";
    }
}

open_set! {
    /// Something that a player carries until using it. There is room for 16.
    Holdable {
        NONE = 0, "No holdable.";
        TELEPORTER = 1, "Moves the player to a spawn point.";
        MEDKIT = 2, "Restores health.";
        KAMIKAZE = 3, "Blows up the player and all around.";
        PORTAL = 4, "Places the ends of a portal.";
        INVULNERABILITY = 5, "Gives [`Powerup::INVULNERABILITY`].";
    }
}

/// What picking up an item gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ItemKind {
    /// A weapon, and `quantity` of its ammunition.
    Weapon(Weapon),
    /// `quantity` of a weapon's ammunition.
    Ammo(Weapon),
    /// `quantity` of armour.
    Armor,
    /// `quantity` of health.
    Health,
    /// A powerup, for `quantity` seconds.
    Powerup(Powerup),
    /// Something to use later.
    Holdable(Holdable),
    /// A powerup that lasts until death.
    Rune(Powerup),
    /// An objective of a team game.
    Team(TeamItem),
}

/// An objective of a team game. [`Team::Free`] stands for one that nobody holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TeamItem {
    /// A flag, carried as this powerup.
    Flag(Powerup),
    /// A skull of Harvester.
    Cube(Team),
    /// The first point of Double Domination.
    PointA(Team),
    /// The second.
    PointB(Team),
    /// A point of Domination.
    Point(Team),
}

/// One sort of item.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ItemSpec {
    /// Its name in map files.
    pub classname: &'static str,
    /// Its name for players.
    pub name: &'static str,
    /// What it gives.
    pub kind: ItemKind,
    /// How much of that.
    pub quantity: i32,
    /// Its model, and perhaps a sphere or ring around that.
    pub models: &'static [&'static str],
    /// Its picture.
    pub icon: &'static str,
    /// What picking it up sounds like.
    pub sound: Option<&'static str>,
}

impl ItemSpec {
    /// Whether this health item can raise health to twice the usual limit.
    pub fn overheals(&self) -> bool {
        self.kind == ItemKind::Health && matches!(self.quantity, 5 | 100)
    }
}

/// The items of a game, by number. The default holds the stock ones; a mod adds the same items in the same
/// order in its game and its cgame.
#[derive(Debug, Clone)]
pub struct Items(Vec<ItemSpec>);

impl Default for Items {
    fn default() -> Self {
        Self(stock::ITEMS.to_vec())
    }
}

impl Items {
    /// Adds an item, and returns its number.
    ///
    /// # Panics
    /// If there are already 255, as an item's number has 8 bits on the wire.
    pub fn register(&mut self, spec: ItemSpec) -> Item {
        assert!(self.0.len() < 255, "cannot add the item {}: there is room for 255", spec.classname);
        self.0.push(spec);
        Item(self.0.len() as i32)
    }

    /// The item with this number.
    pub fn get(&self, item: Item) -> Option<&ItemSpec> {
        self.0.get((item.0 as usize).wrapping_sub(1))
    }

    /// The item with this number, to be changed.
    pub fn get_mut(&mut self, item: Item) -> Option<&mut ItemSpec> {
        self.0.get_mut((item.0 as usize).wrapping_sub(1))
    }

    /// Every item, by rising number from 1.
    pub fn iter(&self) -> impl Iterator<Item = (Item, &ItemSpec)> {
        (1..).map(Item).zip(&self.0)
    }

    /// The item that a map file names, in any letter case.
    pub fn by_classname(&self, classname: &str) -> Option<Item> {
        self.find(|spec| spec.classname.eq_ignore_ascii_case(classname))
    }

    /// The item that a player names, in any letter case.
    pub fn by_name(&self, name: &str) -> Option<Item> {
        self.find(|spec| spec.name.eq_ignore_ascii_case(name))
    }

    /// The first item of a kind, such as the one that gives a certain weapon.
    pub fn by_kind(&self, kind: ItemKind) -> Option<Item> {
        self.find(|spec| spec.kind == kind)
    }

    /// The item that gives `powerup`: for a time, as a rune or as a flag.
    pub fn by_powerup(&self, powerup: Powerup) -> Option<Item> {
        [ItemKind::Powerup(powerup), ItemKind::Rune(powerup), ItemKind::Team(TeamItem::Flag(powerup))]
            .into_iter()
            .find_map(|kind| self.by_kind(kind))
    }

    /// The holdable that `player` carries.
    pub fn holdable_of(&self, player: &PlayerState) -> Holdable {
        match self.get(Item(player.stat(Stat::HOLDABLE_ITEM))) {
            Some(&ItemSpec { kind: ItemKind::Holdable(holdable), .. }) => holdable,
            _ => Holdable::NONE,
        }
    }

    /// The rune that `player` carries.
    pub fn rune_of(&self, player: &PlayerState) -> Powerup {
        match self.get(Item(player.stat(Stat::RUNE_ITEM))) {
            Some(&ItemSpec { kind: ItemKind::Rune(rune), .. }) => rune,
            _ => Powerup::NONE,
        }
    }

    /// Whether `player` may take the item that `entity` shows.
    pub fn can_pick_up(&self, game_type: GameType, entity: &EntityState, player: &PlayerState) -> bool {
        let Some(spec) = self.get(entity.item()) else { return false };
        let rune = self.rune_of(player);
        let usual = player.stat(Stat::MAX_HEALTH);
        let utmost = if rune == Powerup::GUARD { usual } else { usual * 2 };
        match spec.kind {
            ItemKind::Weapon(_) | ItemKind::Powerup(_) => true,
            ItemKind::Ammo(weapon) => player.ammo(weapon) < WeaponSpec::MAX_AMMO,
            ItemKind::Armor => rune != Powerup::SCOUT && player.stat(Stat::ARMOR) < utmost,
            ItemKind::Health => player.health() < if spec.overheals() { utmost } else { usual },
            ItemKind::Holdable(_) => player.stat(Stat::HOLDABLE_ITEM) == 0,
            ItemKind::Rune(_) => {
                let barred = |bit: i32, owner| entity.generic & bit != 0 && player.team() != owner;
                game_type != GameType::DOUBLE_DOMINATION
                    && player.stat(Stat::RUNE_ITEM) == 0
                    && !barred(2, Team::Red)
                    && !barred(4, Team::Blue)
            }
            ItemKind::Team(item) => item.can_be_taken(game_type, entity.model2 != 0, player),
        }
    }

    fn find(&self, wanted: impl Fn(&ItemSpec) -> bool) -> Option<Item> {
        self.iter().find(|(_, spec)| wanted(spec)).map(|(item, _)| item)
    }
}

impl TeamItem {
    fn can_be_taken(self, game_type: GameType, dropped: bool, player: &PlayerState) -> bool {
        let flags = match player.team() {
            Team::Red => Some((Powerup::RED_FLAG, Powerup::BLUE_FLAG)),
            Team::Blue => Some((Powerup::BLUE_FLAG, Powerup::RED_FLAG)),
            Team::Free | Team::Spectator => None,
        };
        match (game_type, self) {
            (GameType::HARVESTER, _)
            | (GameType::ONE_FLAG, Self::Flag(Powerup::NEUTRAL_FLAG))
            | (GameType::DOUBLE_DOMINATION, Self::Flag(Powerup::RED_FLAG | Powerup::BLUE_FLAG))
            | (GameType::DOMINATION, Self::Point(Team::Free)) => true,
            (GameType::ONE_FLAG, Self::Flag(flag)) => {
                flags.is_some_and(|(_, enemy)| flag == enemy && player.has_powerup(Powerup::NEUTRAL_FLAG))
            }
            (GameType::CAPTURE_THE_FLAG | GameType::CTF_ELIMINATION, Self::Flag(flag)) => {
                flags.is_some_and(|(own, enemy)| {
                    flag == enemy || flag == own && (dropped || player.has_powerup(enemy))
                })
            }
            (GameType::DOMINATION, Self::Point(holder)) => flags.is_some() && holder != player.team(),
            _ => false,
        }
    }
}

/// Whether `player` is near enough to pick up `item` at level time `time`. Crouching makes no difference, and
/// the reach is longer along X.
pub fn touches_item(player: &PlayerState, item: &EntityState, time: i32) -> bool {
    let offset = player.origin - item.position.position_at(time);
    offset.cmpge(Vec3::new(-50.0, -36.0, -36.0)).all() && offset.cmple(Vec3::new(44.0, 36.0, 36.0)).all()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Persistant;

    fn can_take(classname: &str, game_type: GameType, player: &PlayerState) -> bool {
        let items = Items::default();
        let entity =
            EntityState { model: items.by_classname(classname).unwrap().0, ..EntityState::default() };
        items.can_pick_up(game_type, &entity, player)
    }

    #[test]
    fn stock_items_keep_their_wire_numbers_and_a_mods_follow() {
        let mut items = Items::default();
        let names =
            ["item_armor_shard", "WEAPON_RAILGUN", "item_quad", "weapon_nailgun", "team_dom_pointBlue"];
        assert_eq!(names.map(|name| items.by_classname(name).unwrap().0), [1, 14, 28, 49, 60]);

        let shard = *items.get(Item(1)).unwrap();
        assert_eq!(items.register(ItemSpec { classname: "item_plate", ..shard }), Item(61));
        assert_eq!([Item::NONE, Item(-1), Item(62)].map(|item| items.get(item)), [None; 3]);
    }

    #[test]
    fn at_full_health_only_the_smallest_and_largest_doses_are_taken() {
        let mut player = PlayerState::default();
        player.set_stat(Stat::HEALTH, 100);
        player.set_stat(Stat::MAX_HEALTH, 100);
        let doses = ["item_health_small", "item_health", "item_health_large", "item_health_mega"];
        assert_eq!(
            doses.map(|dose| can_take(dose, GameType::FREE_FOR_ALL, &player)),
            [true, false, false, true]
        );
    }

    #[test]
    fn the_own_flag_is_touched_at_home_only_to_capture() {
        let mut player = PlayerState::default();
        player.set_persistant(Persistant::TEAM, Team::Red.wire());
        assert!(can_take("team_CTF_blueflag", GameType::CAPTURE_THE_FLAG, &player));
        assert!(!can_take("team_CTF_redflag", GameType::CAPTURE_THE_FLAG, &player));
        player.set_powerup(Powerup::BLUE_FLAG, i32::MAX);
        assert!(can_take("team_CTF_redflag", GameType::CAPTURE_THE_FLAG, &player));
    }

    #[test]
    fn reach_is_longer_along_x() {
        let reaches =
            |origin| touches_item(&PlayerState { origin, ..Default::default() }, &Default::default(), 0);
        assert_eq!([Vec3::X * -50.0, Vec3::X * 45.0, Vec3::Y * 37.0].map(reaches), [true, false, false]);
    }
}
