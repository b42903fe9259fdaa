//! `mod.toml`: what a mod asks for.

use crate::Permissions;
use crate::reader::{Reader, Result};

/// What the engine reads of a mod's manifest. A mod without one has the default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Manifest {
    /// What it calls itself.
    pub name: Option<String>,
    /// Its version, as it is written.
    pub version: Option<String>,
    /// One line on it.
    pub description: Option<String>,
    /// What the mod wants beyond the safe default.
    pub asks: Permissions,
}

impl Manifest {
    /// Its name, at the top of a mod's folder or pak.
    pub const FILE: &str = "mod.toml";

    /// The keys at the top of the file that this checks. Any other is left to the tools.
    pub const KEYS: [&str; 2] = ["format", "permissions"];

    /// Reads a manifest, which messages call `file`.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let reader = Reader::new(file, bytes)?;
        let mut asks = Permissions::default();
        for table in reader.entries().filter(|entry| entry.key == "permissions") {
            for entry in table.table()? {
                if !asks.read(&entry)? {
                    return Err(entry.error(&format!("unknown key; the keys are {}", Permissions::KEYS)));
                }
            }
        }
        // The tools check `[mod]`. A slip there must not keep a mod from running.
        let about = reader.entries().find(|entry| entry.key == "mod");
        let line = |key: &str| about.as_ref()?.table().ok()?.find(|entry| entry.key == key)?.words();
        Ok(Self { name: line("name"), version: line("version"), description: line("description"), asks })
    }
}
