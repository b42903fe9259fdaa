//! The table of `!` commands, the right to use each, and the log of their use. Those that steer the match are
//! here too.

use harena_sdk::console::{self, Args};
use harena_sdk::{ClientId, files, text, warn};
use harena_shared::Team;

use super::book::{self, Record};
use super::call::{self, Call, Outcome};
use super::rights::{self, Flag};
use super::{bans, discipline, lists};
use crate::client::commands::echo;
use crate::client::lag;
use crate::{World, intermission, log, operator, teams, votes};

/// What the log has in place of the console's `cl_guid`.
const NO_GUID: &str = "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX";

struct Command {
    flag: char,
    /// Its name, and then what it takes. What is in brackets may be left out.
    usage: &'static str,
    help: &'static str,
    run: fn(&mut World, &Call) -> Outcome,
}

impl Command {
    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// How many words it cannot do without, with its name.
    fn needs(&self) -> usize {
        self.usage.split(' ').take_while(|word| !word.starts_with('[')).count()
    }
}

const fn row(
    flag: char,
    usage: &'static str,
    help: &'static str,
    run: fn(&mut World, &Call) -> Outcome,
) -> Command {
    Command { flag, usage, help, run }
}

const COMMANDS: &[Command] = &[
    row('b', "adjustban BAN [[+|-]TIME] [REASON]", "changes the length or the reason of a ban", bans::adjust),
    row('a', "admintest", "tells everybody your level", lists::admin_test),
    row('y', "allready", "ends the wait at the final scores", all_ready),
    row(
        'b',
        "ban PLAYER|ADDRESS [TIME] [REASON]",
        "bans for a time like 30m or 1w2d; 0 is for ever",
        bans::ban,
    ),
    row('c', "cancelvote", "fails every open vote", |world, call| overrule(world, call, false)),
    row('d', "disorient PLAYER [REASON]", "turns a player's view upside down", discipline::disorient),
    row('h', "help [COMMAND]", "lists your commands, or explains one", help),
    row('k', "kick PLAYER [REASON]", "drops a player, who is banned for g_adminTempBan", bans::kick),
    row('D', "listadmins [FIRST|NAME]", "lists the admins with their numbers", lists::admins),
    row('i', "listplayers", "lists the players with their slots and levels", lists::players),
    row('K', "lock red|blue|free", "lets nobody join a team", |world, call| lock(world, call, true)),
    row('M', "map NAME", "changes the map", map),
    row('m', "mute PLAYER", "silences a player", |world, call| discipline::mute(world, call, true)),
    row('e', "namelog [NAME]", "lists who has been in this match", lists::visitors),
    row('n', "nextmap", "ends the match", next_map),
    row('d', "orient PLAYER", "undoes !disorient", discipline::orient),
    row('V', "passvote", "passes every open vote", |world, call| overrule(world, call, true)),
    row('p', "putteam PLAYER red|blue|free|spectator", "moves a player", put_in_team),
    row('G', "readconfig", "reads the admin file again", read_config),
    row('N', "rename PLAYER NAME", "gives a player another name", discipline::rename),
    row('r', "restart", "starts the match again", restart),
    row(
        's',
        "setlevel PLAYER|ADMIN LEVEL",
        "makes an admin, or with level 0 unmakes one",
        discipline::set_level,
    ),
    row('B', "showbans [FIRST] [NAME|ADDRESS]", "lists the bans with their numbers", lists::bans),
    row('f', "shuffle", "deals the players into new teams", shuffle),
    row(
        'S',
        "slap PLAYER [DAMAGE] [REASON]",
        "takes health from a player, but never the last",
        discipline::slap,
    ),
    row('P', "spec999", "makes spectators of those whose connection has stalled", bench_stalled),
    row('C', "time", "tells the server's time", time),
    row('b', "unban BAN", "lifts a ban", bans::lift),
    row('K', "unlock red|blue|free", "undoes !lock", |world, call| lock(world, call, false)),
    row('m', "unmute PLAYER", "undoes !mute", |world, call| discipline::mute(world, call, false)),
    row('w', "warn PLAYER [REASON]", "warns a player, who is banned at g_maxWarnings", bans::warn),
];

