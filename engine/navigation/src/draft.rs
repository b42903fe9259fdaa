//! A map's navigation as plain data, and the checks that it must pass before it is used.

use std::fmt::Display;

use glam::Vec3;
use harena_formats::FormatError;
use serde::{Deserialize, Serialize};

use crate::{Area, AreaId, Way, WayKind};

/// The most areas in a map. OpenArena's largest has 21,019.
pub const MAX_AREAS: usize = 65_535;
/// The most ways in a map. OpenArena's largest has 36,757.
pub const MAX_WAYS: usize = 1 << 18;
/// The most ways out of one area. OpenArena's busiest has 55.
pub const MAX_EXITS: usize = 1024;
/// The most nodes in a map's tree. OpenArena's largest has 65,192.
pub const MAX_NODES: usize = 1 << 20;
/// The most nodes on a path from the root to a leaf. OpenArena's deepest tree has 269.
pub const MAX_DEPTH: usize = 1024;

/// No coordinate, distance or speed is larger, so that products of them stay finite.
const MAX_MAGNITUDE: f32 = 1e9;

/// What [`Navigation::new`](crate::Navigation::new) makes a map's navigation of.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// A tree that says which area a point is in. The first node is its root.
    pub nodes: Vec<Node>,
    /// The areas. One with no way out is neither the start nor the goal of any route.
    pub areas: Vec<Area>,
    /// The ways, in any order.
    pub ways: Vec<Way>,
}

/// A plane that divides space in two.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// A unit vector towards the front.
    pub normal: Vec3,
    /// How far along the normal the plane lies.
    pub distance: f32,
    /// What is in front of the plane.
    pub front: Child,
    /// What is on it or behind it.
    pub back: Child,
}

impl Node {
    /// How far `point` is in front of the plane.
    #[inline]
    pub(crate) fn height(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }
}

/// What is on one side of a node.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Child {
    /// No player's origin can be there.
    #[default]
    Solid,
    /// An area, or a part of it.
    Area(AreaId),
    /// Another node, by its index. It has no other parent.
    Node(u32),
}

/// Whether `point` is near enough to compute with. NaN is not.
pub(crate) fn is_in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all()
}

/// Checks a draft, and words its faults.
pub(crate) struct Inspector<'a> {
    /// The file or map to blame.
    pub name: &'a str,
    /// What the first record of a list is called: files begin each with a blank one, which drafts lack.
    pub first: usize,
}

