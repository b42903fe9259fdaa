//! The entries of the two first pages, which a mod adds to.

use crate::pages::{self, AddBots, InGameMenu, JoinServer, MainMenu, MapPicker, RemoveBots, Settings};
use crate::{Page, Transition};

/// A change to the stock menus. Export it as `Menus<YourMod>`.
pub trait Mod: 'static {
    /// Changes the stock entries, each time the menus start.
    fn extend(registry: &mut Registry);
}

/// The menus with no changes.
pub struct Stock;

impl Mod for Stock {
    fn extend(_: &mut Registry) {}
}

/// Where the menus begin. The default holds the stock entries and pages.
pub struct Registry {
    /// The entries of the main menu, from the top.
    pub main: Vec<Entry>,
    /// Those of the menu that Escape opens in a match.
    pub in_game: Vec<Entry>,
    /// Makes the main menu from its entries.
    pub main_page: fn(Vec<Entry>) -> Box<dyn Page>,
    /// Makes the menu of a match from its entries.
    pub in_game_page: fn(Vec<Entry>) -> Box<dyn Page>,
}

impl Default for Registry {
    fn default() -> Self {
        use Action::{Open, Resume, Run};
        let when = |shown, label, action| Entry { label, shown, action };
        Self {
            main: vec![
                Entry::new("Play", Open(|| Box::new(MapPicker::load()))),
                Entry::new("Join a server", Open(|| Box::new(JoinServer::load()))),
                Entry::new("Settings", Open(|| Box::new(Settings::load()))),
                Entry::new("Quit", Run("quit")),
            ],
            in_game: vec![
                Entry::new("Resume", Resume),
                when(|player| player.spectating != Some(false), "Join the match", Run("team free")),
                when(|player| player.spectating != Some(true), "Spectate", Run("team spectator")),
                when(|player| player.hosting, "Add bots", Open(|| Box::new(AddBots::load()))),
                when(|player| player.hosting, "Remove bots", Open(|| Box::new(RemoveBots::default()))),
                Entry::new("Settings", Open(|| Box::new(Settings::load()))),
                when(|player| player.hosting, "Restart match", Run("map_restart 0")),
                Entry::new("Leave match", Run("disconnect")),
                Entry::new("Quit", Run("quit")),
            ],
            main_page: |entries| Box::new(MainMenu::load(entries)),
            in_game_page: |entries| Box::new(InGameMenu::load(entries)),
        }
    }
}

/// One line of a menu.
#[derive(Clone, Copy)]
pub struct Entry {
    /// What it says.
    pub label: &'static str,
    /// Whether it is listed.
    pub shown: fn(Situation) -> bool,
    /// What choosing it does.
    pub action: Action,
}

impl Entry {
    /// One that is always listed.
    pub const fn new(label: &'static str, action: Action) -> Self {
        Self { label, shown: |_| true, action }
    }
}

/// Where the player stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Situation {
    /// The match runs on this machine.
    pub hosting: bool,
    /// Whether the player watches the match, if that can be told.
    pub spectating: Option<bool>,
}

/// What choosing an entry does.
#[derive(Clone, Copy)]
pub enum Action {
    /// Goes back to the match.
    Resume,
    /// Runs console commands, and goes back to any match to see what they do.
    Run(&'static str),
    /// Opens a page.
    Open(fn() -> Box<dyn Page>),
}

impl Action {
    /// Does it, and says where that leads.
    pub fn perform(self) -> Transition {
        match self {
            Self::Resume => Transition::Close,
            Self::Run(commands) => {
                pages::run(commands);
                Transition::Close
            }
            Self::Open(page) => Transition::Open(page()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watching_guest_can_join_but_not_run_the_server() {
        let guest = Situation { hosting: false, spectating: Some(true) };
        let shown = Registry::default().in_game.into_iter().filter(|entry| (entry.shown)(guest));
        let labels: Vec<_> = shown.map(|entry| entry.label).collect();
        assert_eq!(labels, ["Resume", "Join the match", "Settings", "Leave match", "Quit"]);
    }
}
