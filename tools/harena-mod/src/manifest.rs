//! `mod.toml`: what a mod is called, what it is written in, and how it is tried out.

mod document;
#[cfg(test)]
mod tests;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;

pub use self::document::{Document, Entry};

/// The manifest's name, at the top of a mod.
pub const FILE: &str = harena_policy::Manifest::FILE;

const LONGEST_NAME: usize = 32;

/// What a mod is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// Rust, with the SDK and the stock libraries.
    Rust,
    /// C, with the SDK.
    C,
    /// Quake III's C, with `vmMain` and numbered traps.
    #[value(hide = true)]
    LegacyC,
}

/// What a manifest says. A mod without one has the default.
#[derive(Debug, Default)]
pub struct Manifest {
    /// The name of the mod's folder.
    pub name: Option<String>,
    pub version: Option<String>,
    pub description: Option<String>,
    pub language: Option<Language>,
    pub run: Run,
    /// The file as it is, for the engine.
    pub bytes: Option<Vec<u8>>,
    /// For `[build]`, which is read against the source tree.
    pub document: Document,
    /// What is wrong with each key at the top that nothing reads.
    pub strays: Vec<String>,
}

/// What `harena-mod run` starts.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Run {
    pub map: Option<String>,
    pub cvars: Vec<(String, String)>,
    pub commands: Vec<String>,
}

impl Manifest {
    /// Reads a manifest, which messages call `file`.
    pub fn parse(file: &str, bytes: Vec<u8>) -> Result<Self> {
        // The engine's reader goes first, since it knows the format's version and the largest size.
        harena_policy::Manifest::parse(file, &bytes)?;
        let (document, mut manifest) = (Document::new(file, &bytes), Self::default());
        document.for_each(|entry| match entry.key() {
            "mod" => manifest.read_about(entry),
            "run" => entry.table()?.iter().try_for_each(|entry| manifest.run.read(entry)),
            key if key == "build" || harena_policy::Manifest::KEYS.contains(&key) => Ok(()),
            _ => {
                let stray = entry.error("not in any of [mod], [run], [build] and [permissions]");
                manifest.strays.push(stray.to_string());
                Ok(())
            }
        })?;
        Ok(Self { bytes: Some(bytes), document, ..manifest })
    }

    fn read_about(&mut self, table: &Entry) -> Result<()> {
        for entry in table.table()? {
            let checked = |check: fn(&str) -> Result<(), String>| {
                let text = entry.line()?;
                check(&text).map(|()| Some(text)).map_err(|cause| entry.error(&cause))
            };
            match entry.key() {
                "name" => self.name = checked(check_name)?,
                "version" => self.version = checked(check_version)?,
                "description" => self.description = Some(entry.line()?),
                "language" => {
                    let language = Language::from_str(entry.line()?.trim(), true);
                    let unknown = |_| entry.error("expected \"rust\", \"c\" or \"legacy-c\"");
                    self.language = Some(language.map_err(unknown)?);
                }
                _ => return Err(entry.unknown("name, version, description and language")),
            }
        }
        match self.name {
            Some(_) => Ok(()),
            None => Err(table.error("needs a name, as in: name = \"mymod\"")),
        }
    }
}

impl Run {
    fn read(&mut self, entry: &Entry) -> Result<()> {
        match entry.key() {
            "map" => self.map = Some(entry.line()?),
            "commands" => self.commands = entry.list(|command| Ok(vec![command.to_owned()]))?,
            "cvars" => {
                for cvar in entry.table()? {
                    self.cvars.push((cvar.spelling().to_owned(), cvar.line()?));
                }
            }
            _ => return Err(entry.unknown("map, cvars and commands")),
        }
        Ok(())
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Rust => "Rust",
            Self::C | Self::LegacyC => "C",
        })
    }
}

/// A mod's name is a folder on every player's machine, and a word in info strings and commands.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    let is_base = [harena_vfs::BASE_GAME, "baseq3"].iter().any(|base| base.eq_ignore_ascii_case(name));
    let cause =
        if !name.starts_with(|first: char| first.is_ascii_alphanumeric()) || !name.chars().all(is_plain) {
            "use letters from A to Z and digits, and after the first also - and _".to_owned()
        } else if name.len() > LONGEST_NAME {
            format!("it is longer than {LONGEST_NAME} letters")
        } else if is_base || !harena_vfs::is_game_name(name) {
            "the engine or the system has its own use for that name".to_owned()
        } else {
            return Ok(());
        };
    Err(format!("{name:?} cannot name a mod: {cause}"))
}

/// A version becomes part of a pak's name.
fn check_version(version: &str) -> Result<(), String> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '.' | '-' | '_');
    let is_sound = version.chars().all(is_plain) && !version.contains("..") && !version.ends_with('.');
    match is_sound && (1..=LONGEST_NAME).contains(&version.len()) {
        true => Ok(()),
        false => Err(format!("{version:?} cannot be part of a pak's name; write it like \"1.2.0-beta\"")),
    }
}
