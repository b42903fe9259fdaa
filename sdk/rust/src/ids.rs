//! The slots of clients and entities.

use serde::{Deserialize, Serialize};

use crate::bindings::mirror_id;

/// A client's slot, below `sv_maxclients`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct ClientId(pub u8);

impl ClientId {
    /// The most clients that a server can have.
    pub const COUNT: usize = 64;

    /// The slot as an index.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Its bit in a set of clients, as for [`Audience::AllAmong`](crate::game::Audience::AllAmong).
    pub fn bit(self) -> u64 {
        1u64.checked_shl(self.0.into()).unwrap_or(0)
    }

    /// The entity of this client's player.
    pub fn entity(self) -> EntityId {
        EntityId(self.0.into())
    }
}

/// An entity's slot. The first [`ClientId::COUNT`] belong to the clients.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct EntityId(pub u16);

impl EntityId {
    /// How many slots there are, the last two included.
    pub const COUNT: usize = 1024;
    /// The map itself.
    pub const WORLD: Self = Self(1022);
    /// Stands for no entity in the fields of a state.
    pub const NONE: Self = Self(1023);

    /// The slot as an index.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The client whose slot this is, if any.
    pub fn client(self) -> Option<ClientId> {
        (self.index() < ClientId::COUNT).then_some(ClientId(self.0 as u8))
    }
}

mirror_id!(ClientId(u8), EntityId(u16));
