//! OpenArena 0.8.8's numbers. They are written out, and not taken from the modules, so that scenarios pin the wire.

pub const GAUNTLET: u8 = 1;
pub const MACHINEGUN: u8 = 2;
pub const SHOTGUN: u8 = 3;
pub const GRENADES: u8 = 4;
pub const ROCKETS: u8 = 5;
pub const LIGHTNING: u8 = 6;
pub const RAILGUN: u8 = 7;
pub const PLASMA: u8 = 8;
pub const BFG: u8 = 9;
pub const GRAPPLE: u8 = 10;
pub const NAILGUN: u8 = 11;
pub const MINES: u8 = 12;
pub const CHAINGUN: u8 = 13;

// Buttons.
pub const ATTACK: i32 = 1;
pub const USE: i32 = 4;

// The contents of brushes.
pub const SOLID: u32 = 1;
pub const LAVA: u32 = 8;
pub const WATER: u32 = 32;

/// The kind of movement of a player who looks at the final scores.
pub const INTERMISSION: i32 = 5;
