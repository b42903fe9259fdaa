//! How much time and memory a module may use.

use std::time::{Duration, Instant};

use wasmtime::{ResourceLimiter, UpdateDeadline, bail};

/// How often running code is interrupted to check its time.
pub(crate) const TICK: Duration = Duration::from_millis(25);

/// The most that one interruption is charged, so that a module is not blamed for a suspended process.
const MAX_CHARGE: Duration = Duration::from_millis(250);

/// A function table has about one element for each function whose address is taken.
const MAX_TABLE_ELEMENTS: usize = 1 << 20;

/// A component holds the module itself and a few small adapters.
const MAX_PARTS: usize = 16;

/// What each module may use. A module that passes a limit faults.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The time for one call, such as a frame.
    pub call_time: Duration,
    /// The time for a call that starts or loads.
    pub start_time: Duration,
    /// Bytes of linear memory.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { call_time: Duration::from_secs(2), start_time: Duration::from_secs(20), memory: 256 << 20 }
    }
}

/// One module's use of its [`Limits`].
pub(crate) struct Budget {
    limits: Limits,
    allowed: Duration,
    spent: Duration,
    /// When this call was last interrupted.
    interrupted: Option<Instant>,
    memory: usize,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, allowed: limits.start_time, spent: Duration::ZERO, interrupted: None, memory: 0 }
    }

    pub fn begin_call(&mut self, starting: bool) {
        self.allowed = if starting { self.limits.start_time } else { self.limits.call_time };
        (self.spent, self.interrupted) = (Duration::ZERO, None);
    }

    /// Charges for the time since the last interruption, syscalls included.
    pub fn tick(&mut self) -> wasmtime::Result<UpdateDeadline> {
        let now = Instant::now();
        self.spent += self.interrupted.replace(now).map_or(TICK, |last| (now - last).min(MAX_CHARGE));
        if self.spent > self.allowed {
            bail!("it ran past its time limit of {:?} for one call", self.allowed);
        }
        Ok(UpdateDeadline::Continue(1))
    }
}

impl ResourceLimiter for Budget {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.memory = self.memory.saturating_add(desired.saturating_sub(current));
        if self.memory > self.limits.memory {
            bail!("it asked for more than its memory limit of {} MiB", self.limits.memory >> 20);
        }
        Ok(true)
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        Err(error.context("its memory could not grow"))
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        if desired > MAX_TABLE_ELEMENTS {
            bail!("it asked for a table of more than {MAX_TABLE_ELEMENTS} elements");
        }
        Ok(true)
    }

    fn instances(&self) -> usize {
        MAX_PARTS
    }

    fn tables(&self) -> usize {
        MAX_PARTS
    }

    fn memories(&self) -> usize {
        MAX_PARTS
    }
}
