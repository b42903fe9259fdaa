//! What a bot can be told to do, and how it goes about that.

use glam::Vec3;
use harena_sdk::{Bounds, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Item, mask};
use serde::{Deserialize, Serialize};

use super::legs::Course;
use super::mind::Turn;
use super::tactics::Tactics;
use crate::entity::Kind;

/// Milliseconds between the times that the rules are asked for an order.
const BRIEFING: i32 = 500;
/// For how many milliseconds a bot that has found no way minds its own business.
const LEAVE: i32 = 3000;
/// How near counts as being at a point, and with somebody.
const AT: f32 = 48.0;
const WITH: f32 = 160.0;

/// Something that a bot is to do. It still picks up what lies along its way, and shoots at its foes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// What.
    pub task: Task,
    /// It does not stop to fight, nor to heal or arm itself, as when it carries a flag.
    pub urgent: bool,
    /// The level time at which it lapses.
    pub until: Option<i32>,
}

/// What an [`Order`] is for. One that names an entity is done when that is gone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Going to a point.
    Reach(Vec3),
    /// Running into an entity, such as an item or a trigger.
    Touch(EntityId),
    /// Staying within `radius` of `place`, and keeping watch.
    Guard {
        /// The middle of the post.
        place: Vec3,
        /// How far a fight or an item may draw the bot from it.
        radius: f32,
    },
    /// Keeping close to an entity.
    Follow(EntityId),
    /// Finding and destroying a foe, or anything vulnerable that is no player.
    Attack(EntityId),
    /// Going round these points in turn.
    Patrol(Vec<Vec3>),
}

impl Order {
    /// An order that is not urgent, and does not lapse.
    pub fn new(task: Task) -> Self {
        Self { task, urgent: false, until: None }
    }
}

/// How a bot is getting on with its order.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Duty {
    /// The bot's own order, or else its team's, as the rules have changed it.
    order: Option<Order>,
    /// The bot's own order at that time.
    given: Option<Order>,
    next_briefing: i32,
    off_until: i32,
    /// The point of a patrol that is next.
    stop: usize,
    tactics: Tactics,
}

impl Duty {
    pub fn order(&self) -> Option<&Order> {
        self.order.as_ref()
    }

    /// The place that the bot guards.
    pub fn post(&self) -> Option<Vec3> {
        if let Task::Guard { place, .. } = self.order.as_ref()?.task { Some(place) } else { None }
    }

    /// Whether a guard at `origin` has strayed.
    pub fn is_off_post(&self, origin: Vec3) -> bool {
        let Some(Order { task: Task::Guard { place, radius }, .. }) = self.order else { return false };
        origin.distance(place) > radius
    }

    pub fn give_up(&mut self, time: i32) {
        self.off_until = time + LEAVE;
        self.stop += 1;
        self.tactics.drop_flank();
    }

    /// Clears an order that is done, and now and then asks the rules for the one to follow.
    pub fn review(&mut self, turn: &mut Turn, has_foe: bool) {
        let own = turn.world.clients[turn.id].bot.as_ref().and_then(|bot| bot.order.as_ref());
        let pending = own.filter(|order| !is_done(turn, order));
        if pending != self.given.as_ref() || own.is_some() != pending.is_some() {
            (self.given, self.next_briefing, self.off_until) = (pending.cloned(), 0, 0);
            if let Some(bot) = &mut turn.world.clients[turn.id].bot {
                bot.order.clone_from(&self.given);
            }
        }
        if turn.time >= self.next_briefing || self.order.as_ref().is_some_and(|it| is_done(turn, it)) {
            self.next_briefing = turn.time + BRIEFING;
            let order = self.given.clone().or_else(|| self.tactics.order(turn, has_foe));
            let (world, id) = (&mut *turn.world, turn.id);
            self.order = world.active_rules().fold(order, |it, rule| rule.bot_order(world, id, it));
        }
        self.order.take_if(|order| is_done(turn, order));
    }

    /// The course that the order calls for, unless there is nothing to do about it now.
    pub fn course(&mut self, turn: &mut Turn) -> Option<Course> {
        let order = self.order.as_ref().filter(|_| turn.time >= self.off_until)?;
        if let Task::Guard { place, radius } = order.task
            && is_near(turn, place, (radius * 0.4).max(AT))
            && (is_near(turn, place, AT)
                || turn.world.ray(turn.me.eye(), place, mask::SOLID, None).fraction > 0.9)
        {
            return Some(Course::Stand);
        }
        let to_point = |point| Course::Travel(Item::BOUNDS.at(point));
        let area = |id: EntityId| {
            let present = id.client().is_none() || turn.world.is_alive(id);
            present.then(|| turn.world.entities[id].area())
        };
        Some(match &order.task {
            &Task::Reach(place) | &Task::Guard { place, .. } => to_point(place),
            &Task::Follow(id) if is_near(turn, area(id)?.center(), WITH) => Course::Stand,
            &Task::Follow(id) | &Task::Touch(id) | &Task::Attack(id) => Course::Travel(area(id)?),
            Task::Patrol(points) => {
                self.stop = self.stop.checked_rem(points.len())?;
                self.stop += usize::from(is_near(turn, points[self.stop], AT));
                to_point(points[self.stop % points.len()])
            }
        })
    }
}

fn is_near(turn: &Turn, point: Vec3, reach: f32) -> bool {
    let offset = point - turn.me.origin;
    offset.truncate().length() < reach && offset.z.abs() < reach.max(64.0)
}

fn is_done(turn: &Turn, order: &Order) -> bool {
    let entities = &turn.world.entities;
    let gone = |id: EntityId| id.index() >= EntityId::COUNT || matches!(entities[id].kind, Kind::Free);
    let done = match order.task {
        // The engine would trap the module for a place that is not finite.
        Task::Reach(point) => !point.is_finite() || is_near(turn, point, AT),
        Task::Guard { place, .. } => !place.is_finite(),
        Task::Patrol(ref points) => !points.iter().all(|point| point.is_finite()),
        Task::Follow(id) => gone(id),
        Task::Touch(id) if gone(id) => true,
        Task::Touch(id) => {
            let taken = matches!(entities[id].kind, Kind::Item(_))
                && !entities[id].contents.contains(Contents::TRIGGER);
            let body: Bounds = entities[turn.id.entity()].area();
            taken || body.meets(entities[id].area())
        }
        Task::Attack(id) if gone(id) => true,
        Task::Attack(id) if id.client().is_some() || entities[id].is_creature() => !turn.world.is_alive(id),
        Task::Attack(id) => !entities[id].vulnerable,
    };
    done || order.until.is_some_and(|until| turn.time >= until)
}
