//! The manifest's `[build]` table, which overrides what a build of C would work out for itself.

use std::collections::BTreeMap;

use anyhow::Result;
use harena_console::ModuleKind;

use crate::KINDS;
use crate::manifest::{Document, Entry};
use crate::tree::{self, Tree};

/// What `[build]` says.
#[derive(Debug, Default)]
pub struct Overrides {
    common: Settings,
    modules: BTreeMap<ModuleKind, Settings>,
}

/// How to build a module. Paths are as in [`Tree::files`].
#[derive(Debug, Default, Clone, PartialEq)]
pub struct Settings {
    /// `None` leaves the choice to the build.
    pub sources: Option<Vec<String>>,
    pub exclude: Vec<String>,
    pub defines: Vec<String>,
    pub include: Vec<String>,
    pub flags: Vec<String>,
}

impl Overrides {
    pub fn read(manifest: &Document, tree: &Tree) -> Result<Self> {
        let mut overrides = Self::default();
        manifest.for_each(|top| match top.key() {
            "build" => top.table()?.iter().try_for_each(|entry| overrides.read_entry(entry, tree)),
            _ => Ok(()),
        })?;
        Ok(overrides)
    }

    /// The settings for all modules, followed by those for this one.
    pub fn settings(&self, kind: ModuleKind) -> Settings {
        let (common, own) = (self.common.clone(), self.modules.get(&kind).cloned().unwrap_or_default());
        Settings {
            sources: own.sources,
            exclude: [common.exclude, own.exclude].concat(),
            defines: [common.defines, own.defines].concat(),
            include: [common.include, own.include].concat(),
            flags: [common.flags, own.flags].concat(),
        }
    }

    fn read_entry(&mut self, entry: &Entry, tree: &Tree) -> Result<()> {
        if let Some(kind) = KINDS.into_iter().find(|kind| kind.to_string() == entry.key()) {
            let settings = self.modules.entry(kind).or_default();
            entry.table()?.iter().try_for_each(|entry| settings.read(entry, tree, "sources"))
        } else if entry.key() == "sources" {
            Err(entry.error("belongs in [build.game], [build.cgame] or [build.ui]"))
        } else {
            self.common.read(entry, tree, "game, cgame, ui")
        }
    }
}

impl Settings {
    /// What these add to the compiler's command line.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        let defines = self.defines.iter().map(|define| format!("-D{define}"));
        let include = self.include.iter().flat_map(|folder| ["-I".to_owned(), folder.clone()]);
        defines.chain(include).chain(self.flags.iter().cloned())
    }

    /// `others` names the keys that only this table has.
    fn read(&mut self, entry: &Entry, tree: &Tree, others: &str) -> Result<()> {
        match entry.key() {
            "sources" => self.sources = Some(entry.list(|pattern| c_files(tree, pattern))?),
            "exclude" => self.exclude = entry.list(|pattern| c_files(tree, pattern))?,
            "defines" => self.defines = entry.list(define)?,
            "include" => self.include = entry.list(|path| folder(tree, path))?,
            "flags" => self.flags = entry.list(|flag| Ok(vec![flag.to_owned()]))?,
            _ => return Err(entry.unknown(&format!("{others}, exclude, defines, include and flags"))),
        }
        Ok(())
    }
}

fn c_files(tree: &Tree, pattern: &str) -> Result<Vec<String>, String> {
    let mut found = tree.matching(pattern);
    found.retain(|file| tree::matches("*.c", tree::name(file)));
    if found.is_empty() {
        return Err(format!("no C file in the source tree matches \"{pattern}\""));
    }
    Ok(found)
}

fn folder(tree: &Tree, path: &str) -> Result<Vec<String>, String> {
    let as_written = || tree.root.join(path).is_dir().then(|| path.to_owned());
    let found = as_written().or_else(|| tree.folder(path));
    found.map(|folder| vec![folder]).ok_or_else(|| format!("there is no folder \"{path}\""))
}

fn define(text: &str) -> Result<Vec<String>, String> {
    let name = text.split(['=', '(']).next().unwrap_or_default();
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_word && name.starts_with(|first: char| !first.is_ascii_digit()) {
        Ok(vec![text.to_owned()])
    } else {
        Err(format!("\"{text}\" is not NAME or NAME=VALUE"))
    }
}
