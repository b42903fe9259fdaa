//! Writes a map's records as bytes.

use glam::Vec3;

use super::lumps::{HEADER_SIZE, LUMP_COUNT, Lump, MAGIC, QUAKE_3_VERSION, QUAKE_LIVE_VERSION};
use super::{Bounds, Child, LightSample, Lightmap, Plane, Shader, Vertex};

/// A `.bsp` file in the making. Records of each kind are numbered from 0, in the order in which they are added.
///
/// Nothing is checked: [`Bsp::parse`](super::Bsp::parse) does that.
#[derive(Debug, Default)]
pub struct Writer {
    pub(super) lumps: [Vec<u8>; LUMP_COUNT],
    /// The first surface and the first brush that are not yet part of a model.
    model_start: [i32; 2],
}

/// The game that a map is written for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    /// Version 46.
    Quake3,
    /// Version 47, with one more lump.
    QuakeLive,
    /// Version 47 without it.
    Wolfenstein,
}

impl Writer {
    /// Adds to the entities.
    pub fn entities(&mut self, text: &str) {
        self.lumps[Lump::Entities as usize].extend(crate::text::encode(text));
    }

    /// Adds a shader, and returns its number.
    pub fn shader(&mut self, shader: &Shader) -> usize {
        self.lumps[Lump::Shaders as usize].extend(format!("{:\0<64}", shader.name).bytes());
        self.words(Lump::Shaders, &[shader.surface_flags, shader.contents].map(u32::cast_signed));
        self.count(Lump::Shaders) as usize - 1
    }

    /// Adds a brush: a box, less whatever is in front of the planes.
    pub fn brush(&mut self, shader: usize, bounds: Bounds, cuts: &[Plane]) {
        let faces = Vec3::AXES.into_iter().flat_map(|axis| {
            [(-axis, bounds.min), (axis, bounds.max)]
                .map(|(normal, corner)| Plane { normal, distance: normal.dot(corner) })
        });
        self.words(Lump::Brushes, &[self.count(Lump::BrushSides), 6 + cuts.len() as i32, shader as i32]);
        for plane in faces.chain(cuts.iter().copied()) {
            let plane = self.plane(plane);
            self.words(Lump::BrushSides, &[plane, shader as i32]);
        }
    }

    /// Adds a convex polygon, clockwise from the front. With no lightmap it is lit by its vertex colours.
    pub fn face(&mut self, shader: usize, lightmap: Option<u16>, corners: &[Vertex]) {
        let count = corners.len() as i32;
        let fan: Vec<_> = (2..count).flat_map(|corner| [0, corner - 1, corner]).collect();
        let (kind, lightmap) = lightmap.map_or((3, -3), |number| (1, number.into()));
        self.words(Lump::Surfaces, &[shader as i32, -1, kind, self.count(Lump::Vertices), count]);
        self.words(Lump::Surfaces, &[self.count(Lump::Indices), fan.len() as i32, lightmap]);
        self.words(Lump::Surfaces, &[0; 13]);
        self.floats(Lump::Surfaces, corners[0].normal.as_ref());
        self.words(Lump::Surfaces, &[0; 2]);
        self.words(Lump::Indices, &fan);
        corners.iter().for_each(|corner| self.vertex(corner));
    }

    /// Adds a curved surface, whose control points come in rows of `width`.
    pub fn patch(&mut self, shader: usize, width: usize, points: &[Vec3]) {
        let (count, width) = (points.len() as i32, width as i32);
        self.words(Lump::Surfaces, &[shader as i32, -1, 2, self.count(Lump::Vertices), count, 0, 0, -1]);
        self.words(Lump::Surfaces, &[0; 16]);
        self.words(Lump::Surfaces, &[width, count / width]);
        points.iter().for_each(|&position| self.vertex(&Vertex { position, ..Vertex::default() }));
    }

    /// Makes a model of the surfaces and brushes added since the last one. The first is the world.
    pub fn model(&mut self, bounds: Bounds) {
        let end @ [surfaces, brushes] = [self.count(Lump::Surfaces), self.count(Lump::Brushes)];
        let [first_surface, first_brush] = std::mem::replace(&mut self.model_start, end);
        self.floats(Lump::Models, [bounds.min.to_array(), bounds.max.to_array()].as_flattened());
        self.words(
            Lump::Models,
            &[first_surface, surfaces - first_surface, first_brush, brushes - first_brush],
        );
    }

