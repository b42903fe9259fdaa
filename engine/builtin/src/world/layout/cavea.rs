//! What faces the sand: the podium and its arches, the terrace and the tiers.

use glam::{Vec2, Vec3, vec2};

use super::furniture::{self, banner, brazier, hanging, jump_pad};
use super::oval::{Bay, MIDDLE, Plan, QUARTERS};
use super::stonework::{Arch, OVERHANG, arch, column, cornice, paved, post};
use super::undercroft::EXIT;
use super::{CEILING, GALLERY, OUTSIDE, SLAB, TERRACE, TIERS, WALK, items};
use crate::world::compiler::{Finish, Scene};
use crate::world::materials::{ASHLAR, BRICK, COFFERS, CORNICE, IVY, PURPLE_BANNER, ROOF, SEAT, STONE};

const PODIUM: [f32; 2] = [0.0, GALLERY[0]];
const DOOR: Arch = Arch { radius: 44.0, spring: 76.0 };
/// How far the stairs and the emperor's box reach onto the sand.
const APRON: f32 = -112.0;
/// What a player can walk up.
const STEP: f32 = 16.0;
const TIER_COUNT: usize = 5;

pub fn build(scene: &mut Scene, bay: Bay) {
    match (bay.rank, bay.is_north()) {
        (0, _) => arch(scene, ASHLAR, bay.plan(PODIUM), [0.0, CEILING], Arch { radius: 56.0, spring: 66.0 }),
        (3 | 4, true) => stairs(scene, bay),
        (MIDDLE, true) => emperors_box(scene, bay),
        (1 | 3 | MIDDLE, _) => niche(scene, bay),
        _ => arch(scene, ASHLAR, bay.plan(PODIUM), [0.0, CEILING], DOOR),
    }
    if (bay.rank, bay.is_north()) != (MIDDLE, true) {
        cornice(scene, bay, [0.0, 1.0], [0.0, 0.0], [CEILING - 4.0, TERRACE]);
    }
    if bay.rank < 3 || !bay.is_north() {
        bay.joints().iter().for_each(|&joint| pillar(scene, bay, joint));
    }
    let slab = Finish { bottom: COFFERS, ..paved(STONE) };
    scene.solid(slab, &bay.plan([0.0, TIERS[1]]).prism([CEILING, TERRACE]));
    scene.solid(slab, &bay.plan([TIERS[1], OUTSIDE]).prism([WALK - SLAB, WALK]));
    let banks: &[_] = if bay.rank == EXIT { &[[0.0, 0.27], [0.73, 1.0]] } else { &[[0.0, 1.0]] };
    banks.iter().for_each(|&ends| tiers(scene, bay, ends));
}

/// A blind arch. It hides those in the gallery, and most have a parapet for those above.
fn niche(scene: &mut Scene, bay: Bay) {
    arch(scene, ASHLAR, bay.plan([0.0, 16.0]), [0.0, CEILING], DOOR);
    scene.solid(BRICK, &bay.plan([16.0, PODIUM[1]]).prism([0.0, CEILING]));
    if bay.rank == 3 {
        let name = format!("{} terrace", items::end_name(bay));
        jump_pad(scene, &name, bay.at(0.5, -124.0, 0.0), bay.at(0.5, 4.0, TERRACE + 124.0));
        return hanging(scene, IVY, bay.at(0.32, -12.0, TERRACE + 4.0), bay.inwards(), [110.0, 120.0]);
    }
    scene.solid(
        Finish { top: STONE, ..SEAT.into() },
        &bay.plan([-4.0, 10.0]).prism([TERRACE, TERRACE + 30.0]),
    );
    let cloth = if bay.rank == MIDDLE { PURPLE_BANNER } else { furniture::colors(bay) };
    banner(scene, cloth, bay.at(0.5, 10.0, 106.0), bay.inwards(), 48.0);
}

/// A column against the podium, which carries a post of the terrace.
fn pillar(scene: &mut Scene, bay: Bay, joint: f32) {
    let foot = bay.at(joint, -5.0, 0.0);
    let facing = (foot - bay.at(joint, 0.0, 0.0)).normalize();
    column(scene, foot, facing, 12.0, CEILING - 4.0);
    post(scene, STONE, foot.with_z(CEILING - 4.0), facing, 27.0, 56.0);
    post(scene, STONE, foot.with_z(CEILING + 52.0), facing, 33.0, 6.0);
    if bay.rank.is_multiple_of(2) {
        brazier(scene, foot.with_z(CEILING + 58.0), 17.0, 1.6);
    }
}

