//! Which entities may be seen from where.

use std::ops::ControlFlow;

use glam::Vec3;
use harena_formats::bsp::MAX_AREAS;

use super::World;
use crate::{Area, Bounds, Cluster, CollisionMap, Location, Pvs};

/// The most leafs looked at for one entity. This decides the areas of a huge door, so it is Quake III's.
const MAX_LEAFS: usize = 128;
/// The most clusters remembered for one entity. One that is in more may be seen from any.
const MAX_CLUSTERS: usize = 16;
const AREA_BYTES: usize = MAX_AREAS / 8;

/// The areas and clusters that an entity reaches into.
#[derive(Debug, Clone, Default)]
pub(super) struct Footprint {
    /// The first area found, and the last one that differs from it.
    pub areas: [Option<Area>; 2],
    /// Filled from the front.
    clusters: [Option<Cluster>; MAX_CLUSTERS],
    is_widespread: bool,
}

impl Footprint {
    pub fn new(map: &CollisionMap, bounds: &Bounds) -> Self {
        let mut footprint = Self::default();
        let mut leafs = 0;
        map.tree.leafs_in(bounds, &mut |leaf| {
            leafs += 1;
            if leafs > MAX_LEAFS {
                footprint.is_widespread = true;
                return ControlFlow::Break(());
            }
            footprint.add(leaf.location);
            ControlFlow::Continue(())
        });
        footprint
    }

    fn add(&mut self, Location { cluster, area }: Location) {
        if area.is_some() {
            let is_second = self.areas[0].is_some() && self.areas[0] != area;
            self.areas[usize::from(is_second)] = area;
        }
        if cluster.is_some() {
            match self.clusters.iter_mut().find(|slot| slot.is_none() || **slot == cluster) {
                Some(slot) => *slot = cluster,
                None => self.is_widespread = true,
            }
        }
    }

    fn is_in(&self, pvs: Pvs) -> bool {
        self.is_widespread
            || self.clusters.iter().map_while(|&slot| slot).any(|cluster| pvs.contains(cluster))
    }
}

/// A place from which the world is seen, with the doors as they stood when it was taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewpoint {
    location: Location,
    connected: [u8; AREA_BYTES],
    area_bytes: usize,
}

impl Viewpoint {
    /// A bit for each area that no closed door seals off, lowest first, and the number of bytes in use.
    ///
    /// Outside every area all those bytes are full, so that a spectator in a wall sees the whole map.
    pub fn connected_areas(&self) -> ([u8; AREA_BYTES], usize) {
        (self.connected, self.area_bytes)
    }

    fn reaches(&self, area: Area) -> bool {
        self.location.area.is_some() && self.connected[area.index() / 8] & (1 << (area.index() % 8)) != 0
    }
}

impl World {
    /// Opens or closes the way between two areas, if entity `id` was last linked across two.
    ///
    /// Openings are counted, and the way shuts when each has been closed. Further closes do nothing.
    pub fn set_portal(&mut self, id: u16, open: bool) {
        if let Some([Some(a), Some(b)]) = self.footprint(id).map(|footprint| footprint.areas) {
            self.portals.set(a, b, open);
        }
    }

    /// Whether open doors lead from one of this map's areas to another.
    pub fn areas_connected(&self, a: Area, b: Area) -> bool {
        self.portals.connected(a, b)
    }

    /// Whether `b` may be visible from `a`.
    pub fn in_pvs(&self, a: Vec3, b: Vec3, through_closed_portals: bool) -> bool {
        let (a, b) = (self.map.locate(a), self.map.locate(b));
        b.cluster.is_some_and(|cluster| self.map.visible_from(a.cluster).contains(cluster))
            && (through_closed_portals || a.area.zip(b.area).is_some_and(|(a, b)| self.areas_connected(a, b)))
    }

    /// Prepares to ask what may be seen from `point`.
    pub fn viewpoint(&self, point: Vec3) -> Viewpoint {
        let location = self.map.locate(point);
        let area_bytes = self.map.area_count().div_ceil(8);
        let mut connected = [0; AREA_BYTES];
        match location.area {
            None => connected[..area_bytes].fill(0xFF),
            Some(here) => {
                let areas = (0..).map_while(|index| self.map.area(index));
                for area in areas.filter(|&area| self.areas_connected(here, area)) {
                    connected[area.index() / 8] |= 1 << (area.index() % 8);
                }
            }
        }
        Viewpoint { location, connected, area_bytes }
    }

    /// Whether entity `id` is linked, and may be visible from `viewpoint`. None is from outside every area.
    pub fn sees(&self, viewpoint: &Viewpoint, id: u16) -> bool {
        self.is_linked(id)
            && self.footprint(id).is_some_and(|footprint| {
                footprint.areas.iter().flatten().any(|&area| viewpoint.reaches(area))
                    && footprint.is_in(self.map.visible_from(viewpoint.location.cluster))
            })
    }
}
