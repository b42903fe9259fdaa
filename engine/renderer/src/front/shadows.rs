//! The shadows that models cast. A blob is a polygon like any other, which a module draws.

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::collect::Object;
use super::figure::Figure;
use crate::Shadows;
use crate::assets::Part;
use crate::frame::{Mesh, Paint, Point};
use crate::space::Extent;

/// The share of the light that is left in a stencil shadow.
pub const SHADE: f32 = 0.6;
/// How far a stencil shadow reaches.
const LENGTH: f32 = 512.0;
/// Its volume starts this far inside the model, so that the two do not fight over the same depth.
const INSET: f32 = 0.25;
/// The least height of the light's direction for a planar shadow, which keeps that short.
const LOWEST_LIGHT: f32 = 0.5;

/// A box around the shadow of what lies within `caster`.
pub fn extent(kind: Shadows, caster: Extent, object: &Object) -> Extent {
    match kind {
        Shadows::None => caster,
        Shadows::Stencil => {
            caster.union(Extent { center: caster.center - object.light.direction * LENGTH, ..caster })
        }
        Shadows::Planar => caster.transformed(&flattening(object)),
    }
}

/// Slides points of the world along an object's light, down to its ground.
pub fn flattening(object: &Object) -> Affine3A {
    let light = object.light.direction;
    let slope = (light.truncate() / light.z.max(LOWEST_LIGHT)).extend(0.0);
    let matrix = Mat3::from_cols(Vec3::X, Vec3::Y, -slope);
    Affine3A::from_mat3_translation(matrix, (slope + Vec3::Z) * object.ground)
}

/// Adds the closed surface, in the world's space, of all that a part of a model hides from its light.
///
/// Being closed, it gives the right count of crossings even to an eye that is inside it.
pub fn add_volume(mesh: &mut Mesh, object: &Object, figure: &Figure, part: &Part) {
    let (light, first) = (object.light.direction, mesh.points.len() as u32);
    for vertex in part.vertices.clone() {
        let position = object.world_from_local.transform_point3(figure.position(vertex));
        mesh.points.extend([INSET, -LENGTH].map(|along| Point::new(position + light * along, Vec3::ZERO)));
    }
    mesh.paints.resize(mesh.points.len(), Paint::new(Vec2::ZERO, [0; 4]));
    // Each vertex is followed by its far copy.
    let near = |vertex: u32| first + 2 * (vertex - part.vertices.start);
    let mut edges = Vec::new();
    for corners in figure.indices(part).as_chunks::<3>().0 {
        let [a, b, c] = corners.map(near);
        let [p, q, r] = [a, b, c].map(|corner| mesh.points[corner as usize].position);
        if (r - p).cross(q - p).dot(light) < 0.0 {
            mesh.indices.extend([a, b, c, a + 1, c + 1, b + 1]);
            edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to), from < to)));
        }
    }
    // An edge that two triangles share runs both ways. What is left is the outline.
    edges.sort_unstable();
    for same in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (low, high, _) = same[0];
        let rising = same.iter().filter(|edge| edge.2).count();
        let (from, to) = if 2 * rising > same.len() { (low, high) } else { (high, low) };
        for _ in 0..rising.abs_diff(same.len() - rising) {
            mesh.indices.extend([to, from, from + 1, to, from + 1, to + 1]);
        }
    }
}
