//! The game data that the user has chosen, as the home remembers it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use harena_formats::text;

use crate::{is_game_name, path_text, platform};

/// The folder in the home for fetched data and for the choice. No game may have this name, so no module
/// can write there.
pub(crate) const GAME_DATA: &str = "game-data";

const HEADING: &str = "# Harena game data, format 1";

/// A base game, and where it is installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chosen {
    /// The folder that holds the game folders.
    pub folder: PathBuf,
    /// The base game's folder name.
    pub base_game: String,
}

/// Where OpenArena's data is once it has been fetched into `home`.
pub fn fetched_folder(home: &Path) -> PathBuf {
    home.join(GAME_DATA).join("openarena-0.8.8")
}

impl Chosen {
    /// The file that holds the choice.
    pub fn file(home: &Path) -> PathBuf {
        home.join(GAME_DATA).join("chosen.txt")
    }

    /// The choice in `home`, if one has been made.
    pub fn read(home: &Path) -> io::Result<Option<Self>> {
        let file = Self::file(home);
        if !file.is_file() {
            return Ok(None);
        }
        let text = text::decode_file(&fs::read(file)?);
        let value = |key: &str| text.lines().find_map(|line| line.strip_prefix(key));
        if text.lines().next().map(str::trim_ascii_end) != Some(HEADING) {
            return Err(io::Error::other(format!("its first line is not \"{HEADING}\"")));
        }
        match (value("game ").map(str::trim_ascii).filter(|game| is_game_name(game)), value("folder ")) {
            (Some(game), Some(folder)) => {
                Ok(Some(Self { folder: home.join(platform::host_name(folder)), base_game: game.to_owned() }))
            }
            _ => Err(io::Error::other("it needs the lines \"game NAME\" and \"folder PATH\"")),
        }
    }

    /// What [`Self::file`] is to hold. A folder within the home is named from there, so that the home can move.
    pub fn to_bytes(&self, home: &Path) -> io::Result<Vec<u8>> {
        let folder = path_text(self.folder.strip_prefix(home).unwrap_or(&self.folder));
        if folder.contains(['\n', '\r']) {
            return Err(io::Error::other("the folder's name has a line break in it"));
        }
        Ok(text::encode(&format!("{HEADING}\ngame {}\nfolder {folder}\n", self.base_game)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    fn read(text: &str) -> io::Result<Option<Chosen>> {
        let disk = Disk::new();
        disk.file("home/game-data/chosen.txt", text);
        Chosen::read(&disk.path("home"))
    }

    #[test]
    fn the_first_format_is_read_however_it_was_saved() {
        let text = "# Harena game data, format 1\ngame baseq3\nfolder Spiele/Zoë 3\n";
        for text in [text.to_owned(), format!("\u{FEFF}{}", text.trim().replace('\n', "\r\n"))] {
            let chosen = read(&text).unwrap().unwrap();
            assert!(chosen.base_game == "baseq3" && chosen.folder.ends_with("home/Spiele/Zoë 3"));
        }
    }

    #[test]
    fn another_format_or_a_game_that_is_a_path_is_an_error() {
        assert!(read("# Harena game data, format 2\ngame baseq3\nfolder x\n").is_err());
        assert!(read("# Harena game data, format 1\ngame ../x\nfolder x\n").is_err());
    }

    #[test]
    fn fetched_data_moves_with_the_home_and_no_mod_can_have_its_folder() {
        let chosen = Chosen { folder: fetched_folder("old".as_ref()), base_game: "baseoa".to_owned() };
        let moved = read(&text::decode(&chosen.to_bytes("old".as_ref()).unwrap())).unwrap().unwrap();

        assert!(moved.folder.ends_with("home/game-data/openarena-0.8.8") && !is_game_name("Game-Data"));
    }
}
