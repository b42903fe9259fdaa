//! The client, as a ui sees it.

use super::{KeyHost, MediaHost};

/// The steps from the menu to a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// There is no server.
    Disconnected,
    /// The server has not yet sent its map.
    Connecting,
    /// The map and cgame are loading, or the first snapshot has not come.
    Loading,
    /// In a match.
    Playing,
}

/// The client, as a ui sees it.
pub trait UiHost: MediaHost + KeyHost {
    /// The time that menus are drawn at, in milliseconds.
    fn time(&self) -> i32;
    /// The server's address; empty with no server.
    fn server_name(&self) -> &str;
    /// The player's slot, once the server has given one.
    fn slot(&self) -> Option<u8>;
    /// Where the client stands with a server.
    fn phase(&self) -> Phase;
    /// A configstring, by an index that is in range; empty with no server.
    fn configstring(&self, index: usize) -> &str;
}
