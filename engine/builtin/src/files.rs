//! Named files, and the pak that holds them.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

/// Files by their paths in the game's file system.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    /// Adds a file. Panics if the path is taken.
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let path = path.into();
        assert!(!self.0.contains_key(&path), "{path} is made twice");
        self.0.insert(path, bytes.into());
    }

    /// Adds all of `others`.
    pub fn merge(&mut self, others: Self) {
        others.0.into_iter().for_each(|(path, bytes)| self.add(path, bytes));
    }

    /// The bytes of one file.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(Vec::as_slice)
    }

    /// Every path and its bytes, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// The bytes of a pk3. Nothing is compressed, as that would take longer than making the files.
    pub fn to_pak(&self) -> Vec<u8> {
        self.zip().expect("writing to memory cannot fail")
    }

    fn zip(&self) -> ZipResult<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .unix_permissions(0o644);
        let mut pak = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in self.iter() {
            pak.start_file(path, options)?;
            pak.write_all(bytes)?;
        }
        Ok(pak.finish()?.into_inner())
    }
}

impl FromIterator<(String, Vec<u8>)> for Files {
    fn from_iter<T: IntoIterator<Item = (String, Vec<u8>)>>(named: T) -> Self {
        let mut files = Self::default();
        named.into_iter().for_each(|(path, bytes)| files.add(path, bytes));
        files
    }
}
