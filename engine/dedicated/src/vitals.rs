//! How each match is doing, as the threads that watch over it see it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use prometheus_client::metrics::histogram::Histogram;

/// A match that has not finished a frame for this long is shown as stuck.
const STUCK_AFTER: Duration = Duration::from_secs(10);
/// One that has not played for this long is unwell. That leaves time to compile and start a mod.
const UNWELL_AFTER: Duration = Duration::from_secs(60);

const FRAME_BUCKETS: [f64; 11] = [0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0];

/// What a match is doing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Starting,
    Playing,
    Draining,
    /// Its game has faulted, and is to start again.
    Recovering,
    /// It has no map.
    Idle,
    /// One frame of it does not end.
    Stuck,
    /// It could not start, or has panicked, and is to be tried again.
    Failed,
    /// It was told to end.
    Stopped,
}

/// One match's figures. The counts go on through its restarts.
#[derive(Clone)]
pub struct Figures {
    pub name: String,
    pub state: State,
    pub port: u16,
    pub game: String,
    pub map: String,
    pub players: usize,
    pub bots: usize,
    pub slots: usize,
    /// The share of each budget that the game module uses.
    pub budgets: Vec<(&'static str, f64)>,
    pub is_demoted: bool,
    pub frames: u64,
    pub late_frames: u64,
    /// Seconds of work for each frame.
    pub frame_times: Histogram,
    pub processor_time: Duration,
    pub received: Traffic,
    pub sent: Traffic,
    pub faults: u64,
    pub failures: u64,
    pub lines_dropped: u64,
    /// When its state was last noted, and when it last played.
    noted_at: Instant,
    played_at: Instant,
}

/// What has gone one way.
#[derive(Debug, Clone, Copy, Default)]
pub struct Traffic {
    pub packets: u64,
    pub bytes: u64,
}

/// The [`Figures`] that one match writes.
#[derive(Clone)]
pub struct Vitals(Arc<Mutex<Figures>>);

/// Those of all the process's matches.
#[derive(Default)]
pub struct Board {
    matches: Mutex<Vec<Vitals>>,
    is_closing: AtomicBool,
    is_outdated: AtomicBool,
}

impl State {
    pub const ALL: [Self; 8] = [
        Self::Starting,
        Self::Playing,
        Self::Draining,
        Self::Recovering,
        Self::Idle,
        Self::Stuck,
        Self::Failed,
        Self::Stopped,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Starting => "starting",
            Self::Playing => "playing",
            Self::Draining => "draining",
            Self::Recovering => "recovering",
            Self::Idle => "idle",
            Self::Stuck => "stuck",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
        }
    }

    fn has_frames(self) -> bool {
        !matches!(self, Self::Starting | Self::Failed | Self::Stopped)
    }
}

impl Figures {
    pub fn note(&mut self, state: State) {
        (self.state, self.noted_at) = (state, Instant::now());
        if matches!(state, State::Starting | State::Playing | State::Draining) {
            self.played_at = self.noted_at;
        }
        if !state.has_frames() {
            (self.players, self.bots, self.slots, self.is_demoted) = (0, 0, 0, false);
            (self.map, self.budgets) = Default::default();
        }
    }

    /// Whether it plays, or has not been kept from that for long.
    pub fn is_well(&self) -> bool {
        !matches!(self.state, State::Failed | State::Stopped) && self.played_at.elapsed() < UNWELL_AFTER
    }
}

impl Traffic {
    pub fn count(&mut self, packet: &[u8]) {
        self.add(Self { packets: 1, bytes: packet.len() as u64 });
    }

    pub fn add(&mut self, more: Self) {
        self.packets += more.packets;
        self.bytes += more.bytes;
    }
}

impl Vitals {
    pub fn new(name: &str) -> Self {
        Self(Arc::new(Mutex::new(Figures {
            name: name.to_owned(),
            state: State::Starting,
            port: 0,
            game: String::new(),
            map: String::new(),
            players: 0,
            bots: 0,
            slots: 0,
            budgets: Vec::new(),
            is_demoted: false,
            frames: 0,
            late_frames: 0,
            frame_times: Histogram::new(FRAME_BUCKETS),
            processor_time: Duration::ZERO,
            received: Traffic::default(),
            sent: Traffic::default(),
            faults: 0,
            failures: 0,
            lines_dropped: 0,
            noted_at: Instant::now(),
            played_at: Instant::now(),
        })))
    }

    pub fn write(&self) -> MutexGuard<'_, Figures> {
        lock(&self.0)
    }

    pub fn read(&self) -> Figures {
        let figures = lock(&self.0).clone();
        let is_stuck = figures.state.has_frames() && figures.noted_at.elapsed() >= STUCK_AFTER;
        Figures { state: if is_stuck { State::Stuck } else { figures.state }, ..figures }
    }
}

impl Board {
    pub fn show(&self, matches: Vec<Vitals>) {
        *lock(&self.matches) = matches;
    }

    pub fn read(&self) -> Vec<Figures> {
        lock(&self.matches).iter().map(Vitals::read).collect()
    }

    /// Notes that the process is on its way out.
    pub fn close(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
    }

    /// Notes whether the file of matches was refused when it was last read.
    pub fn set_outdated(&self, is_outdated: bool) {
        self.is_outdated.store(is_outdated, Ordering::Relaxed);
    }

    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Relaxed)
    }

    /// Whether ending the process would do more harm than good. One bad match must not cost the others theirs.
    pub fn is_healthy(&self) -> bool {
        let matches = self.read();
        matches.iter().any(Figures::is_well) || matches.iter().all(|it| it.state == State::Stopped)
    }

    /// Whether players should be sent here.
    pub fn is_ready(&self) -> bool {
        !self.is_closing.load(Ordering::Relaxed) && self.read().iter().any(|it| it.state == State::Playing)
    }
}

/// Nothing that is locked in this crate is left half changed by a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_is_healthy_while_any_match_is_well() {
        let (board, [one, two]) = (Board::default(), ["one", "two"].map(Vitals::new));
        board.show(vec![one.clone(), two.clone()]);
        assert!(board.is_healthy() && !board.is_ready());

        one.write().note(State::Failed);
        two.write().note(State::Playing);
        assert!(board.is_healthy() && board.is_ready());

        two.write().noted_at -= STUCK_AFTER;
        assert!(two.read().state == State::Stuck && board.is_healthy() && !board.is_ready());
        two.write().played_at -= UNWELL_AFTER;
        assert!(!board.is_healthy());

        [one, two].iter().for_each(|vitals| vitals.write().note(State::Stopped));
        assert!(board.is_healthy());
    }
}
