//! How input becomes velocity: on foot, in the air, in water and in flight.

use glam::Vec3;
use harena_sdk::{Contents, SurfaceFlags, UserCommand};

use super::slide::{Gravity, clip, split, unit};
use super::step::Step;
use super::{VIEW_HEIGHT, WaterLevel};
use crate::prelude::*;
use crate::{DmFlags, MoveFlags, MoveKind, Powerup, mask};

// Accelerations are multiples of the wished speed, and frictions of the actual speed, each second.
const GROUND_ACCELERATION: f32 = 10.0;
const AIR_ACCELERATION: f32 = 1.0;
const WATER_ACCELERATION: f32 = 4.0;
const FLIGHT_ACCELERATION: f32 = 8.0;
const GROUND_FRICTION: f32 = 6.0;
const FLIGHT_FRICTION: f32 = 3.0;
const SPECTATOR_FRICTION: f32 = 5.0;
const NOCLIP_FRICTION: f32 = 9.0;
/// Below this speed the ground brakes as hard as at it, so that a player comes to a full stop.
const STOP_SPEED: f32 = 100.0;
/// What a corpse on the ground loses in each step, however long that is.
const CORPSE_DRAG: f32 = 20.0;

// Shares of the running speed.
const CROUCH_SHARE: f32 = 0.25;
const SWIM_SHARE: f32 = 0.5;

const SINK_SPEED: f32 = 60.0;
const GRAPPLE_SPEED: f32 = 800.0;

/// Where the player wants to go, and how fast.
#[derive(Clone, Copy)]
struct Wish {
    direction: Vec3,
    speed: f32,
}

impl Wish {
    fn new(velocity: Vec3, scale: f32) -> Self {
        let (direction, length) = split(velocity);
        Self { direction, speed: length * scale }
    }

    fn at_most(self, limit: f32) -> Self {
        Self { speed: self.speed.min(limit), ..self }
    }
}

