//! A demo as it plays: its messages are read just ahead of the time that is shown.

use std::time::Duration;

use harena_common::Common;
use harena_vm::host::DemoProgress;

use super::cursor::{Cursor, MAX_GAP};
use super::timing::Timing;
use crate::session::{self, Session};

/// The level time between the frames of a timedemo, in milliseconds, as in ioquake3.
const TIMEDEMO_STEP: i32 = 50;
/// So that a demo in which no time passes cannot hold up a frame.
const MESSAGES_PER_FRAME: usize = 1000;
/// How many a frame reads to measure the demo, and to seek.
const MEASURED_PER_FRAME: usize = 500;
const SOUGHT_PER_FRAME: usize = 10_000;

pub(crate) struct Playback {
    file: String,
    bytes: Vec<u8>,
    cursor: Cursor,
    /// Runs ahead to the end, and so finds the length.
    scout: Cursor,
    length: Option<u32>,
    /// Where a seek is to end, in milliseconds.
    destination: Option<u32>,
    /// While a seek is under way, which of the demo's maps is loaded.
    loaded_map: Option<u32>,
    pub is_paused: bool,
    /// Whether `cl_freezeDemo` is on.
    pub is_frozen: bool,
    pub speed: f32,
    /// The part of a millisecond that the last frame did not use.
    remainder: f32,
    /// How long each frame of a timedemo took.
    pub timing: Timing,
}

/// How far a frame moves a demo.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Only as far as its gamestate, since cgame is not ready.
    Loading,
    /// So many milliseconds.
    By(i32),
    /// A fixed time, whatever the last frame took, which was this.
    Timed(Duration),
}

pub(crate) enum Ending {
    Complete,
    Damaged(String),
}

impl Playback {
    pub fn new(file: String, bytes: Vec<u8>) -> Self {
        Self {
            file,
            bytes,
            cursor: Cursor::start(),
            scout: Cursor::start(),
            length: None,
            destination: None,
            loaded_map: None,
            is_paused: false,
            is_frozen: false,
            speed: 1.0,
            remainder: 0.0,
            timing: Timing::default(),
        }
    }

    pub fn progress(&self, session: Option<&Session>) -> DemoProgress {
        let ahead = session.and_then(|it| Some(it.newest_time()?.saturating_sub(it.time()?))).unwrap_or(0);
        let shown = self.cursor.played.saturating_sub(ahead.max(0).cast_unsigned());
        let position = self.destination.unwrap_or(shown).min(self.length.unwrap_or(u32::MAX));
        DemoProgress { position, length: self.length, paused: self.is_still(), speed: self.speed }
    }

    /// Asks for the first snapshot at or after `position`, or else the last.
    pub fn seek(&mut self, position: u32) {
        self.destination = Some(position);
    }

    /// Whether there is a seek to work on. One begins only when the match `is_shown`.
    pub fn is_seeking(&self, is_shown: bool) -> bool {
        self.destination.is_some() && (is_shown || self.loaded_map.is_some())
    }

    /// Reads towards the destination for about a frame's time, and says whether it is there. No cgame may be running.
    pub fn seek_some(&mut self, common: &mut Common, session: &mut Option<Session>) -> bool {
        let Some(destination) = self.destination else { return true };
        let loaded_map = *self.loaded_map.get_or_insert(self.cursor.maps);
        // Each snapshot is a change to an earlier one, so the only way back is from the start.
        if destination <= self.cursor.played {
            (self.cursor, *session) = (Cursor::start(), None);
        }
        // An end, or damage, is found again when the demo plays on.
        let has_arrived = (0..SOUGHT_PER_FRAME).any(|_| {
            self.read(common, session).is_err()
                || self.cursor.played >= destination
                    && session.as_ref().and_then(Session::newest_time).is_some()
        });
        if let Some(session) = session {
            session.forget_past(common);
            let is_loaded = self.cursor.maps == loaded_map;
            (session.is_new, session.is_settled) = (has_arrived && !is_loaded, is_loaded);
        }
        if has_arrived {
            (self.destination, self.loaded_map) = (None, None);
        }
        has_arrived
    }

    /// Moves the time, and reads until there is a snapshot beyond it. Returns whether the match has started.
    pub fn advance(
        &mut self,
        common: &mut Common,
        session: &mut Option<Session>,
        step: Step,
    ) -> Result<bool, Ending> {
        if let Some((time, session)) = session.as_mut().and_then(|session| Some((session.time()?, session))) {
            match step {
                Step::Loading => {}
                Step::By(elapsed) => {
                    self.measure();
                    let passed =
                        self.remainder + if self.is_still() { 0.0 } else { elapsed as f32 * self.speed };
                    self.remainder = passed.fract();
                    session.show(time.saturating_add(passed as i32));
                }
                Step::Timed(last_frame) => {
                    session.show(time.saturating_add(TIMEDEMO_STEP));
                    self.timing.add(last_frame);
                }
            }
        }
        let mut started = false;
        for _ in 0..MESSAGES_PER_FRAME {
            let newest = session.as_ref().and_then(Session::newest_time);
            let is_ahead = |session: &Session| session.time().is_some() && newest > session.time();
            if session.as_ref().is_some_and(|it| it.is_new || matches!(step, Step::Loading) || is_ahead(it)) {
                break;
            }
            match self.read(common, session) {
                // The last picture can be looked at, too.
                Err(Ending::Complete) if self.is_paused && newest.is_some() => break,
                outcome => outcome?,
            }
            if let Some((time, session)) = session.as_mut().and_then(|it| Some((it.newest_time()?, it))) {
                started |= session.time().is_none();
                if newest.is_none_or(|before| !(before..=before.saturating_add(MAX_GAP)).contains(&time)) {
                    session.show(time);
                }
            }
        }
        Ok(started)
    }

    fn is_still(&self) -> bool {
        self.is_paused || self.is_frozen
    }

    fn measure(&mut self) {
        let mut steps = 0..MEASURED_PER_FRAME;
        if self.length.is_none() && steps.any(|_| !matches!(self.scout.next(&self.bytes), Ok(Some(_)))) {
            self.length = Some(self.scout.played);
        }
    }

    fn read(&mut self, common: &mut Common, session: &mut Option<Session>) -> Result<(), Ending> {
        let (sequence, events) = match self.cursor.next(&self.bytes) {
            Ok(Some(message)) => message,
            Ok(None) if session.is_some() => return Err(Ending::Complete),
            Ok(None) => return Err(Ending::Damaged(format!("{} has no match in it", self.file))),
            Err(damage) => return Err(Ending::Damaged(format!("{} {damage}", self.file))),
        };
        events.into_iter().for_each(|event| session::note(session, common, Duration::ZERO, event));
        session.iter_mut().for_each(|session| session.latest_message = sequence);
        Ok(())
    }
}
