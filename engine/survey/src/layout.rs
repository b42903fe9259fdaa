//! Shares out the space of a map among areas, and writes the result down.
//!
//! Each kept region becomes an area, which holds the air above its floor. It also reaches a column past its
//! edge, since a player can stand between the last column that bears one and the first that does not. What is
//! left, over slopes, pits and floors that nobody gets to, goes to a few large areas that have no ways.

use std::collections::HashMap;

use glam::{IVec2, Vec3};
use harena_collision::Bounds;
use harena_navigation::{
    Area, AreaContents, AreaFlags, AreaId, Centis, Draft, MAX_AREAS, MAX_WAYS, Presence, Travel, Way,
};

use crate::features::Effect;
use crate::grid::{self, CORNERS, Footing, Grid, SIDES, Span, SpanId};
use crate::regions::{Region, Regions};
use crate::site::{STANDING, STEP, Site};
use crate::tree::{self, Block};
use crate::ways::Network;
use crate::{SurveyError, at_most};

const MAX_BLOCKS: usize = 1 << 22;
/// How far an area reaches below the origin of a player who stands in it. Items lie 9 units lower.
const DEPTH: f32 = 18.0;
/// How far above a liquid or a hazard a player is clear of it.
const CLEAR_OF_LIQUID: f32 = 28.0;
/// How far above a pad a player is taken to have been thrown by it, and not to be flying over it.
const CLEAR_OF_GATE: f32 = 128.0;

pub(crate) fn lay_out(
    site: &Site,
    grid: &Grid,
    regions: &Regions,
    network: &Network,
) -> Result<Draft, SurveyError> {
    let mut areas = Vec::new();
    let mut ids = vec![None; regions.all.len()];
    for region in regions.ids().filter(|&region| network.is_kept(region)) {
        at_most(areas.len() + 1, MAX_AREAS, "areas")?;
        ids[region as usize] = Some(AreaId::from_index(areas.len()));
        areas.push(area(site, &regions[region]));
    }
    if !areas.iter().any(|area| area.flags.intersects(AreaFlags::GROUNDED | AreaFlags::LIQUID)) {
        return Err(SurveyError::NoFloor);
    }
    let links = regions.ids().flat_map(|region| network.exits(region).iter().map(move |link| (region, link)));
    let ways = links.filter_map(|(region, link)| {
        let (from, to) = (ids[region as usize]?, ids[link.to as usize]?);
        let time = Centis((link.seconds * 100.0).clamp(1.0, 6000.0) as u32);
        Some(Way {
            from,
            to,
            start: link.start,
            end: link.end,
            time,
            kind: link.kind,
            teams: Travel::empty(),
        })
    });
    let ways: Vec<_> = ways.take(MAX_WAYS + 1).collect();
    at_most(ways.len(), MAX_WAYS, "ways")?;

    let mut layout = Layout { site, grid, regions, ids, areas, wastes: HashMap::new(), blocks: Vec::new() };
    for (done, &tile) in grid.tiles.iter().enumerate() {
        site.report(90..95, done, grid.tiles.len())?;
        layout.share_tile(tile)?;
    }
    let Layout { mut areas, blocks, .. } = layout;
    for block in &blocks {
        let area = &mut areas[block.area.index()];
        area.bounds = area.bounds.union(block.bounds());
    }
    Ok(Draft { nodes: tree::build(site, blocks, areas.len())?, areas, ways })
}

fn area(site: &Site, &Region { terrain, center, .. }: &Region) -> Area {
    let gate = terrain.gate.map(|gate| match site.features.gates[usize::from(gate)].effect {
        Effect::Teleport { .. } => AreaContents::TELEPORTER,
        Effect::Push(_) => AreaContents::JUMP_PAD,
    });
    Area {
        bounds: Bounds::POINT.moved(center),
        center,
        presence: if terrain.low { Presence::CROUCH } else { Presence::STAND | Presence::CROUCH },
        flags: match terrain.footing {
            Footing::Firm => AreaFlags::GROUNDED,
            Footing::Deep => AreaFlags::GROUNDED | AreaFlags::LIQUID,
            Footing::Steep | Footing::Void => AreaFlags::empty(),
        },
        contents: terrain.contents | gate.unwrap_or(AreaContents::empty()),
    }
}

