//! What the files of bots say: characters, weights and chat, and their precompiler.
//!
//! This crate does no I/O and reads no clock. Files come through a [`Loader`], which also collects the warnings,
//! and choices are made by a seeded [`Random`]. All text is game text.

mod character;
pub mod chat;
mod fields;
mod genetics;
mod items;
mod loader;
mod precompiler;
mod random;
mod source;
#[cfg(test)]
mod testing;
mod token;
mod weapons;
mod weights;

pub use character::{Character, TRAITS, Trait};
pub use genetics::{Family, MAX_RANKS, NoFamily};
pub use items::{ItemConfig, ItemKind};
pub use loader::{Loader, MAX_FILE_BYTES};
pub use precompiler::Defines;
pub use random::Random;
pub use source::Source;
pub use token::{Kind, MAX_TOKEN, Token};
pub use weapons::{Projectile, Weapon, WeaponConfig};
pub use weights::{INVENTORY_SLOTS, Unlike, WeightId, Weights};
