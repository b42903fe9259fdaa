//! Convex solids.

use glam::{Vec2, Vec3};
use harena_formats::bsp::{Bounds, Plane};

use super::polygon::{self, TOLERANCE, height, plane_through};
use crate::math::atan2;

pub struct Solid {
    pub sides: Vec<Side>,
    pub bounds: Bounds,
}

pub struct Side {
    /// Faces out of the solid.
    pub plane: Plane,
    pub corners: Vec<Vec3>,
}

impl Solid {
    /// The least solid that holds all of `points`, none of which may lie within one of its sides.
    pub fn hull(points: &[Vec3]) -> Self {
        let mut corners: Vec<Vec3> = Vec::new();
        for &point in points {
            if corners.iter().all(|corner| corner.distance(point) > TOLERANCE) {
                corners.push(point);
            }
        }
        // Each side, and a bit for each corner that is on it.
        let mut sides: Vec<(Side, u64)> = Vec::new();
        let count = corners.len();
        let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
        triples.for_each(|triple| {
            let bits = triple.iter().fold(0, |bits, index| bits | 1 << index);
            if sides.iter().all(|(_, members)| members & bits != bits) {
                sides.extend(side_through(triple.map(|index| corners[index]), &corners));
            }
        });
        Self { sides: sides.into_iter().map(|(side, _)| side).collect(), bounds: polygon::bounds(corners) }
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> + Clone {
        self.sides.iter().map(|side| side.plane)
    }

    /// Each comes once for each side that it is on.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.sides.iter().flat_map(|side| &side.corners).copied()
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.planes().all(|plane| height(plane, point) < 0.0)
    }

    /// False only if it has nothing inside `space`.
    pub fn may_enter(&self, space: Bounds) -> bool {
        let deepest = |plane: Plane| Vec3::select(plane.normal.cmpgt(Vec3::ZERO), space.min, space.max);
        (self.bounds.min.cmplt(space.max) & self.bounds.max.cmpgt(space.min)).all()
            && self.planes().all(|plane| height(plane, deepest(plane)) < 0.0)
    }

    /// The planes that cut a brush of this shape from its bounds. Some only touch an edge: without those, a
    /// player's box would meet the brush too early.
    pub fn cuts(&self) -> Vec<Plane> {
        let edges = self.sides.iter().flat_map(|side| polygon::edges(&side.corners));
        let bevels = edges.flat_map(|(from, to)| {
            let normals =
                Vec3::AXES.into_iter().filter_map(move |axis| (to - from).cross(axis).try_normalize());
            normals.map(move |normal| plane_through(from, normal))
        });
        let touching = bevels.filter(|&plane| self.corners().all(|corner| height(plane, corner) < TOLERANCE));
        let mut cuts: Vec<Plane> = Vec::new();
        for plane in self.planes().chain(touching) {
            let is_axial = plane.normal.abs().max_element() > 0.999_999;
            if !is_axial && cuts.iter().all(|cut| cut.normal.dot(plane.normal) < 0.999_999) {
                cuts.push(plane);
            }
        }
        cuts
    }
}

/// The side that holds the three points, unless there are `corners` both in front of them and behind.
fn side_through([a, b, c]: [Vec3; 3], corners: &[Vec3]) -> Option<(Side, u64)> {
    let normal = (b - a).cross(c - a).try_normalize()?;
    let supports = |plane: &Plane| corners.iter().all(|&corner| height(*plane, corner) < TOLERANCE);
    let plane = [normal, -normal].map(|normal| plane_through(a, normal)).into_iter().find(supports)?;
    let members = (0..corners.len()).filter(|&index| height(plane, corners[index]) > -TOLERANCE);
    let mut around: Vec<_> = members.clone().map(|index| corners[index]).collect();
    let centre = around.iter().sum::<Vec3>() / around.len() as f32;
    let (right, up) = (a - centre, plane.normal.cross(a - centre));
    let flat = |corner: Vec3| Vec2::new((corner - centre).dot(right), (corner - centre).dot(up));
    let angle = |corner| atan2(flat(corner).y, flat(corner).x);
    around.sort_by(|&first, &second| angle(first).total_cmp(&angle(second)));
    Some((Side { plane, corners: around }, members.fold(0, |bits, index| bits | 1 << index)))
}
