//! Finds the entities near a box.
//!
//! The map's floor plan is halved four times, and an entity is kept in the smallest part that holds it. Mods
//! can tell the order in which entities are found, so it is Quake III's: large parts before small, the high
//! half before the low, and the latest linked first.

use crate::Bounds;

const DEPTH: u32 = 4;
const SPLIT_COUNT: usize = (1 << DEPTH) - 1;
const SECTOR_COUNT: usize = 2 * SPLIT_COUNT + 1;

/// Sector `n` is halved into `2n + 1`, the high half, and `2n + 2`.
#[derive(Debug, Clone)]
pub(super) struct Sectors {
    splits: [Split; SPLIT_COUNT],
    occupants: [Vec<(Bounds, u16)>; SECTOR_COUNT],
}

#[derive(Debug, Clone, Copy)]
struct Split {
    axis: usize,
    at: f32,
}

/// Where an entity was put.
#[derive(Debug, Clone, Copy)]
pub(super) struct SectorId(usize);

impl Sectors {
    pub fn new(world: Bounds) -> Self {
        let mut parts = [world; SECTOR_COUNT];
        let splits = std::array::from_fn(|sector| {
            let (mut high, mut low) = (parts[sector], parts[sector]);
            let size = high.max - high.min;
            let axis = if size.x > size.y { 0 } else { 1 };
            let at = high.center()[axis];
            (high.min[axis], low.max[axis]) = (at, at);
            (parts[2 * sector + 1], parts[2 * sector + 2]) = (high, low);
            Split { axis, at }
        });
        Self { splits, occupants: Default::default() }
    }

    pub fn insert(&mut self, id: u16, bounds: Bounds) -> SectorId {
        let mut sector = 0;
        loop {
            sector = match self.splits.get(sector) {
                Some(split) if bounds.min[split.axis] > split.at => 2 * sector + 1,
                Some(split) if bounds.max[split.axis] < split.at => 2 * sector + 2,
                _ => break,
            };
        }
        self.occupants[sector].push((bounds, id));
        SectorId(sector)
    }

    pub fn remove(&mut self, id: u16, sector: SectorId) {
        self.occupants[sector.0].retain(|&(_, occupant)| occupant != id);
    }

    /// Visits the entities whose bounds touch `bounds`.
    pub fn visit(&self, bounds: &Bounds, mut visit: impl FnMut(u16)) {
        self.visit_below(0, bounds, &mut visit);
    }

    fn visit_below(&self, sector: usize, bounds: &Bounds, visit: &mut impl FnMut(u16)) {
        for (occupied, id) in self.occupants[sector].iter().rev() {
            if occupied.touches(bounds) {
                visit(*id);
            }
        }
        let Some(split) = self.splits.get(sector) else { return };
        if bounds.max[split.axis] > split.at {
            self.visit_below(2 * sector + 1, bounds, visit);
        }
        if bounds.min[split.axis] < split.at {
            self.visit_below(2 * sector + 2, bounds, visit);
        }
    }
}
