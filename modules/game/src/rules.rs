//! The tables that say what a match is.

use std::any::Any;
use std::collections::BTreeMap;

use harena_sdk::ClientId;
use harena_sdk::save::{Keep, Schema};
use harena_shared::{GameType, Holdable, ItemKind, ItemSpec, Items, MeansOfDeath, Weapon, Weapons};

use crate::admin::Administration;
use crate::class::{self, Behaviour};
use crate::map::{self, Build};
use crate::votes::Voting;
use crate::weapons::{self, Arm};
use crate::{Class, Command, Rule, World, combat, items, modes, operator};

/// Everything that a mod can add to or replace. The default is the stock game.
///
/// ```
/// use harena_game::prelude::*;
///
/// let mut rules = Rules::default();
/// // The railgun fires twice as often, and lies wherever a map has the BFG.
/// rules.weapons.get_mut(Weapon::RAILGUN).unwrap().refire /= 2;
/// rules.substitutes.insert("weapon_bfg", "weapon_railgun");
/// rules.commands.insert("heal", Command {
///     usage: "heal: gives every living player 100 health",
///     needs: 0,
///     run: |world, _| {
///         for id in world.clients.living() {
///             world.clients[id].state.set_stat(Stat::HEALTH, 100);
///         }
///     },
/// });
/// ```
pub struct Rules {
    /// How each weapon handles. A mod's cgame must have the same.
    pub weapons: Weapons,
    /// What each weapon does. One that is missing here does not appear in a match.
    pub arms: BTreeMap<Weapon, Arm>,
    /// What can be picked up. A mod's cgame must have the same.
    pub items: Items,
    /// What using each holdable does. One that is missing here does not appear in a match.
    pub holdables: BTreeMap<Holdable, fn(&mut World, ClientId)>,
    /// What each classname of a map becomes, by its name in lower case. Items need no row.
    pub classes: BTreeMap<&'static str, Build>,
    /// Classnames that are read as others, in lower case. This puts a mod's own into maps that lack them.
    pub substitutes: BTreeMap<&'static str, &'static str>,
    /// The game types, by their value of `g_gametype`.
    pub modes: BTreeMap<GameType, Mode>,
    /// What the log calls each means of death.
    pub means: BTreeMap<MeansOfDeath, &'static str>,
    /// The operator's console commands, by their names in lower case.
    pub commands: BTreeMap<&'static str, Command>,
    /// Raise it when the mod's state changes its meaning. A state saved with another number is refused.
    pub state_version: u16,
    pub(crate) schema: Schema,
    pub(crate) behaviours: BTreeMap<&'static str, Behaviour>,
    added: Vec<Box<dyn Rule>>,
}

impl Default for Rules {
    fn default() -> Self {
        let mut rules = Self {
            weapons: Weapons::default(),
            arms: weapons::STOCK.into(),
            items: Items::default(),
            holdables: items::holdables(),
            classes: map::stock_classes().collect(),
            substitutes: BTreeMap::new(),
            modes: BTreeMap::new(),
            means: (0..).map(MeansOfDeath).zip(combat::death::MEANS).collect(),
            commands: operator::STOCK.iter().copied().collect(),
            state_version: 0,
            schema: Schema::default(),
            behaviours: BTreeMap::new(),
            added: vec![Box::new(Administration), Box::new(Voting)],
        };
        modes::register(&mut rules);
        rules
    }
}

impl Rules {
    /// Adds a rule to every game type. Its hooks run after the game type's, and after those added earlier.
    pub fn add(&mut self, rule: impl Rule) {
        self.added.push(Box::new(rule));
    }

    /// Adds a game type, or replaces one. Maps call it `name`.
    pub fn set_mode(&mut self, game_type: GameType, name: &'static str, rule: impl Rule) -> &mut Mode {
        let mode = Mode { name, rules: vec![Box::new(rule)] };
        self.modes.entry(game_type).insert_entry(mode).into_mut()
    }

    /// Adds a class of entity, or replaces a stock one of the same name.
    pub fn add_class<C: Class>(&mut self) {
        self.keep::<C>();
        self.classes.insert(C::NAME, class::build::<C>);
        self.behaviours.insert(C::NAME, Behaviour::of::<C>());
    }

    /// Lets the `data` of the level, and of each client, life and entity, hold a `T`. It is saved with the
    /// match; [`harena_sdk::save`] says how it may change meanwhile.
    ///
    /// ```
    /// use harena_game::prelude::*;
    ///
    /// #[derive(Default, Serialize, Deserialize)]
    /// #[serde(default)]
    /// struct Streak {
    ///     frags: u32,
    /// }
    ///
    /// struct Streaks;
    ///
    /// impl Rule for Streaks {
    ///     fn death(&self, world: &mut World, _: ClientId, hit: &Hit) {
    ///         if let Some(killer) = hit.attacker {
    ///             world.clients[killer].life.data.get_mut::<Streak>().frags += 1;
    ///         }
    ///     }
    /// }
    ///
    /// let mut rules = Rules::default();
    /// rules.keep::<Streak>();
    /// rules.add(Streaks);
    /// ```
    pub fn keep<T: Keep>(&mut self) {
        self.schema.declare::<T>();
    }

    /// Whether `item` appears in matches of `game_type`.
    pub fn offers(&self, game_type: GameType, item: &ItemSpec) -> bool {
        let works = match item.kind {
            ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) => self.arms.contains_key(&weapon),
            ItemKind::Holdable(holdable) => self.holdables.contains_key(&holdable),
            ItemKind::Armor | ItemKind::Health | ItemKind::Powerup(_) | ItemKind::Rune(_) => true,
            ItemKind::Team(_) => false,
        };
        self.active(game_type).fold(works, |offered, rule| rule.offers(item, offered))
    }

    /// The rule of this type, whether it was added or is a game type's.
    pub fn find<R: Rule>(&self) -> Option<&R> {
        let mut all = self.added.iter().chain(self.modes.values().flat_map(|mode| &mode.rules));
        all.find_map(|rule| (&**rule as &dyn Any).downcast_ref())
    }

    pub(crate) fn active(&self, game_type: GameType) -> impl Iterator<Item = &dyn Rule> {
        let mode = self.modes.get(&game_type);
        mode.into_iter().flat_map(|mode| &mode.rules).chain(&self.added).map(|rule| &**rule)
    }
}

/// A game type.
#[non_exhaustive]
pub struct Mode {
    /// What maps call it in their `gametype` keys.
    pub name: &'static str,
    /// How it is played: what players start with, what scores, and when it ends.
    pub rules: Vec<Box<dyn Rule>>,
}

impl Mode {
    /// Adds a rule to this game type alone. Its hooks run after those that the type already has.
    pub fn with(&mut self, rule: impl Rule) -> &mut Self {
        self.rules.push(Box::new(rule));
        self
    }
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
        rules.arms.remove(&Weapon::PROX_LAUNCHER);
        rules.holdables.remove(&Holdable::KAMIKAZE);
        for dead in ["weapon_prox_launcher", "ammo_mines", "holdable_kamikaze", "team_CTF_redflag"] {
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
