//! Whole connections: joining, playing, losing packets and changing maps.

use std::time::Duration;

use glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;

use super::link::{FRAMINGS, Link, commands, input, snapshots, world};
use super::seeded;
use crate::*;

/// An entity that takes about a hundred bytes to describe.
fn costly(number: u16) -> EntityState {
    let base = Vec3::new(0.37, -1234.567, 9.871) * f32::from(number + 1);
    let path = Trajectory { base, delta: base, ..Default::default() };
    let (origin, origin2, angles, angles2) = (base, base, base, base);
    EntityState {
        number,
        position: path,
        rotation: path,
        origin,
        origin2,
        angles,
        angles2,
        ..Default::default()
    }
}

#[test]
fn a_client_joins_and_is_sent_only_what_changes() {
    for framing in FRAMINGS {
        let mut link = Link::new(framing);
        assert_eq!(link.download(&world(0)), []);
        assert_eq!(link.download_gamestate(), [ServerEvent::Gamestate(link.gamestate.clone())]);
        assert_eq!(link.upload().user_commands, [input(0)]);

        let full = link.snapshot_packets(&world(50));
        assert_eq!(snapshots(&link.feed_client(&full)), [world(50)]);
        link.now += Duration::from_millis(40);
        link.upload();
        let delta = link.snapshot_packets(&world(50));
        assert_eq!(snapshots(&link.feed_client(&delta)), [world(50)]);
        assert!(full[0].len() > 200 && delta[0].len() < 30);
        assert_eq!(link.server.ping(), Some(Duration::from_millis(40)));
    }
}

#[test]
fn a_long_configstring_arrives_as_one_command_before_its_snapshot() {
    let mut link = Link::playing(Framing::Scrambled);
    let value = r"\key\a value".repeat(250);
    link.server.queue_configstring(1, &value).unwrap();
    let events = link.download(&world(50));
    let [ServerEvent::Command { sequence: 4, text }, ServerEvent::Snapshot(snapshot)] = &events[..] else {
        panic!("unexpected events: {events:?}");
    };
    assert_eq!(parse_configstring_command(text), Some((1, value.as_str())));
    assert_eq!(snapshot.command_sequence, 4);
}

#[test]
fn a_lost_gamestate_is_asked_for_again() {
    let mut link = Link::new(Framing::Scrambled);
    link.client.queue_command("early").unwrap();
    link.server.send_gamestate(&link.gamestate).unwrap();
    let message = link.upload();
    assert!(message.standing == Standing::Stale && message.commands == ["early"]);
    link.download(&world(0));
    assert_eq!(link.upload().standing, Standing::NeedsGamestate);
    link.download_gamestate();
    assert_eq!(link.upload().standing, Standing::Current);
}

#[test]
fn commands_are_heard_from_any_map_but_input_only_from_this_one() {
    let mut link = Link::playing(Framing::Scrambled);
    link.ids.current = 200;
    link.client.queue_command("say hi").unwrap();
    let message = link.upload();
    assert!(message.standing == Standing::Stale && message.commands == ["say hi"]);
    assert_eq!(message.user_commands, [input(0)]);

    link.ids.loaded = 200;
    link.client.queue_command("nextdl 7").unwrap();
    let message = link.upload();
    assert!(message.commands == ["nextdl 7"] && message.user_commands.is_empty());
}

#[test]
fn a_still_carries_commands_and_moves_time_on() {
    let mut link = Link::playing(Framing::Scrambled);
    link.download(&world(50));
    link.upload();
    link.server.queue_command("print wait").unwrap();

    let packets = link.server.send_still(link.now, 30);

    let events = link.feed_client(&packets);
    assert_eq!(commands(&events), ["print wait"]);
    assert_eq!(snapshots(&events), [Snapshot { server_time: 80, entities: Vec::new(), ..world(50) }]);
}

#[test]
fn only_a_new_map_gets_a_player_another_gamestate() {
    let mut link = Link::playing(Framing::Checksummed);
    link.download(&world(50));
    for wrong in [i32::MIN, 0, 101] {
        link.believed_id = wrong;
        assert_eq!(link.upload().standing, Standing::Stale);
    }

    link.believed_id = 100;
    link.upload();
    link.ids = ServerIds { current: 300, loaded: 300 };
    assert_eq!(link.upload().standing, Standing::NeedsGamestate);
    link.gamestate.baselines = world(900).entities.into_iter().collect();
    link.download_gamestate();
    assert_eq!(snapshots(&link.download(&world(100))), [world(100)]);
    assert_eq!(link.upload().standing, Standing::Current);
}

#[test]
fn a_client_that_lacks_the_base_of_a_delta_gets_a_full_snapshot() {
    let mut link = Link::playing(Framing::Checksummed);
    link.download(&world(50));
    link.upload();

    let mut restart = bits::Writer::default();
    restart.int(0);
    restart.byte(opcode::server::GAMESTATE);
    link.gamestate.write(&mut restart, 0, MAX_MESSAGE_BYTES);
    restart.byte(opcode::server::END);
    link.client.receive_message(link.client.message_sequence(), &restart.finish()).unwrap();

    assert_eq!(link.download(&world(100)), []);
    link.upload();
    assert_eq!(snapshots(&link.download(&world(150))), [world(150)]);
}

#[test]
fn snapshots_keep_coming_to_a_client_that_has_gone_quiet() {
    let mut link = Link::playing(Framing::Scrambled);
    link.download(&world(0));
    link.upload();
    for time in (0..5000).step_by(50) {
        assert_eq!(snapshots(&link.download(&world(time))), [world(time)]);
    }
}

