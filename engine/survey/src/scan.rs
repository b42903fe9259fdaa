//! Finds the spans of a map, and the steps between them.
//!
//! Scanning spreads from the spawn points and items for as long as it finds floor, so the emptiness around a
//! map that hangs in space costs little.

use glam::{IVec2, Vec3, vec3};
use harena_collision::{Bounds, Contents, InlineModel, SurfaceFlags, Trace};
use harena_navigation::AreaContents;

use crate::features::{EXTENT, Effect, Hazard, Volume};
use crate::grid::{self, Footing, Grid, PITCH, STATURE, Span, SpanId, TILE, Terrain};
use crate::site::{CROUCHING, LEAST_LEVEL, STANDING, STEP, Site};
use crate::{SurveyError, at_most};

/// Enough for a square 32,768 units wide.
const MAX_COLUMNS: usize = 1 << 22;
const MAX_SPANS: usize = 1 << 21;
const MAX_STOREYS: usize = 256;

/// A thin slice of a player, which fits wherever the rest might.
const SLICE: Bounds = Bounds::new(vec3(-15.0, -15.0, -1.0), vec3(15.0, 15.0, 1.0));
/// The slice is tried at heights this far apart, which is less than a crouching player is tall.
const STRIDE_DOWN: f32 = 36.0;
/// The most that a flight of stairs rises from one column to the next.
const STEEPEST_STAIRS: f32 = 72.0;
/// How much the bottom of a pool may rise from one column to the next before it counts as a wall.
const POOL_STEP: f32 = 36.0;

const LIQUIDS: Contents = Contents::WATER.union(Contents::SLIME).union(Contents::LAVA);
const MARKS: [(Contents, AreaContents); 4] = [
    (Contents::WATER, AreaContents::WATER),
    (Contents::SLIME, AreaContents::SLIME),
    (Contents::LAVA, AreaContents::LAVA),
    (Contents::DO_NOT_ENTER, AreaContents::DO_NOT_ENTER),
];

pub(crate) fn scan(site: &Site) -> Result<Grid, SurveyError> {
    let Bounds { min, max } = site.map.model_bounds(InlineModel::WORLD);
    let world = Bounds::new(min.max(Vec3::splat(-EXTENT)), max.min(Vec3::splat(EXTENT)));
    let world = Bounds::new(world.min.min(Vec3::splat(EXTENT)), world.max.max(Vec3::splat(-EXTENT)));
    let mut grid = Grid::new(world);
    seeds(site, world).for_each(|seed| enlist_around(&mut grid, grid::tile_of(grid::cell_of(seed))));
    let lowest_landmark = site.features.landmarks.iter().map(|it| it.z).fold(f32::MAX, f32::min);

    let mut done = 0;
    while let Some(&tile) = grid.tiles.get(done) {
        at_most(grid.tiles.len() * (TILE * TILE) as usize, MAX_COLUMNS, "columns of 16 by 16 units")?;
        site.report(0..60, done, grid.tiles.len() + 8)?;
        let scanner = Scanner::new(site, world, lowest_landmark, tile);
        let first = grid.spans.len();
        for cell in grid::cells(tile) {
            scanner.scan_column(cell, &mut grid.spans)?;
            grid.end_column();
        }
        at_most(grid.spans.len(), MAX_SPANS, "places to stand")?;
        if grid.spans[first..].iter().any(|span| span.terrain.bears()) {
            enlist_around(&mut grid, tile);
        }
        done += 1;
    }
    level_bevels(&mut grid);
    join(site, &mut grid)?;
    mark_gates(site, &mut grid)?;
    Ok(grid)
}

/// Places that players get to without walking there.
fn seeds(site: &Site, world: Bounds) -> impl Iterator<Item = Vec3> {
    let features = site.features;
    let gates = features.gates.iter().flat_map(|gate| {
        let start = gate.volume.bounds.center();
        [0.0, 1.0, 2.0].map(|rises| match gate.effect {
            Effect::Teleport { exit, .. } if rises > 0.0 => exit,
            Effect::Teleport { .. } => start,
            Effect::Push(velocity) => start + velocity * (rises * velocity.z / features.gravity),
        })
    });
    let rides = features.rides.iter().map(|ride| ride.volume.bounds.center() + ride.travel);
    let fallback = features.landmarks.is_empty().then(|| world.center());
    features.landmarks.iter().copied().chain(gates).chain(rides).chain(fallback)
}

