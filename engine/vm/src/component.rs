//! The front end for components: WIT imports turned into calls of the host traits.
//!
//! Each import checks, converts and delegates. What a check refuses traps the module, with the
//! import's name in the cause.

mod audio;
mod bindings;
mod cgame;
mod cinema;
mod common;
mod game;
mod geometry;
mod graphics;
mod instance;
mod keys;
mod linker;
mod precompiler;
mod scenery;
mod state;
mod ui;
mod version;
mod words;

pub use cgame::CgameModule;
pub use game::GameModule;
pub use ui::UiModule;

use crate::host::{Checked, Violation};

/// Checks that a `count` of some `things` in one call is within their `limit`.
fn at_most(limit: usize, things: &str, count: usize) -> Checked {
    if count <= limit { Ok(()) } else { Err(Violation(format!("{count} {things} are more than {limit}"))) }
}
