//! What connected clients say: acknowledgements, reliable commands and input.

use std::time::Duration;

use harena_console::{Args, leading_int};
use harena_formats::info::Info;
use harena_protocol::{Address, ClientMessage, Gamestate, Standing};
use harena_vm::{Fault, GameCall};

use crate::bucket::Quota;
use crate::link::{Link, Stage};
use crate::running::{Match, Shared};
use crate::settings::seconds;
use crate::slot::print_command;
use crate::wire::Wire;

const CHAT: [&str; 3] = ["say", "say_team", "tell"];

/// Under `sv_floodProtect`. The burst is for key bindings that send several commands at once.
const COMMANDS: Quota = Quota::new(10, 1000);
const USERINFO_CHANGES: Quota = Quota::new(5, 1000);
/// For each map. A client can ask for one with each small packet; one that asks faster only waits.
const GAMESTATES: Quota = Quota::new(16, 500);
/// How often a client's doings are remarked on, to it or in the log.
pub(crate) const NOTICES: Quota = Quota::new(5, 5000);

/// A client speaks as soon as it has a slot. One that does not is not kept for all of `sv_timeout`.
const FIRST_WORD_WITHIN: Duration = Duration::from_secs(15);

const UNPURE: &str = "has other paks than this pure server; cl_allowDownload 1 may fetch the right ones";

impl Match {
    /// Takes a packet that claims to belong to a connection. Anyone can send junk, so it is only dropped.
    pub fn receive(
        &mut self,
        common: &mut Shared,
        wire: &mut Wire,
        (from, qport): (Address, u16),
        packet: &[u8],
    ) -> Result<(), Fault> {
        let Some(client) = self.level.client_at(from, qport) else { return Ok(()) };
        let Some(link) = self.level.link_mut(client) else { return Ok(()) };
        let message = match link.receive(wire.now, from, packet, self.ids) {
            Ok(Some(message)) => message,
            Ok(None) => return Ok(()),
            Err(error) => {
                common.debug(format_args!("a packet from client {client} is dropped: {error}"));
                return Ok(());
            }
        };
        for command in &message.commands {
            self.run_command(common, wire.now, client, &Args::parse(command))?;
        }
        if let Some(link) = self.level.link_mut(client) {
            link.download.iter_mut().for_each(|download| download.note_acknowledged(message.acknowledged));
            if self.game.is_gone() || link.is_fetching {
                // It keeps the gamestate that it has.
            } else if needs_gamestate(link, &message) {
                if link.is_local() || link.gamestate_use.take(wire.now, GAMESTATES) {
                    self.send_gamestate(common, wire, client);
                }
            } else if link.is_verified || link.is_local() || !self.paks.is_pure() {
                self.run_input(common, client, &message)?;
            }
        }
        self.drop_leavers(common)
    }

    /// Drops those who have fallen silent, and takes the settings that had to wait.
    pub fn tend_clients(&mut self, common: &mut Shared, now: Duration) -> Result<(), Fault> {
        let timeout = seconds(&common.cvars[self.settings.timeout]);
        for client in 0..self.level.slots.len() as u8 {
            let Some(link) = self.level.link_mut(client).filter(|link| !link.is_local()) else { continue };
            let deadline = link.heard_at.map_or(link.connected_at + FIRST_WORD_WITHIN, |at| at + timeout);
            if now > deadline {
                self.level.dismiss(client, "timed out");
            } else if let Some(userinfo) = link.deferred_userinfo.take() {
                self.change_userinfo(common, now, client, userinfo)?;
            }
        }
        self.drop_leavers(common)
    }

    fn send_gamestate(&mut self, common: &mut Shared, wire: &mut Wire, client: u8) {
        self.level.share_cvars(common);
        let gamestate = Gamestate {
            configstrings: self.level.configstrings.clone(),
            baselines: self.baselines.clone(),
            client,
            checksum_feed: self.checksum_feed,
            command_sequence: 0,
        };
        let rates = self.rates(common);
        let Some(slot) = self.level.slot_mut(client) else { return };
        rates.apply(slot);
        if let Some(Err(error)) = slot.link.as_mut().map(|link| link.send_gamestate(wire, &gamestate)) {
            slot.dismiss(&format!("could not be sent the gamestate: {error}"));
        }
    }

