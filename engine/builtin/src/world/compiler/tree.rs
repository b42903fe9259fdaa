//! A tree of planes along the axes, which finds the solids near a place or along a ray.

use std::ops::ControlFlow;

use glam::{Vec3, Vec3Swizzles};
use harena_formats::bsp::Bounds;

use super::polygon;
use super::solid::Solid;

const MAX_DEPTH: usize = 24;

pub struct Tree {
    /// The root is first.
    pub nodes: Vec<Node>,
}

pub enum Node {
    /// What lies below `at` is the next node, and what lies above is node `above`.
    Split { axis: usize, at: f32, above: usize },
    /// The places in the list of the solids that reach into it.
    Leaf(Vec<usize>),
}

impl Tree {
    /// `step_cost` is what a step through the tree takes, where looking at a solid takes 1.
    pub fn new(solids: &[&Solid], step_cost: f32) -> Self {
        let bounds = polygon::bounds(solids.iter().flat_map(|it| [it.bounds.min, it.bounds.max]));
        let mut tree = Self { nodes: Vec::new() };
        tree.grow(solids, (0..solids.len()).collect(), bounds, step_cost, MAX_DEPTH);
        tree
    }

    /// The solids in the leafs that `bounds` touches, in order.
    pub fn near(&self, bounds: Bounds) -> Vec<usize> {
        let (mut found, mut pending) = (Vec::new(), vec![0]);
        while let Some(node) = pending.pop() {
            match self.nodes[node] {
                Node::Leaf(ref members) => found.extend(members),
                Node::Split { axis, at, above } => {
                    pending.extend((bounds.min[axis] <= at).then_some(node + 1));
                    pending.extend((bounds.max[axis] >= at).then_some(above));
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits the leafs along a ray from within the tree, nearest first, each with the distance at which the ray
    /// leaves it.
    #[inline]
    pub fn walk<T>(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        mut visit: impl FnMut(&[usize], f32) -> ControlFlow<T>,
    ) -> Option<T> {
        let (start, pace) = (origin.to_array(), (direction + 1e-20).recip().to_array());
        let mut pending = [(0, 0.0); MAX_DEPTH];
        let (mut depth, mut node, mut near, mut far) = (0_usize, 0, 0.0, reach);
        loop {
            match self.nodes[node] {
                Node::Split { axis, at, above } => {
                    let crossing = (at - start[axis]) * pace[axis];
                    let (first, second) =
                        if pace[axis] > 0.0 { (node + 1, above) } else { (above, node + 1) };
                    node = if crossing <= near { second } else { first };
                    if near < crossing && crossing < far {
                        pending[depth] = (second, far);
                        (depth, far) = (depth + 1, crossing);
                    }
                }
                Node::Leaf(ref members) => {
                    if let ControlFlow::Break(result) = visit(members, far) {
                        return Some(result);
                    }
                    (depth, near) = (depth.checked_sub(1)?, far);
                    (node, far) = pending[depth];
                }
            }
        }
    }

    fn grow(&mut self, solids: &[&Solid], members: Vec<usize>, bounds: Bounds, step_cost: f32, depth: usize) {
        let best = (0..3).map(|axis| best_split(solids, &members, bounds, axis)).enumerate();
        let (axis, (cost, at)) = best.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0)).expect("there are axes");
        if depth == 0 || cost + step_cost >= members.len() as f32 {
            return self.nodes.push(Node::Leaf(members));
        }
        let ([below, above], node) = (halves(bounds, axis, at), self.nodes.len());
        let [lower, upper] = [below, above]
            .map(|half| members.iter().copied().filter(|&it| solids[it].may_enter(half)).collect());
        self.nodes.push(Node::Leaf(Vec::new()));
        self.grow(solids, lower, below, step_cost, depth - 1);
        self.nodes[node] = Node::Split { axis, at, above: self.nodes.len() };
        self.grow(solids, upper, above, step_cost, depth - 1);
    }
}

/// The parts of `bounds` below and above a split.
pub fn halves(bounds: Bounds, axis: usize, at: f32) -> [Bounds; 2] {
    let [mut below, mut above] = [bounds; 2];
    (below.max[axis], above.min[axis]) = (at, at);
    [below, above]
}

/// How many solids a random ray can expect to meet after the best split, and where that is.
fn best_split(solids: &[&Solid], members: &[usize], bounds: Bounds, axis: usize) -> (f32, f32) {
    let sorted = |end: fn(&Bounds) -> Vec3| {
        let mut ends: Vec<_> =
            members.iter().map(|&member| end(&solids[member].bounds)[axis] + 0.0).collect();
        ends.sort_unstable_by(f32::total_cmp);
        ends
    };
    let (starts, ends) = (sorted(|it| it.min), sorted(|it| it.max));
    let area = |Bounds { min, max }: Bounds| (max - min).dot((max - min).yzx());
    let inner =
        starts.iter().chain(&ends).filter(|&&at| bounds.min[axis] + 1.0 < at && at < bounds.max[axis] - 1.0);
    let costs = inner.map(|&at| {
        let lower = starts.partition_point(|&start| start < at);
        let upper = ends.len() - ends.partition_point(|&end| end <= at);
        let [below, above] = halves(bounds, axis, at).map(area);
        ((below * lower as f32 + above * upper as f32) / area(bounds), at)
    });
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f32::INFINITY, 0.0))
}
