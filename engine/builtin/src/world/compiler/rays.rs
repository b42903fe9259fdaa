//! Finds what rays of light meet.

use std::f32::consts::TAU;
use std::ops::ControlFlow;

use glam::{Vec3, Vec4};
use harena_formats::bsp::Bounds;

use super::polygon::height;
use super::solid::Solid;
use super::tree::Tree;
use crate::math;

/// Farther than any two places of a map are apart.
pub const FAR: f32 = 8192.0;

pub struct Rays<'a> {
    solids: &'a [Solid],
    tree: Tree,
    /// The planes of each solid, four at a time: their normals' x, y and z, and their distances.
    planes: Vec<Vec<[Vec4; 4]>>,
}

pub struct Hit {
    pub solid: usize,
    pub side: usize,
    pub position: Vec3,
}

impl<'a> Rays<'a> {
    pub fn new(solids: &'a [Solid]) -> Self {
        let in_fours = |solid: &Solid| {
            let planes: Vec<_> = solid.planes().map(|plane| plane.normal.extend(plane.distance)).collect();
            let lanes =
                |four: &[Vec4], part| std::array::from_fn(|lane| four[lane % four.len()][part]).into();
            planes.chunks(4).map(|four| std::array::from_fn(|part| lanes(four, part))).collect()
        };
        let tree = Tree::new(&Vec::from_iter(solids), 0.7);
        Self { solids, tree, planes: solids.iter().map(in_fours).collect() }
    }

    /// The solids that may touch `bounds`.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = &'a Solid> {
        let solids = self.tree.near(bounds).into_iter().map(|solid| &self.solids[solid]);
        solids
            .filter(move |it| it.bounds.min.cmple(bounds.max).all() && bounds.min.cmple(it.bounds.max).all())
    }

    pub fn is_blocked(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        let blocked = self.tree.walk(origin, direction, reach, |members, _| {
            match members.iter().any(|&solid| self.entry(solid, origin, direction) < reach) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        blocked.is_some()
    }

    /// The first thing in the way, unless that is the sky.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let (mut distance, mut solid) = (f32::INFINITY, 0);
        self.tree.walk(origin, direction, FAR, |members, leaving| {
            for &member in members {
                let entry = self.entry(member, origin, direction);
                if entry < distance {
                    (distance, solid) = (entry, member);
                }
            }
            if distance <= leaving { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let position = origin + direction * distance;
        let heights = self.solids[solid].planes().map(|plane| height(plane, position)).enumerate();
        let (side, _) = heights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Hit { solid, side, position })
    }

    /// How far a ray goes before it is in a solid, which is infinite if it misses.
    #[inline]
    fn entry(&self, solid: usize, origin: Vec3, direction: Vec3) -> f32 {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::INFINITY);
        for &[x, y, z, distance] in &self.planes[solid] {
            // The tiny term keeps 0 / 0 away, whose result processors treat differently.
            let approach = x * direction.x + y * direction.y + z * direction.z + 1e-20;
            let crossing = (distance - x * origin.x - y * origin.y - z * origin.z) / approach;
            let enters = approach.cmplt(Vec4::ZERO);
            entry = entry.max(Vec4::select(enters, crossing, Vec4::ZERO));
            exit = exit.min(Vec4::select(enters, Vec4::INFINITY, crossing));
        }
        let entry = entry.max_element();
        if entry < exit.min_element() { entry } else { f32::INFINITY }
    }
}

/// `count` directions above the ground that are spread as a matte surface gathers light. Seen from above, they
/// fill a disc evenly, and so does every fourth of them.
pub fn fan(count: usize) -> Vec<Vec3> {
    const GOLDEN_ANGLE: f32 = 0.381_966 * TAU;
    let direction = |index: usize| {
        let spread = (index as f32 + 0.5) / count as f32;
        (math::direction(index as f32 * GOLDEN_ANGLE) * spread.sqrt()).extend((1.0 - spread).sqrt())
    };
    (0..count).map(direction).collect()
}

/// Turns directions about z into directions about `normal`.
pub fn about(normal: Vec3) -> impl Fn(Vec3) -> Vec3 {
    let right = Vec3::Z.cross(normal).try_normalize().unwrap_or(Vec3::X);
    let up = normal.cross(right);
    move |direction| right * direction.x + up * direction.y + normal * direction.z
}
