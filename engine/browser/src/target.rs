//! A server as people write it: an address or a name, and perhaps a port.

use std::fmt;
use std::net::{IpAddr, SocketAddr};

use harena_formats::text;

use crate::BrowserError;

/// The port of a server whose address names none.
pub(crate) const SERVER_PORT: u16 = 27960;
/// The longest name that DNS allows.
const MAX_NAME: usize = 253;

/// One host and port. Its text is always one harmless word of a command or an info string.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Target(pub(crate) Host);

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Host {
    Address(SocketAddr),
    /// In lower case.
    Name(String, u16),
}

impl Target {
    /// Reads `example.org`, `192.0.2.7:27961`, `2001:db8::7` or `[2001:db8::7]:27961`.
    pub fn parse(text: &str) -> Result<Self, BrowserError> {
        Self::with_default_port(text, SERVER_PORT)
    }

    pub(crate) fn with_default_port(text: &str, port: u16) -> Result<Self, BrowserError> {
        let trimmed = text.trim_ascii();
        let host = match literal(trimmed, port) {
            Some(address) => is_one_host(address).then_some(Host::Address(canonical(address))),
            None => name(trimmed, port),
        };
        host.map(Self).ok_or_else(|| BrowserError::BadAddress(text::printable(text, 64)))
    }

    /// The address, if it needs no lookup.
    pub fn address(&self) -> Option<SocketAddr> {
        match self.0 {
            Host::Address(address) => Some(address),
            Host::Name(..) => None,
        }
    }
}

impl From<SocketAddr> for Target {
    fn from(address: SocketAddr) -> Self {
        Self(Host::Address(canonical(address)))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Host::Address(address) => address.fmt(f),
            Host::Name(name, SERVER_PORT) => f.pad(name),
            Host::Name(name, port) => f.pad(&format!("{name}:{port}")),
        }
    }
}

/// The one spelling of an address that a socket for both families may report in two.
pub(crate) fn canonical(address: SocketAddr) -> SocketAddr {
    match address {
        SocketAddr::V6(mut six) if six.ip().to_ipv4_mapped().is_none() => {
            six.set_flowinfo(0);
            six.into()
        }
        _ => SocketAddr::new(address.ip().to_canonical(), address.port()),
    }
}

/// Whether a packet to `address` reaches one machine, and no more.
pub(crate) fn is_one_host(address: SocketAddr) -> bool {
    let ip = address.ip().to_canonical();
    let is_broadcast = matches!(ip, IpAddr::V4(four) if four.is_broadcast());
    address.port() != 0 && !(ip.is_unspecified() || ip.is_multicast() || is_broadcast)
}

fn literal(text: &str, port: u16) -> Option<SocketAddr> {
    if text.len() > MAX_NAME {
        return None;
    }
    [text.to_owned(), format!("{text}:{port}"), format!("[{text}]:{port}")]
        .iter()
        .find_map(|spelling| spelling.parse().ok())
}

fn name(text: &str, port: u16) -> Option<Host> {
    let (name, port) = match text.split_once(':') {
        Some((name, port)) => (name, port.parse().ok().filter(|&port| port != 0)?),
        None => (text, port),
    };
    let is_label = |label: &str| {
        label.starts_with(|first: char| first != '-')
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    let bare = name.strip_suffix('.').unwrap_or(name);
    // A mistyped address is no name, though a resolver might make something of it.
    let is_number = bare.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let is_name = name.len() <= MAX_NAME && !is_number && bare.split('.').all(is_label);
    is_name.then(|| Host::Name(name.to_ascii_lowercase(), port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_server_is_read() {
        for (written, shown) in [
            (" 192.0.2.7 ", "192.0.2.7:27960"),
            ("192.0.2.7:1", "192.0.2.7:1"),
            ("2001:DB8::7", "[2001:db8::7]:27960"),
            ("[2001:db8::7]", "[2001:db8::7]:27960"),
            ("[fe80::7%2]:27961", "[fe80::7%2]:27961"),
            ("[::ffff:192.0.2.7]:5", "192.0.2.7:5"),
            ("Arena.Example:27960", "arena.example"),
            ("lan_party:27961", "lan_party:27961"),
        ] {
            assert_eq!(Target::parse(written).unwrap().to_string(), shown);
            assert_eq!(Target::parse(shown), Target::parse(written));
        }
    }

    #[test]
    fn what_is_not_one_host_or_not_one_word_is_refused() {
        let long = "a".repeat(300);
        let hosts = ["0.0.0.0", "255.255.255.255", "224.0.0.1", "ff02::1", "192.0.2.7:0", "192.0.2.999"];
        let words = ["", "a;quit", "a b", "a\"", "a\\b", "-4", "a..b", "a:0", "a:65536", "a:", "é", &long];
        for text in hosts.into_iter().chain(words) {
            assert!(matches!(Target::parse(text), Err(BrowserError::BadAddress(_))), "{text}");
        }
    }
}
