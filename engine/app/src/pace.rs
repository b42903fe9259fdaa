//! When the next frame is due.

use std::time::Duration;

use harena_dedicated::process::Stopwatch;

const MILLISECOND: i64 = 1000;

/// Spaces frames evenly, though each counts as whole milliseconds.
pub struct Pace {
    stopwatch: Stopwatch,
    /// The microseconds by which the frames so far have counted as too short.
    owed: i64,
}

impl Pace {
    pub fn start() -> Self {
        Self { stopwatch: Stopwatch::start(), owed: 0 }
    }

    /// The time until the next frame.
    pub fn rest(&self, interval: Duration) -> Duration {
        length(interval, self.owed).saturating_sub(self.stopwatch.since_lap())
    }

    /// Starts a frame, and returns the milliseconds that it counts as.
    pub fn begin_frame(&mut self, interval: Duration) -> i32 {
        let elapsed = self.stopwatch.lap();
        self.owed = owed_after(length(interval, self.owed), elapsed);
        elapsed
    }
}

fn length(interval: Duration, owed: i64) -> Duration {
    Duration::from_micros((interval.as_micros() as u64).saturating_add_signed(owed))
}

/// A frame that was a whole millisecond late is not made up for, since a hurried one would be uneven too.
fn owed_after(length: Duration, elapsed: i32) -> i64 {
    let owed = length.as_micros() as i64 - i64::from(elapsed) * MILLISECOND;
    if owed.abs() < MILLISECOND { owed } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What frames count as when the system wakes the program so many microseconds late for each.
    fn frames(interval: Duration, delays: impl Iterator<Item = u64>) -> Vec<i32> {
        let mut owed = 0;
        let frame = |delay| {
            let wanted = length(interval, owed);
            let elapsed = (wanted + Duration::from_micros(delay)).as_millis() as i32;
            owed = owed_after(wanted, elapsed);
            elapsed
        };
        delays.map(frame).collect()
    }

    #[test]
    fn a_rate_that_is_no_whole_number_of_milliseconds_is_kept_all_the_same() {
        let second: i32 = frames(Duration::from_secs(1) / 144, (0..144).map(|it| it * 37 % 300)).iter().sum();

        assert!((999..=1001).contains(&second), "{second}");
    }

    #[test]
    fn a_late_frame_is_not_followed_by_a_short_one() {
        assert_eq!(frames(Duration::from_millis(8), [100, 1500, 900, 0].into_iter()), [8, 9, 8, 8]);
    }
}
