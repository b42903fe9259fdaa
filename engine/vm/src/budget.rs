//! How much processor time and memory a module may use.

use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use harena_common::{Gauge, Unit};
use harena_policy::{Permissions, Want};
use wasmtime::{ResourceLimiter, bail};

use crate::priority::{processor_time, time_in_line};
use crate::runtime::GUEST_STACK_BYTES;

/// How often running code is interrupted to check its time.
pub(crate) const TICK: Duration = Duration::from_millis(25);

/// The most that a stretch on the wall clock is charged, so that a suspended process is not blamed on a module.
const MAX_STRETCH: Duration = Duration::from_millis(250);

/// A call that took longer may have been without a processor for part of it, so the system is asked.
const BRIEF: Duration = Duration::from_millis(1);

/// A call that waits, and so uses no processor, is stopped at this many times its limit on the wall clock. Waiting
/// for a processor does not count.
const WAITING_FACTOR: u32 = 20;

/// The calls of one frame may together take this many times the limit for one.
const FRAME_FACTOR: u32 = 4;

/// A start may take this many times as long as another call.
const START_FACTOR: u32 = 15;

/// A function table has about one element for each function whose address is taken.
const MAX_TABLE_ELEMENTS: usize = 1 << 20;

/// A component holds the module itself and a few small adapters.
const MAX_PARTS: usize = 16;

thread_local! {
    static THREAD: ThreadId = thread::current().id();
}

/// What each module may use, unless the policy says otherwise. A module that passes a limit faults.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The processor time for one call, such as a frame, with its syscalls.
    pub call_time: Duration,
    /// The same for a call that starts or loads.
    pub start_time: Duration,
    /// The processor time to compile a module, over all cores.
    pub compile_time: Duration,
    /// Bytes of linear memory.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let call_time = Duration::from_millis(1500);
        Self {
            call_time,
            start_time: call_time * START_FACTOR,
            compile_time: Duration::from_secs(30),
            memory: 256 << 20,
        }
    }
}

impl Limits {
    /// These limits with another time for one call, and a time to start in proportion.
    pub fn with_call_time(self, call_time: Duration) -> Self {
        Self { call_time, start_time: call_time * START_FACTOR, ..self }
    }

    pub(crate) fn granting(self, granted: &Permissions) -> Self {
        let timed =
            granted.time().map_or(self, |time| self.with_call_time(Duration::from_millis(time.into())));
        Self { memory: granted.memory().map_or(self.memory, |size| (size as usize) << 20), ..timed }
    }
}

/// A limit that a policy could raise has been passed.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Exceeded {
    message: String,
    /// What might be enough.
    pub want: Want,
}

/// One module's use of its [`Limits`].
pub(crate) struct Budget {
    limits: Limits,
    call: Call,
    /// The thread's processor time when it was last read, and when that was. Reading takes a system call, so a
    /// reading serves all the calls that begin within a tick of it.
    processor_mark: (Duration, Instant),
    /// The thread that it was read on. A match in a pool moves between threads.
    marked_on: ThreadId,
    /// The pass of the command buffer that the latest call came after, and what the calls since it have spent.
    frame: (u64, Duration),
    /// The longest call and the longest start.
    peaks: [Duration; 2],
    /// The most of the stack that has been seen in use.
    stack: usize,
    memory: usize,
    table_elements: usize,
    /// Whether a peak or the memory has grown since [`Self::take_gauges`].
    has_grown: bool,
}

struct Call {
    is_start: bool,
    /// When it began or was last interrupted.
    mark: Instant,
    on_wall: Duration,
    /// The thread's [`time_in_line`] at that mark, once the call has lasted long enough for it to matter.
    in_line: Option<Duration>,
    spent: Duration,
}

