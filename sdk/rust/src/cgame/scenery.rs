//! The map as it is drawn: its light, what can be seen from where, and decals on it.
//!
//! A number that is not finite traps the module.

use glam::{Quat, Vec2, Vec3};

use crate::bindings::{Mirror, lower_all, mirror, scenery};
use crate::graphics::{Color, Vertex};

/// How far into a surface a [`mark`] is pressed.
const MARK_DEPTH: f32 = 20.0;

/// The map's light at a point. Colours are red, green and blue, full at 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Illumination {
    /// What comes from all around.
    pub ambient: Vec3,
    /// What comes from `direction`.
    pub directed: Vec3,
    /// The way to the light.
    pub direction: Vec3,
}

/// The light that falls on a model at `point`, if the map has a light grid.
pub fn light_at(point: Vec3) -> Option<Illumination> {
    Mirror::lift(scenery::light_at(point.lower()))
}

/// Whether anything at `target` may be visible from `eye`, with every door open.
pub fn may_see(eye: Vec3, target: Vec3) -> bool {
    scenery::may_see(eye.lower(), target.lower())
}

/// The map's entities, as its file has them.
pub fn entity_text() -> String {
    scenery::entity_text()
}

/// The convex pieces of the map under the convex `outline`, as it is carried along `projection`. Seen along
/// that, the corners of both run clockwise.
pub fn project_decal(outline: &[Vec3], projection: Vec3) -> Vec<Vec<Vec3>> {
    Mirror::lift(scenery::project_decal(&lower_all(outline), projection.lower()))
}

/// A square picture on the map around `origin`, such as a scorch or a shadow, as polygons for
/// [`Scene::add_polygon`](crate::graphics::Scene::add_polygon). Their shader needs `polygonOffset`.
///
/// `normal` points out of the surface, and `rotation` is in degrees about it.
pub fn mark(origin: Vec3, normal: Vec3, radius: f32, rotation: f32, color: Color) -> Vec<Vec<Vertex>> {
    let Some(normal) = normal.try_normalize().filter(|_| radius > 0.0) else { return Vec::new() };
    let right = Quat::from_axis_angle(normal, rotation.to_radians()) * normal.any_orthonormal_vector();
    let down = right.cross(normal);
    let outline = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| origin + (right * x + down * y) * radius);
    let vertex = |position: Vec3| {
        let offset = Vec2::new((position - origin).dot(right), (position - origin).dot(down));
        Vertex { position, texture: offset / (2.0 * radius) + 0.5, color }
    };
    let pieces = project_decal(&outline, normal * -MARK_DEPTH).into_iter();
    pieces.map(|piece| piece.into_iter().map(vertex).collect()).collect()
}

mirror!(Illumination = scenery::Illumination { ambient, directed, direction });
