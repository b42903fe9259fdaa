//! Ways: the moves that lead from one area to another. Quake III calls them reachabilities.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{AreaId, Centis, Travel};

/// The velocity of a jump pad's throw that is at its highest after moving by `rise`, if there is one.
pub fn launch_velocity(rise: Vec3, gravity: f32) -> Option<Vec3> {
    let seconds = (2.0 * rise.z / gravity).sqrt();
    Some((rise / seconds).with_z(gravity * seconds)).filter(|velocity| velocity.is_finite())
}

/// A move from one area to another. It works in that direction only.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Way {
    /// The area that it leaves.
    pub from: AreaId,
    /// The area that it enters.
    pub to: AreaId,
    /// Where the traveller's origin is as the move begins.
    pub start: Vec3,
    /// Where it is when the move is over.
    pub end: Vec3,
    /// What the move costs, with a penalty for its risk. Getting to `start` is not included.
    pub time: Centis,
    /// How it is done.
    pub kind: WayKind,
    /// [`Travel::NOT_RED`] and [`Travel::NOT_BLUE`], if it is closed to those teams.
    pub teams: Travel,
}

impl Way {
    /// What a traveller must accept to take it, apart from what the area at its end needs.
    pub fn needs(&self) -> Travel {
        self.kind.needs() | self.teams
    }
}

/// How a way is taken.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum WayKind {
    /// On foot, steps included.
    Walk,
    /// On foot, ducked.
    Crouch,
    /// By jumping up onto something.
    BarrierJump,
    /// By jumping over a gap.
    Jump,
    /// By climbing.
    Ladder,
    /// By walking off a ledge.
    Ledge,
    /// By swimming.
    Swim,
    /// By climbing out of water.
    WaterJump,
    /// Through a teleporter.
    Teleport,
    /// Up on a lift.
    Lift {
        /// The lift's inline model.
        model: u16,
        /// How far it rises.
        height: f32,
    },
    /// On a rocket's blast.
    RocketJump,
    /// On the BFG's blast.
    BfgJump,
    /// With the grappling hook, which is fired at the way's end.
    Grapple,
    /// From a jump pad.
    JumpPad {
        /// The speed upwards at the launch.
        up: f32,
        /// The speed over the ground.
        forward: f32,
    },
    /// On a platform that moves to and fro.
    Bobber {
        /// The platform's inline model.
        model: u16,
        /// What it moves along.
        axis: Axis,
        /// Where on that axis the model's centre is when one gets on.
        board: f32,
        /// Where it is when one gets off.
        leave: f32,
    },
    /// By two jumps in quick succession.
    DoubleJump,
    /// By jumping off a slope.
    RampJump,
    /// By jumping faster than one can run.
    StrafeJump,
    /// A file marks it as out of use, or gives it a kind that is not known.
    Unusable,
}

impl WayKind {
    /// What files and old mods call it.
    pub fn number(self) -> i32 {
        self.number_and_needs().0
    }

    /// What a traveller must be able to do.
    pub fn needs(self) -> Travel {
        self.number_and_needs().1
    }

    /// The inline model that carries the traveller, if one does.
    pub fn model(self) -> Option<u16> {
        match self {
            Self::Lift { model, .. } | Self::Bobber { model, .. } => Some(model),
            _ => None,
        }
    }

    fn number_and_needs(self) -> (i32, Travel) {
        match self {
            Self::Unusable => (1, Travel::UNUSABLE),
            Self::Walk => (2, Travel::WALK),
            Self::Crouch => (3, Travel::CROUCH),
            Self::BarrierJump => (4, Travel::BARRIER_JUMP),
            Self::Jump => (5, Travel::JUMP),
            Self::Ladder => (6, Travel::LADDER),
            Self::Ledge => (7, Travel::LEDGE),
            Self::Swim => (8, Travel::SWIM),
            Self::WaterJump => (9, Travel::WATER_JUMP),
            Self::Teleport => (10, Travel::TELEPORT),
            Self::Lift { .. } => (11, Travel::LIFT),
            Self::RocketJump => (12, Travel::ROCKET_JUMP),
            Self::BfgJump => (13, Travel::BFG_JUMP),
            Self::Grapple => (14, Travel::GRAPPLE),
            Self::DoubleJump => (15, Travel::DOUBLE_JUMP),
            Self::RampJump => (16, Travel::RAMP_JUMP),
            Self::StrafeJump => (17, Travel::STRAFE_JUMP),
            Self::JumpPad { .. } => (18, Travel::JUMP_PAD),
            Self::Bobber { .. } => (19, Travel::BOBBER),
        }
    }
}

/// One of the world's axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    /// East and west.
    X,
    /// North and south.
    Y,
    /// Up and down.
    Z,
}

impl Axis {
    /// Its place in a vector.
    pub fn index(self) -> usize {
        self as usize
    }
}
