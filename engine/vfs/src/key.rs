//! The player's key, from which each server gets an identity of its own.

use std::{fs, io};

use crate::{Roots, replace_file};

/// The file lies in the home itself, where no search path reaches.
pub(crate) const KEY_FILE: &str = "qkey";

/// The size of a key, as in ioquake3, whose file can be copied over.
pub const KEY_BYTES: usize = 2048;

impl Roots {
    /// The player's key. If there is none yet, `random` makes it.
    pub fn key(&self, random: impl FnOnce() -> io::Result<[u8; KEY_BYTES]>) -> io::Result<Vec<u8>> {
        let path = self.home.join(KEY_FILE);
        match path.metadata() {
            Ok(metadata) if metadata.len() == KEY_BYTES as u64 => return fs::read(path),
            Ok(_) => return Err(io::Error::other(format!("it is not {KEY_BYTES} bytes long"))),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) => {}
        }
        let key = random()?;
        replace_file(&path, &key)?;
        Ok(key.to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Disk;

    #[test]
    fn the_first_key_stays_and_a_damaged_one_is_not_replaced() {
        let disk = Disk::new();
        let vfs = disk.open(None);
        for byte in [1, 2] {
            assert_eq!(vfs.roots().key(|| Ok([byte; KEY_BYTES])).unwrap(), [1; KEY_BYTES]);
        }
        disk.file("home/qkey", "short");
        assert!(vfs.roots().key(|| Ok([3; KEY_BYTES])).is_err());
    }
}
