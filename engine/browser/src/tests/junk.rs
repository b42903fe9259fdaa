//! Answers that were not asked for, are damaged, or hold more than they should.

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::*;
use crate::{Details, Target};

const SERVER: &str = "192.0.2.1:27960";

fn last_challenge(world: &World, to: &str) -> String {
    world.sent_to(to).pop().unwrap().split_once(' ').unwrap().1.to_owned()
}

#[test]
fn only_a_master_that_is_being_asked_is_believed() {
    let mut world = World::new();
    let answer = master_packet(false, &[address(SERVER)]);
    world.receive(address(MASTER), &answer);
    world.command(UI, "globalservers 0 71");
    world.run(10);
    world.receive(address("198.51.100.1:27951"), &answer);
    world.receive(address("198.51.100.2:27950"), &answer);
    assert!(world.shown(List::Internet).is_empty());

    world.receive(address("[::ffff:198.51.100.1]:27950"), &answer);
    world.run(3000);
    world.receive(address(MASTER), &master_packet(false, &[address("192.0.2.2:27960")]));
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Unasked"]);
}

#[test]
fn a_master_cannot_point_at_the_players_own_network_or_at_many_hosts_at_once() {
    let inside = ["127.0.0.1:22", "[::ffff:127.0.0.1]:22", "192.168.1.1:80", "[fe80::1]:1", "[fd00::1]:1"];
    let many = ["255.255.255.255:27960", "224.0.0.1:27960", "0.0.0.0:27960", "[ff02::1]:1", "192.0.2.1:0"];
    let listed = |master: &str| {
        let mut world = World::new();
        world.set("sv_master1", master);
        world.master(master, &[&inside[..], &many, &[SERVER]].concat());
        world.command(UI, "globalservers 1 71");
        world.run(100);
        world.shown(List::Internet).len()
    };
    assert_eq!([MASTER, "10.0.0.1:27950", "127.0.0.1:27950"].map(listed), [1, 4, 5]);
}

#[test]
fn a_cut_list_gives_the_addresses_before_the_cut_and_no_other() {
    let listed = [SERVER, "[2001:db8::5]:27960", "192.0.2.3:27960"].map(address);
    let whole = master_packet(true, &listed);
    for end in 0..=whole.len() {
        let body = crate::wire::classify(&whole[..end]).map_or(&[][..], |(_, body)| body);
        let read: Vec<_> = crate::wire::listed_addresses(body).filter(|it| it.port() != 0).collect();
        assert_eq!(read, listed[..[32, 51, 58].iter().filter(|&&needed| needed <= end).count()]);
    }
}

#[test]
fn a_servers_answer_needs_the_right_address_kind_and_challenge() {
    let mut world = World::new();
    world.browser.add(&world.common, List::Internet, SERVER, "").unwrap();
    world.refresh(List::Local);
    world.run(10);
    let challenge = last_challenge(&world, SERVER);
    let answer = |kind: &str, challenge: &str| {
        packet(format!("{kind}Response\n\\protocol\\71\\hostname\\Pit\\challenge\\{challenge}"))
    };
    for (from, packet) in [
        ("192.0.2.1:27961", answer("info", &challenge)),
        (SERVER, answer("status", &challenge)),
        (SERVER, answer("info", "xxx")),
        (SERVER, answer("info", &format!("xxx\\other\\{challenge}"))),
        (SERVER, answer("info", &format!("{challenge}\\long\\{}", "x".repeat(1000)))),
    ] {
        assert!(world.receive(address(from), &packet));
    }
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Asked"]);
    assert!(world.shown(List::Local).is_empty());

    world.receive(address(SERVER), &answer("info", &challenge));
    world.run(100);
    world.receive(address(SERVER), &answer("info", &challenge));
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Pit 10"]);
    assert!(!world.receive(address(SERVER), &packet("challengeResponse 5")));
}

#[test]
fn a_servers_text_is_only_text_and_only_so_much() {
    let mut world = World::new();
    let target = Target::parse(SERVER).unwrap();
    world.browser.ask_details(&target);
    world.run(10);
    let rules = format!(
        "statusResponse\n\\challenge\\{}\\a\\\x1B[2J%sé\\b\\x;quit\n",
        last_challenge(&world, SERVER)
    );
    let players = format!("99999999999 -5 \"a\\b;c\" d\"\nno numbers\n1 2 3 \"{}\n", "n".repeat(200));
    world.receive(address(SERVER), &packet(rules + &players + &"0 0 \"bot\"\n".repeat(500)));

    let Some(Details::Known(status)) = world.browser.details(&target) else { panic!("no details") };
    assert_eq!(status.rules.to_string(), "\\a\\[2J.s..");
    assert_eq!([status.players[0].name.as_str(), &status.players[1].name], ["a.b.c", &"n".repeat(64)]);
    assert!(status.players.len() <= 128);
}

#[test]
fn no_damage_to_an_answer_panics_or_lets_a_control_character_in() {
    let damage = (0..3usize, vec((any::<Index>(), any::<u8>()), 0..6), any::<Index>());
    let world = std::cell::RefCell::new(World::new());
    let outcome = TestRunner::deterministic().run(&damage, |(kind, changes, end)| {
        let world = &mut *world.borrow_mut();
        let target = Target::parse(SERVER).unwrap();
        world.master(MASTER, &[SERVER, "[2001:db8::5]:27960"]);
        world.serve(SERVER, "Pit", 100);
        world.now += Duration::from_secs(10);
        world.in_flight.clear();
        match kind {
            0 => world.refresh(List::Internet),
            1 => world.command(UI, "ping 192.0.2.1"),
            _ => world.browser.ask_details(&target),
        }
        world.run(10);
        for (_, from, mut packet) in std::mem::take(&mut world.in_flight) {
            for (place, byte) in &changes {
                *place.get_mut(&mut packet) = *byte;
            }
            world.receive(from, &packet[..end.index(packet.len())]);
            world.receive(from, &packet);
        }
        let kept = format!("{:?}{:?}", world.browser.ping_slot(0), world.browser.details(&target));
        assert!(!kept.contains("\\u{") && !kept.contains("\\0"), "{kept}");
        world.browser.clear_ping_slot(0);
        Ok(())
    });
    outcome.unwrap();
}
