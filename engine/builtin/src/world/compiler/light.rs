//! Adds up the light on every chart, and in the air where models stand.
//!
//! Light is linear until it is stored. At 1 a surface has the colour of its texture.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use harena_formats::bsp::{Bounds, LightSample};
use rayon::prelude::*;

use super::chart::{Lattice, Spot};
use super::direct::{self, Source};
use super::faces::Skin;
use super::indirect::Glow;
use super::polygon;
use super::rays::{self, Rays};
use super::scene::Scene;
use super::solid::Solid;
use crate::math::{atan2, smoothstep};
use crate::paint::Noise;
use crate::world::materials::Textures;
use crate::world::sky;

pub const GRID_SPACING: Vec3 = Vec3::new(64.0, 64.0, 80.0);
/// What is stored for a light of 1. The renderer can show twice as much.
pub const WHITE: f32 = 64.0;

/// The width of a lightmap's texel on what faces the sun, and on the rest, where shadows are soft.
const TEXELS: [f32; 2] = [7.0, 11.0];
/// What is nearer than this darkens a corner, which indirect light is too coarse to show.
const CORNER_REACH: f32 = 14.0;
/// So that no player is lost in the dark.
const LEAST: Vec3 = Vec3::new(0.09, 0.085, 0.1);

/// Returns what is stored for each chart, and the light grid.
pub fn bake(
    scene: &Scene,
    skin: &Skin,
    rays: &Rays,
    textures: &Textures,
) -> (Vec<Lattice<Vec3>>, Vec<LightSample>) {
    let texels = skin.charts.par_iter().map(|chart| {
        let spots = chart.spots(TEXELS[usize::from(chart.normal.dot(sky::SUN) < 0.0)]);
        let light = direct::gather(chart, &spots, &scene.lamps, rays);
        (spots, light)
    });
    let texels: Vec<_> = texels.collect();
    let (glow, indirect) = Glow::settle(skin, rays, textures, &texels);
    let stored =
        (&skin.charts, &texels, &indirect).into_par_iter().map(|(chart, (spots, direct), indirect)| {
            let face = polygon::plane_through(chart.nearest(Vec3::ZERO), chart.normal);
            let is_before =
                |solid: &&Solid| solid.corners().any(|corner| polygon::height(face, corner) > 1.0);
            let neighbours: Vec<_> = rays.near(chart.surroundings(CORNER_REACH)).filter(is_before).collect();
            spots.map(|index, spot| {
                let Some(spot) = spot else { return Vec3::ZERO };
                let ambient = indirect.sample(spot.place) + LEAST;
                stored(direct.values[index] + ambient * openness(spot, &neighbours)) * weathering(spot)
            })
        });
    let grid = grid_points(scene.bounds()).into_par_iter().map(|point| measure(point, scene, rays, &glow));
    (stored.collect(), grid.collect())
}

/// Less than 1 where a ball that rests on the spot would cut into a neighbour.
fn openness(spot: Spot, neighbours: &[&Solid]) -> f32 {
    let centre = spot.position + spot.normal * CORNER_REACH;
    let room = neighbours.iter().fold(CORNER_REACH, |room, solid| {
        let Bounds { min, max } = solid.bounds;
        if (min - centre).max(centre - max).max_element() >= room {
            return room;
        }
        solid.planes().map(|plane| polygon::height(plane, centre)).fold(0.0, f32::max).min(room)
    });
    0.55 + 0.45 * room / CORNER_REACH
}

/// Stains too large for a texture, which also hide that it repeats. On walls they run downwards.
fn weathering(spot: Spot) -> Vec3 {
    let Vec3 { x, y, z } = spot.position;
    let patches = Noise(70).smooth(Vec2::new(x + 0.6 * z, y - 0.8 * z) / 4096.0, [19, 19]);
    let streaks = Noise(71).smooth(Vec2::new(x + 0.08 * z, y + 0.1 * z) / 4096.0, [130, 130]);
    let stain = smoothstep(-0.5, 1.1, patches * 0.8 + streaks * (0.6 - 0.35 * spot.normal.z.abs()));
    Vec3::ONE.lerp(Vec3::new(0.8, 0.77, 0.74), stain)
}

/// Textures are multiplied as they are shown, with a gamma of about 2. Strong light rolls off, short of the most
/// that the renderer shows.
fn stored(light: Vec3) -> Vec3 {
    (light / (1.0 + light.max_element() / 6.5)).map(f32::sqrt) * WHITE
}

fn grid_points(world: Bounds) -> Vec<Vec3> {
    let (first, last) =
        ((world.min / GRID_SPACING).ceil().as_ivec3(), (world.max / GRID_SPACING).floor().as_ivec3());
    let layer =
        |z| (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| glam::ivec3(x, y, z)));
    (first.z..=last.z).flat_map(layer).map(|cell| cell.as_vec3() * GRID_SPACING).collect()
}

fn measure(point: Vec3, scene: &Scene, rays: &Rays, glow: &Glow) -> LightSample {
    // Floors are at the heights of the grid's layers, and a model stands above its floor.
    let point = point + Vec3::Z * 28.0;
    if rays.near(Bounds { min: point, max: point }).any(|solid| solid.contains(point)) {
        return LightSample { ambient: [0; 3], directed: [0; 3], polar: 0, azimuth: 0 };
    }
    let directions = rays::fan(6).into_iter().map(|it| (it * Vec3::new(1.0, 1.0, 0.5)).normalize());
    let ambient = glow.sum(&glow.look(point, directions.flat_map(|it| [it, -it]))) / 12.0 + LEAST;
    let (mut direct, mut pull) = (Vec3::ZERO, Vec3::Z * ambient.y * 0.5);
    for source in Source::all(&scene.lamps) {
        let (direction, light) = source.light(point);
        if light.x > 0.0 && source.reaches(point, Vec3::ZERO, rays) {
            (direct, pull) = (direct + light, pull + direction * light.y);
        }
    }
    // The renderer takes 0.6 of the ambient light. The rest comes from one side, which keeps shapes in the shade.
    let bytes = |color: Vec3| color.to_array().map(|part| part as u8);
    let turn = |angle: f32| (angle / TAU * 256.0).round() as i32 as u8;
    LightSample {
        ambient: bytes(stored(ambient) * 1.2),
        directed: bytes(stored(ambient + direct) - stored(ambient) * 0.45),
        polar: turn(atan2(pull.truncate().length(), pull.z)),
        azimuth: turn(atan2(pull.y, pull.x)),
    }
}
