//! Voices and streams in, stereo out. Nothing here blocks, allocates or frees.

mod lane;
mod playback;

use std::f32::consts::TAU;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use rtrb::Consumer;

use self::lane::Lane;
use self::playback::Playback;
use crate::link::{LANES, Link, MAX_VOICES, Order};

/// Seconds for a gain to move by 1. A jump would click.
const RAMP_TIME: f32 = 0.01;
/// Seconds for the limiter to win back all volume after a peak.
const RELEASE_TIME: f32 = 0.5;
/// The pitch above which a muffled sound is weakened, in hertz.
const MUFFLED_ABOVE: f32 = 700.0;

/// Makes the output of a [`Sound`](crate::Sound).
pub struct Mixer {
    link: Arc<Link>,
    orders: Consumer<Order>,
    slots: Box<[Option<Playback>; MAX_VOICES]>,
    lanes: [Lane; LANES],
    /// The last frame of the effects.
    smoothed: [f32; 2],
    /// The volume now, on its way to what is wanted. It starts there.
    volume: Option<f32>,
    /// What the sum is scaled by to keep it from clipping.
    limiter: f32,
}

impl Mixer {
    pub(crate) fn new(link: Arc<Link>, orders: Consumer<Order>, lanes: [Consumer<[f32; 2]>; LANES]) -> Self {
        let (slots, lanes) = (Box::new([const { None }; MAX_VOICES]), lanes.map(Lane::new));
        Self { link, orders, slots, lanes, smoothed: [0.0; 2], volume: None, limiter: 1.0 }
    }

    /// Fills `output` with the next frames: left and right, from -1 to 1.
    pub fn mix(&mut self, output: &mut [[f32; 2]]) {
        for _ in 0..self.orders.slots() {
            if let Ok(order) = self.orders.pop() {
                self.obey(order);
            }
        }
        output.fill([0.0; 2]);
        let ramp = 1.0 / (RAMP_TIME * self.link.rate as f32);
        for (slot, finished) in self.slots.iter_mut().zip(&self.link.finished) {
            let Some(playback) = slot else { continue };
            playback.add_to(output, &self.link, ramp);
            if playback.is_over() {
                finished.store(playback.voice.serial, Relaxed);
                *slot = None;
            }
        }
        self.muffle(output);
        for (index, lane) in self.lanes.iter_mut().enumerate() {
            lane.cut(self.link.cuts[index].load(Acquire));
            lane.add_to(output, self.link.lane_volumes[index].get(), ramp);
        }
        self.set_level(output, ramp);
        self.link.frames.fetch_add(output.len() as u64, Relaxed);
    }

    fn obey(&mut self, Order { slot, voice }: Order) {
        match (&mut self.slots[slot], voice) {
            (Some(playback), Some(voice)) if playback.voice.serial == voice.serial => playback.voice = voice,
            // A change of gain can cross with the news that its voice has ended.
            (_, Some(voice)) if voice.serial == self.link.finished[slot].load(Relaxed) => {}
            (playback, Some(voice)) => {
                *playback = Some(Playback::new(voice, self.link.rate, self.link.frames.load(Relaxed)));
            }
            (Some(playback), None) => playback.stop(),
            (None, None) => {}
        }
    }

    fn muffle(&mut self, output: &mut [[f32; 2]]) {
        if !self.link.is_muffled.load(Relaxed) {
            self.smoothed = output.last().copied().unwrap_or(self.smoothed);
            return;
        }
        let share = 1.0 - (-TAU * MUFFLED_ABOVE / self.link.rate as f32).exp();
        for frame in output {
            *frame = [0, 1].map(|side| self.smoothed[side] + (frame[side] - self.smoothed[side]) * share);
            // Numbers very close to zero are slow to work with.
            self.smoothed = frame.map(|value| if value.abs() < 1e-9 { 0.0 } else { value });
        }
    }

    /// Applies the volume. It goes down at once for a peak that would clip, and back up slowly.
    fn set_level(&mut self, output: &mut [[f32; 2]], ramp: f32) {
        let (wanted, release) = (self.link.volume.get(), 1.0 / (RELEASE_TIME * self.link.rate as f32));
        let volume = self.volume.get_or_insert(wanted);
        for frame in output {
            *volume = approach(*volume, wanted, ramp);
            let [left, right] = frame.map(|value| value * *volume);
            self.limiter = (self.limiter + release).min(1.0 / left.abs().max(right.abs()).max(1.0));
            *frame = [left * self.limiter, right * self.limiter];
        }
    }
}

/// `value`, moved towards `goal` by at most `step`.
fn approach(value: f32, goal: f32, step: f32) -> f32 {
    goal.min(value + step).max(value - step)
}
