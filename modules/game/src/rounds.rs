//! Matches that are played in rounds, which the dead sit out.

use harena_sdk::{ClientId, EntityId};
use harena_shared::prelude::*;
use harena_shared::{MeansOfDeath, MoveFlags, Stat, Team};
use serde::{Deserialize, Serialize};

use crate::client::spawn;
use crate::combat::Hit;
use crate::intermission::Phase;
use crate::weapons::mine;
use crate::{Rule, Verdict, World, cvars, teams};

/// While a round waits for players, clients are told this often that it has been put off, in milliseconds.
const POSTPONEMENT: i32 = 1000;

/// The round that is being played, or comes next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Round {
    /// Which, from 1.
    pub number: i32,
    /// How far it has come.
    pub stage: Stage,
    /// When the fighting begins or began.
    pub starts_at: i32,
    /// Red and blue by turns, for what changes hands with each round.
    pub turn: Team,
    /// In a round where only one team may take the flag, that team.
    pub attackers: Option<Team>,
}

/// How far a round has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stage {
    /// It lacks players, or the match is warming up. Those present play for nothing.
    Waiting,
    /// The last round is over, and its survivors still stand.
    Break,
    /// Everybody has spawned, and weapons are locked.
    Lineup,
    /// It is being fought.
    Live,
}

/// Whether objectives are in play. In a match without rounds they always are.
pub fn is_live(world: &World) -> bool {
    world.level.round.is_none_or(|round| round.stage == Stage::Live)
}

/// The only team that may take the flag in this round, if only one may.
pub fn attackers(world: &World) -> Option<Team> {
    world.level.round?.attackers
}

/// Whether the round has been fought for `elimination_roundtime`.
pub fn is_overdue(world: &World) -> bool {
    let seconds = world.cvars.round_time.get().min(86_400);
    let late = |round: Round| round.stage == Stage::Live && world.time - round.starts_at >= seconds * 1000;
    seconds > 0 && world.level.round.is_some_and(late)
}

/// Ends the round that is being fought, if there is one. The next follows after a break.
pub fn finish(world: &mut World) {
    if let Some(round) = world.level.round.filter(|round| round.stage == Stage::Live) {
        let (number, turn) = (round.number + 1, teams::opponent(round.turn));
        enter(world, Round { number, turn, stage: Stage::Break, starts_at: next_start(world), ..round });
    }
}

/// Plays the match in rounds. All spawn together, and the dead watch unless they have
/// [`lives`](crate::client::Client::lives) left. Another rule decides when to [`finish`] one.
pub struct Rounds;

impl Rule for Rounds {
    fn start(&self, world: &mut World) {
        let turn = teams::BOTH[world.level.random.below(2)];
        let round =
            Round { number: 1, stage: Stage::Waiting, starts_at: next_start(world), turn, attackers: None };
        world.level.round = Some(round);
        cvars::set("elimflags", "0");
    }

    fn brief(&self, world: &mut World, client: ClientId) {
        tell_start(world, client);
    }

    fn may_spawn(&self, world: &mut World, client: ClientId) -> Verdict {
        match stage(world) {
            Stage::Waiting | Stage::Lineup => Verdict::Allow,
            Stage::Live if world.clients[client].lives > Some(0) => Verdict::Allow,
            Stage::Live | Stage::Break => Verdict::Deny,
        }
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        set_lock(world, client);
    }

    /// Whoever stumbles into lava before the fight dies at once, and so starts it whole.
    fn damage(&self, world: &mut World, _: EntityId, hit: &mut Hit) -> Verdict {
        if stage(world) == Stage::Lineup && [MeansOfDeath::LAVA, MeansOfDeath::SLIME].contains(&hit.means) {
            hit.amount = Hit::fatal(hit.means).amount;
        }
        Verdict::Allow
    }

    fn frame(&self, world: &mut World) {
        let Some(round) = world.level.round.filter(|_| world.level.phase == Phase::Playing) else { return };
        return_the_dead(world, round.stage);
        let ready = teams::are_manned(world) && world.level.warmup.is_none();
        let put_off = |stage| Round { stage, starts_at: next_start(world), ..round };
        match round.stage {
            Stage::Live => {}
            Stage::Waiting if ready => enter(world, put_off(Stage::Break)),
            // Clients know no waiting, only a countdown, so theirs is kept from running out.
            Stage::Waiting if next_start(world) - round.starts_at >= POSTPONEMENT => {
                world.level.round = Some(put_off(Stage::Waiting));
                world.clients.in_match().for_each(|id| tell_start(world, id));
            }
            Stage::Waiting => {}
            _ if !ready => enter(world, put_off(Stage::Waiting)),
            Stage::Break if world.time > round.starts_at - lineup_time(world) => line_up(world, round),
            Stage::Lineup if world.time >= round.starts_at => {
                enter(world, Round { stage: Stage::Live, ..round })
            }
            Stage::Break | Stage::Lineup => {}
        }
    }
}

fn stage(world: &World) -> Stage {
    world.level.round.map_or(Stage::Live, |round| round.stage)
}

fn lineup_time(world: &World) -> i32 {
    world.cvars.round_lineup.get().clamp(1, 3599) * 1000
}

/// When a round would start whose break began now.
fn next_start(world: &World) -> i32 {
    world.time + (world.cvars.round_break.get().clamp(0, 3600) * 1000).max(lineup_time(world) + 1000)
}

fn enter(world: &mut World, round: Round) {
    world.level.round = Some(round);
    // The second time catches those that were in the air at the first. Spawn protection outlasts their blasts.
    if matches!(round.stage, Stage::Break | Stage::Lineup) {
        mine::set_off_all(world);
    }
    for id in world.clients.in_match() {
        set_lock(world, id);
        tell_start(world, id);
    }
    world.active_rules().for_each(|rule| rule.round(world, round));
}

fn line_up(world: &mut World, round: Round) {
    enter(world, Round { stage: Stage::Lineup, ..round });
    // Survivors leave the field first, so that none of them blocks a spawn point or is telefragged on one.
    for id in world.clients.living() {
        world.clients[id].eliminated = true;
        world.clients[id].state.set_stat(Stat::HEALTH, 0);
        world.entities[id.entity()].vulnerable = false;
        world.unlink(id.entity());
    }
    world.clients.players().for_each(|id| spawn::respawn(world, id));
}

/// The dead need not ask: they return, or start to watch.
fn return_the_dead(world: &mut World, stage: Stage) {
    let (time, open) = (world.time, matches!(stage, Stage::Waiting | Stage::Lineup));
    for id in world.clients.matching(|client| client.is_playing() && !client.is_alive()) {
        let client = &world.clients[id];
        let due = if client.eliminated { open } else { time >= client.life.respawn_at };
        if due {
            spawn::respawn(world, id);
        }
    }
}

fn set_lock(world: &mut World, id: ClientId) {
    let locked = matches!(stage(world), Stage::Break | Stage::Lineup) && world.clients[id].has_body();
    world.clients[id].state.set_move_flags(MoveFlags::ELIMINATION_WARMUP, locked);
}

fn tell_start(world: &mut World, id: ClientId) {
    let [red, blue] = teams::BOTH.map(|team| teams::score(world, team));
    let start = world.level.round.map_or(0, |round| round.starts_at);
    world.send(id, &format!("elimination {red} {blue} {start}"));
}
