//! The back end: draws a [`Frame`] with wgpu.
//!
//! A frame is one render pass, straight to the window. Only gamma takes a second pass.

mod capture;
mod gpu;
mod grade;
mod pipelines;
mod screen;
mod store;
pub mod wgsl;

use std::collections::HashSet;

use bytemuck::Zeroable;
use glam::UVec2;

use self::gpu::Gpu;
pub use self::gpu::{Target, Window};
use self::grade::Grader;
use self::pipelines::{DEPTH_FORMAT, Pipelines};
use self::screen::Screen;
use self::store::Store;
use crate::frame::{
    Bindings, Draw, Frame, Geometry, MAX_UNIFORM_BYTES, MAX_VARIANTS, Mesh, Paint, Pipeline, Point, Source,
    Upload, Variant, Viewport,
};
use crate::{Picture, RenderError};

pub struct Backend {
    gpu: Gpu,
    screen: Option<Screen>,
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
    store: Store,
    canvas: Canvas,
    rehearsed: HashSet<Variant>,
    last_submission: Option<wgpu::SubmissionIndex>,
}

/// The textures that have the size of the picture.
struct Canvas {
    size: UVec2,
    /// Stands in for the window.
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
    grader: Option<Grader>,
}

impl Canvas {
    fn new(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
        Self {
            size,
            color: gpu.texture(size, 1, format, usage | wgpu::TextureUsages::COPY_SRC),
            depth: gpu.texture(size, 1, DEPTH_FORMAT, usage),
            grader: None,
        }
    }
}

impl Backend {
    pub fn new(target: Target, size: UVec2) -> Result<Self, RenderError> {
        let (gpu, surface) = Gpu::open(target)?;
        let screen = surface.map(|surface| Screen::new(&gpu, surface)).transpose()?;
        let format = screen.as_ref().map_or(wgpu::TextureFormat::Bgra8Unorm, Screen::format);
        let pipelines = Pipelines::new(&gpu.device, format);
        let store = Store::new(&gpu, &pipelines);
        let canvas = Canvas::new(&gpu, size, format);
        gpu.check()?;
        Ok(Self {
            gpu,
            screen,
            format,
            pipelines,
            store,
            canvas,
            rehearsed: HashSet::new(),
            last_submission: None,
        })
    }

    pub fn adapter_name(&self) -> String {
        self.gpu.adapter.get_info().name
    }

    pub fn resize(&mut self, size: UVec2) {
        if size != self.canvas.size {
            self.canvas = Canvas::new(&self.gpu, size, self.format);
        }
    }

    pub fn upload(&mut self, uploads: Vec<Upload>) -> Result<(), RenderError> {
        if uploads.is_empty() {
            return Ok(());
        }
        let mut unrehearsed = Vec::new();
        for upload in uploads {
            match upload {
                Upload::Texture(id, levels) => self.store.add_texture(&self.gpu, id, &levels),
                Upload::DropTexture(id) => self.store.drop_texture(id),
                Upload::Mesh(id, mesh) => self.store.add_mesh(&self.gpu, id, &mesh),
                Upload::Reset => self.reset(),
                Upload::Pipeline(pipeline, bindings) => {
                    if self.rehearsed.insert(Variant::new(pipeline, bindings)) {
                        unrehearsed.push((pipeline, bindings));
                    }
                }
            }
        }
        self.rehearse(unrehearsed);
        self.gpu.check()
    }

