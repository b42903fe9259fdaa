//! The server: clients, snapshots, and the game module.
//!
//! A [`Server`] is a state machine. Commands, packets and elapsed time go in; packets, names to look up and
//! [`Event`]s come out. It owns no socket and no clock, and knows nothing of the rules, which are the game
//! module's.

mod admission;
mod bans;
mod bucket;
mod census;
mod commands;
mod commons;
mod downloads;
mod game;
mod gate;
mod level;
mod link;
mod map;
mod masters;
mod messages;
mod navigating;
mod paks;
mod recordings;
mod recovery;
mod reloading;
mod running;
mod saves;
mod server;
mod settings;
mod slot;
mod snapshots;
mod starts;
mod wire;

pub use census::Census;
pub use commons::Commons;
pub use harena_protocol::Address;
pub use masters::{Lookup, MASTER_PORT};
pub use saves::SavedGame;
pub use server::{Event, Server};
