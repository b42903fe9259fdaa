//! A client's end of its connection to a server, or to a demo.

use std::collections::VecDeque;

use crate::bits::{Reader, Writer};
use crate::channel::{Channel, SEND_LIMIT, Side};
use crate::configstring_commands::Joiner;
use crate::demo::Record;
use crate::download::{Block, DownloadPart, Receiver};
use crate::opcode::{client, server};
use crate::reliable::{Command, Outbox};
use crate::server_end::SERVER_HEADER_BYTES;
use crate::{
    Baselines, Framing, Gamestate, MAX_MESSAGE_BYTES, MAX_USER_COMMANDS, Overflow, Packet, ProtocolError,
    SNAPSHOT_HISTORY, Snapshot, UserCommand, user_commands,
};

/// Bytes at the start of a client's message that are never scrambled.
pub const CLIENT_HEADER_BYTES: usize = 12;

/// Room for a full list of user commands, at 24 bytes each, and the opcodes around them.
const USER_COMMAND_BYTES: usize = 1024;

/// A client's end of its connection to a server, or to a demo.
#[derive(Debug)]
pub struct ClientEnd {
    channel: Channel,
    outbox: Outbox,
    /// The last command taken from the server.
    received: Command,
    joiner: Joiner,
    /// From the last gamestate. Until there is one, snapshots mean nothing.
    baselines: Option<Baselines>,
    checksum_feed: i32,
    /// The latest snapshots since that gamestate, oldest first.
    snapshots: VecDeque<Snapshot>,
    download: Option<Receiver>,
    /// The last message from the server, unscrambled.
    last_message: Vec<u8>,
    /// Whether that message had a snapshot that builds on no other.
    has_full_snapshot: bool,
    wants_full_snapshot: bool,
}

/// Something that the server said.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "most events are snapshots, the largest kind")]
pub enum ServerEvent {
    /// A map begins, and everything before is void.
    Gamestate(Gamestate),
    /// A reliable command, given once and in order.
    ///
    /// A long configstring comes as one `cs` command, numbered as its last piece. The numbers of the
    /// other pieces are skipped.
    Command {
        /// Its number.
        sequence: i32,
        /// The command line.
        text: String,
    },
    /// A snapshot, complete.
    Snapshot(Snapshot),
    /// More of the file that [`ClientEnd::request_download`] asked for.
    Download(DownloadPart),
}

/// A server's message, read but not yet acted on.
#[derive(Default)]
struct Message {
    commands: Vec<Command>,
    gamestate: Option<Gamestate>,
    snapshot: Option<Snapshot>,
    is_delta: bool,
    blocks: Vec<Block>,
}

impl ClientEnd {
    /// The end of a connection that was made with this qport and challenge.
    pub fn new(framing: Framing, qport: u16, challenge: i32) -> Self {
        Self {
            channel: Channel::new(Side::Client, framing, qport, challenge),
            outbox: Outbox::default(),
            received: Command::default(),
            joiner: Joiner::default(),
            baselines: None,
            checksum_feed: 0,
            snapshots: VecDeque::new(),
            download: None,
            last_message: Vec::new(),
            has_full_snapshot: false,
            wants_full_snapshot: false,
        }
    }

    /// An end with no server, to be given a demo through [`ClientEnd::receive_message`].
    pub fn for_demo() -> Self {
        Self::new(Framing::Scrambled, 0, 0)
    }

    /// Queues a reliable command, to go with every message until it is acknowledged.
    pub fn queue_command(&mut self, command: &str) -> Result<(), Overflow> {
        self.outbox.queue(&[command])
    }

    /// Queues the connection's last command, for which there is room even after [`Overflow::Full`].
    pub fn queue_goodbye(&mut self, command: &str) {
        self.outbox.queue_goodbye(command);
    }

    /// Asks for `file`, in place of any earlier one. Its blocks are acknowledged as they come.
    pub fn request_download(&mut self, file: &str) -> Result<(), Overflow> {
        self.queue_command(&format!("download {file}"))?;
        self.download = Some(Receiver { request: self.outbox.latest().sequence, next: 0 });
        Ok(())
    }

