//! Convex polygons, whose corners run anticlockwise as seen from the front.

use glam::Vec3;
use harena_formats::bsp::{Bounds, Plane};

/// A point this near to a plane is on it.
pub const TOLERANCE: f32 = 0.02;

/// How far `point` is in front of `plane`.
pub fn height(plane: Plane, point: Vec3) -> f32 {
    plane.normal.dot(point) - plane.distance
}

pub fn plane_through(point: Vec3, normal: Vec3) -> Plane {
    Plane { normal, distance: normal.dot(point) }
}

pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..corners.len()).map(|index| (corners[index], *corners.get(index + 1).unwrap_or(&corners[0])))
}

pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> Bounds {
    let nothing = Bounds { min: Vec3::MAX, max: Vec3::MIN };
    points.into_iter().fold(nothing, |all, point| Bounds { min: all.min.min(point), max: all.max.max(point) })
}

/// The part that is behind `plane`, which may have no corners.
pub fn behind(corners: &[Vec3], plane: Plane) -> Vec<Vec3> {
    let mut kept = Vec::new();
    if corners.iter().all(|&corner| height(plane, corner) > -TOLERANCE) {
        return kept;
    }
    for (from, to) in edges(corners) {
        let (start, end) = (height(plane, from), height(plane, to));
        if start <= TOLERANCE {
            kept.push(from);
        }
        if start.min(end) < -TOLERANCE && start.max(end) > TOLERANCE {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}

/// The part that is behind all of `planes`.
pub fn within(corners: &[Vec3], planes: impl IntoIterator<Item = Plane>) -> Vec<Vec3> {
    planes.into_iter().fold(corners.to_vec(), |rest, plane| behind(&rest, plane))
}

/// The pieces that are left when the part [`within`] `planes` is cut away.
pub fn outside(corners: Vec<Vec3>, planes: impl Iterator<Item = Plane> + Clone) -> Vec<Vec<Vec3>> {
    let is_clear = |plane| corners.iter().all(|&corner| height(plane, corner) > -TOLERANCE);
    if planes.clone().any(is_clear) || within(&corners, planes.clone()).is_empty() {
        return vec![corners];
    }
    let (mut pieces, mut rest) = (Vec::new(), corners);
    for plane in planes {
        pieces.push(behind(&rest, Plane { normal: -plane.normal, distance: -plane.distance }));
        rest = behind(&rest, plane);
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The polygon with every edge moved inwards by `margin`.
pub fn inset(corners: &[Vec3], normal: Vec3, margin: f32) -> Vec<Vec3> {
    let fences = edges(corners).filter_map(|(from, to)| {
        let outwards = (to - from).cross(normal).try_normalize()?;
        Some(plane_through(from - outwards * margin, outwards))
    });
    within(corners, fences)
}
