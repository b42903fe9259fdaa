//! Both ends of a connection, with the packets between them in the test's hands.

use std::time::Duration;

use glam::Vec3;

use crate::*;

pub struct Link {
    pub server: ServerEnd,
    pub client: ClientEnd,
    pub gamestate: Gamestate,
    pub ids: ServerIds,
    /// The server id that the client believes in.
    pub believed_id: i32,
    pub now: Duration,
}

impl Link {
    /// A connection on which nothing has been said.
    pub fn new(framing: Framing) -> Self {
        let mut gamestate = Gamestate { client: 3, checksum_feed: -77, ..Default::default() };
        gamestate.configstrings.set(2, "oa_dm1").unwrap();
        gamestate.baselines = world(0).entities.into_iter().collect();
        Self {
            server: ServerEnd::new(framing, 4000, -123_456),
            client: ClientEnd::new(framing, 4000, -123_456),
            gamestate,
            ids: ServerIds { current: 100, loaded: 100 },
            believed_id: 0,
            now: Duration::ZERO,
        }
    }

    /// A connection whose client has its gamestate and has said so.
    pub fn playing(framing: Framing) -> Self {
        let mut link = Self::new(framing);
        assert_eq!(link.upload().standing, Standing::NeedsGamestate);
        link.download_gamestate();
        assert_eq!(link.upload().standing, Standing::Current);
        link
    }

    pub fn client_packets(&mut self) -> Vec<Packet> {
        self.client.send(self.believed_id, &[input(self.now.as_millis() as i32)])
    }

    pub fn snapshot_packets(&mut self, snapshot: &Snapshot) -> Vec<Packet> {
        self.server.send_snapshot(self.now, snapshot, &self.gamestate.baselines)
    }

    pub fn feed_server(&mut self, packets: &[Packet]) -> Vec<ClientMessage> {
        packets.iter().filter_map(|packet| self.server.receive(self.now, packet, self.ids).unwrap()).collect()
    }

    pub fn feed_client(&mut self, packets: &[Packet]) -> Vec<ServerEvent> {
        let events: Vec<_> = packets.iter().flat_map(|packet| self.client.receive(packet).unwrap()).collect();
        if events.iter().any(|event| matches!(event, ServerEvent::Gamestate(_))) {
            self.believed_id = self.ids.current;
        }
        events
    }

    pub fn upload(&mut self) -> ClientMessage {
        let packets = self.client_packets();
        self.feed_server(&packets).pop().unwrap()
    }

    pub fn download(&mut self, snapshot: &Snapshot) -> Vec<ServerEvent> {
        let packets = self.snapshot_packets(snapshot);
        self.feed_client(&packets)
    }

    pub fn download_gamestate(&mut self) -> Vec<ServerEvent> {
        let packets = self.server.send_gamestate(&self.gamestate).unwrap();
        self.feed_client(&packets)
    }
}

/// The input of a player at `time`.
pub fn input(time: i32) -> UserCommand {
    UserCommand { server_time: time, angles: [1, time & 0xFFFF, 0], forward: -127, ..Default::default() }
}

/// A world at `time`, in which entities come and go, and some move.
pub fn world(time: i32) -> Snapshot {
    let entity = |number: u16| {
        let travel = if number.is_multiple_of(3) { time as f32 } else { 0.0 };
        let origin = Vec3::new(f32::from(number) + 0.3, travel * 0.37, -7.1);
        EntityState { number, model: 5, origin, ..Default::default() }
    };
    let is_present = |number: &u16| (i32::from(*number) + time / 200) % 4 != 0;
    let mut area_mask = [0; MAX_AREA_BYTES];
    area_mask[1] = time as u8;
    Snapshot {
        server_time: time,
        area_mask,
        player: PlayerState { command_time: time, ..Default::default() },
        entities: (0..ENTITY_NONE).step_by(7).filter(is_present).map(entity).collect(),
        ..Default::default()
    }
}

/// The snapshots among `events`, without what the connection filled in.
pub fn snapshots(events: &[ServerEvent]) -> Vec<Snapshot> {
    let pick = |event: &ServerEvent| match event {
        ServerEvent::Snapshot(snapshot) => {
            Some(Snapshot { number: 0, command_sequence: 0, ..snapshot.clone() })
        }
        _ => None,
    };
    events.iter().filter_map(pick).collect()
}

/// The commands among `events`.
pub fn commands(events: &[ServerEvent]) -> Vec<String> {
    let pick = |event: &ServerEvent| match event {
        ServerEvent::Command { text, .. } => Some(text.clone()),
        _ => None,
    };
    events.iter().filter_map(pick).collect()
}

pub const FRAMINGS: [Framing; 2] = [Framing::Scrambled, Framing::Checksummed];
