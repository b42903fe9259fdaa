//! Loading models, skins, shaders and fonts by name, and asking about them.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use harena_formats::bsp::Bounds;
use harena_formats::font::Font;
use harena_scene::{ModelId, Orientation, Pose, ShaderId, ShaderUse, SkinId};

use crate::assets::Model;
use crate::{AssetError, Quota, Renderer, UnknownId};

impl Renderer {
    /// Loads an MD3, MDR or IQM, or names the map's inline model `*N`. An extension is only a first choice.
    pub fn register_model(&mut self, name: &str) -> Result<ModelId, AssetError> {
        self.assets.edit().register_model(name)
    }

    /// Loads a `.skin` file. Any other name is a shader for all of a model's surfaces.
    pub fn register_skin(&mut self, name: &str) -> Result<SkinId, AssetError> {
        self.assets.edit().register_skin(name)
    }

    /// Loads a shader from a script, or failing that from an image. An extension is only a first choice.
    pub fn register_shader(&mut self, name: &str, purpose: ShaderUse) -> Result<ShaderId, AssetError> {
        self.assets.edit().register_shader(name, purpose)
    }

    /// Loads a `fontImage_N.dat`, or draws a TrueType or OpenType font at `size` pixels to the em.
    pub fn register_font(&mut self, name: &str, size: u32) -> Result<Arc<Font<ShaderId>>, AssetError> {
        self.assets.edit().register_font(name, size)
    }

    /// Shows the shader `new` wherever `old` is used, now or later, with its animation starting at `seconds`.
    /// Naming `old` twice undoes that.
    pub fn remap_shader(&mut self, old: &str, new: &str, seconds: f32) -> Result<(), AssetError> {
        let assets = self.assets.edit();
        assets.materials.remap(old, new, seconds, &mut assets.outbox)
    }

    /// Puts a picture, top row first, on one of 17 canvases. The shader shows it as it is, until a reset.
    pub fn set_canvas(&mut self, slot: usize, size: UVec2, rgba: &[u8]) -> ShaderId {
        self.assets.edit().set_canvas(slot, size, rgba)
    }

    /// The convex pieces of the map that lie under the convex `outline` as it is carried along `projection`.
    /// Seen along that, their corners and the outline's run clockwise.
    ///
    /// It takes up to 64 corners, and gives up to 512 pieces.
    pub fn project_decal(&self, outline: &[Vec3], projection: Vec3) -> Vec<Vec<Vec3>> {
        self.assets.project_decal(outline, projection)
    }

    /// The lines of a table of the shaders that have been asked for.
    pub fn shader_list(&self) -> Vec<String> {
        self.assets.shader_list()
    }

    /// The same for the images that are held.
    pub fn image_list(&self) -> Vec<String> {
        self.assets.image_list()
    }

    /// The same for the models.
    pub fn model_list(&self) -> Vec<String> {
        self.assets.model_list()
    }

    /// The same for the skins.
    pub fn skin_list(&self) -> Vec<String> {
        self.assets.skin_list()
    }

    /// How many of each kind of thing have been asked for since the last reset, found or not.
    pub fn counts(&self) -> [Quota; 5] {
        self.assets.counts()
    }

    /// How many bytes they take.
    pub fn sizes(&self) -> [Quota; 2] {
        self.assets.sizes()
    }

    /// The lowest and highest corners of a model in its first frame.
    pub fn model_bounds(&self, id: ModelId) -> Result<(Vec3, Vec3), UnknownId> {
        let Bounds { min, max } = match self.assets.model(id)? {
            Model::Animated(model) => model.bounds,
            &Model::Inline(index) => {
                self.assets
                    .world
                    .as_ref()
                    .and_then(|world| world.model(index))
                    .ok_or(UnknownId::Model(id))?
                    .bounds
            }
        };
        Ok((min, max))
    }

    /// Where a model's tag is in a pose, if it has that tag. A frame past the last counts as the last.
    pub fn tag(&self, id: ModelId, pose: Pose, name: &str) -> Result<Option<Orientation>, UnknownId> {
        Ok(match self.assets.model(id)? {
            Model::Animated(model) => model.tag(pose, name),
            Model::Inline(_) => None,
        })
    }
}
