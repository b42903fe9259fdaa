//! The traps that all three interfaces have, each under its own numbers.

mod console;
mod cvars;
mod files;
mod library;
pub(crate) mod simple;

use harena_console::{Args, Command, CvarFlags};
use harena_vm::tape::Landmarks;

/// What those traps keep between calls.
#[derive(Default)]
pub(crate) struct Shared {
    /// The command whose words the module reads. As in the original, the latest stays until the next.
    pub command: Args,
    /// A command to run before the trap returns.
    pub immediate: Option<Command>,
    /// Whether the trap has queued something that calls the module.
    pub unsettled: bool,
    /// Commands that were wanted at once, but have to wait for the module to return, in order.
    pub postponed: Vec<String>,
    /// The address and the stride of a game's players, for its tape.
    pub players: Landmarks,
    /// Console text that has not reached the end of a line.
    unfinished: String,
    /// The latest info string, by its flags and their version. Bots ask for it many times a frame.
    info: Option<((CvarFlags, u64), String)>,
    files: files::Files,
}
