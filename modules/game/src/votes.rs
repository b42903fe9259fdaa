//! Votes of all players, and of each team.

mod menu;
mod proposal;

use std::collections::BTreeMap;

use harena_sdk::ClientId;
use harena_sdk::console::Args;
use harena_shared::{DmFlags, Team, configstring};
use serde::{Deserialize, Serialize};

pub(crate) use self::menu::{installed_map, send_map_page};
use self::proposal::Proposal;
pub(crate) use self::proposal::change_map;
use crate::admin::{self, Flag};
use crate::{Rule, World, operator};

/// How long a vote is open, in milliseconds. Clients count this down themselves.
const DURATION: i32 = 30_000;
/// From a vote of all being won to its being carried out, so that they can read the result.
const PAUSE: i32 = 3000;

/// Who votes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Electorate {
    Everybody,
    Team(Team),
}

const ELECTORATES: [Electorate; 3] =
    [Electorate::Everybody, Electorate::Team(Team::Red), Electorate::Team(Team::Blue)];

impl Electorate {
    /// The configstrings of a vote's start, its question, and the numbers for and against.
    fn configstrings(self) -> [u16; 4] {
        use configstring::*;
        match self {
            Self::Everybody => [VOTE_TIME, VOTE_STRING, VOTE_YES, VOTE_NO],
            Self::Team(team) => [TEAM_VOTE_TIME, TEAM_VOTE_STRING, TEAM_VOTE_YES, TEAM_VOTE_NO]
                .map(|index| index + u16::from(team == Team::Blue)),
        }
    }

    /// What its votes are called, at the start of a sentence and inside one.
    fn titles(self) -> [&'static str; 2] {
        if self == Self::Everybody { ["Vote", "vote"] } else { ["Team vote", "team vote"] }
    }

    /// The people who play in it.
    fn voters<'w>(self, world: &'w World) -> impl Iterator<Item = ClientId> + 'w {
        let people = world.clients.players().filter(|&id| world.clients[id].bot.is_none());
        people.filter(move |&id| self == Self::Everybody || self == Self::Team(world.clients[id].team))
    }

    fn announce(self, world: &mut World, line: &str) {
        match self {
            Self::Everybody => operator::broadcast(world, line),
            Self::Team(_) => {
                self.voters(world).collect::<Vec<_>>().into_iter().for_each(|id| world.tell(id, line))
            }
        }
    }
}

