//! Matches that are played in rounds, which the dead sit out.

use harena_shared::Team;
use serde::{Deserialize, Serialize};

use crate::World;

/// The round that is being played, or comes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// Which, from 1.
    pub number: i32,
    /// How far it has come.
    pub stage: Stage,
    /// When the fighting begins or began.
    pub starts_at: i32,
    /// In a round where only one team may take the flag, that team.
    pub attackers: Option<Team>,
}

/// How far a round has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// It lacks players, or the match is warming up. Those present play for nothing.
    Waiting,
    /// The last round is over, and its survivors still stand.
    Break,
    /// Everybody has spawned, and weapons are locked.
    Lineup,
    /// It is being fought.
    Live,
}

/// Whether objectives are in play. In a match without rounds they always are.
pub fn is_live(world: &World) -> bool {
    world.level.round.is_none_or(|round| round.stage == Stage::Live)
}

/// The only team that may take the flag in this round, if only one may.
pub fn attackers(world: &World) -> Option<Team> {
    world.level.round?.attackers
}
