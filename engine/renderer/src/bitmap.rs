//! Image files to pixels, and their smaller levels.

pub mod tga;

use std::io::Cursor;

use glam::UVec2;
use harena_formats::FormatError;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::frame::MAX_TEXTURE_SIZE;

/// The extensions of image files, in the order in which they are tried.
pub const EXTENSIONS: [&str; 6] = ["tga", "jpg", "jpeg", "png", "pcx", "bmp"];

/// RGBA pixels, top row first. Never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bitmap {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    pub fn from_fn(size: UVec2, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        Self { size, pixels: (0..size.x * size.y).map(|at| pixel(at % size.x, at / size.x)).collect() }
    }

    /// Decodes a file in the format that its extension, in lower case, names.
    pub fn decode(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        match file.rsplit('.').next() {
            Some("tga") => tga::decode(bytes),
            Some("jpg" | "jpeg") => decode_common(bytes, ImageFormat::Jpeg),
            Some("png") => decode_common(bytes, ImageFormat::Png),
            Some("bmp") => decode_common(bytes, ImageFormat::Bmp),
            Some("pcx") => decode_pcx(bytes),
            _ => Err("not a known kind of image".to_owned()),
        }
        .map_err(|cause| FormatError::new(file, cause))
    }

    /// This image and its halvings down to one pixel, without the first `skip`.
    pub fn levels(self, skip: u32) -> Vec<Self> {
        let mut levels = vec![self];
        while let Some(last) = levels.last().filter(|last| last.size != UVec2::ONE) {
            levels.push(last.halved());
        }
        levels.drain(..(skip as usize).min(levels.len() - 1));
        levels
    }

    fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let width = self.size.x as usize;
        let row = |y: u32| &self.pixels[y.min(self.size.y - 1) as usize * width..][..width];
        let mut pixels = Vec::with_capacity((size.x * size.y) as usize);
        for y in 0..size.y {
            let (upper, lower) = (row(2 * y), row(2 * y + 1));
            if width == 1 {
                pixels.push(average([upper[0], upper[0], lower[0], lower[0]]));
            }
            let pairs = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            pixels.extend(pairs.map(|(&[a, b], &[c, d])| average([a, b, c, d])));
        }
        Self { size, pixels }
    }
}

/// Sums alternate channels side by side in one word, which the compiler turns into vector code.
fn average(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    const LANES: u32 = 0x00FF_00FF;
    let mean = |shift: u32| {
        let sum = pixels
            .iter()
            .fold(0u32, |sum, &pixel| sum.wrapping_add(u32::from_le_bytes(pixel) >> shift & LANES));
        (sum >> 2 & LANES) << shift
    };
    (mean(0) | mean(8)).to_le_bytes()
}

fn checked_size(width: u32, height: u32) -> Result<UVec2, String> {
    let size = UVec2::new(width, height);
    if size.min_element() == 0 || size.max_element() > MAX_TEXTURE_SIZE {
        return Err(format!("{width} by {height} pixels; each side must be from 1 to {MAX_TEXTURE_SIZE}"));
    }
    Ok(size)
}

fn decode_common(bytes: &[u8], format: ImageFormat) -> Result<Bitmap, String> {
    let decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(|e| e.to_string())?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width, height)?;
    let pixels = match DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())? {
        DynamicImage::ImageRgb8(rgb) => opaque(rgb.as_raw()),
        other => other.into_rgba8().as_raw().as_chunks().0.to_vec(),
    };
    Ok(Bitmap { size, pixels })
}

fn decode_pcx(bytes: &[u8]) -> Result<Bitmap, String> {
    let mut reader = pcx::Reader::from_mem(bytes).map_err(|error| error.to_string())?;
    let size = checked_size(reader.width().into(), reader.height().into())?;
    let mut rgb = vec![0; (3 * size.x * size.y) as usize];
    reader.read_rgb_pixels(&mut rgb).map_err(|error| error.to_string())?;
    Ok(Bitmap { size, pixels: opaque(&rgb) })
}

fn opaque(rgb: &[u8]) -> Vec<[u8; 4]> {
    rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect()
}
