//! Models, laid out for the device.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use harena_formats::md3::{Md3, Surface};
use harena_scene::{Orientation, Pose};

use super::{Effort, MaterialId, Materials, Outbox};
use crate::AssetError;
use crate::frame::{Mesh, MeshId, Paint, Point};
use crate::material::Usage;
use crate::space::{Compass, Extent};

/// Far more than a frame could draw twice, and well within one of the device's buffers.
const MAX_TRIANGLES: usize = 1 << 22;
const MAX_COMPLAINTS: usize = 16;

pub enum Model {
    /// A part of the map.
    Inline(usize),
    Animated(Animated),
}

pub struct Animated {
    pub md3: Md3,
    pub mesh: MeshId,
    /// One for each of the model's surfaces.
    pub parts: Vec<Part>,
    /// For each frame. They are measured, as the ones in files are not always right.
    extents: Vec<Extent>,
    /// What is wrong with its own shaders. Many models are only ever drawn with others, and name whatever
    /// their editor made up, so this waits until it matters.
    pub complaints: Vec<String>,
}

pub struct Part {
    /// At least one.
    materials: Vec<MaterialId>,
    pub indices: Range<u32>,
}

impl Part {
    pub fn material(&self, variant: u32) -> MaterialId {
        self.materials[variant as usize % self.materials.len()]
    }
}

impl Animated {
    /// The bytes that `md3` would take, here and on the device, or why it is too large for any.
    pub fn weigh(file: &str, md3: &Md3) -> Result<usize, AssetError> {
        let triangles: usize = md3.surfaces().iter().map(|surface| surface.triangles().len()).sum();
        let vertices: usize = md3.surfaces().iter().map(|surface| surface.texture().len()).sum();
        if triangles > MAX_TRIANGLES {
            return Err(AssetError::Limit(format!("{file}: more than {MAX_TRIANGLES} triangles")));
        }
        let vertex = size_of::<Paint>() + md3.frames().len() * size_of::<Point>();
        Ok(md3.size_in_bytes() + vertices * vertex + triangles * size_of::<[u32; 3]>())
    }

    pub fn new(file: &str, md3: Md3, materials: &mut Materials, outbox: &mut Outbox) -> Self {
        let wanted: Vec<_> =
            md3.surfaces().iter().flat_map(shaders).map(|name| (name, Usage::Model)).collect();
        let known = outbox.warnings.len();
        let (materials, (points, extents)) = rayon::join(
            || materials.load_for(file, &wanted, MaterialId::DEFAULT, Effort::ASSET, outbox),
            || poses(&md3),
        );
        let complaints = outbox.warnings.drain(known..).take(MAX_COMPLAINTS).collect();

        let mut mesh = Mesh { points, ..Mesh::default() };
        let mut parts = Vec::new();
        let mut materials = materials.into_iter();
        for surface in md3.surfaces() {
            let materials = materials.by_ref().take(shaders(surface).count()).collect();
            let (first_vertex, first_index) = (mesh.paints.len() as u32, mesh.indices.len() as u32);
            mesh.paints.extend(surface.texture().iter().map(|&texture| Paint::new(texture, [255; 4])));
            mesh.indices.extend(surface.triangles().as_flattened().iter().map(|index| first_vertex + index));
            parts.push(Part { materials, indices: first_index..mesh.indices.len() as u32 });
        }
        Self { mesh: outbox.add_mesh(Arc::new(mesh)), md3, parts, extents, complaints }
    }

    /// The two frames of `pose`, or the last one for any beyond it.
    pub fn frames(&self, pose: Pose) -> [usize; 2] {
        [pose.from, pose.to].map(|frame| (frame as usize).min(self.extents.len() - 1))
    }

    /// `pose` with its frames counted round and round.
    pub fn wrapped(&self, pose: Pose) -> Pose {
        let count = self.extents.len() as u32;
        Pose { from: pose.from % count, to: pose.to % count, ..pose }
    }

    pub fn extent(&self, pose: Pose) -> Extent {
        let [from, to] = self.frames(pose);
        self.extents[from].union(self.extents[to])
    }

    pub fn tag(&self, pose: Pose, name: &str) -> Option<Orientation> {
        let [from, to] =
            self.frames(pose).map(|frame| self.md3.tags(frame).iter().find(|tag| tag.name == name));
        let (from, to) = (from?, to?);
        let blend = |from: Vec3, to: Vec3| from.lerp(to, pose.fraction);
        Some(Orientation {
            origin: blend(from.origin, to.origin),
            axes: std::array::from_fn(|axis| blend(from.axes[axis], to.axes[axis]).normalize_or_zero()),
        })
    }
}

/// A surface that names no shader has one with no name.
fn shaders(surface: &Surface) -> impl Iterator<Item = &str> {
    surface.shaders().iter().map(String::as_str).chain(surface.shaders().is_empty().then_some(""))
}

fn poses(md3: &Md3) -> (Vec<Point>, Vec<Extent>) {
    let compass = Compass::new();
    let per_frame: usize = md3.surfaces().iter().map(|surface| surface.texture().len()).sum();
    let mut points = Vec::with_capacity(per_frame * md3.frames().len());
    let mut extents = Vec::new();
    for frame in 0..md3.frames().len() {
        for surface in md3.surfaces() {
            let vertices = surface.vertices(frame).iter();
            points.extend(
                vertices.map(|vertex| Point::new(vertex.position(), compass.direction(vertex.normal))),
            );
        }
        extents.push(Extent::around(points[frame * per_frame..].iter().map(|point| point.position)));
    }
    (points, extents)
}
