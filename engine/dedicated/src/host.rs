//! A server with its console, driven by elapsed time.

use std::sync::Arc;

use harena_common::Common;
use harena_console::Command;
use harena_protocol::Address;
use harena_server::{Commons, Event, Server};
use harena_vm::{Lendable, Runtime};

use crate::drain::{self, Drain};
use crate::process::StartUp;
use crate::{NetSettings, process};

/// The client has a command of this name too, which adds the key bindings.
const WRITE_CONFIG: &str = "writeconfig";

/// How often what the disk has refused is offered again, in milliseconds.
const RETRY: i32 = 10_000;

/// A dedicated server. It reads no clock, so tests run it in simulated time.
pub struct Host {
    /// Its cvars, commands, files and console.
    pub common: Lendable<Common>,
    /// The server itself.
    pub server: Server,
    pub(crate) net_settings: NetSettings,
    drain: Option<Drain>,
    /// Whether changed settings are saved for the next start.
    keeps_settings: bool,
    /// Milliseconds since the disk was last offered what it had refused.
    since_retry: i32,
    pub(crate) start_up: StartUp,
}

impl Host {
    /// Runs the start-up configs. The command line's commands run in the first frame.
    pub fn new(mut common: Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        let server = Server::new(&mut common, runtime, seed);
        let net_settings = NetSettings::declare(&mut common);
        common.commands.declare(WRITE_CONFIG, "Save the settings in a config file");
        common.commands.declare(drain::COMMAND, drain::HELP);
        process::run_configs(&mut common, |_, _| false);
        let common = Lendable::new(common);
        Self {
            common,
            server,
            net_settings,
            drain: None,
            keeps_settings: true,
            start_up: StartUp::default(),
            since_retry: 0,
        }
    }

    /// Makes it one of a fleet's matches. The fleet's file says what its settings are, so none is saved, and
    /// which port it has, so no other will do.
    pub(crate) fn among(mut self, commons: Arc<Commons>) -> Self {
        self.server.share(commons);
        (self.keeps_settings, self.net_settings.is_exact) = (false, true);
        self
    }

    /// Runs the queued commands, and lets `elapsed` real milliseconds pass.
    pub fn frame(&mut self, elapsed: i32) {
        self.run_commands();
        let game_time = self.common.frame_time(elapsed);
        self.server.advance(&mut self.common, game_time);
        // The server has printed what went wrong, and there is no menu to return to.
        let mut has_new_map = false;
        while let Some(event) = self.server.poll_event() {
            has_new_map |= event == Event::MapLoaded;
            self.start_up.note(&event);
        }
        if let Some(drain) = &mut self.drain
            && (drain.is_over(&mut self.common, &mut self.server, elapsed) || has_new_map)
        {
            self.common.request_quit();
        }
        if self.common.is_time_to_save() {
            self.save_settings();
        }
        self.since_retry = self.since_retry.saturating_add(elapsed);
        if self.since_retry >= RETRY {
            self.save_again();
        }
    }

    /// Takes no new players, and quits when the others have finished, or after so many `seconds`.
    pub fn drain(&mut self, seconds: u32) {
        if seconds == 0 || self.server.census().players == 0 {
            self.common.request_quit();
        } else if !self.drain.as_ref().is_some_and(|drain| drain.ends_within(seconds)) {
            // A map that was loaded before now is the one to finish.
            while self.server.poll_event().is_some() {}
            self.drain = Some(Drain::begin(&mut self.common, &mut self.server, seconds));
        }
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.drain.is_some()
    }

    /// Runs `command` after those that are waiting, and does not wait for the next frame to do so.
    pub(crate) fn run_now(&mut self, command: Command) {
        self.common.buffer.append_command(command).unwrap_or_else(|error| self.common.warn(error));
        self.run_commands();
    }

    /// Takes a packet, and runs the command if it is from a remote operator.
    pub fn receive(&mut self, from: Address, packet: &[u8]) {
        self.server.receive(&mut self.common, from, packet);
        while let Some(command) = self.server.begin_rcon(&mut self.common) {
            self.execute(&command);
            self.server.end_rcon(&mut self.common);
        }
    }

    /// Makes one pass through the command buffer.
    pub fn run_commands(&mut self) {
        let mut pass = self.common.begin_pass();
        while let Some(command) = self.common.next_command(&mut pass) {
            self.execute(&command);
        }
    }

    /// Ends the match and saves the settings.
    pub fn shut_down(&mut self) {
        self.server.stop(&mut self.common, "The server quit.");
        self.save_again();
        self.save_settings();
    }

    fn save_settings(&mut self) {
        if self.keeps_settings
            && self.common.settings_changed()
            && let Err(error) = self.common.save_settings("")
        {
            self.common
                .warn(format_args!("the settings are not saved, but will be when the disk allows: {error}"));
        }
    }

    fn save_again(&mut self) {
        self.since_retry = 0;
        self.server.save_again(&mut self.common);
    }

    fn execute(&mut self, command: &Command) {
        if self.common.execute(command) {
            return;
        } else if command.args.name().eq_ignore_ascii_case(drain::COMMAND) {
            return match drain::seconds(command.args.get(1)) {
                Ok(seconds) => self.drain(seconds),
                Err(cause) => self.common.warn(format_args!("{}: {cause}", drain::COMMAND)),
            };
        }
        let Self { common, server, net_settings, .. } = self;
        let known = server.execute(common, command)
            || net_settings.execute(common, command)
            || write_config(common, command)
            || common.execute_cvar(command)
            || server.offer_to_game(common, command);
        if !known {
            common.report_unknown(command);
        }
    }
}

/// Runs `command` if it is [`WRITE_CONFIG`], and returns whether it is.
fn write_config(common: &mut Common, Command { args, .. }: &Command) -> bool {
    if !args.name().eq_ignore_ascii_case(WRITE_CONFIG) {
        return false;
    } else if args.len() != 2 {
        common.println(format_args!("usage: {WRITE_CONFIG} FILE"));
    } else if let Err(error) = common.write_config(args.get(1), "") {
        common.warn(error);
    }
    true
}
