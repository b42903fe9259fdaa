//! Boxes and packed directions.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, Vec3A, Vec3Swizzles};

/// A box along the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Extent {
    pub center: Vec3,
    /// Half its size.
    pub half: Vec3,
}

impl Extent {
    /// The least box that holds `points`; a point at the origin if there are none.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut points = points.into_iter().map(Vec3A::from);
        let first = points.next().unwrap_or_default();
        // In this order, a point that is not a number cannot make it forget those before.
        let (low, high) = points.fold((first, first), |(low, high), point| (point.min(low), point.max(high)));
        Self { center: ((low + high) * 0.5).into(), half: ((high - low) * 0.5).into() }
    }

    pub fn cube(center: Vec3, radius: f32) -> Self {
        Self { center, half: Vec3::splat(radius.abs()) }
    }

    pub fn union(self, other: Self) -> Self {
        let (Self { center: a, half: b }, Self { center: c, half: d }) = (self, other);
        Self::around([a - b, a + b, c - d, c + d])
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { center: self.center, half: self.half + margin }
    }

    /// A box that holds this one after it is moved.
    pub fn transformed(self, transform: &Affine3A) -> Self {
        Self { center: transform.transform_point3(self.center), half: transform.matrix3.abs() * self.half }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        let (apart, reach) = ((self.center - other.center).abs(), self.half + other.half);
        (apart.x < reach.x) & (apart.y < reach.y) & (apart.z < reach.z)
    }

    pub fn corners(self) -> [Vec3; 8] {
        let signs = |corner: usize| Vec3::from([0, 1, 2].map(|axis| (corner >> axis & 1) as f32 * 2.0 - 1.0));
        std::array::from_fn(|corner| self.center + self.half * signs(corner))
    }

    /// Whether the line from `start` to `end` passes through it, or very near.
    pub fn meets_line(self, start: Vec3, end: Vec3) -> bool {
        let (along, offset, half) =
            ((end - start) / 2.0, start.midpoint(end) - self.center, self.half + 0.125);
        let across = half.yzx() * along.zxy().abs() + half.zxy() * along.yzx().abs();
        offset.abs().cmple(half + along.abs()).all() && offset.cross(along).abs().cmple(across).all()
    }

    #[inline]
    pub fn distance_squared(self, point: Vec3) -> f32 {
        ((point - self.center).abs() - self.half).max(Vec3::ZERO).length_squared()
    }
}

/// Unpacks the directions that models and light grids store as two angles of a byte each.
pub struct Compass {
    sin_cos: [(f32, f32); 256],
}

impl Compass {
    pub fn new() -> Self {
        Self { sin_cos: std::array::from_fn(|step| (step as f32 * TAU / 256.0).sin_cos()) }
    }

    /// The first angle is measured from straight up, the second about that axis.
    #[inline]
    pub fn direction(&self, [polar, azimuth]: [u8; 2]) -> Vec3 {
        let ((outward, up), (y, x)) = (self.sin_cos[usize::from(polar)], self.sin_cos[usize::from(azimuth)]);
        Vec3::new(x * outward, y * outward, up)
    }
}
