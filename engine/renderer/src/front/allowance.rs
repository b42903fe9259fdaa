//! What one frame may cost.
//!
//! A frame is built and drawn after the module's call has returned, where no time limit applies, and a
//! device cannot be interrupted. Counting draws is not enough: one can cover the screen 100,000 times. So
//! every triangle is charged, before it is drawn, for the most pixels that it could cover.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::camera::NEAR;
use crate::space::Extent;

/// Map surfaces and parts of models that are looked at, whether or not they turn out to be in view.
const MAX_PIECES: usize = 1 << 21;
/// Leafs and surfaces that are gone through to find what new places can see.
const MAX_SURVEYED: usize = 1 << 23;
/// Counting each pass.
const MAX_TRIANGLES: usize = 1 << 23;
/// How many times the screen may be covered by one image.
const MAX_SCREENS: f32 = 8192.0;
/// No one piece takes more than this share of what is left for rough estimates.
const ROUGH_SHARE: f32 = 1.0 / 16.0;

/// The share of a viewport that the partly covered pixels along one unit of edge may take.
const EDGE_SHARE: f32 = 1.0 / 256.0;

/// What is left of a frame's limits.
pub struct Allowance {
    pieces: usize,
    surveyed: usize,
    triangles: usize,
    screens: f32,
    /// A second account, for estimates that are quick and far too high. It pays for most of a real frame,
    /// whose triangles then need not be measured one by one.
    rough_screens: f32,
}

/// How triangles reach the screen, and how often each is drawn.
pub struct Lens {
    clip_from_local: Mat4,
    /// How far a step along each axis can move a point, in clip space.
    spread: Mat4,
    /// How far deforms can move one.
    slack: Vec4,
    passes: usize,
    /// What a triangle that fills its viewport costs.
    screens: f32,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            pieces: MAX_PIECES,
            surveyed: MAX_SURVEYED,
            triangles: MAX_TRIANGLES,
            screens: MAX_SCREENS,
            rough_screens: MAX_SCREENS,
        }
    }
}

impl Allowance {
    /// Whether something has been refused. After that, everything is.
    pub fn is_spent(&self) -> bool {
        self.screens < 0.0
    }

    /// Whether portals, shadows and flares must stop, so as to leave room for the rest.
    pub fn is_half_spent(&self) -> bool {
        self.screens < MAX_SCREENS / 2.0 || self.triangles < MAX_TRIANGLES / 2 || self.pieces < MAX_PIECES / 2
    }

    /// Pays for going through so many leafs and surfaces, if it can.
    pub fn survey(&mut self, count: usize) -> bool {
        self.surveyed.checked_sub(count).map(|left| self.surveyed = left).is_some()
    }

    /// Pays for looking at so many surfaces or parts, if it can.
    pub fn inspect(&mut self, pieces: usize) -> bool {
        self.pieces.checked_sub(pieces).map(|left| self.pieces = left).is_some()
    }

    /// Pays for covering the screen so many times, if it can.
    pub fn cover(&mut self, screens: f32) -> bool {
        self.screens -= screens;
        !self.is_spent()
    }

    /// Pays for drawing `triangles`, if it can. `extent` holds them all.
    pub fn draw(
        &mut self,
        lens: &Lens,
        extent: Option<Extent>,
        triangles: impl ExactSizeIterator<Item = [Vec3; 3]>,
    ) -> bool {
        let count = triangles.len();
        let Some(left) = self.triangles.checked_sub(count * lens.passes).filter(|_| !self.is_spent()) else {
            return self.cover(f32::INFINITY);
        };
        self.triangles = left;
        let rough = extent.map(|extent| lens.share_of_box(extent) * count as f32 * lens.screens);
        if let Some(rough) = rough.filter(|&rough| rough <= self.rough_screens * ROUGH_SHARE) {
            self.rough_screens -= rough;
            return true;
        }
        self.cover(triangles.map(|corners| lens.share_of_triangle(corners)).sum::<f32>() * lens.screens)
    }
}

impl Lens {
    /// Deforms move a vertex by up to `reach`. A triangle that fills its viewport costs `screens`.
    pub fn new(clip_from_local: Mat4, reach: f32, passes: usize, screens: f32) -> Self {
        let spread = clip_from_local.abs();
        let slack = spread * Vec3::splat(reach).extend(0.0);
        Self { clip_from_local, spread, slack, passes: passes.max(1), screens }
    }

    #[inline]
    fn share_of_box(&self, extent: Extent) -> f32 {
        let (center, half) =
            (self.clip_from_local * extent.center.extend(1.0), self.spread * extent.half.extend(0.0));
        self.share(center - half, center + half)
    }

    fn share_of_triangle(&self, [a, b, c]: [Vec3; 3]) -> f32 {
        let project = |corner: Vec3| self.clip_from_local * corner.extend(1.0);
        let (a, b, c) = (project(a), project(b), project(c));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let share = self.share(low, high);
        if self.slack != Vec4::ZERO || low.w < NEAR {
            return share;
        }
        // A long thin one, like the side of a shadow, fills little of its box.
        let (a, b, c) = (a.xy() / a.w, b.xy() / b.w, c.xy() / c.w);
        let outline = a.distance(b) + b.distance(c) + c.distance(a);
        share.min((b - a).perp_dot(c - a).abs() / 8.0 + outline * EDGE_SHARE)
    }

    /// The most of the viewport that anything between two corners of clip space can cover.
    #[inline]
    fn share(&self, low: Vec4, high: Vec4) -> f32 {
        let (low, high) = (low - self.slack, high + self.slack);
        if !(low.is_finite() && high.is_finite()) {
            return 1.0;
        } else if high.w < NEAR {
            return 0.0;
        }
        let (near, far) = (low.w.max(NEAR).recip(), high.w.recip());
        let from = (low.xy() * near).min(low.xy() * far).max(Vec2::NEG_ONE);
        let to = (high.xy() * near).max(high.xy() * far).min(Vec2::ONE);
        ((to - from).max(Vec2::ZERO) / 2.0).element_product()
    }
}
