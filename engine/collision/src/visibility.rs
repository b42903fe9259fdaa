//! Where a point is, for deciding what can be seen from it.

use harena_formats::bsp::{self, Visibility};

/// A group of leafs, for which the map records what may be visible.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cluster(u32);

impl Cluster {
    /// Its number in the map.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A part of the map that closed doors seal off from the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area(pub(crate) u8);

impl Area {
    /// Its number in the map.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Where a point is. Inside walls and outside the map it has neither cluster nor area.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Location {
    /// Its cluster.
    pub cluster: Option<Cluster>,
    /// Its area.
    pub area: Option<Area>,
}

impl Location {
    pub(crate) fn of(leaf: &bsp::Leaf) -> Self {
        Self {
            cluster: leaf.cluster.map(|cluster| Cluster(cluster as u32)),
            area: leaf.area.map(|area| Area(area as u8)),
        }
    }
}

/// The potentially visible set: the clusters that may be seen from one place, with all doors open.
#[derive(Debug, Clone, Copy)]
pub struct Pvs<'a> {
    /// None if the map does not say, so that everything may be.
    row: Option<&'a [u8]>,
}

impl<'a> Pvs<'a> {
    /// A place in no cluster sees what the first cluster sees, as in Quake III.
    pub(crate) fn new(visibility: Option<&'a Visibility>, from: Option<Cluster>) -> Self {
        Self { row: visibility.and_then(|visibility| visibility.row(from.map_or(0, Cluster::index))) }
    }

    /// Whether anything in `cluster` may be visible.
    pub fn contains(&self, cluster: Cluster) -> bool {
        let (byte, bit) = (cluster.index() / 8, cluster.index() % 8);
        self.row.is_none_or(|row| row.get(byte).is_some_and(|bits| bits & (1 << bit) != 0))
    }
}
