//! The stock game: OpenArena's deathmatch, as a library that mods extend.
//!
//! What a match *is* lives in [`Rules`]: the weapons, items, entity classes and game types, and the hooks
//! of each [`Rule`]. What has *happened* in it lives in [`State`], which is plain data and can be
//! serialised. Every function takes a [`World`], which joins the two with the engine.
//!
//! A whole mod:
//!
//! ```
//! use harena_game::combat::Hit;
//! use harena_game::{Match, Mod, Rule, Rules, Verdict, World};
//! use harena_sdk::EntityId;
//!
//! struct DoubleDamage;
//!
//! impl Rule for DoubleDamage {
//!     fn damage(&self, _: &mut World, _: EntityId, hit: &mut Hit) -> Verdict {
//!         hit.amount *= 2;
//!         Verdict::Allow
//!     }
//! }
//!
//! impl Mod for DoubleDamage {
//!     fn extend(rules: &mut Rules) {
//!         rules.add(Self);
//!     }
//! }
//!
//! harena_sdk::export_game!(Match<DoubleDamage>);
//! ```
//!
//! This crate must never know the engine except through the SDK. Its numbers on the wire are OpenArena
//! 0.8.8's, so that OpenArena's own cgame presents it correctly.

pub mod bots;
mod challenges;
pub mod client;
pub mod combat;
mod cvars;
pub mod effects;
pub mod entity;
mod free_for_all;
mod game;
pub mod intermission;
pub mod items;
mod log;
pub mod map;
pub mod movers;
mod operator;
mod rules;
pub mod scores;
pub mod targets;
mod toss;
pub mod triggers;
pub mod weapons;
mod world;

pub use cvars::Cvars;
pub use free_for_all::FreeForAll;
pub use game::{Match, Mod, Stock};
pub use rules::{Class, Mode, Rule, Rules, Verdict};
pub use world::{Fields, Level, State, Value, World};
