//! What each configstring holds.

use std::ops::Range;

use harena_sdk::ClientId;

/// The cvars flagged as serverinfo, as an info string.
pub const SERVER_INFO: u16 = 0;
/// The cvars flagged as systeminfo, as an info string.
pub const SYSTEM_INFO: u16 = 1;
/// The map's music: an introduction, then a loop.
pub const MUSIC: u16 = 2;
/// The map's long name.
pub const MESSAGE: u16 = 3;
/// The message of the day.
pub const MOTD: u16 = 4;
/// The level time at which the warm-up ends; -1 while it waits for players.
pub const WARMUP: u16 = 5;
/// The best score, or the red team's.
pub const SCORES1: u16 = 6;
/// The second best score, or the blue team's.
pub const SCORES2: u16 = 7;
/// When the running vote began.
pub const VOTE_TIME: u16 = 8;
/// What it is about.
pub const VOTE_STRING: u16 = 9;
/// The votes for it.
pub const VOTE_YES: u16 = 10;
/// The votes against it.
pub const VOTE_NO: u16 = 11;
/// When the red team's vote began. Each team vote string is followed by the blue team's.
pub const TEAM_VOTE_TIME: u16 = 12;
/// What it is about.
pub const TEAM_VOTE_STRING: u16 = 14;
/// The votes for it.
pub const TEAM_VOTE_YES: u16 = 16;
/// The votes against it.
pub const TEAM_VOTE_NO: u16 = 18;
/// The game's [version](crate::GAME_VERSION).
pub const GAME_VERSION: u16 = 20;
/// The level time at which the match began.
pub const LEVEL_START_TIME: u16 = 21;
/// `1` once a limit is hit.
pub const INTERMISSION: u16 = 22;
/// A digit for the state of each flag.
pub const FLAG_STATUS: u16 = 23;
/// The shaders that the map has swapped for others.
pub const SHADER_STATE: u16 = 24;
/// Text for debugging bots.
pub const BOT_INFO: u16 = 25;
/// A `0` or `1` for each item number: whether the match uses it.
pub const ITEMS: u16 = 27;

/// Model names, by an entity's `model`. The first stays empty.
pub const MODELS: Range<u16> = 32..288;
/// Sound names, by an event's argument or `loop_sound`. The first stays empty.
pub const SOUNDS: Range<u16> = 288..544;
/// An info string for each client; empty for a free slot.
pub const PLAYERS: Range<u16> = 544..608;
/// The names of places on the map.
pub const LOCATIONS: Range<u16> = 608..672;
/// Left to mods, for what every client must know.
pub const FREE: Range<u16> = 768..1024;

/// In [`MODELS`], what follows this is a player's `model/skin` and not a file.
pub const COSTUME_MARK: char = '@';

/// The configstring that describes `client`.
pub fn player(client: ClientId) -> u16 {
    PLAYERS.start + u16::from(client.0)
}

/// The client that configstring `index` describes, if any.
pub fn player_at(index: u16) -> Option<ClientId> {
    PLAYERS.contains(&index).then(|| ClientId((index - PLAYERS.start) as u8))
}
