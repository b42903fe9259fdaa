//! One client, as the server knows it.

use std::collections::VecDeque;

use harena_formats::info::{Info, InfoError};
use harena_formats::text;
use harena_protocol::{Address, ENGINE_KEY};

use crate::link::{Link, Reliable};

/// OSP overruns a buffer with a longer name.
const MAX_NAME: usize = 31;

/// A bot keeps so many commands for its game to read, and then loses the oldest.
const MAX_UNREAD: usize = 64;

/// Games know an admin by the first, so these stay as they were when the player connected.
const FIXED_KEYS: [&str; 2] = ["cl_guid", ENGINE_KEY];
/// These have served their purpose by the time that there is a slot, and give way when room is short.
const HANDSHAKE_KEYS: [&str; 3] = ["challenge", "qport", "protocol"];

/// A player or a bot.
pub(crate) struct Slot {
    pub userinfo: Info,
    /// A bot has none.
    pub link: Option<Link>,
    /// The commands that a bot has been sent. An old game reads its chat from them.
    pub unread: VecDeque<String>,
    /// Why it is to be dropped, once the game can be told.
    pub leaving: Option<String>,
    /// Whether the game is being told so just now.
    pub is_departing: bool,
    /// Whether it is a player of a saved game, who has yet to carry on. Such a host may have no link yet.
    pub resumes: bool,
}

impl Slot {
    pub fn bot() -> Self {
        Self {
            userinfo: Info::default(),
            link: None,
            unread: VecDeque::new(),
            leaving: None,
            is_departing: false,
            resumes: false,
        }
    }

    pub fn player(link: Link, userinfo: Info) -> Result<Self, InfoError> {
        Ok(Self { userinfo: vet(userinfo, link.address)?, link: Some(link), ..Self::bot() })
    }

    /// With its colour codes.
    pub fn full_name(&self) -> &str {
        self.userinfo.get("name").unwrap_or("unnamed")
    }

    pub fn name(&self) -> String {
        text::strip_colors(self.full_name())
    }

    pub fn ping(&self) -> u16 {
        let round_trip = self.link.as_ref().and_then(|link| link.end.ping());
        round_trip.map_or(0, |time| time.as_millis().min(999) as u16)
    }

    pub fn is_active(&self) -> bool {
        self.link.as_ref().is_none_or(Link::is_active)
    }

    pub fn is_bot(&self) -> bool {
        self.link.is_none()
    }

    /// Whether it is the player of this very process.
    pub fn is_local(&self) -> bool {
        self.link.as_ref().is_some_and(Link::is_local)
    }

    /// Whether it is that player, or is being kept for it.
    pub fn is_host(&self) -> bool {
        self.link.as_ref().map_or(self.resumes, Link::is_local)
    }

    /// Takes a player's new settings, or changes nothing.
    pub fn change_userinfo(&mut self, mut userinfo: Info) -> Result<(), InfoError> {
        let Some(link) = &self.link else { return Ok(()) };
        for key in FIXED_KEYS {
            userinfo.set(key, self.userinfo.get(key).unwrap_or_default())?;
        }
        self.userinfo = vet(userinfo, link.address)?;
        Ok(())
    }

    /// The first reason stands.
    pub fn dismiss(&mut self, reason: &str) {
        self.leaving.get_or_insert_with(|| reason.to_owned());
    }

    pub fn send_command(&mut self, command: &str) {
        if self.is_bot() {
            if self.unread.len() == MAX_UNREAD {
                self.unread.pop_front();
            }
            self.unread.push_back(command.to_owned());
        }
        self.send(|| Reliable::Command(command.to_owned()));
    }

    pub fn send_configstring(&mut self, index: usize, value: &str) {
        self.send(|| Reliable::Configstring(index, value.to_owned()));
    }

    fn send(&mut self, message: impl FnOnce() -> Reliable) {
        if self.link.as_mut().is_some_and(|link| !link.send(message())) {
            self.dismiss("fell too far behind the server's commands");
        }
    }
}

/// The command that writes `line` on a client's console. It is cut to fit.
pub(crate) fn print_command(line: &str) -> String {
    let quoted = harena_console::quote(text::truncate(line, harena_protocol::MAX_COMMAND_BYTES - 16));
    format!("print \"{}\n\"", quoted.trim_matches('"'))
}

/// A player's settings as a game may see them. The `ip` key is the server's word, whatever the player claims.
fn vet(mut userinfo: Info, address: Address) -> Result<Info, InfoError> {
    if let Some(name) = userinfo.get("name").map(|name| text::truncate(name, MAX_NAME).to_owned()) {
        userinfo.set("name", &name)?;
    }
    userinfo.set("ip", &address.ip().map_or_else(|| "localhost".to_owned(), |ip| ip.to_string()))?;
    if userinfo.encode(Info::LIMIT).is_err() {
        HANDSHAKE_KEYS.into_iter().for_each(|key| drop(userinfo.remove(key)));
    }
    userinfo.encode(Info::LIMIT).map(|_| userinfo)
}
