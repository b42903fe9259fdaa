//! Targa files, read the way content for Quake III expects.
//!
//! A general decoder would get two things wrong. Rows always run from the bottom up, whatever the header
//! says, and 32-bit pixels have alpha even when the header counts no alpha bits.

use glam::UVec2;

use crate::FormatError;

/// The most pixels along either side of an image.
pub const MAX_SIDE: u32 = 8192;

const HEADER_BYTES: usize = 18;
const COLOR: u8 = 2;
const GREY: u8 = 3;
const PACKED_COLOR: u8 = 10;
const SHORT: &str = "the file ends early";

/// A decoded file. It is never empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    /// Its width and height.
    pub size: UVec2,
    /// RGBA, top row first.
    pub pixels: Vec<[u8; 4]>,
}

/// Reads a `.tga` file. `file` is its name, for errors.
pub fn decode(file: &str, bytes: &[u8]) -> Result<Image, FormatError> {
    read(bytes).map_err(|cause| FormatError::new(file, cause))
}

/// An uncompressed file of `rgb`, which has its top row first.
pub fn encode(size: UVec2, rgb: &[u8]) -> Vec<u8> {
    let mut file = vec![0, 0, COLOR, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    file.extend(size.to_array().into_iter().flat_map(|side| (side as u16).to_le_bytes()));
    file.extend([24, 0]);
    let pixels = rgb.as_chunks().0.rchunks_exact(size.x as usize).flatten();
    file.extend(pixels.flat_map(|&[red, green, blue]| [blue, green, red]));
    file
}

fn read(bytes: &[u8]) -> Result<Image, String> {
    let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(SHORT)?;
    let [comment_length, has_palette, kind, .., width_low, width_high, height_low, height_high, bits, _] =
        *header;
    if has_palette != 0 || ![COLOR, GREY, PACKED_COLOR].contains(&kind) {
        return Err(format!("Targa type {kind}; only 2, 3 and 10 without a palette are supported"));
    }
    let side = |low, high| u16::from_le_bytes([low, high]).into();
    let size = UVec2::new(side(width_low, width_high), side(height_low, height_high));
    if size.min_element() == 0 || size.max_element() > MAX_SIDE {
        return Err(format!("{} by {} pixels; each side must be from 1 to {MAX_SIDE}", size.x, size.y));
    }
    let data = rest.get(comment_length.into()..).ok_or(SHORT)?;
    let (count, packed) = ((size.x * size.y) as usize, kind == PACKED_COLOR);
    let mut pixels = match bits {
        8 => read_pixels(data, count, packed, |&[grey]| [grey, grey, grey, 255]),
        24 => read_pixels(data, count, packed, |&[blue, green, red]| [red, green, blue, 255]),
        32 => read_pixels(data, count, packed, |&[blue, green, red, alpha]| [red, green, blue, alpha]),
        _ => return Err(format!("{bits} bits a pixel; only 8, 24 and 32 are supported")),
    }
    .ok_or(SHORT)?;
    let (top, bottom) = pixels.split_at_mut(count / 2);
    for (upper, lower) in top.chunks_exact_mut(size.x as usize).zip(bottom.rchunks_exact_mut(size.x as usize))
    {
        upper.swap_with_slice(lower);
    }
    Ok(Image { size, pixels })
}

fn read_pixels<const N: usize>(
    mut data: &[u8],
    count: usize,
    packed: bool,
    convert: impl Fn(&[u8; N]) -> [u8; 4],
) -> Option<Vec<[u8; 4]>> {
    if !packed {
        return Some(data.as_chunks().0.get(..count)?.iter().map(convert).collect());
    }
    // A packet takes at least two bytes and gives at most 128 pixels.
    let mut pixels = Vec::with_capacity(count.min(data.len() * 64));
    while pixels.len() < count {
        let packet = *data.split_off_first()?;
        let length = (usize::from(packet & 0x7F) + 1).min(count - pixels.len());
        if packet & 0x80 == 0 {
            pixels.extend(data.split_off(..length * N)?.as_chunks().0.iter().map(&convert));
        } else {
            pixels.extend(std::iter::repeat_n(convert(data.split_off(..N)?.first_chunk()?), length));
        }
    }
    Some(pixels)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One pixel wide and two high.
    fn targa(kind: u8, bits: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
        [&[0, 0, kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, bits, descriptor], data].concat()
    }

    #[test]
    fn a_targas_top_down_flag_and_count_of_alpha_bits_are_ignored() {
        let image = decode("a.tga", &targa(2, 32, 0x20, &[255, 0, 0, 7, 0, 0, 255, 9])).unwrap();
        assert_eq!(image.pixels, [[255, 0, 0, 9], [0, 0, 255, 7]]);
    }

    #[test]
    fn a_grey_targa_is_opaque() {
        let image = decode("a.tga", &targa(3, 8, 0, &[1, 2])).unwrap();
        assert_eq!(image.pixels, [[2, 2, 2, 255], [1, 1, 1, 255]]);
    }

    #[test]
    fn a_short_or_huge_image_is_refused_by_name() {
        let mut bytes = targa(10, 24, 0, &[0x80, 1, 2, 3]);
        assert_eq!(decode("a.tga", &bytes).unwrap_err().to_string(), "a.tga: the file ends early");
        bytes[13] = 255;
        assert!(decode("a.tga", &bytes).unwrap_err().cause().starts_with("65281 by 2 pixels"));
    }

    #[test]
    fn a_run_may_pass_the_end_of_a_packed_image() {
        let image = decode("a.tga", &targa(10, 24, 0, &[0x80, 255, 0, 0, 0x05, 0, 0, 255])).unwrap();
        assert_eq!(image.pixels, [[255, 0, 0, 255], [0, 0, 255, 255]]);
    }
}
