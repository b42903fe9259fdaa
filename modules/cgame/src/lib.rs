//! The stock cgame: what a player sees and hears of a match, whether the server runs the stock game or
//! OpenArena 0.8.8's.
//!
//! A [`Stage`] presents one match. Each frame it takes the snapshots that are due, predicts the player,
//! places the camera, and draws entities, effects and the HUD. What it does for a weapon, an event, a kind
//! of entity or a command is a row in its [`Registry`], which a [`Mod`] changes. A whole mod:
//!
//! ```
//! use harena_cgame::prelude::*;
//!
//! struct Speedometer;
//!
//! impl Mod for Speedometer {
//!     fn extend(registry: &mut Registry) {
//!         registry.hud.push(Element { name: "speed", shown: Shown::InPlay, draw });
//!     }
//! }
//!
//! fn draw(stage: &mut Stage, canvas: &mut Canvas) {
//!     let speed = stage.state.player.velocity.truncate().length();
//!     canvas.text(canvas.size * 0.6, &format!("{speed:.0}"), Style::new(16.0, Align::Center));
//! }
//!
//! harena_sdk::export_cgame!(Presentation<Speedometer>);
//! ```
//!
//! It must never decide a rule, nor trust the server: snapshots are tamed as they arrive, numbers are looked
//! up rather than used as indices, and a missing asset is just not drawn or heard.

mod announcer;
mod assets;
mod challenges;
mod chat;
mod commands;
mod controls;
pub mod effects;
pub mod entities;
pub mod events;
mod extras;
mod feedback;
pub mod hud;
mod loading;
mod media;
mod messages;
mod objectives;
pub mod players;
mod prediction;
mod presentation;
mod registry;
mod scores;
mod server_info;
mod sound;
mod squad;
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
pub use extras::Extras;
pub use harena_shared::preferences::Settings;
pub use loading::Asset;
pub use media::Media;
pub use objectives::Objectives;
pub use presentation::{Mod, Presentation, Stock};
pub use registry::Registry;
pub use scores::{Score, Scores};
pub use server_info::{ClientInfo, ServerInfo, Vote};
pub use sound::Channel;
pub use squad::{Mate, Squad};
pub use stage::Stage;
pub use state::Match;
pub use stopwatch::{Stopwatch, ticks};
pub use timeline::Timeline;

/// All that most mods of the cgame need: `use harena_cgame::prelude::*`.
pub mod prelude {
    pub use harena_sdk::audio::Source;
    pub use harena_sdk::graphics::{Color, Entity, Form, Orientation, Rect};
    pub use harena_sdk::prelude::*;
    pub use harena_shared::vocabulary::*;

    pub use crate::effects::{Fade, Glow, Ink, Mark, Particle, Show};
    pub use crate::events::{Obituary, Occurrence, Reaction};
    pub use crate::hud::{Align, Anchor, Canvas, Element, Shown, Style};
    pub use crate::weapons::{Blast, Body, Impact, Missile, Trail, WeaponLook};
    pub use crate::{
        Asset, Channel, Command, Mod, Presentation, Registry, Stage, Stopwatch, effects, hud, ticks, world,
    };
}
