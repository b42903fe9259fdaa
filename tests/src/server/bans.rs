//! Bans, and their file.

use std::fs;

use harena_console::{ModuleKind, Rights};

use super::{bare_home, output, with_bare_game};
use crate::arena::{Arena, Visitor};

fn admits(arena: &mut Arena, address: &str) -> bool {
    arena
        .connect_as(Visitor::named("guest").at(address))
        .inspect_err(|error| {
            assert!(error.to_string().contains("banned"), "{error}");
        })
        .is_ok()
}

#[test]
fn a_range_is_banned_but_for_its_exceptions_and_stays_so_after_a_restart() {
    let mut arena = with_bare_game("+banaddr 203.0.113.77/24 +exceptaddr 203.0.113.5 +banaddr 2001:db8::/32");
    assert!(output(&mut arena, "banaddr 203.0.113.9").contains("part of the ban 203.0.113.0/24 already"));

    let mut arena = Arena::start(arena.home, "+map oa_dm1");
    let addresses =
        ["203.0.113.6:1", "[2001:db8:5::1]:1", "[::ffff:203.0.113.6]:1", "203.0.113.5:1", "203.0.114.6:1"];
    assert_eq!(addresses.map(|address| admits(&mut arena, address)), [false, false, false, true, true]);
    assert_eq!(
        output(&mut arena, "listbans"),
        "Ban #1: 203.0.113.0/24\nBan #2: 2001:db8::/32\nExcept #1: 203.0.113.5/32\n"
    );

    arena.operate("bandel 2; exceptdel 203.0.0.0/8");
    assert_eq!(output(&mut arena, "rehashbans; listbans"), "Ban #1: 203.0.113.0/24\n");
    arena.operate("flushbans; rehashbans");
    assert!(admits(&mut arena, "203.0.113.6:1"));
}

#[test]
fn banning_a_client_drops_everybody_in_its_range() {
    let mut arena = with_bare_game("+map oa_dm1");
    let addresses = ["203.0.113.5:1", "203.0.113.6:1", "198.51.100.1:1"];
    let seats = addresses.map(|address| arena.connect_as(Visitor::named("guest").at(address)).unwrap());
    arena.run_for(500);

    arena.operate("banaddr 0 24");
    arena.run_for(200);

    assert_eq!(seats.map(|seat| arena[seat].was_told("disconnect \"was banned")), [true, true, false]);
}

#[test]
fn a_slip_bans_nobody_and_says_what_is_wrong() {
    let mut arena = with_bare_game("+map oa_dm1");
    for (command, answer) in [
        ("banaddr", "usage: banaddr"),
        ("banaddr example.test", "usage: banaddr"),
        ("banaddr 203.0.113.5/33", "usage: banaddr"),
        ("banaddr 3", "no client 3"),
        ("bandel 0", "no ban 0"),
        ("exceptdel 99999999999999999999999", "usage: exceptdel"),
    ] {
        assert!(output(&mut arena, command).contains(answer), "{command}");
    }
    arena.host.common.queue("banaddr 203.0.113.5", Rights::Module(ModuleKind::Game));
    arena.run_for(50);

    assert_eq!(output(&mut arena, "listbans"), "There are no bans.\n");
    assert!(arena.host.common.open_for(ModuleKind::Game, "ServerBans.dat", false).is_err());
}

#[test]
fn ioquake3s_file_is_read_and_no_line_of_it_is_lost() {
    let old = "\u{feff}0 203.0.113.9 24\r\n1 203.0.113.5:27960 32\r\nwhat is this\r\n0 2001:db8::1 128";
    let mut arena = Arena::start(bare_home().with("baseoa/serverbans.dat", old), "+map oa_dm1");
    assert!(arena.console().contains("serverbans.dat: line 3 "), "{}", arena.console());
    assert!(!admits(&mut arena, "203.0.113.6:1") && admits(&mut arena, "203.0.113.5:1"));

    let file = arena.home.path("baseoa/serverbans.dat");
    fs::write(&file, format!("{old}\n0 192.0.2.1 32 \n")).unwrap();
    arena.operate("banaddr 198.51.100.1");

    let lines = "0 203.0.113.0 24\n1 203.0.113.5 32\n0 2001:db8::1 128\n0 192.0.2.1 32\n0 198.51.100.1 32";
    assert_eq!(
        fs::read_to_string(file).unwrap(),
        format!("// Harena bans, format 1\n{lines}\nwhat is this\n")
    );
}

#[test]
fn a_ban_that_cannot_be_saved_holds_and_says_so() {
    let newer = "// Harena bans, format 2\n";
    for (arguments, cause) in [("", "newer Harena"), ("+set sv_banFile games.log", "like serverbans*.dat")] {
        let home = bare_home().with("baseoa/serverbans.dat", newer);
        let mut arena = Arena::start(home, &format!("{arguments} +map oa_dm1"));

        assert!(output(&mut arena, "banaddr 203.0.113.5; banaddr 203.0.113.6").contains(cause));

        assert!(!admits(&mut arena, "203.0.113.5:1"));
        assert_eq!(fs::read_to_string(arena.home.path("baseoa/serverbans.dat")).unwrap(), newer);
    }
}

#[test]
fn bans_in_a_file_of_another_name_are_in_force() {
    let home = bare_home().with("baseoa/bans.dat", "0 203.0.113.0 24\n");
    let mut arena = Arena::start(home, "+set sv_banFile bans.dat +map oa_dm1");

    assert!(!admits(&mut arena, "203.0.113.5:1") && arena.console().contains("read but not saved"));
}
