//! From what a player types to addresses, without holding up the frame.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::mpsc;
use std::thread;

use harena_protocol::split_host;

use crate::Waker;

/// Each has a thread, since the system's resolver blocks.
const MAX_PENDING: usize = 32;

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
        let Some((host, port)) = split_host(&name, default_port) else {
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
