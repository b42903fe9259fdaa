//! Storing a pak from a server in `downloads/<game>/`, apart from the player's own.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::pak::{Allowance, Pak};
use crate::{ListedPak, Roots, loose, path_text};

/// The folder in the home.
pub(crate) const DOWNLOADS: &str = "downloads";

const DRAFT_SUFFIX: &str = ".part";
/// A draft that has not grown for this long was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// What a file or folder that a mod has saved counts as beyond its contents, in bytes.
const ENTRY_COST: u64 = 4096;

/// How much may be downloaded, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DownloadLimits {
    /// One pak.
    pub file: u64,
    /// All downloaded paks together, with what their mods have saved.
    pub folder: u64,
}

/// A pak on its way in. It gets its name only when it is whole and right; dropped, it leaves nothing.
pub struct Download {
    file: BufWriter<File>,
    draft: Draft,
    target: PathBuf,
    checksum: i32,
    written: u64,
    limits: DownloadLimits,
    /// What the folder held at the start.
    stored: u64,
}

struct Draft(PathBuf);

/// Why a download is not kept. Its message is game text.
#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    /// The pak is over the limit, which is in bytes.
    #[error("it is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// The downloads would be over their limit, which is in bytes.
    #[error("the downloads would take more than their limit of {} MiB", .0 >> 20)]
    FolderFull(u64),
    /// A file has the pak's name already, and is not that pak.
    #[error("{} is damaged; delete it to download it again", path_text(.0))]
    InTheWay(PathBuf),
    /// What came is no zip file.
    #[error("the checksum is wrong: what came is {0}")]
    NotAPak(io::Error),
    /// The pak's directory is over a limit.
    #[error("{0}")]
    Directory(io::Error),
    /// What came is another pak.
    #[error("the checksum is wrong: the server lists {wanted}, but what came has {found}")]
    Checksum {
        /// The one that the server lists.
        wanted: i32,
        /// That of the file.
        found: i32,
    },
    /// The system refused a write.
    #[error("it cannot be stored: {0}")]
    Write(#[from] io::Error),
}

impl Roots {
    /// The bytes that the downloads take, with all that their mods have saved.
    pub fn downloads_size(&self) -> u64 {
        sweep(&loose::child(&self.home, DOWNLOADS))
    }
}

impl Download {
    /// Starts to store `pak` in the home of `roots`.
    pub fn begin(roots: &Roots, pak: &ListedPak, limits: DownloadLimits) -> Result<Self, DownloadError> {
        let folder = roots.downloads(pak.game());
        let target = loose::child(&folder, &pak.stored_name());
        if target.symlink_metadata().is_ok() {
            return Err(DownloadError::InTheWay(target));
        }
        let stored = roots.downloads_size();
        if stored >= limits.folder {
            return Err(DownloadError::FolderFull(limits.folder));
        }
        fs::create_dir_all(&folder)?;
        let draft = folder.join(format!(".{:016x}{DRAFT_SUFFIX}", RandomState::new().hash_one(())));
        let file = BufWriter::with_capacity(1 << 16, File::create_new(&draft)?);
        Ok(Self { file, draft: Draft(draft), target, checksum: pak.checksum(), written: 0, limits, stored })
    }

    /// How many bytes have come.
    pub fn written(&self) -> u64 {
        self.written
    }

    /// Fails if a pak of `size` bytes would be over a limit.
    pub fn admit(&self, size: u64) -> Result<(), DownloadError> {
        if size > self.limits.file {
            Err(DownloadError::TooLarge(self.limits.file))
        } else if self.stored.saturating_add(size) > self.limits.folder {
            Err(DownloadError::FolderFull(self.limits.folder))
        } else {
            Ok(())
        }
    }

