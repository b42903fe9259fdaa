//! Gets a game's data onto the machine: fetches OpenArena's, or finds what the user has installed.
//!
//! A [`Job`] fetches a [`Source`] into the home. Nothing of an archive is used until all of it has the pinned
//! checksum, and the game's folder appears whole or not at all. [`search`] and [`inspect`] find installed games,
//! and [`remember`] makes one the choice for later starts.
//!
//! This crate knows no cvar and no module. Whoever calls it must know that the user wants it.

mod choice;
mod error;
mod fetch;
mod installs;
mod job;
mod source;
#[cfg(test)]
mod tests;
mod unpack;

pub use choice::{forget, remember};
pub use error::{FetchError, FolderError, WriteError};
pub use installs::{Install, inspect, search};
pub use job::{Job, Progress, Stage};
pub use source::{Mirror, Source};
