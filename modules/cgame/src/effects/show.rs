//! Effects with a course of their own, which a function draws.

use glam::Vec3;

use crate::{Stage, Stopwatch};

/// An effect that is more than a [`Particle`](super::Particle) can do, such as the kamikaze's blast.
#[derive(Debug, Clone, Copy)]
pub struct Show {
    /// Where it happens.
    pub origin: Vec3,
    /// For `draw` to use: how it is turned.
    pub angles: Vec3,
    /// For `draw` to use: a number.
    pub value: i32,
    /// The level time at which it starts.
    pub born: i32,
    /// Milliseconds that it lasts.
    pub life: i32,
    /// Adds it to the scene, given its age in milliseconds. The last call has an age of `life`.
    pub draw: fn(&mut Stage, &Show, i32),
}

impl Show {
    /// One that is not turned.
    pub fn new(origin: Vec3, born: i32, life: i32, draw: fn(&mut Stage, &Show, i32)) -> Self {
        Self { origin, angles: Vec3::ZERO, value: 0, born, life, draw }
    }

    /// Whether this is the frame in which it reaches `age`, which must be above 0.
    pub fn reaches(&self, stage: &Stage, age: i32) -> bool {
        let age_at = |time: i32| time.wrapping_sub(self.born);
        age_at(stage.state.previous_time) < age && age <= age_at(stage.state.time)
    }

    /// Returns whether it lives on.
    pub(super) fn perform(&self, stage: &mut Stage) -> bool {
        let Some(age) = Stopwatch::at(self.born).elapsed(stage.state.time) else { return false };
        (self.draw)(stage, self, age.min(self.life));
        age < self.life
    }
}

/// How far `age` is from `start` to `end`, from 0 to 1.
pub(super) fn progress(age: i32, start: i32, end: i32) -> f32 {
    ((age - start) as f32 / (end - start) as f32).clamp(0.0, 1.0)
}
