//! Screenshots.

use glam::UVec2;
use harena_formats::tga;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::RenderError;

const JPEG_QUALITY: u8 = 90;

/// A frame as the display shows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    size: UVec2,
    rgb: Vec<u8>,
}

/// The file formats for a [`Picture`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PictureFormat {
    /// Uncompressed and bottom row first, as Quake III reads and writes it.
    Tga,
    /// JPEG.
    Jpeg,
    /// PNG.
    Png,
}

impl Picture {
    pub(crate) fn new(size: UVec2, rgb: Vec<u8>) -> Self {
        Self { size, rgb }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Three bytes for each pixel, top row first.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// The contents of an image file.
    pub fn encode(&self, format: PictureFormat) -> Result<Vec<u8>, RenderError> {
        let UVec2 { x: width, y: height } = self.size;
        let color = ExtendedColorType::Rgb8;
        let mut file = Vec::new();
        match format {
            PictureFormat::Tga => return Ok(tga::encode(self.size, &self.rgb)),
            PictureFormat::Jpeg => JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY)
                .write_image(&self.rgb, width, height, color),
            PictureFormat::Png => PngEncoder::new(&mut file).write_image(&self.rgb, width, height, color),
        }
        .map_err(|error| RenderError::Encode(error.to_string()))?;
        Ok(file)
    }
}
