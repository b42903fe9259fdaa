//! The spans of a map, by column.
//!
//! Columns are nearer together than a player is wide. So the boxes in two neighbouring columns overlap, and
//! if both fit at some height, so does every box between them. That is why most steps need no trace.

use std::ops::{Index, IndexMut, Range};

use glam::{IVec2, Vec2, Vec3, ivec2};
use harena_collision::Bounds;
use harena_navigation::AreaContents;

use crate::site::{CROUCHING, STANDING};

/// The distance between columns.
pub(crate) const PITCH: f32 = 16.0;
/// The columns along the side of a tile, which is scanned as a whole or not at all.
pub(crate) const TILE: i32 = 32;
/// The steps to a column's neighbours. Opposite ones are two apart.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
pub(crate) const CORNERS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];
/// The room that standing up takes.
pub(crate) const STATURE: f32 = STANDING.max.z - CROUCHING.max.z;

pub(crate) type SpanId = u32;

/// A stretch of a column in which a crouching player fits. Heights are those of the player's origin.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Span {
    pub cell: IVec2,
    pub floor: f32,
    pub top: f32,
    /// The height of the liquid or the hazard at its bottom; below the floor if there is none.
    pub surface: f32,
    pub terrain: Terrain,
    /// On each side, the span that can be reached and left again with no more than steps.
    pub next: [Option<SpanId>; 4],
}

/// What the bottom of a span is like. All spans of a region have the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Terrain {
    pub footing: Footing,
    /// There is no room to stand up.
    pub low: bool,
    pub contents: AreaContents,
    /// The gate that a player here touches, or nearly.
    pub gate: Option<u16>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Footing {
    Firm,
    /// Deep enough to swim in.
    Deep,
    /// Too steep to stand on.
    Steep,
    /// Whoever gets there dies.
    Void,
}

impl Terrain {
    /// Whether a player can stay there.
    pub fn bears(self) -> bool {
        matches!(self.footing, Footing::Firm | Footing::Deep)
    }

    pub fn hurts(self) -> bool {
        self.contents.intersects(AreaContents::LAVA | AreaContents::SLIME)
    }

    /// Whether it is a floor on which nothing happens to a player.
    pub fn is_safe_ground(self) -> bool {
        self.footing == Footing::Firm && !self.hurts() && self.gate.is_none()
    }
}

impl Span {
    /// Where a player stands.
    pub fn origin(&self) -> Vec3 {
        self.at(self.floor)
    }

    pub fn at(&self, height: f32) -> Vec3 {
        middle(self.cell).extend(height)
    }

    /// The highest that a player swims, just under the surface or the ceiling.
    pub fn swimming_top(&self) -> f32 {
        (self.surface - 12.0).min(self.top - STATURE).max(self.floor)
    }

    /// How much higher a crouching player could be while passing between two spans; negative if none can.
    pub fn headroom(&self, other: &Self) -> f32 {
        self.top.min(other.top) - self.floor.max(other.floor)
    }
}

pub(crate) struct Grid {
    /// The lowest tile, and how many there are each way.
    first: IVec2,
    size: IVec2,
    /// For each place, the number of the tile that has been scanned there.
    numbers: Vec<Option<u32>>,
    /// In the order of their numbers.
    pub tiles: Vec<IVec2>,
    /// Where each column of each tile starts among the spans, and last where they end.
    starts: Vec<SpanId>,
    /// Those of a column run from the highest to the lowest.
    pub spans: Vec<Span>,
}

impl Grid {
    /// An empty grid with room for every tile that `bounds` reaches.
    pub fn new(bounds: Bounds) -> Self {
        let [first, last] = [bounds.min, bounds.max].map(|corner| tile_of(cell_of(corner)));
        let size = (last - first + 1).max(IVec2::ZERO);
        let numbers = vec![None; size.element_product() as usize];
        Self { first, size, numbers, tiles: Vec::new(), starts: vec![0], spans: Vec::new() }
    }

    /// Makes `tile` the next to be filled after those already enlisted, unless it is outside or among them.
    pub fn enlist(&mut self, tile: IVec2) {
        if let Some(place) = self.place(tile).filter(|&place| self.numbers[place].is_none()) {
            self.numbers[place] = Some(self.tiles.len() as u32);
            self.tiles.push(tile);
        }
    }

