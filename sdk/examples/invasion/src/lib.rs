//! Co-operative waves of monsters, on any deathmatch map.
//!
//! [`game`] runs on the server and [`cgame`] on each client. Both know the [`Species`], and the game tells
//! the cgame how things stand in a [`Status`].

pub mod cgame;
pub mod game;
mod status;

pub use game::monster::Species;
pub use status::{Status, Tide};
