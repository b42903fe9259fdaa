//! What the game's commands say of rounds, points and obelisks, and the countdowns that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use harena_shared::{GameType, Team};
use serde::{Deserialize, Serialize};

use crate::server_info::printable;
use crate::{Match, Score, ServerInfo};

/// The most points that a map of Domination has, and the characters that each name is padded to.
const MOST_POINTS: usize = 6;
const NAME_WIDTH: usize = 20;

/// How long both points of Double Domination must be held, in milliseconds.
const HOLD_TIME: i32 = 10_000;

/// What the game's commands have said of the objectives.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Objectives {
    /// The level time at which this round begins, or began.
    pub round_start: i32,
    /// The only team that may take a flag in this round.
    pub attackers: Option<Team>,
    /// The name and holder of each point of Domination.
    pub points: Vec<(String, Team)>,
    /// The level time at which one team came to hold both points of Double Domination.
    pub both_held_since: i32,
    /// How many hundredths of their health the red and the blue obelisk have lost.
    pub obelisk_damage: [i32; 2],
    /// The lives left in this round, of those for whom that is known.
    lives: BTreeMap<ClientId, i32>,
    /// Who has died in this round. OpenArena's table has them in it until they leave their corpse.
    fallen: BTreeSet<ClientId>,
}

impl Objectives {
    /// How many lives a player has left in this round, counting the present one.
    pub fn lives(&self, client: ClientId) -> i32 {
        self.lives.get(&client).copied().unwrap_or(1)
    }

    /// How many of a team are still in the round.
    pub fn living(&self, server: &ServerInfo, team: Team) -> usize {
        server.clients().filter(|&(client, info)| info.team == team && self.lives(client) > 0).count()
    }

    pub(crate) fn read_attackers(&mut self, args: &Args) {
        self.attackers = Some(side(args.get(1))).filter(|&team| team != Team::Free);
    }

    pub(crate) fn read_point_names(&mut self, args: &Args) {
        let count = text::integer(args.get(1)).clamp(0, MOST_POINTS as i32) as usize;
        let name = |index: usize| {
            let padded: String = args.get(2).chars().skip(index * NAME_WIDTH).take(NAME_WIDTH).collect();
            printable(&padded).trim().to_owned()
        };
        let holder = |index: usize| self.points.get(index).map_or(Team::Free, |point| point.1);
        self.points = (0..count).map(|index| (name(index), holder(index))).collect();
    }

    pub(crate) fn read_point_holders(&mut self, args: &Args) {
        for (index, (_, holder)) in self.points.iter_mut().enumerate() {
            *holder = side(args.get(2 + index));
        }
    }

    pub(crate) fn read_obelisks(&mut self, args: &Args) {
        self.obelisk_damage = [1, 2].map(|word| 100 - text::integer(args.get(word)).clamp(0, 100));
    }
}

/// Red or blue by its number, and anything else as no team.
pub(crate) fn side(number: &str) -> Team {
    Team::from_wire(text::integer(number)).filter(|&team| team != Team::Spectator).unwrap_or_default()
}

/// Takes in the teams' scores and the start of the round, which are the three words from `first` on. In
/// rounds, these are ahead of the configstrings.
pub(crate) fn read_round(state: &mut Match, args: &Args, first: usize) {
    if !state.server.game_type.has_rounds() {
        return;
    }
    let [red, blue, start] = [0, 1, 2].map(|offset| text::integer(args.get(first + offset)));
    if std::mem::replace(&mut state.objectives.round_start, start) != start {
        state.objectives.lives.clear();
        state.objectives.fallen.clear();
    }
    if state.server.game_type.has_teams() {
        state.server.leading_scores = [Some(red), Some(blue)];
    }
}

/// Takes from a fresh table of scores who is still in the round. Until a round begins, the table tells of
/// the one before.
pub(crate) fn read_lives(state: &mut Match) {
    if is_round_on(state) {
        let counted = state.server.game_type == GameType::LAST_MAN_STANDING;
        let fallen = &state.objectives.fallen;
        let lives = |row: &Score| match counted {
            true => row.standing.max(0),
            false => i32::from(row.standing == 0 && !fallen.contains(&row.client)),
        };
        state.objectives.lives = state.scores.rows.iter().map(|row| (row.client, lives(row))).collect();
    }
}

