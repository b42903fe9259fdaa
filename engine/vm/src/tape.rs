//! Recording all that a game is told, and telling it again.
//!
//! A module is a function of its memory and of what calls and syscalls give it. So a tape is a series of
//! [`Cue`]s, each followed by what its front end needs to say the same again. A replay needs no map, no server
//! and no clock. What the module itself says is kept only as a short [`Digest`], by which a replay notices that
//! it has gone another way.

mod digest;
mod image;
mod player;
mod recorder;
mod recording;
mod replay;

pub use digest::{Digest, Mark};
pub use player::Player;
pub use recorder::{Deck, Recorder};
pub use recording::{About, MAX_RECORDING_BYTES, Recording, StateHash};
pub use replay::{Outcome, Replayed};
use serde::{Deserialize, Serialize};
use wasmtime::error::Context as _;

use crate::{Fault, LoadError, Runtime, Source};

/// The most bytes of cues that are held at once, which is also the most that one call can be told.
pub const MAX_REEL_BYTES: usize = 96 << 20;

/// The most that an answer other than a file's contents takes on a tape. A list of empty strings takes many
/// times that in memory.
pub const MAX_ANSWER_BYTES: usize = 8 << 20;

/// What is done with a module's calls and syscalls.
#[derive(Default)]
pub enum Tape {
    /// They only happen.
    #[default]
    Off,
    /// They are noted too.
    Recording(Box<Recorder>),
    /// They come from a recording.
    Playing(Box<Player>),
}

/// The start of one event on a tape.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cue {
    /// The engine calls the module. The arguments follow.
    Call,
    /// The module makes a syscall. The answer follows.
    Syscall(Mark),
    /// The module returns.
    Return(Mark),
    /// The engine writes to the module's memory outside any syscall. The bytes follow.
    Wrote,
}

/// Addresses in a module's memory that its front end remembers.
pub type Landmarks = [i32; 2];

/// A running game that can be recorded and replayed.
pub trait Taped {
    /// Instantiates one.
    fn load(runtime: &Runtime, source: &Source) -> Result<Self, LoadError>
    where
        Self: Sized;

    /// Its tape.
    fn tape(&mut self) -> &mut Tape;

    /// Shows its memory between calls, if it has one that can be seen.
    fn look(&mut self, look: &mut dyn FnMut(&[u8], Landmarks));

    /// Gives a new instance the memory that [`Self::look`] showed of another.
    fn resume(&mut self, memory: &[u8], landmarks: Landmarks) -> Result<(), Fault>;

    /// Carries out the next event of the tape that is playing, with all that it leads to.
    fn replay_call(&mut self) -> Result<(), Fault>;
}

impl Tape {
    /// Whether events are wanted.
    #[inline]
    pub fn is_recording(&self) -> bool {
        matches!(self, Self::Recording(_))
    }

    /// Notes an event, if this is recording.
    #[inline]
    pub fn put(&mut self, event: &impl Serialize) {
        if let Self::Recording(recorder) = self {
            recorder.put(event);
        }
    }

    /// The same for an event that `write` encodes just as [`Self::put`] would, in at `most` so many bytes.
    #[inline]
    pub fn put_encoded(&mut self, most: usize, write: impl FnOnce(&mut Vec<u8>)) {
        if let Self::Recording(recorder) = self {
            recorder.put_encoded(most, write);
        }
    }

    /// The player, for code that runs only in a replay.
    pub fn player(&mut self) -> wasmtime::Result<&mut Player> {
        let player = if let Self::Playing(player) = self { Some(&mut **player) } else { None };
        player.context("it made a syscall before init")
    }
}
