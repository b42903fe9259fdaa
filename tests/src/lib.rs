//! Scenarios that cross crates, and the fixtures that they and the benchmarks stand on.
//!
//! Everything here runs on OpenArena's installed data, and fails without it.

pub mod arena;
pub mod desk;
pub mod home;
pub mod mods;

#[cfg(test)]
mod bots;
#[cfg(test)]
mod browser;
#[cfg(test)]
mod built_in;
#[cfg(test)]
mod client;
#[cfg(test)]
mod console;
#[cfg(test)]
mod content;
#[cfg(test)]
mod display;
#[cfg(test)]
mod effects;
#[cfg(test)]
mod examples;
#[cfg(test)]
mod forgery;
#[cfg(test)]
mod frozen;
#[cfg(test)]
mod harness;
#[cfg(test)]
mod hearing;
#[cfg(test)]
mod legacy;
#[cfg(test)]
mod maps;
#[cfg(test)]
mod menus;
#[cfg(test)]
mod numbers;
#[cfg(test)]
mod online;
#[cfg(test)]
mod packing;
#[cfg(test)]
mod peers;
#[cfg(test)]
mod pictures;
#[cfg(test)]
mod reloading;
#[cfg(test)]
mod rules;
#[cfg(test)]
mod sandbox;
#[cfg(test)]
mod scouting;
#[cfg(test)]
mod server;
#[cfg(test)]
mod setup;
#[cfg(test)]
mod stage;
#[cfg(test)]
mod surveys;
#[cfg(test)]
mod tutorial;
#[cfg(test)]
mod window;
