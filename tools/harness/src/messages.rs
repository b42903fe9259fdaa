//! What the harness and `harena-mod` say to each other: a request on the program's standard input, then a
//! `Result<_, String>` on its standard output, both in MessagePack.
//!
//! States travel field by field, so each side reads them as its own types.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Rises with every change here. The program starts by saying its own.
pub const VERSION: u32 = 2;

/// Time passes in steps of this many milliseconds, and players send their input once in each.
pub const STEP: i32 = 25;

/// Long enough for input to reach the game, and for a snapshot of the result to come back.
pub const ROUND_TRIP: i32 = 150;

/// The first request, answered with [`News`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Start {
    /// Where the match is played.
    pub map: Map,
    /// What is set before it starts.
    pub cvars: Vec<(String, String)>,
}

/// Where a match is played.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Map {
    /// On the map of this name.
    Named(String),
    /// On a flat floor, with these things added.
    Floor(Vec<Fixture>),
}

/// Something on the floor: a wall if it has no keys, and otherwise an entity.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fixture {
    /// Its keys and values.
    pub keys: Vec<(String, String)>,
    /// The lowest and highest corners of its box, if it has one.
    pub corners: Option<[[f32; 3]; 2]>,
}

/// A later request. Players count from 0, in the order that they joined.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request<Input> {
    /// Gives each player its input, then acts. Answered with [`News`].
    Act(Vec<Input>, Action),
    /// Answered with a cvar's value, if it exists.
    Cvar(String),
    /// Answered with the text of a file in the mod's writable folder, if it exists.
    File(String),
}

/// Something that changes the match.
#[derive(Debug, Serialize, Deserialize)]
pub enum Action {
    /// A player with this userinfo asks to join.
    Join(Vec<(String, String)>),
    /// A player leaves.
    Leave(usize),
    /// A player sends a command.
    Command(usize, String),
    /// The operator types something.
    Operate(String),
    /// The game is reloaded.
    Reload,
    /// So many milliseconds pass.
    Run(i32),
}

/// What came of an action.
#[derive(Debug, Serialize, Deserialize)]
pub struct News<Player, Entity> {
    /// Why it was refused, if it was.
    pub refusal: Option<String>,
    /// What the server printed.
    pub console: String,
    /// Whether the match goes on.
    pub is_running: bool,
    /// What each player knows.
    pub views: Vec<View<Player, Entity>>,
}

/// What one player knows.
#[derive(Debug, Serialize, Deserialize)]
pub struct View<Player, Entity> {
    /// Whether it has neither left nor been dropped.
    pub is_connected: bool,
    /// Its slot.
    pub client: u8,
    /// The level time of its latest snapshot.
    pub time: i32,
    /// Its own state there.
    pub state: Player,
    /// The entities there.
    pub entities: Vec<Entity>,
    /// The reliable commands since the last news.
    pub messages: Vec<String>,
    /// The configstrings that are not empty, if any has changed.
    pub configstrings: Option<Vec<(usize, String)>>,
}

/// Sends one message.
pub fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    pipe.write_all(&rmp_serde::to_vec(message).map_err(io::Error::other)?)?;
    pipe.flush()
}

/// Waits for one message.
pub fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    rmp_serde::from_read(pipe).map_err(io::Error::other)
}
