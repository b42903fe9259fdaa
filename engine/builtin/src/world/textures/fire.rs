//! What gives its own light.

use std::f32::consts::TAU;

use glam::{Vec3, vec2};

use super::from_whole;
use crate::math::{atan2, smoothstep};
use crate::paint::{Canvas, Noise, rgb};

/// Of a flame, after which it repeats.
pub const FRAMES: u8 = 8;

/// Its colour is premultiplied, so that it shows against bright stone too.
pub fn flame(frame: u8) -> Canvas {
    Canvas::paint(64, 128, |place| {
        let (height, rising) = (1.0 - place.y, place + vec2(0.0, f32::from(frame) / f32::from(FRAMES)));
        let side = (place.x - 0.5) * 2.0 + Noise(50).smooth(rising, [1, 2]) * height * 0.45;
        let body = 1.0 - height * 1.15 - side * side * (1.5 + height * 2.5);
        let heat = body + Noise(51).fractal(rising, [5, 3], 3) * (0.35 + height * 1.1);
        let heat = heat * smoothstep(0.0, 0.08, height) * smoothstep(1.0, 0.85, height);
        let cover = smoothstep(0.02, 0.3, heat);
        (glow(heat) * cover).extend(cover * 0.7)
    })
}

pub fn embers() -> Canvas {
    Canvas::paint(64, 64, |place| {
        let coal = Noise(52).cells(place, [7, 7]);
        let heat = smoothstep(0.4, 0.0, coal.second - coal.nearest) * 0.6 + coal.tone * 0.15;
        rgb(0x281410).lerp(glow(heat), smoothstep(0.0, 0.4, heat)).extend(1.0)
    })
}

pub fn halo() -> Canvas {
    Canvas::paint(64, 64, |place| {
        let strength = smoothstep(0.5, 0.0, (place - 0.5).length());
        (rgb(0x4c2408) * strength * strength).extend(1.0)
    })
}

/// The rings and rays on a jump pad.
pub fn charm() -> Canvas {
    Canvas::paint(128, 128, |place| {
        let offset = place * 2.0 - 1.0;
        let (radius, ray) = (offset.length(), from_whole(atan2(offset.y, offset.x) / TAU * 8.0));
        let lines =
            (radius - 0.84).abs().min((radius - 0.22).abs()).min((radius - 0.72 + ray * 0.7).abs() * 0.6);
        let aura = smoothstep(1.0, 0.8, radius) * (0.25 + 0.6 * smoothstep(0.14, 0.0, lines));
        (rgb(0x1488d0) * aura + rgb(0xa0e0e0) * smoothstep(0.04, 0.01, lines)).extend(1.0)
    })
}

/// What fills a teleporter.
pub fn vortex() -> Canvas {
    Canvas::paint(128, 128, |place| {
        let offset = place * 2.0 - 1.0;
        let (radius, turn) = (offset.length(), atan2(offset.y, offset.x) / TAU);
        let arms = Noise(53).fractal(vec2(turn + radius.sqrt() * 0.9, radius * 0.5), [6, 2], 3);
        let strength = smoothstep(1.05, 0.0, radius) * (0.85 + arms * 1.3);
        let color = rgb(0x081c44).lerp(rgb(0x1c90dc), smoothstep(0.0, 0.55, strength));
        color.lerp(rgb(0xe4fcff), smoothstep(0.45, 1.1, strength)).extend(1.0)
    })
}

/// From dull red at 0 to nearly white at 1.
fn glow(heat: f32) -> Vec3 {
    rgb(0xe03808)
        .lerp(rgb(0xffa820), smoothstep(0.1, 0.5, heat))
        .lerp(rgb(0xfff4c0), smoothstep(0.5, 0.95, heat))
}
