//! Noticing that a mod's source has been saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::contents::is_litter;
use crate::project::PRODUCTS;

/// An editor saves in several steps, and may save several files.
const QUIET: Duration = Duration::from_millis(40);

/// Watches all of a mod but what builds and the engine write there.
pub struct Watcher {
    root: PathBuf,
    system: RecommendedWatcher,
    changes: Receiver<()>,
}

impl Watcher {
    pub fn new(root: &Path) -> Result<Self> {
        // Some systems report a file by its real path.
        let root = root.canonicalize()?;
        let ((sender, changes), top) = (mpsc::channel(), root.clone());
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // After an error, anything may have changed.
            let is_change = |event: Event| {
                event.need_rescan()
                    || !event.kind.is_access() && event.paths.iter().any(|it| is_source(&top, it))
            };
            if event.map_or(true, is_change) {
                sender.send(()).ok();
            }
        })?;
        let mut watcher = Self { root, system, changes };
        watcher.cover()?;
        Ok(watcher)
    }

    /// Whether anything has changed since the last yes. Waits for that no longer than `patience`.
    pub fn sees_change(&mut self, patience: Duration) -> Result<bool> {
        if self.changes.recv_timeout(patience).is_err() {
            return Ok(false);
        }
        while self.changes.recv_timeout(QUIET).is_ok() {}
        self.cover().map(|()| true)
    }

    /// Watches each folder at the top on its own, since cargo's alone can hold more than a system will watch.
    fn cover(&mut self) -> Result<()> {
        let entries = fs::read_dir(&self.root)?.flatten().map(|entry| entry.path());
        let folders = entries.filter(|path| path.is_dir() && is_source(&self.root, path));
        let whole = folders.map(|folder| (folder, RecursiveMode::Recursive));
        for (folder, mode) in whole.chain([(self.root.clone(), RecursiveMode::NonRecursive)]) {
            let outcome = self.system.watch(&folder, mode);
            if folder.exists() {
                outcome.with_context(|| format!("cannot watch {}", folder.display()))?;
            }
        }
        Ok(())
    }
}

fn is_source(root: &Path, path: &Path) -> bool {
    let names: Vec<_> =
        path.strip_prefix(root).into_iter().flatten().map(|name| name.to_string_lossy()).collect();
    let is_product = |top: &str| PRODUCTS.contains(&top) || top == "Cargo.lock";
    names.first().is_some_and(|top| !is_product(top))
        && !names.iter().any(|name| name.starts_with('.') || is_litter(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;

    #[test]
    fn only_the_authors_files_count() {
        let counts = |path: &&str| is_source(Path::new("/.mods/a"), &Path::new("/.mods/a").join(path));
        assert!(["mod.toml", "src/lib.rs", "src/target/a.c", "assets/maps/a.bsp"].iter().all(counts));
        let others =
            ["", "target/x", "dist/a/vm", "play/a", ".harena/lock", "Cargo.lock", "src/.a.swp", "a.c~"];
        assert_eq!(others.into_iter().find(counts), None);
    }

    #[test]
    fn a_change_is_seen_in_a_folder_that_is_newer_than_the_watch() {
        let root = tempfile::tempdir().unwrap();
        let mut watcher = Watcher::new(root.path()).unwrap();
        for text in ["first", "second"] {
            files::write(&root.path().join("assets/scripts/a.shader"), text.as_bytes()).unwrap();
            assert!(watcher.sees_change(Duration::from_secs(60)).unwrap(), "{text}");
        }
    }
}
