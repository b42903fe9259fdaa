//! A thread that does one job at a time.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

/// The thread has panicked or been stopped.
#[derive(Debug, PartialEq, Eq)]
pub struct Gone;

/// Jobs are never queued, so the thread is at most one behind.
pub struct Worker<Job, Reply> {
    jobs: Option<Sender<Job>>,
    replies: Receiver<Reply>,
    is_busy: bool,
    /// How long the last job is waited for. A driver may be stuck in it for good.
    patience: Duration,
}

impl<Job: Send + 'static, Reply: Send + 'static> Worker<Job, Reply> {
    pub fn start(
        name: &str,
        patience: Duration,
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
        self.jobs.as_ref().ok_or(Gone)?.send(job).map_err(|_| Gone)?;
        self.is_busy = true;
        Ok(reply)
    }

    /// Waits for the job in hand, if there is one, and gives its reply.
    pub fn finish(&mut self) -> Result<Option<Reply>, Gone> {
        std::mem::take(&mut self.is_busy).then(|| self.replies.recv().map_err(|_| Gone)).transpose()
    }
}

impl<Job, Reply> Worker<Job, Reply> {
    /// Ends the thread and waits until it has let go of all that it owns, or for as long as patience lasts.
    pub fn stop(&mut self) {
        self.is_busy = false;
        if self.jobs.take().is_some() {
            while self.replies.recv_timeout(self.patience).is_ok() {}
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

    const LONG: Duration = Duration::from_secs(600);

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
        assert_eq!([worker.begin(1), worker.begin(1)], [Err(Gone), Err(Gone)]);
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
    fn a_job_that_is_stuck_does_not_hold_up_the_end() {
        let (release, gate) = mpsc::channel();
        let mut worker = Worker::start("test", Duration::from_millis(1), move |()| gate.recv()).unwrap();
        worker.begin(()).unwrap();

        drop(worker);

        assert_eq!(release.send(()), Ok(()), "the job is still waiting");
    }
}
