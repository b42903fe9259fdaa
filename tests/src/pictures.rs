//! What tests ask of a picture.

use std::collections::HashSet;

use image::RgbImage;

/// How many colours a picture has: a few for a blank screen, thousands for a lit and textured map.
pub fn colors(picture: &RgbImage) -> usize {
    picture.pixels().collect::<HashSet<_>>().len()
}

/// The share of pixels that differ clearly between two pictures of one size.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differing = a
        .pixels()
        .zip(b.pixels())
        .filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 16));
    differing.count() as f32 / a.pixels().len() as f32
}
