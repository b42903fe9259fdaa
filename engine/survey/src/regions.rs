//! Gathers spans into regions, within each of which a straight line from any span to any other is open.
//!
//! Rectangles grow from the middle of each open space. The scraps that they leave along slanted and curved
//! walls then join a neighbour wherever the two are convex together.

use std::cmp::Reverse;
use std::collections::VecDeque;

use glam::Vec3;
use harena_navigation::AreaContents;

use crate::grid::{Footing, Grid, SIDES, SpanId, Terrain, least_by};
use crate::hull::Hull;
use crate::site::Site;
use crate::{SurveyError, at_most};

/// Most of them are out of reach on a map that has anything like this many.
const MAX_REGIONS: usize = 1 << 18;
/// The most that neighbours in one region differ in their floors or, under water, in their ceilings.
const UNEVENNESS: f32 = 36.0;

pub(crate) type RegionId = u32;

pub(crate) struct Region {
    pub terrain: Terrain,
    /// None, if it is a gate that hangs in the air.
    pub spans: Vec<SpanId>,
    /// Where a player stands or swims, near the middle.
    pub center: Vec3,
}

pub(crate) struct Regions {
    /// First comes one for each gate, whatever its shape, since nobody walks across it.
    pub all: Vec<Region>,
    owners: Vec<Option<RegionId>>,
}

impl Regions {
    pub fn gather(site: &Site, grid: &Grid) -> Result<Self, SurveyError> {
        let bearing = grid.spans.iter().filter(|span| span.terrain.bears()).count();
        // Routes run through the middles of borders, so small regions make straighter ones.
        let longest = ((bearing / 400).isqrt() as i32).clamp(24, 64);
        let mut plots = Plots { grid, longest, all: Vec::new(), owners: vec![None; grid.spans.len()] };
        let seeds = by_clearance(grid);
        for (done, &seed) in seeds.iter().enumerate() {
            site.report(65..68, done, seeds.len())?;
            if plots.owners[seed as usize].is_none() {
                plots.grow(seed);
                at_most(plots.all.len(), MAX_REGIONS, "patches of floor")?;
            }
        }
        while plots.merge_scraps(site)? {}

        let mut regions = Self { all: gates(site, grid), owners: plots.owners };
        regions.all.extend(plots.all.into_iter().filter_map(|plot| {
            let center = center(grid, &plot.spans)?;
            Some(Region { terrain: grid[plot.spans[0]].terrain, spans: plot.spans, center })
        }));
        for (id, region) in (0..).zip(&regions.all) {
            region.spans.iter().for_each(|&span| regions.owners[span as usize] = Some(id));
        }
        Ok(regions)
    }

    /// The region of a span, which it has if it bears a player.
    pub fn of(&self, span: SpanId) -> Option<RegionId> {
        self.owners[span as usize]
    }

    pub fn ids(&self) -> std::ops::Range<RegionId> {
        0..self.all.len() as RegionId
    }
}

impl std::ops::Index<RegionId> for Regions {
    type Output = Region;

    fn index(&self, id: RegionId) -> &Region {
        &self.all[id as usize]
    }
}

fn gates(site: &Site, grid: &Grid) -> Vec<Region> {
    let mut spans = vec![Vec::new(); site.features.gates.len()];
    for id in grid.ids() {
        grid[id].terrain.gate.into_iter().for_each(|gate| spans[usize::from(gate)].push(id));
    }
    let gates = (0..).zip(&site.features.gates).zip(spans).map(|((number, gate), spans)| {
        let middle = gate.volume.bounds.center();
        let nearest =
            least_by(spans.iter().map(|&id| &grid[id]), |span| span.origin().distance_squared(middle));
        let footing = nearest.map_or(Footing::Void, |span| span.terrain.footing);
        let terrain = Terrain { footing, low: false, contents: AreaContents::empty(), gate: Some(number) };
        Region { terrain, center: nearest.map_or(middle, |span| span.origin()), spans }
    });
    gates.collect()
}

fn center(grid: &Grid, spans: &[SpanId]) -> Option<Vec3> {
    let mean = spans.iter().map(|&id| grid[id].origin()).sum::<Vec3>() / spans.len() as f32;
    let span = least_by(spans.iter().map(|&id| &grid[id]), |span| span.origin().distance_squared(mean))?;
    Some(if span.terrain.footing == Footing::Deep { span.at(span.swimming_top()) } else { span.origin() })
}

/// The neighbour on one side, if it could be in the same region.
fn kin(grid: &Grid, id: SpanId, side: usize) -> Option<SpanId> {
    let span = &grid[id];
    span.next[side].filter(|&other| {
        let other = &grid[other];
        let is_open = match span.terrain.footing {
            Footing::Deep => (span.swimming_top() - other.swimming_top()).abs() <= UNEVENNESS,
            _ => span.terrain.low || span.headroom(other) >= crate::grid::STATURE,
        };
        span.terrain == other.terrain && (span.floor - other.floor).abs() <= UNEVENNESS && is_open
    })
}

