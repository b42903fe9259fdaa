//! A fetch on a thread of its own.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use harena_vfs::Chosen;

use crate::{FetchError, Source, fetch};

/// A fetch under way. Dropping it cancels it.
pub struct Job {
    monitor: Arc<Monitor>,
    outcome: Receiver<Result<Chosen, FetchError>>,
}

/// How far a [`Job`] has come.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Progress {
    /// What it is doing.
    pub stage: Stage,
    /// The name of the mirror that is being tried.
    pub mirror: String,
    /// The bytes of this stage that are done.
    pub done: u64,
    /// How many it has, if that is known.
    pub total: Option<u64>,
}

/// The parts of a fetch, in order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    /// The archive is coming.
    #[default]
    Fetching,
    /// Its checksum is being taken.
    Checking,
    /// The paks are being taken out.
    Unpacking,
}

/// What the two threads share.
#[derive(Default)]
pub(crate) struct Monitor {
    progress: Mutex<Progress>,
    is_cancelled: AtomicBool,
}

impl Job {
    /// Starts to fetch `source` into `home`, going on from where an earlier job stopped.
    pub fn start(source: Source, home: &Path) -> Self {
        let (monitor, (sender, outcome)) = (Arc::new(Monitor::default()), mpsc::channel());
        let (shared, home) = (Arc::clone(&monitor), home.to_owned());
        thread::spawn(move || sender.send(fetch::fetch(&source, &home, &shared)));
        Self { monitor, outcome }
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        self.monitor.change(|progress| progress.clone())
    }

    /// Has it end soon, with [`FetchError::Cancelled`].
    pub fn cancel(&self) {
        self.monitor.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// How it has ended, if it does within `patience`. That is told once.
    pub fn outcome(&self, patience: Duration) -> Option<Result<Chosen, FetchError>> {
        match self.outcome.recv_timeout(patience) {
            Err(RecvTimeoutError::Disconnected) => Some(Err(FetchError::Cancelled)),
            outcome => outcome.ok(),
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Stage {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fetching => "fetching",
            Self::Checking => "checking",
            Self::Unpacking => "unpacking",
        }
    }
}

impl Monitor {
    pub fn begin(&self, stage: Stage, done: u64, total: Option<u64>) {
        self.change(|progress| (progress.stage, progress.done, progress.total) = (stage, done, total));
    }

    /// Counts `bytes` as done. Every long loop calls this, and so ends when the job is cancelled.
    pub fn advance(&self, bytes: usize) -> Result<(), FetchError> {
        self.change(|progress| progress.done += bytes as u64);
        if self.is_cancelled.load(Ordering::Relaxed) { Err(FetchError::Cancelled) } else { Ok(()) }
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        change(&mut self.progress.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
