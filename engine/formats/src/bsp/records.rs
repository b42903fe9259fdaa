//! What a map is made of. An index or range refers to the [`Bsp`](super::Bsp) table of the same name.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::LIGHTMAP_SIZE;

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

/// A material.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shader {
    /// The name of a shader script's entry or of an image, as the mapper spelled it.
    pub name: String,
    /// What its faces are like: slick, sky, metal and so on.
    pub surface_flags: u32,
    /// What fills its brushes: solid, water, fog and so on.
    pub contents: u32,
}

/// The points whose dot product with `normal` is `distance`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plane {
    /// Points to the front.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub distance: f32,
}

/// A split in the tree.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Node {
    /// The plane that splits it.
    pub plane: usize,
    /// What lies in front of the plane.
    pub front: Child,
    /// What lies behind it.
    pub back: Child,
    /// Encloses everything below this node.
    pub bounds: Bounds,
}

/// One side of a [`Node`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Child {
    /// Another split.
    Node(usize),
    /// The end of the branch.
    Leaf(usize),
}

/// A convex space that the tree splits no further.
#[derive(Debug, Clone, PartialEq)]
pub struct Leaf {
    /// Its row and column in the [`Visibility`]; none inside walls and outside the map.
    pub cluster: Option<usize>,
    /// Its part of the map, which doors can seal off from the others.
    pub area: Option<usize>,
    /// Encloses the leaf.
    pub bounds: Bounds,
    pub(super) surfaces: Range<usize>,
    pub(super) brushes: Range<usize>,
}

/// The world, or a part of the map that an entity can move.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// Encloses the model.
    pub bounds: Bounds,
    /// Its surfaces.
    pub surfaces: Range<usize>,
    /// Its brushes.
    pub brushes: Range<usize>,
}

/// A convex volume, with at least six sides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Brush {
    /// The shader whose contents fill it.
    pub shader: usize,
    pub(super) sides: Range<usize>,
}

/// One face of a [`Brush`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BrushSide {
    /// Faces out of the brush.
    pub plane: usize,
    /// The shader whose surface flags it has.
    pub shader: usize,
}

/// A corner of a triangle, or a control point of a patch.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Texture coordinates.
    pub texture: Vec2,
    /// Lightmap coordinates.
    pub lightmap: Vec2,
    /// Points out of the surface.
    pub normal: Vec3,
    /// Baked light and alpha, as RGBA.
    pub color: [u8; 4],
}

/// A volume of fog.
#[derive(Debug, Clone, PartialEq)]
pub struct Fog {
    /// The name of the shader that has its `fogparms`.
    pub shader: String,
    /// The box it fills; none for fog that fills the whole map.
    pub bounds: Option<Bounds>,
    /// The side through which it can be seen from outside, facing out.
    pub surface: Option<Plane>,
}

/// Something drawn with one shader.
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    /// Its shader.
    pub shader: usize,
    /// The fog it is in.
    pub fog: Option<usize>,
    /// Where its light comes from.
    pub lighting: Lighting,
    /// In a map that has no lightmaps of its own, the number of the image `lm_NNNN` that is to replace
    /// `lighting`, if it can be found.
    pub external_lightmap: Option<u16>,
    /// Its shape.
    pub kind: SurfaceKind,
    /// Its corners or control points. Empty for a flare.
    pub vertices: Range<usize>,
    /// Whole triangles, whose corners count from `vertices.start`. Empty for a patch or a flare.
    pub indices: Range<usize>,
}

/// The shape of a [`Surface`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SurfaceKind {
    /// Triangles in one plane.
    Planar {
        /// The normal of that plane.
        normal: Vec3,
    },
    /// A grid of quadratic Bézier pieces. Its control points are stored row by row.
    Patch {
        /// Control points in a row: odd, and at least three.
        width: usize,
        /// The number of rows: odd, and at least three.
        height: usize,
        /// Shared by patches that must change their level of detail together.
        lod_bounds: Bounds,
    },
    /// Triangles in any arrangement.
    Mesh,
    /// The glare of a light.
    Flare {
        /// Where the light is.
        origin: Vec3,
        /// Its colour.
        color: Vec3,
        /// The way it faces.
        normal: Vec3,
    },
}

/// Where a [`Surface`] gets its light.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lighting {
    /// From one of the map's lightmaps.
    Lightmap(usize),
    /// From its vertex colours. A surface whose lightmap is not in the file falls back on this.
    Vertex,
    /// From a plain white image in place of a lightmap.
    White,
    /// It has no baked light.
    None,
}

/// Rows of RGB texels.
pub type Lightmap = [u8; LIGHTMAP_SIZE * LIGHTMAP_SIZE * 3];

/// Light sampled at regular points throughout the world.
#[derive(Debug, Clone, PartialEq)]
pub struct LightGrid {
    /// The position of the first sample.
    pub origin: Vec3,
    /// The distance between samples: positive, from the world's `gridsize`.
    pub spacing: Vec3,
    /// The number of samples along x, y and z; none is zero.
    pub counts: [usize; 3],
    /// All the samples, with x changing fastest and z slowest.
    pub samples: Vec<LightSample>,
}

/// The light at one point.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LightSample {
    /// RGB from all around.
    pub ambient: [u8; 3],
    /// RGB from one direction.
    pub directed: [u8; 3],
    /// That direction's angle down from +z, in 256ths of a turn.
    pub polar: u8,
    /// Its angle around z from +x, in 256ths of a turn.
    pub azimuth: u8,
}

/// For each cluster of leafs, the clusters that may be visible from it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Visibility {
    pub(super) clusters: usize,
    pub(super) row_length: usize,
    pub(super) rows: Vec<u8>,
}

impl Visibility {
    /// The number of clusters. Every leaf's cluster is below it.
    pub fn clusters(&self) -> usize {
        self.clusters
    }

    /// A bit for each cluster, lowest bit first, set if it may be visible from `cluster`.
    pub fn row(&self, cluster: usize) -> Option<&[u8]> {
        (cluster < self.clusters).then(|| &self.rows[cluster * self.row_length..][..self.row_length])
    }

    /// Whether anything in `to` may be visible from `from`.
    pub fn sees(&self, from: usize, to: usize) -> bool {
        self.row(from).and_then(|row| row.get(to / 8)).is_some_and(|bits| bits & (1 << (to % 8)) != 0)
    }
}
