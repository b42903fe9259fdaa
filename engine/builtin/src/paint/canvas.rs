//! A picture being painted.

use glam::{UVec2, Vec2, Vec3, Vec4};
use harena_formats::tga;
use rayon::prelude::*;

/// The colour written `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// Pixels of red, green, blue and alpha from 0 to 1, not premultiplied.
///
/// Places on it run from (0, 0) at the top left to (1, 1) at the bottom right, whatever its size.
#[derive(Debug, Clone)]
pub struct Canvas {
    size: UVec2,
    pixels: Vec<Vec4>,
}

impl Canvas {
    /// Asks `color` about the middle of each pixel.
    pub fn paint(width: u32, height: u32, color: impl Fn(Vec2) -> Vec4 + Sync) -> Self {
        let size = UVec2::new(width, height);
        let mut canvas = Self { size, pixels: vec![Vec4::ZERO; (width * height) as usize] };
        canvas.repaint(|place, _| color(place));
        canvas
    }

    /// Replaces each pixel, given its place and present colour.
    pub fn repaint(&mut self, color: impl Fn(Vec2, Vec4) -> Vec4 + Sync) {
        let size = self.size.as_vec2();
        self.pixels.par_chunks_mut(self.size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = color((Vec2::new(x as f32, y as f32) + 0.5) / size, *pixel);
            }
        });
    }

    /// Lays `color` over the places where `shape` is negative, with a smooth edge one pixel wide.
    pub fn fill(&mut self, color: Vec4, shape: impl Fn(Vec2) -> f32 + Sync) {
        let width = self.size.x as f32;
        self.repaint(|place, under| {
            let over = color.w * (0.5 - shape(place) * width).clamp(0.0, 1.0);
            let alpha = over + under.w * (1.0 - over);
            let share = if alpha > 0.0 { over / alpha } else { 1.0 };
            under.truncate().lerp(color.truncate(), share).extend(alpha)
        });
    }

    /// The pixel in column `x` of row `y`. The picture repeats in all directions.
    pub fn pixel(&self, x: i32, y: i32) -> Vec4 {
        let wrap = |at: i32, size: u32| {
            if (at as u32) < size { at as u32 } else { at.rem_euclid(size as i32) as u32 }
        };
        self.pixels[(wrap(y, self.size.y) * self.size.x + wrap(x, self.size.x)) as usize]
    }

    /// The pixel at `place`.
    pub fn at(&self, place: Vec2) -> Vec4 {
        let pixel = (place * self.size.as_vec2()).floor().as_ivec2();
        self.pixel(pixel.x, pixel.y)
    }

    /// The picture at half its width and height.
    pub fn halved(&self) -> Self {
        let size = self.size / 2;
        Self::paint(size.x, size.y, |place| {
            let [x, y] = ((place * size.as_vec2()).as_ivec2() * 2).to_array();
            (self.pixel(x, y) + self.pixel(x + 1, y) + self.pixel(x, y + 1) + self.pixel(x + 1, y + 1)) / 4.0
        })
    }

    /// The mean of all its pixels.
    pub fn mean(&self) -> Vec4 {
        self.pixels.iter().sum::<Vec4>() / self.pixels.len() as f32
    }

    /// The bytes of a `.tga` file, which has alpha only if some pixel needs it.
    pub fn to_tga(&self) -> Vec<u8> {
        let byte = |part: f32| (part * 255.0 + 0.5) as u8;
        let pixels: Vec<_> = self.pixels.iter().map(|pixel| pixel.to_array().map(byte)).collect();
        let channels = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) { 3 } else { 4 };
        let mut file = tga::encode(self.size, &[]);
        file[16..18].copy_from_slice(if channels == 4 { &[32, 8] } else { &[24, 0] });
        for &[red, green, blue, alpha] in pixels.chunks(self.size.x as usize).rev().flatten() {
            file.extend_from_slice(&[blue, green, red, alpha][..channels]);
        }
        file
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_back_upright_with_and_without_alpha() {
        for alpha in [0, 255] {
            let top = Vec4::new(1.0, 0.0, 0.0, f32::from(alpha) / 255.0);
            let canvas = Canvas::paint(1, 2, |place| if place.y < 0.5 { top } else { Vec4::ONE });
            let image = tga::decode("test.tga", &canvas.to_tga()).unwrap();
            assert_eq!(image.pixels, [[255, 0, 0, alpha], [255; 4]]);
        }
    }
}
