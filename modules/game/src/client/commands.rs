//! The commands that clients send.

use harena_sdk::ClientId;
use harena_sdk::console::Args;

use super::{chat, cheats};
use crate::combat::death;
use crate::{World, cvars, scores, teams};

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
        _ if teams::command(world, id, args) => {}
        "kill" => death::suicide(world, id),
        name => match cheats::find(name) {
            Some(cheat) if cvars::engine("sv_cheats") => cheat(world, id, args),
            Some(_) => world.tell(id, "That is a cheat; start the map with devmap to allow it."),
            None => world.tell(id, &format!("unknown cmd {}", name.chars().take(64).collect::<String>())),
        },
    }
}
