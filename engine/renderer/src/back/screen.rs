//! The window's surface.

use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use super::gpu::Gpu;
use crate::RenderError;

pub struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    can_hurry: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, surface: wgpu::Surface<'static>) -> Result<Self, RenderError> {
        let unusable = || RenderError::Surface("it offers no 8-bit colour format".to_owned());
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        let wgpu::SurfaceCapabilities { formats: offered, present_modes, .. } =
            surface.get_capabilities(&gpu.adapter);
        let usable = [
            TextureFormat::Bgra8Unorm,
            TextureFormat::Rgba8Unorm,
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
        ];
        config.format = usable.into_iter().find(|format| offered.contains(format)).ok_or_else(unusable)?;
        config.view_formats = vec![config.format.remove_srgb_suffix()];
        let can_hurry =
            present_modes.iter().any(|mode| matches!(mode, PresentMode::Immediate | PresentMode::Mailbox));
        Ok(Self { surface, config, configured: false, can_hurry })
    }

    /// Whether frames can be shown without waiting for the display.
    pub fn can_hurry(&self) -> bool {
        self.can_hurry
    }

    /// The format to draw in. It is never sRGB, as the content was made for blending in gamma space.
    pub fn format(&self) -> TextureFormat {
        self.config.format.remove_srgb_suffix()
    }

    /// The texture to present and the view to draw to, or `None` while the window cannot show one.
    pub fn acquire(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        vsync: bool,
    ) -> Result<Option<(wgpu::SurfaceTexture, wgpu::TextureView)>, RenderError> {
        let mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        // Frames that queue for the display are lag.
        self.config.desired_maximum_frame_latency = if vsync { 1 } else { 2 };
        let wanted = (size.x, size.y, mode);
        if !self.configured || wanted != (self.config.width, self.config.height, self.config.present_mode) {
            (self.config.width, self.config.height, self.config.present_mode) = wanted;
            self.configure(gpu)?;
        }
        let mut current = self.surface.get_current_texture();
        if matches!(current, CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost) {
            self.configure(gpu)?;
            current = self.surface.get_current_texture();
        }
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
                let view = wgpu::TextureViewDescriptor { format: Some(self.format()), ..Default::default() };
                let view = texture.texture.create_view(&view);
                Ok(Some((texture, view)))
            }
            CurrentSurfaceTexture::Timeout
            | CurrentSurfaceTexture::Occluded
            | CurrentSurfaceTexture::Outdated => Ok(None),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                gpu.check().and(Err(RenderError::Surface("its surface was lost".to_owned())))
            }
        }
    }

    fn configure(&mut self, gpu: &Gpu) -> Result<(), RenderError> {
        self.surface.configure(&gpu.device, &self.config);
        let outcome = gpu.check();
        self.configured = outcome.is_ok();
        outcome
    }
}