/// A part of a column that begins at a floor, and ends where the next begins or at `top`.
#[derive(Clone, Copy)]
struct Layer {
    floor: f32,
    top: f32,
    /// From this height on, its space is just air.
    clear: f32,
    area: AreaId,
    /// The floor is that of a region in this very column, and not just beside it.
    is_floored: bool,
}

struct Layout<'a> {
    site: &'a Site<'a>,
    grid: &'a Grid,
    regions: &'a Regions,
    /// The area of each region that is kept.
    ids: Vec<Option<AreaId>>,
    areas: Vec<Area>,
    /// The areas without ways, by where they are and what fills them.
    wastes: HashMap<(IVec2, u32), AreaId>,
    blocks: Vec<Block>,
}

impl Layout<'_> {
    fn share_tile(&mut self, tile: IVec2) -> Result<(), SurveyError> {
        let gates = self.site.features.gates.iter().zip(&self.regions.all).zip(&self.ids);
        let hanging =
            gates.filter(|((_, region), _)| region.spans.is_empty()).filter_map(|((gate, _), &area)| {
                let Bounds { min, max } = gate.volume.bounds;
                Some((Bounds::new(min - STANDING.max, max - STANDING.min), area?))
            });
        let hanging: Vec<_> =
            hanging.filter(|(bounds, _)| bounds.touches(&grid::surroundings(tile))).collect();

        let (mut layers, mut column) = (Vec::new(), Vec::new());
        // The blocks that end at the last column, and may be drawn out over this one.
        let mut open: Vec<Block> = Vec::new();
        for cell in grid::cells(tile) {
            self.layers(cell, &mut layers)?;
            self.site.spend(10 + layers.len().pow(2) + hanging.len() * layers.len())?;
            stack(cell, &layers, &mut column);
            for &(bounds, area) in &hanging {
                if bounds.touches(&Bounds::POINT.moved(grid::middle(cell).extend(bounds.min.z))) {
                    overlay(&mut column, Block::new(cell, bounds.min.z, bounds.max.z, area));
                }
            }
            for block in open.drain(..) {
                match column.iter_mut().find(|next| block.leads_into(next)) {
                    Some(next) => next.min = block.min,
                    None => self.blocks.push(block),
                }
            }
            std::mem::swap(&mut open, &mut column);
        }
        self.blocks.extend(open);
        at_most(self.blocks.len(), MAX_BLOCKS, "pieces of space")
    }

    /// Lists the layers of a column, from the lowest up. Of those at one height, the first to be added stays.
    fn layers(&mut self, cell: IVec2, layers: &mut Vec<Layer>) -> Result<(), SurveyError> {
        let grid = self.grid;
        let add = |layers: &mut Vec<Layer>, layer: Layer| match layers
            .iter_mut()
            .find(|other| (other.floor - layer.floor).abs() <= STEP)
        {
            Some(other) => other.top = other.top.max(layer.top),
            None => layers.push(layer),
        };
        layers.clear();
        layers.extend(grid.column(cell).filter_map(|id| self.layer(id)));
        let pools = || grid.column(cell).map(|id| &grid[id]).filter(|it| it.terrain.footing == Footing::Deep);
        for id in SIDES.into_iter().chain(CORNERS).flat_map(|step| grid.column(cell + step)) {
            let Some(mut layer) = self.layer(id) else { continue };
            // A swimmer beside a shelf or a bank is not on it yet.
            match pools().find(|pool| (pool.floor..pool.surface + 2.0 * DEPTH).contains(&layer.floor)) {
                Some(_) if grid[id].terrain.footing == Footing::Deep => continue,
                Some(pool) => layer.floor = layer.floor.max(pool.surface + DEPTH),
                None => {}
            }
            add(layers, Layer { is_floored: false, ..layer });
        }
        for id in grid.column(cell) {
            if self.layer(id).is_none() {
                let span @ &Span { floor, top, terrain, .. } = &grid[id];
                let filling = AreaContents::LAVA | AreaContents::SLIME | AreaContents::WATER;
                let area = self.waste(span.at(floor), terrain.contents & filling)?;
                add(layers, Layer { floor, top, clear: self.clear_of(span), area, is_floored: false });
            }
        }
        layers.sort_by(|a, b| a.floor.total_cmp(&b.floor));

        let (mut top, mut air) = (f32::MIN, Vec::new());
        for index in 0..layers.len() {
            top = top.max(layers[index].top);
            let next = layers.get(index + 1);
            let (floor, limit) =
                (layers[index].clear + DEPTH, next.map_or(top, |it| top.min(it.floor - DEPTH)));
            if floor < limit {
                let area = self.waste(grid::middle(cell).extend(floor), AreaContents::empty())?;
                air.push(Layer { floor, top, clear: f32::MAX, area, is_floored: false });
            }
        }
        layers.extend(air);
        layers.sort_by(|a, b| a.floor.total_cmp(&b.floor));
        Ok(())
    }

    fn layer(&self, id: SpanId) -> Option<Layer> {
        let (span, area) = (&self.grid[id], self.ids[self.regions.of(id)? as usize]?);
        Some(Layer { floor: span.floor, top: span.top, clear: self.clear_of(span), area, is_floored: true })
    }

    /// The height at which a player is clear of whatever is special about a span.
    fn clear_of(&self, span: &Span) -> f32 {
        match span.terrain.gate.map(|gate| &self.site.features.gates[usize::from(gate)]) {
            Some(gate) => gate.volume.bounds.max.z.max(span.floor).max(span.surface) + CLEAR_OF_GATE,
            None if span.terrain.hurts() || span.terrain.footing == Footing::Deep => {
                span.surface.max(span.floor) + CLEAR_OF_LIQUID
            }
            None => f32::MAX,
        }
    }

    fn waste(&mut self, center: Vec3, contents: AreaContents) -> Result<AreaId, SurveyError> {
        let key = (grid::tile_of(grid::cell_of(center)) >> 1, contents.bits());
        if let Some(&area) = self.wastes.get(&key) {
            return Ok(area);
        }
        at_most(self.areas.len() + 1, MAX_AREAS, "areas")?;
        let area = AreaId::from_index(self.areas.len());
        let (presence, flags) = (Presence::STAND | Presence::CROUCH, AreaFlags::empty());
        self.areas.push(Area { bounds: Bounds::POINT.moved(center), center, presence, flags, contents });
        self.wastes.insert(key, area);
        Ok(area)
    }
}

