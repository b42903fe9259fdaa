//! The stock modules beside OpenArena's own, and the real server under other people's tools.

mod game_types;
mod hud;
mod log;
mod prediction;
pub(crate) mod program;
mod tools;

use crate::home::Home;

/// A home whose folder `mod` has this game, and so the stock cgame and ui.
fn home_with_game(module: Vec<u8>) -> Home {
    Home::default().with("mod/vm/qagame.wasm", module)
}
