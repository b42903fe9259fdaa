//! Files on disk, found whatever their letter case.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use harena_formats::text;

use crate::name::Name;
use crate::platform::host_name;

/// Two changes to a folder that lie this close may leave it the same time: by the system's tick, or on a file
/// system that keeps only whole seconds.
const FINE_TICK: Duration = Duration::from_millis(50);
const COARSE_TICK: Duration = Duration::from_secs(2);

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

/// How the names in one folder are spelled, as of the time of its last change.
///
/// Most searches find no loose file, and without this each would read the names of all the paks to be sure.
#[derive(Default)]
pub(crate) struct Spellings(Mutex<Option<Listing>>);

struct Listing {
    changed: SystemTime,
    /// By the name in lower case.
    names: HashMap<OsString, OsString>,
}

impl Spellings {
    /// Like [`find`]. `root` must be the same each time.
    pub fn find(&self, root: &Path, name: &Name) -> Option<PathBuf> {
        if !name.is_portable() {
            return None;
        }
        let mut components = name.components();
        let Some(first) = components.next().map(host_name) else { return Some(root.to_owned()) };
        let exact = Some(root.join(&first)).filter(|path| path.symlink_metadata().is_ok());
        let first = exact.or_else(|| Some(root.join(self.of(root, &first.to_ascii_lowercase())?)))?;
        components.try_fold(first, |folder, component| existing_child(&folder, component))
    }

    fn of(&self, root: &Path, lower_case: &OsStr) -> Option<OsString> {
        let changed = root.metadata().and_then(|about| about.modified()).ok()?;
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = kept.as_ref().filter(|listing| listing.changed == changed) {
            return listing.names.get(lower_case).cloned();
        }
        let may_keep = has_settled(changed);
        let mut names: Vec<_> = fs::read_dir(root).ok()?.flatten().map(|entry| entry.file_name()).collect();
        // Of several spellings, the least comes last and stays.
        names.sort_unstable_by(|a, b| b.cmp(a));
        let names: HashMap<_, _> = names.into_iter().map(|name| (name.to_ascii_lowercase(), name)).collect();
        let found = names.get(lower_case).cloned();
        *kept = may_keep.then_some(Listing { changed, names });
        found
    }
}

/// Whether a folder that `changed` then will get another time from its next change.
fn has_settled(changed: SystemTime) -> bool {
    let is_coarse = changed.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
    changed.elapsed().unwrap_or_else(|ahead| ahead.duration())
        > if is_coarse { COARSE_TICK } else { FINE_TICK }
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
