//! Runs modules in a WebAssembly sandbox.
//!
//! A [`Runtime`] compiles and caches modules. [`GameModule`], [`CgameModule`] and [`UiModule`] are running
//! ones, which reach the engine only through the traits in [`host`]. The state behind those traits moves
//! into the sandbox for one call and comes back afterwards, fault or not; see [`Lendable`].
//!
//! The front end for QVMs and C mods is a crate of its own, built on [`sandbox`] and the same traits. This
//! one knows no server, client, renderer or sound device.

mod budget;
mod cache;
mod calls;
mod choice;
mod compiler;
mod component;
mod fault;
pub mod host;
mod lend;
mod runtime;
pub mod sandbox;
mod services;

pub use budget::Limits;
pub use calls::{CgameCall, Coverage, GameCall, Menu, Reply, UiCall};
pub use choice::{Source, StockModules};
pub use compiler::{serve_as_compiler, this_program};
pub use component::{CgameModule, GameModule, UiModule};
pub use fault::{Fault, LoadError};
pub use lend::Lendable;
pub use runtime::{Code, Runtime};
