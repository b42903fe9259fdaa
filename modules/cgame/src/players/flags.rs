//! The flag that a player carries: on a pole if the body has a place for one, and else as the item looks.

use glam::Vec3;
use harena_sdk::graphics::{Orientation, Pose};
use harena_sdk::{EntityId, EntityState};
use harena_shared::prelude::*;
use harena_shared::{Animation, Team, angles};
use serde::{Deserialize, Serialize};

use super::animation::{Clip, Playback};
use super::figure::{Hinge, Swing};
use super::{Rig, burdens};
use crate::effects::placed;
use crate::{Stage, teams};

const FLYING: Clip = Clip { first: 0, count: 16, looping: 16, rate: 15.0, reversed: false, returns: false };
const DROOPING: Clip = Clip { first: 16, count: 5, looping: 0, rate: 20.0, ..FLYING };
const SWIVEL: Hinge = Hinge { slack: 25.0, limit: 90.0, speed: 0.15 };

/// The part of a flag that moves on its pole.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Cloth {
    /// The carrier's last course, in degrees round the pole.
    course: f32,
    yaw: Swing,
    playback: Playback,
}

impl Cloth {
    /// Returns how far it is turned round the pole, and its pose.
    fn wave(&mut self, carrier: &EntityState, pole: &Orientation, milliseconds: f32) -> (f32, Pose) {
        use Animation::{LegsIdle, LegsIdleCrouched, LegsWalk, LegsWalkCrouched};
        let [ahead, left, _] = pole.axes.map(|axis| axis.dot(carrier.position.delta));
        if ahead.hypot(left) > 50.0 {
            self.course = left.atan2(ahead).to_degrees();
        }
        let slow = matches!(
            Animation::from_field(carrier.legs_anim),
            Some(LegsIdle | LegsIdleCrouched | LegsWalk | LegsWalkCrouched)
        );
        let pose = self.playback.play(if slow { DROOPING } else { FLYING }, slow.into(), milliseconds);
        (self.yaw.follow(self.course, &SWIVEL, false, milliseconds), pose)
    }
}

/// `socket` finds where the body would hold a pole.
pub(super) fn draw(stage: &mut Stage, entity: EntityId, rig: &Rig, socket: impl Fn() -> Option<Orientation>) {
    let (origin, yaw) = (rig.lighting_origin, stage.state.entities[entity].angles.y);
    for (flag, owner) in teams::FLAGS.into_iter().filter(|&(flag, _)| rig.wearer.has_powerup(flag)) {
        if socket().and_then(|socket| hoist(stage, entity, rig, owner, &socket)).is_none() {
            let behind = origin + (Vec3::Z - angles::forward(Vec3::Y * yaw)) * 16.0;
            let item = stage.registry.items.by_powerup(flag);
            burdens::add_item(stage, rig, item, &placed(behind, Vec3::Y * (yaw + 90.0), 1.0));
        }
        stage.scene.add_light(origin, 200.0 + stage.state.random.unit() * 32.0, teams::light(owner));
    }
}

/// Draws a pole and its cloth, if the game's data has them.
fn hoist(stage: &mut Stage, entity: EntityId, rig: &Rig, owner: Team, socket: &Orientation) -> Option<()> {
    let pole = stage.media.optional_model("models/flag2/flagpole.md3")?;
    let cloth = stage.media.optional_model("models/flag2/flagflap3.md3")?;
    let skin = stage.media.skin(match owner {
        Team::Red => "models/flag2/red.skin",
        Team::Blue => "models/flag2/blue.skin",
        Team::Free | Team::Spectator => "models/flag2/white.skin",
    });
    let top = socket.attach(&pole.tag(Pose::default(), "tag_flag")?);
    let elapsed = stage.state.frame_time() as f32;
    let (yaw, pose) = stage.state.entities[entity].figure.cloth.wave(&rig.wearer, socket, elapsed);
    stage.scene.add(&rig.part(pole, socket, Pose::default(), None));
    stage.scene.add(&rig.part(cloth, &top.attach(&placed(Vec3::ZERO, Vec3::Y * yaw, 1.0)), pose, skin));
    Some(())
}

#[cfg(test)]
mod tests {
    use harena_sdk::Trajectory;

    use super::*;

    #[test]
    fn a_cloth_flies_along_a_run_and_then_droops_where_it_was() {
        let mut cloth = Cloth::default();
        let mut after_a_second = |legs: Animation, velocity| {
            let position = Trajectory::linear(Vec3::ZERO, velocity, 0);
            let carrier = EntityState { legs_anim: legs.wire(), position, ..EntityState::default() };
            let (yaw, pose) =
                (0..5).map(|_| cloth.wave(&carrier, &Orientation::IDENTITY, 200.0)).last().unwrap();
            (yaw.round(), pose.from)
        };
        assert_eq!(after_a_second(Animation::LegsRun, Vec3::Y * 320.0), (90.0, 15));
        assert_eq!(after_a_second(Animation::LegsIdle, Vec3::ZERO), (90.0, 20));
    }
}
