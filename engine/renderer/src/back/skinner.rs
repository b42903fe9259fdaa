//! Moves the vertices of skeletal models, in a compute pass before the frame is drawn.
//!
//! What comes out looks like any other pose, so no shader needs a second pipeline for such models, and
//! one with many passes is skinned once.

use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::store::Buffer;
use crate::frame::{Frame, MeshId, Point, UNIFORM_ALIGNMENT};

/// As in `skin.wgsl`.
const WORKGROUP_SIZE: u32 = 64;
const JOB_BYTES: u64 = 16;

pub struct Skinner {
    pipeline: wgpu::ComputePipeline,
    frame_layout: wgpu::BindGroupLayout,
    mesh_layout: wgpu::BindGroupLayout,
    jobs: Buffer,
    joints: Buffer,
    /// The points of all the frame's skinnings.
    pub moved: Buffer,
}

impl Skinner {
    pub fn new(gpu: &Gpu) -> Self {
        let storage = |read_only| wgpu::BufferBindingType::Storage { read_only };
        let frame_layout = layout(gpu, &[wgpu::BufferBindingType::Uniform, storage(true), storage(false)]);
        let mesh_layout = layout(gpu, &[storage(true); 2]);
        let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&frame_layout), Some(&mesh_layout)],
                immediate_size: 0,
            })),
            module: &gpu.device.create_shader_module(wgpu::include_wgsl!("skin.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        Self {
            pipeline,
            frame_layout,
            mesh_layout,
            jobs: Buffer::new(gpu, BufferUsages::UNIFORM, 0),
            joints: Buffer::new(gpu, BufferUsages::STORAGE, 0),
            moved: Buffer::new(gpu, BufferUsages::STORAGE | BufferUsages::VERTEX, 0),
        }
    }

    /// What the pass reads of one mesh.
    pub fn mesh_group(&self, gpu: &Gpu, points: &Buffer, weights: &Buffer) -> wgpu::BindGroup {
        group(gpu, &self.mesh_layout, [points.0.as_entire_binding(), weights.0.as_entire_binding()])
    }

    /// Submits the frame's skinnings. `meshes` gives what [`Self::mesh_group`] made.
    pub fn run<'m>(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        meshes: impl Fn(MeshId) -> Option<&'m wgpu::BindGroup>,
    ) {
        let Some(last) = frame.skinnings.last() else { return };
        let mut jobs = vec![[0u32; UNIFORM_ALIGNMENT / 4]; frame.skinnings.len()];
        for (job, skinning) in jobs.iter_mut().zip(&frame.skinnings) {
            job[..3].copy_from_slice(&[
                skinning.first_joint,
                skinning.points.start,
                skinning.points.len() as u32,
            ]);
        }
        self.jobs.write(gpu, bytemuck::cast_slice(jobs.as_flattened()));
        self.joints.write(gpu, bytemuck::cast_slice(&frame.joints));
        self.moved.reserve(gpu, (last.points.end as usize + 1) * size_of::<Point>());
        let job =
            wgpu::BufferBinding { buffer: &self.jobs.0, offset: 0, size: wgpu::BufferSize::new(JOB_BYTES) };
        let buffers = [
            wgpu::BindingResource::Buffer(job),
            self.joints.0.as_entire_binding(),
            self.moved.0.as_entire_binding(),
        ];
        let shared = group(gpu, &self.frame_layout, buffers);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        for (offset, skinning) in (0..).step_by(UNIFORM_ALIGNMENT).zip(&frame.skinnings) {
            pass.set_bind_group(0, &shared, &[offset]);
            pass.set_bind_group(1, meshes(skinning.mesh), &[]);
            pass.dispatch_workgroups((skinning.points.len() as u32).div_ceil(WORKGROUP_SIZE), 1, 1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

fn layout(gpu: &Gpu, buffers: &[wgpu::BufferBindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == wgpu::BufferBindingType::Uniform,
            min_binding_size: None,
        },
        count: None,
    };
    let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn group<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
