//! Moves past columns that bear nobody: jumps, running drops, and squeezes through gaps that the grid misses.
//!
//! There are far more of these than any route needs. So the easiest are tried first, and one is tried only if
//! it would beat every route known by then.

use glam::{IVec2, Vec2, Vec3};
use harena_collision::Bounds;
use harena_navigation::WayKind;

use super::{Link, Network};
use crate::SurveyError;
use crate::flight::{Flight, JUMP_SPEED, Land, airtime, jump_height};
use crate::grid::{self, Footing, Grid, PITCH, STATURE, Span, SpanId};
use crate::regions::RegionId;
use crate::site::{STANDING, STEP};

/// The speeds that can be counted on at a brink, with a run at it and without.
const RUNNING: f32 = 316.0;
const STANDING_START: f32 = 200.0;
/// The most columns that a leap passes, and that a squeeze does.
const LONGEST_LEAP: i32 = 32;
const LONGEST_SQUEEZE: i32 = 3;
/// Routes are timed for this many seconds. A move to anywhere farther is worth having.
const HORIZON: f32 = 7.0;
/// How many places are tried for a move between two regions.
const TRIES: usize = 4;

/// Moves from one region to one other, the most promising first.
pub(super) struct Proposal {
    from: RegionId,
    leaps: Vec<Leap>,
}

#[derive(Clone, Copy)]
struct Leap {
    link: Link,
    /// How near it is to the limit of what can be done, from 0 to 1.
    strain: f32,
    velocity: Vec3,
}

/// The moves out of a region that the grid does not rule out, and that would save time.
pub(super) fn propose(
    land: Land,
    from: RegionId,
    network: &mut Network,
) -> Result<Vec<Proposal>, SurveyError> {
    let Land { site, grid, regions } = land;
    if regions[from].terrain.footing != Footing::Firm || regions[from].terrain.low || network.is_lift(from) {
        return Ok(Vec::new());
    }
    let mut leaps = Vec::new();
    for &id in &regions[from].spans {
        let is_edge = |side: usize| grid[id].next[side].is_none_or(|it| !grid[it].terrain.is_safe_ground());
        if (0..4).any(is_edge) {
            squeezes(land, id, &mut leaps)?;
        }
        if (0..4).any(|side| is_edge(side) && grid.beside(id, side).next().is_some()) {
            for step in
                grid::between(IVec2::splat(-2), IVec2::splat(2)).filter(|it| it.abs().max_element() == 2)
            {
                look_across(land, &grid[id], step.as_vec2().normalize(), &mut leaps)?;
            }
        }
    }
    leaps.retain(|leap| leap.link.to != from && !network.is_lift(leap.link.to));
    if !leaps.is_empty() {
        network.time_from(land, from, HORIZON)?;
        leaps.retain(|leap| saves_time(network, from, &leap.link));
        // Nearly all that look like squeezes are thin walls.
        leaps.retain(|Leap { link, .. }| {
            link.kind != WayKind::Walk || site.is_clear(link.start, link.end, Bounds::POINT)
        });
    }
    // A failed squeeze must not stand in the way of a jump to the same place.
    let group = |leap: &Leap| (leap.link.to, leap.link.kind.number());
    leaps.sort_by(|a, b| group(a).cmp(&group(b)).then(a.strain.total_cmp(&b.strain)));
    let groups = leaps.chunk_by(|a, b| group(a) == group(b));
    Ok(groups.map(|leaps| Proposal { from, leaps: shortlist(leaps) }).collect())
}

/// Tries the proposals, and adds those that work and are still needed.
pub(super) fn try_all(land: Land, mut all: Vec<Proposal>, network: &mut Network) -> Result<(), SurveyError> {
    all.sort_by(|a, b| a.leaps[0].strain.total_cmp(&b.leaps[0].strain));
    for Proposal { from, leaps } in all {
        network.time_from(land, from, worth_beating(network, from, &leaps[0].link).min(HORIZON))?;
        if network.time_to(leaps[0].link.to).is_infinite()
            && let Some(link) = leaps.iter().find_map(|leap| attempt(land, leap))
        {
            network.add(from, link)?;
        }
    }
    land.site.spend(0)
}

/// A route that takes longer than this makes a link worth its risk.
fn worth_beating(network: &Network, from: RegionId, link: &Link) -> f32 {
    network.time_by(from, link) * 1.2 + 0.6
}

fn saves_time(network: &Network, from: RegionId, link: &Link) -> bool {
    network.time_to(link.to) > worth_beating(network, from, link)
}

/// The middle one of the easiest, and then a spread of the rest. `leaps` are in order of strain.
fn shortlist(leaps: &[Leap]) -> Vec<Leap> {
    let easiest = &leaps[..leaps.partition_point(|leap| leap.strain <= leaps[0].strain + 0.02)];
    let mean = easiest.iter().map(|leap| leap.link.start).sum::<Vec3>() / easiest.len() as f32;
    let middle = grid::least_by(easiest.iter(), |leap| leap.link.start.distance_squared(mean));
    middle.into_iter().chain(leaps.iter().step_by(leaps.len().div_ceil(TRIES))).copied().collect()
}

