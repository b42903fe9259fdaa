//! Compiles pipelines and keeps them.

use std::collections::{HashMap, HashSet};

use harena_formats::shader::{Blend, DepthTest, Factor, MAX_STAGES, Sides};
use rayon::prelude::*;

use super::wgsl;
use crate::frame::{MAX_UNIFORM_BYTES, Paint, Pipeline, Point, Role};

/// The front end adds the constant part.
const POLYGON_OFFSET: wgpu::DepthBiasState =
    wgpu::DepthBiasState { constant: 0, slope_scale: 1.0, clamp: 0.0 };

const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 3] = [
    vertex_buffer::<Point>(&wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm8x4]),
    vertex_buffer::<Point>(&wgpu::vertex_attr_array![2 => Float32x3, 3 => Snorm8x4]),
    vertex_buffer::<Paint>(
        &wgpu::vertex_attr_array![4 => Float32x2, 5 => Float32x2, 6 => Float32x2, 7 => Unorm8x4],
    ),
];

/// What every pipeline draws to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Attachments {
    pub color: wgpu::TextureFormat,
    /// With a stencil, once shadows have needed one.
    pub depth: wgpu::TextureFormat,
    pub samples: u32,
}

pub struct Pipelines {
    attachments: Attachments,
    pub uniform_layout: wgpu::BindGroupLayout,
    /// By the number of textures.
    pub texture_layouts: Vec<wgpu::BindGroupLayout>,
    compiled: HashMap<Pipeline, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, attachments: Attachments) -> Self {
        let uniform_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: true,
                    min_binding_size: wgpu::BufferSize::new(MAX_UNIFORM_BYTES as u64),
                },
                count: None,
            }],
        });
        let texture_layouts = (0..=MAX_STAGES as u32).map(|count| texture_layout(device, count)).collect();
        Self { attachments, uniform_layout, texture_layouts, compiled: HashMap::new() }
    }

    /// Compiles those of `wanted` that are new, on all cores.
    pub fn prepare(&mut self, device: &wgpu::Device, wanted: impl Iterator<Item = Pipeline>) {
        let new: HashSet<Pipeline> = wanted.filter(|key| !self.compiled.contains_key(key)).collect();
        if !new.is_empty() {
            let compiled: Vec<_> = new.into_par_iter().map(|key| (key, self.compile(device, key))).collect();
            self.compiled.extend(compiled);
        }
    }

    pub fn clear(&mut self) {
        self.compiled.clear();
    }

    /// Makes the pipelines draw to other `attachments`, for which they must be prepared anew.
    pub fn retarget(&mut self, attachments: Attachments) {
        self.attachments = attachments;
        self.clear();
    }

    /// A pipeline that has been prepared.
    pub fn get(&self, key: &Pipeline) -> &wgpu::RenderPipeline {
        &self.compiled[key]
    }

    fn compile(&self, device: &wgpu::Device, key: Pipeline) -> wgpu::RenderPipeline {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(wgsl::source(key.code).into()),
        });
        let textures = &self.texture_layouts[key.code.program.texture_count()];
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&self.uniform_layout), Some(textures)],
            immediate_size: 0,
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &VERTEX_BUFFERS,
            },
            primitive: primitive_state(key),
            depth_stencil: Some(depth_state(key, self.attachments.depth)),
            multisample: wgpu::MultisampleState { count: self.attachments.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(color_state(key.blend, self.attachments.color))],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

const fn vertex_buffer<T>(attributes: &[wgpu::VertexAttribute]) -> Option<wgpu::VertexBufferLayout<'_>> {
    let array_stride = size_of::<T>() as u64;
    Some(wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Vertex, attributes })
}

fn texture_layout(device: &wgpu::Device, count: u32) -> wgpu::BindGroupLayout {
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: true },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
    let entries: Vec<_> = (0..2 * count)
        .zip([texture, sampler].into_iter().cycle())
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn primitive_state(key: Pipeline) -> wgpu::PrimitiveState {
    let topology = match key.role {
        Role::Lines => wgpu::PrimitiveTopology::LineList,
        _ => wgpu::PrimitiveTopology::TriangleList,
    };
    let cull_mode = match key.sides {
        Sides::Front => Some(wgpu::Face::Back),
        Sides::Back => Some(wgpu::Face::Front),
        Sides::Both => None,
    };
    wgpu::PrimitiveState { topology, front_face: wgpu::FrontFace::Cw, cull_mode, ..Default::default() }
}

fn depth_state(key: Pipeline, format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(key.depth_write),
        depth_compare: Some(match key.depth_test {
            DepthTest::NotFurther => wgpu::CompareFunction::GreaterEqual,
            DepthTest::Equal => wgpu::CompareFunction::Equal,
            DepthTest::Always => wgpu::CompareFunction::Always,
        }),
        stencil: if format.has_stencil_aspect() { stencil_state(key.role) } else { Default::default() },
        bias: if key.polygon_offset { POLYGON_OFFSET } else { Default::default() },
    }
}

fn stencil_state(role: Role) -> wgpu::StencilState {
    use wgpu::{StencilFaceState as Face, StencilOperation as Operation};
    let [front, back] = match role {
        Role::Plain | Role::Lines => return Default::default(),
        Role::Volume => [Operation::DecrementWrap, Operation::IncrementWrap]
            .map(|depth_fail_op| Face { depth_fail_op, ..Face::IGNORE }),
        Role::Shade => {
            [Face { compare: wgpu::CompareFunction::NotEqual, pass_op: Operation::Zero, ..Face::IGNORE }; 2]
        }
    };
    wgpu::StencilState { front, back, read_mask: 0xff, write_mask: 0xff }
}

fn color_state(blend: Blend, format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    match blend == Pipeline::DEPTH.blend {
        true => wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..format.into() },
        false => wgpu::ColorTargetState { blend: blend_state(blend), ..format.into() },
    }
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let factor = |factor| match factor {
        Factor::Zero => wgpu::BlendFactor::Zero,
        Factor::One => wgpu::BlendFactor::One,
        Factor::StageAlpha => wgpu::BlendFactor::SrcAlpha,
        Factor::OneMinusStageAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        Factor::StageColor => wgpu::BlendFactor::Src,
        Factor::OneMinusStageColor => wgpu::BlendFactor::OneMinusSrc,
        Factor::ScreenColor => wgpu::BlendFactor::Dst,
        Factor::OneMinusScreenColor => wgpu::BlendFactor::OneMinusDst,
    };
    let color = wgpu::BlendComponent {
        src_factor: factor(blend.source),
        dst_factor: factor(blend.destination),
        operation: wgpu::BlendOperation::Add,
    };
    // Some compositors show the desktop through a window's alpha, so it stays at 1.
    let alpha = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Zero,
        dst_factor: wgpu::BlendFactor::One,
        ..color
    };
    (blend != Blend::REPLACE).then_some(wgpu::BlendState { color, alpha })
}
