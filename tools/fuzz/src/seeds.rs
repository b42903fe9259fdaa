//! First inputs, which each target makes for itself as it starts.

use std::fs;
use std::path::PathBuf;

use harena_vfs::{Roots, Vfs};

/// Writes the seeds into the folder that `HARENA_FUZZ_SEEDS` names, if it is set.
pub fn plant(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = std::env::var_os("HARENA_FUZZ_SEEDS").map(PathBuf::from) else { return };
    for (index, seed) in seeds().iter().enumerate() {
        fs::write(folder.join(format!("seed-{index}")), seed).expect("the corpus folder cannot be written");
    }
}

/// The `count` smallest of OpenArena's installed files below `folder` whose names end in `extension`.
pub fn installed(folder: &str, extension: &str, count: usize) -> Vec<Vec<u8>> {
    let install = harena_vfs::find_install().expect("OpenArena's data is not installed");
    let base_game = harena_vfs::BASE_GAME.to_owned();
    let vfs = Vfs::open(&Roots { home: install.clone(), install, base_game, game: None });
    let (mut folders, mut paths) = (vec![folder.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        let list =
            |extension| vfs.list(&folder, extension).into_iter().map(|name| format!("{folder}/{name}"));
        paths.extend(list(extension));
        folders.extend(list("/"));
    }
    paths.sort();
    paths.dedup();
    let mut files: Vec<_> = paths.iter().filter_map(|path| vfs.read(path).ok()).collect();
    assert!(!files.is_empty(), "OpenArena's data has no {extension} file in {folder}");
    files.sort_by_key(Vec::len);
    files.dedup();
    files.truncate(count);
    files
}

/// `bytes` after their length, as [`Input::counted`](crate::Input::counted) reads them.
pub fn counted(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u16).to_le_bytes(), bytes].concat()
}

/// Little-endian words.
pub fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Bytes with no pattern, the same each time, to start a target whose input is a series of choices.
pub fn noise(seed: u32, length: usize) -> Vec<u8> {
    let next = |state: &u32| Some(state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
    std::iter::successors(Some(seed), next).skip(2).map(|state| (state >> 24) as u8).take(length).collect()
}
