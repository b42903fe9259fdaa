//! One client, as the server knows it.

use std::collections::BTreeSet;

use harena_formats::info::{Info, InfoError};
use harena_formats::text;
use harena_protocol::{Overflow, Packet, ServerEnd, UserCommand};

/// OSP overruns a buffer with a longer name.
const MAX_NAME: usize = 31;

/// Names the far end of an in-memory link.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(pub u16);

/// Packets that wait to be sent.
pub(crate) type Outgoing = std::collections::VecDeque<(Address, Packet)>;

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
        if let Some(link) = self.link.as_mut().filter(|link| !matches!(link.stage, Stage::Connected)) {
            let queued = link.end.queue_command(command);
            self.check(queued);
        }
    }

    pub fn send_configstring(&mut self, index: usize, value: &str) {
        let Some(link) = &mut self.link else { return };
        match &mut link.stage {
            Stage::Connected => {}
            Stage::Primed(changed) => drop(changed.insert(index)),
            Stage::Active => {
                let queued = link.end.queue_configstring(index, value);
                self.check(queued);
            }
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

    fn check(&mut self, queued: Result<(), Overflow>) {
        if queued == Err(Overflow::Full) {
            self.dismiss("fell too far behind the server's commands");
        }
    }
}

impl Link {
    pub fn post(&self, packets: Vec<Packet>, outgoing: &mut Outgoing) {
        outgoing.extend(packets.into_iter().map(|packet| (self.address, packet)));
    }
}
