//! What the configstrings say of the match.

use harena_sdk::graphics::Color;
use harena_sdk::ui::{self, configstring};
use harena_sdk::{ClientId, Info};
use harena_shared::configstring::{SERVER_INFO, player};
use harena_shared::{GameType, Team};

use crate::library::Character;
use crate::toolkit::theme;

/// Somebody in the match.
pub struct Player {
    pub id: ClientId,
    pub character: Character,
    pub team: Team,
    pub is_bot: bool,
}

impl Player {
    pub fn in_slot(id: ClientId) -> Option<Self> {
        let info = Info::parse(&configstring(player(id)));
        Some(Self {
            id,
            character: Character::new(info.get("n")?, info.get("model").unwrap_or("sarge")),
            team: Team::from_wire(info.integer("t")).unwrap_or_default(),
            is_bot: info.get("skill").is_some(),
        })
    }

    /// The one at this machine.
    pub fn own() -> Option<Self> {
        Self::in_slot(ui::own_client()?)
    }
}

pub fn players() -> Vec<Player> {
    (0..ClientId::COUNT as u8).map(ClientId).filter_map(Player::in_slot).collect()
}

pub fn rules() -> Info {
    Info::parse(&configstring(SERVER_INFO))
}

pub fn game_type() -> GameType {
    GameType(rules().integer("g_gametype"))
}

/// What a side is called, and its colour.
pub fn side(team: Team) -> (&'static str, Color) {
    match team {
        Team::Free => ("Playing", theme::ACCENT),
        Team::Red => ("Red", theme::RED),
        Team::Blue => ("Blue", theme::BLUE),
        Team::Spectator => ("Watching", theme::MUTED),
    }
}

/// What `team` and `addbot` call a side.
pub fn team_word(team: Team) -> &'static str {
    ["free", "red", "blue", "spectator"][team.wire() as usize]
}
