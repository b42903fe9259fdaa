//! Curved surfaces, as thin flat facets that stop movers from the front only.

mod facets;
mod grid;
mod polygon;

use std::ops::Range;

use glam::Vec3;

use crate::geometry::Plane;
use crate::mover::{Approach, Mover, Passage, SKIN};
use crate::{Bounds, Contents, SurfaceFlags, Trace};
use grid::Grid;

/// The work that all the patches of a map may take to build. OpenArena's costliest map takes about 1%.
const WORK_LIMIT: usize = 1 << 26;

/// Facets that follow each other lie together, so they are ruled out this many at a time.
const RUN: usize = 8;

/// What is left of the work that a map's patches may take, counted in cells times planes.
pub(crate) struct Budget(usize);

impl Budget {
    pub fn new() -> Self {
        Self(WORK_LIMIT)
    }

    fn spend(&mut self, work: usize) -> Result<(), String> {
        self.0 = self.0.checked_sub(work).ok_or("the map has too many curves")?;
        Ok(())
    }
}

pub(crate) struct Patch {
    /// A sweep that does not touch this is not tested, even against facets that stick out of it.
    sweep_bounds: Bounds,
    facets: Vec<Facet>,
    /// The bounds of each [`RUN`] of facets.
    runs: Vec<Bounds>,
    borders: Vec<Plane>,
    surface: SurfaceFlags,
    contents: Contents,
}

struct Facet {
    /// Generous: no mover outside it is behind all the planes.
    bounds: Bounds,
    face: Plane,
    /// Planes around the face, facing out. The last is its back.
    borders: Range<usize>,
}

impl Patch {
    /// `points` are control points, in rows of `width`.
    pub fn new(
        points: &[Vec3],
        width: usize,
        surface: SurfaceFlags,
        contents: Contents,
        budget: &mut Budget,
    ) -> Result<Self, String> {
        let grid = Grid::flatten(points, width, budget)?;
        let (facets, borders) = facets::build(&grid, budget)?;
        let runs = facets
            .chunks(RUN)
            .map(|run| run.iter().map(|facet| facet.bounds).fold(Bounds::EMPTY, Bounds::union))
            .collect();
        Ok(Self { sweep_bounds: grid.bounds().grown(1.0 + SKIN), facets, runs, borders, surface, contents })
    }

    /// No mover outside this box touches the patch.
    pub fn bounds(&self) -> Bounds {
        self.runs.iter().copied().fold(Bounds::EMPTY, Bounds::union)
    }

    /// At least one, as it takes time to rule out even a patch that has no facets.
    pub fn plane_count(&self) -> usize {
        (self.facets.len() + self.borders.len()).max(1)
    }

    /// Shortens `trace` if the mover runs into this patch first or, if it is still, touches it.
    pub fn clip(&self, mover: &Mover, trace: &mut Trace) {
        if !mover.is_still {
            self.clip_moving(mover, trace);
        } else if self.holds(mover) {
            trace.bury(self.contents);
        }
    }

    fn clip_moving(&self, mover: &Mover, trace: &mut Trace) {
        if !self.sweep_bounds.touches(&mover.swept) {
            return;
        }
        self.facets_near(mover).for_each(|(face, borders)| {
            let hit = if mover.is_point {
                ray_hit(face, borders, mover, trace.fraction)
            } else {
                volume_hit(face, borders, mover, trace.fraction)
            };
            if let Some((fraction, plane)) = hit {
                trace.stop(fraction, plane, self.surface, self.contents);
            }
        });
    }

    fn holds(&self, mover: &Mover) -> bool {
        let is_behind = |plane| mover.approach(plane).from <= 0.0;
        self.facets_near(mover).any(|(face, borders)| is_behind(face) && borders.iter().all(is_behind))
    }

    fn facets_near(&self, mover: &Mover) -> impl Iterator<Item = (&Plane, &[Plane])> {
        let runs = self.facets.chunks(RUN).zip(&self.runs).filter(|(_, bounds)| bounds.touches(&mover.swept));
        let near = runs.flat_map(|(run, _)| run).filter(|facet| facet.bounds.touches(&mover.swept));
        near.map(|facet| (&facet.face, &self.borders[facet.borders.clone()]))
    }
}

/// Where a box or capsule hits a facet before `limit`. The plane reported is the one its centre stops at.
fn volume_hit(face: &Plane, borders: &[Plane], mover: &Mover, limit: f32) -> Option<(f32, Plane)> {
    let mut passage = Passage::new();
    for (index, plane) in std::iter::once(face).chain(borders).enumerate() {
        let approach = mover.approach(plane);
        if approach.stays_clear() {
            return None;
        }
        passage.cut(&approach, (index, plane));
    }
    let (fraction, (index, plane)) = passage.entry_before(limit)?;
    let is_back = index == borders.len();
    (!is_back).then(|| (fraction, mover.pushed(plane)))
}

/// Where a point hits a facet before `limit`. Borders get no skin, so that shots pass close by edges.
fn ray_hit(face: &Plane, borders: &[Plane], mover: &Mover, limit: f32) -> Option<(f32, Plane)> {
    let approach = |plane| Approach::of_point(plane, mover.start, mover.end);
    let crossing = |approach: &Approach| {
        let fraction = approach.from / approach.closing;
        if fraction > 0.0 { fraction } else { f32::INFINITY }
    };
    let front = approach(face);
    let impact = crossing(&front);
    let is_behind_at_impact = |border| match approach(border) {
        border if border.from > 0.0 => crossing(&border) <= impact,
        border => crossing(&border) >= impact,
    };
    let hits = front.from > 0.0 && impact <= limit && borders.iter().all(is_behind_at_impact);
    hits.then(|| (front.fraction_at(SKIN).max(0.0), *face))
}
