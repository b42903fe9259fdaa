//! Lists of servers: local, internet and favourite.
//!
//! A [`Browser`] asks master servers and the local network which servers there are, and asks those for
//! their ping, settings and players. It takes packets and gives [`Request`]s. Time is an argument: a
//! [`Duration`](std::time::Duration) since any fixed moment.
//!
//! It trusts neither side. An answer counts only if it comes from an address that was asked, and repeats
//! the question's challenge where the protocol has one. Whatever a ui calls, and however often, packets and
//! name lookups leave at a bounded rate, and none leaves unless something was asked for.
//!
//! This crate must never know a socket, a clock, a module or the connection to a server.

mod browser;
mod commands;
mod error;
mod favorites;
mod list;
mod masters;
mod names;
mod pace;
mod probes;
mod scan;
mod target;
#[cfg(test)]
mod tests;
mod uplink;
mod wire;

pub use browser::{Browser, Details, PING_SLOTS};
pub use error::BrowserError;
pub use list::{List, Listing, MAX_SERVERS, Reach, Server};
pub use target::Target;
pub use uplink::Request;
pub use wire::{Player, Status};
