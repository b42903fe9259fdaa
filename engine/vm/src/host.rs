//! What the server and the client offer to modules, in the engine's own types.
//!
//! A host never calls a module. Where an operation leads to such a call, the host queues all of it, and
//! carries it out after the module returns.

use std::any::Any;

use glam::{Vec2, Vec3};
use harena_collision::{CollisionMap, World};
use harena_common::Common;
use harena_formats::entities::MapEntity;
use harena_protocol::{MAX_CONFIGSTRINGS, MAX_ENTITIES, Snapshot, UserCommand};
use harena_scene::{ModelId, Orientation, Pose, Quad, Scene, ShaderId, ShaderUse, SkinId};

/// A module broke the contract of a syscall, and faults.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Violation(pub String);

/// The result of a syscall whose arguments can break its contract.
pub type Checked<T = ()> = Result<T, Violation>;

/// An entity number that is in range.
pub fn entity(number: u16) -> Checked<u16> {
    below("entity", number, MAX_ENTITIES)
}

/// A configstring index that is in range.
pub fn configstring(index: u16) -> Checked<usize> {
    below("configstring", index, MAX_CONFIGSTRINGS).map(usize::from)
}

/// A `number` of some `kind` that is below `count`.
pub fn below<N: Into<usize> + Copy>(kind: &str, number: N, count: usize) -> Checked<N> {
    match number.into() {
        index if index < count => Ok(number),
        index => Err(Violation(format!("{kind} {index} is out of range (there are {count})"))),
    }
}

/// Who is sent a linked entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Audience {
    /// Nobody.
    #[default]
    Nobody,
    /// Those who might see it.
    Nearby,
    /// Everybody, wherever they are.
    Everybody,
    /// This client alone, if it might see it.
    Only(u8),
    /// All who might see it except this client.
    Except(u8),
}

/// The server, as a game sees it.
pub trait GameHost: Any {
    /// The entities of the map file.
    fn map_entities(&self) -> &[MapEntity];
    /// The map, its area portals and what is linked in it.
    fn world(&mut self) -> &mut World;
    /// A configstring, by an index that is in range.
    fn configstring(&self, index: usize) -> &str;
    /// Changes a configstring, or says why not.
    fn set_configstring(&mut self, index: usize, value: &str) -> Result<(), String>;
    /// A client's userinfo.
    fn userinfo(&self, client: u8) -> Checked<String>;
    /// Replaces a client's userinfo, or says why not.
    fn set_userinfo(&mut self, client: u8, userinfo: &str) -> Checked<Result<(), String>>;
    /// A client's round trip in milliseconds.
    fn ping(&self, client: u8) -> Checked<u16>;
    /// Sends a reliable command to one client or to all.
    fn send_command(&mut self, common: &mut Common, client: Option<u8>, text: &str) -> Checked;
    /// Queues a client's disconnection.
    fn drop_client(&mut self, client: u8, reason: &str) -> Checked;
    /// Takes a free slot for a bot.
    fn add_bot(&mut self) -> Option<u8>;
}

/// Why an asset could not be registered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AssetError {
    /// There is no such asset.
    Missing,
    /// It is damaged, or a limit is reached. Holds the file's name and the reason.
    Unusable(String),
}

/// An entity and its place, for sound.
pub type Emitter = (u16, Vec3);

/// Where a sound comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SoundSource {
    /// Nowhere.
    Listener,
    /// An entity, which it follows.
    Entity(u16),
    /// A fixed point, on an entity's channel.
    Point(Emitter),
}

/// Where things are in one frame, for the ears.
#[derive(Debug, Clone, PartialEq)]
pub struct Soundscape {
    /// The entity that hears.
    pub listener: u16,
    /// Where its ears are.
    pub ears: Orientation,
    /// Entities that sounds follow.
    pub emitters: Vec<Emitter>,
    /// Sounds that repeat through this frame.
    pub loops: Vec<(u32, Emitter)>,
}

/// The screen and the speakers, as a cgame or a ui sees them.
pub trait MediaHost: Any {
    /// The screen's size in pixels.
    fn screen_size(&self) -> Vec2;
    /// Loads a model.
    fn register_model(&mut self, common: &mut Common, name: &str) -> Result<ModelId, AssetError>;
    /// Loads a skin.
    fn register_skin(&mut self, common: &mut Common, name: &str) -> Result<SkinId, AssetError>;
    /// Loads a shader.
    fn register_shader(
        &mut self,
        common: &mut Common,
        name: &str,
        usage: ShaderUse,
    ) -> Result<ShaderId, AssetError>;
    /// A model's lowest and highest corners.
    fn model_bounds(&self, model: ModelId) -> Checked<(Vec3, Vec3)>;
    /// A model's attachment point.
    fn tag(&self, model: ModelId, pose: Pose, name: &str) -> Checked<Option<Orientation>>;
    /// Draws a 3D view.
    fn draw_scene(&mut self, scene: &Scene) -> Checked;
    /// Draws pictures.
    fn draw_quads(&mut self, quads: &[Quad]) -> Checked;
    /// Loads a sound.
    fn register_sound(&mut self, common: &mut Common, name: &str) -> Result<u32, AssetError>;
    /// Starts a sound.
    fn play_sound(&mut self, sound: u32, source: SoundSource, channel: u8) -> Checked;
    /// Places the ears, the emitters and the loops.
    fn update_sound(&mut self, soundscape: &Soundscape) -> Checked;
}

/// A reliable message from the server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServerCommand {
    /// This configstring has changed.
    Configstring(u16),
    /// A command from the game.
    Words(Vec<String>),
}

/// The client, as a cgame sees it.
pub trait CgameHost: MediaHost {
    /// The loaded map.
    fn map(&self) -> Checked<&CollisionMap>;
    /// The oldest snapshot not yet taken, and the ping when it arrived.
    fn next_snapshot(&mut self) -> Option<(Snapshot, i32)>;
    /// Takes the next server command, unless its number is past `sequence`.
    fn next_server_command(&mut self, common: &mut Common, sequence: i32) -> Option<ServerCommand>;
    /// A configstring, by an index that is in range.
    fn configstring(&self, index: usize) -> &str;
    /// The latest user commands, oldest first.
    fn user_commands(&self) -> &[UserCommand];
    /// Sets the weapon of later user commands, and a factor on mouse sensitivity.
    fn set_input(&mut self, weapon: u8, sensitivity: f32);
    /// Sends a reliable command to the server.
    fn send_command(&mut self, common: &mut Common, text: &str);
}

/// The steps from the menu to a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// There is no server.
    Disconnected,
    /// The server has not yet sent its map.
    Connecting,
    /// The map and cgame are loading, or the first snapshot has not come.
    Loading,
    /// In a match.
    Playing,
}

/// The client, as a ui sees it.
pub trait UiHost: MediaHost {
    /// Where the client stands with a server.
    fn phase(&self) -> Phase;
    /// A configstring, by an index that is in range; empty with no server.
    fn configstring(&self, index: usize) -> &str;
}
