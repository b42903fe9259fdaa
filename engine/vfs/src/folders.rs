//! Where each platform keeps game data, settings and caches.

use std::env;
use std::path::{Path, PathBuf};

use directories::{BaseDirs, ProjectDirs};

use crate::{Chosen, fetched_folder, loose};

/// The folder name of OpenArena's base game.
pub const BASE_GAME: &str = "baseoa";

const SYSTEM_FOLDERS: &[&str] = if cfg!(windows) {
    &[r"C:\OpenArena", r"C:\openarena-0.8.8", r"C:\Games\OpenArena", r"C:\Games\openarena-0.8.8"]
} else if cfg!(target_os = "macos") {
    &[
        "/Applications/openarena-0.8.8",
        "/Applications/OpenArena",
        "/Applications/OpenArena.app/Contents/Resources",
        "/Applications/OpenArena.app/Contents/MacOS",
    ]
} else {
    &[
        "/usr/lib/openarena",
        "/usr/lib/openarena-server",
        "/usr/share/games/openarena",
        "/usr/share/openarena",
        "/usr/local/share/games/openarena",
        "/usr/local/share/openarena",
        "/opt/openarena",
    ]
};

/// The first of [`install_candidates`] that holds OpenArena's data.
pub fn find_install() -> Option<PathBuf> {
    install_candidates().into_iter().find(|folder| is_install(folder, BASE_GAME))
}

/// The folders where game data is looked for, in order: `$HARENA_DATA`, the user's choice, the platform's
/// usual places, the folder of this program, what has been fetched, and Harena's own home.
pub fn install_candidates() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let mut folders: Vec<PathBuf> = variable("HARENA_DATA").into_iter().collect();
    folders.extend(default_home().and_then(|home| Some(Chosen::read(&home).ok()??.folder)));
    folders.extend(SYSTEM_FOLDERS.iter().map(PathBuf::from));

    let programs = ["ProgramFiles", "ProgramFiles(x86)"].into_iter().filter_map(variable);
    folders.extend(programs.map(|folder| folder.join("OpenArena")));
    folders.extend(BaseDirs::new().map(|user| user.home_dir().join("openarena-0.8.8")));
    folders.extend(env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned())));
    folders.extend(default_home().into_iter().flat_map(|home| [fetched_folder(&home), home]));
    folders
}

/// Whether `root`, one of [`install_candidates`], holds the base game `game`.
///
/// A system folder must have `pak0.pk3`: Debian's map packs link themselves into
/// `/usr/lib/openarena` even when the game's own paks are not there.
pub fn is_install(root: &Path, game: &str) -> bool {
    if SYSTEM_FOLDERS.iter().any(|folder| root == Path::new(folder)) {
        loose::child(&loose::child(root, game), "pak0.pk3").is_file()
    } else {
        holds_game(root, game)
    }
}

/// Whether `root` has a folder named `game` with at least one pak in it.
pub fn holds_game(root: &Path, game: &str) -> bool {
    loose::entries(&loose::child(root, game))
        .unwrap_or_default()
        .iter()
        .any(|entry| entry.has_suffix(".pk3") && entry.path.is_file())
}

/// The folder for the user's settings, mods and screenshots, if the platform names one.
pub fn default_home() -> Option<PathBuf> {
    Some(project()?.data_dir().to_owned())
}

/// The folder for what can be made again, such as compiled code, if the platform names one.
pub fn cache_dir() -> Option<PathBuf> {
    Some(project()?.cache_dir().to_owned())
}

fn project() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "Harena")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    #[test]
    fn a_game_folder_needs_a_pak() {
        let disk = Disk::new();
        disk.file("install/BaseOA/readme.txt", "");
        assert!(!holds_game(&disk.path("install"), "baseoa"));
        disk.pak("install/BaseOA/PAK0.PK3", &[]);
        assert!(holds_game(&disk.path("install"), "baseoa"));
    }

    #[test]
    fn no_mod_can_write_to_the_cache() {
        assert!(!cache_dir().unwrap().starts_with(default_home().unwrap()));
    }
}
