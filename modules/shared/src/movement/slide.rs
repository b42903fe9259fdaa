//! Carrying the player along the velocity: sliding on what is in the way, and climbing stairs.

use glam::Vec3;

use super::STEP_HEIGHT;
use super::ground::WALKABLE;
use super::step::Step;
use crate::Event;

/// Velocity is turned slightly away from a surface, so that the next sweep does not catch on it.
const OVERCLIP: f32 = 1.001;
const MAX_SWEEPS: usize = 4;
const MAX_PLANES: usize = 5;

/// Whether gravity acts during a slide.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gravity {
    Off,
    On,
}

/// `velocity` without its part along `normal`.
pub(super) fn clip(velocity: Vec3, normal: Vec3) -> Vec3 {
    let approach = velocity.dot(normal);
    velocity - normal * if approach < 0.0 { approach * OVERCLIP } else { approach / OVERCLIP }
}

/// The direction and length of a vector. It multiplies by the reciprocal, which rounds unlike a division.
pub(super) fn split(vector: Vec3) -> (Vec3, f32) {
    let length = vector.length();
    (if length == 0.0 { vector } else { vector * (1.0 / length) }, length)
}

pub(super) fn unit(vector: Vec3) -> Vec3 {
    split(vector).0
}

impl Step<'_> {
    /// Moves for the length of the step, and returns whether anything was in the way.
    pub fn slide(&mut self, gravity: Gravity) -> bool {
        let mut unhindered = self.player.velocity;
        if gravity == Gravity::On {
            // The mean of the first and last velocities covers the true distance of the fall.
            unhindered.z -= self.gravity_loss();
            let mean = self.player.velocity.with_z((self.player.velocity.z + unhindered.z) * 0.5);
            self.player.velocity = self.slope.map_or(mean, |slope| clip(mean, slope));
        }
        let mut last = unhindered;

        // The first heading counts as a plane, so that the player is never turned back.
        let mut planes = Planes::default();
        self.slope.into_iter().chain([unit(self.player.velocity)]).for_each(|normal| planes.push(normal));

        let mut time_left = self.seconds;
        let mut hindered = false;
        for _ in 0..MAX_SWEEPS {
            let origin = self.player.origin;
            let trace = self.cast(origin, origin + self.player.velocity * time_left);
            if trace.all_solid {
                // A trapped player must not build up a deadly fall.
                self.player.velocity.z = 0.0;
                return true;
            }
            if trace.fraction > 0.0 {
                self.player.origin = trace.end;
            }
            if trace.fraction == 1.0 {
                break;
            }
            hindered = true;
            self.touch(trace.entity);
            time_left -= time_left * trace.fraction;

            let Some(deflected) = planes.meet(trace.normal, [self.player.velocity, last]) else {
                self.player.velocity = Vec3::ZERO;
                return true;
            };
            [self.player.velocity, last] = deflected;
        }

        if self.player.move_time != 0 {
            // Knockback, water jumps and hard landings keep their speed through a collision.
            self.player.velocity = unhindered;
        } else if gravity == Gravity::On {
            self.player.velocity = last;
        }
        hindered
    }

    /// Slides, and if anything is in the way, tries again from a stair's height.
    pub fn slide_or_climb(&mut self, gravity: Gravity) {
        let (start, velocity) = (self.player.origin, self.player.velocity);
        if !self.slide(gravity) {
            return;
        }
        if self.player.velocity.z > 0.0 {
            let below = self.cast_vertically(start, -STEP_HEIGHT);
            if below.fraction == 1.0 || below.normal.z <= WALKABLE {
                return;
            }
        }
        let raised = self.cast_vertically(start, STEP_HEIGHT);
        if raised.all_solid {
            return;
        }

        (self.player.origin, self.player.velocity) = (raised.end, velocity);
        self.slide(gravity);
        let lowered = self.cast_vertically(self.player.origin, start.z - raised.end.z);
        if !lowered.all_solid {
            self.player.origin = lowered.end;
        }
        if lowered.fraction < 1.0 {
            self.player.velocity = clip(self.player.velocity, lowered.normal);
        }

        match self.player.origin.z - start.z {
            ..=2.0 => {}
            ..7.0 => self.emit(Event::STEP_4),
            ..11.0 => self.emit(Event::STEP_8),
            ..15.0 => self.emit(Event::STEP_12),
            _ => self.emit(Event::STEP_16),
        }
    }
}

/// The normals of what one slide has met.
#[derive(Default)]
struct Planes {
    normals: [Vec3; MAX_PLANES],
    count: usize,
}

impl Planes {
    fn push(&mut self, normal: Vec3) {
        self.normals[self.count] = normal;
        self.count += 1;
    }

    /// Adds a plane, and turns the current and the last velocity of the slide to run along all of them. The
    /// current one decides how. Gives nothing if the player is wedged.
    fn meet(&mut self, normal: Vec3, velocities: [Vec3; 2]) -> Option<[Vec3; 2]> {
        if self.count == MAX_PLANES {
            return None;
        }
        if self.normals[..self.count].iter().any(|known| normal.dot(*known) >= 0.99) {
            // Rounding has caught the player on the same surface again; nudge them off it.
            return Some([velocities[0] + normal, velocities[1]]);
        }
        self.push(normal);

        let normals = &self.normals[..self.count];
        let enters = |velocity: Vec3, plane: usize| velocity.dot(normals[plane]) < 0.1;
        let along =
            |velocities: [Vec3; 2], plane: usize| velocities.map(|velocity| clip(velocity, normals[plane]));
        let Some(first) = (0..self.count).find(|&plane| enters(velocities[0], plane)) else {
            return Some(velocities);
        };

        let mut turned = along(velocities, first);
        for second in (0..self.count).filter(|&plane| plane != first) {
            if !enters(turned[0], second) {
                continue;
            }
            turned = along(turned, second);
            if turned[0].dot(normals[first]) < 0.0 {
                let crease = unit(normals[first].cross(normals[second]));
                turned = velocities.map(|velocity| crease * crease.dot(velocity));
                if (0..self.count).any(|third| third != first && third != second && enters(turned[0], third))
                {
                    return None;
                }
            }
        }
        Some(turned)
    }
}
