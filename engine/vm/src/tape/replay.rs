//! Running a module against a recording, and what came of it.

use std::fmt;

use harena_common::for_terminal;

use super::player::Stop;
use super::{MAX_REEL_BYTES, Player, Recording, StateHash, Tape, Taped, image};
use crate::{Fault, LoadError, Runtime, Source};

/// What a replay showed. Its `Display` is a report that is safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replayed {
    /// How many calls into the module began.
    pub calls: u64,
    /// The last of them, in words.
    pub last_call: String,
    /// The level time of the last frame.
    pub level_time: Option<i32>,
    /// How it ended.
    pub outcome: Outcome,
}

/// How a replay ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The module did all that the recorded one did.
    Finished {
        /// Its state at the end.
        state: Option<StateHash>,
        /// The recorded module's, if this is the same code.
        recorded: Option<StateHash>,
    },
    /// The module faulted.
    Faulted {
        /// How.
        fault: Fault,
        /// Whether the recorded one did so too, at the same point.
        as_recorded: bool,
    },
    /// The module went on where the recorded one faulted, for this cause and with this backtrace.
    Survived(String, Vec<String>),
    /// The module did something else than the recorded one.
    Diverged {
        /// What, as a fault's cause, and where.
        deed: Fault,
        /// The same for the recorded module, if that keeps to its own recording.
        recorded: Option<Fault>,
    },
}

/// How far a module got.
struct Run {
    player: Box<Player>,
    /// The state at the end, or else the trap.
    end: Result<Option<StateHash>, Fault>,
    /// Whether the tape has no more.
    is_complete: bool,
}

impl Recording<'_> {
    /// Replays this on the front end `M`, with its own module or with `other` code. `print` gets what the module
    /// prints, made safe for a terminal.
    ///
    /// The module has the limits of `runtime`, and reaches nothing but the tape.
    pub fn replay<M: Taped>(
        &self,
        runtime: &Runtime,
        other: Option<&Source>,
        print: &mut dyn FnMut(&str),
    ) -> Result<Replayed, LoadError> {
        let other = other.filter(|other| other.bytes() != self.module.bytes());
        let Run { mut player, end, is_complete } = self.run::<M>(runtime, other, None, print)?;
        let recorded_fault = self.ending.fault.clone().filter(|_| is_complete);
        let outcome = match (end, player.stop.take(), recorded_fault) {
            (_, Some(Stop::Damaged), _) => {
                return Err(unusable(format!(
                    "it is damaged: its tape makes no sense in call {}",
                    player.calls
                )));
            }
            (Ok(state), _, None) => {
                Outcome::Finished { state, recorded: self.ending.state.filter(|_| other.is_none()) }
            }
            (Ok(_), _, Some((cause, backtrace))) => Outcome::Survived(cause, backtrace),
            (Err(fault), None, recorded) => Outcome::Faulted {
                as_recorded: recorded.is_some_and(|(cause, _)| cause == fault.cause),
                fault,
            },
            (Err(_), Some(_), Some((cause, backtrace))) if player.has_run_out => {
                Outcome::Survived(cause, backtrace)
            }
            (Err(fault), Some(Stop::Departed(cause)), _) => Outcome::Diverged {
                deed: Fault { cause, ..fault },
                recorded: other.and_then(|_| self.own_deed::<M>(runtime, player.steps)),
            },
        };
        Ok(Replayed { calls: player.calls, last_call: player.call, level_time: player.level_time, outcome })
    }

    /// What the recorded module did at a step. The tape has only a digest of it, so the module is asked.
    fn own_deed<M: Taped>(&self, runtime: &Runtime, step: u64) -> Option<Fault> {
        let Run { player, end, .. } = self.run::<M>(runtime, None, Some(step), &mut |_| {}).ok()?;
        let Some(Stop::Departed(cause)) = player.stop.filter(|_| player.steps == step) else { return None };
        Some(Fault { cause, ..end.err()? })
    }

    fn run<M: Taped>(
        &self,
        runtime: &Runtime,
        other: Option<&Source>,
        stop_at: Option<u64>,
        print: &mut dyn FnMut(&str),
    ) -> Result<Run, LoadError> {
        let mut game = self.start::<M>(runtime, other)?;
        *game.tape() = Tape::Playing(Box::default());
        player(&mut game).stop_at = stop_at;
        let (mut reels, mut trap) = (self.reels.iter(), None);
        while trap.is_none() {
            if !player(&mut game).is_at_end() {
                trap = game.replay_call().err();
                let printed = std::mem::take(&mut player(&mut game).printed);
                if !printed.is_empty() {
                    print(&for_reader(&printed));
                }
            } else if let Some(reel) = reels.next() {
                player(&mut game).load(reel.unpack("a part of its tape", MAX_REEL_BYTES).map_err(unusable)?);
            } else {
                break;
            }
        }
        let end = trap.map_or_else(|| Ok(StateHash::of(&mut game)), Err);
        let player = Box::new(std::mem::take(player(&mut game)));
        Ok(Run { is_complete: reels.len() == 0 && player.is_at_end(), player, end })
    }

    /// The module as it was when the tape begins.
    fn start<M: Taped>(&self, runtime: &Runtime, other: Option<&Source>) -> Result<M, LoadError> {
        let limit = runtime.limits.memory;
        let image =
            self.image.unpack("its image of the module's memory", image::largest(limit)).map_err(unusable)?;
        match other {
            Some(other) if other.is_legacy() != self.module.is_legacy() => {
                return Err(LoadError::refused(other, "it uses another interface than the recorded module"));
            }
            Some(_) if !image.is_empty() => {
                return Err(unusable(
                    "it begins in the middle of a match, with memory that only its own module can use. \
                     With vm_record 1, each match is recorded from its start",
                ));
            }
            _ => {}
        }
        let mut game = M::load(runtime, other.unwrap_or(&self.module))?;
        if !image.is_empty() {
            let (memory, landmarks) = image::spread(&image, limit).map_err(unusable)?;
            let unfit =
                |fault: Fault| unusable(format!("its image does not fit its module: {}", fault.cause));
            game.resume(&memory, landmarks).map_err(unfit)?;
        }
        Ok(game)
    }
}

