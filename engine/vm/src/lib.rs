//! Runs modules in a WebAssembly sandbox.
//!
//! A [`Runtime`] compiles and caches modules. [`GameModule`], [`CgameModule`] and [`UiModule`] are running
//! ones, which reach the engine only through the traits in [`host`]. The state behind those traits moves
//! into the sandbox for one call and comes back afterwards, fault or not; see [`Lendable`].
//!
//! A game's calls and syscalls can be recorded and replayed; see [`tape`].
//!
//! The front end for QVMs and C mods is a crate of its own, built on [`sandbox`] and the same traits. This
//! one knows no server, client, renderer or sound device.

mod budget;
mod cache;
mod calls;
mod choice;
mod compiler;
mod component;
pub mod envelope;
mod fault;
pub mod host;
mod lend;
mod lines;
pub mod priority;
mod reloader;
mod runtime;
pub mod sandbox;
mod services;
mod shelf;
pub mod tape;
mod timer;

pub use budget::Limits;
pub use calls::{CgameCall, Coverage, GameCall, GameCallOf, Menu, Occasion, Reply, SavedState, UiCall};
pub use choice::{Source, StockModules};
pub use compiler::{serve_as_compiler, this_program};
pub use component::{CgameModule, GameModule, UiModule};
pub use fault::{Fault, LoadError};
pub use lend::Lendable;
pub use reloader::{NewCode, Reloader};
pub use runtime::{Code, Runtime};
pub use shelf::Shelf;
pub use tape::{MAX_RECORDING_BYTES, Recording, Replayed};
