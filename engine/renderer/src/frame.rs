//! All that passes from the front end to the back end, as plain data.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use harena_formats::shader::{Blend, DepthTest, Factor, MAX_DEFORMS, MAX_STAGES, Sides};

use crate::bitmap::Bitmap;

/// The longest side of a texture or of the screen that every device allows.
pub const MAX_TEXTURE_SIZE: u32 = 8192;
/// A draw's uniforms start at a multiple of this many bytes.
pub const UNIFORM_ALIGNMENT: usize = 256;
/// The most bytes of uniforms that one draw reads.
pub const MAX_UNIFORM_BYTES: usize = size_of::<DrawUniforms>() + MAX_STAGES * size_of::<LayerUniforms>();

/// The most variants that the shaders of one map may need. Each stalls the frame in which it is compiled.
pub const MAX_VARIANTS: usize = 384;

/// A change to what the back end keeps between frames.
pub enum Upload {
    /// Adds or replaces a texture: its levels, largest first.
    Texture(TextureId, Vec<Bitmap>),
    DropTexture(TextureId),
    Mesh(MeshId, Arc<Mesh>),
    /// Drops all meshes, and the pipelines too if there are many.
    Reset,
    /// Gets a pipeline ready, so that its first use does not stall a frame.
    Pipeline(Pipeline, Bindings),
}

/// One picture's worth of drawing. It starts from black.
#[derive(Default)]
pub struct Frame {
    pub draws: Vec<Draw>,
    /// The vertices and indices that last only for this frame.
    pub mesh: Mesh,
    /// For each draw, a [`DrawUniforms`] and then a [`LayerUniforms`] for each layer.
    pub uniforms: Vec<u8>,
    /// Carried out before any draw.
    pub skinnings: Vec<Skinning>,
    pub joints: Vec<Joint>,
    /// How many draws there are up to the end of the last scene that shows the map. Those after it stay sharp.
    pub world_end: usize,
}

impl Frame {
    /// Leaves it empty, with the room that it has.
    pub fn clear(&mut self) {
        let Self {
            draws,
            mesh: Mesh { points, paints, weights, indices },
            uniforms,
            skinnings,
            joints,
            world_end,
        } = self;
        draws.clear();
        points.clear();
        paints.clear();
        weights.clear();
        indices.clear();
        uniforms.clear();
        skinnings.clear();
        joints.clear();
        *world_end = 0;
    }
}

/// Moves all the vertices of a mesh that has weights.
pub struct Skinning {
    pub mesh: MeshId,
    /// Where its joints start among the frame's.
    pub first_joint: u32,
    /// Where the result goes, which is straight after that of the one before.
    pub points: Range<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Draw {
    pub viewport: Viewport,
    pub pipeline: Pipeline,
    pub bindings: Bindings,
    /// Where its uniforms start, in bytes.
    pub uniforms: u32,
    pub geometry: Geometry,
}

/// Pixels of the screen; never empty and never past its edges.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewport {
    pub position: UVec2,
    pub size: UVec2,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Geometry {
    pub source: Source,
    pub indices: Range<u32>,
}

/// Where a draw finds its vertices and indices.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Both are the frame's.
    Frame,
    /// The frame's indices pick from a stored mesh's vertices.
    Picked(Stored),
    /// Both are a stored mesh's.
    Whole(Stored),
}

/// The vertices of a mesh that the back end keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stored {
    pub mesh: MeshId,
    pub stance: Stance,
}

