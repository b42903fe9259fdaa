//! Everything known of a match. It holds no ids of the engine's, so it can be saved.

use harena_sdk::{ClientId, EntityId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{MoveFlags, MoveKind, Random, Team};
use serde::{Deserialize, Serialize};

use crate::entities::Entities;
use crate::hud::Notices;
use crate::prediction::Prediction;
use crate::view::{Camera, Jolts};
use crate::weapons::Selection;
use crate::{Announcer, Objectives, Scores, ServerInfo, Squad, Timeline};

/// What this client knows of the match, and remembers from frame to frame.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Match {
    /// This client's own slot, even while it follows another player.
    pub client: ClientId,
    /// The match is a recording, so no input reaches it.
    pub demo: bool,
    /// The level time being drawn.
    pub time: i32,
    /// That of the frame before.
    pub previous_time: i32,
    /// What the configstrings say.
    pub server: ServerInfo,
    /// What the game has said of rounds and points.
    pub objectives: Objectives,
    /// The snapshots on either side of `time`.
    pub timeline: Timeline,
    /// Each entity's state and place.
    pub entities: Entities,
    /// The player whose eyes are used, as predicted for this frame.
    pub player: PlayerState,
    /// That of the frame before.
    pub previous_player: PlayerState,
    /// Where the view is.
    pub camera: Camera,
    /// What has shaken the view lately.
    pub jolts: Jolts,
    /// The weapon that the player asks for.
    pub selection: Selection,
    /// What the HUD has been asked to show.
    pub notices: Notices,
    /// The latest scoreboard.
    pub scores: Scores,
    /// The teammates, and their orders.
    pub squad: Squad,
    /// What the announcer has said, and is yet to.
    pub announcer: Announcer,
    /// For looks and sounds only.
    pub random: Random,
    pub(crate) prediction: Prediction,
}

impl Match {
    pub(crate) fn new(client: ClientId, server: ServerInfo) -> Self {
        Self { client, server, ..Self::default() }
    }

    /// Milliseconds since the frame before, and no more than a second.
    pub fn frame_time(&self) -> i32 {
        self.time.wrapping_sub(self.previous_time).clamp(0, 1000)
    }

    /// Whether `entity` is the player whose eyes are used.
    pub fn is_viewer(&self, entity: EntityId) -> bool {
        entity == self.player.entity()
    }

    /// Whether the match is over and the final scores are on show.
    pub fn in_intermission(&self) -> bool {
        matches!(self.player.move_kind(), MoveKind::Intermission | MoveKind::Podium)
    }

    /// Whether the view is that of a player in the match, living or dead.
    pub fn is_playing(&self) -> bool {
        self.player.team() != Team::Spectator
            && self.player.move_kind() != MoveKind::Spectator
            && !self.in_intermission()
    }

    /// Whether the view is that of another client's player.
    pub fn is_following(&self) -> bool {
        self.player.move_flags().contains(MoveFlags::FOLLOW)
    }

    /// Whether this client's input moves the player whose eyes are used.
    pub fn is_in_control(&self) -> bool {
        !self.demo && !self.is_following()
    }
}

#[cfg(test)]
mod tests {
    use harena_sdk::EntityState;
    use harena_sdk::cgame::connection::Snapshot;
    use harena_shared::configstring;

    use super::*;

    #[test]
    fn a_match_survives_being_saved() {
        let mut state = Match::new(ClientId(3), ServerInfo::default());
        state.server.read(configstring::player(ClientId(3)), r"n\Ana\model\major/daemia");
        let entities = vec![EntityState { number: EntityId(70), model: 5, ..EntityState::default() }];
        state
            .timeline
            .queue(Snapshot { server_time: 50, entities, ..Snapshot::default() }, &mut state.entities);
        state.timeline.advance(&mut state.entities);
        state.notices.center_print("Fight", 50);
        state.announcer.say("sound/feedback/fight.wav");

        let saved = postcard::to_stdvec(&state).unwrap();
        assert!(postcard::from_bytes::<Match>(&saved).unwrap() == state);
    }
}
