//! The game module: the rules of a match, on the server.

pub mod bots;
pub mod navigation;
mod server;

use std::marker::PhantomData;

pub use server::{Audience, Body, Server, TextError};

pub use crate::bindings::game::exports::harena::engine::game_state::Occasion;
use crate::bindings::game::exports::harena::engine::{game_events, game_state};
use crate::bindings::{Mirror, state};
use crate::console::Args;
use crate::instance::{enter, start, try_start};
use crate::save::{SaveError, Saved};
use crate::{ClientId, UserCommand};

/// How a match starts.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Start {
    /// The level time, in milliseconds.
    pub time: i32,
    /// The only randomness a game gets.
    pub seed: u32,
    /// Whether this follows `map_restart`, when clients keep the map loaded.
    pub restart: bool,
}

/// How a match is taken over.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Restore {
    /// The level time at which it was saved, in milliseconds.
    pub time: i32,
    /// What [`Game::save`] gave, perhaps in other code.
    pub saved: Saved,
    /// Whether this is a reload or a saved game.
    pub occasion: Occasion,
}

/// The rules of a match. A value lives for one map or restart; cvars and files outlive it.
///
/// With [`save`](Self::save) and [`restore`](Self::restore), new code can take over a running match, and a
/// local match can be saved:
///
/// ```
/// use harena_sdk::game::{Game, Restore, Server, Start};
/// use harena_sdk::prelude::*;
/// use harena_sdk::save::{SaveError, Saved};
///
/// #[derive(Default, Serialize, Deserialize)]
/// #[serde(default)]
/// struct Clock {
///     frames: u64,
/// }
///
/// impl Game for Clock {
///     fn init(_: &mut Server, _: Start) -> Self {
///         Self::default()
///     }
///
///     fn save(&mut self, _: &mut Server) -> Result<Saved, SaveError> {
///         Saved::new(1, self)
///     }
///
///     fn restore(_: &mut Server, restore: Restore) -> Result<Self, SaveError> {
///         restore.saved.read(1)
///     }
///
///     fn run_frame(&mut self, _: &mut Server, _: i32) {
///         self.frames += 1;
///     }
/// }
/// ```
#[allow(unused_variables, reason = "the defaults ignore their arguments")]
pub trait Game: Sized + 'static {
    /// Starts the match.
    fn init(server: &mut Server, start: Start) -> Self;

    /// Gives the match's state. The match may go on with this value; if another takes over,
    /// [`shutdown`](Self::shutdown) is not called.
    fn save(&mut self, server: &mut Server) -> Result<Saved, SaveError> {
        Err(SaveError("this game does not implement Game::save".to_owned()))
    }

    /// Takes over a match, in place of [`init`](Self::init).
    ///
    /// Configstrings, area portals, clients and the values of cvars are as they were. The game registers its
    /// cvars and commands again, and links and publishes every entity and player. It cannot write files yet.
    /// After an error or a panic the engine undoes all that, and the old code goes on.
    fn restore(server: &mut Server, restore: Restore) -> Result<Self, SaveError> {
        Err(SaveError("this game does not implement Game::restore".to_owned()))
    }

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

    /// The player of a saved game carries on, with a new cgame, in place of connecting and beginning. The angles
    /// and time of `command`, its first input, have nothing to do with the saved ones.
    fn client_resume(&mut self, server: &mut Server, client: ClientId, command: UserCommand) {}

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

impl<G: Game> game_state::Guest for Exports<G> {
    fn save() -> Result<game_state::SavedState, String> {
        let Saved { schema, data } = enter(G::save).map_err(|error| error.0)?;
        Ok(game_state::SavedState { schema, data })
    }

    fn restore(time: i32, saved: game_state::SavedState, occasion: Occasion) -> Result<(), String> {
        let saved = Saved { schema: saved.schema, data: saved.data };
        try_start(|server| G::restore(server, Restore { time, saved, occasion })).map_err(|error| error.0)
    }

    fn client_resume(client: u8, command: state::UserCommand) {
        enter(|game: &mut G, server| game.client_resume(server, ClientId(client), Mirror::lift(command)));
    }
}
