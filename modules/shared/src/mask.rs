//! What stops each kind of trace.

use harena_sdk::Contents;

/// Walls alone.
pub const SOLID: Contents = Contents::SOLID;
/// What stops a corpse or a spectator.
pub const DEAD_SOLID: Contents = SOLID.union(Contents::PLAYER_CLIP);
/// What stops a living player.
pub const PLAYER_SOLID: Contents = DEAD_SOLID.union(Contents::BODY);
/// Anything to swim in.
pub const LIQUID: Contents = Contents::WATER.union(Contents::LAVA).union(Contents::SLIME);
/// What blocks sight.
pub const OPAQUE: Contents = SOLID.union(Contents::LAVA).union(Contents::SLIME);
/// What stops a bullet or a missile.
pub const SHOT: Contents = SOLID.union(Contents::BODY).union(Contents::CORPSE);
