//! Places, and the routes between them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Contents;
use crate::bindings::{mirror, mirror_enum, mirror_flags, navigation};

/// How one leg of a route is travelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Way {
    /// On foot.
    Walk,
    /// Under something low.
    Crouch,
    /// With a jump up onto something.
    BarrierJump,
    /// With a jump over a gap.
    Jump,
    /// Up or down a ladder.
    Ladder,
    /// By walking off an edge.
    Ledge,
    /// Through a liquid.
    Swim,
    /// Out of a liquid, onto its bank.
    WaterJump,
    /// Through a teleporter.
    Teleport,
    /// On a lift.
    Lift,
    /// From a jump pad.
    JumpPad,
    /// On a bobbing platform.
    Platform,
    /// By the blast of its own rocket.
    RocketJump,
    /// By the blast of its own BFG.
    BfgJump,
    /// By the grappling hook.
    Grapple,
}

mirror_flags! {
    /// What a route may use and pass through.
    Travel(u32) = navigation::Travel {
        /// [`Way::Walk`].
        WALK,
        /// [`Way::Crouch`].
        CROUCH,
        /// [`Way::BarrierJump`].
        BARRIER_JUMP,
        /// [`Way::Jump`].
        JUMP,
        /// [`Way::Ladder`].
        LADDER,
        /// [`Way::Ledge`].
        LEDGE,
        /// [`Way::Swim`].
        SWIM,
        /// [`Way::WaterJump`].
        WATER_JUMP,
        /// [`Way::Teleport`].
        TELEPORT,
        /// [`Way::Lift`].
        LIFT,
        /// [`Way::JumpPad`].
        JUMP_PAD,
        /// [`Way::Platform`].
        PLATFORM,
        /// [`Way::RocketJump`].
        ROCKET_JUMP,
        /// [`Way::BfgJump`].
        BFG_JUMP,
        /// [`Way::Grapple`].
        GRAPPLE,
        /// Water.
        WATER,
        /// Slime.
        SLIME,
        /// Lava.
        LAVA,
        /// What the map's author has marked as not to be entered.
        DISCOURAGED,
        /// What the map's author has closed to the red team.
        NOT_FOR_RED,
        /// What is closed to the blue team.
        NOT_FOR_BLUE,
    }
}

impl Travel {
    /// What any player can do unarmed and unharmed.
    pub const PLAYER: Self = Self::all().difference(
        (Self::ROCKET_JUMP.union(Self::BFG_JUMP).union(Self::GRAPPLE))
            .union(Self::SLIME.union(Self::LAVA).union(Self::DISCOURAGED))
            .union(Self::NOT_FOR_RED.union(Self::NOT_FOR_BLUE)),
    );
}

/// A place to stand or swim, from which routes lead on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// Where a player's origin would be.
    pub origin: Vec3,
    /// The liquids there.
    pub liquids: Contents,
}

/// A part of a route. From its end, the start of the next is a straight walk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// How it is travelled.
    pub way: Way,
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
    /// The inline model of the lift or platform that it uses, or of the door that it leads into.
    pub mover: Option<u32>,
    /// The milliseconds from the start of the route to the end of this leg.
    pub time: u32,
}

/// A spot that lies on another route than the quickest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Detour {
    /// Where it is.
    pub origin: Vec3,
    /// The milliseconds to get there.
    pub time_there: u32,
    /// The milliseconds from there to the goal.
    pub time_on: u32,
}

mirror_enum!(
    Way = navigation::Way {
        Walk,
        Crouch,
        BarrierJump,
        Jump,
        Ladder,
        Ledge,
        Swim,
        WaterJump,
        Teleport,
        Lift,
        JumpPad,
        Platform,
        RocketJump,
        BfgJump,
        Grapple
    }
);
mirror!(Spot = navigation::Spot { origin, liquids });
mirror!(Leg = navigation::Leg { way, start, end, mover, time });
mirror!(Detour = navigation::Detour { origin, time_there, time_on });
