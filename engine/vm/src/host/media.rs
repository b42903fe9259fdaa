//! The screen and the speakers, as a cgame or a ui sees them.

use std::any::Any;

use glam::{Vec2, Vec3};
use harena_common::Common;
use harena_scene::{ModelId, Orientation, Pose, Quad, Scene, ShaderId, ShaderUse, SkinId};

use super::Checked;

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
    /// Shows what has been drawn so far and starts afresh, for a module that loads in one long call.
    fn show_progress(&mut self, common: &mut Common) -> Checked;
    /// Loads a sound.
    fn register_sound(&mut self, common: &mut Common, name: &str) -> Result<u32, AssetError>;
    /// Starts a sound.
    fn play_sound(&mut self, sound: u32, source: SoundSource, channel: u8) -> Checked;
    /// Places the ears, the emitters and the loops.
    fn update_sound(&mut self, soundscape: &Soundscape) -> Checked;
}
