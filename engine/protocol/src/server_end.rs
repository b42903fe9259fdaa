//! The server's end of its connection to one client.

use std::collections::VecDeque;
use std::time::Duration;

use harena_formats::text;

use crate::bits::{Reader, Writer};
use crate::channel::{Channel, SEND_LIMIT, Side};
use crate::client_end::CLIENT_HEADER_BYTES;
use crate::opcode::{client, server};
use crate::reliable::{Command, Outbox};
use crate::{
    Baselines, Framing, Gamestate, MAX_COMMAND_BYTES, Overflow, Packet, ProtocolError, SNAPSHOT_HISTORY,
    Snapshot, UserCommand, configstring_commands, gamestate, snapshot, user_commands,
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
    /// The latest snapshots since that gamestate, oldest first, from the last that was acknowledged.
    ///
    /// No delta builds on an earlier one, and a full server's would take 60 MB and keep the caches cold.
    snapshots: VecDeque<Snapshot>,
    /// How the latest snapshots fared, oldest first.
    flights: VecDeque<Flight>,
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
    /// What follows from that.
    pub standing: Standing,
    /// The number of the latest message that it has; it will take no earlier one.
    pub acknowledged: i32,
    /// Reliable commands not seen before, in order.
    pub commands: Vec<String>,
    /// Its latest input, oldest first. Clients repeat some against loss; their times tell which.
    ///
    /// It is empty unless the client has this map's gamestate, though it may have missed a restart.
    pub user_commands: Vec<UserCommand>,
}

/// The server's answer to a client that has asked for a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DownloadReply<'a> {
    /// A piece of the file. An empty one ends it.
    Block {
        /// Counts from 0. The wire keeps its low 16 bits.
        number: u32,
        /// The size of the whole file, which goes with block 0.
        file_size: i32,
        /// At most 8,192 bytes, which fit in a message however badly they compress.
        bytes: &'a [u8],
    },
    /// Why the file will not come.
    Refusal(&'a str),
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
struct Flight {
    number: i32,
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
            snapshots: VecDeque::new(),
            flights: VecDeque::new(),
            base: None,
        }
    }

    /// The number that this client's packets carry; see [`packet_qport`](crate::packet_qport).
    pub fn qport(&self) -> u16 {
        self.channel.qport()
    }

    /// The number that the next message will have; see [`ClientMessage::acknowledged`].
    pub fn next_message(&self) -> i32 {
        self.channel.outgoing
    }

    /// Whether a snapshot has been sent since the last gamestate.
    pub fn has_sent_snapshot(&self) -> bool {
        !self.snapshots.is_empty()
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
    /// Send the same packets again until it is acknowledged, or later ones to be shown that it was lost.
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
        self.snapshots.clear();
        self.flights.clear();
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
            let base = self
                .snapshots
                .iter()
                .find(|old| Some(old.number) == self.base && number - old.number < BASE_AGE_LIMIT);
            let end = self.gamestate.as_ref().map_or(0, |sent| sent.baselines_end);
            let baseline =
                |entity| if entity < end { baselines.get(entity) } else { gamestate::blank(entity) };

            out.byte(server::SNAPSHOT);
            let snapshot = snapshot.write(&mut out, number, base, baseline, BODY_LIMIT);
            remember(&mut self.snapshots, snapshot);
            remember(&mut self.flights, Flight { number, sent_at: now, round_trip: None });
        }
        self.finish_message(out)
    }

    /// Sends the pending commands, and the last snapshot's player in an empty world, `elapsed` milliseconds on.
    ///
    /// This is for when there is no match to show: a stock client runs commands only as snapshots come.
    pub fn send_still(&mut self, now: Duration, elapsed: i32) -> Vec<Packet> {
        let blank = Snapshot::default();
        let last = self.snapshots.back().unwrap_or(&blank);
        let still =
            Snapshot { server_time: last.server_time.saturating_add(elapsed), entities: Vec::new(), ..*last };
        self.send_snapshot(now, &still, &Baselines::default())
    }

    /// Sends a part of a download alone.
    pub fn send_download(&mut self, part: &DownloadReply) -> Vec<Packet> {
        let mut out = self.header();
        out.byte(server::DOWNLOAD);
        match *part {
            DownloadReply::Block { number, file_size, bytes } => {
                out.bits(number.cast_signed(), 16);
                if number == 0 {
                    out.int(file_size);
                }
                out.bits(bytes.len() as i32, 16);
                bytes.iter().for_each(|&byte| out.byte(byte));
            }
            DownloadReply::Refusal(reason) => {
                out.bits(0, 16);
                out.int(-1);
                out.text(text::truncate(reason, MAX_COMMAND_BYTES));
            }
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
        self.channel.scramble(&mut bytes, CLIENT_HEADER_BYTES, header.server_id ^ header.message, key_text);
        let is_on_this_map = (ids.loaded..=ids.current).contains(&header.server_id);
        let gamestate =
            self.gamestate.as_mut().filter(|sent| is_on_this_map && header.message >= sent.message);
        let key =
            gamestate.as_ref().map(|sent| user_commands::key(sent.checksum_feed, header.message, key_text));
        let body = Body::read(&bytes, self.received.sequence, key)?;
        if let Some(gamestate) = gamestate {
            gamestate.confirmed_for = Some(ids.loaded);
        }

        self.channel.incoming = sequence;
        self.outbox.acknowledge(header.command);
        if let Some(last) = body.commands.last() {
            self.received = last.clone();
        }
        if !body.user_commands.is_empty() {
            self.base = body.holds_snapshot.then_some(header.message);
            self.note_arrival(now, header.message);
        }
        let commands = body.commands.into_iter().map(|command| command.text).collect();
        Ok(Some(ClientMessage {
            server_id: header.server_id,
            standing,
            acknowledged: header.message,
            commands,
            user_commands: body.user_commands,
        }))
    }

    /// The mean time that recent snapshots took to be acknowledged, if any were.
    pub fn ping(&self) -> Option<Duration> {
        let trips = self.flights.iter().filter_map(|flight| flight.round_trip);
        trips.clone().sum::<Duration>().checked_div(trips.count() as u32)
    }

    fn note_arrival(&mut self, now: Duration, number: i32) {
        if let Some(flight) = self.flights.iter_mut().rfind(|flight| flight.number == number) {
            flight.round_trip.get_or_insert(now.saturating_sub(flight.sent_at));
        }
        let superseded = self.snapshots.iter().position(|snapshot| snapshot.number == number);
        self.snapshots.drain(..superseded.unwrap_or(0));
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

fn remember<T>(history: &mut VecDeque<T>, latest: T) {
    if history.len() == SNAPSHOT_HISTORY {
        history.pop_front();
    }
    history.push_back(latest);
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
    /// Reads a whole message, leaving out reliable commands up to number `seen`, and input that has no `key`.
    fn read(bytes: &[u8], mut seen: i32, key: Option<i32>) -> Result<Self, ProtocolError> {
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
                    let user_commands =
                        key.map_or(Ok(Vec::new()), |key| user_commands::read(&mut input, key))?;
                    return Ok(Self { commands, user_commands, holds_snapshot: opcode == client::MOVE });
                }
                client::END => return Ok(Self { commands, ..Self::default() }),
                other => return Err(ProtocolError::out_of_range("client opcode", other)),
            }
        }
    }
}
