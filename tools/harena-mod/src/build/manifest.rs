//! `mod.toml`, which overrides what the build would work out for itself.

use std::collections::BTreeMap;

use anyhow::{Error, Result, anyhow};
use harena_console::ModuleKind;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::tree::{self, Tree};
use crate::{KINDS, files};

/// The manifest's name, at the top of a source tree.
pub const FILE: &str = harena_policy::Manifest::FILE;

/// What a manifest says. A tree without one has the default.
#[derive(Debug, Default)]
pub struct Manifest {
    common: Settings,
    modules: BTreeMap<ModuleKind, Settings>,
    /// The whole file, if it asks for permissions, and so belongs in the mod folder too.
    pub for_engine: Option<Vec<u8>>,
    /// What was ignored.
    pub warnings: Vec<String>,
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

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

impl Manifest {
    pub fn read(tree: &Tree) -> Result<Self> {
        let Some(file) = tree.matching(FILE).pop() else { return Ok(Self::default()) };
        let path = tree.root.join(file);
        let text = files::read_text(&path)?.replace("\r\n", "\n").replace('\r', "\n");
        let (file, bytes) = (path.display().to_string(), files::read(&path)?);
        let manifest = Reader { tree, file: &file, text: &text }.manifest()?;
        let asks = harena_policy::Manifest::parse(&file, &bytes)?.asks;
        Ok(Self { for_engine: Some(bytes).filter(|_| !asks.is_empty()), ..manifest })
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
}

struct Reader<'a> {
    tree: &'a Tree,
    file: &'a str,
    text: &'a str,
}

impl Reader<'_> {
    fn manifest(&self) -> Result<Manifest> {
        let document = DeTable::parse(self.text).map_err(|error| self.syntax_error(&error))?;
        let mut manifest = Manifest::default();
        for (key, value) in document.get_ref() {
            if key.get_ref().eq_ignore_ascii_case("build") {
                self.build_table(value, &mut manifest)?;
            } else if !harena_policy::Manifest::KEYS
                .iter()
                .any(|known| known.eq_ignore_ascii_case(key.get_ref()))
            {
                let ignored =
                    self.error(key, key.get_ref(), "ignored, since it is not in [build] or [permissions]");
                manifest.warnings.push(format!("warning: {ignored}"));
            }
        }
        Ok(manifest)
    }

    fn build_table(&self, table: &Value, manifest: &mut Manifest) -> Result<()> {
        for (key, value) in self.table(table, "build")? {
            let name = key.get_ref().to_ascii_lowercase();
            let path = format!("build.{name}");
            if let Some(kind) = KINDS.into_iter().find(|kind| kind.to_string() == name) {
                let settings = manifest.modules.entry(kind).or_default();
                for (key, value) in self.table(value, &path)? {
                    self.setting(&path, key, value, "sources", settings)?;
                }
            } else if name == "sources" {
                return Err(self.error(key, &path, "belongs in [build.game], [build.cgame] or [build.ui]"));
            } else {
                self.setting("build", key, value, "game, cgame, ui", &mut manifest.common)?;
            }
        }
        Ok(())
    }

    /// `others` names the keys that only this table has.
    fn setting(&self, table: &str, key: &Key, value: &Value, others: &str, to: &mut Settings) -> Result<()> {
        let path = format!("{table}.{}", key.get_ref());
        let list = |convert: &dyn Fn(&str) -> Result<Vec<String>, String>| self.list(value, &path, convert);
        match key.get_ref().to_ascii_lowercase().as_str() {
            "sources" => to.sources = Some(list(&|pattern| self.c_files(pattern))?),
            "exclude" => to.exclude = list(&|pattern| self.c_files(pattern))?,
            "defines" => to.defines = list(&define)?,
            "include" => to.include = list(&|folder| self.folder(folder))?,
            "flags" => to.flags = list(&|flag| Ok(vec![flag.to_owned()]))?,
            _ => {
                let known =
                    format!("unknown key; the keys are {others}, exclude, defines, include and flags");
                return Err(self.error(key, &path, &known));
            }
        }
        Ok(())
    }

    fn table<'v>(&self, value: &'v Value<'v>, path: &str) -> Result<&'v DeTable<'v>> {
        let expected = || self.error(value, path, &format!("expected a table, as in [{path}]"));
        value.get_ref().as_table().ok_or_else(expected)
    }

    fn list(
        &self,
        value: &Value,
        path: &str,
        convert: &dyn Fn(&str) -> Result<Vec<String>, String>,
    ) -> Result<Vec<String>> {
        let expected = |at: &Value| self.error(at, path, "expected a list of strings, as in [\"a\", \"b\"]");
        let mut converted = Vec::new();
        for item in value.get_ref().as_array().ok_or_else(|| expected(value))?.iter() {
            let text = item.get_ref().as_str().ok_or_else(|| expected(item))?;
            converted.extend(convert(text).map_err(|cause| self.error(item, path, &cause))?);
        }
        Ok(converted)
    }

    fn c_files(&self, pattern: &str) -> Result<Vec<String>, String> {
        let mut found = self.tree.matching(pattern);
        found.retain(|file| tree::matches("*.c", tree::name(file)));
        if found.is_empty() {
            return Err(format!("no C file in the source tree matches \"{pattern}\""));
        }
        Ok(found)
    }

    fn folder(&self, path: &str) -> Result<Vec<String>, String> {
        let as_written = || self.tree.root.join(path).is_dir().then(|| path.to_owned());
        let found = as_written().or_else(|| self.tree.folder(path));
        found.map(|folder| vec![folder]).ok_or_else(|| format!("there is no folder \"{path}\""))
    }

    fn error<T>(&self, at: &Spanned<T>, path: &str, cause: &str) -> Error {
        anyhow!("{}:{}: {path}: {cause}", self.file, self.line_at(at.span().start))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let line = self.line_at(error.span().map_or(0, |span| span.start));
        let quoted: String = self.text.lines().nth(line - 1).unwrap_or_default().chars().take(100).collect();
        anyhow!("{}:{line}: {}, in: {}", self.file, error.message(), quoted.trim())
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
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
