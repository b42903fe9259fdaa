//! What a traveller can do and will put up with, and how long travel takes.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

/// A length of time in hundredths of a second. Sums stop at the largest value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Centis(pub u32);

impl Centis {
    /// The same in milliseconds.
    pub fn millis(self) -> u32 {
        self.0.saturating_mul(10)
    }

    /// The same in seconds.
    pub fn seconds(self) -> f32 {
        self.0 as f32 / 100.0
    }
}

impl Add for Centis {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Centis {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Centis {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self(0), Add::add)
    }
}

bitflags! {
    /// Kinds of way and of area. A route uses only those that its traveller accepts. The bits are those
    /// that old mods pass.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Travel: u32 {
        /// Ways that nobody knows how to take.
        const UNUSABLE = 1;
        /// Walking.
        const WALK = 1 << 1;
        /// Walking ducked.
        const CROUCH = 1 << 2;
        /// Jumping up onto something.
        const BARRIER_JUMP = 1 << 3;
        /// Jumping over a gap.
        const JUMP = 1 << 4;
        /// Climbing.
        const LADDER = 1 << 5;
        /// Walking off a ledge.
        const LEDGE = 1 << 7;
        /// Swimming.
        const SWIM = 1 << 8;
        /// Climbing out of water.
        const WATER_JUMP = 1 << 9;
        /// Teleporters.
        const TELEPORT = 1 << 10;
        /// Lifts.
        const LIFT = 1 << 11;
        /// Jumping on a rocket's blast.
        const ROCKET_JUMP = 1 << 12;
        /// Jumping on the BFG's blast.
        const BFG_JUMP = 1 << 13;
        /// The grappling hook.
        const GRAPPLE = 1 << 14;
        /// Two jumps in quick succession.
        const DOUBLE_JUMP = 1 << 15;
        /// Jumping off a slope.
        const RAMP_JUMP = 1 << 16;
        /// Jumping faster than one can run.
        const STRAFE_JUMP = 1 << 17;
        /// Jump pads.
        const JUMP_PAD = 1 << 18;
        /// Dry areas.
        const AIR = 1 << 19;
        /// Areas of water.
        const WATER = 1 << 20;
        /// Areas of slime.
        const SLIME = 1 << 21;
        /// Areas of lava.
        const LAVA = 1 << 22;
        /// Areas that the map's author wants bots kept out of.
        const DO_NOT_ENTER = 1 << 23;
        /// Platforms that move to and fro.
        const BOBBER = 1 << 24;
        /// Flying, for which no map has ways.
        const FLIGHT = 1 << 25;
        /// Floors that are not always there.
        const BRIDGE = 1 << 26;
        /// What is closed to the red team.
        const NOT_RED = 1 << 27;
        /// What is closed to the blue team.
        const NOT_BLUE = 1 << 28;
    }
}

impl Travel {
    /// What a player can do with no weapon and no harm.
    pub const DEFAULT: Self = Self::WALK
        .union(Self::CROUCH)
        .union(Self::BARRIER_JUMP)
        .union(Self::JUMP)
        .union(Self::LADDER)
        .union(Self::LEDGE)
        .union(Self::SWIM)
        .union(Self::WATER_JUMP)
        .union(Self::TELEPORT)
        .union(Self::LIFT)
        .union(Self::JUMP_PAD)
        .union(Self::BOBBER)
        .union(Self::AIR)
        .union(Self::WATER);
}
