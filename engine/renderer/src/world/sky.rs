//! The shape of the sky: a box of six pictures, and a smaller one that clouds are mapped onto.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::frame::{Mesh, Paint, Point};

/// What the names of the box's images end in, in the order of its faces.
pub const SUFFIXES: [&str; 6] = ["rt", "lf", "bk", "ft", "up", "dn"];
/// The mesh is enlarged by this, to lie beyond any map.
pub const SCALE: f32 = 1024.0;
/// The indices of the clouds. There are none straight down.
pub const CLOUDS: Range<u32> = 36..36 + 5 * 6 * CLOUD_CELLS * CLOUD_CELLS;

/// For each face: outwards, then its picture's right and up.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::Y, Vec3::Z],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z],
    [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X],
];
const CLOUD_CELLS: u32 = 8;
/// About the size of a map, since `tcMod turb` depends on position.
const CLOUD_DISTANCE: f32 = 2048.0;
/// Clouds lie on a sphere around a planet of this radius.
const PLANET_RADIUS: f32 = 4096.0;

/// The indices of one face of the box.
pub fn face(index: usize) -> Range<u32> {
    6 * index as u32..6 * (index as u32 + 1)
}

/// Centred on the eye.
pub fn mesh(cloud_height: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for axes in FACES {
        add_grid(&mut mesh, axes, 2.0 * CLOUD_DISTANCE, 1, |_, place| place);
    }
    for &axes in &FACES[..5] {
        add_grid(&mut mesh, axes, CLOUD_DISTANCE, CLOUD_CELLS, |direction, _| {
            cloud_place(direction, cloud_height)
        });
    }
    mesh
}

/// `texture` is given the direction to a vertex and its place on the face.
fn add_grid(
    mesh: &mut Mesh,
    axes: [Vec3; 3],
    distance: f32,
    cells: u32,
    texture: impl Fn(Vec3, Vec2) -> Vec2,
) {
    let [outwards, right, up] = axes;
    let (first, side) = (mesh.points.len() as u32, cells + 1);
    for at in 0..side * side {
        let (column, row) = (at % side, at / side);
        let place = Vec2::new(column as f32, row as f32) / cells as f32;
        let offset = outwards + right * (2.0 * place.x - 1.0) + up * (1.0 - 2.0 * place.y);
        mesh.points.push(Point::new(offset * distance, -offset.normalize()));
        mesh.paints.push(Paint::new(texture(offset.normalize(), place), [255; 4]));
        if column < cells && row < cells {
            mesh.indices.extend([side, 0, side + 1, 0, 1, side + 1].map(|corner| first + at + corner));
        }
    }
}

/// Where a line of sight meets the clouds, as two angles seen from the planet's centre.
fn cloud_place(direction: Vec3, height: f32) -> Vec2 {
    let rise = direction.z * PLANET_RADIUS;
    let reach = (rise * rise + height * (2.0 * PLANET_RADIUS + height)).max(0.0).sqrt() - rise;
    let from_centre = (direction * reach + Vec3::Z * PLANET_RADIUS).normalize_or_zero();
    from_centre.truncate().map(|cosine| cosine.clamp(-1.0, 1.0).acos())
}