/// Turns the layers of a column into blocks that do not overlap.
fn stack(cell: IVec2, layers: &[Layer], blocks: &mut Vec<Block>) {
    let mut top = f32::MIN;
    for (index, layer) in layers.iter().enumerate() {
        let bottom = |index: usize| {
            let halfway =
                index.checked_sub(1).map_or(f32::MIN, |it| layers[it].floor.midpoint(layers[index].floor));
            halfway.max(layers[index].floor - DEPTH)
        };
        top = top.max(layer.top).max(layer.floor + DEPTH);
        let end = if index + 1 < layers.len() { top.min(bottom(index + 1)) } else { top };
        let block =
            Block { is_floored: layer.is_floored, ..Block::new(cell, bottom(index), end, layer.area) };
        match blocks.last_mut() {
            Some(last) if last.area == block.area && last.max.z == block.min.z => last.max.z = block.max.z,
            _ if block.min.z < block.max.z => blocks.push(block),
            _ => {}
        }
    }
}

/// Gives `cover` whatever it overlaps of the blocks of its column.
fn overlay(blocks: &mut Vec<Block>, cover: Block) {
    for block in std::mem::take(blocks) {
        let (below, rest) = block.cut(2, cover.min.z);
        let (within, above) = rest.map_or((None, None), |rest| rest.cut(2, cover.max.z));
        blocks
            .extend([below, within.map(|it| Block { area: cover.area, ..it }), above].into_iter().flatten());
    }
}
