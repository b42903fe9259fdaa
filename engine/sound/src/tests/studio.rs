//! A sound system off line, and ways to judge what it plays.

use std::f32::consts::TAU;
use std::time::Duration;

use glam::{Vec2, Vec3};

use super::sample;
use crate::listener::FULL_GAIN;
use crate::*;

pub const RATE: u32 = 8000;

pub struct Studio {
    pub sound: Sound,
    pub mixer: Mixer,
    registered: usize,
}

impl Studio {
    pub fn new() -> Self {
        let (sound, mixer) = Sound::offline(RATE);
        Self { sound, mixer, registered: 0 }
    }

    pub fn register(&mut self, rate: u32, values: &[i16]) -> SoundId {
        self.registered += 1;
        self.sound.register(&self.registered.to_string(), sample(rate, values)).unwrap()
    }

    /// Two seconds at a steady `level`, where a level of 100 is a quarter of full scale.
    pub fn steady(&mut self, level: i16) -> SoundId {
        self.register(10, &[(i32::from(level) * 8192 / 100) as i16; 20])
    }

    pub fn play(&mut self, level: i16, source: Source, channel: u8) {
        let id = self.steady(level);
        self.sound.play(id, source, channel).unwrap();
    }

    pub fn update(&mut self, positions: &[(u16, Vec3)], loops: &[Loop]) {
        self.sound.update(&Frame { positions, loops, ..Frame::default() }).unwrap();
    }

    pub fn set(&mut self, settings: Settings) {
        assert_eq!(self.sound.tend(settings, Duration::ZERO), []);
    }

    /// Whatever a test plays, the mixer must neither allocate nor free.
    pub fn record(&mut self, frames: usize) -> Vec<[f32; 2]> {
        let mut output = vec![[9.0; 2]; frames];
        let heap =
            allocation_counter::measure(|| output.chunks_mut(37).for_each(|block| self.mixer.mix(block)));
        assert_eq!((heap.count_total, heap.count_current), (0, 0), "the mixer used the heap");
        output
    }

    /// The left and right level after 20 ms, on the scale of `steady` at full volume.
    pub fn levels(&mut self) -> [i32; 2] {
        self.record(160)[159].map(|value| (value * 400.0 / FULL_GAIN).round() as i32)
    }
}

pub fn at(x: f32, y: f32) -> Source {
    Source::Point { entity: 9, origin: Vec3::new(x, y, 0.0) }
}

pub fn sine(rate: u32, hertz: f32, frames: u32) -> Vec<i16> {
    (0..frames)
        .map(|index| {
            (((f64::from(index) * f64::from(hertz) / f64::from(rate)).fract() as f32 * TAU).sin() * 32_767.0)
                as i16
        })
        .collect()
}

pub fn assert_is_sine(output: &[[f32; 2]], skip: usize, hertz: f32) {
    for (index, [left, _]) in output.iter().enumerate().skip(skip) {
        let expected = (index as f32 * hertz / RATE as f32 * TAU).sin() * FULL_GAIN;
        assert!((left - expected).abs() < 0.005, "frame {index} is {left}, not {expected}");
    }
}

pub fn hum(sound: SoundId, origin: Vec3) -> Loop {
    Loop { entity: 9, sound, origin, velocity: Vec3::ZERO, ambient: false }
}

/// The strength of one pitch on the left, where a full sine at full volume has 1.
pub fn strength(output: &[[f32; 2]], hertz: f32) -> f32 {
    let angle = |index| (f64::from(hertz) * index as f64 / f64::from(RATE)).fract() as f32 * TAU;
    let parts = output.iter().enumerate().map(|(index, [left, _])| Vec2::from_angle(angle(index)) * *left);
    parts.sum::<Vec2>().length() * 2.0 / output.len() as f32 / FULL_GAIN
}
