//! A dedicated server in simulated time, with scripted players who speak the wire protocol.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use harena_console::Rights;
use harena_dedicated::Host;
use harena_formats::info::Info;
use harena_protocol::{
    ClientEnd, Configstrings, ConnectError, Dialect, EntityState, Handshake, PlayerState, ServerEvent,
    Snapshot, UserCommand, parse_configstring_command,
};
use harena_server::Address;
use harena_vm::Runtime;

use crate::home::{self, Home, Transcript};

/// Players send their input this often, in milliseconds.
pub const STEP: i32 = 25;

/// A server and its players.
pub struct Arena {
    /// The server.
    pub host: Host,
    /// Its home folder.
    pub home: Home,
    transcript: Transcript,
    players: Vec<Player>,
}

/// One of an [`Arena`]'s players; index the arena with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seat(u16);

/// A scripted client: what it holds down, and what it has been told.
pub struct Player {
    /// Its input, sent each step with the time filled in.
    pub input: UserCommand,
    /// How many of its next packets are lost.
    pub packets_to_lose: usize,
    /// Its slot.
    pub client: u8,
    /// The latest snapshot.
    pub snapshot: Snapshot,
    /// The configstrings.
    pub configstrings: Configstrings,
    /// Every reliable command so far, but for configstrings.
    pub commands: Vec<String>,
    /// How many gamestates it has been sent.
    pub gamestates: usize,
    end: ClientEnd,
}

impl Arena {
    /// A server on `map`, with cheats.
    pub fn on_map(map: &str) -> Self {
        Self::start(Home::default(), &format!("+devmap {map}"))
    }

    /// A server that has run the command line `arguments`.
    pub fn start(home: Home, arguments: &str) -> Self {
        Self::start_on(home::runtime(), home, arguments)
    }

    /// Like [`Self::start`], on a runtime of one's own.
    pub fn start_on(runtime: Arc<Runtime>, home: Home, arguments: &str) -> Self {
        let (common, transcript) = home.start(arguments, true);
        let mut host = Host::new(common, runtime, 1);
        host.run_commands();
        Self { host, home, transcript, players: Vec::new() }
    }

    /// Brings players into the match.
    pub fn join<const N: usize>(&mut self, names: [&str; N]) -> [Seat; N] {
        let seats = names
            .map(|name| self.connect(name).unwrap_or_else(|error| panic!("{error}\n{}", self.console())));
        self.run_for(500);
        seats
    }

    /// Asks for a slot.
    pub fn connect(&mut self, name: &str) -> Result<Seat, ConnectError> {
        let seat = Seat(self.players.len() as u16);
        let userinfo = Info::parse(&format!("\\name\\{name}\\model\\sarge\\headmodel\\sarge\\handicap\\100"));
        let mut handshake = Handshake::new((), Dialect::OPENARENA, seat.0, userinfo, 7);
        while let Some(request) = handshake.poll_send(Duration::ZERO) {
            self.host.server.receive(&mut self.host.common, Address(seat.0), &request);
            self.deliver(|packet| handshake.receive(&(), packet));
        }
        self.players.push(Player::new(handshake.poll_outcome().unwrap_or(Err(ConnectError::NoAnswer))?));
        Ok(seat)
    }

    /// Runs text as the operator.
    pub fn operate(&mut self, text: &str) {
        self.host.common.queue(text, Rights::Operator);
        self.host.run_commands();
    }

    /// Sends a reliable command from a player, with its next packet.
    pub fn command(&mut self, seat: Seat, text: &str) {
        self[seat].end.queue_command(text).expect("room for a command");
    }

    /// Lets `milliseconds` pass.
    pub fn run_for(&mut self, milliseconds: i32) {
        (0..milliseconds / STEP).for_each(|_| self.step());
    }

    /// Runs until `condition` holds, and says whether it did within `milliseconds`.
    pub fn run_until(&mut self, milliseconds: i32, mut condition: impl FnMut(&Self) -> bool) -> bool {
        (0..milliseconds / STEP).any(|_| {
            self.step();
            condition(self)
        })
    }

    /// All that the server has printed.
    pub fn console(&self) -> String {
        self.transcript.text()
    }

    /// A cvar's value on the server; empty if it does not exist.
    pub fn cvar(&self, name: &str) -> &str {
        self.host.common.cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text())
    }

    fn step(&mut self) {
        for (address, player) in (0..).zip(&mut self.players) {
            for packet in player.speak() {
                self.host.server.receive(&mut self.host.common, Address(address), &packet);
            }
        }
        self.host.frame(STEP);
        self.deliver(|_| {});
    }

    fn deliver(&mut self, mut to_newcomer: impl FnMut(&[u8])) {
        while let Some((Address(address), packet)) = self.host.server.poll_packet() {
            match self.players.get_mut(usize::from(address)) {
                Some(player) => player.hear(&packet),
                None => to_newcomer(&packet),
            }
        }
    }
}

impl std::ops::Index<Seat> for Arena {
    type Output = Player;

    fn index(&self, seat: Seat) -> &Player {
        &self.players[usize::from(seat.0)]
    }
}

impl std::ops::IndexMut<Seat> for Arena {
    fn index_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[usize::from(seat.0)]
    }
}

impl Player {
    /// Its state in the latest snapshot.
    pub fn state(&self) -> &PlayerState {
        &self.snapshot.player
    }

    /// The entities in the latest snapshot.
    pub fn entities(&self) -> &[EntityState] {
        &self.snapshot.entities
    }

    /// Whether any reliable command so far holds `text`.
    pub fn was_told(&self, text: &str) -> bool {
        self.commands.iter().any(|command| command.contains(text))
    }

    /// Turns to face `point` from where the latest snapshot has the player.
    pub fn aim_at(&mut self, point: Vec3) {
        let state = self.snapshot.player;
        let way = point - state.origin - Vec3::Z * state.view_height as f32;
        let turns = [-way.z.atan2(way.truncate().length()), way.y.atan2(way.x), 0.0]
            .map(|it| it / std::f32::consts::TAU);
        self.input.angles =
            [0, 1, 2].map(|axis| ((turns[axis] * 65536.0) as i32 - state.delta_angles[axis]) & 0xFFFF);
    }

    fn new(end: ClientEnd) -> Self {
        Self {
            input: UserCommand::default(),
            packets_to_lose: 0,
            client: 0,
            snapshot: Snapshot::default(),
            configstrings: Configstrings::default(),
            commands: Vec::new(),
            gamestates: 0,
            end,
        }
    }

    fn speak(&mut self) -> Vec<Vec<u8>> {
        self.input.server_time = (self.input.server_time + STEP).max(self.snapshot.server_time);
        let packets = self.end.send(self.configstrings.server_id(), &[self.input]);
        if self.packets_to_lose == 0 {
            return packets;
        }
        self.packets_to_lose -= 1;
        Vec::new()
    }

    fn hear(&mut self, packet: &[u8]) {
        for event in self.end.receive(packet).expect("the server speaks the protocol") {
            match event {
                ServerEvent::Gamestate(gamestate) => {
                    (self.client, self.configstrings) = (gamestate.client, gamestate.configstrings);
                    (self.snapshot, self.input) = Default::default();
                    self.gamestates += 1;
                }
                ServerEvent::Command { text, .. } => match parse_configstring_command(&text) {
                    Some((index, value)) => {
                        self.configstrings.set(index, value).expect("a configstring that fits")
                    }
                    None => self.commands.push(text),
                },
                ServerEvent::Snapshot(snapshot) => self.snapshot = snapshot,
            }
        }
    }
}
