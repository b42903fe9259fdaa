//! The picture of 16 by 16 characters that the console is written in.

use std::sync::atomic::AtomicUsize;

use glam::UVec2;
use harena_formats::FormatError;
use harena_scene::{ShaderId, ShaderUse};

use crate::bitmap::Bitmap;
use crate::{AssetError, Renderer};

const CELLS: u32 = 16;

impl Renderer {
    /// Loads a shader of 16 by 16 characters, but refuses an image in which they could not be told apart.
    pub fn register_charset(&mut self, name: &str) -> Result<ShaderId, AssetError> {
        let id = self.register_shader(name, ShaderUse::Sharp)?;
        match self.assets.materials.read_image(name, &AtomicUsize::new(0)) {
            Ok(image) if !is_legible(&image) => Err(FormatError::new(name, "it shows no letters").into()),
            // If there is none by that name, a script has chosen another.
            _ => Ok(id),
        }
    }
}

/// In any typeface, every letter has more ink than a full stop.
fn is_legible(image: &Bitmap) -> bool {
    let full_stop = ink(image, b'.');
    (b'a'..=b'z').all(|letter| ink(image, letter) > full_stop)
}

fn ink(image: &Bitmap, character: u8) -> u64 {
    let cell = image.size / CELLS;
    let corner = UVec2::new(u32::from(character) % CELLS, u32::from(character) / CELLS) * cell;
    let rows = image.pixels.chunks(image.size.x as usize).skip(corner.y as usize).take(cell.y as usize);
    rows.flat_map(|row| &row[corner.x as usize..][..cell.x as usize])
        .map(|&[red, green, blue, alpha]| u64::from(red.max(green).max(blue)) * u64::from(alpha))
        .sum()
}
