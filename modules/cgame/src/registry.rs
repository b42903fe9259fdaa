//! The tables that a mod adds to.

use std::collections::BTreeMap;

use harena_shared::{EntityKind, Event, Items, MeansOfDeath, Weapon, Weapons};

use crate::events::{Obituary, Reaction};
use crate::weapons::WeaponLook;
use crate::{Command, CommandHandler, commands, entities, events, hud, messages, weapons};

/// What the stage does for each thing that a server can send. The default holds the stock rows, and whatever
/// has no row is ignored.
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
            hud: hud::STOCK.to_vec(),
            commands: commands::STOCK.iter().copied().collect(),
            messages: messages::STOCK.iter().copied().collect(),
        }
    }
}

impl Registry {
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
        assert_eq!(registry.commands.len(), commands::STOCK.len());
    }
}
