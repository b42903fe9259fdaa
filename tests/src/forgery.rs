//! Demos of a server that says whatever a test wants.

use std::time::Duration;

use harena_protocol::{
    ClientEnd, EntityState, Framing, Gamestate, Packet, PlayerState, ServerEnd, ServerIds, Snapshot, demo,
};
use harena_vm::host::Phase;

use crate::desk::Desk;
use crate::home::Home;

/// Milliseconds between two snapshots.
pub const TICK: i32 = 50;

/// A demo being written, by both ends of a connection.
pub struct Forgery {
    /// The viewer, in the next snapshot.
    pub player: PlayerState,
    /// What the viewer sees in it, by rising number.
    pub entities: Vec<EntityState>,
    /// The level time of the next snapshot.
    pub time: i32,
    server: ServerEnd,
    client: ClientEnd,
    gamestate: Gamestate,
    file: Vec<u8>,
}

impl Forgery {
    /// A living player with empty hands, in slot 0 of a match with these configstrings.
    pub fn new(configstrings: &[(usize, String)]) -> Self {
        let mut gamestate = Gamestate::default();
        for (index, value) in configstrings {
            gamestate.configstrings.set(*index, value).unwrap();
        }
        let mut player = PlayerState::default();
        player.stats[0] = 100;
        let (server, client) =
            (ServerEnd::new(Framing::Checksummed, 1, 1), ClientEnd::new(Framing::Checksummed, 1, 1));
        let mut forgery =
            Self { player, entities: Vec::new(), time: 1000, server, client, gamestate, file: Vec::new() };
        let packets = forgery.server.send_gamestate(&forgery.gamestate).unwrap();
        forgery.record(&packets);
        forgery
    }

    /// Sends a command with the next snapshot.
    pub fn say(&mut self, command: &str) {
        self.server.queue_command(command).unwrap();
    }

    /// Changes a configstring with the next snapshot.
    pub fn set(&mut self, index: usize, value: &str) {
        self.server.queue_configstring(index, value).unwrap();
    }

    /// Sends the snapshots of so many milliseconds.
    pub fn run_for(&mut self, milliseconds: i32) {
        for _ in 0..milliseconds / TICK {
            let (player, entities) = (self.player, self.entities.clone());
            let snapshot = Snapshot { server_time: self.time, player, entities, ..Snapshot::default() };
            let packets = self.server.send_snapshot(Duration::ZERO, &snapshot, &self.gamestate.baselines);
            self.record(&packets);
            self.time += TICK;
        }
    }

    /// Starts to play it, with neither the console's lines nor a gun in the way.
    pub fn watch(self, home: Home, settings: &str) -> Desk {
        let home = home.with("baseoa/demos/forged.dm_71", [&self.file[..], &demo::END].concat());
        let mut desk =
            Desk::start(home, &format!("+set con_notifytime 0 +set cg_drawGun 0 {settings} +demo forged"));
        desk.wait_for(Phase::Playing);
        desk
    }

    fn record(&mut self, packets: &[Packet]) {
        packets.iter().for_each(|packet| _ = self.client.receive(packet).unwrap());
        self.file.extend(self.client.last_message().encode());
        for packet in self.client.send(0, &[]) {
            self.server.receive(Duration::ZERO, &packet, ServerIds::default()).unwrap();
        }
    }
}
