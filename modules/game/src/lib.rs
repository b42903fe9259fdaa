//! The stock game: OpenArena's 13 game types, as a library that mods extend.
//!
//! What a match *is* lives in [`Rules`]: the weapons, items, [classes](Class) and game types, and the hooks
//! of each [`Rule`]. What has *happened* in it lives in its [`Level`], [entities](entity::Entities) and
//! [clients](client::Clients), which are plain data and are saved whole for a reload or a saved game. Every
//! function takes a [`World`], which joins all that with the engine.
//!
//! A whole mod:
//!
//! ```
//! use harena_game::prelude::*;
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

pub mod admin;
pub mod bots;
mod census;
mod challenges;
mod class;
pub mod client;
mod closures;
pub mod combat;
mod cvars;
pub mod devices;
pub mod effects;
pub mod entity;
mod filters;
mod frame;
mod game;
mod hooks;
pub mod intermission;
pub mod items;
pub mod locations;
mod log;
pub mod map;
pub mod modes;
pub mod movers;
mod notices;
pub mod objectives;
mod operator;
pub mod rounds;
mod rules;
mod save;
pub mod scores;
pub mod targets;
pub mod teams;
mod toss;
pub mod triggers;
mod votes;
pub mod warmup;
pub mod weapons;
mod world;

pub use class::{Class, Custom};
pub use cvars::Cvars;
pub use game::{Match, Mod, Stock};
pub use hooks::{Rule, Verdict};
pub use modes::{FreeForAll, TeamPlay};
pub use operator::Command;
pub use rules::{Mode, Rules};
pub use world::{Level, World};

/// All that most mods of the game need: `use harena_game::prelude::*`.
pub mod prelude {
    pub use harena_sdk::game::Audience;
    pub use harena_sdk::prelude::*;
    pub use harena_shared::vocabulary::*;

    pub use crate::combat::{Hit, HitFlags};
    pub use crate::entity::{Entity, Kind};
    pub use crate::map::Keys;
    pub use crate::weapons::missile::{Blast, MissileSpec};
    pub use crate::weapons::{Arm, Attack, Harm, Shot};
    pub use crate::{
        Class, Command, FreeForAll, Match, Mod, Rule, Rules, TeamPlay, Verdict, World, bots, client, combat,
        effects, intermission, items, objectives, scores, targets, teams, weapons,
    };
}
