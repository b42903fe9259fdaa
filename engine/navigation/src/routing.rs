//! Routes, and the tables that they are read from.
//!
//! A table gives, for one goal and one kind of traveller, the time from each area and the way to leave it by.
//! Tables are made when first needed.
//!
//! There are two reckonings. Routes are the best over the whole map, and always arrive. The times that old
//! mods ask for are Quake III's to the hundredth, with the corners that it cuts; each is noted where it is cut.

mod cache;
mod frontier;
mod outset;
mod search;
mod shared;
mod tables;

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use crate::{AreaFlags, AreaId, Centis, Navigation, Travel, Way, WayId};
use cache::Cache;
pub use outset::Outset;
pub(crate) use shared::Racks;
use tables::{Reader, Reckoning, Traveller};

/// How many bytes of tables a [`Router`] keeps. The least recently used make room for new ones.
pub const MAX_CACHE_BYTES: usize = 32 << 20;
/// The most ways that a route is followed for.
pub const MAX_ROUTE_WAYS: usize = 2048;

/// The best way on towards a goal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Route {
    /// How long it takes to enter the goal's area: never nothing.
    pub time: Centis,
    /// The way to take first, unless the traveller is in the goal's area already.
    pub way: Option<WayId>,
}

/// Finds routes for one match, around the areas that the match has disabled.
///
/// Its answers do not depend on what was asked before. Once their tables are made, they allocate nothing.
pub struct Router {
    navigation: Arc<Navigation>,
    cache: RefCell<Cache>,
    /// Sorted. The tables that were made for it share it, and are found by its address.
    disabled: Arc<Vec<AreaId>>,
}

impl Router {
    /// Has no tables yet, and only the areas disabled that the map itself disables.
    pub fn new(navigation: Arc<Navigation>) -> Self {
        Self::with_limit(navigation, MAX_CACHE_BYTES)
    }

    /// The same, but keeps only so many `bytes` of tables.
    pub fn with_limit(navigation: Arc<Navigation>, bytes: usize) -> Self {
        let mut router = Self { navigation, cache: Cache::new(bytes).into(), disabled: Arc::default() };
        router.set_disabled([]);
        router
    }

    /// The map that it finds routes on.
    pub fn navigation(&self) -> &Arc<Navigation> {
        &self.navigation
    }

    /// How much memory the tables take.
    pub fn cache_bytes(&self) -> usize {
        self.cache.borrow().bytes()
    }

    /// Whether routes may enter `area`. They may leave it in any case.
    pub fn is_enabled(&self, area: AreaId) -> bool {
        self.disabled.binary_search(&area).is_err()
    }

    /// Lets routes enter `area` or not, and says whether they could before.
    pub fn set_enabled(&mut self, area: AreaId, enabled: bool) -> bool {
        let place = self.disabled.binary_search(&area);
        match (place, enabled) {
            (Ok(index), true) => drop(Arc::make_mut(&mut self.disabled).remove(index)),
            (Err(index), false) => Arc::make_mut(&mut self.disabled).insert(index, area),
            _ => {}
        }
        place.is_err()
    }

    /// Disables `areas` and those that the map itself disables, and enables all others. The tables for an
    /// earlier choice are still there if it is made again.
    pub fn set_disabled(&mut self, areas: impl IntoIterator<Item = AreaId>) {
        let by_map = self.navigation.areas().map(|(_, area)| area.flags.contains(AreaFlags::DISABLED));
        let mut is_disabled: Vec<bool> = by_map.collect();
        areas.into_iter().for_each(|area| is_disabled[area.index()] = true);
        let ids = self.navigation.areas().map(|(id, _)| id);
        self.disabled = Arc::new(ids.filter(|id| is_disabled[id.index()]).collect());
    }

    /// Whether one who accepts `travel` may take `way` and enter the area at its end.
    pub fn allows(&self, way: &Way, travel: Travel) -> bool {
        travel.contains(way.needs() | self.navigation().area(way.to).needs()) && self.is_enabled(way.to)
    }

    /// How long it takes to get from the area `from` into the area `goal`, if it can be done. With an `origin`,
    /// that includes getting from there to the first way.
    pub fn time(&self, from: AreaId, origin: Option<Vec3>, goal: AreaId, travel: Travel) -> Option<Centis> {
        self.route(from, origin, goal, travel).map(|route| route.time)
    }

    /// The same, with the way to take first.
    pub fn route(&self, from: AreaId, origin: Option<Vec3>, goal: AreaId, travel: Travel) -> Option<Route> {
        if from == goal {
            return Some(Route { time: Centis(1), way: None });
        }
        let travel = self.navigation().widened(from, goal, travel);
        self.consult(Reckoning::Best, travel, |tables| tables.route(from, origin, goal))
    }

    /// The [time](Router::time) that Quake III gives for a file, for an old mod that asks. It is usually a little
    /// longer, and is no guide to steer by: around portals it can lead in a circle, or miss a route.
    pub fn legacy_time(
        &self,
        from: AreaId,
        origin: Option<Vec3>,
        goal: AreaId,
        travel: Travel,
    ) -> Option<Centis> {
        if from == goal || self.navigation().divided.is_none() {
            return self.time(from, origin, goal, travel);
        }
        let travel = self.navigation().widened(from, goal, travel);
        self.consult(Reckoning::Legacy, travel, |tables| tables.legacy_time(from, origin, goal))
    }

    /// The ways from `origin` in the area `from` to `goal`, in order, up to [`MAX_ROUTE_WAYS`] of them. There
    /// are none if there is no route.
    pub fn follow(
        &self,
        from: AreaId,
        origin: Vec3,
        goal: AreaId,
        travel: Travel,
    ) -> impl Iterator<Item = WayId> {
        let navigation = self.navigation();
        let travel = navigation.widened(from, goal, travel);
        let mut place = (from, origin);
        let next = move || {
            let id = self.route(place.0, Some(place.1), goal, travel)?.way?;
            place = (navigation.way(id).to, navigation.way(id).end);
            Some(id)
        };
        std::iter::from_fn(next).take(MAX_ROUTE_WAYS.min(navigation.area_count()))
    }

    /// The time to `goal` from each of `areas`, all read from one table. `travel` is taken as it is.
    pub(crate) fn times_to(
        &self,
        goal: AreaId,
        travel: Travel,
        areas: impl Iterator<Item = AreaId>,
    ) -> Vec<Option<Centis>> {
        self.consult(Reckoning::Best, travel, |tables| {
            areas.map(|from| Some(tables.route(from, None, goal)?.time)).collect()
        })
    }

    /// How many questions the tables have had, and how many lists of disabled areas those have compared.
    #[cfg(test)]
    pub(crate) fn work(&self) -> (u64, u64) {
        self.cache.borrow().work()
    }

    fn consult<T>(&self, reckoning: Reckoning, travel: Travel, ask: impl FnOnce(Reader) -> T) -> T {
        let navigation = self.navigation();
        let traveller =
            Traveller { reckoning, travel: travel & navigation.whole.needs, disabled: &self.disabled };
        self.cache.borrow_mut().consult(navigation, traveller, ask)
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Router").field("disabled", &self.disabled).finish_non_exhaustive()
    }
}