impl Call {
    fn new(is_start: bool) -> Self {
        Self { is_start, mark: Instant::now(), on_wall: Duration::ZERO, in_line: None, spent: Duration::ZERO }
    }
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            call: Call::new(true),
            processor_mark: (processor_time().unwrap_or_default(), Instant::now()),
            marked_on: THREAD.with(|id| *id),
            frame: (0, Duration::ZERO),
            peaks: [Duration::ZERO; 2],
            stack: 0,
            memory: 0,
            table_elements: 0,
            has_grown: true,
        }
    }

    pub fn begin_call(&mut self, starting: bool, pass: u64) {
        self.call = Call::new(starting);
        let thread = THREAD.with(|id| *id);
        if std::mem::replace(&mut self.marked_on, thread) != thread
            || self.call.mark - self.processor_mark.1 > TICK
        {
            self.processor_mark = (processor_time().unwrap_or_default(), self.call.mark);
        }
        if self.frame.0 != pass {
            self.frame = (pass, Duration::ZERO);
        }
    }

    /// Sets aside what the calls of this frame have spent.
    pub fn leave_frame(&mut self) -> (u64, Duration) {
        (self.frame.0, std::mem::take(&mut self.frame.1))
    }

    pub fn return_to_frame(&mut self, frame: (u64, Duration)) {
        self.frame = frame;
    }

    /// Fails if the call has passed a limit since it was last interrupted, as it may in its last syscall.
    pub fn end_call(&mut self, stack: usize, waited: Duration) -> wasmtime::Result<()> {
        let mut rest = self.call.mark.elapsed();
        let mut verdict = Ok(());
        if rest > BRIEF {
            (verdict, rest) = (self.tick(waited), Duration::ZERO);
        }
        self.has_grown |= stack > self.stack;
        self.stack = stack.max(self.stack);
        self.frame.1 += if self.call.is_start { Duration::ZERO } else { rest };
        let spent = self.call.spent + rest;
        let peak = &mut self.peaks[usize::from(self.call.is_start)];
        self.has_grown |= spent > *peak;
        *peak = spent.max(*peak);
        verdict
    }

    /// Charges for the time since the last interruption, syscalls included, and for `waited` on the disk.
    pub fn tick(&mut self, waited: Duration) -> wasmtime::Result<()> {
        let now = Instant::now();
        let stretch = now - std::mem::replace(&mut self.call.mark, now);
        let used = processor_time()
            .map(|time| time.saturating_sub(std::mem::replace(&mut self.processor_mark, (time, now)).0));
        let charge = used.map_or(stretch.min(MAX_STRETCH), |used| used + waited);
        let in_line = (self.call.on_wall > self.limits.call_time).then(time_in_line).flatten();
        let before = std::mem::replace(&mut self.call.in_line, in_line);
        let kept_waiting =
            in_line.zip(before).map_or(Duration::ZERO, |(now, before)| now.saturating_sub(before));
        self.call.on_wall += stretch.saturating_sub(kept_waiting).min(MAX_STRETCH);
        self.call.spent += charge.min(stretch);
        self.frame.1 += if self.call.is_start { Duration::ZERO } else { charge.min(stretch) };

        let Limits { call_time, start_time, .. } = self.limits;
        let (allowed, what) =
            if self.call.is_start { (start_time, "a start") } else { (call_time, "one call") };
        let message = if self.call.spent > allowed || self.call.on_wall > allowed * WAITING_FACTOR {
            format!("it ran past its time limit of {allowed:?} for {what}")
        } else if self.frame.1 > call_time * FRAME_FACTOR {
            format!("it ran past its time limit of {:?} for the calls of one frame", call_time * FRAME_FACTOR)
        } else {
            return Ok(());
        };
        Err(Exceeded { message, want: Want::Time((call_time.as_millis() as u32 * 2).min(600_000)) }.into())
    }

    /// The use of each limit, if any has grown since this was last asked.
    pub fn take_gauges(&mut self) -> Option<[Gauge; 4]> {
        std::mem::take(&mut self.has_grown).then(|| {
            [
                time_gauge("longest call", self.peaks[0], self.limits.call_time),
                time_gauge("longest start", self.peaks[1], self.limits.start_time),
                Gauge::bytes("memory", (self.memory, self.limits.memory)),
                Gauge::bytes("stack", (self.stack, GUEST_STACK_BYTES)),
            ]
        })
    }
}

