//! Which of the world's surfaces may be visible from a place.

use glam::Vec3;
use harena_formats::bsp::{Child, Leaf};

use super::{Surface, World};

/// Remembers the last answer, which holds until the eye enters another cluster or a door moves.
#[derive(Default)]
pub struct Sight {
    question: Option<(Option<usize>, [u8; 32])>,
    surfaces: Vec<Surface>,
}

impl Sight {
    /// The surfaces in the visibility set at `eye`, grouped by material and fog.
    pub fn surfaces(&mut self, world: &World, eye: Vec3, hidden_areas: [u8; 32]) -> &[Surface] {
        let cluster = leaf_at(world, eye).cluster;
        if self.question.replace((cluster, hidden_areas)) != Some((cluster, hidden_areas)) {
            let mut marked = vec![false; world.surfaces.len()];
            for leaf in world.bsp.leafs().iter().filter(|leaf| may_see(world, cluster, &hidden_areas, leaf)) {
                world.bsp.leaf_surfaces(leaf).iter().for_each(|&surface| marked[surface] = true);
            }
            let visible = world.surfaces.iter().zip(marked).filter(|&(_, marked)| marked);
            self.surfaces = visible.filter_map(|(surface, _)| surface.clone()).collect();
            self.surfaces.sort_by_key(|surface| (surface.material, surface.fog));
        }
        &self.surfaces
    }
}

/// From inside a wall everything may be seen.
fn may_see(world: &World, from: Option<usize>, hidden_areas: &[u8; 32], leaf: &Leaf) -> bool {
    let Some(from) = from else { return true };
    let hidden = leaf.area.is_some_and(|area| hidden_areas[area / 8] & 1 << (area % 8) != 0);
    !hidden && leaf.cluster.is_some_and(|to| world.bsp.visibility().is_none_or(|sets| sets.sees(from, to)))
}

fn leaf_at(world: &World, point: Vec3) -> &Leaf {
    let mut child = Child::Node(0);
    loop {
        match child {
            Child::Leaf(leaf) => return &world.bsp.leafs()[leaf],
            Child::Node(node) => {
                let node = &world.bsp.nodes()[node];
                let plane = world.bsp.planes()[node.plane];
                child = if plane.normal.dot(point) > plane.distance { node.front } else { node.back };
            }
        }
    }
}
