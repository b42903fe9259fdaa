//! The tables that the menus are made from, which a mod adds to.

use harena_shared::{GameType, Team};

use crate::options::{self, Binding, Mode, Rule, Section};
use crate::pages::{
    self, AddBots, Cinematics, Credits, Demos, Dialog, GameData, InGameMenu, JoinServer, Ladder, MainMenu,
    Mods, RemoveBots, Saves, ServerInfo, Settings, Skirmish, Teams,
};
use crate::server::{self, Player};
use crate::{Page, Transition, memory};

/// A change to the stock menus. Export it as `Menus<YourMod>`.
pub trait Mod: 'static {
    /// Changes the stock tables, each time the menus start.
    fn extend(registry: &mut Registry);
}

/// The menus with no changes.
pub struct Stock;

impl Mod for Stock {
    fn extend(_: &mut Registry) {}
}

/// What the menus are made from. The default holds the stock tables and pages.
#[non_exhaustive]
pub struct Registry {
    /// The entries of the main menu, from the top.
    pub main: Vec<Entry>,
    /// Those of the menu that Escape opens in a match.
    pub in_game: Vec<Entry>,
    /// The tabs of the settings, after those for the player and the keys.
    pub settings: Vec<Section>,
    /// What keys can be bound to.
    pub bindings: Vec<Binding>,
    /// The game types; never empty.
    pub modes: Vec<Mode>,
    /// What a skirmish can change about them.
    pub rules: Vec<Rule>,
    /// Makes the main menu from its entries.
    pub main_page: fn(Vec<Entry>) -> Box<dyn Page>,
    /// Makes the menu of a match from its entries.
    pub in_game_page: fn(Vec<Entry>) -> Box<dyn Page>,
}

impl Default for Registry {
    fn default() -> Self {
        use Action::{Build, Open, Resume, Run};
        let when = |shown, label, action| Entry { label, shown, action };
        let settings = Entry::new("Settings", Build(|registry| Box::new(Settings::load(registry))));
        let load = Entry::new("Load game", Open(|| Box::new(Saves::to_load())));
        let full_game = when(|it| it.is_built_in, GameData::OFFER, Open(|| Box::new(GameData::load())));
        let quit = || {
            Box::new(Dialog::confirm("Quit", "Leave the match and quit?", "Quit", || pages::run("quit"))) as _
        };
        Self {
            main: vec![
                Entry::new(Ladder::TITLE, Build(|registry| Box::new(Ladder::load(registry)))),
                Entry::new("Skirmish", Build(|registry| Box::new(Skirmish::load(registry)))),
                Entry::new(JoinServer::TITLE, Build(|registry| Box::new(JoinServer::load(registry)))),
                Entry::new("Host a match", Build(|registry| Box::new(Skirmish::load(registry).hosting()))),
                full_game,
                load,
                Entry::new(Demos::TITLE, Open(|| Box::new(Demos::load()))),
                Entry::new(Cinematics::TITLE, Open(|| Box::new(Cinematics::load()))),
                Entry::new("Mods", Open(|| Box::new(Mods::load()))),
                settings,
                Entry::new("Credits", Open(|| Box::new(Credits))),
                Entry::new("Quit", Run("quit")),
            ],
            in_game: vec![
                Entry::new("Resume", Resume),
                full_game,
                when(|it| it.has_teams, "Team", Open(|| Box::new(Teams))),
                when(|it| !it.has_teams && it.spectating, "Join the match", Run("team free")),
                when(|it| !it.has_teams && !it.spectating && !it.is_solo, "Spectate", Run("team spectator")),
                when(|it| it.has_teams && !it.spectating, "Team orders", Build(pages::team_orders)),
                when(|it| it.hosting && !it.is_solo, "Add bots", Open(|| Box::new(AddBots::load()))),
                when(|it| it.hosting && !it.is_solo, "Remove bots", Open(|| Box::new(RemoveBots::default()))),
                when(|it| it.may_vote, "Vote", Build(pages::votes)),
                Entry::new("Server info", Build(|registry| Box::new(ServerInfo::of_match(registry)))),
                when(|it| it.hosting, "Save game", Open(|| Box::new(Saves::to_save()))),
                Entry { shown: |it| it.hosting, ..load },
                settings,
                when(|it| it.hosting, "Restart match", Run("map_restart 0")),
                Entry::new("Leave match", Run("disconnect")),
                Entry::new("Quit", Open(quit)),
            ],
            settings: options::sections(),
            bindings: options::BINDINGS.into(),
            modes: options::MODES.into(),
            rules: options::RULES.into(),
            main_page: |entries| Box::new(MainMenu::load(entries)),
            in_game_page: |entries| Box::new(InGameMenu::load(entries)),
        }
    }
}

impl Registry {
    /// The settings on the tab with this title.
    pub fn section(&mut self, title: &str) -> Option<&mut Vec<options::Setting>> {
        self.settings.iter_mut().find(|section| section.title == title).map(|section| &mut section.settings)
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
#[non_exhaustive]
pub struct Situation {
    /// The match runs on this machine.
    pub hosting: bool,
    /// The player watches the match.
    pub spectating: bool,
    /// Red plays blue.
    pub has_teams: bool,
    /// It is a match of the single-player game.
    pub is_solo: bool,
    /// The server takes votes.
    pub may_vote: bool,
    /// No game data is installed, and the engine's own arena stands in.
    pub is_built_in: bool,
}

impl Situation {
    /// Where the player stands in the match that is running.
    pub fn in_match() -> Self {
        let rules = server::rules();
        let game_type = GameType(rules.integer("g_gametype"));
        let is_solo = game_type == GameType::SINGLE_PLAYER;
        Self {
            hosting: memory::number("sv_running") != 0,
            spectating: Player::own().is_some_and(|own| own.team == Team::Spectator),
            has_teams: game_type.has_teams(),
            is_solo,
            may_vote: !is_solo && rules.get("g_allowVote") != Some("0"),
            ..Self::at_menu()
        }
    }

    /// Where the player stands with no match.
    pub fn at_menu() -> Self {
        Self { is_built_in: memory::number("fs_builtin") != 0, ..Self::default() }
    }
}

/// What choosing an entry does.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Action {
    /// Goes back to the match.
    Resume,
    /// Runs console commands, and goes back to any match to see what they do.
    Run(&'static str),
    /// Opens a page.
    Open(fn() -> Box<dyn Page>),
    /// Opens a page that is made from the tables.
    Build(fn(&Registry) -> Box<dyn Page>),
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
            Self::Build(page) => Transition::Build(page),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watching_guest_can_join_but_not_run_the_server() {
        let guest = Situation { spectating: true, ..Situation::default() };
        let shown = Registry::default().in_game.into_iter().filter(|entry| (entry.shown)(guest));
        let labels: Vec<_> = shown.map(|entry| entry.label).collect();
        assert_eq!(labels, ["Resume", "Join the match", "Server info", "Settings", "Leave match", "Quit"]);
    }
}
