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
mod scenery;
mod state;
mod ui;
mod version;

pub use cgame::CgameModule;
pub use game::GameModule;
pub use ui::UiModule;
