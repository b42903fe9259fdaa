//! Files on disk, found whatever their letter case.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use harena_formats::text;

use crate::name::Name;

/// One file or folder within a folder.
pub(crate) struct Entry {
    /// Its own name, as game text.
    pub name: String,
    pub path: PathBuf,
}

impl Entry {
    /// Whether the name ends in `suffix`, which is in lower case.
    pub fn has_suffix(&self, suffix: &str) -> bool {
        self.name.to_ascii_lowercase().ends_with(suffix)
    }
}

/// What `folder` holds, in the order that paks load: by upper-cased name, byte by byte.
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        entries.push(Entry { name: text::decode(entry.file_name().as_encoded_bytes()), path: entry.path() });
    }
    entries.sort_by_cached_key(|entry| (entry.name.to_ascii_uppercase(), entry.name.clone()));
    Ok(entries)
}

/// The file or folder that `name` stands for below `root`. Links are followed.
pub(crate) fn find(root: &Path, name: &Name) -> Option<PathBuf> {
    if !name.is_portable() {
        return None;
    }
    name.components().try_fold(root.to_owned(), |folder, component| existing_child(&folder, component))
}

/// The path of `name` in `folder`: spelled as it is on disk, or as given if it is not there yet.
pub(crate) fn child(folder: &Path, name: &str) -> PathBuf {
    existing_child(folder, name).unwrap_or_else(|| folder.join(host_name(name)))
}

fn existing_child(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = host_name(name);
    let exact = folder.join(&name);
    if exact.symlink_metadata().is_ok() {
        return Some(exact);
    }
    // The least of several spellings, so that the choice does not depend on the file system.
    let names = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
    Some(folder.join(names.filter(|other| other.eq_ignore_ascii_case(&name)).min()?))
}

#[cfg(unix)]
pub(crate) fn host_name(name: &str) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(text::encode(name))
}

#[cfg(not(unix))]
pub(crate) fn host_name(name: &str) -> OsString {
    String::from_utf8_lossy(&text::encode(name)).into_owned().into()
}
