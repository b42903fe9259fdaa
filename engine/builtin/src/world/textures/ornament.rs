//! What is carved, painted, inlaid or cast.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};

use super::masonry::dressed;
use super::{carve, from_whole, grit};
use crate::math::{atan2, smoothstep};
use crate::paint::{Canvas, Noise, rgb, shape};

const MARBLE: [Vec3; 2] = [rgb(0xb0a48c), rgb(0xcac2ae)];
const CREAM: Vec3 = rgb(0xcfc0a0);
const OCHRE: Vec3 = rgb(0xc4943c);
const RED: Vec3 = rgb(0x963426);
const SOOT: Vec3 = rgb(0x38322e);

/// Two flutes of a column, with the joints between its drums.
pub fn flutes() -> Canvas {
    carve(32, 256, |place| {
        let (color, height) = dressed(place, from_whole(place.y * 3.0) * 140.0 + 1.0, 0.6, MARBLE, [1, 3]);
        let hollow =
            smoothstep(0.06, 0.42, from_whole(place.x * 2.0)) * smoothstep(0.01, 0.03, from_whole(place.y));
        (color * (1.04 - 0.2 * hollow), height * 0.4 - hollow * 3.5)
    })
}

/// From the top: a fillet, eggs, dentils and a plain strip.
pub fn cornice() -> Canvas {
    carve(256, 64, |place| {
        let (color, height) = dressed(place, 64.0, 0.6, MARBLE, [4, 1]);
        let strip = |from: f32, to: f32| {
            smoothstep(from - 0.02, from + 0.02, place.y) * smoothstep(to + 0.02, to - 0.02, place.y)
        };
        let egg = smoothstep(0.44, 0.2, vec2(from_whole(place.x * 16.0), (place.y - 0.33) * 3.2).length());
        let dentil = smoothstep(0.14, 0.22, from_whole(place.x * 12.0));
        let raised =
            strip(-0.1, 0.19) + egg * strip(0.22, 0.46) + strip(0.48, 0.54) + dentil * strip(0.57, 0.8);
        let raised = (raised + strip(0.86, 1.1)).min(1.0);
        (color * (0.62 + 0.42 * raised), height * 0.4 + raised * 1.6)
    })
}

/// Four sunken squares of a ceiling, each with a rosette on blue.
pub fn coffers() -> Canvas {
    carve(192, 192, |place| {
        let (color, height) = dressed(place, 64.0, 0.4, MARBLE, [3, 3]);
        let local = (place * 2.0).map(|part| 0.5 - from_whole(part));
        let depth =
            [0.39, 0.33, 0.27].map(|edge| smoothstep(edge + 0.012, edge - 0.012, local.max_element()));
        let petals = 0.16 - from_whole(atan2(local.y, local.x) / TAU * 8.0) * 0.14;
        let rosette = smoothstep(0.01, -0.01, local.length() - petals);
        let field = rgb(0x48687c).lerp(OCHRE, rosette);
        let stepped = color * (1.0 - 0.2 * depth[0] - 0.16 * depth[1]);
        (stepped.lerp(field, depth[2] * 0.85), height * 0.4 + rosette * 1.5 - 1.5 * depth.iter().sum::<f32>())
    })
}

/// A red panel between a black dado and a key pattern, on plaster that has begun to flake.
pub fn fresco() -> Canvas {
    carve(384, 384, |place| {
        let line = |distance: f32, width: f32| smoothstep(width + 0.002, width - 0.002, distance.abs());
        let centred = vec2(from_whole(place.x), place.y);
        let panel = shape::rectangle(centred, vec2(0.0, 0.49), vec2(0.4, 0.24));
        let paint = if (0.07..0.18).contains(&place.y) {
            SOOT.lerp(OCHRE, meander(vec2(place.x * 8.0, (place.y - 0.07) / 0.11)))
        } else if place.y < 0.2 {
            CREAM
        } else if place.y < 0.78 {
            let emblem = smoothstep(0.003, -0.003, wreath((centred - vec2(0.0, 0.49)) / 0.15) * 0.15);
            let field = RED.lerp(RED * 0.72, smoothstep(-0.002, 0.002, panel));
            field.lerp(OCHRE, line(panel, 0.005).max(line(panel + 0.025, 0.002)).max(emblem))
        } else {
            let inlay = shape::rectangle(centred, vec2(0.0, 0.895), vec2(0.4, 0.05));
            SOOT.lerp(CREAM, line(place.y - 0.79, 0.012).max(line(inlay, 0.002) * 0.6))
        };
        let (age, flecks) = (Noise(20).fractal(place, [4, 4], 3), Noise(21).fractal(place, [32, 32], 2));
        let bare = smoothstep(0.44, 0.48, age + flecks * 0.22 + smoothstep(0.7, 1.0, place.y) * 0.2);
        let faded = paint.lerp(CREAM * 0.8, (0.1 + age * 0.25 + flecks * 0.1).max(0.0));
        (faded.lerp(rgb(0x9c8c74), bare) * (1.0 + grit(place) * 0.07), flecks * (0.4 + bare) - bare * 1.2)
    })
}

