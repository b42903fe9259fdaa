//! Heartbeats.

use std::net::SocketAddr;

use super::{output, with_bare_game};
use crate::arena::Arena;

const MASTER: &str = "198.51.100.7:27950";

/// Answers the server's lookups, and counts the heartbeats that it has sent since the last call.
fn beats(arena: &mut Arena) -> usize {
    let master: SocketAddr = MASTER.parse().unwrap();
    while let Some(lookup) = arena.host.server.poll_lookup() {
        let answer =
            (lookup.name == "master.test").then(|| vec![master]).ok_or(format!("{}: unknown", lookup.name));
        let host = &mut arena.host;
        host.server.resolved(&mut host.common, lookup.ticket, answer);
    }
    arena.run_for(50);
    let expected = (master, b"\xFF\xFF\xFF\xFFheartbeat QuakeArena-1\n".to_vec());
    std::mem::take(&mut arena.strays).into_iter().filter(|stray| *stray == expected).count()
}

#[test]
fn only_a_public_server_so_much_as_looks_up_a_master() {
    let mut arena = with_bare_game("+set sv_master1 master.test +map oa_dm1");

    assert!(output(&mut arena, "heartbeat").contains("dedicated 2"));
    arena.run_for(1000);

    assert_eq!(arena.host.server.poll_lookup(), None);
}

#[test]
fn a_public_server_beats_at_its_start_its_first_player_every_five_minutes_and_its_end() {
    let masters = "+set sv_master1 master.test +set sv_master2 gone.test";
    let mut arena = with_bare_game(&format!("+set dedicated 2 {masters} +map oa_dm1"));
    arena.run_for(50);
    assert_eq!(beats(&mut arena), 1);
    assert!(arena.console().contains("WARNING: the master server gone.test: unknown"));

    for (name, expected) in [("ana", 1), ("bo", 0)] {
        arena.join([name]);
        assert_eq!(beats(&mut arena), expected);
    }
    for (seconds, expected) in [(290, 0), (10, 1)] {
        arena.run_for(seconds * 1000);
        assert_eq!(beats(&mut arena), expected);
    }
    for command in ["heartbeat", "killserver"] {
        arena.operate(command);
        assert_eq!(beats(&mut arena), 1);
    }
}

#[test]
fn a_master_is_answered_through_a_flood_and_not_pestered() {
    let mut arena = with_bare_game("+set dedicated 2 +set sv_master1 master.test +map oa_dm1");
    arena.run_for(50);
    beats(&mut arena);

    (0..40).for_each(|_| _ = (arena.operate("heartbeat"), arena.run_for(50)));
    assert_eq!(beats(&mut arena), 3);

    (0..50).for_each(|host| drop(arena.ask(&format!("203.0.113.{host}:1"), "getstatus")));
    assert!(arena.ask("203.0.113.99:1", "getinfo").is_empty() && !arena.ask(MASTER, "getinfo").is_empty());
}
