//! The `graphics` interface, for cgame and ui.

mod packed;

use glam::Vec2;
use harena_formats::font::{Font, Glyph, Kerning};
use harena_formats::text::{self, narrow};
use harena_scene::{
    Axes, Drawable, Entity, EntityFlags, Light, Model, ModelId, Orientation, Polygons, Pose, Quad, Rect,
    Scene, ShaderId, ShaderUse, Shape, SkinId, Vertex, View,
};
use wasmtime::Result;

use super::bindings::{assets, geometry, graphics as wit};
use super::state::padded;
use crate::host::{AssetError, Checked, MediaHost, SCENE_TEXTS, Violation};
use crate::sandbox::{Context, Engine};

const FLAGS: [(wit::EntityFlags, EntityFlags); 7] = [
    (wit::EntityFlags::MIN_LIGHT, EntityFlags::MIN_LIGHT),
    (wit::EntityFlags::THIRD_PERSON, EntityFlags::THIRD_PERSON),
    (wit::EntityFlags::FIRST_PERSON, EntityFlags::FIRST_PERSON),
    (wit::EntityFlags::DEPTH_HACK, EntityFlags::DEPTH_HACK),
    (wit::EntityFlags::WRAP_FRAMES, EntityFlags::WRAP_FRAMES),
    (wit::EntityFlags::NO_SHADOW, EntityFlags::NO_SHADOW),
    (wit::EntityFlags::CROSSHAIR, EntityFlags::CROSSHAIR),
];

impl<H: ?Sized, L> assets::Host for Context<H, L> {}

impl From<AssetError> for assets::AssetError {
    fn from(error: AssetError) -> Self {
        match error {
            AssetError::Missing => Self::Missing,
            AssetError::Unusable(reason) => Self::Unusable(reason),
        }
    }
}

