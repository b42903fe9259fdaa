//! Writes small made-up maps, so that tests in any crate need no map compiler.

use glam::Vec3;

use super::lumps::{HEADER_SIZE, LUMP_COUNT, Lump, MAGIC, QUAKE_3_VERSION, QUAKE_LIVE_VERSION};
use super::{Bounds, Lightmap, Plane, Vertex};

/// A map described by hand: a row of rooms along x, with pieces placed anywhere in them.
///
/// Each room is a cluster and an area, and sees only the rooms next to it. Below `bounds` is neither.
#[derive(Debug, Clone)]
pub struct Draft {
    /// The bounds that the world claims to have.
    pub bounds: Bounds,
    /// Where one room ends and the next begins, in rising order.
    pub dividers: Vec<f32>,
    /// The pieces of the world, and then those of each inline model.
    pub models: Vec<Vec<Piece>>,
    /// The entities.
    pub entity_text: String,
}

/// A part of a [`Draft`], with a shader of its own.
#[derive(Debug, Clone)]
pub struct Piece {
    /// Its shape.
    pub form: Form,
    /// What fills it.
    pub contents: u32,
    /// What its faces are like.
    pub surface_flags: u32,
}

/// The shape of a [`Piece`].
#[derive(Debug, Clone)]
pub enum Form {
    /// A box, less whatever is in front of the planes.
    Brush(Bounds, Vec<Plane>),
    /// The width of a row of control points, and all the rows.
    Patch(usize, Vec<Vec3>),
    /// A convex polygon, which is drawn but not collided with.
    Face {
        /// The name of its shader.
        shader: String,
        /// The number of its lightmap. With none it is a triangle mesh, lit by its vertex colours.
        lightmap: Option<u16>,
        /// Clockwise from the front.
        corners: Vec<Vertex>,
    },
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

impl Draft {
    /// The bytes of a `.bsp` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.write().finish()
    }

    /// The same with lightmaps, and for any game.
    pub fn to_lit_bytes(&self, lightmaps: &[Lightmap], edition: Edition) -> Vec<u8> {
        let mut writer = Writer { edition: Some(edition), ..self.write() };
        writer.lumps[Lump::Lightmaps as usize] = lightmaps.concat();
        writer.finish()
    }

    pub(super) fn write(&self) -> Writer {
        let mut writer = Writer::default();
        writer.lumps[Lump::Entities as usize].extend(crate::text::encode(&self.entity_text));
        let mut world = [0, 0];
        for (index, pieces) in self.models.iter().enumerate() {
            let [first_surface, first_brush] = [writer.surfaces, writer.brushes];
            pieces.iter().for_each(|piece| writer.piece(piece));
            let counts @ [surfaces, brushes] =
                [writer.surfaces - first_surface, writer.brushes - first_brush];
            let bounds = if index == 0 { self.bounds } else { enclose(pieces) };
            writer.vectors(Lump::Models, &[bounds.min, bounds.max]);
            writer.words(Lump::Models, &[first_surface, surfaces, first_brush, brushes]);
            if index == 0 {
                world = counts;
            }
        }
        self.write_leafs(&mut writer, world);
        self.write_nodes(&mut writer);
        self.write_visibility(&mut writer);
        writer
    }

    fn rooms(&self) -> i32 {
        self.dividers.len() as i32 + 1
    }

    /// Leaf 0 is the outside, and the rooms follow. Each lists the whole world.
    fn write_leafs(&self, writer: &mut Writer, [surfaces, brushes]: [i32; 2]) {
        writer.words(Lump::LeafSurfaces, &Vec::from_iter(0..surfaces));
        writer.words(Lump::LeafBrushes, &Vec::from_iter(0..brushes));
        for room in -1..self.rooms() {
            writer.words(Lump::Leafs, &[room, room]);
            writer.whole_bounds(Lump::Leafs, self.bounds);
            writer.words(Lump::Leafs, &[0, surfaces, 0, brushes]);
        }
    }

    /// Node `n` has leaf `n` behind it, and the next node or the last leaf in front.
    fn write_nodes(&self, writer: &mut Writer) {
        let ground = Plane { normal: Vec3::Z, distance: self.bounds.min.z };
        let dividers = self.dividers.iter().map(|&distance| Plane { normal: Vec3::X, distance });
        for (next, plane) in (1..).zip([ground].into_iter().chain(dividers)) {
            let plane = writer.plane(plane);
            writer.words(Lump::Nodes, &[plane, if next < self.rooms() { next } else { !next }, !(next - 1)]);
            writer.whole_bounds(Lump::Nodes, self.bounds);
        }
    }

    fn write_visibility(&self, writer: &mut Writer) {
        let rooms = self.dividers.len() + 1;
        writer.words(Lump::Visibility, &[rooms as i32, rooms.div_ceil(8) as i32]);
        for room in 0..rooms {
            let mut row = vec![0; rooms.div_ceil(8)];
            for seen in room.saturating_sub(1)..rooms.min(room + 2) {
                row[seen / 8] |= 1 << (seen % 8);
            }
            writer.lumps[Lump::Visibility as usize].extend(row);
        }
    }
}

