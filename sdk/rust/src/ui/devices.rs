//! The monitor and the speakers, and trying out video settings.

use crate::bindings::devices;
pub use crate::bindings::devices::{Monitor, Size};
use crate::console::{self, CommandError};
use crate::text::quote;

/// The monitor that the window is on.
pub fn monitor() -> Monitor {
    devices::current_monitor()
}

/// Gives `r_` cvars new values on trial, and starts the modules again with a menu open. The new ui finds
/// [`trial_left`] counting down, and should offer [`keep_video`] and [`revert_video`].
pub fn try_video(settings: &[(&str, &str)]) -> Result<(), CommandError> {
    let pairs: String =
        settings.iter().map(|(name, value)| format!(" {} {}", quote(name), quote(value))).collect();
    console::run(&format!("vid_try{pairs}\n"))
}

/// While video settings are on trial, the milliseconds until the engine takes them back.
pub fn trial_left() -> Option<u32> {
    devices::trial_left()
}

/// Confirms the settings on trial, so that they are saved.
pub fn keep_video() -> Result<(), CommandError> {
    console::run("vid_keep\n")
}

/// Takes back the settings on trial, and starts the modules again.
pub fn revert_video() -> Result<(), CommandError> {
    console::run("vid_revert\n")
}

/// The values that `s_device` can have, besides the empty one for the system's choice.
pub fn sound_outputs() -> Vec<String> {
    devices::sound_outputs()
}
