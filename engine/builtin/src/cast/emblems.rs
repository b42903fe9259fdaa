//! Signs in relief, for powerups and medals. Each faces along y, and reaches about 10 from the origin.

use super::mesh::{Mesh, ball, block, group, lathe, pipe, ring, rod, slab};
use super::palette::Paint::{self, Black, Gold};

pub(super) fn cross(paint: Paint) -> Mesh {
    let arm = [(3.0, 3.0), (3.0, 9.0), (-3.0, 9.0)];
    let turned = [arm, arm.map(|(x, z)| (-z, x)), arm.map(|(x, z)| (-x, -z)), arm.map(|(x, z)| (z, -x))];
    slab(paint, 5.0, turned.as_flattened())
}

/// A star of `points` blades.
pub(super) fn star(paint: Paint, points: u8) -> Mesh {
    let blade = lathe(paint, 4, &[(0.0, 0.0), (3.4, 11.0 / f32::from(points)), (11.0, 0.0)]);
    blade.roll(45.0).upright().spokes(points, Mesh::pitch)
}

pub(super) fn bolt(paint: Paint) -> Mesh {
    slab(paint, 3.0, &[(3.5, 11.0), (-6.0, -1.6), (1.4, -1.6)]).spokes(2, Mesh::pitch)
}

pub(super) fn shield(paint: Paint) -> Mesh {
    let outline = [
        (-7.5, 8.0),
        (0.0, 10.0),
        (7.5, 8.0),
        (7.0, -1.0),
        (4.0, -7.0),
        (0.0, -10.0),
        (-4.0, -7.0),
        (-7.0, -1.0),
    ];
    slab(Gold, 2.0, &outline) + slab(paint, 4.0, &outline).scaled(0.82) + ball(Gold, 2.6).at(0.0, 0.0, 1.0)
}

pub(super) fn eye(paint: Paint) -> Mesh {
    let lid = [[-10.5, 0.0, 0.0], [-6.0, 0.0, 4.2], [0.0, 0.0, 6.0], [6.0, 0.0, 4.2], [10.5, 0.0, 0.0]];
    pipe(paint, 1.2, &lid).spokes(2, Mesh::roll) + ball(paint, 3.4)
}

pub(super) fn heart(paint: Paint) -> Mesh {
    let half = [(0.0, -9.0), (7.4, -1.2), (9.2, 3.0), (8.2, 6.6), (5.0, 8.2), (2.0, 7.2), (0.0, 4.8)];
    let other = half[1..6].iter().rev().map(|&(x, z)| (-x, z));
    slab(paint, 5.0, &half.into_iter().chain(other).collect::<Vec<_>>())
}

pub(super) fn wings(paint: Paint) -> Mesh {
    let feather = slab(paint, 1.6, &[(0.0, 0.0), (8.0, -1.4), (13.0, 0.8), (7.0, 1.6)]);
    let fan =
        (0..4u8).map(f32::from).map(|it| feather.clone().scaled(1.0 - 0.14 * it).pitch(it * 21.0 - 48.0));
    (group(fan).at(1.0, 0.0, 0.0).twinned() + ball(Gold, 2.2)).at(0.0, 0.0, -3.0)
}

pub(super) fn skull(paint: Paint) -> Mesh {
    group([
        ball(paint, 7.0).stretched(1.0, 0.8, 0.95).at(0.0, 0.0, 2.0),
        block(paint, 7.4, 7.0, 7.0).at(0.0, 0.0, -4.6),
        ball(Black, 2.1).at(2.9, 4.0, 0.6).twinned().paired(),
        block(Black, 0.6, 7.2, 2.6).at(-1.8, 0.0, -6.8).row(3, 1.8),
    ])
}

pub(super) fn sword(paint: Paint) -> Mesh {
    let blade = lathe(paint, 4, &[(-4.0, 1.8), (7.0, 1.9), (11.0, 0.0)]).roll(45.0).stretched(1.0, 0.5, 1.0);
    let hilt = block(Gold, 1.4, 2.0, 6.4).at(-4.4, 0.0, 0.0)
        + rod(Gold, -9.0, -4.0, 0.8)
        + ball(Gold, 1.4).at(-9.4, 0.0, 0.0);
    (blade + hilt).upright()
}

pub(super) fn swords(paint: Paint) -> Mesh {
    sword(paint).pitch(40.0).twinned()
}

/// `count` chevrons, one over the other.
pub(super) fn chevrons(paint: Paint, count: u8) -> Mesh {
    let half = slab(paint, 2.4, &[(0.0, 0.0), (-4.0, 7.5), (-1.2, 7.5), (2.8, 0.0)]);
    half.spokes(2, Mesh::roll).row(count, 3.9).upright().centered()
}

pub(super) fn target(paint: Paint) -> Mesh {
    (ring(paint, 8.4, 1.1) + ring(paint, 4.8, 1.1) + ball(paint, 1.9)).yaw(90.0)
}

pub(super) fn banner(paint: Paint) -> Mesh {
    rod(Gold, -10.0, 10.0, 0.8).upright().at(-6.0, 0.0, 0.0)
        + slab(paint, 1.6, &[(-5.4, 9.0), (8.5, 9.0), (4.5, 4.0), (8.5, -1.0), (-5.4, -1.0)])
}

/// The letter A, or else B.
pub(super) fn letter(paint: Paint, is_a: bool) -> Mesh {
    let stroke =
        |path: &[(f32, f32)]| pipe(paint, 1.5, &path.iter().map(|&(x, z)| [x, 0.0, z]).collect::<Vec<_>>());
    let bowl = stroke(&[(-4.5, 0.0), (2.0, 0.0), (4.8, 2.0), (4.8, 5.5), (2.0, 7.5), (-4.5, 7.5)]);
    match is_a {
        true => stroke(&[(-6.0, -8.5), (0.0, 8.5)]).twinned() + stroke(&[(-4.0, -3.0), (4.0, -3.0)]),
        false => stroke(&[(-4.5, -8.8), (-4.5, 8.8)]) + bowl.spokes(2, Mesh::roll),
    }
}

/// Two boughs of laurel round an emblem.
pub(super) fn wreath(paint: Paint) -> Mesh {
    let leaf = lathe(paint, 4, &[(0.0, 0.0), (2.4, 1.3), (5.6, 0.0)]).roll(45.0).stretched(-1.0, 0.5, 1.0);
    let sprig = (leaf.clone().pitch(38.0) + leaf.pitch(-8.0)).at(0.0, 0.0, -13.5);
    group((0..8u8).map(|step| sprig.clone().pitch(4.0 + 19.0 * f32::from(step)))).twinned()
}

/// A coin that bears `emblem` on both faces.
pub(super) fn coin(rim: Paint, field: Paint, emblem: Mesh) -> Mesh {
    (rod(field, -0.4, 0.4, 11.5) + ring(rim, 11.5, 1.0)).yaw(90.0) + emblem.stretched(0.85, 1.0, 0.85)
}
