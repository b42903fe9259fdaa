//! The conversation with one server.

use std::collections::VecDeque;
use std::time::Duration;

use harena_common::Common;
use harena_console::{Args, CvarFlags};
use harena_formats::info::Info;
use harena_protocol::{ClientEnd, Dialect, Handshake, Packet, ServerEvent, UserCommand, is_out_of_band};

use crate::session::Session;

/// How many user commands a packet holds: the new one, and the one before in case that was lost.
const INPUT_PER_PACKET: usize = 2;

pub(crate) struct Connection {
    link: Link,
    pub outgoing: VecDeque<Packet>,
    /// From the first gamestate on.
    pub session: Option<Session>,
    /// Why the connection cannot go on.
    pub broken: Option<String>,
    userinfo_version: u64,
}

enum Link {
    Knocking(Handshake<()>),
    Open(ClientEnd),
}

impl Connection {
    pub fn new(common: &mut Common, random: u64) -> Self {
        let userinfo = common.info("userinfo", CvarFlags::USERINFO, Info::LIMIT);
        let nonce = (random >> 33) as i32;
        Self {
            link: Link::Knocking(Handshake::new((), Dialect::OPENARENA, random as u16, userinfo, nonce)),
            outgoing: VecDeque::new(),
            session: None,
            broken: None,
            userinfo_version: common.cvars.flags_version(CvarFlags::USERINFO),
        }
    }

    pub fn poll_packet(&mut self, now: Duration) -> Option<Packet> {
        if let Link::Knocking(handshake) = &mut self.link {
            match handshake.poll_outcome() {
                None => return handshake.poll_send(now),
                Some(Ok(end)) => self.link = Link::Open(end),
                Some(Err(error)) => self.broken = Some(error.to_string()),
            }
        }
        self.outgoing.pop_front()
    }

    pub fn receive(&mut self, common: &mut Common, now: Duration, packet: &[u8]) {
        let events = match &mut self.link {
            Link::Knocking(handshake) => return handshake.receive(&(), packet),
            Link::Open(_) if is_out_of_band(packet) => return,
            Link::Open(end) => end.receive(packet),
        };
        match events {
            Ok(events) => events.into_iter().for_each(|event| self.note(common, now, event)),
            Err(error) => common.debug(format_args!("a packet from the server is dropped: {error}")),
        }
        if let (Link::Open(end), Some(session)) = (&self.link, &mut self.session) {
            session.latest_message = end.message_sequence();
        }
    }

    /// Sends this frame's packet, with `input` if the player is in the match.
    pub fn send(&mut self, common: &mut Common, now: Duration, input: Option<UserCommand>) {
        let version = common.cvars.flags_version(CvarFlags::USERINFO);
        if matches!(self.link, Link::Open(_))
            && std::mem::replace(&mut self.userinfo_version, version) != version
        {
            let room = harena_protocol::MAX_COMMAND_BYTES - r#"userinfo """#.len();
            let userinfo = common.info("userinfo", CvarFlags::USERINFO, room);
            self.send_command(common, &format!("userinfo \"{userinfo}\""));
        }
        let Link::Open(end) = &mut self.link else { return };
        let packets = match (&mut self.session, input) {
            (Some(session), Some(input)) => {
                session.record(input, now);
                end.send(
                    session.server_id,
                    &session.input[session.input.len().saturating_sub(INPUT_PER_PACKET)..],
                )
            }
            (session, _) => end.send(session.as_ref().map_or(0, |session| session.server_id), &[]),
        };
        self.outgoing.extend(packets);
    }

    pub fn send_command(&mut self, common: &mut Common, command: &str) {
        let Link::Open(end) = &mut self.link else { return };
        if let Err(error) = end.queue_command(command) {
            common.warn(format_args!("{} is not sent to the server: {error}", Args::parse(command).name()));
        }
    }

    /// The last packets, which tell the server that the player has left.
    pub fn close(mut self) -> VecDeque<Packet> {
        if let Link::Open(end) = &mut self.link {
            end.queue_goodbye("disconnect");
            self.outgoing.extend(end.send(self.session.map_or(0, |session| session.server_id), &[]));
        }
        self.outgoing
    }

    fn note(&mut self, common: &mut Common, now: Duration, event: ServerEvent) {
        match (event, &mut self.session) {
            (ServerEvent::Gamestate(gamestate), session) => *session = Some(Session::new(gamestate)),
            (ServerEvent::Command { text, .. }, _) if Args::parse(&text).name() == "disconnect" => {
                self.broken = Some(format!("Disconnected: {}", Args::parse(&text).get(1)));
            }
            (ServerEvent::Command { sequence, text }, Some(session)) => {
                session.keep_command(common, sequence, text)
            }
            (ServerEvent::Snapshot(snapshot), Some(session)) => session.keep_snapshot(snapshot, now),
            (_, None) => {}
        }
    }
}
