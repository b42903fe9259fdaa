//! Where a packet comes from or goes to.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

/// The longest name that DNS allows.
const MAX_HOST_BYTES: usize = 253;

/// The far end of a link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// The other side of this process, which no socket lies between.
    Loopback,
    /// A UDP port.
    Ip(SocketAddr),
}

impl Address {
    /// The machine, unless it is this very process.
    pub fn ip(self) -> Option<IpAddr> {
        match self {
            Self::Loopback => None,
            Self::Ip(address) => Some(address.ip().to_canonical()),
        }
    }

    /// Whether it is on this machine, or in a range that the internet does not carry.
    pub fn is_lan(self) -> bool {
        self.ip().is_none_or(|ip| Remoteness::of(ip) <= Remoteness::Lan)
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self::Ip(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Loopback => f.pad("loopback"),
            Self::Ip(address) => address.fmt(f),
        }
    }
}

/// How far away a machine is, from the nearest up. Nobody may send us to one that is nearer than they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remoteness {
    /// It is this one.
    Here,
    /// It is on a private network.
    Lan,
    /// It is on a carrier's own network or a VPN, where strangers may be too.
    Carrier,
    /// It is anywhere else.
    Internet,
}

impl Remoteness {
    /// That of `ip`, however it is spelled.
    pub fn of(ip: IpAddr) -> Self {
        match ip.to_canonical() {
            ip if ip.is_loopback() || ip.is_unspecified() => Self::Here,
            IpAddr::V4(ip) if ip.is_private() || ip.is_link_local() => Self::Lan,
            IpAddr::V6(ip) if ip.is_unique_local() || ip.is_unicast_link_local() => Self::Lan,
            IpAddr::V4(ip) if matches!(ip.octets(), [100, 64..=127, ..]) => Self::Carrier,
            _ => Self::Internet,
        }
    }
}

/// Reads `HOST`, `HOST:PORT` or `[IPV6]:PORT`.
pub fn split_host(name: &str, default_port: u16) -> Option<(&str, u16)> {
    let name = name.trim_ascii();
    let (host, port) = match name.strip_prefix('[') {
        Some(bracketed) => match bracketed.split_once(']')? {
            (host, "") => (host, None),
            (host, rest) => (host, Some(rest.strip_prefix(':')?)),
        },
        // More than one colon is an IPv6 address with no port.
        None => match name.split_once(':') {
            Some((host, port)) if !port.contains(':') => (host, Some(port)),
            _ => (name, None),
        },
    };
    let port = port.map_or(Some(default_port), |port| port.parse().ok().filter(|&port| port != 0))?;
    let is_host = (1..=MAX_HOST_BYTES).contains(&host.len()) && host.bytes().all(|it| it.is_ascii_graphic());
    is_host.then_some((host, port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_is_told_from_the_colons_of_an_ipv6_address() {
        for (name, host, port) in [
            ("example.test", "example.test", 9),
            (" example.test:27961\r\n", "example.test", 27961),
            ("::1", "::1", 9),
            ("[::1]", "::1", 9),
            ("[fe80::1%2]:5", "fe80::1%2", 5),
        ] {
            assert_eq!(split_host(name, 9), Some((host, port)));
        }
        for name in
            ["", ":5", "host:", "host:0", "host:65536", "[::1", "[::1]5", "two words", &"x".repeat(300)]
        {
            assert_eq!(split_host(name, 9), None, "{name}");
        }
    }

    #[test]
    fn an_address_is_as_near_however_it_is_spelled() {
        for (expected, addresses) in [
            (Remoteness::Here, ["127.9.9.9", "::1", "::ffff:127.0.0.1", "0.0.0.0"]),
            (Remoteness::Lan, ["10.0.0.1", "169.254.0.7", "::ffff:192.168.0.1", "fd00::1"]),
            (Remoteness::Carrier, ["100.64.0.0", "100.127.255.255", "::ffff:100.64.0.1", "100.100.1.1"]),
            (Remoteness::Internet, ["203.0.113.5", "100.128.0.0", "::ffff:203.0.113.5", "2001:db8::7"]),
        ] {
            assert_eq!(addresses.map(|ip| Remoteness::of(ip.parse().unwrap())), [expected; 4]);
        }
    }
}
