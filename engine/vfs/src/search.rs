//! Finding and reading files along the search path.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::name::Name;
use crate::pak::{Pak, PakFile};
use crate::roots::{GameFolder, PakEntry};
use crate::{Located, MAX_FILE_SIZE, Mod, Place, PlaceKind, Roots, VfsError, is_plain_name, loose};

/// A search path. Its paks are fixed when it is opened; loose files are looked up on each use.
pub struct Vfs {
    roots: Roots,
    scanned: Vec<GameFolder>,
    /// Highest priority first.
    sources: Vec<Source>,
    warnings: Vec<VfsError>,
}

struct Source {
    place: Place,
    /// `None` for a folder.
    pak: Option<Pak>,
}

enum Found<'a> {
    Packed(&'a Pak, PakFile),
    Loose(PathBuf),
}

impl Vfs {
    /// Indexes the paks under `roots`. Those that are damaged are left out; see [`Self::warnings`].
    ///
    /// Within a game folder, loose files come before paks, and a later pak name before an earlier.
    pub fn open(roots: &Roots) -> Self {
        let scanned = roots.scan();
        let mut sources = Vec::new();
        let mut warnings = Vec::new();
        for game in roots.game.iter().chain([&roots.base_game]).filter(|game| !is_plain_name(game)) {
            warnings.push(VfsError::refused(game, "a game must be one plain folder name"));
        }
        for folder in &scanned {
            sources.push(Source::new(folder, &folder.path, PlaceKind::Folder, None));
            match folder.path.read_dir() {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    warnings.push(VfsError::Skipped { place: folder.path.clone(), cause });
                }
                _ => {}
            }
            for entry in &folder.paks {
                match Source::open(folder, entry) {
                    Ok(source) => sources.push(source),
                    Err(warning) => warnings.push(warning),
                }
            }
        }
        Self { roots: roots.clone(), scanned, sources, warnings }
    }

    /// What this was opened from.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// Whether opening `roots` now would give this same search path.
    pub fn is_current(&self, roots: &Roots) -> bool {
        self.roots == *roots && self.scanned == roots.scan()
    }

    /// The paks and folders that had to be left out, each with the cause.
    pub fn warnings(&self) -> &[VfsError] {
        &self.warnings
    }

    /// The search path, highest priority first.
    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.sources.iter().map(|source| &source.place)
    }

    /// The mods in either root, sorted by name.
    pub fn mods(&self) -> Vec<Mod> {
        self.roots.mods()
    }

    /// Whether any place has a file at `path`.
    pub fn exists(&self, path: &str) -> bool {
        Name::parse(path).is_ok_and(|name| self.sources.iter().any(|source| source.find(&name).is_some()))
    }

    /// The file at `path`, from the first place that has it.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, |_| true)
    }

    /// Like [`Self::read`], but never from a pak.
    pub fn read_loose(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, |place| place.kind == PlaceKind::Folder)
    }

    /// Like [`Self::read_loose`], but only from the user's home.
    pub fn read_home(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, |place| place.kind == PlaceKind::Folder && place.in_home)
    }

    /// The first place that has any of `paths`. Within that place, an earlier name wins.
    pub fn locate_first(&self, paths: &[&str]) -> Option<Located> {
        let names: Vec<Name> = paths.iter().filter_map(|path| Name::parse(path).ok()).collect();
        self.sources.iter().find_map(|source| {
            let name = names.iter().find(|name| source.find(name).is_some())?;
            Some(Located { name: name.text.to_owned(), place: source.place.clone() })
        })
    }

    /// The file that [`Self::locate_first`] found.
    pub fn read_located(&self, located: &Located) -> Result<Vec<u8>, VfsError> {
        self.read_from(&located.name, |place| *place == located.place)
    }

    /// The files in `dir` whose names end in `extension` (`".bsp"`, or `""` for all), relative to
    /// `dir`. The extension `"/"` lists the folders in `dir` instead.
    ///
    /// The order is ioquake3's, on which the choice between duplicate shaders depends: by place,
    /// then as a pak stores them. As there, a pak also gives the files one folder further down,
    /// and gives its names in lower case.
    pub fn list(&self, dir: &str, extension: &str) -> Vec<String> {
        let Ok(dir) = Name::parse(dir) else { return Vec::new() };
        let extension = extension.to_ascii_lowercase();
        let mut seen = HashSet::new();
        let names = self.sources.iter().flat_map(|source| match &source.pak {
            Some(pak) => list_pak(pak, &dir, &extension),
            None => list_folder(&source.place.path, &dir, &extension),
        });
        names.filter(|name| seen.insert(name.to_ascii_lowercase())).collect()
    }

    fn read_from(&self, path: &str, accept: impl Fn(&Place) -> bool) -> Result<Vec<u8>, VfsError> {
        let name = Name::parse(path)?;
        self.sources
            .iter()
            .filter(|source| accept(&source.place))
            .find_map(|source| Some(source.read(path, source.find(&name)?)))
            .unwrap_or_else(|| Err(VfsError::not_found(path)))
    }
}

