//! Both ends of a connection, and the packets in flight between them, played out as the input says.

use std::time::Duration;

use glam::Vec3;
use harena_fuzz::Input;
use harena_protocol::{
    ClientEnd, DownloadPart, DownloadReply, EntityState, Framing, Gamestate, MAX_USER_COMMANDS, Packet,
    ServerEnd, ServerEvent, ServerIds, Snapshot, UserCommand, demo, parse_configstring_command,
};

const IDS: ServerIds = ServerIds { current: 1, loaded: 1 };
const DOWN: usize = 0;
const UP: usize = 1;
const MAX_STEPS: usize = 160;

/// Packets are lost, repeated and reordered, yet all that arrives is what was sent, once and in order.
pub fn lossy(input: &mut Input) {
    Link::play(input, true);
}

/// Packets are also damaged and forged, which must do no worse than confuse.
pub fn hostile(input: &mut Input) {
    Link::play(input, false);
}

/// The demo of a lossy connection.
pub fn record(input: &mut Input) -> Vec<u8> {
    [Link::play(input, true).demo, demo::END.to_vec()].concat()
}

struct Link {
    is_honest: bool,
    server: ServerEnd,
    client: ClientEnd,
    gamestate: Gamestate,
    world: Snapshot,
    in_flight: [Vec<Packet>; 2],
    /// In each direction, the reliable commands that have been queued and have yet to arrive.
    owed: [Vec<String>; 2],
    snapshots: Vec<Snapshot>,
    /// The block of the download that the client must be given next.
    block: u8,
    demo: Vec<u8>,
}

impl Link {
    fn play(input: &mut Input, is_honest: bool) -> Self {
        let (framing, challenge) =
            (input.pick(&[Framing::Scrambled, Framing::Checksummed]), input.byte().into());
        let mut link = Self {
            is_honest,
            server: ServerEnd::new(framing, 0, challenge),
            client: ClientEnd::new(framing, 0, challenge),
            gamestate: Gamestate { checksum_feed: input.word(), ..Gamestate::default() },
            world: Snapshot::default(),
            in_flight: Default::default(),
            owed: Default::default(),
            snapshots: Vec::new(),
            block: 0,
            demo: Vec::new(),
        };
        link.gamestate.configstrings.set(1, r"\sv_serverid\1").unwrap();
        link.gamestate.baselines.set(entity(input));
        link.client.request_download("a.pk3").unwrap();
        link.owed[UP].push("download a.pk3".to_owned());
        for packet in link.server.send_gamestate(&link.gamestate).unwrap() {
            link.reach_client(&packet);
        }
        for _ in 0..MAX_STEPS {
            if !input.is_empty() {
                link.step(input);
            }
        }
        link
    }

    fn step(&mut self, input: &mut Input) {
        match input.byte() % 16 {
            0..=1 => self.send_snapshot(input),
            2..=3 => self.send_input(input),
            4 => {
                let command = format!("print {}", filler(input, 4));
                if self.server.queue_command(&command).is_ok() {
                    self.owed[DOWN].push(command);
                }
            }
            5 => {
                let value = filler(input, 32);
                if self.server.queue_configstring(5, &value).is_ok() {
                    self.owed[DOWN].push(value);
                }
            }
            6 => {
                let command = format!("say {}", filler(input, 4));
                if self.client.queue_command(&command).is_ok() {
                    self.owed[UP].push(command);
                }
            }
            7 => {
                let number = input.byte() % 4;
                let bytes = &[number; 1500][..input.pick(&[1, 2, 3, 5, 8, 13, 21, 1500])];
                let block = DownloadReply::Block { number: number.into(), file_size: 9, bytes };
                self.in_flight[DOWN].extend(self.server.send_download(&block));
            }
            8..=11 => self.carry(input),
            12..=13 => {
                let direction = input.pick(&[DOWN, UP]);
                std::mem::take(&mut self.in_flight[direction])
                    .iter()
                    .for_each(|it| self.deliver(direction, it));
            }
            14 if !self.is_honest => self.deliver(input.pick(&[DOWN, UP]), input.counted()),
            15 if !self.is_honest => {
                if let Some(packet) = self.in_flight[input.pick(&[DOWN, UP])].last_mut() {
                    let at = usize::from(input.byte()) % packet.len();
                    let changes = input.byte() % 8;
                    packet[at..]
                        .iter_mut()
                        .zip(input.take(changes.into()))
                        .for_each(|(byte, bits)| *byte ^= bits);
                }
            }
            _ => self.in_flight[DOWN].extend(self.server.send_commands()),
        }
    }

