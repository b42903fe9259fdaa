//! Rates that allow a burst.

use std::time::Duration;

/// One event for each `interval`, of which `burst` may come at once.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    interval: Duration,
    burst: u32,
}

impl Rate {
    pub const fn new(per_second: u64, burst: u32) -> Self {
        Self { interval: Duration::from_micros(1_000_000 / per_second), burst }
    }
}

/// How much of a [`Rate`] has been used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Meter {
    /// When the whole burst is there again.
    rested_at: Duration,
}

impl Meter {
    pub fn has_room(&self, rate: Rate, now: Duration, events: u32) -> bool {
        self.rested_at.saturating_sub(now) + rate.interval * events <= rate.interval * rate.burst
    }

    pub fn spend(&mut self, rate: Rate, now: Duration, events: u32) {
        self.rested_at = self.rested_at.max(now) + rate.interval * events;
    }

    /// Spends one event, if there is room for it.
    pub fn admit(&mut self, rate: Rate, now: Duration) -> bool {
        self.has_room(rate, now, 1).then(|| self.spend(rate, now, 1)).is_some()
    }

    pub fn is_rested(&self, now: Duration) -> bool {
        self.rested_at <= now
    }
}
