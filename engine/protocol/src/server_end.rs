//! The server's end of its connection to one client.

use std::collections::VecDeque;
use std::time::Duration;

use crate::bits::{Reader, Writer};
use crate::channel::{Channel, SEND_LIMIT, Side};
use crate::client_end::CLIENT_HEADER_BYTES;
use crate::opcode::{client, server};
use crate::reliable::{Command, Outbox};
use crate::{
    Baselines, Framing, Gamestate, Overflow, Packet, ProtocolError, SNAPSHOT_HISTORY, Snapshot, UserCommand,
    configstring_commands, gamestate, snapshot, user_commands,
};

/// Bytes at the start of a server's message that are never scrambled.
pub const SERVER_HEADER_BYTES: usize = 4;

/// A delta's base is younger than this, in messages, so that the client is sure to have kept it.
const BASE_AGE_LIMIT: i32 = SNAPSHOT_HISTORY as i32 - 3;

/// Leaves room for the opcode that ends a message.
const BODY_LIMIT: usize = SEND_LIMIT - 2;

/// The server's end of its connection to one client.
#[derive(Debug)]
pub struct ServerEnd {
    channel: Channel,
    outbox: Outbox,
    /// The last command taken from the client.
    received: Command,
    gamestate: Option<SentGamestate>,
    /// The latest snapshots since that gamestate, oldest first.
    frames: VecDeque<Frame>,
    /// The snapshot that the client says it holds.
    base: Option<i32>,
}

/// The ids that a server has published as `sv_serverid`. They rise with each load or restart of a map.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct ServerIds {
    /// The id now.
    pub current: i32,
    /// The id when the map was loaded, before any restarts.
    pub loaded: i32,
}

/// Whether a client's message is about the match that the server is running now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is, so the client has its gamestate.
    Current,
    /// It is not, but the client will catch up by itself.
    Stale,
    /// The client was never sent this map's gamestate, or has lost it. Send it now.
    NeedsGamestate,
}

/// What a client said in one message.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClientMessage {
    /// The server id that the client believes in.
    pub server_id: i32,
    /// What follows from that. Unless it is [`Standing::Current`], both lists are empty, and the client
    /// will repeat its reliable commands.
    pub standing: Standing,
    /// Reliable commands not seen before, in order.
    pub commands: Vec<String>,
    /// Its latest input, oldest first. Clients repeat some against loss; their times tell which.
    pub user_commands: Vec<UserCommand>,
}

#[derive(Debug)]
struct SentGamestate {
    message: i32,
    checksum_feed: i32,
    /// Baselines from this entity number up did not fit, so the client takes them to be blank.
    baselines_end: u16,
    /// The map, as its [`ServerIds::loaded`], for which the client has shown that it arrived.
    confirmed_for: Option<i32>,
}

#[derive(Debug)]
struct Frame {
    snapshot: Snapshot,
    sent_at: Duration,
    round_trip: Option<Duration>,
}

impl ServerEnd {
    /// The end for a client whose `connect` request, with this qport and challenge, was accepted.
    pub fn new(framing: Framing, qport: u16, challenge: i32) -> Self {
        Self {
            channel: Channel::new(Side::Server, framing, qport, challenge),
            outbox: Outbox::default(),
            received: Command::default(),
            gamestate: None,
            frames: VecDeque::new(),
            base: None,
        }
    }

    /// The number that this client's packets carry; see [`packet_qport`](crate::packet_qport).
    pub fn qport(&self) -> u16 {
        self.channel.qport()
    }

    /// Queues a reliable command, to go with every message until it is acknowledged.
    pub fn queue_command(&mut self, command: &str) -> Result<(), Overflow> {
        self.outbox.queue(&[command])
    }

    /// Queues the commands that change a configstring.
    pub fn queue_configstring(&mut self, index: usize, value: &str) -> Result<(), Overflow> {
        self.outbox.queue(&configstring_commands::split(index, value))
    }

    /// Queues the connection's last command, for which there is room even after [`Overflow::Full`].
    pub fn queue_goodbye(&mut self, command: &str) {
        self.outbox.queue_goodbye(command);
    }

