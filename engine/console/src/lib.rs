//! Cvars, commands and the command buffer, and whose rights a piece of text has.
//!
//! Text never gains rights by being stored or passed on: a cvar remembers its last writer, and the
//! buffer remembers who queued each command. All text here is game text.
//!
//! This crate does no I/O and runs no command. It must never know files, modules or the network.

mod args;
mod buffer;
mod commands;
mod cvar;
mod cvars;
mod number;
mod policy;
mod quoting;
mod rights;

pub use args::Args;
pub use buffer::{BufferError, Command, CommandBuffer, Pass, commands_in};
pub use commands::{CommandError, CommandInfo, Commands};
pub use cvar::{Cvar, CvarFlags, CvarSpec};
pub use cvars::{Checkpoint, CvarError, CvarId, Cvars, SetOutcome};
pub use number::{leading_float, leading_int};
pub use quoting::{quote, quote_if_needed, saved_command};
pub use rights::{ModuleKind, Rights};
