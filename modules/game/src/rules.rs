//! The registries and hooks that say what a match is.

use std::collections::BTreeMap;

use harena_sdk::console::Args;
use harena_sdk::{ClientId, EntityId};
use harena_shared::{GameType, Holdable, Item, ItemKind, ItemSpec, Items, MeansOfDeath, Weapon, Weapons};

use crate::combat::{self, Hit};
use crate::entity::{Custom, Entity};
use crate::map::{self, Keys};
use crate::weapons::{self, Arm};
use crate::{FreeForAll, World, items};

/// Everything that a mod can add to or replace. The default is the stock game.
pub struct Rules {
    /// How each weapon handles. A mod's cgame must have the same.
    pub weapons: Weapons,
    /// What each weapon does. One that is missing here does not appear in a match.
    pub arms: BTreeMap<Weapon, Arm>,
    /// What can be picked up. A mod's cgame must have the same.
    pub items: Items,
    /// What using each holdable does. One that is missing here does not appear in a match.
    pub holdables: BTreeMap<Holdable, fn(&mut World, ClientId)>,
    /// What each classname of a map becomes, by its name in lower case. Items need no class.
    pub classes: BTreeMap<&'static str, Class>,
    /// The game types, by their value of `g_gametype`.
    pub modes: BTreeMap<GameType, Mode>,
    /// What the log calls each means of death.
    pub means: BTreeMap<MeansOfDeath, &'static str>,
    added: Vec<Box<dyn Rule>>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            weapons: Weapons::default(),
            arms: weapons::STOCK.into(),
            items: Items::default(),
            holdables: items::holdables(),
            classes: map::stock_classes().collect(),
            modes: [(GameType::FREE_FOR_ALL, Mode { name: "ffa", rule: Box::new(FreeForAll) })].into(),
            means: (0..).map(MeansOfDeath).zip(combat::death::MEANS).collect(),
            added: Vec::new(),
        }
    }
}

impl Rules {
    /// Adds a rule to every game type. Its hooks run after the game type's, and after those added earlier.
    pub fn add(&mut self, rule: impl Rule + 'static) {
        self.added.push(Box::new(rule));
    }

    /// Whether `item` appears in matches of `game_type`.
    pub fn offers(&self, game_type: GameType, item: &ItemSpec) -> bool {
        let works = match item.kind {
            ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) => self.arms.contains_key(&weapon),
            ItemKind::Holdable(holdable) => self.holdables.contains_key(&holdable),
            ItemKind::Armor | ItemKind::Health | ItemKind::Powerup(_) => true,
            ItemKind::Rune(_) | ItemKind::Team(_) => false,
        };
        self.active(game_type).fold(works, |offered, rule| rule.offers(item, offered))
    }

    pub(crate) fn active(&self, game_type: GameType) -> impl Iterator<Item = &dyn Rule> {
        let mode = self.modes.get(&game_type).map(|mode| &mode.rule);
        mode.into_iter().chain(&self.added).map(|rule| &**rule)
    }

    pub(crate) fn class_of(&self, custom: &Custom) -> Class {
        self.classes.get(custom.class.as_str()).copied().unwrap_or(Class::IGNORED)
    }
}

/// A game type.
pub struct Mode {
    /// What maps call it in their `gametype` keys, and arena lists in `type`.
    pub name: &'static str,
    /// How it is played: what players start with, what scores, and when it ends.
    pub rule: Box<dyn Rule>,
}

/// Whether something goes ahead.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It does, unless a later rule denies it.
    Allow,
    /// It does not.
    Deny,
}

/// Hooks into a match. A rule holds only settings, such as its cvars; what it must remember goes in the
/// `fields` of the level, a client or an entity.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Rule {
    /// The map is loaded, and nobody has joined yet.
    fn start(&self, world: &mut World) {}

    /// Whether an item appears on the map, given the answer so far.
    fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
        offered
    }

    /// A player is about to appear, with full health and empty hands. The highest weapon given is raised.
    fn spawn(&self, world: &mut World, client: ClientId) {}

    /// `victim` is about to be hit. Handicap, protection and armour have not been counted yet.
    fn damage(&self, world: &mut World, victim: EntityId, hit: &mut Hit) -> Verdict {
        Verdict::Allow
    }

    /// A player has died of `hit`, and has not yet dropped anything.
    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {}

    /// A player is about to take an item.
    fn pickup(&self, world: &mut World, client: ClientId, item: Item) -> Verdict {
        Verdict::Allow
    }

    /// A client sent a command. Returns whether this rule has dealt with it.
    fn command(&self, world: &mut World, client: ClientId, args: &Args) -> bool {
        false
    }

    /// The console has a command that the engine does not know. Returns whether this rule has dealt with it.
    fn console_command(&self, world: &mut World, args: &Args) -> bool {
        false
    }

    /// Everything has moved for this frame.
    fn frame(&self, world: &mut World) {}
}

/// What a classname of a map becomes. All but `build` apply only to entities of [`Custom`] kind.
#[derive(Clone, Copy)]
pub struct Class {
    /// Completes an entity that has its place and names. One left without a kind is dropped, and so is one
    /// that gives an error, which is printed as a warning.
    pub build: fn(&mut World, &Keys, &mut Entity) -> Result<(), String>,
    /// Its `think_at` has come.
    pub think: fn(&mut World, EntityId),
    /// A living player is inside it, if it is made of trigger, or has run into it.
    pub touch: fn(&mut World, EntityId, ClientId),
    /// Something that targets it has fired, perhaps because of a player.
    pub activate: fn(&mut World, EntityId, Option<ClientId>),
    /// It is `vulnerable`, and has been hit.
    pub hurt: fn(&mut World, EntityId, &Hit),
}

impl Class {
    /// A class that makes nothing and does nothing; the base for `..` in a mod's own.
    pub const IGNORED: Self = Self {
        build: |_, _, _| Ok(()),
        think: |_, _| {},
        touch: |_, _, _| {},
        activate: |_, _, _| {},
        hurt: |_, _, _| {},
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(rules: &Rules, classname: &str) -> bool {
        let item = rules.items.by_classname(classname).and_then(|item| rules.items.get(item)).unwrap();
        rules.offers(GameType::FREE_FOR_ALL, item)
    }

    #[test]
    fn only_items_that_work_are_offered() {
        let mut rules = Rules::default();
        for works in ["weapon_railgun", "weapon_nailgun", "ammo_belt", "holdable_medkit", "item_flight"] {
            assert!(offered(&rules, works), "{works}");
        }
        for dead in
            ["weapon_prox_launcher", "ammo_mines", "holdable_kamikaze", "item_guard", "team_CTF_redflag"]
        {
            assert!(!offered(&rules, dead), "{dead}");
        }

        rules.arms.insert(Weapon::PROX_LAUNCHER, rules.arms[&Weapon::GRENADE_LAUNCHER]);
        assert!(offered(&rules, "ammo_mines"));
    }

    #[test]
    fn an_added_rule_can_take_items_off_the_map() {
        struct NoArmor;
        impl Rule for NoArmor {
            fn offers(&self, item: &ItemSpec, offered: bool) -> bool {
                offered && item.kind != ItemKind::Armor
            }
        }
        let mut rules = Rules::default();
        rules.add(NoArmor);

        assert!(!offered(&rules, "item_armor_body"));
        assert!(offered(&rules, "item_health"));
    }
}
