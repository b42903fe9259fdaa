//! What a walker tells its game after a step.

use glam::Vec3;
use harena_navigation::{WayId, WayKind};

/// How a step towards a destination went, and what the walker needs from the game.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Progress {
    /// Why the destination is best given up.
    pub failure: Option<Failure>,
    /// The entity that is in the way, such as a door to be opened.
    pub obstacle: Option<Obstacle>,
    /// The way being taken. There is none in the destination's own area.
    pub way: Option<WayId>,
    /// How the walker is travelling.
    pub travel: Option<WayKind>,
    /// What it is waiting for.
    pub waiting: Option<Platform>,
    /// What is carrying it.
    pub riding: Option<Platform>,
    /// Whether a spot to avoid lies on the best route.
    pub deterred: bool,
    /// Where it is heading: a unit vector, or zero.
    pub direction: Vec3,
    /// Where it has to look.
    pub look: Option<Look>,
    /// What it has to hold.
    pub tool: Option<Tool>,
    /// Whether it has just thrown the grappling hook, or just let go of it.
    pub hook: Option<bool>,
}

/// Why a walker cannot go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// No allowed ways lead there.
    NoRoute,
    /// It is in no area, and near none.
    OffTheMap,
    /// Something is between it and where the hook should hold.
    HookObstructed,
}

/// An entity that a walker is up against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Obstacle {
    /// Its number.
    pub entity: u16,
    /// Whether the walker is stranded on top of it.
    pub underfoot: bool,
}

/// A mover that carries walkers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    /// It rises when stood on.
    Lift,
    /// It swings to and fro.
    Bobber,
}

/// A view that movement depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    /// Pitch, yaw and roll in degrees.
    pub angles: Vec3,
    /// How much it matters.
    pub need: Need,
}

/// How much a [`Look`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// Swimming goes better with it.
    Swimming,
    /// The move waits for it.
    Turn,
    /// The move waits for it, and it is already in the input.
    Snap,
}

/// A weapon used for travel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    /// For a rocket jump.
    RocketLauncher,
    /// For a BFG jump.
    Bfg,
    /// The grappling hook.
    Grapple,
}

impl Look {
    pub(super) fn along(direction: Vec3, need: Need) -> Self {
        let pitch = -direction.z.atan2(direction.truncate().length()).to_degrees();
        let yaw = direction.y.atan2(direction.x).to_degrees().rem_euclid(360.0);
        Self { angles: Vec3::new(pitch, yaw, 0.0), need }
    }

    /// By how many degrees `view` is off, in pitch and in yaw.
    pub(super) fn error(&self, view: Vec3) -> [f32; 2] {
        [0, 1].map(|axis| ((self.angles[axis] - view[axis] + 180.0).rem_euclid(360.0) - 180.0).abs())
    }
}

impl Progress {
    /// The first six words of an old mod's `bot_moveresult_t`: whether it failed, the cause, whether it is
    /// blocked, by what, the travel type, and the flags.
    pub fn legacy_words(&self) -> [i32; 6] {
        let off_the_map = self.failure == Some(Failure::OffTheMap);
        let cause = match (self.failure, self.waiting) {
            (Some(Failure::OffTheMap), _) => 8,
            (Some(Failure::HookObstructed), _) => 4,
            (_, Some(Platform::Bobber)) => 2,
            (_, Some(Platform::Lift)) => 1,
            _ => 0,
        };
        let need = self.look.map(|look| look.need);
        let flags = [
            need == Some(Need::Turn),
            need == Some(Need::Swimming),
            self.waiting.is_some(),
            need == Some(Need::Snap),
            self.tool.is_some(),
            self.obstacle.is_some_and(|obstacle| obstacle.underfoot),
            self.riding == Some(Platform::Bobber),
            self.riding == Some(Platform::Lift),
            self.deterred,
        ];
        [
            self.failure.is_some().into(),
            cause,
            (self.obstacle.is_some() || off_the_map).into(),
            self.obstacle.map_or(0, |obstacle| obstacle.entity.into()),
            self.travel.map_or(0, |kind| kind.number()),
            (0..).zip(flags).map(|(bit, set)| i32::from(set) << bit).sum(),
        ]
    }
}
