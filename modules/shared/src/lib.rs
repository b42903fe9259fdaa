//! What the stock modules must agree on: the numbers on the wire, items, weapons, trajectories and player
//! movement. All of it matches OpenArena 0.8.8, down to the rounding of floats.
//!
//! The SDK's states hold plain numbers. `use harena_shared::prelude::*` gives them typed methods.
//!
//! This crate must never know which module it runs in. Only [`catalog`] and [`preferences`] make syscalls,
//! so everything else also runs in native tests.

pub mod angles;
mod animation;
pub mod catalog;
pub mod configstring;
mod custom;
pub mod direction;
mod entity;
mod event;
mod items;
pub mod mask;
pub mod movement;
mod player;
pub mod preferences;
mod random;
mod rules;
mod sets;
pub mod shotgun;
mod trajectory;
mod weapons;

pub use animation::Animation;
pub use entity::{EntityFlags, EntityKind, EntityStateExt};
pub use event::{Event, EventCursor, MeansOfDeath, TeamSound};
pub use items::{Holdable, Item, ItemKind, ItemSpec, Items, Powerup, TeamItem, touches_item};
pub use player::{
    Buttons, MoveFlags, MoveKind, Persistant, PlayerEvents, PlayerStateExt, Stat, UserCommandExt, WeaponState,
};
pub use random::Random;
pub use rules::{DmFlags, GAME_VERSION, GIB_HEALTH, GRAVITY, GameType, RANK_TIED, SCORE_NOT_PRESENT, Team};
pub use trajectory::{TrajectoryExt, TrajectoryKind};
pub use weapons::{LIGHTNING_RANGE, Weapon, WeaponSpec, Weapons};

/// The extension traits.
pub mod prelude {
    pub use crate::{EntityStateExt, PlayerStateExt, TrajectoryExt, UserCommandExt};
}

/// What the preludes of game and cgame take from this crate.
pub mod vocabulary {
    pub use crate::prelude::*;
    pub use crate::{
        Animation, EntityFlags, EntityKind, Event, GameType, Holdable, Item, ItemKind, ItemSpec, Items,
        MeansOfDeath, Persistant, Powerup, Stat, Team, Weapon, WeaponSpec, Weapons, angles, configstring,
        mask,
    };
}
