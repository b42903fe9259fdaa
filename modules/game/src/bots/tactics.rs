//! What a role means for a bot at this moment.

use glam::Vec3;
use harena_sdk::ClientId;
use harena_shared::Item;
use serde::{Deserialize, Serialize};

use super::mind::Turn;
use super::orders::{Order, Task};
use super::roles::Role;
use super::situation::Situation;
use super::{arsenal, side};
use crate::objectives::{self, Kind, Objective, State};
use crate::{rounds, teams};

/// How far a fight may draw a bot from a base, a control point, and the source of skulls.
const BASE: f32 = 700.0;
const POINT: f32 = 450.0;
const FIELD: f32 = 900.0;
/// This near its objective, a bot goes on in whatever shape it is.
const LAST_STRETCH: f32 = 900.0;
/// A bot with skulls goes for another that lies this near.
const GLEANING: f32 = 450.0;
/// The share of raids that take another route than the quickest, and how much longer that may be.
const FLANKING: f32 = 0.4;
const LONGEST_FLANK: f32 = 1.4;
/// In a round, a bot that has met nobody for this many milliseconds has a hunch where to look.
const HUNCH: i32 = 6000;

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Tactics {
    approach: Approach,
    /// It had a flag or skulls when it was last asked.
    was_laden: bool,
    /// When it last knew of a foe, or else began to look.
    last_contact: Option<i32>,
}

/// How a bot gets into the enemy's base in this life.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
enum Approach {
    #[default]
    Undecided,
    /// By this spot, until the given time.
    Flank(Vec3, i32),
    Direct,
}

impl Tactics {
    /// What its team needs of a bot: to bring home what it carries, to do as told, or to play its role.
    pub fn order(&mut self, turn: &mut Turn, has_foe: bool) -> Option<Order> {
        if has_foe || self.last_contact.is_none() || !rounds::is_live(turn.world) {
            self.last_contact = Some(turn.time);
        }
        let client = &turn.world.clients[turn.id];
        let (bot, team) = (client.bot.as_ref()?, client.team);
        let situation = Situation::of(turn.world, team);
        if objectives::is_laden(turn.world, turn.id) {
            let order = deliver(turn, &situation);
            let stormed = situation.goal.filter(|it| it.kind == Kind::Base).map(|it| it.home);
            return self.sneak(turn, stormed).map(|spot| dash(Task::Reach(spot))).or(order);
        }
        self.was_laden = false;
        if let Some(order) = bot.charge.as_ref().and_then(|charge| charge.job.order(turn.world, turn.id)) {
            return Some(order);
        }
        if !rounds::is_live(turn.world) {
            return None;
        }
        let Some(order) = play(turn, &situation, bot.role) else { return self.hunt(turn) };
        let raid = situation.prize.filter(|it| it.state == State::Home && it.team == teams::opponent(team));
        match raid.filter(|_| bot.role == Role::Attack).map(|it| it.home).and_then(|it| self.flank(turn, it))
        {
            Some(spot) => Some(Order { task: Task::Reach(spot), ..order }),
            None => Some(order),
        }
    }

    /// Has a bot that has found no way take the quickest.
    pub fn drop_flank(&mut self) {
        if let Approach::Flank(..) = self.approach {
            self.approach = Approach::Direct;
        }
    }

    /// The spot by which a raid on `target` goes, until the bot has been there.
    fn flank(&mut self, turn: &mut Turn, target: Vec3) -> Option<Vec3> {
        if self.approach == Approach::Undecided && arsenal::is_confident(turn) {
            let flank = turn.random().chance(FLANKING).then(|| choose_flank(turn, target));
            self.approach = flank.flatten().unwrap_or(Approach::Direct);
        }
        self.waypoint(turn)
    }

    /// The spot by which a carrier goes to the enemy's `base`, as the quickest way is the one that they come by.
    fn sneak(&mut self, turn: &mut Turn, base: Option<Vec3>) -> Option<Vec3> {
        if !std::mem::replace(&mut self.was_laden, true) {
            self.approach = base.and_then(|base| choose_flank(turn, base)).unwrap_or(Approach::Direct);
        }
        self.waypoint(turn)
    }

    fn waypoint(&mut self, turn: &Turn) -> Option<Vec3> {
        let Approach::Flank(spot, until) = self.approach else { return None };
        if turn.time > until || spot.distance(turn.me.origin) < 200.0 {
            self.approach = Approach::Direct;
            return None;
        }
        Some(spot)
    }

    /// A round ends only when its last players meet, so they seek each other out.
    fn hunt(&self, turn: &Turn) -> Option<Order> {
        let (world, since) = (&*turn.world, self.last_contact?);
        if world.level.round.is_none() || turn.time - since < HUNCH {
            return None;
        }
        let foes = turn.scene.figures.iter().filter(|it| {
            world.is_foe(turn.id, it.id) && it.id.client().is_none_or(|id| !world.clients[id].life.no_target)
        });
        let nearest = foes.min_by_key(|it| it.origin.distance(turn.me.origin) as i32)?;
        Some(Order::new(Task::Attack(nearest.id)))
    }
}

fn choose_flank(turn: &mut Turn, target: Vec3) -> Option<Approach> {
    if !turn.scene.navigable {
        return None;
    }
    let (navigation, goal) = (turn.world.server.navigation(), Item::BOUNDS.at(target));
    let direct = navigation.travel_time(turn.me.origin, goal, turn.travel)?;
    let mut detours = navigation.detours(turn.me.origin, goal, turn.travel);
    detours.retain(|it| {
        it.time_on < direct && it.time_there as f32 + (it.time_on as f32) < direct as f32 * LONGEST_FLANK
    });
    let detour = turn.random().pick(&detours)?;
    Some(Approach::Flank(detour.origin, turn.time + 3000 + 2 * detour.time_there.min(60_000) as i32))
}

