//! The game's console commands, which admin tools send by rcon.

use harena_sdk::console::{self, Args};
use harena_sdk::{ClientId, log, text, warn};
use harena_shared::Team;

use crate::bots::roster;
use crate::client::{chat, connection};
use crate::entity::Kind;
use crate::{Rules, World, admin, cvars, filters, intermission, teams};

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

pub(crate) const STOCK: &[(&str, Command)] = &[
    ("addbot", command(roster::USAGE, 0, roster::add_by_command)),
    (
        "addip",
        command("addip RANGE: lists addresses like 192.0.2.7 or 192.0.*.* in g_banIPs", 1, filters::add),
    ),
    ("botlist", command("botlist: lists the bots that can be added", 0, roster::list)),
    ("botstatus", command("botstatus: says where each bot is and what it is doing", 0, roster::report)),
    ("chat", command("chat TEXT: shows it to all as chat", 1, chat)),
    ("clientkick_game", command("clientkick_game NUMBER: drops a client by its slot", 1, eject)),
    ("cp", command("cp TEXT: shows it in the middle of every screen", 1, center)),
    ("eject", command("eject PLAYER|-1 [REASON]: drops a client, or with -1 all but the host", 1, eject)),
    ("endgamenow", command("endgamenow: ends the match and shows the scores", 0, end_match)),
    ("entitylist", command("entitylist: lists what is in the match", 0, list_entities)),
    ("forceteam", command("forceteam PLAYER red|blue|free|spectator", 2, force_team)),
    ("listip", command("listip: lists the addresses in g_banIPs", 0, filters::list)),
    ("removeip", command("removeip RANGE: takes addresses out of g_banIPs", 1, filters::remove)),
    (
        "say_team",
        command("say_team red|blue|free|spectator TEXT: shows it to one side as chat", 2, team_chat),
    ),
];

pub(crate) fn register(rules: &Rules) {
    rules.commands.iter().for_each(|(name, command)| console::register_command(name, command.usage));
    admin::register();
}

/// Returns whether the game knows the command.
pub(crate) fn run(world: &mut World, args: &Args) -> bool {
    let Some(command) = world.rules.commands.get(args.name().as_str()) else {
        return admin::run(world, None, args);
    };
    // A player who hosts the match shares its console, and means their own team.
    if args.name() == "say_team" && !cvars::engine::<bool>("dedicated") {
        return false;
    }
    if args.count() > command.needs {
        (command.run)(world, args);
    } else {
        log!("usage: {}", command.usage);
    }
    true
}

/// Queues console text, or warns why not.
pub(crate) fn queue(text: &str) {
    if let Err(error) = console::run(&format!("{text}\n")) {
        warn!("cannot run {text}: {}", error.reason());
    }
}

/// Writes a line to everybody's console, and to that of a dedicated server, from which rcon has its answer.
pub(crate) fn broadcast(world: &mut World, line: &str) {
    world.server.print(None, line);
    if cvars::engine("dedicated") {
        console::print(&crate::log::one_line(format_args!("{}", text::strip_colors(line))));
    }
}

/// The side of this game that `word` is the name of, or the start of it, with that name.
pub(crate) fn team(world: &World, word: &str) -> Result<(Team, &'static str), String> {
    let sides: &[_] = match world.level.game_type.has_teams() {
        true => &[(Team::Red, "red"), (Team::Blue, "blue"), (Team::Spectator, "spectator")],
        false => &[(Team::Free, "free"), (Team::Spectator, "spectator")],
    };
    let word = word.to_ascii_lowercase();
    sides.iter().copied().find(|(_, name)| !word.is_empty() && name.starts_with(&word)).ok_or_else(|| {
        format!(
            "the sides of this game are {}",
            sides.iter().map(|side| side.1).collect::<Vec<_>>().join(", ")
        )
    })
}

fn eject(world: &mut World, args: &Args) {
    let is_guest = |id: &ClientId| !world.clients[*id].is_host();
    let by_slot = world.clients.connected().find(|id| args.get(1).parse() == Ok(id.0));
    let guests: Vec<_> = match by_slot.map_or_else(|| connection::find(world, args.get(1)), Ok) {
        _ if args.name() == "eject" && args.get(1) == "-1" => {
            world.clients.connected().filter(is_guest).collect()
        }
        Ok(id) if is_guest(&id) => vec![id],
        Ok(_) => return log!("The host cannot be dropped."),
        Err(problem) => return log!("{problem}"),
    };
    let reason = chat::message(&args.rest(2)).unwrap_or_else(|| "was kicked".to_owned());
    guests.into_iter().for_each(|id| world.server.drop_client(id, &reason));
}

fn list_entities(world: &mut World, _: &Args) {
    for (id, entity) in world.entities.iter() {
        let what = match &entity.kind {
            Kind::Item(pickup) => {
                world.rules.items.get(pickup.item).map_or("item", |it| it.classname).to_owned()
            }
            Kind::Custom(custom) => custom.class.to_string(),
            // The names of the variants, down to the first of their data.
            kind => format!("{kind:?}").split('{').next().unwrap_or_default().replace(['(', ')'], " "),
        };
        let name = entity.name.as_ref().map_or(String::new(), |name| format!(" named {name}"));
        let target = entity.target.as_ref().map_or(String::new(), |target| format!(" targets {target}"));
        let (mut words, place) =
            (what.split_whitespace().take(2).collect::<Vec<_>>(), entity.origin.as_ivec3());
        words.dedup();
        log!("{:4} {:24} at {place}{name}{target}", id.0, words.join(" "));
    }
}

fn team_chat(world: &mut World, args: &Args) {
    let (team, name) = match team(world, args.get(1)) {
        Ok(side) => side,
        Err(problem) => return log!("say_team: {problem}"),
    };
    let Some(message) = chat::message(&args.rest(2)) else { return };
    for id in teams::members(world, team) {
        world.send(id, &chat::command("tchat", &format!("(console): ^5{message}")));
    }
    world.log(format_args!("sayteam: [{}] console: ^5{message}", name[..1].to_ascii_uppercase()));
}

fn chat(world: &mut World, args: &Args) {
    if let Some(message) = message(args) {
        world.server.send_command(None, &chat::command("chat", &message));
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
