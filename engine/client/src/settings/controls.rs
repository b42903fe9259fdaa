//! The cvars of the mouse's acceleration, the gamepad and the console.

use super::{SAVED, settings};

settings! { Controls {
    mouse_filter: "m_filter", "0", SAVED, "Whether the mouse's motion is averaged over two frames";
    acceleration: "cl_mouseAccel", "0", SAVED, "How much more a fast motion of the mouse turns; 0 for no more", -100.0..=100.0;
    acceleration_style: "cl_mouseAccelStyle", "0", SAVED, "0 adds to the sensitivity with speed, as Quake III; 1 makes cl_mouseAccel a power", 0.0..=1.0;
    acceleration_offset: "cl_mouseAccelOffset", "5", SAVED, "The counts a millisecond at which style 1 doubles the sensitivity", 0.001..=50000.0;
    no_grab: "in_nograb", "0", SAVED, "Whether the mouse is left to the desktop during a match";

    use_pad: "in_joystick", "1", SAVED, "Whether gamepads are used";
    dead_zone: "joy_threshold", "0.15", SAVED, "How much of a stick's travel does nothing", 0.0..=0.9;
    pad_sensitivity: "j_sensitivity", "1", SAVED, "A factor on how fast a stick turns the view", 0.1..=5.0;
    pad_yaw: "j_yaw", "-0.008", SAVED, "Degrees of turn a second for each of a stick's 32,767 steps; positive inverts", -1.0..=1.0;
    pad_pitch: "j_pitch", "0.005", SAVED, "Degrees of pitch a second for each of a stick's steps; negative inverts", -1.0..=1.0;

    console_scale: "con_scale", "1", SAVED, "The size of the console's text, on top of what suits the screen", 0.5..=4.0;
    console_height: "con_height", "0.5", SAVED, "How much of the screen the console covers", 0.25..=1.0;
    notify_lines: "con_notifylines", "4", SAVED, "How many new console lines show over a match", 0.0..=32.0;
    auto_chat: "con_autochat", "0", SAVED, "Whether a console line that is no command, and has no slash, is said in the match";
} }
