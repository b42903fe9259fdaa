//! Models as lists of simple solids. x is forward, y left and z up; angles are in degrees.

mod md3;
mod portrait;
mod solids;

use std::ops::Add;

use glam::{Affine3, Mat3, Vec2, Vec3, vec3};

pub(super) use self::md3::Model;
pub(super) use self::solids::{ball, block, card, lathe, loft, pipe, ring, rod, slab};
use super::palette::Paint;
use crate::math::direction;

/// What covers a solid.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Coat {
    Paint(Paint),
    /// A shader of its own, which uses the solid's texture coordinates.
    Shader(&'static str),
}

impl From<Paint> for Coat {
    fn from(paint: Paint) -> Self {
        Self::Paint(paint)
    }
}

impl From<&'static str> for Coat {
    fn from(shader: &'static str) -> Self {
        Self::Shader(shader)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    texture: Vec2,
}

#[derive(Debug, Clone)]
struct Solid {
    coat: Coat,
    vertices: Vec<Vertex>,
    /// Anticlockwise, seen from outside.
    triangles: Vec<[usize; 3]>,
}

/// Solids that move as one.
#[derive(Debug, Clone, Default)]
pub(super) struct Mesh(Vec<Solid>);

/// All of `parts` together.
pub(super) fn group(parts: impl IntoIterator<Item = Mesh>) -> Mesh {
    Mesh(parts.into_iter().flat_map(|part| part.0).collect())
}

/// A turn by Quake's angles: pitch (nose down), yaw (to the left) and roll (right side down).
pub(super) fn turn(angles: Vec3) -> Mat3 {
    let [pitch, yaw, roll] = angles.to_array().map(|angle| direction(angle.to_radians()));
    Mat3::from_cols(yaw.extend(0.0), yaw.perp().extend(0.0), Vec3::Z)
        * Mat3::from_cols(vec3(pitch.x, 0.0, -pitch.y), Vec3::Y, vec3(pitch.y, 0.0, pitch.x))
        * Mat3::from_cols(Vec3::X, vec3(0.0, roll.x, roll.y), vec3(0.0, -roll.y, roll.x))
}

/// A turn by `angles`, and then a move to `origin`.
pub(super) fn place(origin: Vec3, angles: Vec3) -> Affine3 {
    Affine3::from_mat3_translation(turn(angles), origin)
}

/// At `from`, with x towards `to` and z as near to `up` as may be.
pub(super) fn aim(from: Vec3, to: Vec3, up: Vec3) -> Affine3 {
    let forward = (to - from).normalize();
    let left = up.cross(forward).normalize_or(Vec3::Y);
    Affine3::from_cols(forward, left, forward.cross(left), from)
}

impl Mesh {
    pub fn placed(mut self, place: Affine3) -> Self {
        let for_normals = place.matrix3.inverse().transpose();
        for solid in &mut self.0 {
            for vertex in &mut solid.vertices {
                vertex.position = place.transform_point3(vertex.position);
                vertex.normal = (for_normals * vertex.normal).normalize();
            }
            if place.matrix3.determinant() < 0.0 {
                solid.triangles.iter_mut().for_each(|triangle| triangle.reverse());
            }
        }
        self
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3::from_translation(vec3(x, y, z)))
    }

    pub fn stretched(self, x: f32, y: f32, z: f32) -> Self {
        self.placed(Affine3::from_scale(vec3(x, y, z)))
    }

    pub fn scaled(self, by: f32) -> Self {
        self.stretched(by, by, by)
    }

    pub fn pitch(self, angle: f32) -> Self {
        self.placed(place(Vec3::ZERO, Vec3::X * angle))
    }

    pub fn yaw(self, angle: f32) -> Self {
        self.placed(place(Vec3::ZERO, Vec3::Y * angle))
    }

    pub fn roll(self, angle: f32) -> Self {
        self.placed(place(Vec3::ZERO, Vec3::Z * angle))
    }

    /// Stands up what lay along x.
    pub fn upright(self) -> Self {
        self.pitch(-90.0)
    }

    /// With its mirror image on the other side.
    pub fn paired(self) -> Self {
        self.clone().stretched(1.0, -1.0, 1.0) + self
    }

    /// With its mirror image behind.
    pub fn twinned(self) -> Self {
        self.clone().stretched(-1.0, 1.0, 1.0) + self
    }

    /// `count` copies, spread evenly by `turn`, such as [`Self::roll`].
    pub fn spokes(self, count: u8, turn: fn(Self, f32) -> Self) -> Self {
        group((0..count).map(|index| turn(self.clone(), f32::from(index) * 360.0 / f32::from(count))))
    }

    /// `count` copies along x.
    pub fn row(self, count: u8, step: f32) -> Self {
        group((0..count).map(|index| self.clone().at(f32::from(index) * step, 0.0, 0.0)))
    }

    /// With the middle of its bounds at the origin.
    pub fn centered(self) -> Self {
        let [low, high] = self.bounds();
        self.placed(Affine3::from_translation(-low.midpoint(high)))
    }

    fn bounds(&self) -> [Vec3; 2] {
        let positions = || self.0.iter().flat_map(|solid| &solid.vertices).map(|vertex| vertex.position);
        [Vec3::min, Vec3::max].map(|pick| positions().reduce(pick).unwrap_or_default())
    }
}

impl Add for Mesh {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        group([self, other])
    }
}
