//! `getinfo`, `getstatus` and `rcon`, and the limits on them.

use harena_formats::info::Info;

use super::with_bare_game;
use crate::arena::Arena;

const FAR: &str = "203.0.113.5:40000";

/// How many of `count` requests are answered, each from the address that `from` gives for its number.
fn answered(arena: &mut Arena, count: u32, line: &str, from: impl Fn(u32) -> String) -> usize {
    (0..count).filter(|&number| !arena.ask(&from(number), line).is_empty()).count()
}

fn anywhere(number: u32) -> String {
    format!("{}:1", std::net::Ipv4Addr::from_bits(0xC612_0000 + number))
}

#[test]
fn getinfo_and_getstatus_describe_the_match() {
    let mut arena = with_bare_game("+set sv_hostname Home +map oa_dm1 +misbehave bot");
    arena.join(["^1ana"]);

    let answer = arena.ask(FAR, "getinfo xyz\n").remove(0);
    let info = Info::parse(answer.strip_prefix("infoResponse\n").unwrap());
    let keys = ["challenge", "protocol", "hostname", "mapname", "clients", "g_humanplayers", "sv_maxclients"];
    assert_eq!(keys.map(|key| info.get(key).unwrap()), ["xyz", "71", "Home", "oa_dm1", "2", "1", "8"]);

    let answer = arena.ask(FAR, "GetStatus xyz").remove(0);
    let lines: Vec<_> = answer.lines().collect();
    assert!(lines[1].contains("\\sv_hostname\\Home") && lines[1].ends_with("\\challenge\\xyz"), "{answer}");
    assert!(lines[2] == "0 0 \"unnamed\"" && lines[3].ends_with(" \"^1ana\"") && !lines[3].contains(" 0 "));
}

#[test]
fn what_is_no_sound_request_gets_no_answer() {
    let mut arena = with_bare_game("+map oa_dm1");
    let long = format!("getstatus {}", "x".repeat(129));
    for line in ["", "getinfoo", "getinfo a\\b", "infoResponse\n\\a\\b", "print\nhello", "disconnect", &long]
    {
        assert_eq!(arena.ask(FAR, line), [""; 0], "{line}");
    }

    arena.operate("killserver");
    assert!(arena.ask(FAR, "getinfo").is_empty());
}

#[test]
fn one_address_gets_ten_answers_and_then_one_a_second() {
    let mut arena = with_bare_game("+set rconPassword sesame +map oa_dm1");
    for line in ["getinfo", "getstatus", "getchallenge", "connect x", "rcon sesame echo", "rcon wrong echo"] {
        for address in [|port| format!("203.0.113.5:{}", port + 1), |host| format!("[2001:db8::{host}]:1")] {
            arena.run_for(10_000);
            assert_eq!(answered(&mut arena, 50, line, address), 10, "{line}");
            arena.run_for(2000);
            assert_eq!(answered(&mut arena, 50, line, address), 2, "{line}");
        }
    }
}

#[test]
fn all_addresses_together_get_only_so_many_answers() {
    let mut arena = with_bare_game("+set rconPassword sesame +map oa_dm1");
    for (line, burst, each_second) in
        [("getstatus", 10, 10), ("getchallenge", 64, 10), ("connect x", 10, 10), ("rcon wrong echo", 10, 1)]
    {
        assert_eq!(answered(&mut arena, 500, line, anywhere), burst, "{line}");
        arena.run_for(1000);
        assert_eq!(answered(&mut arena, 500, line, anywhere), each_second, "{line}");
    }
}

#[test]
fn a_flood_from_more_addresses_than_are_kept_shuts_out_no_player_or_operator_and_frees_no_guesser() {
    let mut arena = with_bare_game("+set rconPassword sesame +map oa_dm1");
    let guesser = |_| "198.51.100.1:1".to_owned();
    answered(&mut arena, 10, "rcon wrong echo", guesser);

    answered(&mut arena, 100_000, "getstatus", anywhere);

    assert_eq!(answered(&mut arena, 1, "rcon sesame echo", guesser), 0);
    assert_eq!(arena.ask(FAR, "rcon sesame echo here"), ["print\nhere\n"]);
    assert!(arena.connect("ana").is_ok());
}

#[test]
fn rcon_is_off_without_a_password() {
    let mut arena = with_bare_game("+map oa_dm1");
    for line in ["rcon \"\" quit", "rcon  quit", "rcon"] {
        assert_eq!(arena.ask(FAR, line), ["print\nNo rconpassword set on the server.\n"]);
    }
    assert!(!arena.host.common.quit_requested());
}

#[test]
fn rcon_runs_one_command_with_or_without_a_match_and_logs_no_password() {
    let mut arena = with_bare_game("+set rconPassword sesame");
    arena.ask(FAR, "rcon sesame map oa_dm1\n");
    assert!(arena.host.server.is_running());

    assert_eq!(arena.ask(FAR, "rcon \"sesame\" echo a; quit\nquit"), ["print\na; quit\n"]);
    for slip in ["rcon sesam quit", "rcon quit sesame", "rcon sesame2 quit"] {
        assert_eq!(arena.ask(FAR, slip), ["print\nBad rconpassword.\n"]);
    }
    arena.ask(FAR, "rcon sesame echo sesame");
    arena.ask(FAR, "rcon sesame set rconPassword \"open barley\"");
    assert_eq!(arena.ask(FAR, "rcon \"open barley\" echo again"), ["print\nagain\n"]);
    arena.run_for(100);

    let console = arena.console();
    assert!(console.contains("Rcon from 203.0.113.5:40000: map oa_dm1") && console.contains("Bad rcon from"));
    assert!(!console.contains("sesam") && !console.contains("barley"), "{console}");
    assert!(!arena.host.common.quit_requested());
}

#[test]
fn long_output_comes_whole_in_packets_that_end_with_a_line() {
    let mut arena = with_bare_game("+set rconPassword sesame +map oa_dm1");
    let listing = super::output(&mut arena, "cmdlist");

    let packets = arena.ask(FAR, "rcon sesame cmdlist");

    assert!(packets.len() > 1 && packets.iter().all(|packet| packet.len() < 1020 && packet.ends_with('\n')));
    let joined: String = packets.iter().map(|packet| packet.strip_prefix("print\n").unwrap()).collect();
    assert_eq!(harena_formats::text::strip_colors(&joined), listing);
}
