//! Which of the world's surfaces may be visible from a place.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::Vec3;
use harena_formats::bsp::{Bsp, Child, Leaf, SurfaceKind};

use super::{Surface, World};
use crate::space::Extent;

/// Enough for a view and all its portals.
const KEPT_SIGHTS: usize = 8;

/// The visibility set of one cluster, less what closed doors hide.
#[derive(Default)]
pub struct Sight {
    /// The number of each surface, grouped by material and fog, beside all that is needed to cull it.
    pub surfaces: Vec<(u32, Extent)>,
    /// The numbers of the surfaces that are flares.
    pub flares: Vec<usize>,
}

impl Sight {
    /// All of a map, from which each place's share is picked in the same order.
    pub fn of_everything(bsp: &Bsp, surfaces: &[Option<Surface>]) -> Self {
        let mut drawn: Vec<_> =
            (0..).zip(surfaces).filter_map(|(number, it)| Some((number, it.as_ref()?))).collect();
        drawn.sort_by_key(|(_, surface)| (surface.material, surface.fog));
        let is_flare = |&number: &usize| matches!(bsp.surfaces()[number].kind, SurfaceKind::Flare { .. });
        Self {
            surfaces: drawn.into_iter().map(|(number, surface)| (number, surface.extent)).collect(),
            flares: (0..surfaces.len()).filter(is_flare).collect(),
        }
    }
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
    let Sight { surfaces, flares } = &world.everything;
    Sight {
        surfaces: surfaces.iter().filter(|&&(number, _)| marked[number as usize]).copied().collect(),
        flares: flares.iter().copied().filter(|&number| marked[number]).collect(),
    }
}

fn may_see(world: &World, from: Option<usize>, hidden_areas: &[u8; 32], leaf: &Leaf) -> bool {
    let Some(from) = from else { return true };
    let hidden = leaf.area.is_some_and(|area| hidden_areas[area / 8] & 1 << (area % 8) != 0);
    !hidden && leaf.cluster.is_some_and(|to| world.bsp.visibility().is_none_or(|sets| sets.sees(from, to)))
}
