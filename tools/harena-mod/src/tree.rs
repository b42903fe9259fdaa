//! The files of a source tree, found whatever their letter case.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// A whole engine with its libraries has a few thousand.
const MAX_ENTRIES: usize = 200_000;

/// A source tree.
pub struct Tree {
    /// Its top, as an absolute path.
    pub root: PathBuf,
    /// Paths from the top, with `/` between folders, in order. Hidden files and folders are left out.
    pub files: Vec<String>,
}

impl Tree {
    /// Leaves out the folders at the top that are named in `skipped`.
    pub fn read(root: &Path, skipped: &[&str]) -> Result<Self> {
        let unreadable = || format!("cannot read the source folder {}", root.display());
        let mut tree = Self { root: std::path::absolute(root).with_context(unreadable)?, files: Vec::new() };
        let (mut folders, mut seen, mut entries) = (vec![String::new()], HashSet::new(), 0);
        while let Some(folder) = folders.pop() {
            let path = tree.root.join(&folder);
            // Links may lead in a circle.
            if !seen.insert(fs::canonicalize(&path).with_context(unreadable)?) {
                continue;
            }
            let listing = match fs::read_dir(path) {
                Err(_) if !folder.is_empty() => continue,
                listing => listing.with_context(unreadable)?,
            };
            for entry in listing.flatten() {
                entries += 1;
                ensure!(entries <= MAX_ENTRIES, "{} holds more than {MAX_ENTRIES} files", root.display());
                match entry.file_name().to_str() {
                    Some(name) if name.starts_with('.') || folder.is_empty() && skipped.contains(&name) => {}
                    Some(name) if entry.path().is_dir() => folders.push(format!("{folder}{name}/")),
                    Some(name) if entry.path().is_file() => tree.files.push(format!("{folder}{name}")),
                    _ => {}
                }
            }
        }
        tree.files.sort();
        Ok(tree)
    }

    /// The files whose names match `pattern`, in any folder.
    pub fn named<'a>(&'a self, pattern: &'a str) -> impl Iterator<Item = &'a str> {
        self.files.iter().map(String::as_str).filter(move |file| matches(pattern, name(file)))
    }

    /// The files whose paths match `pattern`, which may be written as on Windows.
    pub fn matching(&self, pattern: &str) -> Vec<String> {
        let pattern = tidy(pattern);
        self.files.iter().filter(|file| matches(&pattern, file)).cloned().collect()
    }

    /// The folder `path`, as it is spelt on disk.
    pub fn folder(&self, path: &str) -> Option<String> {
        let path = tidy(path);
        let above = |file: &String| {
            let (start, rest) = file.split_at_checked(path.len())?;
            (start.eq_ignore_ascii_case(&path) && rest.starts_with('/')).then(|| start.to_owned())
        };
        self.files.iter().find_map(above)
    }
}

/// The last part of a path.
pub fn name(path: &str) -> &str {
    &path[folder(path).len()..]
}

/// The rest of a path, with its closing slash.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

/// Whether `text` is `pattern`, in any letter case. A `*` stands for any part of one name.
pub fn matches(pattern: &str, text: &str) -> bool {
    let same_depth = pattern.split('/').count() == text.split('/').count();
    let (pattern, text) = (pattern.to_ascii_lowercase(), text.to_ascii_lowercase());
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let rest = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    let rest = middle.split('*').fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
    same_depth && rest.is_some()
}

fn tidy(path: &str) -> String {
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stays_within_one_name() {
        assert!(matches("code/*/g_*.c", "Code/Game/G_MAIN.C"));
        assert!(matches("*rank*.c", "ui_rankings.c"));
        assert!(!matches("code/*.c", "code/game/g_main.c"));
        assert!(!matches("ab*bc", "abc"));
    }
}
