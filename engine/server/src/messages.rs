//! What connected clients say: acknowledgements, reliable commands and input.

use std::collections::BTreeSet;

use harena_console::Args;
use harena_formats::info::Info;
use harena_protocol::{Gamestate, Standing, UserCommand, packet_qport};
use harena_vm::{Fault, GameCall};

use crate::running::{Match, Shared};
use crate::slot::{Address, Stage};

const CHAT: [&str; 3] = ["say", "say_team", "tell"];

impl Match {
    /// Takes a packet that claims to belong to a connection. Anyone can send junk, so it is only dropped.
    pub fn receive(&mut self, common: &mut Shared, from: Address, packet: &[u8]) -> Result<(), Fault> {
        let Some(client) = packet_qport(packet).and_then(|qport| self.client_at(from, qport)) else {
            return Ok(());
        };
        let Some(link) = self.level.link_mut(client) else { return Ok(()) };
        let message = match link.end.receive(self.clock, packet, self.ids) {
            Ok(Some(message)) => message,
            Ok(None) => return Ok(()),
            Err(error) => {
                common.debug(format!("a packet from client {client} is dropped: {error}"));
                return Ok(());
            }
        };
        link.work_off_backlog();
        // A client on the last map cannot be playing this one, so it need not wait to be shown behind.
        let is_new_here = matches!(link.stage, Stage::Connected);
        if is_new_here || message.standing == Standing::NeedsGamestate {
            self.send_gamestate(common, client);
        } else {
            for command in &message.commands {
                self.run_command(common, client, command)?;
            }
            self.run_input(common, client, &message.user_commands)?;
        }
        self.drop_leavers(common)
    }

    fn send_gamestate(&mut self, common: &mut Shared, client: u8) {
        self.level.share_cvars(common);
        let gamestate = Gamestate {
            configstrings: self.level.configstrings.clone(),
            baselines: self.baselines.clone(),
            client,
            checksum_feed: self.checksum_feed,
            command_sequence: 0,
        };
        let level = &mut *self.level;
        let Some(slot) = &mut level.slots[usize::from(client)] else { return };
        let Some(link) = &mut slot.link else { return };
        match link.end.send_gamestate(&gamestate) {
            Ok(packets) => {
                link.stage = Stage::Primed(BTreeSet::new());
                link.post(packets, &mut level.outgoing);
            }
            Err(error) => slot.dismiss(&format!("could not be sent the gamestate: {error}")),
        }
    }

    fn run_command(&mut self, common: &mut Shared, client: u8, line: &str) -> Result<(), Fault> {
        let args = Args::parse(line);
        let Some(slot) = self.level.slot_mut(client).filter(|slot| slot.leaving.is_none()) else {
            return Ok(());
        };
        match args.name() {
            "" => {}
            "disconnect" => slot.dismiss("disconnected"),
            "userinfo" => match slot.accept_userinfo(Info::parse(args.get(1))) {
                Ok(()) => drop(self.call(common, GameCall::ClientUserinfoChanged(client))?),
                Err(error) => slot.dismiss(&format!("sent settings that do not fit: {error}")),
            },
            _ => {
                // Games put these words into votes and log lines. Chat goes into neither as a command.
                let is_chat = CHAT.iter().any(|name| name.eq_ignore_ascii_case(args.name()));
                let is_unsafe = |character| matches!(character, '\n' | '\r') || character == ';' && !is_chat;
                let words: Vec<String> =
                    args.words().iter().map(|word| word.replace(is_unsafe, " ")).collect();
                self.call(common, GameCall::ClientCommand(client, &words))?;
            }
        }
        Ok(())
    }

    fn run_input(&mut self, common: &mut Shared, client: u8, input: &[UserCommand]) -> Result<(), Fault> {
        let (Some(first), Some(last)) = (input.first(), input.last()) else { return Ok(()) };
        if self.level.enter(client, *first) {
            self.call(common, GameCall::ClientBegin(client, *first))?;
        }
        let Some(link) = self.level.link_mut(client) else { return Ok(()) };
        // Clients repeat input against loss. Any that is later than the last belongs to before a restart.
        let mut fresh = Vec::new();
        for command in input.iter().filter(|command| command.server_time <= last.server_time) {
            if command.server_time > link.last_input.server_time {
                link.last_input = *command;
                fresh.push(*command);
            }
        }
        if !fresh.is_empty() {
            self.call(common, GameCall::ClientThink(client, &fresh))?;
        }
        Ok(())
    }
}
