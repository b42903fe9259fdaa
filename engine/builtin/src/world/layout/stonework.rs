//! The elements of the architecture: arches, columns and cornices.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use super::oval::{Bay, Plan};
use crate::math;
use crate::paint::Noise;
use crate::world::compiler::{Finish, Scene};
use crate::world::materials::{ASHLAR, BLOCK, CORNICE, FLUTES, Material, PAVING, STONE};

/// How far the top of a cornice stands out.
pub const OVERHANG: f32 = 11.0;
/// The stones of an arch. The number is odd, for a keystone.
const VOUSSOIRS: usize = 9;
/// The width of their ring.
const RING: f32 = 14.0;
const COLUMN_SIDES: usize = 10;

/// A round-headed opening in the middle of a wall.
#[derive(Clone, Copy)]
pub struct Arch {
    pub radius: f32,
    /// The height at which it starts to curve. Below 65 from the floor, its imposts catch on players.
    pub spring: f32,
}

/// Walls of a material, with flagstones on top.
pub fn paved(sides: Material) -> Finish {
    Finish { top: PAVING, ..sides.into() }
}

/// A wall with an opening.
pub fn arch(
    scene: &mut Scene,
    material: Material,
    plan: Plan,
    [foot, top]: [f32; 2],
    Arch { radius, spring }: Arch,
) {
    let (centre, direction, thickness) = (plan.at(0.5, 0.0), plan.direction(), plan.thickness());
    // An outline in the plane of the wall, carried through it and `proud` of both its faces.
    let through = |outline: &[Vec2], proud: f32| -> Vec<Vec3> {
        let faces = [-thickness.normalize() * proud, thickness + thickness.normalize() * proud];
        outline
            .iter()
            .flat_map(|it| faces.map(|face| (centre + direction * it.x + face).extend(it.y)))
            .collect()
    };
    let upright = |xs: [f32; 2], heights: [f32; 2]| xs.map(|x| heights.map(|z| vec2(x, z))).concat();
    let crown = spring + radius;
    scene.solid(material, &through(&upright([-radius, radius], [crown, top]), 0.0));
    let wall = Finish { continues: true, ..material.into() };
    let trim = Finish { continues: true, ..STONE.into() };
    for (end, side) in [(0.0, -1.0), (1.0, 1.0)] {
        let jamb = through(&[vec2(side * radius, foot), vec2(side * radius, top)], 0.0);
        scene.solid(wall, &[jamb, plan.part([end; 2]).prism([foot, top])].concat());
        // With these the opening is an octagon, whose corners the ring hides.
        let haunch = [vec2(1.0, 0.42), vec2(1.0, 1.0), vec2(0.42, 1.0)];
        scene.solid(
            wall,
            &through(&haunch.map(|it| vec2(it.x * side, it.y) * radius + Vec2::Y * spring), 0.0),
        );
        let impost = upright([radius - 3.0, radius + RING + 2.0].map(|x| x * side), [spring - 7.0, spring]);
        scene.solid(trim, &through(&impost, 4.0));
    }
    for stone in 0..VOUSSOIRS {
        let (outer, proud) =
            if stone == VOUSSOIRS / 2 { (radius + RING + 3.0, 5.0) } else { (radius + RING, 2.0) };
        let joints = [stone, stone + 1].map(|joint| math::direction(joint as f32 * PI / VOUSSOIRS as f32));
        let outline = joints.map(|joint| [radius, outer].map(|reach| joint * reach + Vec2::Y * spring));
        scene.solid(Finish { continues: true, ..BLOCK.into() }, &through(outline.as_flattened(), proud));
    }
}

/// A round solid, given the middle and the radius of each end.
pub fn drum(scene: &mut Scene, finish: impl Into<Finish>, ends: [(Vec3, f32); 2], sides: usize) {
    broken_drum(scene, finish.into(), ends, sides, Vec2::ZERO);
}

