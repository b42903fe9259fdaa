//! The window's size, frame and place, which the settings, the player's hand and the window system all change.

use std::time::{Duration, Instant};

use glam::UVec2;
use harena_client::{Desktop, Video};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes};

use super::is_x11;
use crate::Engine;

/// How long a window must be left alone to have arrived.
const SETTLING: Duration = Duration::from_millis(400);
/// A module can ask for another shape in every frame, and would leave the desktop unusable.
const LEAST_INTERVAL: Duration = Duration::from_millis(250);
/// As small as `r_customwidth` and `r_customheight` go.
const LEAST_SIZE: PhysicalSize<u32> = PhysicalSize::new(64, 64);

pub struct Shape {
    /// What the window system was last asked for, and when.
    video: Video,
    asked_at: Instant,
    /// Whether that was to enter or leave full screen, and the outcome is yet to be checked.
    is_switching: bool,
    /// When the window last moved or changed its size, until it has settled.
    stirred_at: Option<Instant>,
}

impl Shape {
    /// For a window that is made with the attributes given.
    pub fn new(video: Video, desktop: &Desktop) -> (Self, WindowAttributes) {
        // Wayland says how dense a window's pixels are only once it is shown.
        let size: LogicalSize<f64> = physical(video.size).to_logical(desktop.scale.into());
        let attributes = Window::default_attributes()
            .with_inner_size(size)
            .with_min_inner_size(LEAST_SIZE)
            .with_decorations(video.border)
            .with_fullscreen(fullscreen(video));
        let now = Instant::now();
        (Self { video, asked_at: now, is_switching: video.fullscreen, stirred_at: Some(now) }, attributes)
    }

    /// The window has moved, or changed its size.
    pub fn stir(&mut self) {
        self.stirred_at = Some(Instant::now());
    }

    /// Brings the window and the settings into line, after a frame.
    pub fn follow(&mut self, window: &Window, engine: &mut Engine) {
        let video = engine.client.video(&engine.common);
        if video != self.video {
            if self.asked_at.elapsed() >= LEAST_INTERVAL {
                self.ask(window, engine, video);
            }
        } else if self.stirred_at.take_if(|at| at.elapsed() >= SETTLING).is_some() {
            self.settle(window, engine);
        }
    }

    fn ask(&mut self, window: &Window, engine: &mut Engine, video: Video) {
        let old = std::mem::replace(&mut self.video, video);
        self.asked_at = Instant::now();
        self.stir();
        if video.border != old.border {
            window.set_decorations(video.border);
        }
        if video.fullscreen != old.fullscreen {
            window.set_fullscreen(fullscreen(video));
            self.is_switching = true;
        } else if video.size != old.size && !video.fullscreen {
            window.set_maximized(false);
            request_size(window, engine, video.size);
        }
    }

    fn settle(&mut self, window: &Window, engine: &mut Engine) {
        let monitor = window.current_monitor();
        let desktop = Desktop { scale: window.scale_factor() as f32, ..desktop(monitor.as_ref()) };
        engine.client.set_desktop(&mut engine.common, desktop);
        let (video, size) = (engine.client.video(&engine.common), pixels(window.inner_size()));
        let was_switching = std::mem::take(&mut self.is_switching);
        if video.fullscreen {
            // On X11 full screen is the window manager's work, and there may be none.
            if let Some(monitor) =
                monitor.filter(|it| was_switching && is_x11(window) && pixels(it.size()) != size)
            {
                window.set_outer_position(monitor.position());
                request_size(window, engine, pixels(monitor.size()));
            }
        } else if size != video.size && size.min_element() > 0 && !window.is_maximized() {
            if was_switching {
                request_size(window, engine, video.size);
            } else if window.fullscreen().is_none() {
                engine.client.resize(size);
                engine.client.keep_window_size(&mut engine.common);
            }
        }
        self.video = engine.client.video(&engine.common);
    }
}

/// What there is to know of `monitor`. Its modes run from the smallest to the largest.
pub fn desktop(monitor: Option<&MonitorHandle>) -> Desktop {
    let Some(monitor) = monitor.filter(|it| pixels(it.size()).min_element() > 0) else {
        return Desktop::default();
    };
    let mut modes: Vec<UVec2> = monitor.video_modes().map(|mode| pixels(mode.size())).collect();
    modes.sort_by_key(|size| (size.x, size.y));
    modes.dedup();
    Desktop { size: pixels(monitor.size()), scale: monitor.scale_factor() as f32, modes }
}

pub fn pixels(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

fn physical(size: UVec2) -> PhysicalSize<u32> {
    size.to_array().into()
}

fn fullscreen(video: Video) -> Option<Fullscreen> {
    video.fullscreen.then_some(Fullscreen::Borderless(None))
}

/// Some window systems answer at once, and others with an event.
fn request_size(window: &Window, engine: &mut Engine, size: UVec2) {
    if let Some(size) = window.request_inner_size(physical(size)) {
        engine.client.resize(pixels(size));
    }
}
