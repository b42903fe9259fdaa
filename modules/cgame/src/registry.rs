//! The tables that a mod adds to.

use std::collections::BTreeMap;

use harena_shared::{EntityKind, Event, GameType, Items, MeansOfDeath, Weapon, Weapons};

use crate::events::{Obituary, Reaction};
use crate::weapons::WeaponLook;
use crate::{
    Asset, Command, CommandHandler, Stage, commands, controls, effects, entities, events, hud, loading,
    messages, weapons,
};

/// What the stage does for each thing that a server can send. The default holds the stock rows, and whatever
/// has no row is ignored.
#[non_exhaustive]
pub struct Registry {
    /// The items, which must be the game's.
    pub items: Items,
    /// The weapons, which must be the game's.
    pub weapons: Weapons,
    /// How each weapon looks and sounds.
    pub looks: BTreeMap<Weapon, WeaponLook>,
    /// What each event does.
    pub events: BTreeMap<Event, Reaction>,
    /// How each kind of entity is drawn. A kind listed here is never taken for an event.
    pub entities: BTreeMap<EntityKind, entities::Painter>,
    /// How each death is reported.
    pub obituaries: BTreeMap<MeansOfDeath, Obituary>,
    /// What runs in each frame once the entities are in the scene, to add more to it.
    pub each_frame: Vec<fn(&mut Stage)>,
    /// What is loaded behind the loading screen, beside what the items, players and map name.
    pub assets: Vec<Asset>,
    /// What the loading screen calls each game type.
    pub game_types: BTreeMap<GameType, &'static str>,
    /// The parts of the HUD, from back to front.
    pub hud: Vec<hud::Element>,
    /// Console commands, by their names in lower case.
    pub commands: BTreeMap<&'static str, Command>,
    /// Commands from the game, by their names in lower case.
    pub messages: BTreeMap<&'static str, CommandHandler>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            items: Items::default(),
            weapons: Weapons::default(),
            looks: weapons::STOCK.iter().copied().collect(),
            events: events::STOCK.iter().copied().collect(),
            entities: entities::STOCK.iter().copied().collect(),
            obituaries: events::OBITUARIES.iter().copied().collect(),
            each_frame: Vec::new(),
            assets: loading::stock_assets().chain(effects::assets()).collect(),
            game_types: (0..).map(GameType).zip(loading::GAME_TYPES).collect(),
            hud: hud::STOCK.to_vec(),
            commands: commands::STOCK.iter().chain(controls::COMMANDS).copied().collect(),
            messages: messages::STOCK.iter().copied().collect(),
        }
    }
}

impl Registry {
    /// Takes an element out of the HUD, and returns it.
    ///
    /// # Panics
    /// If there is none of that name.
    pub fn remove_hud(&mut self, name: &str) -> hud::Element {
        let Some(place) = self.hud.iter().position(|element| element.name == name) else {
            let names: Vec<_> = self.hud.iter().map(|element| element.name).collect();
            panic!("the HUD has no element {name}, only {}", names.join(", "));
        };
        self.hud.remove(place)
    }

    /// How `weapon` looks and sounds; plain, if it has no row.
    pub fn look(&self, weapon: Weapon) -> WeaponLook {
        self.looks.get(&weapon).copied().unwrap_or(WeaponLook::PLAIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stock_weapon_has_a_look() {
        let registry = Registry::default();
        let weapons: Vec<_> = registry.weapons.iter().map(|(weapon, _)| weapon).collect();
        assert_eq!(weapons, registry.looks.keys().copied().collect::<Vec<_>>());
    }

    #[test]
    fn no_stock_row_hides_another() {
        let registry = Registry::default();
        assert_eq!(registry.events.len(), events::STOCK.len());
        assert_eq!(registry.obituaries.len(), events::OBITUARIES.len());
        assert_eq!(registry.commands.len(), commands::STOCK.len() + controls::COMMANDS.len());
    }
}
