//! The draws that cover a whole picture: scaling, bloom, overbright, gamma and stereo.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::{BindingResource, BindingType, BlendFactor, TextureView};

use super::Show;
use super::gpu::Gpu;
use super::pipelines::Attachments;
use super::targets::GLOW_FORMAT;
use crate::{Display, StereoLayout};

/// Each is an entry point of `post.wgsl`, which says what it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Brights,
    Shrink,
    Spread,
    Backdrop,
    GlowingBackdrop,
    Double,
    Grade,
    Copy,
}

/// This matches `post.wgsl`, field for field.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    left_channels: Vec3,
    exponent: f32,
    right_channels: Vec3,
    gain: f32,
    greyscale: f32,
    seam: u32,
    threshold: f32,
    intensity: f32,
}

pub struct Post {
    attachments: Attachments,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    pipelines: HashMap<Step, wgpu::RenderPipeline>,
}

impl Post {
    pub fn new(gpu: &Gpu, attachments: Attachments) -> Self {
        let smooth = wgpu::FilterMode::Linear;
        let sampler =
            wgpu::SamplerDescriptor { mag_filter: smooth, min_filter: smooth, ..Default::default() };
        Self {
            attachments,
            module: gpu.device.create_shader_module(wgpu::include_wgsl!("post.wgsl")),
            layout: layout(&gpu.device),
            uniforms: gpu.buffer(size_of::<Uniforms>(), wgpu::BufferUsages::UNIFORM),
            sampler: gpu.device.create_sampler(&sampler),
            pipelines: HashMap::new(),
        }
    }

    /// Gives the numbers for all steps of one picture.
    pub fn set(&self, gpu: &Gpu, display: &Display, show: &Show) {
        let ([left_channels, right_channels], seam) = match display.stereo.map(|stereo| stereo.layout) {
            Some(StereoLayout::Anaglyph(eyes)) => (eyes.map(|eye| Vec3::from(eye.map(f32::from))), 0),
            Some(StereoLayout::SideBySide) => ([Vec3::ONE; 2], show.size.x.div_ceil(2)),
            None => ([Vec3::ONE, Vec3::ZERO], show.size.x),
        };
        let (threshold, intensity) = display.bloom.map_or((1.0, 0.0), |it| (it.threshold, it.intensity));
        let uniforms = Uniforms {
            left_channels,
            exponent: display.gamma.recip(),
            right_channels,
            gain: (1u32 << show.overbright_bits) as f32,
            greyscale: display.greyscale,
            seam,
            threshold,
            intensity,
        };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
    }

    /// Does `step` in a pass of its own.
    pub fn run(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        step: Step,
        inputs: [&TextureView; 2],
        output: &TextureView,
    ) {
        let load =
            if step.blend().is_some() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: output,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.draw(gpu, &mut pass, step, inputs);
    }

    /// Does `step` within `pass`.
    pub fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass, step: Step, inputs: [&TextureView; 2]) {
        let [first, second] = inputs.map(BindingResource::TextureView);
        let resources =
            [self.uniforms.as_entire_binding(), BindingResource::Sampler(&self.sampler), first, second];
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        pass.set_bind_group(0, &gpu.device.create_bind_group(&descriptor), &[]);
        self.cover(gpu, pass, step);
    }

    /// Makes all that `pass` has drawn twice as bright.
    pub fn double(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass) {
        self.cover(gpu, pass, Step::Double);
    }

    fn cover(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass, step: Step) {
        if !self.pipelines.contains_key(&step) {
            self.pipelines.insert(step, self.compile(&gpu.device, step));
        }
        pass.set_pipeline(&self.pipelines[&step]);
        pass.draw(0..3, 0..1);
    }

    fn compile(&self, device: &wgpu::Device, step: Step) -> wgpu::RenderPipeline {
        let Attachments { color, depth, samples } = self.attachments;
        let (entry_point, format, is_among_draws) = match step {
            Step::Brights => ("brights", GLOW_FORMAT, false),
            Step::Shrink => ("shrink", GLOW_FORMAT, false),
            Step::Spread => ("spread", GLOW_FORMAT, false),
            Step::Backdrop => ("backdrop", color, true),
            Step::GlowingBackdrop => ("glowing_backdrop", color, true),
            Step::Double => ("white", color, true),
            Step::Grade => ("grade", color, false),
            Step::Copy => ("copy", color, false),
        };
        let groups = [Some(&self.layout)];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: if step == Step::Double { &[] } else { &groups },
            ..Default::default()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: is_among_draws.then(|| wgpu::DepthStencilState {
                format: depth,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_among_draws { samples } else { 1 },
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: step.blend(), ..format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Step {
    fn blend(self) -> Option<wgpu::BlendState> {
        match self {
            Self::Spread => Some(wgpu::BlendState::ALPHA_BLENDING),
            Self::Double => {
                let (src_factor, dst_factor) = (BlendFactor::Dst, BlendFactor::One);
                let color =
                    wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
                Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::REPLACE })
            }
            _ => None,
        }
    }
}

fn layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let ty = wgpu::BufferBindingType::Uniform;
    let uniforms = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let texture = BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip([uniforms, BindingType::Sampler(wgpu::SamplerBindingType::Filtering), texture, texture])
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
