//! The renderer as its user sees it.

mod charset;
mod device;
mod library;
mod queries;
mod registering;
mod stereo;

use std::sync::Arc;

use glam::UVec2;
use harena_formats::bsp::Bsp;
use harena_scene::{Quad, Scene, Shape};
use harena_vfs::Vfs;

use self::device::Health;
use self::library::Library;
use crate::assets::Assets;
use crate::back::{Backend, Prepare, Show};
use crate::frame::{Bindings, Frame, Pipeline, Upload};
use crate::front::Frontend;
use crate::world::World;
use crate::{Display, Picture, RenderError, Settings, Target, UnknownId};

/// Loads maps, models and shaders, and draws frames of scenes and quads.
///
/// Names are game text, in any letter case and with either kind of slash. Between resets it holds up to
/// 4,096 models of 512 MiB in all, 4,096 skins, 16,384 shaders, and 2 GiB of images, each at most 8,192
/// pixels on a side.
///
/// One frame draws up to 256 scenes, 8,192 entities, 65,536 polygon corners and 65,536 quads, in up to
/// 32,768 draws of 8 million triangles, which may cover the screen 8,192 times. One scene has up to 32
/// lights. What comes after that is dropped.
///
/// Another thread builds and draws each frame while the next is described.
pub struct Renderer {
    pub(crate) assets: Library,
    pub(crate) front: Frontend,
    /// In use with stereo, when `front` is the left eye's.
    right_eye: Frontend,
    target: Target,
    back: Backend,
    health: Health,
    /// The size that frames are built for, and that of the screen.
    layout: UVec2,
    screen: UVec2,
    /// Why that is smaller than was asked.
    screen_shortfall: Option<String>,
    /// What has been asked for, what can be done, and why they differ.
    wanted: Display,
    display: Display,
    shortfalls: Vec<String>,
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
        let mut renderer = Self {
            assets: Library::new(Assets::new(settings.in_range())),
            front: Frontend::default(),
            right_eye: Frontend::default(),
            back: Backend::open(target.clone())?,
            target,
            health: Health::Working,
            layout: UVec2::ONE,
            screen: UVec2::ONE,
            screen_shortfall: None,
            wanted: Display::default(),
            display: Display::default(),
            shortfalls: Vec::new(),
        };
        (renderer.screen, renderer.screen_shortfall) = renderer.back.abilities.fit(size);
        renderer.layout = renderer.screen;
        Ok(renderer)
    }

    /// The settings in effect.
    pub fn settings(&self) -> Settings {
        self.assets.materials.settings
    }

    /// Changes, from the next frame on, those settings that need nothing to be loaded again.
    pub fn adjust(&mut self, wanted: Settings) {
        let settings = self.settings().while_loaded(wanted.in_range());
        if settings != self.settings() {
            self.assets.edit().materials.settings = settings;
        }
    }

    /// Forgets the map, every id and the frame in progress, and reads files from `vfs` from now on.
    ///
    /// Given the same `Arc` as last time, it keeps the scripts it parsed and the images it last used. Pass
    /// a new one to pick up files that have changed.
    pub fn reset(&mut self, vfs: Arc<Vfs>, settings: Settings) {
        if matches!(self.health, Health::Reopened(_)) {
            *self.assets.edit() = Assets::new(settings.in_range());
            self.health = Health::Working;
        }
        (self.front, self.right_eye) = Default::default();
        let assets = self.assets.edit();
        assets.reset(vfs, settings.in_range());
        // Any frame may need this pipeline, which belongs to no material.
        assets.outbox.uploads.push(Upload::Pipeline(Pipeline::DEPTH, Bindings::default()));
    }

    /// Makes `bsp` the map. `name` is its file's name, for messages.
    pub fn load_world(&mut self, name: &str, bsp: &Bsp) -> Result<(), RenderError> {
        let Assets { materials, outbox, world, .. } = self.assets.edit();
        *world = Some(World::new(name, bsp, materials, outbox).map_err(RenderError::World)?);
        self.front.forget_world();
        self.right_eye.forget_world();
        // The device gets ready while cgame loads. Its failure is none of the map's, and `end_frame` reports it.
        let uploads = self.take_uploads();
        self.send(self.job(uploads, Box::new(|| None)), false).ok();
        Ok(())
    }

    /// What has gone wrong since the last call without stopping anything, such as a missing texture.
    pub fn take_warnings(&mut self) -> Vec<String> {
        if self.assets.outbox.warnings.is_empty() {
            return Vec::new();
        }
        std::mem::take(&mut self.assets.edit().outbox.warnings)
    }

    /// Adds a scene over all that the frame has so far. If it holds an unknown id, none of it is drawn.
    pub fn draw_scene(&mut self, scene: &Scene) -> Result<(), UnknownId> {
        for entity in scene.entities.iter().filter(|entity| entity.shader.is_none()) {
            if let Shape::Model(harena_scene::Model { id, skin: None, .. }) = entity.shape
                && self.assets.has_complaints(id)
            {
                self.assets.edit().complain_of(id);
            }
        }
        let Some(stereo) = self.display.stereo else { return self.front.add_scene(scene, &self.assets) };
        let [left, right] = stereo::split(scene, stereo);
        self.front.add_scene(&left, &self.assets)?;
        self.right_eye.add_scene(&right, &self.assets)
    }

    /// Adds quads over all that the frame has so far. If one has an unknown id, none is drawn.
    pub fn draw_quads(&mut self, quads: &[Quad]) -> Result<(), UnknownId> {
        let (mut eyes, assets) = self.eyes();
        eyes.try_for_each(|eye| eye.add_quads(quads, assets))
    }

    /// Gives the quads that follow limits of their own, so that no module can crowd the console out of a frame.
    pub fn begin_overlay(&mut self) {
        self.eyes().0.for_each(Frontend::begin_overlay);
    }

    /// Has the frame drawn over black, and starts the next. `time_ms` animates the shaders of quads.
    ///
    /// Gives a picture exactly when `output` is [`Output::Capture`]. An error may be an earlier frame's, and
    /// is given for every frame until [`Renderer::reopen`] has succeeded.
    pub fn end_frame(&mut self, time_ms: i32, output: Output) -> Result<Option<Picture>, RenderError> {
        let (layout, size, overbright_bits) = (self.layout, self.screen, self.settings().overbright_bits);
        let (is_shown, capture) = (output != Output::Discard, output == Output::Capture);
        let orders: Vec<_> = self.eyes().0.map(Frontend::take_order).collect();
        let build = move |assets: &Assets| -> Vec<Arc<Frame>> {
            orders.into_iter().map(|order| order.build(assets, layout, time_ms)).collect()
        };
        let show = move |frames| is_shown.then_some(Show { frames, layout, size, overbright_bits, capture });
        let mut uploads = self.take_uploads();
        // A film's next picture goes with the frame, and only the frame says whether it is needed.
        let prepare: Prepare = if self.assets.materials.films.iter().next().is_some() {
            let frames = build(&self.assets);
            self.assets.edit().advance_films(time_ms, &frames[0].draws);
            uploads.append(&mut self.take_uploads());
            Box::new(move || show(frames))
        } else {
            let loan = self.assets.lend();
            Box::new(move || show(loan.spend(build)))
        };
        self.send(self.job(uploads, prepare), capture || is_shown && self.display.lockstep)
    }

    fn take_uploads(&mut self) -> Vec<Upload> {
        std::mem::take(&mut self.assets.edit().outbox.uploads)
    }

    fn eyes(&mut self) -> (impl Iterator<Item = &mut Frontend>, &Assets) {
        let count = if self.display.stereo.is_some() { 2 } else { 1 };
        ([&mut self.front, &mut self.right_eye].into_iter().take(count), &*self.assets)
    }
}
