//! A little of each module: players spawn in haste, the HUD shows their speed, and a menu turns the rule off.

pub mod cgame;
pub mod game;
pub mod ui;

/// The cvar that the menu sets and the game reads.
const SPRINT: &str = "g_sprint";
