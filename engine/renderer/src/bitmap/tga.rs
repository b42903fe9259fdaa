//! Targa files, read the way content for Quake III expects.
//!
//! A general decoder would get two things wrong. Rows always run from the bottom up, whatever the header
//! says, and 32-bit pixels have alpha even when the header counts no alpha bits.

use glam::UVec2;

use super::{Bitmap, checked_size};

const HEADER_BYTES: usize = 18;
const COLOR: u8 = 2;
const GREY: u8 = 3;
const PACKED_COLOR: u8 = 10;
const SHORT: &str = "the file ends early";

pub fn decode(bytes: &[u8]) -> Result<Bitmap, String> {
    let (header, rest) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(SHORT)?;
    let [comment_length, has_palette, kind, .., width_low, width_high, height_low, height_high, bits, _] =
        *header;
    if has_palette != 0 || ![COLOR, GREY, PACKED_COLOR].contains(&kind) {
        return Err(format!("Targa type {kind}; only 2, 3 and 10 without a palette are supported"));
    }
    let side = |low, high| u16::from_le_bytes([low, high]).into();
    let size = checked_size(side(width_low, width_high), side(height_low, height_high))?;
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
    Ok(Bitmap { size, pixels })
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
