//! Banners.

use glam::{Vec3, vec2};

use super::ornament::{meander, wreath};
use super::{from_whole, grit};
use crate::math::smoothstep;
use crate::paint::{Canvas, Noise, rgb};

const GOLD: Vec3 = rgb(0xd8ac4c);

/// Twice as tall as it is wide, with a wreath and a fringed point.
pub fn banner(dye: Vec3) -> Canvas {
    Canvas::paint(128, 256, |place| {
        let centred = vec2((place.x - 0.5).abs(), place.y * 2.0);
        let hem = centred.y - 1.9 + centred.x * 0.55;
        let border = (centred.x - 0.5).max(hem * 0.88);
        let stitched = smoothstep(
            0.006,
            -0.006,
            ((border + 0.07).abs() - 0.014).min(wreath((centred - vec2(0.0, 0.92)) / 0.34) * 0.34),
        );
        let key = (centred.y - 0.14) / 0.164;
        let key = if (0.0..1.0).contains(&key) && centred.x < 0.375 {
            meander(vec2((place.x - 0.125) / 0.1875, key))
        } else {
            0.0
        };
        let fringe = smoothstep(-0.01, 0.0, hem) * (0.7 + from_whole(place.x * 32.0) * 0.6);
        let folds = Noise(30).fractal(vec2(place.x, place.y * 0.35), [4, 1], 2) * (0.25 + 0.45 * place.y);
        let color = dye.lerp(GOLD, stitched.max(key).max(fringe)) * (1.0 + folds + grit(place) * 0.08);
        color.extend(f32::from(hem < 0.09))
    })
}
