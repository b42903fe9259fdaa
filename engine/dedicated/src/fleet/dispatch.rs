//! The one thread that waits for all matches' sockets and clocks, and hands each turn to the pool.
//!
//! It runs none of a match's code, so nothing that a match does can keep it from the others.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{io, thread};

use harena_vm::priority::processor_time;
use tokio::runtime::{Builder, Handle};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::pool::{Lane, PATIENCE, Pool};
use super::tenant::{Lease, Tenant};
use crate::system::Thread;
use crate::vitals::Vitals;

/// A match that has lately used more than this share of one processor takes its turns in the slow lane.
const FAIR_SHARE: f64 = 1.0 / 3.0;
/// How far back "lately" reaches, in seconds.
const MEMORY: f64 = 2.0;
/// Starts are costly, so few run at once. One that takes longer than this no longer holds up the next.
const START_SLOT: Duration = Duration::from_secs(1);
/// Up to this much waiting for a processor is not counted in that. More starts would only make a busy machine busier.
const MAX_TIME_IN_LINE: Duration = Duration::from_secs(9);

/// Why a match has ended, if it was not told to.
pub type Outcome = Result<(), String>;

#[derive(Clone)]
pub struct Dispatcher {
    reactor: Handle,
    pool: Arc<Pool>,
    starts: Arc<Semaphore>,
}

/// The share of one processor that a match has used, fading with time.
struct Load {
    share: f64,
    at: Instant,
}

impl Dispatcher {
    /// Starts the thread, which lasts as long as the process.
    pub fn start(threads: usize) -> io::Result<Self> {
        let (runtime, pool) =
            (Builder::new_current_thread().enable_io().enable_time().build()?, Pool::new(threads));
        let this = Self {
            reactor: runtime.handle().clone(),
            pool: pool.clone(),
            starts: Semaphore::new(threads).into(),
        };
        let watch = async move {
            loop {
                sleep(PATIENCE).await;
                pool.watch();
            }
        };
        thread::Builder::new().name("dispatcher".to_owned()).spawn(move || runtime.block_on::<_>(watch))?;
        Ok(this)
    }

    /// Starts a match. By the time that its outcome arrives, its port is free and its log is written.
    pub fn launch(&self, lease: Lease) -> oneshot::Receiver<Outcome> {
        let (this, (sender, outcome)) = (self.clone(), oneshot::channel());
        self.reactor.spawn(async move { sender.send(this.live(lease).await) });
        outcome
    }

    async fn live(&self, lease: Lease) -> Outcome {
        let vitals = lease.vitals.clone();
        let Some(mut tenant) = self.begin(lease, &vitals).await? else { return Ok(()) };
        let mut load = Load { share: 0.0, at: Instant::now() };
        let outcome = loop {
            let (lane, vitals) = (load.lane(), vitals.clone());
            let turn = self.run(lane, move || {
                let (pause, used) = charge(&vitals, || contain(|| tenant.take_turn()));
                vitals.write().is_demoted = lane == Lane::Slow;
                (tenant, pause, used)
            });
            let (returned, pause, used) = turn.await?;
            tenant = returned;
            load.add(used, Instant::now());
            match pause {
                Ok(Some(pause)) => tenant.news(pause).await,
                other => break other.map(drop),
            }
        };
        // After a panic this may well panic too, but if it does not, the players are told.
        let ending = self.run(Lane::Quick, move || contain(|| tenant.end())).await;
        outcome.and(ending.flatten())
    }

