//! Shots in flight, and their trails.
//!
//! What a client shows is a server frame old. Missiles follow formulas, so they are drawn that much further on,
//! where the server has them by now.

use glam::Vec3;
use harena_sdk::graphics::{Color, Entity, EntityFlags as DrawFlags, Form, Orientation};
use harena_sdk::{EntityId, EntityState, Sweep};
use harena_shared::prelude::*;
use harena_shared::{GRAVITY, Team, TrajectoryKind, Weapon, angles, mask};

use super::Tracked;
use crate::assets::shaders;
use crate::effects::{self, Fade, Particle, smoke};
use crate::stopwatch::ticks;
use crate::weapons::{Body, Trail};
use crate::{Stage, world};

/// Milliseconds between the puffs of a trail.
const PUFF_INTERVAL: i32 = 50;
/// Those of `cg_leiEnhancement`, and the sparks of plasma, come closer together.
const DENSE_INTERVAL: i32 = 18;

pub(super) fn draw(stage: &mut Stage, entity: EntityId) {
    let state = stage.state.entities[entity].state;
    let look = stage.registry.look(state.weapon());
    let Some(missile) = look.missile else { return };
    let origin = ahead(stage, &stage.state.entities[entity]);

    let drawn = match missile.body {
        Body::Sprite(name) => {
            stage.media.shader(name).map(|shader| effects::sprite(shader, origin, 16.0, 0.0))
        }
        Body::Model(name) => {
            let place = Orientation { origin, axes: heading(&state, stage.state.time) };
            let blue_mine = state.weapon() == Weapon::PROX_LAUNCHER && state.generic == Team::Blue.wire();
            let name = if blue_mine { "models/weaphits/proxmineb.md3" } else { name };
            // A model with two skins flickers between them.
            let (flags, variant) = (DrawFlags::NO_SHADOW, stage.state.random.below(2) as u32);
            stage.media.model(name).map(|model| Entity { flags, variant, ..Entity::model(model, place) })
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
        Trail::Sparks(shader) => shed_sparks(stage, entity, since, shader, look.flash_color),
        Trail::Rope(shader) => draw_rope(stage, &state, origin, shader),
        Trail::Custom(lay) => lay(stage, entity, since),
    }
}

/// Where a missile is drawn. It stops at the first thing in its way.
fn ahead(stage: &Stage, missile: &Tracked) -> Vec3 {
    let state = &missile.state;
    let frame = 1000 / stage.settings.server_rate.get().clamp(10, 1000);
    let lead = match state.weapon() {
        _ if state.position.kind() == TrajectoryKind::Stationary => return missile.origin,
        Weapon::GRAPPLING_HOOK => return missile.origin,
        _ if state.other_entity == i32::from(stage.state.client.0) => frame,
        // Its bounces cannot be foreseen.
        Weapon::GRENADE_LAUNCHER => return missile.origin,
        _ => frame + stage.settings.projectile_nudge.get().clamp(-1000, 1000),
    };
    let goal = missile.position_at(stage.state.time.wrapping_add(lead));
    let trace =
        world::trace(&Sweep::ray(missile.origin, goal, mask::SHOT), world::entity(state.other_entity));
    if trace.start_solid { goal } else { trace.end }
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
    if shader == shaders::SMOKE && stage.settings.lei_effects.get() {
        for time in ticks(since, now, DENSE_INTERVAL) {
            smoke::billow(stage, missile.position_at(time), 27.0, time, life);
        }
    } else {
        for time in ticks(since, now, PUFF_INTERVAL) {
            effects::trail_puff(stage, shader, missile.position_at(time), radius, time, life);
        }
    }
}

fn shed_sparks(stage: &mut Stage, entity: EntityId, since: i32, shader: &str, light: Vec3) {
    let wanted = !stage.settings.old_plasma.get() && !stage.settings.no_trails.get();
    let Some(shader) = stage.media.shader(shader).filter(|_| wanted) else { return };
    let missile = &stage.state.entities[entity];
    let [red, green, blue] = (light * 63.0).to_array().map(|channel| channel as u8);
    let drag = if world::in_liquid(missile.origin) { 0.1 } else { 1.0 };
    for time in ticks(since, stage.state.time, DENSE_INTERVAL) {
        let spark = effects::sprite(shader, missile.position_at(time), 8.0, 0.0);
        let spread = effects::scatter(&mut stage.state.random) * Vec3::new(120.0, 80.0, 200.0);
        stage.effects.add(Particle {
            velocity: (Vec3::new(60.0, 40.0, 100.0) + spread) * drag,
            gravity: GRAVITY,
            fade: Fade::Alpha,
            ..Particle::new(Entity { color: Color([red, green, blue, 63]), ..spark }, time, 600)
        });
    }
}

fn draw_rope(stage: &mut Stage, state: &EntityState, hook: Vec3, shader: &str) {
    let Some(owner) = world::entity(state.other_entity) else { return };
    let owner = &stage.state.entities[owner];
    let hand = owner.origin + Vec3::Z * 26.0 - angles::basis(owner.angles).up * 6.0;
    if hand.distance(hook) > 64.0
        && let shader @ Some(_) = stage.media.shader(shader)
    {
        stage.scene.add(&Entity { shader, ..Entity::new(Form::RailCore(hook), hand) });
    }
}