/// A sun within a key pattern. The tiles lie in rings.
pub fn mosaic() -> Canvas {
    const RINGS: f32 = 50.0;
    carve(512, 512, |place| {
        let offset = place * 2.0 - 1.0;
        let (ring, turn) = (offset.length() * RINGS, atan2(offset.y, offset.x) / TAU + 0.5);
        let tiles = if (35.0..42.0).contains(&ring) { 240.0 } else { (ring as i32 * 6 + 3) as f32 };
        let tile = ((turn * tiles) as i32, ring as i32);
        let (middle, radius) = ((tile.0 as f32 + 0.5) / tiles, tile.1 as f32 + 0.5);
        let ray = from_whole(middle * 12.0) * 2.0;
        let stone = match tile.1 {
            0..7 => OCHRE,
            7 | 32 | 44 => RED,
            8..30 if radius < 30.0 - ray * 30.0 => OCHRE,
            8..30 if radius < 24.0 - (1.0 - ray) * 24.0 => RED,
            8..30 => rgb(0x2c5060),
            35..=41 => CREAM.lerp(SOOT, meander(vec2(middle * 30.0, (radius - 35.0) / 7.0))),
            30 | 33 | 43 => SOOT,
            _ => CREAM,
        };
        let set = smoothstep(0.0, 0.24, from_whole(ring).min(from_whole(turn * tiles)));
        let color = stone * (0.88 + 0.2 * Noise(22).random(tile.0, tile.1));
        (rgb(0x786c58).lerp(color, 0.45 + 0.55 * set), set * 0.5)
    })
}

/// The side of an obelisk, with a column of made-up signs.
pub fn granite() -> Canvas {
    carve(64, 384, |place| {
        let row = (place.y * 17.0) as i32;
        let local =
            vec2((from_whole(place.x)).copysign(0.5 - place.x) * 2.83, (place.y * 17.0).fract() - 0.5);
        let stroke = |from, to| shape::segment(local, from, to);
        let sign = match (row * 3 + row / 4) % 5 {
            0 => shape::circle(local, Vec2::ZERO, 0.28).abs().min(local.length()),
            1 => (local.y.abs() - 0.05 - from_whole(local.x * 3.0) * 0.4).abs().max(local.x.abs() - 0.45),
            2 => shape::polygon(local, &[vec2(-0.36, 0.3), vec2(0.36, 0.3), vec2(0.0, -0.3)]).abs(),
            3 => shape::circle(local, vec2(0.0, 0.2), 0.38).max(local.y - 0.2),
            _ => stroke(Vec2::ZERO, vec2(0.0, 0.38))
                .min(stroke(vec2(-0.3, 0.02), vec2(0.3, 0.02)))
                .min(shape::circle(local, vec2(0.0, -0.2), 0.16).abs()),
        };
        let cut = smoothstep(0.08, 0.02, sign.min((local.x.abs() - 0.68).abs() + 0.02));
        let color = rgb(0x8c685a) * (1.0 + grit(place) * 0.26 + Noise(24).fractal(place, [3, 12], 3) * 0.35);
        (color * (1.0 - 0.3 * cut), -1.6 * cut)
    })
}

pub fn bronze() -> Canvas {
    carve(64, 64, |place| {
        let (dents, patina) = (Noise(25).cells(place, [9, 9]), Noise(26).fractal(place, [3, 3], 3));
        (rgb(0x9a7238).lerp(rgb(0x48685a), smoothstep(0.05, 0.5, patina)), dents.nearest * 1.5)
    })
}

/// Two sprays of laurel that reach about 1 from the origin and are open at the top, around a star.
pub(super) fn wreath(place: Vec2) -> f32 {
    if place.length() > 1.2 {
        return 0.1;
    }
    // Folded so that every leaf falls on one, which grows along y from (0.8, 0).
    let (radius, turn) = (place.length(), atan2(place.x.abs(), place.y));
    let along = ((turn / 0.3).fract() - 0.5) * 0.24;
    let leaf = shape::segment(vec2((radius - 0.8).abs(), along), vec2(0.03, -0.08), vec2(0.14, 0.07)) - 0.045;
    let sprays = leaf.min((radius - 0.8).abs() - 0.015).max((turn - 2.7) * 0.8);
    let point = from_whole(turn / TAU * 8.0) * 2.0;
    sprays.min((radius - 0.17 / (0.36 + 0.64 * point)) * 0.5)
}

/// 1 on the line of a Greek key, and 0 beside it. It repeats along x, and y runs from 0 to 1.
pub(super) fn meander(place: Vec2) -> f32 {
    const ROWS: [u8; 7] =
        [0b1111_1110, 0b1000_0010, 0b1011_1010, 0b1010_0010, 0b1011_1110, 0b1000_0000, 0b1111_1111];
    f32::from(ROWS[((place.y * 7.0) as usize).min(6)] >> (7 - (place.x * 8.0) as usize % 8) & 1)
}
