//! Geometry that is built anew for each frame, because it faces the camera.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_3, FRAC_PI_4};

use glam::{Vec2, Vec3};
use harena_scene::Axes;

use crate::Rail;
use crate::frame::{Mesh, Paint, Point};
use crate::space::Extent;

/// The corners of a picture, clockwise from its top left.
pub const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Half the width of each kind of beam.
pub const LIGHTNING_RADIUS: f32 = 8.0;
pub const TUBE_RADIUS: f32 = 4.0;
/// Enough for a shot across the largest map.
const MAX_RINGS: usize = 512;
/// The length of beam over which its texture repeats.
const BEAM_REPEAT: f32 = 256.0;
/// A font is a square image, with this many letters along each side.
const LETTERS_ACROSS: u8 = 16;
const LETTER_ASPECT: f32 = 0.75;

/// Adds a convex polygon.
pub fn fan(mesh: &mut Mesh, normal: Vec3, corners: impl IntoIterator<Item = (Vec3, Paint)>) {
    let (first, facing) = (mesh.points.len() as u32, Point::new(Vec3::ZERO, normal));
    for (position, paint) in corners {
        mesh.points.push(facing.at(position));
        mesh.paints.push(paint);
    }
    for corner in first + 2..mesh.points.len() as u32 {
        mesh.indices.extend_from_slice(&[first, corner - 1, corner]);
    }
}

/// The same for four corners, which most have.
#[inline]
pub fn quad(mesh: &mut Mesh, normal: Vec3, [a, b, c, d]: [(Vec3, Paint); 4]) {
    let (first, facing) = (mesh.points.len() as u32, Point::new(Vec3::ZERO, normal));
    mesh.points.extend_from_slice(&[facing.at(a.0), facing.at(b.0), facing.at(c.0), facing.at(d.0)]);
    mesh.paints.extend_from_slice(&[a.1, b.1, c.1, d.1]);
    mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first, first + 2, first + 3]);
}

/// `corner` of each of [`SQUARE`].
#[inline]
pub fn square(corner: impl Fn(Vec2) -> (Vec3, Paint)) -> [(Vec3, Paint); 4] {
    [corner(SQUARE[0]), corner(SQUARE[1]), corner(SQUARE[2]), corner(SQUARE[3])]
}

/// `view` is the camera's axes in the space of `center`.
#[inline]
pub fn sprite(mesh: &mut Mesh, view: Axes, center: Vec3, radius: f32, degrees: f32, color: [u8; 4]) {
    quad(mesh, -view[0], sprite_corners(view, center, radius, degrees, color));
}

#[inline]
pub fn sprite_corners(
    view: Axes,
    center: Vec3,
    radius: f32,
    degrees: f32,
    color: [u8; 4],
) -> [(Vec3, Paint); 4] {
    let [_, left, up] = view;
    let (sin, cos) = if degrees == 0.0 { (0.0, 1.0) } else { degrees.to_radians().sin_cos() };
    let (left, up) = ((left * cos - up * sin) * radius, (up * cos + left * sin) * radius);
    let corner =
        |at: Vec2| (center + left * (1.0 - 2.0 * at.x) + up * (1.0 - 2.0 * at.y), Paint::new(at, color));
    square(corner)
}

/// The texture runs from the far end back to the gun.
pub fn rail_core(mesh: &mut Mesh, eye: Vec3, [gun, target]: [Vec3; 2], rail: Rail, color: [u8; 4]) {
    ribbon(mesh, [target, gun], across(eye, target, gun) * rail.core_width, color);
}

pub fn lightning(mesh: &mut Mesh, eye: Vec3, [start, end]: [Vec3; 2], color: [u8; 4]) {
    let first = across(eye, start, end) * LIGHTNING_RADIUS;
    let square_to_it = (end - start).normalize_or_zero().cross(first);
    for turn in 0..4 {
        let (sin, cos) = (turn as f32 * FRAC_PI_4).sin_cos();
        ribbon(mesh, [start, end], first * cos + square_to_it * sin, color);
    }
}

/// The rings face the gun. They count from the far end, and stop short of both ends.
pub fn rail_rings(mesh: &mut Mesh, [gun, target]: [Vec3; 2], rail: Rail, color: [u8; 4]) {
    let Some(along) = (target - gun).try_normalize() else { return };
    let (left, up) = along.any_orthonormal_pair();
    let count = ((gun.distance(target) / rail.ring_spacing) as usize).saturating_sub(1).clamp(1, MAX_RINGS);
    for ring in (0..count).map(|ring| ring + usize::from(count > 1)) {
        let center = target - along * rail.ring_spacing * ring as f32;
        sprite(mesh, [along, left, up], center, rail.ring_width / 4.0 * FRAC_1_SQRT_2, 0.0, color);
    }
}

