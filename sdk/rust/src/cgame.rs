//! The cgame module: what a player sees and hears of a match.

pub mod connection;
pub mod prediction;
pub mod scenery;

use std::marker::PhantomData;

use glam::IVec2;

use crate::ClientId;
use crate::bindings::cgame::exports::harena::engine::cgame_events;
use crate::console::Args;
use crate::graphics::Screen;
use crate::instance::{enter, start};
pub use crate::keys::Key;

/// The presentation of a match. A value lives for one map.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Cgame: 'static {
    /// Starts presenting a match to the player in slot `client`. The map is already loaded.
    fn init(client: ClientId) -> Self;

    /// Loads a little more, and returns whether all is loaded. It is called until then.
    fn load_step(&mut self) -> bool {
        true
    }

    /// Draws the loading screen: between steps, and until the first snapshot arrives.
    fn draw_loading(&mut self, screen: &mut Screen) {}

    /// Draws and sounds the match as it is at level time `time`.
    fn draw_frame(&mut self, screen: &mut Screen, time: i32);

    /// The console has a command that the engine does not know. Returns whether cgame knows it; if nobody
    /// does, it goes to the server.
    fn console_command(&mut self, args: &Args) -> bool {
        false
    }

    /// A key or mouse button went down, repeated, or came up, after [`catch_input`].
    fn key(&mut self, key: Key, down: bool) {}

    /// The mouse moved by so many counts meanwhile, to the right and down.
    fn motion(&mut self, counts: IVec2) {}

    /// Escape has taken the input back.
    fn input_released(&mut self) {}

    /// Whom the player aims at, for `messagemode3`.
    fn crosshair_player(&self) -> Option<ClientId> {
        None
    }

    /// Who last hurt the player, for `messagemode4`.
    fn last_attacker(&self) -> Option<ClientId> {
        None
    }

    /// Ends the match on this client.
    fn shutdown(&mut self) {}
}

/// Takes the keys and the mouse from the player's movement, or gives them back. Meanwhile they go to
/// [`Cgame::key`] and [`Cgame::motion`], unless a menu or the console is open.
pub fn catch_input(wanted: bool) {
    crate::bindings::connection::catch_input(wanted);
}

/// Makes a [`Cgame`] this crate's module.
#[macro_export]
macro_rules! export_cgame {
    ($cgame:ty) => {
        const _: () = {
            type Exported = $crate::cgame::Exports<$cgame>;
    $crate::bindings::cgame::export_cgame_world!(Exported with_types_in $crate::bindings::cgame);
        };
    };
}

#[doc(hidden)]
pub struct Exports<C>(PhantomData<C>);

impl<C: Cgame> cgame_events::Guest for Exports<C> {
    fn init(client: u8) {
        start(|_: &mut Screen| C::init(ClientId(client)));
    }

    fn load_step() -> bool {
        enter(|cgame: &mut C, _: &mut Screen| cgame.load_step())
    }

    fn draw_loading() {
        enter(C::draw_loading);
    }

    fn draw_frame(time: i32) {
        enter(|cgame: &mut C, screen| cgame.draw_frame(screen, time));
    }

    fn console_command(words: Vec<String>) -> bool {
        enter(|cgame: &mut C, _: &mut Screen| cgame.console_command(&Args(words)))
    }

    fn key(key: u16, down: bool) {
        enter(|cgame: &mut C, _: &mut Screen| cgame.key(Key(key), down));
    }

    fn motion(x: i32, y: i32) {
        enter(|cgame: &mut C, _: &mut Screen| cgame.motion(IVec2::new(x, y)));
    }

    fn input_released() {
        enter(|cgame: &mut C, _: &mut Screen| cgame.input_released());
    }

    fn crosshair_player() -> Option<u8> {
        enter(|cgame: &mut C, _: &mut Screen| cgame.crosshair_player().map(|client| client.0))
    }

    fn last_attacker() -> Option<u8> {
        enter(|cgame: &mut C, _: &mut Screen| cgame.last_attacker().map(|client| client.0))
    }

    fn shutdown() {
        enter(|cgame: &mut C, _: &mut Screen| cgame.shutdown());
    }
}
