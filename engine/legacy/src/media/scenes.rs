//! Scenes, which a module builds a piece at a time.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Quat, Vec2, Vec3};
use harena_formats::text;
use harena_scene::{
    Axes, Drawable, Entity, EntityFlags, Light, Model, ModelId, Orientation, Polygons, Pose, Scene, ShaderId,
    Shape, SkinId, Vertex, View,
};
use harena_vm::host::{Checked, MediaHost, SCENE_TEXTS, Violation};

use super::{Asset, Presenter};
use crate::trap::Trap;

// A scene holds this much, and more is dropped. Each is above the original's limit for a whole frame.
const MAX_ENTITIES: usize = 4096;
const MAX_VERTICES: usize = 1 << 16;
const MAX_LIGHTS: usize = 256;

const FLAGS: [(u32, EntityFlags); 7] = [
    (0x1, EntityFlags::MIN_LIGHT),
    (0x2, EntityFlags::THIRD_PERSON),
    (0x4, EntityFlags::FIRST_PERSON),
    (0x8, EntityFlags::DEPTH_HACK),
    (0x10, EntityFlags::CROSSHAIR),
    (0x40, EntityFlags::NO_SHADOW),
    (0x200, EntityFlags::WRAP_FRAMES),
];
const HAS_LIGHTING_ORIGIN: u32 = 0x80;
const HAS_SHADOW_PLANE: u32 = 0x100;
// The flags of a view.
const WITHOUT_MAP: u32 = 0x1;
const HYPERSPACE: u32 = 0x4;

/// What has been added since the last scene was drawn.
#[derive(Default)]
pub(super) struct Draft {
    entities: Vec<Entity>,
    polygons: Polygons,
    vertices: usize,
    lights: Vec<Light>,
    /// The entities that are portals. Their cameras cannot be rolled until the view gives the time.
    portals: Vec<(usize, Roll)>,
}

/// How the picture in a portal is turned.
#[derive(Clone, Copy)]
enum Roll {
    /// By so many degrees.
    Fixed(f32),
    /// To and fro about that.
    Swaying(f32),
    /// By so many degrees a second.
    Spinning(f32),
}

impl Roll {
    /// A portal has no use for frames or a variant, so those carry this.
    fn of(raw: &RawEntity) -> Self {
        let degrees = raw.variant.cast_signed() as f32;
        match (raw.old_frame, raw.frame) {
            (0, _) => Self::Fixed(degrees),
            (_, 0) => Self::Swaying(degrees),
            (_, speed) => Self::Spinning(speed as f32),
        }
    }

    fn turn(self, camera: &mut Orientation, time: i32) {
        let seconds = time as f32 / 1000.0;
        let degrees = match self {
            Self::Fixed(degrees) => degrees,
            Self::Swaying(degrees) => degrees + 4.0 * (3.0 * seconds).sin(),
            Self::Spinning(speed) => speed * seconds,
        };
        let turn = Quat::from_axis_angle(camera.axes[0].normalize_or(Vec3::X), -degrees.to_radians());
        camera.axes = camera.axes.map(|axis| turn * axis);
    }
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
    /// The other end of a beam, or the camera of a portal.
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
    texts: [[u8; SCENE_TEXTS.1 + 1]; SCENE_TEXTS.0],
}

const _: () = assert!(size_of::<RawEntity>() == 140 && size_of::<RawView>() == 368);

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
            // The original draws a beam in red, whatever its shader.
            shader: self
                .asset(Asset::Shader, raw.shader)
                .map(ShaderId)
                .filter(|_| !matches!(shape, Shape::Beam(_))),
            color: raw.color,
            shader_start: (f64::from(raw.shader_start) * 1000.0).round() as i32,
            texture_scroll: Some(raw.texture_scroll).filter(|it| it.is_finite()).unwrap_or_default(),
            flags: FLAGS
                .into_iter()
                .filter_map(|(bit, flag)| (raw.flags & bit != 0).then_some(flag))
                .collect(),
        };
        let Draft { entities, portals, .. } = &mut self.world.media().scene;
        if entity.is_drawable() && entities.len() < MAX_ENTITIES {
            portals.extend(matches!(shape, Shape::Portal { .. }).then(|| (entities.len(), Roll::of(&raw))));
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
            draft.polygons.add(shader, vertices);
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
            hyperspace: raw.flags & HYPERSPACE != 0,
        };
        let Draft { mut entities, polygons, lights, portals, .. } =
            std::mem::take(&mut self.world.media().scene);
        if !view.is_drawable() {
            return Ok(());
        }
        for (index, roll) in portals {
            if let Shape::Portal { camera } = &mut entities[index].shape {
                roll.turn(camera, view.time);
            }
        }
        entities.retain(Entity::is_drawable);
        let spelled = |bytes: &[u8; SCENE_TEXTS.1 + 1]| {
            text::decode(bytes[..SCENE_TEXTS.1].split(|&byte| byte == 0).next().unwrap_or_default())
        };
        self.host.draw_scene(&Scene {
            view,
            entities,
            polygons,
            lights,
            texts: raw.texts.iter().map(spelled).collect(),
        })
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
            7 if raw.old_origin == raw.origin => Some(Shape::Mirror),
            7 => Some(Shape::Portal { camera: Orientation { origin: raw.old_origin, axes: raw.axes } }),
            // A kind that was never used.
            1 => None,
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
            shadow_plane: Some(raw.shadow_height)
                .filter(|it| raw.flags & HAS_SHADOW_PLANE != 0 && it.is_finite()),
            lighting_origin: if raw.flags & HAS_LIGHTING_ORIGIN != 0 {
                raw.lighting_origin
            } else {
                raw.origin
            },
        })
    }
}
