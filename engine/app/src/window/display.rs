//! Reaching the window system, and telling it who we are.

use std::panic;

use anyhow::anyhow;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::WindowAttributes;

const LIBRARIES: &str =
    "On Debian or Ubuntu, run: sudo apt-get install libxkbcommon-x11-0 libxcursor1 libxi6";

/// The event loop, which a process can have only once.
pub fn open_display() -> anyhow::Result<EventLoop<()>> {
    // Winit panics if the keyboard's library is missing.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(EventLoop::new);
    panic::set_hook(hook);
    let cause = match outcome {
        Ok(Ok(events)) => return Ok(events),
        // The rest says where in winit's source this was noticed.
        Ok(Err(error)) => {
            error.to_string().split_once(": ").map_or(error.to_string(), |(_, it)| it.to_owned())
        }
        Err(payload) => {
            let words = payload.downcast_ref::<String>().map(String::as_str);
            words.or(payload.downcast_ref::<&str>().copied()).unwrap_or("the window system failed").to_owned()
        }
    };
    let is_library = cause.to_ascii_lowercase().contains("librar");
    let advice = if is_library { LIBRARIES } else { "With no display, add `+set r_offscreen 1`." };
    Err(anyhow!("cannot open a window: {cause}\n{advice}"))
}

pub fn system_name(events: &EventLoop<()>) -> &'static str {
    match events.display_handle().map(|handle| handle.as_raw()) {
        Ok(RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_)) => "X11",
        Ok(RawDisplayHandle::Wayland(_)) => "Wayland",
        _ => "the system's own",
    }
}

/// With the title, and on Linux the name by which the desktop finds `harena.desktop` and its icon.
pub fn named(attributes: WindowAttributes) -> WindowAttributes {
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "harena", "harena");
    attributes.with_title("Harena")
}
