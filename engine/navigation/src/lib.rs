//! The areas of a map, the ways between them, and routes.
//!
//! A [`Navigation`] comes from an `.aas` file or from a [`Draft`]. It is checked once and never changes, so
//! matches on any thread can share one. A [`Router`] finds routes on it for one match.
//!
//! Areas are spaces for a player's origin, so walls have been moved in by the size of a player. For a file, the
//! areas that are found and the [times that old mods are told](Router::legacy_time) are Quake III's. Any point
//! may be asked about: one that is not finite is in no area.
//!
//! This crate does no I/O, and knows nothing of entities, of how a way is taken, or of the rules of any game.

mod area;
mod clusters;
mod detours;
mod draft;
mod file;
mod ids;
mod navigation;
mod prediction;
mod routing;
mod space;
#[cfg(test)]
mod tests;
mod travel;
mod tree;
mod way;

pub use area::{Area, AreaContents, AreaFlags, Presence};
pub use detours::{Alternative, Via};
pub use draft::{Child, Draft, MAX_AREAS, MAX_DEPTH, MAX_EXITS, MAX_NODES, MAX_WAYS, Node};
pub use file::MAX_FILE_BYTES;
pub use ids::{AreaId, WayId};
pub use navigation::Navigation;
pub use prediction::{Outcome, Prediction, Stops};
pub use routing::{MAX_CACHE_BYTES, MAX_ROUTE_WAYS, Outset, Route, Router};
pub use space::{AreaTrace, out_of_floor};
pub use travel::{Centis, Travel};
pub use way::{Axis, Way, WayKind, launch_velocity};
