//! The game module: the rules of a match, on the server.

mod server;

use std::marker::PhantomData;

pub use server::{Audience, Body, Server, TextError};

use crate::bindings::game::exports::harena::engine::game_events;
use crate::bindings::{Mirror, state};
use crate::console::Args;
use crate::instance::{enter, start};
use crate::{ClientId, UserCommand};

/// How a match starts.
#[derive(Debug, Clone, Copy)]
pub struct Start {
    /// The level time, in milliseconds.
    pub time: i32,
    /// The only randomness a game gets.
    pub seed: u32,
    /// Whether this follows `map_restart`, when clients keep the map loaded.
    pub restart: bool,
}

/// The rules of a match. A value lives for one map or restart; cvars and files outlive it.
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Game: 'static {
    /// Starts the match.
    fn init(server: &mut Server, start: Start) -> Self;

    /// Ends the match. `restart` is set before `map_restart`.
    fn shutdown(&mut self, server: &mut Server, restart: bool) {}

    /// Advances the level to `time`, `sv_fps` times a second.
    fn run_frame(&mut self, server: &mut Server, time: i32) {}

    /// A client asks to join. `first_time` is clear when it comes from the last map or restart. An error
    /// refuses it, and is shown to the player.
    fn client_connect(
        &mut self,
        server: &mut Server,
        client: ClientId,
        first_time: bool,
        bot: bool,
    ) -> Result<(), String> {
        Ok(())
    }

    /// A client has loaded the map and enters the match. `command` is its first input.
    fn client_begin(&mut self, server: &mut Server, client: ClientId, command: UserCommand) {}

    /// A client's userinfo has changed.
    fn client_userinfo_changed(&mut self, server: &mut Server, client: ClientId) {}

    /// A client has left.
    fn client_disconnect(&mut self, server: &mut Server, client: ClientId) {}

    /// A client sent a command that the engine does not know.
    fn client_command(&mut self, server: &mut Server, client: ClientId, args: &Args) {}

    /// A client sent input.
    fn client_think(&mut self, server: &mut Server, client: ClientId, command: UserCommand) {}

    /// The console has a command that the engine does not know. Returns whether the game knows it.
    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        false
    }
}

/// Makes a [`Game`] this crate's module.
#[macro_export]
macro_rules! export_game {
    ($game:ty) => {
        const _: () = {
            type Exported = $crate::game::Exports<$game>;
    $crate::bindings::game::export_game_world!(Exported with_types_in $crate::bindings::game);
        };
    };
}

#[doc(hidden)]
pub struct Exports<G>(PhantomData<G>);

impl<G: Game> game_events::Guest for Exports<G> {
    fn init(time: i32, seed: u32, restart: bool) {
        start(|server| G::init(server, Start { time, seed, restart }));
    }

    fn shutdown(restart: bool) {
        enter(|game: &mut G, server| game.shutdown(server, restart));
    }

    fn run_frame(time: i32) {
        enter(|game: &mut G, server| game.run_frame(server, time));
    }

    fn client_connect(client: u8, first_time: bool, bot: bool) -> Result<(), String> {
        enter(|game: &mut G, server| game.client_connect(server, ClientId(client), first_time, bot))
    }

    fn client_begin(client: u8, command: state::UserCommand) {
        enter(|game: &mut G, server| game.client_begin(server, ClientId(client), Mirror::lift(command)));
    }

    fn client_userinfo_changed(client: u8) {
        enter(|game: &mut G, server| game.client_userinfo_changed(server, ClientId(client)));
    }

    fn client_disconnect(client: u8) {
        enter(|game: &mut G, server| game.client_disconnect(server, ClientId(client)));
    }

    fn client_command(client: u8, words: Vec<String>) {
        enter(|game: &mut G, server| game.client_command(server, ClientId(client), &Args(words)));
    }

    fn client_think(client: u8, commands: Vec<state::UserCommand>) {
        enter(|game: &mut G, server| {
            for command in commands {
                game.client_think(server, ClientId(client), Mirror::lift(command));
            }
        });
    }

    fn console_command(words: Vec<String>) -> bool {
        enter(|game: &mut G, server| game.console_command(server, &Args(words)))
    }
}
