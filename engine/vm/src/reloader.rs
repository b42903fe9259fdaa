//! Noticing that a module has new code, and getting it ready without holding up a frame.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use harena_common::{Common, Reload};
use harena_console::ModuleKind;

use crate::{LoadError, Runtime, Source};

/// How often a watched file is looked at, in milliseconds. It is read once it has stayed the same for this long.
const LOOK_INTERVAL: u32 = 100;

/// Loads a module and throws it away, which leaves its code in the cache.
pub type Trial = fn(&Runtime, &Source) -> Result<(), LoadError>;

/// Follows `vm_reload` and `vm_watch` for one kind of module.
pub struct Reloader {
    kind: ModuleKind,
    trial: Trial,
    /// By the live clock.
    looked_at: Option<i32>,
    seen: Option<Stamp>,
    /// Whether the file has changed since it was last read.
    is_changed: bool,
    job: Option<Job>,
}

/// Code that is known to load, and will do so quickly.
pub struct NewCode {
    /// The code.
    pub source: Source,
    /// When it was read, by the live clock.
    began: i32,
}

/// A file's place, length and date.
type Stamp = (PathBuf, u64, Option<SystemTime>);

struct Job {
    /// The mod that it is for.
    game: String,
    thread: JoinHandle<Result<NewCode, LoadError>>,
}

impl Reloader {
    /// `trial` runs on a thread of its own.
    pub fn new(kind: ModuleKind, trial: Trial) -> Self {
        Self { kind, trial, looked_at: None, seen: None, is_changed: false, job: None }
    }

    /// Whether new code has been asked for, and is not ready yet.
    pub fn is_busy(&self, common: &Common) -> bool {
        self.job.is_some() || common.wants_reload(self.kind)
    }

    /// Gives up on all that has been asked for, as when there is no module to replace.
    pub fn cancel(&mut self, common: &mut Common) {
        common.take_reload(self.kind);
        self.job = None;
    }

    /// New code to take the place of `running`, once there is some. Code that does not load is reported here.
    pub fn poll(
        &mut self,
        runtime: &Arc<Runtime>,
        common: &mut Common,
        running: Option<&Source>,
    ) -> Option<NewCode> {
        let outcome = match self.job.take_if(|job| job.thread.is_finished()) {
            Some(job) if job.game != common.vfs.roots().current_game() => return None,
            Some(job) => match job.thread.join() {
                Ok(outcome) => outcome.map(Some).map_err(|error| error.to_string()),
                Err(_) => Err("the compiler crashed".to_owned()),
            },
            None if self.job.is_some() => return None,
            None => {
                let wish = common.take_reload(self.kind).or(self.look(common, running.is_some()))?;
                self.begin(runtime, common, running.filter(|_| wish == Reload::IfChanged)).map(|()| None)
            }
        };
        outcome.inspect_err(|cause| self.report(common, cause)).ok()?
    }

    /// Says why the old code goes on running.
    pub fn report(&self, common: &mut Common, cause: &dyn Display) {
        common.error(format_args!("vm_reload: the {} module stays as it was: {cause}", self.kind));
    }

    /// A file that has gone does not count, since it is most likely being replaced.
    fn look(&mut self, common: &Common, is_running: bool) -> Option<Reload> {
        let is_recent = |then| common.since(then) < LOOK_INTERVAL;
        if !common.watches_modules() || self.looked_at.is_some_and(is_recent) {
            return None;
        }
        // At first sight only the running code can tell whether the file is new.
        let may_be_new = self.looked_at.replace(common.now()).is_some() || is_running;
        let stamp = common.module_file(self.kind).and_then(|file| {
            let path = file.place.path.join(file.name);
            let about = path.metadata().ok()?;
            Some((path, about.len(), about.modified().ok()))
        });
        let is_moving = may_be_new && stamp != self.seen;
        self.seen = stamp;
        let was_changed = std::mem::replace(&mut self.is_changed, is_moving);
        (was_changed && !is_moving && self.seen.is_some()).then_some(Reload::IfChanged)
    }

    /// Starts on the search path's module, unless that is the `same` code.
    fn begin(
        &mut self,
        runtime: &Arc<Runtime>,
        common: &mut Common,
        same: Option<&Source>,
    ) -> Result<(), String> {
        let began = common.now();
        let source = runtime.choose(self.kind, common).map_err(|error| error.to_string())?;
        if same.is_none_or(|same| same.bytes() != source.bytes()) {
            let (runtime, trial) = (runtime.clone(), self.trial);
            let work = move || trial(&runtime, &source).map(|()| NewCode { source, began });
            let thread =
                thread::Builder::new().name("module reload".to_owned()).stack_size(8 << 20).spawn(work);
            let game = common.vfs.roots().current_game().to_owned();
            self.job = Some(Job { game, thread: thread.map_err(|error| error.to_string())? });
        }
        Ok(())
    }
}

impl NewCode {
    /// Says that it has taken over.
    pub fn announce(&self, common: &mut Common) {
        let took = common.since(self.began);
        common.println(format_args!("Reloaded the {} module in {took} ms", self.source.kind()));
    }
}
