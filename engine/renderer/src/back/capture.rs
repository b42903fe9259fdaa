//! Reads a finished picture back from the device.

use glam::UVec2;

use super::gpu::Gpu;
use crate::{Picture, RenderError};

/// `texture` is 8-bit RGBA or BGRA.
pub fn read(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Picture, RenderError> {
    let size = UVec2::new(texture.width(), texture.height());
    let stride = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.buffer((stride * size.y) as usize, wgpu::BufferUsages::MAP_READ);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows when the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait(None)?;
    gpu.check()?;

    let bytes = buffer.get_mapped_range(..).map_err(|error| RenderError::Device(error.to_string()))?;
    let blue_first = texture.format() == wgpu::TextureFormat::Bgra8Unorm;
    let rgb: Vec<[u8; 3]> = bytes
        .chunks_exact(stride as usize)
        .flat_map(|row| &row.as_chunks().0[..size.x as usize])
        .map(|&[a, green, b, _]| if blue_first { [b, green, a] } else { [a, green, b] })
        .collect();
    Ok(Picture::new(size, rgb.into_flattened()))
}
