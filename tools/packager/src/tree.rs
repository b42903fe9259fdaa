//! The files of a package, in memory.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// The folder of the manual and the licences.
pub const DOCS: &str = "share/doc/harena";

/// Each file's bytes, by its path. Paths have forward slashes on every platform.
#[derive(Default)]
pub struct Tree(pub BTreeMap<String, Vec<u8>>);

impl Tree {
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), bytes.into());
    }

    /// Adds a file, or all that is in a folder.
    pub fn copy(&mut self, from: &Path, to: &str) -> Result<()> {
        let unreadable = || format!("cannot read {}", from.display());
        if !from.is_dir() {
            return fs::read(from).with_context(unreadable).map(|bytes| self.add(to, bytes));
        }
        for entry in fs::read_dir(from).with_context(unreadable)? {
            let entry = entry.with_context(unreadable)?;
            self.copy(&entry.path(), &format!("{to}/{}", entry.file_name().display()))?;
        }
        Ok(())
    }

    /// The files, as they would lie in `folder`.
    pub fn below(&self, folder: &str) -> Vec<(String, &[u8])> {
        self.0.iter().map(|(path, bytes)| (format!("{folder}/{path}"), &bytes[..])).collect()
    }
}
