//! Asking master servers for the addresses of the internet's servers.

use std::net::SocketAddr;
use std::task::Poll;
use std::time::Duration;

use harena_protocol::Remoteness;

use crate::uplink::{Families, Uplink};
use crate::{BrowserError, Request, Target, target, wire};

pub(crate) const MASTER_PORT: u16 = 27950;
/// There are this many `sv_master` cvars.
pub(crate) const MASTERS: usize = 5;
/// The game that a master assumes when none is named.
pub(crate) const USUAL_GAME: &str = "Quake3Arena";

const TRIES: u8 = 3;
const RETRY_AFTER: Duration = Duration::from_millis(1500);
/// An answer takes many packets, in any order, and nothing says how many.
const LISTEN_FOR: Duration = Duration::from_secs(2);

/// Which servers a master is asked for.
#[derive(Clone)]
pub(crate) struct Search {
    /// The names that a master may know the game by, the usual one first.
    pub games: Vec<String>,
    pub protocol: i32,
    /// Such as ` empty full`: each with a space before it.
    pub keywords: String,
}

/// The masters that are being asked.
#[derive(Default)]
pub(crate) struct Masters(Vec<Master>);

struct Master {
    target: Target,
    search: Search,
    /// Where the question went. The protocol has no challenge, so this is all that vouches for an answer.
    asked: Option<SocketAddr>,
    tries: u8,
    has_answered: bool,
    /// When to ask again, or after an answer to stop listening.
    due: Duration,
}

impl Search {
    fn packets(&self, master: SocketAddr, families: Families) -> Vec<Request> {
        let Self { games, protocol, keywords } = self;
        // Only the newer question brings IPv6 addresses, and only masters with one are sure to know it.
        let only_six = if master.is_ipv4() || !families.four { " ipv6" } else { "" };
        let old = games.first().filter(|_| master.is_ipv4()).map(|game| match game.as_str() {
            USUAL_GAME => format!("getservers {protocol}{keywords}"),
            other => format!("getservers {other} {protocol}{keywords}"),
        });
        let new = games.iter().map(|game| format!("getserversExt {game} {protocol}{only_six}{keywords}"));
        let lines = old.into_iter().chain(new.filter(|_| families.six));
        lines.map(|line| Request::Send(master, wire::packet(line))).collect()
    }
}

impl Masters {
    /// Asks `target`, in place of what it was being asked.
    pub fn ask(&mut self, target: Target, search: Search) {
        self.0.retain(|master| master.target != target);
        if self.0.len() == MASTERS {
            self.0.remove(0);
        }
        let due = Duration::ZERO;
        self.0.push(Master { target, search, asked: None, tries: 0, has_answered: false, due });
    }

    pub fn stop(&mut self) {
        self.0.clear();
    }

    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }

    /// Asks, asks again and gives up. Returns why each master that was given up failed.
    pub fn poll(&mut self, uplink: &mut Uplink) -> Vec<BrowserError> {
        let mut failures = Vec::new();
        self.0.retain_mut(|master| master.poll(uplink).map_err(|error| failures.push(error)) == Ok(true));
        failures
    }

    /// The servers that `body` lists, if it is from a master that was asked.
    pub fn receive(&mut self, now: Duration, from: SocketAddr, body: &[u8]) -> Option<Vec<SocketAddr>> {
        let mut was_asked = false;
        for master in self.0.iter_mut().filter(|master| master.asked == Some(from)) {
            was_asked = true;
            if !master.has_answered {
                (master.has_answered, master.due) = (true, now + LISTEN_FOR);
            }
        }
        // A master has no business pointing the player at machines that it could not reach itself.
        let is_fit = |&server: &SocketAddr| {
            target::is_one_host(server) && Remoteness::of(server.ip()) >= Remoteness::of(from.ip())
        };
        was_asked.then(|| wire::listed_addresses(body).map(target::canonical).filter(is_fit).collect())
    }
}

impl Master {
    /// Whether there is more to do.
    fn poll(&mut self, uplink: &mut Uplink) -> Result<bool, BrowserError> {
        if uplink.now < self.due {
            return Ok(true);
        } else if self.has_answered {
            return Ok(false);
        } else if self.tries == TRIES {
            return Err(BrowserError::NoAnswer(self.target.to_string()));
        }
        if let Poll::Ready(address) = uplink.locate(&self.target, Families::ANY)?
            && uplink.search(address.ip(), self.search.packets(address, uplink.families))
        {
            (self.asked, self.tries, self.due) = (Some(address), self.tries + 1, uplink.now + RETRY_AFTER);
        }
        Ok(true)
    }
}
