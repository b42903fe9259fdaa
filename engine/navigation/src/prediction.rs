//! Looks ahead along a route for the first thing of interest, such as a door.

use glam::Vec3;

use crate::space::FEELER_NODES;
use crate::tree::Rule;
use crate::{AreaContents, AreaId, Centis, Navigation, Router, Travel, Way, WayKind};

/// How many leaves of the tree are looked at on the line of one way.
const PASSED_LEAVES: usize = 64;

/// What ends a prediction before the goal. By default nothing does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stops {
    /// Entering so many areas.
    pub max_areas: Option<usize>,
    /// The [time](Prediction::time) passing this.
    pub max_time: Option<Centis>,
    /// A way or an area that needs any of this.
    pub travel: Travel,
    /// An area that holds any of this, even one that is only fallen or pulled through.
    pub contents: AreaContents,
    /// This area, likewise.
    pub area: Option<AreaId>,
}

/// Why a prediction ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It got to the goal.
    Arrived,
    /// It ran out of areas or time.
    Unfinished,
    /// The goal cannot be reached.
    NoRoute,
    /// It met [`Stops::travel`].
    Travel,
    /// It met [`Stops::contents`].
    Contents,
    /// It met [`Stops::area`].
    Area,
}

/// Where a prediction ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    /// Why it ended.
    pub outcome: Outcome,
    /// Where the traveller would be.
    pub position: Vec3,
    /// The area that it stopped at, or else the last one entered. The goal if no way was taken.
    pub area: AreaId,
    /// What that area holds. Nothing if no way was looked at.
    pub contents: AreaContents,
    /// What was needed by the way or area that it stopped at, or else by the last way taken.
    pub travel: Travel,
    /// How many ways were taken.
    pub ways: usize,
    /// A measure of how far it looked, which is more than the route takes: as in Quake III, every way is
    /// charged the time to get to it from the origin. Old mods set their limits by that.
    pub time: Centis,
}

impl Router {
    /// Follows the route from `origin` in the area `from` to `goal`, until one of `stops`.
    pub fn predict(
        &self,
        from: AreaId,
        origin: Vec3,
        goal: AreaId,
        travel: Travel,
        stops: &Stops,
    ) -> Prediction {
        let navigation = &**self.navigation();
        let mut so_far = Prediction {
            outcome: Outcome::Arrived,
            position: origin,
            area: goal,
            contents: AreaContents::empty(),
            travel: Travel::empty(),
            ways: 0,
            time: Centis(0),
        };
        let mut here = from;
        for way in self.follow(from, origin, goal, travel).take(stops.max_areas.unwrap_or(usize::MAX)) {
            let way = navigation.way(way);
            let after = Prediction {
                outcome: Outcome::Arrived,
                position: way.end,
                area: way.to,
                contents: navigation.area(way.to).contents,
                travel: way.needs(),
                ways: so_far.ways + 1,
                time: so_far.time + navigation.area(from).time_across(origin, way.start) + way.time,
            };
            if let Some(stopped) = stops.met_on(way, navigation, so_far, after) {
                return stopped;
            }
            (so_far, here) = (after, way.to);
            if here != goal && stops.max_time.is_some_and(|limit| so_far.time > limit) {
                return Prediction { outcome: Outcome::Unfinished, ..so_far };
            }
        }
        if here != goal {
            let could_go_on =
                stops.max_areas == Some(so_far.ways) || self.time(here, None, goal, travel).is_some();
            so_far.outcome = if could_go_on { Outcome::Unfinished } else { Outcome::NoRoute };
        }
        so_far
    }
}

impl Stops {
    /// The prediction if it stops on `way`, given how it stands `before` and `after` that.
    fn met_on(
        &self,
        way: &Way,
        navigation: &Navigation,
        before: Prediction,
        after: Prediction,
    ) -> Option<Prediction> {
        let before = Prediction { position: way.start, ..before };
        let stop = |outcome, area, travel, state| {
            Some(Prediction { outcome, area, contents: navigation.area(area).contents, travel, ..state })
        };
        let entering = navigation.area(way.to).needs();
        if way.needs().intersects(self.travel) {
            return stop(Outcome::Travel, way.from, way.needs(), before);
        }
        if entering.intersects(self.travel) {
            return stop(Outcome::Travel, way.to, entering, after);
        }
        let passage = passage(way).filter(|_| !self.contents.is_empty() || self.area.is_some());
        let leaves = passage
            .into_iter()
            .flat_map(|(start, end)| navigation.tree.leaves(start, end, Rule::Tolerant, FEELER_NODES));
        leaves.take(PASSED_LEAVES).filter_map(|leaf| leaf.area).chain([way.to]).find_map(|area| {
            if navigation.area(area).contents.intersects(self.contents) {
                stop(Outcome::Contents, area, before.travel, after)
            } else if self.area == Some(area) {
                stop(Outcome::Area, area, before.travel, before)
            } else {
                None
            }
        })
    }
}

/// The straight part of a way that may lead through other areas: a climb, a fall or a pull.
fn passage(way: &Way) -> Option<(Vec3, Vec3)> {
    match way.kind {
        WayKind::BarrierJump | WayKind::WaterJump => Some((way.start, way.start.with_z(way.end.z))),
        WayKind::Ledge => Some((way.end.with_z(way.start.z), way.end)),
        WayKind::Grapple => Some((way.start, way.end)),
        _ => None,
    }
}