/// Notes the floors that lie in one direction from a brink, and near enough to be reached.
fn look_across(land: Land, brink: &Span, heading: Vec2, leaps: &mut Vec<Leap>) -> Result<(), SurveyError> {
    let Land { site, grid, regions } = land;
    let (start, gravity) = (brink.origin(), site.features.gravity);
    let along = |columns: i32| grid::cell_of(start + (heading * PITCH * columns as f32).extend(0.0));
    let has_run = [-1, -2].into_iter().all(|back| level_ground(grid, along(back), brink.floor).is_some());
    let speed = if has_run { RUNNING } else { STANDING_START };
    let highest = brink.floor + jump_height(gravity) - 4.0;
    let mut last = None;
    for columns in 1..=LONGEST_LEAP {
        site.spend(2)?;
        let Some(id) = grid.below(along(columns), highest).filter(|&id| grid[id].top >= brink.floor) else {
            break;
        };
        let span = &grid[id];
        let is_refuge = span.terrain.bears() && !span.terrain.hurts() && !span.terrain.low;
        let is_in_the_way = is_refuge && span.terrain.gate.is_none() && span.floor >= brink.floor - STEP;
        if columns > 1
            && is_refuge
            && let Some(to) = regions.of(id).filter(|&region| last != Some(region))
        {
            // Aim a little way in, to allow for falling short.
            let inside =
                level_ground(grid, along(columns + 1), span.floor).filter(|&it| regions.of(it) == Some(to));
            let target = &grid[inside.unwrap_or(id)];
            let end = if span.terrain.footing == Footing::Deep {
                span.at(span.swimming_top())
            } else {
                target.origin()
            };
            // Each brink is up to a column nearer than the span that stands for it.
            let gap = grid::middle(span.cell).distance(start.truncate()) - PITCH;
            leaps.extend(leap(to, start, end, gap / speed, gravity));
            last = Some(to);
        }
        if is_in_the_way {
            break;
        }
    }
    Ok(())
}

fn level_ground(grid: &Grid, cell: IVec2, height: f32) -> Option<SpanId> {
    grid.below(cell, height + STEP)
        .filter(|&id| grid[id].terrain.is_safe_ground() && grid[id].floor > height - 2.0 * STEP)
}

/// A run off the edge if that gives the `needed` seconds in the air, and else a jump if that does.
fn leap(to: RegionId, start: Vec3, end: Vec3, needed: f32, gravity: f32) -> Option<Leap> {
    [(WayKind::Ledge, 0.0, 0.7, 0.5), (WayKind::Jump, JUMP_SPEED, 1.05, 1.2)].into_iter().find_map(
        |(kind, lift, limit, effort)| {
            let flight = airtime(lift, end.z - start.z, gravity)?;
            let strain = needed / flight;
            let velocity = ((end - start).truncate() / flight).clamp_length_max(RUNNING).extend(lift);
            let link = Link { to, start, end, seconds: effort + flight + 2.0 * strain.powi(4), kind };
            (strain <= limit).then_some(Leap { link, strain, velocity })
        },
    )
}

/// Notes the floors close to a span that it may be possible to walk to after all.
fn squeezes(land: Land, id: SpanId, leaps: &mut Vec<Leap>) -> Result<(), SurveyError> {
    let Land { site, grid, regions } = land;
    let span = &grid[id];
    for cell in grid::between(span.cell - LONGEST_SQUEEZE, span.cell + LONGEST_SQUEEZE) {
        site.spend(1)?;
        let other = level_ground(grid, cell, span.floor).filter(|&it| span.headroom(&grid[it]) >= STATURE);
        if let Some((other, to)) = other.and_then(|it| Some((it, regions.of(it)?))) {
            let (start, end) = (span.origin(), grid[other].origin());
            let link = Link { to, start, end, seconds: 0.4, kind: WayKind::Walk };
            let strain = start.distance(end) / 1000.0;
            leaps.extend((regions.of(id) != Some(to)).then_some(Leap { link, strain, velocity: Vec3::ZERO }));
        }
    }
    Ok(())
}

fn attempt(land: Land, &Leap { link, velocity, .. }: &Leap) -> Option<Link> {
    let Link { start, end, .. } = link;
    if link.kind == WayKind::Walk {
        let across = (end - start).truncate().normalize_or_zero().perp().extend(0.0);
        return [0.0, 4.0, -4.0, 8.0, -8.0].into_iter().find_map(|shift| {
            let (start, goal) = (start + across * shift, end + across * shift);
            let end = land.site.stride(start, goal.truncate(), STANDING)?;
            let is_harmless = |share| {
                let point = start.lerp(end, share);
                let below = land.grid.below(grid::cell_of(point), point.z + STEP).map(|id| &land.grid[id]);
                below.is_none_or(|it| it.top < point.z || !it.terrain.hurts() && it.terrain.gate.is_none())
            };
            ((end.z - goal.z).abs() <= STEP && [0.33, 0.67].into_iter().all(is_harmless)).then_some(Link {
                start,
                end,
                ..link
            })
        });
    }
    let beyond = |distance| start.truncate() + velocity.truncate().normalize_or_zero() * distance;
    let brink =
        [14.0, 7.0].into_iter().find_map(|it| land.site.stride(start, beyond(it), STANDING)).unwrap_or(start);
    // A runner is past the brink by the time that it begins to fall.
    let run_on =
        if link.kind == WayKind::Ledge { velocity.normalize_or_zero() * PITCH / 2.0 } else { Vec3::ZERO };
    let origin = land.site.trace(brink, brink + run_on, STANDING).end;
    let landing = Flight { aim: Some(end), ..Flight::new(origin, velocity) }.fly(land)?;
    let is_there = landing.region == link.to || landing.origin.distance(end) <= 1.5 * PITCH;
    is_there.then(|| Link {
        to: link.to,
        end,
        ..Link::flown(link.kind, start, landing, link.seconds - landing.seconds)
    })
}
