//! What the server and the client offer to modules, in the engine's own types.
//!
//! A host never calls a module. Where an operation leads to such a call, the host queues all of it, and
//! carries it out after the module returns.

mod audio;
mod cgame;
mod cinema;
mod game;
mod keys;
mod media;
mod ui;

pub use audio::*;
pub use cgame::*;
pub use cinema::*;
pub use game::*;
use harena_protocol::{MAX_CONFIGSTRINGS, MAX_ENTITIES};
pub use keys::*;
pub use media::*;
pub use ui::*;

/// A module broke the contract of a syscall, and faults.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(pub String);

/// The result of a syscall whose arguments can break its contract.
pub type Checked<T = ()> = Result<T, Violation>;

/// An entity number that is in range.
pub fn entity(number: u16) -> Checked<u16> {
    below("entity", number, MAX_ENTITIES)
}

/// A configstring index that is in range.
pub fn configstring(index: u16) -> Checked<usize> {
    below("configstring", index, MAX_CONFIGSTRINGS).map(usize::from)
}

/// A `number` of some `kind` that is below `count`.
pub fn below<N: Into<usize> + Copy>(kind: &str, number: N, count: usize) -> Checked<N> {
    match number.into() {
        index if index < count => Ok(number),
        index => Err(Violation(format!("{kind} {index} is out of range (there are {count})"))),
    }
}