/// The votes of a match.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Votes {
    open: Vec<Poll>,
    /// What has been decided, and when it is done.
    won: Option<(Proposal, i32)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Poll {
    electorate: Electorate,
    proposal: Proposal,
    opened_at: i32,
    /// Whether each who has voted is for it. They may change their minds.
    ballots: BTreeMap<ClientId, bool>,
    /// The count that clients were last told.
    shown: Option<[usize; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Tally {
    yes: usize,
    no: usize,
    voters: usize,
}

impl Tally {
    /// Whether the vote has passed, once that is known. With `light`, those who stay silent count for less.
    fn outcome(self, time_is_up: bool, light: bool) -> Option<bool> {
        let Self { yes, no, voters } = self;
        if yes * 2 > voters {
            Some(true)
        } else if time_is_up {
            let has_quorum = yes >= 2 && yes * 10 > voters * 3;
            Some(light && (yes > no * 2 || yes > no && has_quorum))
        } else {
            (no * 2 >= voters).then_some(false)
        }
    }
}

/// Counts the votes, and tells clients what they may vote on.
pub(crate) struct Voting;

impl Rule for Voting {
    fn start(&self, world: &mut World) {
        // Configstrings outlive a restart.
        for electorate in ELECTORATES {
            world.set_configstring(electorate.configstrings()[0], "");
        }
        proposal::advertise(world);
        menu::check(world);
    }

    fn join(&self, world: &mut World, client: ClientId) {
        menu::send_custom_names(world, client);
    }

    fn leave(&self, world: &mut World, client: ClientId) {
        // Whoever gets the slot next has not voted, and is not the one voted on.
        let votes = &mut world.level.votes;
        votes.won.take_if(|(proposal, _)| proposal.subject() == Some(client));
        votes.open.iter_mut().for_each(|poll| poll.ballots.retain(|&voter, _| voter != client));
        while let Some(index) =
            world.level.votes.open.iter().position(|it| it.proposal.subject() == Some(client))
        {
            close(world, index, false);
        }
    }

    fn frame(&self, world: &mut World) {
        if world.passes(1000) {
            proposal::advertise(world);
        }
        if let Some((proposal, _)) = world.level.votes.won.take_if(|(_, due)| *due <= world.time) {
            proposal.carry_out(world);
        }
        for index in (0..world.level.votes.open.len()).rev() {
            count(world, index);
        }
    }
}

/// `callvote` and `callteamvote`.
pub(crate) fn call(world: &mut World, id: ClientId, args: &Args) {
    if let Err(refusal) = open(world, id, args) {
        world.tell(id, &refusal);
    }
}

/// `vote` and `teamvote`.
pub(crate) fn cast(world: &mut World, id: ClientId, args: &Args) {
    let answer = electorate(world, id, args).and_then(|electorate| {
        let [title, noun] = electorate.titles();
        let poll = world.level.votes.open.iter_mut().find(|poll| poll.electorate == electorate);
        let poll = poll.ok_or(format!("No {noun} in progress."))?;
        match args.get(1).to_ascii_lowercase().chars().next() {
            Some(choice @ ('y' | '1' | 'n' | '0')) => poll.ballots.insert(id, matches!(choice, 'y' | '1')),
            _ => return Err(format!("usage: {} yes|no", args.name())),
        };
        Ok(format!("{title} cast."))
    });
    world.tell(id, &answer.unwrap_or_else(|refusal| refusal));
}

/// Decides every open vote. To fail them also stops one that is about to be carried out. Returns whether
/// there was any.
pub(crate) fn overrule(world: &mut World, passed: bool) -> bool {
    let stopped = world.level.votes.won.take_if(|_| !passed).is_some();
    let count = world.level.votes.open.len();
    (0..count).rev().for_each(|index| close(world, index, passed));
    stopped || count > 0
}

/// The vote that a client's command is about, if it has a say in that.
fn electorate(world: &World, id: ClientId, args: &Args) -> Result<Electorate, String> {
    match (world.clients[id].team, args.name().ends_with("teamvote")) {
        (Team::Spectator, _) => Err("Spectators have no vote.".to_owned()),
        (Team::Free, true) => Err("This game has no teams.".to_owned()),
        (team, true) => Ok(Electorate::Team(team)),
        (_, false) => Ok(Electorate::Everybody),
    }
}

fn open(world: &mut World, id: ClientId, args: &Args) -> Result<(), String> {
    if !world.cvars.allow_vote.get() {
        return Err("This server holds no votes.".to_owned());
    }
    let electorate = electorate(world, id, args)?;
    let (votes, [_, noun]) = (&world.level.votes, electorate.titles());
    let in_team = electorate != Electorate::Everybody;
    if votes.open.iter().any(|poll| poll.electorate == electorate) || !in_team && votes.won.is_some() {
        return Err(format!("A {noun} is already in progress."));
    }
    let most = world.cvars.max_votes.get();
    if world.clients[id].conduct.votes_called[usize::from(in_team)] >= most
        && !admin::allows(world, id, Flag::VOTES)
    {
        return Err(format!("You may call {most} {noun}s in a match."));
    }
    let (topic, subject) = (args.get(1), args.rest(2));
    let (proposal, question) = if in_team {
        proposal::for_team(world, id, topic, &subject)
    } else {
        proposal::for_all(world, topic, &subject)
    }?;

    let called = &mut world.clients[id].conduct.votes_called[usize::from(in_team)];
    *called = called.saturating_add(1);
    electorate.announce(world, &format!("{}^7 called a {noun}: {question}", world.clients[id].name));
    let [start, text, ..] = electorate.configstrings();
    world.set_configstring(text, &question);
    world.set_configstring(start, &world.time.to_string());
    let ballots = BTreeMap::from([(id, true)]);
    world.level.votes.open.push(Poll { electorate, proposal, opened_at: world.time, ballots, shown: None });
    Ok(())
}

fn count(world: &mut World, index: usize) {
    let poll = &world.level.votes.open[index];
    let electorate = poll.electorate;
    let [yes, no] = [true, false]
        .map(|side| electorate.voters(world).filter(|id| poll.ballots.get(id) == Some(&side)).count());
    let tally = Tally { yes, no, voters: electorate.voters(world).count() };
    let light = electorate == Electorate::Everybody && world.cvars.flags().contains(DmFlags::LIGHT_VOTING);
    let outcome = tally.outcome(world.time - poll.opened_at >= DURATION, light);

    if world.level.votes.open[index].shown.replace([yes, no]) != Some([yes, no]) {
        let [.., for_it, against] = electorate.configstrings();
        world.set_configstring(for_it, &yes.to_string());
        world.set_configstring(against, &no.to_string());
    }
    if let Some(passed) = outcome {
        close(world, index, passed);
    }
}

fn close(world: &mut World, index: usize, passed: bool) {
    let Poll { electorate, proposal, .. } = world.level.votes.open.remove(index);
    world.set_configstring(electorate.configstrings()[0], "");
    // Clients play a sound for these words.
    electorate.announce(
        world,
        &format!("{} {}.", electorate.titles()[0], if passed { "passed" } else { "failed" }),
    );
    match electorate {
        Electorate::Everybody if passed => world.level.votes.won = Some((proposal, world.time + PAUSE)),
        Electorate::Team(_) if passed => proposal.carry_out(world),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vote_ends_as_soon_as_the_rest_cannot_change_it() {
        let outcome = |(yes, no, voters)| Tally { yes, no, voters }.outcome(false, false);
        assert_eq!([(1, 0, 1), (2, 1, 3), (3, 0, 4)].map(outcome), [Some(true); 3]);
        assert_eq!([(1, 0, 2), (1, 1, 3), (2, 1, 4)].map(outcome), [None; 3]);
        assert_eq!([(1, 1, 2), (1, 2, 3), (0, 0, 0)].map(outcome), [Some(false); 3]);
    }

    #[test]
    fn light_voting_passes_by_two_to_one_or_by_a_majority_with_a_quorum() {
        let passes = |(yes, no, voters)| Tally { yes, no, voters }.outcome(true, true) == Some(true);
        assert_eq!([(1, 0, 9), (3, 2, 9), (3, 2, 10), (2, 2, 6)].map(passes), [true, true, false, false]);
        assert_eq!(Tally { yes: 4, no: 0, voters: 9 }.outcome(true, false), Some(false));
    }
}