impl Replayed {
    /// Whether the module did just what the recorded one did, up to the same state or the same fault.
    pub fn is_faithful(&self) -> bool {
        match &self.outcome {
            Outcome::Finished { state, recorded } => recorded.is_none() || recorded == state,
            Outcome::Faulted { as_recorded, .. } => *as_recorded,
            Outcome::Survived(..) | Outcome::Diverged { .. } => false,
        }
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { calls, last_call, level_time, outcome } = self;
        let time = level_time.map_or_else(String::new, |time| format!(", to level time {time}"));
        let tell = |fault: &Fault| format!("{}\n{}", fault.cause, fault.backtrace_text());
        let verdict = match outcome {
            Outcome::Finished { state: Some(state), recorded: Some(recorded) } if state == recorded => {
                format!("The state hash is {state}, as recorded.")
            }
            Outcome::Finished { state, recorded: Some(recorded) } => {
                let state = state.map_or_else(|| "unknown".to_owned(), |state| state.to_string());
                format!("Every syscall was as recorded, but the state hash is {state} and not {recorded}.")
            }
            Outcome::Finished { recorded: None, .. } => "Every syscall was as recorded.".to_owned(),
            Outcome::Faulted { fault, as_recorded } => {
                let how = if *as_recorded { "as recorded" } else { "where the recorded one did not" };
                format!("In {last_call} the module faulted, {how}: {}", tell(fault))
            }
            Outcome::Survived(cause, backtrace) => {
                let places: String = backtrace.iter().map(|line| format!("\n    in {line}")).collect();
                format!("In {last_call} the module went on where the recorded one faulted: {cause}{places}")
            }
            Outcome::Diverged { deed, recorded } => {
                let recorded =
                    recorded.as_ref().map_or_else(String::new, |it| format!("Recorded: {}", tell(it)));
                format!("In {last_call} the module diverges.\nNow: {}{recorded}", tell(deed))
            }
        };
        f.write_str(for_reader(&format!("Replayed {calls} calls{time}.\n{verdict}")).trim_end())
    }
}

/// Game text as it can be shown on a terminal.
pub(super) fn for_reader(text: &str) -> String {
    String::from_utf8_lossy(&for_terminal(text)).into_owned()
}

fn player(game: &mut impl Taped) -> &mut Player {
    game.tape().player().expect("a replay keeps its player")
}

fn unusable(cause: impl fmt::Display) -> LoadError {
    LoadError::Refused { module: "the recording".to_owned(), cause: cause.to_string() }
}
