//! The byte that starts each part of a message.

/// Parts of a message from the server.
pub mod server {
    pub const PADDING: u8 = 1;
    pub const GAMESTATE: u8 = 2;
    pub const CONFIGSTRING: u8 = 3;
    pub const BASELINE: u8 = 4;
    pub const COMMAND: u8 = 5;
    pub const DOWNLOAD: u8 = 6;
    pub const SNAPSHOT: u8 = 7;
    /// Ends a gamestate's list, or the message. OpenArena may put voice after it.
    pub const END: u8 = 8;
    /// Voice in an ioquake3 demo, which always comes last.
    pub const SPEEX_VOICE: u8 = 9;
    pub const OPUS_VOICE: u8 = 10;
}

/// Parts of a message from a client.
pub mod client {
    /// User commands, from a client that holds the snapshot it acknowledges.
    pub const MOVE: u8 = 2;
    /// User commands, from a client that needs a full snapshot.
    pub const MOVE_WITHOUT_BASE: u8 = 3;
    pub const COMMAND: u8 = 4;
    pub const END: u8 = 5;
}
