//! Replacing a file in one step, so that a kill or a full disk leaves the old one or the new.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, OpenOptions, Permissions};

use crate::platform;

/// A file that is being written under another name. Unless it is published, it is removed when dropped.
pub struct Draft {
    file: File,
    root: Dir,
    /// `None` once it has its real name.
    draft: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    /// Starts a file that is to replace `target` below `root`, and opens it with `options`.
    pub(crate) fn begin(root: Dir, target: &Path, mut options: OpenOptions) -> io::Result<Self> {
        let permissions = root.metadata(target).ok().map(|old| old.permissions());
        // Players lock a config in this way, and renaming over it would take no notice.
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is marked read-only"));
        }
        let draft = target.with_file_name(format!(".{:016x}.tmp", RandomState::new().hash_one(())));
        let file = root.open_with(&draft, options.write(true).create_new(true))?;
        // A file that its owner has closed to other users stays so.
        permissions.map(|permissions| file.set_permissions(permissions));
        Ok(Self { file: file.into_std(), root, draft: Some(draft), target: target.to_owned() })
    }

    /// The file, which stays open after it has been published.
    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// Replaces the old file in one step, so that a crash leaves that one or this.
    pub fn publish(&mut self) -> io::Result<()> {
        if let Some(draft) = &self.draft {
            self.file.sync_data()?;
            self.root.rename(draft, &self.root, &self.target)?;
            self.draft = None;
        }
        Ok(())
    }

    /// Writes all of the file, and publishes it.
    pub(crate) fn finish(mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes).and_then(|()| self.publish())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // The failure that led here is the one worth reporting.
        self.draft.take().map(|draft| self.root.remove_file(draft));
    }
}

/// Replaces one of the engine's own files, outside any search path. A new one is closed to other users.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = OpenOptions::new();
    platform::keep_private(&mut options);
    replace(path, bytes, options)
}

/// As [`replace_file`], for a file that one user may write for another to read, as root does for a service.
pub fn replace_shared_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, OpenOptions::new())
}

fn replace(path: &Path, bytes: &[u8], options: OpenOptions) -> io::Result<()> {
    // People link such files to a folder of their own.
    let path = path.canonicalize().or_else(|_| path::absolute(path))?;
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    Dir::create_ambient_dir_all(folder, ambient_authority())?;
    Draft::begin(Dir::open_ambient_dir(folder, ambient_authority())?, name.as_ref(), options)?.finish(bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::Disk;

    #[test]
    fn a_file_that_is_marked_read_only_is_not_replaced() {
        let disk = Disk::new();
        let path = disk.path("home/baseoa/q3config.cfg");
        replace_file(&path, b"locked").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();

        let vfs = disk.open(None);
        assert!(vfs.write("q3config.cfg", b"").unwrap_err().to_string().ends_with("it is marked read-only"));
        assert!(replace_file(&path, b"").is_err());
        assert_eq!(vfs.read("q3config.cfg").unwrap(), b"locked");
        assert_eq!(vfs.list("", ""), ["q3config.cfg"]);
    }

    #[test]
    #[cfg(unix)]
    fn an_engines_file_is_private_and_a_link_to_it_stays_a_link() {
        let disk = Disk::new();
        let (file, link) = (disk.path("mine/policy.toml"), disk.path("policy.toml"));
        replace_file(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();

        replace_file(&link, b"new").unwrap();

        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    }

    #[test]
    fn a_shared_file_is_as_open_as_any_other() {
        let disk = Disk::new();
        let [shared, plain] = ["shared", "plain"].map(|name| disk.path(name));
        replace_shared_file(&shared, b"").and_then(|()| fs::write(&plain, "")).unwrap();
        assert_eq!(shared.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    }
}
