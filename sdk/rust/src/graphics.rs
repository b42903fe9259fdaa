//! Models, shaders, 3D scenes and 2D pictures.

mod packing;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use crate::bindings::graphics::{EntityFlags, ShaderUse};
use crate::bindings::{Mirror, graphics, mirror, mirror_id};
pub use crate::font::{Align, Font, Fonts, Typeface, Weight};
use crate::instance::Batching;
use crate::{AssetError, Bounds};

/// A registered model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Model(u32);

impl Model {
    /// Loads an MD3, MDR or IQM, or the map's inline model `*N`.
    pub fn load(name: &str) -> Result<Self, AssetError> {
        graphics::register_model(name).map(Self)
    }

    /// The model's extent in its first frame.
    pub fn bounds(self) -> Bounds {
        Bounds::lift(graphics::model_bounds(self.0))
    }

    /// Where an attachment point is in a pose, relative to the model, if it has that tag.
    pub fn tag(self, pose: Pose, name: &str) -> Option<Orientation> {
        Mirror::lift(graphics::tag(self.0, pose.lower(), name))
    }
}

/// A registered skin: a shader for each surface of a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Skin(u32);

impl Skin {
    /// Loads a `.skin` file.
    pub fn load(name: &str) -> Result<Self, AssetError> {
        graphics::register_skin(name).map(Self)
    }
}

/// A registered shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shader(u32);

impl Shader {
    /// Loads a shader from the scripts, or else the image of that name.
    pub fn load(name: &str, usage: ShaderUse) -> Result<Self, AssetError> {
        graphics::register_shader(name, usage).map(Self)
    }

    /// Shows the shader `new` wherever `old` is used, on the map too, with its animation starting at the time
    /// `start`. Naming `old` twice undoes that.
    pub fn remap(old: &str, new: &str, start: i32) -> Result<(), AssetError> {
        graphics::remap_shader(old, new, start)
    }
}

/// Red, green, blue and alpha.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white, which leaves a picture as it is.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// The colour with its alpha multiplied by `opacity`, from 0 to 1.
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity) as u8])
    }

    /// The colour with red, green and blue multiplied by `brightness`, which is how additive shaders fade.
    pub fn dimmed(self, brightness: f32) -> Self {
        let [red, green, blue, _] = self.0.map(|channel| (f32::from(channel) * brightness) as u8);
        Self([red, green, blue, self.0[3]])
    }
}

/// A part of the screen, in pixels from its top left corner.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Rect {
    /// Its top left corner.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

impl Rect {
    /// The rectangle with this top left corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { position: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    /// Whether `point` is inside.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.position).all() && point.cmplt(self.position + self.size).all()
    }
}

/// A position and three axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Orientation {
    /// The position.
    pub origin: Vec3,
    /// Forward, left and up. Their lengths scale a model.
    pub axes: [Vec3; 3],
}

impl Orientation {
    /// At the origin, looking along X.
    pub const IDENTITY: Self = Self { origin: Vec3::ZERO, axes: Vec3::AXES };

    /// Places `child`, which is relative to this orientation, such as a tag on a model.
    pub fn attach(&self, child: &Self) -> Self {
        let [forward, left, up] = self.axes;
        let turn = |v: Vec3| forward * v.x + left * v.y + up * v.z;
        Self { origin: self.origin + turn(child.origin), axes: child.axes.map(turn) }
    }
}

/// A point between two frames of a model's animation. A frame past the last counts as the last.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Pose {
    /// The frame being left.
    pub from: u32,
    /// The frame being approached.
    pub to: u32,
    /// 0 at `from`, 1 at `to`.
    pub fraction: f32,
}

/// A picture on the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quad {
    /// Where it goes.
    pub rect: Rect,
    /// The texture coordinates of its top left and bottom right corners.
    pub texture: [Vec2; 2],
    /// Its vertex colour.
    pub color: Color,
    /// What it shows. Without one it is a flat fill of `color`, blended by its alpha.
    pub shader: Option<Shader>,
}

/// The camera of a scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// Where on the screen the scene goes.
    pub viewport: Rect,
    /// The horizontal and vertical field of view in degrees, each above 0 and below 180.
    pub fov: Vec2,
    /// The eye.
    pub eye: Orientation,
    /// The time for shader animation, in milliseconds.
    pub time: i32,
    /// A snapshot's hidden areas, to draw the map. Without them the scene has no map.
    pub hidden_areas: Option<[u8; 32]>,
}

/// Something to draw in a scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entity {
    /// What it is.
    pub form: Form,
    /// Where it is; the start of a beam.
    pub origin: Vec3,
    /// What it shows. For a model, this replaces its skin and its own shaders.
    pub shader: Option<Shader>,
    /// The colour for `rgbGen entity` and `alphaGen entity`, and the vertex colour of sprites and beams.
    pub color: Color,
    /// The time at which its shader's animation starts.
    pub shader_start: i32,
    /// How fast `tcMod entityTranslate` moves its textures, in repeats a second.
    pub texture_scroll: Vec2,
    /// For an MD3, chooses among the shaders that it names for each surface.
    pub variant: u32,
    /// For a model, the height of the ground, if it is to cast a flat shadow there when `cg_shadows` is 3.
    pub shadow_plane: Option<f32>,
    /// How it is drawn.
    pub flags: EntityFlags,
}

impl Entity {
    /// A white entity with no flags and no shader of its own.
    pub fn new(form: Form, origin: Vec3) -> Self {
        Self {
            form,
            origin,
            shader: None,
            color: Color::WHITE,
            shader_start: 0,
            texture_scroll: Vec2::ZERO,
            variant: 0,
            shadow_plane: None,
            flags: EntityFlags::empty(),
        }
    }