/// Half of a flight that climbs along the podium to the emperor's box.
fn stairs(scene: &mut Scene, bay: Bay) {
    const STEPS: usize = 5;
    scene.solid(ASHLAR, &bay.plan(PODIUM).prism([0.0, CEILING]));
    // Whoever climbs close to the wall would be stopped by its cornice.
    scene.clip(&bay.plan([-OVERHANG, 0.0]).prism([0.0, TERRACE]));
    for step in 0..STEPS {
        let height = ((bay.rank - 3) * STEPS + step) as f32 * STEP;
        let ends = [step, step + 1].map(|end| end as f32 / STEPS as f32);
        if height > STEP {
            let finish = Finish { continues: true, ..ASHLAR.into() };
            scene.solid(finish, &bay.plan([APRON, 0.0]).part(ends).prism([0.0, height - STEP]));
        }
        if height > 0.0 {
            scene.solid(STONE, &bay.plan([APRON - 3.0, 0.0]).part(ends).prism([height - STEP, height]));
        }
    }
}

/// A balcony under a pediment, over a way into the gallery.
fn emperors_box(scene: &mut Scene, bay: Bay) {
    const EAVES: f32 = TERRACE + 136.0;
    arch(scene, ASHLAR, bay.plan([APRON, PODIUM[1]]), [0.0, CEILING], DOOR);
    scene.solid(paved(STONE), &bay.plan([APRON, 0.0]).prism([CEILING, TERRACE]));
    cornice(scene, bay, [0.0, 1.0], [APRON, APRON], [CEILING - 4.0, TERRACE]);

    let (centre, inwards) = (bay.at(0.5, -36.0, TERRACE), bay.inwards());
    for corner in QUARTERS {
        column(scene, centre + (corner * 62.0).extend(0.0), inwards, 10.0, EAVES - TERRACE);
    }
    let roof = |width: f32, depth: f32| Plan::rectangle(centre.truncate(), Vec2::X, vec2(width, depth));
    let beam = [roof(148.0, 148.0).corners(EAVES), roof(160.0, 160.0).corners(EAVES + 22.0)];
    scene.solid(Finish { top: STONE, bottom: COFFERS, ..CORNICE.into() }, &beam.concat());
    scene.solid(
        STONE,
        &[roof(150.0, 146.0).corners(EAVES + 22.0), roof(0.0, 146.0).corners(EAVES + 56.0)].concat(),
    );
    for half in [[0.5, 0.0], [0.5, 1.0]] {
        let edge =
            |along: f32, height: f32| roof(172.0, 168.0).part([along; 2]).prism([height, height + 7.0]);
        let slope = [edge(half[0], EAVES + 55.0), edge(half[1], EAVES + 17.0)];
        scene.solid(Finish { top: ROOF, ..STONE.into() }, &slope.concat());
    }
    banner(scene, PURPLE_BANNER, centre + Vec3::new(0.0, 62.0, 130.0), inwards, 36.0);
}

/// Seats are two steps high. An unseen step before each lets players walk up anywhere, as they do in the aisles.
fn tiers(scene: &mut Scene, bay: Bay, ends: [f32; 2]) {
    let tread = (TIERS[1] - TIERS[0]) / TIER_COUNT as f32;
    for tier in 0..TIER_COUNT {
        let (front, foot) = (TIERS[0] + tier as f32 * tread, TERRACE + tier as f32 * 2.0 * STEP);
        let seat = bay.plan([front, TIERS[1]]).part(ends);
        scene.solid(Finish { top: STONE, ..SEAT.into() }, &seat.prism([foot, foot + 2.0 * STEP]));
        let step = bay.plan([front - tread / 2.0, front]);
        scene.clip(&step.part(ends).prism([foot, foot + STEP]));
        if bay.rank.is_multiple_of(2) {
            scene.solid(STONE, &step.part([0.38, 0.62]).prism([foot, foot + STEP]));
        }
    }
}