impl Source {
    fn new(folder: &GameFolder, path: &Path, kind: PlaceKind, pak: Option<Pak>) -> Self {
        let &GameFolder { in_home, is_stock, .. } = folder;
        Self {
            place: Place { kind, path: path.to_owned(), game: folder.game.clone(), in_home, is_stock },
            pak,
        }
    }

    fn open(folder: &GameFolder, entry: &PakEntry) -> Result<Self, VfsError> {
        match entry {
            PakEntry::Folder(path) => Ok(Self::new(folder, path, PlaceKind::PakFolder, None)),
            PakEntry::File { path, .. } => {
                let pak =
                    Pak::open(path).map_err(|cause| VfsError::Skipped { place: path.clone(), cause })?;
                let kind = PlaceKind::Pak { checksum: pak.checksum, files: pak.keys().len() };
                Ok(Self::new(folder, path, kind, Some(pak)))
            }
        }
    }

    fn find(&self, name: &Name) -> Option<Found<'_>> {
        match &self.pak {
            Some(pak) => Some(Found::Packed(pak, pak.find(&name.key)?)),
            None => loose::find(&self.place.path, name).filter(|path| path.is_file()).map(Found::Loose),
        }
    }

    fn read(&self, name: &str, found: Found) -> Result<Vec<u8>, VfsError> {
        let place = || self.place.path.clone();
        let unreadable = |cause| VfsError::Read { file: name.to_owned(), place: place(), cause };
        let size = match &found {
            Found::Packed(_, file) => file.size,
            Found::Loose(path) => path.metadata().map_err(unreadable)?.len(),
        };
        if size > MAX_FILE_SIZE {
            return Err(VfsError::TooLarge { file: name.to_owned(), place: place(), size });
        }
        match found {
            Found::Packed(pak, file) => pak.read(&self.place.path, file),
            Found::Loose(path) => read_prefix(&path, size),
        }
        .map_err(unreadable)
    }
}

/// At most `size` bytes, so that a file which is still growing cannot pass the limit.
fn read_prefix(path: &Path, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)?.take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn list_pak(pak: &Pak, dir: &Name, extension: &str) -> Vec<String> {
    let prefix = if dir.key.is_empty() { String::new() } else { format!("{}/", dir.key) };
    let below = pak.keys().filter_map(|key| key.strip_prefix(&prefix));
    if extension == "/" {
        below.filter_map(|name| Some(name.split_once('/')?.0.to_owned())).collect()
    } else {
        below
            .filter(|name| name.ends_with(extension) && name.matches('/').count() <= 1)
            .map(Into::into)
            .collect()
    }
}

fn list_folder(root: &Path, dir: &Name, extension: &str) -> Vec<String> {
    let entries = loose::find(root, dir).and_then(|folder| loose::entries(&folder).ok()).unwrap_or_default();
    let wanted = |entry: &loose::Entry| match extension {
        "/" => entry.path.is_dir(),
        _ => entry.has_suffix(extension) && entry.path.is_file(),
    };
    entries.into_iter().filter(wanted).map(|entry| entry.name).collect()
}

#[cfg(test)]
mod tests;
