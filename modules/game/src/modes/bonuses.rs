//! The points and medals that players earn by serving their team.

use glam::Vec3;
use harena_sdk::{ClientId, EntityId};
use harena_shared::{Persistant, PlayerEvents, Team, TeamSound};
use serde::{Deserialize, Serialize};

use super::flags::{self, Deed};
use super::harvester;
use crate::combat::Hit;
use crate::objectives::{self, Kind, Objective, State};
use crate::scores::{self, Medal};
use crate::{Rule, World, rounds, teams};

/// The points for a capture, a skull brought in or an obelisk destroyed.
pub(super) const CAPTURE: i32 = 5;
const RETURN: i32 = 1;
/// For skulls, this is multiplied by the square of their number.
const CARRIER_FRAG: i32 = 2;
/// For fragging somebody who has hurt one's carrier, and how long ago that may be.
const REVENGE: (i32, i32) = (2, 8000);
/// For a frag near one's base or carrier.
const GUARD: i32 = 1;
const GUARD_RADIUS: f32 = 1000.0;
const RETURN_ASSIST: i32 = 1;
const FRAG_ASSIST: i32 = 2;
/// How long before a capture a deed counts as an assist, in milliseconds.
const ASSIST_TIME: i32 = 10_000;
/// A carrier who dies this close to scoring has the announcer gasp.
const NEAR_MISS: f32 = 200.0;

/// When a player last did what may yet earn somebody a bonus.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct TeamMerits {
    hurt_carrier: Option<i32>,
    fragged_carrier: Option<i32>,
    returned_flag: Option<i32>,
}

/// Frags earn more when they stop a carrier, or guard a carrier or a base. This goes by the match's
/// [`objectives`], and must come before the rule that takes them from the dead.
pub struct Bonuses;

impl Rule for Bonuses {
    fn wounded(&self, world: &mut World, victim: EntityId, hit: &Hit) {
        if let Some((victim, attacker)) = victim.client().zip(hit.attacker)
            && !teams::are_mates(world, victim, attacker)
            && objectives::is_laden(world, victim)
        {
            merits(world, attacker).hurt_carrier = Some(world.time);
        }
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        let killer = hit.attacker.filter(|&killer| !teams::are_mates(world, killer, victim));
        if nearly_scored(world, victim) {
            for id in killer.into_iter().chain([victim]) {
                let events = &mut world.clients[id].state.persistant[Persistant::PLAYER_EVENTS.0 as usize];
                *events ^= PlayerEvents::NEAR_CAPTURE.bits();
            }
        }
        let Some(killer) = killer.filter(|&id| world.clients[id].is_playing() && rounds::is_live(world))
        else {
            return;
        };
        let (points, patience) = REVENGE;
        if objectives::is_laden(world, victim) {
            reward_carrier_frag(world, killer, victim);
        } else if merits(world, victim).hurt_carrier.take().is_some_and(|then| world.time - then < patience) {
            reward_defence(world, killer, victim, points);
        } else if wards(world, killer)
            .any(|ward| is_near(world, killer, ward) || is_near(world, victim, ward))
        {
            reward_defence(world, killer, victim, GUARD);
        }
    }

    fn withdraw(&self, world: &mut World, client: ClientId) {
        *merits(world, client) = TeamMerits::default();
    }
}

/// Whether a player is close enough to `place` to count as guarding or attacking it.
pub(super) fn is_near(world: &World, id: ClientId, place: Vec3) -> bool {
    let origin = world.clients[id].state.origin;
    origin.distance(place) < GUARD_RADIUS && world.server.in_pvs(place, origin)
}

pub(super) fn reward_defence(world: &mut World, killer: ClientId, victim: ClientId, points: i32) {
    scores::add(world, killer, points, world.clients[victim].state.origin);
    scores::award(world, killer, Medal::Defence);
}

pub(super) fn reward_return(world: &mut World, id: ClientId) {
    scores::add(world, id, RETURN, world.clients[id].state.origin);
    merits(world, id).returned_flag = Some(world.time);
}

/// Rewards a player who has brought `count` flags or skulls to `place`, and the teammates who cleared the way.
pub(super) fn reward_capture(world: &mut World, id: ClientId, count: i32, place: Vec3) {
    let team = world.clients[id].team;
    (0..count).for_each(|_| scores::award(world, id, Medal::Capture));
    scores::add(world, id, CAPTURE * count, place);
    teams::announce(world, if team == Team::Red { TeamSound::RedCapture } else { TeamSound::BlueCapture });
    forgive(world, teams::opponent(team));

    for mate in teams::members(world, team).filter(|&mate| mate != id) {
        let merits = merits(world, mate);
        for (then, points) in
            [(merits.returned_flag.take(), RETURN_ASSIST), (merits.fragged_carrier.take(), FRAG_ASSIST)]
        {
            if then.is_some_and(|then| world.time - then < ASSIST_TIME) {
                scores::add(world, mate, points, place);
                scores::award(world, mate, Medal::Assist);
            }
        }
    }
}

fn reward_carrier_frag(world: &mut World, killer: ClientId, victim: ClientId) {
    let (skulls, team) = (objectives::skulls(world, victim), world.clients[victim].team);
    scores::add(world, killer, CARRIER_FRAG * skulls.max(1).pow(2), world.clients[victim].state.origin);
    merits(world, killer).fragged_carrier = Some(world.time);
    forgive(world, world.clients[killer].team);
    if skulls > 0 {
        harvester::report_carrier_frag(world, killer, victim);
    } else {
        let what = format!("fragged {}'s flag carrier!", teams::name(team));
        flags::report(world, killer, team, Deed::CarrierFragged, &what);
    }
}

/// The carrier whom a team has hurt is no more, so there is nothing to avenge.
fn forgive(world: &mut World, team: Team) {
    for id in teams::members(world, team) {
        merits(world, id).hurt_carrier = None;
    }
}

fn merits<'w>(world: &'w mut World, id: ClientId) -> &'w mut TeamMerits {
    world.clients[id].data.get_mut()
}

/// The places that a player is rewarded for guarding.
fn wards<'w>(world: &'w World, id: ClientId) -> impl Iterator<Item = Vec3> + 'w {
    let team = world.clients[id].team;
    let defends = rounds::attackers(world) != Some(team);
    let guarded = move |objective: &&Objective| match objective.kind {
        Kind::Flag | Kind::Base | Kind::Obelisk => objective.team == team && defends,
        Kind::Generator => true,
        Kind::Receptacle | Kind::Skull | Kind::Point => false,
    };
    let carriers = teams::members(world, team)
        .filter(move |&mate| mate != id && objectives::carried_by(world, mate).is_some());
    let bases = world.level.objectives.iter().filter(guarded).map(|objective| objective.home);
    bases.chain(carriers.map(|mate| world.clients[mate].state.origin))
}

fn nearly_scored(world: &World, id: ClientId) -> bool {
    let (team, origin) = (world.clients[id].team, world.clients[id].state.origin);
    let is_goal = |objective: &&Objective| match objective.kind {
        Kind::Flag => objective.team == team && objective.state == State::Home,
        Kind::Base | Kind::Receptacle => objective.team != team,
        _ => false,
    };
    objectives::is_laden(world, id)
        && world.level.objectives.iter().filter(is_goal).any(|goal| goal.home.distance(origin) < NEAR_MISS)
}
