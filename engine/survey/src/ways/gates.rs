//! Where teleporters and jump pads lead.

use glam::Vec3;
use harena_navigation::WayKind;

use super::{Link, Network};
use crate::SurveyError;
use crate::features::Effect;
use crate::flight::{Flight, Land, Landing, RUN_SPEED, STEERING, airtime};
use crate::grid::{self, PITCH};
use crate::regions::RegionId;
use crate::site::STANDING;

/// The speed at which a teleporter throws a player out.
const EXIT_SPEED: f32 = 400.0;
/// How many places a flight is steered for, at most.
const MAX_AIMS: usize = 200;
/// Steering is worth it if it saves this many seconds.
const LEAST_GAIN: f32 = 1.5;

/// Adds the ways out of a gate.
pub(super) fn pass(land: Land, number: u16, network: &mut Network) -> Result<(), SurveyError> {
    let (gate, from) = (&land.site.features.gates[usize::from(number)], RegionId::from(number));
    let (near, middle) = (land.regions[from].center, gate.volume.bounds.center());
    // The nearest span may only come close to the trigger.
    let start = land.site.trace(near, near.move_towards(middle.with_z(near.z), PITCH), STANDING).end;
    match gate.effect {
        Effect::Teleport { exit, facing } => {
            let thrown = |height| Flight::new(exit + Vec3::Z * height, facing * EXIT_SPEED).fly(land);
            let placed = || {
                let span = land.grid.underfoot(exit + Vec3::Z * 12.0)?;
                Some(Landing {
                    region: land.regions.of(span)?,
                    origin: land.grid[span].origin(),
                    seconds: 0.0,
                    impact: 0.0,
                })
            };
            match thrown(1.0).or_else(placed).or_else(|| thrown(25.0)) {
                Some(landing) => network.add(from, Link::flown(WayKind::Teleport, start, landing, 0.3)),
                None => Ok(()),
            }
        }
        Effect::Push(velocity) => {
            throw(land, from, Flight { gate: Some(number), ..Flight::new(start, velocity) }, network)
        }
    }
}

fn throw(land: Land, from: RegionId, flight: Flight, network: &mut Network) -> Result<(), SurveyError> {
    let kind = WayKind::JumpPad { up: flight.velocity.z, forward: flight.velocity.truncate().length() };
    if let Some(landing) = flight.fly(land) {
        network.add(from, Link::flown(kind, flight.origin, landing, 0.3))?;
    }
    let mut is_timed = false;
    for (strain, to, aim) in aims(land, flight)?.into_iter().take(MAX_AIMS) {
        let seconds = airtime(flight.velocity.z, aim.z - flight.origin.z, land.site.features.gravity);
        let (effort, seconds) = (0.5 + 2.0 * strain, seconds.unwrap_or(0.0));
        if !std::mem::replace(&mut is_timed, true) {
            network.time_from(land, from, 12.0)?;
        }
        if network.time_to(to) > effort + seconds + LEAST_GAIN
            && let Some(landing) = (Flight { aim: Some(aim), ..flight }).fly(land)
            && landing.region == to
        {
            network.add(from, Link { end: aim, ..Link::flown(kind, flight.origin, landing, effort) })?;
            is_timed = false;
        }
    }
    Ok(())
}

/// Places that a flight might be steered to, each with the share of the steering that it takes, easiest first.
fn aims(
    Land { site, grid, regions }: Land,
    flight: Flight,
) -> Result<Vec<(f32, RegionId, Vec3)>, SurveyError> {
    let strain = |aim: Vec3| {
        let seconds = airtime(flight.velocity.z, aim.z - flight.origin.z, site.features.gravity)?;
        let miss = (aim - flight.origin - flight.velocity * seconds).truncate().length();
        Some(miss / (STEERING * seconds * seconds / 2.0).min(RUN_SPEED * seconds))
    };
    let mut aims = Vec::new();
    for (id, region) in regions.ids().zip(&regions.all) {
        site.spend(2)?;
        if region.terrain.hurts() || region.terrain.low || strain(region.center).is_none_or(|it| it > 4.0) {
            continue;
        }
        site.spend(region.spans.len())?;
        let inner = region.spans.iter().map(|&it| &grid[it]).filter(|span| !span.next.contains(&None));
        let nearest = grid::least_by(inner.map(|span| span.origin()), |&it| strain(it).unwrap_or(f32::MAX));
        for aim in nearest.filter(|_| region.terrain.gate.is_none()).into_iter().chain([region.center]) {
            // It takes more steering to get over an edge than the straight line shows, so leave room.
            aims.extend(strain(aim).filter(|&strain| strain <= 0.9).map(|strain| (strain, id, aim)));
        }
    }
    aims.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(aims)
}