    /// Adds a split, with what is in front of it and what is behind. The first is the root of the tree.
    pub fn node(&mut self, plane: Plane, children: [Child; 2], bounds: Bounds) {
        let [front, back] = children.map(|child| match child {
            Child::Node(node) => node as i32,
            Child::Leaf(leaf) => !(leaf as i32),
        });
        let plane = self.plane(plane);
        self.words(Lump::Nodes, &[plane, front, back]);
        self.whole_bounds(Lump::Nodes, bounds);
    }

    /// Adds a leaf in cluster 0 and area 0.
    pub fn leaf(&mut self, bounds: Bounds, surfaces: &[usize], brushes: &[usize]) {
        let runs = [(Lump::LeafSurfaces, surfaces), (Lump::LeafBrushes, brushes)].map(|(lump, numbers)| {
            let first = self.count(lump);
            numbers.iter().for_each(|&number| self.words(lump, &[number as i32]));
            [first, numbers.len() as i32]
        });
        self.leaf_of_runs(0, bounds, runs);
    }

    /// Adds lightmaps, and samples of the light grid.
    pub fn light(&mut self, lightmaps: &[Lightmap], grid: &[LightSample]) {
        self.lumps[Lump::Lightmaps as usize].extend(lightmaps.as_flattened());
        for sample in grid {
            let bytes = sample.ambient.into_iter().chain(sample.directed);
            self.lumps[Lump::LightGrid as usize].extend(bytes.chain([sample.polar, sample.azimuth]));
        }
    }

    /// The bytes of a file for Quake III.
    pub fn finish(self) -> Vec<u8> {
        self.finish_for(Edition::Quake3)
    }

    pub(super) fn finish_for(self, edition: Edition) -> Vec<u8> {
        let version = if edition == Edition::Quake3 { QUAKE_3_VERSION } else { QUAKE_LIVE_VERSION };
        let mut lumps = Vec::from(self.lumps);
        lumps.extend((edition == Edition::QuakeLive).then(|| vec![0; 128]));
        let mut file = [MAGIC, version.to_le_bytes()].concat();
        let mut offset = HEADER_SIZE + 8 * (lumps.len() - LUMP_COUNT);
        for lump in &lumps {
            file.extend([offset, lump.len()].iter().flat_map(|&number| (number as u32).to_le_bytes()));
            offset += lump.len();
        }
        file.extend(lumps.concat());
        file
    }

    /// `room` is its cluster and its area. A run is a first entry and a count: of surfaces, then of brushes.
    pub(super) fn leaf_of_runs(&mut self, room: i32, bounds: Bounds, runs: [[i32; 2]; 2]) {
        self.words(Lump::Leafs, &[room, room]);
        self.whole_bounds(Lump::Leafs, bounds);
        self.words(Lump::Leafs, runs.as_flattened());
    }

    pub(super) fn count(&self, lump: Lump) -> i32 {
        (self.lumps[lump as usize].len() / lump.record_size()) as i32
    }

    pub(super) fn words(&mut self, lump: Lump, words: &[i32]) {
        self.lumps[lump as usize].extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// Adding zero drops the sign of a zero, which `min` and `max` choose differently on different processors.
    fn floats(&mut self, lump: Lump, floats: &[f32]) {
        self.lumps[lump as usize].extend(floats.iter().flat_map(|float| (float + 0.0).to_le_bytes()));
    }

    fn whole_bounds(&mut self, lump: Lump, bounds: Bounds) {
        self.words(lump, [bounds.min, bounds.max].map(|corner| corner.as_ivec3().to_array()).as_flattened());
    }

    fn plane(&mut self, plane: Plane) -> i32 {
        self.floats(Lump::Planes, plane.normal.extend(plane.distance).as_ref());
        self.count(Lump::Planes) - 1
    }

    fn vertex(&mut self, vertex: &Vertex) {
        self.floats(Lump::Vertices, vertex.position.as_ref());
        self.floats(Lump::Vertices, [vertex.texture.to_array(), vertex.lightmap.to_array()].as_flattened());
        self.floats(Lump::Vertices, vertex.normal.as_ref());
        self.lumps[Lump::Vertices as usize].extend(vertex.color);
    }
}
