//! From the world to the screen.

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4};
use harena_scene::{Axes, View};

use crate::frame::Viewport;
use crate::space::Extent;

/// Nothing nearer to the eye than this is drawn.
pub const NEAR: f32 = 4.0;
/// The share of the depth range, at its near end, that the view weapon is squeezed into.
const WEAPON_DEPTH: f32 = 0.3;

pub struct Camera {
    /// The part of the view that is on the screen.
    pub viewport: Viewport,
    pub origin: Vec3,
    pub axes: Axes,
    /// The rows of the projection, for points measured from the eye. Depth is 1 at the near plane and
    /// falls to 0 at infinity.
    rows: [Vec4; 4],
    /// The normals of the four sides of the view, pointing in.
    sides: [Vec3; 4],
}

impl Camera {
    /// `None` if no pixel of the view is on the screen.
    pub fn new(view: &View, screen: UVec2) -> Option<Self> {
        let (corner, size) = (view.viewport.position.round(), view.viewport.size.round());
        let [low, high] = [corner, corner + size].map(|point| point.clamp(Vec2::ZERO, screen.as_vec2()));
        if !low.cmplt(high).all() {
            return None;
        }
        // What is cut off must not move what is left.
        let zoom = size / (high - low) / view.fov.map(|degrees| (degrees.to_radians() / 2.0).tan());
        let shift = (2.0 * corner + size - low - high) / (high - low);
        let [forward, left, up] = view.eye.axes;
        let (x, y) = (forward * shift.x - left * zoom.x, up * zoom.y - forward * shift.y);
        Some(Self {
            viewport: Viewport { position: low.as_uvec2(), size: (high - low).as_uvec2() },
            origin: view.eye.origin,
            axes: view.eye.axes,
            rows: [x.extend(0.0), y.extend(0.0), Vec4::W * NEAR, forward.extend(0.0)],
            sides: [forward + x, forward - x, forward + y, forward - y],
        })
    }

    pub fn clip_from_local(&self, world_from_local: &Affine3A, as_weapon: bool) -> Mat4 {
        let [x, y, z, w] = self.rows;
        let z = if as_weapon { w.lerp(z, WEAPON_DEPTH) } else { z };
        Mat4::from_cols(x, y, z, w).transpose()
            * (Affine3A::from_translation(-self.origin) * *world_from_local)
    }

    pub fn sees(&self, extent: Extent) -> bool {
        let center = extent.center - self.origin;
        self.sides.iter().all(|side| side.dot(center) + side.abs().dot(extent.half) >= 0.0)
    }
}
