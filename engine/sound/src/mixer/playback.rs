//! One voice as it plays.

use super::approach;
use crate::filter::{self, FRACTION_BITS};
use crate::link::{Link, Voice};

pub struct Playback {
    pub voice: Voice,
    position: u64,
    /// How far `position` moves for each frame of output, at the sample's own pitch.
    step: u64,
    /// The gains now, on their way to those of the voice.
    gains: [f32; 2],
    is_stopping: bool,
}

impl Playback {
    /// Starts `voice` when `clock` frames have been mixed at `rate`.
    pub fn new(voice: Voice, rate: u32, clock: u64) -> Self {
        let step = filter::step(voice.sample.rate(), rate);
        let mut playback = Self { position: 0, step, gains: voice.tone.gains, is_stopping: false, voice };
        if playback.voice.repeats {
            // A loop has always been playing; it only comes into earshot.
            playback.position = (u128::from(clock) * u128::from(step) % u128::from(playback.end())) as u64;
            playback.gains = [0.0; 2];
        }
        playback
    }

    /// Fades out, and then is over.
    pub fn stop(&mut self) {
        (self.voice.tone.gains, self.is_stopping) = ([0.0; 2], true);
    }

    pub fn is_over(&self) -> bool {
        self.position >= self.end() || (self.is_stopping && self.gains == [0.0; 2])
    }

    /// Gains move by at most `ramp` in a frame.
    pub fn add_to(&mut self, output: &mut [[f32; 2]], link: &Link, ramp: f32) {
        let (end, Voice { sample, repeats, tone, .. }) = (self.end(), &self.voice);
        let step = (self.step as f64 * f64::from(tone.pitch)) as u64;
        let filter = link.filters.for_step(step);
        for frame in output {
            if self.gains != tone.gains {
                self.gains = [0, 1].map(|side| approach(self.gains[side], tone.gains[side], ramp));
            }
            // Much of a match is out of earshot.
            if self.gains != [0.0; 2] {
                let read = |side: &Vec<i16>| filter.read(side, self.position, *repeats);
                let left = read(&sample.sides()[0]);
                let right = sample.sides().get(1).map_or(left, read);
                *frame = [frame[0] + left * self.gains[0], frame[1] + right * self.gains[1]];
            }
            self.position += step;
            if self.position >= end {
                if !repeats {
                    return;
                }
                self.position %= end;
            }
        }
    }

    fn end(&self) -> u64 {
        (self.voice.sample.frames() as u64) << FRACTION_BITS
    }
}
