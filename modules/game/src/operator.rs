//! The game's console commands, which admin tools send by rcon.

use harena_sdk::console::{self, Args};
use harena_sdk::{log, warn};

use crate::bots::roster;
use crate::client::{chat, connection};
use crate::{Rules, World, intermission, teams};

/// Leaves room for the server command around a message.
const MAX_MESSAGE: usize = 1000;

/// A command of the server's console.
#[derive(Clone, Copy)]
pub struct Command {
    /// How to call it, and what it does. `cmdlist` shows this.
    pub usage: &'static str,
    /// How many words must follow the name. With fewer, the usage is printed.
    pub needs: usize,
    /// What it does.
    pub run: fn(&mut World, &Args),
}

const fn command(usage: &'static str, needs: usize, run: fn(&mut World, &Args)) -> Command {
    Command { usage, needs, run }
}

pub(crate) const STOCK: [(&str, Command); 7] = [
    ("addbot", command(roster::USAGE, 0, roster::add_by_command)),
    ("botlist", command("botlist: lists the bots that can be added", 0, roster::list)),
    ("botstatus", command("botstatus: says where each bot is and what it is doing", 0, roster::report)),
    ("chat", command("chat TEXT: shows it to all as chat", 1, chat)),
    ("cp", command("cp TEXT: shows it in the middle of every screen", 1, center)),
    ("endgamenow", command("endgamenow: ends the match and shows the scores", 0, end_match)),
    ("forceteam", command("forceteam PLAYER red|blue|free|spectator", 2, force_team)),
];

pub(crate) fn register(rules: &Rules) {
    rules.commands.iter().for_each(|(name, command)| console::register_command(name, command.usage));
}

/// Returns whether the game knows the command.
pub(crate) fn run(world: &mut World, args: &Args) -> bool {
    let Some(command) = world.rules.commands.get(args.name().as_str()) else { return false };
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

fn end_match(world: &mut World, _: &Args) {
    intermission::end_match(world, "Ended by the operator.");
}

fn force_team(world: &mut World, args: &Args) {
    match connection::find(world, args.get(1)) {
        Ok(id) => teams::change(world, id, teams::named(world, id, args.get(2))),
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
