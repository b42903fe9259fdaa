//! Where a file comes from.

use std::fmt;
use std::path::{Path, PathBuf};

use harena_formats::text;

use crate::listed::parse_stored_name;

/// The checksums of OpenArena 0.8.8's own paks.
const OPENARENA_PAKS: [i32; 9] = [
    -1_059_476_049,
    1_809_027_058,
    1_807_528_105,
    267_250_180,
    1_886_599_373,
    553_326_033,
    1_197_836_179,
    -633_993_734,
    -693_262_601,
];

/// One stop on the search path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// What it is.
    pub kind: PlaceKind,
    /// The folder or pak on disk.
    pub path: PathBuf,
    /// The game folder that it belongs to, such as `baseoa`.
    pub game: String,
    /// Whether it lies in the user's home.
    pub in_home: bool,
    /// Whether it is part of the base game as installed, and so neither a mod nor an addition.
    pub is_stock: bool,
    /// Whether it came from a server: a downloaded pak, or the folder that a downloaded mod writes to.
    pub is_download: bool,
}

/// The kinds of [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// A game folder's loose files.
    Folder,
    /// A `.pk3dir` folder, which stands in for a pak while its author works on it.
    PakFolder,
    /// A `.pk3` file.
    Pak {
        /// The number by which peers know it.
        checksum: i32,
        /// How many files it holds.
        files: usize,
    },
}

/// A file, and the place that has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Located {
    /// The name, as it was asked for.
    pub name: String,
    /// The first place on the search path that has it.
    pub place: Place,
}

/// A host path as game text, for the console.
pub fn path_text(path: &Path) -> String {
    text::decode(path.as_os_str().as_encoded_bytes())
}

impl Place {
    /// The checksum, if this is a pak.
    pub fn checksum(&self) -> Option<i32> {
        match self.kind {
            PlaceKind::Pak { checksum, .. } => Some(checksum),
            PlaceKind::Folder | PlaceKind::PakFolder => None,
        }
    }

    /// Whether it is one of OpenArena 0.8.8's own paks, or Debian's stand-in for one.
    pub fn is_openarenas(&self) -> bool {
        self.checksum().is_some_and(|sum| OPENARENA_PAKS.contains(&sum))
    }

    /// A pak's name as its author gave it, without the extension.
    pub(crate) fn stem(&self) -> String {
        let file = path_text(self.path.file_name().unwrap_or_default().as_ref());
        let stored = parse_stored_name(&file).filter(|_| self.is_download).map(|(stem, _)| stem);
        stored.or(file.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(&file).to_owned()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&path_text(&self.path))
    }
}

impl fmt::Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} in {}", self.name, self.place)
    }
}
