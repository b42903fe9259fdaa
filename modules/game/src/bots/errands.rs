//! Where a bot goes of its own accord: for an item, after a noise, to lie in wait, or just somewhere else.

use glam::Vec3;
use harena_sdk::{Bounds, Contents, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Item, mask};
use serde::{Deserialize, Serialize};

use super::character::Trait;
use super::landmarks::Purpose;
use super::legs::Course;
use super::mind::Turn;
use super::scene::Prize;
use super::senses::Senses;
use super::supplies::{self, Choice, Ledger};
use super::{arsenal, footing};
use crate::World;
use crate::entity::Kind;
use crate::triggers::Trigger;

/// Milliseconds between second thoughts about the errand, and between glances for items along the way.
const REVIEW: i32 = 2500;
const GLANCE: i32 = 500;
/// An armed bot leaves an item that scores less than this, times its aggression, to look for a fight.
const TRIFLE: f32 = 9.0;
/// A bot in poor shape puts an order off for an item that scores more than this.
const PRESSING: f32 = 20.0;
/// The least worth of an item for which a bot leaves its way, and a fight.
const ON_THE_WAY: f32 = 4.0;
const IN_A_FIGHT: f32 = 25.0;
/// The most milliseconds that an item along the way may add to a journey.
const DETOUR: i32 = 2000;
/// For how many milliseconds an item is left alone that a bot has failed to reach.
const DISGUST: i32 = 30_000;
/// How many places a bot with nothing to fetch chooses from.
const OUTINGS: u16 = 6;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Errands {
    main: Option<Errand>,
    /// An item close by, which comes first.
    aside: Option<Errand>,
    /// Where it makes for while no route leads anywhere.
    passage: Option<Vec3>,
    /// The score of the best item at the last review.
    score: f32,
    next_review: i32,
    next_glance: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Errand {
    object: Object,
    place: Bounds,
    /// When the bot gives it up.
    until: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Object {
    Fetch(EntityId),
    Visit,
    Camp,
}

impl Errands {
    /// Whether it is after an item.
    pub fn is_fetching(&self) -> bool {
        self.main.is_some_and(|errand| errand.item().is_some())
    }

    /// Whether that item is worth putting an order off for.
    pub fn is_pressing(&self) -> bool {
        self.is_fetching() && self.score > PRESSING
    }

    pub fn describe(&self, world: &World) -> String {
        match self.aside.or(self.main).map(|errand| errand.object) {
            Some(Object::Fetch(item)) => {
                let spec = world.rules.items.get(world.entities[item].state.item());
                format!("fetching {}", spec.map_or("an item", |spec| spec.classname))
            }
            Some(Object::Visit) => "roaming".to_owned(),
            Some(Object::Camp) => "camping".to_owned(),
            None => "looking for a way".to_owned(),
        }
    }

    /// Has the bot think again at once.
    pub fn reconsider(&mut self) {
        self.next_review = 0;
    }

    /// Keeps the errand for when the door in its way is open, which it may not be for long.
    pub fn hold(&mut self, time: i32) {
        (self.next_review, self.next_glance) = (time + 2 * REVIEW, time + REVIEW);
        if let Some(errand) = &mut self.main {
            errand.until = errand.until.max(time + 4 * REVIEW);
        }
    }

    /// Drops the errand that the bot was on, as it has found no way.
    pub fn give_up(&mut self, ledger: &mut Ledger, time: i32) {
        if let Some(item) = self.aside.take().or_else(|| self.main.take()).and_then(|errand| errand.item()) {
            ledger.shun(item, time + DISGUST);
        }
        self.next_review = self.next_review.min(time + 300);
    }

    /// The course to an item close by, if there is one worth the steps and not too far off the way to `goal`.
    pub fn aside(&mut self, turn: &mut Turn, ledger: &mut Ledger, goal: Option<Bounds>) -> Option<Course> {
        if self.aside.take_if(|errand| errand.is_over(turn, ledger)).is_some() {
            self.next_glance = 0;
        }
        if self.aside.is_none() && turn.time >= self.next_glance {
            self.next_glance = turn.time + GLANCE;
            let choice = ledger.nearby(turn, if goal.is_some() { ON_THE_WAY } else { IN_A_FIGHT });
            let choice = choice.filter(|choice| goal.is_none_or(|goal| is_on_the_way(turn, choice, goal)));
            self.aside = choice.map(|choice| Errand::fetch(&choice, turn.time));
        }
        self.aside.map(|errand| Course::Travel(errand.place))
    }

    pub fn drop_aside(&mut self) {
        self.aside = None;
    }

    /// The course of the main errand, which is chosen afresh when it is over, and now and then before.
    pub fn pursue(&mut self, turn: &mut Turn, ledger: &mut Ledger, senses: &Senses) -> Course {
        if self.main.take_if(|errand| errand.is_over(turn, ledger)).is_some() {
            self.reconsider();
        }
        if turn.time >= self.next_review {
            self.main = self.choose(turn, ledger, senses);
            self.passage =
                if self.main.is_none() && turn.scene.navigable { passage_in_sight(turn) } else { None };
            self.next_review = turn.time + if self.main.is_some() { REVIEW } else { GLANCE };
        }
        match self.main {
            Some(errand) if errand.is_waiting(turn) => Course::Stand,
            Some(errand) => Course::Travel(errand.place),
            None => self.passage.map_or(Course::Wander, Course::Scramble),
        }
    }

    fn choose(&mut self, turn: &mut Turn, ledger: &mut Ledger, senses: &Senses) -> Option<Errand> {
        let current = self.main.and_then(|errand| errand.item());
        let confident = arsenal::is_confident(turn);
        let danger = senses.foe.filter(|_| !confident).map(|foe| foe.point);
        let best = ledger.best(turn, current, danger);
        self.score = best.map_or(0.0, |choice| choice.score);
        // Going on with the same errand does not earn it more time.
        let fetch = best.map(|choice| match self.main {
            Some(errand) if Some(choice.prize.id) == current => errand,
            _ => Errand::fetch(&choice, turn.time),
        });
        let bar = if confident { TRIFLE * (0.5 + turn.character.get(Trait::AGGRESSION)) } else { 0.0 };
        if best.is_some_and(|choice| choice.score > bar) {
            return fetch;
        }
        let under_way = self.main.filter(|errand| current.is_none() && errand.object == Object::Camp);
        let noise = senses.noise(turn.time).filter(|_| confident);
        under_way
            .or_else(|| visit(turn, &[(noise?, 1.0)], Object::Visit, 0))
            .or(self.main.filter(|_| current.is_none()))
            .or_else(|| confident.then(|| camp(turn)).flatten())
            .or_else(|| if fetch.is_some() && turn.random().chance(0.7) { fetch } else { outing(turn) })
            .or(fetch)
    }
}

impl Errand {
    fn fetch(choice: &Choice, time: i32) -> Self {
        let object = Object::Fetch(choice.prize.id);
        Self { object, place: supplies::place(&choice.prize), until: deadline(time, choice.time) }
    }

    fn item(&self) -> Option<EntityId> {
        if let Object::Fetch(item) = self.object { Some(item) } else { None }
    }

    fn is_within(&self, turn: &Turn, reach: f32) -> bool {
        let offset = self.place.center() - turn.me.origin;
        offset.truncate().length() < reach && offset.z.abs() < 64.0
    }

    /// Whether the route has ended on the floor below the place, as it does where no jump pad throws anybody.
    fn hangs_overhead(&self, turn: &mut Turn) -> bool {
        let offset = self.place.center() - turn.me.origin;
        let below = offset.z > 80.0 && offset.truncate().length() < 32.0 && turn.me.ground().is_some();
        below
            && turn
                .world
                .server
                .navigation()
                .route(turn.me.origin, self.place, turn.travel, 1)
                .is_some_and(|legs| legs.is_empty())
    }

    /// Whether the bot is there, and stays.
    fn is_waiting(&self, turn: &Turn) -> bool {
        match self.object {
            Object::Fetch(item) => {
                self.is_within(turn, 24.0) && !turn.world.entities[item].contents.contains(Contents::TRIGGER)
            }
            Object::Visit => false,
            Object::Camp => self.is_within(turn, 48.0),
        }
    }

    fn is_over(&mut self, turn: &mut Turn, ledger: &mut Ledger) -> bool {
        let item = match self.object {
            Object::Fetch(item) => item,
            Object::Visit => return turn.time > self.until || self.is_within(turn, 64.0),
            Object::Camp => return turn.time > self.until,
        };
        let Some(prize) = Prize::of(item, &turn.world.entities[item]) else { return true };
        // It may ride a platform, or have been thrown.
        self.place = supplies::place(&prize);
        let distance = prize.origin.distance(turn.me.origin);
        // Standing on an item that is still there means that it cannot be had.
        if turn.time > self.until || prize.due.is_none() && distance < 20.0 && turn.me.velocity == Vec3::ZERO
        {
            ledger.shun(item, turn.time + DISGUST);
            return true;
        }
        if self.hangs_overhead(turn) {
            ledger.shun(item, turn.time + 4 * DISGUST);
            return true;
        }
        let Some(due) = prize.due else { return !supplies::can_take(turn, &prize) };
        let late = due - turn.time > supplies::patience(turn) + (distance * 4.0) as i32;
        let seen = late && distance < 1200.0 && {
            distance < 100.0
                || turn.world.ray(turn.me.eye(), prize.origin, mask::OPAQUE, None).fraction == 1.0
        };
        if seen {
            ledger.miss(turn, &prize);
        }
        seen
    }
}

fn deadline(now: i32, journey: i32) -> i32 {
    now + 3000 + 2 * journey
}

/// A teleporter or jump pad close by, which may lead out of a place that no route leaves.
fn passage_in_sight(turn: &mut Turn) -> Option<Vec3> {
    let origin = turn.me.origin;
    let passages = turn.world.entities.iter().filter_map(|(_, entity)| {
        let Kind::Trigger(Trigger::JumpPad | Trigger::Teleporter { spectators_only: false }) = entity.kind
        else {
            return None;
        };
        let point = entity.area().center();
        (entity.linked && (point - origin).abs().cmplt(Vec3::new(400.0, 400.0, 80.0)).all()).then_some(point)
    });
    let passages: Vec<_> = passages.take(4).collect();
    passages.into_iter().find(|&point| {
        let near_it = turn.world.ray(turn.me.eye(), point, mask::SOLID, None).end.distance(point) < 32.0;
        near_it && footing::is_safe(turn.world, origin.midpoint(point.with_z(origin.z)))
    })
}

fn is_on_the_way(turn: &mut Turn, choice: &Choice, goal: Bounds) -> bool {
    if supplies::place(&choice.prize) == goal {
        return false;
    }
    if !turn.scene.navigable {
        return true;
    }
    let navigation = turn.world.server.navigation();
    let [direct, onward] = [turn.me.origin, choice.prize.origin + Vec3::Z * 10.0]
        .map(|start| navigation.travel_time(start, goal, turn.travel).map(i64::from));
    direct.zip(onward).is_some_and(|(direct, onward)| onward - direct < i64::from(DETOUR - choice.time))
}

/// An errand to one of `places`, chosen by their weights among those that there is a way to.
fn visit(turn: &mut Turn, places: &[(Vec3, f32)], object: Object, stay: i32) -> Option<Errand> {
    let boxes: Vec<_> = places.iter().map(|&(origin, _)| Item::BOUNDS.at(origin)).collect();
    let times = turn.times_to(&boxes);
    let options = boxes.into_iter().zip(times).zip(places).filter_map(|((place, time), &(_, weight))| {
        let time = time.filter(|&time| time > 500 || stay > 0)?;
        let errand = Errand { object, place, until: deadline(turn.time, time) + stay };
        Some((weight * turn.random().unit(), errand))
    });
    options.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, errand)| errand)
}

