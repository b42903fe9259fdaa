//! A grid that lists, for each place, the few things that a small box there can touch.

use glam::{UVec3, Vec3, Vec3A};

use crate::Bounds;

/// How far a box may reach from its centre. A player who moves 40 units fits.
const REACH: f32 = 48.0;
/// Cells are this wide, or as many times twice that as keeps them within the two limits.
const LEAST_WIDTH: f32 = 64.0;
const MAX_CELLS: u64 = 1 << 15;
const MAX_ENTRIES: u64 = 1 << 19;

/// Finds the items whose bounds touch a small box, by looking in the one cell that holds its centre.
#[derive(Default)]
pub(crate) struct Cells {
    grid: Grid,
    /// Where each cell's run of `entries` begins, and where the last ends.
    starts: Vec<u32>,
    entries: Vec<u32>,
    /// Of each item.
    corners: Vec<[Vec3A; 2]>,
}

/// The outermost cells go on for ever.
#[derive(Clone, Copy, Default)]
struct Grid {
    origin: Vec3A,
    per_unit: f32,
    last: UVec3,
}

impl Cells {
    pub fn new(items: &[Bounds]) -> Self {
        // A unit more, for the rounding of a centre.
        let near = || items.iter().map(|bounds| bounds.grown(REACH + 1.0));
        let whole = near().fold(Bounds::POINT, Bounds::union);
        let widths = std::iter::successors(Some(LEAST_WIDTH), |width| Some(width * 2.0));
        let mut grids = widths.take(16).map(|width| Grid::over(whole, width));
        let is_small = |grid: &Grid| {
            grid.cell_count() <= MAX_CELLS
                && near().map(|bounds| grid.count_in(bounds)).sum::<u64>() <= MAX_ENTRIES
        };
        let grid = grids.find(is_small).unwrap_or_default();

        // Each start is first a count, then the end of its run, and moves down as the run is filled.
        let mut starts = vec![0; grid.cell_count() as usize + 1];
        near().for_each(|bounds| grid.visit(bounds, |cell| starts[cell] += 1));
        let total = starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        let mut entries = vec![0; total as usize];
        for (bounds, item) in near().zip(0..) {
            grid.visit(bounds, |cell| {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = item;
            });
        }
        let corners = items.iter().map(|bounds| [bounds.min.into(), bounds.max.into()]).collect();
        Self { grid, starts, entries, corners }
    }

    /// Passes on the place in the list of each item that touches `bounds`, and returns how many it has looked at.
    /// It does nothing for a box that is too large.
    #[inline]
    pub fn visit(&self, bounds: &Bounds, mut visit: impl FnMut(usize)) -> Option<u64> {
        let (low, high) = (Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        if !(high - low).cmple(Vec3A::splat(2.0 * REACH)).all() {
            return None;
        }
        let cell = self.grid.index(self.grid.locate((low + high) * 0.5));
        let entries = &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        for some in entries.chunks(u64::BITS as usize) {
            // Gathered without a branch, since which of them are touched cannot be predicted.
            let mut touched = some.iter().rev().fold(0, |bits, &item| {
                let [min, max] = self.corners[item as usize];
                bits << 1 | u64::from((min.cmple(high) & low.cmple(max)).all())
            });
            while touched != 0 {
                visit(some[touched.trailing_zeros() as usize] as usize);
                touched &= touched - 1;
            }
        }
        Some(entries.len() as u64)
    }
}

impl Grid {
    fn over(whole: Bounds, width: f32) -> Self {
        let last = ((whole.max - whole.min) / width).min(Vec3::splat(MAX_CELLS as f32)).as_uvec3();
        Self { origin: whole.min.into(), per_unit: width.recip(), last }
    }

    fn cell_count(&self) -> u64 {
        (self.last + 1).as_u64vec3().element_product()
    }

    #[inline]
    fn locate(&self, point: Vec3A) -> UVec3 {
        ((point - self.origin) * self.per_unit).as_uvec3().min(self.last)
    }

    #[inline]
    fn index(&self, cell: UVec3) -> usize {
        ((cell.z * (self.last.y + 1) + cell.y) * (self.last.x + 1) + cell.x) as usize
    }

    fn count_in(&self, bounds: Bounds) -> u64 {
        let (first, last) = (self.locate(bounds.min.into()), self.locate(bounds.max.into()));
        (last + 1).saturating_sub(first).as_u64vec3().element_product()
    }

    fn visit(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let (first, last) = (self.locate(bounds.min.into()), self.locate(bounds.max.into()));
        for z in first.z..last.z + 1 {
            for y in first.y..last.y + 1 {
                (first.x..last.x + 1).for_each(|x| visit(self.index(UVec3::new(x, y, z))));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn just_the_touched_items_are_visited_on_a_map_of_any_size() {
        let spot = |index: usize| Vec3::new((index * 37 % 101) as f32, (index * 11 % 23) as f32, -3.0) * 9.0;
        for far in [Bounds::EMPTY, Bounds::POINT.grown(1e6), Bounds::POINT.grown(f32::MAX)] {
            let items: Vec<_> =
                (0..500).map(|index| Bounds::POINT.grown(5.0).moved(spot(index))).chain([far]).collect();
            let cells = Cells::new(&items);
            for place in (0..300).map(|index| spot(index * 7) * 1.3 - 40.0) {
                let (query, mut found) = (Bounds::POINT.grown(REACH - 0.01).moved(place), Vec::new());
                cells.visit(&query, |index| found.push(index)).unwrap();
                found.sort();

                assert!(found.into_iter().eq((0..items.len()).filter(|&index| items[index].touches(&query))));
            }
            assert_eq!(cells.visit(&Bounds::POINT.grown(REACH + 1.0), |_| {}), None);
        }
    }
}
