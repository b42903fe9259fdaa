//! A server with its console, driven by elapsed time.

use std::sync::Arc;

use harena_common::Common;
use harena_console::Command;
use harena_protocol::Address;
use harena_server::Server;
use harena_vm::{Lendable, Runtime};

use crate::{NetSettings, process};

/// The client has a command of this name too, which adds the key bindings.
const WRITE_CONFIG: &str = "writeconfig";

/// A dedicated server. It reads no clock, so tests run it in simulated time.
pub struct Host {
    /// Its cvars, commands, files and console.
    pub common: Lendable<Common>,
    /// The server itself.
    pub server: Server,
    pub(crate) net_settings: NetSettings,
}

impl Host {
    /// Runs the start-up configs. The command line's commands run in the first frame.
    pub fn new(mut common: Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        let server = Server::new(&mut common, runtime, seed);
        let net_settings = NetSettings::declare(&mut common);
        common.commands.declare(WRITE_CONFIG, "Save the settings in a config file");
        process::run_configs(&mut common, |_, _| false);
        Self { common: Lendable::new(common), server, net_settings }
    }

    /// Runs the queued commands, and lets `elapsed` real milliseconds pass.
    pub fn frame(&mut self, elapsed: i32) {
        self.run_commands();
        let elapsed = self.common.frame_time(elapsed);
        self.server.advance(&mut self.common, elapsed);
        // The server has printed what went wrong, and there is no menu to return to.
        while self.server.poll_event().is_some() {}
        if self.common.is_time_to_save() {
            self.save_settings();
        }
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
        self.save_settings();
    }

    fn save_settings(&mut self) {
        if self.common.settings_changed()
            && let Err(error) = self.common.save_settings("")
        {
            self.common.warn(format_args!("the settings are not saved: {error}"));
        }
    }

    fn execute(&mut self, command: &Command) {
        let Self { common, server, net_settings } = self;
        let known = common.execute(command)
            || server.execute(common, command)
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