#[test]
fn entities_are_put_in_order_and_limited() {
    let mut link = Link::playing(Framing::Scrambled);
    let numbers = [u16::MAX, ENTITY_NONE, 999].into_iter().chain((0..1000).rev());
    let entities = numbers.map(|number| EntityState { number, ..Default::default() }).collect();
    let received = snapshots(&link.download(&Snapshot { entities, ..world(0) })).remove(0);
    assert!(received.entities.iter().map(|entity| entity.number).eq(745..1000));
}

#[test]
fn a_snapshot_too_large_for_a_message_is_completed_by_the_next() {
    let mut link = Link::playing(Framing::Scrambled);
    let crowd = Snapshot { entities: (0..256).map(costly).collect(), ..world(0) };
    let first = snapshots(&link.download(&crowd)).remove(0);
    assert!((100..200).contains(&first.entities.len()) && crowd.entities.starts_with(&first.entities));
    link.upload();
    assert_eq!(snapshots(&link.download(&crowd)), [crowd]);
}

#[test]
fn commands_too_many_for_a_message_all_arrive_before_the_next_snapshot() {
    let mut link = Link::playing(Framing::Scrambled);
    let sent: Vec<_> = (0..MAX_RELIABLE_COMMANDS).map(|index| format!("{index:x>1022}")).collect();
    for command in &sent {
        link.server.queue_command(command).unwrap();
        link.client.queue_command(command).unwrap();
    }
    let (mut down, mut up) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        let events = link.download(&world(0));
        down.extend(commands(&events));
        assert!(snapshots(&events).is_empty() || down == sent);
        up.extend(link.upload().commands);
    }
    assert!(down == sent && up == sent);
}

#[test]
fn a_crowded_gamestate_sheds_old_commands_and_spare_baselines() {
    let mut link = Link::playing(Framing::Scrambled);
    link.gamestate.baselines = (0..400).map(costly).collect();
    (0..30).for_each(|index| link.server.queue_command(&format!("{index:x>1000}")).unwrap());
    let events = link.download_gamestate();
    assert!(matches!(&events[1], ServerEvent::Gamestate(state) if state.baselines.iter().count() < 200));
    assert_eq!(link.upload().user_commands, [input(0)]);

    let snapshot = Snapshot { entities: vec![costly(1), costly(399)], ..world(0) };
    assert_eq!(snapshots(&link.download(&snapshot)), [snapshot]);
}

#[test]
fn configstrings_that_overflow_a_message_are_an_error() {
    let mut link = Link::new(Framing::Scrambled);
    (3..5).for_each(|index| link.gamestate.configstrings.set(index, &"#".repeat(7900)).unwrap());
    assert!(matches!(link.server.send_gamestate(&link.gamestate), Err(ProtocolError::TooLong(_))));
}

#[test]
fn a_goodbye_reaches_a_client_whose_queue_is_full() {
    let mut link = Link::playing(Framing::Scrambled);
    while link.server.queue_command("print spam").is_ok() {}
    link.server.queue_goodbye("disconnect \"overflow\"");
    let packets = link.server.send_commands();
    assert_eq!(commands(&link.feed_client(&packets))[MAX_RELIABLE_COMMANDS], "disconnect \"overflow\"");
}

/// Packets in flight in one direction, each with the frame in which it arrives.
#[derive(Default)]
struct Wire(Vec<(usize, Packet)>);

impl Wire {
    /// Loses, delays or repeats `packets` as the next `fates` say, and gives those that arrive in `frame`.
    fn carry(
        &mut self,
        frame: usize,
        packets: Vec<Packet>,
        fates: &mut impl Iterator<Item = usize>,
    ) -> Vec<Packet> {
        for packet in packets {
            match fates.next().unwrap_or(9) {
                0..3 => {}
                3..5 => self.0.push((frame + 3, packet)),
                5 => self.0.extend([(frame, packet.clone()), (frame + 1, packet)]),
                _ => self.0.push((frame, packet)),
            }
        }
        self.0.extract_if(.., |(due, _)| *due <= frame).map(|(_, packet)| packet).collect()
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_bad_link_never_corrupts_a_snapshot_or_loses_a_command(
        framing in prop::sample::select(&FRAMINGS[..]),
        fates in vec(0..10_usize, 200),
    ) {
        let mut link = Link::playing(framing);
        let (mut fates, mut uplink, mut downlink) = (fates.into_iter(), Wire::default(), Wire::default());
        let sent: Vec<_> = (0..50).map(|index| format!("say {index} {}", "z".repeat(index * 13))).collect();
        let (mut down, mut up, mut latest) = (Vec::new(), Vec::new(), 0);
        for frame in 0..120 {
            link.now += Duration::from_millis(50);
            if let Some(command) = sent.get(frame) {
                link.server.queue_command(command).unwrap();
                link.client.queue_command(command).unwrap();
            }
            let packets = link.snapshot_packets(&world(link.now.as_millis() as i32));
            let events = link.feed_client(&downlink.carry(frame, packets, &mut fates));
            down.extend(commands(&events));
            for snapshot in snapshots(&events) {
                prop_assert!(snapshot.server_time > latest);
                latest = snapshot.server_time;
                prop_assert_eq!(snapshot, world(latest));
            }
            let packets = link.client_packets();
            for message in link.feed_server(&uplink.carry(frame, packets, &mut fates)) {
                prop_assert_eq!(message.user_commands[0], input(message.user_commands[0].server_time));
                up.extend(message.commands);
            }
        }
        prop_assert_eq!((&down, &up, latest), (&sent, &sent, 6000));
    }
}
