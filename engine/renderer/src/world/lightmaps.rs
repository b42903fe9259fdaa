//! Packs a map's lightmaps into one texture, so that they do not split its draws.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{UVec2, Vec2};
use harena_formats::bsp::{self, Bsp, LIGHTMAP_SIZE, Lighting};
use rayon::prelude::*;

use crate::assets::{Effort, LIGHTMAPS, Materials, Outbox, names};
use crate::bitmap::Bitmap;
use crate::frame::{MAX_TEXTURE_SIZE, Upload};
use crate::{AssetError, Settings};

const MAX_SIDE: usize = MAX_TEXTURE_SIZE as usize;
const MAX_LIGHTMAPS: usize = (MAX_SIDE / LIGHTMAP_SIZE).pow(2);

/// A square of lightmaps, filled row by row.
pub struct Atlas {
    across: usize,
    /// The place in that order of each lightmap that is an image of its own, by its number.
    external: BTreeMap<u16, usize>,
}

impl Atlas {
    /// Sends the device the lightmaps of the map in `file`: its own, or else the images in a folder of its name.
    pub fn load(file: &str, bsp: &Bsp, materials: &Materials, outbox: &mut Outbox) -> Result<Self, String> {
        let numbers: BTreeSet<_> = bsp.surfaces().iter().filter_map(|it| it.external_lightmap).collect();
        let count = bsp.lightmaps().len().max(numbers.len());
        if count > MAX_LIGHTMAPS {
            return Err(format!("{count} lightmaps, over the limit of {MAX_LIGHTMAPS}"));
        }
        let across = ((count as f32).sqrt().ceil() as usize).next_power_of_two();
        let (numbers, images): (Vec<_>, Vec<_>) =
            read_external(file, numbers, MAX_SIDE / across, materials, outbox).into_iter().unzip();
        let atlas = Self { across, external: numbers.into_iter().zip(0..).collect() };
        let bitmap = match images.first() {
            Some(first) => {
                let pages: Vec<_> = images.iter().map(|image| &image.pixels[..]).collect();
                atlas.pack(&pages, first.size.x as usize, &materials.settings)
            }
            None => {
                let pages: Vec<_> = bsp.lightmaps().iter().map(|page| page.as_chunks::<3>().0).collect();
                atlas.pack(&pages, LIGHTMAP_SIZE, &materials.settings)
            }
        };
        outbox.uploads.push(Upload::Texture(LIGHTMAPS, vec![bitmap]));
        Ok(atlas)
    }

    /// The side of one lightmap, as a share of the atlas.
    pub fn page_size(&self) -> f32 {
        1.0 / self.across as f32
    }

    /// Where a surface gets its light. The index of a lightmap is its place in the atlas.
    pub fn lighting(&self, surface: &bsp::Surface) -> Lighting {
        let external = surface.external_lightmap.and_then(|number| self.external.get(&number));
        external.map_or(surface.lighting, |&index| Lighting::Lightmap(index))
    }

    pub fn corner(&self, index: usize) -> Vec2 {
        Vec2::new((index % self.across) as f32, (index / self.across) as f32) * self.page_size()
    }

    /// Each page is `side` texels square, and a texel starts with red, green and blue.
    fn pack<const N: usize>(&self, pages: &[&[[u8; N]]], side: usize, settings: &Settings) -> Bitmap {
        let width = self.across * side;
        let mut pixels = vec![[0; 4]; width * width];
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            let texels =
                pages.iter().skip(y / side * self.across).flat_map(|page| &page[y % side * side..][..side]);
            for (pixel, texel) in row.iter_mut().zip(texels) {
                let [red, green, blue] = settings.map_light([texel[0], texel[1], texel[2]]);
                *pixel = [red, green, blue, 255];
            }
        });
        Bitmap { size: UVec2::splat(width as u32), pixels }
    }
}

/// Those of the images that can be read, all as squares of the first one's size, or of `max_side` if that is less.
fn read_external(
    file: &str,
    numbers: BTreeSet<u16>,
    max_side: usize,
    materials: &Materials,
    outbox: &mut Outbox,
) -> Vec<(u16, Bitmap)> {
    let (spent, mut side) = (AtomicUsize::new(0), None);
    let (mut found, mut faults) = (Vec::new(), Vec::new());
    for number in numbers.into_iter().take_while(|_| spent.load(Ordering::Relaxed) < Effort::ASSET.0) {
        match materials.read_image(&names::lightmap(file, number), &spent) {
            Ok(image) => {
                let side = *side.get_or_insert(image.size.max_element().min(max_side as u32));
                found.push((number, image.resized(UVec2::splat(side))));
            }
            Err(error) => faults.push(error),
        }
    }
    // A map that was never lit numbers its lightmaps too, so it is no fault if all are missing.
    if !found.is_empty() || faults.iter().any(|fault| !matches!(fault, AssetError::Missing(_))) {
        faults.iter().for_each(|fault| outbox.warn(format!("{file}: lightmap {fault}")));
    }
    if spent.into_inner() >= Effort::ASSET.0 {
        outbox.warn(format!(
            "{file}: its lightmaps take over {} MiB; the rest are left out",
            Effort::ASSET.0 >> 20
        ));
    }
    found
}
