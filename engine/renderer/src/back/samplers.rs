//! The ways in which textures are read.

use std::collections::HashMap;

use wgpu::{AddressMode, FilterMode, MipmapFilterMode};

use crate::display::{Filter, Mipmaps};
use crate::frame::Sampling;

/// A sampler for each [`Sampling`]. Images with no smaller levels, such as lightmaps and menus, are always
/// read smoothly.
pub fn samplers(device: &wgpu::Device, filter: Filter) -> HashMap<Sampling, wgpu::Sampler> {
    let plain = Filter { smooth: true, mipmaps: Mipmaps::Unused, anisotropy: 1 };
    [(false, false), (false, true), (true, false), (true, true)]
        .map(|(clamped, mipmapped)| {
            let sampler = sampler(device, clamped, if mipmapped { filter } else { plain });
            (Sampling { clamped, mipmapped }, sampler)
        })
        .into()
}

fn sampler(device: &wgpu::Device, clamped: bool, filter: Filter) -> wgpu::Sampler {
    let edge = if clamped { AddressMode::ClampToEdge } else { AddressMode::Repeat };
    let texels = if filter.smooth { FilterMode::Linear } else { FilterMode::Nearest };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: edge,
        address_mode_v: edge,
        mag_filter: texels,
        min_filter: texels,
        mipmap_filter: match filter.mipmaps {
            Mipmaps::Nearest => MipmapFilterMode::Nearest,
            Mipmaps::Unused | Mipmaps::Blended => MipmapFilterMode::Linear,
        },
        // With only one level to choose from, a software rasteriser skips the choosing.
        lod_max_clamp: if filter.mipmaps == Mipmaps::Unused { 0.0 } else { 32.0 },
        anisotropy_clamp: filter.anisotropy,
        ..Default::default()
    })
}
