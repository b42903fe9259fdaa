//! A client and a local server, joined by an in-memory link and driven by elapsed time.

use std::sync::Arc;

use harena_client::{Client, Devices, Startup, Video};
use harena_common::Common;
use harena_console::Command;
use harena_dedicated::process;
use harena_renderer::RenderError;
use harena_server::{Address, Server};
use harena_sound::Sound;
use harena_vm::{Lendable, Runtime};

const PLAYER: Address = Address(0);

/// An engine that has run its start-up configs, and so knows what window it wants.
pub struct Launcher {
    common: Common,
    server: Server,
    client: Startup,
    runtime: Arc<Runtime>,
    seed: u64,
}

/// The whole game but for its window. It reads no clock, so tests run it in simulated time. Dropping it
/// ends the match and saves the settings.
pub struct Engine {
    /// Its cvars, commands, files and console.
    pub common: Lendable<Common>,
    /// The local server.
    pub server: Server,
    /// The client.
    pub client: Client,
    video_restarted: bool,
}

impl Launcher {
    /// Runs the start-up configs. All randomness follows from `seed`.
    pub fn new(mut common: Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        let server = Server::new(&mut common, runtime.clone(), seed);
        let mut client = Startup::new(&mut common);
        process::run_configs(&mut common, |common, command| client.execute(common, command));
        Self { common, server, client, runtime, seed }
    }

    /// The window that the player wants.
    pub fn video(&self) -> Video {
        self.client.video(&self.common)
    }

    /// The system's speakers. Without any, it says so and gives silence.
    pub fn open_sound(&mut self) -> Sound {
        Sound::open().unwrap_or_else(|error| {
            self.common.println(format_args!("Playing without sound: {error}"));
            Sound::silent()
        })
    }

    /// Starts the client. The command line's commands run in the first frame.
    pub fn finish(mut self, devices: Devices) -> Result<Engine, RenderError> {
        let client = self.client.finish(&mut self.common, self.runtime, devices, self.seed)?;
        Ok(Engine { common: Lendable::new(self.common), server: self.server, client, video_restarted: false })
    }
}

impl Engine {
    /// Runs one frame, which took `elapsed` real milliseconds. Fails if the graphics device does.
    pub fn frame(&mut self, elapsed: i32) -> Result<(), RenderError> {
        // Scripts count on two passes a frame, with the server's turn between them.
        self.run_commands();
        let elapsed = self.common.frame_time(elapsed);
        self.server.advance(&mut self.common, elapsed);
        self.exchange();
        self.run_commands();
        self.client.frame(&mut self.common, elapsed)?;
        self.exchange();
        self.client.save_settings(&mut self.common);
        Ok(())
    }

    /// Whether `vid_restart` has run since this was last asked.
    pub fn take_video_restart(&mut self) -> bool {
        std::mem::take(&mut self.video_restarted)
    }

    fn run_commands(&mut self) {
        let mut pass = self.common.begin_pass();
        while let Some(command) = self.common.next_command(&mut pass) {
            self.execute(&command);
            // The next command finds a new map joined, and a match that was left ended.
            self.exchange();
        }
    }

    fn execute(&mut self, command: &Command) {
        let Self { common, server, client, .. } = self;
        let known = common.execute(command)
            || server.execute(common, command)
            || client.execute(common, command)
            || common.execute_cvar(command)
            || client.offer_to_cgame(common, command)
            || server.offer_to_game(common, command)
            || client.offer_to_ui_or_server(common, command);
        if !known {
            process::unknown(common, command);
        }
    }

    /// Carries packets and events between the two sides until neither has more to say.
    fn exchange(&mut self) {
        let Self { common, server, client, .. } = self;
        loop {
            if let Some((_, packet)) = server.poll_packet() {
                client.receive(common, &packet);
            } else if let Some(packet) = client.poll_packet() {
                server.receive(common, PLAYER, &packet);
            } else if let Some(event) = server.poll_event() {
                // These come first: a client that has left one match may be about to join the next.
                match event {
                    harena_server::Event::MapLoaded => client.join(common),
                    harena_server::Event::Failed(message) => client.leave(common, Some(message)),
                }
            } else if let Some(event) = client.poll_event() {
                match event {
                    harena_client::Event::Left => server.stop(common, "The host left."),
                    harena_client::Event::VideoRestarted => self.video_restarted = true,
                }
            } else {
                return;
            }
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        // A panic inside a syscall leaves the state lent, and nothing can be saved without it.
        if !std::thread::panicking() {
            self.client.shut_down(&mut self.common);
            self.exchange();
            self.server.stop(&mut self.common, "The host quit.");
            self.client.save_settings(&mut self.common);
        }
    }
}
