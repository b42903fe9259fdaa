//! A walker, and what it does in a step.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Way;
use crate::EntityId;
use crate::bindings::{mirror, mirror_enum, mirror_flags, navigation};

/// Somebody who moves as a player does. The default stands still, with a player's speed and the usual gravity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Walker {
    /// Its entity, which need not be a client's. Nothing collides with that.
    pub entity: EntityId,
    /// Where it is.
    pub origin: Vec3,
    /// Units a second.
    pub velocity: Vec3,
    /// The pitch, yaw and roll of its view.
    pub view: Vec3,
    /// What its body is doing.
    pub stance: Stance,
    /// The gravity that it feels, in units a second squared.
    pub gravity: f32,
    /// Its full speed on the ground. Routes have jumps that need a player's, which is 320.
    pub speed: f32,
    /// The level time.
    pub time: i32,
    /// The milliseconds until its next step.
    pub interval: u16,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            entity: EntityId::NONE,
            origin: Vec3::ZERO,
            velocity: Vec3::ZERO,
            view: Vec3::ZERO,
            stance: Stance::ON_GROUND,
            gravity: 800.0,
            speed: 320.0,
            time: 0,
            interval: 100,
        }
    }
}

mirror_flags! {
    /// What a walker's body is doing.
    Stance(u8) = navigation::Stance {
        /// It stands on something.
        ON_GROUND,
        /// It is crouched.
        CROUCHED,
        /// It is being thrown out of the water.
        WATER_JUMPING,
        /// It has come out of a teleporter, and cannot steer yet.
        TELEPORTED,
        /// Its grappling hook pulls it.
        GRAPPLED,
    }
}

/// What a walker does with its legs.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Stride {
    /// Which way it goes, in the map's axes. The length, from 0 to 1, is the part of its full speed.
    pub heading: Vec3,
    /// It jumps, or swims or climbs up.
    pub jump: bool,
    /// It crouches, or swims down.
    pub crouch: bool,
}

/// Something to keep clear of, such as a grenade.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    /// Where it is.
    pub origin: Vec3,
    /// How far to keep from it.
    pub radius: f32,
}

/// How a walker is getting on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Progress {
    /// It is on its way.
    #[default]
    Moving,
    /// Its box touches the goal, or the spot that stands for it. The stride leads nearer still.
    Arrived,
    /// It waits for a lift or a platform.
    Waiting,
    /// Every way on leads past a hazard.
    HeldBack,
    /// The map has no navigation, or none yet.
    NotReady,
    /// The walker is nowhere that routes lead from.
    OffTheMap,
    /// The goal is nowhere near a place to stand or swim.
    NoGoal,
    /// No route that it may take leads to the goal, or it has tried each in vain.
    NoRoute,
    /// The step that it wishes for would end in a long fall, in lava or slime, or against a wall.
    Unsafe,
}

impl Progress {
    /// Whether no step could be found, for a reason that waiting for a lift or a hazard will not mend.
    pub fn has_failed(self) -> bool {
        !matches!(self, Self::Moving | Self::Arrived | Self::Waiting | Self::HeldBack)
    }
}

/// What a walker is to do until its next step.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Step {
    /// How it is getting on.
    pub progress: Progress,
    /// What its legs do.
    pub stride: Stride,
    /// The leg that it is on. For a rocket jump, a BFG jump or the grapple it must take up that weapon.
    pub way: Option<Way>,
    /// It fires that weapon.
    pub attack: bool,
    /// The angles that it must face, as on a ladder or under water. Without them it may look where it likes.
    pub view: Option<Vec3>,
    /// A point further along the route, to look at when there is nothing better.
    pub ahead: Option<Vec3>,
    /// The door, player or other entity that is in its way.
    pub obstacle: Option<EntityId>,
}

mirror_flags! {
    /// What can happen to a moving body.
    Incidents(u8) = navigation::Incidents {
        /// It is on the ground, as at the end of a fall.
        LANDING,
        /// It comes down hard enough to be hurt.
        HARD_LANDING,
        /// It is off the ground.
        TAKE_OFF,
        /// It enters water.
        WATER,
        /// It enters slime.
        SLIME,
        /// It enters lava.
        LAVA,
        /// It touches a jump pad.
        JUMP_PAD,
        /// It touches a teleporter.
        TELEPORTER,
    }
}

/// Where a body gets to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Forecast {
    /// Where it is then.
    pub origin: Vec3,
    /// Its velocity then.
    pub velocity: Vec3,
    /// How many milliseconds that takes.
    pub time: u32,
    /// What has ended the forecast early, if anything.
    pub incidents: Incidents,
}

mirror!(
    Walker = navigation::Walker { entity, origin, velocity, view, stance, gravity, speed, time, interval }
);
mirror!(Stride = navigation::Stride { heading, jump, crouch });
mirror!(Hazard = navigation::Hazard { origin, radius });
mirror_enum!(
    Progress = navigation::Progress {
        Moving,
        Arrived,
        Waiting,
        HeldBack,
        NotReady,
        OffTheMap,
        NoGoal,
        NoRoute,
        Unsafe
    }
);
mirror!(Step = navigation::Step { progress, stride, way, attack, view, ahead, obstacle });
mirror!(Forecast = navigation::Forecast { origin, velocity, time, incidents });
