//! Appends draws to a frame, sharing uniforms and joining neighbours where it can.

use std::ops::Range;

use glam::{Mat4, UVec2};

use super::allowance::{Allowance, Lens};
use super::camera::Camera;
use super::counts::Counts;
use crate::frame::{
    Bindings, Draw, DrawUniforms, Frame, Geometry, Joint, LayerUniforms, Mesh, MeshId, Pipeline, Skinning,
    Source, Stance, Stored, UNIFORM_ALIGNMENT, Viewport,
};
use crate::material::Material;
use crate::material::animate::{self, Moment};
use crate::space::Extent;

const MAX_DRAWS: usize = 32768;
const MAX_VERTICES: usize = 1 << 21;
const MAX_INDICES: usize = 1 << 24;
/// The vertices that skeletons may move in a frame, and how many more each skeleton counts as.
const MAX_SKINNED: usize = 1 << 21;
const SKELETON_COST: usize = 1024;

pub struct Builder {
    pub frame: Frame,
    /// The whole screen.
    pub screen: Viewport,
    /// Where the next draws go.
    pub viewport: Viewport,
    /// Whether they are seen in a mirror.
    mirrored: bool,
    /// Whether anything has written depth.
    pub has_depth: bool,
    pub allowance: Allowance,
    pub counts: Counts,
    /// The numbers of draws, vertices and indices at which the frame is full.
    limits: [usize; 3],
    /// Where the latest uniforms start. They run to the end.
    last_uniforms: usize,
    scratch: Vec<u8>,
}

impl Builder {
    /// Builds in the room that an earlier `frame` has.
    pub fn new(size: UVec2, mut frame: Frame) -> Self {
        frame.clear();
        let screen = Viewport { position: UVec2::ZERO, size };
        Self {
            frame,
            screen,
            viewport: screen,
            mirrored: false,
            has_depth: false,
            allowance: Allowance::default(),
            counts: Counts::default(),
            limits: [MAX_DRAWS, MAX_VERTICES, MAX_INDICES],
            last_uniforms: 0,
            scratch: Vec::new(),
        }
    }

    /// Whether the frame has reached a limit. The last thing added may have passed it, within what the
    /// device allows.
    #[inline]
    pub fn is_full(&self) -> bool {
        let (sizes, limits) = (self.sizes(), self.limits);
        self.allowance.is_spent() || (0..sizes.len()).any(|kind| sizes[kind] >= limits[kind])
    }

    /// Makes room for more, however full the frame is.
    pub fn renew_limits(&mut self) {
        let [draws, vertices, indices] = self.sizes();
        self.limits = [draws + MAX_DRAWS, vertices + MAX_VERTICES, indices + MAX_INDICES];
        self.allowance = Allowance::default();
    }

    /// Sends the next draws to a camera's view.
    pub fn aim(&mut self, camera: &Camera) {
        (self.viewport, self.mirrored) = (camera.viewport, camera.mirrored);
    }

    /// Sends the next draws to the whole screen.
    pub fn aim_at_screen(&mut self) {
        (self.viewport, self.mirrored) = (self.screen, false);
    }

    pub fn can_skin(&self, points: usize) -> bool {
        self.skinned() as usize + points + self.frame.skinnings.len() * SKELETON_COST <= MAX_SKINNED
    }

    /// Has the device move the `points` of a mesh with `joints`.
    pub fn skin(&mut self, mesh: MeshId, points: usize, joints: &[Joint]) -> Stored {
        let (first, first_joint) = (self.skinned(), self.frame.joints.len() as u32);
        self.frame.skinnings.push(Skinning { mesh, first_joint, points: first..first + points as u32 });
        self.frame.joints.extend_from_slice(joints);
        Stored { mesh, stance: Stance::Skinned(first) }
    }

    /// For charging triangles that are drawn to the current viewport in `passes` that read so many `images`.
    pub fn lens(&self, clip_from_local: Mat4, reach: f32, passes: usize, images: usize) -> Lens {
        let share = (self.viewport.size.as_vec2() / self.screen.size.as_vec2()).element_product();
        Lens::new(clip_from_local, reach, passes, share * images as f32)
    }

    /// Whether the frame can afford some of its own triangles. `extent` holds them all.
    pub fn pay_for(&mut self, geometry: &Geometry, extent: Option<Extent>, lens: &Lens) -> bool {
        let mesh = &self.frame.mesh;
        self.allowance.draw(lens, extent, mesh.triangles(&mesh.indices[span(&geometry.indices)]))
    }

    /// A box around some of the frame's own triangles.
    pub fn extent(&self, geometry: &Geometry) -> Extent {
        let Mesh { points, indices, .. } = &self.frame.mesh;
        Extent::around(indices[span(&geometry.indices)].iter().map(|&at| points[at as usize].position))
    }