    fn send_snapshot(&mut self, input: &mut Input) {
        let changed = entity(input);
        let world = &mut self.world;
        world.server_time += 50;
        world.player.origin = changed.origin;
        world.player.stats[usize::from(input.byte() % 16)] = input.short().cast_signed().into();
        world.entities.retain(|entity| entity.number != changed.number);
        world.entities.extend(Some(changed).filter(|_| input.byte() > 40));
        world.entities.sort_by_key(|entity| entity.number);
        self.snapshots.push(world.clone());
        self.in_flight[DOWN].extend(self.server.send_snapshot(
            Duration::ZERO,
            world,
            &self.gamestate.baselines,
        ));
    }

    fn send_input(&mut self, input: &mut Input) {
        let commands = Vec::from_iter((0..input.byte() % 4).map(|_| user_command(input.short().into())));
        self.in_flight[UP].extend(self.client.send(IDS.current, &commands));
    }

    /// Delivers one packet, or loses it, or delivers it and keeps a copy.
    fn carry(&mut self, input: &mut Input) {
        let direction = input.pick(&[DOWN, UP]);
        let Some(at) = usize::from(input.byte()).checked_rem(self.in_flight[direction].len()) else { return };
        let packet = self.in_flight[direction].remove(at);
        let fate = input.byte() % 4;
        if fate > 0 {
            self.deliver(direction, &packet);
        }
        self.in_flight[direction].extend(Some(packet).filter(|_| fate == 1));
    }

    fn deliver(&mut self, direction: usize, packet: &[u8]) {
        if direction == DOWN { self.reach_client(packet) } else { self.reach_server(packet) }
    }

    fn reach_client(&mut self, packet: &[u8]) {
        let events = self.client.receive(packet);
        events.iter().flatten().for_each(crate::check_event);
        if !self.is_honest {
            return;
        }
        let events = events.unwrap();
        if !events.is_empty() {
            self.demo.extend(self.client.last_message().encode());
        }
        for event in events {
            match event {
                ServerEvent::Command { text, .. } => {
                    let value = parse_configstring_command(&text).map_or(&*text, |(_, value)| value);
                    assert_eq!(value, self.owed[DOWN].remove(0));
                }
                ServerEvent::Snapshot(snapshot) => {
                    let sent = &self.snapshots[snapshot.server_time as usize / 50 - 1];
                    assert_eq!(snapshot.player, sent.player);
                    // Commands may have left no room for some entities.
                    assert!(
                        snapshot.entities == sent.entities
                            || self.client.last_message().message.len() > 15_000
                    );
                }
                ServerEvent::Download(DownloadPart::Bytes(bytes)) => {
                    assert!(bytes.iter().all(|&byte| byte == self.block));
                    self.owed[UP].push(format!("nextdl {}", self.block));
                    self.block += 1;
                }
                _ => {}
            }
        }
    }

    fn reach_server(&mut self, packet: &[u8]) {
        let message = self.server.receive(Duration::ZERO, packet, IDS);
        assert!(message.is_ok() || !self.is_honest, "{message:?}");
        let Ok(Some(message)) = message else { return };
        assert!(message.user_commands.len() <= MAX_USER_COMMANDS);
        if self.is_honest {
            assert!(message.user_commands.iter().all(|it| *it == user_command(it.server_time)));
            message.commands.iter().for_each(|command| assert_eq!(*command, self.owed[UP].remove(0)));
        }
    }
}

fn entity(input: &mut Input) -> EntityState {
    let number = u16::from(input.byte()) * 4;
    let origin = Vec3::new(input.short().cast_signed().into(), input.word() as f32 / 3.0, 0.0);
    EntityState { number, origin, time: input.word(), event: input.byte().into(), ..EntityState::default() }
}

/// Everything in it follows from its time, so that it can be checked on arrival.
fn user_command(time: i32) -> UserCommand {
    let angles = [time, time / 64, 0];
    UserCommand { server_time: time, angles, buttons: time % 7, up: (time % 100) as i8, ..Default::default() }
}

/// One letter, repeated. It is seldom long, up to 255 times `scale`, since every message repeats it.
fn filler(input: &mut Input, scale: usize) -> String {
    let length = usize::from(input.byte());
    input.pick(&["a", "Q", "~"]).repeat(if input.byte() > 240 { scale * length } else { length % 16 })
}
