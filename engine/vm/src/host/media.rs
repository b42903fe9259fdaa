//! The screen and the speakers, as a cgame or a ui sees them.

use std::any::Any;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use harena_common::Common;
use harena_formats::font::Font;
use harena_scene::{ModelId, Orientation, Pose, Quad, Scene, ShaderId, ShaderUse, SkinId};

use super::{AudioHost, Checked, CinemaHost};

/// How many texts a scene has for its shaders to spell, and the most bytes in each.
pub const SCENE_TEXTS: (usize, usize) = (8, 31);

/// Why an asset could not be registered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AssetError {
    /// There is no such asset.
    Missing,
    /// It is damaged, or a limit is reached. Holds the file's name and the reason.
    Unusable(String),
}

/// The screen and the speakers, as a cgame or a ui sees them.
pub trait MediaHost: AudioHost + CinemaHost + Any {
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
    /// Loads a ready-made font, or draws one of outlines at `size` pixels to the em.
    fn register_font(
        &mut self,
        common: &mut Common,
        name: &str,
        size: u32,
    ) -> Result<Arc<Font<ShaderId>>, AssetError>;
    /// Shows the shader `new` in place of `old`, with its animation starting at `seconds`.
    fn remap_shader(
        &mut self,
        common: &mut Common,
        old: &str,
        new: &str,
        seconds: f32,
    ) -> Result<(), AssetError>;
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
}
