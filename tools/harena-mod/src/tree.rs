//! The files of a source tree, found whatever their letter case.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::project::{Progress, Report};

/// A whole engine with its libraries has a few thousand.
const MAX_ENTRIES: usize = 200_000;

/// A source tree.
pub struct Tree {
    /// Its top, as an absolute path.
    pub root: PathBuf,
    /// Paths from the top, with `/` between folders, in order. Hidden files and folders are left out.
    pub files: Vec<String>,
    /// What else is there and could not be listed among them, each path with the reason, in order.
    pub unusable: Vec<(PathBuf, String)>,
}

impl Tree {
    /// Leaves out the folders at the top that are named in `skipped`.
    pub fn read(root: &Path, skipped: &[&str]) -> Result<Self> {
        let unreadable = || format!("cannot read the source folder {}", root.display());
        let top = std::path::absolute(root).with_context(unreadable)?;
        let (mut files, mut unusable, mut entries) = (Vec::new(), Vec::new(), 0);
        // With each folder go the real paths of itself and those above it, since links may lead in a circle.
        let mut folders = vec![(String::new(), vec![fs::canonicalize(&top).with_context(unreadable)?])];
        while let Some((folder, lineage)) = folders.pop() {
            let listing = match fs::read_dir(top.join(&folder)) {
                Err(error) if !folder.is_empty() => {
                    unusable.push((top.join(folder), format!("cannot be read: {error}")));
                    continue;
                }
                listing => listing.with_context(unreadable)?,
            };
            for entry in listing {
                entries += 1;
                ensure!(entries <= MAX_ENTRIES, "{} holds more than {MAX_ENTRIES} files", root.display());
                let entry = entry.with_context(unreadable)?;
                let name = entry.file_name().to_string_lossy().into_owned();
                if name.starts_with('.') || folder.is_empty() && skipped.contains(&name.as_str()) {
                    continue;
                }
                match examine(&entry, &lineage) {
                    Ok(None) => files.push(format!("{folder}{name}")),
                    Ok(Some(real)) => {
                        folders.push((format!("{folder}{name}/"), [&lineage[..], &[real]].concat()))
                    }
                    Err(reason) => unusable.push((entry.path(), reason)),
                }
            }
        }
        files.sort();
        unusable.sort();
        Ok(Self { root: top, files, unusable })
    }

    /// Like [`Self::read`], for a folder from which nothing may be missing.
    pub fn read_whole(root: &Path) -> Result<Self> {
        let tree = Self::read(root, &[])?;
        match tree.unusable.first() {
            Some((path, reason)) => bail!("{} {reason}", path.display()),
            None => Ok(tree),
        }
    }

    /// Like [`Self::read`], with a warning for each thing that is left out as unusable.
    pub fn read_sources(root: &Path, skipped: &[&str], report: Report) -> Result<Self> {
        let tree = Self::read(root, skipped)?;
        for (path, reason) in &tree.unusable {
            report(Progress::Message(&format!("warning: {} is ignored, as it {reason}", path.display())));
        }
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
    same_depth && harena_formats::text::matches(&pattern.to_ascii_lowercase(), &text.to_ascii_lowercase())
}

/// The real path of a folder, `None` for a file, or why `entry` is no use. It is in the last of `lineage`.
fn examine(entry: &fs::DirEntry, lineage: &[PathBuf]) -> Result<Option<PathBuf>, String> {
    entry.file_name().to_str().ok_or("has a name that is not UTF-8")?;
    let path = entry.path();
    let unreadable = |error| match path.is_symlink() {
        true => format!("is a link that cannot be followed: {error}"),
        false => format!("cannot be read: {error}"),
    };
    match fs::metadata(&path).map_err(unreadable)? {
        about if about.is_file() => Ok(None),
        about if about.is_dir() => match fs::canonicalize(&path).map_err(unreadable)? {
            real if lineage.contains(&real) => Err("leads back to a folder that holds it".to_owned()),
            real => Ok(Some(real)),
        },
        _ => Err("is neither a file nor a folder".to_owned()),
    }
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
