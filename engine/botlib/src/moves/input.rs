//! Elementary actions, and the input that they add up to.

use glam::Vec3;

bitflags::bitflags! {
    /// What a bot presses. The numbers are those that old mods read, and bits without a name are kept.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Actions: u32 {
        /// Fire.
        const ATTACK = 1;
        /// Use the item held.
        const USE = 1 << 1;
        /// Come back to life.
        const RESPAWN = 1 << 3;
        /// Jump, or swim up.
        const JUMP = 1 << 4;
        /// Rise. Most games ignore it.
        const MOVE_UP = 1 << 5;
        /// Crouch, or dive.
        const CROUCH = 1 << 7;
        /// Sink. Most games ignore it.
        const MOVE_DOWN = 1 << 8;
        /// Go along the view, whatever the direction.
        const MOVE_FORWARD = 1 << 9;
        /// Go against the view.
        const MOVE_BACK = 1 << 11;
        /// Go to the left of the view.
        const MOVE_LEFT = 1 << 12;
        /// Go to the right of the view.
        const MOVE_RIGHT = 1 << 13;
        /// Jump a frame later.
        const DELAYED_JUMP = 1 << 15;
        /// Show the talk balloon.
        const TALK = 1 << 16;
        /// Taunt.
        const GESTURE = 1 << 17;
        /// Tread quietly.
        const WALK = 1 << 19;
        /// The last think pressed jump, so this one must let go of it.
        const JUMPED = 1 << 28;

        const _ = !0;
    }
}

/// What a bot does until it next thinks. The game turns it into user commands.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Input {
    /// Where it goes, in the world's axes.
    pub direction: Vec3,
    /// How fast, up to [`Self::FULL_SPEED`].
    pub speed: f32,
    /// Where it looks: pitch, yaw and roll in degrees.
    pub view: Vec3,
    /// What it presses.
    pub actions: Actions,
    /// The game's number for the weapon that it selects.
    pub weapon: i32,
}

impl Input {
    /// The speed that stands for flat out, however fast that is.
    pub const FULL_SPEED: f32 = 400.0;

    /// Adds `actions`.
    pub fn press(&mut self, actions: Actions) {
        self.actions |= actions;
    }

    /// Jumps, unless the last think did: a key that stays down is no new jump.
    pub fn jump(&mut self) {
        self.tap(Actions::JUMP);
    }

    /// Like [`Self::jump`], a frame later.
    pub fn delayed_jump(&mut self) {
        self.tap(Actions::DELAYED_JUMP);
    }

    /// Goes in `direction`, in place of any earlier one.
    pub fn go(&mut self, direction: Vec3, speed: f32) {
        (self.direction, self.speed) = (direction, speed.clamp(-Self::FULL_SPEED, Self::FULL_SPEED));
    }

    /// Lets go of everything, ready for the next think. The view and the weapon stay.
    pub fn reset(&mut self) {
        let jumped = self.actions.contains(Actions::JUMP);
        *self = Self { view: self.view, weapon: self.weapon, ..Self::default() };
        self.actions.set(Actions::JUMPED, jumped);
    }

    fn tap(&mut self, action: Actions) {
        self.actions.set(action, !self.actions.contains(Actions::JUMPED));
    }
}
