//! How a body follows its head: the torso and the legs lag behind the aim, and lean into a run.

use glam::Vec3;
use harena_sdk::EntityState;
use harena_sdk::graphics::Pose;
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityFlags, Powerup, angles};
use serde::{Deserialize, Serialize};

use super::AnimationSet;
use super::animation::Playback;
use super::burdens::Train;
use super::flags::Cloth;
use crate::Stopwatch;
use crate::weapons::Barrel;

/// Degrees that the legs turn from the aim, for each of the eight ways to move.
const STRAFE_TURNS: [f32; 8] = [0.0, 22.0, 45.0, -22.0, 0.0, 22.0, -45.0, -22.0];

/// Milliseconds between two cries of pain.
const PAIN_INTERVAL: i32 = 500;

/// Degrees that the torso and the legs may be turned from the aim before they follow.
const TORSO_SLACK: f32 = 25.0;
const LEGS_SLACK: f32 = 40.0;
const TORSO_PITCH: Hinge = Hinge { slack: 15.0, limit: 30.0, speed: 0.1 };

/// The moving parts of one player or corpse.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Figure {
    /// When it last fired.
    pub fired: Stopwatch,
    /// When it last used a medkit.
    pub healed: Stopwatch,
    pub(crate) barrel: Barrel,
    /// The size of its sphere of invulnerability, from 0 to 1.
    pub(super) sphere: f32,
    pub(super) train: Train,
    pub(super) cloth: Cloth,
    legs: Playback,
    torso: Playback,
    legs_yaw: Swing,
    torso_yaw: Swing,
    torso_pitch: Swing,
    hurt: Stopwatch,
    flinches_left: bool,
}

/// How a body stands in one frame. The angles are the world's.
pub(super) struct Stance {
    pub legs: Vec3,
    pub torso: Vec3,
    pub legs_pose: Pose,
    pub torso_pose: Pose,
}

impl Figure {
    /// Twitches with pain, and returns true, unless it has only just done so.
    pub fn flinch(&mut self, now: i32) -> bool {
        let rested = !self.hurt.within(now, PAIN_INTERVAL);
        if rested {
            (self.hurt, self.flinches_left) = (Stopwatch::at(now), !self.flinches_left);
        }
        rested
    }

    pub(crate) fn torso_pose(&self) -> Pose {
        self.torso.pose
    }

    pub(super) fn advance(
        &mut self,
        state: &EntityState,
        aim: Vec3,
        set: &AnimationSet,
        now: i32,
        milliseconds: i32,
        swing_speed: f32,
    ) -> Stance {
        let elapsed = milliseconds as f32;
        let idle = Animation::from_field(state.legs_anim) == Some(Animation::LegsIdle);
        let at_ease = matches!(
            Animation::from_field(state.torso_anim),
            Some(Animation::TorsoStand | Animation::TorsoStand2)
        );
        let busy = !(idle && at_ease);

        let dead = state.flags().contains(EntityFlags::DEAD);
        let strafe = STRAFE_TURNS.get(state.angles2.y as usize).copied().filter(|_| !dead).unwrap_or(0.0);
        let hinge = |slack| Hinge { slack, limit: 90.0, speed: swing_speed };
        let legs_yaw = self.legs_yaw.follow(aim.y + strafe, &hinge(LEGS_SLACK), busy, elapsed);
        let torso_yaw = self.torso_yaw.follow(aim.y + strafe / 4.0, &hinge(TORSO_SLACK), busy, elapsed);
        let pitch =
            self.torso_pitch.follow(angles::difference(aim.x, 0.0) * 0.75, &TORSO_PITCH, busy, elapsed);
        let twitch = self.hurt.remaining(now, 200) * if self.flinches_left { 20.0 } else { -20.0 };

        let [forward, left, _] = angles::axes(Vec3::Y * legs_yaw);
        let lean = state.position.delta * 0.05;
        let leaning = Vec3::new(lean.dot(forward), legs_yaw, -lean.dot(left));

        let shuffling = idle && self.legs_yaw.moving;
        let legs_field = if shuffling { Animation::LegsTurn.wire() } else { state.legs_anim };
        let played = elapsed * if state.has_powerup(Powerup::HASTE) { 1.5 } else { 1.0 };
        Stance {
            legs: if set.fixed_legs { Vec3::Y * torso_yaw } else { leaning },
            torso: Vec3::new(if set.fixed_torso { 0.0 } else { pitch }, torso_yaw, twitch),
            legs_pose: self.legs.advance(set, legs_field, played),
            torso_pose: self.torso.advance(set, state.torso_anim, played),
        }
    }
}

/// How loosely a part follows.
pub(super) struct Hinge {
    /// Degrees that it may be off before it moves.
    pub slack: f32,
    /// Degrees that it is never off by.
    pub limit: f32,
    /// Degrees a millisecond.
    pub speed: f32,
}

/// An angle that trails another.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Swing {
    /// `None` until the first frame.
    angle: Option<f32>,
    moving: bool,
}

impl Swing {
    /// A `taut` hinge has no slack.
    pub fn follow(&mut self, goal: f32, hinge: &Hinge, taut: bool, milliseconds: f32) -> f32 {
        let mut lag = angles::difference(goal, self.angle.unwrap_or(goal));
        self.moving |= taut || lag.abs() > hinge.slack;
        if self.moving {
            // It hurries when far behind, and eases in.
            let urgency = (2.0 * lag.abs() / hinge.slack).clamp(0.5, 2.0);
            let reach = hinge.speed * urgency * milliseconds;
            lag -= lag.clamp(-reach, reach);
            self.moving = lag != 0.0;
        }
        *self.angle.insert(goal - lag.clamp(-hinge.limit, hinge.limit))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::players::animation::tests::file;

    fn standing() -> EntityState {
        let (legs_anim, torso_anim) = (Animation::LegsIdle.wire(), Animation::TorsoStand.wire());
        EntityState { legs_anim, torso_anim, ..EntityState::default() }
    }

    #[test]
    fn a_glance_moves_only_the_head_and_a_turn_brings_the_legs_round() {
        let (set, mut figure) = (AnimationSet::parse(&file("", 25)).unwrap(), Figure::default());
        let mut face = |yaw: f32| figure.advance(&standing(), Vec3::Y * yaw, &set, 0, 16, 0.3);
        face(0.0);
        let glance = face(20.0);
        assert_eq!((glance.torso.y, glance.legs.y), (0.0, 0.0));

        let whirl = face(170.0);
        assert_eq!((whirl.legs.y, whirl.legs_pose.to), (80.0, set.clip(Animation::LegsTurn).first));
        assert_eq!((0..40).map(|_| face(170.0).legs.y).last(), Some(170.0));
    }

    #[test]
    fn a_body_follows_at_the_swing_speed() {
        let set = AnimationSet::parse(&file("", 25)).unwrap();
        let turned = [0.0, 0.25, 1.0].map(|speed| {
            let mut figure = Figure::default();
            [0.0, 60.0].map(|yaw| figure.advance(&standing(), Vec3::Y * yaw, &set, 0, 10, speed).legs.y)[1]
        });
        assert_eq!(turned, [0.0, 5.0, 20.0]);
    }

    #[test]
    fn a_false_direction_of_movement_counts_as_straight_ahead() {
        let (set, mut figure) = (AnimationSet::parse(&file("", 25)).unwrap(), Figure::default());
        let state = EntityState { angles2: Vec3::Y * 1e6, ..standing() };
        assert_eq!(figure.advance(&state, Vec3::Y * 30.0, &set, 0, 16, 0.3).legs.y, 30.0);
    }
}
