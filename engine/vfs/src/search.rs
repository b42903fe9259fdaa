//! Finding and reading files along the search path.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::index::Index;
use crate::loose::Spellings;
use crate::name::Name;
use crate::pak::{Allowance, Pak, PakFile};
use crate::roots::{GameFolder, MATCHES, PakEntry, stored_checksum};
use crate::{
    Located, MAX_FILE_SIZE, Mod, MountedPak, Place, PlaceKind, Roots, ServerPaks, Sharing, VfsError,
    is_game_name, loose, pure,
};

/// The files by which a pak gives a client code to run.
const CLIENT_MODULES: [&str; 4] = ["vm/cgame.wasm", "vm/cgame.qvm", "vm/ui.wasm", "vm/ui.qvm"];

/// A search path. Its paks are fixed when it is opened; loose files are looked up on each use.
pub struct Vfs {
    roots: Roots,
    server: Option<ServerPaks>,
    scanned: Vec<GameFolder>,
    /// It is known by the addresses of its paks, so it is dropped before them.
    index: Arc<Index>,
    /// Highest priority first.
    sources: Vec<Source>,
    warnings: Vec<VfsError>,
    kin: Kin,
}

/// What a search path has in common with those that are opened from it.
#[derive(Clone, Default)]
struct Kin {
    /// The home of the fleet, if this is one of its matches. It is only read.
    shared_home: Option<PathBuf>,
    paks: Arc<Sharing<PakEntry, Pak>>,
    indexes: Arc<Sharing<Vec<Option<usize>>, Index>>,
}

