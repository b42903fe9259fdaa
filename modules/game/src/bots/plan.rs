//! What a bot does next. Each time it thinks, the most pressing of its concerns sets its course.

use glam::Vec3;
use harena_sdk::{Bounds, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Item, Powerup};
use serde::{Deserialize, Serialize};

use super::arsenal;
use super::character::Trait;
use super::errands::Errands;
use super::legs::{Course, Legs, Trouble};
use super::mind::Turn;
use super::orders::{Duty, Task};
use super::refuge::Refuge;
use super::senses::{Contact, Senses};
use super::supplies::Ledger;
use super::switches::Chores;
use crate::World;

/// A bot closes in on a foe who is farther than this, whatever its weapon.
const LONG_SHOT: f32 = 1400.0;
/// The same for a thing that stands still.
const SURE_SHOT: f32 = 700.0;
/// For how many milliseconds it does not try again to get at a foe that it has found no way to.
const STANDOFF: i32 = 3000;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Plan {
    concern: Concern,
    refuge: Refuge,
    chores: Chores,
    duty: Duty,
    errands: Errands,
    standoff_until: i32,
}

/// What has set the course.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
enum Concern {
    Escape,
    /// The sphere of invulnerability holds it.
    Rooted,
    Switch,
    Fight,
    Chase,
    Retreat,
    Order,
    /// An item close by.
    Aside,
    #[default]
    Errand,
}

impl Plan {
    /// What it has been told to attack.
    pub fn quarry(&self) -> Option<EntityId> {
        if let Task::Attack(quarry) = self.duty.order()?.task { Some(quarry) } else { None }
    }

    pub fn switch_to_shoot(&self) -> Option<EntityId> {
        self.chores.in_sights().filter(|_| self.concern == Concern::Switch)
    }

    /// The place that it guards, if nothing else is on its mind.
    pub fn post(&self) -> Option<Vec3> {
        self.duty.post().filter(|_| self.concern == Concern::Order)
    }

    /// Whether it has no time to lose.
    pub fn is_pressed(&self) -> bool {
        self.refuge.is_needed() || self.concern == Concern::Switch || self.is_urgent()
    }

    pub fn describe(&self, world: &World) -> String {
        match self.concern {
            Concern::Escape => "escaping".to_owned(),
            Concern::Switch => "opening a door".to_owned(),
            Concern::Fight | Concern::Rooted => "fighting".to_owned(),
            Concern::Chase => "chasing".to_owned(),
            Concern::Order => "following an order".to_owned(),
            Concern::Retreat => format!("retreating, {}", self.errands.describe(world)),
            Concern::Aside | Concern::Errand => self.errands.describe(world),
        }
    }

    pub fn decide(
        &mut self,
        turn: &mut Turn,
        senses: &mut Senses,
        ledger: &mut Ledger,
        legs: &mut Legs,
    ) -> Course {
        self.duty.review(turn, senses.foe.is_some());
        match legs.take_trouble() {
            Some(_) if self.concern == Concern::Switch && self.chores.is_waiting() => {}
            Some(Trouble::Barred(door))
                if !matches!(self.concern, Concern::Fight | Concern::Escape)
                    && self.chores.open(turn, door) => {}
            Some(_) => self.give_up(turn, ledger),
            None => {}
        }
        let (mut concern, mut course) = self.weigh_up(turn, senses, ledger);

        // A jump or a ride is not broken off for an item, and a fight only for a good one.
        let goal = match course {
            Course::Travel(goal) => Some(goal),
            _ => self.duty.post().filter(|_| concern == Concern::Order).map(body_at),
        };
        let free = !matches!(concern, Concern::Escape | Concern::Switch)
            && (goal.is_some() || concern == Concern::Fight)
            && (self.concern == Concern::Aside || legs.is_strolling());
        if !free {
            self.errands.drop_aside();
        } else if let Some(aside) =
            self.errands.aside(turn, ledger, goal.filter(|_| concern != Concern::Fight))
        {
            (concern, course) = (Concern::Aside, aside);
        }
        self.concern = concern;
        course
    }

    fn is_urgent(&self) -> bool {
        self.duty.order().is_some_and(|order| order.urgent)
    }

