//! From what a player types to addresses, without holding up the frame.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::mpsc;
use std::thread;

use crate::Waker;

/// Each has a thread, since the system's resolver blocks.
const MAX_PENDING: usize = 32;
const MAX_HOST_BYTES: usize = 253;

/// Why a name gave no address. Each message starts with the name.
#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    /// It is not a host with perhaps a port.
    #[error("{0}: an address is HOST, HOST:PORT or [IPV6]:PORT, with a port from 1 to 65535")]
    Malformed(String),
    /// The system could not resolve it.
    #[error("{0}: {1}")]
    Unknown(String, io::Error),
    /// No open socket can send there.
    #[error("{0}: no open socket can reach it; see net_enabled and net_ip")]
    Unreachable(String),
    /// Too many others are still unanswered.
    #[error("{0}: {MAX_PENDING} other names are being looked up")]
    Busy(String),
}

pub(crate) type Found = Result<Vec<SocketAddr>, LookupError>;

/// A ticket, the name, and what was found.
type Answer = (u64, String, Found);

pub(crate) struct Resolver {
    sender: mpsc::Sender<Answer>,
    answers: mpsc::Receiver<Answer>,
    pending: usize,
}

impl Resolver {
    pub fn new() -> Self {
        let (sender, answers) = mpsc::channel();
        Self { sender, answers, pending: 0 }
    }

    /// Exactly one answer follows. The system's resolver is asked only if `may_ask`.
    pub fn start(&mut self, ticket: u64, name: &str, default_port: u16, may_ask: bool, waker: &Waker) {
        let (sender, waker, owned) = (self.sender.clone(), waker.clone(), name.to_owned());
        let answer = move |found| {
            sender.send((ticket, owned.clone(), found)).ok();
            waker.wake();
        };
        self.pending += 1;
        let name = name.to_owned();
        let Some((host, port)) = split(&name, default_port) else {
            return answer(Err(LookupError::Malformed(name)));
        };
        if let Some(known) = without_dns(host) {
            answer(Ok(known.into_iter().map(|ip| SocketAddr::new(ip, port)).collect()));
        } else if !may_ask {
            answer(Err(LookupError::Unreachable(name)));
        } else if self.pending > MAX_PENDING {
            answer(Err(LookupError::Busy(name)));
        } else {
            let (host, asked, later) = (host.to_owned(), name.clone(), answer.clone());
            let ask = move || {
                let found = (host, port).to_socket_addrs();
                later(found.map(Iterator::collect).map_err(|cause| LookupError::Unknown(asked, cause)));
            };
            if let Err(cause) = thread::Builder::new().name("name lookup".to_owned()).spawn(ask) {
                answer(Err(LookupError::Unknown(name, cause)));
            }
        }
    }

    pub fn poll(&mut self) -> Option<Answer> {
        self.answers.try_recv().ok().inspect(|_| self.pending -= 1)
    }
}

/// The addresses of a host that needs no resolver.
pub(crate) fn without_dns(host: &str) -> Option<Vec<IpAddr>> {
    if host.eq_ignore_ascii_case("localhost") {
        return Some(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    }
    host.parse().ok().map(|ip: IpAddr| vec![ip.to_canonical()])
}

fn split(name: &str, default_port: u16) -> Option<(&str, u16)> {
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
            assert_eq!(split(name, 9), Some((host, port)));
        }
        for name in
            ["", ":5", "host:", "host:0", "host:65536", "[::1", "[::1]5", "two words", &"x".repeat(300)]
        {
            assert_eq!(split(name, 9), None, "{name}");
        }
    }
}
