//! Choosing the folders of the search path, at start-up and when the mod changes.

use std::env;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use harena_console::Rights::Operator;
use harena_console::{CvarFlags, CvarSpec, saved_command};
use harena_vfs::{BASE_GAME, Roots, Vfs, holds_game, is_game_name, is_install, path_text};

use crate::command_line::CommandLine;
use crate::{BuiltIn, Common, StartError, built_in};

pub(crate) const INSTALL: CvarSpec =
    CvarSpec::new("fs_basepath", "", CvarFlags::INIT, "The folder that holds the installed game folders");
pub(crate) const HOME: CvarSpec =
    CvarSpec::new("fs_homepath", "", CvarFlags::INIT, "The folder for settings, mods, logs and screenshots");
pub(crate) const BASE: CvarSpec =
    CvarSpec::new("com_basegame", BASE_GAME, CvarFlags::INIT, "The base game's folder");
pub(crate) const BASE_ALIAS: CvarSpec =
    CvarSpec::new("fs_basegame", "", CvarFlags::INIT, "Another name for com_basegame");
pub(crate) const GAME: CvarSpec = CvarSpec::new(
    "fs_game",
    "",
    CvarFlags::LATCH.union(CvarFlags::SYSTEMINFO),
    "The mod's folder, or nothing for the base game",
);
pub(crate) const CVARS: [CvarSpec; 6] = [INSTALL, HOME, BASE, BASE_ALIAS, GAME, built_in::IN_USE];

impl Common {
    /// Opens the search path again if there are new paks, and otherwise leaves [`Self::vfs`] as it is.
    pub fn rescan(&mut self) {
        self.mount(&self.vfs.roots().clone());
    }

    /// Whether `fs_game` asks for another game folder than the one in use.
    pub fn wants_other_game(&mut self) -> bool {
        self.wanted_game() != self.vfs.roots().game
    }

    /// Like [`Self::rescan`], and changes to the game folder that `fs_game` asks for. End the game first.
    ///
    /// Says whether that folder changed. If so, every module must start again: the cvars of the
    /// old ones are forgotten, and the new game's configs are the next to run.
    pub fn remount(&mut self) -> bool {
        let roots = Roots { game: self.wanted_game(), ..self.vfs.roots().clone() };
        let game_changed = roots.game != self.vfs.roots().game;
        self.mount(&roots);
        if game_changed {
            self.begin_game();
        }
        game_changed
    }

    /// Makes `vfs` the search path, and has `fs_game` report its game. End every module first.
    pub fn replace_vfs(&mut self, vfs: Arc<Vfs>) {
        let old = std::mem::replace(&mut self.vfs, vfs.clone());
        if old.roots().game != vfs.roots().game {
            self.publish(&GAME, vfs.roots().game.as_deref().unwrap_or_default());
        }
        let is_news = |warning: &String| old.warnings().iter().all(|known| known.to_string() != *warning);
        vfs.warnings().iter().map(ToString::to_string).filter(is_news).for_each(|warning| self.warn(warning));
    }

    /// Forgets the cvars and commands of the last game's modules, and makes this game's configs the next to run.
    pub fn begin_game(&mut self) {
        self.cvars.forget_modules();
        self.buffer.discard_modules();
        let overrides = self.overrides();
        let again = overrides.iter().map(|(name, value)| saved_command("set", name, value, Operator));
        self.queue_configs(vec![("the command line", again.collect(), Operator)]);
    }

    pub(crate) fn publish_roots(&mut self) {
        let roots = self.vfs.roots().clone();
        self.publish(&INSTALL, &path_text(&roots.install));
        self.publish(&HOME, &path_text(&roots.home));
        self.publish(&BASE, &roots.base_game);
        self.publish(&built_in::IN_USE, if self.is_built_in() { "1" } else { "0" });
        self.cvars.declare(&BASE_ALIAS);
        self.publish(&GAME, &roots.game.unwrap_or_default());
    }

    pub(crate) fn report_mount(&mut self) {
        let vfs = self.vfs.clone();
        let Roots { install, home, game, .. } = vfs.roots();
        let paks = vfs.places().filter(|place| place.checksum().is_some()).count();
        self.println(format_args!(
            "Game data: {} ({paks} pak{})",
            path_text(install),
            if paks == 1 { "" } else { "s" }
        ));
        self.println(format_args!("Settings: {}", path_text(&vfs.writable_dir())));
        for warning in vfs.warnings() {
            self.warn(warning);
        }
        if let Some(game) = game.as_ref().filter(|_| !vfs.has_its_game()) {
            let (home, install) = (path_text(home), path_text(install));
            self.warn(format_args!("fs_game: there is no folder {game} in {home} or {install}"));
        }
    }