impl Stored {
    /// For a mesh with one pose.
    pub fn still(mesh: MeshId) -> Self {
        Self { mesh, stance: Stance::Between([0, 0]) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// Blended between two of its poses.
    Between([u32; 2]),
    /// As left by the [`Skinning`] whose points start here.
    Skinned(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct MeshId(pub u32);

/// Triangles. Maps, models, sprites and quads share this layout, so that they share pipelines.
#[derive(Debug, Default)]
pub struct Mesh {
    /// One for each of `paints` in the first pose, then in the second, and so on.
    pub points: Vec<Point>,
    pub paints: Vec<Paint>,
    /// One for each of `paints` if a skeleton moves them, and then there is only one pose.
    pub weights: Vec<Weights>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// The corners of the triangles that `indices` pick, in the first pose.
    pub fn triangles(&self, indices: &[u32]) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let position = move |at: u32| self.points[at as usize].position;
        indices.as_chunks().0.iter().map(move |&[a, b, c]| [position(a), position(b), position(c)])
    }
}

/// The part of a vertex that changes with the pose.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    pub position: Vec3,
    normal: [i8; 4],
}

impl Point {
    #[inline]
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let pack = |part: f32| (part * 127.0 + 0.5f32.copysign(part)) as i8;
        Self { position, normal: [pack(normal.x), pack(normal.y), pack(normal.z), 0] }
    }

    /// Another with the same normal.
    #[inline]
    pub fn at(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    pub fn normal(&self) -> Vec3 {
        Vec3::from_slice(&self.normal.map(f32::from)).normalize_or_zero()
    }
}

/// The joints that a vertex follows.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub joints: [u8; 4],
    /// They add up to 255.
    pub shares: [u8; 4],
}

/// The rows of a matrix that takes a vertex from where the mesh has it to where a joint carries it.
pub type Joint = [Vec4; 3];

/// The part of a vertex that is the same in every pose.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Paint {
    pub texture: Vec2,
    /// Coordinates within its lightmap.
    pub lightmap: Vec2,
    /// The corner of that lightmap in the atlas.
    pub page: Vec2,
    pub color: [u8; 4],
}

impl Paint {
    /// For a vertex with no lightmap.
    pub fn new(texture: Vec2, color: [u8; 4]) -> Self {
        Self { texture, lightmap: Vec2::ZERO, page: Vec2::ZERO, color }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureId(pub u32);

/// A texture and the way it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Binding {
    pub texture: TextureId,
    pub sampling: Sampling,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub clamped: bool,
    pub mipmapped: bool,
}

/// The textures of a draw: as many as its program reads, from the start.
pub type Bindings = [Option<Binding>; MAX_STAGES];

/// The structure of a draw. Numbers belong in its uniforms, since each pipeline is slow to compile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pipeline {
    pub code: Code,
    pub blend: Blend,
    pub depth_test: DepthTest,
    pub depth_write: bool,
    pub sides: Sides,
    pub polygon_offset: bool,
    pub role: Role,
}

/// The pipelines that belong to no material. Their colour is the draw's overlay.
impl Pipeline {
    /// Sets the depth, and nothing else.
    pub const DEPTH: Self = Self {
        code: Code { program: Program::Fill, rippled: false },
        blend: Blend { source: Factor::Zero, destination: Factor::One },
        depth_test: DepthTest::Always,
        depth_write: true,
        sides: Sides::Both,
        polygon_offset: false,
        role: Role::Plain,
    };
    /// Sets the depth and the colour.
    pub const OPENING: Self =
        Self { code: Code { program: Program::Fill, rippled: true }, blend: Blend::REPLACE, ..Self::DEPTH };
    pub const OUTLINE: Self = Self { depth_write: false, role: Role::Lines, ..Self::OPENING };
    pub const VOLUME: Self =
        Self { depth_test: DepthTest::NotFurther, depth_write: false, role: Role::Volume, ..Self::DEPTH };
    pub const SHADE: Self =
        Self { blend: Blend::FILTER, depth_write: false, role: Role::Shade, ..Self::DEPTH };
}

/// What sets a pipeline apart from those that shaders use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Plain,
    /// Indices come in pairs.
    Lines,
    /// Counts in the stencil the hidden faces of a closed surface, up for one side and down for the other.
    Volume,
    /// Draws only where that count is not zero, and makes it zero.
    Shade,
}

