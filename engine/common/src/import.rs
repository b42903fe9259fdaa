//! Taking over the binds and settings of OpenArena or Quake III. Their files are only read.
//!
//! Any mod of that engine could have written to them, so what they hold gets a ui's rights, whoever asks.

mod choice;
mod reading;

use std::cmp::Reverse;
use std::path::PathBuf;

use harena_console::{Command, CvarFlags, CvarSpec, Rights, saved_command};
use harena_vfs::path_text;
use jiff::Zoned;

pub(crate) use self::reading::Import;
use crate::Common;
use crate::requests::{Action, UI};

pub(crate) const USER_FOLDER: CvarSpec = CvarSpec::new(
    "fs_userpath",
    "",
    CvarFlags::INIT.union(CvarFlags::PRIVATE),
    "The user's folder, below which importconfig and usedata look; empty for the system's",
);

/// The config of another engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ForeignConfig {
    /// Such as `OpenArena`.
    pub game: &'static str,
    /// When it was last written.
    pub date: Option<Zoned>,
    path: PathBuf,
}

/// How the latest `importconfig` has gone.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum ImportStatus {
    /// There has been none.
    #[default]
    Idle,
    /// The player is being asked.
    Asking,
    /// The player said no.
    Declined,
    /// It is carried out.
    Done {
        /// How many keys were bound.
        binds: usize,
        /// How many cvars were set.
        settings: usize,
    },
    /// Nothing has changed, for a reason that names none of the host's folders.
    Failed(String),
}

impl Common {
    /// The folder that `fs_userpath` puts in place of the user's own.
    pub fn user_folder(&self) -> Option<PathBuf> {
        self.command_line.value(USER_FOLDER.name).map(PathBuf::from)
    }

    /// The configs in the usual folders of other engines, the newest first. A server's mod is told of none.
    pub fn foreign_configs(&self) -> Vec<ForeignConfig> {
        if self.vfs.is_guest() {
            return Vec::new();
        }
        let user = self.user_folder();
        let found =
            harena_vfs::foreign_configs(self.vfs.roots(), user.as_deref()).into_iter().map(|(game, path)| {
                let written = path.metadata().and_then(|about| about.modified()).ok();
                ForeignConfig { game, date: written.and_then(|time| self.local_date(time)), path }
            });
        let mut found: Vec<ForeignConfig> = found.collect();
        found.sort_by_key(|config| Reverse(config.date.clone()));
        found
    }

    /// How the latest `importconfig` has gone.
    pub fn import_status(&self) -> &ImportStatus {
        &self.requests.import
    }

    /// The `importconfig` command. From a ui it is a request, and only for a config that has been found.
    pub fn import_config(&mut self, Command { args, .. }: &Command) {
        let (is_players, word) = (self.buffer.origin() == Rights::Operator, args.rest(1));
        let found = self.foreign_configs();
        if word.is_empty() && is_players {
            self.println("usage: importconfig <number or path>");
            for (config, number) in found.iter().zip(1..) {
                self.println(format_args!("{number:3}  {}: {}", config.game, path_text(&config.path)));
            }
            return;
        }
        let import = match word.parse::<usize>() {
            Ok(number) => found.get(number.wrapping_sub(1)).map(|config| config.path.clone()),
            Err(_) => is_players.then(|| harena_vfs::host_path(&word)),
        };
        let import = import.ok_or_else(|| "there is no such config".to_owned()).and_then(|path| {
            Import::read(&path, &self.cvars).inspect_err(|cause| {
                self.warn(format_args!("importconfig: {}: {cause}", path_text(&path)));
            })
        });
        match import {
            Ok(import) if is_players => self.take_over(import),
            // The status belongs to the question that is open.
            _ if self.requests.import == ImportStatus::Asking => {}
            Ok(import) => {
                self.requests.import = match self.ask(import.question(), Action::Import(import)) {
                    true => ImportStatus::Asking,
                    false => ImportStatus::Failed("the player cannot be asked now".to_owned()),
                };
            }
            Err(cause) => {
                self.println(format_args!("Nothing is imported: {cause}"));
                self.requests.import = ImportStatus::Failed(cause);
            }
        }
    }

    pub(crate) fn take_over(&mut self, Import { file, replaces_binds, binds, cvars, left_out }: Import) {
        let mut settings = 0;
        for (name, value) in cvars.values() {
            let outcome = self.cvars.set(name, value, UI);
            match outcome.and_then(|_| self.cvars.add_flags(name, CvarFlags::ARCHIVE, UI)) {
                Ok(_) => settings += 1,
                Err(error) => self.warn(format_args!("importconfig: {error}")),
            }
        }
        let lines = binds.iter().map(|(key, text)| saved_command("bind", key, text, UI));
        let text: String =
            replaces_binds.then(|| "unbindall\n".to_owned()).into_iter().chain(lines).collect();
        if let Err(error) = self.buffer.insert_own_file(&text, Rights::Operator) {
            self.warn(format_args!("importconfig: {error}"));
        }
        for key in left_out {
            self.warn(format_args!("importconfig: {key} is not bound, since it runs what only you may type"));
        }
        self.println(format_args!("Imported {} from {file}", reading::amounts(binds.len(), settings)));
        self.requests.import = ImportStatus::Done { binds: binds.len(), settings };
    }
}
