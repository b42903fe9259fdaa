//! Where something is, and how fast it moves, at any time.
//!
//! The steps in double precision are those of OpenArena's native game. Riding a mover is predicted without
//! misses only if they stay.

use std::f64::consts::TAU;

use glam::Vec3;
use harena_sdk::Trajectory;

use crate::GRAVITY;
use crate::sets::closed_set;

closed_set! {
    /// The formula of a trajectory.
    TrajectoryKind {
        Stationary = 0, "It stays at `base`.";
        Interpolate = 1, "It is at `base` now, and clients blend between snapshots.";
        Linear = 2, "It moves by `delta` each second.";
        LinearStop = 3, "Likewise, for `duration`.";
        Sine = 4, "It swings by `delta` around `base`, once in `duration`.";
        Gravity = 5, "It starts at the velocity `delta`, and falls.";
    }
}

/// Making and evaluating a [`Trajectory`]. Times are level times.
pub trait TrajectoryExt {
    /// Stays at `base`.
    fn stationary(base: Vec3) -> Self;
    /// Leaves `base` at `time`, and keeps its velocity.
    fn linear(base: Vec3, velocity: Vec3, time: i32) -> Self;
    /// Likewise, but stops after `duration` milliseconds.
    fn linear_stop(base: Vec3, velocity: Vec3, time: i32, duration: i32) -> Self;
    /// Passes `base` at `time`, and swings around it once in `period` milliseconds.
    fn sine(base: Vec3, amplitude: Vec3, time: i32, period: i32) -> Self;
    /// Is thrown from `base` at `time`.
    fn falling(base: Vec3, velocity: Vec3, time: i32) -> Self;

    /// The formula. An unknown number counts as stationary.
    fn kind(&self) -> TrajectoryKind;
    /// The value at `time`.
    fn position_at(&self, time: i32) -> Vec3;
    /// The change per second at `time`. For a swing it has only the right direction and phase.
    fn velocity_at(&self, time: i32) -> Vec3;
}

impl TrajectoryExt for Trajectory {
    fn stationary(base: Vec3) -> Self {
        Self { base, ..Self::default() }
    }

    fn linear(base: Vec3, velocity: Vec3, time: i32) -> Self {
        Self { kind: TrajectoryKind::Linear.wire(), time, duration: 0, base, delta: velocity }
    }

    fn linear_stop(base: Vec3, velocity: Vec3, time: i32, duration: i32) -> Self {
        Self { kind: TrajectoryKind::LinearStop.wire(), time, duration, base, delta: velocity }
    }

    fn sine(base: Vec3, amplitude: Vec3, time: i32, period: i32) -> Self {
        Self { kind: TrajectoryKind::Sine.wire(), time, duration: period, base, delta: amplitude }
    }

    fn falling(base: Vec3, velocity: Vec3, time: i32) -> Self {
        Self { kind: TrajectoryKind::Gravity.wire(), time, duration: 0, base, delta: velocity }
    }

    fn kind(&self) -> TrajectoryKind {
        TrajectoryKind::from_wire(self.kind).unwrap_or_default()
    }

    fn position_at(&self, time: i32) -> Vec3 {
        let elapsed = time.wrapping_sub(self.time);
        let along = |amount: f32| self.base + self.delta * amount;
        match self.kind() {
            TrajectoryKind::Stationary | TrajectoryKind::Interpolate => self.base,
            TrajectoryKind::Linear => along(seconds(elapsed)),
            TrajectoryKind::LinearStop => along(seconds(elapsed.min(self.duration).max(0))),
            TrajectoryKind::Sine => along(phase(elapsed, self.duration).sin() as f32),
            TrajectoryKind::Gravity => {
                let (unbent, time) = (along(seconds(elapsed)), f64::from(seconds(elapsed)));
                unbent.with_z((f64::from(unbent.z) - f64::from(GRAVITY / 2.0) * time * time) as f32)
            }
        }
    }

    fn velocity_at(&self, time: i32) -> Vec3 {
        let elapsed = time.wrapping_sub(self.time);
        match self.kind() {
            TrajectoryKind::Stationary | TrajectoryKind::Interpolate => Vec3::ZERO,
            TrajectoryKind::LinearStop if elapsed > self.duration => Vec3::ZERO,
            TrajectoryKind::Linear | TrajectoryKind::LinearStop => self.delta,
            TrajectoryKind::Sine => self.delta * (phase(elapsed, self.duration).cos() as f32 * 0.5),
            TrajectoryKind::Gravity => self.delta.with_z(self.delta.z - GRAVITY * seconds(elapsed)),
        }
    }
}

pub(crate) fn seconds(milliseconds: i32) -> f32 {
    (f64::from(milliseconds) * 0.001) as f32
}

/// In radians. A swing without a period stays at its middle.
fn phase(elapsed: i32, period: i32) -> f64 {
    if period == 0 { 0.0 } else { f64::from(elapsed as f32 / period as f32) * TAU }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thrown_thing_comes_back_as_fast_as_it_left() {
        let throw = Trajectory::falling(Vec3::ZERO, Vec3::new(10.0, 0.0, 400.0), 1000);
        assert_eq!(throw.position_at(1500), Vec3::new(5.0, 0.0, 100.0));
        assert_eq!(throw.velocity_at(2000), Vec3::new(10.0, 0.0, -400.0));
    }

    #[test]
    fn a_door_moves_only_during_its_time() {
        let door = Trajectory::linear_stop(Vec3::ZERO, Vec3::X * 100.0, 1000, 500);
        assert_eq!([0, 1250, 9000].map(|time| door.position_at(time).x), [0.0, 25.0, 50.0]);
        assert_eq!(door.velocity_at(9000), Vec3::ZERO);
    }

    #[test]
    fn a_swing_peaks_after_a_quarter_and_stays_put_without_a_period() {
        assert_eq!(Trajectory::sine(Vec3::X, Vec3::Z, 0, 4000).position_at(1000), Vec3::X + Vec3::Z);
        assert_eq!(Trajectory::sine(Vec3::X, Vec3::Z, 0, 0).position_at(1000), Vec3::X);
    }
}
