//! Which places on a search path may have a file, so that finding one takes no longer among many paks.

use std::collections::HashMap;
use std::sync::Arc;

use crate::pak::Pak;

/// A rank is a position on the search path.
#[derive(Default)]
pub(crate) struct Index {
    /// Their files come and go, so each must be asked.
    folders: Vec<usize>,
    /// By a file's key, the ranks of the paks that have it, rising.
    holders: HashMap<Arc<str>, Vec<usize>>,
}

impl Index {
    /// `places` is the search path, with `None` for a folder.
    pub fn new<'a>(places: impl Iterator<Item = Option<&'a Pak>>) -> Self {
        let mut index = Self::default();
        for (rank, place) in places.enumerate() {
            let Some(pak) = place else {
                index.folders.push(rank);
                continue;
            };
            index.holders.reserve(pak.keys().len());
            for key in pak.keys() {
                index.holders.entry(Arc::clone(key)).or_default().push(rank);
            }
        }
        index
    }

    /// The ranks of all folders and of the paks that have `key`, rising.
    pub fn ranks(&self, key: &str) -> impl Iterator<Item = usize> + use<'_> {
        let mut folders = self.folders.iter().peekable();
        let mut paks = self.holders.get(key).map_or(&[][..], Vec::as_slice).iter().peekable();
        std::iter::from_fn(move || {
            let next_pak = paks.peek().map_or(usize::MAX, |&&rank| rank);
            folders.next_if(|&&rank| rank < next_pak).or_else(|| paks.next()).copied()
        })
    }
}
