//! The stock cgame: what a player sees and hears of a match, whether the server runs the stock game or
//! OpenArena 0.8.8's.
//!
//! A [`Stage`] presents one match. Each frame it takes the snapshots that are due, predicts the player,
//! places the camera, and draws entities, effects and the HUD. What it does for a weapon, an event, a kind
//! of entity or a command is a row in its [`Registry`]. A mod changes those rows, passes the result to
//! [`Stage::new`], and exports a type that forwards to the stage:
//!
//! ```no_run
//! use harena_cgame::hud::{Align, Element, Shown, Style};
//! use harena_cgame::{Registry, Stage};
//! use harena_sdk::ClientId;
//!
//! let mut registry = Registry::default();
//! registry.hud.push(Element {
//!     name: "speed",
//!     shown: Shown::InPlay,
//!     draw: |stage, canvas| {
//!         let speed = stage.state.player.velocity.truncate().length();
//!         canvas.text(canvas.size * 0.6, &format!("{speed:.0}"), Style::new(16.0, Align::Center));
//!     },
//! });
//! let stage = Stage::new(ClientId(0), registry);
//! ```
//!
//! It must never decide a rule, nor trust the server: snapshots are tamed as they arrive, numbers are looked
//! up rather than used as indices, and a missing asset is just not drawn or heard.

mod announcer;
mod assets;
mod commands;
pub mod effects;
pub mod entities;
pub mod events;
mod feedback;
pub mod hud;
mod loading;
mod media;
mod messages;
pub mod players;
mod prediction;
mod registry;
mod scores;
mod server_info;
mod settings;
mod sound;
mod stage;
mod state;
mod stopwatch;
pub mod teams;
mod timeline;
pub mod view;
pub mod weapons;
pub mod world;

pub use announcer::Announcer;
pub use commands::{Command, CommandHandler};
pub use media::Media;
pub use registry::Registry;
pub use scores::{Score, Scores};
pub use server_info::{ClientInfo, ServerInfo, Vote};
pub use settings::Settings;
pub use sound::Channel;
pub use stage::Stage;
pub use state::Match;
pub use stopwatch::Stopwatch;
pub use timeline::Timeline;
