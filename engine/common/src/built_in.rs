//! The game data that the programs make for themselves when none is installed.

mod store;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use harena_console::{Args, Command, CvarFlags, CvarSpec, leading_int};
use harena_vfs::{BASE_GAME, Download, DownloadLimits, ListedPak};

use self::store::Store;
use crate::command_line::CommandLine;
use crate::{Common, MAP_COMMANDS};

/// The name of its map, and of its pak without `.pk3`.
const NAME: &str = "harena";
/// OpenArena's first map, which the manuals and the mod templates name. The built-in arena stands in for it.
pub const USUAL_MAP: &str = "oa_dm1";
/// The first map of each game: OpenArena, Quake III and the built-in data.
pub const FIRST_MAPS: [&str; 3] = [USUAL_MAP, "q3dm1", NAME];
/// In the pak. It adds the bots that a player meets.
const OPPONENTS: &str = "opponents.cfg";

pub(crate) const COMMAND: &str = "builtinarena";
pub(crate) const IN_USE: CvarSpec = CvarSpec::new(
    "fs_builtin",
    "",
    CvarFlags::INIT.union(CvarFlags::PROTECTED),
    "Whether the built-in data is in use; give 1 to prefer it to installed data, or 0 to fail without any",
);

/// The way to make the built-in pak. Engines that share one make it once, and only if they need it.
pub struct BuiltIn {
    key: &'static str,
    make: fn() -> Vec<u8>,
    cache: Option<PathBuf>,
    store: OnceLock<io::Result<Store>>,
}

impl BuiltIn {
    /// `key` is a plain name that changes whenever the result of `make` might. The pak is kept below `cache`,
    /// or if that cannot be written, among the temporary files until this is dropped.
    pub fn new(key: &'static str, make: fn() -> Vec<u8>, cache: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Self { key, make, cache, store: OnceLock::new() })
    }

    /// Whether it has been stored, and in the folder `root`.
    pub(crate) fn is_at(&self, root: &Path) -> bool {
        self.store.get().is_some_and(|store| store.as_ref().is_ok_and(|store| store.root() == root))
    }

    pub(crate) fn store(&self) -> Result<&Store, &io::Error> {
        self.store.get_or_init(|| Store::open(self.cache.as_deref(), self.key, self.make)).as_ref()
    }
}

impl Common {
    /// Whether the base game is the built-in data, and not one that is installed.
    pub fn is_built_in(&self) -> bool {
        self.built_in.as_ref().is_some_and(|built_in| built_in.is_at(&self.vfs.roots().install))
    }

    /// If `pak` is the built-in one, puts this program's own among the downloads. Says whether that worked:
    /// it does not if the server is of a release with another arena.
    pub fn supply_built_in(&mut self, pak: &ListedPak) -> bool {
        let built_in = self.built_in.as_ref().filter(|_| pak.file() == format!("{BASE_GAME}/{NAME}.pk3"));
        let Some(built_in) = built_in else { return false };
        let copy = || -> Result<(), Box<dyn std::error::Error>> {
            let bytes = fs::read(built_in.store().map_err(ToString::to_string)?.pak())?;
            let limits = DownloadLimits { file: u64::MAX, folder: u64::MAX };
            let mut download = Download::begin(self.vfs.roots(), pak, limits)?;
            download.write(&bytes)?;
            Ok(download.finish()?)
        };
        let outcome = copy();
        if let Err(cause) = &outcome {
            self.println(format_args!(
                "This Harena's built-in arena cannot stand in for the server's: {cause}"
            ));
        }
        outcome.is_ok()
    }

