//! Which of the world's surfaces may be visible from a place.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use harena_formats::bsp::{Child, Leaf, SurfaceKind};

use super::{Surface, World};

/// Enough for a view and all its portals.
const KEPT_SIGHTS: usize = 8;

/// The visibility set of one cluster, less what closed doors hide.
#[derive(Default)]
pub struct Sight {
    /// Grouped by material and fog.
    pub surfaces: Vec<Surface>,
    /// The numbers of the surfaces that are flares.
    pub flares: Vec<usize>,
}

/// A cluster, and the areas that are hidden.
type Question = (Option<usize>, [u8; 32]);

/// Remembers the last few answers, which hold until the eye enters another cluster or a door moves.
#[derive(Default)]
pub struct Sights(VecDeque<(Question, Arc<Sight>)>);

impl Sights {
    /// With no cluster, everything may be seen. A new answer is empty unless `afford` grants its work.
    pub fn find(
        &mut self,
        world: &World,
        cluster: Option<usize>,
        hidden_areas: [u8; 32],
        afford: impl FnOnce(usize) -> bool,
    ) -> Arc<Sight> {
        let question = (cluster, hidden_areas);
        let known = self.0.iter().position(|(asked, _)| *asked == question).and_then(|at| self.0.remove(at));
        let sight = match known {
            Some((_, sight)) => sight,
            None if afford(world.bsp.leafs().len() + world.surfaces.len()) => {
                Arc::new(survey(world, question))
            }
            None => return Arc::default(),
        };
        self.0.push_front((question, Arc::clone(&sight)));
        self.0.truncate(KEPT_SIGHTS);
        sight
    }
}

impl World {
    /// `None` inside a wall.
    pub fn cluster_at(&self, point: Vec3) -> Option<usize> {
        let mut child = Child::Node(0);
        loop {
            match child {
                Child::Leaf(leaf) => return self.bsp.leafs()[leaf].cluster,
                Child::Node(node) => {
                    let node = &self.bsp.nodes()[node];
                    let plane = self.bsp.planes()[node.plane];
                    child = if plane.normal.dot(point) > plane.distance { node.front } else { node.back };
                }
            }
        }
    }
}

fn survey(world: &World, (cluster, hidden_areas): Question) -> Sight {
    let mut marked = vec![false; world.surfaces.len()];
    for leaf in world.bsp.leafs().iter().filter(|leaf| may_see(world, cluster, &hidden_areas, leaf)) {
        world.bsp.leaf_surfaces(leaf).iter().for_each(|&surface| marked[surface] = true);
    }
    let numbers = (0..marked.len()).filter(|&number| marked[number]);
    let is_flare = |&number: &usize| matches!(world.bsp.surfaces()[number].kind, SurfaceKind::Flare { .. });
    let mut surfaces: Vec<_> = numbers.clone().filter_map(|number| world.surfaces[number].clone()).collect();
    surfaces.sort_by_key(|surface| (surface.material, surface.fog));
    Sight { surfaces, flares: numbers.filter(is_flare).collect() }
}

fn may_see(world: &World, from: Option<usize>, hidden_areas: &[u8; 32], leaf: &Leaf) -> bool {
    let Some(from) = from else { return true };
    let hidden = leaf.area.is_some_and(|area| hidden_areas[area / 8] & 1 << (area % 8) != 0);
    !hidden && leaf.cluster.is_some_and(|to| world.bsp.visibility().is_none_or(|sets| sets.sees(from, to)))
}
