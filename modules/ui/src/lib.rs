//! The stock menus, and the widget toolkit that they are made with.
//!
//! [`Menus`] is the module: a stack of [`Page`]s. A [`Mod`] writes pages of its own with [`toolkit`], and lists
//! them in the [`Registry`] beside those in [`pages`]. A whole mod:
//!
//! ```
//! use harena_ui::prelude::*;
//!
//! struct Mutators;
//!
//! impl Page for Mutators {
//!     fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
//!         let (_, mut body) = frame.sheet("Mutators", &[("Esc", "Done")]);
//!         let mut low = harena_sdk::get_cvar("g_gravity").as_deref() == Some("200");
//!         if frame.toggle(body.row(theme::ROW), "Low gravity", &mut low) {
//!             pages::set("g_gravity", if low { 200 } else { 800 });
//!         }
//!         None
//!     }
//! }
//!
//! impl Mod for Mutators {
//!     fn extend(registry: &mut Registry) {
//!         let entry = Entry::new("Mutators", Action::Open(|| Box::new(Mutators)));
//!         registry.in_game.insert(1, Entry { shown: |player| player.hosting, ..entry });
//!     }
//! }
//!
//! harena_sdk::export_ui!(Menus<Mutators>);
//! ```
//!
//! The menus act only through syscalls that any ui has. The toolkit must never know the game's cvars or commands.

pub mod campaign;
pub mod figure;
mod library;
mod memory;
mod menus;
pub mod options;
pub mod pages;
mod registry;
mod server;
pub mod toolkit;
mod words;

pub use menus::{Menus, Page, Transition};
pub use registry::{Action, Entry, Mod, Registry, Situation, Stock};

/// All that most mods of the menus need: `use harena_ui::prelude::*`.
pub mod prelude {
    pub use harena_sdk::graphics::{Align, Color, Rect};
    pub use harena_sdk::prelude::*;

    pub use crate::options::{Control, Mode, Setting};
    pub use crate::toolkit::{Frame, Input, Layout, theme};
    pub use crate::{Action, Entry, Menus, Mod, Page, Registry, Transition, pages};
}
