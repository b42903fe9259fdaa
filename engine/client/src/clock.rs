//! The level time that the client shows.

/// An estimate further off than this is replaced, in milliseconds.
const LOST: i64 = 500;
/// One further off than this is moved half way.
const FAR: i64 = 100;
/// Coming this close to the newest snapshot counts as running out of them.
const MARGIN: i64 = 5;

/// Follows the server's time from just far enough behind that there is a snapshot to move towards.
///
/// It creeps forward while snapshots are in hand, and falls back twice as fast when they run out.
#[derive(Debug)]
pub(crate) struct Clock {
    estimate: i64,
    shown: i64,
    newest: i64,
    ran_out: bool,
}

impl Clock {
    pub fn starting_at(snapshot_time: i32) -> Self {
        let time = snapshot_time.into();
        Self { estimate: time, shown: time, newest: time, ran_out: false }
    }

    /// The time to show. It never goes back, unless the server's own does by a lot.
    pub fn time(&self) -> i32 {
        self.shown.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }

    /// Lets a frame of `elapsed` milliseconds pass, in which a snapshot of time `arrived` may have come.
    ///
    /// The time shown is `nudge` milliseconds earlier than the estimate.
    pub fn advance(&mut self, elapsed: i32, arrived: Option<i32>, nudge: i32) {
        self.estimate += i64::from(elapsed);
        self.shown = self.shown.max(self.estimate - i64::from(nudge));
        self.newest = arrived.map_or(self.newest, i64::from);
        self.ran_out |= self.estimate >= self.newest - MARGIN;
        if arrived.is_none() {
            return;
        }
        let error = self.newest - self.estimate;
        if error.abs() > LOST {
            (self.estimate, self.shown) = (self.newest, self.newest);
        } else if error.abs() > FAR {
            self.estimate += error / 2;
        } else {
            self.estimate += if std::mem::take(&mut self.ran_out) { -2 } else { 1 };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_settles_within_one_snapshot_behind_the_server_and_never_goes_back() {
        let mut clock = Clock::starting_at(0);
        let mut behind = Vec::new();
        for now in (8..10_000).step_by(8) {
            let (before, newest) = (clock.time(), now / 50 * 50);
            clock.advance(8, (newest > (now - 8) / 50 * 50).then_some(newest), 0);
            assert!(clock.time() >= before);
            behind.push(newest - clock.time());
        }
        assert!(behind[500..].iter().all(|lag| (0..=60).contains(lag)), "{behind:?}");
    }

    #[test]
    fn a_nudge_shifts_the_time_but_never_turns_it_back() {
        let mut clock = Clock::starting_at(0);
        let times = [-30, 30, 30, 30].map(|nudge| {
            clock.advance(25, None, nudge);
            clock.time()
        });
        assert_eq!(times, [55, 55, 55, 70]);
    }

    #[test]
    fn it_jumps_to_a_server_that_is_far_off() {
        let mut clock = Clock::starting_at(i32::MAX);
        clock.advance(200, None, 0);
        clock.advance(8, Some(i32::MIN), 0);
        assert_eq!(clock.time(), i32::MIN);
    }
}
