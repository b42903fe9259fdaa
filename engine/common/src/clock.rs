//! The live clock, and the date that follows from it.
//!
//! The clock comes round every 49 days, and a server may well run for longer.

use std::time::SystemTime;

use jiff::{SignedDuration, Timestamp, Zoned};

use crate::Common;

/// After this many milliseconds the date is counted from a new reading.
const DAY: u32 = 24 * 3600 * 1000;

pub(crate) struct Clock {
    pub read: Box<dyn Fn() -> i32 + Send>,
    /// A reading, and the local date and time at which it was taken.
    dated: (i32, Zoned),
}

impl Clock {
    /// `read` gave 0 when it was `started`.
    pub fn new(read: Box<dyn Fn() -> i32 + Send>, started: Zoned) -> Self {
        Self { read, dated: (0, started) }
    }

    /// Must be told the time at least once each time the clock goes round.
    pub fn wind(&mut self, now: i32) {
        if now.wrapping_sub(self.dated.0).cast_unsigned() >= DAY {
            self.dated = (now, self.date_at(now));
        }
    }

    fn date_at(&self, now: i32) -> Zoned {
        let (then, date) = &self.dated;
        date.saturating_add(SignedDuration::from_millis(now.wrapping_sub(*then).cast_unsigned().into()))
    }
}

impl Common {
    /// The live clock, in milliseconds.
    pub fn now(&self) -> i32 {
        (self.clock.read)()
    }

    /// How many milliseconds have passed since the live clock read `then`.
    pub fn since(&self, then: i32) -> u32 {
        self.now().wrapping_sub(then).cast_unsigned()
    }

    /// The local date and time, by the live clock.
    pub fn date(&self) -> Zoned {
        self.clock.date_at(self.now())
    }

    /// The date and time, as the stem of a file's name.
    pub fn date_stem(&self) -> String {
        self.date().strftime("%Y%m%d-%H%M%S").to_string()
    }

    pub(crate) fn local_date(&self, time: SystemTime) -> Option<Zoned> {
        Some(Timestamp::try_from(time).ok()?.to_zoned(self.clock.dated.1.time_zone().clone()))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Disk;

    #[test]
    fn the_date_goes_on_when_the_clock_comes_round() {
        let mut run = Disk::new().start(&[]);
        (0..4).for_each(|_| run.wait_days(30));
        assert_eq!(run.common.date_stem(), "19700501-000001");
    }
}
