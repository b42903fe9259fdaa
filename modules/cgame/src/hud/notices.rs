//! What the HUD has been asked to show, and what it notes for itself from frame to frame.

use std::collections::VecDeque;

use harena_sdk::{ClientId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Item, Persistant, Powerup};
use serde::{Deserialize, Serialize};

use crate::weapons::Supply;
use crate::{Stopwatch, world};

/// Milliseconds that a player stays the target after leaving the crosshair.
pub(super) const TARGET_TIME: i32 = 1000;

/// Milliseconds that a medal shows for, and that it has before the next takes its place.
pub(super) const MEDAL_TIME: i32 = 3000;
const MEDAL_TURN: i32 = 1500;

/// The most medals that wait their turn, and the most lines of team chat that are kept.
const MOST_MEDALS: usize = 10;
pub(super) const MOST_CHAT_LINES: usize = 8;

/// How a message in the middle of the screen is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Emphasis {
    /// As the game's messages are.
    #[default]
    Plain,
    /// At the size that `cg_fragmsgsize` asks for.
    Frag,
    /// In the largest letters.
    Shout,
}

/// What the HUD has been asked to show.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Notices {
    /// The last item picked up.
    pub pickup: (Item, Stopwatch),
    /// The last powerup that was picked up or did its work.
    pub powerup: Option<(Powerup, Stopwatch)>,
    /// The picture of a medal just earned, and how many of them the player has. It then waits its turn.
    pub medal: Option<(String, i32, Stopwatch)>,
    /// The last player under the crosshair.
    pub target: (ClientId, Stopwatch),
    /// Whether anything has hurt the player yet.
    pub was_hurt: bool,
    /// Who killed the player, until the next life.
    pub killer: Option<ClientId>,
    /// The level time from which the dead player may respawn.
    pub respawn_time: i32,
    /// How much ammunition is left.
    pub supply: Supply,
    pub(super) message: (String, Emphasis, Stopwatch),
    /// The first is on show.
    pub(super) medals: VecDeque<(String, i32, Stopwatch)>,
    pub(super) team_chat: VecDeque<(String, Stopwatch)>,
    /// The last blow, and where it came from: -1 is the left, and 1 the right.
    pub(super) hurt: (Stopwatch, f32),
    /// When a mine stuck to the player, if one still does.
    pub(super) mined: Option<Stopwatch>,
}

impl Notices {
    /// Shows `message` in the middle of the screen for a while.
    pub fn center_print(&mut self, message: &str, now: i32) {
        self.announce(message, Emphasis::Plain, now);
    }

    /// The same, set as `emphasis` says.
    pub fn announce(&mut self, message: &str, emphasis: Emphasis, now: i32) {
        let message = message.replace(|character| character < ' ' && character != '\n', "");
        self.message = (message, emphasis, Stopwatch::at(now));
    }

    /// Whom the player aims at, or did a moment ago.
    pub fn crosshair_player(&self, now: i32) -> Option<ClientId> {
        self.target.1.within(now, TARGET_TIME).then_some(self.target.0)
    }

    /// Who last hurt `player`.
    pub fn last_attacker(&self, player: &PlayerState) -> Option<ClientId> {
        // Until the first hit, the slot names client 0.
        world::client(player.persistant(Persistant::ATTACKER)).filter(|_| self.was_hurt)
    }

    pub(crate) fn add_team_chat(&mut self, line: &str, now: i32) {
        if self.team_chat.len() == MOST_CHAT_LINES {
            self.team_chat.pop_front();
        }
        self.team_chat.push_back((line.to_owned(), Stopwatch::at(now)));
    }

    /// Notes what has happened to the viewer since the frame before, and moves the medals along.
    pub(super) fn observe(&mut self, old: &PlayerState, new: &PlayerState, now: i32) {
        if old.client != new.client {
            self.hurt = Default::default();
            self.medals.clear();
        } else if new.damage_event != old.damage_event && new.damage_count != 0 {
            let bearing = new.damage_yaw as f32 * 360.0 / 255.0 - new.view_angles.y;
            self.hurt = (Stopwatch::at(now), bearing.to_radians().sin());
        }
        self.mined =
            new.flags().contains(EntityFlags::TICKING).then(|| self.mined.unwrap_or(Stopwatch::at(now)));

        self.medals.extend(self.medal.take());
        self.medals.truncate(MOST_MEDALS);
        let turn = if self.medals.len() > 1 { MEDAL_TURN } else { MEDAL_TIME };
        if self.medals.front().is_some_and(|medal| !medal.2.within(now, turn)) {
            self.medals.pop_front();
            self.medals.iter_mut().take(1).for_each(|next| next.2 = Stopwatch::at(now));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn medals_take_turns() {
        let (mut notices, player) = (Notices::default(), PlayerState::default());
        let shown = [(0, "a"), (100, "b"), (1500, ""), (4400, ""), (4500, "")].map(|(now, earned)| {
            notices.medal = (!earned.is_empty()).then(|| (earned.to_owned(), 1, Stopwatch::at(now)));
            notices.observe(&player, &player, now);
            notices.medals.front().map_or(String::new(), |medal| medal.0.clone())
        });
        assert_eq!(shown, ["a", "a", "b", "b", ""]);
    }
}
