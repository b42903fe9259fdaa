//! The sand, and what stands on it.

use glam::{Vec2, Vec3, vec2, vec3};

use super::SLAB;
use super::oval::{self, Plan};
use super::stonework::{column, drum, fragment, post, stump};
use crate::world::compiler::{Finish, Scene};
use crate::world::materials::{BRONZE, CORNICE, GRANITE, MOSAIC, SAND, STONE};

/// The height of the platform in the middle.
pub const DAIS: f32 = 24.0;

pub fn build(scene: &mut Scene) {
    for quarter in oval::QUARTERS {
        let outline = oval::quarter_outline().into_iter().map(|corner| corner * quarter);
        scene.solid(SAND, &Vec::from_iter(outline.flat_map(|it| [it.extend(-SLAB), it.extend(0.0)])));
    }
    drum(scene, STONE, [(Vec3::ZERO, 152.0), (Vec3::Z * DAIS / 2.0, 152.0)], 24);
    drum(
        scene,
        Finish { top: MOSAIC, ..STONE.into() },
        [(Vec3::Z * DAIS / 2.0, 126.0), (Vec3::Z * DAIS, 126.0)],
        24,
    );

    // Cover from the railgun: obelisks between the two gates, and the remains of a shrine.
    for side in [-1.0, 1.0] {
        obelisk(scene, vec2(350.0 * side, 0.0));
        let whole = vec3(170.0, 170.0, 0.0) * side;
        let broken = whole * vec3(-1.0, 1.0, 1.0);
        column(scene, whole, Vec3::X, 20.0, 200.0);
        stump(scene, broken, Vec3::X, 20.0, 104.0);
        let fallen = [vec3(-385.0, 62.0, 0.0), vec3(-290.0, 80.0, 0.0)];
        fragment(scene, fallen.map(|end| end * side + Vec3::Z * 12.0), 18.0);
    }
}

fn obelisk(scene: &mut Scene, centre: Vec2) {
    let level = |width: f32, height| Plan::rectangle(centre, Vec2::X, Vec2::splat(width)).corners(height);
    post(scene, STONE, centre.extend(0.0), Vec3::X, 84.0, 12.0);
    post(scene, STONE, centre.extend(12.0), Vec3::X, 60.0, 44.0);
    scene.solid(Finish { top: STONE, ..CORNICE.into() }, &[level(60.0, 56.0), level(70.0, 72.0)].concat());
    scene.solid(GRANITE, &[level(42.0, 72.0), level(27.0, 310.0)].concat());
    scene.solid(BRONZE, &[level(27.0, 310.0), level(0.0, 340.0)].concat());
}
