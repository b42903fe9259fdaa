//! The simple solids. Each is a skin over a list of rings.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Coat, Mesh, Solid, Vertex, aim};
use crate::math::direction;

/// Faces whose normals have a smaller dot product than this meet at a sharp edge.
const CREASE: f32 = 0.76;

/// A skin over closed `rings`, which have as many points each. The ends are left open.
pub(in crate::cast) fn loft(coat: impl Into<Coat>, rings: &[Vec<Vec3>]) -> Mesh {
    let (points, sides) = (rings.concat(), rings[0].len());
    // A corner is a place on a grid whose last column is the first again.
    let point = |[ring, side]: [usize; 2]| ring * sides + side % sides;
    let area = |corners: [[usize; 2]; 3]| {
        let [a, b, c] = corners.map(|corner| points[point(corner)]);
        (b - a).cross(c - a)
    };
    let cells = (1..rings.len()).flat_map(|ring| (0..sides).map(move |side| (ring, side)));
    let halves = cells.flat_map(|(ring, side)| {
        let [a, b, c, d] = [[ring - 1, side], [ring - 1, side + 1], [ring, side + 1], [ring, side]];
        [[a, b, c], [a, c, d]].map(|half| (half, area([a, b, c]) + area([a, c, d])))
    });
    let mut faces: Vec<_> = halves.filter(|&(half, _)| area(half).length() > 1e-5).collect();

    // Whichever way the rings run, the faces must look outwards.
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    if faces.iter().map(|&(half, _)| area(half).dot(points[point(half[0])] - middle)).sum::<f32>() < 0.0 {
        faces
            .iter_mut()
            .for_each(|(half, normal)| (*half, *normal) = ([half[2], half[1], half[0]], -*normal));
    }

    let mut around = vec![Vec::new(); points.len()];
    for (half, normal) in &mut faces {
        *normal = normal.normalize_or(Vec3::Z);
        for corner in *half {
            let known = &mut around[point(corner)];
            known.extend(Some(*normal).filter(|normal| !known.contains(normal)));
        }
    }
    let mut vertices: Vec<Vertex> = Vec::new();
    let mut vertex = |corner: [usize; 2], face: Vec3| {
        let normal = around[point(corner)].iter().filter(|other| other.dot(face) > CREASE).sum::<Vec3>();
        let texture = vec2(corner[1] as f32 / sides as f32, corner[0] as f32 / (rings.len() - 1) as f32);
        let new = Vertex { position: points[point(corner)], normal: normal.normalize(), texture };
        vertices.iter().rposition(|old| *old == new).unwrap_or_else(|| {
            vertices.push(new);
            vertices.len() - 1
        })
    };
    let triangles = faces.iter().map(|&(half, normal)| half.map(|corner| vertex(corner, normal))).collect();
    Mesh(vec![Solid { coat: coat.into(), vertices, triangles }])
}

/// Turned about x. The profile is a list of x and radius.
pub(in crate::cast) fn lathe(coat: impl Into<Coat>, sides: u8, profile: &[(f32, f32)]) -> Mesh {
    let ring = |&(x, radius): &(f32, f32)| {
        circle(sides).map(|way| (way * radius).extend(x)).map(|it| vec3(it.z, it.x, it.y)).collect()
    };
    loft(coat, &profile.iter().map(ring).collect::<Vec<_>>())
}

/// A cylinder along x, with closed ends.
pub(in crate::cast) fn rod(coat: impl Into<Coat>, from: f32, to: f32, radius: f32) -> Mesh {
    lathe(coat, sides_for(radius), &[(from, 0.0), (from, radius), (to, radius), (to, 0.0)])
}

pub(in crate::cast) fn ball(coat: impl Into<Coat>, radius: f32) -> Mesh {
    let sides = sides_for(radius);
    let latitude = |step: u8| direction(f32::from(step) * PI / f32::from(sides / 2)) * radius;
    lathe(coat, sides, &(0..=sides / 2).map(|step| latitude(step).into()).collect::<Vec<_>>())
}

/// A hoop about x, of wire whose radius is `thickness`.
pub(in crate::cast) fn ring(coat: impl Into<Coat>, radius: f32, thickness: f32) -> Mesh {
    let section = [(-1.0, -0.6), (-0.6, 0.7), (0.6, 0.7), (1.0, -0.6), (-1.0, -0.6)];
    lathe(coat, sides_for(radius), &section.map(|(x, out)| (x * thickness, radius + out * thickness)))
}

