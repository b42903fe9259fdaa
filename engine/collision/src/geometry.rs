//! Boxes, planes and rotations.

use std::ops::Neg;

use glam::{Mat3, Vec3, Vec3A};
use harena_formats::bsp;

/// A box along the axes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// A point at the origin.
    pub const POINT: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    /// Holds nothing and touches nothing.
    pub(crate) const EMPTY: Self = Self::new(Vec3::INFINITY, Vec3::NEG_INFINITY);

    /// The box between two corners.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The smallest box that holds all `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self::new(point, point)))
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// This box, moved by `offset`.
    pub fn moved(self, offset: Vec3) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// This box, with every face pushed out by `margin`.
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        let ordered = |low: Vec3, high: Vec3| Vec3A::from(low).cmple(high.into());
        (ordered(self.min, other.max) & ordered(other.min, self.max)).all()
    }

    /// Whether every coordinate is a finite number.
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// The space that this box covers while its origin moves from `start` to `end`.
    pub(crate) fn swept(self, start: Vec3, end: Vec3) -> Self {
        Self::new(start.min(end) + self.min, start.max(end) + self.max)
    }

    /// The corner that lies farthest against `normal`.
    #[inline]
    pub(crate) fn lowest_corner(&self, normal: Vec3) -> Vec3 {
        Vec3A::select(Vec3A::from(normal).cmplt(Vec3A::ZERO), self.max.into(), self.min.into()).into()
    }
}

impl From<bsp::Bounds> for Bounds {
    fn from(bounds: bsp::Bounds) -> Self {
        Self::new(bounds.min, bounds.max)
    }
}

/// The points whose dot product with `normal` is `distance`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

impl Plane {
    /// How far `point` is in front of the plane.
    #[inline]
    pub fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }

    /// The six faces of a box, facing out, in the order +x, -x, +y, -y, +z, -z.
    pub fn faces(bounds: Bounds) -> [Self; 6] {
        std::array::from_fn(|face| {
            let axis = face / 2;
            let (sign, distance) =
                if face % 2 == 0 { (1.0, bounds.max[axis]) } else { (-1.0, -bounds.min[axis]) };
            let mut normal = Vec3::ZERO;
            normal[axis] = sign;
            Self { normal, distance }
        })
    }
}

impl Neg for Plane {
    type Output = Self;

    fn neg(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

impl From<bsp::Plane> for Plane {
    fn from(plane: bsp::Plane) -> Self {
        Self { normal: plane.normal, distance: plane.distance }
    }
}

/// Turns a model's own directions into the world's, given its pitch, yaw and roll in degrees.
///
/// Spelled out so that it rounds as Quake III's does.
pub(crate) fn rotation(angles: Vec3) -> Mat3 {
    let [(sin_pitch, cos_pitch), (sin_yaw, cos_yaw), (sin_roll, cos_roll)] =
        angles.to_array().map(|degrees| degrees.to_radians().sin_cos());
    let tilted =
        |amount: f32| amount * sin_pitch * Vec3::new(cos_yaw, sin_yaw, 0.0) + amount * cos_pitch * Vec3::Z;
    let level_left = Vec3::new(-sin_yaw, cos_yaw, 0.0);
    Mat3::from_cols(
        Vec3::new(cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch),
        tilted(sin_roll) + cos_roll * level_left,
        tilted(cos_roll) - sin_roll * level_left,
    )
}