    /// A model in its first frame, lit from where it stands.
    pub fn model(model: Model, place: Orientation) -> Self {
        let Orientation { origin, axes } = place;
        let form = Form::Model { model, axes, pose: Pose::default(), skin: None, lighting_origin: origin };
        Self::new(form, origin)
    }
}

/// The kinds of [`Entity`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// A model from a file, or one of the map's inline models.
    Model {
        /// Which model.
        model: Model,
        /// Forward, left and up. Their lengths scale it.
        axes: [Vec3; 3],
        /// Its animation.
        pose: Pose,
        /// Replaces the shaders named in the model.
        skin: Option<Skin>,
        /// Where the map's light is sampled, so that the parts of a player are lit alike.
        lighting_origin: Vec3,
    },
    /// A square that faces the camera.
    Sprite {
        /// Half its width.
        radius: f32,
        /// Degrees about the line of sight.
        rotation: f32,
    },
    /// The core of a rail trail: a ribbon to this point that faces the camera.
    RailCore(Vec3),
    /// A lightning bolt to this point.
    Lightning(Vec3),
    /// The rings of a rail trail: a row of small squares to this point.
    RailRings(Vec3),
    /// A thin tube to this point. With no shader it glows red.
    Beam(Vec3),
    /// Nothing itself. It makes a mirror of each `portal` surface whose plane is within 64 units.
    Mirror,
    /// The same, but the surface shows what this camera sees.
    Portal(Orientation),
}

/// A corner of a polygon.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Its texture coordinates.
    pub texture: Vec2,
    /// Its colour.
    pub color: Color,
}

/// What a 3D view holds. Anything with a number that is not finite is left out when it is drawn.
#[derive(Default)]
pub struct Scene {
    entities: Vec<[u32; packing::ENTITY_WORDS]>,
    polygons: Vec<u32>,
    lights: Vec<graphics::Light>,
    texts: Vec<String>,
    hyperspace: bool,
}

impl Scene {
    /// Adds a model, sprite or beam.
    pub fn add(&mut self, entity: &Entity) {
        self.entities.push(packing::entity(entity));
    }

    /// Adds a convex polygon, whose corners run clockwise from the front.
    pub fn add_polygon(&mut self, shader: Shader, vertices: &[Vertex]) {
        packing::add_polygon(&mut self.polygons, shader, vertices);
    }

    /// Adds a point light. `color` is red, green and blue from 0 to 1.
    pub fn add_light(&mut self, origin: Vec3, radius: f32, color: Vec3) {
        self.lights.push(graphics::Light {
            origin: origin.lower(),
            radius,
            color: color.lower(),
            additive: false,
        });
    }

    /// Adds a point light that adds its colour to walls, rather than brightening theirs.
    pub fn add_additive_light(&mut self, origin: Vec3, radius: f32, color: Vec3) {
        self.lights.push(graphics::Light {
            origin: origin.lower(),
            radius,
            color: color.lower(),
            additive: true,
        });
    }

    /// Gives `deformVertexes text0` to `text7` up to 31 characters each to spell.
    pub fn set_texts(&mut self, texts: &[&str]) {
        self.texts = texts.iter().map(|&text| text.to_owned()).collect();
    }

    /// Says that the eye is inside a teleporter, where the void flashes grey.
    pub fn enter_hyperspace(&mut self) {
        self.hyperspace = true;
    }
}

/// The screen. Things appear in the order they are drawn, and each frame starts black.
#[derive(Default)]
pub struct Screen {
    quads: Vec<[u32; packing::QUAD_WORDS]>,
}

impl Screen {
    /// Its width and height in pixels, which can change between frames.
    pub fn size(&self) -> Vec2 {
        Vec2::lift(graphics::screen_size())
    }

    /// Draws a 3D view, and empties `scene` for the next one.
    pub fn draw_scene(&mut self, view: &View, scene: &mut Scene) {
        self.flush();
        let view = graphics::View {
            viewport: view.viewport.lower(),
            fov: view.fov.lower(),
            eye: view.eye.lower(),
            time: view.time,
            hidden_areas: view.hidden_areas.map(Vec::from),
            hyperspace: std::mem::take(&mut scene.hyperspace),
            texts: std::mem::take(&mut scene.texts),
        };
        graphics::draw_packed_scene(&view, scene.entities.as_flattened(), &scene.polygons, &scene.lights);
        scene.entities.clear();
        scene.polygons.clear();
        scene.lights.clear();
    }

    /// Draws part of a picture.
    pub fn draw_quad(&mut self, quad: &Quad) {
        self.quads.push(packing::quad(quad));
    }

    /// Draws a whole picture, tinted by `color`.
    pub fn draw_picture(&mut self, rect: Rect, shader: Shader, color: Color) {
        self.draw_quad(&Quad { rect, texture: [Vec2::ZERO, Vec2::ONE], color, shader: Some(shader) });
    }

    /// Fills a rectangle, blended by the colour's alpha.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.draw_quad(&Quad { rect, texture: [Vec2::ZERO, Vec2::ONE], color, shader: None });
    }
}

impl Batching for Screen {
    fn flush(&mut self) {
        if !self.quads.is_empty() {
            graphics::draw_packed_quads(self.quads.as_flattened());
            self.quads.clear();
        }
    }
}

mirror_id!(Shader(u32));
mirror!(Rect = graphics::Rect { position, size });
mirror!(Orientation = graphics::Orientation { origin, axes });
mirror!(Pose = graphics::Pose { from, to, fraction });
