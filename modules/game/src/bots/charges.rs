//! What a person has told a bot to do, from the bot's word on it until it is done.

use glam::Vec3;
use harena_sdk::{ClientId, Contents, EntityId};
use harena_shared::Team;
use serde::{Deserialize, Serialize};

use super::orders::{Order, Task};
use super::radio::{self, Line};
use super::roles::Role;
use super::sites::{self, Site};
use super::situation::Situation;
use super::speech::plain_name;
use crate::objectives::{self, Kind};
use crate::{World, teams};

/// How far a fight may draw a bot from what it defends, and from its camp.
const DEFENCE: f32 = 600.0;
const CAMP: f32 = 160.0;
/// How near counts as having arrived.
const THERE: f32 = 250.0;
/// A guide goes back for a mate who is farther behind than this.
const LOST: f32 = 600.0;
/// The least milliseconds between a guide's calls.
const CALLING: i32 = 20_000;
const MINUTE: i32 = 60_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Charge {
    pub job: Job,
    by: ClientId,
    team: Team,
    until: i32,
    /// It says nothing of its progress before then.
    quiet_until: i32,
    /// The item to fetch, or the foe to kill, was there at the last review.
    in_place: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum Job {
    Play(Role),
    Help(ClientId),
    Accompany(ClientId),
    /// Playing on, but never so far ahead that this mate is lost.
    Guide(ClientId),
    Kill(ClientId),
    Defend(Site),
    Camp(Site),
    Rush(Site),
    Fetch(Site, EntityId),
    Patrol(Vec<Site>),
}

/// What a bot says as it takes a job on, and when it is asked about it.
struct Words {
    promise: Line,
    report: Line,
    object: String,
}

impl Job {
    /// The role that goes with it, which the bot plays whenever the job asks for nothing.
    pub fn role(&self) -> Role {
        match *self {
            Self::Play(role) => role,
            Self::Guide(_) => Role::Attack,
            _ => Role::Roam,
        }
    }

    pub fn order(&self, world: &World, bot: ClientId) -> Option<Order> {
        let living = |id: ClientId| world.clients[id].is_alive().then_some(id.entity());
        let task = match self {
            Self::Play(_) => return None,
            &Self::Guide(mate) if distance(world, bot, world.clients[mate].state.origin) < LOST => {
                return None;
            }
            &Self::Help(mate) | &Self::Accompany(mate) | &Self::Guide(mate) => Task::Follow(living(mate)?),
            &Self::Kill(foe) => Task::Attack(living(foe)?),
            Self::Defend(site) => Task::Guard { place: site.place, radius: DEFENCE },
            Self::Camp(site) => Task::Guard { place: site.place, radius: CAMP },
            &Self::Fetch(_, item) if is_present(world, item) => Task::Touch(item),
            Self::Rush(site) | Self::Fetch(site, _) => Task::Reach(site.place),
            Self::Patrol(sites) => Task::Patrol(sites.iter().map(|site| site.place).collect()),
        };
        Some(Order { urgent: matches!(self, Self::Rush(_) | Self::Help(_)), ..Order::new(task) })
    }

    /// For how many milliseconds a bot keeps at it, unless it is told.
    fn usual_time(&self) -> i32 {
        match self {
            Self::Help(_) | Self::Fetch(..) => MINUTE,
            Self::Rush(_) => 2 * MINUTE,
            Self::Kill(_) | Self::Play(Role::Retrieve) => 3 * MINUTE,
            _ => 10 * MINUTE,
        }
    }

    fn words(&self, world: &World, team: Team) -> Words {
        let words = |promise, report, object| Words { promise, report, object };
        match self {
            &Self::Play(role) => role_words(world, team, role),
            &Self::Help(mate) => words(
                Line("help_start", "On my way, {0}."),
                Line("helping", "I am helping {0}."),
                plain_name(world, mate),
            ),
            &Self::Accompany(mate) => words(
                Line("accompany_start", "I will follow {0}."),
                Line("accompanying", "I am following {0}."),
                plain_name(world, mate),
            ),
            &Self::Guide(mate) => {
                words(FOLLOW_ME, Line("", "I am showing {0} the way."), plain_name(world, mate))
            }
            &Self::Kill(foe) => words(
                Line("kill_start", "I will get {0}."),
                Line("killing", "I am after {0}."),
                plain_name(world, foe),
            ),
            Self::Defend(site) => words(WILL_DEFEND, DEFENDING, site.name.clone()),
            Self::Camp(site) => words(
                Line("camp_start", "I will camp there."),
                Line("camping", "I am camping."),
                site.name.clone(),
            ),
            Self::Rush(_) => words(RUSHING, RUSHING, String::new()),
            Self::Fetch(site, _) => words(
                Line("getitem_start", "I will get the {0}."),
                Line("gettingitem", "I am getting the {0}."),
                site.name.clone(),
            ),
            Self::Patrol(sites) => words(
                Line("patrol_start", "I will patrol {0}."),
                Line("patrolling", "I am on patrol."),
                sites.iter().map(|site| site.name.as_str()).collect::<Vec<_>>().join(" to "),
            ),
        }
    }

    fn farewell(&self) -> Option<Line> {
        Some(match self {
            Self::Accompany(_) => Line("accompany_stop", "I am off on my own, {0}."),
            Self::Guide(_) => Line("lead_stop", "Find your own way now, {0}."),
            Self::Defend(_) => Line("defend_stop", "I am leaving the {0}."),
            Self::Camp(_) => Line("camp_stop", "I am moving on."),
            Self::Patrol(_) => Line("patrol_stop", "My patrol is over."),
            Self::Fetch(..) => Line("", "I could not get the {0}."),
            _ => return None,
        })
    }
}

const WILL_DEFEND: Line = Line("defend_start", "I will defend the {0}.");
const DEFENDING: Line = Line("defending", "I am defending the {0}.");
const RUSHING: Line = Line("rushingbase", "I am heading for the base.");
const FOLLOW_ME: Line = Line("followme", "This way, {0}.");

/// Gives a bot a job from a person, for `time` milliseconds or the usual. The bot says that it will do it.
pub(super) fn give(world: &mut World, bot: ClientId, by: ClientId, job: Job, time: Option<i32>) {
    let team = world.clients[bot].team;
    let words = job.words(world, team);
    radio::say(world, bot, Some(by), words.promise, &[&words.object]);
    let until = world.time.saturating_add(time.unwrap_or(job.usual_time()));
    if let Some(bot) = &mut world.clients[bot].bot {
        bot.role = job.role();
        bot.charge = Some(Charge { job, by, team, until, quiet_until: 0, in_place: false });
    }
}

/// Lets a bot choose its own work again.
pub(super) fn dismiss(world: &mut World, bot: ClientId) {
    if let Some(bot) = &mut world.clients[bot].bot {
        bot.charge = None;
    }
}

/// Has a bot tell a mate what it is doing.
pub(super) fn report(world: &mut World, id: ClientId, listener: ClientId) {
    let client = &world.clients[id];
    let Some(bot) = &client.bot else { return };
    let words =
        bot.charge.as_ref().map_or(Job::Play(bot.role), |it| it.job.clone()).words(world, client.team);
    let line = if objectives::is_laden(world, id) { RUSHING } else { words.report };
    radio::say(world, id, Some(listener), line, &[&words.object]);
}

/// Has a bot tell of its progress, and drop a job that is done, has run out, or has lost its sense.
pub(super) fn review(world: &mut World, id: ClientId) {
    let Some(mut charge) = world.clients[id].bot.as_mut().and_then(|bot| bot.charge.take()) else { return };
    let stands = match charge.job {
        Job::Help(mate) | Job::Accompany(mate) | Job::Guide(mate) => teams::are_mates(world, id, mate),
        Job::Kill(foe) => world.clients[foe].is_playing() && !teams::are_mates(world, id, foe),
        _ => true,
    };
    if !stands || world.clients[id].team != charge.team {
        return;
    }
    let (line, goes_on) = match world.time < charge.until {
        true => progress(world, id, &mut charge),
        false => (charge.job.farewell(), false),
    };
    if let Some(line) = line {
        let (listener, object) = match charge.job {
            Job::Camp(_) => (charge.by, plain_name(world, charge.by)),
            Job::Guide(mate) => (mate, plain_name(world, mate)),
            _ => (charge.by, charge.job.words(world, charge.team).object),
        };
        radio::say(world, id, Some(listener), line, &[&object]);
    }
    if let Some(bot) = &mut world.clients[id].bot {
        bot.charge = goes_on.then_some(charge);
    }
}

/// What there is to say, and whether the job goes on.
fn progress(world: &World, id: ClientId, charge: &mut Charge) -> (Option<Line>, bool) {
    let within = |place, reach| world.clients[id].is_alive() && distance(world, id, place) < reach;
    let with = |mate: ClientId, reach| within(world.clients[mate].state.origin, reach);
    let (line, quiet_until) = match charge.job {
        Job::Rush(ref site) => return (None, !within(site.place, THERE)),
        Job::Kill(foe) => {
            let was_alive = std::mem::replace(&mut charge.in_place, world.clients[foe].is_alive());
            let done = was_alive && !charge.in_place;
            return (done.then_some(Line("kill_done", "{0} is dead.")), !done);
        }
        Job::Fetch(ref site, item) => {
            let was_there = std::mem::replace(&mut charge.in_place, is_present(world, item));
            return match (charge.in_place || !within(site.place, THERE), was_there) {
                (true, _) => (None, true),
                (false, true) => (Some(Line("getitem_gotit", "I have the {0}.")), false),
                (false, false) => (Some(Line("getitem_notthere", "The {0} is not there.")), false),
            };
        }
        _ if world.time < charge.quiet_until => return (None, true),
        Job::Accompany(mate) if with(mate, THERE) => (Line("accompany_arrive", "I am with {0}."), i32::MAX),
        Job::Camp(ref site) if within(site.place, CAMP) => {
            (Line("camp_arrive", "I am in position."), i32::MAX)
        }
        Job::Guide(mate) if !with(mate, LOST) => (FOLLOW_ME, world.time + CALLING),
        _ => return (None, true),
    };
    charge.quiet_until = quiet_until;
    (Some(line), true)
}

fn role_words(world: &World, team: Team, role: Role) -> Words {
    let situation = Situation::of(world, team);
    let mut object = String::new();
    let (promise, report) = match (role, situation.prize.map(|it| it.kind)) {
        (Role::Roam, _) => (Line("dismissed", "I will roam."), Line("roaming", "I am roaming.")),
        (Role::Attack, Some(Kind::Flag)) => {
            (Line("captureflag_start", "I will get the flag."), Line("capturingflag", "I am after the flag."))
        }
        (Role::Attack, Some(Kind::Generator)) => {
            (Line("harvest_start", "I will collect skulls."), Line("harvesting", "I am collecting skulls."))
        }
        (Role::Attack, Some(_)) => (
            Line("attackenemybase_start", "I will attack their base."),
            Line("attackingenemybase", "I am attacking their base."),
        ),
        (Role::Attack, None) => (Line("", "I will attack."), Line("", "I am attacking.")),
        (Role::Defend, _) => {
            object.push_str(if situation.ward.is_some() { "base" } else { "nearest point" });
            (WILL_DEFEND, DEFENDING)
        }
        (Role::Escort, _) => (Line("", "I will cover our carrier."), Line("", "I am covering our carrier.")),
        (Role::Retrieve, _) => (
            Line("returnflag_start", "I will get the flag back."),
            Line("returningflag", "I am getting the flag back."),
        ),
        (Role::Hold(number), _) => {
            object.extend(situation.points().nth(number.into()).map(|(_, point)| sites::title(point)));
            (Line("", "I will hold {0}."), Line("", "I am holding {0}."))
        }
    };
    Words { promise, report, object }
}

fn is_present(world: &World, item: EntityId) -> bool {
    world.entities[item].contents.contains(Contents::TRIGGER)
}

fn distance(world: &World, id: ClientId, place: Vec3) -> f32 {
    world.clients[id].state.origin.distance(place)
}
