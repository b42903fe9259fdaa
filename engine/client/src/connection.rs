//! The conversation with one server, and what it has said.

use std::collections::VecDeque;
use std::time::Duration;

use harena_common::Common;
use harena_console::{Args, CvarFlags};
use harena_formats::info::Info;
use harena_protocol::{
    ClientEnd, Configstrings, Dialect, Gamestate, Handshake, Packet, PlayerState, SNAPSHOT_HISTORY,
    ServerEvent, Snapshot, SnapshotFlags, UserCommand, is_out_of_band, parse_configstring_command,
};
use harena_vm::host::ServerCommand;

use crate::clock::Clock;

/// How many user commands prediction can look back over.
const INPUT_HISTORY: usize = 64;
/// How many user commands a packet holds: the new one, and the one before in case that was lost.
const INPUT_PER_PACKET: usize = 2;
/// A cgame that leaves more server commands than this untaken loses the oldest.
const COMMAND_BACKLOG: usize = 1024;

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

/// What the server has said of one map.
pub(crate) struct Session {
    pub client: u8,
    /// As of the last server command that cgame took.
    pub configstrings: Configstrings,
    /// Whether the map and cgame are yet to be loaded for it.
    pub is_new: bool,
    /// From the first snapshot on.
    pub clock: Option<Clock>,
    pub input: Vec<UserCommand>,
    /// The player in the newest snapshot.
    pub player: PlayerState,
    server_id: i32,
    commands: VecDeque<(i32, String)>,
    /// Those that cgame has not taken, each with the ping when it came.
    snapshots: VecDeque<(Snapshot, i32)>,
    /// The time of the snapshot that came since the last frame.
    arrived: Option<i32>,
    /// For each of `input`, its level time and when it was sent.
    sent_at: VecDeque<(i32, Duration)>,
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

impl Session {
    pub fn map_name(&self) -> String {
        let serverinfo = Info::parse(self.configstrings.get(Configstrings::SERVER_INFO));
        serverinfo.get("mapname").unwrap_or_default().to_owned()
    }

    /// Moves the clock, and returns whether this was its start.
    pub fn advance(&mut self, elapsed: i32) -> bool {
        match (&mut self.clock, self.arrived.take()) {
            (Some(clock), arrived) => clock.advance(elapsed, arrived),
            (None, Some(time)) => {
                self.clock = Some(Clock::starting_at(time));
                return true;
            }
            (None, None) => {}
        }
        false
    }

    pub fn next_snapshot(&mut self) -> Option<(Snapshot, i32)> {
        self.snapshots.pop_front()
    }

    pub fn next_command(&mut self, common: &mut Common, up_to: i32) -> Option<ServerCommand> {
        let (_, text) = self.commands.pop_front_if(|(sequence, _)| *sequence <= up_to)?;
        let Some((index, value)) = parse_configstring_command(&text) else {
            return Some(ServerCommand::Words(Args::parse(&text).words().to_vec()));
        };
        match self.configstrings.set(index, value) {
            Ok(()) => Some(ServerCommand::Configstring(index as u16)),
            Err(error) => {
                common.warn(format_args!("from the server: {error}"));
                Some(ServerCommand::Words(Vec::new()))
            }
        }
    }

    fn new(gamestate: Gamestate) -> Self {
        Self {
            client: gamestate.client,
            server_id: gamestate.configstrings.server_id(),
            configstrings: gamestate.configstrings,
            is_new: true,
            clock: None,
            input: Vec::new(),
            player: PlayerState::default(),
            commands: VecDeque::new(),
            snapshots: VecDeque::new(),
            arrived: None,
            sent_at: VecDeque::new(),
        }
    }

    fn keep_command(&mut self, common: &mut Common, sequence: i32, text: String) {
        // The server ignores our input until we quote its new id, so that cannot wait for cgame.
        if let Some((Configstrings::SYSTEM_INFO, systeminfo)) = parse_configstring_command(&text) {
            self.server_id =
                Info::parse(systeminfo).get("sv_serverid").map_or(0, harena_console::leading_int);
        }
        if self.commands.len() == COMMAND_BACKLOG {
            self.next_command(common, i32::MAX);
        }
        self.commands.push_back((sequence, text));
    }

    fn keep_snapshot(&mut self, snapshot: Snapshot, now: Duration) {
        if snapshot.flags.contains(SnapshotFlags::NOT_ACTIVE) {
            return;
        }
        let answered = self.sent_at.iter().rfind(|(time, _)| *time <= snapshot.player.command_time);
        let ping = answered.map_or(999, |(_, sent)| now.saturating_sub(*sent).as_millis().min(999) as i32);
        if self.snapshots.len() == SNAPSHOT_HISTORY {
            self.snapshots.pop_front();
        }
        self.arrived = Some(snapshot.server_time);
        self.player = snapshot.player;
        self.snapshots.push_back((snapshot, ping));
    }

    fn record(&mut self, input: UserCommand, now: Duration) {
        if self.input.len() == INPUT_HISTORY {
            self.input.remove(0);
            self.sent_at.pop_front();
        }
        self.input.push(input);
        self.sent_at.push_back((input.server_time, now));
    }
}
