//! One step of a move: the order of its phases, and what they share.

use glam::Vec3;
use harena_sdk::{Bounds, Contents, EntityId, PlayerState, SurfaceFlags, Sweep, Trace, UserCommand};

use super::{
    CROUCH_VIEW_HEIGHT, CROUCHING, DEAD, DEAD_VIEW_HEIGHT, Movement, Outcome, STANDING, VIEW_HEIGHT,
    WaterLevel, World, update_view_angles,
};
use crate::angles::{self, Basis};
use crate::prelude::*;
use crate::trajectory::seconds;
use crate::{Buttons, EntityFlags, Event, MoveFlags, MoveKind, Powerup, mask};

/// The least upward input that counts as a jump.
pub(super) const JUMP_INPUT: i8 = 10;
/// The most input that still counts as walking, so that nobody runs in silence.
const WALK_INPUT: u8 = 64;
const INVULNERABILITY_SPHERE: Bounds = Bounds::new(Vec3::splat(-42.0), Vec3::splat(42.0));

/// A step in progress.
pub(super) struct Step<'a> {
    pub rules: &'a Movement<'a>,
    pub world: &'a mut dyn World,
    pub player: &'a mut PlayerState,
    /// What a step changes here also holds for the later steps of the same move.
    pub command: &'a mut UserCommand,
    pub milliseconds: i32,
    pub seconds: f32,
    pub view: Basis,
    /// The player's height and vertical speed before the step.
    pub start_height: f32,
    pub start_climb: f32,
    /// The normal of what is just under the player, even if it is too steep to stand on.
    pub slope: Option<Vec3>,
    /// The surface that the player stands on.
    pub footing: Option<SurfaceFlags>,
    pub outcome: Outcome,
}

/// Advances `player` to the time of `command`.
pub(super) fn take(
    rules: &Movement,
    world: &mut dyn World,
    player: &mut PlayerState,
    command: &mut UserCommand,
) -> Outcome {
    let milliseconds = command.server_time - player.command_time;
    player.command_time = command.server_time;
    update_view_angles(player, command);
    let mut step = Step {
        milliseconds,
        seconds: seconds(milliseconds),
        view: angles::basis(player.view_angles),
        start_height: player.origin.z,
        start_climb: player.velocity.z,
        slope: None,
        footing: None,
        outcome: Outcome::default(),
        rules,
        world,
        player,
        command,
    };
    step.read_buttons();
    step.read_directions();
    match step.player.move_kind() {
        MoveKind::Normal | MoveKind::Dead => step.play(),
        MoveKind::Spectator => {
            step.choose_stance();
            step.fly();
            step.count_down();
        }
        MoveKind::Noclip => {
            step.drift();
            step.count_down();
        }
        MoveKind::Frozen | MoveKind::Intermission | MoveKind::Podium => {}
    }
    step.outcome
}

