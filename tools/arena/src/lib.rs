//! A dedicated server in simulated time, with scripted players who speak the wire protocol.
//!
//! Harena's own scenarios and benchmarks use a [`Simulation`] as it is. A mod's tests reach one through
//! `harena-harness`, whose requests a [`Trial`] answers. No packet leaves the process.

mod keepsake;
mod line;
mod player;
mod settings;
mod simulation;
mod stage;
mod transcript;
mod trial;

pub use harena_harness::{STEP, messages};
pub use line::Line;
pub use player::{Player, Visitor, angles_towards};
pub use settings::set_arguments;
pub use simulation::{Seat, Simulation};
pub use stage::{SOLID, Stage};
pub use transcript::Transcript;
pub use trial::{News, Trial, serve};
