//! What is set into the architecture: fires, hangings, plants, sounds and the ways of quick travel.

use glam::{Vec2, Vec3, vec3};

use super::oval::{Bay, Plan};
use super::stonework::{self, drum};
use crate::world::compiler::{Finish, Lamp, Scene};
use crate::world::materials::{self, BRONZE, CHARM, EMBERS, FLAME, HALO, Material, SLATE, STONE};

const FIRELIGHT: Vec3 = vec3(1.0, 0.62, 0.3);
pub const MAGIC_LIGHT: Vec3 = vec3(0.25, 0.75, 1.5);

/// A bowl of fire that stands on `foot`. Its light has the given strength.
pub fn brazier(scene: &mut Scene, foot: Vec3, radius: f32, strength: f32) {
    let rim = foot + Vec3::Z * radius * 0.7;
    drum(scene, Finish { top: EMBERS, ..BRONZE.into() }, [(foot, radius * 0.35), (rim, radius)], 8);
    let height = radius * 3.6;
    for across in [vec3(0.8, 0.6, 0.0), vec3(-0.6, 0.8, 0.0)] {
        scene.sheet(FLAME, rim + Vec3::Z * (height - 3.0), across * radius * 2.3, Vec3::NEG_Z * height, 1);
    }
    let (heart, width) = (rim + Vec3::Z * radius, radius * 6.0);
    scene.sheet(HALO, heart + Vec3::Z * width / 2.0, Vec3::X * width, Vec3::NEG_Z * width, 1);
    scene.lamps.push(Lamp { position: heart, color: FIRELIGHT * strength, reach: 130.0 + 60.0 * strength });
}

/// A small brazier on a bracket, above the heads of those who pass.
pub fn sconce(scene: &mut Scene, wall: Vec3, facing: Vec3) {
    let foot = wall + facing * 20.0;
    drum(scene, BRONZE, [(wall - facing * 4.0 - Vec3::Z * 16.0, 3.0), (foot + Vec3::Z * 2.0, 2.0)], 4);
    brazier(scene, foot, 10.0, 4.2);
}

/// A picture that hangs from `top`.
pub fn hanging(scene: &mut Scene, material: Material, top: Vec3, facing: Vec3, [width, height]: [f32; 2]) {
    scene.sheet(material, top, Vec3::Z.cross(facing) * width, Vec3::NEG_Z * height, 1);
}

/// A banner on a rod.
pub fn banner(scene: &mut Scene, cloth: Material, top: Vec3, facing: Vec3, width: f32) {
    let across = Vec3::Z.cross(facing) * width;
    scene.sheet(cloth, top, across, Vec3::NEG_Z * width * 2.0, 6);
    drum(scene, BRONZE, [(top - across * 0.58, 2.6), (top + across * 0.58, 2.6)], 4);
}

/// The cloth of the team whose end a bay is nearer to.
pub fn colors(bay: Bay) -> Material {
    if bay.is_east() { materials::BLUE_BANNER } else { materials::RED_BANNER }
}

/// Throws whoever steps on it through `apex`.
pub fn jump_pad(scene: &mut Scene, name: &str, foot: Vec3, apex: Vec3) {
    let top = foot + Vec3::Z * 6.0;
    drum(scene, Finish { top: SLATE, ..STONE.into() }, [(foot, 46.0), (top, 36.0)], 12);
    scene.sheet(CHARM, top + vec3(0.0, 35.0, 0.3), Vec3::X * 70.0, Vec3::NEG_Y * 70.0, 1);
    scene.lamps.push(Lamp { position: top + Vec3::Z * 28.0, color: MAGIC_LIGHT * 0.9, reach: 190.0 });
    let plan = Plan::rectangle(foot.truncate(), Vec2::X, Vec2::splat(48.0));
    scene.trigger("trigger_push", &plan.prism([top.z, top.z + 12.0]), name);
    scene.entity("target_position", apex, &[("targetname", name)]);
}

/// Repeats one of the map's own sounds. It carries through walls, and fades over half of the building's length.
pub fn speaker(scene: &mut Scene, sound: &str, origin: Vec3) {
    let noise = format!("sound/harena/{sound}.wav");
    scene.entity("target_speaker", origin, &[("noise", &noise), ("spawnflags", "1")]);
}

/// A brazier on a pedestal. Only these fires are heard, since sound carries so far.
pub fn altar(scene: &mut Scene, foot: Vec3, facing: Vec3, strength: f32) {
    stonework::post(scene, STONE, foot, facing, 24.0, 52.0);
    brazier(scene, foot + Vec3::Z * 52.0, 16.0, strength);
    speaker(scene, "fire", foot + Vec3::Z * 72.0);
}
