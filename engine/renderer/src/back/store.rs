//! The textures and buffers on the device.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::pipelines::Pipelines;
use crate::bitmap::Bitmap;
use crate::frame::{Bindings, Frame, MAX_UNIFORM_BYTES, Mesh, MeshId, Point, Sampling, Source, TextureId};

/// The layers of one shader can pair their animations in millions of ways, and each way is a bind group.
const KEPT_TEXTURE_GROUPS: usize = 16384;

pub struct Store {
    textures: HashMap<TextureId, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    texture_groups: HashMap<Bindings, wgpu::BindGroup>,
    meshes: HashMap<MeshId, MeshBuffers>,
    frame_mesh: MeshBuffers,
    uniforms: Buffer,
    pub uniform_group: wgpu::BindGroup,
}

impl Store {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let uniforms = Buffer::new(gpu, BufferUsages::UNIFORM, MAX_UNIFORM_BYTES);
        let samplers = [(false, false), (false, true), (true, false), (true, true)]
            .map(|(clamped, mipmapped)| Sampling { clamped, mipmapped })
            .map(|sampling| (sampling, sampler(&gpu.device, sampling)));
        Self {
            textures: HashMap::new(),
            samplers: samplers.into(),
            texture_groups: HashMap::new(),
            meshes: HashMap::new(),
            frame_mesh: MeshBuffers::new(gpu, &Mesh::default()),
            uniform_group: uniform_group(gpu, pipelines, &uniforms),
            uniforms,
        }
    }

    pub fn add_texture(&mut self, gpu: &Gpu, id: TextureId, levels: &[Bitmap]) {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let view = gpu.texture(levels[0].size, levels.len() as u32, wgpu::TextureFormat::Rgba8Unorm, usage);
        for (mip_level, Bitmap { size, pixels }) in (0..).zip(levels) {
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() },
                pixels.as_flattened(),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size.x), ..Default::default() },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        }
        self.drop_texture(id);
        self.textures.insert(id, view);
    }

    pub fn drop_texture(&mut self, id: TextureId) {
        if self.textures.remove(&id).is_some() {
            self.texture_groups.clear();
        }
    }

    pub fn add_mesh(&mut self, gpu: &Gpu, id: MeshId, mesh: &Mesh) {
        self.meshes.insert(id, MeshBuffers::new(gpu, mesh));
    }

    pub fn drop_meshes(&mut self) {
        self.meshes.clear();
    }

    /// Uploads a frame's buffers and makes the bind groups that it needs.
    pub fn stage(&mut self, gpu: &Gpu, pipelines: &Pipelines, frame: &Frame) {
        self.frame_mesh.write(gpu, &frame.mesh);
        // The binding is always as long as the longest uniforms, even at the last draw's offset.
        if self.uniforms.reserve(gpu, frame.uniforms.len() + MAX_UNIFORM_BYTES) {
            self.uniform_group = uniform_group(gpu, pipelines, &self.uniforms);
        }
        self.uniforms.write(gpu, &frame.uniforms);
        if self.texture_groups.len() > KEPT_TEXTURE_GROUPS {
            self.texture_groups.clear();
        }
        for draw in &frame.draws {
            if !self.texture_groups.contains_key(&draw.bindings) {
                let group = self.new_texture_group(gpu, pipelines, &draw.bindings);
                self.texture_groups.insert(draw.bindings, group);
            }
        }
    }

    /// A bind group of the staged frame.
    pub fn texture_group(&self, bindings: &Bindings) -> &wgpu::BindGroup {
        &self.texture_groups[bindings]
    }

    pub fn bind_geometry(&self, pass: &mut wgpu::RenderPass, source: Source) {
        let (vertices, indices, poses) = match source {
            Source::Frame => (&self.frame_mesh, &self.frame_mesh, [0, 0]),
            Source::Picked(id) => (&self.meshes[&id], &self.frame_mesh, [0, 0]),
            Source::Posed(id, poses) => (&self.meshes[&id], &self.meshes[&id], poses),
        };
        for (slot, pose) in (0..).zip(poses) {
            pass.set_vertex_buffer(slot, vertices.points.0.slice(u64::from(pose) * vertices.pose_bytes..));
        }
        pass.set_vertex_buffer(2, vertices.paints.0.slice(..));
        pass.set_index_buffer(indices.indices.0.slice(..), wgpu::IndexFormat::Uint32);
    }

    fn new_texture_group(&self, gpu: &Gpu, pipelines: &Pipelines, bindings: &Bindings) -> wgpu::BindGroup {
        let resources = bindings.iter().flatten().flat_map(|binding| {
            [
                wgpu::BindingResource::TextureView(&self.textures[&binding.texture]),
                wgpu::BindingResource::Sampler(&self.samplers[&binding.sampling]),
            ]
        });
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = &pipelines.texture_layouts[entries.len() / 2];
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

struct MeshBuffers {
    points: Buffer,
    paints: Buffer,
    indices: Buffer,
    pose_bytes: u64,
}

impl MeshBuffers {
    fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        let mut buffers = Self {
            points: Buffer::new(gpu, BufferUsages::VERTEX, size_of_val(&*mesh.points)),
            paints: Buffer::new(gpu, BufferUsages::VERTEX, size_of_val(&*mesh.paints)),
            indices: Buffer::new(gpu, BufferUsages::INDEX, size_of_val(&*mesh.indices)),
            pose_bytes: (mesh.paints.len() * size_of::<Point>()) as u64,
        };
        buffers.write(gpu, mesh);
        buffers
    }

    fn write(&mut self, gpu: &Gpu, mesh: &Mesh) {
        self.points.write(gpu, bytemuck::cast_slice(&mesh.points));
        self.paints.write(gpu, bytemuck::cast_slice(&mesh.paints));
        self.indices.write(gpu, bytemuck::cast_slice(&mesh.indices));
    }
}

/// A buffer that grows to fit.
struct Buffer(wgpu::Buffer);

impl Buffer {
    /// wgpu cannot bind an empty buffer.
    const LEAST_SIZE: usize = 64;

    fn new(gpu: &Gpu, usage: BufferUsages, size: usize) -> Self {
        Self(gpu.buffer(size.max(Self::LEAST_SIZE), usage))
    }

    /// Whether it had to be replaced.
    fn reserve(&mut self, gpu: &Gpu, size: usize) -> bool {
        let too_small = self.0.size() < size as u64;
        if too_small {
            *self = Self::new(gpu, self.0.usage(), size.next_power_of_two());
        }
        too_small
    }

    fn write(&mut self, gpu: &Gpu, bytes: &[u8]) {
        self.reserve(gpu, bytes.len());
        gpu.queue.write_buffer(&self.0, 0, bytes);
    }
}

fn uniform_group(gpu: &Gpu, pipelines: &Pipelines, uniforms: &Buffer) -> wgpu::BindGroup {
    let size = wgpu::BufferSize::new(MAX_UNIFORM_BYTES as u64);
    let resource =
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &uniforms.0, offset: 0, size });
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipelines.uniform_layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
    })
}

fn sampler(device: &wgpu::Device, sampling: Sampling) -> wgpu::Sampler {
    let edge = if sampling.clamped { wgpu::AddressMode::ClampToEdge } else { wgpu::AddressMode::Repeat };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: edge,
        address_mode_v: edge,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        // With only one level to choose from, a software rasteriser skips the choosing.
        lod_max_clamp: if sampling.mipmapped { 32.0 } else { 0.0 },
        ..Default::default()
    })
}
