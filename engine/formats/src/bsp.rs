//! Compiled maps: Quake III's BSP version 46, and Quake Live's 47.
//!
//! Every index and range in a [`Bsp`] is within the table it names, every float is finite, and the
//! nodes form a tree no deeper than [`MAX_DEPTH`]. So its users index and recurse without checking.

mod draft;
mod lumps;
mod parse;
mod records;
#[cfg(test)]
mod tests;
mod writer;

use std::fmt;

use crate::FormatError;
pub use draft::{Draft, Form, Piece};
pub use records::{
    Bounds, Brush, BrushSide, Child, Fog, Leaf, LightGrid, LightSample, Lighting, Lightmap, Model, Node,
    Plane, Shader, Surface, SurfaceKind, Vertex, Visibility,
};
pub use writer::{Edition, Writer};

/// The most areas a map may have; a snapshot has one bit for each.
pub const MAX_AREAS: usize = 256;
/// The most nodes on a path from the root to a leaf. OpenArena's deepest map has 75.
pub const MAX_DEPTH: usize = 1024;
/// The most control points along either side of a patch.
pub const MAX_PATCH_SIDE: usize = 65;
/// The most control points in a patch.
pub const MAX_PATCH_POINTS: usize = 1024;
/// The width and height of a lightmap, in texels.
pub const LIGHTMAP_SIZE: usize = 128;

/// A validated map.
#[derive(Clone)]
pub struct Bsp {
    entity_text: String,
    shaders: Vec<Shader>,
    planes: Vec<Plane>,
    nodes: Vec<Node>,
    leafs: Vec<Leaf>,
    leaf_surfaces: Vec<usize>,
    leaf_brushes: Vec<usize>,
    models: Vec<Model>,
    brushes: Vec<Brush>,
    brush_sides: Vec<BrushSide>,
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    fogs: Vec<Fog>,
    surfaces: Vec<Surface>,
    lightmaps: Vec<Lightmap>,
    light_grid: Option<LightGrid>,
    visibility: Option<Visibility>,
}

impl Bsp {
    /// Reads and checks the whole of a `.bsp` file. `file` is its name, for errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        parse::parse(file, bytes)
    }

    /// Game text for [`crate::entities::parse`]. It is not checked here, as mods read it their own way.
    pub fn entity_text(&self) -> &str {
        &self.entity_text
    }

    /// The materials that surfaces and brushes name.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// The planes of nodes and brush sides.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The tree. It is never empty, and the first node is the root.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The convex spaces at the ends of the tree.
    pub fn leafs(&self) -> &[Leaf] {
        &self.leafs
    }

    /// The surfaces that touch one of this map's leafs, as indices into [`Bsp::surfaces`].
    pub fn leaf_surfaces(&self, leaf: &Leaf) -> &[usize] {
        &self.leaf_surfaces[leaf.surfaces.clone()]
    }

    /// The brushes that touch one of this map's leafs, as indices into [`Bsp::brushes`].
    pub fn leaf_brushes(&self, leaf: &Leaf) -> &[usize] {
        &self.leaf_brushes[leaf.brushes.clone()]
    }

    /// The world, which is always there, and then the inline models `*1`, `*2` and so on.
    pub fn models(&self) -> &[Model] {
        &self.models
    }

    /// The convex volumes that things collide with.
    pub fn brushes(&self) -> &[Brush] {
        &self.brushes
    }

    /// The sides of one of this map's brushes. The first six face -x, +x, -y, +y, -z and +z.
    pub fn brush_sides(&self, brush: &Brush) -> &[BrushSide] {
        &self.brush_sides[brush.sides.clone()]
    }

    /// The box that the first six sides of one of this map's brushes enclose.
    pub fn brush_bounds(&self, brush: &Brush) -> Bounds {
        let sides = self.brush_sides(brush);
        let distances = |facing: [usize; 3]| facing.map(|side| self.planes[sides[side].plane].distance);
        Bounds { min: -glam::Vec3::from(distances([0, 2, 4])), max: distances([1, 3, 5]).into() }
    }

    /// The vertices of all surfaces.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The triangle corners of all surfaces, each counting from its surface's first vertex.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The fog volumes.
    pub fn fogs(&self) -> &[Fog] {
        &self.fogs
    }

    /// Everything that is drawn.
    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces
    }

    /// The lightmaps stored in the file.
    pub fn lightmaps(&self) -> &[Lightmap] {
        &self.lightmaps
    }

    /// Light for moving things, unless the map has none or it does not fit the world's bounds.
    pub fn light_grid(&self) -> Option<&LightGrid> {
        self.light_grid.as_ref()
    }

    /// Which clusters may see which. Without it, all may see all.
    pub fn visibility(&self) -> Option<&Visibility> {
        self.visibility.as_ref()
    }

    /// One more than the highest area of any leaf; at most [`MAX_AREAS`].
    pub fn area_count(&self) -> usize {
        self.leafs.iter().filter_map(|leaf| leaf.area).max().map_or(0, |area| area + 1)
    }
}

impl fmt::Debug for Bsp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Bsp")
            .field("nodes", &self.nodes.len())
            .field("brushes", &self.brushes.len())
            .field("surfaces", &self.surfaces.len())
            .finish_non_exhaustive()
    }
}
