//! Smoke, explosions, blood and debris: what the client adds on its own.

mod debris;
mod particle;

use std::collections::VecDeque;

pub use debris::Debris;
use glam::{Quat, Vec3};
use harena_sdk::EntityId;
use harena_sdk::audio::Source;
use harena_sdk::graphics::{Color, Entity, EntityFlags, Orientation};
use harena_shared::{Random, Weapon, angles};
pub use particle::{Fade, Glow, Particle, sprite};

use crate::assets::{self, models, shaders, sounds};
use crate::events::Occurrence;
use crate::{Channel, Stage, weapons, world};

/// Beyond these counts, the oldest make room.
const MOST_PARTICLES: usize = 768;
const MOST_DEBRIS: usize = 128;

/// The most bubbles along one shot.
const MOST_BUBBLES: usize = 48;

/// How dense fresh smoke is.
const SMOKE_OPACITY: f32 = 0.33;

/// The effects that are running. They hold the engine's ids and last seconds, so they are not saved.
#[derive(Default)]
pub struct Effects {
    particles: VecDeque<Particle>,
    debris: VecDeque<Debris>,
}

impl Effects {
    /// Starts a particle.
    pub fn add(&mut self, particle: Particle) {
        if self.particles.len() == MOST_PARTICLES {
            self.particles.pop_front();
        }
        self.particles.push_back(particle);
    }

    /// Throws a piece of debris.
    pub fn throw(&mut self, debris: Debris) {
        if self.debris.len() == MOST_DEBRIS {
            self.debris.pop_front();
        }
        self.debris.push_back(debris);
    }

    /// Ends them all.
    pub fn clear(&mut self) {
        self.particles.clear();
        self.debris.clear();
    }
}

pub(crate) fn draw(stage: &mut Stage) {
    let mut debris = std::mem::take(&mut stage.effects.debris);
    debris.retain_mut(|piece| piece.draw(stage));
    stage.effects.debris = debris;

    let (now, eye) = (stage.state.time, stage.state.camera.eye.origin);
    stage.effects.particles.retain(|particle| particle.draw(&mut stage.scene, now, eye));
}

/// Axes that face along `direction`, or up if that is zero, rolled by some degrees.
pub fn axes_along(direction: Vec3, roll: f32) -> [Vec3; 3] {
    let forward = direction.normalize_or(Vec3::Z);
    let left = Quat::from_axis_angle(forward, roll.to_radians()) * angles::perpendicular(forward);
    [forward, left, forward.cross(left)]
}

/// A vector whose parts are each from -1 to 1.
pub fn scatter(random: &mut Random) -> Vec3 {
    Vec3::new(random.signed(), random.signed(), random.signed())
}

/// Leaves a puff that was born at `born`, and swells by `radius` as it thins.
pub fn trail_puff(stage: &mut Stage, shader: &str, origin: Vec3, radius: f32, born: i32, life: i32) {
    if let Some(puff) = puff(stage, shader, origin, 8.0, born, life) {
        stage.effects.add(Particle { growth: radius, clearance: radius, ..puff });
    }
}

/// Leaves a cloud that rises at `speed` and thins.
pub fn cloud(stage: &mut Stage, shader: &str, origin: Vec3, speed: f32, life: i32) {
    if let Some(puff) = puff(stage, shader, origin, 32.0, stage.state.time, life) {
        stage.effects.add(Particle { velocity: Vec3::Z * speed, clearance: 32.0, ..puff });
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

/// Shows a hit on `victim`, who does not see it.
pub fn bleed(stage: &mut Stage, origin: Vec3, victim: Option<EntityId>) {
    let Some(shader) = stage.media.shader(shaders::BLOOD_SPURT).filter(|_| stage.settings.blood.get()) else {
        return;
    };
    let mut spurt = sprite(shader, origin, 24.0, stage.state.random.unit() * 360.0);
    if victim.is_some_and(|victim| stage.state.is_viewer(victim)) && !stage.state.camera.third_person {
        spurt.flags = EntityFlags::THIRD_PERSON;
    }
    stage.effects.add(Particle::new(spurt, stage.state.time, 500));
}

pub(crate) fn burst(stage: &mut Stage, at: &Occurrence) {
    stage.play(sounds::GIB, at.source, Channel::Body);
    let count = match (stage.settings.blood.get(), stage.settings.gibs.get()) {
        (false, _) => 0,
        (true, false) => 1,
        (true, true) => assets::GIBS.len(),
    };
    for model in assets::GIBS[..count].iter().filter_map(|name| stage.media.model(name)) {
        let random = &mut stage.state.random;
        let velocity = (scatter(random) + Vec3::Z) * 250.0;
        let life = 5000 + random.below(3000) as i32;
        let piece = Debris::new(model, at.origin, velocity, stage.state.time, life);
        stage.effects.throw(Debris { bounce: 0.6, bloody: true, spin: scatter(random) * 300.0, ..piece });
    }
}

pub(crate) fn teleport(stage: &mut Stage, at: &Occurrence, sound: &str) {
    stage.play(sound, at.source, Channel::Auto);
    let Some(model) = stage.media.model(models::TELEPORT) else { return };
    let place = Orientation { origin: at.origin - Vec3::Z * 24.0, ..Orientation::IDENTITY };
    let flash = Entity { shader: stage.media.shader(shaders::TELEPORT), ..Entity::model(model, place) };
    stage.effects.add(Particle { fade: Fade::Brightness, ..Particle::new(flash, stage.state.time, 500) });
}

pub(crate) fn jump_pad(stage: &mut Stage, at: &Occurrence) {
    cloud(stage, shaders::SMOKE, at.origin, 1.0, 1000);
    stage.play_at(sounds::JUMP_PAD, at.origin);
    stage.play("*jump1.wav", Source::Entity(at.state.number), Channel::Voice);
}

/// A ball of fire that swells to the reach of the blast.
pub(crate) fn kamikaze(stage: &mut Stage, at: &Occurrence) {
    stage.play("sound/items/kam_explode.wav", Source::Listener, Channel::Auto);
    if let Some(shader) = stage.media.shader("rocketExplosion") {
        let ball = Particle::new(sprite(shader, at.origin, 60.0, 0.0), stage.state.time, 1500);
        let glow = Some(Glow { radius: 900.0, color: Vec3::new(1.0, 0.8, 0.4) });
        stage.effects.add(Particle { growth: 660.0, fade: Fade::Brightness, glow, ..ball });
    }
}

/// The fall of an obelisk.
pub(crate) fn topple(stage: &mut Stage, at: &Occurrence) {
    weapons::impact(stage, Weapon::ROCKET_LAUNCHER, at.origin + Vec3::Z * 64.0, Vec3::Z, Color::WHITE);
}

fn puff(
    stage: &mut Stage,
    shader: &str,
    origin: Vec3,
    radius: f32,
    born: i32,
    life: i32,
) -> Option<Particle> {
    let shader = stage.media.shader(shader)?;
    let puff = sprite(shader, world::tame(origin), radius, stage.state.random.unit() * 360.0);
    let puff = Entity { color: Color::WHITE.faded(SMOKE_OPACITY), ..puff };
    Some(Particle { fade: Fade::Alpha, ..Particle::new(puff, born, life) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_square_and_right_handed_even_without_a_direction() {
        for direction in [Vec3::ZERO, Vec3::new(900.0, -40.0, 3.0)] {
            let [forward, left, up] = axes_along(direction, 33.0);
            assert!(left.cross(up).abs_diff_eq(forward, 1e-5) && forward.is_normalized());
        }
    }
}