/// Keeps the count of the living between two tables of scores.
pub(crate) fn note_death(state: &mut Match, victim: ClientId) {
    if is_round_on(state) {
        let left = (state.objectives.lives(victim) - 1).max(0);
        state.objectives.lives.insert(victim, left);
        state.objectives.fallen.insert(victim);
    }
}

/// Whether a round has begun.
pub(crate) fn is_round_on(state: &Match) -> bool {
    state.server.game_type.has_rounds()
        && state.server.warmup == 0
        && state.time >= state.objectives.round_start
}

/// The level time at which the next round begins, if one is about to.
pub(crate) fn next_round(state: &Match) -> Option<i32> {
    let waiting = state.server.game_type.has_rounds() && state.server.warmup == 0 && !is_round_on(state);
    waiting.then_some(state.objectives.round_start)
}

/// The team that holds both points of Double Domination, and the level time at which it will score.
pub(crate) fn domination(state: &Match) -> Option<(Team, i32)> {
    let holder = match state.server.flag_status.get(..2)? {
        _ if state.server.game_type != GameType::DOUBLE_DOMINATION => return None,
        "11" => Team::Red,
        "22" => Team::Blue,
        _ => return None,
    };
    Some((holder, state.objectives.both_held_since.saturating_add(HOLD_TIME)))
}

/// The seconds from `now` to `moment`, rounded up.
pub(crate) fn seconds_until(moment: i32, now: i32) -> i32 {
    moment.saturating_sub(now).max(0).saturating_add(999) / 1000
}

/// Has the announcer count the last seconds before a round, or before a team scores by holding both points.
pub(crate) fn count_down(state: &mut Match) {
    let moment = next_round(state).or_else(|| Some(domination(state)?.1));
    if let Some(moment) = moment.filter(|_| !state.server.finished) {
        state.announcer.count_down(moment, state.previous_time, state.time);
    }
}

#[cfg(test)]
mod tests {
    use harena_shared::configstring;

    use super::*;

    fn args<const N: usize>(words: [&str; N]) -> Args {
        Args(words.map(str::to_owned).into())
    }

    #[test]
    fn points_keep_their_holders_when_they_are_named_again() {
        let names = args(["dompointnames", "2", &format!("{:20}{:20}", "Tower", "Old mill")]);
        let mut objectives = Objectives::default();
        objectives.read_point_names(&names);
        objectives.read_point_holders(&args(["domStatus", "2", "2", "3"]));
        objectives.read_point_names(&names);
        assert_eq!(objectives.points, [("Tower".into(), Team::Blue), ("Old mill".into(), Team::Free)]);
    }

    #[test]
    fn a_false_count_of_points_is_held_to_what_a_map_can_have() {
        let mut objectives = Objectives::default();
        let counts = ["-5", "2000000000"].map(|count| {
            objectives.read_point_names(&args(["dompointnames", count, "é"]));
            objectives.points.len()
        });
        assert_eq!(counts, [0, MOST_POINTS]);
    }

    #[test]
    fn deaths_count_only_within_a_round_and_the_next_forgets_them() {
        let mut state = Match::default();
        state.server.game_type = GameType::ELIMINATION;
        (0..3).for_each(|slot| state.server.read(configstring::player(ClientId(slot)), r"n\Ana\t\1"));
        let living = |state: &Match| state.objectives.living(&state.server, Team::Red);

        read_round(&mut state, &args(["elimination", "0", "0", "5000"]), 1);
        note_death(&mut state, ClientId(0));
        assert_eq!((next_round(&state), living(&state)), (Some(5000), 3));

        state.time = 5000;
        note_death(&mut state, ClientId(1));
        assert_eq!((next_round(&state), living(&state)), (None, 2));
        state.scores.rows = (0..3).map(|slot| Score { client: ClientId(slot), ..Score::default() }).collect();
        read_lives(&mut state);
        assert_eq!(living(&state), 2, "a table that lags behind a death");

        read_round(&mut state, &args(["elimination", "0", "1", "9000"]), 1);
        assert_eq!((state.server.leading_scores, living(&state)), ([Some(0), Some(1)], 3));
    }
}
