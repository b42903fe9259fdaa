//! Image files to pixels, and their smaller levels.

use std::io::Cursor;

use glam::UVec2;
use harena_formats::{FormatError, tga};
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use crate::frame::MAX_TEXTURE_SIZE;

const _: () = assert!(tga::MAX_SIDE <= MAX_TEXTURE_SIZE);

/// The extensions of image files, in the order in which they are tried.
pub const EXTENSIONS: [&str; 6] = ["tga", "jpg", "jpeg", "png", "pcx", "bmp"];

/// How files start, which counts for more than their names. No Targa starts so: its second byte is 0 or 1.
const MARKS: [(&[u8], &str); 4] =
    [(b"\xFF\xD8\xFF", "jpg"), (b"\x89PNG", "png"), (b"BM", "bmp"), (b"\x0A\x05", "pcx")];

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

    /// Decodes a file by how it starts or, as a Targa has no mark, by its extension in lower case.
    pub fn decode(file: &str, bytes: &[u8]) -> Result<Self, FormatError> {
        let marked = MARKS.iter().find(|(mark, _)| bytes.starts_with(mark));
        let extension = marked.map(|&(_, extension)| extension).or(file.rsplit('.').next());
        if extension == Some("tga") {
            return tga::decode(file, bytes).map(|tga::Image { size, pixels }| Self { size, pixels });
        }
        // The other decoders are not ours to vouch for, and the bytes may come from any server.
        std::panic::catch_unwind(|| match extension {
            Some("jpg" | "jpeg") => decode_common(bytes, ImageFormat::Jpeg),
            Some("png") => decode_common(bytes, ImageFormat::Png),
            Some("bmp") => decode_common(bytes, ImageFormat::Bmp),
            Some("pcx") => decode_pcx(bytes),
            _ => Err("not a known kind of image".to_owned()),
        })
        .unwrap_or_else(|_| Err("the file is damaged".to_owned()))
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

    /// This image stretched or squeezed to `size`.
    pub fn resized(self, size: UVec2) -> Self {
        if size == self.size {
            return self;
        }
        let image = RgbaImage::from_raw(self.size.x, self.size.y, self.pixels.into_flattened());
        let image =
            imageops::resize(&image.expect("it has its pixels"), size.x, size.y, FilterType::Triangle);
        Self { size, pixels: image.as_raw().as_chunks().0.to_vec() }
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::{Picture, PictureFormat};

    const RED: [u8; 4] = [255, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 255, 255];

    /// Red over blue, in each format.
    fn samples() -> Vec<(&'static str, Vec<u8>)> {
        let rgb = [255, 0, 0, 0, 0, 255];
        let encode = |format| Picture::new(UVec2::new(1, 2), rgb.to_vec()).encode(format).unwrap();
        let (mut bmp, mut pcx) = (Vec::new(), Vec::new());
        image::codecs::bmp::BmpEncoder::new(&mut bmp)
            .encode(&rgb, 1, 2, image::ExtendedColorType::Rgb8)
            .unwrap();
        let mut writer = pcx::WriterRgb::new(&mut pcx, (1, 2), (72, 72)).unwrap();
        rgb.chunks(3).for_each(|row| writer.write_row(row).unwrap());
        writer.finish().unwrap();
        vec![
            ("a.tga", encode(PictureFormat::Tga)),
            ("a.png", encode(PictureFormat::Png)),
            ("a.jpg", encode(PictureFormat::Jpeg)),
            ("a.bmp", bmp),
            ("a.pcx", pcx),
        ]
    }

    #[test]
    fn every_format_gives_the_top_row_first() {
        for (file, bytes) in samples() {
            let pixels = Bitmap::decode(file, &bytes).unwrap().pixels;
            let near = |(a, b): (&u8, &u8)| a.abs_diff(*b) < 16;
            assert!(
                pixels.as_flattened().iter().zip([RED, BLUE].as_flattened()).all(near),
                "{file}: {pixels:?}"
            );
        }
    }

    #[test]
    fn levels_of_any_size_halve_down_to_one_pixel() {
        let bitmap = Bitmap::from_fn(UVec2::new(3, 10), |_, y| if y % 2 == 0 { RED } else { BLUE });
        let sizes = |skip| {
            bitmap.clone().levels(skip).iter().map(|level| level.size.into()).collect::<Vec<(u32, u32)>>()
        };
        assert_eq!(sizes(0), [(3, 10), (1, 5), (1, 2), (1, 1)]);
        assert_eq!(sizes(9), [(1, 1)]);
        assert_eq!(bitmap.clone().levels(2)[0].pixels, [[127, 0, 127, 255]; 2]);
    }

    proptest! {
        #![proptest_config(Config {
            cases: 1024,
            rng_seed: RngSeed::Fixed(3),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn a_damaged_image_is_refused_or_whole(
            (file, mut bytes) in prop::sample::select(samples()),
            changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..3),
        ) {
            changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
            if let Ok(Bitmap { size, pixels }) = Bitmap::decode(file, &bytes) {
                prop_assert_eq!(pixels.len(), size.element_product() as usize);
            }
        }
    }
}