    /// Adds the next bytes.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), DownloadError> {
        self.admit(self.written + bytes.len() as u64)?;
        self.written += bytes.len() as u64;
        Ok(self.file.write_all(bytes)?)
    }

    /// Keeps the pak if it has the listed checksum, and every file in it is what that checksum stands for.
    pub fn finish(self) -> Result<(), DownloadError> {
        let Self { file, draft, target, checksum, limits, .. } = self;
        file.into_inner().map_err(io::IntoInnerError::into_error)?.sync_data()?;
        let pak =
            Pak::open_download(&draft.0, &mut Allowance::default()).map_err(|error| match error.kind() {
                io::ErrorKind::FileTooLarge => DownloadError::Directory(error),
                _ => DownloadError::NotAPak(error),
            })?;
        if pak.checksum != checksum {
            return Err(DownloadError::Checksum { wanted: checksum, found: pak.checksum });
        }
        pak.verify(&draft.0, limits.file).map_err(DownloadError::NotAPak)?;
        // Another process of the player's may have fetched the same pak meanwhile.
        if target.symlink_metadata().is_err() {
            fs::rename(&draft.0, target)?;
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // It is gone already if it was kept, and otherwise the next sweep tries again.
        fs::remove_file(&self.0).ok();
    }
}

/// Removes abandoned drafts, and gives the size of all that stays.
fn sweep(downloads: &Path) -> u64 {
    let games = loose::entries(downloads).unwrap_or_default();
    let mut total = 0_u64;
    for entry in games.iter().flat_map(|game| loose::entries(&game.path).unwrap_or_default()) {
        let Some(metadata) = entry.path.metadata().ok().filter(fs::Metadata::is_file) else {
            total = total.saturating_add(saved_size(entry.path));
            continue;
        };
        let idle = metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
        let is_draft = entry.name.starts_with('.') && entry.has_suffix(DRAFT_SUFFIX);
        if !(is_draft && idle > ABANDONED_AFTER && fs::remove_file(&entry.path).is_ok()) {
            total = total.saturating_add(metadata.len());
        }
    }
    total
}

