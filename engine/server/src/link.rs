//! A player's connection: how far it has come, and what waits to be sent on it.

mod backlog;

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use backlog::Backlog;
pub(crate) use backlog::Reliable;
use harena_formats::info::Info;
use harena_protocol::{
    Address, ClientMessage, Gamestate, Packet, ProtocolError, ServerEnd, ServerIds, UserCommand,
};

use crate::bucket::{Bucket, Meter};
use crate::downloads::Download;
use crate::wire::Wire;

/// A client that is loading or downloading gets only this many of the latest commands when it enters.
const MAX_HELD: usize = 128;
/// A goodbye takes along the commands before it, if they are no more than this.
const LAST_WORDS: usize = 16;

/// A gamestate is repeated after this long, and then after twice as long each time up to the second.
const GAMESTATE_PATIENCE: [Duration; 2] = [Duration::from_millis(750), Duration::from_secs(3)];

/// What IP and UDP add to a packet.
const HEADER_BYTES: usize = 28;

pub(crate) struct Link {
    pub address: Address,
    pub end: ServerEnd,
    pub challenge: i32,
    pub stage: Stage,
    pub last_input: UserCommand,
    /// Whether it has passed a pure server's check since its gamestate.
    pub is_verified: bool,
    /// From its first request for a file until it says that it has them all. It keeps its gamestate so long.
    pub is_fetching: bool,
    pub download: Option<Download>,
    /// Whether it said goodbye first.
    pub has_left: bool,

    pub connected_at: Duration,
    pub heard_at: Option<Duration>,
    /// When the last message was made.
    pub sent_at: Duration,
    /// The level time of the last snapshot.
    pub shown_at: Option<i32>,
    /// Whether its rate has held back a snapshot since then.
    pub was_delayed: bool,
    /// In bytes a second, or `None` for no limit.
    pub rate: Option<u32>,

    pub command_use: Bucket,
    pub gamestate_use: Bucket,
    pub notice_use: Bucket,
    pub userinfo_use: Bucket,
    /// The latest of the changes that came too fast.
    pub deferred_userinfo: Option<Info>,

    backlog: Backlog,
    /// Packets that wait for the rate.
    queue: VecDeque<Packet>,
    meter: Meter,
    unconfirmed: Option<Unconfirmed>,
}

pub(crate) enum Stage {
    /// It has not been sent this map's gamestate.
    Connected,
    /// It is loading the map, and can run no commands yet.
    Primed {
        /// The configstrings that have changed since its gamestate.
        changed: BTreeSet<usize>,
        held: VecDeque<String>,
    },
    /// It is in the match.
    Active,
}

/// A gamestate that may not have arrived.
///
/// Nothing later is sent meanwhile, so any acknowledgement of its number proves that it has. The very same
/// packets are repeated, so that a client can make one message of the fragments from several tries.
struct Unconfirmed {
    message: i32,
    packets: Vec<Packet>,
    patience: Duration,
}

impl Link {
    pub fn new(address: Address, end: ServerEnd, challenge: i32, now: Duration) -> Self {
        Self {
            address,
            end,
            challenge,
            stage: Stage::Connected,
            last_input: UserCommand::default(),
            is_verified: false,
            is_fetching: false,
            download: None,
            has_left: false,
            connected_at: now,
            heard_at: None,
            sent_at: now,
            shown_at: None,
            was_delayed: false,
            rate: None,
            command_use: Bucket::default(),
            gamestate_use: Bucket::default(),
            notice_use: Bucket::default(),
            userinfo_use: Bucket::default(),
            deferred_userinfo: None,
            backlog: Backlog::default(),
            queue: VecDeque::new(),
            meter: Meter::default(),
            unconfirmed: None,
        }
    }

    /// Whether it is the player of this very process, whom no limit applies to.
    pub fn is_local(&self) -> bool {
        self.address == Address::Loopback
    }

    pub fn is_active(&self) -> bool {
        matches!(self.stage, Stage::Active)
    }

    /// Whether a packet is its own. The UDP port does not count, since routers change it.
    pub fn is_at(&self, from: Address, qport: u16) -> bool {
        self.end.qport() == qport && self.address.ip() == from.ip()
    }

    /// Whether a request for a slot comes from the same client, which may have been started again.
    pub fn is_replaced_by(&self, from: Address, qport: u16) -> bool {
        self.address == from || self.is_at(from, qport)
    }