/// The second end is cut at a `slope`.
fn broken_drum(
    scene: &mut Scene,
    finish: Finish,
    [first, second]: [(Vec3, f32); 2],
    sides: usize,
    slope: Vec2,
) {
    let axis = (second.0 - first.0).normalize();
    let right = axis.cross(Vec3::Z).try_normalize().unwrap_or(Vec3::X);
    let edge = |side: usize| {
        let turn = math::direction((side as f32 + 0.5) * TAU / sides as f32);
        let spoke = right * turn.x + axis.cross(right) * turn.y;
        [first.0 + spoke * first.1, second.0 + (spoke + axis * slope.dot(turn)) * second.1]
    };
    scene.solid(Finish { axis: Some((first.0, axis)), ..finish }, &Vec::from_iter((0..sides).flat_map(edge)));
}

/// A square block that stands on `foot`.
pub fn post(scene: &mut Scene, material: Material, foot: Vec3, facing: Vec3, width: f32, height: f32) {
    let plan = Plan::rectangle(foot.truncate(), facing.truncate(), Vec2::splat(width));
    scene.solid(material, &plan.prism([foot.z, foot.z + height]));
}

/// A column that has lost its top.
pub fn stump(scene: &mut Scene, foot: Vec3, facing: Vec3, radius: f32, height: f32) {
    let base = base(scene, foot, facing, radius);
    fragment(scene, [base, foot + Vec3::Z * height], radius);
}

/// A piece of a column's shaft, broken off at its second end.
pub fn fragment(scene: &mut Scene, ends: [Vec3; 2], radius: f32) {
    broken_drum(
        scene,
        Finish { sides: FLUTES, ..STONE.into() },
        ends.map(|end| (end, radius)),
        COLUMN_SIDES,
        vec2(0.45, -0.4),
    );
}

/// Returns where the shaft starts.
fn base(scene: &mut Scene, foot: Vec3, facing: Vec3, radius: f32) -> Vec3 {
    let top = foot + Vec3::Z * (8.0 + radius * 0.5);
    post(scene, STONE, foot, facing, radius * 2.6, 8.0);
    drum(scene, STONE, [(foot + Vec3::Z * 8.0, radius * 1.28), (top, radius)], COLUMN_SIDES);
    top
}

pub fn column(scene: &mut Scene, foot: Vec3, facing: Vec3, radius: f32, height: f32) {
    let (neck, abacus) = (height - 6.0 - radius * 0.7, height - 6.0);
    let level = |height: f32, girth: f32| (foot + Vec3::Z * height, radius * girth);
    let base = base(scene, foot, facing, radius);
    drum(scene, FLUTES, [(base, radius), level(neck, 0.86)], COLUMN_SIDES);
    drum(scene, STONE, [level(neck, 0.86), level(abacus, 1.28)], COLUMN_SIDES);
    post(scene, STONE, foot + Vec3::Z * abacus, facing, radius * 2.6, 6.0);
}

/// A moulding between two `depths`, which leans out towards the sand. `ends` are values of `along`.
pub fn cornice(scene: &mut Scene, bay: Bay, ends: [f32; 2], [front, back]: [f32; 2], [foot, top]: [f32; 2]) {
    let level = |overhang: f32, height| bay.plan([front - overhang, back]).part(ends).corners(height);
    scene.solid(
        Finish { top: STONE, bottom: STONE, ..CORNICE.into() },
        &[level(3.0, foot), level(OVERHANG, top)].concat(),
    );
}

/// What is left of a wall: blocks in whole courses, about as high as `heights` says at its start and its end.
pub fn rubble(scene: &mut Scene, plan: Plan, foot: f32, heights: [f32; 2]) {
    const BLOCKS: usize = 4;
    for block in 0..BLOCKS {
        let part = plan.part([block, block + 1].map(|end| end as f32 / BLOCKS as f32));
        let place = part.at(0.5, 0.5).as_ivec2();
        let wanted = math::mix(heights[0], heights[1], block as f32 / (BLOCKS - 1) as f32);
        let courses = (wanted / 16.0 + Noise(80).random(place.x, place.y) * 2.4 - 0.7).floor();
        if courses > 0.0 {
            let finish = Finish { top: STONE, continues: block > 0, ..ASHLAR.into() };
            scene.solid(finish, &part.prism([foot, foot + courses * 16.0]));
        }
    }
}
