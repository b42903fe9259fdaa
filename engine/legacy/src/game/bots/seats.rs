//! A bot as a client: what it is sent, and what it sends.

use harena_botlib::Slip;
use harena_console::Args;
use harena_formats::text;
use harena_protocol::{MAX_CLIENTS, MAX_COMMAND_BYTES};
use wasmtime::Result;

use super::{Game, Tried};
use crate::game::{CLIENT_COMMAND, CLIENT_THINK, CLIENT_USERINFO_CHANGED};
use crate::layout::RawCommand;
use crate::module::Guest;
use crate::trap::Trap;

/// A call of the game on a bot's behalf. Old games expect it to have been made when their trap returns.
pub(in crate::game) enum Errand {
    Think(u8),
    Command(u8, Vec<String>),
    UserinfoChanged(u8),
}

impl Errand {
    pub fn run(self, guest: &mut Guest<'_, Game>) -> Result<i32> {
        let (call, client) = match self {
            Self::Think(client) => (CLIENT_THINK, client),
            Self::UserinfoChanged(client) => (CLIENT_USERINFO_CHANGED, client),
            Self::Command(client, words) => {
                guest.set_arguments(&words);
                (CLIENT_COMMAND, client)
            }
        };
        guest.enter(&[call, client.into()])
    }
}

impl Trap<'_, Game> {
    /// A client and a place in its snapshot. Answers with the entity there, or -1 past the end.
    pub(super) fn snapshot_entity(&mut self) -> Tried<i32> {
        let (client, place) = (seat(self.word(0))?, self.word(1));
        let Game { arrays, crew, .. } = &mut *self.world;
        if place == 0 || crew.sight.as_ref().is_none_or(|(seer, _)| *seer != client) {
            let on_offer =
                crew.on_offer.get_or_insert_with(|| arrays.linked(self.memory.unnoted()).collect());
            let player =
                arrays.player(&self.memory.unnoted(), client).filter(|_| self.host.is_seated(client));
            crew.sight = player.map(|player| (client, self.host.seen_by(player, on_offer)));
        }
        let seen = crew.sight.as_ref().and_then(|(_, seen)| seen.get(usize::try_from(place).ok()?));
        Ok(seen.map_or(-1, |&entity| entity.into()))
    }

    /// A client, and a buffer for the next command that it has been sent. Answers whether there was one.
    pub(super) fn bot_server_command(&mut self) -> Tried<bool> {
        let Some(command) = self.host.next_bot_command(seat(self.word(0))?) else { return Ok(false) };
        self.answer_string(1, &command)?;
        Ok(true)
    }

    pub(super) fn bot_user_command(&mut self) -> Tried {
        let (client, command) = (seat(self.word(0))?, self.memory.read::<RawCommand>(self.word(1))?);
        if self.offer_input(client, command.into())? {
            self.send_on(Errand::Think(client));
        }
        Ok(())
    }

    /// A client, and the rest of a command that starts with `verb`.
    pub(super) fn bot_command(&mut self, verb: &str) -> Tried {
        self.command_as(self.word(0), &format!("{verb}{}", self.string(1)?))
    }

    /// Takes `line` as if a client had sent it. One that is being dropped may still say goodbye.
    pub(super) fn command_as(&mut self, client: i32, line: &str) -> Tried {
        let (client, args) = (seat(client)?, Args::parse(text::truncate(line, MAX_COMMAND_BYTES)));
        match args.name() {
            _ if args.is_empty() || !self.host.is_seated(client) => {}
            "disconnect" => {
                self.host.drop_client(client, "disconnected")?;
                self.shared.unsettled = true;
            }
            "userinfo" => {
                self.host.set_userinfo(client, args.get(1))?.map_err(Slip)?;
                self.send_on(Errand::UserinfoChanged(client));
            }
            _ => {
                // Bots repeat what players have typed, and games put these words into votes and log lines.
                let words = args.words().iter().map(|word| word.replace(['\n', '\r', ';'], " "));
                self.send_on(Errand::Command(client, words.collect()));
            }
        }
        Ok(())
    }

    fn send_on(&mut self, errand: Errand) {
        (self.world.crew.errand, self.shared.unsettled) = (Some(errand), true);
    }
}

fn seat(client: i32) -> Result<u8, Slip> {
    let seat = u8::try_from(client).ok().filter(|&client| usize::from(client) < MAX_CLIENTS);
    seat.ok_or_else(|| Slip(format!("client {client} is out of range (there are {MAX_CLIENTS})")))
}