    fn run_command(
        &mut self,
        common: &mut Shared,
        now: Duration,
        client: u8,
        args: &Args,
    ) -> Result<(), Fault> {
        let Some(link) = self.level.link_mut(client) else { return Ok(()) };
        match args.name() {
            "" | "voip" => {}
            "disconnect" => {
                link.has_left = true;
                self.level.dismiss(client, "disconnected");
            }
            "userinfo" => self.change_userinfo(common, now, client, Info::parse(args.get(1)))?,
            // A proof for an earlier map may have crossed this one's gamestate.
            "cp" if link.is_local() || leading_int(args.get(1)) < self.ids.loaded => {}
            "cp" if self.paks.accepts(args.words().get(2..).unwrap_or_default()) => link.is_verified = true,
            "cp" => self.level.dismiss(client, UNPURE),
            "vdr" => link.is_verified = false,
            "download" | "nextdl" | "stopdl" | "donedl" => {
                self.run_download_command(common, now, client, args)
            }
            // It was meant for the last map, and old mods expect none this early.
            _ if matches!(link.stage, Stage::Connected) => {}
            _ => self.pass_to_game(common, now, client, args)?,
        }
        Ok(())
    }

    fn pass_to_game(
        &mut self,
        common: &mut Shared,
        now: Duration,
        client: u8,
        args: &Args,
    ) -> Result<(), Fault> {
        let is_guarded = common.cvars[self.settings.flood_protect].bool();
        let Some(link) = self.level.link_mut(client) else { return Ok(()) };
        if is_guarded && !link.is_local() && !link.command_use.take(now, COMMANDS) {
            if link.notice_use.take(now, NOTICES) {
                link.notify(&print_command("Flood protection: that command was ignored."));
            }
            return Ok(());
        }
        // Games put these words into votes and log lines. Chat goes into neither as a command.
        let is_chat = CHAT.iter().any(|name| name.eq_ignore_ascii_case(args.name()));
        let is_unsafe = |character| matches!(character, '\n' | '\r') || character == ';' && !is_chat;
        let words: Vec<String> = args.words().iter().map(|word| word.replace(is_unsafe, " ")).collect();
        self.call(common, GameCall::ClientCommand(client, &words)).map(drop)
    }

    /// Each change is sent on to every client, so those that come too fast wait, and the latest wins.
    fn change_userinfo(
        &mut self,
        common: &mut Shared,
        now: Duration,
        client: u8,
        mut userinfo: Info,
    ) -> Result<(), Fault> {
        self.take_private_password(common, &mut userinfo);
        let is_guarded = common.cvars[self.settings.flood_protect].bool();
        let Some(slot) = self.level.slot_mut(client) else { return Ok(()) };
        let Some(link) = &mut slot.link else { return Ok(()) };
        link.deferred_userinfo = None;
        if is_guarded && !link.is_local() && !link.userinfo_use.take(now, USERINFO_CHANGES) {
            link.deferred_userinfo = Some(userinfo);
        } else if let Err(error) = slot.change_userinfo(userinfo) {
            slot.send_command(&print_command(&format!("Your settings stay as they were: {error}.")));
        } else {
            self.call(common, GameCall::ClientUserinfoChanged(client))?;
        }
        Ok(())
    }

    fn run_input(&mut self, common: &mut Shared, client: u8, message: &ClientMessage) -> Result<(), Fault> {
        let input = &message.user_commands;
        let (Some(first), Some(last)) = (input.first(), input.last()) else { return Ok(()) };
        // One that was loading during a restart enters too, since only then can it learn the new server id.
        if self.level.enter(client, *first) {
            self.bring_in(common, client, *first)?;
        }
        let is_current = message.standing == Standing::Current;
        let Some(link) = self.level.link_mut(client).filter(|_| is_current) else { return Ok(()) };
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

/// A gamestate makes a player enter the game anew, so one who is in it cannot ask for another.
fn needs_gamestate(link: &Link, message: &ClientMessage) -> bool {
    match link.stage {
        Stage::Connected => true,
        Stage::Primed { .. } => message.standing == Standing::NeedsGamestate && !link.awaits_gamestate(),
        Stage::Active => false,
    }
}
