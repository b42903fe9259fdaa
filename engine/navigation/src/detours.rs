//! Places off the best route: other ways round to a goal, and somewhere to roam to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitflags::bitflags;
use glam::Vec3;

use crate::{AreaContents, AreaFlags, AreaId, Centis, Navigation, Presence, Router, Travel, WayKind};

/// How many areas are tried for a place to stand in.
const ROAMING_TRIES: usize = 64;

bitflags! {
    /// The areas that an alternative may lead through.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub struct Via: u32 {
        /// Any.
        const ALL = 1;
        /// [`AreaContents::CLUSTER_PORTAL`].
        const CLUSTER_PORTALS = 2;
        /// [`AreaContents::VIEW_PORTAL`].
        const VIEW_PORTALS = 4;
    }
}

/// A place to go to first, so as to come at a goal from another side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Alternative {
    /// Its area.
    pub area: AreaId,
    /// The area's centre.
    pub origin: Vec3,
    /// How long it takes to get there.
    pub from_start: Centis,
    /// How long it takes from there.
    pub to_goal: Centis,
    /// How much longer that is than the best route.
    pub extra: Centis,
}

impl Router {
    /// One place on each of the routes from `origin` in the area `from` to `goal` that are not far out of the way.
    ///
    /// Portals are doorways, so each lies on a route of its own. On a map that has none, the passages halfway
    /// to the goal stand in for them.
    pub fn alternatives(
        &self,
        from: AreaId,
        origin: Vec3,
        goal: AreaId,
        travel: Travel,
        via: Via,
    ) -> Vec<Alternative> {
        let navigation = &**self.navigation();
        let Some(best) =
            self.time(from, Some(origin), goal, travel).filter(|_| from != goal && !via.is_empty())
        else {
            return Vec::new();
        };
        let mut portals = AreaContents::empty();
        portals.set(AreaContents::CLUSTER_PORTAL, via.contains(Via::CLUSTER_PORTALS));
        portals.set(AreaContents::VIEW_PORTAL, via.contains(Via::VIEW_PORTALS));
        let is_portal = |area| navigation.area(area).contents.intersects(portals);
        let has_portals = navigation.areas().any(|(area, _)| is_portal(area));
        let share = |time: Centis| time.0 as f32 / best.0 as f32;

        let arrivals = self.arrivals(from, origin, navigation.widened(from, goal, travel));
        let candidate = |(index, from_start): (usize, Option<Centis>)| {
            let area = AreaId::from_index(index);
            let from_start = from_start.filter(|&time| share(time) <= 1.1 && navigation.has_exits(area))?;
            let to_goal = self.time(area, None, goal, travel).filter(|&time| share(time) <= 0.8)?;
            let extra = Centis((from_start + to_goal).0.saturating_sub(best.0));
            let is_halfway = (0.4..=0.65).contains(&share(to_goal)) && share(extra) <= 0.5;
            let suits = via.contains(Via::ALL) || if has_portals { is_portal(area) } else { is_halfway };
            suits.then(|| Alternative {
                area,
                origin: navigation.area(area).center,
                from_start,
                to_goal,
                extra,
            })
        };
        let candidates: Vec<_> = arrivals.into_iter().enumerate().filter_map(candidate).collect();
        adjoining(navigation, &candidates).iter().filter_map(|group| most_central(group)).collect()
    }

    /// A place to stand or swim that can be reached from the area `from`. The `seed` picks it.
    pub fn random_goal(&self, from: AreaId, travel: Travel, seed: u32) -> Option<(AreaId, Vec3)> {
        const UNFIT: AreaContents = AreaContents::LAVA
            .union(AreaContents::SLIME)
            .union(AreaContents::DO_NOT_ENTER)
            .union(AreaContents::TELEPORTER)
            .union(AreaContents::JUMP_PAD);
        let navigation = &**self.navigation();
        let mut areas = self.reachable(from, travel);
        areas.retain(|&area| navigation.has_exits(area) && !navigation.area(area).contents.intersects(UNFIT));
        // Multiplying by the golden ratio spreads seeds that count up.
        let first = ((u64::from(seed.wrapping_mul(0x9e37_79b9)) * areas.len() as u64) >> 32) as usize;
        areas.rotate_left(first);
        areas.into_iter().take(ROAMING_TRIES).find_map(|area| Some((area, resting_place(navigation, area)?)))
    }

    /// The areas that ways lead to from `from`, and that area itself.
    fn reachable(&self, from: AreaId, travel: Travel) -> Vec<AreaId> {
        let navigation = self.navigation();
        let travel = navigation.widened(from, from, travel);
        let mut seen = vec![false; navigation.area_count()];
        seen[from.index()] = true;
        let (mut areas, mut next) = (vec![from], 0);
        while let Some(&area) = areas.get(next) {
            next += 1;
            for (_, way) in navigation.exits(area) {
                if !seen[way.to.index()] && self.allows(way, travel) {
                    seen[way.to.index()] = true;
                    areas.push(way.to);
                }
            }
        }
        areas
    }

    /// How soon each area can be entered. One search outwards serves for all, where tables would take one each.
    fn arrivals(&self, from: AreaId, origin: Vec3, travel: Travel) -> Vec<Option<Centis>> {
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

/// Groups the `candidates`, which are in the order of their areas, by whether one can step between them.
fn adjoining(navigation: &Navigation, candidates: &[Alternative]) -> Vec<Vec<Alternative>> {
    let mut grouped = vec![false; candidates.len()];
    let mut groups = Vec::new();
    for first in 0..candidates.len() {
        let (mut group, mut waiting) = (Vec::new(), vec![first]);
        while let Some(index) = waiting.pop() {
            if std::mem::replace(&mut grouped[index], true) {
                continue;
            }
            group.push(candidates[index]);
            let steps = navigation.exits(candidates[index].area).filter(|(_, way)| {
                matches!(way.kind, WayKind::Walk | WayKind::Crouch | WayKind::Swim | WayKind::Ladder)
            });
            waiting
                .extend(steps.filter_map(|(_, way)| {
                    candidates.binary_search_by_key(&way.to, |other| other.area).ok()
                }));
        }
        if !group.is_empty() {
            groups.push(group);
        }
    }
    groups
}

fn most_central(group: &[Alternative]) -> Option<Alternative> {
    let middle = group.iter().map(|member| member.origin).sum::<Vec3>() / group.len() as f32;
    group.iter().copied().min_by(|a, b| a.origin.distance(middle).total_cmp(&b.origin.distance(middle)))
}

/// The middle of an area of liquid, or the floor below the middle of another.
fn resting_place(navigation: &Navigation, id: AreaId) -> Option<Vec3> {
    let area = navigation.area(id);
    let place = if area.flags.contains(AreaFlags::LIQUID) {
        area.center
    } else if area.flags.contains(AreaFlags::GROUNDED) {
        let drop =
            navigation.trace(area.center, area.center.with_z(area.bounds.min.z - 1.0), Presence::CROUCH);
        // A drafted area may reach into its floor, or have a centre that stands on it already.
        if drop.fraction < 1.0 { drop.end } else { area.center }
    } else {
        return None;
    };
    (navigation.area_at(place) == Some(id)).then_some(place)
}
