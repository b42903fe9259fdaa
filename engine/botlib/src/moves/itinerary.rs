//! The next few ways towards a goal, and detours round those that failed or are dangerous.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use glam::Vec3;
use harena_navigation::{AreaId, Travel, Way, WayId, WayKind};

use super::Surroundings;

/// The most spots that a walker avoids at once.
pub const MAX_SPOTS: usize = 32;
/// How many ways are planned at a time, and how few may be left before more are.
const PLANNED: usize = 12;
const RUNNING_LOW: usize = 4;
/// The most areas that the search for a detour goes through, and the most ways that it weighs.
const DETOUR_AREAS: usize = 400;
const DETOUR_WAYS: usize = 4000;
const MAX_GRUDGES: usize = 24;
/// For how many seconds a try at a way is remembered.
const MEMORY: f32 = 20.0;
/// A way that has to be tried more often than this for one goal is leading in a circle.
const MAX_TRIES: u8 = 3;
/// The seconds between two searches for a way round spots.
const SPOT_PATIENCE: f32 = 0.5;

/// A place to keep away from, such as a grenade's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    /// Its middle.
    pub centre: Vec3,
    /// How far to keep from that.
    pub radius: f32,
    /// Whether to give up rather than pass it, when there is no way round.
    pub firm: bool,
}

impl Spot {
    /// Whether going from `start` to `end` comes too near. Leaving is always allowed.
    fn bars(&self, start: Vec3, end: Vec3) -> bool {
        let (path, offset) = (end - start, self.centre - start);
        let share = (offset.dot(path) / path.length_squared().max(1.0)).clamp(0.0, 1.0);
        offset.distance(path * share) < self.radius.min(offset.length() - 1.0)
    }

    fn bars_way(&self, from: Vec3, way: &Way) -> bool {
        // A teleporter skips what lies between its ends.
        let passage = if way.kind == WayKind::Teleport { way.start } else { way.end };
        self.bars(from, way.start) || self.bars(way.start, passage)
    }
}

/// Where a walker is bound, and by what means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Errand {
    pub area: AreaId,
    pub travel: Travel,
}

impl Errand {
    /// The hundredths of a second from `origin`, in `area`, to the goal.
    pub fn time_from(&self, around: &Surroundings, area: AreaId, origin: Vec3) -> Option<u32> {
        around.routes.time(area, Some(origin), self.area, self.travel).map(|time| time.0)
    }

    /// The same from the start of `way`, if it is allowed.
    pub fn time_by(&self, around: &Surroundings, way: &Way) -> Option<u32> {
        let rest = self.allows(around, way).then(|| self.time_from(around, way.to, way.end))??;
        Some(rest.saturating_add(way.time.0))
    }

    fn allows(&self, around: &Surroundings, way: &Way) -> bool {
        around.routes.allows(way, around.navigation.widened(way.from, self.area, self.travel))
    }
}

#[derive(Debug, Clone, Copy)]
struct Grudge {
    way: WayId,
    tries: u8,
    until: f32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Itinerary {
    errand: Option<Errand>,
    /// The area that the walker was last seen in. None asks for a new plan.
    area: Option<AreaId>,
    ways: VecDeque<WayId>,
    /// When the plan was made.
    planned: f32,
    /// Whether a spot lies on the best route.
    deterred: bool,
    /// The latest is last.
    grudges: Vec<Grudge>,
    pub spots: Vec<Spot>,
}

impl Itinerary {
    pub fn current(&self) -> Option<WayId> {
        self.ways.front().copied()
    }

    pub fn ways(&self) -> impl Iterator<Item = WayId> {
        self.ways.iter().copied()
    }

    pub fn errand(&self) -> Option<Errand> {
        self.errand
    }

    pub fn is_deterred(&self) -> bool {
        self.deterred && !self.spots.is_empty()
    }

    /// Whether the current way has failed before, and is taken only because there is no other.
    pub fn is_last_resort(&self, now: f32) -> bool {
        self.current().is_some_and(|way| self.shuns(way, now))
    }

    /// Drops the plan, but not what has been learnt.
    pub fn abandon(&mut self) {
        self.area = None;
        self.ways.clear();
    }

    /// Makes `way` the whole plan.
    pub fn adopt(&mut self, errand: Errand, way: WayId) {
        self.abandon();
        self.errand = Some(errand);
        self.ways.push_back(way);
    }

    /// Counts the current way as done, although the areas do not show it.
    pub fn skip(&mut self) {
        self.ways.pop_front();
    }

    /// Looks for another route than by the current way, for a while.
    pub fn shun(&mut self, now: f32) {
        if let Some(way) = self.current() {
            self.blame(way, MAX_TRIES + 1, now);
        }
        self.abandon();
    }

    pub fn forgive(&mut self) {
        self.grudges.clear();
    }

    pub fn forgive_last(&mut self) {
        self.grudges.pop_if(|grudge| grudge.tries <= MAX_TRIES);
    }

    /// Brings the plan up to date for a walker at `origin`, in `area`.
    pub fn update(&mut self, around: &Surroundings, errand: Errand, area: AreaId, origin: Vec3) {
        let navigation = around.navigation;
        let before = self.current();
        if self.errand.replace(errand) != Some(errand) {
            self.grudges.retain(|grudge| grudge.tries > MAX_TRIES);
            self.abandon();
        }
        if self.area.replace(area) != Some(area) {
            let next = self.ways().position(|id| navigation.way(id).from == area);
            self.ways.drain(..next.unwrap_or(self.ways.len()));
        }
        let strayed = self.ways.is_empty();
        if strayed || self.is_stale(around, errand, origin) {
            self.plan(around, errand, area, origin);
        }
        let fresh = self.current().filter(|&id| strayed || Some(id) != before);
        if let Some(id) = fresh.filter(|&id| strayed || navigation.way(id).kind != WayKind::Walk) {
            self.blame(id, 1, around.now);
        }
    }

