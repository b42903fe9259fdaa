//! Getting about: steps and flights, along the routes that the engine finds.
//!
//! Steps and flights see only a [`Terrain`], so they also run in unit tests.

mod flight;
mod map;
mod route;
mod walk;
#[cfg(test)]
mod yard;

pub use flight::Flight;
use harena_sdk::glam::Vec3;
use harena_sdk::{Bounds, Trace};
use harena_shared::movement::STANDING;
pub use map::{Map, force_door};
pub use route::{Lead, Leap, clearings, lead, nearest};
pub use walk::{Footing, Refusal, Walker, footing, walk};

/// Every monster has a player's box, so all of them fit where the map's author meant somebody to.
pub const BODY: Bounds = STANDING;

/// A floor whose normal points up less than this is too steep to stand on.
const STEEP: f32 = 0.7;

/// What a monster's body meets.
pub trait Terrain {
    /// Moves a box until something stops it.
    fn sweep(&mut self, from: Vec3, to: Vec3, bounds: Bounds) -> Trace;
    /// Whether a monster at `origin` would be in lava, slime or a harmful trigger.
    fn is_deadly(&mut self, origin: Vec3) -> bool;
    /// Units a second squared.
    fn gravity(&self) -> f32;
}

/// `vector` as seen from above.
pub fn level(vector: Vec3) -> Vec3 {
    vector.with_z(0.0)
}
