//! A small synthesiser. Times are in seconds and pitches in hertz; a pair of pitches is a glide.

use std::f32::consts::PI;
use std::ops::{Add, Mul};

use harena_formats::wav::chunk;

use crate::math::{mix, pow, smoothstep};
use crate::paint::Noise;

pub(super) const RATE: f32 = 22_050.0;
/// What is left of a decay at its end, before it is cut off.
const FLOOR: f32 = 0.004;

/// Mono samples. `+` mixes two, and `*` changes the level.
#[derive(Debug, Clone, Default)]
pub(super) struct Clip(Vec<f32>);

/// The sine of `turns` whole turns, from 0 to 1. It is within 0.1%, and much quicker than an exact one.
pub(super) fn sine(turns: f32) -> f32 {
    let offset = 1.0 - 2.0 * turns;
    let arch = 4.0 * offset * (1.0 - offset.abs());
    arch * (0.775 + 0.225 * arch.abs())
}

pub(super) fn saw(turns: f32) -> f32 {
    // The fall takes a little time, which keeps most of the overtones from folding back.
    (turns / 0.92).min((1.0 - turns) / 0.08) * 2.0 - 1.0
}

pub(super) fn tone(shape: fn(f32) -> f32, seconds: f32, pitch: [f32; 2]) -> Clip {
    let mut phase = 0.0;
    let sample = |pitch: f32| {
        phase += pitch / RATE;
        phase -= if phase >= 1.0 { 1.0 } else { 0.0 };
        shape(phase)
    };
    Clip(glide(pitch, samples(seconds)).map(sample).collect())
}

pub(super) fn noise(seed: u8, seconds: f32) -> Clip {
    Clip((0..samples(seconds)).map(|index| Noise(seed.into()).random(index as i32, 0) * 2.0 - 1.0).collect())
}

pub(super) fn chord(parts: impl IntoIterator<Item = Clip>) -> Clip {
    parts.into_iter().fold(Clip::default(), Add::add)
}

impl Clip {
    /// Without what is above `cutoff`.
    pub fn low(self, cutoff: [f32; 2]) -> Self {
        self.filter(cutoff, 0.8, |low, _| low)
    }

    /// Only what is near `pitch`: the nearer, the greater `sharpness` is.
    pub fn band(self, pitch: [f32; 2], sharpness: f32) -> Self {
        self.filter(pitch, sharpness, |_, band| band / sharpness.sqrt())
    }

    /// Starts at once, and dies away by its end.
    pub fn struck(mut self) -> Self {
        let length = self.0.len();
        self.0
            .iter_mut()
            .zip(glide([1.0, FLOOR], length))
            .for_each(|(sample, level)| *sample *= level - FLOOR);
        self.faded(0.001, 0.0)
    }

    /// Takes `rise` to start, and `fall` to stop.
    pub fn faded(mut self, rise: f32, fall: f32) -> Self {
        let [rise, fall] = [rise, fall].map(samples);
        let ease = |(index, sample): (usize, &mut f32), span: usize| {
            *sample *= smoothstep(0.0, span as f32, index as f32)
        };
        self.0.iter_mut().take(rise).enumerate().for_each(|it| ease(it, rise));
        self.0.iter_mut().rev().take(fall).enumerate().for_each(|it| ease(it, fall));
        self
    }

    /// Its level wavers by `depth`, from 0 to 1.
    pub fn throbbing(mut self, pitch: [f32; 2], depth: f32) -> Self {
        let wave = tone(sine, self.0.len() as f32 / RATE + 0.01, pitch);
        self.0.iter_mut().zip(wave.0).for_each(|(sample, wave)| *sample *= 1.0 + depth * (wave - 1.0) / 2.0);
        self
    }

    /// Overdriven, which makes it denser and rougher.
    pub fn driven(mut self, gain: f32) -> Self {
        self.0.iter_mut().for_each(|sample| *sample = *sample * gain / (1.0 + (*sample * gain).abs()));
        self
    }

    pub fn after(self, delay: f32) -> Self {
        Self([vec![0.0; samples(delay)], self.0].concat())
    }

    /// With the echoes of stone walls, which go on for `tail` longer.
    pub fn echoing(mut self, tail: f32) -> Self {
        self.0.resize(self.0.len() + samples(tail), 0.0);
        let echo = |delay: usize| {
            let (feedback, mut dull) = (pow(0.01, delay as f32 / RATE / (tail + 0.2)), 0.0);
            let mut echo = Self(vec![0.0; self.0.len()]);
            for index in delay..self.0.len() {
                dull = mix(dull, self.0[index - delay] + echo.0[index - delay] * feedback, 0.5);
                echo.0[index] = dull;
            }
            echo
        };
        let echoes = chord([743, 1051, 1327, 1693].map(echo)).faded(0.0, tail / 2.0);
        self + echoes * 0.11
    }

    /// Its last tenth of a second is blended into its start, so that it repeats without a click.
    pub fn looped(mut self) -> Self {
        let end = self.0.split_off(self.0.len() - samples(0.1));
        for (index, (sample, old)) in self.0.iter_mut().zip(&end).enumerate() {
            *sample = mix(*old, *sample, smoothstep(0.0, end.len() as f32, index as f32));
        }
        self
    }

    /// A WAV file whose greatest sample is `peak` of the most that it could be.
    pub fn to_wav(&self, peak: f32) -> Vec<u8> {
        let gain =
            peak * 32_767.0 / self.0.iter().fold(f32::MIN_POSITIVE, |most, sample| sample.abs().max(most));
        let data: Vec<_> = self.0.iter().map(|sample| ((sample * gain) as i16).to_le_bytes()).collect();
        // Plain samples, one channel, the rate, the bytes in a second and in a sample, and the bits in a sample.
        let format = [1, 1, RATE as u16, 0, 2 * RATE as u16, 0, 2, 16].map(u16::to_le_bytes);
        let chunks = [chunk(b"fmt ", format.as_flattened()), chunk(b"data", data.as_flattened())];
        chunk(b"RIFF", &[&b"WAVE"[..], &chunks.concat()].concat())
    }

    /// A state-variable filter. `output` is given what is below the pitch, and what is near it.
    fn filter(mut self, pitch: [f32; 2], sharpness: f32, output: impl Fn(f32, f32) -> f32) -> Self {
        let (length, mut first, mut second) = (self.0.len(), 0.0, 0.0);
        for (sample, pitch) in self.0.iter_mut().zip(glide(pitch, length)) {
            let gain = PI * pitch / RATE;
            let band = (first + gain * (*sample - second)) / (1.0 + gain * (gain + 1.0 / sharpness));
            let low = second + gain * band;
            (first, second) = (2.0 * band - first, 2.0 * low - second);
            *sample = output(low, band);
        }
        self
    }
}

impl Add for Clip {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0.0);
        self.0.iter_mut().zip(other.0).for_each(|(sample, other)| *sample += other);
        self
    }
}

impl Mul<f32> for Clip {
    type Output = Self;

    fn mul(mut self, gain: f32) -> Self {
        self.0.iter_mut().for_each(|sample| *sample *= gain);
        self
    }
}

fn samples(seconds: f32) -> usize {
    (seconds * RATE) as usize
}

/// `count` values, each the same multiple of the one before.
fn glide([from, to]: [f32; 2], count: usize) -> impl Iterator<Item = f32> {
    let step = pow(to / from, 1.0 / count as f32);
    std::iter::successors(Some(from), move |value| Some(value * step)).take(count)
}
