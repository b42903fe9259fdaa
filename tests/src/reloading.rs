//! Hot reload, saves, recordings and the tools that look inside a module.

mod client;
mod hot;
mod probes;
pub mod replays;
mod saves;

use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::arena::Arena;
use crate::home::Home;
use crate::mods;

pub const GAME: &str = "mod/vm/qagame.wasm";

/// `module` with some text replaced by other text of the same length, wherever it stands.
fn edited(mut module: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    let places: Vec<_> = (0..module.len()).filter(|&at| module[at..].starts_with(old.as_bytes())).collect();
    assert!(!places.is_empty(), "the module has no {old}");
    places.into_iter().for_each(|at| module[at..][..old.len()].copy_from_slice(new.as_bytes()));
    module
}

fn tally() -> Vec<u8> {
    mods::component("tally")
}

/// A mod whose game is `module`, on a small map.
fn start(module: impl AsRef<[u8]>, arguments: &str) -> Arena {
    Arena::start(Home::default().with(GAME, module), &format!("+set fs_game mod {arguments} +devmap oa_dm1"))
}

/// What the console prints for `command`.
pub fn output(arena: &mut Arena, command: &str) -> String {
    arena.take_console();
    arena.operate(command);
    arena.take_console()
}

/// Repeats `is_done`, which waits for another thread, until it holds.
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(600), "it never ended");
        thread::sleep(Duration::from_millis(2));
    }
}

/// Replaces the game's file and reloads it, with no time passing. Returns what the console prints.
pub fn reload(arena: &mut Arena, module: impl AsRef<[u8]>) -> String {
    fs::write(arena.home.path(GAME), module).unwrap();
    arena.take_console();
    arena.operate("vm_reload");
    wait_until(|| {
        arena.host.frame(0);
        !arena.host.server.is_reloading(&arena.host.common)
    });
    arena.take_console()
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "no \"{piece}\" in:\n{text}"));
}
