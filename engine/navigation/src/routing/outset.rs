//! Times from one place to many.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use crate::{AreaId, Centis, Router, Travel};

/// The most areas and ways, summed over its goals, for which an [`Outset`] uses tables. Those then take no more
/// than half of the cache. All the items of OpenArena's worst map come to 4.7 million.
const MAX_TABLE_WORK: usize = 1 << 23;

/// A traveller who weighs up many goals.
///
/// A table for each goal answers at once from the second time on. Where those would be too much to make or to
/// keep, one search outwards serves for all instead. Its times differ a little, so the choice goes by the size
/// of the map and of the question, and never by what is cached.
#[derive(Debug)]
pub struct Outset<'a> {
    router: &'a Router,
    from: AreaId,
    origin: Vec3,
    travel: Travel,
    /// The searches, if it makes any: for most goals, and for those that widen `travel`.
    arrivals: Option<[OnceCell<Vec<Option<Centis>>>; 2]>,
}

impl Outset<'_> {
    /// As [`Router::time`].
    pub fn time_to(&self, goal: AreaId) -> Option<Centis> {
        let Self { router, from, origin, travel, .. } = *self;
        let Some(arrivals) = self.arrivals.as_ref().filter(|_| goal != from) else {
            return router.time(from, Some(origin), goal, travel);
        };
        let widened = router.navigation.widened(from, goal, travel);
        let arrivals =
            arrivals[usize::from(widened != travel)].get_or_init(|| router.arrivals(from, origin, widened));
        arrivals[goal.index()].filter(|_| router.navigation.has_exits(goal))
    }
}

impl Router {
    /// Makes ready to time up to so many `goals` from `origin` in the area `from`.
    pub fn outset(&self, from: AreaId, origin: Vec3, travel: Travel, goals: usize) -> Outset<'_> {
        let table_work = self.navigation.whole.seat_count() + self.navigation.way_count();
        let arrivals = (goals.saturating_mul(table_work) > MAX_TABLE_WORK).then(Default::default);
        Outset { router: self, from, origin, travel, arrivals }
    }

    /// How soon each area can be entered.
    pub(crate) fn arrivals(&self, from: AreaId, origin: Vec3, travel: Travel) -> Vec<Option<Centis>> {
        let navigation = self.navigation();
        let mut arrivals = vec![None; navigation.area_count()];
        let mut waiting = BinaryHeap::from([Reverse((Centis(1), from, None))]);
        while let Some(Reverse((time, area, entered_by))) = waiting.pop() {
            if arrivals[area.index()].is_some() {
                continue;
            }
            arrivals[area.index()] = Some(time);
            let position = entered_by.map_or(origin, |way| navigation.way(way).end);
            for (id, way) in navigation.exits(area) {
                if arrivals[way.to.index()].is_none() && self.allows(way, travel) {
                    let time = time + navigation.area(area).time_across(position, way.start) + way.time;
                    waiting.push(Reverse((time, way.to, Some(id))));
                }
            }
        }
        arrivals
    }
}
