//! The names of the commands that exist, for listing and completion.

use std::collections::{BTreeMap, BTreeSet};

use crate::ModuleKind;
use crate::cvar::{MAX_NAME, is_valid_name};

/// How many each module may register.
const MAX_COMMANDS: usize = 2048;

/// A module's help text is cut to this many bytes.
const MAX_HELP: usize = 256;

/// Every known command. Running one is up to its owner.
#[derive(Clone, Default)]
pub struct Commands {
    by_key: BTreeMap<String, CommandInfo>,
}

/// What is known of a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandInfo {
    /// Its name, as its owner spells it.
    pub name: String,
    /// One line on what it does.
    pub help: String,
    /// The modules that registered it. Empty for the engine's own.
    pub modules: BTreeSet<ModuleKind>,
}

/// Why a module's command was not registered.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    /// The name could not be typed as one word.
    #[error("a command's name must be one word of at most {MAX_NAME} bytes")]
    BadName,
    /// The engine has a command of this name.
    #[error("{0} is an engine command and cannot be replaced")]
    Reserved(String),
    /// The module has all that it may.
    #[error("{0}: a module may register {MAX_COMMANDS} commands")]
    TooMany(String),
}

impl Commands {
    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an engine command.
    pub fn declare(&mut self, name: &str, help: &str) {
        self.by_key.insert(name.to_ascii_lowercase(), CommandInfo::new(name, help));
    }

    /// Adds a module's command. Several modules may share a name.
    pub fn register(&mut self, name: &str, help: &str, module: ModuleKind) -> Result<(), CommandError> {
        match self.get(name) {
            _ if !is_valid_name(name) => return Err(CommandError::BadName),
            Some(known) if known.modules.is_empty() => return Err(CommandError::Reserved(name.into())),
            Some(known) if known.modules.contains(&module) => return Ok(()),
            _ if self.by_key.len() >= MAX_COMMANDS && self.registered_by(module).0 >= MAX_COMMANDS => {
                return Err(CommandError::TooMany(name.into()));
            }
            _ => {}
        }
        let help = harena_formats::text::truncate(help, MAX_HELP);
        let known =
            self.by_key.entry(name.to_ascii_lowercase()).or_insert_with(|| CommandInfo::new(name, help));
        known.modules.insert(module);
        Ok(())
    }

    /// How many commands `module` has registered, and the most that it may.
    pub fn registered_by(&self, module: ModuleKind) -> (usize, usize) {
        (self.iter().filter(|known| known.modules.contains(&module)).count(), MAX_COMMANDS)
    }

    /// Takes back one command, if `module` registered it.
    pub fn remove(&mut self, name: &str, module: ModuleKind) {
        self.by_key.retain(|key, known| !key.eq_ignore_ascii_case(name) || known.outlives(module));
    }

    /// Takes back every command of a module that has stopped.
    pub fn remove_all(&mut self, module: ModuleKind) {
        self.by_key.retain(|_, known| known.outlives(module));
    }

    /// The command `name`, in any letter case.
    pub fn get(&self, name: &str) -> Option<&CommandInfo> {
        self.by_key.get(&name.to_ascii_lowercase())
    }

    /// Every command, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = &CommandInfo> {
        self.by_key.values()
    }

    /// The names that start with `prefix`, sorted.
    pub fn complete(&self, prefix: &str) -> Vec<&str> {
        let prefix = prefix.to_ascii_lowercase();
        self.by_key
            .iter()
            .filter(|(key, _)| key.starts_with(&prefix))
            .map(|(_, known)| &*known.name)
            .collect()
    }
}

impl CommandInfo {
    fn new(name: &str, help: &str) -> Self {
        Self { name: name.to_owned(), help: help.to_owned(), modules: BTreeSet::new() }
    }

    /// Withdraws `module`, and says whether the command still has an owner.
    fn outlives(&mut self, module: ModuleKind) -> bool {
        !self.modules.remove(&module) || !self.modules.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ModuleKind::{Cgame, Ui};

    #[test]
    fn a_module_can_neither_replace_nor_remove_an_engine_command() {
        let mut commands = Commands::new();
        commands.declare("quit", "Leave");
        assert_eq!(commands.register("QUIT", "", Ui), Err(CommandError::Reserved("QUIT".into())));
        commands.remove("quit", Ui);
        commands.remove_all(Ui);
        assert_eq!(commands.get("Quit").unwrap().help, "Leave");
    }

    #[test]
    fn a_shared_name_lasts_until_its_last_module_stops() {
        let mut commands = Commands::new();
        for (name, module) in [("teamTask", Cgame), ("team", Cgame), ("TEAM", Ui), ("say", Ui)] {
            commands.register(name, "", module).unwrap();
        }
        assert_eq!(commands.complete("Te"), ["team", "teamTask"]);
        commands.remove_all(Cgame);
        assert_eq!(commands.complete("te"), ["team"]);
        commands.remove("team", Ui);
        assert_eq!(commands.complete(""), ["say"]);
    }

    #[test]
    fn names_and_their_number_are_limited() {
        let mut commands = Commands::new();
        assert_eq!(commands.register("a;b", "", Ui), Err(CommandError::BadName));
        let taken = (0..5000).filter(|n| commands.register(&format!("c{n}"), "", Ui).is_ok()).count();
        assert_eq!(taken, MAX_COMMANDS);
    }
}
