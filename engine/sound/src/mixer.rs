//! Voices in, stereo out. Nothing here blocks, allocates or frees.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rtrb::Consumer;

use crate::link::{MAX_VOICES, Order, Progress, Voice};

/// Positions within a sample count frames with this many bits of fraction.
const FRACTION_BITS: u32 = 32;
/// Seconds for a gain to move by 1. A jump would click.
const RAMP_TIME: f32 = 0.01;
/// Seconds for the limiter to win back all volume after a peak.
const RELEASE_TIME: f32 = 0.5;

/// Makes the output of a [`Sound`](crate::Sound).
pub struct Mixer {
    rate: u32,
    orders: Consumer<Order>,
    progress: Arc<Progress>,
    slots: Box<[Option<Playback>; MAX_VOICES]>,
    /// What the sum is scaled by to keep it from clipping.
    limiter: f32,
}

struct Playback {
    voice: Voice,
    position: u64,
    /// How far `position` moves for each frame of output.
    step: u64,
    /// The gains now, on their way to those of the voice.
    gains: [f32; 2],
    is_stopping: bool,
}

impl Mixer {
    pub(crate) fn new(rate: u32, orders: Consumer<Order>, progress: Arc<Progress>) -> Self {
        Self { rate, orders, progress, slots: Box::new([const { None }; MAX_VOICES]), limiter: 1.0 }
    }

    /// Fills `output` with the next frames: left and right, from -1 to 1.
    pub fn mix(&mut self, output: &mut [[f32; 2]]) {
        for _ in 0..self.orders.slots() {
            if let Ok(order) = self.orders.pop() {
                self.obey(order);
            }
        }
        output.fill([0.0; 2]);
        let ramp = 1.0 / (RAMP_TIME * self.rate as f32);
        for (slot, finished) in self.slots.iter_mut().zip(&self.progress.finished) {
            let Some(playback) = slot else { continue };
            playback.add_to(output, ramp);
            if playback.is_over() {
                finished.store(playback.voice.serial, Relaxed);
                *slot = None;
            }
        }
        self.limit(output);
        self.progress.frames.fetch_add(output.len() as u64, Relaxed);
    }

    fn obey(&mut self, Order { slot, voice }: Order) {
        match (&mut self.slots[slot], voice) {
            (Some(playback), Some(voice)) if playback.voice.serial == voice.serial => playback.voice = voice,
            // A change of gain can cross with the news that its voice has ended.
            (_, Some(voice)) if voice.serial == self.progress.finished[slot].load(Relaxed) => {}
            (playback, Some(voice)) => {
                *playback = Some(Playback::new(voice, self.rate, self.progress.frames.load(Relaxed)));
            }
            (Some(playback), None) => (playback.voice.gains, playback.is_stopping) = ([0.0; 2], true),
            (None, None) => {}
        }
    }

    /// Turns the volume down at once for a peak that would clip, and back up slowly.
    fn limit(&mut self, output: &mut [[f32; 2]]) {
        let release = 1.0 / (RELEASE_TIME * self.rate as f32);
        for frame in output {
            let peak = frame[0].abs().max(frame[1].abs());
            self.limiter = (self.limiter + release).min(1.0 / peak.max(1.0));
            *frame = frame.map(|value| value * self.limiter);
        }
    }
}

impl Playback {
    /// Starts `voice` when `clock` frames have been mixed.
    fn new(voice: Voice, rate: u32, clock: u64) -> Self {
        let step = (u64::from(voice.sample.rate()) << FRACTION_BITS) / u64::from(rate);
        let mut playback = Self { position: 0, step, gains: voice.gains, is_stopping: false, voice };
        if playback.voice.repeats {
            // A loop has always been playing; it only comes into earshot.
            playback.position = (u128::from(clock) * u128::from(step) % u128::from(playback.end())) as u64;
            playback.gains = [0.0; 2];
        }
        playback
    }

    fn end(&self) -> u64 {
        (self.voice.sample.frames() as u64) << FRACTION_BITS
    }

    fn is_over(&self) -> bool {
        self.position >= self.end() || (self.is_stopping && self.gains == [0.0; 2])
    }

    fn add_to(&mut self, output: &mut [[f32; 2]], ramp: f32) {
        let (end, sample) = (self.end(), &*self.voice.sample);
        let last = sample.frames() - 1;
        let after_last = if self.voice.repeats { sample.frame(0) } else { [0.0; 2] };
        for frame in output {
            let index = (self.position >> FRACTION_BITS) as usize;
            let fraction = self.position as u32 as f32 / (1_u64 << FRACTION_BITS) as f32;
            let (from, to) =
                (sample.frame(index), if index < last { sample.frame(index + 1) } else { after_last });
            for side in 0..2 {
                self.gains[side] += (self.voice.gains[side] - self.gains[side]).clamp(-ramp, ramp);
                frame[side] += (from[side] + (to[side] - from[side]) * fraction) * self.gains[side];
            }
            self.position += self.step;
            if self.position >= end {
                if !self.voice.repeats {
                    return;
                }
                self.position %= end;
            }
        }
    }
}
