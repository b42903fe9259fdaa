//! Setting the library up, its map and its frames, what it is told of entities, and its log.

use harena_botlib::{Known, Lack, Report, Slip};
use harena_collision::Bounds;
use harena_common::{FileError, ModFile};
use harena_console::Rights;
use harena_formats::text;
use harena_vm::host::{Bots, Finding};

use super::layout::{RawKnown, RawReport};
use super::{Game, NO_AREAS, NO_ITEMS, NO_WEAPONS, Tried};
use crate::trap::Trap;

/// In the game's own folder, whatever folders the game names in the library's variables.
const LOG: &str = "botlib.log";

/// Capture the flag. From this game type on, a game looks up its objectives' areas only as it starts.
const FIRST_WITH_OBJECTIVES: i32 = 4;

impl Trap<'_, Game> {
    /// With bots turned off this succeeds, and does nothing.
    pub(super) fn set_up_library(&mut self) -> Tried<i32> {
        if !self.allows_bots() {
            return Ok(0);
        }
        self.world.crew.log = self.keeps_log().then(|| self.create(LOG, "")).flatten();
        Ok(match self.with_files(|library, files| library.set_up(files)) {
            Ok(()) => 0,
            Err(Lack::Weapons) => NO_WEAPONS,
            Err(Lack::Items) => NO_ITEMS,
        })
    }

    pub(super) fn shut_down_library(&mut self) -> Tried {
        self.check_set_up()?;
        self.library().shut_down();
        self.world.crew.log = None;
        Ok(())
    }

    pub(super) fn set_library_variable(&mut self) -> Tried {
        let (name, value) = (self.string(0)?, self.string(1)?);
        Ok(self.library().variables.set(&name, &value)?)
    }

    pub(super) fn library_variable(&mut self) -> Tried {
        let name = self.string(0)?;
        let value = self.library().variables.text(&name).to_owned();
        Ok(self.answer_string(1, &value)?)
    }

    /// The map is the server's, whichever is named. Every game asks, with bots or without, so a survey is waited
    /// for only if it would otherwise come too late.
    pub(super) fn load_bot_map(&mut self) -> Tried<i32> {
        self.check_set_up()?;
        if !self.flag(0) {
            return Ok(0);
        }
        let game_type = self.common.cvars.get("g_gametype", Rights::Operator).map_or(0, |cvar| cvar.int());
        let finding = match game_type >= FIRST_WITH_OBJECTIVES {
            true => self.host.await_navigation(self.common),
            false => self.host.navigation(self.common),
        };
        Ok(self.take_map(finding))
    }

    pub(super) fn start_bot_frame(&mut self) -> Tried {
        self.check_set_up()?;
        if self.library().awaits_navigation()
            && let finding @ Finding::Ready(_) = self.host.navigation(self.common)
        {
            self.take_map(finding);
        }
        let time = self.float(0);
        self.library().start_frame(time);
        Ok(())
    }

    /// A game asks this in each bot frame. Anywhere else it is about to add a bot, and a no would turn that away.
    pub(super) fn areas_are_ready(&mut self) -> Tried<bool> {
        if !self.world.crew.is_thinking
            && self.library().awaits_navigation()
            && let finding @ Finding::Ready(_) = self.host.await_navigation(self.common)
        {
            self.take_map(finding);
            let now = self.library().now();
            self.library().start_frame(now);
        }
        Ok(self.library().is_ready())
    }

    pub(super) fn bot_time(&mut self) -> Tried<f32> {
        Ok(self.library().now())
    }

    /// An entity's number and its state. A null one says that it is gone, as silence does.
    pub(super) fn report_entity(&mut self) -> Tried {
        let Some(raw) = self.memory.read_optional(self.word(1))? else { return Ok(()) };
        let RawReport { kind, flags, origin, angles, origin2, min, max, ground, solid, model, looks } = raw;
        let bounds = Bounds { min, max };
        let report = Report { kind, flags, origin, angles, origin2, bounds, ground, solid, model, looks };
        let (number, Bots { library, world, .. }) = (self.word(0), self.host.bots());
        Ok(library.report(number, report, world.map())?)
    }

    pub(super) fn entity_info(&mut self) -> Tried {
        let [number, address] = self.words();
        let known = self.library().entities().get(number).map(|known| raw_known(number, known));
        self.memory.write(address, known.as_ref().unwrap_or(&bytemuck::Zeroable::zeroed()))?;
        Ok(known.map(drop)?)
    }

    /// Adds a detail to the bot log. Without one, it is printed if the game has asked for details.
    pub(super) fn log(&mut self, line: &str) {
        if self.keeps_log() {
            self.append_to_log(line);
        } else if self.library().variables.is_on("bot_developer") {
            self.common.println(line);
        }
    }

    /// Prints a warning, which the bot log gets too.
    pub(super) fn warn_and_log(&mut self, line: &str) {
        self.common.warn(line);
        if self.keeps_log() {
            self.append_to_log(line);
        }
    }

    /// Replaces a file as the module itself could, and leaves it open.
    pub(super) fn create(&mut self, path: &str, contents: &str) -> Option<ModFile> {
        let mut create = || -> Result<_, FileError> {
            let mut file = self.common.open_for(self.services.kind, path, false)?;
            file.write(self.common, &text::encode(contents))?;
            self.services.publish(self.common, &mut file).map(|()| file)
        };
        create().inspect_err(|error| self.report(error)).ok()
    }

    fn keeps_log(&mut self) -> bool {
        let is_broken = self.world.crew.is_log_broken;
        let variables = &self.library().variables;
        variables.is_on("bot_developer") && variables.is_on("log") && !is_broken
    }

    /// A game that has restarted does not set the library up again, and so has yet to open the log.
    fn append_to_log(&mut self, line: &str) {
        let open = self.world.crew.log.take();
        let file = open.map_or_else(|| self.common.open_for(self.services.kind, LOG, true), Ok);
        let bytes = text::encode(&format!("{line}\n"));
        match file.and_then(|mut file| file.write(self.common, &bytes).map(|()| file)) {
            Ok(file) => self.world.crew.log = Some(file),
            Err(error) => {
                self.world.crew.is_log_broken = true;
                self.report(&error);
            }
        }
    }

    fn take_map(&mut self, finding: Finding) -> i32 {
        let (navigation, code) = match finding {
            Finding::Ready(navigation) => (Some(navigation), 0),
            Finding::Surveying(_) | Finding::Missing => (None, NO_AREAS),
        };
        let Bots { library, world, map_entities } = self.host.bots();
        library.load_map(navigation, world.map(), map_entities);
        self.pass_on_notes();
        code
    }

    fn check_set_up(&mut self) -> Result<(), Slip> {
        match self.library().is_set_up() {
            true => Ok(()),
            false => Err(Slip("the bot library is not set up".to_owned())),
        }
    }

    fn allows_bots(&self) -> bool {
        self.common.cvars.get("bot_enable", Rights::Operator).is_some_and(|cvar| cvar.bool())
    }
}

fn raw_known(number: i32, known: &Known) -> RawKnown {
    let Known { report, time, interval, previous_origin, is_current } = *known;
    let Report { kind, flags, origin, angles, origin2, bounds, ground, solid, model, looks } = report;
    let (Bounds { min, max }, is_current) = (bounds, is_current.into());
    #[rustfmt::skip]
    let raw = RawKnown {
        is_current, kind, flags, time, interval, number, origin, angles, origin2, previous_origin, min, max, ground,
        solid, model, looks,
    };
    raw
}
