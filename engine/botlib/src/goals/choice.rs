//! Which item a bot goes for: the one with the most weight for the time that it takes to get there.

use glam::Vec3;
use harena_botfiles::{Random, Weights};
use harena_navigation::{AreaId, Centis, Travel};

use super::items::{Approach, Item, Role, SHORTEST_WAIT};
use super::{Goal, Goals, Places};
use crate::moves::{Surroundings, standing_area};

/// Bots are a little quicker than the router says, and should not arrive before an item is back.
const HASTE: f32 = 0.9;

/// All that a choice of goal depends on.
pub struct Choice<'a> {
    /// What there is to choose from.
    pub places: &'a Places,
    /// The match, and the routes through it.
    pub surroundings: &'a Surroundings<'a>,
    /// Settles undecided weights.
    pub random: &'a mut Random,
    /// Where the bot is.
    pub origin: Vec3,
    /// What it has.
    pub inventory: &'a [i32],
    /// How it is willing to travel.
    pub travel: Travel,
    /// What is added to the weight of a dropped item, which will not be there for long.
    pub dropped_weight: f32,
}

impl Goals {
    /// Pushes the best item of all, and avoids it from now on. Says whether there is one.
    pub fn choose_long_term(&mut self, choice: Choice) -> bool {
        self.locate(&choice).is_some_and(|area| self.choose(choice, area, |_, _, _| true))
    }

    /// The same for the items that are less than `max_time` hundredths of a second away, and are either
    /// dropped or no further from `long_term` than the bot is.
    pub fn choose_nearby(&mut self, choice: Choice, long_term: Option<&Goal>, max_time: f32) -> bool {
        let Some(area) = self.locate(&choice) else { return false };
        let (routes, travel) = (choice.surroundings.routes, choice.travel);
        let time_left = |area, origin| routes.time(area, Some(origin), long_term?.area?, travel);
        let direct = time_left(area, choice.origin);
        self.choose(choice, area, |item, approach, time| {
            let is_on_the_way =
                |direct| time_left(approach.area, approach.origin).is_some_and(|left| left <= direct);
            (time.0 as f32) < max_time && (item.is_dropped() || direct.is_none_or(is_on_the_way))
        })
    }

    /// The area that routes start from. In the air, or in a nook that leads nowhere, it is the one before.
    fn locate(&mut self, choice: &Choice) -> Option<AreaId> {
        let navigation = choice.surroundings.navigation;
        let here = standing_area(choice.surroundings, choice.origin, self.client);
        let before = self.last_area.and_then(|area| navigation.area_id(area.number()));
        self.last_area = here.filter(|&area| navigation.has_exits(area)).or(before);
        self.last_area
    }

    fn choose(
        &mut self,
        mut choice: Choice,
        area: AreaId,
        suits: impl Fn(&Item, Approach, Centis) -> bool,
    ) -> bool {
        let Some(weights) = &self.weights else { return false };
        let (items, now) = (&choice.places.items, choice.surroundings.now);
        let (mut best, mut best_score) = (None, 0.0);
        let on_offer = || items.iter().filter(|item| item.is_for_bots() && item.has_appeared());
        let outset =
            choice.surroundings.routes.outset(area, choice.origin, choice.travel, on_offer().count());
        for item in on_offer() {
            if let Some(approach) = item.approach
                && let Some(weight) = choice.weigh(weights, item)
                && let Some(time) = outset.time_to(approach.area)
                && self.avoided.remaining(item.number, now) <= time.seconds() * HASTE
                && let score = weight / time.max(Centis(1)).seconds()
                && score > best_score
                && suits(item, approach, time)
            {
                (best, best_score) = (Some(item), score);
            }
        }

        let Some(item) = best else { return false };
        let wait = if item.is_dropped() { SHORTEST_WAIT } else { items.respawn_wait(item) };
        self.avoided.set(item.number, now, wait);
        self.stack.force(items.goal(item));
        true
    }
}

impl Choice<'_> {
    /// How much the bot wants `item`, if it does.
    fn weigh(&mut self, weights: &Weights, item: &Item) -> Option<f32> {
        let id = weights.find(&self.places.items.kind(item).class)?;
        let weight = weights.weigh_undecided(id, self.inventory, self.random);
        let weight = match item.role {
            Role::Placed => weight,
            Role::Roam { lure } => weight * lure,
            Role::Dropped { .. } => weight + self.dropped_weight,
        };
        (weight > 0.0).then_some(weight)
    }
}
