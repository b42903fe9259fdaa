//! Runs modules in a WebAssembly sandbox.
//!
//! A [`Runtime`] compiles and caches modules. [`GameModule`], [`CgameModule`] and [`UiModule`] are running
//! ones, which reach the engine only through the traits in [`host`]. The state behind those traits moves
//! into the sandbox for one call and comes back afterwards, fault or not; see [`Lendable`].
//!
//! This crate knows no server, client, renderer or sound device. Nothing but the interfaces in `wit/` is
//! linked to a module.

mod budget;
mod cache;
mod calls;
mod choice;
mod component;
mod fault;
pub mod host;
mod lend;
mod runtime;
mod services;

pub use budget::Limits;
pub use calls::{CgameCall, Coverage, GameCall, Menu, Reply, UiCall};
pub use choice::{Source, StockModules};
pub use component::{CgameModule, GameModule, UiModule};
pub use fault::{Fault, LoadError};
pub use lend::Lendable;
pub use runtime::Runtime;
