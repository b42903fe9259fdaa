//! The settings that the engine reads.

use harena_sdk::ui::devices;

use super::Control::{self, Choice, Inverted, Listed, Slider, Switch};
use super::Setting;
use crate::memory::number;

const fn row(label: &'static str, cvars: &'static str, control: Control, help: &'static str) -> Setting {
    Setting::new(label, cvars, "", control, help)
}

#[rustfmt::skip]
pub const MOUSE: &[Setting] = &[
    row("Sensitivity", "sensitivity", Slider(0.1, 20.0, 0.1, ""), "How fast the view turns, on Quake III's scale. You can type an exact number."),
    row("Invert look", "m_pitch", Inverted, "Pushing the mouse forward looks down."),
    row("Acceleration", "cl_mouseAccel", Slider(0.0, 5.0, 0.05, ""),
        "A fast move turns farther than a slow one of the same length. 0 turns that off."),
    row("Smoothing", "m_filter", Switch, "Averages the last two frames of movement, which adds a little lag."),
    row("Free look", "cl_freelook", Switch, "The mouse looks up and down. Without this it walks."),
    row("Always run", "cl_run", Switch, "You run unless the key for walking is held."),
];

#[rustfmt::skip]
pub const GAMEPAD: &[Setting] = &[
    row("Use a gamepad", "in_joystick", Switch, "Takes input from a gamepad. Its buttons are set under Keys."),
    row("Turning speed", "j_sensitivity", Slider(0.1, 5.0, 0.1, ""), "How fast a stick turns the view."),
    row("Invert look", "j_pitch", Inverted, "Pushing the stick forward looks down."),
    row("Dead zone", "joy_threshold", Slider(0.0, 0.9, 0.05, "%"),
        "How far a stick leans before it counts. Raise it if the view drifts."),
];

#[rustfmt::skip]
pub const VIDEO: &[Setting] = &[
    row("Full screen", "r_fullscreen", Switch, "Covers the monitor, at the desktop's size. Alt+Enter switches it too.").tried(),
    row("Window size", "r_mode r_customwidth r_customheight", Listed(window_sizes), "You can also drag the window's edge.").tried(),
    row("Window frame", "r_noborder", Choice(&[("0", "Shown"), ("1", "Hidden")]), "The title and border of the window.").tried(),
    row("Brightness", "r_gamma", Slider(0.5, 3.0, 0.05, ""), "Above 1 lightens dark corners."),
    row("Frame limit", "com_maxfps",
        Choice(&[("30", "30"), ("60", "60"), ("85", "85"), ("125", "125"), ("144", "144"), ("250", "250"), ("333", "333"), ("0", "None")]),
        "The most frames a second. A lower limit saves power."),
    row("Vertical sync", "r_swapInterval", Switch, "Waits for the monitor: no tearing, but a little more lag."),
    row("Render scale", "r_renderScale", Slider(0.25, 2.0, 0.05, "%"),
        "Draws the map with fewer pixels for speed, or more for smoothness. Text stays sharp."),
    row("Anti-aliasing", "r_ext_multisample", Listed(sample_counts), "Smooths the edges of walls and models.").tried(),
    row("Texture detail", "r_picmip", Choice(&[("3", "Lowest"), ("2", "Low"), ("1", "Medium"), ("0", "Full")]),
        "Less detail saves video memory.").tried(),
    row("Texture filter", "r_textureMode",
        Choice(&[("GL_NEAREST_MIPMAP_LINEAR", "Square texels"), ("GL_LINEAR_MIPMAP_NEAREST", "Bilinear"), ("GL_LINEAR_MIPMAP_LINEAR", "Trilinear")]),
        "How textures are blended."),
    row("Anisotropic filter", "r_ext_texture_filter_anisotropic r_ext_max_anisotropy",
        Choice(&[("0 2", "Off"), ("1 2", "2x"), ("1 4", "4x"), ("1 8", "8x"), ("1 16", "16x")]),
        "Keeps floors and walls sharp at a slant."),
    row("Curves", "r_subdivisions", Choice(&[("20", "Coarse"), ("12", "Medium"), ("4", "Fine"), ("1", "Finest")]),
        "How round arches and pipes are.").tried(),
    row("Models", "r_lodbias", Choice(&[("2", "Coarse"), ("1", "Medium"), ("0", "Fine"), ("-2", "Finest")]),
        "How much detail players and items keep."),
    row("Lighting", "r_vertexLight", Choice(&[("1", "Flat"), ("0", "Lightmaps")]), "Flat lighting has no shadows on walls.").tried(),
    row("Dynamic lights", "r_dynamiclight", Switch, "Shots and explosions light up their surroundings."),
    row("Bloom", "r_bloom", Switch, "A glow around what is bright."),
    row("Flares", "r_flares", Switch, "Glare from lamps."),
    row("Sky and mirrors", "r_fastsky", Choice(&[("1", "Black"), ("0", "Drawn")]), "Leaving them black is faster."),
    row("Console size", "con_scale", Slider(0.5, 4.0, 0.25, "%"), "The size of the console's text."),
];

