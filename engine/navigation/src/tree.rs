//! The tree that divides space into areas, and walks through it.

use glam::Vec3;
use harena_collision::Bounds;

use crate::draft::is_in_range;
use crate::{AreaId, Child, Node};

/// Nodes that are known to form a tree.
pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// Whether it is from a file, where old mods expect to hear of the very leaves that Quake III finds.
    pub compiled: bool,
}

/// How a line is shared between the sides of a plane.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// As Quake III does it: a line that sets out from on the plane is taken to go behind it.
    Literal,
    /// A line that only touches the plane stays on one side.
    Tolerant,
}

impl Rule {
    /// Covers the rounding of a point that was cut on the same plane higher in the tree.
    const TOLERANCE: f32 = 1.0 / 128.0;

    /// Whether a line between these heights is in front, or `None` if it is on both sides.
    #[inline]
    fn is_in_front(self, start: f32, end: f32) -> Option<bool> {
        match self {
            Self::Literal => ((start > 0.0) == (end > 0.0)).then_some(start > 0.0),
            Self::Tolerant => {
                let crosses = start.min(end) < -Self::TOLERANCE && start.max(end) > Self::TOLERANCE;
                (!crosses).then_some(start + end > 0.0)
            }
        }
    }
}

impl Tree {
    const ROOT: Child = Child::Node(0);

    pub fn compiled(nodes: Vec<Node>) -> Self {
        Self { nodes, compiled: true }
    }

    pub fn drafted(nodes: Vec<Node>) -> Self {
        Self { nodes, compiled: false }
    }

    pub fn area_at(&self, point: Vec3) -> Option<AreaId> {
        self.descend(point, &mut 0)
    }

    /// The same, which adds the nodes on the way to `visited`.
    #[inline]
    pub fn descend(&self, point: Vec3, visited: &mut usize) -> Option<AreaId> {
        let mut child = if is_in_range(point) { Self::ROOT } else { Child::Solid };
        while let Child::Node(index) = child {
            *visited += 1;
            let node = &self.nodes[index as usize];
            child = if node.height(point) > 0.0 { node.front } else { node.back };
        }
        area_of(child)
    }

    /// Calls `visit` with the area of each leaf that `bounds` touches, from the back of the tree to the front,
    /// until it has been to `limit` nodes.
    pub fn visit_box(&self, bounds: Bounds, mut limit: usize, mut visit: impl FnMut(AreaId)) {
        if bounds.min.is_nan() || bounds.max.is_nan() {
            return;
        }
        // A height of infinity times nothing would be on neither side.
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| corner.clamp(Vec3::splat(-1e30), Vec3::splat(1e30)));
        let mut waiting = Stack::default();
        waiting.push(Self::ROOT);
        while let Some(child) = waiting.pop() {
            match child {
                Child::Solid => {}
                Child::Area(area) => visit(area),
                Child::Node(_) if limit == 0 => return,
                Child::Node(index) => {
                    limit -= 1;
                    let node = &self.nodes[index as usize];
                    let downwards = node.normal.cmplt(Vec3::ZERO);
                    if node.height(Vec3::select(downwards, min, max)) >= 0.0 {
                        waiting.push(node.front);
                    }
                    if node.height(Vec3::select(downwards, max, min)) < 0.0 {
                        waiting.push(node.back);
                    }
                }
            }
        }
    }

    /// The leaves on a line, in order. A line with an end out of range has none. Once `limit` nodes have been
    /// visited, the rest of the line is one solid leaf.
    pub fn leaves(&self, start: Vec3, end: Vec3, rule: Rule, limit: usize) -> Leaves<'_> {
        let mut rest = Stack::default();
        if is_in_range(start) && is_in_range(end) {
            rest.push(Stretch { child: Self::ROOT, end, cut_by: None });
        }
        Leaves { nodes: &self.nodes, rule, position: start, rest, nodes_left: limit }
    }
}

fn area_of(child: Child) -> Option<AreaId> {
    if let Child::Area(area) = child { Some(area) } else { None }
}

/// Where a line enters a leaf.
pub(crate) struct Leaf {
    /// `None` if it is solid.
    pub area: Option<AreaId>,
    pub entry: Vec3,
    /// The normal of the plane that it is entered through, facing either way. The first leaf has none.
    pub normal: Option<Vec3>,
}

/// A walk along a line.
pub(crate) struct Leaves<'a> {
    nodes: &'a [Node],
    rule: Rule,
    position: Vec3,
    /// What is left of the line, the nearest part on top. Each begins where the one before ends.
    rest: Stack<Stretch>,
    nodes_left: usize,
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    child: Child,
    end: Vec3,
    /// The node on whose plane it begins.
    cut_by: Option<u32>,
}

impl Iterator for Leaves<'_> {
    type Item = Leaf;

    fn next(&mut self) -> Option<Leaf> {
        let Stretch { mut child, mut end, cut_by } = self.rest.pop()?;
        let start = self.position;
        if self.nodes_left == 0 {
            (child, self.rest) = (Child::Solid, Stack::default());
        }
        while let Child::Node(index) = child {
            self.nodes_left = self.nodes_left.saturating_sub(1);
            let node = &self.nodes[index as usize];
            let (rise_from, rise_to) = (node.height(start), node.height(end));
            child = match self.rule.is_in_front(rise_from, rise_to) {
                Some(true) => node.front,
                Some(false) => node.back,
                None => {
                    let (near, far) =
                        if rise_from < 0.0 { (node.back, node.front) } else { (node.front, node.back) };
                    self.rest.push(Stretch { child: far, end, cut_by: Some(index) });
                    end = start + (end - start) * (rise_from / (rise_from - rise_to));
                    near
                }
            };
        }
        self.position = end;
        let normal = cut_by.map(|index| self.nodes[index as usize].normal);
        Some(Leaf { area: area_of(child), entry: start, normal })
    }
}

/// A stack that allocates only when it gets deeper than any short line or small box makes it.
#[derive(Default)]
struct Stack<T> {
    bottom: [T; 32],
    used: usize,
    overflow: Vec<T>,
}

impl<T: Copy> Stack<T> {
    #[inline]
    fn push(&mut self, value: T) {
        match self.bottom.get_mut(self.used) {
            Some(slot) => {
                *slot = value;
                self.used += 1;
            }
            None => self.overflow.push(value),
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<T> {
        self.overflow.pop().or_else(|| {
            self.used = self.used.checked_sub(1)?;
            Some(self.bottom[self.used])
        })
    }
}
