//! A scripted player: what it holds down, and what it has been told.

use std::collections::BTreeMap;

use harena_sdk::glam::Vec3;
use harena_sdk::{ClientId, EntityState, PlayerState, UserCommand};
use harena_shared::{Buttons, Persistant, PlayerStateExt, Stat, angles};

use crate::messages::View;

/// A scripted player. It knows what a real client would: its latest snapshot, and what it has been told.
#[derive(Debug, Clone, Default)]
pub struct Player {
    /// What it holds down, until that is changed. The time is filled in.
    pub input: UserCommand,
    /// Whether it has neither left nor been dropped. Afterwards `state` and `entities` stay as they were,
    /// and asking for its origin, health, armour or score panics.
    pub is_connected: bool,
    /// Its slot.
    pub client: ClientId,
    /// Its own state.
    pub state: PlayerState,
    /// The entities that it can see.
    pub entities: Vec<EntityState>,
    /// Every reliable command so far, such as `print "..."`, but for configstrings.
    pub messages: Vec<String>,
    pub(crate) time: i32,
    configstrings: BTreeMap<usize, String>,
}

impl Player {
    /// Where it is.
    #[track_caller]
    pub fn origin(&self) -> Vec3 {
        self.present().origin
    }

    /// Its health, which is 0 or less while it is dead.
    #[track_caller]
    pub fn health(&self) -> i32 {
        self.present().health()
    }

    /// Its armour.
    #[track_caller]
    pub fn armor(&self) -> i32 {
        self.present().stat(Stat::ARMOR)
    }

    /// Its score.
    #[track_caller]
    pub fn score(&self) -> i32 {
        self.present().persistant(Persistant::SCORE)
    }

    /// Whether any message so far holds `text`.
    pub fn was_told(&self, text: &str) -> bool {
        self.messages.iter().any(|message| message.contains(text))
    }

    /// One of the strings that the game shares with all clients.
    pub fn configstring(&self, index: u16) -> &str {
        self.configstrings.get(&index.into()).map_or("", String::as_str)
    }

    /// Turns to face `point`.
    pub fn aim_at(&mut self, point: Vec3) {
        let wanted = angles::from_vector(point - self.state.eye());
        self.input.angles =
            [0, 1, 2].map(|axis| (angles::to_short(wanted[axis]) - self.state.delta_angles[axis]) & 0xFFFF);
    }

    /// Holds these buttons down, and lets go of the others.
    pub fn hold(&mut self, buttons: Buttons) {
        self.input.buttons = buttons.bits();
    }

    pub(crate) fn learn(&mut self, view: View<PlayerState, EntityState>) {
        (self.client, self.time) = (ClientId(view.client), view.time);
        (self.state, self.entities) = (view.state, view.entities);
        self.is_connected = view.is_connected;
        self.messages.extend(view.messages);
        if let Some(configstrings) = view.configstrings {
            self.configstrings = configstrings.into_iter().collect();
        }
    }

    #[track_caller]
    fn present(&self) -> &PlayerState {
        let last_word = self.messages.last().map_or("nothing", String::as_str);
        assert!(self.is_connected, "the player is no longer connected, and was last told: {last_word}");
        &self.state
    }
}
