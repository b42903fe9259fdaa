//! Gathers a map's surfaces into one mesh.

use glam::Vec2;
use harena_formats::bsp::{self, Bsp, Lighting, SurfaceKind, Vertex};

use super::Surface;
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
    pub fn new(bsp: &'a Bsp, surfaces: &'a [&'a bsp::Surface]) -> Result<Self, String> {
        let check = |vertices: usize, indices: usize| match vertices > MAX_VERTICES || indices > MAX_INDICES {
            true => Err(format!("more than {MAX_VERTICES} vertices or {} triangles", MAX_INDICES / 3)),
            false => Ok(()),
        };
        let vertices = surfaces.iter().map(|surface| surface.vertices.len()).sum();
        let indices = surfaces.iter().map(|surface| surface.indices.len()).sum();
        check(vertices, indices)?;

        let patch = |surface: &&bsp::Surface| match surface.kind {
            SurfaceKind::Patch { width, .. } => {
                Some(Patch::new(&bsp.vertices()[surface.vertices.clone()], width))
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
    ) -> (Mesh, Vec<Surface>) {
        let mut mesh = Mesh::default();
        let mut patches = self.patches.iter();
        let mut built = Vec::with_capacity(self.surfaces.len());
        for (surface, (id, material)) in self.surfaces.iter().zip(materials) {
            let (first_vertex, first_index) = (mesh.points.len(), mesh.indices.len());
            let page = match surface.lighting {
                Lighting::Lightmap(index) => atlas.corner(index),
                _ => Vec2::ZERO,
            };
            let is_patch = matches!(surface.kind, SurfaceKind::Patch { .. });
            match is_patch.then(|| patches.next()).flatten().map(Patch::tessellate) {
                Some((vertices, indices)) => append(&mut mesh, &vertices, &indices, page, settings),
                None => {
                    let vertices = &self.bsp.vertices()[surface.vertices.clone()];
                    append(&mut mesh, vertices, &self.bsp.indices()[surface.indices.clone()], page, settings);
                }
            }
            let points = &mut mesh.points[first_vertex..];
            let mut plane = None;
            if let SurfaceKind::Planar { normal } = surface.kind {
                // Quake III gives every corner of a flat surface the plane's normal.
                points.iter_mut().for_each(|point| *point = Point::new(point.position, normal));
                plane = material.deforms.is_empty().then(|| normal.extend(-normal.dot(points[0].position)));
            }
            let extent = Extent::around(points.iter().map(|point| point.position));
            let swing = if material.billboard().is_some() { extent.half.length() } else { 0.0 };
            built.push(Surface {
                material: id,
                fog: surface.fog,
                vertices: first_vertex..mesh.points.len(),
                indices: first_index..mesh.indices.len(),
                extent: extent.grown(material.reach() + swing),
                plane,
            });
        }
        (mesh, built)
    }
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
