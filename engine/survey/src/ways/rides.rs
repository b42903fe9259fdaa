//! Where lifts and bobbing platforms are boarded and left.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use harena_collision::Bounds;
use harena_navigation::{Axis, WayKind};

use super::{Link, Network};
use crate::SurveyError;
use crate::features::Ride;
use crate::flight::Land;
use crate::grid;
use crate::regions::RegionId;
use crate::site::{STANDING, STEP};

/// How far from a platform's edge a player waits or gets off: clear of it, and within an easy jump.
const CLEARANCE: RangeInclusive<f32> = 24.0..=112.0;
/// How far a player may drop onto a platform or off it, and how far jump up.
const DROP: f32 = 80.0;
const HOP: f32 = 36.0;
/// How many places are used at each end.
const MAX_STOPS: usize = 3;

/// Adds the ways that use a platform.
pub(super) fn board(land: Land, ride: &Ride, network: &mut Network) -> Result<(), SurveyError> {
    let Ok(model) = u16::try_from(ride.volume.model.index()) else { return Ok(()) };
    let ends = [ride.volume.bounds, ride.volume.bounds.moved(ride.travel)];
    let journeys = if ride.is_lift { &[ends][..] } else { &[ends, [ends[1], ends[0]]] };
    for &[first, last] in journeys {
        let (kind, wait) = if ride.is_lift {
            (WayKind::Lift { model, height: ride.travel.z }, 1.0)
        } else {
            let index = ride.travel.max_position();
            let (board, leave) = (first.center()[index], last.center()[index]);
            (
                WayKind::Bobber { model, axis: [Axis::X, Axis::Y, Axis::Z][index], board, leave },
                2.0 + ride.seconds,
            )
        };
        let exits = stops(land, last, -DROP..=HOP)?;
        for (from, start) in stops(land, first, -HOP..=DROP)? {
            for &(to, end) in exits.iter().filter(|(_, end)| !ride.is_lift || end.z > start.z + STEP) {
                network.add(from, Link { to, start, end, seconds: wait + ride.seconds, kind })?;
            }
        }
    }
    Ok(())
}

/// The best places around a platform, in different regions, that are within `heights` of its top.
fn stops(
    land: Land,
    deck: Bounds,
    heights: RangeInclusive<f32>,
) -> Result<Vec<(RegionId, Vec3)>, SurveyError> {
    let Land { site, grid, regions } = land;
    let (near, aboard) =
        (deck.grown(*CLEARANCE.end()), deck.center().with_z(deck.max.z - STANDING.min.z + 0.25));
    let mut places = Vec::new();
    for cell in grid::between(grid::cell_of(near.min), grid::cell_of(near.max)) {
        site.spend(1 + grid.column(cell).len())?;
        let point = grid::middle(cell);
        let gap = (deck.min.truncate() - point).max(point - deck.max.truncate()).max(Vec2::ZERO).length();
        for id in grid.column(cell).filter(|_| CLEARANCE.contains(&gap)) {
            let (span, rise) = (&grid[id], grid[id].floor - aboard.z);
            if span.terrain.is_safe_ground() && !span.terrain.low && heights.contains(&rise) {
                let trouble =
                    4.0 * gap + point.distance(aboard.truncate()) + 4.0 * (rise.abs() - STEP).max(0.0);
                places.extend(regions.of(id).map(|region| (trouble, region, span.origin())));
            }
        }
    }
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut stops: Vec<(RegionId, Vec3)> = Vec::new();
    for (_, region, origin) in places {
        let level = origin.z.max(aboard.z) + 1.0;
        if stops.len() < MAX_STOPS
            && stops.iter().all(|stop| stop.0 != region && stop.1.distance(origin) > 96.0)
            && site.is_clear(origin, origin.with_z(level), STANDING)
            && [0.0, STEP]
                .iter()
                .any(|up| site.is_clear(origin.with_z(level + up), aboard.with_z(level + up), STANDING))
        {
            stops.push((region, origin));
        }
    }
    Ok(stops)
}
