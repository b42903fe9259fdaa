//! Makes tables, by spreading outwards from the goal against the ways.
//!
//! The time through an area depends on where it is left, and only the best way out so far is remembered. So
//! the result depends on the order of the search, and Quake III's times come only from its order: first come,
//! first served, with a place searched again whenever its time improves.

use std::collections::VecDeque;

use glam::Vec3;

use crate::clusters::{Cluster, Clusters, Role, Seat};
use crate::{AreaId, Travel};

/// How many times over a search may look at everything before it stops going back to improve times. That order
/// can take quadratic time on a map made for it, and then the routes are merely longer.
const PATIENCE: usize = 24;

/// The rest of a route, from one place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// Hundredths of a second from the start of the first way. Longer routes count as the longest that fits.
    pub time: u16,
    /// Which of the area's ways out is the first.
    pub exit: u16,
}

impl Step {
    const NO_ROUTE: Self = Self { time: u16::MAX, exit: 0 };
    const ARRIVED: Self = Self { time: 1, exit: 0 };

    /// Itself, if there is a route.
    pub fn found(self) -> Option<Self> {
        (self.time != Self::NO_ROUTE.time).then_some(self)
    }

    /// Takes `time` and `exit` if they are better, and says whether they were.
    #[inline]
    fn improve(&mut self, time: u32, exit: u16) -> bool {
        let time = time.min(u32::from(Self::NO_ROUTE.time - 1)) as u16;
        let better = time < self.time;
        if better {
            *self = Self { time, exit };
        }
        better
    }
}

/// The step from each seat of `cluster` towards the seat `goal`, without leaving the cluster.
pub(super) fn within(cluster: &Cluster, goal: u16, travel: Travel, disabled: &[AreaId]) -> Box<[Step]> {
    let seats = cluster.members.len();
    let mut steps = vec![Step::NO_ROUTE; seats];
    // Where each area is left by its best way so far.
    let mut departures = vec![Vec3::ZERO; seats];
    let mut queue = Queue::new(seats, seats + cluster.entrances.len());
    steps[usize::from(goal)] = Step::ARRIVED;
    queue.add(goal);

    while let Some(seat) = queue.take() {
        let member = &cluster.members[usize::from(seat)];
        if !travel.contains(member.needs) || disabled.binary_search(&member.area).is_ok() {
            queue.spend(1);
            continue;
        }
        let (onwards, departure) = (u32::from(steps[usize::from(seat)].time), departures[usize::from(seat)]);
        let entrances = &cluster.entrances[member.entrances.clone()];
        queue.spend(1 + entrances.len());
        for entrance in entrances {
            let (step, at_least) =
                (&mut steps[usize::from(entrance.from)], onwards + u32::from(entrance.time));
            // Most ways are ruled out here, before a square root is taken.
            if !travel.contains(entrance.needs)
                || step.found().is_some_and(|step| u32::from(step.time) <= at_least)
            {
                continue;
            }
            let across = if seat == goal { 0 } else { member.pace.time(entrance.end, departure) };
            if step.improve(at_least + across, entrance.exit) {
                departures[usize::from(entrance.from)] = entrance.start;
                queue.add(entrance.from);
            }
        }
    }
    steps.into()
}

/// The step from each portal towards a goal, given the table `within` a cluster towards any seat.
///
/// A goal that is a portal itself is approached from its front `seat` alone.
pub(super) fn between<'a>(
    clusters: &Clusters,
    goal: Role,
    seat: Seat,
    within: impl Fn(Seat) -> &'a [Step],
) -> Box<[Step]> {
    let portals = clusters.portals.len();
    let mut steps = vec![Step::NO_ROUTE; portals];
    // The side that each portal is entered from by its best route so far.
    let mut approaches = vec![seat; portals];
    let pairs = clusters.clusters.iter().map(|cluster| cluster.doors.len().pow(2)).sum();
    let mut queue = Queue::new(portals, pairs);
    if let Role::Portal(portal) = goal {
        steps[usize::from(portal)] = Step::ARRIVED;
    }

    let (mut target, mut onwards) = (seat, u32::from(Step::ARRIVED.time));
    loop {
        let (doors, towards_target) = (&clusters.cluster(target.cluster).doors, within(target));
        queue.spend(doors.len());
        for door in doors.iter().filter(|door| door.seat != target) {
            if let Some(step) = towards_target[usize::from(door.seat.index)].found()
                && steps[usize::from(door.portal)].improve(onwards + u32::from(step.time), step.exit)
            {
                approaches[usize::from(door.portal)] = door.beyond;
                queue.add(door.portal);
            }
        }
        let Some(portal) = queue.take() else { return steps.into() };
        target = approaches[usize::from(portal)];
        onwards = u32::from(steps[usize::from(portal)].time) + clusters.portal(portal).toll;
    }
}

/// The places whose times have improved since they were last spread from.
struct Queue {
    waiting: VecDeque<u16>,
    states: Vec<State>,
    /// The work that is left before places are no longer taken twice.
    patience: usize,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Waiting,
    Taken,
}

impl Queue {
    /// `work` is what it costs to spread from each of the `places` once.
    fn new(places: usize, work: usize) -> Self {
        Self {
            waiting: VecDeque::with_capacity(places),
            states: vec![State::Unseen; places],
            patience: PATIENCE * work,
        }
    }

    #[inline]
    fn add(&mut self, place: u16) {
        let state = &mut self.states[usize::from(place)];
        match state {
            State::Waiting => {}
            State::Taken if self.patience == 0 => {}
            State::Unseen | State::Taken => {
                *state = State::Waiting;
                self.waiting.push_back(place);
            }
        }
    }

    #[inline]
    fn take(&mut self) -> Option<u16> {
        let place = self.waiting.pop_front()?;
        self.states[usize::from(place)] = State::Taken;
        Some(place)
    }

    #[inline]
    fn spend(&mut self, work: usize) {
        self.patience = self.patience.saturating_sub(work);
    }
}
