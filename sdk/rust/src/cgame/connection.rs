//! What the server has sent, and what is sent to it.

use serde::{Deserialize, Serialize};

use crate::bindings::{Mirror, connection, mirror};
use crate::console::Args;
use crate::words::{ENTITY, Words};
use crate::{EntityState, PlayerState, UserCommand};

/// The match at one moment, as far as this client can see it.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Snapshot {
    /// The level time it shows.
    pub server_time: i32,
    /// The round trip when it arrived, in milliseconds.
    pub ping: i32,
    /// Flips when the level restarts or changes, so that nothing is interpolated across that.
    pub restart_parity: bool,
    /// The last server command sent before it. Pass it to [`server_commands`] when this is shown.
    pub command_sequence: i32,
    /// A set bit for each area that closed doors hide, for a [`View`](crate::graphics::View).
    pub hidden_areas: [u8; 32],
    /// This client's player, or the one it follows.
    pub player: PlayerState,
    /// The other entities, by rising number.
    pub entities: Vec<EntityState>,
}

mirror!(
    Snapshot = connection::Snapshot {
        server_time,
        ping,
        restart_parity,
        command_sequence,
        hidden_areas,
        player,
        entities
    }
);

/// A reliable message from the server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServerCommand {
    /// This configstring has changed.
    Configstring(u16),
    /// A command from the game, or `map_restart`.
    Words(Args),
}

/// The oldest snapshot not yet taken. The engine keeps 32.
pub fn next_snapshot() -> Option<Snapshot> {
    let (snapshot, words) = connection::next_packed_snapshot()?;
    Some(Snapshot {
        entities: words.as_chunks::<ENTITY>().0.iter().map(Words::unpack).collect(),
        ..Mirror::lift(snapshot)
    })
}

/// The server commands not yet taken, up to and including number `sequence`. Configstrings change as they
/// are taken, so that they match the snapshot on show.
pub fn server_commands(sequence: i32) -> Vec<ServerCommand> {
    let lift = |command| match command {
        connection::ServerCommand::Configstring(index) => ServerCommand::Configstring(index),
        connection::ServerCommand::Words(words) => ServerCommand::Words(Args(words)),
    };
    connection::server_commands(sequence).into_iter().map(lift).collect()
}

/// One of the 1,024 strings that the game shares with all clients.
pub fn configstring(index: u16) -> String {
    connection::configstring(index)
}

/// This client's user commands later than level time `after`, oldest first. The engine keeps 64.
pub fn user_commands(after: i32) -> Vec<UserCommand> {
    Mirror::lift(connection::user_commands(after))
}

/// Sets the weapon of later user commands, and a factor on mouse sensitivity, as for zooming.
pub fn set_input(weapon: u8, sensitivity: f32) {
    connection::set_input(weapon, sensitivity);
}

/// Sends a reliable command to the game.
pub fn send_command(text: &str) {
    connection::send_command(text);
}

/// Whether the match is a demo. No user command moves its player, so there is nothing to predict.
pub fn is_demo() -> bool {
    connection::is_demo()
}
