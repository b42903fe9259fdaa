//! The ui module: the menus.

pub mod catalog;
pub mod demo;
pub mod devices;
pub mod servers;

use std::marker::PhantomData;

use glam::Vec2;

use crate::ClientId;
use crate::bindings::client;
pub use crate::bindings::client::{Awaited, Download, Joining, Phase};
use crate::bindings::ui::exports::harena::engine::ui_events;
pub use crate::bindings::ui::exports::harena::engine::ui_events::{Coverage, Menu};
use crate::console::Args;
use crate::graphics::Screen;
use crate::instance::{enter, start};
pub use crate::keys::Key;

/// The menus. A value lives until the next map loads.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Ui: 'static {
    /// Starts the menus, closed.
    fn init() -> Self;

    /// Shows a menu, in place of any other.
    fn open(&mut self, menu: Menu);

    /// Tells the player why a match ended, or why something that the menu asked for has failed. A menu is open.
    fn show_error(&mut self, message: &str);

    /// How much of the screen the ui takes now. It gets the input unless it is hidden.
    fn coverage(&self) -> Coverage;

    /// A key or mouse button went down, repeated, or came up.
    fn key(&mut self, key: Key, down: bool) {}

    /// The player typed a character.
    fn character(&mut self, character: char) {}

    /// The pointer is at this pixel. The system draws it.
    fn pointer(&mut self, position: Vec2) {}

    /// Draws the menu. `time` is in milliseconds and runs even while a match is paused.
    fn draw(&mut self, screen: &mut Screen, time: i32);

    /// Draws the whole screen while the client is connecting; [`joining`] says how that is going. The menus
    /// are closed meanwhile, and the engine takes Escape as giving up.
    fn draw_connecting(&mut self, screen: &mut Screen, time: i32) {}

    /// The console has a command that the engine does not know. Returns whether the ui knows it.
    fn console_command(&mut self, args: &Args) -> bool {
        false
    }

    /// Ends the menus.
    fn shutdown(&mut self) {}
}

/// Where the client stands with a server.
pub fn phase() -> Phase {
    client::current_phase()
}

/// How far the client has come, while it is [`Phase::Connecting`].
pub fn joining() -> Option<Joining> {
    client::current_joining()
}

/// The server's address as the player gave it, or the name of a demo; empty with neither.
pub fn server_name() -> String {
    client::server_name()
}

/// Whether the match is a demo.
pub fn is_demo() -> bool {
    client::is_demo()
}

/// The player's slot, once the server has given one.
pub fn own_client() -> Option<ClientId> {
    client::own_slot().map(ClientId)
}

/// One of the server's 1,024 configstrings; empty with no server.
pub fn configstring(index: u16) -> String {
    client::configstring(index)
}

/// Makes a [`Ui`] this crate's module.
#[macro_export]
macro_rules! export_ui {
    ($ui:ty) => {
        const _: () = {
            type Exported = $crate::ui::Exports<$ui>;
    $crate::bindings::ui::export_ui_world!(Exported with_types_in $crate::bindings::ui);
        };
    };
}

#[doc(hidden)]
pub struct Exports<U>(PhantomData<U>);

impl<U: Ui> Exports<U> {
    fn enter<R>(call: impl FnOnce(&mut U) -> R) -> R {
        enter(|ui, _: &mut Screen| call(ui))
    }
}

impl<U: Ui> ui_events::Guest for Exports<U> {
    fn init() {
        start(|_: &mut Screen| U::init());
    }

    fn open(menu: Menu) {
        Self::enter(|ui| ui.open(menu));
    }

    fn show_error(message: String) {
        Self::enter(|ui| ui.show_error(&message));
    }

    fn current_coverage() -> Coverage {
        Self::enter(|ui| ui.coverage())
    }

    fn key(key: u16, down: bool) {
        Self::enter(|ui| ui.key(Key(key), down));
    }

    fn character(character: char) {
        Self::enter(|ui| ui.character(character));
    }

    fn pointer(x: f32, y: f32) {
        Self::enter(|ui| ui.pointer(Vec2::new(x, y)));
    }

    fn draw(time: i32) {
        enter(|ui: &mut U, screen| ui.draw(screen, time));
    }

    fn draw_connecting(time: i32) {
        enter(|ui: &mut U, screen| ui.draw_connecting(screen, time));
    }

    fn console_command(words: Vec<String>) -> bool {
        Self::enter(|ui| ui.console_command(&Args(words)))
    }

    fn shutdown() {
        Self::enter(U::shutdown);
    }
}
