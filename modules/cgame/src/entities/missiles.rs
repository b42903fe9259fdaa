//! Shots in flight, and their trails.

use glam::Vec3;
use harena_sdk::graphics::{Entity, Form, Orientation};
use harena_sdk::{EntityId, EntityState};
use harena_shared::prelude::*;
use harena_shared::{Team, TrajectoryKind, Weapon, angles};

use super::Tracked;
use crate::stopwatch::ticks;
use crate::weapons::{Body, Trail};
use crate::{Stage, effects, world};

/// Milliseconds between the puffs of a trail.
const PUFF_INTERVAL: i32 = 50;

pub(super) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    let Some(missile) = stage.registry.look(state.weapon()).missile else { return };

    let drawn = match missile.body {
        Body::Sprite(name) => {
            stage.media.shader(name).map(|shader| effects::sprite(shader, origin, 16.0, 0.0))
        }
        Body::Model(name) => {
            let place = Orientation { origin, axes: heading(&state, stage.state.time) };
            let blue_mine = state.weapon() == Weapon::PROX_LAUNCHER && state.generic == Team::Blue.wire();
            let name = if blue_mine { "models/weaphits/proxmineb.md3" } else { name };
            stage.media.model(name).map(|model| Entity::model(model, place))
        }
    };
    if let Some(drawn) = drawn {
        stage.scene.add(&drawn);
    }
    if let Some(glow) = missile.glow {
        stage.scene.add_light(origin, glow.radius, glow.color);
    }
    if let Some(sound) = missile.sound {
        stage.play_loop(sound, entity, origin);
    }
    let since = std::mem::replace(&mut stage.state.entities[entity].trail_time, stage.state.time);
    match missile.trail {
        Trail::None => {}
        Trail::Smoke { shader, radius, life } => lay_smoke(stage, entity, since, shader, radius, life),
        Trail::Rope(shader) => draw_rope(stage, &state, origin, shader),
        Trail::Custom(lay) => lay(stage, entity, since),
    }
}

/// It points where it was fired, and rolls for as long as it moves. A mine lies flat on what it has stuck to.
fn heading(state: &EntityState, now: i32) -> [Vec3; 3] {
    let resting = state.position.kind() == TrajectoryKind::Stationary;
    if resting && state.weapon() == Weapon::PROX_LAUNCHER {
        return angles::axes(state.angles);
    }
    let roll = if resting { state.time } else { now / 4 };
    effects::axes_along(state.position.delta, roll.rem_euclid(360) as f32)
}

fn lay_smoke(stage: &mut Stage, entity: EntityId, since: i32, shader: &str, radius: f32, life: i32) {
    let now = stage.state.time;
    let missile = stage.state.entities[entity];
    if missile.state.position.kind() == TrajectoryKind::Stationary || stage.settings.no_trails.get() {
        return;
    }
    if world::in_liquid(missile.origin) {
        return effects::bubbles(stage, missile.position_at(since), missile.origin, 8.0);
    }
    for time in ticks(since, now, PUFF_INTERVAL) {
        effects::trail_puff(stage, shader, missile.position_at(time), radius, time, life);
    }
}

fn draw_rope(stage: &mut Stage, state: &EntityState, hook: Vec3, shader: &str) {
    let Some(owner) = world::entity(state.other_entity) else { return };
    let hand = stage.state.entities[owner].origin + Vec3::Z * 20.0;
    if hand.distance(hook) > 64.0
        && let shader @ Some(_) = stage.media.shader(shader)
    {
        stage.scene.add(&Entity { shader, ..Entity::new(Form::RailCore(hook), hand) });
    }
}
