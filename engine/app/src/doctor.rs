//! The game's own part of `--doctor`: the display, the graphics, the sound and the gamepads.

use harena_common::Launch;
use harena_dedicated::doctor::Finding;

use crate::window;

pub fn examine(launch: &Launch) -> Vec<Finding> {
    let is_offscreen = launch.setting("r_offscreen").is_some_and(|value| value != "0");
    (!is_offscreen).then(display).into_iter().chain([graphics(), sound(), gamepads()]).collect()
}

fn display() -> Finding {
    match window::open_display() {
        Ok(events) => Finding::fine("Display", window::system_name(&events)),
        Err(error) => Finding::problem("Display", error, ""),
    }
}

fn graphics() -> Finding {
    match harena_renderer::probe() {
        Ok((device, false)) => Finding::fine("GPU", format_args!("{} ({})", device.adapter, device.driver)),
        Ok((device, true)) => Finding::warning(
            "GPU",
            format_args!("{} ({})", device.adapter, device.driver),
            "The processor does the drawing, which is slow. Install your GPU's Vulkan driver.",
        ),
        Err(error) => Finding::problem("GPU", error, ""),
    }
}

fn sound() -> Finding {
    match harena_sound::probe() {
        Ok(device) => Finding::fine("Audio", device),
        Err(error) => Finding::warning(
            "Audio",
            error,
            "The game plays silent. Plug in a device; with PipeWire or PulseAudio, install its ALSA plug-in.",
        ),
    }
}

fn gamepads() -> Finding {
    match gilrs::GilrsBuilder::new().with_force_feedback(false).build() {
        Ok(system) => {
            let names: Vec<_> = system.gamepads().map(|(_, pad)| pad.name().to_owned()).collect();
            Finding::fine("Gamepads", if names.is_empty() { "none".to_owned() } else { names.join(", ") })
        }
        Err(error) => Finding::warning("Gamepads", error, "The keyboard and the mouse work all the same."),
    }
}
