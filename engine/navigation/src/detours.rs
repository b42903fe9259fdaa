//! Places off the best route: other ways round to a goal.

use bitflags::bitflags;
use glam::Vec3;

use crate::{AreaContents, AreaId, Centis, Navigation, Router, Travel, WayKind};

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

        let (travel, areas) =
            (navigation.widened(from, goal, travel), navigation.areas().map(|(area, _)| area));
        let times =
            self.arrivals(from, origin, travel).into_iter().zip(self.times_to(goal, travel, areas.clone()));
        let candidate = |(area, (from_start, to_goal)): (AreaId, (Option<Centis>, Option<Centis>))| {
            let from_start = from_start.filter(|&time| share(time) <= 1.1 && navigation.has_exits(area))?;
            let to_goal = to_goal.filter(|&time| share(time) <= 0.8)?;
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
        let candidates: Vec<_> = areas.zip(times).filter_map(candidate).collect();
        adjoining(navigation, &candidates).iter().filter_map(|group| most_central(group)).collect()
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
