//! The map's tree, and the walks through it.
//!
//! The order in which leafs are reached decides which of two equally near surfaces a trace reports, so it is
//! Quake III's. Speed comes from skipping branches whose colliders are all out of the mover's reach.

use std::ops::ControlFlow;

use glam::Vec3;
use harena_formats::bsp::{Bsp, Child};

use crate::colliders::{Builder, Colliders, Extent, Group, Recent};
use crate::geometry::Plane;
use crate::mover::{Mover, SKIN};
use crate::{Bounds, Location, Trace};

/// How far a box is taken to reach across a slanted plane. Far too far, but it sets the order of leafs.
const SLANTED_REACH: f32 = 2048.0;

pub(crate) struct Tree {
    nodes: Vec<Node>,
    leafs: Vec<Leaf>,
    root: Link,
}

/// One to a cache line.
#[repr(align(64))]
struct Node {
    plane: Plane,
    /// Set if the normal is along +x, +y or +z.
    axis: Option<u8>,
    /// Front, then back.
    children: [Link; 2],
    /// Of all the leafs below.
    extent: Extent,
}

#[derive(Clone, Copy)]
enum Link {
    Node(u32),
    Leaf(u32),
}

pub(crate) struct Leaf {
    pub group: Group,
    pub location: Location,
}

impl Tree {
    pub fn new(bsp: &Bsp, builder: &mut Builder) -> Self {
        let leafs = bsp.leafs().iter().map(|leaf| Leaf {
            group: builder
                .group(bsp.leaf_brushes(leaf).iter().copied(), bsp.leaf_surfaces(leaf).iter().copied()),
            location: Location::of(leaf),
        });
        let mut tree = Self { nodes: Vec::new(), leafs: leafs.collect(), root: Link::Node(0) };
        tree.root = tree.add(bsp, Child::Node(0)).0;
        tree
    }

    fn add(&mut self, bsp: &Bsp, branch: Child) -> (Link, Extent) {
        let node = match branch {
            Child::Leaf(leaf) => return (Link::Leaf(leaf as u32), self.leafs[leaf].group.extent),
            Child::Node(node) => &bsp.nodes()[node],
        };
        let plane = Plane::from(bsp.planes()[node.plane]);
        let axis = (0..3).find(|&axis| plane.normal[usize::from(axis)] == 1.0);
        let ((front, in_front), (back, behind)) = (self.add(bsp, node.front), self.add(bsp, node.back));
        let extent = in_front.union(behind);
        self.nodes.push(Node { plane, axis, children: [front, back], extent });
        (Link::Node(self.nodes.len() as u32 - 1), extent)
    }

    /// The planes that a sweep through every leaf could be tested against.
    pub fn plane_count(&self) -> u64 {
        self.groups().map(|group| u64::from(group.planes)).sum()
    }

    /// The colliders of each leaf that can be reached.
    pub fn groups(&self) -> impl Iterator<Item = &Group> {
        self.nodes.iter().flat_map(|node| node.children).filter_map(|link| match link {
            Link::Leaf(leaf) => Some(&self.leafs[leaf as usize].group),
            Link::Node(_) => None,
        })
    }

    pub fn node_count(&self) -> u64 {
        self.nodes.len() as u64
    }

    /// A point on a plane is in front of it.
    pub fn leaf_at(&self, point: Vec3) -> &Leaf {
        self.descend(point).0
    }

    /// The same, with how many nodes are above it.
    pub fn descend(&self, point: Vec3) -> (&Leaf, u64) {
        let (mut link, mut depth) = (self.root, 0);
        loop {
            match link {
                Link::Leaf(leaf) => return (&self.leafs[leaf as usize], depth),
                Link::Node(node) => {
                    depth += 1;
                    let node = &self.nodes[node as usize];
                    link = node.children[usize::from(node.height(point) < 0.0)];
                }
            }
        }
    }

    /// Visits the leafs that `bounds` reaches into, front first, until `visit` breaks.
    pub fn leafs_in(&self, bounds: &Bounds, visit: &mut impl FnMut(&Leaf) -> ControlFlow<()>) {
        let _ = self.visit_box(self.root, bounds, &mut 0, visit);
    }

