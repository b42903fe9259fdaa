//! Finding Quake III and OpenArena where they are installed. Their folders are only read.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use directories::BaseDirs;
use harena_vfs::{BASE_GAME, Chosen, fetched_folder, file_beside, install_candidates};

use crate::FolderError;

const QUAKE: &str = "baseq3";

/// Steam's own folder: below the user's on Linux and macOS, and below one of [`PROGRAM_FOLDERS`] on Windows.
const STEAM: [&str; 6] = [
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
    "Library/Application Support/Steam",
    "Steam",
];
const PROGRAM_FOLDERS: [&str; 2] = ["ProgramFiles(x86)", "ProgramFiles"];

/// Below the user's folder or one of [`PROGRAM_FOLDERS`], with who puts it there.
const BELOW: [(&str, &str); 15] = [
    ("GOG", "GOG Games/Quake III"),
    ("GOG", "GOG Games/Quake III Arena"),
    ("GOG", "GOG Galaxy/Games/Quake III"),
    ("GOG", "GOG Galaxy/Games/Quake III Arena"),
    ("GOG", "Games/Heroic/Quake III Arena"),
    ("Wine", ".wine/drive_c/GOG Games/Quake III"),
    ("Wine", ".wine/drive_c/Program Files (x86)/Quake III Arena"),
    ("ioquake3", ".q3a"),
    ("ioquake3", ".local/share/Quake3"),
    ("ioquake3", ".var/app/org.ioquake3.ioquake3/.q3a"),
    ("ioquake3", "Library/Application Support/Quake3"),
    ("ioquake3", "AppData/Roaming/Quake3"),
    ("ioquake3", "ioquake3"),
    ("installed", "Quake III Arena"),
    ("installed", "Games/quake3"),
];

const SYSTEM: &[(&str, &str)] = if cfg!(windows) {
    &[("GOG", r"C:\GOG Games\Quake III"), ("GOG", r"C:\GOG Games\Quake III Arena")]
} else if cfg!(target_os = "macos") {
    &[("ioquake3", "/Applications/ioquake3"), ("installed", "/Applications/Quake3")]
} else {
    &[
        ("installed", "/usr/lib/quake3/base"),
        ("installed", "/usr/share/games/quake3-data"),
        ("installed", "/usr/share/games/quake3"),
        ("installed", "/usr/share/quake3"),
        ("installed", "/usr/local/games/quake3"),
        ("installed", "/opt/quake3"),
    ]
};

/// A game that has been found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Install {
    /// Such as `Quake III Arena (Steam)`. It tells nothing of the user's folders.
    pub title: String,
    /// Where it is.
    pub data: Chosen,
}

/// The games in their usual places, and what has been fetched into `home`.
///
/// With a `user` folder, the system is asked for none, and only those two are searched.
pub fn search(home: &Path, user: Option<&Path>) -> Vec<Install> {
    let mut parents: Vec<PathBuf> = user.map(Path::to_owned).into_iter().collect();
    let mut places = vec![("fetched", fetched_folder(home))];
    if user.is_none() {
        parents.extend(BaseDirs::new().map(|user| user.home_dir().to_owned()));
        parents.extend(PROGRAM_FOLDERS.into_iter().filter_map(env::var_os).map(PathBuf::from));
    }
    for parent in &parents {
        let libraries = STEAM.iter().flat_map(|steam| steam_libraries(parent.join(steam)));
        places.extend(libraries.map(|library| ("Steam", library.join("steamapps/common/Quake 3 Arena"))));
        places.extend(BELOW.map(|(source, folder)| (source, parent.join(folder))));
    }
    if user.is_none() {
        places.extend(SYSTEM.iter().map(|&(source, folder)| (source, folder.into())));
        places.extend(install_candidates().into_iter().map(|folder| ("installed", folder)));
    }

    let mut found: Vec<Install> = Vec::new();
    for (source, data) in
        places.into_iter().filter_map(|(source, folder)| Some((source, game_in(&folder).ok()?)))
    {
        // Steam has links to its own folder, and Debian to the paks.
        if found.iter().all(|known| first_pak(&known.data) != first_pak(&data)) {
            let game = if data.base_game == QUAKE { "Quake III Arena" } else { "OpenArena" };
            found.push(Install { title: format!("{game} ({source})"), data });
        }
    }
    found
}

