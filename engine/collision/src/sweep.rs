//! The question and the answer of a trace.

use glam::Vec3;

use crate::geometry::Plane;
use crate::{Bounds, Contents, SurfaceFlags};

/// A box or capsule moving in a straight line. With `start` equal to `end`, it tests a position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sweep {
    /// Where its origin starts.
    pub start: Vec3,
    /// Where its origin would end.
    pub end: Vec3,
    /// Its size, around its origin.
    pub bounds: Bounds,
    /// What stops it.
    pub mask: Contents,
    /// Whether it is the upright capsule within `bounds`, rather than the whole box.
    pub capsule: bool,
}

impl Sweep {
    /// A point moving from `start` to `end`.
    pub fn ray(start: Vec3, end: Vec3, mask: Contents) -> Self {
        Self { start, end, bounds: Bounds::POINT, mask, capsule: false }
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.start.is_finite() && self.end.is_finite() && self.bounds.is_finite()
    }

    pub(crate) fn point_at(&self, fraction: f32) -> Vec3 {
        self.start + fraction * (self.end - self.start)
    }
}

/// How far a [`Sweep`] got, and what stopped it. One that is not finite is all solid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trace {
    /// It is inside something from start to end, so there is no surface to report.
    pub all_solid: bool,
    /// It starts inside something, which does not stop it from leaving.
    pub start_solid: bool,
    /// The share of the way that it got, from 0 to 1. It stops an eighth of a unit short of a surface.
    pub fraction: f32,
    /// Where its origin stopped.
    pub end: Vec3,
    /// The normal of the surface that it hit; zero if it hit none.
    pub normal: Vec3,
    /// That surface's distance from the origin along its normal, measured in the obstacle's own frame.
    pub distance: f32,
    /// What that surface is like.
    pub surface: SurfaceFlags,
    /// What fills the thing that it hit.
    pub contents: Contents,
}

impl Trace {
    /// A sweep that reached `end`.
    pub fn clear(end: Vec3) -> Self {
        Self {
            all_solid: false,
            start_solid: false,
            fraction: 1.0,
            end,
            normal: Vec3::ZERO,
            distance: 0.0,
            surface: SurfaceFlags::empty(),
            contents: Contents::empty(),
        }
    }

    /// A sweep that cannot be made.
    pub(crate) fn stuck(start: Vec3) -> Self {
        let mut trace = Self::clear(start);
        trace.bury(Contents::empty());
        trace
    }

    pub(crate) fn bury(&mut self, contents: Contents) {
        *self = Self { all_solid: true, start_solid: true, fraction: 0.0, contents, ..*self };
    }

    pub(crate) fn stop(&mut self, fraction: f32, plane: Plane, surface: SurfaceFlags, contents: Contents) {
        *self = Self { fraction, normal: plane.normal, distance: plane.distance, surface, contents, ..*self };
    }
}
