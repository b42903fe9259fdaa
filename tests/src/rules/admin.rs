//! The `!` commands, `admin.dat`, and the operator's address filters.

use std::fs;

use super::chat::news;
use super::{Reading, Stage};
use crate::arena::{Arena, Seat, Visitor};
use crate::home::Home;

/// As OpenArena writes it, with what an operator has added. Ana is the first to join, and Bo the second.
const FILE: &str = "// Ask Ana first
[level]
level   = 0
name    = Guest
flags   = ah

[level]
level   = 3
name    = ^2Warden
flags   = ahikbBmwNSdpKsG?

[level]
level   = 5
name    = Owner
flags   = *

[admin]
name    = ana
guid    = 00000000000000000000000000000001
level   = 5
flags   = 
email   = ana@example.org

[admin]
name    = bo
guid    = 00000000000000000000000000000002
level   = 3
flags   = -S

[ban]
name    = pest
guid    = 
ip      = 192.0.2.
reason  = spam
made    = 01/02/11 10:00:00
expires = 0
banner  = ana

[command]
command = heavy
exec    = g_gravity 2000
desc    = makes everybody heavy
levels  = 3 5 

";

fn open(file: impl AsRef<[u8]>) -> (Arena, [Seat; 3]) {
    let mut arena = Stage::new().open_in(Home::default().with("baseoa/admin.dat", file), "");
    let seats = arena.join(["ana", "bo", "cy"]);
    (arena, seats)
}

#[track_caller]
fn expect(arena: &mut Arena, seat: Seat, command: &str, expected: &str) {
    news(arena, seat);
    arena.order(seat, command);
    let answer = news(arena, seat).concat();
    assert!(answer.contains(expected), "{command}: {answer}");
}

/// Why a visitor is turned away; nothing if it is let in.
fn refusal(arena: &mut Arena, number: usize, address: &str) -> String {
    arena.run_for(3100);
    let visitor = Visitor::numbered(&format!("guest{number}"), number).at(&format!("{address}:1"));
    arena.connect_as(visitor).err().map_or(String::new(), |error| error.to_string())
}

fn stored(arena: &Arena) -> String {
    fs::read_to_string(arena.home.path("baseoa/admin.dat")).unwrap()
}

#[test]
fn levels_and_flags_say_who_may_do_what_to_whom() {
    let (mut arena, [ana, bo, cy]) = open(FILE);

    for (seat, command, expected) in [
        (cy, "say !admintest", "cy^7 is a level 0 admin (Guest^7)"),
        (cy, "!help", "you have 2 commands"),
        (cy, "!kick bo now", "permission denied"),
        (cy, "!heavy", "permission denied"),
        (bo, "!slap cy", "permission denied"),
        (bo, "!mute ana", "ranks above you"),
        (bo, "!setlevel cy 5", "above your own level"),
        (bo, "!kick cy", "give a reason"),
        (bo, "!putteam", "usage: !putteam PLAYER"),
        (bo, "!unban 1", "longer than you may give"),
        (bo, "!help heavy", "makes everybody heavy"),
        (bo, "!listplayers", " 0 ^2F^7  5 Owner^7            (*00000001)   ana"),
        (bo, "say !mute CY", "bo^7 muted cy"),
        (cy, "say let me speak", "You are muted."),
        (cy, "userinfo \\name\\free", "while you are muted"),
        (bo, "!rename cy Sy Young", "cy^7 renamed to Sy Young"),
        (ana, "!slap young 500 wake up", "slapped Sy Young^7: wake up"),
        (ana, "!disorient 2", "disoriented Sy Young"),
        (ana, "!lock free", "locked the free team"),
        (bo, "say !heavy", "!heavy"),
    ] {
        expect(&mut arena, seat, command, expected);
    }
    assert_eq!((arena[cy].health(), arena[cy].state().view_angles.z.abs()), (1, 180.0));
    assert_eq!(arena.cvar("g_gravity"), "2000");
    arena.order(ana, "!orient 2");
    assert_eq!(arena[cy].state().view_angles.z, 0.0);
    arena.order(bo, "!putteam 2 s");
    expect(&mut arena, cy, "team free", "is locked");

    arena.operate("map_restart 0");
    arena.run_for(500);
    expect(&mut arena, cy, "vsay hello", "You are muted.");
    arena.order(ana, "!unmute 2");
    arena.order(cy, "a help");
    assert!(arena[bo].was_told("[PLAYER] Sy Young^7: ^6help"));
    arena.order(bo, "disconnect");
    expect(&mut arena, cy, "userinfo \\name\\^3BO", "belongs to an admin");

    let log = fs::read_to_string(arena.home.path("baseoa/admin.log")).unwrap();
    let guid = |number: u8| format!("{number:032}");
    assert!(log.contains(&format!(": 2: {}: cy: ah: attempted: \"!kick bo now\"\n", guid(3))), "{log}");
    assert!(log.contains(&format!(": bo: -SahikbBmwNSdpKsG?: mute: {}: cy: \"\"\n", guid(3))), "{log}");
    assert_eq!(stored(&arena), FILE, "nothing that is stored has changed");
}

