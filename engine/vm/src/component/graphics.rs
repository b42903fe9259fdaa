//! The `graphics` interface, for cgame and ui.

use glam::Vec2;
use harena_formats::text::narrow;
use harena_scene::{
    Axes, Drawable, Entity, EntityFlags, Light, Model, ModelId, Orientation, Polygon, Pose, Quad, Rect,
    Scene, ShaderId, ShaderUse, Shape, SkinId, Vertex, View,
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
            let tag = host.tag(ModelId(model), pose(at), &narrow(name))?;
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
                entities: entities.iter().map(entity).filter(Entity::is_drawable).collect(),
                polygons: polygons.iter().map(polygon).filter(Polygon::is_drawable).collect(),
                lights: lights.iter().map(light).filter(Light::is_drawable).collect(),
            })
        })
    }

    fn draw_quads(&mut self, quads: Vec<wit::Quad>) -> Result<()> {
        self.syscall("draw-quads", |Engine { host, .. }| {
            host.draw_quads(&quads.iter().map(quad).filter(Quad::is_drawable).collect::<Vec<_>>())
        })
    }
}

fn view(view: &wit::View) -> Checked<View> {
    let hidden_areas = view.hidden_areas.as_ref().map(|mask| padded("hidden-areas", mask)).transpose()?;
    let (viewport, fov, eye) = (rect(view.viewport), vec2(view.fov), orientation(view.eye));
    Some(View { viewport, fov, eye, time: view.time, hidden_areas })
        .filter(View::is_drawable)
        .ok_or_else(|| Violation("the view is not finite, or its field is not between 0 and 180".to_owned()))
}

fn entity(entity: &wit::Entity) -> Entity {
    let shape = match entity.form {
        wit::Form::Model(model) => Shape::Model(Model {
            id: ModelId(model.id),
            axes: axes(model.axes),
            pose: pose(model.pose),
            skin: model.skin.map(SkinId),
            variant: 0,
            lighting_origin: model.lighting_origin.into(),
        }),
        wit::Form::Sprite(sprite) => Shape::Sprite { radius: sprite.radius, rotation: sprite.rotation },
        wit::Form::RailCore(end) => Shape::RailCore(end.into()),
        wit::Form::Lightning(end) => Shape::Lightning(end.into()),
    };
    let flags = [
        (wit::EntityFlags::MIN_LIGHT, EntityFlags::MIN_LIGHT),
        (wit::EntityFlags::THIRD_PERSON, EntityFlags::THIRD_PERSON),
        (wit::EntityFlags::FIRST_PERSON, EntityFlags::FIRST_PERSON),
        (wit::EntityFlags::DEPTH_HACK, EntityFlags::DEPTH_HACK),
    ];
    Entity {
        shape,
        origin: entity.origin.into(),
        shader: entity.shader.map(ShaderId),
        color: entity.color.to_le_bytes(),
        shader_start: entity.shader_start,
        flags: flags
            .into_iter()
            .filter_map(|(theirs, ours)| entity.flags.contains(theirs).then_some(ours))
            .collect(),
    }
}

fn polygon(polygon: &wit::Polygon) -> Polygon {
    let vertex = |vertex: &wit::Vertex| Vertex {
        position: vertex.position.into(),
        texture: vec2(vertex.texture),
        color: vertex.color.to_le_bytes(),
    };
    Polygon { shader: ShaderId(polygon.shader), vertices: polygon.vertices.iter().map(vertex).collect() }
}

fn light(light: &wit::Light) -> Light {
    Light { origin: light.origin.into(), radius: light.radius, color: light.color.into(), additive: false }
}

fn quad(quad: &wit::Quad) -> Quad {
    Quad {
        rect: rect(quad.rect),
        texture: [vec2(quad.texture.0), vec2(quad.texture.1)],
        color: quad.color.to_le_bytes(),
        shader: quad.shader.map(ShaderId),
    }
}

pub fn orientation(orientation: wit::Orientation) -> Orientation {
    Orientation { origin: orientation.origin.into(), axes: axes(orientation.axes) }
}

fn axes((forward, left, up): wit::Axes) -> Axes {
    [forward.into(), left.into(), up.into()]
}

fn pose(pose: wit::Pose) -> Pose {
    Pose { from: pose.from, to: pose.to, fraction: pose.fraction }
}

fn rect(rect: wit::Rect) -> Rect {
    Rect { position: vec2(rect.position), size: vec2(rect.size) }
}

fn vec2(vector: wit::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
