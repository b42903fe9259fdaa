//! The commands that list, address and drop clients. Admin tools parse the listings, which are ioquake3's.

use harena_console::{Command, quote};
use harena_formats::info::Info;
use harena_formats::text;
use harena_protocol::{Address, MAX_COMMAND_BYTES};

use crate::Server;
use crate::running::Shared;
use crate::slot::Slot;

const KICKED: &str = "was kicked";

/// The rates that `status` shows for a bot and for a player with no limit.
const BOT_RATE: u32 = 16_384;
const UNLIMITED_RATE: u32 = 99_999;

pub(super) fn status(server: &mut Server, common: &mut Shared, _: &Command) {
    let Some(running) = &server.running else { return };
    let mut table = format!("map: {}\n", running.level.map.name);
    table += &format!("cl score ping {:15} {:39} rate \n", "name", "address");
    table += &format!("-- ----- ---- {:-<15} {:-<39} -----\n", "", "");
    for (client, slot) in running.level.clients() {
        let ping = if slot.is_active() { format!("{:4}", slot.ping()) } else { "CON".to_owned() };
        let gap = 16_usize.saturating_sub(text::len(&slot.name())).max(1);
        let (address, rate) = match &slot.link {
            None => ("bot".to_owned(), BOT_RATE),
            Some(link) => (
                link.address.ip().map_or_else(|| Address::Loopback.to_string(), |ip| ip.to_string()),
                link.rate.unwrap_or(UNLIMITED_RATE),
            ),
        };
        let (score, name) = (running.score(client), slot.full_name());
        table += &format!("{client:2} {score:5} {ping} {name}{:gap$}^7{address:39} {rate:5}\n", "");
    }
    common.println(table);
    if let Some(wait) = server.recovery.wait(server.wire.now) {
        common.println(format_args!("The game module failed, and starts again in {wait}."));
    }
}

pub(super) fn dump_user(server: &mut Server, common: &mut Shared, command: &Command) {
    if let Some(slot) = find(server, common, command, &command.args.rest(1)).and_then(|it| slot(server, it)) {
        common.println("userinfo\n--------");
        // This listing ends up in logs.
        let mut userinfo = slot.userinfo.clone();
        if userinfo.get("password").is_some() {
            userinfo.set("password", "***").ok();
        }
        print_info(common, &userinfo);
    }
}

pub(super) fn print_info(common: &mut Shared, info: &Info) {
    info.iter().for_each(|(key, value)| common.println(format_args!("{key:19} {value}")));
}

pub(super) fn kick(server: &mut Server, common: &mut Shared, command: &Command) {
    let who = command.args.rest(1);
    match (lookup(server, &who), who.to_ascii_lowercase().as_str()) {
        // These two come first, or a player could take such a name to shield the others.
        (_, "all") => kick_all(server, common, command),
        (_, "allbots") => kick_bots(server, common, command),
        (found, _) => kick_one(server, common, command, found),
    }
}

pub(super) fn kick_number(server: &mut Server, common: &mut Shared, command: &Command) {
    kick_one(server, common, command, command.args.get(1).parse().ok());
}

pub(super) fn kick_all(server: &mut Server, common: &mut Shared, _: &Command) {
    dismiss(server, common, KICKED, |_, _| true);
}

pub(super) fn kick_bots(server: &mut Server, common: &mut Shared, _: &Command) {
    dismiss(server, common, KICKED, |_, slot| slot.is_bot());
}

pub(super) fn say(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command) {
    match args.len() {
        ..2 => common.println("usage: say TEXT"),
        _ => chat(server, common, None, &format!("console: {}", args.rest(1))),
    }
}

pub(super) fn tell(server: &mut Server, common: &mut Shared, command: &Command) {
    let (name, args) = (command.args.name().to_ascii_lowercase(), &command.args);
    if args.len() < 3 {
        common.println(format_args!("usage: {name} CLIENT TEXT"));
    } else if let Some(client) = find(server, common, command, args.get(1)) {
        chat(server, common, Some(client), &format!("console_{name}: {}", args.rest(2)));
    }
}

/// Drops clients, but never the player whose own match it is. Returns how many.
pub(super) fn dismiss(
    server: &mut Server,
    common: &mut Shared,
    reason: &str,
    is_meant: impl Fn(u8, &Slot) -> bool,
) -> usize {
    let Some(running) = &mut server.running else { return 0 };
    let meant = running.level.clients().filter(|&(client, slot)| is_meant(client, slot) && !slot.is_local());
    let meant: Vec<u8> = meant.map(|(client, _)| client).collect();
    meant.iter().for_each(|&client| running.level.dismiss(client, reason));
    server.with_match(common, |running, common, _| running.drop_leavers(common));
    meant.len()
}

fn kick_one(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command, meant: Option<u8>) {
    if dismiss(server, common, KICKED, |client, _| Some(client) == meant) == 0 {
        let (name, who) = (args.name(), args.rest(1));
        common.println(format_args!("{name}: there is no client \"{who}\" that can be kicked; see `status`"));
    }
}

fn chat(server: &mut Server, common: &mut Shared, to: Option<u8>, line: &str) {
    let Some(running) = &mut server.running else { return };
    let command = format!("chat {}", quote(line));
    if text::len(&command) > MAX_COMMAND_BYTES {
        return common.warn(format_args!("nothing is said: a command holds {MAX_COMMAND_BYTES} bytes"));
    }
    common.println(line);
    for (client, slot) in (0..).zip(&mut running.level.slots) {
        if let Some(link) = slot.as_mut().and_then(|slot| slot.link.as_mut())
            && to.is_none_or(|to| to == client)
        {
            link.notify(&command);
        }
    }
}

fn find(server: &Server, common: &mut Shared, command: &Command, who: &str) -> Option<u8> {
    let found = lookup(server, who);
    if found.is_none() {
        common.println(format_args!("{}: there is no client \"{who}\"; see `status`", command.args.name()));
    }
    found
}

/// The client with this number, or else the first with this name, whatever its colours and letter case.
fn lookup(server: &Server, who: &str) -> Option<u8> {
    let name = text::strip_colors(who);
    who.parse().ok().filter(|&client| slot(server, client).is_some()).or_else(|| {
        let mut clients = server.running.as_ref()?.level.clients();
        clients.find(|(_, slot)| slot.name().eq_ignore_ascii_case(&name)).map(|(client, _)| client)
    })
}

fn slot(server: &Server, client: u8) -> Option<&Slot> {
    server.running.as_ref()?.level.slot(client)
}
