//! The gladiator's parts. A limb lies along x from its joint, with z towards the knee or the elbow.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::{ARM, LEG};
use crate::cast::mesh::{Mesh, ball, block, group, lathe, loft, ring, rod, slab};
use crate::cast::palette::Paint::{self, *};
use crate::math::{direction, mix};

/// A skin over level ellipses: each one's z, the x of its middle, and its half depth and half width.
fn trunk_of(paint: Paint, sections: &[[f32; 4]]) -> Mesh {
    let ellipse = |&[z, x, depth, width]: &[f32; 4]| {
        let ways = (0..14u8).map(|side| direction(f32::from(side) * TAU / 14.0));
        ways.map(|way| vec3(x + way.x * depth, way.y * width, z)).collect()
    };
    loft(paint, &sections.iter().map(ellipse).collect::<Vec<_>>())
}

/// A curved plate round z, over the angles `span` from the front. Each row is a z, a radius, and how many
/// degrees later than the span it starts.
fn shell(paint: Paint, span: [f32; 2], rows: &[[f32; 3]]) -> Mesh {
    let section = |&[z, radius, late]: &[f32; 3], inset: f32| -> Vec<Vec3> {
        let angle = |step: u8| mix(span[0] + late, span[1], f32::from(step) / 6.0).to_radians();
        let arc = |radius: f32| (0..=6).map(move |step| (direction(angle(step)) * radius).extend(z));
        arc(radius - inset).chain(arc(radius - 0.45).rev()).collect()
    };
    let ends = [rows[0], rows[rows.len() - 1]].map(|row| section(&row, 0.45));
    let middle: Vec<_> = rows.iter().map(|row| section(row, 0.0)).collect();
    loft(paint, &[&ends[..1], &middle, &ends[1..]].concat())
}

/// The helmet, over a neck at the origin.
pub(in crate::cast) fn head() -> Mesh {
    let dome = [(5.2, 3.9), (6.6, 3.75), (7.9, 3.0), (8.8, 1.7), (9.1, 0.0)];
    let cheek = shell(
        Plate,
        [9.0, 180.0],
        &[[0.2, 4.2, 0.0], [1.6, 3.85, 0.0], [3.3, 3.85, 2.0], [4.0, 3.85, 48.0], [5.3, 3.9, 56.0]],
    );
    let helmet = group([
        lathe(Plate, 14, &dome).upright(),
        cheek.paired(),
        ring(Trim, 3.95, 0.42).upright().at(0.0, 0.0, 5.6),
        slab(Trim, 0.9, &[(3.5, 2.7), (4.1, 2.4), (4.4, 6.6), (3.4, 7.2)]),
        shell(Trim, [105.0, 255.0], &[[-0.6, 5.0, 0.0], [0.6, 4.1, 0.0]]),
        rod(Black, 0.8, 5.4, 3.2).upright(),
        shell(Eye, [10.0, 52.0], &[[4.0, 3.55, 0.0], [4.75, 3.55, 0.0]]).paired(),
        lathe(Trim, 10, &[(3.7, 1.3), (4.3, 1.0), (4.5, 0.0)]).yaw(98.0).at(0.0, 0.0, 4.2).paired(),
    ]);
    (helmet + crest()).stretched(1.1, 0.95, 1.0) + rod(Iron, -1.5, 1.5, 1.7).upright()
}

/// A ridge of horsehair from the brow to the nape.
fn crest() -> Mesh {
    let arch = |paint, steps: u8, section: &dyn Fn(u8, f32) -> [f32; 3]| {
        let ring = |step: u8| {
            let along = f32::from(step.clamp(1, steps - 1) - 1) / f32::from(steps - 2);
            let ([inner, outer, half], way) = (section(step, along), direction(mix(0.85, 3.45, along)));
            let half = if step.is_multiple_of(steps) { 0.0 } else { half };
            let corners =
                [(inner, -0.5), (outer - 0.6, -1.0), (outer, 0.0), (outer - 0.6, 1.0), (inner, 0.5)];
            corners.map(|(out, y)| vec3(way.x * out, y * half, 5.0 + way.y * out)).to_vec()
        };
        loft(paint, &(0..=steps).map(ring).collect::<Vec<_>>())
    };
    let hair = |step: u8, along: f32| {
        let tuft = f32::from(step % 2);
        [4.6, mix(8.8, 6.6, along * along * along) - 0.2 * tuft, 1.05 - 0.14 * tuft]
    };
    arch(Trim, 10, &|_, _| [3.6, 5.3, 0.9]) + arch(Plume, 22, &hair)
}

/// The collar, about the neck.
pub(super) fn gorget() -> Mesh {
    lathe(Trim, 14, &[(-2.0, 4.4), (-0.9, 3.3), (-0.2, 3.0), (-0.6, 0.0)]).upright()
}

