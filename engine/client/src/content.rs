//! The game and the paks that a gamestate calls for, and which of them the player lacks.

use std::collections::HashSet;
use std::sync::Arc;

use harena_common::Common;
use harena_formats::info::Info;
use harena_vfs::{ListedPak, Roots, ServerPaks, Vfs, is_game_name};

/// What a systeminfo says of files.
pub(crate) struct Content {
    /// The folder of the mod, if there is one.
    pub game: Option<String>,
    pub paks: ServerPaks,
    /// Those of `paks.referenced`, as far as the server gives them.
    names: Vec<String>,
}

impl Content {
    pub fn read(systeminfo: &Info, base_game: &str) -> Result<Self, String> {
        let game = systeminfo.get("fs_game").filter(|game| !game.eq_ignore_ascii_case(base_game));
        if let Some(game) = game.filter(|game| !is_game_name(game)) {
            return Err(format!(
                "the server's fs_game, \"{game}\", is not a name that a mod's folder may have"
            ));
        }
        let words = |key| systeminfo.get(key).unwrap_or_default().split_ascii_whitespace();
        let checksums = |key| words(key).map(harena_console::leading_int).collect::<Vec<_>>();
        let mut paks = ServerPaks { pure: checksums("sv_paks"), referenced: checksums("sv_referencedPaks") };
        if paks.is_pure() {
            // A server with many paks cuts its lists short.
            let cut: Vec<i32> =
                paks.referenced.iter().copied().filter(|sum| !paks.pure.contains(sum)).collect();
            paks.pure.extend(cut);
        }
        let names = words("sv_referencedPakNames").map(str::to_owned).collect();
        Ok(Self { game: game.map(str::to_owned), paks, names })
    }

    /// The search path for this content, with the built-in pak made for it if it calls for that.
    pub fn open_supplied(&self, common: &mut Common) -> Arc<Vfs> {
        let files = self.open(&common.vfs);
        let is_supplied = self.missing(&files).0.iter().any(|pak| common.supply_built_in(pak));
        if is_supplied { self.open(&common.vfs) } else { files }
    }

    /// Whether it calls for one of OpenArena's own paks, which servers do not send.
    pub fn needs_openarena(&self) -> bool {
        let is_numbered = |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit());
        self.names
            .iter()
            .any(|name| name.to_ascii_lowercase().strip_prefix("baseoa/pak").is_some_and(is_numbered))
    }

    /// The search path for this content. It is `current` if that will do.
    pub fn open(&self, current: &Arc<Vfs>) -> Arc<Vfs> {
        let roots = Roots { game: self.game.clone(), ..current.roots().clone() };
        match current.server_paks() == Some(&self.paks) && current.is_current(&roots) {
            true => current.clone(),
            false => Arc::new(Vfs::open_for(&roots, &self.paks)),
        }
    }

    /// The referenced paks that `files` lacks: those to ask for, and why each of the others is refused.
    pub fn missing(&self, files: &Vfs) -> (Vec<ListedPak>, Vec<String>) {
        let mut known: HashSet<i32> = files.paks().map(|pak| pak.checksum()).collect();
        let Roots { base_game, .. } = files.roots();
        let is_mounted =
            |folder: &str| self.game.iter().chain([base_game]).any(|it| it.eq_ignore_ascii_case(folder));
        let (mut wanted, mut refused) = (Vec::new(), Vec::new());
        for (name, &checksum) in self.names.iter().zip(&self.paks.referenced) {
            match ListedPak::new(name, checksum) {
                _ if !known.insert(checksum) => {}
                Ok(pak) if is_commercial(name) => {
                    refused.push(format!("{} is sold, not downloaded", pak.file()))
                }
                Ok(pak) if is_mounted(pak.game()) => wanted.push(pak),
                Ok(pak) => refused.push(format!("{} is of another game", pak.file())),
                Err(error) => refused.push(error.to_string()),
            }
        }
        (wanted, refused)
    }

    /// Whether `pak` is part of the mod, without which the match would be another game.
    pub fn is_the_mods(&self, pak: &ListedPak) -> bool {
        self.game.as_ref().is_some_and(|game| game.eq_ignore_ascii_case(pak.game()))
    }
}

/// Whether `name` is one of id Software's own paks, which nobody may pass on.
fn is_commercial(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let number = name.strip_prefix("baseq3/pak").or(name.strip_prefix("missionpack/pak"));
    number.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'8']))
}
