//! From the world to the screen.

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use harena_scene::{Axes, View};

use crate::frame::Viewport;
use crate::space::Extent;

/// Nothing nearer to the eye than this is drawn.
pub const NEAR: f32 = 4.0;
/// The share of the depth range, at its near end, that the view weapon is squeezed into.
const WEAPON_DEPTH: f32 = 0.3;
/// `polygonOffset` brings a surface nearer by this share of its distance, and by a few steps of a 24-bit
/// depth. A pipeline's own constant would mean something else with each depth format.
const NUDGE: [f32; 2] = [1.0 / 4096.0, 4.0 / (1 << 24) as f32];
/// Pixels that are left around a crop, since the back end may draw at another size.
const CROP_MARGIN: f32 = 2.0;
/// Levels of detail were tuned for a view this many pixels high, and 90 degrees wide at 4:3.
const CLASSIC_HEIGHT: f32 = 480.0;

#[derive(Clone)]
pub struct Camera {
    /// The part of the view that is on the screen.
    pub viewport: Viewport,
    pub origin: Vec3,
    pub axes: Axes,
    /// Where the map's visibility is looked up. Through a portal, the eye itself is often inside a wall.
    pub lookout: Vec3,
    /// Whether left and right are swapped, which turns the corners of every triangle the other way.
    pub mirrored: bool,
    /// How much larger things are on the screen than they were in the original.
    pub magnification: f32,
    /// Through a portal, only what is in front of this plane shows.
    threshold: Option<Vec4>,
    /// Give the place on the screen, times the distance, for points measured from the eye.
    across: [Vec3; 2],
    /// The normals of the four sides of the view, pointing in: their x, their y and their z, to test all at once.
    sides: [Vec4; 3],
}

/// The depth that something is drawn at. It is 1 at the near plane and falls to 0 at infinity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Depth {
    #[default]
    True,
    /// In front of the world.
    Weapon,
    /// Behind everything.
    Infinite,
}

impl Camera {
    /// `None` if no pixel of the view is on the screen.
    pub fn new(view: &View, screen: UVec2) -> Option<Self> {
        let (corner, size) = (view.viewport.position.round(), view.viewport.size.round());
        let zoom = view.fov.map(|degrees| (degrees.to_radians() / 2.0).tan()).recip();
        let [_, left, up] = view.eye.axes;
        let whole = Self {
            viewport: Viewport { position: UVec2::ZERO, size: screen },
            origin: view.eye.origin,
            axes: view.eye.axes,
            lookout: view.eye.origin,
            mirrored: false,
            magnification: zoom.y * 0.75 * (size.y / CLASSIC_HEIGHT).max(1.0),
            threshold: None,
            across: [-left * zoom.x, up * zoom.y],
            sides: [Vec4::ZERO; 3],
        };
        whole.showing(corner, size, [corner, corner + size])
    }

    /// The least part of the view that shows all of `extents`, if any does.
    pub fn cropped(&self, extents: impl Iterator<Item = Extent>) -> Option<Self> {
        let (corner, size) = (self.viewport.position.as_vec2(), self.viewport.size.as_vec2());
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for point in extents.flat_map(Extent::corners) {
            let (place, distance) = self.project(point);
            if !(distance > 0.0 && place.is_finite()) {
                return Some(self.clone());
            }
            let pixel = corner + size * (Vec2::new(place.x, -place.y) + 1.0) / 2.0;
            (low, high) = (low.min(pixel), high.max(pixel));
        }
        self.showing(corner, size, [low.floor() - CROP_MARGIN, high.ceil() + CROP_MARGIN])
    }

    /// What is seen through a portal, which carries the eye by `transform` to behind `threshold`.
    pub fn through(&self, transform: &Affine3A, threshold: Vec4, lookout: Vec3) -> Self {
        let turn = |vector| transform.transform_vector3(vector);
        Self {
            origin: transform.transform_point3(self.origin),
            axes: self.axes.map(turn),
            lookout,
            mirrored: transform.matrix3.determinant() < 0.0,
            threshold: Some(threshold),
            across: self.across.map(turn),
            sides: side_by_side([0, 1, 2, 3].map(|side| turn(self.sides.map(|axis| axis[side]).into()))),
            ..*self
        }
    }

