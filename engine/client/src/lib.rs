//! The client: connection, time, input, and the cgame and ui modules.
//!
//! A [`Client`] is a state machine. Commands, packets, [`Input`] and elapsed time go in; packets, pictures
//! and sound come out. Name lookups and web downloads are requests that it makes and answers that it is given.
//! It owns no window, socket or clock, and knows nothing of the server's insides or of what a match looks like.

mod captures;
mod cinema;
mod client;
mod clock;
mod commands;
mod connection;
mod console;
mod content;
mod demo;
mod display;
mod events;
mod filming;
mod hearing;
mod input;
mod keyboard;
mod modules;
mod network;
mod prompt;
mod screenshot;
mod session;
mod settings;
mod stage;
mod visit;

pub use client::{Client, Devices, Event, Startup};
pub use connection::{Fetch, Fetched};
pub use console::Clipboard;
pub use input::{Input, Key, Stick};
pub use network::Request;
pub use settings::{Desktop, Video};
