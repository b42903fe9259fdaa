//! Mirrors, and windows on other parts of the map.

use glam::Quat;
use harena_sdk::graphics::{Entity, Form, Orientation};
use harena_sdk::{EntityId, EntityState};
use harena_shared::{angles, direction};

use super::Tracked;
use crate::Stage;

pub(super) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    let form =
        if state.origin2 == origin { Form::Mirror } else { Form::Portal(camera(&state, stage.state.time)) };
    stage.scene.add(&Entity::new(form, origin));
}

fn camera(state: &EntityState, now: i32) -> Orientation {
    let forward = direction::unpack(state.event_parm).normalize_or(glam::Vec3::X);
    let left =
        Quat::from_axis_angle(forward, -roll(state, now).to_radians()) * -angles::perpendicular(forward);
    Orientation { origin: state.origin2, axes: [forward, left, forward.cross(left)] }
}

/// A camera stands at `client` 256ths of a turn. With `powerups` it moves: by `frame` degrees a second, or else
/// rocking gently.
fn roll(state: &EntityState, now: i32) -> f32 {
    let (rest, seconds) = ((state.client as f32 * 360.0 / 256.0).trunc(), f64::from(now) / 1000.0);
    match (state.powerups, state.frame) {
        (0, _) => rest,
        (_, 0) => rest + 4.0 * (3.0 * seconds).sin() as f32,
        (_, speed) => (seconds * f64::from(speed) % 360.0) as f32,
    }
}
