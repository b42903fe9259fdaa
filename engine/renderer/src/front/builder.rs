//! Appends draws to a frame, sharing uniforms and joining neighbours where it can.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec4};

use super::allowance::{Allowance, Lens};
use crate::frame::{
    Bindings, Draw, DrawUniforms, Frame, Geometry, LayerUniforms, Pipeline, Program, Source,
    UNIFORM_ALIGNMENT, Viewport,
};
use crate::material::Material;
use crate::material::animate::{self, Moment};

const MAX_DRAWS: usize = 32768;
const MAX_VERTICES: usize = 1 << 21;
const MAX_INDICES: usize = 1 << 24;

pub struct Builder {
    pub frame: Frame,
    /// The whole screen.
    pub screen: Viewport,
    /// Where the next draws go.
    pub viewport: Viewport,
    pub allowance: Allowance,
    /// The numbers of draws, vertices and indices at which the frame is full.
    limits: [usize; 3],
    white: f32,
    /// Where the latest uniforms start. They run to the end.
    last_uniforms: usize,
    scratch: Vec<u8>,
}

impl Builder {
    pub fn new(size: UVec2, white: f32) -> Self {
        let screen = Viewport { position: UVec2::ZERO, size };
        Self {
            frame: Frame::default(),
            screen,
            viewport: screen,
            allowance: Allowance::default(),
            limits: [MAX_DRAWS, MAX_VERTICES, MAX_INDICES],
            white,
            last_uniforms: 0,
            scratch: Vec::new(),
        }
    }

    /// Whether the frame has reached a limit. The last thing added may have passed it, within what the
    /// device allows.
    pub fn is_full(&self) -> bool {
        self.allowance.is_spent()
            || self.counts().into_iter().zip(self.limits).any(|(count, limit)| count >= limit)
    }

    /// Makes room for more, however full the frame is.
    pub fn renew_limits(&mut self) {
        let [draws, vertices, indices] = self.counts();
        self.limits = [draws + MAX_DRAWS, vertices + MAX_VERTICES, indices + MAX_INDICES];
        self.allowance = Allowance::default();
    }

    /// For charging triangles that are drawn to the current viewport in `passes` that read so many `images`.
    pub fn lens(&self, clip_from_local: Mat4, reach: f32, passes: usize, images: usize) -> Lens {
        let share = (self.viewport.size.as_vec2() / self.screen.size.as_vec2()).element_product();
        Lens::new(clip_from_local, reach, passes, share * images as f32)
    }

    /// The frame's indices from `first` to the end.
    pub fn geometry_since(&self, source: Source, first: usize) -> Geometry {
        Geometry { source, indices: first as u32..self.frame.mesh.indices.len() as u32 }
    }

    /// Draws a material's passes at `time` in seconds. `uniforms` is left deformed, ready for overlays.
    pub fn paint(
        &mut self,
        material: &Material,
        geometry: &Geometry,
        uniforms: &mut DrawUniforms,
        time: f64,
        entity_color: [u8; 4],
    ) {
        let time = material.clamp_time.map_or(time, |end| time.min(end.into()));
        let moment =
            Moment { time, entity_color: Vec4::from(entity_color.map(f32::from)) / 255.0, white: self.white };
        animate::apply_deforms(&material.deforms, time, uniforms);
        for pass in &material.passes {
            let layers =
                if pass.pipeline.code.program == Program::Lightmapped { &[][..] } else { &pass.layers };
            let offset =
                self.store(uniforms, layers.iter().map(|layer| animate::layer_uniforms(layer, moment)));
            self.push(pass.pipeline, pass.bindings(time), offset, geometry);
        }
    }

    /// Draws with a pipeline that reads no textures.
    pub fn overlay(&mut self, pipeline: Pipeline, geometry: &Geometry, uniforms: &DrawUniforms) {
        let offset = self.store(uniforms, std::iter::empty());
        self.push(pipeline, Bindings::default(), offset, geometry);
    }

    fn counts(&self) -> [usize; 3] {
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
