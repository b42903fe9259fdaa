//! Convex polygons, cut out of a plane by other planes.

use glam::Vec3;

use crate::Bounds;
use crate::geometry::Plane;

/// Half the width of the square that stands for a whole plane. Cutting down from it rounds corners to about
/// a hundredth of a unit, and Quake III's facets have the same errors.
const HUGE: f32 = 65535.0;
/// A corner this close to a plane is on it.
pub(super) const ON_PLANE: f32 = 0.1;

pub(super) struct Polygon {
    pub corners: Vec<Vec3>,
}

impl Polygon {
    pub fn covering(plane: Plane) -> Self {
        let Plane { normal, distance } = plane;
        let is_level = normal.z.abs() > normal.x.abs().max(normal.y.abs());
        let rough_up = if is_level { Vec3::X } else { Vec3::Z };
        let up = (rough_up - rough_up.dot(normal) * normal).normalize_or_zero();
        let (center, right, up) = (normal * distance, up.cross(normal) * HUGE, up * HUGE);
        let (left, right) = (center - right, center + right);
        Self { corners: vec![left + up, right + up, right - up, left - up] }
    }

    /// The part behind `plane`, if there is any.
    pub fn behind(&self, plane: Plane) -> Option<Self> {
        if !self.reaches_behind(plane) {
            return None;
        }
        let mut corners = Vec::with_capacity(self.corners.len() + 1);
        for (from, to) in self.edges() {
            let (start, end) = (plane.height(from), plane.height(to));
            if start <= ON_PLANE {
                corners.push(from);
            }
            if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
                let crossing = from + start / (start - end) * (to - from);
                let is_exact = plane.normal.abs().cmpeq(Vec3::ONE);
                corners.push(Vec3::select(is_exact, plane.normal * plane.distance, crossing));
            }
        }
        Some(Self { corners })
    }

    pub fn reaches_behind(&self, plane: Plane) -> bool {
        self.corners.iter().any(|&corner| plane.height(corner) < -ON_PLANE)
    }

    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let corners = self.corners.iter().copied();
        corners.clone().zip(corners.cycle().skip(1))
    }

    /// The box around the polygon, unless its borders left it open on some side.
    pub fn bounds(&self) -> Option<Bounds> {
        let bounds = Bounds::around(self.corners.iter().copied());
        let is_closed = (bounds.max - bounds.min).max_element() <= HUGE;
        let is_in_range = bounds.min.max_element() < HUGE && bounds.max.min_element() > -HUGE;
        (is_closed && is_in_range).then_some(bounds)
    }
}
