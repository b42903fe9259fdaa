//! The ways found so far, and rough times along them, by which a needless one is known.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use harena_navigation::{MAX_EXITS, WayKind};

use crate::flight::{Land, RUN_SPEED};
use crate::regions::RegionId;
use crate::{SurveyError, at_most};

/// Counting those of regions that are not kept.
const MAX_LINKS: usize = 1 << 21;
/// The seconds that a route is charged for a door that needs opening, or for crossing a lift, which would rise.
const MOVER_DELAY: f32 = 3.0;

/// A way out of a region.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub to: RegionId,
    pub start: Vec3,
    pub end: Vec3,
    /// Its time, and what its risks are worth.
    pub seconds: f32,
    pub kind: WayKind,
}

pub(crate) struct Network {
    nodes: Vec<Node>,
    links: usize,
    /// The regions whose time is known.
    timed: Vec<RegionId>,
}

struct Node {
    exits: Vec<Link>,
    center: Vec3,
    hurts: bool,
    /// The mover here that holds players up.
    hindrance: Option<u8>,
    is_lift: bool,
    kept: bool,
    seconds: f32,
}

impl Network {
    pub fn new(Land { site, regions, .. }: Land) -> Self {
        let (mut lifts, mut locked) = ([false; 256], [false; 256]);
        let mark = |marks: &mut [bool], model: u32| marks.get_mut(model as usize).map(|mark| *mark = true);
        for ride in site.features.rides.iter().filter(|ride| ride.is_lift) {
            mark(&mut lifts, ride.volume.model.index());
        }
        for door in site.features.doors.iter().filter(|door| door.locked) {
            mark(&mut locked, door.volume.model.index());
        }
        let nodes = regions.all.iter().map(|region| {
            let model = region.terrain.contents.model();
            let is_lift = model.is_some_and(|model| lifts[usize::from(model)]);
            Node {
                exits: Vec::new(),
                center: region.center,
                hurts: region.terrain.hurts(),
                hindrance: model.filter(|&model| is_lift || locked[usize::from(model)]),
                is_lift,
                kept: false,
                seconds: f32::INFINITY,
            }
        });
        Self { nodes: nodes.collect(), links: 0, timed: Vec::new() }
    }

    pub fn exits(&self, region: RegionId) -> &[Link] {
        &self.nodes[region as usize].exits
    }

    pub fn is_kept(&self, region: RegionId) -> bool {
        self.nodes[region as usize].kept
    }

    /// Whether a region is the top of a lift at rest.
    pub fn is_lift(&self, region: RegionId) -> bool {
        self.nodes[region as usize].is_lift
    }

    pub fn add(&mut self, from: RegionId, mut link: Link) -> Result<(), SurveyError> {
        let hindrance = self.nodes[link.to as usize].hindrance;
        let node = &mut self.nodes[from as usize];
        if hindrance.is_some() && hindrance != node.hindrance {
            link.seconds += MOVER_DELAY;
        }
        if from != link.to && node.exits.len() < MAX_EXITS {
            node.exits.push(link);
            self.links += 1;
        }
        at_most(self.links, MAX_LINKS, "moves between patches of floor")
    }

    /// The time by a link from the centre of one region to that of the next.
    pub fn time_by(&self, from: RegionId, link: &Link) -> f32 {
        let [before, after] = [from, link.to].map(|region| self.nodes[region as usize].center);
        link.seconds + (before.distance(link.start) + after.distance(link.end)) / RUN_SPEED
    }

    /// The time that the last timing found for a region; infinite if it did not get there.
    pub fn time_to(&self, region: RegionId) -> f32 {
        self.nodes[region as usize].seconds
    }

    /// Times the harmless routes from `start`, for up to `horizon` seconds.
    pub fn time_from(&mut self, land: Land, start: RegionId, horizon: f32) -> Result<(), SurveyError> {
        self.timed.drain(..).for_each(|region| self.nodes[region as usize].seconds = f32::INFINITY);
        // Times are never negative, so their bits are in the same order as they are.
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        self.nodes[start as usize].seconds = 0.0;
        self.timed.push(start);
        while let Some(Reverse((bits, region))) = queue.pop() {
            let (so_far, exits) = (f32::from_bits(bits), self.exits(region).len());
            if so_far > self.time_to(region) {
                continue;
            }
            land.site.spend(4 + exits)?;
            for index in 0..exits {
                let link = &self.exits(region)[index];
                let (to, seconds) = (link.to, so_far + self.time_by(region, link));
                let node = &mut self.nodes[to as usize];
                if seconds < node.seconds.min(horizon) && !node.hurts {
                    node.seconds = seconds;
                    self.timed.push(to);
                    queue.push(Reverse((seconds.to_bits(), to)));
                }
            }
        }
        Ok(())
    }

    /// Keeps `starts` and whatever can be reached from them, and returns the regions that were not kept before.
    pub fn keep_all_reached_from(&mut self, starts: &[RegionId]) -> Vec<RegionId> {
        let mut found = Vec::new();
        let onward = starts.iter().flat_map(|&region| self.exits(region)).map(|link| link.to);
        let mut open: Vec<_> = starts.iter().copied().chain(onward).collect();
        while let Some(region) = open.pop() {
            if !std::mem::replace(&mut self.nodes[region as usize].kept, true) {
                found.push(region);
                open.extend(self.exits(region).iter().map(|link| link.to));
            }
        }
        found
    }

    /// Keeps the regions that `matter` and from which a kept one can be reached, with those along the way.
    pub fn keep_all_that_lead_back(&mut self, matter: impl Fn(RegionId) -> bool) {
        let mut entrances = vec![Vec::new(); self.nodes.len()];
        for (region, node) in (0..).zip(&self.nodes).filter(|(_, node)| !node.kept) {
            node.exits.iter().for_each(|link| entrances[link.to as usize].push(region));
        }
        // Each region's first step on the route back that has the fewest.
        let mut onward: Vec<Option<RegionId>> = vec![None; self.nodes.len()];
        let mut order: Vec<_> = (0..self.nodes.len() as RegionId).filter(|&it| self.is_kept(it)).collect();
        let mut done = 0;
        while let Some(&region) = order.get(done) {
            for &before in &entrances[region as usize] {
                if onward[before as usize].is_none() {
                    onward[before as usize] = Some(region);
                    order.push(before);
                }
            }
            done += 1;
        }
        for &region in order.iter().rev() {
            if let Some(next) = onward[region as usize].filter(|_| self.is_kept(region) || matter(region)) {
                self.nodes[region as usize].kept = true;
                self.nodes[next as usize].kept = true;
            }
        }
    }
}
