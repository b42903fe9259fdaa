//! What a module asks the renderer to draw, as plain data.
//!
//! These types sit between `vm` and `renderer`, so that a server can link the first without the second.
//! Only those that are [`Drawable`] may reach the renderer. Ids are checked by the renderer, which issued
//! them.

mod drawable;
mod polygons;

pub use drawable::Drawable;
use glam::{Vec2, Vec3};
pub use polygons::Polygons;

/// The name of the shader that stands in for missing ones.
pub const PLACEHOLDER_SHADER: &str = "<default>";

/// A registered model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModelId(pub u32);

/// A registered skin: a shader for each surface of a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct SkinId(pub u32);

/// A registered shader.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShaderId(pub u32);

/// How a shader's images are prepared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShaderUse {
    /// For sprites, polygons, model overrides and HUD icons, which are seen at many sizes.
    Mipmapped,
    /// For menus and fonts: full size, with no smaller levels.
    Sharp,
}

/// Forward, left and up. Their lengths scale a model.
pub type Axes = [Vec3; 3];

/// A position and three axes, such as a model's tag.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orientation {
    /// The position.
    pub origin: Vec3,
    /// The axes.
    pub axes: Axes,
}

/// A point between two frames of a model's animation.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Pose {
    /// The frame being left.
    pub from: u32,
    /// The frame being approached.
    pub to: u32,
    /// 0 at `from`, 1 at `to`.
    pub fraction: f32,
}

/// A part of the screen, in pixels from its top left corner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub position: Vec2,
    /// Width and height.
    pub size: Vec2,
}

/// A picture on the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quad {
    /// Where it goes.
    pub rect: Rect,
    /// Texture coordinates of the top left and bottom right corners.
    pub texture: [Vec2; 2],
    /// The vertex colour, as RGBA.
    pub color: [u8; 4],
    /// What it shows. `None` is a flat fill of `color`, blended by its alpha.
    pub shader: Option<ShaderId>,
}

/// One 3D view and all that is in it.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    /// The camera.
    pub view: View,
    /// Models, sprites and beams.
    pub entities: Vec<Entity>,
    /// Free polygons.
    pub polygons: Polygons,
    /// Lights that last for this scene.
    pub lights: Vec<Light>,
    /// What `deformVertexes text0` to `text7` spell. Only the first 31 characters of each count.
    pub texts: Vec<String>,
}

/// The camera of a scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    /// Where on the screen the scene goes. It may reach past the edges.
    pub viewport: Rect,
    /// Horizontal and vertical field of view in degrees, each above 0 and below 180.
    pub fov: Vec2,
    /// The eye.
    pub eye: Orientation,
    /// The time for shader animation, in milliseconds.
    pub time: i32,
    /// With the map, a set bit for each area that closed doors hide. `None` draws no map, as for a
    /// model in a menu.
    pub hidden_areas: Option<[u8; 32]>,
    /// Whether the eye is inside a teleporter, where the void flashes grey.
    pub hyperspace: bool,
}

/// Something to draw in a scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Entity {
    /// What it is.
    pub shape: Shape,
    /// Where it is; the start of a beam.
    pub origin: Vec3,
    /// Replaces a model's own shaders. The other shapes get the default shader without one.
    pub shader: Option<ShaderId>,
    /// RGBA for `rgbGen entity` and `alphaGen entity`, and the vertex colour of sprites and beams.
    pub color: [u8; 4],
    /// The time in milliseconds at which its shader's animation starts.
    pub shader_start: i32,
    /// Repeats a second, for `tcMod entityTranslate`.
    pub texture_scroll: Vec2,
    /// How it is drawn.
    pub flags: EntityFlags,
}

/// The kinds of [`Entity`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// A model from a file, or one of the map's inline models.
    Model(Model),
    /// A square that faces the camera.
    Sprite {
        /// Half its width.
        radius: f32,
        /// Degrees about the line of sight.
        rotation: f32,
    },
    /// The core of a rail trail: a ribbon to this point that faces the camera.
    RailCore(Vec3),
    /// A lightning bolt to this point: crossed ribbons.
    Lightning(Vec3),
    /// The rings of a rail trail: a row of small squares to this point.
    RailRings(Vec3),
    /// A thin tube to this point. With no shader it glows red.
    Beam(Vec3),
    /// Nothing itself. It makes a mirror of each `portal` surface whose plane is within 64 units.
    Mirror,
    /// Like [`Shape::Mirror`], but the surface shows another place.
    Portal {
        /// Where the view comes out, and the way that it faces when the surface is seen head on.
        camera: Orientation,
    },
}

/// A model in a scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Model {
    /// Which model.
    pub id: ModelId,
    /// How it is turned and scaled.
    pub axes: Axes,
    /// Its animation.
    pub pose: Pose,
    /// Replaces the shaders named in the model.
    pub skin: Option<SkinId>,
    /// Chooses among the shaders that the model names for each surface, counting round and round.
    pub variant: u32,
    /// Where the light grid is sampled, so that the parts of a player are lit alike.
    pub lighting_origin: Vec3,
    /// The height of the ground under it, if it casts a planar shadow.
    pub shadow_plane: Option<f32>,
}

bitflags::bitflags! {
    /// How an [`Entity`] is drawn.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct EntityFlags: u8 {
        /// Never fully dark, as for items and the view weapon.
        const MIN_LIGHT = 1;
        /// Seen only in mirrors and portals, as for the player's own body.
        const THIRD_PERSON = 2;
        /// Not seen in mirrors and portals.
        const FIRST_PERSON = 4;
        /// Squeezed into the near part of the depth range, so the view weapon stays out of walls.
        const DEPTH_HACK = 8;
        /// A model's frames count round and round, rather than stopping at the last.
        const WRAP_FRAMES = 16;
        /// Casts no stencil shadow.
        const NO_SHADOW = 32;
        /// In front of the world and clear of fog, yet at its true distance in stereo.
        const CROSSHAIR = 64;
    }
}

/// A corner of one of a scene's [`Polygons`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Its texture coordinates.
    pub texture: Vec2,
    /// RGBA.
    pub color: [u8; 4],
}

/// A point light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// Where it is.
    pub origin: Vec3,
    /// How far it reaches.
    pub radius: f32,
    /// RGB from 0 to 1.
    pub color: Vec3,
    /// Whether it adds its colour to walls, rather than brightening theirs.
    pub additive: bool,
}

/// The map's light at a point: from all around, and from one direction. Colours are full at 1.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Illumination {
    /// What comes from all around.
    pub ambient: Vec3,
    /// What comes from `direction`.
    pub directed: Vec3,
    /// The way to the light.
    pub direction: Vec3,
}