impl ResourceLimiter for Budget {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.memory = self.memory.saturating_add(desired.saturating_sub(current));
        self.has_grown = true;
        if self.memory > self.limits.memory {
            let message =
                format!("it asked for more than its memory limit of {} MiB", self.limits.memory >> 20);
            let enough = self.memory.max(self.limits.memory * 2).div_ceil(1 << 20).min(4095);
            return Err(Exceeded { message, want: Want::Memory(enough as u32) }.into());
        }
        Ok(true)
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        Err(error.context("its memory could not grow"))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.table_elements = self.table_elements.saturating_add(desired.saturating_sub(current));
        if self.table_elements > MAX_TABLE_ELEMENTS {
            bail!("it asked for tables of more than {MAX_TABLE_ELEMENTS} elements");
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

pub(crate) fn time_gauge(name: &'static str, used: Duration, limit: Duration) -> Gauge {
    Gauge { name, used: used.as_micros() as u64, limit: limit.as_micros() as u64, unit: Unit::Micros }
}

// Only Unix has a clock for a thread.
#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn budget() -> Budget {
        let mut budget = Budget::new(Limits::default().with_call_time(Duration::from_millis(20)));
        budget.begin_call(false, 1);
        budget
    }

    fn work(time: Duration) {
        let end = processor_time().unwrap() + time;
        while processor_time().unwrap() < end {}
    }

    #[test]
    fn time_without_a_processor_is_not_charged() {
        let mut budget = budget();
        std::thread::sleep(Duration::from_millis(60));
        assert!(budget.tick(Duration::ZERO).is_ok());
        work(Duration::from_millis(25));
        assert!(budget.tick(Duration::ZERO).is_err());
    }

    #[test]
    fn a_call_on_another_thread_is_not_charged_that_threads_past() {
        thread::scope(|scope| {
            let (sender, budgets) = std::sync::mpsc::channel();
            work(Duration::from_millis(60));
            scope.spawn(move || sender.send(budget()).unwrap());
            let mut budget = budgets.recv().unwrap();
            budget.begin_call(false, 2);
            thread::sleep(Duration::from_millis(40));
            assert!(budget.tick(Duration::ZERO).is_ok());
        });
    }

    #[test]
    fn short_calls_on_a_busy_machine_do_not_add_up_to_a_fault() {
        let mut budget = budget();
        for _ in 0..12 {
            budget.begin_call(false, 1);
            thread::sleep(Duration::from_millis(10));
            budget.end_call(0, Duration::ZERO).unwrap();
        }
        assert!(budget.tick(Duration::ZERO).is_ok());
    }

    #[test]
    fn one_long_syscall_is_charged_whole_even_if_it_is_the_last_thing_in_a_call() {
        let mut budget = Budget::new(Limits::default().with_call_time(MAX_STRETCH + TICK));
        work(MAX_STRETCH + 2 * TICK);
        budget.begin_call(false, 1);
        std::thread::sleep(MAX_STRETCH + 2 * TICK);
        assert!(budget.end_call(0, Duration::ZERO).is_ok(), "the work before it is not the call's");

        budget.begin_call(false, 2);
        work(MAX_STRETCH + 2 * TICK);
        assert!(budget.end_call(0, Duration::ZERO).unwrap_err().to_string().contains("for one call"));
    }

    #[test]
    fn calls_that_each_fit_cannot_add_up_to_an_endless_frame() {
        for (passes, survives) in [([1; 10], false), (std::array::from_fn(|pass| pass as u64), true)] {
            let mut budget = budget();
            let survived = passes.into_iter().all(|pass| {
                budget.begin_call(false, pass);
                work(Duration::from_millis(10));
                budget.tick(Duration::ZERO).is_ok()
            });
            assert_eq!(survived, survives);
        }
    }
}
