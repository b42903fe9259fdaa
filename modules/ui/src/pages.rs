//! The stock pages.

mod bots;
mod connecting;
mod error;
mod in_game;
mod main_menu;
mod picker;
mod servers;
mod settings;
mod wordmark;

use harena_sdk::graphics::Rect;
use harena_sdk::{console, set_cvar, warn};

pub use bots::{AddBots, RemoveBots};
pub use connecting::draw_connecting;
pub use error::ErrorDialog;
pub use in_game::InGameMenu;
pub use main_menu::MainMenu;
pub use picker::MapPicker;
pub use servers::JoinServer;
pub use settings::Settings;

use crate::toolkit::{Frame, Layout, theme};
use crate::{Action, Entry, Transition};

/// Lists entries down `column`, and does what the player chooses.
fn list(frame: &mut Frame, mut column: Rect, pitch: f32, entries: &[&Entry]) -> Option<Transition> {
    let mut chosen = None;
    for entry in entries {
        if frame.entry(column.row(pitch - theme::GAP), entry.label) {
            chosen = Some(entry.action);
        }
    }
    chosen.map(Action::perform)
}

/// Queues console commands. A refusal is printed as a warning.
pub fn run(commands: &str) {
    if let Err(error) = console::run(&format!("{commands}\n")) {
        warn!("the menu cannot run {commands}: {}", error.reason());
    }
}

/// Sets a cvar. A refusal is printed as a warning.
pub fn set(name: &str, value: impl ToString) {
    if let Err(error) = set_cvar(name, &value.to_string()) {
        warn!("the menu cannot set {name}: {}", error.reason());
    }
}