/// The spans that plots are made of, with those farthest from any edge first.
fn by_clearance(grid: &Grid) -> Vec<SpanId> {
    let plain = grid.ids().filter(|&id| grid[id].terrain.bears() && grid[id].terrain.gate.is_none());
    let mut order: Vec<_> = plain.filter(|&id| (0..4).any(|side| kin(grid, id, side).is_none())).collect();
    let mut seen = vec![false; grid.spans.len()];
    order.iter().for_each(|&id| seen[id as usize] = true);
    let mut done = 0;
    while let Some(&id) = order.get(done) {
        let around = (0..4).filter_map(|side| kin(grid, id, side));
        order.extend(around.filter(|&other| !std::mem::replace(&mut seen[other as usize], true)));
        done += 1;
    }
    order.reverse();
    order
}

/// Regions in the making.
struct Plots<'a> {
    grid: &'a Grid,
    /// The most columns along a side of one.
    longest: i32,
    all: Vec<Plot>,
    owners: Vec<Option<u32>>,
}

#[derive(Default)]
struct Plot {
    /// None, once it has joined another.
    spans: Vec<SpanId>,
    hull: Hull,
}

impl Plots<'_> {
    /// Makes a rectangle, by pushing out each side in turn until none will go.
    fn grow(&mut self, seed: SpanId) {
        let id = Some(self.all.len() as u32);
        self.owners[seed as usize] = id;
        let mut spans = vec![seed];
        // Each edge runs anticlockwise, so from the edge before it to the edge after it.
        let mut edges: [VecDeque<SpanId>; 4] = std::array::from_fn(|_| [seed].into());
        let mut open = [true; 4];
        while open.contains(&true) {
            for side in 0..4 {
                let (after, before) = ((side + 1) % 4, (side + 3) % 4);
                open[side] &= (edges[after].len() as i32) < self.longest;
                let Some(row) = open[side].then(|| self.row_beyond(&edges[side], side)).flatten() else {
                    open[side] = false;
                    continue;
                };
                row.iter().for_each(|&span| self.owners[span as usize] = id);
                spans.extend(&row);
                edges[before].push_back(row[0]);
                edges[after].push_front(row[row.len() - 1]);
                edges[side] = row.into();
            }
        }
        let hull = Hull::around(edges.iter().map(|edge| self.grid[edge[0]].cell).collect());
        self.all.push(Plot { spans, hull });
    }

    fn row_beyond(&self, edge: &VecDeque<SpanId>, side: usize) -> Option<Vec<SpanId>> {
        let free = |&span| kin(self.grid, span, side).filter(|&it| self.owners[it as usize].is_none());
        let row: Vec<_> = edge.iter().map(free).collect::<Option<_>>()?;
        row.windows(2).all(|pair| kin(self.grid, pair[0], (side + 1) % 4) == Some(pair[1])).then_some(row)
    }

    /// Offers each plot to its neighbours, the smallest first. Returns whether any was taken.
    fn merge_scraps(&mut self, site: &Site) -> Result<bool, SurveyError> {
        let mut order: Vec<_> = (0..self.all.len()).filter(|&id| !self.all[id].spans.is_empty()).collect();
        order.sort_by_key(|&id| self.all[id].spans.len());
        let mut merged = false;
        for id in order {
            site.spend(8 * self.all[id].spans.len() + 100)?;
            let fits = |host: u32| {
                let (scrap, plot) = (&self.all[id], &self.all[host as usize]);
                let hull = plot.hull.union(&scrap.hull);
                let is_convex = hull.columns() == plot.spans.len() + scrap.spans.len();
                (is_convex && hull.length() <= self.longest + self.longest / 3).then_some((host, hull))
            };
            if let Some((host, hull)) = self.neighbours(id).into_iter().find_map(fits) {
                let scrap = std::mem::take(&mut self.all[id]);
                scrap.spans.iter().for_each(|&span| self.owners[span as usize] = Some(host));
                self.all[host as usize].spans.extend(scrap.spans);
                self.all[host as usize].hull = hull;
                merged = true;
            }
        }
        Ok(merged)
    }

    /// The plots whose whole border with this one is open, those with the longest border first.
    fn neighbours(&self, id: usize) -> Vec<u32> {
        let mut contacts = Vec::new();
        for &span in &self.all[id].spans {
            for (side, step) in SIDES.into_iter().enumerate() {
                for other in self.grid.column(self.grid[span].cell + step) {
                    let owner = self.owners[other as usize].filter(|&owner| owner as usize != id);
                    contacts.extend(owner.map(|owner| (owner, kin(self.grid, span, side) == Some(other))));
                }
            }
        }
        contacts.sort_unstable();
        let mut borders: Vec<_> = contacts.chunk_by(|a, b| a.0 == b.0).filter(|border| border[0].1).collect();
        borders.sort_by_key(|border| Reverse(border.len()));
        borders.into_iter().map(|border| border[0].0).collect()
    }
}
