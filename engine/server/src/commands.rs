//! The server's console commands.

mod bans;
mod clients;

use harena_common::Common;
use harena_console::{Command, Rights, leading_int};
use harena_formats::info::Info;
use harena_protocol::Configstrings;
use harena_vm::Lendable;

use crate::bans::Kind;
use crate::map::Map;
use crate::running::Shared;
use crate::server::SHUT_DOWN;
use crate::settings::{SINGLE_PLAYER, Settings};
use crate::starts::Start;
use crate::{Server, recordings, saves};

/// The configstring from which cgames count down to a restart.
const WARMUP: usize = 5;

/// How long `map_restart` waits unless it is told, in seconds.
const RESTART_DELAY: i32 = 5;

const SINGLE_PLAYER_SLOTS: i32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Needs {
    Nothing,
    Match,
    /// And where there is a player, the command is that player's chat, which is none of the server's business.
    MatchAndNoPlayer,
}

type Run = fn(&mut Server, &mut Shared, &Command);

#[rustfmt::skip]
const COMMANDS: &[(&str, Needs, &str, Run)] = &[
    ("map", Needs::Nothing, "Start a match on a map", map),
    ("devmap", Needs::Nothing, "Start a match with cheats and no bots", map),
    ("spmap", Needs::Nothing, "Start a single-player match, for old mods' menus", map),
    ("spdevmap", Needs::Nothing, "Start a single-player match with cheats", map),
    ("map_restart", Needs::Match, "Start the match again, after 5 seconds or as many as given", map_restart),
    ("killserver", Needs::Match, "End the match", |server, common, _| server.stop(common, SHUT_DOWN)),
    ("heartbeat", Needs::Match, "Announce the server to the masters now", heartbeat),
    ("serverinfo", Needs::Match, "List what the server tells of itself", info),
    ("systeminfo", Needs::Match, "List the cvars that clients take over", info),

    ("savegame", Needs::Match, "Save the match under a name", saves::save),
    ("loadgame", Needs::Nothing, "Carry on a saved match, or list them", saves::load),
    ("vmrecord", Needs::Match, "Record all that the game module is told, for harena-mod replay", recordings::record),
    ("vmstoprecord", Needs::Match, "Write that recording", recordings::stop_recording),

    ("status", Needs::Match, "List the map and the clients", clients::status),
    ("dumpuser", Needs::Match, "List a client's settings, by number or name", clients::dump_user),
    ("kick", Needs::Match, "Drop a client by name or number, or all, or allbots", clients::kick),
    ("clientkick", Needs::Match, "Drop a client by its number in status", clients::kick_number),
    ("kicknum", Needs::Match, "Drop a client by its number in status", clients::kick_number),
    ("kickall", Needs::Match, "Drop every client", clients::kick_all),
    ("kickbots", Needs::Match, "Drop every bot", clients::kick_bots),
    ("say", Needs::MatchAndNoPlayer, "Say something to every player", clients::say),
    ("tell", Needs::MatchAndNoPlayer, "Say something to one player, by number or name", clients::tell),
    ("sayto", Needs::MatchAndNoPlayer, "Say something to one player, by number or name", clients::tell),

    ("banaddr", Needs::Nothing, "Ban an address, a range or a client's address",
        |server, common, command| bans::add(server, common, command, Kind::Ban)),
    ("exceptaddr", Needs::Nothing, "Let an address or a range join in spite of bans",
        |server, common, command| bans::add(server, common, command, Kind::Exception)),
    ("bandel", Needs::Nothing, "Lift a ban by its number in listbans, or those within a range",
        |server, common, command| bans::remove(server, common, command, Kind::Ban)),
    ("exceptdel", Needs::Nothing, "Remove an exception by its number, or those within a range",
        |server, common, command| bans::remove(server, common, command, Kind::Exception)),
    ("listbans", Needs::Nothing, "List the bans and exceptions", bans::list),
    ("flushbans", Needs::Nothing, "Remove every ban and exception", bans::flush),
    ("rehashbans", Needs::Nothing, "Read the file of bans again", bans::rehash),
];

pub(crate) fn declare(common: &mut Common) {
    for (name, needs, help, _) in COMMANDS {
        if needs.is_met_by(common) {
            common.commands.declare(name, help);
        }
    }
}

impl Needs {
    /// Whether the command exists in this program at all.
    fn is_met_by(self, common: &Common) -> bool {
        self != Self::MatchAndNoPlayer || common.is_dedicated()
    }
}

impl Server {
    /// Runs `command` if it is one of the server's, and returns whether it is.
    pub fn execute(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        let is_named = |name: &str| name.eq_ignore_ascii_case(command.args.name());
        let found = COMMANDS.iter().find(|(name, needs, ..)| is_named(name) && needs.is_met_by(common));
        match found {
            Some((name, needs, ..)) if *needs != Needs::Nothing && self.running.is_none() => {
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
            common.cvars.assign(game_type, SINGLE_PLAYER);
            common.cvars.assign(max_clients, SINGLE_PLAYER_SLOTS);
            common.cvars.force("g_doWarmup", "0", *rights).ok();
        } else if leading_int(wanted.latched_text().unwrap_or(wanted.text())) == SINGLE_PLAYER {
            common.cvars.assign(game_type, 0);
        }
        if variant != "map" {
            clients::dismiss(server, common, "was kicked", |_, slot| slot.is_bot());
        }
    }
    let start = Start {
        cheats: Some(variant.contains("dev")),
        by_operator: common.buffer.origin() == Rights::Operator,
    };
    server.load_map(common, name, start);
    server.ration_starts(common);
}

fn map_restart(server: &mut Server, common: &mut Shared, Command { args, rights }: &Command) {
    let seconds = if args.len() > 1 { leading_int(args.get(1)) } else { RESTART_DELAY };
    // A game with a warm-up counts down by itself.
    let warms_up = common.cvars.get("g_doWarmup", *rights).is_some_and(|cvar| cvar.bool());
    match &mut server.running {
        Some(running) if running.game.is_gone() => {
            server.reload_map(
                common,
                Start { cheats: None, by_operator: common.buffer.origin() == Rights::Operator },
            );
        }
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

fn heartbeat(server: &mut Server, common: &mut Shared, _: &Command) {
    match Server::is_public(common) {
        true => server.masters.hurry(),
        false => common.println("heartbeat: only a server started with +set dedicated 2 is announced"),
    }
}

fn info(server: &mut Server, common: &mut Shared, command: &Command) {
    let Some(running) = &mut server.running else { return };
    let (title, index) = match command.args.name().eq_ignore_ascii_case("serverinfo") {
        true => ("Server", Configstrings::SERVER_INFO),
        false => ("System", Configstrings::SYSTEM_INFO),
    };
    running.level.share_cvars(common);
    common.println(format_args!("{title} info settings:"));
    clients::print_info(common, &Info::parse(running.level.configstrings.get(index)));
}
