//! Tests for a mod: a headless match in simulated time, with scripted players, from plain `cargo test`.
//!
//! ```no_run
//! use harena_harness::{Arena, Weapon, vec3};
//!
//! let mut arena = Arena::on_floor();
//! let [ana, bo] = arena.join(["ana", "bo"]);
//! arena.place(ana, vec3(0.0, 0.0, 24.0));
//! arena.place(bo, vec3(300.0, 0.0, 24.0));
//! arena.command(ana, "give all");
//! arena.command(bo, "give health");
//!
//! arena.raise(ana, Weapon::RAILGUN);
//! arena.shoot(ana, arena[bo].origin());
//!
//! assert_eq!(arena[ana].score(), 1);
//! ```
//!
//! The mod is built, and runs as WebAssembly in the real server, under the real sandbox. Players speak the
//! wire protocol, so a test sees just what a client would. The same test always sees the same match.
//!
//! This crate links no engine, so it builds in seconds: the server runs in the `harena-mod` program. What
//! goes wrong there, such as a panic in the mod, fails the test with the cause and the server's console.

mod arena;
#[doc(hidden)]
pub mod messages;
mod player;
mod program;
mod setup;

pub use arena::{Arena, Seat};
pub use harena_sdk::glam::{Vec3, vec3};
pub use harena_shared::{Buttons, Weapon};
pub use messages::STEP;
pub use player::Player;
pub use setup::Setup;