    fn is_stale(&self, around: &Surroundings, errand: Errand, origin: Vec3) -> bool {
        let (Some(&first), Some(&last)) = (self.ways.front(), self.ways.back()) else { return true };
        let [first, last] = [first, last].map(|id| around.navigation.way(id));
        let may_rethink = (around.now - self.planned).abs() > SPOT_PATIENCE || !self.deterred;
        !errand.allows(around, first)
            || self.ways.len() < RUNNING_LOW && last.to != errand.area
            || may_rethink && self.meets_spot(around, origin)
    }

    fn plan(&mut self, around: &Surroundings, errand: Errand, area: AreaId, origin: Vec3) {
        self.planned = around.now;
        self.plan_quickest(around, errand, area, origin);
        self.deterred = self.meets_spot(around, origin);
        if !self.deterred && !self.ways().any(|way| self.shuns(way, around.now)) {
            return;
        }
        if let Some(detour) = self.detour(around, errand, area, origin) {
            self.ways = detour;
        } else if let Some(way) = self.current().map(|id| around.navigation.way(id))
            && self.spots.iter().any(|spot| spot.firm && spot.bars_way(origin, way))
        {
            self.ways.clear();
        }
    }

    /// The routing tables do not know where in its area the walker is, so the first way is chosen here.
    fn plan_quickest(&mut self, around: &Surroundings, errand: Errand, area: AreaId, origin: Vec3) {
        let navigation = around.navigation;
        let travel = navigation.widened(area, errand.area, errand.travel);
        let follow = |area, origin| around.routes.follow(area, origin, errand.area, travel).take(PLANNED);
        let exits = navigation.exits(area).filter_map(|(id, way)| {
            let approach = navigation.area(area).time_across(origin, way.start).0;
            Some((errand.time_by(around, way)?.saturating_add(approach), id))
        });
        self.ways.clear();
        if let Some((_, id)) = exits.min() {
            let way = navigation.way(id);
            self.ways.extend([id].into_iter().chain(follow(way.to, way.end)));
        }
        if self.ways.is_empty() || self.ways().any(|id| navigation.way(id).to == area) {
            self.ways.clear();
            self.ways.extend(follow(area, origin));
        }
    }

    /// An A* search. The routing tables are its estimate, so it runs straight on once it is past the trouble.
    fn detour(
        &self,
        around: &Surroundings,
        errand: Errand,
        area: AreaId,
        origin: Vec3,
    ) -> Option<VecDeque<WayId>> {
        /// A way, the time to its end, and the index of the link before it.
        struct Link(WayId, u32, Option<usize>);

        let navigation = around.navigation;
        let (mut links, mut open, mut seen) = (Vec::new(), BinaryHeap::new(), HashSet::from([area]));
        let (mut area, mut place, mut spent, mut last) = (area, origin, 0_u32, None);
        while area != errand.area {
            for (id, way) in navigation.exits(area).filter(|(_, way)| !seen.contains(&way.to)) {
                if self.shuns(id, around.now) || self.spots.iter().any(|spot| spot.bars_way(place, way)) {
                    continue;
                }
                let Some(rest) = errand.time_by(around, way) else { continue };
                let at_start = spent.saturating_add(navigation.area(area).time_across(place, way.start).0);
                // Leaning on the estimate keeps the search from trying every route that is as good.
                open.push(Reverse((at_start.saturating_add(rest).saturating_add(rest / 8), links.len())));
                links.push(Link(id, at_start.saturating_add(way.time.0), last));
            }
            if seen.len() > DETOUR_AREAS || links.len() > DETOUR_WAYS {
                return None;
            }
            let mut candidates = std::iter::from_fn(|| open.pop().map(|Reverse((_, index))| index));
            let index = candidates.find(|&index| seen.insert(navigation.way(links[index].0).to))?;
            let way = navigation.way(links[index].0);
            (area, place, spent, last) = (way.to, way.end, links[index].1, Some(index));
        }
        let mut ways = VecDeque::new();
        std::iter::successors(last, |&index| links[index].2)
            .for_each(|index| ways.push_front(links[index].0));
        Some(ways)
    }

    fn meets_spot(&self, around: &Surroundings, mut place: Vec3) -> bool {
        let mut ways = self.ways().take(PLANNED).map(|id| around.navigation.way(id));
        !self.spots.is_empty()
            && ways.any(|way| {
                let from = std::mem::replace(&mut place, way.end);
                self.spots.iter().any(|spot| spot.bars_way(from, way))
            })
    }

    fn shuns(&self, way: WayId, now: f32) -> bool {
        self.grudges.iter().any(|grudge| grudge.way == way && grudge.tries > MAX_TRIES && now < grudge.until)
    }

    fn blame(&mut self, way: WayId, tries: u8, now: f32) {
        self.grudges.retain(|grudge| now < grudge.until);
        let known = self.grudges.iter().position(|grudge| grudge.way == way);
        let tries = known.map_or(0, |index| self.grudges.remove(index).tries).saturating_add(tries);
        if self.grudges.len() == MAX_GRUDGES {
            let mildest = self.grudges.iter().position(|grudge| grudge.tries <= MAX_TRIES);
            self.grudges.remove(mildest.unwrap_or(0));
        }
        self.grudges.push(Grudge { way, tries, until: now + MEMORY });
    }
}
