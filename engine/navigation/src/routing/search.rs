//! Makes tables, by spreading outwards from the goal against the ways.

use glam::Vec3;

use super::frontier::{Frontier, Queue};
use crate::clusters::{Cluster, Clusters, Role, Seat};
use crate::{AreaId, Travel};

/// The rest of a route, from one place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    /// Hundredths of a second from the start of the first way. Longer routes count as the longest that fits.
    pub time: u16,
    /// Which of the area's ways out is the first.
    pub exit: u16,
}

impl Step {
    pub const NO_ROUTE: Self = Self { time: u16::MAX, exit: 0 };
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
pub(super) fn within(
    cluster: &Cluster,
    goal: u16,
    travel: Travel,
    disabled: &[AreaId],
    mut frontier: impl Frontier,
) -> Box<[Step]> {
    let seats = cluster.members.len();
    let mut steps = vec![Step::NO_ROUTE; seats];
    // Where each area is left by its best way so far. A stray way leads on from nowhere in this cluster.
    let mut departures = vec![Some(Vec3::ZERO); seats];
    steps[usize::from(goal)] = Step::ARRIVED;
    frontier.add(goal, Step::ARRIVED.time);

    while let Some(seat) = frontier.take() {
        let member = &cluster.members[usize::from(seat)];
        let may_enter = travel.contains(member.needs) && disabled.binary_search(&member.area).is_err();
        let Some(departure) = departures[usize::from(seat)].filter(|_| may_enter) else {
            frontier.spend(1);
            continue;
        };
        let onwards = u32::from(steps[usize::from(seat)].time);
        let entrances = &cluster.entrances[member.entrances.clone()];
        frontier.spend(1 + entrances.len());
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
                departures[usize::from(entrance.from)] = (!entrance.is_stray).then_some(entrance.start);
                frontier.add(entrance.from, step.time);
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
    let mut frontier = Queue::new(portals, pairs);
    if let Role::Portal(portal) = goal {
        steps[usize::from(portal)] = Step::ARRIVED;
    }

    let (mut target, mut onwards) = (seat, u32::from(Step::ARRIVED.time));
    loop {
        let (doors, towards_target) = (&clusters.cluster(target.cluster).doors, within(target));
        frontier.spend(doors.len());
        for door in doors.iter().filter(|door| door.seat != target) {
            if let Some(step) = towards_target[usize::from(door.seat.index)].found()
                && steps[usize::from(door.portal)].improve(onwards + u32::from(step.time), step.exit)
            {
                approaches[usize::from(door.portal)] = door.beyond;
                frontier.add(door.portal, steps[usize::from(door.portal)].time);
            }
        }
        let Some(portal) = frontier.take() else { return steps.into() };
        target = approaches[usize::from(portal)];
        onwards = u32::from(steps[usize::from(portal)].time) + clusters.portal(portal).toll;
    }
}
