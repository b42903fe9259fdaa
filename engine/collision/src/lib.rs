//! Traces, contents, visibility and linked entities.
//!
//! A [`CollisionMap`] answers questions about a map alone. It never changes, so servers and clients on any
//! thread can share one. A [`World`] adds what a match changes: where entities are, and which doors are open.
//!
//! A client predicts its movement against servers that run other engines, so the answers are Quake III's,
//! including which of two equally near surfaces is reported. No query allocates.
//!
//! This crate does no I/O, and knows nothing of modules, the network or the rules of any game.

mod brush;
mod capsule;
mod cells;
mod colliders;
mod flags;
mod geometry;
mod map;
mod mover;
mod patch;
mod ration;
mod shape;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod visibility;
mod world;

pub use flags::{Contents, SurfaceFlags};
pub use geometry::Bounds;
pub use map::{CollisionMap, InlineModel, MAX_QUERY_COST};
pub use ration::{RATION, Rationed};
pub use shape::Shape;
pub use sweep::{Sweep, Trace};
pub use visibility::{Area, Cluster, Location, Pvs};
pub use world::{Body, ENTITY_NONE, ENTITY_WORLD, EntityView, MAX_ENTITIES, Viewpoint, World};
