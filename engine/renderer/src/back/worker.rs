//! A thread that does one job at a time.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

/// Why no more work is done.
#[derive(Debug, PartialEq, Eq)]
pub enum Gone {
    /// The thread has panicked or been stopped.
    Ended,
    /// A job has taken too long, and the thread has been left to it.
    Stuck,
}

/// How long a job is waited for. A driver may be stuck in one for good.
#[derive(Clone, Copy)]
pub struct Patience {
    pub at_work: Duration,
    pub at_end: Duration,
}

/// Jobs are never queued, so the thread is at most one behind.
pub struct Worker<Job, Reply> {
    jobs: Option<Sender<Job>>,
    replies: Receiver<Reply>,
    is_busy: bool,
    patience: Patience,
}

impl<Job: Send + 'static, Reply: Send + 'static> Worker<Job, Reply> {
    pub fn start(
        name: &str,
        patience: Patience,
        work: impl FnMut(Job) -> Reply + Send + 'static,
    ) -> io::Result<Self> {
        let ((jobs, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().name(name.to_owned()).spawn(move || {
            // `work` and all that it owns are dropped before `outbox`, whose end is what `stop` waits for.
            let outbox = outbox;
            inbox.into_iter().map(work).for_each(|reply| _ = outbox.send(reply));
        })?;
        Ok(Self { jobs: Some(jobs), replies, is_busy: false, patience })
    }

    /// Waits for the job in hand and gives its reply, then begins `job`.
    pub fn begin(&mut self, job: Job) -> Result<Option<Reply>, Gone> {
        let reply = self.finish()?;
        self.jobs.as_ref().ok_or(Gone::Ended)?.send(job).map_err(|_| Gone::Ended)?;
        self.is_busy = true;
        Ok(reply)
    }

    /// Waits for the job in hand, if there is one, and gives its reply.
    pub fn finish(&mut self) -> Result<Option<Reply>, Gone> {
        if !std::mem::take(&mut self.is_busy) {
            return Ok(None);
        }
        self.replies.recv_timeout(self.patience.at_work).map(Some).map_err(|error| {
            // A reply that came late would be taken for that of the next job.
            self.jobs = None;
            if error == RecvTimeoutError::Timeout { Gone::Stuck } else { Gone::Ended }
        })
    }
}

impl<Job, Reply> Worker<Job, Reply> {
    /// Ends the thread and waits until it has let go of all that it owns, or for as long as patience lasts.
    pub fn stop(&mut self) {
        self.is_busy = false;
        if self.jobs.take().is_some() {
            while self.replies.recv_timeout(self.patience.at_end).is_ok() {}
        }
    }
}

impl<Job, Reply> Drop for Worker<Job, Reply> {
    fn drop(&mut self) {
        self.stop();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    const LONG: Patience = Patience { at_work: Duration::from_secs(600), at_end: Duration::from_secs(600) };
    const BRIEF: Duration = Duration::from_millis(1);

    #[test]
    fn a_job_is_begun_without_waiting_for_it_but_only_after_the_last() {
        let (release, gate) = mpsc::channel();
        let mut worker = Worker::start("test", LONG, move |job: u32| job + gate.recv().unwrap_or(0)).unwrap();

        assert_eq!(worker.begin(1), Ok(None));
        release.send(10).unwrap();
        assert_eq!(worker.begin(2), Ok(Some(11)));
        release.send(20).unwrap();
        assert_eq!([worker.finish(), worker.finish()], [Ok(Some(22)), Ok(None)]);
    }

    #[test]
    fn a_panic_is_carried_back() {
        let mut worker = Worker::start("test", LONG, |job: u32| assert_ne!(job, 0)).unwrap();

        assert_eq!(worker.begin(0), Ok(None));
        assert_eq!([worker.begin(1), worker.begin(1)], [Err(Gone::Ended), Err(Gone::Ended)]);
    }

    #[test]
    fn it_has_let_go_of_everything_by_the_time_that_it_is_dropped() {
        let window = Arc::new(());
        let held = Arc::clone(&window);
        let mut worker = Worker::start("test", LONG, move |()| Arc::strong_count(&held)).unwrap();
        worker.begin(()).unwrap();

        drop(worker);

        assert_eq!(Arc::strong_count(&window), 1);
    }

    #[test]
    fn a_job_that_is_stuck_is_given_up_and_its_late_reply_is_never_seen() {
        let (release, gate) = mpsc::channel::<()>();
        let mut worker =
            Worker::start("test", Patience { at_work: BRIEF, ..LONG }, move |()| gate.recv()).unwrap();
        worker.begin(()).unwrap();

        assert_eq!(worker.finish(), Err(Gone::Stuck));
        drop(release);
        assert_eq!([worker.begin(()), worker.finish()], [Err(Gone::Ended), Ok(None)]);
    }

    #[test]
    fn a_job_that_is_stuck_does_not_hold_up_the_end() {
        let (release, gate) = mpsc::channel();
        let mut worker =
            Worker::start("test", Patience { at_end: BRIEF, ..LONG }, move |()| gate.recv()).unwrap();
        worker.begin(()).unwrap();

        drop(worker);

        assert_eq!(release.send(()), Ok(()), "the job is still waiting");
    }
}