    pub fn is_in_portal(&self) -> bool {
        self.threshold.is_some()
    }

    /// The axes for what faces the camera. In a mirror, that is seen back to front like all else.
    pub fn facing_axes(&self) -> Axes {
        let [forward, left, up] = self.axes;
        [forward, if self.mirrored { -left } else { left }, up]
    }

    /// Where a point is in the viewport, from -1 to 1 rightwards and upwards, and how far ahead it is.
    pub fn project(&self, point: Vec3) -> (Vec2, f32) {
        let offset = point - self.origin;
        let distance = self.axes[0].dot(offset);
        (Vec2::new(self.across[0].dot(offset), self.across[1].dot(offset)) / distance, distance)
    }

    /// `nudged` is for `polygonOffset`.
    pub fn clip_from_local(&self, world_from_local: &Affine3A, depth: Depth, nudged: bool) -> Mat4 {
        let (x, y, w) = (self.across[0].extend(0.0), self.across[1].extend(0.0), self.axes[0].extend(0.0));
        let mut z = self.depth_row();
        if nudged {
            z += Vec4::W * z.w * NUDGE[0] + w * NUDGE[1];
        }
        let z = match depth {
            Depth::True => z,
            Depth::Weapon => w.lerp(z, WEAPON_DEPTH),
            Depth::Infinite => Vec4::ZERO,
        };
        Mat4::from_cols(x, y, z, w).transpose()
            * (Affine3A::from_translation(-self.origin) * *world_from_local)
    }

    #[inline]
    pub fn sees(&self, Extent { center, half }: Extent) -> bool {
        let ([x, y, z], from) = (self.sides, center - self.origin);
        let reaches =
            (x * from.x + y * from.y + z * from.z) + (x.abs() * half.x + y.abs() * half.y + z.abs() * half.z);
        let passes = |plane: Vec4| plane.xyz().dot(center) + plane.xyz().abs().dot(half) + plane.w >= 0.0;
        reaches.cmpge(Vec4::ZERO).all() && self.threshold.is_none_or(passes)
    }

    /// Whether a point is past the portal, if there is one.
    pub fn admits(&self, point: Vec3) -> bool {
        self.threshold.is_none_or(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }

    /// Through a portal the near plane is tilted to lie on the threshold, so that the same pipelines serve.
    fn depth_row(&self) -> Vec4 {
        let Some(plane) = self.threshold else { return Vec4::W * NEAR };
        let ([x, y], forward, normal) = (self.across, self.axes[0], plane.xyz());
        // How fast each corner of the view draws away from the plane. Depth must stay positive in them all.
        let rates = glam::Mat3::from_cols(x, y, forward).inverse() * normal;
        let scale = (rates.x.abs() + rates.y.abs() + rates.z).max(f32::EPSILON).recip();
        let gap = -plane.dot(self.origin.extend(1.0));
        (forward - normal * scale).extend((gap * scale).max(NEAR))
    }

    /// The pixels between two corners, of a view that fills `size` from `corner`. What is cut off does not
    /// move what is left.
    fn showing(&self, corner: Vec2, size: Vec2, corners: [Vec2; 2]) -> Option<Self> {
        let (first, last) = (self.viewport.position, self.viewport.position + self.viewport.size);
        let [low, high] = corners.map(|point| point.max(first.as_vec2()).min(last.as_vec2()));
        if !low.cmplt(high).all() {
            return None;
        }
        let (zoom, shift) = (size / (high - low), (2.0 * corner + size - low - high) / (high - low));
        let forward = self.axes[0];
        let x = self.across[0] * zoom.x + forward * shift.x;
        let y = self.across[1] * zoom.y - forward * shift.y;
        Some(Self {
            viewport: Viewport { position: low.as_uvec2(), size: (high - low).as_uvec2() },
            across: [x, y],
            sides: side_by_side([forward + x, forward - x, forward + y, forward - y]),
            ..*self
        })
    }
}

fn side_by_side(normals: [Vec3; 4]) -> [Vec4; 3] {
    [0, 1, 2].map(|axis| normals.map(|normal| normal[axis]).into())
}