/// The breastplate, over a waist at the origin. It is also what armour looks like.
pub(in crate::cast) fn cuirass(plate: Paint, trim: Paint, light: Paint) -> Mesh {
    let sections = [
        [4.0, 0.3, 0.0, 0.0],
        [4.0, 0.3, 3.7, 4.7],
        [7.0, 0.5, 4.3, 5.7],
        [10.0, 0.6, 4.9, 6.8],
        [12.8, 0.2, 4.5, 7.0],
        [14.6, 0.0, 3.2, 5.4],
        [15.2, 0.0, 0.0, 0.0],
    ];
    let hoop = |paint, z: f32, size: f32| {
        trunk_of(paint, &[[z, 0.2, size, size * 1.25], [z + 1.7, 0.2, size * 0.9, size * 1.15]])
    };
    let pauldron = group([
        lathe(plate, 12, &[(0.0, 0.0), (0.0, 3.7), (1.5, 3.2), (2.6, 1.9), (3.0, 0.0)]),
        lathe(plate, 12, &[(-1.7, 0.0), (-1.7, 3.9), (0.0, 3.2)]),
        lathe(trim, 12, &[(-0.3, 3.6), (-0.1, 3.95), (0.4, 3.7)]),
        lathe(trim, 6, &[(2.8, 0.8), (4.8, 0.0)]),
    ]);
    group([
        trunk_of(plate, &sections),
        ball(plate, 3.0).stretched(0.62, 1.05, 0.85).yaw(22.0).at(3.7, 3.0, 11.0).paired(),
        hoop(trim, 3.3, 4.05) + hoop(plate, 1.8, 3.8) + hoop(plate, 0.3, 3.7),
        (lathe(trim, 12, &[(-1.0, 2.2), (0.4, 2.0), (0.6, 1.4), (0.0, 1.3)])
            + ball(light, 1.35).stretched(0.6, 1.0, 1.0))
        .at(5.1, 0.0, 9.0),
        pauldron.upright().roll(-32.0).at(0.0, 8.0, 13.3).paired(),
    ])
}

/// All above the waist but the arms and the head. The back has a furnace.
pub(super) fn trunk() -> Mesh {
    let flue = lathe(Iron, 10, &[(0.0, 0.0), (0.4, 1.0), (6.0, 1.0), (7.0, 1.35), (6.4, 0.8)])
        + rod(Eye, 6.2, 6.5, 0.85);
    group([
        cuirass(Plate, Trim, Eye),
        gorget().at(0.2, 0.0, 16.2),
        ball(Iron, 3.6).stretched(0.9, 1.1, 1.0),
        flue.upright().roll(-10.0).at(-4.6, 2.2, 7.6).paired(),
        (rod(Trim, -0.8, 0.6, 1.8) + rod(Eye, -1.0, 0.0, 1.1)).at(-4.4, 0.0, 10.0),
    ])
}

pub(in crate::cast) fn upper_arm() -> Mesh {
    lathe(Plate, 10, &[(0.0, 1.8), (3.6, 2.3), (7.2, 1.7), (7.2, 0.0)])
        + lathe(Plume, 10, &[(4.2, 2.2), (4.4, 2.45), (5.6, 2.25), (5.8, 1.9)])
        + ball(Iron, 1.75).at(ARM, 0.0, 0.0)
}

pub(in crate::cast) fn forearm() -> Mesh {
    lathe(Plate, 10, &[(0.8, 0.0), (0.8, 1.9), (2.6, 2.25), (6.6, 1.5)])
        + lathe(Trim, 10, &[(6.0, 1.6), (6.2, 1.95), (7.0, 1.9), (7.0, 0.0)])
        + block(Iron, 3.2, 2.8, 2.8).at(ARM - 0.3, 0.0, 0.0)
}

/// The belt and the apron, about the middle of the hips.
pub(in crate::cast) fn pelvis() -> Mesh {
    let apron = slab(Plume, 0.6, &[(-1.7, 0.0), (-1.4, -7.4), (0.0, -8.6), (1.4, -7.4), (1.7, 0.0)]);
    group([
        trunk_of(Plume, &[[-3.0, 0.0, 0.0, 0.0], [-2.4, 0.0, 4.1, 6.3], [2.0, 0.0, 3.6, 5.0]]),
        trunk_of(Leather, &[[1.2, 0.0, 4.1, 5.6], [3.6, 0.0, 3.8, 5.0], [3.6, 0.0, 0.0, 0.0]]),
        lathe(Trim, 10, &[(3.6, 1.9), (4.5, 1.6), (4.9, 0.0)]).at(0.0, 0.0, 2.2),
        apron.yaw(90.0).pitch(-7.0).at(4.1, 0.0, 1.2).twinned(),
    ])
}

/// With the straps of the kilt, which swing with it.
pub(in crate::cast) fn thigh() -> Mesh {
    let across =
        |[x, out, half]: [f32; 3]| vec![vec3(x, -half, out), vec3(x, 0.0, out + 0.35), vec3(x, half, out)];
    let kilt = loft(Plume, &[[-0.5, 2.9, 1.2], [6.0, 3.5, 1.3]].map(across))
        + loft(Trim, &[[6.0, 3.5, 1.3], [7.1, 3.6, 0.8]].map(across));
    lathe(Plate, 10, &[(0.0, 2.4), (4.5, 2.9), (8.0, 2.6), (11.0, 1.9), (11.0, 0.0)])
        + kilt.spokes(8, Mesh::roll)
        + ball(Iron, 1.85).at(LEG, 0.0, 0.0)
}

pub(in crate::cast) fn shin() -> Mesh {
    lathe(Plate, 10, &[(1.0, 0.0), (1.0, 2.0), (4.0, 2.6), (8.0, 1.8), (11.0, 1.6)])
        + lathe(Trim, 10, &[(10.2, 1.6), (10.5, 2.0), (11.6, 2.1), (11.6, 0.0)])
        + lathe(Trim, 10, &[(0.0, 2.0), (0.9, 1.5), (1.4, 0.0)])
            .upright()
            .stretched(1.35, 1.0, 1.0)
            .at(0.4, 0.0, 1.4)
        + slab(Trim, 0.7, &[(2.5, 1.6), (10.0, 1.0), (10.0, 2.0), (4.0, 3.0)])
}

/// Upright, under an ankle at the origin.
pub(in crate::cast) fn foot() -> Mesh {
    slab(Plate, 3.5, &[(-2.2, -2.3), (5.6, -2.3), (5.0, -1.0), (1.2, 0.9), (-1.7, 0.9)])
        + block(Iron, 8.4, 3.9, 0.8).at(1.7, 0.0, -2.6)
}
