//! The animations of a player model.

use crate::sets::closed_set;

/// Flips in `legs_anim` and `torso_anim` at each start, so that a repeat can be seen.
const TOGGLE: i32 = 128;

closed_set! {
    /// An animation. Those numbered below 31 are the rows of `animation.cfg`.
    Animation {
        Death1 = 0, "The first way to fall.";
        Dead1 = 1, "Lying after it.";
        Death2 = 2, "The second way to fall.";
        Dead2 = 3, "Lying after it.";
        Death3 = 4, "The third way to fall.";
        Dead3 = 5, "Lying after it.";
        TorsoGesture = 6, "Taunting.";
        TorsoAttack = 7, "Firing a gun.";
        TorsoAttack2 = 8, "Striking with the gauntlet.";
        TorsoDrop = 9, "Lowering a weapon.";
        TorsoRaise = 10, "Raising a weapon.";
        TorsoStand = 11, "Holding a gun.";
        TorsoStand2 = 12, "Holding the gauntlet.";
        LegsWalkCrouched = 13, "Moving while crouched.";
        LegsWalk = 14, "Walking.";
        LegsRun = 15, "Running.";
        LegsBack = 16, "Running backwards.";
        LegsSwim = 17, "Swimming.";
        LegsJump = 18, "Jumping.";
        LegsLand = 19, "Landing.";
        LegsJumpBack = 20, "Jumping backwards.";
        LegsLandBack = 21, "Landing from that.";
        LegsIdle = 22, "Standing.";
        LegsIdleCrouched = 23, "Crouching.";
        LegsTurn = 24, "Turning on the spot.";
        TorsoGetFlag = 25, "Signalling to get the flag.";
        TorsoGuardBase = 26, "Signalling to guard the base.";
        TorsoPatrol = 27, "Signalling to patrol.";
        TorsoFollowMe = 28, "Signalling to follow.";
        TorsoAffirmative = 29, "Signalling yes.";
        TorsoNegative = 30, "Signalling no.";
        LegsBackCrouched = 32, "Moving while crouched, played in reverse.";
        LegsBackWalk = 33, "Walking, played in reverse.";
        FlagRun = 34, "A flag streaming behind its carrier.";
        FlagStand = 35, "A flag hanging.";
        FlagStandToRun = 36, "A flag between the two.";
    }
}

impl Animation {
    /// One more than the highest number.
    pub const COUNT: usize = 37;

    /// The animation that a `legs_anim` or `torso_anim` field holds.
    pub fn from_field(field: i32) -> Option<Self> {
        Self::from_wire(field & !TOGGLE)
    }

    /// Starts this animation in a `legs_anim` or `torso_anim` field, even if it is already playing.
    pub fn start(self, field: &mut i32) {
        *field = (!*field & TOGGLE) | self.wire();
    }
}
