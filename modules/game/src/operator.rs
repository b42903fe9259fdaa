//! The game's console commands, which admin tools send by rcon.

use harena_sdk::console::{self, Args};
use harena_sdk::{log, warn};

use crate::bots::roster;
use crate::client::{chat, connection};
use crate::{World, intermission};

/// Leaves room for the server command around a message.
const MAX_MESSAGE: usize = 1000;

struct Command {
    name: &'static str,
    usage: &'static str,
    /// How many words must follow the name.
    needs: usize,
    run: fn(&mut World, &Args),
}

const COMMANDS: [Command; 5] = [
    Command { name: "addbot", usage: roster::USAGE, needs: 0, run: roster::add_by_command },
    Command { name: "chat", usage: "chat TEXT: shows it to all as chat", needs: 1, run: chat },
    Command { name: "cp", usage: "cp TEXT: shows it in the middle of every screen", needs: 1, run: center },
    Command {
        name: "endgamenow",
        usage: "endgamenow: ends the match and shows the scores",
        needs: 0,
        run: |world, _| intermission::end_match(world, "Ended by the operator."),
    },
    Command { name: "forceteam", usage: "forceteam PLAYER free|spectator", needs: 2, run: force_team },
];

pub(crate) fn register() {
    COMMANDS.iter().for_each(|command| console::register_command(command.name, command.usage));
}

/// Returns whether the game knows the command.
pub(crate) fn run(world: &mut World, args: &Args) -> bool {
    if world.active_rules().any(|rule| rule.console_command(world, args)) {
        return true;
    }
    let Some(command) = COMMANDS.iter().find(|command| command.name == args.name()) else { return false };
    if args.count() > command.needs {
        (command.run)(world, args);
    } else {
        log!("usage: {}", command.usage);
    }
    true
}

fn chat(world: &mut World, args: &Args) {
    if let Some(message) = message(args) {
        world.server.send_command(None, &chat::command(&message));
        world.log(format_args!("chat: {message}"));
    }
}

fn center(world: &mut World, args: &Args) {
    if let Some(message) = message(args) {
        world.server.center_print(None, &message);
    }
}

fn force_team(world: &mut World, args: &Args) {
    match connection::find(world, args.get(1)) {
        Ok(id) => connection::change_team(world, id, connection::team_named(args.get(2))),
        Err(problem) => log!("{problem}"),
    }
}

fn message(args: &Args) -> Option<String> {
    let message = args.rest(1);
    if message.chars().count() > MAX_MESSAGE {
        warn!("{}: a message holds {MAX_MESSAGE} characters", args.name());
        return None;
    }
    Some(message)
}
