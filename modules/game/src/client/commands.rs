//! The commands that clients send.

use harena_sdk::console::Args;
use harena_sdk::{ClientId, text};
use harena_shared::Team;

use super::{cheats, connection};
use crate::combat::death;
use crate::{World, cvars, scores};

/// The longest chat message.
const MAX_CHAT: usize = 149;
/// Marks where a name ends in a chat line. Clients do not show it.
const NAME_END: char = '\x19';

pub(crate) fn run(world: &mut World, id: ClientId, args: &Args) {
    if !world.clients[id].in_match() || world.active_rules().any(|rule| rule.command(world, id, args)) {
        return;
    }
    match args.name().as_str() {
        "say" | "say_team" => say(world, id, &args.rest(1)),
        "score" => scores::send(world, id),
        "where" => {
            let origin = world.clients[id].state.origin.as_ivec3();
            world.tell(id, &format!("({} {} {})", origin.x, origin.y, origin.z));
        }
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

fn say(world: &mut World, id: ClientId, message: &str) {
    let message: String = message.chars().take(MAX_CHAT).collect();
    if message.trim().is_empty() {
        return;
    }
    let name = world.clients[id].name.clone();
    world.log(format_args!("say: {name}: {message}"));
    world.server.send_command(None, &chat_command(&name, &message));
}

fn chat_command(name: &str, message: &str) -> String {
    format!("chat \"{name}^7{NAME_END}: ^2{}\"", text::quote(message).trim_matches('"'))
}

fn team(world: &mut World, id: ClientId, wanted: &str) {
    if wanted.is_empty() {
        let side = if world.clients[id].is_playing() { "Deathmatch-Playing" } else { "Spectator team" };
        return world.tell(id, side);
    }
    let team = if connection::names_spectators(wanted) { Team::Spectator } else { Team::Free };
    connection::change_team(world, id, team);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chat_stays_one_word_of_one_command() {
        assert_eq!(chat_command("ana", "hi\" \ndisconnect"), "chat \"ana^7\x19: ^2hi'  disconnect\"");
    }
}
