//! What the server and the client share in one process: cvars, commands, files and the console's text.
//!
//! [`Common::start`] reads the command line, finds the game's data and queues the start-up configs.
//! The main loop drains the buffer once with every command's owner attached, calls
//! [`Common::finish_startup`], and from then on runs it in passes.
//!
//! This crate must never know the server, the client or a module. It owns no clock and no terminal;
//! both are passed in.

mod builtins;
mod command_line;
mod common;
mod configs;
mod log;
mod mount;
mod settings;
mod startup;
#[cfg(test)]
mod testing;

pub use common::Common;
pub use harena_console::Pass;
pub use log::{Line, Log};
pub use startup::{Launch, StartError};
