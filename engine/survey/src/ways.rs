//! The moves that lead from region to region.

mod borders;
mod gates;
mod leaps;
mod network;
mod rides;

use glam::Vec3;
use harena_navigation::WayKind;

pub(crate) use self::network::{Link, Network};
use crate::flight::{Land, Landing};
use crate::grid::{self, Grid};
use crate::regions::{RegionId, Regions};
use crate::site::Site;
use crate::{SurveyError, at_most};

/// A region that no player is meant to get to is kept if it leads back and has at least this many spans.
/// Whoever is knocked onto a smaller one counts as being in the air over the floor below.
const LEAST_PERCH: usize = 12;
const MAX_PROPOSALS: usize = 1 << 19;

/// Finds every way, and which regions are worth keeping.
pub(crate) fn connect(site: &Site, grid: &Grid, regions: &Regions) -> Result<Network, SurveyError> {
    let land = Land { site, grid, regions };
    let mut network = Network::new(land);
    for region in regions.ids() {
        site.report(70..76, region as usize, regions.all.len())?;
        borders::cross(land, region, &mut network)?;
    }
    for ride in &site.features.rides {
        rides::board(land, ride, &mut network)?;
    }

    // The costly moves are sought only from where players get to, which each round of them may widen.
    let mut starts: Vec<_> =
        site.features.landmarks.iter().filter_map(|&it| region_under(land, it)).collect();
    if starts.is_empty() {
        starts.extend(regions.ids().max_by_key(|&id| regions[id].spans.len()));
    }
    let mut reached = 0;
    loop {
        let newcomers = network.keep_all_reached_from(&starts);
        if newcomers.is_empty() {
            break;
        }
        let mut leaps = Vec::new();
        for &region in &newcomers {
            reached += 1;
            site.report(76..90, reached, regions.all.len())?;
            match regions[region].terrain.gate {
                Some(gate) => gates::pass(land, gate, &mut network)?,
                None => leaps.extend(leaps::propose(land, region, &mut network)?),
            }
            at_most(leaps.len(), MAX_PROPOSALS, "places to jump between")?;
        }
        leaps::try_all(land, leaps, &mut network)?;
        starts = newcomers;
    }
    network.keep_all_that_lead_back(|region| regions[region].spans.len() >= LEAST_PERCH);
    Ok(network)
}

/// Where a spawn point or an item puts a player.
fn region_under(Land { grid, regions, .. }: Land, landmark: Vec3) -> Option<RegionId> {
    let below = || grid.below(grid::cell_of(landmark), landmark.z + 24.0);
    regions.of(grid.underfoot(landmark).or_else(below)?)
}

impl Link {
    /// A move through the air. `effort` is what it costs besides the flight and any harm from the landing.
    fn flown(kind: WayKind, start: Vec3, landing: Landing, effort: f32) -> Self {
        let harm = match landing.impact {
            775.0.. => 4.0,
            632.0.. => 2.0,
            _ => 0.0,
        };
        Self {
            to: landing.region,
            start,
            end: landing.origin,
            seconds: effort + landing.seconds + harm,
            kind,
        }
    }
}