fn play(turn: &Turn, situation: &Situation, role: Role) -> Option<Order> {
    let distance = |place: Vec3| place.distance(turn.me.origin);
    if let Some(flag) = situation.stray().filter(|it| distance(it.place(turn.world)) < LAST_STRETCH) {
        return Some(dash(touch(turn, flag)));
    }
    let nearest_point = |held: bool| {
        let points = situation.points().map(|(_, point)| point);
        points.min_by_key(|it| ((it.team == situation.team) != held, distance(it.home) as i32))
    };
    let defend = || match situation.ward {
        Some(ward) => Some(guard(ward.home, BASE)),
        None => nearest_point(true).map(|point| hold(turn, situation, point)),
    };
    let attack = || match situation.prize {
        Some(prize) => Some(raid(turn, situation, prize)),
        None => nearest_point(false).map(|point| hold(turn, situation, point)),
    };
    let special = match role {
        Role::Roam => return None,
        Role::Attack => None,
        Role::Defend => defend(),
        Role::Escort => situation.carrier.map(|carrier| escort(turn, carrier)),
        Role::Retrieve => retrieve(turn, situation),
        Role::Hold(number) => situation.points().nth(number.into()).map(|(_, it)| hold(turn, situation, it)),
    };
    special.or_else(attack).or_else(defend)
}

fn raid(turn: &Turn, situation: &Situation, prize: &Objective) -> Order {
    // Hunting a thief is for those who retrieve, unless a person has asked for the flag.
    let is_told = turn.world.clients[turn.id].bot.as_ref().is_some_and(|bot| bot.charge.is_some());
    match (prize.kind, prize.state, prize.entity) {
        (Kind::Generator, ..) => match nearest_skull(turn, situation) {
            Some(skull) => advance(turn, touch(turn, skull), skull.place(turn.world)),
            None => situation.carrier.map_or(guard(prize.home, FIELD), |carrier| escort(turn, carrier)),
        },
        (Kind::Obelisk, State::Home, Some(entity)) if turn.world.entities[entity].vulnerable => {
            advance(turn, Task::Attack(entity), prize.home)
        }
        (Kind::Flag, State::Home | State::Dropped, _) => {
            advance(turn, touch(turn, prize), prize.place(turn.world))
        }
        (_, State::Carried(bearer), _) if situation.thief == Some(bearer) && is_told => {
            retrieve(turn, situation).unwrap_or(guard(prize.home, BASE))
        }
        // It will be back there.
        _ => guard(prize.home, BASE),
    }
}

fn deliver(turn: &Turn, situation: &Situation) -> Option<Order> {
    let (world, goal) = (&*turn.world, situation.goal?);
    let near = |it: &&Objective| it.place(world).distance(turn.me.origin) < GLEANING;
    if let Some(skull) = nearest_skull(turn, situation).filter(near) {
        return Some(dash(touch(turn, skull)));
    }
    if goal.kind != Kind::Flag || goal.state == State::Home {
        return Some(dash(touch(turn, goal)));
    }
    // There is no capture until the team's own flag is back.
    let alone =
        teams::members(world, situation.team).all(|id| id == turn.id || !world.clients[id].has_body());
    let errand = if alone { retrieve(turn, situation) } else { None };
    let stray = situation.stray().filter(near).map(|flag| dash(touch(turn, flag)));
    let away = goal.home.distance(turn.me.origin) > BASE;
    errand.or(stray).or(Some(Order { urgent: away, ..guard(goal.home, BASE) }))
}

fn retrieve(turn: &Turn, situation: &Situation) -> Option<Order> {
    if let Some(flag) = situation.stray() {
        return Some(dash(touch(turn, flag)));
    }
    let thief = situation.thief?;
    let located = side::of(turn.world, situation.team).is_some_and(|side| side.knows_thief(turn.time));
    Some(match situation.ambush().filter(|_| !located) {
        Some(place) => advance(turn, Task::Guard { place, radius: BASE }, place),
        None => advance(turn, Task::Attack(thief.entity()), turn.world.clients[thief].state.origin),
    })
}

fn escort(turn: &Turn, carrier: ClientId) -> Order {
    let behind = turn.world.clients[carrier].state.origin.distance(turn.me.origin) > BASE;
    Order { urgent: behind && arsenal::is_confident(turn), ..Order::new(Task::Follow(carrier.entity())) }
}

fn hold(turn: &Turn, situation: &Situation, point: &Objective) -> Order {
    match point.team == situation.team || point.state == State::Absent {
        true => guard(point.home, POINT),
        false => advance(turn, touch(turn, point), point.home),
    }
}

fn nearest_skull<'a>(turn: &Turn, situation: &Situation<'a>) -> Option<&'a Objective> {
    situation.skulls().min_by_key(|it| it.place(turn.world).distance(turn.me.origin) as i32)
}

fn touch(turn: &Turn, objective: &Objective) -> Task {
    objective.entity.map_or(Task::Reach(objective.place(turn.world)), Task::Touch)
}

fn guard(place: Vec3, radius: f32) -> Order {
    Order::new(Task::Guard { place, radius })
}

fn dash(task: Task) -> Order {
    Order { urgent: true, ..Order::new(task) }
}

/// Far from `place`, a bot first arms and heals itself. After that it fights only as it goes.
fn advance(turn: &Turn, task: Task, place: Vec3) -> Order {
    Order {
        urgent: place.distance(turn.me.origin) < LAST_STRETCH || arsenal::is_confident(turn),
        task,
        until: None,
    }
}
