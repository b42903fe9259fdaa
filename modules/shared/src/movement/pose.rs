//! What moving looks and sounds like: the animations of legs and torso, gestures and footsteps.

use harena_sdk::SurfaceFlags;

use super::WaterLevel;
use super::step::Step;
use crate::prelude::*;
use crate::{Animation, Buttons, DmFlags, Event, MoveFlags, MoveKind, Powerup, WeaponState};

/// Each gesture's button, animation and length in milliseconds. The first one held wins.
const GESTURES: [(Buttons, Animation, i32); 7] = [
    (Buttons::GESTURE, Animation::TorsoGesture, 2294),
    (Buttons::GET_FLAG, Animation::TorsoGetFlag, 600),
    (Buttons::GUARD_BASE, Animation::TorsoGuardBase, 600),
    (Buttons::PATROL, Animation::TorsoPatrol, 600),
    (Buttons::FOLLOW_ME, Animation::TorsoFollowMe, 600),
    (Buttons::AFFIRMATIVE, Animation::TorsoAffirmative, 600),
    (Buttons::NEGATIVE, Animation::TorsoNegative, 600),
];

/// A way of moving on foot.
struct Gait {
    forwards: Animation,
    backwards: Animation,
    /// In 256ths of a pair of steps, each millisecond.
    tempo: f32,
    audible: bool,
}

const RUN: Gait =
    Gait { forwards: Animation::LegsRun, backwards: Animation::LegsBack, tempo: 0.4, audible: true };
const WALK: Gait =
    Gait { forwards: Animation::LegsWalk, backwards: Animation::LegsBackWalk, tempo: 0.3, audible: false };
const CREEP: Gait = Gait {
    forwards: Animation::LegsWalkCrouched,
    backwards: Animation::LegsBackCrouched,
    tempo: 0.5,
    audible: false,
};

/// Below this speed a player without input stands still.
const IDLE_SPEED: f32 = 5.0;

impl Step<'_> {
    pub fn start_torso(&mut self, animation: Animation) {
        if self.is_animated() {
            animation.start(&mut self.player.torso_anim);
        }
    }

    /// Starts an animation of the legs, cutting short one that should have played out.
    pub fn force_legs(&mut self, animation: Animation) {
        self.player.legs_timer = 0;
        if self.is_animated() {
            animation.start(&mut self.player.legs_anim);
        }
    }

    pub fn resting_torso(&self) -> Animation {
        if self.weapon().melee { Animation::TorsoStand2 } else { Animation::TorsoStand }
    }

    pub fn rest_torso(&mut self) {
        let resting = self.resting_torso();
        let free = self.player.weapon_state() == WeaponState::Ready && self.player.torso_timer <= 0;
        if free && Animation::from_field(self.player.torso_anim) != Some(resting) {
            self.start_torso(resting);
        }
    }

    pub fn gesture(&mut self) {
        let wanted = GESTURES.into_iter().find(|&(button, ..)| self.holds(button));
        if let (Some((button, animation, length)), 0) = (wanted, self.player.torso_timer) {
            self.start_torso(animation);
            self.player.torso_timer = length;
            if button == Buttons::GESTURE {
                self.emit(Event::TAUNT);
            }
        }
    }

    /// Turns the legs towards the input, in eighths of a turn to the left.
    pub fn point_legs(&mut self) {
        self.player.movement_dir = match (self.command.forward.signum(), self.command.right.signum()) {
            // After a sidestep the legs come half of the way back.
            (0, 0) => match self.player.movement_dir {
                2 => 1,
                6 => 7,
                unchanged => unchanged,
            },
            (1, 0) => 0,
            (_, 0) => 4,
            (forward, right) => (4 + right * (2 + forward)).into(),
        };
    }

    /// Animates the legs, and sounds each footfall.
    pub fn pace(&mut self) {
        let ducked = self.has(MoveFlags::DUCKED);
        let Some(surface) = self.footing else {
            if self.player.has_powerup(Powerup::INVULNERABILITY) {
                self.keep_legs(Animation::LegsIdleCrouched);
            }
            if self.outcome.water_level >= WaterLevel::Waist {
                self.keep_legs(Animation::LegsSwim);
            }
            return;
        };
        if self.command.forward == 0 && self.command.right == 0 {
            if self.player.velocity.truncate().length() < IDLE_SPEED {
                self.player.bob_cycle = 0;
                self.keep_legs(if ducked { Animation::LegsIdleCrouched } else { Animation::LegsIdle });
            }
            return;
        }

        let gait = match (ducked, self.holds(Buttons::WALKING)) {
            (true, _) => CREEP,
            (false, true) => WALK,
            (false, false) => RUN,
        };
        self.keep_legs(if self.has(MoveFlags::BACKWARDS_RUN) { gait.backwards } else { gait.forwards });

        let before = self.player.bob_cycle;
        self.player.bob_cycle = (before as f32 + gait.tempo * self.milliseconds as f32) as i32 & 255;
        let leading_foot = |cycle: i32| (64..192).contains(&cycle);
        if leading_foot(before) != leading_foot(self.player.bob_cycle) {
            let audible = gait.audible && !self.rules.settings.dm_flags.contains(DmFlags::NO_FOOTSTEPS);
            match self.outcome.water_level {
                WaterLevel::Dry if audible => self.sound_footstep(surface),
                WaterLevel::Feet => self.emit(Event::FOOT_SPLASH),
                WaterLevel::Waist => self.emit(Event::SWIM),
                WaterLevel::Dry | WaterLevel::Under => {}
            }
        }
    }

    /// A silent surface still takes a place in the sequence of events.
    pub fn sound_footstep(&mut self, surface: SurfaceFlags) {
        self.emit(if surface.contains(SurfaceFlags::NO_STEPS) {
            Event::NONE
        } else if surface.contains(SurfaceFlags::METAL_STEPS) {
            Event::FOOTSTEP_METAL
        } else {
            Event::FOOTSTEP
        });
    }

    /// The game animates the dead itself.
    fn is_animated(&self) -> bool {
        self.player.move_kind() != MoveKind::Dead
    }

    /// Starts an animation of the legs, unless it is playing or another must play out.
    fn keep_legs(&mut self, animation: Animation) {
        if self.player.legs_timer <= 0 && Animation::from_field(self.player.legs_anim) != Some(animation) {
            self.force_legs(animation);
        }
    }
}
