//! The textures whose sizes follow the screen's.

use glam::UVec2;
use wgpu::{TextureUsages, TextureView};

use super::gpu::Gpu;
use super::pipelines::Attachments;
use crate::{Display, Stereo, StereoLayout};

/// Eight bits would show as rings in a faint glow.
pub const GLOW_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The picture is halved for bloom until it is lower than this. So a glow takes about the same share of
/// any screen.
const LEAST_GLOW_HEIGHT: u32 = 16;

/// Each is made when it is first needed, and all are dropped when what they depend on changes.
#[derive(Default)]
pub struct Targets {
    plan: Option<Plan>,
    eye_sheet: Option<Sheet>,
    map_sheet: Option<Sheet>,
    eyes: [Option<TextureView>; 2],
    map: Option<TextureView>,
    glows: Vec<TextureView>,
    copy: Option<TextureView>,
}

#[derive(Clone, Copy, PartialEq)]
struct Plan {
    attachments: Attachments,
    screen: UVec2,
    eye: UVec2,
    map: UVec2,
}

/// What a pass of draws needs besides the picture that it makes. Nothing in it outlasts the pass.
#[derive(Clone)]
pub struct Sheet {
    pub size: UVec2,
    depth: TextureView,
    /// Where pixels have several samples.
    samples: Option<TextureView>,
}

impl Targets {
    /// Must come before all else in a frame.
    pub fn fit(&mut self, attachments: Attachments, screen: UVec2, display: &Display) {
        let eye = match display.stereo {
            Some(Stereo { layout: StereoLayout::SideBySide, .. }) => screen.with_x(screen.x.div_ceil(2)),
            _ => screen,
        };
        let map = (eye.as_vec2() * display.scale).as_uvec2().max(UVec2::ONE);
        let plan = Some(Plan { attachments, screen, eye, map });
        if plan != self.plan {
            *self = Self { plan, ..Self::default() };
        }
    }

    /// For all that one eye sees.
    pub fn eye_sheet(&mut self, gpu: &Gpu) -> Sheet {
        let Plan { attachments, eye, .. } = self.plan();
        self.eye_sheet.get_or_insert_with(|| Sheet::new(gpu, attachments, eye)).clone()
    }

    /// All that the eye `index` sees, before the last pass.
    pub fn eye(&mut self, gpu: &Gpu, index: usize) -> TextureView {
        let Plan { attachments, eye, .. } = self.plan();
        self.eyes[index].get_or_insert_with(|| picture(gpu, eye, attachments.color)).clone()
    }

    /// For the map, when it is drawn by itself.
    pub fn map(&mut self, gpu: &Gpu) -> (Sheet, TextureView) {
        let Plan { attachments, eye, map, .. } = self.plan();
        let sheet = match map == eye {
            true => self.eye_sheet(gpu),
            false => self.map_sheet.get_or_insert_with(|| Sheet::new(gpu, attachments, map)).clone(),
        };
        (sheet, self.map.get_or_insert_with(|| picture(gpu, map, attachments.color)).clone())
    }

    /// Ever smaller pictures of the map, for bloom. There is at least one.
    pub fn glows(&mut self, gpu: &Gpu) -> &[TextureView] {
        if self.glows.is_empty() {
            let halve = |size: &UVec2| (size / 2).max(UVec2::ONE);
            let next = |size: &UVec2| (size.y >= LEAST_GLOW_HEIGHT).then(|| halve(size));
            let sizes = std::iter::successors(Some(halve(&self.plan().map)), next);
            self.glows = sizes.map(|size| picture(gpu, size, GLOW_FORMAT)).collect();
        }
        &self.glows
    }

    /// Stands in for the window.
    pub fn copy(&mut self, gpu: &Gpu) -> TextureView {
        let Plan { attachments, screen, .. } = self.plan();
        self.copy.get_or_insert_with(|| picture(gpu, screen, attachments.color)).clone()
    }

    fn plan(&self) -> Plan {
        self.plan.expect("`fit` comes first")
    }
}

impl Sheet {
    pub fn new(gpu: &Gpu, attachments: Attachments, size: UVec2) -> Self {
        let attachment = |format| gpu.attachment(size, attachments.samples, format);
        let samples = (attachments.samples > 1).then(|| attachment(attachments.color));
        Self { size, depth: attachment(attachments.depth), samples }
    }

    /// A pass that starts black, infinitely deep and with a clear stencil, and ends up in `picture`.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        picture: &TextureView,
    ) -> wgpu::RenderPass<'a> {
        fn scratch<V>(value: V) -> Option<wgpu::Operations<V>> {
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard })
        }
        let (view, resolve_target, store) = match &self.samples {
            Some(samples) => (samples, Some(picture), wgpu::StoreOp::Discard),
            None => (picture, None, wgpu::StoreOp::Store),
        };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: scratch(0.0),
                stencil_ops: scratch(0).filter(|_| self.depth.texture().format().has_stencil_aspect()),
            }),
            ..Default::default()
        })
    }
}

/// A texture to draw to and then read.
pub fn picture(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    gpu.texture(size, 1, format, usage)
}
