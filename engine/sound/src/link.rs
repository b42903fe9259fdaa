//! What passes between the game's thread and the audio thread, without locks.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::Sample;

/// Effects and distinct looping sounds that can play at once.
pub const MAX_VOICES: usize = 128;

/// Orders that can be in flight: enough for every voice to change in each of 64 frames.
pub const QUEUE_LENGTH: usize = 64 * MAX_VOICES;

/// One playing of a sample.
#[derive(Clone)]
pub struct Voice {
    /// Rises from 1 with each new voice, so that a change of gain can be told from a new start.
    pub serial: u64,
    pub sample: Arc<Sample>,
    pub repeats: bool,
    /// For the left and the right ear.
    pub gains: [f32; 2],
}

/// All that one slot of the mixer should now do. A later order makes up for one that found no room.
pub struct Order {
    pub slot: usize,
    pub voice: Option<Voice>,
}

/// What the mixer reports.
pub struct Progress {
    /// Frames of output so far.
    pub frames: AtomicU64,
    /// For each slot, the serial of the last voice that played to its end.
    pub finished: [AtomicU64; MAX_VOICES],
}

impl Default for Progress {
    fn default() -> Self {
        Self { frames: AtomicU64::new(0), finished: [const { AtomicU64::new(0) }; MAX_VOICES] }
    }
}
