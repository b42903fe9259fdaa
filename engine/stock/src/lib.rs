//! The stock modules, built from source and embedded.
//!
//! Only the binaries depend on this crate, so a change to a module recompiles nothing else of the engine.

use harena_vm::StockModules;

/// The game, cgame and ui in `modules/`, as components.
pub static MODULES: StockModules = StockModules {
    game: include_bytes!(concat!(env!("OUT_DIR"), "/qagame.wasm")),
    cgame: include_bytes!(concat!(env!("OUT_DIR"), "/cgame.wasm")),
    ui: include_bytes!(concat!(env!("OUT_DIR"), "/ui.wasm")),
};
