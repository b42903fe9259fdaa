//! What stands on the upper walk and makes the skyline.

use glam::Vec3;

use super::furniture::{self, banner, hanging, speaker};
use super::oval::{Bay, MIDDLE};
use super::stonework::{Arch, arch, column, cornice, drum, rubble};
use super::{CORRIDOR, OUTSIDE, SKY, TIERS, WALK};
use crate::paint::Noise;
use crate::world::compiler::{Finish, Scene};
use crate::world::materials::{ASHLAR, BRONZE, COFFERS, CYPRESS, FRESCO, IVY, PURPLE_BANNER, ROOF, STONE};

const INNER: [f32; 2] = [TIERS[1], CORRIDOR[0]];
const OUTER: [f32; 2] = [CORRIDOR[1], OUTSIDE];
/// The height of a storey of the outer wall.
const STOREY: f32 = 240.0;
const CORNICE_HEIGHT: f32 = 22.0;
/// How far a pilaster stands out.
const PILASTER: f32 = 3.0;
/// Up here a bay is wide enough for two arches.
const HALVES: [[f32; 2]; 2] = [[0.0, 0.5], [0.5, 1.0]];

pub fn build(scene: &mut Scene, bay: Bay) {
    // This keeps players in, and lets them slide past the pilasters.
    scene.clip(&bay.plan([OUTER[0] - PILASTER - 1.0, OUTSIDE]).prism([WALK, SKY]));
    match (bay.rank, bay.is_north()) {
        (0 | 1, _) => end(scene, bay),
        (_, true) => portico(scene, bay),
        (_, false) => ruin(scene, bay),
    }
    if !bay.is_north() {
        cypresses(scene, bay);
    }
    // It is far overhead, so it grows as a player climbs.
    if bay.rank == 2 {
        speaker(scene, "wind", bay.at(0.5, INNER[0], SKY - 200.0));
    }
}

/// The outer wall steps down from two storeys in the north to none in the south.
fn end(scene: &mut Scene, bay: Bay) {
    for (half, ends) in HALVES.into_iter().enumerate() {
        let wall = bay.plan(OUTER).part(ends);
        storey(scene, bay, ends, WALK);
        scene.solid(
            STONE,
            &bay.plan([OUTER[0] + 10.0, OUTER[1] - 10.0]).part(ends).prism([WALK, WALK + 32.0]),
        );
        match (bay.rank, bay.is_north(), half) {
            (1, true, _) => storey(scene, bay, ends, WALK + STOREY),
            (0, _, 1) => rubble(scene, wall, WALK + STOREY, [56.0, 190.0]),
            (0, ..) => rubble(scene, wall, WALK + STOREY, [16.0, 40.0]),
            _ => rubble(scene, wall, WALK + STOREY, [8.0, 0.0]),
        }
    }
    if bay.rank == 0 {
        let top = bay.at(0.5, OUTER[0] - 16.0, WALK + STOREY - 28.0);
        banner(scene, furniture::colors(bay), top, bay.inwards(), 64.0);
    } else if !bay.is_north() {
        hanging(
            scene,
            IVY,
            bay.at(0.55, OUTER[0] - 12.0, WALK + STOREY + 6.0),
            bay.inwards(),
            [150.0, 170.0],
        );
    }
}

/// One arch of the outer wall, between pilasters and under a cornice.
fn storey(scene: &mut Scene, bay: Bay, ends: [f32; 2], foot: f32) {
    let top = foot + STOREY - CORNICE_HEIGHT;
    arch(scene, ASHLAR, bay.plan(OUTER).part(ends), [foot, top], Arch { radius: 52.0, spring: foot + 128.0 });
    pilasters(scene, bay, ends, [foot, top]);
    cornice(scene, bay, ends, OUTER, [top, foot + STOREY]);
}

/// Half a pilaster at each of `ends`.
fn pilasters(scene: &mut Scene, bay: Bay, ends: [f32; 2], heights: [f32; 2]) {
    for strip in [[0.0, 0.06], [0.94, 1.0]] {
        scene.solid(STONE, &bay.plan([OUTER[0] - PILASTER, OUTER[0]]).part(ends).part(strip).prism(heights));
    }
}

