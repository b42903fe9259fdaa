//! Things that show for a moment and touch nothing: smoke, explosions, beams.

use glam::Vec3;
use harena_sdk::graphics::{Entity, Form, Scene, Shader};

use crate::{Media, Stopwatch};

/// A point light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Glow {
    /// How far it reaches.
    pub radius: f32,
    /// Red, green and blue, from 0 to 1.
    pub color: Vec3,
}

/// How a particle's colour changes over its life.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fade {
    /// It does not; its shader does the fading.
    Never,
    /// It turns transparent, for blended shaders.
    Alpha,
    /// It turns black, for additive shaders.
    Brightness,
}

/// A sprite, model or beam that drifts, grows and fades.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Particle {
    /// How it looks at first. It is born at `shader_start`.
    pub entity: Entity,
    /// Milliseconds that it lasts.
    pub life: i32,
    /// Units a second.
    pub velocity: Vec3,
    /// Units a second squared, downwards.
    pub gravity: f32,
    /// What a sprite's radius gains over its life.
    pub growth: f32,
    /// How it fades.
    pub fade: Fade,
    /// The part of its life over which it first fades in.
    pub onset: f32,
    /// Shaders that it shows in turn over its life, in place of its own.
    pub frames: &'static [&'static str],
    /// Its light, which dies away over the second half of its life.
    pub glow: Option<Glow>,
    /// It ends when the eye comes this near, so that smoke never fills the screen.
    pub clearance: f32,
}

impl Particle {
    /// `entity`, unchanging, from `born` for `life` milliseconds.
    pub fn new(entity: Entity, born: i32, life: i32) -> Self {
        Self {
            entity: Entity { shader_start: born, ..entity },
            life,
            velocity: Vec3::ZERO,
            gravity: 0.0,
            growth: 0.0,
            fade: Fade::Never,
            onset: 0.0,
            frames: &[],
            glow: None,
            clearance: 0.0,
        }
    }

    /// The same, but born at another level time.
    pub fn born_at(self, time: i32) -> Self {
        Self { entity: Entity { shader_start: time, ..self.entity }, ..self }
    }

    /// Adds it to the scene, and returns whether it lives on.
    pub(super) fn draw(&self, scene: &mut Scene, media: &mut Media, now: i32, eye: Vec3) -> bool {
        let Some((mut entity, left)) = self.at(now) else { return false };
        if entity.origin.distance_squared(eye) < self.clearance * self.clearance {
            return false;
        }
        if let Some(frame) = self.frames.get(((1.0 - left) * self.frames.len() as f32) as usize) {
            entity.shader = media.shader(frame).or(entity.shader);
        }
        scene.add(&entity);
        if let Some(glow) = self.glow {
            scene.add_light(entity.origin, glow.radius * (left * 2.0).min(1.0), glow.color);
        }
        true
    }

    /// How it looks at `now`, and the part of its life that is left.
    fn at(&self, now: i32) -> Option<(Entity, f32)> {
        let left = Some(Stopwatch::at(self.entity.shader_start).remaining(now, self.life))
            .filter(|&left| left > 0.0)?;
        let mut entity = self.entity;
        let seconds = (1.0 - left) * self.life as f32 / 1000.0;
        entity.origin += (self.velocity - Vec3::Z * self.gravity * seconds / 2.0) * seconds;
        if let Form::Sprite { radius, .. } = &mut entity.form {
            *radius += self.growth * (1.0 - left);
        }
        let strength =
            if 1.0 - left < self.onset { (1.0 - left) / self.onset } else { left / (1.0 - self.onset) };
        entity.color = match self.fade {
            Fade::Never => entity.color,
            Fade::Alpha => entity.color.faded(strength),
            Fade::Brightness => entity.color.dimmed(strength),
        };
        Some((entity, left))
    }
}

/// A white square that faces the camera.
pub fn sprite(shader: Shader, origin: Vec3, radius: f32, rotation: f32) -> Entity {
    Entity { shader: Some(shader), ..Entity::new(Form::Sprite { radius, rotation }, origin) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoke_drifts_grows_fades_and_ends() {
        let puff = Entity::new(Form::Sprite { radius: 8.0, rotation: 0.0 }, Vec3::ZERO);
        let smoke = Particle {
            velocity: Vec3::Z * 10.0,
            growth: 64.0,
            fade: Fade::Alpha,
            ..Particle::new(puff, 500, 2000)
        };

        let (halfway, _) = smoke.at(1500).unwrap();
        assert_eq!(halfway.origin, Vec3::Z * 10.0);
        assert_eq!(halfway.form, Form::Sprite { radius: 40.0, rotation: 0.0 });
        assert_eq!(halfway.color.0, [255, 255, 255, 127]);
        assert_eq!(smoke.at(2500), None);
    }
}