/// The game that `path` leads to: its folder, its base game's, or a pak in that.
pub fn inspect(path: &Path) -> Result<Chosen, FolderError> {
    let path =
        path::absolute(path).ok().filter(|path| path.exists()).ok_or(FolderError::Missing(path.into()))?;
    let is_named =
        |folder: &&Path, game| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(game));
    for game in [QUAKE, BASE_GAME] {
        if let Some(root) = path.ancestors().take(2).find(|it| is_named(it, game)).and_then(Path::parent) {
            return complete(root, game);
        }
    }
    game_in(&path)
}

fn game_in(root: &Path) -> Result<Chosen, FolderError> {
    match complete(root, QUAKE) {
        Err(FolderError::NoGame(_)) => complete(root, BASE_GAME),
        outcome => outcome,
    }
}

fn complete(root: &Path, game: &str) -> Result<Chosen, FolderError> {
    let has = |name| pak(root, game, name).is_some();
    if !has("pak0") {
        Err(FolderError::NoGame(root.into()))
    } else if game == QUAKE && !has("pak8") {
        Err(FolderError::Unpatched(root.into()))
    } else {
        Ok(Chosen { folder: root.into(), base_game: game.to_owned() })
    }
}

fn first_pak(data: &Chosen) -> Option<PathBuf> {
    pak(&data.folder, &data.base_game, "pak0")?.canonicalize().ok()
}

fn pak(root: &Path, game: &str, name: &str) -> Option<PathBuf> {
    file_beside(&root.join(game), &format!("{game}/{name}.pk3")).filter(|path| path.is_file())
}

/// Steam's own folder, and the others that it lists in lines such as `"path" "D:\\Games"`.
fn steam_libraries(steam: PathBuf) -> Vec<PathBuf> {
    let list = Some(steam.join("steamapps/libraryfolders.vdf")).filter(|list| list.is_file());
    let list = list.and_then(|list| fs::read_to_string(list).ok()).unwrap_or_default();
    let values = list.lines().filter_map(|line| line.trim().strip_prefix("\"path\""));
    let others = values.map(|value| value.trim().trim_matches('"').replace(r"\\", r"\").into());
    [steam].into_iter().chain(others).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disk(files: &[&str]) -> tempfile::TempDir {
        let disk = tempfile::tempdir().unwrap();
        for path in files.iter().map(|file| disk.path().join(file)) {
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, "")).unwrap();
        }
        disk
    }

    #[test]
    fn a_game_is_named_by_its_folder_its_base_folder_or_a_pak_in_any_letter_case() {
        let disk = disk(&["q3/BaseQ3/PAK0.PK3", "q3/BaseQ3/pak8.pk3", "q3/baseoa/pak0.pk3"]);
        let game = |path| inspect(&disk.path().join(path)).unwrap();

        for path in ["q3", "q3/", "q3/BaseQ3", "q3/BaseQ3/PAK0.PK3"] {
            assert_eq!(game(path), Chosen { folder: disk.path().join("q3"), base_game: QUAKE.to_owned() });
        }
        assert_eq!(game("q3/baseoa").base_game, BASE_GAME);
    }

    #[test]
    fn a_folder_that_will_not_do_is_explained() {
        let disk = disk(&["disc/baseq3/pak0.pk3", "maps/baseq3/map.pk3"]);
        for (path, why) in [("disc", "1.32 point release"), ("maps", "has neither"), ("typo", "no folder")] {
            let message = inspect(&disk.path().join(path)).unwrap_err().to_string();
            assert!(message.contains(why) && message.contains(path), "{message}");
        }
    }

    #[test]
    fn steams_other_libraries_are_searched_and_each_game_is_listed_once() {
        let disk = disk(&[
            "big disk/steamapps/common/Quake 3 Arena/baseq3/pak0.pk3",
            "big disk/steamapps/common/Quake 3 Arena/baseq3/pak8.pk3",
            "user/.steam/steam/steamapps/libraryfolders.vdf",
            "user/.q3a/baseq3/q3config.cfg",
            "home/game-data/openarena-0.8.8/baseoa/pak0.pk3",
        ]);
        let at = |path| disk.path().join(path);
        let line = format!("\t\t\"path\"\t\t{:?}\r\n", at("big disk"));
        fs::write(at("user/.steam/steam/steamapps/libraryfolders.vdf"), line.repeat(2)).unwrap();

        let titles: Vec<_> = search(&at("home"), Some(&at("user"))).into_iter().map(|it| it.title).collect();

        assert_eq!(titles, ["OpenArena (fetched)", "Quake III Arena (Steam)"]);
    }
}