/// A tiled roof on columns, before the wall at its full height.
fn portico(scene: &mut Scene, bay: Bay) {
    const BEAM: f32 = WALK + 152.0;
    const EAVES: f32 = BEAM + 26.0;
    let places: &[f32] = match bay.rank {
        2 => &[0.05, 0.5, 1.0],
        MIDDLE => &[0.5],
        _ => &[0.5, 1.0],
    };
    for &along in places {
        column(scene, bay.at(along, INNER[0].midpoint(INNER[1]), WALK), bay.inwards(), 12.0, BEAM - WALK);
    }
    cornice(scene, bay, [0.0, 1.0], [INNER[0] + 3.0, INNER[1]], [BEAM, EAVES]);
    // Where the portico ends, its roof sticks out.
    let ends = [if bay.rank == 2 { -0.03 } else { 0.0 }, 1.0];
    let edge = |depth: f32, height: f32| bay.plan([depth; 2]).part(ends).prism([height, height + 9.0]);
    let roof = [edge(INNER[0] - 18.0, EAVES - 5.0), edge(OUTER[0], WALK + STOREY - 10.0)];
    scene.solid(Finish { top: ROOF, bottom: COFFERS, ..STONE.into() }, &roof.concat());
    scene.clip(&bay.plan([INNER[0], OUTER[0]]).prism([EAVES, SKY]));

    for ends in HALVES {
        scene.solid(FRESCO, &bay.plan(OUTER).part(ends).prism([WALK, BEAM]));
        pilasters(scene, bay, ends, [WALK, BEAM]);
        storey(scene, bay, ends, WALK + STOREY);
    }
    scene.solid(ASHLAR, &bay.plan(OUTER).prism([BEAM, WALK + STOREY]));

    let foot = WALK + 2.0 * STOREY;
    if bay.rank == 2 {
        rubble(scene, bay.plan(OUTER).part(HALVES[0]), foot, [0.0, 24.0]);
        return rubble(scene, bay.plan(OUTER).part(HALVES[1]), foot, [32.0, 80.0]);
    }
    attic(scene, bay, foot);
}

/// The top of the wall, with the masts of the awning.
fn attic(scene: &mut Scene, bay: Bay, foot: f32) {
    let top = foot + 96.0;
    scene.solid(ASHLAR, &bay.plan(OUTER).prism([foot, top]));
    cornice(scene, bay, [0.0, 1.0], OUTER, [top, top + CORNICE_HEIGHT]);
    for along in [0.25, 0.75] {
        let mast = bay.at(along, OUTER[0] + 20.0, top + CORNICE_HEIGHT);
        drum(scene, BRONZE, [(mast, 4.5), (mast + Vec3::Z * 110.0, 2.5)], 5);
    }
    let cloth = if bay.rank == MIDDLE { PURPLE_BANNER } else { furniture::colors(bay) };
    banner(scene, cloth, bay.at(0.5, OUTER[0] - 16.0, top - 8.0), bay.inwards(), 84.0);
}

/// An arcade with gaps, whose shadow lies across the sand. Of the outer wall only a parapet is left.
fn ruin(scene: &mut Scene, bay: Bay) {
    const TOP: f32 = WALK + 168.0;
    for (half, ends) in HALVES.into_iter().enumerate() {
        let (inner, outer) = (bay.plan(INNER).part(ends), bay.plan(OUTER).part(ends));
        let parapet = if (bay.rank, half) == (2, 0) { [176.0, 48.0] } else { [36.0; 2] };
        rubble(scene, outer, WALK, parapet);
        if matches!((bay.rank, half, bay.is_east()), (2, 0, _) | (4, 0, true) | (3, 1, true) | (4, 1, false))
        {
            continue;
        }
        arch(scene, ASHLAR, inner, [WALK, TOP], Arch { radius: 42.0, spring: WALK + 100.0 });
        if (bay.rank + half) % 3 == 1 {
            rubble(scene, inner, TOP, [8.0; 2]);
            hanging(scene, IVY, inner.at(0.5, -0.2).extend(TOP + 6.0), bay.inwards(), [120.0, 100.0]);
        } else {
            cornice(scene, bay, ends, INNER, [TOP, TOP + CORNICE_HEIGHT]);
        }
    }
}

fn cypresses(scene: &mut Scene, bay: Bay) {
    for tree in 0..3 {
        let random = |what: u32| Noise(81 + what).random(bay.rank as i32 * 3 + tree, bay.is_east().into());
        let top = bay.at(
            (tree as f32 + random(0)) / 3.0,
            OUTSIDE + 140.0 + 320.0 * random(1),
            520.0 + 300.0 * random(2),
        );
        if random(3) < 0.7 {
            hanging(scene, CYPRESS, top, bay.inwards(), [top.z * 0.18, top.z]);
        }
    }
}
