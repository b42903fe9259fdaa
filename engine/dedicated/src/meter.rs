//! Measuring a match as it runs.

use std::time::{Duration, Instant};

use harena_console::ModuleKind;
use harena_net::Net;

use crate::Host;
use crate::vitals::{State, Traffic, Vitals};

/// How often the figures that take some work are brought up to date.
const INTERVAL: Duration = Duration::from_secs(1);

/// What `vminfo` calls a budget, and what the metrics do.
const BUDGETS: [(&str, &str); 6] = [
    ("longest call", "call_time"),
    ("longest start", "start_time"),
    ("memory", "memory"),
    ("stack", "stack"),
    ("log output", "log"),
    ("disk", "disk"),
];

/// Keeps one match's [`Vitals`].
pub struct Meter {
    pub vitals: Vitals,
    /// Since the last frame.
    pub received: Traffic,
    pub sent: Traffic,
    /// When the next game frame is due, if there is a match.
    due: Option<Instant>,
    faults: u64,
    budgets_due: Instant,
}

impl Meter {
    pub fn new(vitals: Vitals) -> Self {
        let (received, sent) = Default::default();
        Self { vitals, received, sent, due: None, faults: 0, budgets_due: Instant::now() }
    }

    /// Notes a frame that `began` then, and whose snapshots have just left.
    pub fn note_frame(&mut self, host: &mut Host, net: &Net, began: Instant) {
        let done = Instant::now();
        let milliseconds = |time: i32| Duration::from_millis(time.unsigned_abs().into());
        let step = milliseconds(host.server.frame_step(&host.common));
        let next = host.server.next_frame_in(&host.common).map(|time| began + milliseconds(time));
        let (frames, late) = settle(&mut self.due, next, step, done);
        let budgets = (done >= self.budgets_due).then(|| {
            self.budgets_due = done + INTERVAL;
            budgets(host)
        });

        let (census, mut figures) = (host.server.census(), self.vitals.write());
        figures.note(match census.map {
            _ if host.is_draining() => State::Draining,
            None => State::Idle,
            Some(_) if host.server.is_recovering() => State::Recovering,
            Some(_) => State::Playing,
        });
        if frames > 0 {
            figures.frame_times.observe((done - began).as_secs_f64());
        }
        figures.frames += u64::from(frames);
        figures.late_frames += u64::from(late);
        figures.faults += census.faults - std::mem::replace(&mut self.faults, census.faults);
        figures.received.add(std::mem::take(&mut self.received));
        figures.sent.add(std::mem::take(&mut self.sent));
        (figures.players, figures.bots, figures.slots) = (census.players, census.bots, census.slots);
        census.map.unwrap_or_default().clone_into(&mut figures.map);
        if let Some(budgets) = budgets {
            figures.budgets = budgets;
            figures.port = net.local_addresses().first().map_or(0, |address| address.port());
            host.common.vfs.roots().current_game().clone_into(&mut figures.game);
        }
    }
}

/// Counts the game frames that were `due` and are `done`, and the late among them: those whose snapshots had not
/// left when the next was due. One that was skipped is late too. The server expects its `next` frame then.
fn settle(due: &mut Option<Instant>, next: Option<Instant>, step: Duration, done: Instant) -> (u32, u32) {
    let Some((was_due, next)) = due.zip(next) else {
        // Nobody waited for the first map.
        *due = next.map(|next| next.max(done));
        return (0, 0);
    };
    // A command between frames leaves the same one to come, to within the clock's rounding.
    if next < was_due + step / 2 && done < was_due + step {
        return (0, 0);
    }
    let late = (done.saturating_duration_since(was_due).as_micros() / step.as_micros()) as u32;
    *due = Some(if late == 0 { next } else { next.max(was_due + step * late) });
    (late.max(1), late)
}

fn budgets(host: &mut Host) -> Vec<(&'static str, f64)> {
    let gauges = if host.server.is_running() { host.common.gauges(ModuleKind::Game) } else { Vec::new() };
    let share = |(name, label)| {
        let gauge = gauges.iter().find(|gauge| gauge.name == name)?;
        Some((label, gauge.used as f64 / gauge.limit.max(1) as f64))
    };
    BUDGETS.into_iter().filter_map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_is_counted_once_and_is_late_if_it_ends_after_the_next_is_due() {
        let (start, mut due) = (Instant::now(), None);
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let mut frame = |done, next| settle(&mut due, Some(at(next)), Duration::from_millis(50), at(done));

        assert_eq!(frame(900, 50), (0, 0), "the first map");
        assert_eq!(frame(901, 950), (1, 0));
        assert_eq!(frame(920, 951), (0, 0), "a command");
        assert_eq!(frame(999, 1000), (1, 0));
        assert_eq!(frame(1210, 1050), (4, 4), "a stall");
        assert_eq!(frame(1212, 1250), (1, 0), "catching up");
        assert_eq!(frame(1301, 1350), (1, 1), "a late start");
    }
}
