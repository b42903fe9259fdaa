//! Builds, translates and checks mods: the work behind the `harena-mod` command.
//!
//! [`build`] compiles a Quake III mod's C source to the legacy interface. This crate never runs a module,
//! and knows no server or client.

mod build;
mod files;

use std::path::Path;

use anyhow::Result;
use harena_console::ModuleKind;

pub use build::{Built, DEFAULT_OUTPUT, Progress, build};

const KINDS: [ModuleKind; 3] = [ModuleKind::Game, ModuleKind::Cgame, ModuleKind::Ui];

/// Makes the component `out` from a core module that was built with the Rust SDK.
pub fn wrap(core: &Path, out: &Path) -> Result<()> {
    files::write(out, &harena_module_build::wrap(core)?)
}

/// What the engine calls a module's file, without the extension.
fn file_stem(kind: ModuleKind) -> &'static str {
    match kind {
        ModuleKind::Game => "qagame",
        ModuleKind::Cgame => "cgame",
        ModuleKind::Ui => "ui",
    }
}
