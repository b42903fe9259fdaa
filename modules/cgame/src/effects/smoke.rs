//! Smoke in air, and bubbles and splashes in water.

use glam::Vec3;
use harena_sdk::graphics::{Color, Entity};
use harena_sdk::{Contents, Sweep};

use super::{Fade, Particle, scatter, sprite};
use crate::assets::shaders;
use crate::{Stage, world};

/// The most bubbles along one shot.
const MOST_BUBBLES: usize = 96;

/// How dense fresh smoke is.
pub(crate) const THIN: f32 = 0.33;

/// The smoke of `cg_leiEnhancement`.
const BILLOWS: [&str; 4] = ["leismoke1", "leismoke2", "leismoke3", "leismoke4"];

/// A sprite of `radius` that thins from `opacity` over its life, to be changed and then added.
pub fn puff(
    stage: &mut Stage,
    shader: &str,
    origin: Vec3,
    radius: f32,
    opacity: f32,
    life: i32,
) -> Option<Particle> {
    let shader = stage.media.shader(shader)?;
    let puff = sprite(shader, world::tame(origin), radius, stage.state.random.unit() * 360.0);
    let puff = Particle::new(Entity { color: Color::WHITE.faded(opacity), ..puff }, stage.state.time, life);
    Some(Particle { fade: Fade::Alpha, clearance: radius, ..puff })
}

/// A small puff that swells by `growth` as it thins.
pub(crate) fn swelling(
    stage: &mut Stage,
    shader: &str,
    origin: Vec3,
    growth: f32,
    opacity: f32,
    life: i32,
) -> Option<Particle> {
    puff(stage, shader, origin, 8.0, opacity, life).map(|puff| Particle { growth, clearance: growth, ..puff })
}

/// Leaves a puff that was born at `born`, and swells by `radius` as it thins.
pub fn trail_puff(stage: &mut Stage, shader: &str, origin: Vec3, radius: f32, born: i32, life: i32) {
    if let Some(puff) = swelling(stage, shader, origin, radius, THIN, life) {
        stage.effects.add(puff.born_at(born));
    }
}

/// Leaves a cloud that rises at `speed` and thins.
pub fn cloud(stage: &mut Stage, shader: &str, origin: Vec3, speed: f32, life: i32) {
    if let Some(puff) = puff(stage, shader, origin, 32.0, THIN, life) {
        stage.effects.add(Particle { velocity: Vec3::Z * speed, ..puff });
    }
}

/// Leaves the thick smoke of `cg_leiEnhancement`.
pub(crate) fn billow(stage: &mut Stage, origin: Vec3, growth: f32, born: i32, life: i32) {
    let shader = BILLOWS[stage.state.random.below(BILLOWS.len())];
    if let Some(puff) = swelling(stage, shader, origin, growth, 0.9, life) {
        stage.effects.add(puff.born_at(born));
    }
}

/// Leaves a bubble every `spacing` units along a line.
pub fn bubbles(stage: &mut Stage, start: Vec3, end: Vec3, spacing: f32) {
    let Some(shader) = stage.media.shader(shaders::BUBBLE).filter(|_| !stage.settings.no_trails.get()) else {
        return;
    };
    let (direction, length) = (end - start).normalize_and_length();
    let random = &mut stage.state.random;
    let offset = random.unit();
    let distances = (0..MOST_BUBBLES).map(|index| (index as f32 + offset) * spacing);
    for distance in distances.take_while(|&distance| distance < length) {
        let bubble = sprite(shader, start + direction * distance, 3.0, 0.0);
        stage.effects.add(Particle {
            velocity: scatter(random) * 5.0 + Vec3::Z * 6.0,
            fade: Fade::Alpha,
            clearance: 3.0,
            ..Particle::new(bubble, stage.state.time, 1000 + random.below(250) as i32)
        });
    }
}

/// Leaves bubbles along the part of a shot that is under water.
pub(crate) fn churn(stage: &mut Stage, start: Vec3, end: Vec3) {
    let wet = |point| world::contents(point, None).contains(Contents::WATER);
    let (dry, sunk) = match (wet(start), wet(end)) {
        (true, true) => return bubbles(stage, start, end, 32.0),
        (true, false) => (end, start),
        (false, true) => (start, end),
        (false, false) => return,
    };
    let surface = world::trace(&Sweep::ray(dry, sunk, Contents::WATER), None).end;
    bubbles(stage, surface, sunk, 32.0);
    if stage.settings.lei_effects.get() {
        for (growth, life) in [(6.0, 200), (10.0, 300), (14.0, 400)] {
            if let Some(splash) = swelling(stage, "leisplash", surface, growth, 1.0, life) {
                stage.effects.add(splash);
            }
        }
    }
}