    /// Gives up the download, if there is one.
    pub fn stop_download(&mut self) {
        if self.download.take().is_some() {
            // With no room to say so, the server stops when its window is full.
            self.queue_command("stopdl").ok();
        }
    }

    /// Asks for snapshots that build on no other, from which a demo can start, or for deltas again.
    pub fn want_full_snapshots(&mut self, wanted: bool) {
        self.wants_full_snapshot = wanted;
    }

    /// The last message that [`ClientEnd::receive`] took, as a demo holds it.
    pub fn last_message(&self) -> Record<'_> {
        Record { sequence: self.channel.incoming, message: &self.last_message }
    }

    /// If a demo can start with the last message, the gamestate to put before it, less its configstrings.
    pub fn demo_start(&self) -> Option<Gamestate> {
        Some(Gamestate {
            baselines: self.baselines.as_ref().filter(|_| self.has_full_snapshot)?.clone(),
            checksum_feed: self.checksum_feed,
            command_sequence: self.received.sequence,
            ..Gamestate::default()
        })
    }

    /// How many reliable commands the server has yet to acknowledge.
    pub fn pending_commands(&self) -> usize {
        self.outbox.pending()
    }

    /// The sequence number of the last message from the server.
    pub fn message_sequence(&self) -> i32 {
        self.channel.incoming
    }

    /// Sends acknowledgements, pending commands and the last [`MAX_USER_COMMANDS`] of `input`.
    ///
    /// `server_id` is [`Configstrings::server_id`](crate::Configstrings::server_id), or 0 before the
    /// first gamestate. A server sends that gamestate only once it has heard from the client.
    pub fn send(&mut self, server_id: i32, input: &[UserCommand]) -> Vec<Packet> {
        let message = self.channel.incoming;
        let mut out = Writer::default();
        out.int(server_id);
        out.int(message);
        out.int(self.received.sequence);
        self.outbox.write(&mut out, client::COMMAND, SEND_LIMIT - USER_COMMAND_BYTES);
        if !input.is_empty() {
            let holds_snapshot = !self.wants_full_snapshot
                && self.snapshots.back().is_some_and(|latest| latest.number == message);
            out.byte(if holds_snapshot { client::MOVE } else { client::MOVE_WITHOUT_BASE });
            let key = user_commands::key(self.checksum_feed, message, &self.received.text);
            user_commands::write(&mut out, key, &input[input.len().saturating_sub(MAX_USER_COMMANDS)..]);
        }
        out.byte(client::END);
        let mut bytes = out.finish();
        self.channel.scramble(&mut bytes, CLIENT_HEADER_BYTES, server_id ^ message, &self.received.text);
        self.channel.send(&bytes)
    }

    /// Takes a packet from the server. One that is late, foreign or only part of a message says nothing.
    ///
    /// A delta from a snapshot that we lack is skipped, and the next `send` asks for a full one.
    pub fn receive(&mut self, packet: &[u8]) -> Result<Vec<ServerEvent>, ProtocolError> {
        let Some((sequence, mut bytes)) = self.channel.receive(packet)? else { return Ok(Vec::new()) };
        let acknowledged = Reader::new(&bytes).int()?;
        self.channel.scramble(&mut bytes, SERVER_HEADER_BYTES, sequence, self.outbox.text(acknowledged)?);
        let message = self.read(sequence, &bytes)?;
        self.outbox.acknowledge(acknowledged);
        self.last_message = bytes;
        Ok(self.take(sequence, message))
    }

    /// Takes a whole message without framing, as a demo holds them.
    pub fn receive_message(
        &mut self,
        sequence: i32,
        bytes: &[u8],
    ) -> Result<Vec<ServerEvent>, ProtocolError> {
        let message = self.read(sequence, bytes)?;
        Ok(self.take(sequence, message))
    }

    fn take(&mut self, sequence: i32, message: Message) -> Vec<ServerEvent> {
        let Message { commands, gamestate, snapshot, is_delta, blocks } = message;
        self.channel.incoming = sequence;
        self.has_full_snapshot = snapshot.is_some() && !is_delta;
        let mut events: Vec<_> =
            commands.into_iter().filter_map(|command| self.take_command(command)).collect();
        if let Some(gamestate) = gamestate {
            self.received.sequence = gamestate.command_sequence;
            self.joiner = Joiner::default();
            self.baselines = Some(gamestate.baselines.clone());
            self.checksum_feed = gamestate.checksum_feed;
            self.snapshots.clear();
            events.push(ServerEvent::Gamestate(gamestate));
        }
        if let Some(mut snapshot) = snapshot {
            snapshot.command_sequence = self.received.sequence;
            if self.snapshots.len() == SNAPSHOT_HISTORY {
                self.snapshots.pop_front();
            }
            self.snapshots.push_back(snapshot.clone());
            events.push(ServerEvent::Snapshot(snapshot));
        }
        events.extend(blocks.into_iter().flat_map(|block| self.take_block(block)).map(ServerEvent::Download));
        events
    }

    fn take_block(&mut self, block: Block) -> Vec<DownloadPart> {
        let Some(Receiver { request, next }) = self.download else { return Vec::new() };
        match block {
            Block::Refusal(reason) => {
                self.stop_download();
                vec![DownloadPart::Refused(reason)]
            }
            // A block that cannot be acknowledged counts as lost, and comes again.
            Block::Data { number, .. }
                if number != next as u16 || self.queue_command(&format!("nextdl {next}")).is_err() =>
            {
                Vec::new()
            }
            Block::Data { file_size, bytes, .. } => {
                self.download = (!bytes.is_empty()).then(|| Receiver { request, next: next.wrapping_add(1) });
                let content = if bytes.is_empty() { DownloadPart::End } else { DownloadPart::Bytes(bytes) };
                file_size.map(DownloadPart::Size).into_iter().chain([content]).collect()
            }
        }
    }

    fn take_command(&mut self, command: Command) -> Option<ServerEvent> {
        if command.sequence <= self.received.sequence {
            return None;
        }
        self.received = command.clone();
        Some(ServerEvent::Command { sequence: command.sequence, text: self.joiner.push(command.text)? })
    }

    fn read(&self, sequence: i32, bytes: &[u8]) -> Result<Message, ProtocolError> {
        if bytes.len() > MAX_MESSAGE_BYTES {
            return Err(ProtocolError::TooLong(bytes.len()));
        }
        let mut input = Reader::new(bytes);
        let acknowledged = input.int()?;
        let mut message = Message::default();
        // A few bits of delta can stand for a whole world, so a message may hold only one.
        let mut has_world = false;
        loop {
            match input.byte()? {
                server::END | server::SPEEX_VOICE | server::OPUS_VOICE => return Ok(message),
                server::PADDING => {}
                server::COMMAND => message.commands.push(Command::read(&mut input)?),
                server::GAMESTATE | server::SNAPSHOT if std::mem::replace(&mut has_world, true) => {
                    return Err(ProtocolError::Malformed("more than one gamestate or snapshot"));
                }
                server::GAMESTATE => message.gamestate = Some(Gamestate::read(&mut input)?),
                server::SNAPSHOT => self.read_snapshot(&mut input, sequence, &mut message)?,
                server::DOWNLOAD => match self.download.filter(|download| acknowledged >= download.request) {
                    Some(download) => message.blocks.push(download.read(&mut input)?),
                    // Only the receiver can tell how long a block is, but nothing else follows one.
                    None => return Ok(message),
                },
                other => return Err(ProtocolError::out_of_range("server opcode", other)),
            }
        }
    }

    fn read_snapshot(
        &self,
        input: &mut Reader,
        sequence: i32,
        message: &mut Message,
    ) -> Result<(), ProtocolError> {
        let find = |number| {
            message.is_delta = true;
            self.snapshots.iter().rfind(|old| old.number == number)
        };
        let none = Baselines::default();
        let snapshot = Snapshot::read(input, sequence, find, self.baselines.as_ref().unwrap_or(&none))?;
        message.snapshot = snapshot.filter(|_| self.baselines.is_some());
        Ok(())
    }
}
