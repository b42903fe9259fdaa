//! The map's pictures, and what they have in common.

pub mod cloth;
pub mod fire;
pub mod foliage;
pub mod masonry;
pub mod ornament;

use glam::{Vec2, Vec3};

use crate::paint::{Canvas, Noise};

/// A picture with its relief painted in, lit from above and a little from the left.
///
/// `surface` gives the colour at a place, and its height in pixels.
fn carve(width: u32, height: u32, surface: impl Fn(Vec2) -> (Vec3, f32) + Sync) -> Canvas {
    let flat = Canvas::paint(width, height, |place| {
        let (color, height) = surface(place);
        color.extend(height)
    });
    let size = Vec2::new(width as f32, height as f32);
    Canvas::paint(width, height, |place| {
        let [x, y] = (place * size).as_ivec2().to_array();
        let rise = |right, down| flat.pixel(x + right, y + down).w - flat.pixel(x - right, y - down).w;
        let slope = 0.2 * rise(0, 1) + 0.09 * rise(1, 0);
        (flat.pixel(x, y).truncate() * (1.0 + slope.clamp(-0.45, 0.3))).extend(1.0)
    })
}

/// Within ±0.5, and different for each pixel of a picture up to 512 wide.
fn grit(place: Vec2) -> f32 {
    Noise(0).random((place.x * 512.0) as i32, (place.y * 512.0) as i32) - 0.5
}

/// How far `value` is from the nearest whole number.
fn from_whole(value: f32) -> f32 {
    ((value + 1024.0) - ((value + 1024.5) as i32) as f32).abs()
}
