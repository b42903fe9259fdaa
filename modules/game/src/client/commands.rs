//! The commands that clients send.

use harena_sdk::ClientId;
use harena_sdk::console::Args;
use harena_shared::Team;

use super::{chat, cheats, connection};
use crate::combat::death;
use crate::{World, cvars, scores};

/// The least time between a remote player's changes of side, in milliseconds. Each is a fresh life.
const TEAM_CHANGE_PAUSE: i32 = 5000;

pub(crate) fn run(world: &mut World, id: ClientId, args: &Args) {
    if !world.clients[id].in_match() || world.active_rules().any(|rule| rule.command(world, id, args)) {
        return;
    }
    match args.name().as_str() {
        "say" | "say_team" => chat::say(world, id, args),
        "tell" => chat::tell(world, id, args),
        "score" => scores::send(world, id),
        "acc" => scores::send_accuracy(world, id),
        "where" => {
            let origin = world.clients[id].state.origin.as_ivec3();
            world.tell(id, &format!("({} {} {})", origin.x, origin.y, origin.z));
        }
        "callvote" | "vote" => world.tell(id, "This server holds no votes."),
        _ if world.level.phase.shows_scores() => {}
        "team" => team(world, id, args.get(1)),
        "kill" => death::suicide(world, id),
        name => match cheats::find(name) {
            Some(cheat) if cvars::engine("sv_cheats") => cheat(world, id, args),
            Some(_) => world.tell(id, "That is a cheat; start the map with devmap to allow it."),
            None => world.tell(id, &format!("unknown cmd {}", name.chars().take(64).collect::<String>())),
        },
    }
}

fn team(world: &mut World, id: ClientId, wanted: &str) {
    let (client, team) = (&world.clients[id], connection::team_named(wanted));
    if wanted.is_empty() || team == client.team {
        world.tell(id, if client.is_playing() { "Deathmatch-Playing" } else { "Spectator team" });
    } else if !client.local && client.changed_team_at.is_some_and(|it| world.time - it < TEAM_CHANGE_PAUSE) {
        world.tell(id, "You may change sides once in five seconds.");
    } else if team != Team::Spectator && connection::is_full(world) {
        world.tell(id, "The match is full; you can join when a player leaves.");
    } else {
        world.clients[id].changed_team_at = Some(world.time);
        connection::change_team(world, id, team);
    }
}
