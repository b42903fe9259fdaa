//! The tables for one kind of traveller, and how a route is read from them.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use glam::Vec3;

use super::search::{self, Step};
use super::shared::{Rack, Table};
use super::{Route, frontier};
use crate::clusters::{Clusters, Role, Seat};
use crate::{AreaId, Centis, Navigation, Travel, WayId};

/// How times are worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reckoning {
    /// Over the whole map, nearest first.
    Best,
    /// Through a file's clusters, in Quake III's order.
    Legacy,
}

impl Reckoning {
    fn clusters(self, navigation: &Navigation) -> &Clusters {
        navigation.divided.as_ref().filter(|_| self == Self::Legacy).unwrap_or(&navigation.whole)
    }
}

/// All that a table depends on, apart from its goal.
#[derive(Clone, Copy)]
pub(super) struct Traveller<'a> {
    pub reckoning: Reckoning,
    pub travel: Travel,
    /// Sorted.
    pub disabled: &'a Arc<Vec<AreaId>>,
}

/// For one [`Traveller`].
pub(super) struct Tables {
    reckoning: Reckoning,
    travel: Travel,
    disabled: Arc<Vec<AreaId>>,
    /// By the goal's seat: a step for each seat of that cluster. Then, if the map has portals, by the goal's
    /// first seat: a step for each of those.
    slots: Box<[Slot]>,
    rack: Arc<Rack>,
    bytes: Cell<usize>,
    last_used: u64,
}

#[derive(Default)]
struct Slot {
    steps: OnceCell<Table>,
    last_used: Cell<u64>,
}

impl Tables {
    pub fn new(navigation: &Navigation, traveller: Traveller) -> Self {
        let Traveller { reckoning, travel, disabled } = traveller;
        let clusters = reckoning.clusters(navigation);
        let count = clusters.seat_count() * if clusters.portals.is_empty() { 1 } else { 2 };
        let slots: Box<[_]> = std::iter::repeat_with(Slot::default).take(count).collect();
        let bytes = size_of::<Self>() + size_of_val(&*slots) + size_of_val(&disabled[..]);
        Self {
            reckoning,
            travel,
            disabled: Arc::clone(disabled),
            slots,
            rack: navigation.racks.rack(traveller, count),
            bytes: Cell::new(bytes),
            last_used: 0,
        }
    }

    pub fn traveller(&self) -> Traveller<'_> {
        Traveller { reckoning: self.reckoning, travel: self.travel, disabled: &self.disabled }
    }

    /// Takes a list of `disabled` areas in place of its own, which is equal.
    pub fn adopt(&mut self, disabled: &Arc<Vec<AreaId>>) {
        self.disabled = Arc::clone(disabled);
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    pub fn last_used(&self) -> u64 {
        self.last_used
    }

    /// When each table was last used.
    pub fn dates(&self) -> impl Iterator<Item = u64> {
        self.slots.iter().filter(|slot| slot.steps.get().is_some()).map(|slot| slot.last_used.get())
    }

    /// Drops the tables that have not been used since `date`.
    pub fn drop_up_to(&mut self, date: u64) {
        for slot in &mut self.slots {
            if slot.last_used.get() <= date
                && let Some(steps) = slot.steps.take()
            {
                *self.bytes.get_mut() -= size_of_val(&steps[..]);
            }
        }
    }

    pub fn reader<'a>(&'a mut self, navigation: &'a Navigation, now: u64) -> Reader<'a> {
        self.last_used = now;
        Reader { tables: self, navigation, clusters: self.reckoning.clusters(navigation), now }
    }
}

/// Answers one question, and makes the tables that it needs.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    tables: &'a Tables,
    navigation: &'a Navigation,
    clusters: &'a Clusters,
    now: u64,
}

impl<'a> Reader<'a> {
    /// On a map that is one cluster. Within the goal's own area, the way means nothing.
    pub fn route(self, from: AreaId, origin: Option<Vec3>, goal: AreaId) -> Option<Route> {
        let step = self.step(self.clusters.first_seat(from)?, self.clusters.first_seat(goal)?)?;
        Some(Route { time: self.time(from, origin, step), way: Some(self.first_way(from, step)) })
    }

