//! A small map compiler: from convex solids, sheets and lamps to a lit `.bsp` file.
//!
//! It is made for one open arena, so it works out no visibility: everything is in a single cluster.

mod atlas;
mod chart;
mod direct;
mod faces;
mod indirect;
mod light;
mod output;
mod photograph;
mod polygon;
mod rays;
mod scene;
mod solid;
mod tree;

use harena_formats::bsp::LightSample;

use super::materials::Textures;
use atlas::Atlas;
use faces::Face;
use rays::Rays;
pub use scene::{Finish, Lamp, Scene, View};

/// A scene with its light worked out.
pub struct Map<'a> {
    scene: &'a Scene,
    faces: Vec<Face>,
    atlas: Atlas,
    grid: Vec<LightSample>,
}

impl<'a> Map<'a> {
    pub fn compile(scene: &'a Scene, textures: &Textures) -> Self {
        let rays = Rays::new(&scene.solids);
        let mut skin = faces::skin(scene, &rays);
        let (texels, grid) = light::bake(scene, &skin, &rays, textures);
        let atlas = Atlas::pack(&texels, &skin.charts, &mut skin.faces);
        Self { scene, faces: skin.faces, atlas, grid }
    }
}
