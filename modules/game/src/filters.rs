//! Ranges of addresses, and the list of them in `g_banIPs`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use harena_sdk::console::Args;
use harena_sdk::{ClientId, log, warn};

use crate::World;
use crate::client::commands::echo;

/// Some addresses. Those of IPv4 are held as IPv6 maps them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Range {
    bits: u128,
    mask: u128,
}

impl Range {
    /// Reads an address, `ADDRESS/BITS`, or one of IPv4 with parts that are `*` or left out at the end.
    pub fn parse(text: &str) -> Option<Self> {
        let (bits, mask) = if let Some((address, length)) = text.split_once('/') {
            let address = parse_address(address)?;
            let width: u32 = if address.is_ipv4() { 32 } else { 128 };
            (number(address), u128::MAX.unbounded_shl(width.checked_sub(length.parse().ok()?)?))
        } else if let Some(address) = parse_address(text) {
            (number(address), u128::MAX)
        } else {
            let (mut bytes, mut open) = ([0; 4], [u8::MAX; 4]);
            for (index, part) in text.strip_suffix('.').unwrap_or(text).split('.').enumerate() {
                (*bytes.get_mut(index)?, open[index]) =
                    if part == "*" { (0, u8::MAX) } else { (part.parse().ok()?, 0) };
            }
            (number(Ipv4Addr::from(bytes).into()), !u128::from(u32::from_be_bytes(open)))
        };
        Some(Self { bits: bits & mask, mask })
    }

    pub fn contains(self, address: IpAddr) -> bool {
        number(address) & self.mask == self.bits
    }
}

/// Where a client connects from. A bot and the host have no address.
pub(crate) fn address(world: &World, id: ClientId) -> Option<IpAddr> {
    parse_address(world.server.userinfo(id).get("ip")?)
}

/// Reads an address, with or without a port.
pub(crate) fn parse_address(text: &str) -> Option<IpAddr> {
    let with_port = || text.parse().ok().map(|address: SocketAddr| address.ip());
    // A link-local address ends in the name of its interface.
    let bare = text.trim_start_matches('[').split(['%', ']']).next()?;
    bare.parse().ok().or_else(with_port).map(|address: IpAddr| address.to_canonical())
}

/// Whether `g_banIPs` and `g_filterBan` keep a client out.
pub(crate) fn bars(world: &World, id: ClientId) -> bool {
    address(world, id).is_some_and(|address| {
        let is_listed =
            entries(world).iter().filter_map(|it| Range::parse(it)).any(|it| it.contains(address));
        is_listed == world.cvars.filter_bans.get()
    })
}

/// Names the entries of `g_banIPs` that match nobody.
pub(crate) fn check(world: &World) {
    for entry in entries(world).iter().filter(|entry| Range::parse(entry).is_none()) {
        warn!("g_banIPs: {}", misread(entry));
    }
}

pub(crate) fn add(world: &mut World, args: &Args) {
    let (entry, mut entries) = (args.get(1), entries(world));
    match Range::parse(entry) {
        None => log!("addip: {}", misread(entry)),
        range if entries.iter().any(|it| Range::parse(it) == range) => log!("{entry} is listed already."),
        Some(_) => {
            entries.push(entry.to_owned());
            store(world, &entries, "Added.");
        }
    }
}

pub(crate) fn remove(world: &mut World, args: &Args) {
    let (entry, mut entries) = (args.get(1), entries(world));
    let (count, range) = (entries.len(), Range::parse(entry));
    entries.retain(|it| it != entry && (range.is_none() || Range::parse(it) != range));
    if entries.len() < count {
        store(world, &entries, "Removed.")
    } else {
        log!("{} is not listed.", echo(entry))
    }
}

pub(crate) fn list(world: &mut World, _: &Args) {
    let entries = entries(world);
    let fate = if world.cvars.filter_bans.get() { "are kept out" } else { "alone are let in" };
    log!("{} ranges of addresses {fate}", entries.len());
    entries.iter().for_each(|entry| log!("  {entry}"));
}

fn entries(world: &World) -> Vec<String> {
    let list = world.cvars.banned_addresses.get();
    list.split([' ', '\t', ',']).filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

fn store(world: &World, entries: &[String], done: &str) {
    // OpenArena reads only the entries that a space follows.
    let list = entries.iter().fold(String::new(), |list, entry| list + entry + " ");
    match world.cvars.banned_addresses.set(&list) {
        Ok(()) => log!("{done}"),
        Err(error) => warn!("g_banIPs stays as it was: {}", error.reason()),
    }
}

fn misread(entry: &str) -> String {
    format!("{} is no range of addresses, like 192.0.2.7, 192.0.*.* or 2001:db8::/32", echo(entry))
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(range: &str, address: &str) -> bool {
        Range::parse(range).unwrap().contains(parse_address(address).unwrap())
    }

    #[test]
    fn a_range_covers_whole_parts_of_an_address() {
        for range in
            ["10.1.2.3", "10.1.2.3:27960", "10.1", "10.1.", "10.*.2.*", "010.1.2.3", "10.0.0.0/14", "*"]
        {
            assert!(covers(range, "10.1.2.3:5") && covers(range, "::ffff:10.1.2.3"), "{range}");
            assert!(!covers(range, "2001:db8::1"), "{range}");
        }
        for other in ["110.1.2.3", "10.1.2.34"] {
            assert!(!covers("10.1.2.3", other), "{other}");
        }
        assert!(covers("2001:db8::/32", "[2001:db8::1]:27960") && covers("fe80::1", "fe80::1%eth0"));
        assert!(covers("::/0", "10.1.2.3"));
    }

    #[test]
    fn what_is_no_range_covers_nobody() {
        for text in ["", ".", "localhost", "10.256", "1.2.3.4.5", "10..2", "10.0.0.0/33", "10.0.0.0/"] {
            assert_eq!(Range::parse(text), None, "{text}");
        }
    }
}
