//! Keeping the built-in pak on disk, in a folder that is laid out as an installed game's.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use harena_vfs::BASE_GAME;
use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempDir};

use super::NAME;

/// Holds the pak's SHA-256, so that one which a crash or a full disk has damaged is made again.
const SEAL: &str = "sha256";
/// How many builds' paks are kept. Older builds may still be running, and open theirs for each read.
const KEPT: usize = 3;

pub(crate) enum Store {
    Cached(PathBuf),
    Temporary(TempDir),
}

impl Store {
    pub fn open(cache: Option<&Path>, key: &str, make: fn() -> Vec<u8>) -> io::Result<Self> {
        let cached = cache.map(|cache| Self::Cached(cache.join(key)));
        let (cached, pak) = match cached {
            Some(cached) if cached.is_whole() => return Ok(cached),
            cached => (cached, make()),
        };
        if let Some((cached, cache)) = cached.filter(|cached| cached.fill(&pak).is_ok()).zip(cache) {
            prune(cache, key);
            return Ok(cached);
        }
        let temporary = Self::Temporary(TempDir::with_prefix("harena-")?);
        temporary.fill(&pak).map(|()| temporary)
    }

    /// The folder that holds the game folder.
    pub fn root(&self) -> &Path {
        match self {
            Self::Cached(root) => root,
            Self::Temporary(root) => root.path(),
        }
    }

    pub fn pak(&self) -> PathBuf {
        self.root().join(BASE_GAME).join(format!("{NAME}.pk3"))
    }

    fn is_whole(&self) -> bool {
        let files = fs::read(self.pak()).ok().zip(fs::read(self.root().join(SEAL)).ok());
        files.is_some_and(|(pak, seal)| Sha256::digest(pak)[..] == seal)
    }

    /// Each file appears at a stroke, since another process may be making the same ones.
    fn fill(&self, pak: &[u8]) -> io::Result<()> {
        fs::create_dir_all(self.root().join(BASE_GAME))?;
        for (path, bytes) in [(self.pak(), pak), (self.root().join(SEAL), &Sha256::digest(pak)[..])] {
            let mut draft = NamedTempFile::new_in(self.root())?;
            draft.write_all(bytes)?;
            draft.persist(path)?;
        }
        Ok(())
    }
}

/// Removes what the oldest of the other builds have left in `cache`.
fn prune(cache: &Path, key: &str) {
    let made = |folder: &Path| folder.join(SEAL).metadata().and_then(|seal| seal.modified()).ok();
    let folders = fs::read_dir(cache).into_iter().flatten().flatten().filter(|it| it.file_name() != key);
    let mut others: Vec<_> = folders.filter_map(|it| Some((Reverse(made(&it.path())?), it.path()))).collect();
    others.sort();
    for (_, folder) in others.iter().skip(KEPT - 1) {
        fs::remove_dir_all(folder).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(cache: &Path, key: &str, make: fn() -> Vec<u8>) -> Vec<u8> {
        fs::read(Store::open(Some(cache), key, make).unwrap().pak()).unwrap()
    }

    #[test]
    fn a_pak_is_made_again_only_for_a_new_build_or_after_damage() {
        let cache = TempDir::new().unwrap();
        assert_eq!(contents(cache.path(), "a", || vec![1]), [1]);
        assert_eq!(contents(cache.path(), "a", || vec![2]), [1]);
        assert_eq!(contents(cache.path(), "b", || vec![2]), [2]);
        fs::write(cache.path().join("a/baseoa/harena.pk3"), "").unwrap();
        assert_eq!(contents(cache.path(), "a", || vec![3]), [3]);
    }

    #[test]
    fn old_builds_do_not_fill_the_cache() {
        let cache = TempDir::new().unwrap();
        (0..10).for_each(|build| assert_eq!(contents(cache.path(), &build.to_string(), || vec![1]), [1]));
        assert_eq!(fs::read_dir(cache.path()).unwrap().count(), KEPT);
    }

    #[test]
    fn without_a_cache_that_can_be_written_the_pak_is_temporary() {
        let file = NamedTempFile::new().unwrap();
        let store = Store::open(Some(file.path()), "a", || vec![1]).unwrap();
        let pak = store.pak();
        assert_eq!(fs::read(&pak).unwrap(), [1]);
        drop(store);
        assert!(!pak.exists());
    }
}