    /// Takes a packet. Only one that completes a sound message counts as a sign of life, or moves the port.
    pub fn receive(
        &mut self,
        now: Duration,
        from: Address,
        packet: &[u8],
        ids: ServerIds,
    ) -> Result<Option<ClientMessage>, ProtocolError> {
        let pending = self.end.pending_commands();
        let Some(message) = self.end.receive(now, packet, ids)? else { return Ok(None) };
        (self.address, self.heard_at) = (from, Some(now));
        if !self.is_local() {
            self.backlog.note_acknowledged(now, pending - self.end.pending_commands());
        }
        if self.unconfirmed.take_if(|sent| message.acknowledged >= sent.message).is_some() {
            self.queue.clear();
        }
        Ok(Some(message))
    }

    /// Forgets the last map, whose gamestate the client has.
    pub fn leave_map(&mut self) {
        self.gamestate_use = Bucket::default();
        (self.stage, self.last_input) = (Stage::Connected, UserCommand::default());
        (self.backlog, self.unconfirmed) = (Backlog::default(), None);
        self.shown_at = None;
    }

    /// Queues a message, and returns whether the client is still keeping up.
    pub fn send(&mut self, message: Reliable) -> bool {
        match (&mut self.stage, message) {
            (Stage::Active, message) => return self.backlog.push(message),
            (Stage::Connected, _) => {}
            (Stage::Primed { changed, .. }, Reliable::Configstring(index, _)) => drop(changed.insert(index)),
            (Stage::Primed { held, .. }, Reliable::Command(command)) => {
                held.push_back(command);
                held.drain(..held.len().saturating_sub(MAX_HELD));
            }
        }
        true
    }

    /// Queues a command that has nothing to do with the map, so that one who is still on the last gets it too.
    pub fn notify(&mut self, command: &str) {
        let message = Reliable::Command(command.to_owned());
        match self.stage {
            Stage::Connected if self.end.has_sent_snapshot() => self.backlog.push(message),
            _ => self.send(message),
        };
    }

    /// Sends the message that `write` makes, with the commands that there is room for, as the rate allows.
    pub fn post(&mut self, wire: &mut Wire, write: impl FnOnce(&mut ServerEnd) -> Vec<Packet>) {
        self.backlog.work_off(wire.now, &mut self.end);
        self.queue.extend(write(&mut self.end));
        self.sent_at = wire.now;
        self.release(wire);
    }

    pub fn send_gamestate(&mut self, wire: &mut Wire, gamestate: &Gamestate) -> Result<(), ProtocolError> {
        let message = self.end.next_message();
        let packets = self.end.send_gamestate(gamestate)?;
        self.stage = Stage::Primed { changed: BTreeSet::new(), held: VecDeque::new() };
        (self.backlog, self.is_verified, self.shown_at) = (Backlog::default(), false, None);
        (self.queue, self.sent_at) = (packets.clone().into(), wire.now);
        self.unconfirmed = Some(Unconfirmed { message, packets, patience: GAMESTATE_PATIENCE[0] });
        self.release(wire);
        Ok(())
    }

    /// Whether it has yet to acknowledge its gamestate.
    pub fn awaits_gamestate(&self) -> bool {
        self.unconfirmed.is_some()
    }

    /// Whether earlier messages are still using up its rate.
    pub fn is_busy(&self, now: Duration) -> bool {
        self.has_queue() || !self.meter.is_free(now)
    }

    pub fn has_queue(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Sends the packets that are due.
    pub fn release(&mut self, wire: &mut Wire) {
        if !self.is_local()
            && let Some(sent) = &mut self.unconfirmed
            && self.queue.is_empty()
            && wire.now >= self.sent_at + sent.patience
        {
            sent.patience = (sent.patience * 2).min(GAMESTATE_PATIENCE[1]);
            self.queue.extend(sent.packets.iter().cloned());
        }
        while let Some(packet) = self.queue.pop_front_if(|_| self.meter.is_free(wire.now)) {
            self.meter.count(wire.now, packet.len() + HEADER_BYTES, self.rate);
            self.sent_at = wire.now;
            wire.send(self.address, packet);
        }
    }

    /// Makes `reason` the connection's last command. [`Wire::see_off`] comes next.
    pub fn queue_goodbye(&mut self, reason: &str) {
        if self.backlog.len() <= LAST_WORDS {
            self.backlog.work_off(Duration::MAX, &mut self.end);
        }
        self.end.queue_goodbye(&format!("disconnect {}", harena_console::quote(reason)));
        (self.backlog, self.queue, self.unconfirmed, self.download) = Default::default();
    }

    /// Sends the goodbye whatever the rate, unless the client has no more need of it.
    pub fn send_goodbye(&mut self, wire: &mut Wire) {
        if self.has_left || self.end.pending_commands() == 0 {
            return;
        }
        let packets =
            if self.is_local() { self.end.send_commands() } else { self.end.send_still(wire.now, 1) };
        packets.into_iter().for_each(|packet| wire.send(self.address, packet));
        self.sent_at = wire.now;
    }
}