    /// Shows `frame` in the window. With no window it is drawn all the same, so that timings mean something.
    pub fn present(&mut self, frame: &Frame, vsync: bool) -> Result<(), RenderError> {
        let previous = self.last_submission.take();
        match &mut self.screen {
            Some(screen) => {
                if let Some(texture) = screen.acquire(&self.gpu, self.canvas.size, vsync)? {
                    let view =
                        wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() };
                    self.draw(frame, &texture.texture.create_view(&view));
                    self.gpu.queue.present(texture);
                }
            }
            None => self.draw(frame, &self.canvas.color.clone()),
        }
        // One frame in flight keeps the device busy; more would only add delay.
        if previous.is_some() {
            self.gpu.wait(previous)?;
        }
        self.gpu.check()
    }

    /// Shows `frame` and reads it back. A window need not be readable, so it is drawn a second time for one.
    pub fn capture(&mut self, frame: &Frame, vsync: bool) -> Result<Picture, RenderError> {
        self.present(frame, vsync)?;
        if self.screen.is_some() {
            self.draw(frame, &self.canvas.color.clone());
        }
        capture::read(&self.gpu, self.canvas.color.texture())
    }

    /// Pipelines outlast a map, since the next one needs most of them again; but not without end.
    fn reset(&mut self) {
        self.store.drop_meshes();
        if self.rehearsed.len() > MAX_VARIANTS {
            self.rehearsed.clear();
            self.pipelines.clear();
        }
    }

    /// Draws an empty triangle with each pipeline. Some drivers, Mesa's software one among them, make
    /// machine code only at the first draw, and anew for each set of samplers.
    fn rehearse(&mut self, pipelines: Vec<(Pipeline, Bindings)>) {
        let draws = pipelines.into_iter().map(|(pipeline, bindings)| Draw {
            viewport: Viewport { position: UVec2::ZERO, size: UVec2::ONE },
            pipeline,
            bindings,
            uniforms: 0,
            geometry: Geometry { source: Source::Frame, indices: 0..3 },
        });
        let frame = Frame {
            draws: draws.collect(),
            mesh: Mesh { points: vec![Point::zeroed()], paints: vec![Paint::zeroed()], indices: vec![0; 3] },
            uniforms: vec![0; MAX_UNIFORM_BYTES],
            grade: None,
        };
        self.draw(&frame, &self.canvas.color.clone());
    }

    fn draw(&mut self, frame: &Frame, output: &wgpu::TextureView) {
        self.pipelines.prepare(&self.gpu.device, frame.draws.iter().map(|draw| draw.pipeline));
        self.store.stage(&self.gpu, &self.pipelines, frame);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let Canvas { size, depth, grader, .. } = &mut self.canvas;
        let grading = frame
            .grade
            .map(|grade| (grade, grader.get_or_insert_with(|| Grader::new(&self.gpu, *size, self.format))));
        let color = grading.as_ref().map_or(output, |(_, grader)| &grader.input);
        record(begin_pass(&mut encoder, color, Some(depth)), &frame.draws, &self.pipelines, &self.store);
        if let Some((grade, grader)) = grading {
            grader.apply(&self.gpu, &mut encoder, grade, output);
        }
        self.last_submission = self.gpu.queue.submit([encoder.finish()]);
    }
}

/// A pass that starts black and infinitely deep.
fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Records `draws`, setting only the state that differs from one to the next.
fn record(mut pass: wgpu::RenderPass, draws: &[Draw], pipelines: &Pipelines, store: &Store) {
    let mut last: Option<&Draw> = None;
    for draw in draws {
        if last.is_none_or(|last| last.viewport != draw.viewport) {
            let (position, size) = (draw.viewport.position.as_vec2(), draw.viewport.size.as_vec2());
            pass.set_viewport(position.x, position.y, size.x, size.y, 0.0, 1.0);
        }
        if last.is_none_or(|last| last.pipeline != draw.pipeline) {
            pass.set_pipeline(pipelines.get(&draw.pipeline));
        }
        if last.is_none_or(|last| last.uniforms != draw.uniforms) {
            pass.set_bind_group(0, &store.uniform_group, &[draw.uniforms]);
        }
        if last.is_none_or(|last| last.bindings != draw.bindings) {
            pass.set_bind_group(1, store.texture_group(&draw.bindings), &[]);
        }
        if last.is_none_or(|last| last.geometry.source != draw.geometry.source) {
            store.bind_geometry(&mut pass, draw.geometry.source);
        }
        pass.draw_indexed(draw.geometry.indices.clone(), 0, 0..1);
        last = Some(draw);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_call_or_a_lost_device_is_an_error() {
        let mut backend = Backend::new(Target::Offscreen, UVec2::ONE).unwrap();
        backend.gpu.buffer(usize::MAX / 2, wgpu::BufferUsages::VERTEX);
        assert!(matches!(backend.present(&Frame::default(), false), Err(RenderError::Device(_))));
        assert!(backend.capture(&Frame::default(), false).is_ok());

        backend.gpu.device.destroy();
        assert!(matches!(backend.capture(&Frame::default(), false), Err(RenderError::Device(_))));
        assert!(matches!(backend.present(&Frame::default(), false), Err(RenderError::Device(_))));
    }
}
