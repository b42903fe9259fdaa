//! Sand, stone and brick.

use glam::{Vec2, Vec3};

use super::{carve, from_whole, grit};
use crate::math::smoothstep;
use crate::paint::{Canvas, Noise, rgb};

const SANDSTONE: [Vec3; 2] = [rgb(0x9c8462), rgb(0xbca986)];
const LIMESTONE: [Vec3; 2] = [rgb(0xa89a80), rgb(0xc2b8a0)];

/// Where a place is in a wall of blocks.
struct Course {
    /// The distance to the nearest joint, where the picture is 1 wide and 1 tall.
    joint: Vec2,
    /// From 0 to 1, and the same all over a block.
    tone: f32,
}

pub fn sand() -> Canvas {
    carve(512, 512, |place| {
        let (drift, scuffs) = (Noise(1).fractal(place, [4, 4], 2), Noise(2).fractal(place, [34, 34], 2));
        let ripple = from_whole(place.y * 27.0 + place.x * 9.0 + drift * 4.0 + scuffs * 0.7);
        let ripples = smoothstep(0.0, 0.5, ripple) * smoothstep(-0.25, 0.3, drift);
        let pebble = smoothstep(0.86, 1.0, Noise(3).smooth(place, [110, 110]) + scuffs * 0.5);
        let color =
            rgb(0xbe9a62).lerp(rgb(0xd0b27a), 0.5 + drift * 0.6 + scuffs * 0.4).lerp(rgb(0x998468), pebble);
        (color * (1.0 + grit(place) * 0.13), ripples * 1.5 + scuffs * 2.2 + pebble * 1.2)
    })
}

pub fn ashlar() -> Canvas {
    carve(512, 512, |place| {
        let Course { joint, tone } = course(place, 8, 4, 0.5, Noise(4));
        dressed(place, joint.min_element() * 512.0, tone, SANDSTONE, [8, 8])
    })
}

pub fn paving() -> Canvas {
    carve(512, 512, |place| {
        let Course { joint, tone } = course(place, 6, 4, 0.6, Noise(5));
        dressed(place, joint.min_element() * 512.0 + 0.4, tone, [rgb(0x988a74), rgb(0xb8aa8e)], [7, 5])
    })
}

pub fn stone() -> Canvas {
    carve(256, 256, |place| dressed(place, 64.0, 0.6, LIMESTONE, [4, 4]))
}

pub fn slate() -> Canvas {
    carve(64, 64, |place| dressed(place, 64.0, 0.5, [rgb(0x283038), rgb(0x404a54)], [1, 1]))
}

/// One block, for the stones of an arch.
pub fn block() -> Canvas {
    carve(64, 128, |place| {
        let joint = place.map(from_whole) * Vec2::new(64.0, 128.0);
        dressed(place, joint.min_element() * 0.9, 0.6, LIMESTONE, [1, 2])
    })
}

/// The front of a tier, under a rounded lip.
pub fn seat() -> Canvas {
    carve(512, 64, |place| {
        let Course { joint, tone } = course(place, 1, 3, 0.4, Noise(6));
        let (color, height) = dressed(place, joint.x * 512.0, tone, LIMESTONE, [8, 1]);
        let under = smoothstep(0.2, 0.27, place.y);
        let shade = 1.0 - 0.34 * under * smoothstep(0.6, 0.25, place.y) - 0.2 * smoothstep(0.7, 1.0, place.y);
        (color * shade, height + 3.0 * smoothstep(0.0, 0.1, place.y) * (1.0 - under))
    })
}

/// The long, thin bricks of Rome, in thick mortar.
pub fn brick() -> Canvas {
    carve(384, 384, |place| {
        let Course { joint, tone } = course(place, 18, 5, 0.3, Noise(7));
        let (wear, soot) = (Noise(8).fractal(place, [30, 44], 2), Noise(9).smooth(place, [4, 4]) / 2.0);
        let face = smoothstep(1.2, 3.2, joint.min_element() * 384.0 + wear * 2.4);
        let clay = rgb(0x8c5a40).lerp(rgb(0xb48660), tone) * (1.0 + wear * 0.22);
        let color = rgb(0x988a74).lerp(clay, face) * (1.0 + soot * 0.25 + grit(place) * 0.1);
        (color, face * (1.2 + tone) + wear)
    })
}

pub fn roof() -> Canvas {
    carve(128, 128, |place| {
        let (across, down) = (from_whole(place.x * 4.0) * 2.0, (place.y * 3.0).fract());
        let tone = Noise(10).random((place.x * 4.0 + 0.5) as i32 % 4, (place.y * 3.0) as i32);
        let color =
            rgb(0x94482c).lerp(rgb(0xb87048), tone) * (1.0 - 0.4 * across * across + grit(place) * 0.1);
        (color, down * 3.0 - across * across * 8.0)
    })
}

/// Weathered stone, `joint` pixels from its nearest edge. `cells` should be about 64 pixels each.
pub(super) fn dressed(
    place: Vec2,
    joint: f32,
    tone: f32,
    [dark, light]: [Vec3; 2],
    cells: [i32; 2],
) -> (Vec3, f32) {
    // Each block is cut from another part of the quarry.
    let quarry = (place + tone).map(|part| if part < 1.0 { part } else { part - 1.0 });
    let beds = Noise(11).fractal(quarry, [cells[0], cells[1] * 3], 2);
    let pores = Noise(12).smooth(quarry, [cells[0] * 9, cells[1] * 13]) * 0.55;
    let pit = smoothstep(0.34, 0.6, pores + beds * 0.5);
    let worn = joint + pores * 1.6 + beds.min(0.0) * 4.0;
    let (face, mortar) = (smoothstep(0.0, 4.5, worn), smoothstep(1.7, 0.3, worn));
    let color = dark.lerp(light, tone + beds * 0.55) * (1.0 + pores * 0.08 + grit(place) * 0.07 - pit * 0.16);
    let grime = 1.0 - 0.1 * smoothstep(12.0, 0.0, worn);
    ((color * grime).lerp(dark * 0.62, mortar), face * 2.2 + beds * 1.4 + pores * 0.5 - pit * 0.8)
}

/// `rows` of `blocks`, whose ends stray by up to `jitter` of a block.
fn course(place: Vec2, rows: i32, blocks: i32, jitter: f32, noise: Noise) -> Course {
    let row = (place.y * rows as f32) as i32;
    let along = place.x * blocks as f32 + 1.0 + (row % 2) as f32 * 0.5 + noise.random(-1, row) * 0.25;
    let nearest = (along + 0.5) as i32;
    let past = along - nearest as f32 - (noise.random(nearest % blocks, row) - 0.5) * jitter;
    let block = (nearest - i32::from(past < 0.0)) % blocks;
    let joint = Vec2::new(past.abs() / blocks as f32, from_whole(place.y * rows as f32) / rows as f32);
    Course { joint, tone: noise.random(block + blocks, row) }
}
