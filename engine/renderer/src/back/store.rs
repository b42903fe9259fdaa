//! The textures and buffers on the device.

use std::collections::HashMap;

use wgpu::BufferUsages;

use super::gpu::Gpu;
use super::pipelines::Pipelines;
use super::samplers::samplers;
use super::skinner::Skinner;
use crate::bitmap::Bitmap;
use crate::display::Filter;
use crate::frame::{
    Bindings, Frame, MAX_UNIFORM_BYTES, Mesh, MeshId, Point, Sampling, Source, Stance, Stored, TextureId,
    Upload,
};

/// The layers of one shader can pair their animations in millions of ways, and each way is a bind group.
const KEPT_TEXTURE_GROUPS: usize = 16384;

pub struct Store {
    textures: HashMap<TextureId, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    texture_groups: HashMap<Bindings, wgpu::BindGroup>,
    meshes: HashMap<MeshId, MeshBuffers>,
    frame_mesh: MeshBuffers,
    /// Made when the first skeletal model is loaded.
    skinner: Option<Skinner>,
    uniforms: Buffer,
    pub uniform_group: wgpu::BindGroup,
}

impl Store {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines, filter: Filter) -> Self {
        let uniforms = Buffer::new(gpu, BufferUsages::UNIFORM, MAX_UNIFORM_BYTES);
        Self {
            textures: HashMap::new(),
            samplers: samplers(&gpu.device, filter),
            texture_groups: HashMap::new(),
            meshes: HashMap::new(),
            frame_mesh: MeshBuffers::new(gpu, &Mesh::default()),
            skinner: None,
            uniform_group: uniform_group(gpu, pipelines, &uniforms),
            uniforms,
        }
    }

    pub fn apply(&mut self, gpu: &Gpu, upload: Upload) {
        match upload {
            Upload::Texture(id, levels) => self.add_texture(gpu, id, &levels),
            Upload::DropTexture(id) => self.drop_texture(id),
            Upload::Mesh(id, mesh) => self.add_mesh(gpu, id, &mesh),
            Upload::Reset => self.meshes.clear(),
            Upload::Pipeline(..) => {}
        }
    }

    pub fn set_filter(&mut self, gpu: &Gpu, filter: Filter) {
        self.samplers = samplers(&gpu.device, filter);
        self.texture_groups.clear();
    }

    fn add_texture(&mut self, gpu: &Gpu, id: TextureId, levels: &[Bitmap]) {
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

    fn drop_texture(&mut self, id: TextureId) {
        if self.textures.remove(&id).is_some() {
            self.texture_groups.clear();
        }
    }

    fn add_mesh(&mut self, gpu: &Gpu, id: MeshId, mesh: &Mesh) {
        let mut buffers = MeshBuffers::new(gpu, mesh);
        if !mesh.weights.is_empty() {
            let mut weights = Buffer::new(gpu, BufferUsages::STORAGE, size_of_val(&*mesh.weights));
            weights.write(gpu, bytemuck::cast_slice(&mesh.weights));
            let skinner = self.skinner.get_or_insert_with(|| Skinner::new(gpu));
            buffers.skin = Some(skinner.mesh_group(gpu, &buffers.points, &weights));
        }
        self.meshes.insert(id, buffers);
    }

    /// Uploads a frame's buffers and makes the bind groups that it needs.
    pub fn stage(&mut self, gpu: &Gpu, pipelines: &Pipelines, frame: &Frame) {
        self.frame_mesh.write(gpu, &frame.mesh);
        if let Some(skinner) = &mut self.skinner {
            skinner.run(gpu, frame, |id| self.meshes[&id].skin.as_ref());
        }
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
        let (vertices, indices, stance) = match source {
            Source::Frame => (&self.frame_mesh, &self.frame_mesh, Stance::Between([0, 0])),
            Source::Picked(Stored { mesh, stance }) => (&self.meshes[&mesh], &self.frame_mesh, stance),
            Source::Whole(Stored { mesh, stance }) => (&self.meshes[&mesh], &self.meshes[&mesh], stance),
        };
        let (points, starts) = match stance {
            Stance::Between(poses) => {
                (&vertices.points, poses.map(|pose| u64::from(pose) * vertices.pose_bytes))
            }
            Stance::Skinned(first) => {
                let skinner = self.skinner.as_ref().expect("only a mesh with weights is skinned");
                (&skinner.moved, [u64::from(first) * size_of::<Point>() as u64; 2])
            }
        };
        for (slot, start) in (0..).zip(starts) {
            pass.set_vertex_buffer(slot, points.0.slice(start..));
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
    /// For a mesh with weights.
    skin: Option<wgpu::BindGroup>,
}

impl MeshBuffers {
    fn new(gpu: &Gpu, mesh: &Mesh) -> Self {
        let skinned = if mesh.weights.is_empty() { BufferUsages::empty() } else { BufferUsages::STORAGE };
        let mut buffers = Self {
            points: Buffer::new(gpu, BufferUsages::VERTEX | skinned, size_of_val(&*mesh.points)),
            paints: Buffer::new(gpu, BufferUsages::VERTEX, size_of_val(&*mesh.paints)),
            indices: Buffer::new(gpu, BufferUsages::INDEX, size_of_val(&*mesh.indices)),
            pose_bytes: (mesh.paints.len() * size_of::<Point>()) as u64,
            skin: None,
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
pub struct Buffer(pub wgpu::Buffer);

impl Buffer {
    /// wgpu cannot bind an empty buffer.
    const LEAST_SIZE: usize = 64;

    pub fn new(gpu: &Gpu, usage: BufferUsages, size: usize) -> Self {
        Self(gpu.buffer(size.max(Self::LEAST_SIZE), usage))
    }

    /// Whether it had to be replaced.
    pub fn reserve(&mut self, gpu: &Gpu, size: usize) -> bool {
        let too_small = self.0.size() < size as u64;
        if too_small {
            *self = Self::new(gpu, self.0.usage(), size.next_power_of_two());
        }
        too_small
    }

    pub fn write(&mut self, gpu: &Gpu, bytes: &[u8]) {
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