fn enlist_around(grid: &mut Grid, tile: IVec2) {
    grid::between(tile - 1, tile + 1).for_each(|tile| grid.enlist(tile));
}

/// Scans the columns of one tile.
struct Scanner<'a> {
    site: &'a Site<'a>,
    world: Bounds,
    lowest_landmark: f32,
    hazards: Vec<&'a Hazard>,
    /// Doors, and the lifts where they rest.
    movers: Vec<&'a Volume>,
}

impl<'a> Scanner<'a> {
    fn new(site: &'a Site<'a>, world: Bounds, lowest_landmark: f32, tile: IVec2) -> Self {
        let (features, near) = (site.features, grid::surroundings(tile));
        let lifts = features.rides.iter().filter(|ride| ride.is_lift).map(|ride| &ride.volume);
        let movers = features.doors.iter().map(|door| &door.volume).chain(lifts);
        Self {
            site,
            world,
            lowest_landmark,
            hazards: features.hazards.iter().filter(|it| it.volume.bounds.touches(&near)).collect(),
            movers: movers.filter(|it| it.bounds.touches(&near)).collect(),
        }
    }

    fn scan_column(&self, cell: IVec2, spans: &mut Vec<Span>) -> Result<(), SurveyError> {
        let at = |height| grid::middle(cell).extend(height);
        let first = spans.len();
        let (mut height, mut roof) = (self.world.max.z - 4.0, self.world.max.z);
        while height > self.world.min.z {
            self.site.spend(3)?;
            let point = at(height);
            if self.site.map.locate(point).cluster.is_none() || !self.site.is_clear(point, point, SLICE) {
                height -= STRIDE_DOWN;
                continue;
            }
            let down = self.site.trace(point, at(self.world.min.z - 1.0), SLICE);
            // Curves stop only what comes from the front, so the ceiling is sought from the floor.
            let up = self.site.trace(down.end, at(roof), SLICE);
            let floor = down.end.z + SLICE.min.z - CROUCHING.min.z;
            let top = up.end.z + SLICE.max.z - CROUCHING.max.z;
            if top >= floor {
                spans.push(self.span(cell, floor, top, &down));
                at_most(spans.len() - first, MAX_STOREYS, "floors above one another")?;
            }
            (height, roof) = (down.end.z - 4.0, down.end.z - 2.0);
        }
        Ok(())
    }

    fn span(&self, cell: IVec2, floor: f32, top: f32, ground: &Trace) -> Span {
        let origin = grid::middle(cell).extend(floor);
        let feet = origin + Vec3::Z * (STANDING.min.z + 1.0);
        let filling = self.site.map.contents_at(feet);
        let marks = MARKS.iter().filter(|(brush, _)| filling.contains(*brush));
        let mut contents: AreaContents = marks.map(|&(_, mark)| mark).collect();
        let mut surface = feet.z;
        if filling.intersects(LIQUIDS) {
            surface = self.site.surface_below(origin.with_z(top + CROUCHING.max.z), feet.z, LIQUIDS);
        }
        let mut footing = match ground.normal.z {
            _ if surface > floor + 1.0 => Footing::Deep,
            _ if ground.fraction == 1.0 || ground.surface.contains(SurfaceFlags::SKY) => Footing::Void,
            LEAST_LEVEL.. => Footing::Firm,
            _ => Footing::Steep,
        };
        if footing != Footing::Deep {
            contents.remove(AreaContents::WATER);
        }
        for Hazard { volume, lethal } in self.site.among(&self.hazards) {
            // What lies under the trigger that ends a fall is out of reach.
            let ends_falls = *lethal && volume.bounds.max.z < self.lowest_landmark;
            if self.site.meets(volume, origin, if ends_falls { origin.with_z(top) } else { origin }, STANDING)
            {
                contents |= AreaContents::LAVA;
                surface = surface.max(volume.bounds.max.z.min(top));
                footing = if *lethal { Footing::Void } else { footing };
            }
        }
        if footing == Footing::Void {
            contents = AreaContents::LAVA;
        } else if let Some(mover) = self.mover_at(origin) {
            contents |= AreaContents::mover(u8::try_from(mover.model.index()).unwrap_or(0));
        }
        let terrain = Terrain { footing, low: top - floor < STATURE, contents, gate: None };
        Span { cell, floor, top, surface, terrain, next: [None; 4] }
    }

