//! Things that fall and bounce: cartridges and gibs.

use glam::Vec3;
use harena_sdk::graphics::{Entity, Form, Model, Orientation};
use harena_sdk::{Contents, Sweep, Trace, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{angles, mask};

use super::{Fade, Particle, sprite};
use crate::assets::shaders;
use crate::stopwatch::ticks;
use crate::{Stage, Stopwatch, world};

/// Milliseconds that a piece takes to sink away.
const SINK_TIME: f32 = 1000.0;

/// A piece that leaves a floor slower than this stays there.
const REST_SPEED: f32 = 40.0;

const SPLATS: [&str; 3] =
    ["sound/player/gibimp1.wav", "sound/player/gibimp2.wav", "sound/player/gibimp3.wav"];

/// A model that flies, bounces, lies still and sinks into the floor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Debris {
    /// What it is.
    pub model: Model,
    /// Where it is.
    pub origin: Vec3,
    /// Its fall since the last bounce; `None` at rest.
    pub flight: Option<Trajectory>,
    /// How it is turned.
    pub angles: Vec3,
    /// Degrees a second while it flies.
    pub spin: Vec3,
    /// The part of its speed that survives a bounce.
    pub bounce: f32,
    /// It drips and squelches.
    pub bloody: bool,
    /// When it was thrown.
    pub born: Stopwatch,
    /// Milliseconds that it lasts.
    pub life: i32,
}

impl Debris {
    /// A clean piece, thrown at `now`.
    pub fn new(model: Model, origin: Vec3, velocity: Vec3, now: i32, life: i32) -> Self {
        Self {
            model,
            origin,
            flight: Some(Trajectory::falling(origin, velocity, now)),
            angles: Vec3::ZERO,
            spin: Vec3::ZERO,
            bounce: 0.4,
            bloody: false,
            born: Stopwatch::at(now),
            life,
        }
    }

    /// Moves it and adds it to the scene, and returns whether it lives on.
    pub(super) fn draw(&mut self, stage: &mut Stage) -> bool {
        let left = self.born.remaining(stage.state.time, self.life) * self.life as f32;
        if left <= 0.0 || self.flight.is_some_and(|flight| !self.fly(stage, flight)) {
            return false;
        }
        let mut entity =
            Entity::model(self.model, Orientation { origin: self.origin, axes: angles::axes(self.angles) });
        // It is still lit from where it lay, as there is no light under the floor.
        entity.origin.z -= 16.0 * (1.0 - left / SINK_TIME).max(0.0);
        if let Form::Model { lighting_origin, .. } = &mut entity.form {
            lighting_origin.z += 8.0;
        }
        stage.scene.add(&entity);
        true
    }

    /// Returns false if it has fallen into a pit.
    fn fly(&mut self, stage: &mut Stage, flight: Trajectory) -> bool {
        let now = stage.state.time;
        let trace = world::trace(&Sweep::ray(self.origin, flight.position_at(now), mask::SOLID), None);
        self.origin = trace.end;
        self.angles += self.spin * (stage.state.frame_time() as f32 / 1000.0);
        if trace.fraction == 1.0 {
            if self.bloody {
                drip(stage, &flight);
            }
            return true;
        }

        if std::mem::take(&mut self.bloody)
            && let Some(splat) = SPLATS.get(stage.state.random.below(2 * SPLATS.len()))
        {
            stage.play_at(splat, trace.end);
        }
        // The speed at the moment of impact: the frame's end would feed each bounce some free fall.
        let impact = now.wrapping_sub((stage.state.frame_time() as f32 * (1.0 - trace.fraction)) as i32);
        self.flight = rebound(flight.velocity_at(impact), &trace, self.bounce)
            .map(|velocity| Trajectory::falling(trace.end, velocity, now));
        !world::contents(trace.end, None).contains(Contents::NO_DROP)
    }
}

/// The velocity after a bounce, unless that was the last.
fn rebound(velocity: Vec3, trace: &Trace, bounce: f32) -> Option<Vec3> {
    let velocity = (velocity - 2.0 * velocity.dot(trace.normal) * trace.normal) * bounce;
    let settled = trace.all_solid || trace.normal.z > 0.0 && velocity.z < REST_SPEED;
    (!settled).then_some(velocity)
}

fn drip(stage: &mut Stage, flight: &Trajectory) {
    let Some(shader) = stage.media.shader(shaders::BLOOD_TRAIL) else { return };
    for time in ticks(stage.state.previous_time.max(flight.time), stage.state.time, 150) {
        let drop = sprite(shader, flight.position_at(time), 16.0, stage.state.random.unit() * 360.0);
        stage.effects.add(Particle {
            velocity: Vec3::Z * -20.0,
            growth: 20.0,
            fade: Fade::Alpha,
            clearance: 20.0,
            ..Particle::new(drop, time, 2000)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debris_bounces_off_walls_and_settles_on_floors() {
        let hit = |normal| Trace { normal, ..Trace::default() };
        assert_eq!(
            rebound(Vec3::new(10.0, 0.0, -200.0), &hit(Vec3::Z), 0.5),
            Some(Vec3::new(5.0, 0.0, 100.0))
        );
        assert_eq!(rebound(Vec3::Z * -60.0, &hit(Vec3::Z), 0.5), None);
        assert_eq!(rebound(Vec3::X * -60.0, &hit(Vec3::X), 0.5), Some(Vec3::X * 30.0));
    }
}
