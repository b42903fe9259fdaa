//! Raw mouse motion and the wheel, made the same on every window system.

use glam::Vec2;
use harena_client::Key;
use winit::event::MouseScrollDelta;

/// A touchpad scrolls this far for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// X11 reports each raw motion twice while the pointer is grabbed: once for the grab, once for the root.
#[derive(Debug, PartialEq)]
pub enum Echo {
    /// Every report is a motion.
    Absent,
    /// The next report is a motion.
    Heard,
    /// The next report should repeat this one.
    Due(Vec2),
}

impl Echo {
    /// Whether a report is a motion. One that lacks its echo shows that this server sends none.
    pub fn admits(&mut self, motion: Vec2) -> bool {
        *self = match *self {
            Self::Heard => Self::Due(motion),
            Self::Due(last) if last == motion => Self::Heard,
            Self::Due(_) | Self::Absent => Self::Absent,
        };
        *self != Self::Heard
    }
}

/// Turns scrolling of any fineness into whole notches.
#[derive(Default)]
pub struct Wheel(f32);

impl Wheel {
    /// A key for each notch that `delta` completes.
    pub fn turn(&mut self, delta: MouseScrollDelta) -> impl Iterator<Item = Key> + use<> {
        self.0 += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
        };
        let notches = self.0.trunc();
        self.0 -= notches;
        std::iter::repeat_n(
            if notches > 0.0 { Key::WHEEL_UP } else { Key::WHEEL_DOWN },
            notches.abs() as usize,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted(reports: &[f32]) -> Vec<f32> {
        let mut echo = Echo::Heard;
        reports.iter().copied().filter(|&x| echo.admits(Vec2::new(x, 0.0))).collect()
    }

    #[test]
    fn doubled_reports_count_once() {
        assert_eq!(admitted(&[1.0, 1.0, 1.0, 1.0, 2.0, 2.0]), [1.0, 1.0, 2.0]);
    }

    #[test]
    fn a_server_that_does_not_double_loses_nothing_once_that_shows() {
        assert_eq!(admitted(&[1.0, 2.0, 2.0, 2.0]), [1.0, 2.0, 2.0, 2.0]);
    }

    #[test]
    fn fine_scrolling_adds_up_to_notches() {
        let mut wheel = Wheel::default();
        let keys: Vec<_> = [0.6, 0.6, -2.5]
            .into_iter()
            .flat_map(|y| wheel.turn(MouseScrollDelta::LineDelta(0.0, y)))
            .collect();
        assert_eq!(keys, [Key::WHEEL_UP, Key::WHEEL_DOWN, Key::WHEEL_DOWN]);
    }
}
