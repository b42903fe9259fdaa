//! The `graphics` interface, for cgame and ui.

use glam::{Vec2, Vec3};
use harena_formats::text::narrow;
use harena_scene::{
    Axes, Entity, EntityFlags, Light, Model, ModelId, Orientation, Polygon, Pose, Quad, Rect, Scene,
    ShaderId, ShaderUse, Shape, SkinId, Vertex, View,
};
use wasmtime::Result;

use super::bindings::{assets, geometry, graphics as wit};
use super::state::padded;
use crate::host::{AssetError, Checked, MediaHost, Violation};
use crate::sandbox::{Context, Engine};

impl<H: ?Sized, L> assets::Host for Context<H, L> {}

impl From<AssetError> for assets::AssetError {
    fn from(error: AssetError) -> Self {
        match error {
            AssetError::Missing => Self::Missing,
            AssetError::Unusable(reason) => Self::Unusable(reason),
        }
    }
}

impl<H: MediaHost + ?Sized, L> wit::Host for Context<H, L> {
    fn screen_size(&mut self) -> Result<wit::Vec2> {
        self.syscall("screen-size", |Engine { host, .. }| {
            let Vec2 { x, y } = host.screen_size();
            Ok(wit::Vec2 { x, y })
        })
    }

    fn register_model(&mut self, name: String) -> Result<Result<u32, assets::AssetError>> {
        self.syscall("register-model", |Engine { host, common, .. }| {
            Ok(host.register_model(common, &narrow(name)).map(|id| id.0).map_err(Into::into))
        })
    }

    fn register_skin(&mut self, name: String) -> Result<Result<u32, assets::AssetError>> {
        self.syscall("register-skin", |Engine { host, common, .. }| {
            Ok(host.register_skin(common, &narrow(name)).map(|id| id.0).map_err(Into::into))
        })
    }

    fn register_shader(
        &mut self,
        name: String,
        usage: wit::ShaderUse,
    ) -> Result<Result<u32, assets::AssetError>> {
        let usage = match usage {
            wit::ShaderUse::Mipmapped => ShaderUse::Mipmapped,
            wit::ShaderUse::Sharp => ShaderUse::Sharp,
        };
        self.syscall("register-shader", |Engine { host, common, .. }| {
            Ok(host.register_shader(common, &narrow(name), usage).map(|id| id.0).map_err(Into::into))
        })
    }

    fn model_bounds(&mut self, model: u32) -> Result<geometry::Bounds> {
        self.syscall("model-bounds", |Engine { host, .. }| {
            let (min, max) = host.model_bounds(ModelId(model))?;
            Ok(geometry::Bounds { min: min.into(), max: max.into() })
        })
    }

    fn tag(&mut self, model: u32, at: wit::Pose, name: String) -> Result<Option<wit::Orientation>> {
        self.syscall("tag", |Engine { host, .. }| {
            let at = pose(at).unwrap_or(Pose { from: at.to, to: at.to, fraction: 0.0 });
            let tag = host.tag(ModelId(model), at, &narrow(name))?;
            Ok(tag.map(|tag| wit::Orientation {
                origin: tag.origin.into(),
                axes: tag.axes.map(Into::into).into(),
            }))
        })
    }

    fn draw_scene(
        &mut self,
        camera: wit::View,
        entities: Vec<wit::Entity>,
        polygons: Vec<wit::Polygon>,
        lights: Vec<wit::Light>,
    ) -> Result<()> {
        self.syscall("draw-scene", |Engine { host, .. }| {
            host.draw_scene(&Scene {
                view: view(&camera)?,
                entities: entities.iter().filter_map(entity).collect(),
                polygons: polygons.iter().filter_map(polygon).collect(),
                lights: lights.iter().filter_map(light).collect(),
            })
        })
    }

    fn draw_quads(&mut self, quads: Vec<wit::Quad>) -> Result<()> {
        self.syscall("draw-quads", |Engine { host, .. }| {
            host.draw_quads(&quads.iter().filter_map(quad).collect::<Vec<_>>())
        })
    }
}

