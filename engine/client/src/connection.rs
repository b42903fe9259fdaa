//! Where a match comes from: a server, from its name to its last packet, or a demo.

mod downloads;
mod identity;
mod link;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use harena_common::Common;
use harena_console::{CvarFlags, Rights};
use harena_formats::info::Info;
use harena_protocol::{Address, Dialect, Framing, Handshake, Packet};
use harena_vm::host::{Awaited, Joining};

pub(crate) use self::downloads::Routes;
pub use self::downloads::{Fetch, Fetched};
pub(crate) use self::identity::Dice;
pub(crate) use self::link::Link;
use crate::demo::Playback;
use crate::session::Session;
use crate::settings::Settings;

/// Bytes for the keys that the handshake adds, and for the `ip` that the server does.
const RESERVED_USERINFO: usize = 112;

/// How long a name lookup may take.
const LOOKUP_TIME: Duration = Duration::from_secs(30);

pub(crate) struct Connection {
    /// The server's address as the player gave it, or the demo's name.
    pub name: String,
    pub source: Source,
    /// From a gamestate on, unless paks must be downloaded for it.
    pub session: Option<Session>,
    /// Why the connection cannot go on.
    pub broken: Option<String>,
    pub outgoing: VecDeque<Packet>,
}

pub(crate) enum Source {
    Name { ticket: u64, family: Family, since: Duration },
    Knocking { handshake: Box<Handshake<Address>>, userinfo_version: u64, ticket: u64 },
    Open(Box<Link>),
    Demo(Box<Playback>),
}

/// Which of a name's addresses will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Any,
    V4,
    V6,
}

impl Family {
    pub fn choose(self, found: Result<Vec<SocketAddr>, String>) -> Result<SocketAddr, String> {
        let suits = |address: &SocketAddr| self == Self::Any || address.is_ipv4() == (self == Self::V4);
        let version = if self == Self::V6 { 6 } else { 4 };
        found?.into_iter().find(suits).ok_or_else(|| format!("it has no IPv{version} address"))
    }
}

impl Source {
    /// Starts to ask the server at `address` for a slot.
    pub fn knock(common: &mut Common, settings: &Settings, address: Address, dice: &mut Dice) -> Self {
        identity::publish_guid(common, settings, address);
        let userinfo = common.info("userinfo", CvarFlags::USERINFO, Info::LIMIT - RESERVED_USERINFO);
        let cvar = |name| common.cvars.get(name, Rights::Operator);
        let [protocol, legacy] =
            ["com_protocol", "com_legacyprotocol"].map(|name| cvar(name).map_or(0, |it| it.int()));
        let older = (legacy > 0).then_some(Dialect { number: legacy, framing: Framing::Scrambled });
        let dialect = Dialect::for_number(protocol, protocol, legacy).unwrap_or(Dialect::OPENARENA);
        let nonce = (dice.roll() >> 33) as i32;
        let mut handshake =
            Handshake::new(address, dialect, dice.qport(), userinfo, nonce).or_speaking(older);
        if let Some(game) = cvar("com_gamename") {
            handshake = handshake.for_game(game.text());
        }
        let userinfo_version = common.cvars.flags_version(CvarFlags::USERINFO);
        Self::Knocking { handshake: Box::new(handshake), userinfo_version, ticket: dice.roll() }
    }
}

impl Connection {
    pub fn new(name: &str, source: Source) -> Self {
        Self { name: name.to_owned(), source, session: None, broken: None, outgoing: VecDeque::new() }
    }

    /// The server's address, once it is known.
    pub fn address(&self) -> Option<Address> {
        match &self.source {
            Source::Knocking { handshake, .. } => Some(*handshake.server()),
            Source::Open(link) => Some(link.address),
            Source::Name { .. } | Source::Demo(_) => None,
        }
    }

    pub fn is_local(&self) -> bool {
        self.address() == Some(Address::Loopback)
    }

    pub fn is_demo(&self) -> bool {
        matches!(self.source, Source::Demo(_))
    }

    pub fn link(&self) -> Option<&Link> {
        if let Source::Open(link) = &self.source { Some(link) } else { None }
    }

    pub fn link_mut(&mut self) -> Option<&mut Link> {
        if let Source::Open(link) = &mut self.source { Some(link) } else { None }
    }

    /// What a menu may show of the way in.
    pub fn joining(&self, now: Duration) -> Joining {
        let (awaited, attempts) = match &self.source {
            Source::Name { .. } => (Awaited::Address, 0),
            Source::Knocking { handshake: it, .. } if it.awaits_challenge() => {
                (Awaited::Challenge, it.attempts())
            }
            Source::Knocking { handshake, .. } => (Awaited::Admission, handshake.attempts()),
            Source::Open(_) | Source::Demo(_) => (Awaited::Gamestate, 0),
        };
        let message = self.link().map(|link| link.message.clone()).unwrap_or_default();
        Joining {
            awaited,
            attempts,
            message,
            download: self.link().and_then(|link| link.downloads.progress(now)),
        }
    }

    pub fn poll_packet(&mut self, now: Duration) -> Option<(Address, Packet)> {
        let address = self.address()?;
        if let Source::Knocking { handshake, userinfo_version, ticket } = &mut self.source {
            match handshake.poll_outcome() {
                None => return Some((address, handshake.poll_send(now)?)),
                Some(Ok(end)) => {
                    let link = Link::new(end, address, handshake.dialect(), *userinfo_version, *ticket, now);
                    self.source = Source::Open(Box::new(link));
                }
                Some(Err(error)) => self.refuse(error),
            }
        }
        Some((address, self.outgoing.pop_front()?))
    }

    /// Takes a packet. Those from anywhere but the server are ignored.
    pub fn receive(&mut self, common: &mut Common, now: Duration, from: Address, packet: &[u8]) {
        match &mut self.source {
            Source::Knocking { handshake, .. } => handshake.receive(&from, packet),
            Source::Open(link) if link.address == from && self.broken.is_none() => {
                self.broken = link.receive(common, now, packet, &mut self.session).err();
            }
            _ => {}
        }
    }

    /// Gives up on whatever has been silent for too long.
    pub fn check_time(&mut self, common: &Common, settings: &Settings, now: Duration) {
        match &self.source {
            Source::Name { since, .. } if now > *since + LOOKUP_TIME => {
                self.refuse(format_args!("its name was not found within {} seconds", LOOKUP_TIME.as_secs()));
            }
            Source::Open(link) if self.broken.is_none() => {
                self.broken = link.check_time(common, settings, now).err()
            }
            _ => {}
        }
    }

    /// Ends the attempt to join.
    pub fn refuse(&mut self, reason: impl std::fmt::Display) {
        self.broken = Some(format!("Cannot join {}: {reason}", self.name));
    }

    pub fn send_command(&mut self, common: &mut Common, command: &str) {
        if let Some(link) = self.link_mut() {
            link.send_command(common, command);
        }
    }

    /// The last packets, which tell the server that the player has left.
    pub fn close(mut self, common: &mut Common) -> Vec<(Address, Packet)> {
        common.cvars.force("cl_guid", "", Rights::Operator).ok();
        let Source::Open(mut link) = self.source else { return Vec::new() };
        self.outgoing.extend(link.close(common));
        self.outgoing.into_iter().map(|packet| (link.address, packet)).collect()
    }
}
