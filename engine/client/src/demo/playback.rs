//! A demo as it plays: its messages are read just ahead of the time that is shown.

use std::fmt::Display;
use std::time::Duration;

use harena_common::Common;
use harena_protocol::{ClientEnd, ServerEvent, demo};

use crate::session::{self, Session};

/// The level time between the frames of a timedemo, in milliseconds, as in ioquake3.
const TIMEDEMO_STEP: i32 = 50;
/// A longer gap between two snapshots is skipped, in milliseconds.
const MAX_GAP: i32 = 5000;
/// So that a demo in which no time passes cannot hold up a frame.
const MESSAGES_PER_FRAME: usize = 1000;

pub(crate) struct Playback {
    file: String,
    bytes: Vec<u8>,
    position: usize,
    messages: u32,
    end: ClientEnd,
    /// How long each frame of a timedemo took.
    timing: Timing,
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

/// Sums over frame times in milliseconds.
#[derive(Default)]
struct Timing {
    frames: u32,
    sum: f64,
    squares: f64,
    range: Option<(f64, f64)>,
}

impl Playback {
    pub fn new(file: String, bytes: Vec<u8>) -> Self {
        Self { file, bytes, position: 0, messages: 0, end: ClientEnd::for_demo(), timing: Timing::default() }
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
                Step::By(elapsed) => session.show(time.saturating_add(elapsed)),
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
            self.read(common, session)?;
            if let Some((time, session)) = session.as_mut().and_then(|it| Some((it.newest_time()?, it))) {
                started |= session.time().is_none();
                if newest.is_none_or(|before| !(before..=before.saturating_add(MAX_GAP)).contains(&time)) {
                    session.show(time);
                }
            }
        }
        Ok(started)
    }

    /// The result of a timedemo, in ioquake3's form. It ends with the least, mean and greatest frame time,
    /// and their deviation.
    pub fn timing(&self) -> Option<String> {
        let Timing { frames, sum, squares, range } = self.timing;
        let ((least, greatest), count) = (range?, f64::from(frames));
        let (mean, seconds) = (sum / count, sum.max(1.0) / 1000.0);
        let deviation = (squares / count - mean * mean).max(0.0).sqrt();
        let rate = count / seconds;
        Some(format!(
            "{frames} frames {seconds:.1} seconds {rate:.1} fps {least:.1}/{mean:.1}/{greatest:.1}/{deviation:.1} ms"
        ))
    }

    fn read(&mut self, common: &mut Common, session: &mut Option<Session>) -> Result<(), Ending> {
        let (record, rest) = match demo::split_record(&self.bytes[self.position..]) {
            Ok(Some(next)) => next,
            Ok(None) if session.is_some() => return Err(Ending::Complete),
            Ok(None) => return Err(Ending::Damaged(format!("{} has no match in it", self.file))),
            Err(error) => return Err(self.damage(error)),
        };
        let events =
            self.end.receive_message(record.sequence, record.message).map_err(|error| self.damage(error))?;
        (self.position, self.messages) = (self.bytes.len() - rest.len(), self.messages + 1);
        for event in events {
            if matches!(&event, ServerEvent::Command { text, .. } if session::farewell(text).is_some()) {
                return Err(Ending::Complete);
            }
            session::note(session, common, Duration::ZERO, event);
        }
        session.iter_mut().for_each(|session| session.latest_message = record.sequence);
        Ok(())
    }

    fn damage(&self, cause: impl Display) -> Ending {
        let Self { file, messages, position, .. } = self;
        Ending::Damaged(format!("{file} is damaged after {messages} messages, at byte {position}: {cause}"))
    }
}

impl Timing {
    fn add(&mut self, frame: Duration) {
        let time = frame.as_millis() as f64;
        let (least, greatest) = self.range.unwrap_or((time, time));
        self.range = Some((least.min(time), greatest.max(time)));
        self.frames = self.frames.saturating_add(1);
        self.sum += time;
        self.squares += time * time;
    }
}
