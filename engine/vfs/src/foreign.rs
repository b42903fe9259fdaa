//! Where OpenArena and Quake III keep their players' settings.

use std::env;
use std::path::{Path, PathBuf};

use directories::BaseDirs;

use crate::name::Name;
use crate::{Roots, loose, platform};

/// A game's title, its base folder, and its usual homes below the user's folder on every platform.
const GAMES: [(&str, &str, &[&str]); 2] = [
    (
        "OpenArena",
        "baseoa",
        &[
            ".openarena",
            ".local/share/openarena",
            ".config/openarena",
            ".var/app/ws.openarena.OpenArena/.openarena",
            "snap/openarena/current/.openarena",
            "Library/Application Support/OpenArena",
            "AppData/Roaming/OpenArena",
        ],
    ),
    (
        "Quake III Arena",
        "baseq3",
        &[
            ".q3a",
            ".local/share/Quake3",
            ".config/Quake3",
            ".var/app/org.ioquake3.ioquake3/.q3a",
            ".local/share/Steam/steamapps/common/Quake 3 Arena",
            ".steam/steam/steamapps/common/Quake 3 Arena",
            "Library/Application Support/Quake3",
            "AppData/Roaming/Quake3",
            "AppData/Local/VirtualStore/Program Files (x86)/Quake III Arena",
        ],
    ),
];

/// Variables that move one of those folders, and what lies below each.
const MOVED: [(&str, &[&str]); 5] = [
    ("APPDATA", &["OpenArena", "Quake3"]),
    ("XDG_DATA_HOME", &["openarena", "Quake3"]),
    ("XDG_CONFIG_HOME", &["openarena", "Quake3"]),
    ("ProgramFiles", &["OpenArena", "Quake III Arena"]),
    (
        "ProgramFiles(x86)",
        &[
            "OpenArena",
            "Quake III Arena",
            "Steam/steamapps/common/Quake 3 Arena",
            "GOG Galaxy/Games/Quake III",
        ],
    ),
];

/// Each `q3config.cfg` that is not Harena's own, with its game's title. With a `user` folder, the system is not
/// asked for any.
pub fn foreign_configs(roots: &Roots, user: Option<&Path>) -> Vec<(&'static str, PathBuf)> {
    // Old engines write beside their data.
    let mut elsewhere = vec![roots.install.clone()];
    for (variable, folders) in MOVED.into_iter().filter(|_| user.is_none()) {
        let parent = env::var_os(variable).map(PathBuf::from).filter(|parent| parent.is_absolute());
        elsewhere.extend(parent.iter().flat_map(|parent| folders.iter().map(|it| descend(parent, it))));
    }
    let user = user.map(Path::to_owned).or_else(|| Some(BaseDirs::new()?.home_dir().to_owned()));
    let own = roots.home.canonicalize().ok();
    let mut found = Vec::new();
    for (title, game, homes) in GAMES {
        let homes = user.iter().flat_map(|user| homes.iter().map(|home| descend(user, home)));
        let homes = homes.chain(elsewhere.clone()).filter_map(|home| home.canonicalize().ok());
        for home in homes.filter(|home| Some(home) != own.as_ref()) {
            let config = (title, descend(&home, &format!("{game}/q3config.cfg")));
            if config.1.is_file() && !found.contains(&config) {
                found.push(config);
            }
        }
    }
    found
}

/// The file `name` in or below the folder of `file`, in any letter case.
pub fn file_beside(file: &Path, name: &str) -> Option<PathBuf> {
    loose::find(file.parent()?, &Name::parse(name).ok()?)
}

/// The host path that the player has typed.
pub fn host_path(text: &str) -> PathBuf {
    match text.strip_prefix("~/").zip(BaseDirs::new()) {
        Some((rest, user)) => user.home_dir().join(platform::host_name(rest)),
        None => platform::host_name(text).into(),
    }
}

fn descend(root: &Path, path: &str) -> PathBuf {
    path.split('/').fold(root.to_owned(), |folder, name| loose::child(&folder, name))
}
