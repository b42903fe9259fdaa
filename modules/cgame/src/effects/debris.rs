//! Things that fall and bounce: cartridges and gibs.

use glam::Vec3;
use harena_sdk::graphics::{Color, Entity, Form, Model, Orientation};
use harena_sdk::{Contents, Sweep, Trace, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{angles, mask};

use super::{Mark, Particle, puff, stamp};
use crate::stopwatch::ticks;
use crate::{Stage, Stopwatch, world};

/// Milliseconds that a piece takes to sink away.
const SINK_TIME: f32 = 1000.0;

/// A piece that leaves a floor slower than this stays there.
const REST_SPEED: f32 = 40.0;

/// What falls from a piece of debris in flight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Drip {
    /// What a drop shows.
    pub shader: &'static str,
    /// Milliseconds between drops.
    pub interval: i32,
    /// What a drop's radius gains over its life.
    pub growth: f32,
    /// Units a second at which it sinks.
    pub fall: f32,
    /// Milliseconds that it lasts.
    pub life: i32,
}

/// Something that flies, bounces, lies still and sinks into the floor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Debris {
    /// What it is, and where.
    pub entity: Entity,
    /// Its fall since the last bounce; `None` at rest.
    pub flight: Option<Trajectory>,
    /// How it is turned.
    pub angles: Vec3,
    /// Degrees a second while it flies.
    pub spin: Vec3,
    /// The part of its speed that survives a bounce. With none, it ends where it lands.
    pub bounce: f32,
    /// What it sheds until it first lands.
    pub drip: Option<Drip>,
    /// Half the time, one of these plays then.
    pub sounds: &'static [&'static str],
    /// What it leaves there.
    pub mark: Option<Mark>,
    /// When it was thrown.
    pub born: Stopwatch,
    /// Milliseconds that it lasts.
    pub life: i32,
}

impl Debris {
    /// A clean and silent model, thrown at `now`.
    pub fn new(model: Model, origin: Vec3, velocity: Vec3, now: i32, life: i32) -> Self {
        Self::of(Entity::model(model, Orientation { origin, ..Orientation::IDENTITY }), velocity, now, life)
    }

    /// The same for any entity, such as a sprite.
    pub fn of(entity: Entity, velocity: Vec3, now: i32, life: i32) -> Self {
        Self {
            entity,
            flight: Some(Trajectory::falling(entity.origin, velocity, now)),
            angles: Vec3::ZERO,
            spin: Vec3::ZERO,
            bounce: 0.4,
            drip: None,
            sounds: &[],
            mark: None,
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
        let mut entity = self.entity;
        if let Form::Model { axes, lighting_origin, .. } = &mut entity.form {
            // It stays lit from above where it lay, as there is no light under the floor.
            (*axes, *lighting_origin) = (angles::axes(self.angles), entity.origin + Vec3::Z);
        }
        if self.flight.is_none() {
            entity.origin.z -= 16.0 * (1.0 - left / SINK_TIME).max(0.0);
        }
        stage.scene.add(&entity);
        true
    }

    /// Returns false if that was the end of it.
    fn fly(&mut self, stage: &mut Stage, flight: Trajectory) -> bool {
        let now = stage.state.time;
        let trace = world::trace(&Sweep::ray(self.entity.origin, flight.position_at(now), mask::SOLID), None);
        self.entity.origin = trace.end;
        self.angles += self.spin * (stage.state.frame_time() as f32 / 1000.0);
        if trace.fraction == 1.0 {
            if let Some(drip) = self.drip {
                shed(stage, drip, &flight);
            }
            return true;
        }
        if world::contents(trace.end, None).contains(Contents::NO_DROP) {
            return false;
        }

        self.drip = None;
        let sounds = std::mem::take(&mut self.sounds);
        if stage.state.random.chance(0.5) {
            stage.play_one_at(sounds, trace.end);
        }
        if let Some(mark) = self.mark.take() {
            stamp(stage, mark, trace.end, trace.normal, Color::WHITE);
        }
        // The speed at the moment of impact: the frame's end would feed each bounce some free fall.
        let impact = now.wrapping_sub((stage.state.frame_time() as f32 * (1.0 - trace.fraction)) as i32);
        self.flight = rebound(flight.velocity_at(impact), &trace, self.bounce)
            .map(|velocity| Trajectory::falling(trace.end, velocity, now));
        self.bounce > 0.0
    }
}

/// The velocity after a bounce, unless that was the last.
fn rebound(velocity: Vec3, trace: &Trace, bounce: f32) -> Option<Vec3> {
    let velocity = (velocity - 2.0 * velocity.dot(trace.normal) * trace.normal) * bounce;
    let settled = trace.all_solid || trace.normal.z > 0.0 && velocity.z < REST_SPEED;
    (!settled).then_some(velocity)
}

fn shed(stage: &mut Stage, drip: Drip, flight: &Trajectory) {
    let Drip { shader, interval, growth, fall, life } = drip;
    for time in ticks(stage.state.previous_time.max(flight.time), stage.state.time, interval) {
        if let Some(drop) = puff(stage, shader, flight.position_at(time), 16.0, 1.0, life) {
            stage.effects.add(Particle {
                velocity: Vec3::Z * -fall,
                growth,
                clearance: 20.0,
                ..drop.born_at(time)
            });
        }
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