pub(crate) fn register() {
    for command in COMMANDS {
        console::register_command(
            &format!("!{}", command.name()),
            &format!("!{}: {}", command.usage, command.help),
        );
    }
}

/// Carries out `!NAME ...` for a client or the console. Returns whether there is such a command.
pub(crate) fn run(world: &mut World, by: Option<ClientId>, args: &Args) -> bool {
    let word = args.name();
    let Some(name) = word.strip_prefix('!') else { return false };
    super::refresh(world);
    let call = Call::new(by, name, args);
    // The operator's own commands come first, so that one can stand in for a stock one.
    let custom =
        custom(world, name).map(|record| (may_use(world, &call, record), record.get("exec").to_owned()));
    let stock = COMMANDS.iter().find(|command| command.name() == name);
    let is_allowed = match (&custom, stock) {
        (Some((is_allowed, _)), _) => *is_allowed,
        (None, Some(command)) => call.may(world, Flag(command.flag)),
        (None, None) => return false,
    };
    record_use(world, &call, is_allowed);
    let outcome = match (custom, stock) {
        _ if !is_allowed => Err("permission denied".to_owned()),
        (None, Some(command)) if args.count() < command.needs() => Err(format!("usage: !{}", command.usage)),
        (None, Some(command)) => (command.run)(world, &call),
        (custom, _) => {
            custom.iter().for_each(|(_, text)| operator::queue(text));
            Ok(())
        }
    };
    if let Err(problem) = outcome {
        call.reply(world, &problem);
    }
    true
}

fn custom<'w>(world: &'w World, name: &str) -> Option<&'w Record> {
    let mut all = world.level.admin.archive.book.all("command").map(|(_, record)| record);
    all.find(|record| !name.is_empty() && record.get("command").eq_ignore_ascii_case(name))
}

fn may_use(world: &World, call: &Call, custom: &Record) -> bool {
    call.by.is_none_or(|id| {
        book::levels(custom.get("levels")).any(|it| it.parse() == Ok(rights::level(world, id)))
    })
}

/// Adds a line to the admin log, with OpenArena's fields.
fn record_use(world: &World, call: &Call, is_allowed: bool) {
    let path = world.cvars.admin_log.get();
    if path.is_empty() {
        return;
    }
    let (slot, guid) = call.by.map_or((-1, NO_GUID), |id| (id.0.into(), &world.clients[id].guid));
    let flags = call.by.map_or(String::new(), |_| rights::flags(world, guid).concat());
    let (deed, first_word) = match call::find(world, call.args.get(1)).map(|id| &world.clients[id]) {
        _ if !is_allowed => ("attempted".to_owned(), 0),
        Ok(subject) => (format!("{}: {}: {}", call.name, subject.guid, subject.name), 2),
        Err(_) => (call.name.to_owned(), 1),
    };
    let (clock, author, words) =
        (log::clock(world.time), call.author(world), text::quote(&call.args.rest(first_word)));
    let line = log::one_line(format_args!("{clock}: {slot}: {guid}: {author}: {flags}: {deed}: {words}"));
    if let Err(error) = files::append(&path, &text::encode(&line)) {
        warn!("cannot write {path}, so it lacks a line: {}", error.reason());
    }
}