    /// Says that the built-in data is in use, and has the command line lead to its arena.
    pub(crate) fn begin_built_in(&mut self) {
        self.println(match self.dedicated {
            true => {
                "Using the built-in arena. For the full game, run harena-server once with --fetch-data, or \
                 with --use-data FOLDER if you have OpenArena or Quake III."
            }
            false => {
                "Using the built-in arena. For the full game, press Escape: the menu offers to fetch OpenArena \
                 or to use a Quake III folder."
            }
        });
        let mut commands = std::mem::take(&mut self.command_line.commands);
        if !self.vfs.exists(&format!("maps/{USUAL_MAP}.bsp")) {
            let usual =
                |args: &&mut Args| is_any(args, &MAP_COMMANDS) && args.get(1).eq_ignore_ascii_case(USUAL_MAP);
            for args in commands.iter_mut().filter(usual) {
                self.println(format_args!("{USUAL_MAP} is OpenArena's, so {NAME} is played in its place."));
                *args = Args::from_words([args.name(), NAME]);
            }
        }
        // These count on a match, so the arena goes before them.
        let first = commands.iter().position(|args| is_any(args, &["addbot", "wait"]));
        let first = first.unwrap_or(commands.len());
        let has_map = commands.iter().any(|args| is_any(args, &MAP_COMMANDS));
        let quits_at_once = commands[..first].iter().any(|args| is_any(args, &["quit"]));
        // A player who has asked for anything else, or for a mod, gets only that.
        if !has_map && !quits_at_once && (self.dedicated || first == 0 && self.vfs.roots().game.is_none()) {
            commands.insert(first, Args::from_words([COMMAND]));
        }
        self.command_line.commands = commands;
    }
}

/// What the command line says of using the built-in data.
pub(crate) fn wish(line: &CommandLine) -> Option<bool> {
    line.text(IN_USE.name).map(|text| leading_int(&text) != 0)
}

/// The [`COMMAND`].
pub(crate) fn start(common: &mut Common, command: &Command) {
    if !common.is_built_in() {
        common.warn("the built-in arena is not in use; start with +set fs_builtin 1");
    } else if !common.is_hosting() {
        let bots = if common.dedicated { String::new() } else { format!("execq {OPPONENTS}\n") };
        if let Err(error) = common.buffer.insert(&format!("map {NAME}\n{bots}"), command.rights) {
            common.warn(format_args!("{COMMAND}: {error}"));
        }
    }
}

fn is_any(args: &Args, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(args.name()))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;

    use super::*;
    use crate::testing::{Disk, Run, launch};
    use crate::{Launch, StartError};

    /// A zip file with nothing in it.
    fn empty_pak() -> Vec<u8> {
        [&b"PK\x05\x06"[..], &[0; 18]].concat()
    }

    fn try_start(disk: &Disk, dedicated: bool, words: &str) -> Result<Common, StartError> {
        let home = ["+set".into(), "fs_homepath".into(), disk.path("home").into()];
        let arguments = home.into_iter().chain(words.split_whitespace().map(OsString::from)).collect();
        let built_in = Some(BuiltIn::new("key", empty_pak, Some(disk.path("cache"))));
        Common::start(Launch { dedicated, built_in, ..launch(arguments) })
    }

    fn passed_on(dedicated: bool, words: &str) -> Vec<String> {
        let disk = Disk::new();
        let run =
            Run::finish(try_start(&disk, dedicated, &format!("+set fs_builtin 1 {words}")).unwrap(), disk);
        assert!(run.common.is_built_in() && run.cvar("fs_builtin") == "1");
        run.passed_on
    }

    #[test]
    fn the_arena_starts_unless_something_else_is_asked_for() {
        assert_eq!(passed_on(false, "+set name Ana"), ["map|harena"]);
        assert_eq!(passed_on(false, "+connect localhost"), ["connect|localhost"]);
        assert_eq!(passed_on(false, "+set fs_game mine"), [""; 0]);
        assert_eq!(passed_on(true, "+status +addbot sarge"), ["status", "map|harena", "addbot|sarge"]);
        assert_eq!(passed_on(true, "+map mine"), ["map|mine"]);
        assert_eq!(passed_on(true, "+devmap OA_DM1"), ["devmap|harena"]);
        assert_eq!(passed_on(false, "+spmap oa_dm1"), ["spmap|harena"]);
    }

    #[test]
    fn a_folder_that_was_named_is_never_passed_over() {
        let disk = Disk::new();
        let wrong = format!("+set fs_basepath {}", disk.path("typo").display());
        for words in [&wrong, "+set com_basegame nothing_like_it"] {
            assert!(matches!(try_start(&disk, true, words), Err(StartError::NoData { .. })), "{words}");
        }
        let common = try_start(&disk, true, &format!("+set fs_basepath {}", disk.path("install").display()));
        assert!(!common.unwrap().is_built_in() && !disk.path("cache").exists());
    }
}
