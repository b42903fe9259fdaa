//! The server's console commands.

use harena_common::Common;
use harena_console::{Command, Commands, leading_int};
use harena_formats::info::Info;
use harena_protocol::Configstrings;
use harena_vm::Lendable;

use crate::Server;
use crate::map::Map;
use crate::running::Shared;
use crate::server::SHUT_DOWN;
use crate::settings::{Settings, assign};
use crate::slot::Slot;

/// The configstring from which cgames count down to a restart.
const WARMUP: usize = 5;

/// How long `map_restart` waits unless it is told, in seconds.
const RESTART_DELAY: i32 = 5;

/// The game type of the single-player ladder, and how many slots it has.
const SINGLE_PLAYER: i32 = 2;
const SINGLE_PLAYER_SLOTS: i32 = 8;

type Run = fn(&mut Server, &mut Shared, &Command);

/// Name, whether it needs a match, help, and what it does.
const COMMANDS: [(&str, bool, &str, Run); 10] = [
    ("map", false, "Start a match on a map", map),
    ("devmap", false, "Start a match with cheats and no bots", map),
    ("spmap", false, "Start a single-player match, for old mods' menus", map),
    ("spdevmap", false, "Start a single-player match with cheats", map),
    ("map_restart", true, "Start the match again, after 5 seconds or as many as given", map_restart),
    ("killserver", true, "End the match", |server, common, _| server.stop(common, SHUT_DOWN)),
    ("status", true, "List the map and the clients", status),
    ("serverinfo", true, "List what the server tells of itself", serverinfo),
    ("kick", true, "Drop a client by name, or all, or allbots", kick),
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
            Some((.., run)) => run(self, common, command),
            None => {}
        }
        found.is_some()
    }
}

fn map(server: &mut Server, common: &mut Shared, Command { args, rights }: &Command) {
    let (variant, name) = (args.name().to_ascii_lowercase(), args.get(1));
    if name.is_empty() {
        return common.println(format!("usage: {variant} NAME"));
    }
    if common.wants_other_game() {
        // The old game ends in its own folder, and the new one's configs run before this command does again.
        server.stop(common, "The server changes to another mod.");
        common.buffer.insert(args.line(), *rights).unwrap_or_else(|error| common.warn(error));
        common.remount();
        return;
    }
    if common.vfs.exists(&Map::file(name)) {
        let Settings { game_type, max_clients, .. } = server.settings;
        let wanted = &common.cvars[game_type];
        if variant.starts_with("sp") {
            assign(&mut common.cvars, game_type, SINGLE_PLAYER);
            assign(&mut common.cvars, max_clients, SINGLE_PLAYER_SLOTS);
            common.cvars.force("g_doWarmup", "0", *rights).ok();
        } else if leading_int(wanted.latched_text().unwrap_or(wanted.text())) == SINGLE_PLAYER {
            assign(&mut common.cvars, game_type, 0);
        }
        if variant != "map" {
            dismiss(server, common, |_, slot| slot.link.is_none());
        }
    }
    server.load_map(common, name, Some(variant.contains("dev")));
    server.ration_starts(common);
}

fn map_restart(server: &mut Server, common: &mut Shared, Command { args, rights }: &Command) {
    let seconds = if args.len() > 1 { leading_int(args.get(1)) } else { RESTART_DELAY };
    // A game with a warm-up counts down by itself.
    let warms_up = common.cvars.get("g_doWarmup", *rights).is_some_and(|cvar| cvar.bool());
    match &mut server.running {
        Some(running) if seconds > 0 && !warms_up => {
            let due = running.time.saturating_add(seconds.saturating_mul(1000));
            let due = *running.restart_at.get_or_insert(due);
            if let Err(error) = running.level.change_configstring(WARMUP, &due.to_string()) {
                common.warn(format!("the countdown cannot be shown: {error}"));
            }
        }
        _ => server.restart(common),
    }
    server.ration_starts(common);
}

fn status(server: &mut Server, common: &mut Shared, _: &Command) {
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

fn serverinfo(server: &mut Server, common: &mut Shared, _: &Command) {
    let Some(running) = &mut server.running else { return };
    running.level.share_cvars(common);
    for (key, value) in Info::parse(running.level.configstrings.get(Configstrings::SERVER_INFO)).iter() {
        common.println(format!("{key:20} {value}"));
    }
}

fn kick(server: &mut Server, common: &mut Shared, command: &Command) {
    let name = harena_formats::text::strip_colors(&command.args.rest(1)).to_ascii_lowercase();
    kick_those(server, common, command, |_, slot| match name.as_str() {
        "all" => true,
        "allbots" => slot.link.is_none(),
        _ => slot.name().eq_ignore_ascii_case(&name),
    });
}

fn clientkick(server: &mut Server, common: &mut Shared, command: &Command) {
    kick_those(server, common, command, |client, _| command.args.get(1).parse() == Ok(client));
}

fn kick_those(
    server: &mut Server,
    common: &mut Shared,
    command: &Command,
    is_meant: impl Fn(u8, &Slot) -> bool,
) {
    let has_host = !common.is_dedicated();
    if dismiss(server, common, |client, slot| is_meant(client, slot) && !(has_host && slot.link.is_some()))
        == 0
    {
        let (name, who) = (command.args.name(), command.args.rest(1));
        common.println(format!("{name}: there is no client \"{who}\" that can be kicked; see `status`"));
    }
}

/// Drops clients, and returns how many.
fn dismiss(server: &mut Server, common: &mut Shared, is_meant: impl Fn(u8, &Slot) -> bool) -> usize {
    let dropped = server.with_match(common, |running, common| {
        let mut count = 0;
        for (client, slot) in (0..).zip(&mut running.level.slots) {
            if let Some(slot) = slot.as_mut().filter(|slot| is_meant(client, slot)) {
                slot.dismiss("was kicked");
                count += 1;
            }
        }
        running.drop_leavers(common).map(|()| count)
    });
    dropped.unwrap_or(0)
}