#[test]
fn bans_and_warnings_are_kept_beside_all_that_the_file_had() {
    let utf16: Vec<u8> = format!("\u{feff}{FILE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (mut arena, [ana, bo, cy]) = open(utf16);
    assert!(refusal(&mut arena, 10, "192.0.2.77").contains("banned by ana^7 for ever: spam"));
    assert_eq!(refusal(&mut arena, 11, "192.0.20.1"), "");

    // She has left already, and the operator has just edited the file.
    arena.order(cy, "disconnect");
    fs::write(arena.home.path("baseoa/admin.dat"), format!("{FILE}// New\n")).unwrap();
    expect(&mut arena, bo, "!ban cy 9w camping", "banned cy^7 for 2w: camping");
    assert!(
        stored(&arena)
            .starts_with(&format!("// Harena admin file, format 1\n{FILE}// New\n[ban]\nname    = cy\n"))
    );

    arena.operate("devmap stage");
    assert!(refusal(&mut arena, 2, "10.5.5.5").contains("camping"), "known by her guid");
    assert!(refusal(&mut arena, 12, "10.0.0.3").contains("camping"), "and by her address");
    expect(&mut arena, ana, "!adjustban 2 -1w", "banned cy^7 for ");
    expect(&mut arena, ana, "!showbans 10.0.", "   2 cy^7 10.0.0.3 for ");
    expect(&mut arena, ana, "!unban 2", "lifted the ban of cy");
    assert_eq!(refusal(&mut arena, 2, "10.5.5.5"), "");
    assert!(!stored(&arena).contains("camping"));

    for expected in ["warned guest2", "warned guest2", "was banned for 1h: too many warnings"] {
        expect(&mut arena, bo, "!warn guest2 rude", expected);
    }
    expect(&mut arena, ana, "!setlevel bo 0", "gave bo^7 level 0");
    expect(&mut arena, bo, "!kick guest11 bye", "permission denied");
    expect(&mut arena, ana, "!kick guest11", "was kicked by ana");
    assert!(refusal(&mut arena, 11, "10.7.7.7").contains("no reason given"));
    assert_eq!(stored(&arena).matches("[warning]").count(), 3);
}

#[test]
fn a_damaged_or_newer_file_is_used_as_far_as_it_goes_and_never_written() {
    for (file, mistake) in [
        (
            FILE.replace("level   = 3\nflags   = -S", "level   = three"),
            "admin.dat: line 27: level must be a whole",
        ),
        (format!("// Harena admin file, format 2\n{FILE}"), "admin.dat: line 1: the file has format 2"),
    ] {
        let (mut arena, [ana, ..]) = open(&file);

        expect(
            &mut arena,
            ana,
            "!ban cy 1h rude",
            "this holds only until the match ends, as admin.dat needs mending",
        );

        assert_eq!(arena.console().matches(mistake).count(), 1, "{}", arena.console());
        assert!(refusal(&mut arena, 2, "10.5.5.5").contains("rude"));
        assert_eq!(stored(&arena), file);
    }
}

#[test]
fn the_operator_makes_the_first_admin_filters_addresses_and_ejects() {
    let mut arena = Stage::new().open_with("+set g_banIPs 198.51.100.300");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.operate("!setlevel ana 5; addip 192.0.*.*; addip 2001:db8::/32; addip 192.0; addip nobody; listip");
    assert!(stored(&arena).contains("name    = ^1Server Operator\nflags   = *\n\n[admin]\nname    = ana\n"));
    assert_eq!(arena.cvar("g_banIPs"), "198.51.100.300 192.0.*.* 2001:db8::/32 ");
    for said in
        ["g_banIPs: 198.51.100.300 is no range", "192.0 is listed already", "addip: nobody is no range"]
    {
        assert!(arena.console().contains(said), "{said}: {}", arena.console());
    }
    for address in ["192.0.9.9", "[2001:db8::5]"] {
        assert!(refusal(&mut arena, 5, address).contains("You are banned"), "{address}");
    }

    arena.operate("removeip 2001:db8::/32; g_filterBan 0");
    assert!(refusal(&mut arena, 6, "[2001:db8::5]").contains("You are banned"));
    assert_eq!(refusal(&mut arena, 7, "192.0.9.9"), "");

    arena.operate("clientkick_game 1; eject ana time for bed");
    arena.run_for(200);
    assert!(arena[bo].was_told("was kicked") && arena[ana].was_told("time for bed"));
}
