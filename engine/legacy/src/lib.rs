//! The front end for QVMs and C mods: Quake III's numbered traps and structs, as calls of the host traits.
//!
//! A legacy module is a core WebAssembly module that exports `memory` and `vmMain` and imports
//! `env.syscall(number, address of the arguments)`. A QVM is translated into one first. It runs in the same
//! sandbox as a component, and reaches the same services.
//!
//! Every address, length, index and handle from a module is checked here. This crate knows no server or
//! client.

mod cgame;
mod game;
mod journal;
mod layout;
mod media;
mod memory;
mod module;
mod scripts;
mod shared;
mod trap;
mod ui;

pub use cgame::LegacyCgame;
pub use game::LegacyGame;
use harena_console::ModuleKind;
use harena_vm::{CgameModule, GameModule, LoadError, Recording, Replayed, Runtime, Source, UiModule};
pub use ui::LegacyUi;

/// Loads the file `name`, a module of any form, as the engine would, and runs none of its exports.
pub fn check(runtime: &Runtime, kind: ModuleKind, name: &str, bytes: Vec<u8>) -> Result<(), LoadError> {
    try_out(runtime, &Source::new(kind, name.to_owned(), bytes))
}

/// Does as [`check`] does, with whatever permissions `source` has.
pub fn try_out(runtime: &Runtime, source: &Source) -> Result<(), LoadError> {
    match (source.kind(), source.is_legacy()) {
        (ModuleKind::Game, false) => GameModule::load(runtime, source).map(drop),
        (ModuleKind::Cgame, false) => CgameModule::load(runtime, source).map(drop),
        (ModuleKind::Ui, false) => UiModule::load(runtime, source).map(drop),
        (ModuleKind::Game, true) => LegacyGame::load(runtime, source).map(drop),
        (ModuleKind::Cgame, true) => LegacyCgame::load(runtime, source).map(drop),
        (ModuleKind::Ui, true) => LegacyUi::load(runtime, source).map(drop),
    }
}

/// Replays a recording of a game of any form, with its own module or with `other` code, as fast as it will go.
/// `print` gets what the module prints, made safe for a terminal.
///
/// The module is compiled and limited as any mod is, and reaches nothing but the recording.
pub fn replay(
    runtime: &Runtime,
    recording: &Recording<'_>,
    other: Option<Source>,
    print: &mut dyn FnMut(&str),
) -> Result<Replayed, LoadError> {
    match recording.module.is_legacy() {
        true => recording.replay::<LegacyGame>(runtime, other.as_ref(), print),
        false => recording.replay::<GameModule>(runtime, other.as_ref(), print),
    }
}
