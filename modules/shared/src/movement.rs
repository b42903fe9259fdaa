//! Player movement: a state and a user command in, the next state out. The server and prediction both run it.
//!
//! Results equal those of OpenArena's native game bit for bit, so that prediction never misses against its
//! servers. The order of float operations, and the few in double precision, are therefore not free to change.

mod equipment;
mod ground;
mod pose;
mod slide;
mod steering;
mod step;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod yard;

use glam::Vec3;
use harena_sdk::{Bounds, Contents, EntityId, PlayerState, Sweep, Trace, UserCommand};
use serde::{Deserialize, Serialize};

use crate::prelude::*;
use crate::sets::closed_set;
use crate::{DmFlags, Items, MoveFlags, MoveKind, Weapons, angles, mask};

/// The box of a standing player.
pub const STANDING: Bounds = Bounds::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));
/// The box of a crouching player.
pub const CROUCHING: Bounds = Bounds::new(STANDING.min, Vec3::new(15.0, 15.0, 16.0));
/// The box of a dead player.
pub const DEAD: Bounds = Bounds::new(STANDING.min, Vec3::new(15.0, 15.0, -8.0));
/// The height of a standing player's eye above the origin.
pub const VIEW_HEIGHT: i32 = 26;
/// That of a crouching player.
pub const CROUCH_VIEW_HEIGHT: i32 = 12;
/// That of a dead player.
pub const DEAD_VIEW_HEIGHT: i32 = -16;
/// The highest stair that can be walked up.
pub const STEP_HEIGHT: f32 = 18.0;

/// In milliseconds. A longer move is cut into steps, so that a slow client falls as far as a fast one.
const LONGEST_STEP: i32 = 66;
const LONGEST_MOVE: i32 = 1000;
/// Just short of straight up or down, in 65,536ths of a turn.
const STEEPEST_PITCH: i32 = 16000;

/// What a player moves through: the server's world, or what the client knows of it.
pub trait World {
    /// Sweeps through the map and every solid entity except `ignore`.
    fn cast(&mut self, sweep: Sweep, ignore: EntityId) -> Trace;
    /// What fills `point`, leaving out `ignore`.
    fn contents_at(&mut self, point: Vec3, ignore: EntityId) -> Contents;
}

/// The server's cvars that affect movement. Prediction must use the same values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Settings {
    /// With `pmove_fixed`, the value of `pmove_msec`: the longest step, held between 8 and 33 milliseconds.
    pub fixed_step: Option<i32>,
    /// `pmove_float`: velocity is not rounded after each step.
    pub float_velocity: bool,
    /// `dmflags`.
    pub dm_flags: DmFlags,
}

impl Settings {
    /// The time to give a command sent at `time` before moving by it: with fixed steps, the end of its step.
    pub fn command_time(&self, time: i32) -> i32 {
        self.step().map_or(time, |step| time.saturating_add(step - 1) / step * step)
    }

    fn step(&self) -> Option<i32> {
        self.fixed_step.map(|step| step.clamp(8, 33))
    }
}

/// Everything about a move except the player, the command and the world.
#[derive(Debug, Clone, Copy)]
pub struct Movement<'a> {
    /// The game's weapons.
    pub weapons: &'a Weapons,
    /// The game's items.
    pub items: &'a Items,
    /// The server's settings.
    pub settings: Settings,
    /// What stops the player; usually [`solid_mask`].
    pub mask: Contents,
    /// Whether a melee weapon would hit something now. Only the server knows.
    pub melee_hit: bool,
}

closed_set! {
    /// How deep a player is in a liquid.
    WaterLevel {
        Dry = 0, "Not at all.";
        Feet = 1, "Up to the feet.";
        Waist = 2, "Deep enough to swim.";
        Under = 3, "Over the eyes.";
    }
}

/// What the last step of a move found.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The entities that the player ran into or stands on, without the map.
    pub touched: Vec<EntityId>,
    /// The player's box. It is a point if no time passed, and in noclip and intermission.
    pub bounds: Bounds,
    /// How deep the player is.
    pub water_level: WaterLevel,
    /// What the feet are in, unless they are dry.
    pub water_type: Contents,
}

impl Movement<'_> {
    /// Moves `player` from its `command_time` to that of `command`, by a second at most.
    pub fn run(&self, player: &mut PlayerState, mut command: UserCommand, world: &mut dyn World) -> Outcome {
        let end = command.server_time;
        let longest = self.settings.step().unwrap_or(LONGEST_STEP);
        player.command_time = player.command_time.max(end.saturating_sub(LONGEST_MOVE));

        let mut outcome = Outcome::default();
        while player.command_time < end {
            command.server_time = end.min(player.command_time.saturating_add(longest));
            outcome = step::take(self, world, player, &mut command);
            if player.move_flags().contains(MoveFlags::JUMP_HELD) {
                // A step may have dropped the held key, and the next must not take that for a release.
                command.up = 20;
            }
        }
        outcome
    }
}

/// What stops `player`: other players do not stop the dead or spectators.
pub fn solid_mask(player: &PlayerState) -> Contents {
    match player.move_kind() {
        MoveKind::Dead | MoveKind::Spectator => mask::DEAD_SOLID,
        _ => mask::PLAYER_SOLID,
    }
}

/// Turns the view as `command` says, without moving.
pub fn update_view_angles(player: &mut PlayerState, command: &UserCommand) {
    let locked = match player.move_kind() {
        MoveKind::Intermission | MoveKind::Podium => true,
        MoveKind::Spectator => false,
        _ => player.health() <= 0,
    };
    if locked {
        return;
    }
    let mut view: [i32; 3] = std::array::from_fn(|axis| {
        (command.angles[axis].wrapping_add(player.delta_angles[axis]) as i16).into()
    });
    if view[0].abs() > STEEPEST_PITCH {
        view[0] = STEEPEST_PITCH * view[0].signum();
        player.delta_angles[0] = view[0].wrapping_sub(command.angles[0]);
    }
    player.view_angles = view.map(angles::from_short).into();
}

/// Makes `player` face `view`, given that the latest input was `command`.
pub fn set_view_angles(player: &mut PlayerState, command: &UserCommand, view: Vec3) {
    player.delta_angles =
        std::array::from_fn(|axis| angles::to_short(view[axis]).wrapping_sub(command.angles[axis]));
    player.view_angles = view;
}