    fn mount(&mut self, roots: &Roots) {
        if !self.vfs.is_current(roots) {
            let server = self.vfs.server_paks();
            self.vfs = Arc::new(
                server.map_or_else(|| self.vfs.reopen(roots), |server| Vfs::open_for(roots, server)),
            );
            self.report_mount();
        }
    }

    /// The mod that `fs_game` asks for, spelled as the current one if it is that.
    fn wanted_game(&mut self) -> Option<String> {
        let id = self.cvars.declare(&GAME);
        let wanted = self.cvars[id].text().to_owned();
        let Roots { base_game, game, .. } = self.vfs.roots().clone();
        if wanted.is_empty() || wanted.eq_ignore_ascii_case(&base_game) {
            None
        } else if game.as_ref().is_some_and(|game| game.eq_ignore_ascii_case(&wanted)) {
            game
        } else if is_game_name(&wanted) {
            Some(wanted)
        } else {
            self.warn(format_args!("fs_game must be one plain folder name, not \"{wanted}\""));
            self.publish(&GAME, game.as_deref().unwrap_or_default());
            game
        }
    }
}

/// The roots that the command line asks for, and warnings about what had to be passed over.
pub(crate) fn choose_roots(
    line: &CommandLine,
    built_in: Option<&BuiltIn>,
) -> Result<(Roots, Vec<String>), StartError> {
    let mut warnings = Vec::new();
    let alias = game_name(line, &BASE_ALIAS)?;
    let base_game = game_name(line, &BASE)?.or(alias.clone()).unwrap_or_else(|| BASE_GAME.to_owned());
    if let Some(alias) = alias.filter(|alias| !alias.eq_ignore_ascii_case(&base_game)) {
        warnings.push(format!("fs_basegame {alias} is ignored, because com_basegame is {base_game}"));
    }
    let game = game_name(line, &GAME)?.filter(|game| !game.eq_ignore_ascii_case(&base_game));
    let home = home(line)?;

    if line.value("com_homepath").is_some() && line.value(HOME.name).is_none() {
        warnings.push(
            "com_homepath is ignored; to use that folder, give its whole path as fs_homepath".to_owned(),
        );
    }

    let wish = built_in::wish(line);
    let built_in = built_in.filter(|_| wish != Some(false) && base_game.eq_ignore_ascii_case(BASE_GAME));
    let install = match (folder(line, &INSTALL), built_in) {
        (_, Some(built_in)) if wish == Some(true) => built_in_root(built_in)?,
        (Some(install), _) => install,
        (None, None) => discover(&base_game, &home, |_| true, &mut warnings)?,
        (None, Some(built_in)) => {
            discover(&base_game, &home, is_whole_game, &mut warnings).or_else(|_| built_in_root(built_in))?
        }
    };
    // A folder that the user names may hold loose files alone, as a game in the making does.
    if !install.join(&base_game).is_dir()
        && !holds_game(&install, &base_game)
        && !holds_game(&home, &base_game)
    {
        return Err(StartError::NoData { game: base_game, searched: vec![install, home] });
    }
    Ok((Roots { install, home, base_game, game }, warnings))
}

/// The home that the command line names, or else the platform's.
pub(crate) fn home(line: &CommandLine) -> Result<PathBuf, StartError> {
    folder(line, &HOME).or_else(harena_vfs::default_home).ok_or(StartError::NoHome)
}

fn discover(
    game: &str,
    home: &Path,
    will_do: fn(&Path) -> bool,
    warnings: &mut Vec<String>,
) -> Result<PathBuf, StartError> {
    let mut searched = harena_vfs::install_candidates();
    searched.push(home.to_owned());
    searched.dedup();
    let found = searched.iter().position(|folder| is_install(folder, game) && will_do(folder));
    if found != Some(0) && env::var_os("HARENA_DATA").is_some_and(|named| named == searched[0]) {
        warnings.push(format!(
            "HARENA_DATA is ignored: there is no {game}/pak0.pk3 in {}",
            path_text(&searched[0])
        ));
    }
    match found {
        Some(found) => Ok(searched.swap_remove(found)),
        None => Err(StartError::NoData { game: game.to_owned(), searched }),
    }
}

