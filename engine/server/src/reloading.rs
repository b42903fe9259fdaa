//! Handing a running match to new code.

use std::fmt;

use harena_common::Common;
use harena_console::ModuleKind;
use harena_vm::{Fault, GameCall, Lendable, NewCode, Occasion, Reply, SavedState};

use crate::Server;
use crate::game::Game;
use crate::level::Level;
use crate::running::Shared;
use crate::starts::Start;

/// Why a game did not take a state.
pub(crate) enum Rejection {
    Refused(String),
    Faulted(Fault),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(reason) => write!(f, "the game does not take the state: {reason}"),
            Self::Faulted(fault) => f.write_str(format!("{fault}\n{}", fault.backtrace_text()).trim_end()),
        }
    }
}

impl Game {
    /// Has a game that has not been called yet carry on from a state, with the permissions that are its due.
    pub fn restore(
        &mut self,
        common: &mut Shared,
        level: &mut Lendable<Level>,
        call: GameCall<'_>,
    ) -> Result<(), Rejection> {
        self.source().into_iter().for_each(|source| source.enrol(common));
        match self.call(common, level, call).map_err(Rejection::Faulted)? {
            Reply::Refused(reason) => Err(Rejection::Refused(shorten(&reason))),
            _ => Ok(()),
        }
    }
}

impl Server {
    /// Whether new code for the game has been asked for, and has neither taken over nor failed yet.
    pub fn is_reloading(&self, common: &Common) -> bool {
        self.reloader.is_busy(common)
    }

    /// Has new code take over, once there is some.
    pub(crate) fn follow_reload(&mut self, common: &mut Shared) {
        let Some(running) = &self.running else { return self.reloader.cancel(common) };
        let Some(code) = self.reloader.poll(&self.runtime, common, running.game.source()) else { return };
        if running.game.is_gone() {
            self.reload_map(common, Start { cheats: None, by_operator: true });
        } else {
            self.reload(common, &code);
        }
    }

    /// The state of the match, or why there is none. A fault is contained as any other.
    pub(crate) fn game_state(&mut self, common: &mut Shared) -> Result<SavedState, String> {
        self.running.iter().try_for_each(|running| running.game.check_resumable())?;
        match self.with_match(common, |running, common, _| running.call(common, GameCall::Save)) {
            Some(Reply::State(state)) => Ok(state),
            Some(Reply::Refused(reason)) => {
                Err(format!("the game does not give its state: {}", shorten(&reason)))
            }
            _ => Err("the game faulted as it gave its state".to_owned()),
        }
    }

    fn reload(&mut self, common: &mut Shared, code: &NewCode) {
        let mut game = match Game::of(&self.runtime, code.source.clone()) {
            Ok(game) => game,
            Err(error) => return self.reloader.report(common, &error),
        };
        let state = match game.check_resumable().and_then(|()| self.game_state(common)) {
            Ok(state) => state,
            Err(cause) => return self.start_over(common, &cause),
        };
        match self.hand_over(common, &mut game, &state) {
            Ok(()) => {
                self.recovery.note_start(self.wire.now, true);
                code.announce(common);
                self.with_match(common, |running, common, _| running.drop_leavers(common));
            }
            Err(refusal @ Rejection::Refused(_)) => self.start_over(common, &refusal),
            Err(ref rejection @ Rejection::Faulted(ref fault)) => {
                self.reloader.report(common, rejection);
                self.record_fault(common, &mut game, fault);
            }
        }
    }

    /// Puts `game` in the running one's place, or else leaves all as it was.
    fn hand_over(
        &mut self,
        common: &mut Shared,
        game: &mut Game,
        state: &SavedState,
    ) -> Result<(), Rejection> {
        let Some(running) = &mut self.running else { return Ok(()) };
        game.keep_past(common, &self.settings);
        let attempt = common.begin_attempt(ModuleKind::Game);
        running.level.begin_trial();
        let outcome = game.restore(common, &mut running.level, state.restore(running.time, Occasion::Reload));
        if outcome.is_err() {
            running.level.undo_trial();
            common.undo_attempt(attempt);
            return outcome;
        }
        running.level.keep_trial();
        common.keep_attempt(attempt);
        running.game.end_take(common, None);
        game.inherit(&mut running.game);
        running.game = std::mem::take(game);
        running.game.follow_vm_record(common, &self.settings);
        Ok(())
    }

    /// Deals with new code that is sound, but cannot carry on the match.
    fn start_over(&mut self, common: &mut Shared, cause: &dyn fmt::Display) {
        if !self.is_running() {
            self.reloader.report(common, cause);
        } else if common.restarts_for_reload() {
            common.println(format_args!("The match starts again with the new code, since {cause}"));
            self.recovery.note_start(self.wire.now, true);
            self.restart(common);
        } else {
            let advice =
                "To start the match again with the new code, use map_restart 0; vm_watch 2 does so by itself";
            self.reloader.report(common, &format_args!("{cause}. {advice}"));
        }
    }
}

/// A game's reason can be as long as its memory.
fn shorten(reason: &str) -> String {
    harena_formats::text::truncate(reason, 1000).trim_end_matches(['.', '\n']).replace('\n', " ")
}
