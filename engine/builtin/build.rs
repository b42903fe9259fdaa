//! Derives `KEY` from the source of this crate and of the engine's crates that it uses.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

fn main() {
    let manifest = include_str!("Cargo.toml");
    let lines = manifest.lines().take_while(|&line| line != "[dev-dependencies]");
    let used = lines.filter_map(|line| line.strip_prefix("harena-")?.split(['.', ' ']).next());
    let mut hasher = DefaultHasher::new();
    manifest.hash(&mut hasher);
    for folder in used.map(|name| format!("../{name}/src")).chain(["src".to_owned()]) {
        println!("cargo::rerun-if-changed={folder}");
        digest(Path::new(&folder), &mut hasher);
    }
    println!("cargo::rustc-env=HARENA_BUILTIN_KEY={}-{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish());
}

fn digest(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut entries: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries.iter().for_each(|entry| digest(entry, hasher));
}
