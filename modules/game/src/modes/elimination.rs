//! Elimination, with and without flags.

use std::cmp::Ordering;

use harena_sdk::ClientId;
use harena_shared::Team;
use harena_shared::prelude::*;
use serde::{Deserialize, Serialize};

use crate::client::points::Group;
use crate::intermission::Phase;
use crate::rounds::{self, Round, Stage};
use crate::{Rule, World, cvars, teams};

/// The bits of `elimflags`.
const ONE_WAY: i32 = 1;
const LOCKED_CAMERAS: i32 = 2;

/// A team wins a [round](rounds::Rounds) by outliving the other, or by doing better when the time is up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Elimination {
    /// The teams change ends with each round.
    Plain,
    /// They keep their ends, and under `elimination_ctf_oneway` attack in turn.
    WithFlags,
}

/// How many red and blue players began the round.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct RoundStarters([usize; 2]);

/// What decided a round, numbered as in Elimination's log.
#[derive(Debug, Clone, Copy)]
enum Reason {
    Defence = 0,
    Wipeout = 1,
    Survivors = 2,
    Health = 3,
}

impl Rule for Elimination {
    fn brief(&self, world: &mut World, client: ClientId) {
        if let Some(team) = rounds::attackers(world) {
            world.send(client, &format!("attackingteam {}", team.wire()));
        }
    }

    fn spawn_groups(&self, world: &World, _: ClientId, groups: &mut Vec<Group>) {
        if *self == Self::Plain && world.level.round.is_some_and(|round| round.turn == Team::Blue) {
            for group in groups {
                if let Group::Start(team) | Group::Base(team) = group {
                    *team = teams::opponent(*team);
                }
            }
        }
    }

    fn round(&self, world: &mut World, round: Round) {
        if round.stage == Stage::Live {
            let starters = RoundStarters(teams::BOTH.map(|team| survivors(world, team).count()));
            world.level.data.insert(starters);
            self.log(world, round, None, [0, 4], &format!("Round {} has started!", round.number));
        }
    }

    fn frame(&self, world: &mut World) {
        self.follow_settings(world);
        let Some(round) = world.level.round.filter(|round| round.stage == Stage::Live) else { return };
        let standing = teams::BOTH.map(|team| survivors(world, team).count());
        if world.level.phase != Phase::Playing || !standing.contains(&0) && !rounds::is_overdue(world) {
            return;
        }
        let verdict = if standing.contains(&0) {
            ahead(standing[0].cmp(&standing[1])).map(|team| (team, Reason::Wipeout))
        } else {
            world.server.print(None, "No teams eliminated.");
            judge(world, round, standing)
        };
        match verdict {
            Some((team, reason)) => self.award(world, round, team, reason),
            None => self.log(world, round, None, [4, 9], &format!("Round {} ended in a draw!", round.number)),
        }
        rounds::finish(world);
    }
}

impl Elimination {
    /// Keeps the round and the clients in step with the cvars, which take effect at once.
    fn follow_settings(self, world: &mut World) {
        let one_way = self == Self::WithFlags && world.cvars.one_way.get();
        let locked = world.cvars.lock_spectators.get() > 1;
        let flags = if one_way { ONE_WAY } else { 0 } | if locked { LOCKED_CAMERAS } else { 0 };
        if flags != world.cvars.round_flags.get() {
            cvars::set("elimflags", &flags.to_string());
        }
        let Some(round) = &mut world.level.round else { return };
        let attackers = one_way.then_some(round.turn);
        if std::mem::replace(&mut round.attackers, attackers) != attackers {
            world.clients.in_match().for_each(|id| self.brief(world, id));
        }
    }

    fn award(self, world: &mut World, round: Round, team: Team, reason: Reason) {
        let (winner, loser) = (teams::title(team), teams::title(teams::opponent(team)));
        // Log parsers know these words as they are spelt here.
        let (news, how) = match reason {
            Reason::Defence => (format!("{winner} team defended the base"), "by defending the flag"),
            Reason::Wipeout => (format!("{loser} Team eliminated!"), "by eleminating the enemy team"),
            Reason::Survivors => (format!("{winner} team has more survivors!"), "due to more survivors"),
            Reason::Health => (format!("{winner} team has more health left!"), "due to more health left"),
        };
        world.server.print(None, &news);
        teams::score_goal(world, team, 1);
        let text = format!("{} wins round {} {how}!", teams::name(team), round.number);
        self.log(world, round, Some(team), [reason as i32, reason as i32 + 5], &text);
    }

    /// An event has one number without flags and another with them.
    fn log(self, world: &mut World, round: Round, team: Option<Team>, [plain, flags]: [i32; 2], text: &str) {
        let (number, team) = (round.number, team.map_or(-1, Team::wire));
        match self {
            Self::Plain => world.log(format_args!("ELIMINATION: {number} {team} {plain}: {text}")),
            Self::WithFlags => world.log(format_args!("CTF_ELIMINATION: {number} -1 {team} {flags}: {text}")),
        }
    }
}

/// Who wins a round whose time is up: the defenders, the team that has lost the smaller share of its players,
/// or the healthier.
fn judge(world: &mut World, round: Round, [red, blue]: [usize; 2]) -> Option<(Team, Reason)> {
    if let Some(attackers) = round.attackers {
        return Some((teams::opponent(attackers), Reason::Defence));
    }
    let [red_began, blue_began] = world.level.data.get_mut::<RoundStarters>().0;
    let health = |team| survivors(world, team).map(|id| world.clients[id].state.health()).sum::<i32>();
    let by_share = ahead((red * blue_began).cmp(&(blue * red_began))).map(|team| (team, Reason::Survivors));
    by_share.or_else(|| ahead(health(Team::Red).cmp(&health(Team::Blue))).map(|team| (team, Reason::Health)))
}

/// The better team, given how red compares with blue.
fn ahead(red: Ordering) -> Option<Team> {
    match red {
        Ordering::Greater => Some(Team::Red),
        Ordering::Less => Some(Team::Blue),
        Ordering::Equal => None,
    }
}

fn survivors(world: &World, team: Team) -> impl Iterator<Item = ClientId> + use<> {
    world.clients.matching(|client| client.is_alive() && client.team == team)
}
