//! Heartbeats, which keep a public server on the master servers' lists.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use harena_common::Common;
use harena_console::Rights;
use harena_protocol::{Address, OutOfBand};

use crate::Server;
use crate::bucket::{Bucket, Quota};
use crate::settings::{GAME_NAME, MASTERS};

/// The port of a master whose name has none.
pub const MASTER_PORT: u16 = 27950;

/// The value of `dedicated` that makes a server public.
const PUBLIC: i32 = 2;
const INTERVAL: Duration = Duration::from_secs(300);
const LOOK_UP_AGAIN_AFTER: Duration = Duration::from_secs(3600);
/// Players and games can cause a heartbeat, and must not be able to pester the masters.
const BEATS: Quota = Quota::new(4, 10_000);

/// A name for the caller to look up. The answer goes to [`Server::resolved`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lookup {
    /// Comes back with the answer.
    pub ticket: u64,
    /// `HOST` or `HOST:PORT`; see [`MASTER_PORT`].
    pub name: String,
}

#[derive(Default)]
pub(crate) struct Masters {
    list: [Master; MASTERS],
    lookups: VecDeque<Lookup>,
    last_ticket: u64,
    due: Duration,
    beat_use: Bucket,
    /// Whether the server was empty, and whether it was full. Masters sort by that.
    occupancy: (bool, bool),
}

#[derive(Default)]
struct Master {
    name: String,
    /// At most one of each family.
    addresses: Vec<SocketAddr>,
    fresh_until: Duration,
    /// The lookup that is under way.
    ticket: Option<u64>,
}

impl Masters {
    /// Has the next heartbeat sent soon.
    pub fn hurry(&mut self) {
        self.due = Duration::ZERO;
    }

    pub fn is_at(&self, address: Address) -> bool {
        self.list.iter().flat_map(|master| &master.addresses).any(|&known| address == known.into())
    }
}

impl Server {
    /// The next name to look up. Only a server with `dedicated 2` has any.
    pub fn poll_lookup(&mut self) -> Option<Lookup> {
        self.masters.lookups.pop_front()
    }

    /// Takes the answer to a [`Lookup`]: addresses that can be sent to, or a message that starts with the name.
    pub fn resolved(&mut self, common: &mut Common, ticket: u64, answer: Result<Vec<SocketAddr>, String>) {
        let Some(index) = self.masters.list.iter().position(|master| master.ticket == Some(ticket)) else {
            return;
        };
        let master = &mut self.masters.list[index];
        master.ticket = None;
        match answer {
            Ok(found) => {
                let first = |is_v4| found.iter().copied().find(|address| address.is_ipv4() == is_v4);
                master.addresses = [first(true), first(false)].into_iter().flatten().collect();
                master.fresh_until = self.wire.now + LOOK_UP_AGAIN_AFTER;
            }
            // Its old addresses, if it has any, may well be good still.
            Err(error) => common.warn(format_args!("the master server {error}")),
        }
        self.send_heartbeat(common, index);
    }

    pub(crate) fn is_public(common: &Common) -> bool {
        common.cvars.get("dedicated", Rights::Operator).is_some_and(|cvar| cvar.int() == PUBLIC)
    }

    /// Sends the heartbeats that are due.
    pub(crate) fn tend_masters(&mut self, common: &mut Common) {
        let (now, masters) = (self.wire.now, &mut self.masters);
        let Some(running) = &self.running else { return };
        let occupancy =
            (running.level.links().next().is_none(), running.level.slots.iter().all(Option::is_some));
        if std::mem::replace(&mut masters.occupancy, occupancy) != occupancy {
            masters.hurry();
        }
        if now < masters.due || !Self::is_public(common) || !masters.beat_use.take(now, BEATS) {
            return;
        }
        masters.due = now + INTERVAL;
        for (index, id) in self.settings.masters.into_iter().enumerate() {
            let Masters { list, lookups, last_ticket, .. } = &mut self.masters;
            let (master, name) = (&mut list[index], common.cvars[id].text().trim_ascii());
            if master.name != name {
                *master = Master { name: name.to_owned(), ..Master::default() };
            }
            if now < master.fresh_until {
                self.send_heartbeat(common, index);
            } else if !name.is_empty() && master.ticket.is_none() {
                *last_ticket += 1;
                master.ticket = Some(*last_ticket);
                lookups.push_back(Lookup { ticket: *last_ticket, name: name.to_owned() });
            }
        }
    }

    /// A master answers a heartbeat with a query, and strikes off a server that stays silent.
    pub(crate) fn leave_masters(&mut self, common: &mut Common) {
        (0..MASTERS).for_each(|index| self.send_heartbeat(common, index));
    }

    fn send_heartbeat(&mut self, common: &mut Common, index: usize) {
        let is_usual = common.cvars[self.settings.game_name].text() == GAME_NAME;
        let line = format!("heartbeat {}\n", if is_usual { "QuakeArena-1" } else { "DarkPlaces" });
        let master = &self.masters.list[index];
        for &address in &master.addresses {
            common.println(format_args!("Sending heartbeat to {} ({address})", master.name));
            self.wire.send(address.into(), OutOfBand::Other(line.clone()).encode());
        }
    }
}
