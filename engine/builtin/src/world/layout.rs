//! The design of the amphitheatre.
//!
//! An oval of sand is ringed by a gallery behind arches. Over that lies a terrace, from which tiers rise to the
//! upper walk. Each end has a hall, with ramps to the terrace and a teleporter to the top. The north side still
//! stands to its full height. The south is in ruins, and lets the sun in. East and west play alike.

mod cavea;
mod crown;
mod floor;
mod furniture;
mod items;
mod oval;
mod stonework;
mod undercroft;

use glam::vec3;

use super::compiler::{Scene, View};

/// For the intermission, and for the map's picture.
pub const OVERLOOK: View = View { eye: vec3(330.0, -400.0, 250.0), target: vec3(-110.0, 330.0, 250.0) };

// Heights above the sand.
const CEILING: f32 = 144.0;
const TERRACE: f32 = 160.0;
const WALK: f32 = 320.0;
const SKY: f32 = 1040.0;
/// The thickness of a floor.
const SLAB: f32 = 16.0;

// Depths, outwards from the edge of the sand.
const GALLERY: [f32; 2] = [32.0, 192.0];
const TIERS: [f32; 2] = [136.0, 336.0];
/// The ramps are under the upper walk, and as wide.
const CORRIDOR: [f32; 2] = [368.0, 528.0];
const OUTSIDE: f32 = 576.0;

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    floor::build(&mut scene);
    for bay in oval::bays() {
        undercroft::build(&mut scene, bay);
        cavea::build(&mut scene, bay);
        crown::build(&mut scene, bay);
        scene.viewpoints.extend(bay.plan([0.0, CORRIDOR[1]]).prism([0.0, SKY]));
    }
    items::place(&mut scene);
    scene
}
