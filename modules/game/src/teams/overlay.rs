//! What players are told of their teammates, for the team overlay.

use std::fmt::Write;

use harena_sdk::ClientId;
use harena_shared::prelude::*;
use harena_shared::{Stat, Team};

use crate::{World, locations};

/// Milliseconds between reports.
const PERIOD: i32 = 1000;
/// The most players that OpenArena's cgame reads. Their rows always fit one command.
const MAX_ROWS: usize = 32;

pub(crate) fn run(world: &mut World) {
    if !world.passes(PERIOD) || !world.level.game_type.has_teams() || world.level.phase.shows_scores() {
        return;
    }
    for team in super::BOTH {
        let people = world.clients.matching(|client| client.in_match() && client.bot.is_none());
        let readers: Vec<_> = people.filter(|&id| side_seen_by(world, id) == team).collect();
        if !readers.is_empty() {
            let report = report(world, team);
            readers.into_iter().for_each(|id| world.send(id, &report));
        }
    }
}

/// A spectator's overlay shows the team of whom it follows.
fn side_seen_by(world: &World, id: ClientId) -> Team {
    let client = &world.clients[id];
    client.following.filter(|_| !client.is_playing()).map_or(client.team, |other| world.clients[other].team)
}

fn report(world: &World, team: Team) -> String {
    let (mut count, mut rows) = (0, String::new());
    for id in super::members(world, team).take(MAX_ROWS) {
        let (client, player) = (&world.clients[id], &world.clients[id].state);
        // Where the eliminated fly is nobody's business.
        let place = if client.has_body() { locations::number_at(world, player.origin) } else { 0 };
        let [health, armor] = [Stat::HEALTH, Stat::ARMOR].map(|stat| player.stat(stat).clamp(0, 9999));
        let powerups = world.entities[id.entity()].state.powerups;
        let _ = write!(rows, " {} {place} {health} {armor} {} {powerups}", id.0, player.weapon);
        count += 1;
    }
    format!("tinfo {count}{rows}")
}
