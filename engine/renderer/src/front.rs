//! The front end: collects what a frame should show, and builds it as a [`Frame`].

mod allowance;
mod builder;
mod camera;
mod collect;
mod counts;
mod figure;
mod flares;
mod geometry;
mod painter;
mod portals;
mod scene;
mod screen;
mod shadows;
mod shapes;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::UVec2;
use harena_scene::{Quad, Scene, Shape};

use self::builder::Builder;
pub use self::counts::Counts;
use self::scene::Memory;

use crate::UnknownId;
use crate::assets::{Assets, MaterialId};
use crate::frame::Frame;

const MAX_SCENES: usize = 256;
const MAX_ENTITIES: usize = 8192;
const MAX_POLYGON_VERTICES: usize = 1 << 16;
const MAX_QUADS: usize = 1 << 16;
const MAX_LIGHTS_IN_SCENE: usize = 32;
/// As many lines as `deformVertexes` can name, and the letters in each.
const MAX_TEXTS: usize = 8;
const MAX_LETTERS: usize = 31;

#[derive(Default)]
pub struct Frontend {
    commands: Vec<Command>,
    used: Used,
    leavings: Arc<Mutex<Leavings>>,
}

/// What one frame leaves for the next.
#[derive(Default)]
struct Leavings {
    memory: Memory,
    counts: Counts,
    /// Its room is used again, if the back end has let go of it.
    frame: Arc<Frame>,
}

/// All that a frame is to show. Any thread can build it, after the one before.
pub struct Order {
    commands: Vec<Command>,
    leavings: Arc<Mutex<Leavings>>,
}

/// Ids in a command have been checked.
#[expect(clippy::large_enum_variant, reason = "a frame has few, and a box would be an allocation for each")]
enum Command {
    Scene(Scene),
    Quads(Vec<(Quad, MaterialId)>),
    /// What follows has limits of its own.
    Overlay,
}

/// How much of each limit this frame has used.
#[derive(Default)]
struct Used {
    scenes: usize,
    entities: usize,
    polygon_vertices: usize,
    quads: usize,
}

impl Frontend {
    /// To be called when the map changes.
    pub fn forget_world(&mut self) {
        lock(&self.leavings).memory = Memory::default();
    }

    /// What went into the last frame.
    pub fn counts(&self) -> Counts {
        lock(&self.leavings).counts
    }

    pub fn add_scene(&mut self, scene: &Scene, assets: &Assets) -> Result<(), UnknownId> {
        check_ids(scene, assets)?;
        if grant(&mut self.used.scenes, 1, MAX_SCENES) == 0 {
            return Ok(());
        }
        let entities = grant(&mut self.used.entities, scene.entities.len(), MAX_ENTITIES);
        let polygons = scene.polygons.within(MAX_POLYGON_VERTICES - self.used.polygon_vertices);
        self.used.polygon_vertices += polygons.corners();
        let lights = scene.lights.iter().filter(|light| light.radius > 0.0);
        let most_lights = if assets.materials.settings.dynamic_lights { MAX_LIGHTS_IN_SCENE } else { 0 };
        self.commands.push(Command::Scene(Scene {
            view: scene.view,
            entities: scene.entities[..entities].to_vec(),
            polygons,
            lights: lights.take(most_lights).copied().collect(),
            texts: scene
                .texts
                .iter()
                .take(MAX_TEXTS)
                .map(|line| line.chars().take(MAX_LETTERS).collect())
                .collect(),
        }));
        Ok(())
    }

    pub fn add_quads(&mut self, quads: &[Quad], assets: &Assets) -> Result<(), UnknownId> {
        let material = |quad: &Quad| quad.shader.map_or(Ok(MaterialId::FILL), |id| assets.shader(id));
        quads.iter().try_for_each(|quad| material(quad).map(drop))?;
        let count = grant(&mut self.used.quads, quads.len(), MAX_QUADS);
        let quads = quads[..count].iter().filter_map(|quad| Some((*quad, material(quad).ok()?)));
        // Quads that come one at a time still share their draws.
        if count > 0 && !matches!(self.commands.last(), Some(Command::Quads(_))) {
            self.commands.push(Command::Quads(Vec::with_capacity(count)));
        }
        if let Some(Command::Quads(earlier)) = self.commands.last_mut() {
            earlier.extend(quads);
        }
        Ok(())
    }

    pub fn begin_overlay(&mut self) {
        self.commands.push(Command::Overlay);
        self.used = Used::default();
    }

    /// Gives all that has been added, and starts afresh.
    pub fn take_order(&mut self) -> Order {
        self.used = Used::default();
        let next = Vec::with_capacity(self.commands.len());
        Order { commands: std::mem::replace(&mut self.commands, next), leavings: Arc::clone(&self.leavings) }
    }
}

impl Order {
    /// `time_ms` animates the quads.
    pub fn build(self, assets: &Assets, size: UVec2, time_ms: i32) -> Arc<Frame> {
        let mut leavings = lock(&self.leavings);
        let Leavings { memory, counts, frame } = &mut *leavings;
        let mut builder = Builder::new(size, Arc::get_mut(frame).map(std::mem::take).unwrap_or_default());
        for command in &self.commands {
            match command {
                Command::Scene(scene) => scene::draw(&mut builder, scene, assets, memory),
                Command::Quads(quads) => screen::draw_quads(&mut builder, quads, &assets.materials, time_ms),
                Command::Overlay => builder.renew_limits(),
            }
        }
        memory.glare.end_frame();
        let draws = &builder.frame.draws;
        let triangles = draws.iter().map(|draw| draw.geometry.indices.len() / 3).sum();
        *counts = Counts { triangles, draws: draws.len(), ..builder.counts };
        *frame = Arc::new(builder.frame);
        Arc::clone(frame)
    }
}

fn lock(leavings: &Mutex<Leavings>) -> MutexGuard<'_, Leavings> {
    leavings.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How many of `wanted` fit under `limit`. They are counted as used.
fn grant(used: &mut usize, wanted: usize, limit: usize) -> usize {
    let granted = wanted.min(limit - *used);
    *used += granted;
    granted
}

fn check_ids(scene: &Scene, assets: &Assets) -> Result<(), UnknownId> {
    for entity in &scene.entities {
        entity.shader.map(|id| assets.shader(id)).transpose()?;
        if let Shape::Model(model) = entity.shape {
            assets.model(model.id)?;
            model.skin.map(|id| assets.skin(id)).transpose()?;
        }
    }
    scene.polygons.iter().try_for_each(|(shader, _)| assets.shader(shader).map(drop))
}