fn view(view: &wit::View) -> Checked<View> {
    let hidden_areas = view.hidden_areas.as_ref().map(|mask| padded("hidden-areas", mask)).transpose()?;
    let checked = || {
        let fov = vec2(view.fov).filter(|fov| fov.min_element() > 0.0 && fov.max_element() < 180.0)?;
        Some(View {
            viewport: rect(view.viewport)?,
            fov,
            eye: orientation(view.eye)?,
            time: view.time,
            hidden_areas,
        })
    };
    checked()
        .ok_or_else(|| Violation("the view is not finite, or its field is not between 0 and 180".to_owned()))
}

// Each of these gives `None` for a number that is not finite.

fn entity(entity: &wit::Entity) -> Option<Entity> {
    let shape = match &entity.form {
        wit::Form::Model(model) => Shape::Model(Model {
            id: ModelId(model.id),
            axes: axes(model.axes)?,
            pose: pose(model.pose)?,
            skin: model.skin.map(SkinId),
            lighting_origin: vec3(model.lighting_origin)?,
        }),
        wit::Form::Sprite(sprite) => {
            Shape::Sprite { radius: float(sprite.radius)?, rotation: float(sprite.rotation)? }
        }
        wit::Form::RailCore(end) => Shape::RailCore(vec3(*end)?),
        wit::Form::Lightning(end) => Shape::Lightning(vec3(*end)?),
    };
    let flags = [
        (wit::EntityFlags::MIN_LIGHT, EntityFlags::MIN_LIGHT),
        (wit::EntityFlags::THIRD_PERSON, EntityFlags::THIRD_PERSON),
        (wit::EntityFlags::FIRST_PERSON, EntityFlags::FIRST_PERSON),
        (wit::EntityFlags::DEPTH_HACK, EntityFlags::DEPTH_HACK),
    ];
    Some(Entity {
        shape,
        origin: vec3(entity.origin)?,
        shader: entity.shader.map(ShaderId),
        color: entity.color.to_le_bytes(),
        shader_start: entity.shader_start,
        flags: flags
            .into_iter()
            .filter_map(|(theirs, ours)| entity.flags.contains(theirs).then_some(ours))
            .collect(),
    })
}

fn polygon(polygon: &wit::Polygon) -> Option<Polygon> {
    let vertex = |vertex: &wit::Vertex| {
        let (position, texture) = (vec3(vertex.position)?, vec2(vertex.texture)?);
        Some(Vertex { position, texture, color: vertex.color.to_le_bytes() })
    };
    let vertices = polygon.vertices.iter().map(vertex).collect::<Option<_>>()?;
    Some(Polygon { shader: ShaderId(polygon.shader), vertices })
}

fn light(light: &wit::Light) -> Option<Light> {
    Some(Light { origin: vec3(light.origin)?, radius: float(light.radius)?, color: vec3(light.color)? })
}

fn quad(quad: &wit::Quad) -> Option<Quad> {
    Some(Quad {
        rect: rect(quad.rect)?,
        texture: [vec2(quad.texture.0)?, vec2(quad.texture.1)?],
        color: quad.color.to_le_bytes(),
        shader: quad.shader.map(ShaderId),
    })
}

pub fn orientation(orientation: wit::Orientation) -> Option<Orientation> {
    Some(Orientation { origin: vec3(orientation.origin)?, axes: axes(orientation.axes)? })
}

fn axes((forward, left, up): wit::Axes) -> Option<Axes> {
    Some([vec3(forward)?, vec3(left)?, vec3(up)?])
}

fn pose(pose: wit::Pose) -> Option<Pose> {
    Some(Pose { from: pose.from, to: pose.to, fraction: float(pose.fraction)? })
}

fn rect(rect: wit::Rect) -> Option<Rect> {
    Some(Rect { position: vec2(rect.position)?, size: vec2(rect.size)? })
}

fn vec3(vector: geometry::Vec3) -> Option<Vec3> {
    Some(Vec3::from(vector)).filter(|vector| vector.is_finite())
}

fn vec2(vector: wit::Vec2) -> Option<Vec2> {
    Some(Vec2::new(float(vector.x)?, float(vector.y)?))
}

fn float(number: f32) -> Option<f32> {
    number.is_finite().then_some(number)
}
