//! The passes that make a picture. All but the third are left out unless a setting needs them.
//!
//! | Pass | Reads | Writes |
//! |---|---|---|
//! | The map, scaled | The draws up to [`Frame::world_end`] | The map's picture |
//! | Bloom | The map's picture | Glows of several sizes |
//! | An eye | Both of those, and the other draws | The eye's picture, or the screen |
//! | Grading | One or two eyes' pictures | The screen |

use glam::UVec2;
use wgpu::{CommandEncoder, TextureView};

use super::gpu::{DEPTH_FORMAT, Gpu};
use super::pipelines::{Attachments, Pipelines};
use super::post::{Post, Step};
use super::store::Store;
use super::targets::{self, Sheet, Targets};
use super::{Show, draws};
use crate::frame::{Draw, Frame};
use crate::{Display, Filter};

/// How many sizes of glow are mixed, counting from the widest.
const GLOW_SIZES: usize = 4;

pub struct Painter {
    pub gpu: Gpu,
    pub attachments: Attachments,
    pub pipelines: Pipelines,
    pub store: Store,
    post: Post,
    pub last_submission: Option<wgpu::SubmissionIndex>,
}

impl Painter {
    pub fn new(gpu: Gpu, color: wgpu::TextureFormat) -> Self {
        let attachments = Attachments { color, depth: DEPTH_FORMAT, samples: 1 };
        let pipelines = Pipelines::new(&gpu.device, attachments);
        let store = Store::new(&gpu, &pipelines, Filter::default());
        let post = Post::new(&gpu, attachments);
        Self { gpu, attachments, pipelines, store, post, last_submission: None }
    }

    pub fn retarget(&mut self, attachments: Attachments) {
        self.attachments = attachments;
        self.pipelines.retarget(self.attachments);
        self.post = Post::new(&self.gpu, self.attachments);
    }

    /// Draws `frame` where nobody sees it.
    pub fn rehearse(&mut self, frame: &Frame) {
        let mut encoder = self.stage(frame);
        if !frame.draws.is_empty() {
            let sheet = Sheet::new(&self.gpu, self.attachments, UVec2::ONE);
            let picture = targets::picture(&self.gpu, UVec2::ONE, self.attachments.color);
            self.record(&mut sheet.begin(&mut encoder, &picture), &frame.draws, &sheet, UVec2::ONE);
        }
        // This also sends off the uploads, whose copies would pile up while no frame is drawn.
        self.submit(encoder);
    }

    pub fn paint(&mut self, show: &Show, display: &Display, targets: &mut Targets, screen: &TextureView) {
        self.post.set(&self.gpu, display, show);
        let is_plain =
            (display.gamma, display.greyscale, display.samples, display.stereo) == (1.0, 0.0, 1, None);
        if let ([frame], true) = (&*show.frames, is_plain) {
            // Doubling is a blend, which is much cheaper than a pass that reads the picture.
            return self.paint_eye(frame, show.layout, display, targets, screen, show.overbright_bits);
        }
        let eyes = [0, show.frames.len() - 1].map(|index| targets.eye(&self.gpu, index));
        for (frame, eye) in show.frames.iter().zip(&eyes) {
            self.paint_eye(frame, show.layout, display, targets, eye, 0);
        }
        self.alone(Step::Grade, eyes.each_ref(), screen);
    }

    pub fn copy(&mut self, picture: &TextureView, screen: &TextureView) {
        self.alone(Step::Copy, [picture; 2], screen);
    }

    fn paint_eye(
        &mut self,
        frame: &Frame,
        layout: UVec2,
        display: &Display,
        targets: &mut Targets,
        output: &TextureView,
        doublings: u32,
    ) {
        let mut encoder = self.stage(frame);
        let is_apart = display.scale != 1.0 || display.bloom.is_some();
        let (map_draws, other_draws) = frame.draws.split_at(if is_apart { frame.world_end } else { 0 });
        let backdrop = (!map_draws.is_empty()).then(|| {
            let (sheet, map) = targets.map(&self.gpu);
            self.record(&mut sheet.begin(&mut encoder, &map), map_draws, &sheet, layout);
            let glow = display.bloom.map(|_| self.bloom(&mut encoder, &map, targets.glows(&self.gpu)));
            (map, glow)
        });

        let sheet = targets.eye_sheet(&self.gpu);
        let mut pass = sheet.begin(&mut encoder, output);
        match &backdrop {
            Some((map, Some(glow))) => {
                self.post.draw(&self.gpu, &mut pass, Step::GlowingBackdrop, [map, glow])
            }
            Some((map, None)) => self.post.draw(&self.gpu, &mut pass, Step::Backdrop, [map; 2]),
            None => {}
        }
        self.record(&mut pass, other_draws, &sheet, layout);
        pass.set_viewport(0.0, 0.0, sheet.size.x as f32, sheet.size.y as f32, 0.0, 1.0);
        (0..doublings).for_each(|_| self.post.double(&self.gpu, &mut pass));
        drop(pass);
        // The next eye writes over the frame's buffers.
        self.submit(encoder);
    }

    /// Blurs what is bright by halving it again and again, and mixes the last few sizes on the way back up.
    fn bloom(
        &mut self,
        encoder: &mut CommandEncoder,
        map: &TextureView,
        glows: &[TextureView],
    ) -> TextureView {
        self.post.run(&self.gpu, encoder, Step::Brights, [map; 2], &glows[0]);
        for [larger, smaller] in glows.array_windows() {
            self.post.run(&self.gpu, encoder, Step::Shrink, [larger; 2], smaller);
        }
        let mixed = &glows[glows.len().saturating_sub(GLOW_SIZES)..];
        for [larger, smaller] in mixed.array_windows().rev() {
            self.post.run(&self.gpu, encoder, Step::Spread, [smaller; 2], larger);
        }
        mixed[0].clone()
    }

    fn stage(&mut self, frame: &Frame) -> CommandEncoder {
        self.pipelines.prepare(&self.gpu.device, frame.draws.iter().map(|draw| draw.pipeline));
        self.store.stage(&self.gpu, &self.pipelines, frame);
        self.gpu.device.create_command_encoder(&Default::default())
    }

    fn record(&self, pass: &mut wgpu::RenderPass, draws: &[Draw], sheet: &Sheet, layout: UVec2) {
        draws::record(pass, draws, sheet.size.as_vec2() / layout.as_vec2(), &self.pipelines, &self.store);
    }

    fn alone(&mut self, step: Step, inputs: [&TextureView; 2], output: &TextureView) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.post.run(&self.gpu, &mut encoder, step, inputs, output);
        self.submit(encoder);
    }

    fn submit(&mut self, encoder: CommandEncoder) {
        self.last_submission = self.gpu.queue.submit([encoder.finish()]);
    }
}