fn enclose(pieces: &[Piece]) -> Bounds {
    let points = pieces.iter().flat_map(|piece| match &piece.form {
        Form::Brush(bounds, _) => vec![bounds.min, bounds.max],
        Form::Patch(_, points) => points.clone(),
        Form::Face { corners, .. } => corners.iter().map(|corner| corner.position).collect(),
    });
    let (min, max) = (points.clone().reduce(Vec3::min), points.reduce(Vec3::max));
    Bounds { min: min.unwrap_or_default(), max: max.unwrap_or_default() }
}

/// The lumps so far, and how many records of each kind they hold.
#[derive(Default)]
pub(super) struct Writer {
    pub lumps: [Vec<u8>; LUMP_COUNT],
    edition: Option<Edition>,
    indices: i32,
    planes: i32,
    sides: i32,
    brushes: i32,
    vertices: i32,
    surfaces: i32,
}

impl Writer {
    pub fn words(&mut self, lump: Lump, words: &[i32]) {
        self.lumps[lump as usize].extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    pub fn finish(self) -> Vec<u8> {
        let edition = self.edition.unwrap_or(Edition::Quake3);
        let version = if edition == Edition::Quake3 { QUAKE_3_VERSION } else { QUAKE_LIVE_VERSION };
        let mut lumps = self.lumps.to_vec();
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

    fn vectors(&mut self, lump: Lump, vectors: &[Vec3]) {
        self.lumps[lump as usize].extend(vectors.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    }

    fn whole_bounds(&mut self, lump: Lump, bounds: Bounds) {
        self.words(lump, [bounds.min, bounds.max].map(|corner| corner.as_ivec3().to_array()).as_flattened());
    }

    fn plane(&mut self, plane: Plane) -> i32 {
        self.vectors(Lump::Planes, &[plane.normal]);
        self.lumps[Lump::Planes as usize].extend(plane.distance.to_le_bytes());
        self.planes += 1;
        self.planes - 1
    }

    fn piece(&mut self, piece: &Piece) {
        let shader = self.brushes + self.surfaces;
        let name = match &piece.form {
            Form::Face { shader, .. } => shader.clone(),
            Form::Brush(..) | Form::Patch(..) => format!("draft/{shader}"),
        };
        self.lumps[Lump::Shaders as usize].extend(format!("{name:\0<64}").bytes());
        self.words(Lump::Shaders, &[piece.surface_flags, piece.contents].map(u32::cast_signed));
        match &piece.form {
            Form::Brush(bounds, cuts) => self.brush(shader, *bounds, cuts),
            Form::Patch(width, points) => self.patch(shader, *width, points),
            Form::Face { lightmap, corners, .. } => self.face(shader, *lightmap, corners),
        }
    }

    fn face(&mut self, shader: i32, lightmap: Option<u16>, corners: &[Vertex]) {
        for corner in corners {
            let places = [corner.texture, corner.lightmap].map(|place| place.to_array());
            self.vectors(Lump::Vertices, &[corner.position]);
            self.lumps[Lump::Vertices as usize]
                .extend(places.as_flattened().iter().flat_map(|it| it.to_le_bytes()));
            self.vectors(Lump::Vertices, &[corner.normal]);
            self.lumps[Lump::Vertices as usize].extend(corner.color);
        }
        let count = corners.len() as i32;
        let fan: Vec<_> = (2..count).flat_map(|corner| [0, corner - 1, corner]).collect();
        let (kind, lightmap) = lightmap.map_or((3, -3), |number| (1, number.into()));
        self.words(Lump::Indices, &fan);
        self.words(
            Lump::Surfaces,
            &[shader, -1, kind, self.vertices, count, self.indices, fan.len() as i32, lightmap],
        );
        self.words(Lump::Surfaces, &[0; 13]);
        self.vectors(Lump::Surfaces, &[corners[0].normal]);
        self.words(Lump::Surfaces, &[0; 2]);
        self.indices += fan.len() as i32;
        self.vertices += count;
        self.surfaces += 1;
    }

    fn brush(&mut self, shader: i32, bounds: Bounds, cuts: &[Plane]) {
        let faces = Vec3::AXES.into_iter().flat_map(|axis| {
            [(-axis, bounds.min), (axis, bounds.max)]
                .map(|(normal, corner)| Plane { normal, distance: normal.dot(corner) })
        });
        let first = self.sides;
        for plane in faces.chain(cuts.iter().copied()) {
            let plane = self.plane(plane);
            self.words(Lump::BrushSides, &[plane, shader]);
            self.sides += 1;
        }
        self.words(Lump::Brushes, &[first, self.sides - first, shader]);
        self.brushes += 1;
    }

    fn patch(&mut self, shader: i32, width: usize, points: &[Vec3]) {
        let (count, width) = (points.len() as i32, width as i32);
        for &point in points {
            self.vectors(Lump::Vertices, &[point]);
            self.words(Lump::Vertices, &[0; 8]);
        }
        self.words(Lump::Surfaces, &[shader, -1, 2, self.vertices, count, 0, 0, -1]);
        self.words(Lump::Surfaces, &[0; 16]);
        self.words(Lump::Surfaces, &[width, count / width]);
        self.vertices += count;
        self.surfaces += 1;
    }
}
