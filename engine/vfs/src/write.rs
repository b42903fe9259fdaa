//! Writing, confined to the current game's folder in the user's home.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions};

use crate::name::Name;
use crate::{Draft, Vfs, VfsError, is_game_name, loose, policy};

const MAX_SET_ASIDE: u32 = 99;

impl Vfs {
    /// Replaces the file at `path` in one step, so that a crash leaves the old one or the new.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<(), VfsError> {
        let written = self.draft(path)?.finish(bytes);
        written.map_err(|cause| VfsError::Write { file: path.to_owned(), place: self.writable_dir(), cause })
    }

    /// Starts a file that is to replace the one at `path`.
    pub fn draft(&self, path: &str) -> Result<Draft, VfsError> {
        self.confined(path, |root, target| Draft::begin(root.try_clone()?, target, OpenOptions::new()))
    }

    /// The size of the file at `path` in the writable folder, if there is one.
    pub fn written_size(&self, path: &str) -> Option<u64> {
        Some(loose::find(&self.writable_dir(), &Name::parse(path).ok()?)?.metadata().ok()?.len())
    }

    /// Opens the file at `path` for writing, emptied.
    pub fn create(&self, path: &str) -> Result<File, VfsError> {
        self.confined(path, |root, target| Ok(root.create(target)?.into_std()))
    }

    /// Opens the file at `path` for writing at its end.
    pub fn append(&self, path: &str) -> Result<File, VfsError> {
        self.confined(path, |root, target| {
            Ok(root.open_with(target, OpenOptions::new().append(true).create(true))?.into_std())
        })
    }

    /// Deletes the file at `path` in the writable folder.
    pub fn remove(&self, path: &str) -> Result<(), VfsError> {
        self.confined(path, |root, target| root.remove_file(target))
    }

    /// A name for the damaged file at `path` that nothing in the writable folder has.
    pub fn name_aside(&self, path: &str) -> Result<String, VfsError> {
        let mut names = (1..=MAX_SET_ASIDE).map(|number| format!("{path}.damaged-{number}"));
        let free = names.find(|name| self.written_size(name).is_none());
        free.ok_or_else(|| VfsError::refused(path, "too many of its damaged copies are kept already"))
    }

    /// Gives a file in the writable folder another name there. A folder cannot be renamed.
    pub fn rename(&self, path: &str, new: &str) -> Result<(), VfsError> {
        let source = self.confined(path, |_, source| Ok(source.to_owned()))?;
        self.confined(new, |root, target| match root.metadata(&source)?.is_file() {
            true => root.rename(&source, root, target),
            false => Err(io::Error::other("it is not a file")),
        })
    }

    /// Checks `path`, makes its folders, and gives `act` the writable folder and the path in it.
    fn confined<T>(&self, path: &str, act: impl FnOnce(&Dir, &Path) -> io::Result<T>) -> Result<T, VfsError> {
        let name = policy::check_write(path)?;
        if !is_game_name(self.roots().current_game()) {
            return Err(VfsError::refused(path, "the game is not one plain folder name"));
        }
        let folder = self.writable_dir();
        let attempt = || {
            let target = spelling_on_disk(&folder, &name)?;
            Dir::create_ambient_dir_all(&folder, ambient_authority())?;
            let root = Dir::open_ambient_dir(&folder, ambient_authority())?;
            if let Some(parent) = target.parent().filter(|parent| !parent.as_os_str().is_empty()) {
                root.create_dir_all(parent)?;
            }
            act(&root, &target)
        };
        attempt().map_err(|cause| VfsError::Write { file: path.to_owned(), place: folder, cause })
    }
}

/// `name` relative to `folder`, in the letter case of what exists, so that a read finds the write.
fn spelling_on_disk(folder: &Path, name: &Name) -> io::Result<PathBuf> {
    let mut path = folder.to_owned();
    for component in name.components() {
        path = loose::child(&path, component);
        // `Dir` stops a link that leaves the folder, but one inside could still lead to a config.
        if path.is_symlink() {
            return Err(io::Error::other("symbolic links are not followed when writing"));
        }
    }
    path.strip_prefix(folder).map(Path::to_owned).map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use crate::testing::Disk;

    #[test]
    fn writes_go_to_the_mods_folder_in_the_home() {
        let disk = Disk::new();
        let vfs = disk.open(Some("mod"));
        vfs.write(r"Shots\one.txt", b"old").unwrap();
        vfs.write("shots/ONE.txt", b"new").unwrap();
        assert_eq!(fs::read(disk.path("home/mod/Shots/one.txt")).unwrap(), b"new");
        assert_eq!(vfs.list("shots", ""), ["one.txt"]);
    }

    #[test]
    fn append_keeps_what_create_empties() {
        let disk = Disk::new();
        let vfs = disk.open(None);
        vfs.append("games.log").unwrap().write_all(b"a").unwrap();
        vfs.append("games.log").unwrap().write_all(b"b").unwrap();
        assert_eq!(vfs.read("games.log").unwrap(), b"ab");
        vfs.create("games.log").unwrap().write_all(b"c").unwrap();
        assert_eq!(vfs.read("games.log").unwrap(), b"c");
    }

    #[test]
    fn a_failed_write_leaves_nothing_behind() {
        let disk = Disk::new();
        disk.file("home/baseoa/taken/inner.txt", "");
        let vfs = disk.open(None);
        assert!(vfs.write("taken", b"x").unwrap_err().to_string().starts_with("taken in "));
        assert!(vfs.list("", "").is_empty());
    }

    #[test]
    fn escapes_programs_and_windows_aliases_are_refused() {
        let disk = Disk::new();
        let vfs = disk.open(None);
        let absolute = disk.path("a.txt").display().to_string();
        let escapes = ["../a", r"..\a", "b/../../a", &absolute, r"C:\a", "C:a", "", "."];
        let programs = ["a.SO", "libz.so.1", "a.Dll", "a.exe", "vm/ui.QVM", "a.wasm", "z.pk3", "z.pk3dir/a"];
        let aliases = ["a.pk3.", "a.pk3 ", "a.pk3::$DATA", "nul", "b/CON.txt", "lpt1", "a.pk3\0"];
        for path in [&escapes[..], &programs, &aliases].concat() {
            assert!(vfs.write(path, b"").is_err() && vfs.append(path).is_err(), "{path}");
        }
        assert_eq!(fs::read_dir(disk.path("")).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn links_are_followed_for_reading_but_not_for_writing() {
        use std::os::unix::fs::symlink;
        let disk = Disk::new();
        disk.file("outside/a.txt", "kept");
        disk.file("home/baseoa/autoexec.cfg", "kept");
        symlink(disk.path("outside"), disk.path("home/baseoa/out")).unwrap();
        symlink("autoexec.cfg", disk.path("home/baseoa/alias.txt")).unwrap();

        let vfs = disk.open(None);
        for path in ["out/a.txt", "ALIAS.txt"] {
            assert!(vfs.create(path).is_err() && vfs.write(path, b"").is_err(), "{path}");
            assert_eq!(vfs.read(path).unwrap(), b"kept");
        }
    }
}
