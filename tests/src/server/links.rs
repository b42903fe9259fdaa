//! Connections over real distances: loss, junk, rates, silence and floods.

use harena_protocol::{Dialect, MAX_MESSAGE_BYTES, SnapshotFlags};

use super::{output, with_bare_game};
use crate::arena::{Arena, Line, Seat, Visitor};

fn join_from_afar(arena: &mut Arena, host: u8, visitor: Visitor) -> Seat {
    let seat = arena.connect_as(visitor.at(&format!("203.0.113.{host}:27960"))).unwrap();
    assert!(arena.run_until(20_000, |arena| arena[seat].snapshots > 0));
    seat
}

fn fast(name: &str) -> Visitor {
    Visitor::named(name).with("rate", "25000")
}

#[test]
fn a_bad_line_loses_no_command_through_a_restart_and_a_change_of_map() {
    for (seed, dialect) in [(1, Dialect::QUAKE3), (2, Dialect::IOQUAKE3), (3, Dialect::QUAKE3)] {
        let mut arena = with_bare_game("+set com_legacyprotocol 68 +map oa_dm1 +misbehave essay");
        let ana = arena.connect_as(fast("ana").speaking(dialect).at("203.0.113.1:1")).unwrap();
        (arena[ana].uplink, arena[ana].downlink) = (Line::bad(seed), Line::bad(seed + 100));
        assert!(arena.run_until(30_000, |arena| arena[ana].snapshots > 0));

        let said: Vec<_> = (0..200).map(|number| format!("{number}{}", "x".repeat(number % 60))).collect();
        for (number, words) in said.iter().enumerate() {
            arena.command(ana, words);
            arena.run_for(150);
            if number == 100 {
                arena.operate("map_restart 0");
            }
        }
        arena.run_for(5000);
        let echoes = arena[ana].commands.iter().filter_map(|line| line.strip_prefix("print \"heard "));
        assert!(echoes.map(|echo| echo.trim_end_matches(['\n', '"'])).eq(&said), "{seed}");

        arena.operate("map oa_dm4");
        assert!(
            arena
                .run_until(30_000, |arena| arena[ana].gamestates == 2 && arena[ana].state().command_time > 0)
        );
    }
}

#[test]
fn junk_in_a_players_name_changes_nothing() {
    for dialect in [Dialect::QUAKE3, Dialect::IOQUAKE3] {
        let mut arena = with_bare_game("+set com_legacyprotocol 68 +map oa_dm1");
        let ana = join_from_afar(&mut arena, 1, fast("ana").speaking(dialect));
        arena.command(ana, "once");
        let (address, real) = (arena[ana].address, arena[ana].speak().remove(0));
        arena.exchange(address, &real);
        arena.run_for(100);
        let (mut dice, fresh) = (Line::default(), arena[ana].speak().remove(0));

        let mut junk = vec![real, [&fresh[..], &[0; MAX_MESSAGE_BYTES]].concat()];
        junk.extend((0..12).map(|length| fresh[..length].to_vec()));
        for _ in 0..3000 {
            let noise: Vec<u8> = (0..dice.roll(1500)).map(|_| dice.roll(256) as u8).collect();
            let [a, b, c, d] = (dice.roll(1 << 31) | dice.roll(2) << 31).to_le_bytes();
            junk.push([&[a, b, c, d], &fresh[4..6], &noise[..]].concat());
            junk.push([&b"\xFF\xFF\xFF\xFFconnect "[..], &noise].concat());
        }
        for packet in junk {
            arena.exchange("203.0.113.1:666".parse().unwrap(), &packet);
        }
        arena.command(ana, &"twice".repeat(200));
        arena.command(ana, &"again".repeat(200));
        arena.run_for(1000);

        let heard: Vec<_> = arena[ana].commands.iter().map(|line| &line[13..17]).collect();
        assert_eq!((heard, arena[ana].gamestates), (vec!["once", "twic", "agai"], 1));
    }
}

#[test]
fn a_wrong_server_id_does_not_reset_a_player() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    for id in [i32::MIN, 0, 2, i32::MAX] {
        arena[ana].configstrings.set(1, &format!("\\sv_serverid\\{id}")).unwrap();
        arena.command(ana, "donedl");
        arena.run_for(500);
    }

    assert!(arena[ana].gamestates == 1 && arena[ana].snapshots > 40);
}

#[test]
fn a_client_that_keeps_asking_for_the_gamestate_gets_few() {
    let mut arena = with_bare_game("+map oa_dm1");
    let ana = arena.connect("ana").unwrap();
    arena[ana].is_loading = true;
    for _ in 0..100 {
        arena.command(ana, "donedl");
        arena.run_for(50);
    }

    assert!((10..=27).contains(&arena[ana].gamestates), "{}", arena[ana].gamestates);
}

#[test]
fn a_command_for_the_last_map_does_not_reach_the_next() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.command(ana, "stale");
    arena.operate("map oa_dm4");
    arena.run_for(1000);
    arena.command(ana, "fresh");
    arena.run_for(500);

    assert!(arena[ana].was_told("heard fresh") && !arena[ana].was_told("heard stale"));
}

#[test]
fn a_player_follows_its_router_to_another_port() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana, bo] =
        [1, 2].map(|port| arena.connect_as(fast("guest").at(&format!("203.0.113.1:{port}"))).unwrap());
    arena.run_for(1000);

    arena[ana].address.set_port(50_000);
    [(ana, "here"), (bo, "too")].into_iter().for_each(|(seat, word)| arena.command(seat, word));
    arena.run_for(200);

    assert_eq!(
        [ana, bo].map(|seat| arena[seat].commands.concat()),
        ["print \"heard here\n\"", "print \"heard too\n\""]
    );
}

