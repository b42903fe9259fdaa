//! The one way out. Every packet and lookup passes here, so that no ui can make the engine a flood tool.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::task::Poll;
use std::time::Duration;

use harena_formats::text;
use harena_protocol::Packet;

use crate::names::{Found, Names};
use crate::pace::{Meter, Rate};
use crate::target::{self, Host};
use crate::{BrowserError, Target, wire};

/// Slow enough that the answers do not queue on a home line, which would add to their pings.
const ALL_PACKETS: Rate = Rate::new(200, 32);
/// The burst is two refreshes of a full internet list in which no server answers.
const IN_THE_LONG_RUN: Rate = Rate::new(20, 16_384);
/// One machine may run dozens of servers.
const TO_ONE_HOST: Rate = Rate::new(10, 32);
/// Questions to a master or the whole local network, which draw many answers.
const SEARCHES: Rate = Rate::new(1, 12);

/// Something that the browser needs of the network.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    /// Send a packet.
    Send(SocketAddr, Packet),
    /// Send a packet to this port of every machine nearby: by IPv4 broadcast, and to the IPv6 group.
    Broadcast(u16, Packet),
    /// Find the addresses of a host, and give them to [`Browser::resolved`](crate::Browser::resolved).
    Lookup(String),
}

/// The IP versions that may be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Families {
    pub four: bool,
    pub six: bool,
    pub prefers_six: bool,
}

impl Families {
    pub const ANY: Self = Self { four: true, six: true, prefers_six: false };

    pub fn from_net_enabled(bits: i32) -> Self {
        Self { four: bits & 1 != 0, six: bits & 2 != 0, prefers_six: bits & 4 != 0 }
    }

    pub fn allows(self, address: SocketAddr) -> bool {
        if address.is_ipv4() { self.four } else { self.six }
    }

    pub fn is_none(self) -> bool {
        !(self.four || self.six)
    }
}

pub(crate) struct Uplink {
    pub now: Duration,
    pub families: Families,
    requests: Vec<Request>,
    names: Names,
    all: Meter,
    long_run: Meter,
    searches: Meter,
    hosts: HashMap<IpAddr, Meter>,
    seed: u64,
    challenges: u64,
}

impl Uplink {
    pub fn new(seed: u64) -> Self {
        Self {
            now: Duration::ZERO,
            families: Families::ANY,
            requests: Vec::new(),
            names: Names::default(),
            all: Meter::default(),
            long_run: Meter::default(),
            searches: Meter::default(),
            hosts: HashMap::new(),
            seed,
            challenges: 0,
        }
    }

    pub fn begin_frame(&mut self, now: Duration, families: Families) {
        (self.now, self.families) = (now, families);
        self.names.expire(now);
        self.hosts.retain(|_, meter| !meter.is_rested(now));
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// A word for an answer to repeat. Those that a server has seen tell it nothing of the others.
    pub fn challenge(&mut self) -> String {
        let mut hasher = DefaultHasher::new();
        self.challenges += 1;
        (self.seed, self.challenges).hash(&mut hasher);
        format!("{:012x}", hasher.finish() >> 16)
    }

    /// The address of `target` among the `wanted` families. A name is looked up when there is room.
    pub fn locate(&mut self, target: &Target, wanted: Families) -> Poll<Result<SocketAddr, BrowserError>> {
        let on = self.families;
        let usable = Families { four: on.four && wanted.four, six: on.six && wanted.six, ..on };
        let candidates = match &target.0 {
            _ if usable.is_none() => Vec::new(),
            Host::Address(address) => vec![*address],
            Host::Name(name, port) => match self.names.get(name) {
                Some(Ok(found)) => found.iter().map(|&ip| target::canonical((ip, *port).into())).collect(),
                Some(Err(cause)) => {
                    return Poll::Ready(Err(BrowserError::NotFound(
                        name.clone(),
                        text::printable(cause, 200),
                    )));
                }
                None => {
                    if self.names.start(name, self.now) {
                        self.requests.push(Request::Lookup(name.clone()));
                    }
                    return Poll::Pending;
                }
            },
        };
        let best = candidates
            .into_iter()
            .filter(|&address| usable.allows(address) && target::is_one_host(address))
            .min_by_key(|address| address.is_ipv6() != usable.prefers_six);
        Poll::Ready(best.ok_or_else(|| BrowserError::NoRoute(target.to_string())))
    }

    pub fn resolved(&mut self, name: &str, found: Found) {
        self.names.finish(name, found, self.now);
    }

    /// Whether so many packets may leave now, to some host or other.
    pub fn has_room(&self, packets: u32) -> bool {
        self.all.has_room(ALL_PACKETS, self.now, packets)
            && self.long_run.has_room(IN_THE_LONG_RUN, self.now, packets)
    }

    /// Sends a question to one server if there is room, and gives its challenge.
    pub fn ask(&mut self, to: SocketAddr, question: wire::Question) -> Option<String> {
        self.admit(to.ip(), 1).then(|| {
            let challenge = self.challenge();
            self.requests.push(Request::Send(to, question.packet(&challenge)));
            challenge
        })
    }

    /// Sends all of `requests`, which go to `host`, if there is room. Returns whether there was.
    pub fn search(&mut self, host: IpAddr, requests: Vec<Request>) -> bool {
        let sends = self.searches.has_room(SEARCHES, self.now, 1) && self.admit(host, requests.len() as u32);
        if sends {
            self.searches.spend(SEARCHES, self.now, 1);
            self.requests.extend(requests);
        }
        sends
    }

    fn admit(&mut self, host: IpAddr, packets: u32) -> bool {
        let host = match host {
            IpAddr::V4(_) => host,
            // One machine is commonly given a whole /64.
            IpAddr::V6(six) => Ipv6Addr::from_bits(six.to_bits() >> 64 << 64).into(),
        };
        let mut meter = self.hosts.get(&host).copied().unwrap_or_default();
        let admitted = self.has_room(packets) && meter.has_room(TO_ONE_HOST, self.now, packets);
        if admitted {
            meter.spend(TO_ONE_HOST, self.now, packets);
            self.hosts.insert(host, meter);
            self.all.spend(ALL_PACKETS, self.now, packets);
            self.long_run.spend(IN_THE_LONG_RUN, self.now, packets);
        }
        admitted
    }
}
