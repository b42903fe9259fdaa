//! Moves to the next column: walking, swimming, climbing out, hopping up and stepping off.

use glam::Vec3;
use harena_navigation::WayKind;

use super::{Link, Network};
use crate::SurveyError;
use crate::flight::{Flight, Land, jump_height};
use crate::grid::{Footing, SIDES, STATURE, Span, SpanId};
use crate::regions::RegionId;
use crate::site::{STANDING, STEP};

/// A border gets a way for each stretch of this many columns.
const STRETCH: usize = 14;
/// The most that a bank may stand above the water for a swimmer to get out.
const HIGHEST_BANK: f32 = 18.0;
/// The speed at which a player is taken to step off a ledge.
const STEPPING_OFF: f32 = 100.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Move {
    Walk,
    Crouch,
    Swim,
    ClimbOut,
    Hop,
    StepOff { side: usize },
}

/// A move between two spans. Those along one border sort next to each other, and in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    border: (Move, Option<RegionId>),
    cell: [i32; 2],
    from: SpanId,
    to: SpanId,
}

/// Adds the ways over the borders of a region.
pub(super) fn cross(land: Land, region: RegionId, network: &mut Network) -> Result<(), SurveyError> {
    let Land { site, grid, regions } = land;
    if regions[region].terrain.gate.is_some() {
        return Ok(());
    }
    let mut crossings = Vec::new();
    for &from in &regions[region].spans {
        for (side, step) in SIDES.into_iter().enumerate() {
            site.spend(grid.column(grid[from].cell + step).len())?;
            for to in grid.beside(from, side).filter(|&to| regions.of(to) != Some(region)) {
                let is_level = grid[from].next[side] == Some(to);
                let kind = classify(&grid[from], &grid[to], is_level, side, site.features.gravity);
                let cell = grid[from].cell.to_array();
                crossings.extend(kind.map(|kind| Crossing {
                    border: (kind, regions.of(to)),
                    cell,
                    from,
                    to,
                }));
            }
        }
    }
    crossings.sort_unstable();
    for border in crossings.chunk_by(|a, b| a.border == b.border) {
        for stretch in border.chunks(border.len().div_ceil(border.len().div_ceil(STRETCH))) {
            let mut tries = [2, 1, 3].map(|quarters| stretch[stretch.len() * quarters / 4]).into_iter();
            let link = tries.find_map(|crossing| link(land, crossing));
            // Whoever steps off onto a lift that has risen would keep it there.
            if let Some(link) = link.filter(|link| link.kind != WayKind::Ledge || !network.is_lift(link.to)) {
                network.add(region, link)?;
            }
        }
    }
    Ok(())
}

fn classify(from: &Span, to: &Span, is_level: bool, side: usize, gravity: f32) -> Option<Move> {
    let (rise, upright) = (to.floor - from.floor, from.headroom(to) >= STATURE);
    // At the top of a jump a player can still step up, with a little to spare.
    let highest_hop = jump_height(gravity) + STEP - 6.0;
    match (from.terrain.footing, to.terrain.footing) {
        (Footing::Deep, Footing::Deep) if upright => (to.floor < from.surface).then_some(Move::Swim),
        _ if is_level => Some(if upright { Move::Walk } else { Move::Crouch }),
        _ if !upright => None,
        (Footing::Deep, Footing::Firm) if rise > 0.0 => {
            (to.floor + STANDING.min.z <= from.surface + HIGHEST_BANK).then_some(Move::ClimbOut)
        }
        (Footing::Firm, Footing::Firm) if rise > 0.0 => (rise <= highest_hop).then_some(Move::Hop),
        (Footing::Firm, _) if rise < STEP => Some(Move::StepOff { side }),
        _ => None,
    }
}

fn link(land: Land, Crossing { border: (kind, region), from, to, .. }: Crossing) -> Option<Link> {
    let (from, to) = (&land.grid[from], &land.grid[to]);
    let (start, end) = (from.origin(), to.origin());
    let (kind, start, end, seconds) = match kind {
        Move::Walk => (WayKind::Walk, start, end, 0.05),
        Move::Crouch => (WayKind::Crouch, start, end, if from.terrain.low { 0.2 } else { 1.5 }),
        Move::Hop if end.z - start.z > jump_height(land.site.features.gravity) => {
            (WayKind::BarrierJump, start, end, 2.0)
        }
        Move::Hop => (WayKind::BarrierJump, start, end, 0.9),
        Move::ClimbOut => (WayKind::WaterJump, from.at(from.swimming_top()), end, 2.0),
        Move::Swim => {
            // Near the surface there is air, and in a tunnel the most room is in the middle.
            let (lowest, highest) = (from.floor.max(to.floor), from.swimming_top().min(to.swimming_top()));
            let is_open = from.top.min(to.top) - STATURE > from.surface;
            let height = if is_open { highest } else { highest.midpoint(lowest) }.max(lowest);
            (WayKind::Swim, from.at(height), to.at(height), 0.15)
        }
        Move::StepOff { side } => {
            let velocity = SIDES[side].as_vec2().extend(0.0) * STEPPING_OFF;
            let landing = Flight::new(to.at(from.floor.max(to.floor)) + Vec3::Z * 0.1, velocity).fly(land)?;
            return Some(Link::flown(WayKind::Ledge, start, landing, 0.4));
        }
    };
    Some(Link { to: region?, start, end, seconds, kind })
}