    /// How many reliable commands the client has yet to acknowledge.
    pub fn pending_commands(&self) -> usize {
        self.outbox.pending()
    }

    /// Starts the client afresh from `gamestate`. Fails if its configstrings do not fit in a message.
    ///
    /// A client shows that it lost a gamestate by acknowledging a later message, so keep sending.
    pub fn send_gamestate(&mut self, gamestate: &Gamestate) -> Result<Vec<Packet>, ProtocolError> {
        let latest = self.outbox.latest();
        let write = |out: &mut Writer| {
            out.byte(server::GAMESTATE);
            gamestate.write(out, latest.sequence, BODY_LIMIT)
        };
        let (mut out, has_all_commands) = self.begin_message();
        let mut baselines_end = write(&mut out);
        if !has_all_commands || out.length() > BODY_LIMIT {
            // The gamestate supersedes the commands, but the client keys its packets on the last one.
            out = self.header();
            latest.write(&mut out, server::COMMAND);
            baselines_end = write(&mut out);
        }
        if out.length() > BODY_LIMIT {
            return Err(ProtocolError::TooLong(out.length()));
        }
        let (message, checksum_feed) = (self.channel.outgoing, gamestate.checksum_feed);
        self.gamestate = Some(SentGamestate { message, checksum_feed, baselines_end, confirmed_for: None });
        self.frames.clear();
        Ok(self.finish_message(out))
    }

    /// Sends the pending commands, then `snapshot` as a delta from the last one the client holds.
    ///
    /// `baselines` are those of the last gamestate. Only the first
    /// [`MAX_SNAPSHOT_ENTITIES`](crate::MAX_SNAPSHOT_ENTITIES) entities count, in any order. Those that
    /// overflow the message catch up in later ones; if commands fill it, the snapshot is skipped.
    pub fn send_snapshot(
        &mut self,
        now: Duration,
        snapshot: &Snapshot,
        baselines: &Baselines,
    ) -> Vec<Packet> {
        let (mut out, has_all_commands) = self.begin_message();
        if has_all_commands && out.length() + snapshot::LEAST_BYTES <= BODY_LIMIT {
            let number = self.channel.outgoing;
            let base = self.frames.iter().map(|frame| &frame.snapshot);
            let base =
                base.rev().find(|old| Some(old.number) == self.base && number - old.number < BASE_AGE_LIMIT);
            let end = self.gamestate.as_ref().map_or(0, |sent| sent.baselines_end);
            let baseline =
                |entity| if entity < end { baselines.get(entity) } else { gamestate::blank(entity) };

            out.byte(server::SNAPSHOT);
            let snapshot = snapshot.write(&mut out, number, base, baseline, BODY_LIMIT);
            if self.frames.len() == SNAPSHOT_HISTORY {
                self.frames.pop_front();
            }
            self.frames.push_back(Frame { snapshot, sent_at: now, round_trip: None });
        }
        self.finish_message(out)
    }

    /// Sends the pending commands alone.
    pub fn send_commands(&mut self) -> Vec<Packet> {
        let (out, _) = self.begin_message();
        self.finish_message(out)
    }

    /// Takes a packet from the client. Gives `None` if it is late, foreign or only part of a message.
    ///
    /// Anyone can forge a bad packet, so an error is no reason to drop the client.
    pub fn receive(
        &mut self,
        now: Duration,
        packet: &[u8],
        ids: ServerIds,
    ) -> Result<Option<ClientMessage>, ProtocolError> {
        let Some((sequence, mut bytes)) = self.channel.receive(packet)? else { return Ok(None) };
        let header = Header::read(&mut Reader::new(&bytes))?;
        if !(0..self.channel.outgoing).contains(&header.message) {
            return Err(ProtocolError::out_of_range("message acknowledgement", header.message));
        }
        let key_text = self.outbox.text(header.command)?;
        let standing = self.standing(&header, ids);
        let mut body = Body::default();
        if let (Standing::Current, Some(gamestate)) = (standing, &mut self.gamestate) {
            self.channel.scramble(
                &mut bytes,
                CLIENT_HEADER_BYTES,
                header.server_id ^ header.message,
                key_text,
            );
            let key = user_commands::key(gamestate.checksum_feed, header.message, key_text);
            body = Body::read(&bytes, self.received.sequence, key)?;
            gamestate.confirmed_for = Some(ids.loaded);
        }

        self.channel.incoming = sequence;
        self.outbox.acknowledge(header.command);
        if let Some(last) = body.commands.last() {
            self.received = last.clone();
        }
        if !body.user_commands.is_empty() {
            self.base = body.holds_snapshot.then_some(header.message);
            if let Some(frame) = self.frames.iter_mut().rfind(|frame| frame.snapshot.number == header.message)
            {
                frame.round_trip.get_or_insert(now.saturating_sub(frame.sent_at));
            }
        }
        let commands = body.commands.into_iter().map(|command| command.text).collect();
        Ok(Some(ClientMessage {
            server_id: header.server_id,
            standing,
            commands,
            user_commands: body.user_commands,
        }))
    }