impl Step<'_> {
    pub fn has(&self, flags: MoveFlags) -> bool {
        self.player.move_flags().intersects(flags)
    }

    pub fn holds(&self, buttons: Buttons) -> bool {
        self.command.buttons().intersects(buttons)
    }

    pub fn emit(&mut self, event: Event) {
        self.player.add_predictable_event(event, 0);
    }

    /// Sweeps the player's box.
    pub fn cast(&mut self, start: Vec3, end: Vec3) -> Trace {
        let passable = if self.player.health() <= 0 { Contents::BODY } else { Contents::empty() };
        let sweep = Sweep::new(start, end, self.outcome.bounds, self.rules.mask - passable);
        self.world.cast(sweep, self.player.entity())
    }

    /// Sweeps the player's box up from `start`, or down if `rise` is negative.
    pub fn cast_vertically(&mut self, start: Vec3, rise: f32) -> Trace {
        self.cast(start, start.with_z(start.z + rise))
    }

    pub fn is_stuck_at(&mut self, origin: Vec3) -> bool {
        self.cast(origin, origin).all_solid
    }

    pub fn contents_at(&mut self, point: Vec3) -> Contents {
        self.world.contents_at(point, self.player.entity())
    }

    pub fn touch(&mut self, entity: Option<EntityId>) {
        let touched = &mut self.outcome.touched;
        touched.extend(entity.filter(|entity| *entity != EntityId::WORLD && !touched.contains(entity)));
    }

    /// The vertical speed that gravity takes in this step.
    pub fn gravity_loss(&self) -> f32 {
        self.player.gravity as f32 * self.seconds
    }

    /// Ends whatever `move_time` was counting down.
    pub fn clear_move_timer(&mut self) {
        let timed = MoveFlags::TIME_LAND | MoveFlags::TIME_KNOCKBACK | MoveFlags::TIME_WATER_JUMP;
        self.player.set_move_flags(timed, false);
        self.player.move_time = 0;
    }

    fn read_buttons(&mut self) {
        let talking = self.holds(Buttons::TALK);
        let firing = self.holds(Buttons::ATTACK)
            && self.is_loaded()
            && !self.has(MoveFlags::RESPAWNED)
            && !matches!(self.player.move_kind(), MoveKind::Intermission | MoveKind::Noclip);
        self.player.set_flags(EntityFlags::TALK, talking);
        self.player.set_flags(EntityFlags::FIRING, firing);

        if self.player.health() > 0 && !self.holds(Buttons::ATTACK | Buttons::USE_HOLDABLE) {
            self.player.set_move_flags(MoveFlags::RESPAWNED, false);
        }
        if talking {
            self.command.buttons = Buttons::TALK.bits();
            self.ignore_directions();
        }
    }

    fn read_directions(&mut self) {
        let UserCommand { forward, right, up, .. } = *self.command;
        if forward.unsigned_abs().max(right.unsigned_abs()) > WALK_INPUT {
            self.command.buttons &= !Buttons::WALKING.bits();
        }
        if up < JUMP_INPUT {
            self.player.set_move_flags(MoveFlags::JUMP_HELD, false);
        }
        if forward != 0 || right != 0 {
            self.player.set_move_flags(MoveFlags::BACKWARDS_RUN, forward < 0);
        }
        if self.player.move_kind() == MoveKind::Dead {
            self.ignore_directions();
        }
    }

    fn ignore_directions(&mut self) {
        (self.command.forward, self.command.right, self.command.up) = (0, 0, 0);
    }

    /// The step of a player with a body, living or dead.
    fn play(&mut self) {
        self.measure_water();
        let water_before = self.outcome.water_level;
        self.choose_stance();
        self.find_ground();
        if self.player.move_kind() == MoveKind::Dead {
            self.drag_corpse();
        }
        self.count_down();

        self.travel();

        self.gesture();
        self.find_ground();
        self.measure_water();
        self.handle_equipment();
        self.rest_torso();
        self.pace();
        self.announce_water(water_before);

        if !self.rules.settings.float_velocity {
            // Rounding makes jump height depend on the frame rate, and 125 a second is known to gain.
            self.player.velocity = self.player.velocity.map(f32::round_ties_even);
        }
    }

    fn travel(&mut self) {
        if self.player.has_powerup(Powerup::INVULNERABILITY) {
            self.ignore_directions();
            self.player.velocity = Vec3::ZERO;
        } else if self.player.has_powerup(Powerup::FLIGHT) {
            self.fly();
        } else if self.has(MoveFlags::GRAPPLE_PULL) {
            self.reel_in();
        } else if self.has(MoveFlags::TIME_WATER_JUMP) {
            self.leap_from_water();
        } else if self.outcome.water_level >= WaterLevel::Waist {
            self.swim();
        } else if let (Some(slope), Some(surface)) = (self.slope, self.footing) {
            self.walk(slope, surface);
        } else {
            self.fall();
        }
    }

    /// Sets the player's box and eye height.
    fn choose_stance(&mut self) {
        let invulnerable = self.player.has_powerup(Powerup::INVULNERABILITY);
        if !invulnerable {
            self.player.set_move_flags(MoveFlags::INVULNERABILITY_EXPANDED, false);
            if self.player.move_kind() == MoveKind::Dead {
                (self.outcome.bounds, self.player.view_height) = (DEAD, DEAD_VIEW_HEIGHT);
                return;
            }
        }
        (self.outcome.bounds, self.player.view_height) = (STANDING, VIEW_HEIGHT);
        let ducked = invulnerable
            || self.command.up < 0
            || self.has(MoveFlags::DUCKED) && self.is_stuck_at(self.player.origin);
        self.player.set_move_flags(MoveFlags::DUCKED, ducked);
        if ducked {
            let expanded = self.has(MoveFlags::INVULNERABILITY_EXPANDED);
            self.outcome.bounds = if expanded { INVULNERABILITY_SPHERE } else { CROUCHING };
            self.player.view_height = CROUCH_VIEW_HEIGHT;
        }
    }

    fn count_down(&mut self) {
        match self.player.move_time {
            0 => {}
            left if left <= self.milliseconds => self.clear_move_timer(),
            _ => self.player.move_time -= self.milliseconds,
        }
        for timer in [&mut self.player.legs_timer, &mut self.player.torso_timer] {
            *timer -= self.milliseconds.min(*timer).max(0);
        }
    }

    fn measure_water(&mut self) {
        let soles = self.player.origin.z + STANDING.min.z;
        let eyes = self.player.view_height.saturating_sub(STANDING.min.z as i32);
        (self.outcome.water_level, self.outcome.water_type) = (WaterLevel::Dry, Contents::empty());
        for (level, height) in
            [(WaterLevel::Feet, 1), (WaterLevel::Waist, eyes / 2), (WaterLevel::Under, eyes)]
        {
            let contents = self.contents_at(self.player.origin.with_z(soles + height as f32));
            if !contents.intersects(mask::LIQUID) {
                break;
            }
            self.outcome.water_level = level;
            if level == WaterLevel::Feet {
                self.outcome.water_type = contents;
            }
        }
    }

    fn announce_water(&mut self, before: WaterLevel) {
        let crossings = [
            (WaterLevel::Feet, Event::WATER_TOUCH, Event::WATER_LEAVE),
            (WaterLevel::Under, Event::WATER_UNDER, Event::WATER_CLEAR),
        ];
        for (mark, sinking, rising) in crossings {
            match (before >= mark, self.outcome.water_level >= mark) {
                (false, true) => self.emit(sinking),
                (true, false) => self.emit(rising),
                _ => {}
            }
        }
    }
}
