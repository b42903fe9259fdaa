//! Routes, and the tables that they are read from.
//!
//! A table gives, for one goal and one kind of traveller, the time from each area and the way to leave it by.
//! Tables are made when first needed.
//!
//! There are two reckonings. Routes are the best over the whole map, and always arrive. The times that old
//! mods ask for are Quake III's to the hundredth, with the corners that it cuts; each is noted where it is cut.

mod cache;
mod frontier;
mod search;
mod tables;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;

use crate::{AreaFlags, AreaId, Centis, Navigation, Travel, Way, WayId};
use cache::Cache;
use tables::{Reader, Reckoning, Traveller};

/// How many bytes of tables an [`Atlas`] keeps. The least recently used make room for new ones.
pub const MAX_CACHE_BYTES: usize = 32 << 20;
/// The most ways that a route is followed for.
pub const MAX_ROUTE_WAYS: usize = 2048;

/// The routing tables of one map, which any number of matches can share.
pub struct Atlas {
    navigation: Arc<Navigation>,
    cache: Mutex<Cache>,
}

impl Atlas {
    /// Has no tables yet.
    pub fn new(navigation: Arc<Navigation>) -> Self {
        Self::with_limit(navigation, MAX_CACHE_BYTES)
    }

    /// The same, but keeps only so many `bytes` of tables.
    pub fn with_limit(navigation: Arc<Navigation>, bytes: usize) -> Self {
        Self { navigation, cache: Mutex::new(Cache::new(bytes)) }
    }

    /// The map that it is of.
    pub fn navigation(&self) -> &Arc<Navigation> {
        &self.navigation
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        // A table is stored only once it is whole, so a panic in another match spoils nothing.
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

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
#[derive(Clone)]
pub struct Router {
    atlas: Arc<Atlas>,
    /// Sorted.
    disabled: Vec<AreaId>,
}

impl Router {
    /// With tables of its own.
    pub fn new(navigation: Arc<Navigation>) -> Self {
        Self::sharing(Arc::new(Atlas::new(navigation)))
    }

    /// With tables that others may use too.
    pub fn sharing(atlas: Arc<Atlas>) -> Self {
        let areas = atlas.navigation.areas();
        let disabled =
            areas.filter(|(_, area)| area.flags.contains(AreaFlags::DISABLED)).map(|(id, _)| id).collect();
        Self { atlas, disabled }
    }

    /// The map that it finds routes on.
    pub fn navigation(&self) -> &Arc<Navigation> {
        &self.atlas.navigation
    }

    /// How much memory the tables take.
    pub fn cache_bytes(&self) -> usize {
        self.atlas.cache().bytes()
    }

    /// Whether routes may enter `area`. They may leave it in any case.
    pub fn is_enabled(&self, area: AreaId) -> bool {
        self.disabled.binary_search(&area).is_err()
    }

    /// Lets routes enter `area` or not, and says whether they could before.
    pub fn set_enabled(&mut self, area: AreaId, enabled: bool) -> bool {
        let place = self.disabled.binary_search(&area);
        match (place, enabled) {
            (Ok(index), true) => drop(self.disabled.remove(index)),
            (Err(index), false) => self.disabled.insert(index, area),
            _ => {}
        }
        place.is_err()
    }

    /// Disables `areas`, and enables all others. The tables for an earlier choice are still there if it is
    /// made again.
    pub fn set_disabled(&mut self, areas: impl IntoIterator<Item = AreaId>) {
        self.disabled.clear();
        self.disabled.extend(areas);
        self.disabled.sort_unstable();
        self.disabled.dedup();
    }

    /// Lets routes enter every area.
    pub fn enable_all(&mut self) {
        self.disabled.clear();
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

    fn consult<T>(&self, reckoning: Reckoning, travel: Travel, ask: impl FnOnce(Reader) -> T) -> T {
        let navigation = self.navigation();
        let traveller =
            Traveller { reckoning, travel: travel & navigation.whole.needs, disabled: &self.disabled };
        self.atlas.cache().consult(navigation, traveller, ask)
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Atlas").field("navigation", &self.navigation).finish_non_exhaustive()
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Router").field("disabled", &self.disabled).finish_non_exhaustive()
    }
}
