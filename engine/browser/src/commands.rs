//! The console's commands, and how their answers are printed.

use std::net::SocketAddr;

use harena_common::Common;
use harena_console::{Args, Command, Commands, Rights};
use harena_formats::info::Info;
use harena_formats::text::strip_colors;

use crate::browser::Searcher;
use crate::masters::MASTERS;
use crate::probes::Reply;
use crate::uplink::Families;
use crate::wire::Question;
use crate::{Browser, BrowserError, List, Reach, Server, Target};

const MAX_KEYWORDS: usize = 8;
const MAX_KEYWORD: usize = 32;

/// Runs a command, given the server that the client has joined, or says why it cannot.
type Run = fn(&mut Browser, &Common, &Command, Option<SocketAddr>) -> Result<(), String>;

const COMMANDS: [(&str, &str, Run); 4] = [
    ("localservers", "List the servers on the local network", local_servers),
    ("globalservers", "Ask the master servers for the internet's servers", global_servers),
    ("ping", "Time a server's answer", ping),
    ("serverstatus", "Show a server's settings and players", server_status),
];

pub(crate) fn declare(commands: &mut Commands) {
    COMMANDS.iter().for_each(|(name, help, _)| commands.declare(name, help));
}

impl Browser {
    /// Runs `command` if it is the browser's, and returns whether it is. `server` is the one that the client
    /// has joined. Whether the command's author may run it is for the caller to check.
    pub fn execute(&mut self, common: &mut Common, command: &Command, server: Option<SocketAddr>) -> bool {
        let known = COMMANDS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(command.args.name()));
        match known.map(|(.., run)| run(self, common, command, server)) {
            Some(Err(complaint)) if command.rights == Rights::Operator => common.println(complaint),
            // A ui runs these many times a second, and would fill the log.
            Some(Err(complaint)) => common.debug(complaint),
            Some(Ok(())) | None => {}
        }
        known.is_some()
    }

    fn complaint(&self, list: List) -> Result<(), String> {
        self.listing(list).problem().map_or(Ok(()), |problem| Err(problem.to_owned()))
    }
}

fn local_servers(
    browser: &mut Browser,
    common: &Common,
    command: &Command,
    _: Option<SocketAddr>,
) -> Result<(), String> {
    browser.search_nearby(common, searcher(command));
    browser.complaint(List::Local)
}

fn global_servers(
    browser: &mut Browser,
    common: &Common,
    command: &Command,
    _: Option<SocketAddr>,
) -> Result<(), String> {
    let args = &command.args;
    let usage =
        || format!("usage: globalservers <master 1 to {MASTERS}, or 0 for all> [protocol] [keywords]");
    let numbers = match args.get(1).parse() {
        Ok(0) => 1..=MASTERS,
        Ok(number @ 1..=MASTERS) => number..=number,
        _ => return Err(usage()),
    };
    let protocol = (args.len() > 2).then(|| args.get(2).parse::<u16>()).transpose().map_err(|_| usage())?;

    // These reach the master as they are, so they are held to what a filter needs.
    let keywords = args.words().get(3..).unwrap_or_default();
    let is_plain = |word: &String| {
        word.len() <= MAX_KEYWORD && word.bytes().all(|it| it.is_ascii_alphanumeric() || b"=_-".contains(&it))
    };
    if keywords.len() > MAX_KEYWORDS || !keywords.iter().all(is_plain) {
        return Err(format!("globalservers takes up to {MAX_KEYWORDS} plain keywords, such as empty or ctf"));
    }
    let keywords = keywords.iter().map(|word| format!(" {word}")).collect();
    browser.search_internet(common, searcher(command), numbers, protocol.map(i32::from), keywords);
    browser.complaint(List::Internet)
}

fn ping(browser: &mut Browser, _: &Common, command: &Command, _: Option<SocketAddr>) -> Result<(), String> {
    let (written, families) = addressee(&command.args)?;
    let target = Target::parse(written).map_err(|error| error.to_string())?;
    if command.rights == Rights::Operator {
        return ask_aloud(browser, target, Question::Info, families);
    }
    browser.queue_ping(written, target, families);
    Ok(())
}

fn server_status(
    browser: &mut Browser,
    _: &Common,
    Command { args, .. }: &Command,
    server: Option<SocketAddr>,
) -> Result<(), String> {
    let (target, families) = match server.filter(|_| args.len() == 1) {
        Some(server) => (server.into(), Families::ANY),
        None => {
            let (written, families) = addressee(args)?;
            (Target::parse(written).map_err(|error| error.to_string())?, families)
        }
    };
    ask_aloud(browser, target, Question::Status, families)
}

fn ask_aloud(browser: &mut Browser, to: Target, question: Question, over: Families) -> Result<(), String> {
    match browser.ask_aloud(to, question, over) {
        true => Ok(()),
        false => Err("too many servers are being asked; wait for their answers".to_owned()),
    }
}

fn searcher(command: &Command) -> Searcher {
    if command.rights == Rights::Operator { Searcher::Console } else { Searcher::Module }
}

/// The address in `NAME [-4|-6] ADDRESS`, and the IP versions to reach it by.
fn addressee(args: &Args) -> Result<(&str, Families), String> {
    match (args.len(), args.get(1)) {
        (2, address) => Ok((address, Families::ANY)),
        (3, "-4") => Ok((args.get(2), Families { six: false, ..Families::ANY })),
        (3, "-6") => Ok((args.get(2), Families { four: false, ..Families::ANY })),
        _ => Err(format!("usage: {} [-4|-6] <server>", args.name())),
    }
}

pub(crate) fn print_answer(common: &mut Common, question: Question, outcome: Result<Reply, BrowserError>) {
    match (question, outcome) {
        (_, Err(error)) => common.println(error),
        (Question::Info, Ok(Reply { from, round_trip, status })) => {
            common.println(summary(&from.into(), round_trip.as_millis(), &status.rules));
        }
        (Question::Status, Ok(Reply { status, .. })) => {
            common.println("Server settings:");
            for (key, value) in status.rules.iter() {
                common.println(format_args!("{:<23} {value}", strip_colors(key)));
            }
            common.println("\nPlayers:\nnum  score  ping  name");
            for (number, player) in status.players.iter().enumerate() {
                common.println(format_args!(
                    "{number:>3} {:>6} {:>5}  {}",
                    player.score, player.ping, player.name
                ));
            }
        }
    }
}

pub(crate) fn print_server(common: &mut Common, server: &Server) {
    if let Reach::Answered(ping) = server.reach {
        common.println(summary(&server.target, ping.into(), &server.info));
    }
}

pub(crate) fn print_count(common: &mut Common, count: usize, source: &str) {
    common.println(format_args!("{count} server{} from {source}", if count == 1 { "" } else { "s" }));
}

fn summary(target: &Target, ping: u128, info: &Info) -> String {
    let [name, map, players, slots] = ["hostname", "mapname", "clients", "sv_maxclients"]
        .map(|key| strip_colors(info.get(key).unwrap_or("?")));
    format!("{target}: {ping} ms, {players}/{slots} players on {map}: {name}")
}
