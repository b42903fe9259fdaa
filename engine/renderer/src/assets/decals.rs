//! Cuts decals out of the map's triangles, on the processor alone.

use glam::{Vec3, Vec4};
use harena_formats::bsp::SurfaceKind;

use super::Materials;
use crate::space::Extent;
use crate::world::World;

/// Corners of an outline after these are ignored.
const MAX_CORNERS: usize = 64;
const MAX_FRAGMENTS: usize = 512;
/// Boxes and triangles that are looked at for one decal.
const MAX_STEPS: usize = 1 << 16;

// These are Quake III's, so that marks fall where players expect them. Distances are along the projection.
/// How far before its outline surfaces are looked for.
const SEARCH_BEFORE: f32 = 20.0;
/// How far before and beyond its outline a decal reaches on those that are found.
const REACH: [f32; 2] = [-32.0, 20.0];
/// A corner that is this near to a side of the decal counts as on it, which leaves no slivers.
const TOLERANCE: f32 = 0.5;
/// The least cosine at which a flat face must be met. A triangle of a curve may be met at a more glancing one.
const FACE_FACING: f32 = 0.5;
const CURVE_FACING: f32 = 0.1;

/// The convex pieces of the map that lie under `outline` as it is carried along `projection`.
pub fn project(world: &World, materials: &Materials, outline: &[Vec3], projection: Vec3) -> Vec<Vec<Vec3>> {
    let Some(prism) = Prism::new(&outline[..outline.len().min(MAX_CORNERS)], projection) else {
        return Vec::new();
    };
    let (mut steps, mut fragments, mut scratch) = (0..MAX_STEPS, Vec::new(), Default::default());
    for (index, run) in world.nest.near(prism.reach, &mut steps) {
        let Some(surface) = world.surface(index) else { continue };
        if !materials[surface.material].takes_marks {
            continue;
        }
        let is_flat = match surface.normal {
            Some(normal) => {
                let first = world.mesh.points[surface.vertices.start].position;
                let is_near = distances(prism.search, normal.extend(-normal.dot(first))).contains(&0.0);
                if !is_near || normal.dot(prism.direction) > -FACE_FACING {
                    continue;
                }
                true
            }
            None if !materials.settings.marks_on_meshes
                && matches!(world.bsp().surfaces()[index].kind, SurfaceKind::Mesh) =>
            {
                continue;
            }
            None => false,
        };
        for (corners, _) in world.mesh.triangles(&world.mesh.indices[run]).zip(&mut steps) {
            if Extent::around(corners).overlaps(prism.reach) && (is_flat || prism.meets_front(corners)) {
                fragments.extend(prism.clip(corners, &mut scratch));
                if fragments.len() == MAX_FRAGMENTS {
                    return fragments;
                }
            }
        }
    }
    fragments
}

/// The space that a decal covers.
struct Prism {
    direction: Vec3,
    /// Each gives a point's distance inside it.
    sides: Vec<Vec4>,
    search: Extent,
    /// Holds all of it.
    reach: Extent,
}

impl Prism {
    /// `None` unless it has a shape, and one whose numbers are finite.
    fn new(outline: &[Vec3], projection: Vec3) -> Option<Self> {
        let direction = projection.try_normalize().filter(|_| outline.len() >= 3)?;
        let through = |point: Vec3, inwards: Vec3| inwards.extend(-inwards.dot(point));
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let walls =
            edges.filter_map(|(&from, &to)| Some(through(from, direction.cross(to - from).try_normalize()?)));
        let [near, far] = REACH.map(|distance| direction * distance);
        let ends = [through(outline[0] + near, direction), through(outline[0] + far, -direction)];
        let sides: Vec<_> = walls.chain(ends).collect();
        let swept =
            |shifts: [Vec3; 2]| Extent::around(outline.iter().flat_map(|&at| shifts.map(|by| at + by)));
        let (search, reach) =
            (swept([direction * -SEARCH_BEFORE, projection]), swept([near, far]).grown(TOLERANCE));
        (sides.len() >= 5
            && sides.iter().all(|side| side.is_finite())
            && outline.iter().all(|at| at.is_finite()))
        .then_some(Self { direction, sides, search, reach })
    }

    fn meets_front(&self, [a, b, c]: [Vec3; 3]) -> bool {
        (c - a).cross(b - a).normalize_or_zero().dot(self.direction) < -CURVE_FACING
    }

    /// The part of a triangle that is inside, if there is one.
    fn clip(&self, triangle: [Vec3; 3], [corners, kept]: &mut [Vec<Vec3>; 2]) -> Option<Vec<Vec3>> {
        corners.clear();
        corners.extend(triangle);
        for side in &self.sides {
            let depth = |corner: Vec3| match side.dot(corner.extend(1.0)) {
                depth if depth.abs() > TOLERANCE => depth,
                _ => 0.0,
            };
            let (mut start, mut reaches_in) = (depth(corners[0]), false);
            kept.clear();
            for (at, &from) in corners.iter().enumerate() {
                let to = *corners.get(at + 1).unwrap_or(&corners[0]);
                let end = depth(to);
                reaches_in |= start > 0.0;
                if start >= 0.0 {
                    kept.push(from);
                }
                if start * end < 0.0 {
                    kept.push(from.lerp(to, start / (start - end)));
                }
                start = end;
            }
            if !reaches_in {
                return None;
            }
            std::mem::swap(corners, kept);
        }
        (corners.len() >= 3 && corners.iter().all(|corner| corner.is_finite())).then(|| corners.clone())
    }
}

/// How far in front of `plane` the points of `extent` lie.
fn distances(extent: Extent, plane: Vec4) -> std::ops::RangeInclusive<f32> {
    let (middle, spread) = (plane.dot(extent.center.extend(1.0)), plane.truncate().abs().dot(extent.half));
    middle - spread..=middle + spread
}
