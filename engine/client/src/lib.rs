//! The client: connection, time, input, and the cgame and ui modules.
//!
//! A [`Client`] is a state machine. Commands, packets, [`Input`] and elapsed time go in; packets, pictures
//! and sound come out. It owns no window, socket or clock, and knows nothing of the server's insides or of
//! what a match looks like.

mod client;
mod clock;
mod commands;
mod connection;
mod console;
mod events;
mod input;
mod keyboard;
mod modules;
mod screenshot;
mod session;
mod settings;
mod stage;

pub use client::{Client, Devices, Event, Startup};
pub use input::{Input, Key};
pub use settings::{Video, WindowSize};