    /// Between two different areas of a map that may have portals.
    pub fn legacy_time(self, from: AreaId, origin: Option<Vec3>, goal: AreaId) -> Option<Centis> {
        let clusters = self.clusters;
        // A route that stays in one cluster is taken even if another is quicker. Two portals never count as
        // being in one.
        let shared = match (clusters.role(from), clusters.role(goal)) {
            (Role::None, _) | (_, Role::None) => return None,
            (Role::Member(seat), _) => clusters.seat_in(seat.cluster, goal).map(|goal| (seat, goal)),
            (_, Role::Member(goal)) => clusters.seat_in(goal.cluster, from).map(|seat| (seat, goal)),
            _ => None,
        };
        if let Some(step) = shared.and_then(|(seat, goal)| self.step(seat, goal)) {
            return Some(self.time(from, origin, step));
        }
        let between = self.between(goal)?;
        if let Role::Portal(portal) = clusters.role(from) {
            // Getting to the first way is free here.
            return Some(Centis(between[usize::from(portal)].found()?.time.into()));
        }
        let seat = clusters.first_seat(from)?;
        let times = clusters.cluster(seat.cluster).doors.iter().filter_map(|door| {
            let onwards = u32::from(between[usize::from(door.portal)].found()?.time);
            let to_door = self.time(from, origin, self.step(seat, door.seat)?);
            Some(to_door + Centis(clusters.portal(door.portal).toll + onwards))
        });
        times.min()
    }

    fn first_way(self, from: AreaId, step: Step) -> WayId {
        let index = self.navigation.graph.exits(from).start + usize::from(step.exit);
        // The exit of a stray way was counted from another area.
        WayId::from_index(index.min(self.navigation.way_count() - 1))
    }

    /// What `step` takes from `origin` in the area `from`.
    fn time(self, from: AreaId, origin: Option<Vec3>, step: Step) -> Centis {
        let start = || self.navigation.way(self.first_way(from, step)).start;
        let approach = origin.map(|origin| self.navigation.area(from).time_across(origin, start()));
        Centis(step.time.into()) + approach.unwrap_or_default()
    }

    /// From one seat of a cluster towards another.
    fn step(self, from: Seat, goal: Seat) -> Option<Step> {
        self.within(goal)[usize::from(from.index)].found()
    }

    fn within(self, goal: Seat) -> &'a [Step] {
        self.fetch(self.clusters.seat_number(goal), || {
            let Traveller { reckoning, travel, disabled } = self.tables.traveller();
            let cluster = self.clusters.cluster(goal.cluster);
            let (seats, ways) = (cluster.members.len(), cluster.entrances.len());
            match reckoning {
                Reckoning::Best => {
                    search::within(cluster, goal.index, travel, disabled, frontier::Nearest::new(seats))
                }
                Reckoning::Legacy => search::within(
                    cluster,
                    goal.index,
                    travel,
                    disabled,
                    frontier::Queue::new(seats, seats + ways),
                ),
            }
        })
    }

    /// There is no such table if the map has no portals.
    fn between(self, goal: AreaId) -> Option<&'a [Step]> {
        let (clusters, seat) = (self.clusters, self.clusters.first_seat(goal)?);
        let number = clusters.seat_count() + clusters.seat_number(seat);
        let make = || search::between(clusters, clusters.role(goal), seat, |seat| self.within(seat));
        (number < self.tables.slots.len()).then(|| self.fetch(number, make))
    }

    #[inline]
    fn fetch(self, number: usize, make: impl FnOnce() -> Box<[Step]>) -> &'a [Step] {
        let slot = &self.tables.slots[number];
        slot.last_used.set(self.now);
        slot.steps.get_or_init(|| {
            let steps = self.tables.rack.table(number, make);
            self.tables.bytes.update(|bytes| bytes + size_of_val(&steps[..]));
            steps
        })
    }
}
