//! Finding the ground, leaving it and landing on it.

use glam::{IVec3, Vec3};
use harena_sdk::{EntityId, SurfaceFlags};

use super::WaterLevel;
use super::step::{JUMP_INPUT, Step};
use crate::prelude::*;
use crate::{Animation, Event, MoveFlags};

/// The least upward part of a normal that can be stood on: a slope of about 45 degrees.
pub(super) const WALKABLE: f32 = 0.7;
/// How far under the feet ground still counts.
const GROUND_REACH: f32 = 0.25;
/// The speed away from the ground at which it lets go.
const LIFT_OFF_SPEED: f32 = 10.0;
/// A drop that looks like a jump. Less would make a player flail on the way downstairs.
const LEDGE_HEIGHT: f32 = 64.0;
const JUMP_SPEED: f32 = 270.0;
const HARD_LANDING_SPEED: f32 = 200.0;
const HARD_LANDING_TIME: i32 = 250;
const LANDING_ANIMATION_TIME: i32 = 130;

impl Step<'_> {
    /// Sets `slope`, `footing` and the player's ground entity.
    pub fn find_ground(&mut self) {
        let (origin, velocity) = (self.player.origin, self.player.velocity);
        let was_airborne = self.player.ground().is_none();
        let below = self.cast_vertically(origin, -GROUND_REACH);
        self.leave_ground();

        if below.all_solid && self.is_buried() {
            return;
        }
        if below.fraction == 1.0 {
            if !was_airborne && self.cast_vertically(origin, -LEDGE_HEIGHT).fraction == 1.0 {
                self.animate_jump();
            }
            return;
        }
        if velocity.z > 0.0 && velocity.dot(below.normal) > LIFT_OFF_SPEED {
            self.animate_jump();
            return;
        }
        self.slope = Some(below.normal);
        if below.normal.z < WALKABLE {
            return;
        }

        self.footing = Some(below.surface);
        self.player.ground_entity = below.entity.unwrap_or(EntityId::WORLD).0.into();
        self.touch(below.entity);
        if self.has(MoveFlags::TIME_WATER_JUMP) {
            self.player.set_move_flags(MoveFlags::TIME_WATER_JUMP | MoveFlags::TIME_LAND, false);
            self.player.move_time = 0;
        }
        if was_airborne {
            self.land(below.surface);
        }
    }

    /// Jumps if the player newly asks to, and returns whether they did.
    pub fn try_jump(&mut self) -> bool {
        if self.command.up < JUMP_INPUT || self.has(MoveFlags::RESPAWNED) {
            return false;
        }
        if self.has(MoveFlags::JUMP_HELD) {
            // Or the held key would take a share of the running speed.
            self.command.up = 0;
            return false;
        }
        self.leave_ground();
        self.player.set_move_flags(MoveFlags::JUMP_HELD, true);
        self.player.velocity.z = JUMP_SPEED;
        self.emit(Event::JUMP);
        self.animate_jump();
        true
    }

    fn leave_ground(&mut self) {
        (self.slope, self.footing) = (None, None);
        self.player.ground_entity = EntityId::NONE.0.into();
    }

    /// Whether there is no room within a unit of the player.
    fn is_buried(&mut self) -> bool {
        let offset = |cell: i32| -> Vec3 { (IVec3::new(cell / 9, cell / 3 % 3, cell % 3) - 1).as_vec3() };
        (0..27).all(|cell| self.is_stuck_at(self.player.origin + offset(cell)))
    }

    fn animate_jump(&mut self) {
        let backwards = self.command.forward < 0;
        self.player.set_move_flags(MoveFlags::BACKWARDS_JUMP, backwards);
        self.force_legs(if backwards { Animation::LegsJumpBack } else { Animation::LegsJump });
    }

    fn land(&mut self, surface: SurfaceFlags) {
        let backwards = self.has(MoveFlags::BACKWARDS_JUMP);
        self.force_legs(if backwards { Animation::LegsLandBack } else { Animation::LegsLand });
        self.player.legs_timer = LANDING_ANIMATION_TIME;
        if self.start_climb < -HARD_LANDING_SPEED {
            self.player.set_move_flags(MoveFlags::TIME_LAND, true);
            self.player.move_time = HARD_LANDING_TIME;
        }

        let Some(impact) = self.impact() else { return };
        self.player.bob_cycle = 0;
        if surface.contains(SurfaceFlags::NO_DAMAGE) {
            return;
        }
        if impact > 60.0 {
            self.emit(Event::FALL_FAR);
        } else if impact > 40.0 {
            // This one is heard as a cry of pain.
            if self.player.health() > 0 {
                self.emit(Event::FALL_MEDIUM);
            }
        } else if impact > 7.0 {
            self.emit(Event::FALL_SHORT);
        } else {
            self.sound_footstep(surface);
        }
    }

    /// How hard the landing was, if it was felt at all: the square of the speed at the moment of contact, in
    /// hundreds of units a second.
    fn impact(&self) -> Option<f32> {
        let gravity = self.player.gravity.wrapping_neg() as f32;
        let (climb, rise) = (self.start_climb, self.player.origin.z - self.start_height);
        let discriminant = climb * climb + 2.0 * gravity * rise;
        if discriminant < 0.0 {
            return None;
        }
        let contact_time = ((f64::from(-climb) - f64::from(discriminant).sqrt()) / f64::from(gravity)) as f32;
        let speed = climb + contact_time * gravity;

        let cushion = match self.outcome.water_level {
            WaterLevel::Dry => 1.0,
            WaterLevel::Feet => 0.5,
            WaterLevel::Waist => 0.25,
            WaterLevel::Under => return None,
        };
        let stiffness = if self.has(MoveFlags::DUCKED) { 2.0 } else { 1.0 };
        let impact = (f64::from(speed * speed) * 0.0001) as f32 * stiffness * cushion;
        // Without gravity this is not a number, which passes on to be heard as a footstep.
        if impact < 1.0 { None } else { Some(impact) }
    }
}
