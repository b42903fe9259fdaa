//! Packets that no honest peer would send.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::link::{FRAMINGS, Link, snapshots, world};
use super::seeded;
use crate::bits::Writer;
use crate::channel::{Channel, Side};
use crate::opcode::{client, server};
use crate::reliable::Command;
use crate::*;

/// A packet for a `Link` with checksums, numbered far ahead of the honest ones.
fn forge(from: Side, header: &[i32], write: impl FnOnce(&mut Writer)) -> Packet {
    let mut out = Writer::default();
    header.iter().for_each(|&word| out.int(word));
    write(&mut out);
    let mut channel = Channel::new(from, Framing::Checksummed, 4000, -123_456);
    channel.outgoing = i32::MAX - 1;
    channel.send(&out.finish()).remove(0)
}

fn assert_still_works(link: &mut Link) {
    link.client.queue_command("say alive").unwrap();
    assert_eq!(link.upload().commands, ["say alive"]);
    assert_eq!(snapshots(&link.download(&world(950))), [world(950)]);
}

#[test]
fn impossible_acknowledgements_change_nothing() {
    let mut link = Link::playing(Framing::Checksummed);
    for bad in [i32::MIN, -1, 2, i32::MAX] {
        for header in [[100, bad, 0], [100, 1, bad]] {
            let packet = forge(Side::Client, &header, |out| out.byte(client::END));
            assert!(link.server.receive(link.now, &packet, link.ids).is_err());
        }
        assert!(link.client.receive(&forge(Side::Server, &[bad], |out| out.byte(server::END))).is_err());
    }
    assert_still_works(&mut link);
}

#[test]
fn a_gap_in_client_commands_is_refused() {
    let mut link = Link::playing(Framing::Checksummed);
    let command = Command { sequence: i32::MAX, text: "kill".to_owned() };
    let packet = forge(Side::Client, &[100, 1, 0], |out| command.write(out, client::COMMAND));
    let result = link.server.receive(link.now, &packet, link.ids);
    assert_eq!(result, Err(ProtocolError::out_of_range("command number", i32::MAX)));
    assert_still_works(&mut link);
}

#[test]
fn a_message_cannot_multiply_the_work_of_a_snapshot() {
    let mut link = Link::playing(Framing::Checksummed);
    let packet = forge(Side::Server, &[0], |out| {
        for _ in 0..2 {
            out.byte(server::SNAPSHOT);
            Snapshot::default().write(out, 1, None, gamestate::blank, MAX_MESSAGE_BYTES);
        }
    });
    assert_eq!(
        link.client.receive(&packet),
        Err(ProtocolError::Malformed("more than one gamestate or snapshot"))
    );
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn random_bytes_leave_a_checksummed_connection_working(junk in vec(any::<u8>(), 0..80)) {
        let mut link = Link::playing(Framing::Checksummed);
        prop_assert!(!matches!(link.server.receive(link.now, &junk, link.ids), Ok(Some(_))));
        prop_assert!(link.client.receive(&junk).unwrap_or_default().is_empty());
        let connect = [b"\xFF\xFF\xFF\xFFconnect \0", &junk[..]].concat();
        prop_assert!(OutOfBand::decode(&connect).is_err());
        assert_still_works(&mut link);
    }

    #[test]
    fn a_damaged_packet_is_refused_without_trace_or_read_within_limits(
        framing in prop::sample::select(&FRAMINGS[..]),
        is_gamestate: bool,
        flips in vec((any::<Index>(), 0..8_u8), 1..4),
    ) {
        let damage = |mut packet: Packet| {
            for (index, bit) in &flips {
                *index.get_mut(&mut packet) ^= 1_u8 << bit;
            }
            packet
        };
        let mut link = Link::playing(framing);
        link.client.queue_command("say alive").unwrap();
        let up = link.client_packets();
        match link.server.receive(link.now, &damage(up[0].clone()), link.ids) {
            Ok(Some(message)) => prop_assert!(message.user_commands.len() <= MAX_USER_COMMANDS),
            _ => prop_assert_eq!(&link.feed_server(&up)[0].commands, &["say alive"]),
        }

        let mut link = Link::playing(framing);
        link.gamestate.baselines = world(0).entities.into_iter().take(5).collect();
        link.download_gamestate();
        let small = Snapshot { entities: world(50).entities[..9].to_vec(), ..world(50) };
        let down = if is_gamestate {
            link.server.send_gamestate(&link.gamestate).unwrap()
        } else {
            link.snapshot_packets(&small)
        };
        match link.client.receive(&damage(down[0].clone())) {
            Err(_) => prop_assert_eq!(link.feed_client(&down).len(), 1),
            Ok(events) => for snapshot in snapshots(&events) {
                prop_assert!(snapshot.entities.is_sorted_by(|a, b| a.number < b.number));
            },
        }
    }
}
