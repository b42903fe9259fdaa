//! What passes between the game's thread and the audio thread, without locks.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use crate::Sample;
use crate::filter::Filters;

/// Effects and distinct looping sounds that can play at once.
pub const MAX_VOICES: usize = 128;

/// Orders that can be in flight: enough for every voice to change in each of 64 frames.
pub const QUEUE_LENGTH: usize = 64 * MAX_VOICES;

/// The queues of ready frames: one for music, and one for a movie.
pub const LANES: usize = 2;
pub const MUSIC: usize = 0;
pub const MOVIE: usize = 1;

/// One playing of a sample.
#[derive(Clone)]
pub struct Voice {
    /// Rises from 1 with each new voice, so that a change of gain can be told from a new start.
    pub serial: u64,
    pub sample: Arc<Sample>,
    pub repeats: bool,
    pub tone: Tone,
}

/// How a voice sounds from where the listener is.
#[derive(Clone, Copy, PartialEq)]
pub struct Tone {
    /// For the left and the right ear.
    pub gains: [f32; 2],
    /// A factor on its speed.
    pub pitch: f32,
}

/// All that one slot of the mixer should now do. A later order makes up for one that found no room.
pub struct Order {
    pub slot: usize,
    pub voice: Option<Voice>,
}

/// What both threads see.
pub struct Link {
    /// Frames of output a second.
    pub rate: u32,
    pub filters: Filters,

    /// Set by the game: a factor on everything, and one on each lane.
    pub volume: Level,
    pub lane_volumes: [Level; LANES],
    /// Whether effects lose their treble.
    pub is_muffled: AtomicBool,
    /// For each lane, how many of all the frames ever put in it are no longer wanted.
    pub cuts: [AtomicU64; LANES],

    /// Set by the mixer: frames of output so far.
    pub frames: AtomicU64,
    /// For each slot, the serial of the last voice that played to its end.
    pub finished: [AtomicU64; MAX_VOICES],
}

/// An atomic `f32`.
pub struct Level(AtomicU32);

impl Link {
    pub fn new(rate: u32) -> Self {
        let full = || Level(1_f32.to_bits().into());
        Self {
            rate,
            filters: Filters::new(),
            volume: full(),
            lane_volumes: [full(), full()],
            is_muffled: false.into(),
            cuts: Default::default(),
            frames: 0.into(),
            finished: [const { AtomicU64::new(0) }; MAX_VOICES],
        }
    }
}

impl Level {
    pub fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    /// Sets it, within 0 and 1.
    pub fn set(&self, level: f32) {
        self.0.store(if level.is_nan() { 0 } else { level.clamp(0.0, 1.0).to_bits() }, Relaxed);
    }
}
