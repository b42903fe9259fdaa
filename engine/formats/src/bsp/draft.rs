//! Writes small made-up maps, so that tests in any crate need no map compiler.

use glam::Vec3;

use super::lumps::Lump;
use super::{Bounds, Child, Edition, Lightmap, Plane, Shader, Vertex, Writer};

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

impl Draft {
    /// The bytes of a `.bsp` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.write().finish()
    }

    /// The same with lightmaps, and for any game.
    pub fn to_lit_bytes(&self, lightmaps: &[Lightmap], edition: Edition) -> Vec<u8> {
        let mut writer = self.write();
        writer.light(lightmaps, &[]);
        writer.finish_for(edition)
    }

    pub(super) fn write(&self) -> Writer {
        let mut writer = Writer::default();
        writer.entities(&self.entity_text);
        let mut world = [0, 0];
        for (index, pieces) in self.models.iter().enumerate() {
            pieces.iter().for_each(|piece| write_piece(&mut writer, piece));
            writer.model(if index == 0 { self.bounds } else { enclose(pieces) });
            if index == 0 {
                world = [writer.count(Lump::Surfaces), writer.count(Lump::Brushes)];
            }
        }
        self.write_leafs(&mut writer, world);
        self.write_nodes(&mut writer);
        self.write_visibility(&mut writer);
        writer
    }

    /// Leaf 0 is the outside, and the rooms follow. Each lists the whole world.
    fn write_leafs(&self, writer: &mut Writer, [surfaces, brushes]: [i32; 2]) {
        writer.words(Lump::LeafSurfaces, &Vec::from_iter(0..surfaces));
        writer.words(Lump::LeafBrushes, &Vec::from_iter(0..brushes));
        for room in -1..=self.dividers.len() as i32 {
            writer.leaf_of_runs(room, self.bounds, [[0, surfaces], [0, brushes]]);
        }
    }

    /// Node `n` has leaf `n` behind it, and the next node or the last leaf in front.
    fn write_nodes(&self, writer: &mut Writer) {
        let ground = Plane { normal: Vec3::Z, distance: self.bounds.min.z };
        let dividers = self.dividers.iter().map(|&distance| Plane { normal: Vec3::X, distance });
        for (node, plane) in [ground].into_iter().chain(dividers).enumerate() {
            let front =
                if node < self.dividers.len() { Child::Node(node + 1) } else { Child::Leaf(node + 1) };
            writer.node(plane, [front, Child::Leaf(node)], self.bounds);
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

fn write_piece(writer: &mut Writer, &Piece { ref form, contents, surface_flags }: &Piece) {
    let name = match form {
        Form::Face { shader, .. } => shader.clone(),
        Form::Brush(..) | Form::Patch(..) => format!("draft/{}", writer.count(Lump::Shaders)),
    };
    let shader = writer.shader(&Shader { name, surface_flags, contents });
    match form {
        Form::Brush(bounds, cuts) => writer.brush(shader, *bounds, cuts),
        Form::Patch(width, points) => writer.patch(shader, *width, points),
        Form::Face { lightmap, corners, .. } => writer.face(shader, *lightmap, corners),
    }
}
