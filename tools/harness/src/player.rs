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
    pub fn origin(&self) -> Vec3 {
        self.state.origin
    }

    /// Its health, which is 0 or less while it is dead.
    pub fn health(&self) -> i32 {
        self.state.health()
    }

    /// Its armour.
    pub fn armor(&self) -> i32 {
        self.state.stat(Stat::ARMOR)
    }

    /// Its score.
    pub fn score(&self) -> i32 {
        self.state.persistant(Persistant::SCORE)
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
        self.messages.extend(view.messages);
        if let Some(configstrings) = view.configstrings {
            self.configstrings = configstrings.into_iter().collect();
        }
    }
}