    fn visit_box(
        &self,
        mut link: Link,
        bounds: &Bounds,
        nodes_seen: &mut u64,
        visit: &mut impl FnMut(&Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        loop {
            let node = match link {
                Link::Leaf(leaf) => return visit(&self.leafs[leaf as usize]),
                Link::Node(node) => &self.nodes[node as usize],
            };
            *nodes_seen += 1;
            let [front, back] = node.children;
            link = match node.sides_reached(bounds) {
                (true, false) => front,
                (false, true) => back,
                _ => {
                    self.visit_box(front, bounds, nodes_seen, visit)?;
                    back
                }
            };
        }
    }

    /// Shortens `trace` to the first collider that the mover runs into or, if it is still, touches. Returns the work.
    pub fn clip(&self, colliders: &Colliders, mover: &Mover, trace: &mut Trace) -> u64 {
        let mut walk = Walk { tree: self, colliders, mover, recent: Recent::new(), trace, work: 0 };
        let mut nodes_seen = 0;
        if mover.is_still {
            let bounds = mover.size.moved(mover.start).grown(1.0);
            let _ = self.visit_box(self.root, &bounds, &mut nodes_seen, &mut |leaf| {
                walk.clip_to(leaf);
                if walk.trace.all_solid { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        } else {
            let (from, to) = (Mark { at: mover.start, fraction: 0.0 }, Mark { at: mover.end, fraction: 1.0 });
            walk.follow(self.root, from, to);
        }
        walk.work + nodes_seen
    }
}

impl Node {
    #[inline]
    fn height(&self, point: Vec3) -> f32 {
        match self.axis {
            Some(axis) => point[usize::from(axis)] - self.plane.distance,
            None => self.plane.height(point),
        }
    }

    /// Whether `bounds` reaches in front of the plane, and whether behind it.
    fn sides_reached(&self, bounds: &Bounds) -> (bool, bool) {
        let normal = self.plane.normal;
        let (lowest, highest) = match self.axis {
            Some(_) => (self.height(bounds.min), self.height(bounds.max)),
            None => (self.height(bounds.lowest_corner(normal)), self.height(bounds.lowest_corner(-normal))),
        };
        // Only a slanted plane counts a box that touches it from behind as being on both sides.
        let in_front = if self.axis.is_some() { highest > 0.0 || lowest >= 0.0 } else { highest >= 0.0 };
        (in_front, lowest < 0.0)
    }
}

/// A point on a mover's path.
#[derive(Clone, Copy)]
struct Mark {
    at: Vec3,
    fraction: f32,
}

impl Mark {
    fn towards(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self {
            at: self.at + share * (other.at - self.at),
            fraction: self.fraction + share * (other.fraction - self.fraction),
        }
    }
}

struct Walk<'a> {
    tree: &'a Tree,
    colliders: &'a Colliders,
    mover: &'a Mover,
    recent: Recent,
    trace: &'a mut Trace,
    /// The nodes, colliders and planes that have been looked at.
    work: u64,
}

impl Walk<'_> {
    /// Clips to the leafs below `link` that the mover passes between two marks, nearest first.
    fn follow(&mut self, mut link: Link, mut from: Mark, to: Mark) {
        loop {
            let node = match link {
                Link::Leaf(leaf) => return self.clip_to(&self.tree.leafs[leaf as usize]),
                Link::Node(node) => &self.tree.nodes[node as usize],
            };
            self.work += 1;
            let (start, end) = (node.height(from.at), node.height(to.at));
            let reach = match node.axis {
                Some(axis) => self.mover.size.max[usize::from(axis)],
                None if self.mover.is_point => 0.0,
                None => SLANTED_REACH,
            };
            if start >= reach + 1.0 && end >= reach + 1.0 {
                link = node.children[0];
            } else if start < -reach - 1.0 && end < -reach - 1.0 {
                link = node.children[1];
            } else if node.extent.may_stop(self.mover) {
                let near = usize::from(start < end);
                let (leaves_near, enters_far) = split(start, end, reach);
                self.follow(node.children[near], from, from.towards(to, leaves_near));
                from = from.towards(to, enters_far);
                if self.trace.fraction <= from.fraction {
                    return;
                }
                link = node.children[1 - near];
            } else {
                return;
            }
        }
    }

    fn clip_to(&mut self, leaf: &Leaf) {
        if leaf.group.extent.may_stop(self.mover) {
            self.work += self.colliders.clip(&leaf.group, self.mover, &mut self.recent, self.trace);
        }
    }
}

/// For a path between two heights over a plane, the shares of it after which a mover that reaches `reach`
/// has left the side it comes from, and has entered the other.
fn split(start: f32, end: f32, reach: f32) -> (f32, f32) {
    let scale = 1.0 / (start - end);
    if start < end {
        ((start - reach + SKIN) * scale, (start + reach + SKIN) * scale)
    } else if start > end {
        ((start + reach + SKIN) * scale, (start - reach - SKIN) * scale)
    } else {
        (1.0, 0.0)
    }
}
