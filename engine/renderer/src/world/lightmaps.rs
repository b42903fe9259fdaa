//! Packs a map's lightmaps into one texture, so that they do not split its draws.

use glam::{UVec2, Vec2};
use harena_formats::bsp::{LIGHTMAP_SIZE, Lightmap};
use rayon::prelude::*;

use crate::Settings;
use crate::bitmap::Bitmap;
use crate::frame::MAX_TEXTURE_SIZE;

const MAX_LIGHTMAPS: usize = (MAX_TEXTURE_SIZE as usize / LIGHTMAP_SIZE).pow(2);

/// A square of lightmaps, filled row by row.
#[derive(Clone, Copy)]
pub struct Atlas {
    across: usize,
}

impl Atlas {
    pub fn new(count: usize) -> Result<Self, String> {
        if count > MAX_LIGHTMAPS {
            return Err(format!("{count} lightmaps, over the limit of {MAX_LIGHTMAPS}"));
        }
        Ok(Self { across: ((count as f32).sqrt().ceil() as usize).next_power_of_two() })
    }

    /// The side of one lightmap, as a share of the atlas.
    pub fn page_size(&self) -> f32 {
        1.0 / self.across as f32
    }

    pub fn corner(&self, index: usize) -> Vec2 {
        Vec2::new((index % self.across) as f32, (index / self.across) as f32) * self.page_size()
    }

    pub fn pack(&self, lightmaps: &[Lightmap], settings: &Settings) -> Bitmap {
        let side = self.across * LIGHTMAP_SIZE;
        let mut pixels = vec![[0; 4]; side * side];
        pixels.par_chunks_mut(side).enumerate().for_each(|(y, row)| {
            let pages = lightmaps.iter().skip(y / LIGHTMAP_SIZE * self.across);
            let texels = pages
                .flat_map(|page| &page.as_chunks().0[y % LIGHTMAP_SIZE * LIGHTMAP_SIZE..][..LIGHTMAP_SIZE]);
            for (pixel, &texel) in row.iter_mut().zip(texels) {
                let [red, green, blue] = settings.map_light(texel);
                *pixel = [red, green, blue, 255];
            }
        });
        Bitmap { size: UVec2::splat(side as u32), pixels }
    }
}