    /// Ends the column whose spans have just been pushed. Columns come in the order of [`cells`].
    pub fn end_column(&mut self) {
        self.starts.push(self.spans.len() as SpanId);
    }

    pub fn ids(&self) -> Range<SpanId> {
        0..self.spans.len() as SpanId
    }

    pub fn column(&self, cell: IVec2) -> Range<SpanId> {
        let Some(number) = self.place(tile_of(cell)).and_then(|place| self.numbers[place]) else {
            return 0..0;
        };
        let within = cell & (TILE - 1);
        let index = (number as i32 * TILE + within.y) * TILE + within.x;
        self.starts[index as usize]..self.starts[index as usize + 1]
    }

    /// The spans beside one that a player could pass to or from, at some height.
    pub fn beside(&self, id: SpanId, side: usize) -> impl Iterator<Item = SpanId> {
        let span = &self[id];
        self.column(span.cell + SIDES[side]).filter(|&other| span.headroom(&self[other]) >= 0.0)
    }

    /// The highest span of a column whose floor is no higher than `height`.
    pub fn below(&self, cell: IVec2, height: f32) -> Option<SpanId> {
        self.column(cell).find(|&id| self[id].floor <= height)
    }

    /// The nearest span that bears a player who stands at `origin`, if any is within a column or so.
    pub fn underfoot(&self, origin: Vec3) -> Option<SpanId> {
        let cells = [IVec2::ZERO].into_iter().chain(SIDES).chain(CORNERS).map(|step| cell_of(origin) + step);
        let spans = cells.flat_map(|cell| self.column(cell));
        let level = spans.filter(|&id| self[id].terrain.bears() && (self[id].floor - origin.z).abs() <= 20.0);
        least_by(level, |&id| self[id].origin().distance_squared(origin))
    }

    fn place(&self, tile: IVec2) -> Option<usize> {
        let offset = tile - self.first;
        (offset.cmpge(IVec2::ZERO) & offset.cmplt(self.size))
            .all()
            .then(|| (offset.y * self.size.x + offset.x) as usize)
    }
}

impl Index<SpanId> for Grid {
    type Output = Span;

    fn index(&self, id: SpanId) -> &Span {
        &self.spans[id as usize]
    }
}

impl IndexMut<SpanId> for Grid {
    fn index_mut(&mut self, id: SpanId) -> &mut Span {
        &mut self.spans[id as usize]
    }
}

/// The column nearest to `point`.
pub(crate) fn cell_of(point: Vec3) -> IVec2 {
    const FARTHEST: f32 = (1 << 15) as f32;
    // Truncating a positive number rounds it down, far faster than `floor` on processors that lack it.
    (point.truncate() / PITCH + FARTHEST + 0.5).clamp(Vec2::ZERO, Vec2::splat(2.0 * FARTHEST)).as_ivec2()
        - FARTHEST as i32
}

pub(crate) fn middle(cell: IVec2) -> Vec2 {
    cell.as_vec2() * PITCH
}

pub(crate) fn tile_of(cell: IVec2) -> IVec2 {
    cell >> TILE.ilog2()
}

/// The columns of a tile, row by row.
pub(crate) fn cells(tile: IVec2) -> impl Iterator<Item = IVec2> {
    between(tile * TILE, tile * TILE + (TILE - 1))
}

/// A rectangle with both its corners, row by row.
pub(crate) fn between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| ivec2(x, y)))
}

/// The space of a tile at every height, and as far around it as a player in it reaches.
pub(crate) fn surroundings(tile: IVec2) -> Bounds {
    let [min, max] = [tile, tile + 1].map(|corner| middle(corner * TILE));
    Bounds::new(min.extend(f32::MIN), max.extend(f32::MAX)).grown(3.0 * PITCH)
}

/// The first of the items with the least measure.
pub(crate) fn least_by<T>(items: impl Iterator<Item = T>, measure: impl Fn(&T) -> f32) -> Option<T> {
    items.map(|item| (measure(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
