//! The renderer as its user sees it.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use harena_formats::bsp::{Bounds, Bsp};
use harena_scene::{
    Illumination, ModelId, Orientation, Pose, Quad, Scene, ShaderId, ShaderUse, Shape, SkinId,
};
use harena_vfs::Vfs;

use crate::assets::{Assets, Model};
use crate::back::Backend;
use crate::frame::{Bindings, MAX_TEXTURE_SIZE, Upload};
use crate::front::{FILLS, Frontend};
use crate::world::World;
use crate::{AssetError, Picture, RenderError, Settings, Target, UnknownId};

/// Loads maps, models and shaders, and draws frames of scenes and quads.
///
/// Names are game text, in any letter case and with either kind of slash. Between resets it holds up to
/// 4,096 models of 512 MiB in all, 4,096 skins, 16,384 shaders, and 2 GiB of images, each at most 8,192
/// pixels on a side.
///
/// One frame draws up to 256 scenes, 8,192 entities, 65,536 polygon corners and 65,536 quads, in up to
/// 32,768 draws of 8 million triangles, which may cover the screen 8,192 times. One scene has up to 32
/// lights. What comes after that is dropped.
pub struct Renderer {
    size: UVec2,
    pub(crate) assets: Assets,
    pub(crate) front: Frontend,
    back: Backend,
}

/// A limit: what it is on, and how much is used of how much.
pub type Quota = (&'static str, (usize, usize));

/// What becomes of a finished frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// It is shown.
    Present,
    /// It is shown, and returned as a picture.
    Capture,
    /// It is built but not drawn, as for `r_skipBackEnd`.
    Discard,
}

impl Renderer {
    /// Opens the graphics device. Nothing can be found by name until [`Renderer::reset`].
    pub fn new(target: Target, size: UVec2, settings: Settings) -> Result<Self, RenderError> {
        let size = drawable(size);
        let back = Backend::new(target, size)?;
        Ok(Self { size, assets: Assets::new(settings.in_range()), front: Frontend::default(), back })
    }

    /// The name of the graphics adapter.
    pub fn adapter_name(&self) -> String {
        self.back.adapter_name()
    }

    /// The size of a frame in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Changes the size of a frame. Each side is kept between 1 and 8,192.
    pub fn resize(&mut self, size: UVec2) {
        self.size = drawable(size);
        self.back.resize(self.size);
    }

    /// Changes [`Settings::gamma`] from the next frame on.
    pub fn set_gamma(&mut self, gamma: f32) {
        let settings = &mut self.assets.materials.settings;
        *settings = Settings { gamma, ..*settings }.in_range();
    }

    /// Forgets the map, every id and the frame in progress, and reads files from `vfs` from now on.
    ///
    /// Given the same `Arc` as last time, it keeps the scripts it parsed and the images it last used. Pass
    /// a new one to pick up files that have changed.
    pub fn reset(&mut self, vfs: Arc<Vfs>, settings: Settings) {
        self.front = Frontend::default();
        self.assets.reset(vfs, settings.in_range());
        self.assets
            .outbox
            .uploads
            .extend(FILLS.map(|pipeline| Upload::Pipeline(pipeline, Bindings::default())));
    }

    /// Makes `bsp` the map. `name` is its file's name, for messages.
    pub fn load_world(&mut self, name: &str, bsp: &Bsp) -> Result<(), RenderError> {
        let Assets { materials, outbox, world, .. } = &mut self.assets;
        *world = Some(World::new(name, bsp, materials, outbox).map_err(RenderError::World)?);
        self.front.forget_world();
        self.flush()
    }

    /// Loads an MD3, or names the map's inline model `*N`.
    pub fn register_model(&mut self, name: &str) -> Result<ModelId, AssetError> {
        self.assets.register_model(name)
    }

    /// Loads a `.skin` file. Any other name is a shader for all of a model's surfaces.
    pub fn register_skin(&mut self, name: &str) -> Result<SkinId, AssetError> {
        self.assets.register_skin(name)
    }

    /// Loads a shader from a script, or failing that from an image. An extension is only a first choice.
    pub fn register_shader(&mut self, name: &str, purpose: ShaderUse) -> Result<ShaderId, AssetError> {
        self.assets.register_shader(name, purpose)
    }

    /// What has gone wrong since the last call without stopping anything, such as a missing texture.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.assets.outbox.warnings)
    }

    /// How many of each kind of thing have been asked for since the last reset, found or not.
    pub fn counts(&self) -> [Quota; 4] {
        self.assets.counts()
    }

    /// How many bytes they take.
    pub fn sizes(&self) -> [Quota; 2] {
        self.assets.sizes()
    }

    /// The lowest and highest corners of a model in its first frame.
    pub fn model_bounds(&self, id: ModelId) -> Result<(Vec3, Vec3), UnknownId> {
        let Bounds { min, max } = match self.assets.model(id)? {
            Model::Animated(model) => model.md3.frames()[0],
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

    /// The light that falls on a model at `point`, if there is a map with a light grid.
    pub fn light_at(&self, point: Vec3) -> Option<Illumination> {
        Some(self.assets.world.as_ref()?.light_grid.as_ref()?.at(point))
    }

    /// Adds a scene over all that the frame has so far. If it holds an unknown id, none of it is drawn.
    pub fn draw_scene(&mut self, scene: &Scene) -> Result<(), UnknownId> {
        for entity in scene.entities.iter().filter(|entity| entity.shader.is_none()) {
            if let Shape::Model(harena_scene::Model { id, skin: None, .. }) = entity.shape {
                self.assets.complain_of(id);
            }
        }
        self.front.add_scene(scene, &self.assets)
    }

    /// Adds quads over all that the frame has so far. If one has an unknown id, none is drawn.
    pub fn draw_quads(&mut self, quads: &[Quad]) -> Result<(), UnknownId> {
        self.front.add_quads(quads, &self.assets)
    }

    /// Gives the quads that follow limits of their own, so that no module can crowd the console out of a frame.
    pub fn begin_overlay(&mut self) {
        self.front.begin_overlay();
    }

    /// Draws the frame over black and starts the next. `time_ms` animates the shaders of quads.
    ///
    /// Gives a picture exactly when `output` is [`Output::Capture`].
    pub fn end_frame(&mut self, time_ms: i32, output: Output) -> Result<Option<Picture>, RenderError> {
        let frame = self.front.finish(&self.assets, self.size, time_ms);
        self.flush()?;
        let vsync = self.assets.materials.settings.vsync;
        match output {
            Output::Present => self.back.present(&frame, vsync).map(|()| None),
            Output::Capture => self.back.capture(&frame, vsync).map(Some),
            Output::Discard => Ok(None),
        }
    }

    /// Hands what has been loaded to the device.
    fn flush(&mut self) -> Result<(), RenderError> {
        self.back.upload(std::mem::take(&mut self.assets.outbox.uploads))
    }
}

fn drawable(size: UVec2) -> UVec2 {
    size.clamp(UVec2::ONE, UVec2::splat(MAX_TEXTURE_SIZE))
}