struct Source {
    place: Place,
    /// `None` for a folder.
    pak: Option<Arc<Pak>>,
    referenced: AtomicBool,
    spellings: Spellings,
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
        Self::gather(roots, None, Kin::default()).indexed()
    }

    /// Like [`Self::open`], but takes over the directories of this one's paks, where they have not changed.
    pub fn reopen(&self, roots: &Roots) -> Self {
        Self::gather(roots, None, self.kin.clone()).indexed()
    }

    /// The search path of one of many matches. It has a home of its own, and reads this one's after that.
    /// `name` must be a plain name.
    pub fn for_match(&self, name: &str, game: Option<String>) -> Self {
        let game = game.filter(|game| !game.eq_ignore_ascii_case(&self.roots.base_game));
        let roots = Roots { home: self.match_home(name), game, ..self.roots.clone() };
        Self::gather(&roots, None, Kin { shared_home: Some(self.roots.home.clone()), ..self.kin.clone() })
            .indexed()
    }

    /// The home that [`Self::for_match`] gives a match.
    pub fn match_home(&self, name: &str) -> PathBuf {
        self.roots.home.join(MATCHES).join(name)
    }

    /// Whether any of its roots has a folder for the mod, or there is no mod.
    pub fn has_its_game(&self) -> bool {
        self.places()
            .any(|place| place.game.eq_ignore_ascii_case(self.roots.current_game()) && place.path.exists())
            || self.roots.game.is_none()
    }

    /// Like [`Self::open`], with the downloads that `server` lists.
    ///
    /// If it is pure, there are only its paks, in its order, and no loose files but configs, menus,
    /// saved data and demos.
    pub fn open_for(roots: &Roots, server: &ServerPaks) -> Self {
        let mut vfs = Self::gather(roots, Some(server), Kin::default());
        if server.is_pure() {
            let rank = |source: &Source| {
                server.pure.iter().position(|&checksum| Some(checksum) == source.place.checksum())
            };
            vfs.sources.retain(|source| source.pak.is_none() || rank(source).is_some());
            vfs.sources.sort_by_cached_key(|source| rank(source).unwrap_or(usize::MAX));
        }
        if let Some(path) = vfs.guest_folder() {
            let game = roots.current_game().to_owned();
            let kind = PlaceKind::Folder;
            let place = Place { kind, path, game, in_home: true, is_stock: false, is_download: true };
            vfs.sources.insert(0, Source::at(place, None));
        }
        vfs.indexed()
    }

    /// The one folder that can be written. It is made by the first write.
    pub fn writable_dir(&self) -> PathBuf {
        match self.is_guest() {
            true => self.sources[0].place.path.clone(),
            false => loose::child(&self.roots.home, self.roots.current_game()),
        }
    }

    /// Whether the game is a server's and not one that the player has installed. It then writes below
    /// `downloads`, and nothing that it leaves is read at any other time.
    pub fn is_guest(&self) -> bool {
        self.places().next().is_some_and(|place| place.is_download && place.kind == PlaceKind::Folder)
    }

    /// What [`Self::open_for`] was given.
    pub fn server_paks(&self) -> Option<&ServerPaks> {
        self.server.as_ref()
    }

    /// The paks on the search path, highest priority first.
    pub fn paks(&self) -> impl Iterator<Item = MountedPak<'_>> {
        self.sources.iter().filter_map(|source| self.mounted(source))
    }

    /// The first pak that has the file `path`, whatever loose files there are.
    pub fn pak_with(&self, path: &str) -> Option<MountedPak<'_>> {
        let name = Name::parse(path).ok()?;
        self.candidates(&name).find_map(|source| self.mounted(source))
    }

    /// What this was opened from.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// Whether opening `roots` now, for the same server if any, would give this same search path.
    pub fn is_current(&self, roots: &Roots) -> bool {
        self.roots == *roots
            && self.scanned == roots.scan(self.server.as_ref(), self.kin.shared_home.as_ref())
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
        Name::parse(path)
            .is_ok_and(|name| self.candidates(&name).any(|source| self.find(source, &name).is_some()))
    }

    /// The file at `path`, from the first place that has it.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_at_most(path, usize::MAX)
    }

    /// Like [`Self::read`], but a file of over `limit` bytes is refused before it is unpacked.
    pub fn read_at_most(&self, path: &str, limit: usize) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, MAX_FILE_SIZE.min(limit as u64), |place, name| self.allows(place, &name.key))
    }

    /// Like [`Self::read`], but never from a pak, and whatever a pure server allows.
    pub fn read_loose(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, MAX_FILE_SIZE, |place, _| place.kind == PlaceKind::Folder)
    }

    /// Like [`Self::read_loose`], but only from the user's home.
    pub fn read_home(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, MAX_FILE_SIZE, |place, _| place.kind == PlaceKind::Folder && place.in_home)
    }

    /// The first place that has any of `paths`. Within that place, an earlier name wins.
    pub fn locate_first(&self, paths: &[&str]) -> Option<Located> {
        let locate = |path: &&str| {
            let name = Name::parse(path).ok()?;
            let rank =
                self.index.ranks(&name.key).find(|&rank| self.find(&self.sources[rank], &name).is_some());
            Some((rank?, name.text.to_owned()))
        };
        let (rank, name) = paths.iter().filter_map(locate).min_by_key(|(rank, _)| *rank)?;
        Some(Located { name, place: self.sources[rank].place.clone() })
    }

    /// The place that [`Self::read_config`] reads from.
    pub fn locate_config(&self, path: &str) -> Option<&Place> {
        let name = Name::parse(path).ok()?;
        let has_it =
            |source: &&Source| self.may_configure(&source.place) && self.find(source, &name).is_some();
        self.candidates(&name).find(has_it).map(|source| &source.place)
    }

    /// Like [`Self::read`], but a download counts only in a guest, whose settings are not the player's own.
    pub fn read_config(&self, path: &str) -> Result<Vec<u8>, VfsError> {
        self.read_from(path, MAX_FILE_SIZE, |place, name| {
            self.may_configure(place) && self.allows(place, &name.key)
        })
    }

    /// The size of the file at `path`, and unless it is in a pak when it was written.
    pub fn measure(&self, path: &str) -> Option<(u64, Option<std::time::SystemTime>)> {
        let name = Name::parse(path).ok()?;
        match self.candidates(&name).find_map(|source| self.find(source, &name))? {
            Found::Packed(_, file) => Some((file.size, None)),
            Found::Loose(path) => path.metadata().ok().map(|about| (about.len(), about.modified().ok())),
        }
    }

    /// The file that [`Self::locate_first`] found.
    pub fn read_located(&self, located: &Located) -> Result<Vec<u8>, VfsError> {
        self.read_from(&located.name, MAX_FILE_SIZE, |place, _| *place == located.place)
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
            None => {
                let mut names = list_folder(source, &dir, &extension);
                names.retain(|name| self.allows(&source.place, &name.to_ascii_lowercase()));
                names
            }
        });
        names.filter(|name| seen.insert(name.to_ascii_lowercase())).collect()
    }

    /// All but the index, which must wait until the order is settled.
    fn gather(roots: &Roots, server: Option<&ServerPaks>, kin: Kin) -> Self {
        let scanned = roots.scan(server, kin.shared_home.as_ref());
        let mut sources = Vec::new();
        let mut warnings = Vec::new();
        let mut allowance = Allowance::default();
        for game in roots.game.iter().chain([&roots.base_game]).filter(|game| !is_game_name(game)) {
            warnings.push(VfsError::refused(game, "a game must be one plain folder name"));
        }
        for folder in &scanned {
            if !folder.is_download {
                sources.push(Source::new(folder, &folder.path, PlaceKind::Folder, None));
            }
            match folder.path.read_dir() {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    warnings.push(VfsError::Skipped { place: folder.path.clone(), cause });
                }
                _ => {}
            }
            for entry in &folder.paks {
                match Source::open(folder, entry, &mut allowance, &kin) {
                    Ok(source) => sources.push(source),
                    Err(warning) => warnings.push(warning),
                }
            }
        }
        // A pak that the player has installed since it was downloaded counts as their own.
        let own: HashSet<i32> =
            sources.iter().filter(|it| !it.place.is_download).filter_map(|it| it.place.checksum()).collect();
        sources.retain(|it| {
            !(it.place.is_download && it.place.checksum().is_some_and(|sum| own.contains(&sum)))
        });
        let index = Arc::default();
        Self { roots: roots.clone(), server: server.cloned(), scanned, sources, index, warnings, kin }
    }

    fn indexed(mut self) -> Self {
        let paks = self.sources.iter().map(|source| source.pak.as_deref());
        let addresses = paks.clone().map(|pak| pak.map(|pak| std::ptr::from_ref(pak).addr())).collect();
        self.index = self.kin.indexes.get(addresses, || Index::new(paks));
        self
    }

    /// The folders, and those paks that have `name`, highest priority first.
    fn candidates(&self, name: &Name) -> impl Iterator<Item = &Source> + use<'_> {
        self.index.ranks(&name.key).map(|rank| &self.sources[rank])
    }

    fn mounted<'a>(&self, Source { place, pak, referenced, .. }: &'a Source) -> Option<MountedPak<'a>> {
        let in_mod = !place.game.eq_ignore_ascii_case(&self.roots.base_game);
        Some(MountedPak { place, pak: pak.as_ref()?, referenced, in_mod })
    }

    /// Where the game writes, if the server has brought it.
    fn guest_folder(&self) -> Option<PathBuf> {
        let download_with = |files: &[&str]| {
            let mut downloads = self.paks().filter(|mounted| mounted.place.is_download);
            downloads.find(|mounted| files.iter().any(|file| mounted.pak.find(file).is_some()))
        };
        let with_code = download_with(&CLIENT_MODULES);
        let name = match self.roots.game.as_deref().filter(|game| is_game_name(game)) {
            None => format!("saved-{}", with_code?.place.stem()),
            Some(game) => {
                let is_own =
                    self.roots.has_game(game) && with_code.or(download_with(&["default.cfg"])).is_none();
                (!is_own).then(|| "saved".to_owned())?
            }
        };
        Some(loose::child(&self.roots.downloads(self.roots.current_game()), &name))
    }

    fn may_configure(&self, place: &Place) -> bool {
        !place.is_download || self.is_guest()
    }

    fn allows(&self, place: &Place, key: &str) -> bool {
        place.checksum().is_some()
            || !self.server.as_ref().is_some_and(ServerPaks::is_pure)
            || pure::is_allowed_loose(key)
    }

    fn find<'a>(&self, source: &'a Source, name: &Name) -> Option<Found<'a>> {
        self.allows(&source.place, &name.key).then(|| source.find(name))?
    }

    fn read_from(
        &self,
        path: &str,
        limit: u64,
        accept: impl Fn(&Place, &Name) -> bool,
    ) -> Result<Vec<u8>, VfsError> {
        let name = Name::parse(path)?;
        self.candidates(&name)
            .filter(|source| accept(&source.place, &name))
            .find_map(|source| Some(source.read(&name, source.find(&name)?, limit)))
            .unwrap_or_else(|| Err(VfsError::not_found(path)))
    }
}

