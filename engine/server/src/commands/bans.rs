//! The commands that change and list bans. They need no match, so a config can hold them.

use harena_console::{Args, Command};
use ipnet::IpNet;

use super::clients;
use crate::Server;
use crate::bans::{Kind, MAX_ENTRIES, parse_range};
use crate::running::Shared;

pub(super) fn add(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command, kind: Kind) {
    let range = match args.get(1).parse::<u8>() {
        Ok(client) => range_of_client(server, client, args.get(2)),
        Err(_) => typed_range(args).ok_or_else(|| usage(args, "ADDRESS[/BITS] or CLIENT [BITS]")),
    };
    let range = match range {
        Ok(range) => range,
        Err(message) => return common.println(message),
    };
    server.bans.catch_up(common);
    let list = &mut server.bans.list;
    let wider = list.of(kind).find(|wider| wider.contains(&range));
    if let Some(wider) = wider {
        return common.println(format_args!("{range} is part of the {} {wider} already", noun(kind)));
    } else if list.entries.len() >= MAX_ENTRIES {
        return common.println(format_args!("The list is full: it holds {MAX_ENTRIES} bans and exceptions"));
    }
    list.entries.push((kind, range));
    common.println(format_args!("Added {}: {range}", noun(kind)));
    if let Some(exception) = list.of(Kind::Exception).find(|it| kind == Kind::Ban && it.contains(&range)) {
        common.warn(format_args!("the exception {exception} overrides it"));
    }
    server.bans.save(common);
    enforce(server, common);
}

pub(super) fn remove(server: &mut Server, common: &mut Shared, Command { args, .. }: &Command, kind: Kind) {
    server.bans.catch_up(common);
    let list = &mut server.bans.list;
    let doomed: Vec<IpNet> = match (args.get(1).parse::<usize>(), typed_range(args)) {
        (Ok(number), _) => {
            number.checked_sub(1).and_then(|index| list.of(kind).nth(index)).into_iter().collect()
        }
        (_, Some(range)) => list.of(kind).filter(|other| range.contains(other)).collect(),
        _ => return common.println(usage(args, "ADDRESS[/BITS] or NUMBER")),
    };
    if doomed.is_empty() {
        return common.println(format_args!("There is no {} {}; see `listbans`", noun(kind), args.get(1)));
    }
    let set: std::collections::HashSet<_> = doomed.iter().collect();
    list.entries.retain(|(other, range)| *other != kind || !set.contains(range));
    doomed.iter().for_each(|range| common.println(format_args!("Deleting {} {range}", noun(kind))));
    server.bans.save(common);
    enforce(server, common);
}

pub(super) fn list(server: &mut Server, common: &mut Shared, _: &Command) {
    server.bans.refresh(common);
    for (kind, label) in [(Kind::Ban, "Ban"), (Kind::Exception, "Except")] {
        for (number, range) in (1..).zip(server.bans.list.of(kind)) {
            common.println(format_args!("{label} #{number}: {range}"));
        }
    }
    if server.bans.list.entries.is_empty() {
        common.println("There are no bans.");
    }
}

pub(super) fn flush(server: &mut Server, common: &mut Shared, _: &Command) {
    server.bans.catch_up(common);
    server.bans.list.entries.clear();
    server.bans.save(common);
    common.println("There are no bans or exceptions now.");
}

pub(super) fn rehash(server: &mut Server, common: &mut Shared, _: &Command) {
    server.bans.read(common);
    enforce(server, common);
}

/// Drops the players who could not join now.
fn enforce(server: &mut Server, common: &mut Shared) {
    let banned: Vec<u8> = (server.running.iter().flat_map(|running| running.level.clients()))
        .filter(|(_, slot)| {
            slot.link
                .as_ref()
                .and_then(|link| link.address.ip())
                .is_some_and(|ip| server.bans.list.forbids(ip))
        })
        .map(|(client, _)| client)
        .collect();
    clients::dismiss(server, common, "was banned", |client, _| banned.contains(&client));
}

fn range_of_client(server: &Server, client: u8, prefix: &str) -> Result<IpNet, String> {
    let slot = server.running.as_ref().and_then(|running| running.level.slot(client));
    let ip = slot.and_then(|slot| slot.link.as_ref()?.address.ip());
    let ip = ip.ok_or_else(|| format!("There is no client {client} with an address; see `status`"))?;
    parse_range(&ip.to_string(), prefix).ok_or_else(|| format!("{ip} has no prefix of {prefix} bits"))
}

fn typed_range(args: &Args) -> Option<IpNet> {
    let (address, prefix) = args.get(1).split_once('/').unwrap_or((args.get(1), args.get(2)));
    parse_range(address, prefix)
}

fn usage(args: &Args, forms: &str) -> String {
    format!(
        "usage: {} {forms}, where an address is like 192.0.2.7, 192.0.2.0/24 or 2001:db8::/32",
        args.name()
    )
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Ban => "ban",
        Kind::Exception => "exception",
    }
}