/// A tube along a path of x, y and z.
pub(in crate::cast) fn pipe(coat: impl Into<Coat>, radius: f32, path: &[[f32; 3]]) -> Mesh {
    let at = |index: usize| Vec3::from(path[index.min(path.len() - 1)]);
    let mut up = vec3(0.1, 0.9, 0.4);
    let mut rings = vec![vec![at(0); 6]];
    for index in 0..path.len() {
        let frame = aim(at(index), at(index) + at(index + 1) - at(index.saturating_sub(1)), up);
        up = frame.matrix3.z_axis;
        rings.push(circle(6).map(|way| frame.transform_point3(vec3(0.0, way.x, way.y) * radius)).collect());
    }
    rings.push(vec![at(path.len()); 6]);
    loft(coat, &rings)
}

/// A plate with bevelled edges, `width` thick along y. Every corner of its outline, a list of x and z, must be
/// in sight of their middle.
pub(in crate::cast) fn slab(coat: impl Into<Coat>, width: f32, outline: &[(f32, f32)]) -> Mesh {
    let corners: Vec<Vec2> = outline.iter().map(|&corner| corner.into()).collect();
    let corner = |index: usize| corners[index % corners.len()];
    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
    let sense =
        (0..corners.len()).map(|index| corner(index).perp_dot(corner(index + 1))).sum::<f32>().signum();
    let inward = |edge: usize| (corner(edge + 1) - corner(edge)).normalize().perp() * sense;
    let room =
        (0..corners.len()).map(|edge| (middle - corner(edge)).dot(inward(edge))).fold(f32::MAX, f32::min);
    let bevel = (width * 0.2).min(room.abs() * 0.4);
    let inset = |index: usize| {
        let (before, after) = (inward(index + corners.len() - 1), inward(index));
        corner(index) + (before + after) / (1.0 + before.dot(after)).max(0.2) * bevel
    };
    let ring = |y: f32, flat: &dyn Fn(usize) -> Vec2| {
        (0..corners.len()).map(flat).map(|point| vec3(point.x, y, point.y)).collect::<Vec<_>>()
    };
    let side = |sign: f32| {
        let face = sign * width / 2.0;
        [ring(face, &|_| middle), ring(face, &inset), ring(face - sign * bevel, &corner)]
    };
    loft(coat, &side(-1.0).into_iter().chain(side(1.0).into_iter().rev()).collect::<Vec<_>>())
}

/// A box with bevelled edges, about the origin.
pub(in crate::cast) fn block(coat: impl Into<Coat>, length: f32, width: f32, height: f32) -> Mesh {
    let (x, z) = (length / 2.0, height / 2.0);
    slab(coat, width, &[(-x, -z), (x, -z), (x, z), (-x, z)])
}

/// A flat picture that faces along y. It reaches from 0 to `length` along x, and `half` up and down.
pub(in crate::cast) fn card(shader: &'static str, length: f32, half: f32) -> Mesh {
    let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|texture| Vertex {
        position: vec3(texture.x * length, 0.0, half * (1.0 - 2.0 * texture.y)),
        normal: Vec3::Y,
        texture,
    });
    Mesh(vec![Solid {
        coat: shader.into(),
        vertices: vertices.into(),
        triangles: vec![[0, 1, 2], [0, 2, 3]],
    }])
}

fn circle(sides: u8) -> impl Iterator<Item = Vec2> {
    (0..sides).map(move |side| direction((f32::from(side) + 0.5) * TAU / f32::from(sides)))
}

fn sides_for(radius: f32) -> u8 {
    match radius {
        ..0.5 => 6,
        ..1.9 => 10,
        ..5.0 => 14,
        _ => 24,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solids_face_outwards_however_they_are_drawn_or_mirrored() {
        let backwards = slab("s", 1.0, &[(-1.0, -1.0), (0.0, 1.0), (1.0, -1.0)]);
        for mesh in [ball("s", 2.0), rod("s", 1.0, -1.0, 1.0), block("s", 1.0, 2.0, 3.0).paired(), backwards]
        {
            for Solid { vertices, triangles, .. } in &mesh.0 {
                assert!(vertices.iter().all(|vertex| vertex.normal.dot(vertex.position) > 0.0));
                for [a, b, c] in triangles.iter().map(|corners| corners.map(|it| vertices[it].position)) {
                    assert!((b - a).cross(c - a).dot(a) > 0.0);
                }
            }
        }
    }
}
