//! A client and a local server, joined by an in-memory link and driven by packets and elapsed time.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::net::SocketAddr;
use std::sync::Arc;

use harena_client::{Client, Desktop, Devices, Startup, Video};
use harena_common::{Common, MAP_COMMANDS};
use harena_console::{Command, Rights};
use harena_dedicated::NetSettings;
use harena_dedicated::process::{self, StartUp};
use harena_protocol::{Address, Packet};
use harena_renderer::RenderError;
use harena_server::Server;
use harena_vm::host::Phase;
use harena_vm::{Lendable, Runtime};

use crate::GameData;

/// The `g_gametype` that admits nobody else.
const SINGLE_PLAYER: i32 = 2;
/// With this many packets untaken, more are lost.
const MAX_OUTGOING: usize = 16_384;

/// An engine that has run its start-up configs, and so knows what window it wants.
pub struct Launcher {
    common: Common,
    server: Server,
    client: Startup,
    net_settings: NetSettings,
    /// What fetches or chooses other game data.
    pub game_data: GameData,
    is_port_given: bool,
    runtime: Arc<Runtime>,
    seed: u64,
}

/// The whole game but for its window and sockets. It reads no clock, so tests run it in simulated time.
/// Dropping it ends the match and saves the settings.
pub struct Engine {
    /// Its cvars, commands, files and console.
    pub common: Lendable<Common>,
    /// The local server.
    pub server: Server,
    /// The client.
    pub client: Client,
    pub(crate) net_settings: NetSettings,
    /// What fetches or chooses other game data.
    pub game_data: GameData,
    /// If the engine has quit in order to change its game data, the command line to start the next one with.
    pub restart: Option<Vec<OsString>>,
    start_up: StartUp,
    is_port_given: bool,
    incoming: Vec<(SocketAddr, Packet)>,
    outgoing: VecDeque<(SocketAddr, Packet)>,
}

impl Launcher {
    /// Runs the start-up configs. All randomness follows from `seed`.
    pub fn new(mut common: Common, runtime: Arc<Runtime>, seed: u64) -> Self {
        let server = Server::new(&mut common, runtime.clone(), seed);
        let mut client = Startup::new(&mut common);
        let mut is_port_given = common.cvars.find("net_port", Rights::Operator).is_some();
        let net_settings = NetSettings::declare(&mut common);
        let game_data = GameData::declare(&mut common);
        process::run_configs(&mut common, |common, command| client.execute(common, command));
        is_port_given |=
            common.cvars.get("net_port", Rights::Operator).is_some_and(|it| it.text() != it.default_text());
        Self { common, server, client, net_settings, game_data, is_port_given, runtime, seed }
    }

    /// The window that the player wants on `desktop`.
    pub fn video(&self, desktop: &Desktop) -> Video {
        self.client.video(&self.common, desktop)
    }

    /// Asks for a window that works everywhere, after a `failure`. Says whether that is worth another try.
    pub fn make_video_safe(&mut self, failure: &dyn std::fmt::Display) -> bool {
        self.client.make_video_safe(&mut self.common, failure)
    }

    /// Starts the client. The command line's commands run in the first frame.
    pub fn finish(mut self, devices: Devices) -> Result<Engine, RenderError> {
        let client = self.client.finish(&mut self.common, self.runtime, devices, self.seed)?;
        Ok(Engine {
            common: Lendable::new(self.common),
            server: self.server,
            client,
            net_settings: self.net_settings,
            game_data: self.game_data,
            restart: None,
            start_up: StartUp::default(),
            is_port_given: self.is_port_given,
            incoming: Vec::new(),
            outgoing: VecDeque::new(),
        })
    }
}

impl Engine {
    /// Runs one frame, which took `elapsed` real milliseconds. Fails if the graphics device is gone for good.
    pub fn frame(&mut self, elapsed: i32) -> Result<(), RenderError> {
        self.client.pass_real_time(elapsed);
        self.take_packets();
        // Scripts count on two passes a frame, with the server's turn between them.
        self.run_commands();
        let elapsed = self.common.frame_time(elapsed);
        self.server.advance(&mut self.common, elapsed);
        self.server.send_waiting(&mut self.common);
        self.exchange();
        self.run_commands();
        self.client.frame(&mut self.common, elapsed)?;
        self.exchange();
        self.tend_game_data();
        if self.common.is_time_to_save() {
            self.client.save_settings(&mut self.common);
        }
        Ok(())
    }

