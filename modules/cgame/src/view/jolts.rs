//! What shakes the view: steps, stairs, crouching, landings and blows.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use harena_sdk::PlayerState;
use harena_sdk::graphics::Orientation;
use harena_shared::angles;
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Stopwatch;

/// Milliseconds over which the eye catches up with a stair.
const STAIR_TIME: i32 = 200;
/// The farthest that it trails on a staircase.
const MOST_STAIRS: f32 = 32.0;
/// Milliseconds over which it catches up with crouching or standing.
const CROUCH_TIME: i32 = 100;
/// Milliseconds that a blow shows for.
const WOUND_TIME: i32 = 500;

/// The yaw and pitch of damage that has no direction, such as lava's.
const ALL_AROUND: (i32, i32) = (255, 255);

/// What has shaken the view lately.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Jolts {
    stair: (Stopwatch, f32),
    crouch: (Stopwatch, f32),
    landing: (Stopwatch, f32),
    wounded: Stopwatch,
    /// From 5 to 10.
    severity: f32,
    /// Towards the attacker: forward, left and up.
    wound_direction: Vec3,
}

impl Jolts {
    /// Lets the eye trail a body that has just stepped up by `height`.
    pub fn climb(&mut self, height: f32, now: i32) {
        let trailing = self.stair.1 * self.stair.0.remaining(now, STAIR_TIME);
        self.stair = (Stopwatch::at(now), (trailing + height).min(MOST_STAIRS));
    }

    /// Dips the eye by `depth`, and brings it back.
    pub fn land(&mut self, depth: f32, now: i32) {
        self.landing = (Stopwatch::at(now), depth);
    }

    pub(crate) fn crouch(&mut self, rise: f32, now: i32) {
        self.crouch = (Stopwatch::at(now), rise);
    }

    /// A blow shakes the weak harder.
    pub(crate) fn hurt(&mut self, player: &PlayerState, eye: &Orientation, now: i32) {
        self.wounded = Stopwatch::at(now);
        self.severity = (player.damage_count as f32 * 40.0 / player.health().max(40) as f32).clamp(5.0, 10.0);
        self.wound_direction = if (player.damage_yaw, player.damage_pitch) == ALL_AROUND {
            Vec3::X
        } else {
            let turn = Vec3::new(player.damage_pitch as f32, player.damage_yaw as f32, 0.0) * (360.0 / 255.0);
            Vec3::from_array(eye.axes.map(|axis| -angles::forward(turn).dot(axis)))
        };
    }

    /// What is added to the height of the eye.
    pub(super) fn height(&self, now: i32) -> f32 {
        let trailing = |(since, height): (Stopwatch, f32), duration| height * since.remaining(now, duration);
        -(self.dip(now) + trailing(self.stair, STAIR_TIME) + trailing(self.crouch, CROUCH_TIME))
    }

    /// How far the last landing holds the eye down.
    pub(crate) fn dip(&self, now: i32) -> f32 {
        self.landing.1 * self.landing.0.pulse(now, 150, 300)
    }

    /// What is added to the view's angles: the head snaps away from a blow.
    pub(super) fn kick(&self, now: i32) -> Vec3 {
        let strength = self.severity * self.wounded.pulse(now, 100, WOUND_TIME - 100);
        Vec3::new(-self.wound_direction.x, 0.0, self.wound_direction.y) * strength
    }

    /// Where the last blow shows, left and up from -1 to 1; its severity; and how much of it is left.
    pub(super) fn wound(&self, now: i32) -> Option<(Vec2, f32, f32)> {
        let left = Some(self.wounded.remaining(now, WOUND_TIME)).filter(|&left| left > 0.0)?;
        let from = self.wound_direction;
        let place = Vec2::new(from.y / from.x.max(0.1), from.z / from.truncate().length().max(0.1));
        Some((place.clamp(Vec2::NEG_ONE, Vec2::ONE), self.severity, left))
    }
}

/// Where a player is in a footstep.
pub(crate) struct Stride {
    /// 0 as a foot lands, and 1 between two.
    pub lift: f32,
    /// 1 or -1, by which foot it is.
    pub side: f32,
    /// Units a second over the ground.
    pub speed: f32,
}

impl Stride {
    pub fn of(player: &PlayerState) -> Self {
        Self {
            lift: ((player.bob_cycle & 127) as f32 / 127.0 * PI).sin().abs(),
            side: if player.bob_cycle & 128 == 0 { 1.0 } else { -1.0 },
            speed: player.velocity.truncate().length(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eye_glides_up_a_staircase() {
        let mut jolts = Jolts::default();
        jolts.climb(16.0, 0);
        assert_eq!(jolts.height(100), -8.0);
        jolts.climb(16.0, 100);
        assert_eq!([100, 200, 300].map(|now| jolts.height(now)), [-24.0, -12.0, 0.0]);
    }

    #[test]
    fn a_blow_from_the_left_shows_on_the_left_and_rolls_the_view() {
        // The shot travels south, at a player who faces east.
        let player = PlayerState { damage_yaw: 191, damage_count: 50, ..PlayerState::default() };
        let mut jolts = Jolts::default();
        jolts.hurt(&player, &Orientation::IDENTITY, 0);

        assert_eq!(jolts.wound(0), Some((Vec2::X, 10.0, 1.0)));
        assert!(jolts.kick(100).abs_diff_eq(Vec3::Z * 10.0, 0.1));
        assert_eq!((jolts.wound(500), jolts.kick(500)), (None, Vec3::ZERO));
    }
}
