//! The Quake III wire protocol, without sockets or a clock.
//!
//! A client's [`Handshake`] trades [`OutOfBand`] messages with a server until it is let in. From then
//! on a [`ClientEnd`] talks to a [`ServerEnd`]. Each turns values into packets and packets into values,
//! and hides compression, fragments, acknowledgements and deltas.
//!
//! This crate must never know how a packet travels or what the game's numbers mean. Time is an
//! argument: a [`Duration`](std::time::Duration) since any fixed moment. No packet can cause a panic,
//! and one that is refused leaves the connection as it was.
//!
//! As between stock peers, `%` and bytes above 127 in any text arrive as `.`.

mod address;
mod bits;
mod channel;
mod client_end;
mod configstring_commands;
mod delta;
pub mod demo;
mod download;
mod error;
mod fields;
mod gamestate;
mod handshake;
mod huffman;
mod limits;
mod opcode;
mod out_of_band;
mod proof;
mod reliable;
mod server_end;
mod snapshot;
mod state;
#[cfg(test)]
mod tests;
mod user_commands;
pub mod web;

pub use address::{Address, Remoteness, split_host};
pub use channel::{Dialect, Framing, Packet, packet_qport};
pub use client_end::{ClientEnd, ServerEvent};
pub use configstring_commands::parse_configstring_command;
pub use download::DownloadPart;
pub use error::ProtocolError;
pub use gamestate::{Baselines, ConfigstringError, Configstrings, Gamestate};
pub use handshake::{ConnectError, Handshake};
pub use limits::*;
pub use out_of_band::{ConnectRequest, ENGINE_KEY, OutOfBand, is_out_of_band, split_rcon};
pub use proof::Proof;
pub use reliable::Overflow;
pub use server_end::{ClientMessage, DownloadReply, ServerEnd, ServerIds, Standing};
pub use snapshot::{Snapshot, SnapshotFlags};
pub use state::{EntityState, PlayerState, Trajectory, UserCommand};
