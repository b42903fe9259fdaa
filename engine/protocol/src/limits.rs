//! Sizes that the wire format fixes, or that stock peers impose.

/// Player slots on a server.
pub const MAX_CLIENTS: usize = 64;
/// Entity slots, counting the two reserved numbers.
pub const MAX_ENTITIES: usize = 1024;
/// The entity number that means "no entity".
pub const ENTITY_NONE: u16 = 1023;
/// The entity number of the map itself.
pub const ENTITY_WORLD: u16 = 1022;
/// Entities that a stock client shows from one snapshot.
pub const MAX_SNAPSHOT_ENTITIES: usize = 256;
/// Bytes in a snapshot's area mask, at one bit for each of a map's areas.
pub const MAX_AREA_BYTES: usize = 32;
/// Configstring slots.
pub const MAX_CONFIGSTRINGS: usize = 1024;
/// Bytes in one configstring.
pub const MAX_CONFIGSTRING_BYTES: usize = 8191;
/// Bytes in all configstrings together, counting one more for each that is set and one overall.
pub const MAX_GAMESTATE_BYTES: usize = 16_000;
/// Reliable commands that may await acknowledgement.
pub const MAX_RELIABLE_COMMANDS: usize = 64;
/// Bytes in one reliable command.
pub const MAX_COMMAND_BYTES: usize = 1022;
/// User commands in one packet.
pub const MAX_USER_COMMANDS: usize = 32;
/// Bytes in one message, before it is split into packets.
pub const MAX_MESSAGE_BYTES: usize = 16_384;
/// Snapshots that each side remembers, to serve as the base of a delta.
pub const SNAPSHOT_HISTORY: usize = 32;
