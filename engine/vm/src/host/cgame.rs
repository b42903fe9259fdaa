//! The client, as a cgame sees it.

use glam::Vec3;
use harena_collision::CollisionMap;
use harena_common::Common;
use harena_protocol::{Snapshot, UserCommand};
use harena_scene::Illumination;

use super::{Checked, KeyHost, MediaHost};

/// How many user commands prediction can look back over.
pub const INPUT_HISTORY: usize = 64;

/// The latest number of each thing that is counted in a match; 0 before the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Progress {
    /// The latest message from the server.
    pub message: i32,
    /// The latest snapshot, which has the number of its message.
    pub snapshot: i32,
    /// That snapshot's level time.
    pub snapshot_time: i32,
    /// The last server command that the configstrings take account of.
    pub server_command: i32,
    /// The latest user command.
    pub user_command: i32,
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
pub trait CgameHost: MediaHost + KeyHost {
    /// The loaded map.
    fn map(&self) -> Checked<&CollisionMap>;
    /// The map's entities, as its file has them.
    fn entity_text(&self) -> &str;
    /// The light that falls on a model at `point`, if the map says.
    fn light_at(&self, point: Vec3) -> Option<Illumination>;
    /// The convex pieces of the map under `outline`, as it is carried along `projection`.
    fn project_decal(&self, outline: &[Vec3], projection: Vec3) -> Vec<Vec<Vec3>>;
    /// Whether anything at `target` may be visible from `eye`, with every door open.
    fn may_see(&self, eye: Vec3, target: Vec3) -> Checked<bool> {
        let map = self.map()?;
        let [from, to] = [eye, target].map(|point| map.locate(point).cluster);
        Ok(to.is_some_and(|to| map.visible_from(from).contains(to)))
    }
    /// Whether the match is a demo.
    fn is_demo(&self) -> bool;
    /// How far the match has come.
    fn progress(&self) -> Progress;
    /// A recent snapshot, if it came, and the ping when it did.
    fn snapshot(&self, number: i32) -> Option<&(Snapshot, i32)>;
    /// Takes a recent server command. The early pieces of a long configstring have numbers but give nothing.
    fn server_command(&mut self, common: &mut Common, number: i32) -> Option<ServerCommand>;
    /// The oldest snapshot not yet taken, and the ping when it arrived.
    fn next_snapshot(&mut self) -> Option<(Snapshot, i32)>;
    /// Takes the next server command, unless its number is past `sequence`.
    fn next_server_command(&mut self, common: &mut Common, sequence: i32) -> Option<ServerCommand>;
    /// A configstring, by an index that is in range.
    fn configstring(&self, index: usize) -> &str;
    /// The latest user commands, up to [`INPUT_HISTORY`] of them, oldest first.
    fn user_commands(&self) -> &[UserCommand];
    /// Sets the weapon of later user commands, and a factor on mouse sensitivity.
    fn set_input(&mut self, weapon: u8, sensitivity: f32);
    /// Sends a reliable command to the server.
    fn send_command(&mut self, common: &mut Common, text: &str);
}
