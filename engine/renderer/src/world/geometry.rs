//! Gathers a map's surfaces into one mesh.

use std::ops::Range;

use glam::Vec2;
use harena_formats::bsp::{self, Bsp, Lighting, SurfaceKind, Vertex};
use harena_formats::shader::Deform;

use super::Surface;
use super::curves::{self, COARSER_LEVELS, Curve, Group};
use super::lightmaps::Atlas;
use super::patch::{self, Patch};
use crate::Settings;
use crate::assets::MaterialId;
use crate::frame::{Mesh, Paint, Point};
use crate::material::Material;
use crate::space::Extent;

const MAX_VERTICES: usize = 1 << 22;
const MAX_INDICES: usize = 3 << 22;

/// Surfaces whose size is known, and within the limits.
pub struct Shapes<'a> {
    bsp: &'a Bsp,
    surfaces: &'a [&'a bsp::Surface],
    /// For those surfaces that are patches, in order.
    patches: Vec<Patch<'a>>,
}

impl<'a> Shapes<'a> {
    pub fn new(bsp: &'a Bsp, surfaces: &'a [&'a bsp::Surface], tolerance: f32) -> Result<Self, String> {
        let check = |vertices: usize, indices: usize| match vertices > MAX_VERTICES || indices > MAX_INDICES {
            true => Err(format!("more than {MAX_VERTICES} vertices or {} triangles", MAX_INDICES / 3)),
            false => Ok(()),
        };
        let vertices = surfaces.iter().map(|surface| surface.vertices.len()).sum();
        let indices = surfaces.iter().map(|surface| surface.indices.len()).sum();
        check(vertices, indices)?;

        let patch = |surface: &&bsp::Surface| match surface.kind {
            SurfaceKind::Patch { width, .. } => {
                Some(Patch::new(&bsp.vertices()[surface.vertices.clone()], width, tolerance))
            }
            _ => None,
        };
        let mut patches: Vec<_> = surfaces.iter().filter_map(patch).collect();
        patch::match_seams(&mut patches);
        let curved: usize = patches.iter().map(Patch::vertex_count).sum();
        check(vertices + curved, indices + 6 * curved)?;
        Ok(Self { bsp, surfaces, patches })
    }

    /// `materials` has an entry for each surface, and so has the result.
    pub fn build<'m>(
        self,
        atlas: &Atlas,
        settings: &Settings,
        materials: impl Iterator<Item = (MaterialId, &'m Material)>,
    ) -> (Mesh, Vec<Surface>, Vec<Group>) {
        let mut mesh = Mesh::default();
        let bounds = self.surfaces.iter().filter_map(|surface| match surface.kind {
            SurfaceKind::Patch { lod_bounds, .. } => Some(lod_bounds),
            _ => None,
        });
        let mut patches = self.patches.iter().zip(curves::group(&self.patches, bounds));
        let mut groups = vec![Group::default(); self.patches.len()];
        let mut built = Vec::with_capacity(self.surfaces.len());
        for (surface, (id, material)) in self.surfaces.iter().zip(materials) {
            let (first_vertex, first_index) = (mesh.points.len(), mesh.indices.len());
            let page = match atlas.lighting(surface) {
                Lighting::Lightmap(index) => atlas.corner(index),
                _ => Vec2::ZERO,
            };
            let is_patch = matches!(surface.kind, SurfaceKind::Patch { .. });
            let patch = is_patch.then(|| patches.next()).flatten();
            match patch {
                Some((patch, _)) => append(&mut mesh, &patch.vertices(), &patch.indices(0), page, settings),
                None => {
                    let vertices = &self.bsp.vertices()[surface.vertices.clone()];
                    append(&mut mesh, vertices, &self.bsp.indices()[surface.indices.clone()], page, settings);
                }
            }
            let points = &mut mesh.points[first_vertex..];
            let (mut plane, mut flat) = (None, None);
            if let SurfaceKind::Planar { normal } = surface.kind {
                // Quake III gives every corner of a flat surface the plane's normal.
                points.iter_mut().for_each(|point| *point = Point::new(point.position, normal));
                flat = Some(normal);
                plane = material.deforms.is_empty().then(|| normal.extend(-normal.dot(points[0].position)));
            }
            let extent = Extent::around(points.iter().map(|point| point.position));
            let extent = extent.grown(material.reach() + swing(material, extent));
            let indices = first_index..mesh.indices.len();
            let curve = patch.map(|(patch, group)| {
                // A deform needs every vertex.
                let error =
                    |level| if material.deforms.is_empty() { patch.error(level + 1) } else { f32::INFINITY };
                groups[group].include(extent, std::array::from_fn(error));
                Curve { group, levels: append_levels(&mut mesh, patch, first_vertex, indices.clone()) }
            });
            built.push(Surface {
                material: id,
                fog: surface.fog,
                vertices: first_vertex..mesh.points.len(),
                indices,
                curve,
                extent,
                normal: flat,
                plane,
            });
        }
        (mesh, built, groups)
    }
}

/// How far past its own `extent` a surface may reach when it is rebuilt.
fn swing(material: &Material, extent: Extent) -> f32 {
    /// Half of the longest line of text, in half heights of a letter.
    const HALF_LINE: f32 = 24.0;
    match material.rebuilding() {
        Some(Deform::Text(_)) => extent.half.z * HALF_LINE,
        Some(_) => extent.half.length(),
        None => 0.0,
    }
}

/// Adds the indices of the levels that follow `finest`. One that is no coarser shares those before it.
fn append_levels(
    mesh: &mut Mesh,
    patch: &Patch,
    first_vertex: usize,
    finest: Range<usize>,
) -> [Range<usize>; COARSER_LEVELS] {
    let mut last = finest;
    std::array::from_fn(|level| {
        let indices = patch.indices(level + 1);
        if indices.len() < last.len() {
            last = mesh.indices.len()..mesh.indices.len() + indices.len();
            mesh.indices.extend(indices.iter().map(|index| first_vertex as u32 + index));
        }
        last.clone()
    })
}

fn append(mesh: &mut Mesh, vertices: &[Vertex], indices: &[u32], page: Vec2, settings: &Settings) {
    let first = mesh.points.len() as u32;
    mesh.indices.extend(indices.iter().map(|index| first + index));
    mesh.points.extend(vertices.iter().map(|vertex| Point::new(vertex.position, vertex.normal)));
    mesh.paints.extend(vertices.iter().map(|vertex| {
        let [red, green, blue, alpha] = vertex.color;
        let [red, green, blue] = settings.map_light([red, green, blue]);
        Paint { texture: vertex.texture, lightmap: vertex.lightmap, page, color: [red, green, blue, alpha] }
    }));
}