impl Source {
    fn new(folder: &GameFolder, path: &Path, kind: PlaceKind, pak: Option<Arc<Pak>>) -> Self {
        let &GameFolder { in_home, is_stock, is_download, .. } = folder;
        let game = folder.game.clone();
        let place = Place { kind, path: path.to_owned(), game, in_home, is_stock, is_download };
        Self::at(place, pak)
    }

    fn at(place: Place, pak: Option<Arc<Pak>>) -> Self {
        Self { place, pak, referenced: AtomicBool::new(false), spellings: Spellings::default() }
    }

    fn open(
        folder: &GameFolder,
        entry: &PakEntry,
        allowance: &mut Allowance,
        kin: &Kin,
    ) -> Result<Self, VfsError> {
        match entry {
            PakEntry::Folder(path) => Ok(Self::new(folder, path, PlaceKind::PakFolder, None)),
            PakEntry::File { path, .. } => {
                let skipped = |cause| VfsError::Skipped { place: path.clone(), cause };
                let pak = match folder.is_download {
                    true => Pak::open_download(path, allowance).map(Arc::new),
                    false => kin.paks.try_get(entry.clone(), || Pak::open(path)),
                };
                let pak = pak.map_err(skipped)?;
                if folder.is_download && stored_checksum(path) != Some(pak.checksum) {
                    return Err(skipped(io::Error::other("its checksum is not the one in its name")));
                }
                let kind = PlaceKind::Pak { checksum: pak.checksum, files: pak.keys().len() };
                Ok(Self::new(folder, path, kind, Some(pak)))
            }
        }
    }