/// Whether `root` holds more than the maps that a player of the built-in arena has collected.
fn is_whole_game(root: &Path) -> bool {
    let roots = Roots { install: root.into(), home: root.into(), base_game: BASE_GAME.into(), game: None };
    root.join(BASE_GAME).join("pak0.pk3").is_file() || Vfs::open(&roots).exists("default.cfg")
}

fn built_in_root(built_in: &BuiltIn) -> Result<PathBuf, StartError> {
    let store = built_in.store().map_err(|cause| StartError::BuiltIn(cause.to_string()))?;
    Ok(store.root().to_owned())
}

fn folder(line: &CommandLine, spec: &CvarSpec) -> Option<PathBuf> {
    line.value(spec.name).map(|given| path::absolute(given).unwrap_or_else(|_| given.into()))
}

fn game_name(line: &CommandLine, spec: &CvarSpec) -> Result<Option<String>, StartError> {
    match line.text(spec.name).zip(line.value(spec.name)) {
        Some((name, value)) if !is_game_name(&name) => {
            Err(StartError::BadGameName { cvar: spec.name, value: value.to_owned() })
        }
        given => Ok(given.map(|(name, _)| name)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Disk, UI};

    #[test]
    fn missing_data_is_explained() {
        let disk = Disk::new();
        let message = disk.try_start(&["+set", "fs_basegame", "baseq3"]).err().unwrap().to_string();
        for part in ["baseq3/*.pk3", &disk.path("install").display().to_string(), "apt-get install"] {
            assert!(message.contains(part), "{message}");
        }
    }

    #[test]
    fn a_mod_must_be_one_plain_name() {
        let disk = Disk::new();
        assert!(matches!(disk.try_start(&["+set", "fs_game", "../x"]), Err(StartError::BadGameName { .. })));

        let mut run = disk.start(&[]);
        for name in ["../x", "Downloads", "policy.toml"] {
            assert!(Disk::new().try_start(&["+set", "fs_game", name]).is_err(), "{name}");
            run.common.cvars.force("fs_game", name, UI).unwrap();
            assert!(!run.common.remount());
            assert_eq!(run.cvar("fs_game"), "");
        }
        assert!(run.console().contains("one plain folder name"));
    }

    #[test]
    fn a_missing_mod_and_a_damaged_pak_are_reported() {
        let disk = Disk::new();
        disk.file("install/baseoa/broken.pk3", "not a zip");
        let console = disk.start(&["+set", "fs_game", "typo"]).console();
        assert!(console.contains("no folder typo") && console.contains("broken.pk3 is skipped"), "{console}");
    }

    #[test]
    fn the_search_path_is_replaced_only_when_it_has_changed() {
        let mut run = Disk::new().start(&[]);
        let before = run.common.vfs.clone();
        run.type_in("fs_game BaseOA");
        assert!(!run.common.remount() && Arc::ptr_eq(&before, &run.common.vfs));

        run.disk.file("home/baseoa/new.pk3dir/a.txt", "");
        assert!(!run.common.remount() && run.common.vfs.exists("a.txt"));
    }

    #[test]
    fn a_new_mod_runs_its_configs_first_and_the_command_line_still_wins() {
        let disk = Disk::new();
        disk.file("home/arena/autoexec.cfg", "set a mod; set b mod");
        let mut run = disk.start(&["+set", "b", "mine"]);
        run.type_in("set fs_game arena");
        run.common.queue("set a later", Operator);
        assert!(run.common.remount());
        run.type_in("");
        assert_eq!([run.cvar("a"), run.cvar("b")], ["later", "mine"]);
        assert_eq!(run.common.vfs.writable_dir(), run.disk.path("home/arena"));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_home_path_need_not_be_utf8() {
        use std::ffi::OsStr;
        use std::os::unix::ffi::OsStrExt;

        let disk = Disk::new();
        let home = disk.path("").join(OsStr::from_bytes(b"caf\xe9; \"+x"));
        let mut common =
            disk.try_start(&[OsStr::new("+set"), OsStr::new("fs_homepath"), home.as_ref()]).unwrap();
        common.finish_startup();
        common.save_settings("").unwrap();
        assert!(home.join("baseoa/q3config.cfg").is_file());
    }
}
