//! A server with its console, driven by elapsed time.

use std::sync::Arc;

use harena_common::Common;
use harena_console::Command;
use harena_server::Server;
use harena_vm::{Lendable, Runtime};

use crate::process;

/// A dedicated server. It reads no clock, so tests run it in simulated time.
pub struct Host {
    /// Its cvars, commands, files and console.
    pub common: Lendable<Common>,
    /// The server itself.
    pub server: Server,
}

impl Host {
    /// Runs the start-up configs. The command line's commands run in the first frame.
    pub fn new(mut common: Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        let server = Server::new(&mut common, runtime, seed);
        process::run_configs(&mut common, |_, _| false);
        Self { common: Lendable::new(common), server }
    }

    /// Runs the queued commands, and lets `elapsed` real milliseconds pass.
    pub fn frame(&mut self, elapsed: i32) {
        self.run_commands();
        let elapsed = self.common.frame_time(elapsed);
        self.server.advance(&mut self.common, elapsed);
        // The server has printed what went wrong, and there is no menu to return to.
        while self.server.poll_event().is_some() {}
        self.save_settings();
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
        let Self { common, server } = self;
        let known = common.execute(command)
            || server.execute(common, command)
            || common.execute_cvar(command)
            || server.offer_to_game(common, command);
        if !known {
            process::unknown(common, command);
        }
    }
}