pub fn tube(mesh: &mut Mesh, [start, end]: [Vec3; 2], color: [u8; 4]) {
    let Some(along) = (end - start).try_normalize() else { return };
    let (left, up) = along.any_orthonormal_pair();
    let spoke = |side: f32| left * (side * FRAC_PI_3).cos() + up * (side * FRAC_PI_3).sin();
    for side in (0..6u8).map(f32::from) {
        let [near, far] = [side, side + 1.0].map(|side| spoke(side) * TUBE_RADIUS);
        let corners = [start + near, end + near, end + far, start + far];
        fan(mesh, spoke(side + 0.5), corners.into_iter().zip(SQUARE.map(|at| Paint::new(at, color))));
    }
}

/// What `deformVertexes autosprite` makes of a quad.
#[inline]
pub fn square_sprite(mesh: &mut Mesh, view: Axes, corners: [(Vec3, Paint); 4]) {
    let center = corners.iter().map(|&(position, _)| position).sum::<Vec3>() / 4.0;
    let (position, paint) = corners[0];
    sprite(mesh, view, center, position.distance(center) * FRAC_1_SQRT_2, 0.0, paint.color);
}

/// What `autosprite2` makes of one. `winding` is the six indices of its triangles, from its first corner.
pub fn axial_sprite(mesh: &mut Mesh, view: Axes, corners: [(Vec3, Paint); 4], winding: [u32; 6]) {
    let first = mesh.points.len() as u32;
    let positions = pivoted(corners.map(|(position, _)| position), view[0], winding);
    mesh.points.extend(positions.map(|position| Point::new(position, -view[0])));
    mesh.paints.extend(corners.map(|(_, paint)| paint));
    mesh.indices.extend(winding.map(|corner| first + corner % 4));
}

/// What `text0` to `text7` make of one: a row of letters as high as it is, about its middle.
pub fn text(mesh: &mut Mesh, corners: [Vec3; 4], winding: [u32; 6], line: &str) {
    let [a, b, c] = [0, 1, 2].map(|corner| corners[winding[corner] as usize % 4]);
    let normal = (c - a).cross(b - a).normalize_or_zero();
    let down = Vec3::NEG_Z * 2.0 * Extent::around(corners).half.z;
    let right = normal.cross(down) * LETTER_ASPECT;
    let start = corners.iter().sum::<Vec3>() / 4.0 - (right * line.chars().count() as f32 + down) / 2.0;
    for (column, letter) in line.chars().enumerate().filter(|&(_, letter)| letter != ' ') {
        let code = u8::try_from(letter).unwrap_or(b'?');
        let cell = Vec2::new((code % LETTERS_ACROSS).into(), (code / LETTERS_ACROSS).into());
        let corner = |at: Vec2| {
            let paint = Paint::new((cell + at) / f32::from(LETTERS_ACROSS), [255; 4]);
            (start + right * (column as f32 + at.x) + down * at.y, paint)
        };
        quad(mesh, normal, square(corner));
    }
}

/// Turns a rectangle about the line that joins the middles of its short sides.
fn pivoted(mut corners: [Vec3; 4], forward: Vec3, winding: [u32; 6]) -> [Vec3; 4] {
    let mut pairs = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
        .map(|[a, b]: [usize; 2]| ([a, b], corners[a].midpoint(corners[b]), corners[a].distance(corners[b])));
    pairs.sort_by(|(_, _, a), (_, _, b)| a.total_cmp(b));
    let sideways = (pairs[1].1 - pairs[0].1).cross(forward).normalize_or_zero();
    for &([a, b], middle, length) in &pairs[..2] {
        // Which way a side runs in its triangle says which of its ends goes left.
        let runs_forward = winding.windows(2).any(|edge| edge == [a as u32, b as u32]);
        let half = sideways * length * if runs_forward { 0.5 } else { -0.5 };
        (corners[a], corners[b]) = (middle - half, middle + half);
    }
    corners
}

/// The direction that is square to a line as `eye` sees it.
fn across(eye: Vec3, start: Vec3, end: Vec3) -> Vec3 {
    (start - eye).cross(end - eye).normalize_or_zero()
}

fn ribbon(mesh: &mut Mesh, [start, end]: [Vec3; 2], side: Vec3, color: [u8; 4]) {
    let repeats = start.distance(end) / BEAM_REPEAT;
    let [red, green, blue, alpha] = color;
    // Quake III dims this one corner, which shows as a fade along the beam.
    let dim = [red / 4, green / 4, blue / 4, alpha];
    let corners = [
        (start - side, Paint::new(Vec2::Y, color)),
        (end - side, Paint::new(Vec2::new(repeats, 1.0), color)),
        (end + side, Paint::new(Vec2::X * repeats, color)),
        (start + side, Paint::new(Vec2::ZERO, dim)),
    ];
    quad(mesh, Vec3::ZERO, corners);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axial_sprite_turns_about_its_long_axis() {
        let edge_on = [[-1.0, 8.0], [1.0, 8.0], [1.0, -8.0], [-1.0, -8.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
        let turned = pivoted(edge_on, Vec3::X, [3, 0, 2, 2, 0, 1]);
        assert_eq!(turned, edge_on.map(|corner| Vec3::new(0.0, -corner.x, corner.z)));
    }
}