impl Inspector<'_> {
    pub fn check(&self, draft: &Draft) -> Result<(), FormatError> {
        for (list, count, limit) in [
            ("areas", draft.areas.len(), MAX_AREAS),
            ("ways", draft.ways.len(), MAX_WAYS),
            ("nodes", draft.nodes.len(), MAX_NODES),
        ] {
            if count > limit {
                return Err(FormatError::new(
                    self.name,
                    format!("{list}: {count} is over the limit of {limit}"),
                ));
            }
        }
        self.check_areas(draft)?;
        self.check_ways(draft)?;
        self.check_nodes(draft)?;
        self.check_tree(&draft.nodes)
    }

    fn check_areas(&self, draft: &Draft) -> Result<(), FormatError> {
        for (index, area) in draft.areas.iter().enumerate() {
            for (field, point) in
                [("min", area.bounds.min), ("max", area.bounds.max), ("center", area.center)]
            {
                self.check_point("areas", index, field, point)?;
            }
        }
        Ok(())
    }

    fn check_ways(&self, draft: &Draft) -> Result<(), FormatError> {
        let mut exits = vec![0; draft.areas.len()];
        for (index, way) in draft.ways.iter().enumerate() {
            self.check_area("ways", index, "from", way.from, draft)?;
            self.check_area("ways", index, "to", way.to, draft)?;
            let measures = match way.kind {
                WayKind::Lift { height, .. } => Vec3::new(height, 0.0, 0.0),
                WayKind::JumpPad { up, forward } => Vec3::new(up, forward, 0.0),
                WayKind::Bobber { board, leave, .. } => Vec3::new(board, leave, 0.0),
                _ => Vec3::ZERO,
            };
            for (field, point) in [("start", way.start), ("end", way.end), ("kind", measures)] {
                self.check_point("ways", index, field, point)?;
            }
            if way.time.0 > u32::from(u16::MAX) {
                let cause = format_args!("{} is over the limit of {}", way.time.0, u16::MAX);
                return Err(self.fault("ways", index, "time", cause));
            }
            let from = way.from.index();
            exits[from] += 1;
            if exits[from] > MAX_EXITS {
                return Err(self.fault(
                    "areas",
                    from,
                    "ways",
                    format_args!("more than {MAX_EXITS} lead out"),
                ));
            }
        }
        Ok(())
    }

    fn check_nodes(&self, draft: &Draft) -> Result<(), FormatError> {
        if draft.nodes.is_empty() {
            return Err(FormatError::new(self.name, "nodes: there are none"));
        }
        for (index, node) in draft.nodes.iter().enumerate() {
            if !(0.5..2.0).contains(&node.normal.length_squared()) {
                let cause = format_args!("{} is not a direction", node.normal);
                return Err(self.fault("nodes", index, "normal", cause));
            }
            if !is_in_range(Vec3::splat(node.distance)) {
                let cause = format_args!("{} is out of range", node.distance);
                return Err(self.fault("nodes", index, "distance", cause));
            }
            for (side, child) in [("front", node.front), ("back", node.back)] {
                match child {
                    Child::Area(area) => self.check_area("nodes", index, side, area, draft)?,
                    Child::Node(child) if child as usize >= draft.nodes.len() => {
                        let child = (child as usize).saturating_add(self.first);
                        return Err(self.fault(
                            "nodes",
                            index,
                            side,
                            format_args!("there is no node {child}"),
                        ));
                    }
                    Child::Node(_) | Child::Solid => {}
                }
            }
        }
        Ok(())
    }

    /// A node with two parents is as bad as a cycle: a walk through a chain of them doubles at each.
    fn check_tree(&self, nodes: &[Node]) -> Result<(), FormatError> {
        let mut reached = vec![false; nodes.len()];
        reached[0] = true;
        let mut waiting = vec![(0, 1)];
        while let Some((index, depth)) = waiting.pop() {
            for (side, child) in [("front", nodes[index].front), ("back", nodes[index].back)] {
                let Child::Node(child) = child else { continue };
                let child = child as usize;
                if std::mem::replace(&mut reached[child], true) {
                    let cause = format_args!("node {} is in the tree already", child + self.first);
                    return Err(self.fault("nodes", index, side, cause));
                }
                if depth == MAX_DEPTH {
                    let cause = format_args!("the tree is deeper than the limit of {MAX_DEPTH}");
                    return Err(self.fault("nodes", index, side, cause));
                }
                waiting.push((child, depth + 1));
            }
        }
        Ok(())
    }

    fn check_point(&self, list: &str, index: usize, field: &str, point: Vec3) -> Result<(), FormatError> {
        if is_in_range(point) {
            return Ok(());
        }
        Err(self.fault(list, index, field, format_args!("{point} is out of range")))
    }

    fn check_area(
        &self,
        list: &str,
        index: usize,
        field: &str,
        area: AreaId,
        draft: &Draft,
    ) -> Result<(), FormatError> {
        if area.index() < draft.areas.len() {
            return Ok(());
        }
        Err(self.fault(list, index, field, format_args!("there is no area {}", area.index() + self.first)))
    }

    #[cold]
    fn fault(&self, list: &str, index: usize, field: &str, cause: impl Display) -> FormatError {
        FormatError::new(self.name, format!("{list}[{}].{field}: {cause}", index + self.first))
    }
}