fn help(world: &mut World, call: &Call) -> Outcome {
    let own =
        world.level.admin.archive.book.all("command").filter(|(_, record)| may_use(world, call, record));
    let own = own.map(|(_, record)| (record.get("command"), record.get("command"), record.get("desc")));
    let stock =
        COMMANDS.iter().filter(|it| call.may(world, Flag(it.flag))).map(|it| (it.name(), it.usage, it.help));
    let usable: Vec<_> = own.chain(stock).collect();
    let answer = match call.args.get(1).trim_start_matches('!') {
        "" => {
            let names: Vec<_> = usable.iter().map(|(name, ..)| format!("!{name:12}")).collect();
            let rows: Vec<_> = names.chunks(5).map(<[String]>::concat).collect();
            format!("you have {} commands; !help COMMAND explains one\n{}", names.len(), rows.join("\n"))
        }
        wanted => {
            let found = usable.iter().find(|(name, ..)| name.eq_ignore_ascii_case(wanted));
            let (_, usage, help) = found.ok_or_else(|| format!("you have no command {}", echo(wanted)))?;
            format!("!{usage}: {help}")
        }
    };
    call.reply(world, &answer);
    Ok(())
}

fn read_config(world: &mut World, call: &Call) -> Outcome {
    let archive = &world.level.admin.archive;
    let counts = ["level", "admin", "ban", "command", "warning"]
        .map(|it| format!("{} {it}s", archive.book.all(it).count()));
    let answer = [&[format!("loaded {}", counts.join(", "))], &archive.mistakes[..]].concat().join("\n");
    call.reply(world, &answer);
    Ok(())
}

fn time(world: &mut World, call: &Call) -> Outcome {
    let now = console::local_time();
    call.reply(world, &format!("it is {:02}:{:02}:{:02} here", now.hour, now.minute, now.second));
    Ok(())
}

fn all_ready(world: &mut World, call: &Call) -> Outcome {
    if !world.level.phase.shows_scores() {
        return Err("the match has not ended".to_owned());
    }
    world.clients.in_match().for_each(|id| world.clients[id].ready = true);
    call.announce(world, "made everybody ready");
    Ok(())
}

fn overrule(world: &mut World, call: &Call, passed: bool) -> Outcome {
    if !votes::overrule(world, passed) {
        return Err("no vote is open".to_owned());
    }
    call.announce(world, "decided the vote");
    Ok(())
}

fn map(world: &mut World, call: &Call) -> Outcome {
    let word = call.args.get(1);
    let name = votes::installed_map(word).ok_or_else(|| format!("there is no map {}", echo(word)))?;
    call.announce(world, &format!("changed the map to {name}"));
    votes::change_map(&name);
    Ok(())
}

fn next_map(world: &mut World, call: &Call) -> Outcome {
    call.announce(world, "ended the match");
    intermission::end_match(world, &format!("nextmap was run by {}", call.author(world)));
    Ok(())
}

fn restart(world: &mut World, call: &Call) -> Outcome {
    call.announce(world, "restarted the match");
    operator::queue("map_restart");
    Ok(())
}

fn shuffle(world: &mut World, call: &Call) -> Outcome {
    if !world.level.game_type.has_teams() {
        return Err("this game has no teams".to_owned());
    }
    call.announce(world, "shuffled the teams");
    teams::shuffle(world);
    Ok(())
}

fn lock(world: &mut World, call: &Call, locked: bool) -> Outcome {
    let (team, name) = operator::team(world, call.args.get(1))?;
    if team == Team::Spectator {
        return Err("anybody may watch".to_owned());
    }
    teams::set_locked(world, team, locked);
    call.announce(world, &format!("{}ed the {name} team", call.name));
    Ok(())
}

fn put_in_team(world: &mut World, call: &Call) -> Outcome {
    let (id, (team, name)) = (call.subject(world)?, operator::team(world, call.args.get(2))?);
    if !world.clients[id].in_match() {
        return Err("that player is still loading".to_owned());
    }
    call.announce(world, &format!("put {}^7 in the {name} team", world.clients[id].name));
    teams::change(world, id, team);
    Ok(())
}

fn bench_stalled(world: &mut World, call: &Call) -> Outcome {
    let stalled: Vec<_> = world.clients.players().filter(|&id| lag::is_cut_off(world, id)).collect();
    for &id in &stalled {
        call.announce(world, &format!("made a spectator of {}", world.clients[id].name));
        teams::change(world, id, Team::Spectator);
    }
    if stalled.is_empty() { Err("nobody's connection has stalled".to_owned()) } else { Ok(()) }
}
