//! The commands of a fleet's own console.

use harena_common::Common;
use harena_console::{Args, Command, commands_in};

use super::Fleet;
use super::berth::Berth;
use super::file::ALL;
use super::tenant::Order;
use crate::drain;

type Run = fn(&mut Fleet, &Args) -> Result<(), String>;

#[rustfmt::skip]
const COMMANDS: &[(&str, &str, Run)] = &[
    ("matches", "List the matches", list),
    ("send", "Run a command in a match: send <match or all> <command>", send),
    ("start", "Start a match that has stopped: start <match or all>", start),
    ("stop", "End a match, at once or when its players have finished: stop <match or all> [seconds]", stop),
    ("restart", "Stop a match and start it afresh: restart <match or all> [seconds]", restart),
    ("reload", "Read the file of matches again", reload),
    (drain::COMMAND, drain::HELP, close),
];

/// The shared commands that mean something outside a match. The others would seem to act on the matches.
const SHARED: [&str; 8] = ["help", "find", "cmdlist", "echo", "wait", "exec", "path", "quit"];

pub fn declare(common: &mut Common) {
    common.commands = {
        let mut kept = harena_console::Commands::new();
        SHARED
            .iter()
            .filter_map(|name| common.commands.get(name))
            .for_each(|it| kept.declare(&it.name, &it.help));
        COMMANDS.iter().for_each(|(name, help, _)| kept.declare(name, help));
        kept
    };
}

pub fn execute(fleet: &mut Fleet, command: &Command) {
    let name = command.args.name().to_ascii_lowercase();
    if fleet.common.check_command(command.rights, "quit").is_err() {
        return;
    }
    let outcome = match COMMANDS.iter().find(|(known, ..)| *known == name) {
        Some((.., run)) => run(fleet, &command.args),
        None if name == "help" && command.args.len() == 1 => help(fleet),
        None if SHARED.contains(&&*name) && fleet.common.execute(command) => Ok(()),
        None => Err(format!("this console does not know it. For a match: send <match or all> {name} ...")),
    };
    outcome.unwrap_or_else(|cause| fleet.common.warn(format_args!("{name}: {cause}")));
}

fn help(fleet: &mut Fleet) -> Result<(), String> {
    let own = COMMANDS.iter().map(|(name, help, _)| (*name, *help));
    own.chain([("quit", "End every match now")])
        .for_each(|(name, help)| fleet.common.println(format_args!("{name:9}{help}")));
    Ok(())
}

fn list(fleet: &mut Fleet, _: &Args) -> Result<(), String> {
    let heading =
        ["match", "state", "port", "mod", "map", "players", "bots", "late", "faults"].map(str::to_owned);
    let rows = fleet.berths.iter().map(|berth| {
        let it = berth.vitals.read();
        let late = format!("{:.1}%", 100.0 * it.late_frames as f64 / it.frames.max(1) as f64);
        let [port, players, bots, faults] =
            [it.port.into(), it.players as u64, it.bots as u64, it.faults].map(|count| count.to_string());
        [it.name, it.state.name().to_owned(), port, it.game, it.map, players, bots, late, faults]
    });
    let rows: Vec<_> = [heading].into_iter().chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: [usize; 9] = std::array::from_fn(width);
    for row in &rows {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        fleet.common.println(line.trim_end());
    }
    Ok(())
}

fn send(fleet: &mut Fleet, args: &Args) -> Result<(), String> {
    let commands: Vec<Args> = match args.words() {
        [] | [_] | [_, _] => return Err("name a match, or all, and then a command".to_owned()),
        // In quotes, it may be several.
        [_, _, text] => commands_in(text).collect(),
        [_, _, words @ ..] => vec![Args::from_words(words)],
    };
    let has_ended = |berth: &&mut Berth| !commands.iter().all(|args| berth.send(Order::Run(args.clone())));
    let missed: Vec<_> =
        chosen(fleet, args)?.filter(has_ended).map(|berth| berth.plan.name.clone()).collect();
    if missed.is_empty() { Ok(()) } else { Err(format!("not running: {}", missed.join(", "))) }
}

fn start(fleet: &mut Fleet, args: &Args) -> Result<(), String> {
    fleet.check_open()?;
    chosen(fleet, args)?.for_each(Berth::start);
    Ok(())
}

fn stop(fleet: &mut Fleet, args: &Args) -> Result<(), String> {
    let seconds = if args.len() > 2 { drain::seconds(args.get(2))? } else { 0 };
    chosen(fleet, args)?.for_each(|berth| berth.stop(seconds));
    Ok(())
}

fn restart(fleet: &mut Fleet, args: &Args) -> Result<(), String> {
    fleet.check_open()?;
    stop(fleet, args).and_then(|()| start(fleet, args))
}

fn reload(fleet: &mut Fleet, _: &Args) -> Result<(), String> {
    fleet.reload();
    Ok(())
}

fn close(fleet: &mut Fleet, args: &Args) -> Result<(), String> {
    fleet.close(drain::seconds(args.get(1))?);
    Ok(())
}

/// The matches that the first argument names.
fn chosen<'a>(
    fleet: &'a mut Fleet,
    args: &Args,
) -> Result<impl Iterator<Item = &'a mut Berth> + use<'a>, String> {
    let name = args.get(1).to_ascii_lowercase();
    if name.is_empty() {
        return Err("name a match, or all".to_owned());
    } else if name != ALL && fleet.berths.iter().all(|berth| berth.plan.name != name) {
        return Err(format!("there is no match \"{name}\"; matches lists them"));
    }
    Ok(fleet.berths.iter_mut().filter(move |berth| name == ALL || berth.plan.name == name))
}
