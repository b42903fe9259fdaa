//! Targa files, read the way content for Quake III expects.
//!
//! A general decoder would get two things wrong. Rows always run from the bottom up, whatever the header
//! says, and 32-bit pixels have alpha even when the header counts no alpha bits.

use glam::UVec2;

use crate::FormatError;

/// The most pixels along either side of an image.
pub const MAX_SIDE: u32 = 8192;

const HEADER_BYTES: usize = 18;
const INDEXED: u8 = 1;
const COLOR: u8 = 2;
const GREY: u8 = 3;
/// Added to one of those kinds if runs of like pixels are stored once.
const PACKED: u8 = 8;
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
    let [comment_length, has_palette, kind, .., palette_bits, _, _, _, _, _, _, _, _, bits, _] = *header;
    let short = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    if ![INDEXED, COLOR, GREY].contains(&(kind & !PACKED)) {
        return Err(format!("Targa type {kind}; only 1, 2, 3, 9, 10 and 11 are supported"));
    }
    let size = UVec2::new(short(12).into(), short(14).into());
    if size.min_element() == 0 || size.max_element() > MAX_SIDE {
        return Err(format!("{} by {} pixels; each side must be from 1 to {MAX_SIDE}", size.x, size.y));
    }
    // Any kind may have a palette, which only the indexed one uses.
    let entries = if has_palette == 0 { 0 } else { usize::from(short(5)) };
    let palette_bytes = entries * usize::from(palette_bits.div_ceil(8));
    let rest = rest.get(comment_length.into()..).ok_or(SHORT)?;
    let (palette, data) = rest.split_at_checked(palette_bytes).ok_or(SHORT)?;
    let (count, packed) = ((size.x * size.y) as usize, kind & PACKED != 0);
    let mut pixels = match (kind & !PACKED, bits) {
        (INDEXED, 8) => {
            let (colors, first) =
                (read_colors(palette, entries, false, palette_bits)?, usize::from(short(3)));
            let look_up = |&[index]: &[u8; 1]| colors.get(usize::from(index).wrapping_sub(first)).copied();
            read_pixels(data, count, packed, |index| look_up(index).unwrap_or([0, 0, 0, 255])).ok_or(SHORT)?
        }
        (INDEXED, _) => return Err(format!("{bits} bits an index; only 8 are supported")),
        (GREY, 16) => {
            read_pixels(data, count, packed, |&[grey, alpha]| [grey, grey, grey, alpha]).ok_or(SHORT)?
        }
        _ => read_colors(data, count, packed, bits)?,
    };
    let (top, bottom) = pixels.split_at_mut(count / 2);
    for (upper, lower) in top.chunks_exact_mut(size.x as usize).zip(bottom.rchunks_exact_mut(size.x as usize))
    {
        upper.swap_with_slice(lower);
    }
    Ok(Image { size, pixels })
}

fn read_colors(data: &[u8], count: usize, packed: bool, bits: u8) -> Result<Vec<[u8; 4]>, String> {
    // Tools disagree on what the sixteenth bit means, so it is not taken for alpha.
    let widen = |&bytes: &[u8; 2]| {
        let channel = |shift: u16| ((u16::from_le_bytes(bytes) >> shift & 31) * 255 / 31) as u8;
        [channel(10), channel(5), channel(0), 255]
    };
    let pixels = match bits {
        8 => read_pixels(data, count, packed, |&[grey]| [grey, grey, grey, 255]),
        15 | 16 => read_pixels(data, count, packed, widen),
        24 => read_pixels(data, count, packed, |&[blue, green, red]| [red, green, blue, 255]),
        32 => read_pixels(data, count, packed, |&[blue, green, red, alpha]| [red, green, blue, alpha]),
        _ => return Err(format!("{bits} bits a colour; only 8, 15, 16, 24 and 32 are supported")),
    };
    pixels.ok_or_else(|| SHORT.to_owned())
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
    fn palettes_sixteen_bits_and_packed_grey_are_read() {
        let pixels = |bytes: &[u8]| decode("a.tga", bytes).unwrap().pixels;
        assert_eq!(pixels(&targa(2, 16, 0, &[0x1F, 0, 0, 0x7C])), [[255, 0, 0, 255], [0, 0, 255, 255]]);
        assert_eq!(pixels(&targa(11, 16, 0, &[0x81, 5, 9])), [[5, 5, 5, 9]; 2]);
        // One colour, whose index is 7.
        let with_palette = |kind, bits, data: &[u8]| {
            let mut bytes = targa(kind, bits, 0, &[&[1, 2, 3], data].concat());
            bytes[1..8].copy_from_slice(&[1, kind, 7, 0, 1, 0, 24]);
            pixels(&bytes)
        };
        assert_eq!(with_palette(1, 8, &[6, 7]), [[3, 2, 1, 255], [0, 0, 0, 255]]);
        assert_eq!(with_palette(9, 8, &[0x81, 7]), [[3, 2, 1, 255]; 2]);
        assert_eq!(with_palette(10, 24, &[0x81, 4, 5, 6]), [[6, 5, 4, 255]; 2]);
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
