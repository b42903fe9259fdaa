//! The pictures of fire, smoke, beams and marks.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::Files;
use crate::math::{atan2, mix, smoothstep};
use crate::paint::{Canvas, Noise, rgb};

/// How many pictures a fireball has, which is the most that `animMap` takes.
pub(super) const FRAMES: u8 = 8;

/// A name, a size, and the colour of each place.
type Picture = (&'static str, [u32; 2], fn(Vec2) -> Vec4);

#[rustfmt::skip]
const PICTURES: [Picture; 15] = [
    ("glow", [64, 64], |place| light(falloff(reach(place)))),
    ("flame", [128, 64], flame),
    ("sparks", [128, 128], sparks),
    ("ring", [128, 128], |place| light(ripple(place))),
    ("beam", [8, 32], |place| light(falloff((place.y * 2.0 - 1.0).abs()))),
    ("arcs", [256, 64], arcs),
    ("energy", [128, 128], |place| light(falloff(Noise(5).fractal(place, [3, 3], 3).abs() * 3.5) + 0.1)),
    ("column", [128, 64], column),
    ("bubble", [64, 64], bubble),
    ("rope", [256, 64], rope),
    ("smoke", [64, 64], smoke),
    ("shadow", [32, 32], |place| light(0.6 * smoothstep(0.85, 0.15, reach(place)))),
    ("scorch", [128, 128], scorch),
    ("hole", [32, 32], hole),
    ("splat", [64, 64], splat),
];

pub(super) fn add(files: &mut Files) {
    for (name, [width, height], color) in PICTURES {
        files.add(format!("gfx/effects/{name}.tga"), Canvas::paint(width, height, color).to_tga());
    }
    for frame in 0..FRAMES {
        let picture = Canvas::paint(128, 128, |place| fireball(place, f32::from(frame) / f32::from(FRAMES)));
        files.add(format!("gfx/effects/fire{frame}.tga"), picture.to_tga());
    }
    files.add("gfx/effects/fire8.tga", Canvas::paint(2, 2, |_| Vec4::ZERO).to_tga());
}

fn light(brightness: f32) -> Vec4 {
    Vec3::splat(brightness.clamp(0.0, 1.0)).extend(1.0)
}

/// From 0 in the middle of a picture to 1 at the middle of its edges.
fn reach(place: Vec2) -> f32 {
    (place * 2.0 - 1.0).length()
}

fn falloff(distance: f32) -> f32 {
    let left = (1.0 - distance).clamp(0.0, 1.0);
    left * left * (0.5 + left)
}

/// From 0 up to 1 and back, as `part` goes from 0 to 1.
fn hump(part: f32) -> f32 {
    4.0 * part * (1.0 - part)
}

/// Noise that depends only on the direction from the middle.
fn rays(place: Vec2, seed: u32, count: i32) -> f32 {
    Noise(seed).fractal(vec2(atan2(place.y - 0.5, place.x - 0.5) / TAU, 0.3), [count, 1], 2)
}

/// It burns from left to right.
fn flame(place: Vec2) -> Vec4 {
    let width = hump(place.x.sqrt()) * (0.85 + 0.7 * Noise(1).fractal(place, [4, 5], 2));
    light(falloff((place.y * 2.0 - 1.0).abs() / width.clamp(0.01, 1.0)) * smoothstep(1.0, 0.35, place.x))
}

fn sparks(place: Vec2) -> Vec4 {
    let length = 0.6 + 1.3 * rays(place, 3, 9).abs();
    let streaks =
        smoothstep(0.05, 0.25, rays(place, 2, 26)) * smoothstep(length.min(1.0), length * 0.6, reach(place));
    light(streaks + falloff(reach(place) * 2.6))
}

fn ripple(place: Vec2) -> f32 {
    let edge = falloff((reach(place) - 0.8).abs() / 0.18);
    (edge * 0.7 + 0.4 * smoothstep(0.2, 0.8, reach(place)) * smoothstep(0.9, 0.8, reach(place)))
        * (0.9 + rays(place, 4, 12))
}

/// Lightning, which tiles along its length.
fn arcs(place: Vec2) -> Vec4 {
    let arc = |seed: u32, width: f32| {
        let path = 0.5 + 0.5 * Noise(seed).fractal(vec2(place.x, 0.3), [5, 1], 4);
        falloff((place.y - path).abs() / width)
    };
    let (core, haze) = (arc(10, 0.06) + 0.6 * arc(11, 0.04), 0.3 * arc(10, 0.35));
    (Vec3::splat(core) + vec3(0.3, 0.5, 1.0) * haze).min(Vec3::ONE).extend(1.0)
}

fn bubble(place: Vec2) -> Vec4 {
    let rim = smoothstep(0.6, 0.9, reach(place)) * smoothstep(1.0, 0.9, reach(place));
    Vec3::ONE.extend((0.7 * rim + falloff(place.distance(Vec2::splat(0.35)) * 6.0)).min(1.0))
}

fn smoke(place: Vec2) -> Vec4 {
    let billows = Noise(12).fractal(place, [4, 4], 3);
    let density = smoothstep(0.85, 0.15, reach(place) + 0.6 * billows) * smoothstep(1.0, 0.8, reach(place));
    Vec3::splat(0.72 - 0.35 * billows).extend(density)
}

/// At an `age` from 0 to 1, it swells, cools from white through red to soot, and thins.
fn fireball(place: Vec2, age: f32) -> Vec4 {
    let size = mix(0.8, 0.95, age.sqrt());
    let inside = (place - 0.5) / size + 0.5;
    let (lumps, grain) = (Noise(13).cells(inside, [6, 6]).nearest, Noise(14).fractal(inside, [7, 7], 3));
    let depth = 1.0 - reach(inside) - 0.35 * (lumps - 0.45) + 0.25 * grain;
    let heat = 0.55 + 0.75 * depth - 0.45 * lumps + 0.3 * grain - 0.95 * age + 0.2;
    let color = [(0.1, 0x200804), (0.3, 0x701804), (0.55, 0xb85410), (0.85, 0xf0a040), (1.15, 0xffe8b0)]
        .into_iter()
        .fold(rgb(0x24201e) * (1.3 - lumps), |under, (at, over)| {
            under.lerp(rgb(over), smoothstep(at - 0.28, at, heat))
        });
    let density = smoothstep(0.0, 0.12 + 0.5 * age * age, depth)
        * smoothstep(1.0, 0.45, age)
        * smoothstep(1.0, 0.9, reach(place));
    color.extend(density)
}

fn column(place: Vec2) -> Vec4 {
    light((0.12 + 0.4 * Noise(6).fractal(place, [14, 1], 2)) * hump(place.y).min(1.0 - place.y))
}

/// It is drawn as wide as a rail's core and starts just below the eye, so it takes up only the middle.
fn rope(place: Vec2) -> Vec4 {
    let strand = hump((place.x * 64.0 + place.y * 8.0) % 1.0);
    (rgb(0xd8c498) * (0.5 + 0.5 * strand)).extend(smoothstep(0.07, 0.04, (place.y - 0.5).abs()))
}

fn scorch(place: Vec2) -> Vec4 {
    light(0.85 * smoothstep(0.9, 0.1, reach(place) + 0.5 * rays(place, 7, 18) * reach(place)))
}

fn hole(place: Vec2) -> Vec4 {
    light(smoothstep(0.26, 0.12, reach(place)).max(0.5 * falloff(reach(place) + 0.4 * rays(place, 8, 7))))
}

fn splat(place: Vec2) -> Vec4 {
    Vec3::ONE.extend(smoothstep(0.62, 0.5, reach(place) + 0.7 * Noise(9).fractal(place, [6, 6], 2)) * 0.75)
}
