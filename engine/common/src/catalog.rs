//! What a menu can offer: the installed mods, and the files of a folder by age.

use std::cmp::Reverse;

use harena_formats::text;
use harena_policy::{Manifest, Want};
use harena_vfs::Vfs;
use jiff::Zoned;

use crate::Common;
use crate::licence::manifest_of;

const MAX_MODS: usize = 256;
const MAX_TITLE: usize = 200;
/// What the base games that have no `description.txt` are called.
const KNOWN_GAMES: [(&str, &str); 3] =
    [("baseoa", "OpenArena"), ("baseq3", "Quake III Arena"), ("missionpack", "Mission Pack")];

/// A game that is installed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InstalledMod {
    /// Its folder's name; empty for the base game.
    pub folder: String,
    /// What it calls itself.
    pub title: String,
    /// May be empty.
    pub version: String,
    /// One line, which may be empty.
    pub description: String,
    /// What it asks for, and whether the policy grants each.
    pub permissions: Vec<(Want, bool)>,
    /// What is wrong with its manifest. It names none of the host's folders.
    pub problem: Option<String>,
    /// Whether it is the game in use.
    pub is_running: bool,
}

/// A file on the search path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stored {
    /// Its name within the folder.
    pub name: String,
    /// In bytes.
    pub size: u64,
    /// When it was written, unless it is in a pak.
    pub date: Option<Zoned>,
}

impl Common {
    /// The base game, and then the mods by folder. A server's mod is told of none.
    pub fn installed_mods(&self) -> Vec<InstalledMod> {
        if self.vfs.is_guest() {
            return Vec::new();
        }
        let roots = self.vfs.roots();
        let policy = self.policy().unwrap_or_default();
        let mods = self.vfs.mods().into_iter().take(MAX_MODS).map(|it| it.name);
        let describe = |game: String| {
            let files = Vfs::open(&roots.only(&game));
            let (Manifest { name, version, description, asks }, problem) = match manifest_of(&files) {
                Ok(manifest) => (manifest, None),
                Err(error) => (Manifest::default(), Some(self.hide_paths(&error))),
            };
            let granted = policy.of(&game).permissions;
            let known = KNOWN_GAMES.iter().find(|(folder, _)| folder.eq_ignore_ascii_case(&game));
            let title = name.or_else(|| first_line(&files)).or(known.map(|(_, title)| (*title).to_owned()));
            InstalledMod {
                title: readable(title.as_deref().unwrap_or(&game)),
                version: readable(&version.unwrap_or_default()),
                description: readable(&description.unwrap_or_default()),
                permissions: asks.iter().map(|want| (want.clone(), granted.allow(want))).collect(),
                problem,
                is_running: game.eq_ignore_ascii_case(roots.current_game()),
                folder: if game == roots.base_game { String::new() } else { game },
            }
        };
        [roots.base_game.clone()].into_iter().chain(mods).map(describe).collect()
    }

    /// The files in `folder` whose names are `wanted`, the newest first, and no more than `limit`.
    pub fn newest_files(&self, folder: &str, limit: usize, wanted: impl Fn(&str) -> bool) -> Vec<Stored> {
        let names = self.vfs.list(folder, "").into_iter().filter(|name| wanted(name));
        let described = names.filter_map(|name| {
            let (size, written) = self.vfs.measure(&format!("{folder}/{name}"))?;
            Some(Stored { name, size, date: written.and_then(|time| self.local_date(time)) })
        });
        let mut files: Vec<Stored> = described.collect();
        files.sort_by_cached_key(|file| (Reverse(file.date.clone()), file.name.to_ascii_lowercase()));
        files.truncate(limit);
        files
    }
}

fn first_line(files: &Vfs) -> Option<String> {
    let text = text::decode_file(&files.read_at_most("description.txt", 1 << 16).ok()?);
    text.lines().map(str::trim_ascii).find(|line| !line.is_empty()).map(str::to_owned)
}

/// One short line of game text. Authors write UTF-8, which would otherwise show as two letters for one.
fn readable(line: &str) -> String {
    let line = String::from_utf8(text::encode(line)).map_or_else(|_| line.to_owned(), text::narrow);
    text::truncate(&line, MAX_TITLE).replace(|character: char| character.is_ascii_control(), " ")
}