/// What the slowest drivers compile anew: a pipeline, with one set of samplers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant(Pipeline, [Option<Sampling>; MAX_STAGES]);

impl Variant {
    pub fn new(pipeline: Pipeline, bindings: Bindings) -> Self {
        Self(pipeline, bindings.map(|binding| Some(binding?.sampling)))
    }
}

/// What a pipeline's WGSL depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Code {
    pub program: Program,
    /// Whether vertices follow the draw's ripples.
    pub rippled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    /// An image times the lightmap, bound in that order. Most of a map's pixels need no more.
    Lightmapped,
    /// Any stages of a shader.
    Layers {
        count: u8,
        combine: Combine,
        /// Whether the first layer's alpha test cuts holes.
        masked: bool,
    },
    /// Fog over a surface that is already drawn.
    Fog,
    /// A dynamic light on a surface that is already drawn.
    Light,
    /// A flat colour.
    Fill,
}

impl Program {
    pub fn texture_count(self) -> usize {
        match self {
            Self::Lightmapped => 2,
            Self::Layers { count, .. } => count.into(),
            Self::Fog | Self::Light | Self::Fill => 0,
        }
    }
}

/// How layers become the one colour that is blended with the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Combine {
    /// Layers are laid over black; alpha is the share of the screen that they hide.
    Over,
    /// Layers are laid over white, to multiply the screen by.
    Filter,
    /// The only layer, as it is.
    Raw,
}

/// What a whole draw shares. Positions and directions are in the space of its vertices.
///
/// This and the next two types match `back/surface.wgsl`, field for field.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DrawUniforms {
    pub clip_from_local: Mat4,
    pub eye: Vec3,
    /// How far the second pose has replaced the first.
    pub pose_fraction: f32,
    /// Added to every position.
    pub shift: Vec3,
    /// The side of one lightmap, as a share of the atlas.
    pub page_size: f32,
    pub ambient: Vec3,
    /// How far normals wander.
    pub wiggle: f32,
    pub directed: Vec3,
    pub wiggle_phase: f32,
    pub towards_light: Vec3,
    /// How far the eye is inside the fog's surface.
    pub eye_in_fog: f32,
    /// A plane that gives distance from the eye, as a share of the depth at which fog is opaque.
    pub fog_distance: Vec4,
    /// A plane that gives how far a point is inside the fog's surface.
    pub fog_surface: Vec4,
    /// The colour of the fog, light or fill.
    pub overlay: Vec4,
    pub light_origin: Vec3,
    pub light_radius: f32,
    pub ripples: [Ripple; MAX_DEFORMS],
}

/// Moves a vertex along its normal by `base + amplitude * shape(phase + dot(gradient, (position, s)))`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ripple {
    pub gradient: Vec4,
    pub base: f32,
    pub amplitude: f32,
    pub phase: f32,
    /// Sine, square, triangle or sawtooth, from 0.
    pub shape: u32,
}

/// One shader stage at one moment.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LayerUniforms {
    /// The tint is this, plus a share of each of the next four.
    pub color: Vec4,
    pub vertex_color: Vec4,
    pub diffuse: f32,
    pub specular: f32,
    pub alpha_per_distance: f32,
    /// The input to `s` and `t`: texture, lightmap, reflection or position, from 0.
    pub coordinates: u32,
    pub s: Vec4,
    pub t: Vec4,
    /// The columns of a matrix that scales the swirl.
    pub turbulence: Vec4,
    pub turbulence_phase: f32,
    /// 1 if the result is a place on the vertex's lightmap, which must be found in the atlas.
    pub in_atlas: u32,
    /// How much fog thins the tint's colour and its alpha.
    pub fog_fade: Vec2,
    /// The layer adds `color * (x + y * alpha)`.
    pub add: Vec2,
    /// It covers a pixel if `x + y * alpha >= 0`.
    pub coverage: Vec2,
    /// It multiplies what lies under it by `x + y * alpha + z * color`.
    pub keep: Vec4,
}
