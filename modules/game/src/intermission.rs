//! The end of a match: the final scores, and the way to the next map.

use harena_sdk::{ClientId, console, files, text, warn};
use harena_shared::prelude::*;
use harena_shared::{MoveKind, Stat, catalog, configstring};
use serde::{Deserialize, Serialize};

use crate::client::spawn;
use crate::{World, bots, cvars, scores};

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
pub enum Phase {
    /// It is undecided.
    #[default]
    Playing,
    /// It was decided at this time. Players still move, but nothing hurts.
    Decided(i32),
    /// The final scores are up.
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
    for id in world.level.ranking.clone() {
        let client = &world.clients[id];
        if client.is_playing() {
            let (score, name, ping) = (client.score(), client.name.clone(), world.server.ping(id).min(999));
            world.log(format_args!("score: {score}  ping: {ping}  client: {} {name}", id.0));
        }
    }
    world.log.flush();
}

pub(crate) fn run(world: &mut World) {
    match world.level.phase {
        Phase::Decided(then) if world.time - then >= PAUSE => show_scores(world),
        Phase::Scores { since, deadline } => wait_for_players(world, since, deadline),
        Phase::Leaving(then) if world.time - then >= LOAD_TIMEOUT => {
            warn!("nextmap did not change the map; playing this one again");
            leave(world, RESTART);
        }
        _ => {}
    }
}

/// Moves a client to the camera behind the final scores.
pub(crate) fn seat(world: &mut World, id: ClientId) {
    let (origin, angles) = spawn::overlook(world);
    let player = &mut world.clients[id].state;
    (player.origin, player.view_angles) = (origin, angles);
    player.move_kind = MoveKind::Intermission.wire();
    player.powerups.fill(0);
    (player.flags, player.loop_sound) = (0, 0);
    world.unlink(id.entity());
}

fn show_scores(world: &mut World) {
    world.level.phase = Phase::Scores { since: world.time, deadline: None };
    for id in world.clients.in_match() {
        if world.clients[id].state.health() <= 0 {
            spawn::respawn(world, id);
        }
        seat(world, id);
    }
    scores::rank(world);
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
    if world.time >= deadline || present > 0 && willing == present {
        let command = next_map_command(world);
        leave(world, &command);
    }
}

fn leave(world: &mut World, command: &str) {
    world.level.phase = Phase::Leaving(world.time);
    if let Err(error) = console::run(&format!("{command}\n")) {
        warn!("cannot run {command}: {}", error.reason());
    }
}

fn next_map_command(world: &World) -> String {
    let next: String = cvars::engine("nextmap");
    if !next.trim().is_empty() && !next.trim().eq_ignore_ascii_case(RESTART) {
        return "vstr nextmap".to_owned();
    }
    let maps = if world.cvars.auto_next_map.get() { suitable_maps(world) } else { Vec::new() };
    let current = cvars::engine::<String>("mapname").to_ascii_lowercase();
    after(&maps, &current).map_or(RESTART.to_owned(), |map| format!("map {}", text::quote(map)))
}

/// The installed maps that an arena list gives for this game type.
fn suitable_maps(world: &World) -> Vec<String> {
    let Some(mode) = world.rules.modes.get(&world.level.game_type) else { return Vec::new() };
    let installed = files::list("maps", ".bsp");
    let arenas = catalog::arenas();
    let suitable = arenas.iter().filter(|arena| {
        arena.get("type").unwrap_or("ffa").split_whitespace().any(|name| name.eq_ignore_ascii_case(mode.name))
    });
    suitable
        .filter_map(|arena| arena.get("map").map(str::to_ascii_lowercase))
        .filter(|map| installed.iter().any(|file| file.eq_ignore_ascii_case(&format!("{map}.bsp"))))
        .collect()
}

/// The map that follows `current` in the alphabet, going round.
fn after<'a>(maps: &'a [String], current: &str) -> Option<&'a str> {
    maps.iter().map(String::as_str).min_by_key(|&map| (map <= current, map))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_take_turns_by_name() {
        let maps = ["wrackdm17", "aggressor", "oa_dm1"].map(String::from);
        let next = ["aggressor", "oa_ctf2", "wrackdm17"].map(|current| after(&maps, current));
        assert_eq!(next, [Some("oa_dm1"), Some("oa_dm1"), Some("aggressor")]);
        assert_eq!(after(&[], "oa_dm1"), None);
    }
}
