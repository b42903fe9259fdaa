//! The evening sky: the light that it gives, and its picture.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec3};
use rayon::prelude::*;

use super::materials;
use crate::Files;
use crate::math::{atan2, mix, smoothstep};
use crate::paint::{Canvas, Noise, rgb};

/// The way to the sun, which is 29 degrees high and a little west of south.
pub const SUN: Vec3 = vec3(-0.5017, -0.7164, 0.4848);
pub const SUNLIGHT: Vec3 = vec3(3.2, 2.35, 1.38);

/// For each face of the box: the end of its file's name, its size, and its ways out, right and up.
const FACES: [(&str, u32, [Vec3; 3]); 6] = [
    ("rt", 512, [Vec3::X, Vec3::NEG_Y, Vec3::Z]),
    ("lf", 512, [Vec3::NEG_X, Vec3::Y, Vec3::Z]),
    ("bk", 512, [Vec3::Y, Vec3::X, Vec3::Z]),
    ("ft", 512, [Vec3::NEG_Y, Vec3::NEG_X, Vec3::Z]),
    ("up", 512, [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X]),
    ("dn", 16, [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X]),
];

/// Ranges of hills from the farthest: the height of their feet and of their ridges, and how much haze hides them.
const HILLS: [(f32, f32, f32); 4] =
    [(0.035, 0.07, 0.74), (0.005, 0.06, 0.55), (-0.04, 0.06, 0.34), (-0.11, 0.07, 0.16)];

/// The height of each range at this many places around the horizon, and at the first once more.
const BEARINGS: usize = 1024;
static RIDGES: LazyLock<[Vec<f32>; HILLS.len()]> = LazyLock::new(|| {
    std::array::from_fn(|range| {
        let (noise, (foot, rise, _)) = (Noise(63 + range as u32), HILLS[range]);
        let place = |bearing| Vec2::new(bearing as f32 / BEARINGS as f32, 0.37);
        (0..=BEARINGS).map(|bearing| foot + rise * noise.fractal(place(bearing), [9, 1], 5)).collect()
    })
});

pub fn files() -> Files {
    let face = |(suffix, size, [out, right, up]): (&str, u32, [Vec3; 3])| {
        let canvas = Canvas::paint(size, size, |place| {
            // The outermost pixels are on the box's edges, where two faces must agree.
            let offset = (place * 2.0 - 1.0) * size as f32 / (size - 1) as f32;
            let dither = Noise(60).random((place.x * 512.0) as i32, (place.y * 512.0) as i32) - 0.5;
            (color((out + right * offset.x - up * offset.y).normalize()) + dither / 255.0).extend(1.0)
        });
        (format!("{}_{suffix}.tga", materials::path("sky")), canvas.to_tga())
    };
    FACES.into_par_iter().map(face).collect::<Vec<_>>().into_iter().collect()
}

pub fn script() -> String {
    format!(
        "{0}\n{{\nsurfaceparm sky\nsurfaceparm noimpact\nskyParms {0} 512 -\n}}\n",
        materials::path("sky")
    )
}

/// The linear light that comes from `direction`, the sun's own apart.
pub fn light(direction: Vec3) -> Vec3 {
    if direction.z < 0.0 {
        return vec3(0.36, 0.3, 0.2);
    }
    vec3(1.0, 0.8, 0.68).lerp(vec3(0.56, 0.64, 0.88), smoothstep(0.0, 0.6, direction.z))
}

/// What is seen in `direction`.
pub fn color(direction: Vec3) -> Vec3 {
    let sunward = direction.dot(SUN) * 0.5 + 0.5;
    let haze = rgb(0xeec4a4).lerp(rgb(0xffd894), sunward * sunward);
    if let Some(land) = land(direction, haze) {
        return land;
    }
    let height = direction.z.max(0.0);
    let blue = rgb(0x86aed4).lerp(rgb(0x2c5aa0), smoothstep(0.15, 0.95, height));
    let clear = haze.lerp(blue, smoothstep(-0.08, 0.36 + 0.3 * sunward * sunward, height));
    let clouded = cloud(direction, clear, haze);
    let apart = direction.distance_squared(SUN);
    let glow = 0.9 / (1.0 + apart * 16.0) * smoothstep(1.6, 0.0, apart);
    clouded.lerp(rgb(0xffe2a4), glow).lerp(rgb(0xfffdf0), (0.0036 / (apart + 0.0016)).min(1.0))
}

/// A flat layer. Where there is less cloud towards the sun, it is lit.
fn cloud(direction: Vec3, clear: Vec3, haze: Vec3) -> Vec3 {
    let place = direction.truncate() / (direction.z.max(0.0) + 0.22) / 12.0 + Vec2::new(0.31, 0.57);
    let bulk = |place| Noise(61).fractal(place, [11, 17], 2);
    let here = bulk(place);
    if here < -0.14 {
        return clear;
    }
    let density = here + Noise(62).fractal(place, [50, 70], 4) * 0.36;
    if density < 0.0 {
        return clear;
    }
    let sunward = place + SUN.truncate() * 0.006;
    let relief = (density - bulk(sunward) - Noise(62).smooth(sunward, [50, 70]) * 0.11) * 3.2;
    let lit = smoothstep(-0.55, 0.5, relief + 0.45 - density * 1.9);
    let body = rgb(0x9a8ea4).lerp(rgb(0xffe6c4), lit).lerp(haze, smoothstep(0.3, 0.0, direction.z) * 0.7);
    clear.lerp(body, smoothstep(0.0, 0.24, density) * smoothstep(0.0, 0.14, direction.z) * 0.95)
}

fn land(direction: Vec3, haze: Vec3) -> Option<Vec3> {
    let tint = |hidden: f32| rgb(0x3c4830).lerp(rgb(0x8c7c94), hidden).lerp(haze, hidden * hidden);
    if !(-0.3..0.11).contains(&direction.z) {
        return (direction.z < 0.0).then(|| tint(0.36));
    }
    let bearing = (atan2(direction.y, direction.x) / TAU + 0.5) * BEARINGS as f32;
    let (mut seen, index) = (None, (bearing as usize).min(BEARINGS - 1));
    for (ridge, (.., hidden)) in RIDGES.iter().zip(HILLS) {
        let depth = mix(ridge[index], ridge[index + 1], bearing - index as f32) - direction.z;
        if depth > 0.0 {
            let color = tint(hidden + 0.2 * smoothstep(0.0, 0.12, depth));
            seen = Some(seen.unwrap_or(haze).lerp(color, smoothstep(0.0, 0.005, depth)));
        }
    }
    seen
}