impl From<Vec2> for wit::Vec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl<H: MediaHost + ?Sized, L> wit::Host for Context<H, L> {
    fn screen_size(&mut self) -> Result<wit::Vec2> {
        self.syscall("screen-size", |Engine { host, .. }| Ok(host.screen_size().into()))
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

    fn register_font(&mut self, name: String, size: u32) -> Result<Result<wit::Font, assets::AssetError>> {
        self.syscall("register-font", |Engine { host, common, .. }| {
            Ok(host.register_font(common, &narrow(name), size).map(|it| font(&it)).map_err(Into::into))
        })
    }

    fn remap_shader(
        &mut self,
        old: String,
        new: String,
        start: i32,
    ) -> Result<Result<(), assets::AssetError>> {
        self.syscall("remap-shader", |Engine { host, common, .. }| {
            Ok(host
                .remap_shader(common, &narrow(old), &narrow(new), start as f32 / 1000.0)
                .map_err(Into::into))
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
            let entities = entities.iter().map(entity).collect();
            let polygons = polygons.iter().map(|it| (ShaderId(it.shader), it.vertices.iter().map(vertex)));
            host.draw_scene(&scene(&camera, entities, polygons.collect(), &lights)?)
        })
    }

    fn draw_packed_scene(
        &mut self,
        camera: wit::View,
        entities: Vec<u32>,
        polygons: Vec<u32>,
        lights: Vec<wit::Light>,
    ) -> Result<()> {
        self.syscall("draw-packed-scene", |Engine { host, .. }| {
            host.draw_scene(&scene(
                &camera,
                packed::entities(&entities)?,
                packed::polygons(&polygons)?,
                &lights,
            )?)
        })
    }

    fn draw_packed_quads(&mut self, quads: Vec<u32>) -> Result<()> {
        self.syscall("draw-packed-quads", |Engine { host, .. }| host.draw_quads(&packed::quads(&quads)?))
    }

    fn draw_quads(&mut self, quads: Vec<wit::Quad>) -> Result<()> {
        self.syscall("draw-quads", |Engine { host, .. }| {
            host.draw_quads(&quads.iter().map(quad).filter(Quad::is_drawable).collect::<Vec<_>>())
        })
    }
}

fn scene(
    camera: &wit::View,
    mut entities: Vec<Entity>,
    polygons: Polygons,
    lights: &[wit::Light],
) -> Checked<Scene> {
    entities.retain(Entity::is_drawable);
    let spelled = |line: &String| narrow(text::truncate(line, SCENE_TEXTS.1).to_owned());
    Ok(Scene {
        view: view(camera)?,
        entities,
        polygons,
        lights: lights.iter().map(light).filter(Light::is_drawable).collect(),
        texts: camera.texts.iter().take(SCENE_TEXTS.0).map(spelled).collect(),
    })
}

fn view(view: &wit::View) -> Checked<View> {
    let hidden_areas = view.hidden_areas.as_ref().map(|mask| padded("hidden-areas", mask)).transpose()?;
    let (viewport, fov, eye) = (rect(view.viewport), vec2(view.fov), orientation(view.eye));
    Some(View { viewport, fov, eye, time: view.time, hidden_areas, hyperspace: view.hyperspace })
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
            variant: model.variant,
            lighting_origin: model.lighting_origin.into(),
            shadow_plane: model.shadow_plane,
        }),
        wit::Form::Sprite(sprite) => Shape::Sprite { radius: sprite.radius, rotation: sprite.rotation },
        wit::Form::RailCore(end) => Shape::RailCore(end.into()),
        wit::Form::Lightning(end) => Shape::Lightning(end.into()),
        wit::Form::RailRings(end) => Shape::RailRings(end.into()),
        wit::Form::Beam(end) => Shape::Beam(end.into()),
        wit::Form::Mirror => Shape::Mirror,
        wit::Form::Portal(camera) => Shape::Portal { camera: orientation(camera) },
    };
    Entity {
        shape,
        origin: entity.origin.into(),
        shader: entity.shader.map(ShaderId),
        color: entity.color.to_le_bytes(),
        shader_start: entity.shader_start,
        texture_scroll: vec2(entity.texture_scroll),
        flags: FLAGS
            .into_iter()
            .filter_map(|(theirs, ours)| entity.flags.contains(theirs).then_some(ours))
            .collect(),
    }
}

fn vertex(vertex: &wit::Vertex) -> Vertex {
    Vertex {
        position: vertex.position.into(),
        texture: vec2(vertex.texture),
        color: vertex.color.to_le_bytes(),
    }
}

fn light(light: &wit::Light) -> Light {
    Light {
        origin: light.origin.into(),
        radius: light.radius,
        color: light.color.into(),
        additive: light.additive,
    }
}

fn quad(quad: &wit::Quad) -> Quad {
    Quad {
        rect: rect(quad.rect),
        texture: [vec2(quad.texture.0), vec2(quad.texture.1)],
        color: quad.color.to_le_bytes(),
        shader: quad.shader.map(ShaderId),
    }
}

fn font(font: &Font<ShaderId>) -> wit::Font {
    let glyph = |glyph: &Glyph| wit::Glyph {
        advance: glyph.advance,
        rect: wit::Rect { position: glyph.offset.into(), size: glyph.size.into() },
        texture: (glyph.texture[0].into(), glyph.texture[1].into()),
        shader: glyph.page.map(|page| font.pages[page].0),
    };
    let kerning =
        |&Kerning { pair: [left, right], distance }: &Kerning| wit::Kerning { left, right, distance };
    wit::Font {
        size: font.size,
        ascent: font.ascent,
        descent: font.descent,
        line_height: font.line_height,
        glyphs: font.glyphs.iter().map(glyph).collect(),
        kerning: font.kerning.iter().map(kerning).collect(),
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

pub fn rect(rect: wit::Rect) -> Rect {
    Rect { position: vec2(rect.position), size: vec2(rect.size) }
}

fn vec2(vector: wit::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}
