//! The server, as a game sees it.

use std::any::Any;
use std::sync::Arc;

use harena_botlib::Library;
use harena_collision::World;
use harena_common::Common;
use harena_formats::entities::MapEntity;
use harena_navigation::Navigation;
use harena_protocol::{EntityState, PlayerState};

use super::Checked;

/// Who is sent a linked entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Audience {
    /// A bit for each client that may be.
    pub clients: u64,
    /// Whether they are sent it even from where they could not see it.
    pub everywhere: bool,
    /// Whether whoever sees the entity also sees from its second origin.
    pub portal: bool,
}

impl Audience {
    /// Nobody.
    pub const NOBODY: Self = Self::near(0);

    /// Those of `clients` who might see it.
    pub const fn near(clients: u64) -> Self {
        Self { clients, everywhere: false, portal: false }
    }

    /// The bit for one client; none for a number that no client has.
    pub fn bit(client: i32) -> u64 {
        1u64.checked_shl(client.cast_unsigned()).unwrap_or(0)
    }
}

/// How the search for a map's navigation stands.
#[derive(Clone)]
pub enum Finding {
    /// It has been read from a file, or surveyed.
    Ready(Arc<Navigation>),
    /// The map is being surveyed, and this share of it is done.
    Surveying(f32),
    /// There will be none.
    Missing,
}

/// An old game's bot library, and the map that it works on.
pub struct Bots<'a> {
    /// It outlasts a restart, as old games expect, and goes with the map.
    pub library: &'a mut Library,
    /// The map, and what is linked in it.
    pub world: &'a World,
    /// The entities of the map file.
    pub map_entities: &'a [MapEntity],
}

/// The server, as a game sees it.
pub trait GameHost: Any + Send {
    /// The entities of the map file.
    fn map_entities(&self) -> &[MapEntity];
    /// The map, its area portals and what is linked in it.
    fn world(&mut self) -> &mut World;
    /// A configstring, by an index that is in range.
    fn configstring(&mut self, common: &mut Common, index: usize) -> &str;
    /// Changes a configstring, or says why not.
    fn set_configstring(&mut self, index: usize, value: &str) -> Result<(), String>;
    /// A client's userinfo.
    fn userinfo(&self, client: u8) -> Checked<String>;
    /// Replaces a client's userinfo, or says why not.
    fn set_userinfo(&mut self, client: u8, userinfo: &str) -> Checked<Result<(), String>>;
    /// A client's round trip in milliseconds.
    fn ping(&self, client: u8) -> Checked<u16>;
    /// Sends a reliable command to one client or to all.
    fn send_command(&mut self, common: &mut Common, client: Option<u8>, text: &str) -> Checked;
    /// Queues a client's disconnection.
    fn drop_client(&mut self, client: u8, reason: &str) -> Checked;
    /// Whether a client has a slot, and is not about to lose it.
    fn is_present(&self, client: u8) -> bool;
    /// Starts a queued disconnection, if there is one. The caller tells the game, and then finishes it.
    fn begin_drop(&mut self) -> Option<u8>;
    /// Frees the slot of a client that the game has let go.
    fn finish_drop(&mut self, common: &mut Common, client: u8);
    /// Takes a free slot for a bot.
    fn add_bot(&mut self) -> Option<u8>;
    /// Frees a bot's slot without telling the game. A player's is left alone.
    fn free_bot(&mut self, client: u8) -> Checked;
    /// Whether a client has a slot, even one that it is losing.
    fn is_seated(&self, client: u8) -> bool;
    /// The oldest of the commands that a bot has been sent and has not read.
    fn next_bot_command(&mut self, client: u8) -> Option<String>;
    /// The numbers, rising, of those entities `on_offer` that a snapshot for `player` would hold.
    fn seen_by(&self, player: PlayerState, on_offer: &[(EntityState, Audience)]) -> Vec<u16>;
    /// The map's navigation. The first call sets about finding it.
    fn navigation(&mut self, common: &mut Common) -> Finding;
    /// Like [`Self::navigation`], but waits a while for a survey, once for each map.
    fn await_navigation(&mut self, common: &mut Common) -> Finding;
    /// The bot library.
    fn bots(&mut self) -> Bots<'_>;
}
