//! The tables for one kind of traveller, and how a route is read from them.

use std::cell::{Cell, OnceCell};

use glam::Vec3;

use super::search::{self, Step};
use crate::clusters::{Role, Seat};
use crate::{AreaId, Centis, Navigation, Travel, WayId};

/// For those who accept the same travel and keep out of the same areas.
pub(super) struct Tables {
    travel: Travel,
    disabled: Box<[AreaId]>,
    /// By the goal's seat: a step for each seat of that cluster.
    within: Box<[Slot]>,
    /// By the goal's first seat: a step for each portal of the map.
    between: Box<[Slot]>,
    bytes: Cell<usize>,
    last_used: u64,
}

#[derive(Default)]
struct Slot {
    steps: OnceCell<Box<[Step]>>,
    last_used: Cell<u64>,
}

impl Tables {
    pub fn new(navigation: &Navigation, travel: Travel, disabled: &[AreaId]) -> Self {
        let slots = |count| std::iter::repeat_with(Slot::default).take(count).collect::<Box<[_]>>();
        let seats = navigation.clusters.seat_count();
        let within = slots(seats);
        let between = slots(if navigation.clusters.portals.is_empty() { 0 } else { seats });
        let bytes =
            size_of::<Self>() + size_of_val(&*within) + size_of_val(&*between) + size_of_val(disabled);
        Self { travel, disabled: disabled.into(), within, between, bytes: Cell::new(bytes), last_used: 0 }
    }

    pub fn serves(&self, travel: Travel, disabled: &[AreaId]) -> bool {
        self.travel == travel && *self.disabled == *disabled
    }

    pub fn bytes(&self) -> usize {
        self.bytes.get()
    }

    pub fn last_used(&self) -> u64 {
        self.last_used
    }

    /// When each table was last used.
    pub fn dates(&self) -> impl Iterator<Item = u64> {
        let slots = self.within.iter().chain(&self.between);
        slots.filter(|slot| slot.steps.get().is_some()).map(|slot| slot.last_used.get())
    }

    /// Drops the tables that have not been used since `date`.
    pub fn drop_up_to(&mut self, date: u64) {
        for slot in self.within.iter_mut().chain(&mut self.between) {
            if slot.last_used.get() <= date
                && let Some(steps) = slot.steps.take()
            {
                *self.bytes.get_mut() -= size_of_val(&*steps);
            }
        }
    }

    pub fn reader<'a>(&'a mut self, navigation: &'a Navigation, now: u64) -> Reader<'a> {
        self.last_used = now;
        Reader { tables: self, navigation, now }
    }
}

/// Answers one question, and makes the tables that it needs.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    tables: &'a Tables,
    navigation: &'a Navigation,
    now: u64,
}

impl<'a> Reader<'a> {
    /// The time and the first way between two different areas.
    pub fn route(self, from: AreaId, origin: Option<Vec3>, goal: AreaId) -> Option<(Centis, WayId)> {
        let clusters = &self.navigation.clusters;
        let goal_seat = clusters.first_seat(goal)?;
        let first_exit = self.navigation.graph.exits(from).start;
        let exit = |step: Step| WayId::from_index(first_exit + usize::from(step.exit));
        let depart = |step: Step, onwards: u32| {
            let way = exit(step);
            let approach =
                |origin| self.navigation.area(from).time_across(origin, self.navigation.way(way).start);
            (Centis(u32::from(step.time) + onwards) + origin.map_or(Centis(0), approach), way)
        };

        // A route that stays in one cluster is taken even if another is quicker. Two portals never count as
        // being in one.
        let shared = match (clusters.role(from), clusters.role(goal)) {
            (Role::Member(seat), _) => clusters.seat_in(seat.cluster, goal).map(|goal| (seat, goal)),
            (_, Role::Member(goal)) => clusters.seat_in(goal.cluster, from).map(|seat| (seat, goal)),
            _ => None,
        };
        if let Some(step) = shared.and_then(|(seat, goal)| self.step(seat, goal)) {
            return Some(depart(step, 0));
        }
        if clusters.portals.is_empty() {
            return None;
        }
        match clusters.role(from) {
            Role::None => None,
            // From a portal, getting to the first way is free.
            Role::Portal(portal) => {
                let step = self.between(goal, goal_seat)[usize::from(portal)].found()?;
                Some((Centis(step.time.into()), exit(step)))
            }
            Role::Member(seat) => {
                let between = self.between(goal, goal_seat);
                let routes = clusters.cluster(seat.cluster).doors.iter().filter_map(|door| {
                    let onwards = between[usize::from(door.portal)].found()?;
                    let toll = clusters.portal(door.portal).toll;
                    Some(depart(self.step(seat, door.seat)?, toll + u32::from(onwards.time)))
                });
                routes.min_by_key(|&(time, _)| time)
            }
        }
    }

    /// From one seat of a cluster towards another.
    fn step(self, from: Seat, goal: Seat) -> Option<Step> {
        self.within(goal)[usize::from(from.index)].found()
    }

    fn within(self, goal: Seat) -> &'a [Step] {
        let (clusters, Tables { travel, disabled, within, .. }) = (&self.navigation.clusters, self.tables);
        self.fetch(&within[clusters.seat_number(goal)], || {
            search::within(clusters.cluster(goal.cluster), goal.index, *travel, disabled)
        })
    }

    fn between(self, goal: AreaId, seat: Seat) -> &'a [Step] {
        let clusters = &self.navigation.clusters;
        self.fetch(&self.tables.between[clusters.seat_number(seat)], || {
            search::between(clusters, clusters.role(goal), seat, |seat| self.within(seat))
        })
    }

    #[inline]
    fn fetch(self, slot: &'a Slot, make: impl FnOnce() -> Box<[Step]>) -> &'a [Step] {
        slot.last_used.set(self.now);
        slot.steps.get_or_init(|| {
            let steps = make();
            self.tables.bytes.update(|bytes| bytes + size_of_val(&*steps));
            steps
        })
    }
}
