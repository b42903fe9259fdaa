//! A survey on a thread of its own, and the cache of finished ones.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use harena_common::Common;
use harena_console::Rights;
use harena_navigation::Navigation;
use harena_survey::Progress;
use harena_vm::{Shelf, priority};
use sha2::{Digest, Sha256};

use crate::Commons;
use crate::map::Map;

/// A survey is given up after this long. Real maps take a few seconds.
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// The least time between lines about progress.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
/// How often progress is looked at during a wait.
const GLANCE: Duration = Duration::from_millis(100);

const KEPT_SURVEYS: usize = 256;
const KEPT_BYTES: u64 = 256 << 20;

/// The digest of all that a survey's result depends on.
pub(super) type Key = [u8; 32];

/// A map with just the entities of the match's game type.
pub(super) struct Subject {
    pub key: Key,
    map: Map,
}

/// Dropping it stops the thread at its next trace.
pub(super) struct Surveying {
    pub key: Key,
    map: String,
    progress: Arc<Progress>,
    news: Receiver<News>,
    /// When it began, by the live clock.
    began: i32,
    /// How long it has been waited for, which counts even where the live clock stands still.
    pub waited: Duration,
    /// When progress was last shown, and what it was. Nothing is shown while the cache is read.
    shown: Option<(Duration, u8)>,
}

enum News {
    /// The cache does not have the map.
    Begun,
    /// The result will not be cached, for this reason.
    Unsaved(String),
    Done(Result<Arc<Navigation>, String>),
}

pub(super) fn shelf(folder: &Path) -> Shelf {
    Shelf {
        folder: folder.join("surveys"),
        extension: "survey",
        max_files: KEPT_SURVEYS,
        max_bytes: KEPT_BYTES,
    }
}

impl Subject {
    pub fn new(common: &Common, map: &Map) -> Self {
        let game_type = common.cvars.get("g_gametype", Rights::Operator).map_or(0, |cvar| cvar.int());
        let entities = harena_survey::spawned(&map.entities, game_type);
        let version = format!("{} {}", env!("CARGO_PKG_VERSION"), harena_survey::VERSION);
        let mut digest = Sha256::new().chain_update(version).chain_update(map.digest);
        for entity in &entities {
            digest.update(format!("{:?}", entity.pairs()));
        }
        Self { key: digest.finalize().into(), map: Map { entities, ..map.clone() } }
    }
}

impl Surveying {
    pub fn start(common: &Common, subject: Subject, shelf: Option<Shelf>, commons: Arc<Commons>) -> Self {
        let (key, map) = (subject.key, subject.map.name.clone());
        let (progress, (sender, news)) = (Arc::<Progress>::default(), mpsc::channel());
        let work = {
            let (progress, sender) = (progress.clone(), sender.clone());
            let is_dedicated = common.is_dedicated();
            move || {
                if is_dedicated {
                    priority::lower_this_thread();
                }
                let tell = |news| drop(sender.send(news));
                // Matches that want the same survey wait here for the first.
                let search = || find(&subject, shelf.as_ref(), &progress, &tell);
                tell(News::Done(commons.navigation.try_get(key, search)));
            }
        };
        if let Err(error) = thread::Builder::new().name("survey".to_owned()).spawn(work) {
            sender.send(News::Done(Err(format!("no thread could be started: {error}")))).ok();
        }
        Self { key, map, progress, news, began: common.now(), waited: Duration::ZERO, shown: None }
    }

    pub fn percent(&self) -> u8 {
        self.progress.percent()
    }

    /// Prints what there is to say, for up to `patience`. Once the survey has ended, returns what it found, or
    /// why it failed.
    pub fn wait(
        &mut self,
        common: &mut Common,
        patience: Duration,
    ) -> Option<Result<Arc<Navigation>, String>> {
        let until = self.waited.saturating_add(patience);
        let outcome = loop {
            let glance = GLANCE.min(until - self.waited);
            match self.news.recv_timeout(glance) {
                Ok(News::Begun) => {
                    common.println(format_args!("Surveying {} for bots", self.map));
                    self.shown = Some((self.elapsed(common), 0));
                }
                Ok(News::Unsaved(cause)) => {
                    common.warn(format_args!("the survey of {} cannot be cached: {cause}", self.map));
                }
                Ok(News::Done(outcome)) => break outcome,
                Err(RecvTimeoutError::Disconnected) => break Err("its thread has stopped".to_owned()),
                Err(RecvTimeoutError::Timeout) if self.elapsed(common) >= TIME_LIMIT => {
                    break Err(format!("it takes more than {} seconds", TIME_LIMIT.as_secs()));
                }
                Err(RecvTimeoutError::Timeout) => {
                    self.waited += glance;
                    self.show_progress(common);
                    if self.waited == until {
                        return None;
                    }
                }
            }
        };
        match &outcome {
            Ok(found) if self.shown.is_some() => {
                let (areas, ways, seconds) =
                    (found.area_count(), found.way_count(), self.elapsed(common).as_secs_f32());
                common.println(format_args!(
                    "Surveyed {} in {seconds:.1} s: {areas} areas, {ways} ways",
                    self.map
                ));
            }
            Ok(_) => common.println(format_args!("Using the cached survey of {}", self.map)),
            Err(cause) => warn_of_failure(common, &self.map, cause),
        }
        Some(outcome)
    }

    fn show_progress(&mut self, common: &mut Common) {
        let (now, percent) = (self.elapsed(common), self.percent());
        if self.shown.is_some_and(|(then, before)| now >= then + REPORT_INTERVAL && percent > before) {
            common.println(format_args!("Surveying {}: {percent}%", self.map));
            self.shown = Some((now, percent));
        }
    }

    fn elapsed(&self, common: &Common) -> Duration {
        Duration::from_millis(common.now().wrapping_sub(self.began).unsigned_abs().into()).max(self.waited)
    }
}

impl Drop for Surveying {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub(super) fn warn_of_failure(common: &mut Common, map: &str, cause: &str) {
    common.warn(format_args!("{map} cannot be surveyed, so bots cannot find their way: {cause}"));
}

/// Reads the map's survey from the cache, or else makes and stores one.
fn find(
    Subject { key, map }: &Subject,
    shelf: Option<&Shelf>,
    progress: &Progress,
    tell: &dyn Fn(News),
) -> Result<Navigation, String> {
    let cached = shelf.and_then(|shelf| postcard::from_bytes(&shelf.read(key)?).ok());
    if let Some(navigation) = cached.and_then(|draft| Navigation::new(&map.name, draft).ok()) {
        return Ok(navigation);
    }
    tell(News::Begun);
    let draft =
        harena_survey::survey(&map.collision, &map.entities, progress).map_err(|it| it.to_string())?;
    let bytes = postcard::to_stdvec(&draft).map_err(|error| error.to_string())?;
    let navigation = Navigation::new(&map.name, draft).map_err(|error| error.cause().to_owned())?;
    if let Some(Err(error)) = shelf.map(|shelf| shelf.store(key, &bytes)) {
        tell(News::Unsaved(error.kind().to_string()));
    }
    Ok(navigation)
}
