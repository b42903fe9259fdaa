//! How often something may happen.

use std::time::Duration;

/// So many times at once, and after that once in each period.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub burst: u32,
    pub period: Duration,
}

impl Quota {
    pub const fn new(burst: u32, period_ms: u64) -> Self {
        Self { burst, period: Duration::from_millis(period_ms) }
    }
}

/// What has been used of a [`Quota`]. Of two buckets, the greater is the one more used.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bucket {
    /// When the whole burst is to be had again.
    full_at: Duration,
}

impl Bucket {
    /// Uses it once, if the quota allows that.
    pub fn take(&mut self, now: Duration, quota: Quota) -> bool {
        let full_at = self.full_at.max(now) + quota.period;
        let is_allowed = full_at <= now + quota.period * quota.burst;
        if is_allowed {
            self.full_at = full_at;
        }
        is_allowed
    }
}

/// A line of limited speed.
#[derive(Default)]
pub(crate) struct Meter {
    /// When all that was sent has gone through.
    free_at: Duration,
}

impl Meter {
    /// Time left unused counts for this long, since the server may look only once a frame.
    const SLACK: Duration = Duration::from_millis(50);

    pub fn is_free(&self, now: Duration) -> bool {
        self.free_at <= now
    }

    /// Counts `bytes` at `rate` bytes a second; `None` is no limit.
    pub fn count(&mut self, now: Duration, bytes: usize, rate: Option<u32>) {
        if let Some(cost) = rate.and_then(|rate| Duration::from_secs(bytes as u64).checked_div(rate)) {
            self.free_at = self.free_at.max(now.saturating_sub(Self::SLACK)) + cost;
        }
    }
}
