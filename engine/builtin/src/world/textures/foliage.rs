//! Plants.

use glam::{Vec2, vec2};

use crate::math::smoothstep;
use crate::paint::{Canvas, Noise, rgb};

/// Strands that hang from the top.
pub fn ivy() -> Canvas {
    Canvas::paint(256, 256, |place| {
        let leaf = Noise(40).cells(place, [30, 30]);
        let strands = Noise(41).fractal(place, [7, 1], 2) * 0.9;
        let side = (place.x - 0.5) * 2.0;
        let thickness =
            (0.8 + strands) * (1.0 - side * side) - place.y - smoothstep(0.08, 0.0, place.y) * 0.7;
        let is_leaf = leaf.nearest < 0.62 && leaf.tone < thickness * 3.0;
        let green = rgb(0x34501e).lerp(rgb(0x7c8c38), (leaf.tone * 13.0).fract());
        (green * (1.15 - leaf.nearest * 0.8)).extend(f32::from(is_leaf || thickness > 0.4))
    })
}

pub fn cypress() -> Canvas {
    Canvas::paint(128, 512, |place| {
        let tufts = |place| Noise(42).fractal(place, [7, 16], 3);
        let (side, here) = ((place.x - 0.5) * 2.0, tufts(place));
        let girth = (place.y * (1.25 - place.y) / 0.39).max(0.0).sqrt() * smoothstep(-0.14, 0.12, place.y);
        let lit = 0.4 + (tufts(place + vec2(0.0, 0.008)) - here) * 1.3 + here * 0.5 + side * side * 0.4;
        let is_leaf = side.abs() < girth * (0.74 + here * 0.4) && place.cmpgt(Vec2::splat(0.01)).all();
        rgb(0x20301a).lerp(rgb(0x627438), lit.clamp(0.0, 1.0)).extend(f32::from(is_leaf))
    })
}
