//! The threads on which matches take their turns.
//!
//! A turn cannot be interrupted, and may last seconds: a mod spins, a map loads, a disk hangs. So a worker that
//! stays away is replaced, and one that burns the processor is moved to the slow lane, where the system runs it
//! at a low priority. A priority cannot be raised again, so a thread never comes back from there.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use harena_vm::priority::{lower_this_thread, processor_time};

use crate::system::Thread;
use crate::vitals::lock;

/// A worker that has been at one job for this long is not counted on. [`Pool::watch`] is due as often.
pub const PATIENCE: Duration = Duration::from_millis(10);
/// One that has had the processor for this long is demoted. The wall clock would blame it for a busy machine.
const QUANTUM: Duration = Duration::from_millis(15);
/// A spare worker ends after this long without a job.
const IDLE: Duration = Duration::from_secs(5);
/// As much as a main thread has. Only what is used takes memory.
const STACK_BYTES: usize = 8 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// A few threads, first come, first served.
    Quick,
    /// A thread for each job, at a low priority.
    Slow,
}

/// It must not panic.
type Job = Box<dyn FnOnce() + Send>;

pub struct Pool {
    /// How many quick workers should be at hand.
    size: usize,
    state: Mutex<State>,
    /// For each lane.
    has_jobs: [Condvar; 2],
}

#[derive(Default)]
struct State {
    /// For each lane.
    jobs: [VecDeque<Job>; 2],
    workers: HashMap<ThreadId, Worker>,
}

struct Worker {
    lane: Lane,
    /// Once it runs.
    thread: Option<Thread>,
    /// When its job began, by the wall clock and by its own processor time.
    busy_since: Option<(Instant, Duration)>,
}

impl Pool {
    /// Workers start when there are jobs for them.
    pub fn new(size: usize) -> Arc<Self> {
        Arc::new(Self { size, state: Mutex::default(), has_jobs: Default::default() })
    }

    /// Call this, and [`Self::watch`], from a thread of normal priority: new workers inherit it.
    pub fn submit(self: &Arc<Self>, lane: Lane, job: impl FnOnce() + Send + 'static) {
        let mut state = lock(&self.state);
        state.jobs[lane as usize].push_back(Box::new(job));
        self.staff(&mut state, lane);
        drop(state);
        self.has_jobs[lane as usize].notify_one();
    }

    /// Demotes and replaces workers.
    pub fn watch(self: &Arc<Self>) {
        let mut state = lock(&self.state);
        for worker in state.workers.values_mut().filter(|worker| worker.lane == Lane::Quick) {
            if let (Some(thread), Some((began, used))) = (&worker.thread, worker.busy_since)
                && began.elapsed() > QUANTUM
                && thread.processor_time().is_some_and(|now| now.saturating_sub(used) > QUANTUM)
            {
                thread.lower_priority();
                worker.lane = Lane::Slow;
            }
        }
        [Lane::Quick, Lane::Slow].into_iter().for_each(|lane| self.staff(&mut state, lane));
    }

    /// Starts the workers that a lane's jobs are short of. If the system has none to give, the next watch asks again.
    fn staff(self: &Arc<Self>, state: &mut State, lane: Lane) {
        let workers = state.workers.values().filter(|worker| worker.lane == lane);
        let idle = workers.clone().filter(|worker| worker.busy_since.is_none()).count();
        let mut short = state.jobs[lane as usize].len().saturating_sub(idle);
        if lane == Lane::Quick && short > 0 {
            let at_hand =
                workers.filter(|it| it.busy_since.is_none_or(|(began, _)| began.elapsed() < PATIENCE));
            short = short.min(self.size.saturating_sub(at_hand.count()));
        }
        for _ in 0..short {
            let (pool, builder) = (self.clone(), thread::Builder::new().name("match".to_owned()));
            let Ok(started) = builder.stack_size(STACK_BYTES).spawn(move || pool.work(lane)) else { return };
            state.workers.insert(started.thread().id(), Worker { lane, thread: None, busy_since: None });
        }
    }

    fn work(&self, lane: Lane) {
        if lane == Lane::Slow {
            lower_this_thread();
        }
        let id = thread::current().id();
        lock(&self.state).worker(id).thread = Some(Thread::current());
        while let Some(job) = self.next_job(id) {
            job();
        }
    }

    /// Gives none if the worker is to end.
    fn next_job(&self, id: ThreadId) -> Option<Job> {
        let used = processor_time().unwrap_or_default();
        let mut state = lock(&self.state);
        state.worker(id).busy_since = None;
        let (lane, mut is_tired) = (state.worker(id).lane, false);
        loop {
            // Idle workers are woken in turn, so with steady work a spare one would never tire.
            let idle = state.workers.values().filter(|it| it.lane == lane && it.busy_since.is_none()).count();
            if let Some(job) = state.jobs[lane as usize].pop_front() {
                state.worker(id).busy_since = Some((Instant::now(), used));
                return Some(job);
            } else if is_tired || idle > self.size {
                state.workers.remove(&id);
                return None;
            }
            let woken = self.has_jobs[lane as usize].wait_timeout(state, IDLE);
            let (guard, outcome) = woken.unwrap_or_else(PoisonError::into_inner);
            (state, is_tired) = (guard, outcome.timed_out());
        }
    }
}

impl State {
    fn worker(&mut self, id: ThreadId) -> &mut Worker {
        self.workers.get_mut(&id).expect("a worker is listed until it ends")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Receiver};

    use super::*;

    fn watch_until<T>(pool: &Arc<Pool>, done: &Receiver<T>) -> T {
        let tries = std::iter::repeat_with(|| {
            pool.watch();
            done.recv_timeout(PATIENCE).ok()
        });
        tries.take(6000).flatten().next().expect("the job never ended")
    }

    #[test]
    fn jobs_that_never_end_do_not_keep_the_next_from_running() {
        let (pool, (sender, done)) = (Pool::new(1), mpsc::channel());
        let hang = |lane| {
            let (release, released) = mpsc::channel::<()>();
            pool.submit(lane, move || _ = released.recv());
            release
        };
        let _hanging = [Lane::Quick, Lane::Quick, Lane::Slow].map(hang);

        for lane in [Lane::Quick, Lane::Slow] {
            let sender = sender.clone();
            pool.submit(lane, move || sender.send(lane).unwrap());
            assert_eq!(watch_until(&pool, &done), lane);
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_job_that_spins_is_demoted_and_the_next_is_not() {
        fn niceness() -> i32 {
            let stat = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
            stat.rsplit(") ").next().unwrap().split(' ').nth(16).unwrap().parse().unwrap()
        }
        let (pool, (sender, done), usual) = (Pool::new(1), mpsc::channel(), niceness());
        let next = sender.clone();

        pool.submit(Lane::Quick, move || {
            while niceness() < harena_vm::priority::LOW {}
            sender.send(niceness()).unwrap();
        });
        assert_eq!(watch_until(&pool, &done), usual.max(harena_vm::priority::LOW));

        pool.submit(Lane::Quick, move || next.send(niceness()).unwrap());
        assert_eq!(watch_until(&pool, &done), usual);
    }
}
