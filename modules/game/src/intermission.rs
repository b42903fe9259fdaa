//! The end of a match: the final scores, and the way to the next map.

mod rotation;

use harena_sdk::{ClientId, warn};
use harena_shared::prelude::*;
use harena_shared::{MoveKind, Stat, configstring};
use serde::{Deserialize, Serialize};

use crate::client::spawn;
use crate::{Verdict, World, bots, operator, scores, teams};

/// From the last frag to the scoreboard, in milliseconds.
const PAUSE: i32 = 1000;
/// The scoreboard is shown for at least this long.
const SHORTEST: i32 = 5000;
/// How long those who are ready wait for the others.
const PATIENCE: i32 = 10_000;
/// A match that is still running this long after asking for the next map is not going to get it.
const LOAD_TIMEOUT: i32 = 10_000;
const RESTART: &str = "map_restart 0";

/// How near its end a match is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// It is undecided.
    #[default]
    Playing,
    /// It was decided at this time. Players still move, but nothing hurts.
    Decided(i32),
    /// The final scores are up.
    #[non_exhaustive]
    Scores {
        /// Since when.
        since: i32,
        /// When the map changes even if some are not ready.
        deadline: Option<i32>,
    },
    /// The next map was asked for at this time.
    Leaving(i32),
}

impl Phase {
    /// Whether players are looking at the final scores.
    pub fn shows_scores(self) -> bool {
        matches!(self, Self::Scores { .. } | Self::Leaving(_))
    }
}

/// Ends the match, and logs `reason` and the scores.
pub fn end_match(world: &mut World, reason: &str) {
    if world.level.phase != Phase::Playing {
        return;
    }
    world.level.phase = Phase::Decided(world.time);
    world.set_configstring(configstring::INTERMISSION, "1");
    world.log(format_args!("Exit: {reason}"));
    if world.level.game_type.has_teams() {
        let [red, blue] = teams::BOTH.map(|team| teams::score(world, team));
        world.log(format_args!("red:{red}  blue:{blue}"));
    }
    for id in scores::standings(world) {
        let client = &world.clients[id];
        let (score, name, ping) = (client.score(), client.name.clone(), world.server.ping(id).min(999));
        world.log(format_args!("score: {score}  ping: {ping}  client: {} {name}", id.0));
    }
    world.log.flush();
}

/// Goes on to the next map at once.
pub fn next_map(world: &mut World) {
    let command = rotation::next_map_command(world);
    leave(world, &command);
}

/// Starts the match again on this map.
pub fn restart(world: &mut World) {
    leave(world, RESTART);
}

pub(crate) fn run(world: &mut World) {
    match world.level.phase {
        Phase::Decided(then) if world.time - then >= PAUSE => show_scores(world),
        Phase::Scores { since, deadline } => wait_for_players(world, since, deadline),
        Phase::Leaving(then) if world.time - then >= LOAD_TIMEOUT => {
            warn!("nextmap did not change the map; playing this one again");
            restart(world);
        }
        _ => {}
    }
}

/// Moves a client to the camera behind the final scores.
pub(crate) fn seat(world: &mut World, id: ClientId) {
    let (origin, angles) = spawn::overlook(world);
    world.clients[id].following = None;
    let player = &mut world.clients[id].state;
    (player.origin, player.view_angles) = (origin, angles);
    player.move_kind = MoveKind::Intermission.wire();
    player.powerups.fill(0);
    (player.flags, player.loop_sound) = (0, 0);
    world.unlink(id.entity());
}

pub(crate) fn show_scores(world: &mut World) {
    world.level.phase = Phase::Scores { since: world.time, deadline: None };
    for id in world.clients.in_match() {
        if world.clients[id].state.health() <= 0 {
            spawn::respawn(world, id);
        }
        seat(world, id);
    }
    scores::rank(world);
    world.active_rules().for_each(|rule| rule.finish(world));
    bots::notice_result(world);
}

fn wait_for_players(world: &mut World, since: i32, deadline: Option<i32>) {
    let humans = || world.clients.in_match().filter(|&id| world.clients[id].bot.is_none());
    let ready = || humans().filter(|&id| world.clients[id].ready);
    let (present, willing) = (humans().count(), ready().count());
    let marks = ready().filter(|id| id.0 < 16).map(|id| 1 << id.0).sum();
    for id in world.clients.in_match() {
        world.clients[id].state.set_stat(Stat::CLIENTS_READY, marks);
    }

    if world.time - since < SHORTEST || present > 0 && willing == 0 {
        return;
    }
    let deadline = deadline.unwrap_or(world.time + PATIENCE);
    world.level.phase = Phase::Scores { since, deadline: Some(deadline) };
    let done = world.time >= deadline || present > 0 && willing == present;
    if done && world.active_rules().all(|rule| rule.move_on(world) == Verdict::Allow) {
        next_map(world);
    }
}

fn leave(world: &mut World, command: &str) {
    world.level.phase = Phase::Leaving(world.time);
    operator::queue(command);
}
