//! One client, as the server knows it.

use std::collections::{BTreeSet, VecDeque};

use harena_formats::info::{Info, InfoError};
use harena_formats::text;
use harena_protocol::{Overflow, Packet, ServerEnd, UserCommand};

/// Adding or kicking 63 bots at once makes about 300 messages.
const MAX_BACKLOG: usize = 1024;

/// OSP overruns a buffer with a longer name.
const MAX_NAME: usize = 31;

/// Names the far end of an in-memory link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(pub u16);

/// Packets that wait to be sent.
pub(crate) type Outgoing = VecDeque<(Address, Packet)>;

/// A player or a bot.
pub(crate) struct Slot {
    pub userinfo: Info,
    /// A bot has none.
    pub link: Option<Link>,
    /// Why it is to be dropped, once the game can be told.
    pub leaving: Option<String>,
    /// Whether the game is being told so just now.
    pub is_departing: bool,
}

pub(crate) struct Link {
    pub address: Address,
    pub end: ServerEnd,
    pub stage: Stage,
    pub last_input: UserCommand,
    /// What waits for room among the 64 commands that the protocol lets go unacknowledged.
    backlog: VecDeque<Reliable>,
}

enum Reliable {
    Command(String),
    Configstring(usize, String),
}

pub(crate) enum Stage {
    /// It has not been sent this map's gamestate.
    Connected,
    /// It is loading the map. Holds the configstrings that have changed since its gamestate.
    Primed(BTreeSet<usize>),
    /// It is in the match.
    Active,
}

impl Slot {
    pub fn new(link: Option<Link>) -> Self {
        Self { userinfo: Info::default(), link, leaving: None, is_departing: false }
    }

    pub fn name(&self) -> String {
        text::strip_colors(self.userinfo.get("name").unwrap_or("unnamed"))
    }

    pub fn ping(&self) -> u16 {
        let round_trip = self.link.as_ref().and_then(|link| link.end.ping());
        round_trip.map_or(0, |time| time.as_millis().min(999) as u16)
    }

    pub fn is_active(&self) -> bool {
        self.link.as_ref().is_none_or(|link| matches!(link.stage, Stage::Active))
    }

    /// Takes a player's own settings. The `ip` key is the server's word, whatever the player claims.
    pub fn accept_userinfo(&mut self, mut userinfo: Info) -> Result<(), InfoError> {
        if let Some(name) = userinfo.get("name").map(|name| text::truncate(name, MAX_NAME).to_owned()) {
            userinfo.set("name", &name)?;
        }
        userinfo.set("ip", "localhost")?;
        userinfo.encode(Info::LIMIT)?;
        self.userinfo = userinfo;
        Ok(())
    }

    /// The first reason stands.
    pub fn dismiss(&mut self, reason: &str) {
        self.leaving.get_or_insert_with(|| reason.to_owned());
    }

    /// Queues a reliable command. A client that has no gamestate could make nothing of it.
    pub fn send_command(&mut self, command: &str) {
        if self.link.as_ref().is_some_and(|link| !matches!(link.stage, Stage::Connected)) {
            self.send(Reliable::Command(command.to_owned()));
        }
    }

    pub fn send_configstring(&mut self, index: usize, value: &str) {
        match self.link.as_mut().map(|link| &mut link.stage) {
            None | Some(Stage::Connected) => {}
            Some(Stage::Primed(changed)) => drop(changed.insert(index)),
            Some(Stage::Active) => self.send(Reliable::Configstring(index, value.to_owned())),
        }
    }

    /// Tells the client why it is dropped.
    pub fn say_goodbye(self, reason: &str, outgoing: &mut Outgoing) {
        if let Some(mut link) = self.link {
            link.end.queue_goodbye(&format!("disconnect {}", harena_console::quote(reason)));
            let packets = link.end.send_commands();
            link.post(packets, outgoing);
        }
    }

    fn send(&mut self, message: Reliable) {
        let Some(link) = &mut self.link else { return };
        if link.backlog.len() == MAX_BACKLOG {
            return self.dismiss("fell too far behind the server's commands");
        }
        link.backlog.push_back(message);
        link.work_off_backlog();
    }
}

impl Link {
    pub fn new(address: Address, end: ServerEnd) -> Self {
        Self {
            address,
            end,
            stage: Stage::Connected,
            last_input: UserCommand::default(),
            backlog: VecDeque::new(),
        }
    }

    /// Forgets the last map, whose gamestate the client has.
    pub fn leave_map(&mut self) {
        (self.stage, self.last_input) = (Stage::Connected, UserCommand::default());
        self.backlog.clear();
    }

    /// Moves messages into the protocol's window, as far as acknowledgements have made room.
    pub fn work_off_backlog(&mut self) {
        while let Some(message) = self.backlog.front() {
            let queued = match message {
                Reliable::Command(command) => self.end.queue_command(command),
                Reliable::Configstring(index, value) => self.end.queue_configstring(*index, value),
            };
            if queued == Err(Overflow::Full) {
                break;
            }
            self.backlog.pop_front();
        }
    }

    pub fn post(&self, packets: Vec<Packet>, outgoing: &mut Outgoing) {
        outgoing.extend(packets.into_iter().map(|packet| (self.address, packet)));
    }
}
