//! QVMs and C mods.

mod bots;
mod client;
mod client_traps;
mod game;
mod traps;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::home;

/// One of OpenArena 0.8.8's own modules, `qagame`, `cgame` or `ui`, built from its C source.
pub(crate) fn openarena(name: &str) -> Vec<u8> {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| build(&fetched("openarena-source"), "openarena"));
    module(&BUILT, name)
}

/// A module of one of the C mods in `tests/mods`.
pub(crate) fn c_mod(folder: &str, name: &str) -> Vec<u8> {
    module(&build(&Path::new(env!("CARGO_MANIFEST_DIR")).join("mods").join(folder), folder), name)
}

/// Something that `cargo xtask test` has put in the target folder.
fn fetched(name: &str) -> PathBuf {
    let path = home::target_folder().with_file_name(name);
    assert!(path.exists(), "{} is missing; `cargo xtask source` fetches it", path.display());
    path
}

fn build(source: &Path, name: &str) -> PathBuf {
    let out = home::target_folder().with_file_name("c-mods").join(name);
    harena_mod::build(source, &out, &|_| {}).unwrap_or_else(|error| panic!("{error:#}"));
    out
}

fn module(built: &Path, name: &str) -> Vec<u8> {
    fs::read(built.join("vm").join(name).with_extension("wasm")).unwrap()
}
