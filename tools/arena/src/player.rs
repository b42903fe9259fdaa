//! A scripted client that speaks the wire protocol.

use std::net::SocketAddr;

use glam::Vec3;
use harena_console::Args;
use harena_formats::info::Info;
use harena_protocol::{
    ClientEnd, Configstrings, Dialect, DownloadPart, ENGINE_KEY, EntityState, Packet, PlayerState,
    ServerEvent, Snapshot, UserCommand, is_out_of_band, parse_configstring_command,
};

use crate::{Line, STEP};

/// Someone who is about to ask for a slot.
#[derive(Clone)]
pub struct Visitor {
    /// What it says of itself.
    pub userinfo: Info,
    /// What it speaks.
    pub dialect: Dialect,
    /// Where it is. Unless this is set, it has an address of its own on the server's LAN.
    pub address: Option<SocketAddr>,
}

/// A scripted client: what it holds down, and what it has been told.
pub struct Player {
    /// Its input, sent each step with the time filled in.
    pub input: UserCommand,
    /// While it is, it sends no input, and so does not enter the match.
    pub is_loading: bool,
    /// How many of its next packets are lost.
    pub packets_to_lose: usize,
    /// Where its packets come from, and where it hears.
    pub address: SocketAddr,
    /// The way to the server.
    pub uplink: Line,
    /// The way back.
    pub downlink: Line,
    /// Its end of the connection.
    pub end: ClientEnd,
    /// Whether it has neither left nor been told that it is dropped.
    pub is_connected: bool,
    /// Its slot.
    pub client: u8,
    /// The latest snapshot.
    pub snapshot: Snapshot,
    /// The configstrings.
    pub configstrings: Configstrings,
    /// The latest gamestate's.
    pub checksum_feed: i32,
    /// Every reliable command so far, but for configstrings.
    pub commands: Vec<String>,
    /// How many gamestates it has been sent.
    pub gamestates: usize,
    /// How many snapshots.
    pub snapshots: usize,
    /// How many bytes in all.
    pub bytes_heard: usize,
    /// What has come of the latest file.
    pub fetched: Vec<u8>,
    /// Whether all of it has, or why it will not.
    pub fetch_outcome: Option<Result<(), String>>,
}

impl Visitor {
    /// A Harena client on the LAN.
    pub fn named(name: &str) -> Self {
        let settings =
            format!("\\name\\{name}\\model\\sarge\\headmodel\\sarge\\handicap\\100\\{ENGINE_KEY}\\1");
        Self { userinfo: Info::parse(&settings), dialect: Dialect::OPENARENA, address: None }
    }

    /// Like [`Self::named`], with a `cl_guid` made of `number`. OpenArena's own game wants no two alike.
    pub fn numbered(name: &str, number: usize) -> Self {
        Self::named(name).with("cl_guid", &format!("{:032X}", number + 1))
    }

    /// With a key in its userinfo; an empty value takes it out.
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.userinfo.set(key, value).expect("a value that an info string can hold");
        self
    }

    /// At an address with a port. No packet really goes there.
    pub fn at(self, address: &str) -> Self {
        Self { address: Some(address.parse().expect("an address with a port")), ..self }
    }

    /// Speaking another dialect than OpenArena's.
    pub fn speaking(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }
}

impl Player {
    /// One that has just been given a slot.
    pub fn new(address: SocketAddr, end: ClientEnd) -> Self {
        Self {
            input: UserCommand::default(),
            is_loading: false,
            packets_to_lose: 0,
            address,
            uplink: Line::default(),
            downlink: Line::default(),
            end,
            is_connected: true,
            client: 0,
            snapshot: Snapshot::default(),
            configstrings: Configstrings::default(),
            checksum_feed: 0,
            commands: Vec::new(),
            gamestates: 0,
            snapshots: 0,
            bytes_heard: 0,
            fetched: Vec::new(),
            fetch_outcome: None,
        }
    }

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
        self.input.angles = angles_towards(self.state(), point);
    }

    /// Says goodbye, with its next packet.
    pub fn leave(&mut self) {
        self.end.queue_goodbye("disconnect");
        self.is_connected = false;
    }

    /// Asks for a file, such as `mod/pak0.pk3`.
    pub fn fetch(&mut self, file: &str) {
        (self.fetched, self.fetch_outcome) = (Vec::new(), None);
        self.end.request_download(file).expect("room for a command");
    }

    /// The packets of its next step.
    pub fn speak(&mut self) -> Vec<Packet> {
        self.input.server_time = (self.input.server_time + STEP).max(self.snapshot.server_time);
        let input = if self.is_loading { &[][..] } else { &[self.input] };
        let packets = self.end.send(self.configstrings.server_id(), input);
        if self.packets_to_lose == 0 {
            return packets;
        }
        self.packets_to_lose -= 1;
        Vec::new()
    }

    /// Takes a packet from the server.
    pub fn hear(&mut self, packet: &[u8]) {
        if is_out_of_band(packet) {
            return;
        }
        self.bytes_heard += packet.len();
        for event in self.end.receive(packet).expect("the server speaks the protocol") {
            match event {
                ServerEvent::Gamestate(gamestate) => {
                    (self.client, self.checksum_feed) = (gamestate.client, gamestate.checksum_feed);
                    self.configstrings = gamestate.configstrings;
                    (self.snapshot, self.input) = Default::default();
                    self.gamestates += 1;
                }
                ServerEvent::Command { text, .. } => match parse_configstring_command(&text) {
                    Some((index, value)) => {
                        self.configstrings.set(index, value).expect("a configstring that fits")
                    }
                    None => {
                        self.is_connected &= Args::parse(&text).name() != "disconnect";
                        self.commands.push(text);
                    }
                },
                ServerEvent::Snapshot(snapshot) => {
                    (self.snapshot, self.snapshots) = (snapshot, self.snapshots + 1)
                }
                ServerEvent::Download(DownloadPart::Size(_)) => {}
                ServerEvent::Download(DownloadPart::Bytes(bytes)) => self.fetched.extend(bytes),
                ServerEvent::Download(DownloadPart::End) => self.fetch_outcome = Some(Ok(())),
                ServerEvent::Download(DownloadPart::Refused(why)) => self.fetch_outcome = Some(Err(why)),
            }
        }
    }
}

/// The angles of the input that turns a player in `state` to face `point`.
pub fn angles_towards(state: &PlayerState, point: Vec3) -> [i32; 3] {
    let way = point - state.origin - Vec3::Z * state.view_height as f32;
    let turns =
        [-way.z.atan2(way.truncate().length()), way.y.atan2(way.x), 0.0].map(|it| it / std::f32::consts::TAU);
    [0, 1, 2].map(|axis| ((turns[axis] * 65536.0) as i32).wrapping_sub(state.delta_angles[axis]) & 0xFFFF)
}
