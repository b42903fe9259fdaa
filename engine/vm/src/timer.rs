//! The thread that interrupts running modules, to check their time and to sample their stacks.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use harena_common::SAMPLE_INTERVAL;
use wasmtime::EngineWeak;

use crate::budget::TICK;

/// Sampling goes on for this many ticks after the last call of a module that is being profiled.
const SAMPLING_TICKS: u32 = 80;

/// What that thread and the modules' stores share. Only compiled code can read the engine's own epoch.
#[derive(Default)]
pub(crate) struct Timer {
    ticks: AtomicU32,
    /// Microseconds, as of the latest interruption for a sample.
    sample_clock: AtomicU64,
    sampling_ticks: AtomicU32,
}

impl Timer {
    /// How many times budgets have been due for a check.
    #[inline]
    pub fn ticks(&self) -> u32 {
        self.ticks.load(Relaxed)
    }

    /// A clock that moves only when a sample is due, by the time that the sample stands for.
    pub fn sample_clock(&self) -> Duration {
        Duration::from_micros(self.sample_clock.load(Relaxed))
    }

    /// Has code interrupted for samples, for a little while.
    pub fn keep_sampling(&self) {
        self.sampling_ticks.store(SAMPLING_TICKS, Relaxed);
    }

    /// Interrupts running code at intervals, for as long as the engine lives.
    pub fn run(&self, engine: &EngineWeak) {
        let interrupt = || engine.upgrade().map(|engine| engine.increment_epoch()).is_some();
        while interrupt() {
            self.ticks.fetch_add(1, Relaxed);
            if self.sampling_ticks.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err() {
                thread::sleep(TICK);
                continue;
            }
            let began = Instant::now();
            while began.elapsed() < TICK {
                let slept = Instant::now();
                thread::sleep(SAMPLE_INTERVAL);
                self.sample_clock.fetch_add(slept.elapsed().as_micros() as u64, Relaxed);
                interrupt();
            }
        }
    }
}