    /// Takes a packet from another machine, for the next frame.
    pub fn receive(&mut self, from: SocketAddr, packet: Packet) {
        self.incoming.push((from, packet));
    }

    /// The next packet for another machine.
    pub fn poll_packet(&mut self) -> Option<(SocketAddr, Packet)> {
        self.outgoing.pop_front()
    }

    /// Whether there must be a socket even with nothing to send: others may join, or a port has been asked for.
    pub fn is_listening(&self) -> bool {
        let number = |name| self.common.cvars.get(name, Rights::Operator).map_or(0, |cvar| cvar.int());
        self.is_port_given
            || self.server.is_running() && number("net_guests") != 0 && number("g_gametype") != SINGLE_PLAYER
    }

    /// Ends the match and saves the settings. The goodbyes are left for [`Self::poll_packet`].
    pub fn shut_down(&mut self) {
        self.client.shut_down(&mut self.common);
        self.exchange();
        self.server.stop(&mut self.common, "The host quit.");
        self.exchange();
        self.client.save_settings(&mut self.common);
    }

    /// Fails once, after the frame that ends start-up, if its last `map`, `connect` or `demo` has failed.
    pub(crate) fn check_start_up(&mut self) -> anyhow::Result<()> {
        if self.client.is_on_its_way() { Ok(()) } else { self.start_up.check(&self.common) }
    }

    fn tend_game_data(&mut self) {
        if self.client.phase() == Phase::Playing {
            self.game_data.offer(&mut self.common);
        }
        let is_in_match = self.client.phase() != Phase::Disconnected || self.server.is_running();
        if !self.common.quit_requested() {
            self.restart = self.game_data.tend(&mut self.common, is_in_match);
            if self.restart.is_some() {
                self.common.request_quit();
            }
        }
    }

    /// The two sides share a socket, and each ignores what is for the other.
    fn take_packets(&mut self) {
        for (from, packet) in std::mem::take(&mut self.incoming) {
            self.client.receive(&mut self.common, from.into(), &packet);
            self.server.receive(&mut self.common, from.into(), &packet);
            while let Some(command) = self.server.begin_rcon(&mut self.common) {
                self.execute(&command);
                self.server.end_rcon(&mut self.common);
            }
        }
        self.exchange();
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
        let Self { common, server, client, net_settings, game_data, .. } = self;
        if common.execute(command) {
            return;
        }
        let is_named = |name: &&str| name.eq_ignore_ascii_case(command.args.name());
        let starts_map = command.args.len() > 1 && MAP_COMMANDS.iter().any(is_named);
        if starts_map && !client.leave_for_map(common, command.args.get(1)) {
            return;
        }
        let known = server.execute(common, command)
            || net_settings.execute(common, command)
            || game_data.execute(common, command)
            || client.execute(common, command)
            || common.execute_cvar(command)
            || client.offer_to_cgame(common, command)
            || server.offer_to_game(common, command)
            || client.offer_to_ui_or_server(common, command);
        if !known {
            common.report_unknown(command);
        }
    }

    /// Carries packets and events between the two sides until neither has more to say.
    fn exchange(&mut self) {
        let Self { common, server, client, outgoing, start_up, .. } = self;
        let mut send = |to, packet| outgoing.extend((outgoing.len() < MAX_OUTGOING).then_some((to, packet)));
        loop {
            if let Some((to, packet)) = server.poll_packet() {
                match to {
                    Address::Loopback => client.receive(common, to, &packet),
                    Address::Ip(to) => send(to, packet),
                }
            } else if let Some((to, packet)) = client.poll_packet() {
                match to {
                    Address::Loopback => server.receive(common, to, &packet),
                    Address::Ip(to) => send(to, packet),
                }
            } else if let Some(event) = server.poll_event() {
                start_up.note(&event);
                // These come first: a client that has left one match may be about to join the next.
                match event {
                    harena_server::Event::MapLoaded => client.join(common),
                    harena_server::Event::Failed(message) => client.leave(common, Some(message)),
                }
            } else if let Some(event) = client.poll_event() {
                match event {
                    harena_client::Event::Left => server.stop(common, "The host left."),
                    harena_client::Event::SetOut => start_up.note_try(None),
                    harena_client::Event::TurnedBack(cause) => start_up.note_try(Some(cause)),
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
            self.shut_down();
        }
    }
}
