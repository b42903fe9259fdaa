//! Builds, translates and checks mods: the work behind the `harena-mod` command.
//!
//! [`build`] compiles a Quake III mod's C source to the legacy interface, [`translate`] does the same for
//! its bytecode, and a [`Checker`] says whether the engine would load a mod and what it asks for. This
//! crate never calls a module, and knows no server or client.

mod build;
mod check;
mod files;
mod translate;

use std::path::Path;

use anyhow::Result;
use harena_common::module_stem as file_stem;
use harena_console::ModuleKind;

pub use build::{Built, DEFAULT_OUTPUT, Progress, build};
pub use check::{Checked, CheckedMod, Checker};
pub use translate::translate;

const KINDS: [ModuleKind; 3] = ModuleKind::ALL;

/// Makes the component `out` from a core module that was built with the Rust SDK.
pub fn wrap(core: &Path, out: &Path) -> Result<()> {
    files::write(out, &harena_module_build::wrap(core)?)
}
