//! What each item is worth to a bot, and what it remembers of those that are gone.

use std::collections::BTreeMap;

use glam::Vec3;
use harena_sdk::{Bounds, EntityId};
use harena_shared::prelude::*;
use harena_shared::{Item, ItemKind, ItemSpec, Powerup, Stat, Weapon};
use serde::{Deserialize, Serialize};

use super::mind::Turn;
use super::roles::Role;
use super::scene::Prize;
use super::{arsenal, inventory};

/// How many of the most promising items a choice asks the way to.
const SHORTLIST: usize = 20;
const NEARBY_SHORTLIST: usize = 4;
/// A bot knows whether the items this near are there, and finds dropped ones at twice the distance.
const EARSHOT: f32 = 400.0;
/// Every errand is counted as this many milliseconds longer, so that trifles underfoot do not always win.
const OVERHEAD: f32 = 1500.0;
/// How much the character's weight counts beside the bot's need, from 0 to 1. The files' weights span five
/// orders of magnitude, and alone would have a dying bot pass health for a box of shells.
const TASTE: f32 = 0.2;
/// For how many milliseconds an item that there is no way to is left out.
const NO_WAY: i32 = 8000;
/// A bot does not set out for an item that it expects back later than this, in milliseconds.
const LONGEST_WAIT: i32 = 15_000;

/// What a bot has learnt of the items. It outlasts a death.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ledger {
    /// Those that are gone, and when it expects each back.
    gone: BTreeMap<EntityId, i32>,
    /// Those that it has found no way to, and when it will try each again.
    shunned: BTreeMap<EntityId, i32>,
}

/// An item to go for.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice {
    pub prize: Prize,
    /// The milliseconds until the bot can have it.
    pub time: i32,
    /// Its worth for each second of the errand.
    pub score: f32,
}

impl Ledger {
    pub fn shun(&mut self, item: EntityId, until: i32) {
        self.shunned.insert(item, until);
    }

    /// Notes that an item is gone. Only the best bots keep exact time.
    pub fn miss(&mut self, turn: &mut Turn, prize: &Prize) {
        let vagueness = 12_000.0 * (1.0 - turn.character.mastery) * turn.random().unit();
        self.gone.insert(prize.id, prize.due.unwrap_or(turn.time).saturating_add(vagueness as i32));
    }

