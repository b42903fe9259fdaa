//! Steering the demo that plays. A change shows in [`playback`] from the next frame on.

use crate::bindings::client;
pub use crate::bindings::client::Playback;
use crate::console::{self, CommandError};

/// How far the demo has come, while one plays.
pub fn playback() -> Option<Playback> {
    client::current_playback()
}

/// Stops it where it is, or lets it go on.
pub fn set_paused(paused: bool) -> Result<(), CommandError> {
    console::run(&format!("demo_pause {}\n", u8::from(paused)))
}

/// From 0.05 to 16, where 1 is as it was played.
pub fn set_speed(speed: f32) -> Result<(), CommandError> {
    console::run(&format!("demo_speed {speed}\n"))
}

/// Goes to `position` milliseconds after its start. Cgame starts again there, so ask when a drag ends.
pub fn seek(position: u32) -> Result<(), CommandError> {
    console::run(&format!("demo_seek {}.{:03}\n", position / 1000, position % 1000))
}
