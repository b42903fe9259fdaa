//! What the server and the client share in one process: cvars, commands, files and the console's text.
//!
//! [`Common::start`] reads the command line, finds the game's data and queues the start-up configs.
//! The main loop drains the buffer once with every command's owner attached, calls
//! [`Common::finish_startup`], and from then on runs it in passes.
//!
//! It also keeps each module's standing: what the policy grants it, what it has been denied, and its use of
//! the log and the disk. Commands outlive the module that queued them, so those checks cannot live with it.
//!
//! This crate must never know the server, the client or a module's code. It owns no clock and no terminal;
//! both are passed in.

mod attempt;
mod built_in;
mod builtins;
mod catalog;
mod clock;
mod command_line;
mod common;
mod completion;
mod configs;
mod data_choice;
mod history;
mod import;
mod licence;
mod log;
mod mod_files;
mod mount;
mod notices;
mod requests;
mod settings;
mod standing;
mod startup;
#[cfg(test)]
mod testing;
mod usage;
mod workbench;

pub use attempt::Attempt;
pub use built_in::{BuiltIn, FIRST_MAPS, USUAL_MAP};
pub use catalog::{InstalledMod, Stored};
pub use common::Common;
pub use completion::{MAP_COMMANDS, Unfinished};
pub use data_choice::Folders;
pub use harena_console::Pass;
pub use history::History;
pub use import::{ForeignConfig, ImportStatus};
pub use licence::{Licence, digest, module_stem, read_policy};
pub use log::{Line, Log, for_terminal};
pub use mod_files::{FileError, ModFile};
pub use requests::Request;
pub use standing::Denial;
pub use startup::{Launch, StartError};
pub use usage::{Gauge, Unit};
pub use workbench::{Probe, Profile, Reload, SAMPLE_INTERVAL, Syscall, named_file};
