//! When a match is won. A tie plays on until it is broken, whatever the limits say.

use harena_shared::Team;

use crate::intermission::{self, Phase};
use crate::{World, teams};

/// Which limit ends a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// `fraglimit`.
    Frags,
    /// `capturelimit`.
    Captures,
}

/// Ends the match if one player leads, and has reached `fraglimit` or the time is up.
pub fn check_players(world: &mut World) {
    let mut standings = world.level.ranking.iter().map(|&id| &world.clients[id]).filter(|it| it.is_playing());
    let rivals = standings.next().zip(standings.next());
    if !is_open(world) || rivals.is_some_and(|(first, second)| first.score() == second.score()) {
        return;
    }
    let winner = rivals.filter(|(first, _)| is_reached(world, Limit::Frags, first.score()));
    conclude(world, Limit::Frags, winner.map(|(first, _)| format!("{}^7", first.name)));
}

/// Ends the match if a team leads by `margin`, and has reached `limit` or the time is up.
pub fn check_teams(world: &mut World, limit: Limit, margin: u32) {
    let [red, blue] = teams::BOTH.map(|team| teams::score(world, team));
    let contested = || world.clients.players().count() >= 2;
    if !is_open(world) || red.abs_diff(blue) < margin && contested() {
        return;
    }
    let leader = if red >= blue { Team::Red } else { Team::Blue };
    let won = is_reached(world, limit, red.max(blue)) && contested();
    conclude(world, limit, won.then(|| teams::title(leader).to_owned()));
}

fn is_open(world: &World) -> bool {
    world.level.phase == Phase::Playing && world.level.warmup.is_none()
}

fn is_reached(world: &World, limit: Limit, score: i32) -> bool {
    let wanted = if limit == Limit::Frags { world.cvars.frag_limit } else { world.cvars.capture_limit };
    (1..=score).contains(&wanted.get())
}

fn conclude(world: &mut World, limit: Limit, winner: Option<String>) {
    let minutes = (world.time - world.level.start_time) / 60_000;
    if (1..=minutes).contains(&world.cvars.time_limit.get()) {
        world.server.print(None, "Timelimit hit.");
        intermission::end_match(world, "Timelimit hit.");
    } else if let Some(winner) = winner {
        let (cvar, reason) = match limit {
            Limit::Frags => ("fraglimit", "Fraglimit hit."),
            Limit::Captures => ("capturelimit", "Capturelimit hit."),
        };
        world.server.print(None, &format!("{winner} hit the {cvar}."));
        intermission::end_match(world, reason);
    }
}