    /// The item that repays its journey best. `current` has an edge, and so has what is away from `danger`.
    pub fn best(
        &mut self,
        turn: &mut Turn,
        current: Option<EntityId>,
        danger: Option<Vec3>,
    ) -> Option<Choice> {
        self.gone.retain(|_, until| *until > turn.time);
        self.shunned.retain(|_, until| *until > turn.time);
        let origin = turn.me.origin;
        let (scene, mut hopes) = (turn.scene, Vec::new());
        for (prize, worth) in appraise(turn, &scene.prizes) {
            let distance = prize.origin.distance(origin);
            let wait = self.wait_for(turn, &prize, distance);
            let guarded = danger.is_some_and(|danger| prize.origin.distance(danger) < distance);
            let worth =
                worth * if guarded { 0.3 } else { 1.0 } * if Some(prize.id) == current { 1.5 } else { 1.0 };
            // No route is quicker than a straight run, unless it has a teleporter.
            let soonest = (distance * 3.0).max(wait as f32);
            let known = !prize.dropped || distance < 2.0 * EARSHOT;
            if known && wait < LONGEST_WAIT && !self.shunned.contains_key(&prize.id) {
                hopes.push((worth / (soonest + OVERHEAD), worth, wait, prize));
            }
        }
        hopes.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        hopes.truncate(SHORTLIST);

        let places: Vec<_> = hopes.iter().map(|(.., prize)| place(prize)).collect();
        let times = turn.times_to(&places);
        // With no way to any, the fault may be with where the bot stands.
        let pause =
            if times.iter().any(Option::is_some) && turn.scene.navigable { NO_WAY } else { NO_WAY / 4 };
        let patience = patience(turn);
        let choices = hopes.into_iter().zip(times).filter_map(|((_, worth, wait, prize), time)| {
            let Some(time) = time else {
                self.shun(prize.id, turn.time + pause);
                return None;
            };
            let score = 1000.0 * worth / (time.max(wait) as f32 + OVERHEAD);
            (wait <= time + patience).then_some(Choice { prize, time: time.max(wait), score })
        });
        choices.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// The best item that lies a moment's walk away, and is worth at least `least`.
    pub fn nearby(&self, turn: &mut Turn, least: f32) -> Option<Choice> {
        let origin = turn.me.origin;
        let mut near: Vec<_> = (turn.scene.prizes.iter())
            .filter(|prize| prize.due.is_none() && prize.origin.distance_squared(origin) < EARSHOT * EARSHOT)
            .filter(|prize| self.shunned.get(&prize.id).is_none_or(|&until| until <= turn.time))
            .map(|prize| (judge(turn, prize, need(turn, prize)), *prize))
            .filter(|&(worth, _)| worth >= least)
            .collect();
        if near.is_empty() {
            return None;
        }
        // Taste does not rank what lies so close, but it may rule a thing out.
        let wanted = appraise(turn, &Vec::from_iter(near.iter().map(|&(_, prize)| prize)));
        near.retain(|(_, prize)| wanted.iter().any(|(other, _)| other.id == prize.id));
        near.sort_by_key(|(worth, prize)| (prize.origin.distance(origin) / worth) as i32);
        near.truncate(NEARBY_SHORTLIST);
        let places: Vec<_> = near.iter().map(|(_, prize)| place(prize)).collect();
        let choices = near.into_iter().zip(turn.times_to(&places)).filter_map(|((worth, prize), time)| {
            let time = time.filter(|&time| (time as f32) < 600.0 + 10.0 * worth.min(100.0))?;
            Some(Choice { prize, time, score: 1000.0 * worth / (time as f32 + 300.0) })
        });
        choices.max_by(|a, b| a.score.total_cmp(&b.score))
    }

    /// The milliseconds until the bot expects an item to be there.
    fn wait_for(&mut self, turn: &mut Turn, prize: &Prize, distance: f32) -> i32 {
        // The whole map hears a powerup come and go.
        let announced = matches!(spec(turn, prize.item), Some(ItemSpec { kind: ItemKind::Powerup(_), .. }));
        if prize.due.is_some() && (announced || distance < EARSHOT) && !self.gone.contains_key(&prize.id) {
            self.miss(turn, prize);
        }
        self.gone.get(&prize.id).map_or(0, |until| until - turn.time)
    }
}

pub(super) fn place(prize: &Prize) -> Bounds {
    Item::BOUNDS.at(prize.origin)
}

/// For how many milliseconds a bot will stand and wait for an item.
pub(super) fn patience(turn: &Turn) -> i32 {
    (2000.0 * turn.character.mastery) as i32
}

pub(super) fn can_take(turn: &Turn, prize: &Prize) -> bool {
    let world = &*turn.world;
    world.rules.items.can_pick_up(world.level.game_type, &world.entities[prize.id].state, &turn.me)
}

/// Each of `prizes` that the bot wants, with its worth: the bot's need for it, bent by its character's weight.
fn appraise(turn: &mut Turn, prizes: &[Prize]) -> Vec<(Prize, f32)> {
    let mut sorts: Vec<(Item, f32)> = Vec::new();
    for prize in prizes {
        // A rune may be for one team only, and its like elsewhere for the other.
        if sorts.iter().all(|&(item, _)| item != prize.item) && can_take(turn, prize) {
            sorts.push((prize.item, need(turn, prize)));
        }
    }
    sorts.retain(|&(_, need)| need > 0.0);
    let specs: Vec<_> = sorts.iter().filter_map(|&(item, _)| spec(turn, item)).collect();
    let names: Vec<_> = specs.iter().map(|spec| spec.classname).collect();
    let seed = turn.random().bits();
    let weights = inventory::weigh(turn, turn.character.item_weights(), &names, Vec3::ZERO, Some(seed));
    for (((_, worth), weight), spec) in sorts.iter_mut().zip(weights).zip(specs) {
        // OpenArena's files scorn even the mega health once a bot is whole.
        let least = if matches!(spec.kind, ItemKind::Health | ItemKind::Armor) { 8.0 } else { 0.0 };
        *worth *= weight.map_or(1.4, |weight| (weight.max(least) / *worth).powf(TASTE));
    }

    let wanted = prizes.iter().map(|prize| {
        let sort = sorts.iter().find(|&&(item, _)| item == prize.item && can_take(turn, prize));
        let worth = sort.map_or(0.0, |&(_, worth)| worth);
        (*prize, judge(turn, prize, worth))
    });
    wanted.filter(|&(_, worth)| worth > 0.0).collect()
}

/// Lets the rules have their say on what an item is worth.
fn judge(turn: &Turn, prize: &Prize, worth: f32) -> f32 {
    let world = &*turn.world;
    world.active_rules().fold(worth, |worth, rule| rule.bot_wants(world, turn.id, prize.id, worth))
}

/// How much good an item would do the bot, by the game's tables: about 100 for a first weapon or heavy
/// armour.
fn need(turn: &Turn, prize: &Prize) -> f32 {
    let (world, me) = (&*turn.world, &turn.me);
    let Some(spec) = spec(turn, prize.item).filter(|_| can_take(turn, prize)) else { return 0.0 };
    let (quantity, usual) = (spec.quantity as f32, me.stat(Stat::MAX_HEALTH).max(1) as f32);
    let worth_of = |weapon: Weapon| world.rules.arms.get(&weapon).map_or(0.0, |arm| arm.worth as f32);
    // From 1 with no ammunition to 0 with this many pickups' worth.
    let lack = |weapon: Weapon, pickups: f32| match me.ammo(weapon) {
        ..0 => 0.0,
        ammo => (1.0 - ammo as f32 / (pickups * quantity).max(1.0)).max(0.0),
    };
    match spec.kind {
        ItemKind::Weapon(Weapon::GRAPPLING_HOOK) => {
            40.0 * f32::from(world.cvars.bot_grapple.get() && !me.has_weapon(Weapon::GRAPPLING_HOOK))
        }
        ItemKind::Weapon(weapon) if !arsenal::is_loaded(world.rules, me, weapon) => {
            let best = arsenal::loaded(world.rules, me).map(|(_, arm)| arm.worth).max().unwrap_or(0);
            0.6 * worth_of(weapon) + 2.0 * (worth_of(weapon) - best as f32).max(0.0)
        }
        ItemKind::Weapon(weapon) => 0.6 * worth_of(weapon) * lack(weapon, 0.8),
        ItemKind::Ammo(weapon) if me.has_weapon(weapon) => 2.0 + 0.4 * worth_of(weapon) * lack(weapon, 4.0),
        ItemKind::Ammo(_) => 2.0,
        ItemKind::Armor => 5.0 + 1.2 * quantity.min(2.0 * usual - me.stat(Stat::ARMOR) as f32),
        ItemKind::Health => {
            let (health, limit) = (me.health() as f32, if spec.overheals() { 2.0 * usual } else { usual });
            3.0 + quantity.min(limit - health) * (1.0 + 7.0 * (1.0 - health / usual).max(0.0).powi(2))
        }
        // Routes are made for those who walk.
        ItemKind::Powerup(Powerup::FLIGHT) => 20.0,
        ItemKind::Powerup(_) => 160.0,
        ItemKind::Holdable(_) => 50.0,
        ItemKind::Rune(rune) => {
            let defends = world.clients[turn.id].bot.as_ref().is_some_and(|bot| bot.role == Role::Defend);
            if defends && rune == Powerup::SCOUT { 40.0 } else { 130.0 }
        }
        ItemKind::Team(_) => 0.0,
    }
}

fn spec<'w>(turn: &Turn<'_, 'w>, item: Item) -> Option<&'w ItemSpec> {
    turn.world.rules.items.get(item)
}