impl Step<'_> {
    pub fn walk(&mut self, slope: Vec3, surface: SurfaceFlags) {
        let water = self.outcome.water_level;
        if water == WaterLevel::Under && self.view.forward.dot(slope) > 0.0 {
            return self.swim();
        }
        if self.try_jump() {
            return self.fall();
        }
        self.brake();
        self.point_legs();

        let along_ground = |direction: Vec3| unit(clip(direction.with_z(0.0), slope));
        let mut wish = Wish::new(
            self.mix(along_ground(self.view.forward), along_ground(self.view.right)),
            self.input_scale(),
        );
        if self.has(MoveFlags::DUCKED) {
            wish = wish.at_most(self.player.speed as f32 * CROUCH_SHARE);
        }
        if water != WaterLevel::Dry {
            let depth = water.wire() as f32 / 3.0;
            wish = wish.at_most(self.player.speed as f32 * (1.0 - (1.0 - SWIM_SHARE) * depth));
        }
        if self.grips(surface) {
            self.accelerate(wish, GROUND_ACCELERATION);
        } else {
            self.accelerate(wish, AIR_ACCELERATION);
            self.player.velocity.z -= self.gravity_loss();
        }

        self.follow_slope(slope);
        if self.player.velocity.x != 0.0 || self.player.velocity.y != 0.0 {
            self.slide_or_climb(Gravity::Off);
        }
    }

    pub fn fall(&mut self) {
        self.brake();
        self.point_legs();
        let level = |direction: Vec3| unit(direction.with_z(0.0));
        let wish = self.mix(level(self.view.forward), level(self.view.right)).with_z(0.0);
        self.accelerate(Wish::new(wish, self.input_scale()), AIR_ACCELERATION);
        if let Some(slope) = self.slope {
            self.player.velocity = clip(self.player.velocity, slope);
        }
        self.slide_or_climb(Gravity::On);
    }

    pub fn swim(&mut self) {
        if self.faces_bank() {
            self.player.velocity = (self.view.forward * 200.0).with_z(350.0);
            self.player.set_move_flags(MoveFlags::TIME_WATER_JUMP, true);
            self.player.move_time = 2000;
            return self.leap_from_water();
        }
        self.brake();
        let wish = self.free_wish(Vec3::new(0.0, 0.0, -SINK_SPEED));
        self.accelerate(wish.at_most(self.player.speed as f32 * SWIM_SHARE), WATER_ACCELERATION);
        if let Some(slope) = self.slope.filter(|&slope| self.player.velocity.dot(slope) < 0.0) {
            self.follow_slope(slope);
        }
        self.slide(Gravity::Off);
    }

    /// Gravity acts twice here, which the height of the leap relies on.
    pub fn leap_from_water(&mut self) {
        self.slide_or_climb(Gravity::On);
        self.player.velocity.z -= self.gravity_loss();
        if self.player.velocity.z < 0.0 {
            self.clear_move_timer();
        }
    }

    pub fn fly(&mut self) {
        self.brake();
        self.accelerate(self.free_wish(Vec3::ZERO), FLIGHT_ACCELERATION);
        self.slide_or_climb(Gravity::Off);
    }

    /// Pulls the player to just short of the hook, slowing over the last stretch.
    pub fn reel_in(&mut self) {
        let goal = self.player.grapple_point - self.view.forward * 16.0;
        let (direction, distance) = split(goal - self.player.origin);
        self.player.velocity = direction * if distance <= 100.0 { distance * 10.0 } else { GRAPPLE_SPEED };
        self.slope = None;
        self.fall();
    }

    /// Flies through everything.
    pub fn drift(&mut self) {
        self.player.view_height = VIEW_HEIGHT;
        let speed = self.player.velocity.length();
        if speed < 1.0 {
            self.player.velocity = Vec3::ZERO;
        } else {
            self.slow(speed, speed.max(STOP_SPEED) * NOCLIP_FRICTION * self.seconds);
        }
        let mut wish = self.mix(self.view.forward, self.view.right);
        wish.z += f32::from(self.command.up);
        self.accelerate(Wish::new(wish, self.input_scale()), GROUND_ACCELERATION);
        self.player.origin += self.player.velocity * self.seconds;
    }

    pub fn drag_corpse(&mut self) {
        if self.footing.is_some() {
            let (direction, speed) = split(self.player.velocity);
            self.player.velocity =
                if speed > CORPSE_DRAG { direction * (speed - CORPSE_DRAG) } else { Vec3::ZERO };
        }
    }

    fn grips(&self, surface: SurfaceFlags) -> bool {
        !surface.contains(SurfaceFlags::SLICK) && !self.has(MoveFlags::TIME_KNOCKBACK)
    }

    /// Whether a swimmer faces a wall low enough to leap onto.
    fn faces_bank(&mut self) -> bool {
        if self.player.move_time != 0 || self.outcome.water_level != WaterLevel::Waist {
            return false;
        }
        let ahead = self.player.origin + unit(self.view.forward.with_z(0.0)) * 30.0;
        let wall = ahead.with_z(ahead.z + 4.0);
        self.contents_at(wall).contains(Contents::SOLID)
            && !self.contents_at(wall.with_z(wall.z + 16.0)).intersects(mask::PLAYER_SOLID)
    }

    /// Turns the velocity along the ground and keeps its length. A fall that ends just above the ground is
    /// thereby turned into a bounce, which players know as overbouncing.
    fn follow_slope(&mut self, slope: Vec3) {
        self.player.velocity = unit(clip(self.player.velocity, slope)) * self.player.velocity.length();
    }

    /// The forward and sideways input, along these directions.
    fn mix(&self, forward: Vec3, right: Vec3) -> Vec3 {
        forward * f32::from(self.command.forward) + right * f32::from(self.command.right)
    }

    /// The wish of a player who can move in all three dimensions, and who drifts at `idle` without input.
    fn free_wish(&self, idle: Vec3) -> Wish {
        let scale = self.input_scale();
        if scale == 0.0 {
            return Wish::new(idle, 1.0);
        }
        let mut velocity = self.mix(self.view.forward * scale, self.view.right * scale);
        velocity.z += scale * f32::from(self.command.up);
        Wish::new(velocity, 1.0)
    }

    /// The speed for each unit of input, such that two keys together are no faster than one.
    fn input_scale(&self) -> f32 {
        let UserCommand { forward, right, up, .. } = *self.command;
        let input = Vec3::from_array([forward, right, up].map(f32::from));
        if input == Vec3::ZERO {
            return 0.0;
        }
        let strongest = self.player.speed as f32 * input.abs().max_element();
        (f64::from(strongest) / (127.0 * f64::from(input.length()))) as f32
    }

    fn accelerate(&mut self, wish: Wish, acceleration: f32) {
        let velocity = &mut self.player.velocity;
        let push = acceleration * self.seconds * wish.speed;
        if self.rules.settings.dm_flags.contains(DmFlags::NO_BUNNY) {
            let (direction, shortfall) = split(wish.direction * wish.speed - *velocity);
            *velocity += direction * push.min(shortfall);
            return;
        }
        // Only speed along the wish direction is capped; strafe jumping depends on that.
        let shortfall = wish.speed - velocity.dot(wish.direction);
        if shortfall > 0.0 {
            *velocity += wish.direction * push.min(shortfall);
        }
    }

    /// Applies the friction of the ground, of water and of flight.
    fn brake(&mut self) {
        let velocity = self.player.velocity;
        let speed = if self.footing.is_some() { velocity.with_z(0.0) } else { velocity }.length();
        if speed < 1.0 {
            // The vertical part stays, or nobody would start to sink.
            self.player.velocity = Vec3::new(0.0, 0.0, velocity.z);
            return;
        }
        let water = self.outcome.water_level;
        let on_foot = water <= WaterLevel::Feet && self.footing.is_some_and(|surface| self.grips(surface));
        let frictions = [
            on_foot.then_some(speed.max(STOP_SPEED) * GROUND_FRICTION),
            Some(speed * water.wire() as f32),
            self.player.has_powerup(Powerup::FLIGHT).then_some(speed * FLIGHT_FRICTION),
            (self.player.move_kind() == MoveKind::Spectator).then_some(speed * SPECTATOR_FRICTION),
        ];
        self.slow(speed, frictions.into_iter().flatten().map(|friction| friction * self.seconds).sum());
    }

    fn slow(&mut self, speed: f32, loss: f32) {
        self.player.velocity *= (speed - loss).max(0.0) / speed;
    }
}
