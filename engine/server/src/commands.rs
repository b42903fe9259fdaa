//! The server's console commands.

use harena_common::Common;
use harena_console::{Args, Command, Commands, leading_int};
use harena_formats::info::Info;
use harena_protocol::Configstrings;
use harena_vm::Lendable;

use crate::Server;
use crate::running::Shared;
use crate::slot::Slot;

/// The configstring from which cgames count down to a restart.
const WARMUP: usize = 5;

/// How long `map_restart` waits unless it is told, in seconds.
const RESTART_DELAY: i32 = 5;

type Run = fn(&mut Server, &mut Shared, &Args);

/// Name, whether it needs a match, help, and what it does.
const COMMANDS: [(&str, bool, &str, Run); 8] = [
    ("map", false, "Start a match on a map", |server, common, args| map(server, common, args, false)),
    ("devmap", false, "Start a match with cheats", |server, common, args| map(server, common, args, true)),
    ("map_restart", true, "Start the match again, after 5 seconds or as many as given", map_restart),
    ("killserver", true, "End the match", |server, common, _| {
        server.stop(common, "The server was shut down.")
    }),
    ("status", true, "List the map and the clients", status),
    ("serverinfo", true, "List what the server tells of itself", serverinfo),
    ("kick", true, "Drop a client by name; allbots drops every bot", kick),
    ("clientkick", true, "Drop a client by its number in status", clientkick),
];

pub(crate) fn declare(commands: &mut Commands) {
    COMMANDS.iter().for_each(|(name, _, help, _)| commands.declare(name, help));
}

impl Server {
    /// Runs `command` if it is one of the server's, and returns whether it is.
    pub fn execute(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        let found = COMMANDS.iter().find(|(name, ..)| name.eq_ignore_ascii_case(command.args.name()));
        match found {
            Some((name, true, ..)) if !self.is_running() => {
                common.println(format!("{name}: no match is running"))
            }
            Some((.., run)) => run(self, common, &command.args),
            None => {}
        }
        found.is_some()
    }
}

fn map(server: &mut Server, common: &mut Shared, args: &Args, cheats: bool) {
    match args.get(1) {
        "" => common.println(format!("usage: {} NAME", args.name())),
        name => server.load_map(common, name, Some(cheats)),
    }
}

fn map_restart(server: &mut Server, common: &mut Shared, args: &Args) {
    let seconds = if args.len() > 1 { leading_int(args.get(1)) } else { RESTART_DELAY };
    match &mut server.running {
        Some(running) if seconds > 0 => {
            let due = running.time.saturating_add(seconds.saturating_mul(1000));
            running.restart_at = Some(due);
            if let Err(error) = running.level.change_configstring(WARMUP, &due.to_string()) {
                common.warn(format!("the countdown cannot be shown: {error}"));
            }
        }
        _ => server.restart(common),
    }
}

fn status(server: &mut Server, common: &mut Shared, _: &Args) {
    let Some(running) = &server.running else { return };
    common.println(format!("map: {}", running.level.map.name));
    common.println("cl score ping name            address");
    common.println("-- ----- ---- --------------- -------");
    for (client, slot) in running.level.clients() {
        let score = running.game.player(client).persistant[0];
        let ping = if slot.is_active() { slot.ping().to_string() } else { "CON".to_owned() };
        let address = if slot.link.is_some() { "loopback" } else { "bot" };
        common.println(format!("{client:2} {score:5} {ping:>4} {:15} {address}", slot.name()));
    }
}

fn serverinfo(server: &mut Server, common: &mut Shared, _: &Args) {
    let Some(running) = &mut server.running else { return };
    running.share_cvars(common);
    for (key, value) in Info::parse(running.level.configstrings.get(Configstrings::SERVER_INFO)).iter() {
        common.println(format!("{key:20} {value}"));
    }
}

fn kick(server: &mut Server, common: &mut Shared, args: &Args) {
    let name = harena_formats::text::strip_colors(&args.rest(1));
    let all_bots = name.eq_ignore_ascii_case("allbots");
    dismiss(server, common, args, |_, slot| {
        all_bots && slot.link.is_none() || slot.name().eq_ignore_ascii_case(&name)
    });
}

fn clientkick(server: &mut Server, common: &mut Shared, args: &Args) {
    dismiss(server, common, args, |client, _| args.get(1).parse() == Ok(client));
}

fn dismiss(server: &mut Server, common: &mut Shared, args: &Args, is_meant: impl Fn(u8, &Slot) -> bool) {
    server.with_match(common, |running, common| {
        let meant = running.level.clients().filter(|(client, slot)| is_meant(*client, slot));
        let clients: Vec<u8> = meant.map(|(client, _)| client).collect();
        if clients.is_empty() {
            common.println(format!("{}: there is no client \"{}\"; see `status`", args.name(), args.rest(1)));
        }
        for client in clients {
            running.level.slot_mut(client).into_iter().for_each(|slot| slot.dismiss("was kicked"));
        }
        running.drop_leavers(common)
    });
}
