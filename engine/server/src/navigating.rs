//! Where a level gets its navigation: from the map's `.aas` file, or from a survey on another thread.
//!
//! Nothing is read or started until a game first asks, so a match without bots or monsters pays nothing.

mod surveying;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use harena_common::Common;
use harena_console::{CvarFlags, CvarSpec, Cvars, Rights};
use harena_navigation::{MAX_FILE_BYTES, Navigation};
use harena_vm::Shelf;
use harena_vm::host::Finding;

use self::surveying::Surveying;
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

/// Dropping it cancels the survey.
#[derive(Default)]
pub(crate) struct Navigating {
    shelf: Option<Shelf>,
    state: State,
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
        Self { shelf: folder.map(surveying::shelf), state: State::Unasked }
    }

    /// The navigation of `map`, which is the same at every call. Waits up to `patience` for a survey.
    pub fn get(&mut self, common: &mut Common, map: &Map, patience: Duration) -> Finding {
        if matches!(self.state, State::Unasked) {
            self.state = self.seek(common, map);
        }
        // Without patience, only `poll` takes the result, so that it never arrives in the middle of a frame.
        if !patience.is_zero() {
            self.wait(common, patience);
        }
        match &self.state {
            State::Surveying(surveying) => Finding::Surveying(f32::from(surveying.percent()) / 100.0),
            State::Ready(navigation) => Finding::Ready(navigation.clone()),
            State::Unasked | State::Missing => Finding::Missing,
        }
    }

    /// Shows how a survey is going, and takes its result. Call it between frames.
    pub fn poll(&mut self, common: &mut Common) {
        if matches!(self.state, State::Surveying(_)) {
            // When frames do not follow the clock, any number of them might pass before the survey ends.
            let is_on = |name| {
                let cvar = common.cvars.get(name, Rights::Operator);
                cvar.is_some_and(|cvar| cvar.bool() && cvar.writer() == Rights::Operator)
            };
            let waits = is_on(WAIT.name) || is_on("fixedtime");
            self.wait(common, if waits { Duration::MAX } else { Duration::ZERO });
        }
    }

    fn wait(&mut self, common: &mut Common, patience: Duration) {
        if let State::Surveying(surveying) = &mut self.state
            && let Some(outcome) = surveying.wait(common, patience)
        {
            self.state = outcome.map_or(State::Missing, |navigation| State::Ready(Arc::new(navigation)));
        }
    }

    fn seek(&self, common: &mut Common, map: &Map) -> State {
        let source = common.cvars.get(SOURCE.name, Rights::Operator).map(|it| it.text().to_ascii_lowercase());
        let (reads, surveys) = match source.as_deref().unwrap_or("auto") {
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
                Ok(bytes) => match Navigation::parse(&file, &bytes, map.checksum) {
                    Ok(navigation) => return State::Ready(Arc::new(navigation)),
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
        State::Surveying(Surveying::start(common, map, self.shelf.clone()))
    }
}
