//! The client, as a ui sees it.

use std::time::Duration;

use glam::UVec2;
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

/// How far a demo has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DemoProgress {
    /// Milliseconds since its start. During a seek, where that will end.
    pub position: u32,
    /// In milliseconds, once it has been measured.
    pub length: Option<u32>,
    /// Whether it stands still.
    pub paused: bool,
    /// 1 is as it was played.
    pub speed: f32,
}

/// What the monitor and the graphics device offer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Monitor {
    /// The desktop's size in pixels.
    pub desktop: UVec2,
    /// Sizes for the window, from the smallest to the largest.
    pub modes: Vec<UVec2>,
    /// The numbers of samples above 1 that a pixel may have.
    pub samples: Vec<u8>,
    /// The highest anisotropy.
    pub max_anisotropy: u8,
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
    /// How far the demo has come, while one plays.
    fn playback(&self) -> Option<DemoProgress>;
    /// The monitor that the window is on.
    fn monitor(&self) -> Monitor;
    /// How long until video settings on trial are taken back.
    fn trial_left(&self) -> Option<Duration>;
    /// The names of the audio devices.
    fn sound_outputs(&mut self) -> Vec<String>;
    /// The lists of servers.
    fn browser(&mut self) -> &mut Browser;
    /// A configstring, by an index that is in range; empty with no server.
    fn configstring(&self, index: usize) -> &str;
}