    /// The mean time that recent snapshots took to be acknowledged, if any were.
    pub fn ping(&self) -> Option<Duration> {
        let trips = self.frames.iter().filter_map(|frame| frame.round_trip);
        trips.clone().sum::<Duration>().checked_div(trips.count() as u32)
    }

    fn standing(&self, header: &Header, ids: ServerIds) -> Standing {
        let Some(sent) = &self.gamestate else { return Standing::NeedsGamestate };
        let missed_only_a_restart = (ids.loaded..ids.current).contains(&header.server_id);
        // A gamestate makes a player enter the game anew, so one who is in it must not be able to ask.
        let has_this_map = sent.confirmed_for == Some(ids.loaded);
        if header.server_id == ids.current && header.message >= sent.message {
            Standing::Current
        } else if missed_only_a_restart || has_this_map || header.message <= sent.message {
            Standing::Stale
        } else {
            Standing::NeedsGamestate
        }
    }

    fn header(&self) -> Writer {
        let mut out = Writer::default();
        out.int(self.received.sequence);
        out
    }

    /// A message with the pending commands, and whether all of them fitted.
    fn begin_message(&self) -> (Writer, bool) {
        let mut out = self.header();
        let has_all_commands = self.outbox.write(&mut out, server::COMMAND, BODY_LIMIT);
        (out, has_all_commands)
    }

    fn finish_message(&mut self, mut out: Writer) -> Vec<Packet> {
        out.byte(server::END);
        let mut bytes = out.finish();
        self.channel.scramble(&mut bytes, SERVER_HEADER_BYTES, self.channel.outgoing, &self.received.text);
        self.channel.send(&bytes)
    }
}

/// The start of a client's message: what it believes, and the last message and command it received.
struct Header {
    server_id: i32,
    message: i32,
    command: i32,
}

impl Header {
    fn read(input: &mut Reader) -> Result<Self, ProtocolError> {
        Ok(Self { server_id: input.int()?, message: input.int()?, command: input.int()? })
    }
}

/// The rest of a client's message.
#[derive(Default)]
struct Body {
    commands: Vec<Command>,
    user_commands: Vec<UserCommand>,
    holds_snapshot: bool,
}

impl Body {
    /// Reads a whole message, leaving out reliable commands up to number `seen`.
    fn read(bytes: &[u8], mut seen: i32, key: i32) -> Result<Self, ProtocolError> {
        let mut input = Reader::new(bytes);
        Header::read(&mut input)?;
        let mut commands = Vec::new();
        loop {
            match input.byte()? {
                client::COMMAND => match Command::read(&mut input)? {
                    command if command.sequence <= seen => {}
                    command if command.sequence - 1 == seen => {
                        seen = command.sequence;
                        commands.push(command);
                    }
                    command => return Err(ProtocolError::out_of_range("command number", command.sequence)),
                },
                opcode @ (client::MOVE | client::MOVE_WITHOUT_BASE) => {
                    let user_commands = user_commands::read(&mut input, key)?;
                    return Ok(Self { commands, user_commands, holds_snapshot: opcode == client::MOVE });
                }
                client::END => return Ok(Self { commands, ..Self::default() }),
                other => return Err(ProtocolError::out_of_range("client opcode", other)),
            }
        }
    }
}