    /// The door that a player at `origin` is in, or the lift that it is on.
    fn mover_at(&self, origin: Vec3) -> Option<&Volume> {
        let player = STANDING.moved(origin - Vec3::Z);
        self.site.among(&self.movers).copied().find(|mover| mover.bounds.touches(&player))
    }
}

/// A slanted edge that is no higher than a step is walked over like one.
fn level_bevels(grid: &mut Grid) {
    let is_bevel = |&id: &SpanId| {
        let firm = |side| {
            let floors =
                grid.beside(id, side).map(|it| &grid[it]).filter(|it| it.terrain.footing == Footing::Firm);
            floors.map(|it| it.floor).find(|floor| (floor - grid[id].floor).abs() <= STEP)
        };
        grid[id].terrain.footing == Footing::Steep
            && (0..2).any(|side| firm(side).zip(firm(side + 2)).is_some_and(|(a, b)| (a - b).abs() <= STEP))
    };
    for id in grid.ids().filter(is_bevel).collect::<Vec<_>>() {
        grid[id].terrain.footing = Footing::Firm;
    }
}

/// Fills in [`Span::next`].
fn join(site: &Site, grid: &mut Grid) -> Result<(), SurveyError> {
    for id in grid.ids() {
        site.report(60..65, id as usize, grid.spans.len())?;
        for side in 0..2 {
            site.spend(grid.column(grid[id].cell + grid::SIDES[side]).len())?;
            let mut free = grid.beside(id, side).filter(|&other| grid[other].next[side + 2].is_none());
            let found = free.find(|&other| are_level(site, &grid[id], &grid[other]));
            drop(free);
            if let Some(other) = found {
                grid[id].next[side] = Some(other);
                grid[other].next[side + 2] = Some(id);
            }
        }
    }
    Ok(())
}

fn are_level(site: &Site, a: &Span, b: &Span) -> bool {
    let (lower, upper) = if a.floor < b.floor { (a, b) } else { (b, a) };
    let rise = upper.floor - lower.floor;
    match (lower.terrain.footing, upper.terrain.footing) {
        _ if !a.terrain.bears() || !b.terrain.bears() => false,
        _ if rise <= STEP => true,
        (Footing::Deep, Footing::Deep) => rise <= POOL_STEP,
        _ => {
            let climb = || site.stride(lower.origin(), grid::middle(upper.cell), CROUCHING);
            rise <= STEEPEST_STAIRS && climb().is_some_and(|end| (end.z - upper.floor).abs() < 2.0)
        }
    }
}

/// Marks the spans in which a player may touch each gate.
fn mark_gates(site: &Site, grid: &mut Grid) -> Result<(), SurveyError> {
    for (number, gate) in (0..).zip(&site.features.gates) {
        // A thin trigger on a wall may be a whole column away from the nearest that has room.
        for margin in [PITCH / 2.0, PITCH] {
            let margin = vec3(margin, margin, 0.0);
            let player = Bounds::new(STANDING.min - margin, STANDING.max + margin);
            let near = gate.volume.bounds.grown(player.max.x);
            let mut found = false;
            for cell in grid::between(grid::cell_of(near.min), grid::cell_of(near.max)) {
                site.spend(1 + grid.column(cell).len())?;
                for id in grid.column(cell) {
                    let (origin, terrain) = (grid[id].origin(), &mut grid[id].terrain);
                    if terrain.bears()
                        && terrain.gate.is_none()
                        && site.meets(&gate.volume, origin, origin, player)
                    {
                        (terrain.gate, found) = (Some(number), true);
                    }
                }
            }
            if found {
                break;
            }
        }
    }
    Ok(())
}