fn camp(turn: &mut Turn) -> Option<Errand> {
    let taste = turn.character.get(Trait::CAMPER);
    let level = &mut *turn.world.level;
    let spots = level.bots.landmarks.iter().filter_map(|landmark| match landmark.purpose {
        Purpose::Camp(stay) => Some((landmark.origin, stay)),
        Purpose::Roam(_) => None,
    });
    let spots: Vec<_> = spots.collect();
    let &(origin, stay) = level.random.pick(&spots)?;
    level.random.chance(0.3 * taste).then(|| visit(turn, &[(origin, 1.0)], Object::Camp, stay))?
}

/// An errand to where others may be: an item, a mark of the map's author, or failing those anywhere.
fn outing(turn: &mut Turn) -> Option<Errand> {
    if !turn.scene.navigable {
        return None;
    }
    let mut places = Vec::new();
    for _ in 0..OUTINGS / 2 {
        let level = &mut *turn.world.level;
        let fixed = level.random.pick(&turn.scene.prizes).filter(|prize| !prize.dropped);
        places.extend(fixed.map(|prize| (prize.origin, 50.0)));
        let landmark = level.random.pick(&level.bots.landmarks).map(|it| (it.origin, it.purpose));
        if let Some((origin, Purpose::Roam(weight))) = landmark {
            places.push((origin, weight));
        }
    }
    visit(turn, &places, Object::Visit, 0).or_else(|| {
        let seed = turn.random().bits();
        let spots = turn.world.server.navigation().sample(seed, OUTINGS).into_iter();
        let safe = spots.filter(|spot| !spot.liquids.intersects(footing::HARMFUL));
        let places: Vec<_> = safe.map(|spot| (spot.origin, 1.0)).collect();
        visit(turn, &places, Object::Visit, 0)
    })
}
