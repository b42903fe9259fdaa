//! Reading a tape, and noticing where the module departs from it.

use harena_formats::text;
use serde::de::DeserializeOwned;
use wasmtime::{Error, Result, format_err};

use super::{Cue, MAX_REEL_BYTES};

/// What a module prints past this in one call is dropped.
const MAX_PRINTED: usize = 1 << 20;

/// A tape as it is replayed.
#[derive(Default)]
pub struct Player {
    /// The cues of some whole calls.
    reel: Vec<u8>,
    position: usize,
    /// How many syscalls and returns have agreed with the tape.
    pub(super) steps: u64,
    /// The step at which to stop, to learn what the module does there.
    pub(super) stop_at: Option<u64>,
    pub(super) stop: Option<Stop>,
    /// Whether a cue was wanted after the last.
    pub(super) has_run_out: bool,
    pub(super) calls: u64,
    /// The latest call, in words.
    pub(super) call: String,
    pub(super) level_time: Option<i32>,
    pub(super) printed: String,
}

/// Why the player has trapped the module.
pub(super) enum Stop {
    /// It did this, which the tape does not have next.
    Departed(String),
    Damaged,
}

impl Player {
    pub(super) fn load(&mut self, reel: Vec<u8>) {
        (self.reel, self.position) = (reel, 0);
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.position == self.reel.len()
    }

    /// Whether no call has begun yet.
    pub fn is_at_first_call(&self) -> bool {
        self.calls == 0
    }

    /// The next cue, which stays the next.
    pub fn peek(&self) -> Option<Cue> {
        postcard::from_bytes(&self.reel[self.position..]).ok()
    }

    /// Takes the next cue, if there is one.
    pub fn next_cue(&mut self) -> Result<Option<Cue>> {
        self.has_run_out = self.is_at_end();
        (!self.has_run_out).then(|| self.take()).transpose()
    }

    /// Takes what follows a cue. It must be of a type that is little larger in memory than on the tape.
    pub fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.take_within(MAX_REEL_BYTES)
    }

    /// Takes what follows a cue, if that is no longer than `limit`.
    pub fn take_within<T: DeserializeOwned>(&mut self, limit: usize) -> Result<T> {
        let rest = &self.reel[self.position..];
        let rest = &rest[..rest.len().min(limit)];
        let taken = postcard::take_from_bytes(rest).map(|(value, left)| (value, rest.len() - left.len()));
        let (value, length) = taken.map_err(|_| self.damaged())?;
        self.position += length;
        Ok(value)
    }

    /// Takes the next cue, and traps the module unless it is `cue`. `deed` says what the module did.
    pub fn expect(&mut self, cue: Cue, deed: impl FnOnce() -> String) -> Result<()> {
        let agrees = self.next_cue()? == Some(cue);
        self.step(agrees, deed)
    }

    /// Counts a syscall or a return, and traps the module unless that `agrees` with the tape.
    pub fn step(&mut self, agrees: bool, deed: impl FnOnce() -> String) -> Result<()> {
        if !agrees || self.stop_at == Some(self.steps) {
            self.stop = Some(Stop::Departed(deed()));
            return Err(format_err!("it departs from the recording"));
        }
        self.steps += 1;
        Ok(())
    }

    /// The error that ends a replay whose tape makes no sense.
    pub fn damaged(&mut self) -> Error {
        self.stop = Some(Stop::Damaged);
        format_err!("the recording is damaged")
    }

    /// Counts a call into the module, which may be a frame at some `level_time`.
    pub fn note_call(&mut self, call: String, level_time: Option<i32>) {
        (self.calls, self.call, self.level_time) = (self.calls + 1, call, level_time.or(self.level_time));
    }

    /// Takes what the module prints.
    pub fn print(&mut self, text: &str) {
        self.printed += text::truncate(text, MAX_PRINTED.saturating_sub(self.printed.len()));
    }
}