    /// Gives no match if it was told to end before its turn came.
    async fn begin(&self, lease: Lease, vitals: &Vitals) -> Result<Option<Box<Tenant>>, String> {
        let slot = self.starts.acquire().await;
        let (reactor, vitals) = (self.reactor.clone(), vitals.clone());
        let (began, worker) = (Instant::now(), Arc::new(OnceLock::new()));
        let place = worker.clone();
        let mut start = std::pin::pin!(self.run(Lane::Slow, move || {
            let thread = Thread::current();
            place.get_or_init(|| (thread.time_in_line(), thread));
            charge(&vitals, || Tenant::start(lease, reactor)).0
        }));
        let time_in_line = || {
            let (before, thread) = worker.get()?;
            thread.time_in_line()?.checked_sub((*before)?)
        };
        while let Some(left) = rest_of_slot(began.elapsed(), time_in_line().unwrap_or_default()) {
            if let Ok(started) = timeout(left, &mut start).await {
                return started?;
            }
        }
        drop(slot);
        start.await?
    }

    async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, String> {
        let (sender, result) = oneshot::channel();
        self.pool.submit(lane, move || drop(sender.send(contain(job))));
        result.await.unwrap_or_else(|error| Err(error.to_string()))
    }
}

impl Load {
    fn add(&mut self, used: Duration, now: Instant) {
        let passed = now - std::mem::replace(&mut self.at, now);
        self.share = self.share * (-passed.as_secs_f64() / MEMORY).exp() + used.as_secs_f64() / MEMORY;
    }

    fn lane(&self) -> Lane {
        if self.share > FAIR_SHARE { Lane::Slow } else { Lane::Quick }
    }
}

/// How much longer a start holds up the next, if it has `lasted` so long and spent some of that `in_line`.
fn rest_of_slot(lasted: Duration, in_line: Duration) -> Option<Duration> {
    (START_SLOT + in_line.min(MAX_TIME_IN_LINE)).checked_sub(lasted).map(|left| left.max(START_SLOT / 4))
}

/// Does `work` on a match's account, and returns the processor time that it took as well.
fn charge<T>(vitals: &Vitals, work: impl FnOnce() -> T) -> (T, Duration) {
    let (began, before) = (Instant::now(), processor_time());
    let result = work();
    let used = processor_time().zip(before).map_or_else(|| began.elapsed(), |(now, before)| now - before);
    vitals.write().processor_time += used;
    (result, used)
}

/// A match that has panicked is thrown away, and what matches share is never half changed.
fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let describe = |panic: Box<dyn Any + Send>| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("a bug in Harena has ended it: {}", message.unwrap_or("a panic"))
    };
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(describe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_only_its_own_job() {
        let (dispatcher, runtime) =
            (Dispatcher::start(1).unwrap(), Builder::new_current_thread().build().unwrap());

        let failed = runtime.block_on(dispatcher.run::<()>(Lane::Quick, || panic!("planted {}", 7)));

        assert_eq!(failed, Err("a bug in Harena has ended it: planted 7".to_owned()));
        assert_eq!(runtime.block_on(dispatcher.run(Lane::Quick, || 1)), Ok(1));
    }

    #[test]
    fn a_start_that_spins_or_hangs_gives_way_sooner_than_one_on_a_busy_machine() {
        let holds_up = |(lasted, in_line)| {
            rest_of_slot(Duration::from_millis(lasted), Duration::from_millis(in_line)).is_some()
        };

        assert_eq!([(900, 0), (5000, 4800)].map(holds_up), [true; 2]);
        assert_eq!([(1100, 0), (5000, 3000), (10_100, 10_000)].map(holds_up), [false; 3]);
    }

    #[test]
    fn a_match_is_slow_while_it_takes_more_than_its_share_but_not_for_loading_a_map() {
        let mut load = Load { share: 0.0, at: Instant::now() };
        let mut after = |frames, milliseconds| {
            for _ in 0..frames {
                load.add(Duration::from_millis(milliseconds), load.at + Duration::from_millis(50));
            }
            load.lane()
        };

        assert_eq!([after(200, 2), after(1, 400), after(200, 10)], [Lane::Quick; 3]);
        assert_eq!([after(100, 25), after(100, 2)], [Lane::Slow, Lane::Quick]);
    }
}
