//! The server: clients, snapshots, and the game module.
//!
//! A [`Server`] is a state machine. Commands, packets and elapsed time go in; packets and [`Event`]s come
//! out. It owns no socket and no clock, and knows nothing of the rules, which are the game module's.

mod admission;
mod commands;
mod game;
mod level;
mod map;
mod messages;
mod running;
mod server;
mod settings;
mod slot;
mod snapshots;

pub use server::{Event, Server};
pub use slot::Address;
