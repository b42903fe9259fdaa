//! The stock pages.

mod choices;
mod connecting;
mod credits;
mod demos;
mod dialog;
mod game_data;
mod in_game;
mod ladder;
mod main_menu;
mod mods;
mod podium;
mod saves;
mod server_info;
mod servers;
mod settings;
mod skirmish;
mod welcome;
mod wordmark;

use harena_sdk::console::CommandError;
use harena_sdk::graphics::Rect;
use harena_sdk::{console, set_cvar, warn};

pub use choices::{Choices, Outcome};
pub use connecting::show_joining;
pub use credits::Credits;
pub use demos::{Cinematics, DemoBar, Demos};
pub use dialog::Dialog;
pub use game_data::GameData;
pub use in_game::{AddBots, InGameMenu, RemoveBots, Teams, team_orders, votes};
pub use ladder::Ladder;
pub use main_menu::MainMenu;
pub use mods::Mods;
pub use podium::Podium;
pub use saves::Saves;
pub use server_info::ServerInfo;
pub use servers::JoinServer;
pub use settings::{Settings, VideoTrial};
pub use skirmish::Skirmish;
pub use welcome::Welcome;

use crate::toolkit::{Frame, Layout};
use crate::{Action, Entry, Transition};

/// Lists entries down `column`, and does what the player chooses.
fn list(frame: &mut Frame, mut column: Rect, pitch: f32, entries: &[&Entry]) -> Option<Transition> {
    let mut chosen = None;
    for entry in entries {
        if frame.entry(column.cut_top(pitch).inset(0.0, 1.0), entry.label) {
            chosen = Some(entry.action);
        }
    }
    chosen.map(Action::perform)
}

/// Queues console commands. A refusal is printed as a warning.
pub fn run(commands: &str) {
    queued(console::run(&format!("{commands}\n")));
}

/// Prints a warning if a command was refused.
fn queued(outcome: Result<(), CommandError>) {
    if let Err(error) = outcome {
        warn!("the menu cannot run a command: {}", error.reason());
    }
}

/// Sets a cvar. A refusal is printed as a warning.
pub fn set(name: &str, value: impl ToString) {
    if let Err(error) = set_cvar(name, &value.to_string()) {
        warn!("the menu cannot set {name}: {}", error.reason());
    }
}

/// What a queued command changes can be read after this many frames.
const SETTLING_FRAMES: u8 = 3;

/// Counts drawn frames down, and returns whether the last has just come.
fn is_due(frame: &Frame, frames: &mut Option<u8>) -> bool {
    let is_due = frame.canvas.is_drawing() && *frames == Some(0);
    if frame.canvas.is_drawing() {
        *frames = frames.and_then(|left| left.checked_sub(1));
    }
    is_due
}
