//! What the engine asks of a module, as data. `wit/` describes each call.

use glam::{IVec2, Vec2};
use harena_protocol::UserCommand;
use serde::{Deserialize, Serialize};

/// A call into a game. Clients are numbered from 0.
pub type GameCall<'a> = GameCallOf<&'a [String], &'a [UserCommand], &'a [u8]>;

/// A [`GameCall`] that borrows or owns its lists. Recordings hold these, so a new variant goes last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum GameCallOf<Words, Input, Bytes> {
    /// Starts the match.
    Init {
        /// The level time.
        time: i32,
        /// The game's only randomness.
        seed: u32,
        /// Whether clients keep the map loaded.
        restart: bool,
    },
    /// Ends the match.
    Shutdown {
        /// Whether a restart follows.
        restart: bool,
    },
    /// Advances to this level time.
    RunFrame(i32),
    /// A client asks to join. The reply may be [`Reply::Refused`].
    ClientConnect {
        /// Its slot.
        client: u8,
        /// Clear when it comes from the last map or restart.
        first_time: bool,
        /// Whether the game moves it.
        bot: bool,
    },
    /// A client enters the match, with its first input.
    ClientBegin(u8, UserCommand),
    /// A client's userinfo has changed.
    ClientUserinfoChanged(u8),
    /// A client has left.
    ClientDisconnect(u8),
    /// A client sent these words.
    ClientCommand(u8, Words),
    /// A client sent new input.
    ClientThink(u8, Input),
    /// The console has these words. The reply is [`Reply::Yes`] if the game knows them.
    ConsoleCommand(Words),
    /// Asks for a [`Reply::State`], which may be [`Reply::Refused`].
    Save,
    /// Takes the place of `Init`. The reply may be [`Reply::Refused`].
    Restore {
        /// The level time of the save.
        time: i32,
        /// Why.
        occasion: Occasion,
        /// What the game gave then.
        state: SavedState<Bytes>,
    },
    /// The player of a saved game carries on, with its first input.
    ClientResume(u8, UserCommand),
}

impl<Words, Input, Bytes> GameCallOf<Words, Input, Bytes> {
    /// Whether it has the longer time limit.
    pub fn is_start(&self) -> bool {
        matches!(self, Self::Init { .. } | Self::Save | Self::Restore { .. })
    }
}

/// All that has happened in a match, as its game tells it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedState<Bytes = Vec<u8>> {
    /// The version of the layout of `data`.
    pub schema: u32,
    /// What only the game understands.
    pub data: Bytes,
}

impl SavedState {
    /// The call that has a new instance carry on from it.
    pub fn restore(&self, time: i32, occasion: Occasion) -> GameCall<'_> {
        GameCall::Restore { time, occasion, state: SavedState { schema: self.schema, data: &self.data } }
    }
}

/// Why a state is restored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Occasion {
    /// New code takes over a running match.
    Reload,
    /// A saved game is loaded.
    Load,
}

/// A call into a cgame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CgameCall<'a> {
    /// Starts presenting a match to the player in this slot.
    Init(u8),
    /// Loads a little more. The reply is [`Reply::Yes`] once all is loaded.
    LoadStep,
    /// Draws the loading screen.
    DrawLoading,
    /// Draws the match at this level time.
    DrawFrame(i32),
    /// The console has these words. The reply is [`Reply::Yes`] if cgame knows them.
    ConsoleCommand(&'a [String]),
    /// Ends the match.
    Shutdown,
    /// A key went down, or else up, while cgame catches the input.
    Key(u16, bool),
    /// The mouse moved by so many counts meanwhile.
    Motion(IVec2),
    /// Escape has taken the input back from it.
    Release,
    /// Asks whom the player aims at. The reply may be [`Reply::Player`].
    CrosshairPlayer,
    /// Asks who last hurt the player, likewise.
    LastAttacker,
}

/// A call into a ui.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum UiCall<'a> {
    /// Starts the menus, closed.
    Init,
    /// Shows a menu.
    Open(Menu),
    /// Shows why a match ended.
    ShowError(&'a str),
    /// Asks for a [`Reply::Coverage`].
    Coverage,
    /// A key went down, or else up.
    Key(u16, bool),
    /// The player typed a character.
    Character(char),
    /// The pointer is at this pixel.
    Pointer(Vec2),
    /// Draws the menu at this time.
    Draw(i32),
    /// The mouse moved by so many counts. A legacy ui follows this, and draws its own pointer.
    Motion(IVec2),
    /// Draws how the connection is coming along.
    DrawConnecting {
        /// Whether that goes over cgame's loading screen.
        overlay: bool,
    },
    /// The console has these words. The reply is [`Reply::Yes`] if the ui knows them.
    ConsoleCommand(&'a [String]),
    /// Ends the menus.
    Shutdown,
}

/// What a call returned. Recordings hold digests of these, so a new variant goes last.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub enum Reply {
    /// Nothing, or no.
    Nothing,
    /// Yes.
    Yes,
    /// No, for this reason.
    Refused(String),
    /// How much of the screen the ui takes.
    Coverage(Coverage),
    /// The player in this slot.
    Player(u8),
    /// The state of the match.
    State(SavedState),
}

impl From<bool> for Reply {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::Nothing }
    }
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

/// The menus that the engine asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Menu {
    /// None.
    Closed,
    /// The one shown whenever there is no server.
    Main,
    /// The one that Escape opens in a match.
    InGame,
}

/// How much of the screen a ui takes. It gets the input unless it is hidden.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Coverage {
    /// None of it.
    Hidden,
    /// Part of it.
    Overlay,
    /// All of it.
    Full,
}
