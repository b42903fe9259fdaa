//! Write Harena modules in Rust.
//!
//! Implement [`game::Game`], [`cgame::Cgame`] or [`ui::Ui`], and name the type in the matching export
//! macro. The SDK hides the bindings, batches syscalls, caches cvars, and reports panics to the engine.
//!
//! ```
//! use harena_sdk::game::{Game, Server, Start};
//! use harena_sdk::{ClientId, Cvar, CvarFlags, UserCommand};
//!
//! struct Greeter {
//!     motd: Cvar<String>,
//! }
//!
//! impl Game for Greeter {
//!     fn init(_: &mut Server, _: Start) -> Self {
//!         Self { motd: Cvar::new("g_motd", "Fight well", CvarFlags::ARCHIVE, "Shown on joining.") }
//!     }
//!
//!     fn client_begin(&mut self, server: &mut Server, client: ClientId, _: UserCommand) {
//!         server.center_print(Some(client), &self.motd.get());
//!     }
//! }
//!
//! harena_sdk::export_game!(Greeter);
//! ```
//!
//! Vectors are [`glam`]'s: use the copy that this crate exports, and no version of your own.
//!
//! Syscalls work only inside the engine; in a native test they panic. This crate knows nothing of the
//! engine's own crates, nor of the stock game's numbers.

pub mod audio;
#[doc(hidden)]
pub mod bindings;
pub mod cgame;
pub mod cinema;
pub mod console;
mod cvar;
pub mod files;
mod font;
pub mod game;
mod geometry;
pub mod graphics;
mod ids;
mod info;
mod instance;
pub mod keys;
pub mod precompiler;
pub mod save;
pub mod script;
mod state;
pub mod text;
pub mod ui;
mod words;

pub use bindings::assets::AssetError;
pub use cvar::{Cvar, CvarError, CvarFlags, CvarInfo, CvarValue, describe_cvar, get_cvar, set_cvar};
pub use geometry::{Bounds, Contents, Shape, SurfaceFlags, Sweep, Trace};
pub use glam;
pub use ids::{ClientId, EntityId};
pub use info::Info;
pub use state::{EntityState, PlayerState, Trajectory, UserCommand};

/// What nearly every module uses: `use harena_sdk::prelude::*`.
pub mod prelude {
    pub use glam::{Quat, Vec2, Vec3, vec2, vec3};
    pub use serde::{Deserialize, Serialize};

    pub use crate::console::Args;
    pub use crate::{
        Bounds, ClientId, Contents, Cvar, CvarFlags, EntityId, EntityState, PlayerState, Sweep, Trace,
        Trajectory, UserCommand, log, warn,
    };
}
