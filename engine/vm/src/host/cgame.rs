//! The client, as a cgame sees it.

use harena_collision::CollisionMap;
use harena_common::Common;
use harena_protocol::{Snapshot, UserCommand};

use super::{Checked, MediaHost};

/// A reliable message from the server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServerCommand {
    /// This configstring has changed.
    Configstring(u16),
    /// A command from the game.
    Words(Vec<String>),
}

/// The client, as a cgame sees it.
pub trait CgameHost: MediaHost {
    /// The loaded map.
    fn map(&self) -> Checked<&CollisionMap>;
    /// The oldest snapshot not yet taken, and the ping when it arrived.
    fn next_snapshot(&mut self) -> Option<(Snapshot, i32)>;
    /// Takes the next server command, unless its number is past `sequence`.
    fn next_server_command(&mut self, common: &mut Common, sequence: i32) -> Option<ServerCommand>;
    /// A configstring, by an index that is in range.
    fn configstring(&self, index: usize) -> &str;
    /// The latest user commands, oldest first.
    fn user_commands(&self) -> &[UserCommand];
    /// Sets the weapon of later user commands, and a factor on mouse sensitivity.
    fn set_input(&mut self, weapon: u8, sensitivity: f32);
    /// Sends a reliable command to the server.
    fn send_command(&mut self, common: &mut Common, text: &str);
}
