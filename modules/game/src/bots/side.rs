//! What the bots of one team know together, and how one of them leads it when no person does.

use std::collections::BTreeMap;

use glam::Vec3;
use harena_sdk::ClientId;
use harena_shared::Team;
use serde::{Deserialize, Serialize};

use super::radio::{self, Line};
use super::roles::{self, Role};
use super::situation::Situation;
use super::speech::plain_name;
use super::{charges, sites};
use crate::objectives::{self, Kind};
use crate::{World, rounds, teams};

/// Milliseconds between a team's second thoughts.
const REVIEW: i32 = 500;
/// For how many milliseconds a team can follow a thief whom it has seen, and after how many none can hide.
const TRAIL: i32 = 8000;
const HIDING: i32 = 25_000;
/// The least milliseconds between a leader's orders to one person.
const NAGGING: i32 = 20_000;
/// A team forgets its oldest checkpoint for any more.
const MOST_CHECKPOINTS: usize = 32;

const I_LEAD: Line = Line("iamteamleader", "I am the leader.");

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Side {
    next_review: i32,
    /// Since when a foe has had a flag, and when a bot last saw that foe.
    robbed_at: Option<i32>,
    thief_seen_at: Option<i32>,
    /// The bot that has told the team that it leads.
    proclaimed: Option<ClientId>,
    people: BTreeMap<ClientId, Person>,
    checkpoints: Vec<(String, Vec3)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Person {
    wish: Option<Role>,
    /// What the leader last asked, and when it may ask again.
    asked: Role,
    next_order: i32,
}

impl Side {
    /// Whether the team can tell where the foe with the flag is.
    pub fn knows_thief(&self, time: i32) -> bool {
        self.thief_seen_at.is_some_and(|then| time - then < TRAIL)
            || self.robbed_at.is_some_and(|then| time - then > HIDING)
    }

    pub fn note_wish(&mut self, person: ClientId, wish: Option<Role>) {
        self.people.entry(person).or_default().wish = wish;
    }

    pub fn checkpoint(&self, name: &str) -> Option<Vec3> {
        self.checkpoints.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub fn set_checkpoint(&mut self, name: &str, place: Vec3) {
        self.checkpoints.retain(|it| it.0 != name);
        self.checkpoints.insert(0, (name.to_owned(), place));
        self.checkpoints.truncate(MOST_CHECKPOINTS);
    }
}

pub(super) fn of<'a>(world: &'a World, team: Team) -> Option<&'a Side> {
    world.level.bots.sides.get(number(team)?)
}

pub(super) fn of_mut<'a>(world: &'a mut World, team: Team) -> Option<&'a mut Side> {
    world.level.bots.sides.get_mut(number(team)?)
}

pub(super) fn bots_in(world: &World, team: Team) -> Vec<ClientId> {
    teams::members(world, team).filter(|&id| world.clients[id].bot.is_some()).collect()
}

/// Now and then, has a team see to its orders, its roles and its people.
pub(super) fn review(world: &mut World, team: Team) {
    let time = world.time;
    let Some(side) = of_mut(world, team).filter(|side| time >= side.next_review) else { return };
    side.next_review = time + REVIEW;
    let bots = bots_in(world, team);
    for &id in &bots {
        charges::review(world, id);
    }
    let people: Vec<_> = teams::members(world, team).filter(|id| !bots.contains(id)).collect();
    let thief = Situation::of(world, team).thief;
    let seen = thief.is_some_and(|thief| bots.iter().any(|&id| sees(world, id, thief)));

    let Some(side) = of_mut(world, team) else { return };
    side.robbed_at = thief.and(side.robbed_at.or(Some(time)));
    side.thief_seen_at = if seen { Some(time) } else { thief.and(side.thief_seen_at) };
    side.people.retain(|id, _| people.contains(id));
    let defenders = side.people.values().filter(|it| it.wish == Some(Role::Defend)).count();
    roles::cast(world, team, defenders);
    lead(world, team, &bots, &people);
}