    /// The frame's indices from `first` to the end. In a mirror they are turned the other way round, which
    /// spares every pipeline a twin that culls the other side.
    pub fn geometry_since(&mut self, source: Source, first: usize) -> Geometry {
        let indices = &mut self.frame.mesh.indices;
        if self.mirrored {
            indices[first..].as_chunks_mut::<3>().0.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        Geometry { source, indices: first as u32..indices.len() as u32 }
    }

    /// Some of the triangles of a stored mesh, whose contents are `mesh`.
    pub fn stored(&mut self, stored: Stored, mesh: &Mesh, indices: Range<u32>) -> Geometry {
        if !self.mirrored {
            return Geometry { source: Source::Whole(stored), indices };
        }
        let first = self.frame.mesh.indices.len();
        self.frame.mesh.indices.extend_from_slice(&mesh.indices[span(&indices)]);
        self.geometry_since(Source::Picked(stored), first)
    }

    /// The sides of some triangles, as lines. `stored` is the indices of their mesh, if they use those.
    pub fn edges(&mut self, geometry: &Geometry, stored: &[u32]) -> Geometry {
        let indices = &mut self.frame.mesh.indices;
        let (source, corners) = match geometry.source {
            Source::Whole(vertices) => (Source::Picked(vertices), stored),
            source => (source, &indices[..]),
        };
        let triangles = corners[span(&geometry.indices)].as_chunks().0.iter();
        let ends: Vec<_> = triangles.flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
        let first = indices.len() as u32;
        indices.extend(ends);
        Geometry { source, indices: first..indices.len() as u32 }
    }

    /// Draws a material's passes. `uniforms` is left deformed, ready for overlays.
    pub fn paint(
        &mut self,
        material: &Material,
        geometry: &Geometry,
        uniforms: &mut DrawUniforms,
        moment: Moment,
    ) {
        animate::apply_deforms(&material.deforms, moment.time, uniforms);
        for pass in &material.passes {
            let offset = match &pass.still {
                Some(layers) => self.store(uniforms, layers.iter().copied()),
                None => {
                    self.store(uniforms, pass.layers.iter().map(|it| animate::layer_uniforms(it, moment)))
                }
            };
            self.push(pass.pipeline, pass.bindings(moment.time), offset, geometry);
        }
    }

    /// Draws with a pipeline that reads no textures.
    pub fn overlay(&mut self, pipeline: Pipeline, geometry: &Geometry, uniforms: &DrawUniforms) {
        self.draw(pipeline, Bindings::default(), geometry, uniforms);
    }

    /// Draws with a pipeline that has no layers.
    pub fn draw(
        &mut self,
        pipeline: Pipeline,
        bindings: Bindings,
        geometry: &Geometry,
        uniforms: &DrawUniforms,
    ) {
        let offset = self.store(uniforms, std::iter::empty());
        self.push(pipeline, bindings, offset, geometry);
    }

    fn skinned(&self) -> u32 {
        self.frame.skinnings.last().map_or(0, |last| last.points.end)
    }

    fn sizes(&self) -> [usize; 3] {
        let Frame { draws, mesh, .. } = &self.frame;
        [draws.len(), mesh.points.len(), mesh.indices.len()]
    }

    fn store(&mut self, uniforms: &DrawUniforms, layers: impl Iterator<Item = LayerUniforms>) -> u32 {
        self.scratch.clear();
        self.scratch.extend_from_slice(bytemuck::bytes_of(uniforms));
        layers.for_each(|layer| self.scratch.extend_from_slice(bytemuck::bytes_of(&layer)));
        let stored = &mut self.frame.uniforms;
        if !stored[self.last_uniforms..].starts_with(&self.scratch) {
            self.last_uniforms = stored.len().next_multiple_of(UNIFORM_ALIGNMENT);
            stored.resize(self.last_uniforms, 0);
            stored.extend_from_slice(&self.scratch);
        }
        self.last_uniforms as u32
    }

    fn push(&mut self, pipeline: Pipeline, bindings: Bindings, uniforms: u32, geometry: &Geometry) {
        let Range { start, end } = geometry.indices;
        let viewport = self.viewport;
        self.has_depth |= pipeline.depth_write;
        match self.frame.draws.last_mut() {
            _ if start == end => {}
            Some(last)
                if (last.geometry.indices.end, last.geometry.source) == (start, geometry.source)
                    && (last.uniforms, last.viewport) == (uniforms, viewport)
                    && (last.pipeline, last.bindings) == (pipeline, bindings) =>
            {
                last.geometry.indices.end = end;
            }
            _ => self.frame.draws.push(Draw {
                viewport,
                pipeline,
                bindings,
                uniforms,
                geometry: geometry.clone(),
            }),
        }
    }
}

fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
