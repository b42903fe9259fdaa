//! What outlasts every match: the clock of connections, the packets to send, and clients being seen off.

use std::collections::VecDeque;
use std::time::Duration;

use harena_protocol::{Address, MAX_CLIENTS, OutOfBand, Packet, ServerIds};

use crate::link::Link;

/// Twice what 64 clients' download windows hold, in fragments. Only a caller that never polls gets there.
const MAX_OUTGOING: usize = 1 << 15;
const MAX_ZOMBIES: usize = 4 * MAX_CLIENTS;
const GOODBYE_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Wire {
    /// It goes on between frames, and through pauses and changes of map.
    pub now: Duration,
    outgoing: VecDeque<(Address, Packet)>,
    zombies: VecDeque<Zombie>,
}

/// A dropped client, which is told so until it has heard. It holds no slot.
struct Zombie {
    link: Link,
    until: Duration,
}

impl Wire {
    pub fn send(&mut self, to: Address, packet: Packet) {
        if self.outgoing.len() == MAX_OUTGOING {
            self.outgoing.pop_front();
        }
        self.outgoing.push_back((to, packet));
    }

    /// Sends text for a console that may have no connection.
    pub fn print(&mut self, to: Address, text: &str) {
        self.send(to, OutOfBand::Print(text.to_owned()).encode());
    }

    pub fn poll(&mut self) -> Option<(Address, Packet)> {
        self.outgoing.pop_front()
    }

    /// Sends the goodbye that `link` holds, and goes on with that for `patience`.
    pub fn see_off(&mut self, mut link: Link, patience: Duration) {
        link.send_goodbye(self);
        if link.address != Address::Loopback {
            if self.zombies.len() == MAX_ZOMBIES {
                self.zombies.pop_front();
            }
            self.zombies.push_back(Zombie { link, until: self.now + patience });
        }
    }

    /// Repeats the goodbyes that are due, or all of them if there will be no `later`.
    pub fn repeat_goodbyes(&mut self, later: bool) {
        let mut zombies = std::mem::take(&mut self.zombies);
        zombies.retain(|zombie| self.now <= zombie.until);
        for Zombie { link, .. } in &mut zombies {
            if !later || self.now >= link.sent_at + GOODBYE_INTERVAL {
                link.send_goodbye(self);
            }
        }
        self.zombies = zombies;
    }

    /// Takes a dropped client's acknowledgements.
    pub fn hear_zombie(&mut self, from: Address, qport: u16, packet: &[u8]) {
        if let Some(zombie) = self.zombies.iter_mut().find(|zombie| zombie.link.is_at(from, qport)) {
            zombie.link.end.receive(self.now, packet, ServerIds { loaded: -1, current: -1 }).ok();
        }
    }

    pub fn zombies(&self) -> impl Iterator<Item = &Link> {
        self.zombies.iter().map(|zombie| &zombie.link)
    }

    /// Ends the goodbyes to a client that is back, and would take them for its new connection's.
    pub fn forget_zombie(&mut self, from: Address, qport: u16) {
        self.zombies.retain(|zombie| !zombie.link.is_replaced_by(from, qport));
    }
}
