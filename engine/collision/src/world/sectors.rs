//! Finds the entities near a box.
//!
//! The map's floor plan is halved four times, and an entity is kept in the smallest part that holds it. Mods
//! can tell the order in which entities are found, so it is Quake III's: large parts before small, the high
//! half before the low, and the latest linked first.

use glam::Vec3A;

use crate::Bounds;

const DEPTH: u32 = 4;
const SPLIT_COUNT: usize = (1 << DEPTH) - 1;
const SECTOR_COUNT: usize = 2 * SPLIT_COUNT + 1;

/// Sector `n` is halved into `2n + 1`, the high half, and `2n + 2`.
#[derive(Debug, Clone)]
pub(super) struct Sectors {
    splits: [Split; SPLIT_COUNT],
    occupants: [Occupants; SECTOR_COUNT],
}

/// In the order of their links. The corners stand apart, so that ruling entities out reads nothing else.
#[derive(Debug, Clone, Default)]
struct Occupants {
    corners: Vec<[Vec3A; 2]>,
    ids: Vec<u16>,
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
        self.occupants[sector].corners.push([bounds.min.into(), bounds.max.into()]);
        self.occupants[sector].ids.push(id);
        SectorId(sector)
    }

    pub fn remove(&mut self, id: u16, sector: SectorId) {
        let Occupants { corners, ids } = &mut self.occupants[sector.0];
        if let Some(place) = ids.iter().rposition(|&occupant| occupant == id) {
            corners.remove(place);
            ids.remove(place);
        }
    }

    /// Visits the entities whose bounds touch `bounds`.
    #[inline]
    pub fn visit(&self, bounds: &Bounds, mut visit: impl FnMut(u16)) {
        let (low, high) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let (mut pending, mut count) = ([0; DEPTH as usize + 2], 1);
        while count > 0 {
            count -= 1;
            let sector = pending[count];
            let Occupants { corners, ids } = &self.occupants[sector];
            for ([min, max], &id) in corners.iter().zip(ids).rev() {
                if (min.cmple(high) & low.cmple(*max)).all() {
                    visit(id);
                }
            }
            let Some(&Split { axis, at }) = self.splits.get(sector) else { continue };
            // Pushed without a branch: a half that is not reached is written over. The high one comes off first.
            for (half, is_reached) in [(2, bounds.min[axis] < at), (1, bounds.max[axis] > at)] {
                pending[count] = 2 * sector + half;
                count += usize::from(is_reached);
            }
        }
    }
}
