//! Which scripts are running, and how far each has come.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::place::Place;

/// The running scripts of a game. Save it with the game's state; [`Book::run`](super::Book::run) moves it on.
///
/// It is displayed as a line for each script, which says what that waits for.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Scheduler {
    /// In the order of their turns.
    pub(super) threads: Vec<Thread>,
    /// Signalled since the last frame began.
    pub(super) events: BTreeSet<String>,
    /// How many threads there have been.
    started: u64,
}

/// One run of a script.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Thread {
    /// Tells it from a later run of the same script.
    pub id: u64,
    pub script: String,
    /// The thread whose stop also stops this one.
    parent: Option<u64>,
    pub progress: Progress,
}

#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// None before its first turn.
    pub place: Option<Place>,
    /// The marks that it has passed, the latest last.
    pub marks: Vec<String>,
    /// Milliseconds spent at `place`.
    pub waited: u32,
    /// The events of its wait that have come.
    pub heard: BTreeSet<String>,
}

impl Scheduler {
    /// Starts a script from its top, unless it is running.
    pub fn start(&mut self, script: &str) {
        self.spawn(script, None, Progress::default());
    }

    /// Starts a script from one of its [marks](super::Script::mark). If it is running, it is stopped first.
    pub fn start_at(&mut self, script: &str, mark: &str) {
        self.stop(script);
        self.spawn(script, None, Progress { marks: vec![mark.to_owned()], ..Progress::default() });
    }

    /// Stops a script, those that it started, and those that they did. None takes another step.
    pub fn stop(&mut self, script: &str) {
        let mut stopped = BTreeSet::new();
        // A thread comes after its parent, so one pass finds them all.
        self.threads.retain(|thread| {
            let doomed = thread.script == script || thread.parent.is_some_and(|it| stopped.contains(&it));
            if doomed {
                stopped.insert(thread.id);
            }
            !doomed
        });
    }

    /// Signals an event. It reaches all the scripts that wait for it when the next frame begins, and is then
    /// forgotten. So a script that causes an event and then waits for it does not miss it.
    pub fn signal(&mut self, event: &str) {
        self.events.insert(event.to_owned());
    }

    /// Whether a script has been started, and has neither ended nor been stopped.
    pub fn is_running(&self, script: &str) -> bool {
        self.threads.iter().any(|thread| thread.script == script)
    }

    pub(super) fn spawn(&mut self, script: &str, parent: Option<u64>, progress: Progress) {
        if !self.is_running(script) {
            self.started = self.started.wrapping_add(1);
            self.threads.push(Thread { id: self.started, script: script.to_owned(), parent, progress });
        }
    }

    pub(super) fn thread(&mut self, id: u64) -> Option<&mut Thread> {
        self.threads.iter_mut().find(|thread| thread.id == id)
    }

    /// Ends one thread. Its children go on as its parent's.
    pub(super) fn retire(&mut self, id: u64) {
        let Some(parent) = self.thread(id).map(|thread| thread.parent) else { return };
        self.threads.retain(|thread| thread.id != id);
        for child in self.threads.iter_mut().filter(|thread| thread.parent == Some(id)) {
            child.parent = parent;
        }
    }
}

impl fmt::Display for Scheduler {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Thread { script, progress, .. } in &self.threads {
            let Some(Place { mark, outline, .. }) = &progress.place else {
                writeln!(out, "{script}: about to start")?;
                continue;
            };
            let mark = mark.as_ref().map(|mark| format!(", after '{mark}'")).unwrap_or_default();
            writeln!(out, "{script}{mark}: has waited {} ms for {outline}", progress.waited)?;
        }
        Ok(())
    }
}