/// Has the bot that leads a team say so.
pub(super) fn proclaim(world: &mut World, leader: ClientId) {
    radio::say(world, leader, None, I_LEAD, &[]);
    if let Some(side) = of_mut(world, world.clients[leader].team) {
        side.proclaimed = Some(leader);
    }
}

/// Has a bot tell a person what to do for the team.
pub(super) fn instruct(world: &mut World, bot: ClientId, person: ClientId) {
    let (team, time) = (world.clients[bot].team, world.time);
    let role = role_for(world, person);
    let situation = Situation::of(world, team);
    let (line, object) = match (role, situation.prize.map(|it| it.kind), situation.carrier) {
        (Role::Hold(number), ..) => {
            let point = situation.points().nth(number.into());
            (Line("", "{0}, take {1}."), point.map(|(_, it)| sites::title(it)))
        }
        (Role::Escort, _, Some(carrier)) if carrier == bot => {
            (Line("cmd_accompanyme", "{0}, cover me."), None)
        }
        (Role::Escort, _, Some(carrier)) => {
            (Line("cmd_accompany", "{0}, cover {1}."), Some(plain_name(world, carrier)))
        }
        (Role::Retrieve, ..) => (Line("cmd_returnflag", "{0}, get the flag back."), None),
        (Role::Defend, ..) if situation.ward.is_some() => {
            (Line("cmd_defendbase", "{0}, defend the base."), None)
        }
        (Role::Defend, ..) => (Line("", "{0}, keep what we hold."), None),
        (Role::Attack, Some(Kind::Flag), _) => (Line("cmd_getflag", "{0}, get the flag."), None),
        (Role::Attack, Some(Kind::Generator), _) => (Line("cmd_harvest", "{0}, collect skulls."), None),
        (Role::Attack, Some(_), _) => (Line("cmd_attackenemybase", "{0}, attack their base."), None),
        _ => (Line("", "{0}, frag whom you can."), None),
    };
    radio::say(world, bot, Some(person), line, &[&plain_name(world, person), &object.unwrap_or_default()]);
    if let Some(side) = of_mut(world, team) {
        let person = side.people.entry(person).or_default();
        (person.asked, person.next_order) = (role, time + NAGGING);
    }
}

/// A leader's words are for people. Its bots know their roles without.
fn lead(world: &mut World, team: Team, bots: &[ClientId], people: &[ClientId]) {
    let leader = teams::leader(world, team).filter(|id| bots.contains(id) && !people.is_empty());
    let Some(side) = of_mut(world, team) else { return };
    side.proclaimed = side.proclaimed.filter(|&id| Some(id) == leader);
    let unproclaimed = side.proclaimed.is_none();
    let Some(leader) = leader.filter(|_| world.cvars.bot_no_chat.get() == 0) else { return };
    if unproclaimed {
        proclaim(world, leader);
    }
    for &id in people {
        let person = of(world, team).and_then(|side| side.people.get(&id));
        let (asked, next_order) = person.map_or((Role::Roam, 0), |it| (it.asked, it.next_order));
        let listens = world.clients[id].is_alive() && !objectives::is_laden(world, id);
        if listens && rounds::is_live(world) && world.time >= next_order && role_for(world, id) != asked {
            instruct(world, leader, id);
        }
    }
}

fn role_for(world: &World, person: ClientId) -> Role {
    let client = &world.clients[person];
    let wish = of(world, client.team).and_then(|side| side.people.get(&person)?.wish);
    wish.unwrap_or_else(|| roles::advice(&Situation::of(world, client.team), client.state.origin))
}

fn sees(world: &World, bot: ClientId, other: ClientId) -> bool {
    let mind = world.clients[bot].bot.as_ref().and_then(|bot| bot.mind.as_ref());
    mind.and_then(|mind| mind.wits.senses.in_sight()).is_some_and(|foe| foe.id == other.entity())
}

fn number(team: Team) -> Option<usize> {
    teams::BOTH.iter().position(|&it| it == team)
}
