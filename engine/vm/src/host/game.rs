//! The server, as a game sees it.

use std::any::Any;

use harena_collision::World;
use harena_common::Common;
use harena_formats::entities::MapEntity;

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

    /// Whether whoever sees the entity also sees from its second origin.
    pub const fn is_portal(self) -> bool {
        self.portal
    }

    /// The bit for one client; none for a number that no client has.
    pub fn bit(client: i32) -> u64 {
        1u64.checked_shl(client.cast_unsigned()).unwrap_or(0)
    }
}

/// The server, as a game sees it.
pub trait GameHost: Any {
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
}
