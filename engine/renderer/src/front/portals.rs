//! Finds the mirrors and portals that are open in a view, and where they lead.

use glam::{Affine3A, Mat3, Vec3, Vec4, Vec4Swizzles};
use harena_scene::{Entity, Orientation, Shape};

use super::allowance::Allowance;
use super::collect::{Content, Item, Visible};
use crate::space::Extent;

/// The most that one scene shows, and the most entities that mark them. The nearest surfaces win.
const MAX_OPENINGS: usize = 4;
const MAX_MARKERS: usize = 64;
/// How far a marker may be from the plane of its surface.
const MARKER_REACH: f32 = 64.0;

/// Surfaces in one plane that show the same view.
pub struct Opening<'a> {
    pub items: Vec<Item<'a>>,
    pub extent: Extent,
    /// Carries the eye to where it looks from.
    pub transform: Affine3A,
    /// What lies behind this plane, on the far side, is cut away.
    pub threshold: Vec4,
    pub lookout: Vec3,
    marker: usize,
    plane: Vec4,
}

/// A surface with a `portal` shader that faces the eye. Its extent and plane are in the world's space.
struct Pane<'a> {
    item: Item<'a>,
    extent: Extent,
    plane: Vec4,
}

/// The open portals, from far to near. Those that are seen through another stay shut.
pub fn find<'a>(visible: &Visible<'a>, allowance: &mut Allowance) -> Vec<Opening<'a>> {
    let mut openings: Vec<Opening> = Vec::new();
    let mut panes = panes(visible);
    if panes.is_empty() {
        return openings;
    }
    let is_marker = |entity: &&Entity| matches!(entity.shape, Shape::Mirror | Shape::Portal { .. });
    let markers: Vec<_> = visible.scene.entities.iter().filter(is_marker).take(MAX_MARKERS).collect();
    let distance_squared = |extent: Extent| extent.distance_squared(visible.camera.origin);
    panes.sort_by(|a, b| distance_squared(a.extent).total_cmp(&distance_squared(b.extent)));
    for Pane { item, extent, plane } in panes.into_iter().take_while(|_| allowance.inspect(markers.len())) {
        let Some(marker) = nearest_marker(&markers, plane, extent) else { continue };
        let is_same = |other: &Opening| other.marker == marker && is_same_plane(other.plane, plane);
        if let Some(opening) = openings.iter_mut().find(|other| is_same(other)) {
            opening.extent = opening.extent.union(extent);
            opening.items.push(item);
            continue;
        }
        let is_too_far = |range: f32| distance_squared(extent) > range * range;
        let origin = markers[marker].origin;
        let (transform, threshold, lookout) = match markers[marker].shape {
            _ if openings.len() == MAX_OPENINGS => continue,
            Shape::Portal { .. } if item.material.portal_range().is_some_and(is_too_far) => continue,
            Shape::Portal { camera } => {
                let forward = camera.axes[0].normalize_or_zero();
                (passage(plane, origin, camera), forward.extend(-forward.dot(camera.origin)), camera.origin)
            }
            _ => (reflection(plane), plane, origin),
        };
        openings.push(Opening { items: vec![item], extent, transform, threshold, lookout, marker, plane });
    }
    openings.reverse();
    openings
}

fn panes<'a>(visible: &Visible<'a>) -> Vec<Pane<'a>> {
    let mut panes = Vec::new();
    if visible.world.is_none() || !visible.settings.portals {
        return panes;
    }
    for item in visible.items.iter().filter(|item| item.material.is_portal()) {
        let world_from_local = &visible.objects[item.object].world_from_local;
        let mut add = |content, extent: Extent, corner: Vec3, normal: Vec3| {
            let normal = world_from_local.transform_vector3(normal).normalize_or_zero();
            let plane = normal.extend(-normal.dot(world_from_local.transform_point3(corner)));
            if plane.dot(visible.camera.origin.extend(1.0)) > 0.0 {
                let mut item = item.clone();
                item.content = content;
                panes.push(Pane { item, extent: extent.transformed(world_from_local), plane });
            }
        };
        match item.content {
            Content::Surfaces(world, ref run) => {
                for (at, shown) in run.clone().zip(&visible.surfaces[run.clone()]) {
                    let point = &world.mesh.points[shown.surface.vertices.start];
                    let normal = shown.surface.normal.unwrap_or_else(|| point.normal());
                    add(Content::Surfaces(world, at..at + 1), shown.surface.extent, point.position, normal);
                }
            }
            Content::Polygon(corners) => {
                let [a, b, c] = [0, 1, 2].map(|corner| corners[corner].position);
                let extent = Extent::around(corners.iter().map(|corner| corner.position));
                add(Content::Polygon(corners), extent.grown(item.material.reach()), a, (c - a).cross(b - a));
            }
            _ => {}
        }
    }
    panes
}

fn nearest_marker(markers: &[&Entity], plane: Vec4, extent: Extent) -> Option<usize> {
    let distance = |at: usize| extent.distance_squared(markers[at].origin);
    (0..markers.len())
        .filter(|&at| plane.dot(markers[at].origin.extend(1.0)).abs() <= MARKER_REACH)
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

fn is_same_plane(a: Vec4, b: Vec4) -> bool {
    a.xyz().abs_diff_eq(b.xyz(), 0.001) && (a.w - b.w).abs() < 0.5
}

fn reflection(plane: Vec4) -> Affine3A {
    let normal = plane.xyz();
    let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(normal));
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), -2.0 * plane.w * normal)
}

/// Takes the point of `plane` that is nearest to `marker` to the camera, and the way in to the way it faces.
fn passage(plane: Vec4, marker: Vec3, camera: Orientation) -> Affine3A {
    let normal = plane.xyz();
    // Quake III's choice of a surface's side turns some portals over, and maps roll their cameras to suit.
    let side = Vec3::AXES[normal.abs().min_position()].reject_from_normalized(normal).normalize_or_zero();
    let entrance = Mat3::from_cols(-normal, -side, normal.cross(side));
    let [forward, left, up] = camera.axes.map(Vec3::normalize_or_zero);
    Affine3A::from_mat3_translation(Mat3::from_cols(forward, left, up) * entrance.transpose(), camera.origin)
        * Affine3A::from_translation(normal * plane.dot(marker.extend(1.0)) - marker)
}
