//! Mods, demos, saved games and other engines' configs.
//!
//! Each list is read from the disk, so keep it while it is shown. A choice is carried out after the running call
//! has returned; if it fails then, [`Ui::show_error`](super::Ui::show_error) says why.

use crate::bindings::catalog;
pub use crate::bindings::catalog::{
    Demo, ForeignConfig, ImportStatus, Imported, InstalledMod, Permission, SavedGame,
};
use crate::console::{self, CommandError};
use crate::text::quote;

/// The base game, and then the mods by folder.
pub fn mods() -> Vec<InstalledMod> {
    catalog::mods()
}

/// The demos that can be played, the newest first.
pub fn demos() -> Vec<Demo> {
    catalog::demos()
}

/// This mod's saved games, the newest first.
pub fn saved_games() -> Vec<SavedGame> {
    catalog::saved_games()
}

/// Saves the local match as `name`, in place of any other of that name.
pub fn save_game(name: &str) -> Result<(), CommandError> {
    run("savegame", name)
}

/// The configs in the usual folders of OpenArena and Quake III, the newest first.
pub fn foreign_configs() -> Vec<ForeignConfig> {
    catalog::foreign_configs()
}

/// How the latest [`ForeignConfig::ask_to_import`] has gone. It is cheap enough for every frame.
pub fn import_status() -> ImportStatus {
    catalog::current_import()
}

impl InstalledMod {
    /// Leaves any match, and changes to this game. Its own ui takes over.
    pub fn start(&self) -> Result<(), CommandError> {
        run("game_restart", &self.folder)
    }

    /// Has the engine ask the player to grant what it lacks. The ui is not drawn until that is answered.
    pub fn ask_to_permit(&self) -> Result<(), CommandError> {
        run("permit", &self.folder)
    }
}

impl Demo {
    /// Leaves any match, and plays it.
    pub fn play(&self) -> Result<(), CommandError> {
        run("demo", &self.name)
    }
}

impl SavedGame {
    /// Carries on from it.
    pub fn load(&self) -> Result<(), CommandError> {
        run("loadgame", &self.name)
    }
}

impl ForeignConfig {
    /// Has the engine ask the player whether to take over its binds and settings. The file is left as it is.
    pub fn ask_to_import(&self) -> Result<(), CommandError> {
        run("importconfig", &self.number.to_string())
    }
}

fn run(command: &str, argument: &str) -> Result<(), CommandError> {
    console::run(&format!("{command} {}\n", quote(argument)))
}
