//! Files that are kept only to save making them again.
//!
//! A file holds its contents, followed by the SHA-256 of those. One that is missing, damaged or cannot be
//! written only costs the time to make it again.

use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;
use std::{fs, io};

use sha2::{Digest, Sha256};

/// The files of one kind in a folder that no module can write to.
#[derive(Debug, Clone)]
pub struct Shelf {
    /// Where they are.
    pub folder: PathBuf,
    /// What their names end in, after the dot.
    pub extension: &'static str,
    /// The files that were used last stay, as long as they are this few and this small together.
    pub max_files: usize,
    /// See [`Self::max_files`].
    pub max_bytes: u64,
}

impl Shelf {
    /// What was stored under `key`, if it is whole.
    pub fn read(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        let file = self.file(key);
        file.metadata().ok().filter(|about| about.len() <= self.max_bytes)?;
        let mut contents = fs::read(&file).ok()?;
        let digest = contents.split_off(contents.len().checked_sub(32)?);
        // Pruning goes by this time.
        fs::File::options().append(true).open(file).and_then(|it| it.set_modified(SystemTime::now())).ok();
        (Sha256::digest(&contents).as_slice() == digest).then_some(contents)
    }

    /// Replaces what is under `key` atomically. A key is a digest of all that the contents depend on.
    pub fn store(&self, key: &[u8; 32], contents: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut unfinished = tempfile::NamedTempFile::new_in(&self.folder)?;
        unfinished.write_all(contents)?;
        unfinished.write_all(&Sha256::digest(contents))?;
        unfinished.persist(self.file(key))?;
        self.prune()
    }

    fn file(&self, key: &[u8; 32]) -> PathBuf {
        let name: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(name).with_extension(self.extension)
    }

    /// Removes the files that were used longest ago.
    fn prune(&self) -> io::Result<()> {
        let mut files: Vec<_> = fs::read_dir(&self.folder)?
            .filter_map(|entry| {
                let path = entry.ok()?.path();
                let about = path.metadata().ok()?;
                Some((about.modified().ok()?, about.len(), path))
            })
            .filter(|(.., path)| path.extension().is_some_and(|extension| extension == self.extension))
            .collect();
        files.sort();
        let mut total = 0;
        for (newer, (_, size, path)) in files.iter().rev().enumerate() {
            total += size;
            if newer >= self.max_files || total > self.max_bytes {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