    fn give_up(&mut self, turn: &mut Turn, ledger: &mut Ledger) {
        match self.concern {
            Concern::Escape => {}
            Concern::Switch if self.chores.try_another(turn) => {}
            Concern::Fight | Concern::Chase => self.standoff_until = turn.time + STANDOFF,
            Concern::Order => self.duty.give_up(turn.time),
            _ => self.errands.give_up(ledger, turn.time),
        }
    }

    fn weigh_up(&mut self, turn: &mut Turn, senses: &mut Senses, ledger: &mut Ledger) -> (Concern, Course) {
        if turn.me.has_powerup(Powerup::INVULNERABILITY) {
            return (Concern::Rooted, Course::Stand);
        }
        if let Some(course) = self.refuge.course(turn) {
            return (Concern::Escape, course);
        }
        let confident = arsenal::is_confident(turn);
        let bound = self.is_urgent() || self.duty.is_off_post(turn.me.origin);
        // What cannot run away is attacked from where the bot's weapon does best.
        let is_target = |foe: &Contact| {
            Some(foe.id) == self.quarry()
                && !turn.world.is_alive(foe.id)
                && (!self.is_urgent() || foe.point.distance(turn.me.origin) < SURE_SHOT)
        };
        if let Some(foe) = senses.in_sight().filter(|foe| confident && !bound || is_target(foe)) {
            return (Concern::Fight, self.engage(turn, foe));
        }
        if let Some(course) = self.chores.course(turn) {
            self.errands.hold(turn.time);
            return (Concern::Switch, course);
        }
        if confident
            && self.duty.order().is_none()
            && let Some(course) = self.chase(turn, senses)
        {
            return (Concern::Chase, course);
        }

        let threatened = senses.in_sight().copied().filter(|_| !bound);
        if threatened.is_none()
            && let Some(course) = self.duty.course(turn)
        {
            // A bot that is in no state to fight sees to that first, if there is anything to be had.
            let errand = (!confident && !self.is_urgent()).then(|| self.errands.pursue(turn, ledger, senses));
            return match errand {
                Some(errand) if self.errands.is_pressing() => (Concern::Errand, errand),
                _ => (Concern::Order, course),
            };
        }
        if threatened.is_some() && matches!(self.concern, Concern::Chase | Concern::Errand | Concern::Order) {
            self.errands.reconsider();
        }
        let errand = self.errands.pursue(turn, ledger, senses);
        match threatened {
            // With nothing to run to, it may as well fight.
            Some(foe) if !self.errands.is_fetching() || errand == Course::Stand => {
                (Concern::Fight, self.engage(turn, &foe))
            }
            Some(_) => (Concern::Retreat, errand),
            None => (Concern::Errand, errand),
        }
    }

    /// Circles a foe who is within the reach of the bot's weapon, and closes in on one who is not.
    fn engage(&self, turn: &Turn, foe: &Contact) -> Course {
        let reach = turn.world.rules.arms.get(&turn.me.weapon()).map_or(0.0, |arm| arm.range.1);
        // It comes well within reach before it stops, or it would be to and fro at the edge.
        let near_enough = reach.min(if turn.world.is_alive(foe.id) { LONG_SHOT } else { SURE_SHOT }) * 0.8;
        let distance = foe.point.distance(turn.me.origin);
        if distance > near_enough.max(120.0) && turn.time >= self.standoff_until {
            Course::Travel(body_at(foe.point))
        } else {
            Course::Duel(foe.point)
        }
    }

    /// Goes to where a foe was last seen, for as long as the bot's temper lasts.
    fn chase(&self, turn: &Turn, senses: &mut Senses) -> Option<Course> {
        let foe = senses.foe.filter(|_| turn.time >= self.standoff_until)?;
        let temper = turn.character.get(Trait::AGGRESSION).midpoint(turn.character.get(Trait::VENGEFULNESS));
        if foe.point.distance(turn.me.origin) < 64.0 {
            senses.foe = None;
            return None;
        }
        (((turn.time - foe.seen_at) as f32) < 1000.0 + 4000.0 * temper)
            .then(|| Course::Travel(body_at(foe.point)))
    }
}

fn body_at(point: Vec3) -> Bounds {
    Item::BOUNDS.at(point)
}