    fn find(&self, name: &Name) -> Option<Found<'_>> {
        match &self.pak {
            Some(pak) => Some(Found::Packed(pak, pak.find(&name.key)?)),
            None => {
                self.spellings.find(&self.place.path, name).filter(|path| path.is_file()).map(Found::Loose)
            }
        }
    }

    fn read(&self, Name { text: name, key }: &Name, found: Found, limit: u64) -> Result<Vec<u8>, VfsError> {
        let name = *name;
        if self.pak.is_some() && pure::is_reference(key) {
            self.referenced.store(true, Ordering::Relaxed);
        }
        let place = || self.place.path.clone();
        let unreadable = |cause| VfsError::Read { file: name.to_owned(), place: place(), cause };
        let size = match &found {
            Found::Packed(_, file) => file.size,
            Found::Loose(path) => path.metadata().map_err(unreadable)?.len(),
        };
        if size > limit {
            return Err(VfsError::TooLarge { file: name.to_owned(), place: place(), size, limit });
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

fn list_folder(source: &Source, dir: &Name, extension: &str) -> Vec<String> {
    let folder = source.spellings.find(&source.place.path, dir);
    let entries = folder.and_then(|folder| loose::entries(&folder).ok()).unwrap_or_default();
    let wanted = |entry: &loose::Entry| match extension {
        "/" => entry.path.is_dir(),
        _ => entry.has_suffix(extension) && entry.path.is_file(),
    };
    entries.into_iter().filter(wanted).map(|entry| entry.name).collect()
}

#[cfg(test)]
mod tests;