#[test]
fn a_silent_player_times_out_and_a_dropped_one_is_told_until_it_hears() {
    let mut arena = with_bare_game("+set sv_timeout 5 +map oa_dm1");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena[ana].uplink.loss = 100;
    arena.run_for(4900);
    assert!(arena.host.server.player(0).is_some());
    arena.run_for(300);
    assert!(arena[bo].was_told("ana timed out"));

    (arena[bo].downlink.loss, arena[bo].snapshots) = (100, 0);
    arena.operate("kick bo");
    arena.run_for(1000);
    arena[bo].downlink.loss = 0;
    arena.run_for(5000);

    // A stock client runs a command only when a snapshot follows it.
    assert!(arena[bo].was_told("disconnect \"was kicked") && arena[bo].snapshots == 1);
}

#[test]
fn a_player_gets_no_more_than_its_rate_within_the_operators_bounds() {
    for (settings, wish, expected) in [
        ("", "4000", 4000),
        ("+set sv_maxRate 5000", "90000", 5000),
        ("+set sv_minRate 8000", "1", 8000),
        ("", "-99999999999", 1000),
    ] {
        let mut arena = with_bare_game(&format!("{settings} +map oa_dm1"));
        let ana = join_from_afar(&mut arena, 1, Visitor::named("ana").with("rate", wish));
        arena.run_for(1000);

        arena[ana].bytes_heard = 0;
        arena.operate("misbehave lecture 900");
        arena.run_for(10_000);

        let rate = arena[ana].bytes_heard / 10;
        assert!((expected * 8 / 10..expected * 12 / 10).contains(&rate), "{settings}: {rate}");
    }
}

#[test]
fn the_lan_has_no_rate_unless_told_to_and_a_delayed_snapshot_says_so() {
    for (forced, is_delayed) in [(1, false), (0, true)] {
        let mut arena = with_bare_game(&format!("+set sv_lanForceRate {forced} +map oa_dm1"));
        let ana = arena.connect_as(Visitor::named("ana").with("rate", "1000")).unwrap();
        arena.run_for(3000);

        arena.operate("misbehave lecture 1");

        let is_flagged = |arena: &Arena| arena[ana].snapshot.flags.contains(SnapshotFlags::RATE_DELAYED);
        assert_eq!(arena.run_until(3000, is_flagged), is_delayed);
    }
}

#[test]
fn a_player_gets_as_many_snapshots_as_it_asks_for_up_to_the_frame_rate() {
    let mut arena = with_bare_game("+map oa_dm1");
    let seats = ["5", "40", "0"].map(|snaps| arena.connect_as(fast("guest").with("snaps", snaps)).unwrap());
    arena.run_for(500);

    seats.into_iter().for_each(|seat| arena[seat].snapshots = 0);
    arena.run_for(2000);

    assert_eq!(seats.map(|seat| arena[seat].snapshots), [10, 40, 2]);
}

#[test]
fn ping_is_the_time_there_and_back() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);
    arena[ana].uplink.jitter = 200;
    arena.run_for(3000);

    let status = output(&mut arena, "status");
    let ping: u32 = status.lines().nth(3).unwrap().split_whitespace().nth(2).unwrap().parse().unwrap();
    assert!((30..200).contains(&ping), "{status}");
}

#[test]
fn a_burst_never_overruns_the_commands_that_a_stock_client_keeps() {
    let mut arena = with_bare_game("+map oa_dm1");
    let [ana] = arena.join(["ana"]);

    arena.operate("say a\n".repeat(300).as_str());
    for _ in 0..15 {
        let before = arena[ana].commands.len();
        arena.run_for(200);
        assert!(arena[ana].commands.len() - before <= 64);
    }

    assert_eq!(arena[ana].commands.len(), 300);
}

#[test]
fn a_player_who_loads_through_restarts_and_chat_still_enters() {
    let mut arena = with_bare_game("+map oa_dm1");
    let ana = arena.connect("ana").unwrap();
    arena[ana].is_loading = true;
    arena.run_for(200);

    arena.operate("map_restart 0; misbehave lecture 5000; map_restart 0; say welcome");
    arena.run_for(1000);
    assert!(output(&mut arena, "status").contains("CON ana"));
    arena[ana].is_loading = false;
    arena.run_for(3000);

    assert!(
        arena[ana].state().command_time > 0 && arena[ana].gamestates == 1 && arena[ana].was_told("welcome")
    );
}

#[test]
fn flood_protection_ignores_excess_commands_and_puts_off_excess_settings() {
    let mut arena = with_bare_game("+set sv_floodProtect 1 +map oa_dm1");
    let [ana] = arena.join(["ana"]);
    let heard = |arena: &Arena| arena[ana].commands.iter().filter(|line| line.contains("heard")).count();

    for number in 0..30 {
        arena.command(ana, "spam");
        arena.command(ana, &format!("userinfo \\name\\ana{number}"));
    }
    arena.run_for(200);
    assert!(heard(&arena) == 10 && arena[ana].was_told("Flood protection"));
    assert!(output(&mut arena, "status").contains("ana4 "));

    arena.run_for(1000);
    arena.command(ana, "sorry");
    arena.run_for(200);
    assert!(heard(&arena) == 11 && output(&mut arena, "status").contains("ana29 "));
}
