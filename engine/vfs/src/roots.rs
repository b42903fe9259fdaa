//! From two root folders and a game's name to the folders and paks to search.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use harena_formats::text;

use crate::download::DOWNLOADS;
use crate::listed::parse_stored_name;
use crate::{ServerPaks, holds_game, is_game_name, loose};

/// How much of a mod's `description.txt` is read, in bytes.
const MAX_DESCRIPTION: u64 = 256;

/// The folder in a home that holds the homes of a fleet's matches.
pub(crate) const MATCHES: &str = "matches";

/// What a search path is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roots {
    /// The folder that holds the installed game folders. It is never written to.
    pub install: PathBuf,
    /// The folder that holds the user's own game folders.
    pub home: PathBuf,
    /// The base game's folder name.
    pub base_game: String,
    /// The folder name of the mod, if one is chosen.
    pub game: Option<String>,
}

/// A mod that could be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mod {
    /// Its folder name.
    pub name: String,
    /// The first line of its `description.txt`, or else its name.
    pub description: String,
}

/// A game folder as it stood at one moment. Two equal ones give the same search path.
#[derive(PartialEq, Eq)]
pub(crate) struct GameFolder {
    pub path: PathBuf,
    pub game: String,
    pub in_home: bool,
    pub is_stock: bool,
    /// If so, only its paks are read, and it holds only those that a server lists.
    pub is_download: bool,
    /// Highest priority first.
    pub paks: Vec<PakEntry>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum PakEntry {
    File { path: PathBuf, size_and_time: Option<(u64, SystemTime)> },
    Folder(PathBuf),
}

impl Roots {
    /// The folder name of the mod, or else of the base game.
    pub fn current_game(&self) -> &str {
        self.game.as_deref().unwrap_or(&self.base_game)
    }

    /// The roots of a search path with nothing on it but the folders of `game`.
    pub fn only(&self, game: &str) -> Self {
        Self { base_game: game.to_owned(), game: None, ..self.clone() }
    }

    /// Whether either root has a folder named `game`.
    pub fn has_game(&self, game: &str) -> bool {
        is_game_name(game) && [&self.home, &self.install].iter().any(|root| loose::child(root, game).is_dir())
    }

    /// Whether any of the paks that `server` lists has been downloaded for `game`.
    pub fn has_downloads(&self, game: &str, server: &ServerPaks) -> bool {
        is_game_name(game) && !listed_paks_in(&self.downloads(game), server).is_empty()
    }

    /// The folder of the paks that have been downloaded for `game`.
    pub(crate) fn downloads(&self, game: &str) -> PathBuf {
        loose::child(&loose::child(&self.home, DOWNLOADS), game)
    }

    /// The game folders, highest priority first: mod over base game, then downloads, home, the home that
    /// is `shared` with other matches, and install.
    pub(crate) fn scan(&self, server: Option<&ServerPaks>, shared: Option<&PathBuf>) -> Vec<GameFolder> {
        let mut folders: Vec<GameFolder> = Vec::new();
        for game in self.game.iter().chain([&self.base_game]).filter(|game| is_game_name(game)) {
            if let Some(server) = server {
                let path = self.downloads(game);
                folders.push(GameFolder {
                    paks: listed_paks_in(&path, server),
                    path,
                    game: game.clone(),
                    in_home: true,
                    is_stock: false,
                    is_download: true,
                });
            }
            for root in [&self.home].into_iter().chain(shared).chain([&self.install]) {
                let path = loose::child(root, game);
                if folders.iter().all(|folder| folder.path != path) {
                    folders.push(GameFolder {
                        paks: paks_in(&path),
                        path,
                        game: game.clone(),
                        in_home: *root == self.home,
                        is_stock: *root == self.install && game.eq_ignore_ascii_case(&self.base_game),
                        is_download: false,
                    });
                }
            }
        }
        folders
    }

    pub(crate) fn mods(&self) -> Vec<Mod> {
        let mut mods = BTreeMap::new();
        for root in [&self.home, &self.install] {
            for loose::Entry { name, path } in loose::entries(root).unwrap_or_default() {
                let has_content = holds_game(root, &name) || loose::child(&path, "vm").is_dir();
                if has_content && is_game_name(&name) && !name.eq_ignore_ascii_case(&self.base_game) {
                    let description = description(&path).unwrap_or_else(|| name.clone());
                    mods.entry(name.to_ascii_lowercase()).or_insert(Mod { name, description });
                }
            }
        }
        mods.into_values().collect()
    }
}

fn paks_in(folder: &Path) -> Vec<PakEntry> {
    // Archives made on macOS leave a `._` companion beside each file.
    let entries =
        loose::entries(folder).unwrap_or_default().into_iter().filter(|e| !e.name.starts_with("._"));
    let paks = entries.rev().filter_map(|entry| {
        if entry.has_suffix(".pk3") {
            let size_and_time = entry.path.metadata().and_then(|m| Ok((m.len(), m.modified()?))).ok();
            Some(PakEntry::File { path: entry.path, size_and_time })
        } else {
            entry.has_suffix(".pk3dir").then_some(PakEntry::Folder(entry.path))
        }
    });
    paks.collect()
}

fn listed_paks_in(folder: &Path, server: &ServerPaks) -> Vec<PakEntry> {
    let mut paks = paks_in(folder);
    paks.retain(|pak| match pak {
        PakEntry::File { path, .. } => stored_checksum(path).is_some_and(|checksum| server.lists(checksum)),
        PakEntry::Folder(_) => false,
    });
    paks
}

/// The checksum that the name of a downloaded pak promises.
pub(crate) fn stored_checksum(path: &Path) -> Option<i32> {
    Some(parse_stored_name(path.file_name()?.to_str()?)?.1)
}

fn description(folder: &Path) -> Option<String> {
    let path = Some(loose::child(folder, "description.txt")).filter(|path| path.is_file())?;
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MAX_DESCRIPTION).read_to_end(&mut bytes).ok()?;
    let text = text::decode_file(&bytes);
    text.lines().map(str::trim_ascii).find(|line| !line.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use crate::testing::Disk;

    #[test]
    fn mods_are_the_other_folders_with_paks_or_modules() {
        let disk = Disk::new();
        disk.pak("install/baseoa/pak0.pk3", &[]);
        disk.pak("install/osp/osp.pk3", &[]);
        disk.pak("home/OSP/more.pk3", &[]);
        disk.file("home/arena/vm/qagame.wasm", "");
        disk.file("home/arena/Description.txt", "\u{FEFF}Rocket Arena\r\nby someone");
        disk.file("home/notes/todo.txt", "");

        let mods = disk.open(None).mods();
        let found: Vec<_> = mods.iter().map(|found| (&*found.name, &*found.description)).collect();
        assert_eq!(found, [("arena", "Rocket Arena"), ("OSP", "OSP")]);
    }

    #[test]
    fn a_game_name_that_leaves_the_roots_is_neither_read_nor_written() {
        let disk = Disk::new();
        disk.file("home/keep.txt", "");
        disk.file("outside/secret.txt", "");
        let vfs = disk.open(Some("../outside"));
        assert!(!vfs.exists("secret.txt"));
        assert!(vfs.write("new.txt", b"").is_err());
        assert_eq!(vfs.warnings().len(), 1);
    }
}
