//! How bots and monsters move.
//!
//! A [`Walker`] is told where its body is, and answers with the [`Input`] for one think. The areas say only
//! where to go. How to get there is settled against the real world: anything risky is first rehearsed with a
//! model of a player, and a way that cannot be made is left for a detour.

mod dodging;
mod figure;
mod flight;
mod input;
mod itinerary;
mod leaping;
mod physics;
mod platforms;
mod prediction;
mod progress;
mod scene;
mod swimming;
mod terrain;
#[cfg(test)]
mod tests;
mod tools;
mod turn;
mod walker;
mod walking;
mod whereabouts;

pub use dodging::Gait;
pub use input::{Actions, Input};
pub use itinerary::{MAX_SPOTS, Spot};
pub use physics::Physics;
pub use prediction::{MAX_FRAMES, Prediction, Rehearsal, Stops, predict};
pub use progress::{Failure, Look, Need, Obstacle, Platform, Progress, Tool};
pub use scene::{Live, Scene, Surroundings};
pub use walker::{Destination, Pose, Walker};
pub use whereabouts::{first_seen, is_swimming, standing_area};