/// The size of a mod's folder of saved files. Links are not followed.
fn saved_size(folder: PathBuf) -> u64 {
    let (mut waiting, mut total) = (vec![folder], 0_u64);
    while let Some(path) = waiting.pop() {
        let Ok(metadata) = path.symlink_metadata() else { continue };
        total = total.saturating_add(ENTRY_COST);
        if metadata.is_dir() {
            waiting.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()));
        } else {
            total = total.saturating_add(metadata.len());
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;
    use crate::{ServerPaks, Vfs};

    const ROOMY: DownloadLimits = DownloadLimits { file: 1 << 20, folder: 1 << 30 };

    /// A server's pak, as listed and as bytes.
    fn offer(name: &str, files: &[(&str, &str)]) -> (ListedPak, Vec<u8>) {
        let server = Disk::new();
        server.pak("install/baseoa/a.pk3", files);
        let checksum = server.open(None).paks().next().unwrap().checksum();
        (ListedPak::new(name, checksum).unwrap(), fs::read(server.path("install/baseoa/a.pk3")).unwrap())
    }

    fn fetch(
        disk: &Disk,
        pak: &ListedPak,
        bytes: &[u8],
        limits: DownloadLimits,
    ) -> Result<(), DownloadError> {
        let mut download = Download::begin(disk.open(None).roots(), pak, limits)?;
        download.write(bytes)?;
        download.finish()
    }

    fn visit(disk: &Disk, game: Option<&str>, pak: &ListedPak) -> Vfs {
        Vfs::open_for(disk.open(game).roots(), &ServerPaks { pure: vec![], referenced: vec![pak.checksum()] })
    }

    fn stored(disk: &Disk) -> usize {
        fs::read_dir(disk.path("home/downloads/baseoa")).unwrap().count()
    }

    #[test]
    fn a_download_is_read_only_while_a_server_lists_it() {
        let disk = Disk::new();
        let versions = ["one", "two"].map(|text| (text, offer("baseoa/map", &[("maps/a.bsp", text)])));
        versions.iter().for_each(|(_, (pak, bytes))| fetch(&disk, pak, bytes, ROOMY).unwrap());

        assert!(!disk.open(None).exists("maps/a.bsp") && disk.open(None).mods().is_empty());
        for (text, (pak, _)) in &versions {
            let vfs = visit(&disk, None, pak);
            assert_eq!(vfs.read("maps/a.bsp").unwrap(), text.as_bytes());
            assert!(vfs.paks().all(|pak| pak.place().is_download && pak.name() == "baseoa/map"));
            assert_eq!(vfs.writable_dir(), disk.path("home/baseoa"));
        }
    }

    #[test]
    fn a_downloaded_module_writes_among_the_downloads() {
        let disk = Disk::new();
        disk.file("home/osp/q3config.cfg", "mine");
        for (game, name, folder) in [
            (None, "baseoa/zzz", "home/downloads/baseoa/saved-zzz"),
            (Some("osp"), "osp/new", "home/downloads/osp/saved"),
        ] {
            let (pak, bytes) = offer(name, &[("vm/cgame.qvm", name)]);
            fetch(&disk, &pak, &bytes, ROOMY).unwrap();
            let vfs = visit(&disk, game, &pak);
            assert_eq!(vfs.writable_dir(), disk.path(folder));
            vfs.write("q3config.cfg", b"the mod's").unwrap();
            assert_eq!(vfs.read_home("q3config.cfg").unwrap(), b"the mod's");
        }
        assert_eq!(disk.open(Some("osp")).read_home("q3config.cfg").unwrap(), b"mine");
    }

    #[test]
    fn a_wrong_or_damaged_file_is_not_kept() {
        let disk = Disk::new();
        let (pak, bytes) = offer("baseoa/map", &[("a", "the right text")]);
        let mut damaged = bytes.clone();
        damaged[34] ^= 1;
        for wrong in [&offer("baseoa/map", &[("a", "other")]).1[..], b"<html>", &bytes[..20], &damaged] {
            let error = fetch(&disk, &pak, wrong, ROOMY).unwrap_err().to_string();
            assert!(error.starts_with("the checksum is wrong"), "{error}");
        }
        assert_eq!(stored(&disk), 0);
    }

    #[test]
    fn nothing_is_overwritten() {
        let disk = Disk::new();
        let (pak, bytes) = offer("baseoa/map", &[("a", "a")]);
        let file = format!("home/downloads/baseoa/{}", pak.stored_name());
        disk.pak(&file, &[("a", "another")]);
        assert!(!visit(&disk, None, &pak).exists("a"));
        assert!(matches!(fetch(&disk, &pak, &bytes, ROOMY), Err(DownloadError::InTheWay(_))));
        assert_ne!(fs::read(disk.path(&file)).unwrap(), bytes);
    }

    #[test]
    fn a_file_and_the_folder_have_limits() {
        let disk = Disk::new();
        let (pak, bytes) = offer("baseoa/map", &[("a", "a")]);
        let size = bytes.len() as u64;
        disk.file("home/downloads/mod/old.00000001.pk3", "x");
        let small_file = fetch(&disk, &pak, &bytes, DownloadLimits { file: size - 1, ..ROOMY });
        assert!(matches!(small_file, Err(DownloadError::TooLarge(_))));
        let small_folder = fetch(&disk, &pak, &bytes, DownloadLimits { file: size, folder: size });
        assert!(matches!(small_folder, Err(DownloadError::FolderFull(_))));
        assert_eq!(stored(&disk), 0);
        fetch(&disk, &pak, &bytes, DownloadLimits { file: size, folder: size + 1 }).unwrap();
    }

    #[test]
    fn what_mods_have_saved_counts_towards_the_folders_limit() {
        let disk = Disk::new();
        let (pak, bytes) = offer("baseoa/map", &[("a", "a")]);
        disk.file("home/downloads/one/saved/logs/a.log", vec![0; 600 << 10]);
        disk.file("home/downloads/baseoa/saved-two/b.dat", vec![0; 600 << 10]);
        let outcome = fetch(&disk, &pak, &bytes, DownloadLimits { folder: 1 << 20, ..ROOMY });
        assert!(matches!(outcome, Err(DownloadError::FolderFull(_))));
    }
}
