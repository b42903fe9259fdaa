//! What lies under the seats: the gallery, the halls at the ends, and the ramps from those.

use glam::{Vec3, vec2};

use super::furniture::{self, MAGIC_LIGHT, altar, banner, hanging, sconce, speaker};
use super::oval::{Bay, Plan};
use super::stonework::{Arch, arch, paved};
use super::{CEILING, CORRIDOR, GALLERY, OUTSIDE, SLAB, TERRACE, TIERS, WALK, items};
use crate::world::compiler::{Lamp, Scene};
use crate::world::materials::{ASHLAR, BRICK, FRESCO, PAVING, VORTEX};

/// The rank of the bays in which the ramps come out onto the terrace.
pub const EXIT: usize = 3;

/// The wall between the tiers and the corridor.
const INNER_WALL: [f32; 2] = [TIERS[1], CORRIDOR[0]];
const OUTER_WALL: [f32; 2] = [CORRIDOR[1], OUTSIDE];
/// The height of the corridor's ceiling.
const VAULT: f32 = WALK - SLAB;

pub fn build(scene: &mut Scene, bay: Bay) {
    scene.solid(PAVING, &bay.plan([0.0, CORRIDOR[1]]).prism([-SLAB, 0.0]));
    gallery(scene, bay);
    match bay.rank {
        0 => hall(scene, bay),
        1..EXIT => ramp(scene, bay),
        EXIT => landing(scene, bay),
        _ => scene.solid(BRICK, &bay.plan([TIERS[1], OUTSIDE]).prism([0.0, VAULT])),
    }
}

fn gallery(scene: &mut Scene, bay: Bay) {
    for &joint in bay.joints() {
        arch(
            scene,
            BRICK,
            bay.rib(joint, GALLERY, 24.0),
            [0.0, CEILING],
            Arch { radius: 62.0, spring: 65.0 },
        );
    }
    // At the ends, the gallery widens into the hall.
    let back = if bay.rank < 2 { TIERS[1] } else { GALLERY[1] };
    if bay.rank >= 2 {
        scene.solid(FRESCO, &bay.plan([back, TIERS[1]]).prism([0.0, CEILING]));
    }
    if bay.rank > 0 {
        sconce(scene, bay.at(0.5, back, 82.0), bay.inwards());
    }
}

fn hall(scene: &mut Scene, bay: Bay) {
    for &joint in bay.joints() {
        let plan = bay.rib(joint, [GALLERY[1], TIERS[1]], 24.0);
        arch(scene, BRICK, plan, [0.0, CEILING], Arch { radius: 52.0, spring: 73.0 });
    }
    arch(scene, BRICK, bay.plan(INNER_WALL), [0.0, VAULT], Arch { radius: 62.0, spring: 65.0 });
    scene.solid(BRICK, &bay.plan(OUTER_WALL).prism([0.0, VAULT]));
    for along in [0.2, 0.8] {
        altar(scene, bay.at(along, TIERS[1] - 16.0, 0.0), bay.inwards(), 2.6);
        banner(scene, furniture::colors(bay), bay.at(along, CORRIDOR[1] - 5.0, 250.0), bay.inwards(), 68.0);
    }
    teleporter(scene, bay);
}

/// A doorway in the hall's back wall, which leads to the upper walk above it.
fn teleporter(scene: &mut Scene, bay: Bay) {
    let (wall, inwards) = (bay.at(0.5, CORRIDOR[1], 0.0), bay.inwards());
    let frame = |width: f32, thickness: f32| {
        let centre = (wall + inwards * thickness / 2.0).truncate();
        Plan::rectangle(centre, inwards.truncate().perp(), vec2(width, thickness))
    };
    arch(scene, ASHLAR, frame(136.0, 24.0), [0.0, 144.0], Arch { radius: 42.0, spring: 76.0 });
    hanging(scene, VORTEX, wall + inwards * 2.0 + Vec3::Z * 124.0, inwards, [128.0, 128.0]);
    scene.lamps.push(Lamp {
        position: wall + inwards * 48.0 + Vec3::Z * 70.0,
        color: MAGIC_LIGHT * 1.7,
        reach: 330.0,
    });
    speaker(scene, "vortex", wall + inwards * 8.0 + Vec3::Z * 60.0);
    let name = format!("{} walk", items::end_name(bay));
    scene.trigger("trigger_teleport", &frame(80.0, 14.0).prism([0.0, 96.0]), &name);
    let keys = [("targetname", name.as_str()), ("angle", &items::yaw(inwards))];
    scene.entity("misc_teleporter_dest", bay.at(0.5, CORRIDOR[1] - 40.0, WALK + 26.0), &keys);
}

fn ramp(scene: &mut Scene, bay: Bay) {
    let plan = bay.plan(CORRIDOR);
    let ends = [0.0, 1.0].map(|end| plan.part([end; 2]).prism([0.0, ramp_height(bay, end)]));
    scene.solid(paved(BRICK), &ends.concat());
    scene.solid(BRICK, &bay.plan(INNER_WALL).prism([0.0, VAULT]));
    window(scene, bay);
    for (along, depth, facing) in [(0.2, CORRIDOR[1], bay.inwards()), (0.7, CORRIDOR[0], -bay.inwards())] {
        sconce(scene, bay.at(along, depth, ramp_height(bay, along) + 92.0), facing);
    }
}

pub fn ramp_height(bay: Bay, along: f32) -> f32 {
    TERRACE * (bay.rank as f32 - 1.0 + along) / (EXIT - 1) as f32
}

fn landing(scene: &mut Scene, bay: Bay) {
    scene.solid(paved(BRICK), &bay.plan([TIERS[1], CORRIDOR[1]]).prism([0.0, TERRACE]));
    arch(scene, ASHLAR, bay.plan(INNER_WALL), [TERRACE, VAULT], Arch { radius: 46.0, spring: 238.0 });
    window(scene, bay);
    let end = bay.plan(CORRIDOR);
    sconce(scene, end.at(1.0, 0.5).extend(TERRACE + 82.0), -end.direction().extend(0.0));
}

fn window(scene: &mut Scene, bay: Bay) {
    const SILL: f32 = 196.0;
    scene.solid(paved(BRICK), &bay.plan(OUTER_WALL).prism([0.0, SILL]));
    arch(scene, BRICK, bay.plan(OUTER_WALL), [SILL, VAULT], Arch { radius: 44.0, spring: 240.0 });
    scene.clip(&bay.plan(OUTER_WALL).prism([SILL, VAULT]));
}
