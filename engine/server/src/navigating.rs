//! Where a level gets its navigation: from the map's `.aas` file, or from a survey on another thread.
//!
//! Nothing is read or started until a game first asks, so a match without bots or monsters pays nothing.

mod surveying;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use harena_common::Common;
use harena_console::{CvarFlags, CvarSpec, Cvars, Rights};
use harena_formats::FormatError;
use harena_navigation::{MAX_FILE_BYTES, Navigation};
use harena_vm::Shelf;
use harena_vm::host::Finding;
use sha2::{Digest, Sha256};

use self::surveying::{Key, Subject, Surveying};
use crate::Commons;
use crate::map::Map;

const SOURCE: CvarSpec = CvarSpec::new(
    "sv_navigation",
    "auto",
    CvarFlags::empty(),
    "Where bots learn a map from: file (its .aas), survey, or auto for the file or else a survey",
);
const WAIT: CvarSpec = CvarSpec::new(
    "sv_navigationWait",
    "0",
    CvarFlags::PROTECTED,
    "Whether the match stands still while a map is surveyed, as it does under fixedtime",
);

/// How long old games may wait for surveys, which costs them none of their time. Without areas, such a game finds
/// no flags as it starts, and turns bots away.
const PATIENCE: Duration = Duration::from_secs(20);
/// Patience comes back this many times more slowly than it is spent.
const RECOVERY: u32 = 10;
/// How many failed surveys are remembered.
const KEPT_FAILURES: usize = 256;

/// A server hands its own from level to level, so that no game gains by loading a map again. Dropping it cancels
/// the survey. The default has no cache and no patience.
#[derive(Default)]
pub(crate) struct Navigating {
    pub commons: Arc<Commons>,
    shelf: Option<Shelf>,
    state: State,
    /// The map and the `sv_navigation` that `state` was sought for.
    sought: (String, String),
    /// The surveys that are not tried again, with why they failed. The oldest is first.
    failures: VecDeque<(Key, String)>,
    /// What is left of [`PATIENCE`].
    patience: Duration,
    /// When the level began, by the live clock.
    began: i32,
}

#[derive(Default)]
enum State {
    #[default]
    Unasked,
    Surveying(Surveying),
    Ready(Arc<Navigation>),
    Missing,
}

pub(crate) fn declare(cvars: &mut Cvars) {
    cvars.declare(&SOURCE);
    cvars.declare(&WAIT);
}

impl Navigating {
    /// Keeps surveys under `folder`, which must be one that no module can write to.
    pub fn caching_in(folder: Option<&Path>) -> Self {
        Self { shelf: folder.map(surveying::shelf), patience: PATIENCE, ..Self::default() }
    }

    /// Turns to a new level on `map`. A survey that would only be started again goes on.
    pub fn begin(&mut self, common: &Common, map: &Map) {
        let passed = common.now().wrapping_sub(self.began).unsigned_abs();
        let regained = Duration::from_millis((passed / RECOVERY).into());
        (self.patience, self.began) = (PATIENCE.min(self.patience + regained), common.now());
        let goes_on = matches!(&self.state, State::Surveying(it) if it.key == Subject::new(common, map).key);
        if !goes_on || self.sought != (map.name.clone(), source(common)) {
            self.cancel();
        }
    }

    /// Drops the level's navigation, or stops its survey.
    pub fn cancel(&mut self) {
        self.state = State::Unasked;
    }

    /// The navigation of the level's `map`. Only [`Self::poll`] takes a survey's result, so that it never arrives
    /// in the middle of a frame.
    pub fn get(&mut self, common: &mut Common, map: &Map) -> Finding {
        if matches!(self.state, State::Unasked) {
            self.sought = (map.name.clone(), source(common));
            self.state = self.seek(common, map);
        }
        match &self.state {
            State::Surveying(surveying) => Finding::Surveying(f32::from(surveying.percent()) / 100.0),
            State::Ready(navigation) => Finding::Ready(navigation.clone()),
            State::Unasked | State::Missing => Finding::Missing,
        }
    }

    /// The same, after as long a wait for a survey as there is patience left.
    pub fn get_patiently(&mut self, common: &mut Common, map: &Map) -> Finding {
        self.get(common, map);
        let patience = if stands_still(common) { Duration::MAX } else { self.patience };
        let waited = self.wait(common, patience);
        self.patience = self.patience.saturating_sub(waited);
        self.get(common, map)
    }

    /// Shows how a survey is going, and takes its result. Call it between frames.
    pub fn poll(&mut self, common: &mut Common) {
        if matches!(self.state, State::Surveying(_)) {
            let patience = if stands_still(common) { Duration::MAX } else { Duration::ZERO };
            self.wait(common, patience);
        }
    }

    /// Returns how much of `patience` it has used.
    fn wait(&mut self, common: &mut Common, patience: Duration) -> Duration {
        let State::Surveying(surveying) = &mut self.state else { return Duration::ZERO };
        let before = surveying.waited;
        let outcome = surveying.wait(common, patience);
        let (key, waited) = (surveying.key, surveying.waited - before);
        match outcome {
            None => {}
            Some(Ok(navigation)) => self.state = State::Ready(navigation),
            Some(Err(cause)) => {
                if self.failures.len() == KEPT_FAILURES {
                    self.failures.pop_front();
                }
                self.failures.push_back((key, cause));
                self.state = State::Missing;
            }
        }
        waited
    }

    fn seek(&self, common: &mut Common, map: &Map) -> State {
        let (reads, surveys) = match source(common).as_str() {
            "auto" => (true, true),
            "file" => (true, false),
            "survey" => (false, true),
            other => {
                common.warn(format_args!("sv_navigation is \"{other}\", but must be auto, file or survey"));
                (true, true)
            }
        };
        let file = format!("maps/{}.aas", map.name);
        if reads {
            match common.vfs.read_at_most(&file, MAX_FILE_BYTES) {
                Ok(bytes) => match self.parse(&file, &bytes, map) {
                    Ok(navigation) => return State::Ready(navigation),
                    Err(error) => common.warn(error),
                },
                Err(error) if error.is_not_found() => {}
                Err(error) => common.warn(error),
            }
        }
        if !surveys {
            common.warn(format_args!(
                "bots cannot find their way without {file}, as sv_navigation is \"file\""
            ));
            return State::Missing;
        }
        let subject = Subject::new(common, map);
        if let Some((_, cause)) = self.failures.iter().find(|(key, _)| *key == subject.key) {
            surveying::warn_of_failure(common, &map.name, cause);
            return State::Missing;
        }
        State::Surveying(Surveying::start(common, subject, self.shelf.clone(), self.commons.clone()))
    }

    fn parse(&self, file: &str, bytes: &[u8], map: &Map) -> Result<Arc<Navigation>, FormatError> {
        let key = Sha256::new().chain_update(map.digest).chain_update(bytes).finalize().into();
        self.commons.navigation.try_get(key, || Navigation::parse(file, bytes, map.checksum))
    }
}

fn source(common: &Common) -> String {
    common.cvars.get(SOURCE.name, Rights::Operator).map_or("auto", |cvar| cvar.text()).to_ascii_lowercase()
}

/// Whether the operator has the match wait for surveys. When frames do not follow the clock, any number of them
/// might pass before one ends.
fn stands_still(common: &Common) -> bool {
    [WAIT.name, "fixedtime"].into_iter().any(|name| {
        let cvar = common.cvars.get(name, Rights::Operator);
        cvar.is_some_and(|cvar| cvar.bool() && cvar.writer() == Rights::Operator)
    })
}
