//! Scenes, which a module builds a piece at a time.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3};
use harena_scene::{
    Axes, Drawable, Entity, EntityFlags, Light, Model, ModelId, Orientation, Polygon, Pose, Scene, ShaderId,
    Shape, SkinId, Vertex, View,
};
use harena_vm::host::{Checked, MediaHost, Violation};

use super::{Asset, Presenter};
use crate::trap::Trap;

// A scene holds this much, and more is dropped. Each is above the original's limit for a whole frame.
const MAX_ENTITIES: usize = 4096;
const MAX_VERTICES: usize = 1 << 16;
const MAX_LIGHTS: usize = 256;

/// The rest of an entity's flags are for stereo and for shadows that a renderer casts.
const FLAGS: [(u32, EntityFlags); 5] = [
    (0x1, EntityFlags::MIN_LIGHT),
    (0x2, EntityFlags::THIRD_PERSON),
    (0x4, EntityFlags::FIRST_PERSON),
    (0x8, EntityFlags::DEPTH_HACK),
    (0x200, EntityFlags::WRAP_FRAMES),
];
const HAS_LIGHTING_ORIGIN: u32 = 0x80;
/// The one flag of a view that matters. The other only tints the void, for a frame in a teleporter.
const WITHOUT_MAP: u32 = 0x1;

/// What has been added since the last scene was drawn.
#[derive(Default)]
pub(super) struct Draft {
    entities: Vec<Entity>,
    polygons: Vec<Polygon>,
    vertices: usize,
    lights: Vec<Light>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawEntity {
    kind: i32,
    flags: u32,
    model: i32,
    lighting_origin: Vec3,
    shadow_height: f32,
    axes: Axes,
    is_scaled: i32,
    origin: Vec3,
    frame: i32,
    /// The other end of a beam.
    old_origin: Vec3,
    old_frame: i32,
    /// 0 at `frame`, 1 at `old_frame`.
    oldness: f32,
    variant: u32,
    skin: i32,
    shader: i32,
    color: [u8; 4],
    texture_scroll: Vec2,
    /// In seconds.
    shader_start: f32,
    radius: f32,
    rotation: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawVertex {
    position: Vec3,
    texture: Vec2,
    color: [u8; 4],
}

/// Text for shaders follows this, and is not read.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawView {
    position: IVec2,
    size: IVec2,
    fov: Vec2,
    origin: Vec3,
    axes: Axes,
    time: i32,
    flags: u32,
    hidden_areas: [u8; 32],
}

const _: () = assert!(size_of::<RawEntity>() == 140 && size_of::<RawView>() == 112);

impl<W: Presenter> Trap<'_, W> {
    pub fn clear_scene(&mut self) {
        self.world.media().scene = Draft::default();
    }

    pub fn add_entity(&mut self) -> Checked {
        let raw: RawEntity = self.memory.read(self.word(0))?;
        let Some(shape) = self.shape(&raw)? else { return Ok(()) };
        let entity = Entity {
            shape,
            origin: raw.origin,
            shader: self.asset(Asset::Shader, raw.shader).map(ShaderId),
            color: raw.color,
            shader_start: (f64::from(raw.shader_start) * 1000.0).round() as i32,
            flags: FLAGS
                .into_iter()
                .filter_map(|(bit, flag)| (raw.flags & bit != 0).then_some(flag))
                .collect(),
        };
        let entities = &mut self.world.media().scene.entities;
        if entity.is_drawable() && entities.len() < MAX_ENTITIES {
            entities.push(entity);
        }
        Ok(())
    }

    /// A shader, the number of corners in each of `count` polygons, and all those corners.
    pub fn add_polygons(&mut self, count: i32) -> Checked {
        let [shader, corners, address] = self.words();
        let shader = self.asset(Asset::Shader, shader).map(ShaderId);
        let Some(shader) = shader.filter(|_| corners >= 3 && count > 0) else { return Ok(()) };
        let stride = corners.saturating_mul(size_of::<RawVertex>() as i32);
        let bytes = self.memory.bytes(address, stride.saturating_mul(count))?;
        let draft = &mut self.world.media().scene;
        for polygon in bytes.chunks(stride as usize).take((MAX_VERTICES - draft.vertices) / corners as usize)
        {
            let vertices = polygon.chunks(size_of::<RawVertex>()).map(|bytes| {
                let RawVertex { position, texture, color } = bytemuck::pod_read_unaligned(bytes);
                Vertex { position, texture, color }
            });
            draft
                .polygons
                .extend(Some(Polygon { shader, vertices: vertices.collect() }).filter(Polygon::is_drawable));
            draft.vertices += corners as usize;
        }
        Ok(())
    }

    /// A place, a radius, and red, green and blue.
    pub fn add_light(&mut self, additive: bool) -> Checked {
        let color = [2, 3, 4].map(|argument| self.float(argument)).into();
        let light = Light { origin: self.vector(0)?, radius: self.float(1), color, additive };
        let lights = &mut self.world.media().scene.lights;
        if light.is_drawable() && lights.len() < MAX_LIGHTS {
            lights.push(light);
        }
        Ok(())
    }

    /// Draws the scene through a view, and starts the next.
    pub fn draw_scene(&mut self) -> Checked {
        let raw: RawView = self.memory.read(self.word(0))?;
        let view = View {
            viewport: self.on_screen(raw.position.as_vec2(), raw.size.as_vec2()),
            fov: raw.fov,
            eye: Orientation { origin: raw.origin, axes: raw.axes },
            time: raw.time,
            hidden_areas: (raw.flags & WITHOUT_MAP == 0).then_some(raw.hidden_areas),
        };
        let Draft { entities, polygons, lights, .. } = std::mem::take(&mut self.world.media().scene);
        if view.is_drawable() {
            self.host.draw_scene(&Scene { view, entities, polygons, lights })
        } else {
            Ok(())
        }
    }

    /// `None` for what shows nothing.
    fn shape(&mut self, raw: &RawEntity) -> Checked<Option<Shape>> {
        Ok(match raw.kind {
            0 => self.model(raw).map(Shape::Model),
            2 => Some(Shape::Sprite { radius: raw.radius, rotation: raw.rotation }),
            3 => Some(Shape::Beam(raw.old_origin)),
            4 => Some(Shape::RailCore(raw.old_origin)),
            5 => Some(Shape::RailRings(raw.old_origin)),
            6 => Some(Shape::Lightning(raw.old_origin)),
            // A kind that was never used, and the camera of a portal.
            1 | 7 => None,
            other => return Err(Violation(format!("{other} is not a kind of entity"))),
        })
    }

    fn model(&mut self, raw: &RawEntity) -> Option<Model> {
        let [from, to] = [raw.old_frame, raw.frame].map(|frame| frame.max(0).unsigned_abs());
        let fraction = if raw.oldness.is_finite() { 1.0 - raw.oldness } else { 1.0 };
        Some(Model {
            id: ModelId(self.asset(Asset::Model, raw.model)?),
            axes: raw.axes,
            pose: Pose { from, to, fraction },
            skin: self.asset(Asset::Skin, raw.skin).map(SkinId),
            variant: raw.variant,
            lighting_origin: if raw.flags & HAS_LIGHTING_ORIGIN != 0 {
                raw.lighting_origin
            } else {
                raw.origin
            },
        })
    }
}
