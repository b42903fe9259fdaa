//! The client, as a ui sees it.

use std::time::Duration;

use harena_browser::Browser;

use super::{KeyHost, MediaHost};

/// The steps from the menu to a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// There is no server.
    Disconnected,
    /// The server has not yet sent its map, or files that it needs are being fetched.
    Connecting,
    /// The map and cgame are loading, or the first snapshot has not come.
    Loading,
    /// In a match.
    Playing,
}

/// What a client that is [`Phase::Connecting`] waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Awaited {
    /// The address that goes with the server's name.
    #[default]
    Address,
    /// The server's first answer.
    Challenge,
    /// A slot.
    Admission,
    /// The map, or the files that it needs.
    Gamestate,
}

/// How far the client has come in joining a server.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Joining {
    /// What it waits for.
    pub awaited: Awaited,
    /// How often it has asked for that.
    pub attempts: u32,
    /// The last thing that the server said, such as that it is full.
    pub message: String,
    /// The file that is arriving.
    pub download: Option<Download>,
}

/// A file on its way from a server.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Download {
    /// Its name, such as `baseoa/pit.pk3`.
    pub name: String,
    /// How many bytes have come.
    pub received: u64,
    /// How many there are, once that is known.
    pub size: Option<u64>,
    /// How long ago it was asked for.
    pub elapsed: Duration,
    /// How many files come after it.
    pub files_left: u32,
}

/// The client, as a ui sees it.
pub trait UiHost: MediaHost + KeyHost {
    /// The time that menus are drawn at, in milliseconds.
    fn time(&self) -> i32;
    /// The server's address as the player gave it, or the name of a demo; empty with neither.
    fn server_name(&self) -> &str;
    /// The player's slot, once the server has given one.
    fn slot(&self) -> Option<u8>;
    /// Where the client stands with a server.
    fn phase(&self) -> Phase;
    /// How far it has come, while it is [`Phase::Connecting`].
    fn joining(&self) -> Option<Joining>;
    /// Whether the match is a demo.
    fn is_demo(&self) -> bool;
    /// The lists of servers.
    fn browser(&mut self) -> &mut Browser;
    /// A configstring, by an index that is in range; empty with no server.
    fn configstring(&self, index: usize) -> &str;
}
