//! The light that falls on models.

use glam::Vec3;
use harena_formats::bsp;
use harena_scene::{Illumination, Light};

use crate::Settings;
use crate::space::Compass;

/// The share of a map's ambient light that models get.
const AMBIENT_SCALE: f32 = 0.6;
/// Ambient light that every model gets, with or without the flag that asks for it, as in ioquake3.
const LEAST_AMBIENT: f32 = 32.0 / 255.0;
/// Both kinds of light where there is no grid.
const WITHOUT_GRID: f32 = 150.0 / 255.0;
/// The strength of a dynamic light at its radius.
const AT_RADIUS: f32 = 16.0 / 255.0;
/// A dynamic light grows no stronger within this distance.
const NEAREST_LIGHT: f32 = 16.0;

/// The light where there is no grid.
pub fn without_grid(sun: Vec3, white: f32) -> Illumination {
    let light = Vec3::splat(WITHOUT_GRID * white);
    Illumination { ambient: light, directed: light, direction: sun }
}

/// `still` with the least ambient light and the scene's dynamic lights added.
pub fn finished(still: Illumination, point: Vec3, lights: &[Light], white: f32) -> Illumination {
    let (mut directed, mut pull) = (still.directed, still.direction * still.directed.length());
    for light in lights {
        let offset = light.origin - point;
        let strength = AT_RADIUS * (light.radius / offset.length().max(NEAREST_LIGHT)).powi(2);
        directed += light.color * strength;
        pull += offset.normalize_or_zero() * strength;
    }
    let ambient = (still.ambient + LEAST_AMBIENT * white).min(Vec3::splat(white));
    Illumination { ambient, directed, direction: pull.normalize_or_zero() }
}

pub struct LightGrid {
    grid: bsp::LightGrid,
    compass: Compass,
}

impl LightGrid {
    pub fn new(grid: &bsp::LightGrid, settings: &Settings) -> Self {
        let mut grid = grid.clone();
        for sample in &mut grid.samples {
            (sample.ambient, sample.directed) =
                (settings.map_light(sample.ambient), settings.map_light(sample.directed));
        }
        Self { grid, compass: Compass::new() }
    }

    /// Blends the eight samples around `point`, leaving out those inside walls.
    pub fn at(&self, point: Vec3) -> Illumination {
        let bsp::LightGrid { origin, spacing, counts, ref samples } = self.grid;
        let place = (point - origin) / spacing;
        let first = place.floor();
        let fraction = place - first;
        let cell = |axis: usize| (first[axis] as usize).min(counts[axis] - 1);
        let (first, shares) = ([cell(0), cell(1), cell(2)], [1.0 - fraction, fraction]);
        let color = |[red, green, blue]: [u8; 3]| Vec3::new(red.into(), green.into(), blue.into());
        let (mut sum, mut total) = (Illumination::default(), 0.0_f32);
        for corner in 0..8_usize {
            let far = [corner & 1, corner >> 1 & 1, corner >> 2];
            let [x, y, z] = [first[0] + far[0], first[1] + far[1], first[2] + far[2]];
            if x == counts[0] || y == counts[1] || z == counts[2] {
                continue;
            }
            let sample = samples[(z * counts[1] + y) * counts[0] + x];
            if sample.ambient != [0; 3] {
                let weight = shares[far[0]].x * shares[far[1]].y * shares[far[2]].z;
                sum.ambient += color(sample.ambient) * weight;
                sum.directed += color(sample.directed) * weight;
                sum.direction += self.compass.direction([sample.polar, sample.azimuth]) * weight;
                total += weight;
            }
        }
        let scale = if total > 0.0 { (total * 255.0).recip() } else { 0.0 };
        Illumination {
            ambient: sum.ambient * scale * AMBIENT_SCALE,
            directed: sum.directed * scale,
            direction: sum.direction.normalize_or_zero(),
        }
    }
}
