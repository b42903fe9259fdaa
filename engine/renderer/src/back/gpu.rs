//! Opens the graphics device and collects its errors.

use std::sync::{Arc, OnceLock, mpsc};

use wgpu::Features;

use crate::{Abilities, RenderError};

/// The longest side of a picture, whatever the device allows.
const MAX_SIDE: u32 = 16384;

/// Depth runs from 1 at the near plane to 0 at infinity, which spreads a float's precision evenly.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A window of any toolkit that gives out raw handles, such as winit.
pub trait Window: wgpu::DisplayAndWindowHandle + 'static {}

impl<W: wgpu::DisplayAndWindowHandle + 'static> Window for W {}

/// Where frames go.
#[derive(Clone)]
pub enum Target {
    /// To a window.
    Window(Arc<dyn Window>),
    /// Nowhere, unless they are captured.
    Offscreen,
}

impl Target {
    /// Frames go to `window`.
    pub fn window<W: Window>(window: Arc<W>) -> Self {
        Self::Window(window)
    }
}

/// Opens the graphics device, and says what it can do and whether it is the processor that draws.
pub fn probe() -> Result<(Abilities, bool), RenderError> {
    let (gpu, _) = Gpu::open(Target::Offscreen)?;
    let is_software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    Ok((gpu.abilities(wgpu::TextureFormat::Rgba8Unorm, false), is_software))
}

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    errors: mpsc::Receiver<String>,
    /// Why the device was lost. After that, wgpu ignores calls without a word.
    loss: Arc<OnceLock<String>>,
}

impl Gpu {
    /// The device, and the window's surface if there is a window.
    pub fn open(target: Target) -> Result<(Self, Option<wgpu::Surface<'static>>), RenderError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // The default would compile a compute shader for indirect draws, of which there are none.
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let surface = match target {
            Target::Window(window) => {
                // With no driver installed this is the first call to fail.
                Some(
                    instance
                        .create_surface(window)
                        .map_err(|error| RenderError::NoAdapter(error.to_string()))?,
                )
            }
            Target::Offscreen => None,
        };
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface.as_ref(),
            ..Default::default()
        }))
        .map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        // All of these are done without where they are missing.
        let welcome = Features::DEPTH32FLOAT_STENCIL8 | Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & welcome,
            required_limits: wgpu::Limits {
                max_buffer_size: adapter.limits().max_buffer_size,
                ..wgpu::Limits::default().using_resolution(adapter.limits())
            },
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| RenderError::Device(error.to_string()))?;

        // Without a handler wgpu panics. Only the first error matters: the rest follow from it.
        let (report, errors) = mpsc::sync_channel(1);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            drop(report.try_send(error.to_string()))
        }));
        let loss = Arc::new(OnceLock::new());
        let noted = Arc::clone(&loss);
        device.set_device_lost_callback(move |reason, cause| {
            drop(noted.set(format!("lost ({reason:?}) {cause}")))
        });
        Ok((Self { adapter, device, queue, errors, loss }, surface))
    }

    /// What can be done with pictures in the format `color`.
    pub fn abilities(&self, color: wgpu::TextureFormat, can_hurry: bool) -> Abilities {
        let features = self.device.features();
        let [color, depth, stencil] =
            [color, DEPTH_FORMAT, self.stencil_format()].map(|format| {
                match features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                    true => self.adapter.get_texture_format_features(format).flags,
                    false => format.guaranteed_format_features(features).flags,
                }
            });
        let extras = self.adapter.get_downlevel_capabilities().flags;
        let info = self.adapter.get_info();
        Abilities {
            driver: format!("{:?}, {} {}", info.backend, info.driver, info.driver_info),
            adapter: info.name,
            max_side: self.device.limits().max_texture_dimension_2d.min(MAX_SIDE),
            samples: (color & depth & stencil).supported_sample_counts(),
            max_anisotropy: if extras.contains(wgpu::DownlevelFlags::ANISOTROPIC_FILTERING) { 16 } else { 1 },
            can_hurry,
        }
    }

    /// For depth with a stencil. Where the device has no floats to go with one, it has 24 bits.
    pub fn stencil_format(&self) -> wgpu::TextureFormat {
        match self.device.features().contains(Features::DEPTH32FLOAT_STENCIL8) {
            true => wgpu::TextureFormat::Depth32FloatStencil8,
            false => wgpu::TextureFormat::Depth24PlusStencil8,
        }
    }

    /// The loss of the device, or else the first error since the last check.
    pub fn check(&self) -> Result<(), RenderError> {
        // A device that has been destroyed says so only when it is polled.
        self.device.poll(wgpu::PollType::Poll).ok();
        match self.loss.get().cloned().or_else(|| self.errors.try_recv().ok()) {
            Some(error) => Err(RenderError::Device(error.split_whitespace().collect::<Vec<_>>().join(" "))),
            None => Ok(()),
        }
    }

    /// Blocks until a submission has been carried out; with `None`, until all have.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<(), RenderError> {
        match self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None }) {
            Ok(_) => Ok(()),
            Err(error) => Err(RenderError::Device(error.to_string())),
        }
    }

    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn texture(
        &self,
        size: glam::UVec2,
        levels: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        self.any_texture(size, levels, 1, format, usage)
    }

    /// A texture that is only drawn to.
    pub fn attachment(
        &self,
        size: glam::UVec2,
        samples: u32,
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        self.any_texture(size, 1, samples, format, wgpu::TextureUsages::RENDER_ATTACHMENT)
    }

    fn any_texture(
        &self,
        size: glam::UVec2,
        levels: u32,
        samples: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }
}
