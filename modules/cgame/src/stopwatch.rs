//! Time since something happened.

use serde::{Deserialize, Serialize};

/// The level time at which something last happened, if it has.
///
/// The server chooses level times, so the arithmetic wraps, and a start in the future counts as none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Stopwatch(Option<i32>);

impl Stopwatch {
    /// One that starts at `time`.
    pub fn at(time: i32) -> Self {
        Self(Some(time))
    }

    /// Milliseconds since it started.
    pub fn elapsed(self, now: i32) -> Option<i32> {
        self.0.map(|start| now.wrapping_sub(start)).filter(|&elapsed| elapsed >= 0)
    }

    /// Whether it started less than `duration` milliseconds ago.
    pub fn within(self, now: i32, duration: i32) -> bool {
        self.elapsed(now).is_some_and(|elapsed| elapsed < duration)
    }

    /// Falls from 1 at the start to 0 after `duration` milliseconds, and stays there.
    pub fn remaining(self, now: i32, duration: i32) -> f32 {
        let running = self.elapsed(now).filter(|&elapsed| elapsed < duration);
        running.map_or(0.0, |elapsed| 1.0 - elapsed as f32 / duration as f32)
    }

    /// Climbs from 0 to 1 over `rise` milliseconds, and returns to 0 over `fall`.
    pub fn pulse(self, now: i32, rise: i32, fall: i32) -> f32 {
        match self.elapsed(now) {
            Some(elapsed) if elapsed < rise => elapsed as f32 / rise as f32,
            Some(elapsed) if elapsed - rise < fall => 1.0 - (elapsed - rise) as f32 / fall as f32,
            _ => 0.0,
        }
    }

    /// The opacity of a message that shows for `duration` milliseconds and fades at the end.
    pub fn opacity(self, now: i32, duration: i32) -> Option<f32> {
        const FADE: f32 = 200.0;
        self.within(now, duration).then(|| (self.remaining(now, duration) * duration as f32 / FADE).min(1.0))
    }
}

/// The multiples of `step` after `from` and up to `to`. After a long gap only the last few count.
pub fn ticks(from: i32, to: i32, step: i32) -> impl Iterator<Item = i32> {
    const MOST: i64 = 16;
    let step = i64::from(step.max(1));
    let last = i64::from(to).div_euclid(step);
    let first = (i64::from(from).div_euclid(step) + 1).max(last - MOST + 1);
    (first..=last).map(move |tick| (tick * step) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pulse_rises_and_falls_once() {
        let pulse = |now| Stopwatch::at(1000).pulse(now, 100, 400);
        assert_eq!([900, 1050, 1100, 1300, 1500, 9000].map(pulse), [0.0, 0.5, 1.0, 0.5, 0.0, 0.0]);
    }

    #[test]
    fn a_message_fades_only_at_its_end() {
        let opacity = |now| Stopwatch::at(0).opacity(now, 1600);
        assert_eq!([0, 1000, 1500, 1600].map(opacity), [Some(1.0), Some(1.0), Some(0.5), None]);
    }

    #[test]
    fn extreme_times_are_harmless() {
        assert_eq!(Stopwatch::at(i32::MIN).remaining(i32::MAX, 100), 0.0);
        assert_eq!(Stopwatch::at(5).remaining(5, 0), 0.0);
        assert_eq!(ticks(i32::MIN, i32::MAX, 50).count(), 16);
    }

    #[test]
    fn ticks_do_not_depend_on_the_frame_rate() {
        let by_frames: Vec<_> = (0..25).flat_map(|frame| ticks(frame * 8, frame * 8 + 8, 50)).collect();
        assert_eq!(by_frames, [50, 100, 150, 200]);
        assert_eq!(by_frames, ticks(0, 200, 50).collect::<Vec<_>>());
    }
}
