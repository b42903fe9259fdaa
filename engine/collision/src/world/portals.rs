//! Which areas are joined by open doors.

use std::collections::BTreeMap;

use crate::Area;

#[derive(Debug, Clone)]
pub(super) struct Portals {
    /// How many times the way between two areas is held open; a double door holds it twice.
    open: BTreeMap<(Area, Area), u64>,
    /// For each area, a label that it shares with just the areas it is connected to.
    regions: Vec<usize>,
}

impl Portals {
    pub fn new(area_count: usize) -> Self {
        Self { open: BTreeMap::new(), regions: (0..area_count).collect() }
    }

    /// Closing what is not open does nothing.
    pub fn set(&mut self, a: Area, b: Area, open: bool) {
        let holds = self.open.entry((a.min(b), a.max(b))).or_default();
        let was_open = *holds > 0;
        *holds = if open { holds.saturating_add(1) } else { holds.saturating_sub(1) };
        if was_open != (*holds > 0) {
            self.relabel();
        }
    }

    pub fn open(&self) -> impl Iterator<Item = (Area, Area, u64)> {
        self.open.iter().filter(|&(_, &holds)| holds > 0).map(|(&(a, b), &holds)| (a, b, holds))
    }

    pub fn hold(&mut self, open: impl Iterator<Item = (Area, Area, u64)>) {
        self.open.extend(open.map(|(a, b, holds)| ((a.min(b), a.max(b)), holds)));
        self.relabel();
    }

    pub fn connected(&self, a: Area, b: Area) -> bool {
        self.regions[a.index()] == self.regions[b.index()]
    }

    fn relabel(&mut self) {
        self.regions = (0..self.regions.len()).collect();
        for ((a, b), _) in self.open.iter().filter(|&(_, &holds)| holds > 0) {
            let (kept, merged) = (self.regions[a.index()], self.regions[b.index()]);
            if kept != merged {
                self.regions.iter_mut().filter(|region| **region == merged).for_each(|region| *region = kept);
            }
        }
    }
}
