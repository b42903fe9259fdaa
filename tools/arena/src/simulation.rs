//! A dedicated server and its players, joined by simulated lines.

use std::net::SocketAddr;
use std::time::Duration;

use harena_console::Rights;
use harena_dedicated::Host;
use harena_formats::text;
use harena_protocol::{Address, ConnectError, Handshake, OutOfBand, Packet};

use crate::{Player, STEP, Visitor};

/// A server and its players.
pub struct Simulation {
    /// The server.
    pub host: Host,
    /// The packets that were sent where no player is.
    pub strays: Vec<(SocketAddr, Packet)>,
    players: Vec<Player>,
    /// In milliseconds.
    now: i64,
}

/// One of a [`Simulation`]'s players; index the simulation with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seat(u16);

impl Simulation {
    /// Runs the host's command line. No time has passed yet.
    pub fn new(mut host: Host) -> Self {
        // Otherwise the match would depend on how fast another thread surveys the map.
        let waiting = host.common.cvars.force("sv_navigationWait", "1", Rights::Operator);
        waiting.expect("the operator may set any cvar");
        host.run_commands();
        Self { host, strays: Vec::new(), players: Vec::new(), now: 0 }
    }

    /// Asks for a slot.
    pub fn connect(&mut self, name: &str) -> Result<Seat, ConnectError> {
        self.connect_as(Visitor::numbered(name, self.players.len()))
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

    /// A cvar's value on the server; empty if it does not exist.
    pub fn cvar(&self, name: &str) -> &str {
        self.host.common.cvars.get(name, Rights::Operator).map_or("", |cvar| cvar.text())
    }

    /// The players, in the order that they joined.
    pub fn players(&mut self) -> &mut [Player] {
        &mut self.players
    }

    /// Lets one [`STEP`] pass.
    pub fn step(&mut self) {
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

impl std::ops::Index<Seat> for Simulation {
    type Output = Player;

    fn index(&self, seat: Seat) -> &Player {
        &self.players[usize::from(seat.0)]
    }
}

impl std::ops::IndexMut<Seat> for Simulation {
    fn index_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[usize::from(seat.0)]
    }
}
