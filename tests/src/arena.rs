//! A dedicated server in simulated time, with scripted players who speak the wire protocol.

mod line;
mod player;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use harena_console::Rights;
use harena_dedicated::Host;
use harena_formats::text;
use harena_protocol::{Address, ConnectError, Handshake, OutOfBand, Packet};
use harena_vm::Runtime;
pub use line::Line;
pub use player::{Player, Visitor};

use crate::home::{self, Home, Transcript};

/// Players send their input this often, in milliseconds.
pub const STEP: i32 = 25;

/// Scripted players prove no paks, and give commands faster than people do. A scenario's own `+set`s win.
const LENIENT: &str = "+set sv_pure 0 +set sv_floodProtect 0";

/// A server and its players.
pub struct Arena {
    /// The server.
    pub host: Host,
    /// Its home folder.
    pub home: Home,
    transcript: Transcript,
    /// The packets that were sent where no player is.
    pub strays: Vec<(SocketAddr, Packet)>,
    players: Vec<Player>,
    /// In milliseconds.
    now: i64,
}

/// One of an [`Arena`]'s players; index the arena with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seat(u16);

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
        let (common, transcript) = home.start(&format!("{LENIENT} {arguments}"), true);
        let mut host = Host::new(common, runtime, 1);
        host.run_commands();
        Self { host, home, transcript, strays: Vec::new(), players: Vec::new(), now: 0 }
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
        // OpenArena's own game wants one, and no two alike.
        let guid = format!("{:032X}", self.players.len() + 1);
        self.connect_as(Visitor::named(name).with("cl_guid", &guid))
    }

    /// Asks for a slot as a client does. Time passes only while the server gives no answer.
    pub fn connect_as(&mut self, visitor: Visitor) -> Result<Seat, ConnectError> {
        let seat = Seat(self.players.len() as u16);
        let [high, low] = (seat.0 + 1).to_be_bytes();
        let address = visitor.address.unwrap_or(([10, 0, high, low], 27960).into());
        let mut handshake = Handshake::new((), visitor.dialect, seat.0, visitor.userinfo, 7);
        loop {
            if let Some(request) = handshake.poll_send(Duration::from_millis(self.now.unsigned_abs())) {
                self.exchange(address, &request).iter().for_each(|answer| handshake.receive(&(), answer));
            } else if let Some(outcome) = handshake.poll_outcome() {
                self.players.push(Player::new(address, outcome?));
                return Ok(seat);
            } else {
                self.step();
            }
        }
    }

    /// Gives the server a packet, and returns what it sends back at once.
    pub fn exchange(&mut self, from: SocketAddr, packet: &[u8]) -> Vec<Packet> {
        self.deliver();
        self.host.receive(from.into(), packet);
        let mut answers = Vec::new();
        while let Some((Address::Ip(to), packet)) = self.host.server.poll_packet() {
            if to == from { answers.push(packet) } else { self.route(to, packet) }
        }
        answers
    }

    /// Sends a line from outside any connection, and returns the text of each answer.
    pub fn ask(&mut self, from: &str, line: &str) -> Vec<String> {
        let from = from.parse().expect("an address with a port");
        let answers = self.exchange(from, &OutOfBand::Other(line.to_owned()).encode());
        answers.iter().map(|answer| text::decode(&answer[4..])).collect()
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

    /// What the server has printed since the last call, which is then forgotten.
    pub fn take_console(&mut self) -> String {
        self.transcript.take()
    }

    /// A cvar's value on the server; empty if it does not exist.
    pub fn cvar(&self, name: &str) -> &str {
        self.host.common.cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text())
    }

    fn step(&mut self) {
        for player in &mut self.players {
            player.speak().into_iter().for_each(|packet| player.uplink.send(self.now, packet));
            for packet in player.uplink.arrivals(self.now) {
                self.host.receive(player.address.into(), &packet);
            }
        }
        self.now += i64::from(STEP);
        self.host.frame(STEP);
        self.deliver();
    }

    fn deliver(&mut self) {
        while let Some((Address::Ip(to), packet)) = self.host.server.poll_packet() {
            self.route(to, packet);
        }
        for player in &mut self.players {
            player.downlink.arrivals(self.now).iter().for_each(|packet| player.hear(packet));
        }
    }

    fn route(&mut self, to: SocketAddr, packet: Packet) {
        match self.players.iter_mut().rfind(|player| player.address == to) {
            Some(player) => player.downlink.send(self.now, packet),
            None => self.strays.push((to, packet)),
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
