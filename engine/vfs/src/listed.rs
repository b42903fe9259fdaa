//! What a server or a demo says of its paks.

use harena_formats::text;

use crate::{is_game_name, is_plain_name};

/// The longest `game/name.pk3` that stock servers can be asked for, in bytes.
const MAX_FILE_NAME: usize = 63;

/// The paks that a server, or a demo of one, lists. Only these are taken from the downloads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ServerPaks {
    /// The checksums of the only paks to read, highest priority first. Empty unless the server is pure.
    pub pure: Vec<i32>,
    /// The checksums of the paks that the match needs.
    pub referenced: Vec<i32>,
}

/// A pak that a server names, and whose name is safe to ask for and to store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedPak {
    game: String,
    stem: String,
    checksum: i32,
}

/// Why a pak's name cannot be downloaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PakNameError {
    /// It is not one folder and one file, or has a character that means something in a path or command.
    #[error("\"{0}.pk3\" is not a plain name of the form folder/name.pk3")]
    Form(String),
    /// It is over the limit. This is how it starts.
    #[error("the name \"{0}...\" is longer than {MAX_FILE_NAME} bytes")]
    TooLong(String),
}

impl ServerPaks {
    /// Whether the server allows no files but those of its own paks.
    pub fn is_pure(&self) -> bool {
        !self.pure.is_empty()
    }

    pub(crate) fn lists(&self, checksum: i32) -> bool {
        self.pure.contains(&checksum) || self.referenced.contains(&checksum)
    }
}

impl ListedPak {
    /// The pak that a server calls `name`, such as `baseoa/pak0`.
    pub fn new(name: &str, checksum: i32) -> Result<Self, PakNameError> {
        if text::len(name) + ".pk3".len() > MAX_FILE_NAME {
            return Err(PakNameError::TooLong(text::truncate(name, MAX_FILE_NAME).to_owned()));
        }
        let is_word = name.chars().all(|c| c.is_ascii_graphic() && c != ';') && !name.contains("..");
        match name.split_once('/') {
            Some((game, stem))
                if is_word && is_game_name(game) && is_plain_name(stem) && !stem.starts_with('.') =>
            {
                Ok(Self { game: game.to_owned(), stem: stem.to_owned(), checksum })
            }
            _ => Err(PakNameError::Form(name.to_owned())),
        }
    }

    /// The game folder that it belongs to.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The checksum that it must have.
    pub fn checksum(&self) -> i32 {
        self.checksum
    }

    /// What to ask the server for: `game/name.pk3`.
    pub fn file(&self) -> String {
        format!("{}/{}.pk3", self.game, self.stem)
    }

    /// Its name among the downloads. Two servers may well have different paks of one name.
    pub(crate) fn stored_name(&self) -> String {
        format!("{}.{:08x}.pk3", self.stem, self.checksum)
    }
}

/// The name and checksum in a [`ListedPak::stored_name`].
pub(crate) fn parse_stored_name(file: &str) -> Option<(&str, i32)> {
    let (stem, digits) = file.strip_suffix(".pk3")?.rsplit_once('.')?;
    Some((stem, u32::from_str_radix(digits, 16).ok()?.cast_signed()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_folder_and_one_plain_name_can_be_downloaded() {
        let pak = ListedPak::new("osp/z-osp_1.03[a]", -2).unwrap();
        assert_eq!(pak.file(), "osp/z-osp_1.03[a].pk3");
        assert_eq!(parse_stored_name(&pak.stored_name()), Some(("z-osp_1.03[a]", -2)));

        let paths = ["pak0", "../a", "a/../b", "/a", "a/b/c", r"a\b", r"a/b\c", "c:/a", "a/", "a/.b"];
        let others = ["downloads/a", "a/b;quit", "a/b c", "a/b\"", "a/nul", "a/b\n"];
        for name in [&paths[..], &others].concat() {
            assert_eq!(ListedPak::new(name, 1), Err(PakNameError::Form(name.to_owned())));
        }
    }

    #[test]
    fn a_long_name_is_refused_and_not_shortened() {
        assert!(ListedPak::new(&format!("a/{}", "b".repeat(57)), 1).is_ok());
        let outcome = ListedPak::new(&format!("a/{}", "b".repeat(58)), 1);
        assert!(matches!(outcome, Err(PakNameError::TooLong(_))));
    }
}