#[rustfmt::skip]
pub const SOUND: &[Setting] = &[
    row("Volume", "s_volume", Slider(0.0, 1.0, 0.05, "%"), "The volume of everything."),
    row("Music", "s_musicvolume", Slider(0.0, 1.0, 0.05, "%"), "The volume of music, as a part of that."),
    row("Output", "s_device", Listed(outputs), "Where the sound goes."),
    row("Doppler effect", "s_doppler", Switch, "A missile whistles as it passes."),
    row("Muffle under water", "s_underwater", Switch, "Effects lose their treble while your head is in a liquid."),
    row("Mute in background", "s_muteWhenUnfocused", Switch, "Silence while another window has the keyboard."),
    row("Mute when minimized", "s_muteWhenMinimized", Switch, "Silence while the window is minimized."),
];

#[rustfmt::skip]
pub const NETWORK: &[Setting] = &[
    row("Connection", "rate", Choice(&[("5000", "Very slow"), ("10000", "Slow"), ("25000", "Broadband"), ("90000", "Fastest")]),
        "How much data a server may send you."),
    row("Updates a second", "snaps", Choice(&[("20", "20"), ("30", "30"), ("40", "40"), ("60", "60"), ("125", "125")]),
        "How often to hear from a server. None sends more often than it runs."),
    row("Packets a second", "cl_maxpackets", Choice(&[("30", "30"), ("63", "63"), ("125", "125")]),
        "How often your moves are sent. Lower it only on a slow line."),
    row("Repeat packets", "cl_packetdup", Slider(0.0, 5.0, 1.0, ""), "Sends each move again, in case packets are lost."),
    Setting::new("Lag compensation", "cg_delag", "1", Switch, "Asks the server to judge instant shots by what you saw."),
    row("Predict pickups", "cg_predictItems", Switch, "Items vanish as you touch them, before the server confirms it."),
    row("Downloads", "cl_allowDownload", Choice(&[("0", "Off"), ("1", "On")]),
        "Fetches the maps and mods that a server needs. They are kept apart, and run in the sandbox."),
    row("Slowest listed ping", "cl_maxPing", Slider(100.0, 1000.0, 50.0, " ms"), "How long a server has to answer the lists."),
];

fn window_sizes() -> Vec<(String, String)> {
    let mut sizes: Vec<_> =
        devices::monitor().modes.iter().map(|size| (size.width as i32, size.height as i32)).collect();
    sizes.push((number("r_customwidth"), number("r_customheight")));
    sizes.sort_unstable();
    sizes.dedup();
    sizes
        .into_iter()
        .map(|(width, height)| (format!("-1 {width} {height}"), format!("{width} × {height}")))
        .collect()
}

fn sample_counts() -> Vec<(String, String)> {
    let counts = devices::monitor().samples.into_iter().map(|count| (count.to_string(), format!("{count}x")));
    [("0".to_owned(), "Off".to_owned())].into_iter().chain(counts).collect()
}

fn outputs() -> Vec<(String, String)> {
    let named = devices::sound_outputs().into_iter().map(|name| (name.clone(), name));
    [(String::new(), "The system's choice".to_owned())].into_iter().chain(named).collect()
}
