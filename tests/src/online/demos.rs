//! Recording and playing demos.

use std::fs;

use harena_console::{ModuleKind, Rights};
use harena_protocol::demo;
use harena_vm::host::Phase;

use super::Wire;
use crate::desk::{Desk, FRAME};
use crate::home::{self, Home};

const OPENARENAS: &str = "demos/demo088-test1.dm_71";

/// Plays a demo to its end, and returns where the player was in each frame.
fn watch(desk: &mut Desk, name: &str) -> Vec<glam::Vec3> {
    desk.operate(&format!("demo {name}"));
    let mut path = Vec::new();
    while desk.engine.client.phase() != Phase::Disconnected {
        path.extend(desk.engine.client.player().map(|player| player.origin));
        desk.run_for(FRAME);
        assert!(path.len() < 10_000, "the demo does not end");
    }
    path
}

fn cinema(home: Home) -> Desk {
    Desk::start(home, "+set r_picmip 4")
}

#[test]
fn openarenas_demo_plays_to_its_end_as_a_timedemo_and_then_the_next_command_runs() {
    let mut desk = cinema(Home::default());
    desk.operate("timedemo 1; set nextdemo \"echo over\"");
    watch(&mut desk, "DEMO088-test1");
    desk.run_for(FRAME);

    let console = desk.console();
    let result = console.lines().find(|line| line.contains(" fps ")).unwrap_or_else(|| panic!("{console}"));
    let (frames, rest) = result.split_once(' ').unwrap();
    // ioquake3 draws 3,398 frames.
    assert!((3396..=3400).contains(&frames.parse().unwrap()), "{result}");
    assert!(
        rest.starts_with("frames 8") && rest.ends_with(" seconds 40.0 fps 25.0/25.0/25.0/0.0 ms"),
        "{result}"
    );
    assert!(console.contains("\nmedian 25.000 ms, 99% 25.000 ms, worst 25.000 ms at frame 1\n"), "{console}");
    assert!(console.ends_with("over\n") && !console.contains("ERROR") && desk.cvar("nextdemo").is_empty());
}

#[test]
fn a_demo_from_the_middle_of_a_match_shows_what_happened_and_sets_no_cvar() {
    let mut wire = Wire::playing("+map oa_dm1");
    wire.delay = 75;
    wire.operate("name Ana");
    wire.run_for(3000);
    wire.operate("record duel; +back");
    wire.run_for(1000);
    wire.operate("-back; say recorded");
    wire.run_for(1000);
    let place = wire.desk.engine.client.player().unwrap().origin;
    wire.arena.operate("map oa_dm4");
    wire.run_for(2000);
    // Without `stoprecord`, the file is what a kill would leave.
    let file = fs::read(wire.desk.home.path("baseoa/demos/duel.dm_71")).unwrap();
    assert!(demo::records(&file).all(|record| record.is_ok()));

    let mut desk = cinema(Home::default().with("baseoa/demos/duel.dm_68", file));
    let path = watch(&mut desk, "duel");
    assert!(path.contains(&place) && (100..170).contains(&path.len()), "{} frames", path.len());
    assert!(desk.console().contains("Ana: recorded") && !desk.console().contains("WARNING: demos"));

    let shared = |desk: &Desk| ["sv_cheats", "sv_paks", "sv_serverid"].map(|name| desk.cvar(name).to_owned());
    let before = shared(&desk);
    desk.operate("demo duel.dm_68");
    desk.wait_for(Phase::Playing);
    assert!(desk.engine.common.cvars.iter().all(|(_, cvar)| cvar.writer() != Rights::Remote));
    assert_eq!(shared(&desk), before);
}

#[test]
fn a_recording_never_replaces_another_nor_leaves_its_folder() {
    let mut desk = Desk::start(
        Home::default().with("baseoa/demos/duel.dm_71", "precious"),
        "+set r_picmip 4 +map oa_dm1",
    );
    desk.wait_for(Phase::Playing);
    for name in ["duel", "", "", "../../escape"] {
        desk.engine
            .common
            .queue(&format!("record {name}; wait 20; stoprecord"), Rights::Module(ModuleKind::Cgame));
        desk.run_for(500);
    }

    let mut names = desk.engine.common.vfs.list("demos", ".dm_71");
    names.retain(|name| !name.contains("test"));
    assert_eq!(names, ["demo0000.dm_71", "demo0001.dm_71", "duel-2.dm_71", "duel.dm_71"]);
    assert_eq!(fs::read(desk.home.path("baseoa/demos/duel.dm_71")).unwrap(), b"precious");
    assert!(
        desk.console().contains("duel.dm_71 is there already") && !desk.home.path("escape.dm_71").exists()
    );
    assert!(!watch(&mut desk, "duel-2").is_empty() && !desk.engine.server.is_running());
}

#[test]
fn a_damaged_demo_plays_up_to_the_damage_and_then_says_so() {
    let whole = home::installed().read(OPENARENAS).unwrap();
    let sound: Vec<u8> = demo::records(&whole).take(40).flat_map(|record| record.unwrap().encode()).collect();
    let garbled = demo::Record { sequence: 1 << 20, message: &[0x55; 3] }.encode();
    for (tail, cause) in
        [(&b"\x01"[..], "cut short"), (b"\0\0\0\0\xFE\xFF\xFF\x7F", "claims"), (&garbled, "the message")]
    {
        let mut desk = cinema(Home::default().with("baseoa/demos/bad.dm_66", [&sound, tail].concat()));

        assert!(watch(&mut desk, "bad").len() > 60);

        let console = desk.console();
        assert!(
            console.contains("demos/bad.dm_66 is damaged after 40 messages") && console.contains(cause),
            "{console}"
        );
    }
}

#[test]
fn a_demo_that_is_missing_empty_or_too_old_is_named_and_ends_no_match() {
    let mut desk = Desk::start(
        Home::default().with("baseoa/demos/empty.dm_71", demo::END),
        "+set r_picmip 4 +map oa_dm1",
    );
    desk.wait_for(Phase::Playing);
    for (name, cause) in [("typo", "demos/typo: not found"), ("old.dm_48", "only .dm_66 to .dm_71")] {
        desk.operate(&format!("demo {name}"));
        assert!(desk.take_console().contains(cause) && desk.engine.client.phase() == Phase::Playing);
    }
    assert!(watch(&mut desk, "empty").is_empty() && desk.console().contains("has no match in it"));
}

#[test]
fn screenshots_and_demos_that_a_module_asks_for_count_against_its_disk_quota() {
    let home = Home::default().with("mod/vm/cgame.wasm", crate::mods::component("unruly_cgame"));
    let mut desk = Desk::start(
        home.with("policy.toml", "[mods.mod]\ndisk = 1"),
        "+set fs_game mod +set r_picmip 4 +map oa_dm1",
    );
    desk.wait_for(Phase::Playing);

    // Each takes 230 kB, and an empty demo counts as 4.
    let text = "screenshot; ".repeat(8) + "wait 4; " + &"record; stoprecord; ".repeat(100);
    desk.engine.common.queue(&text, Rights::Module(ModuleKind::Cgame));
    desk.run_for(200);

    let count = |folder| fs::read_dir(desk.home.path(folder)).map_or(0, Iterator::count);
    assert!(count("mod/screenshots") == 4 && count("mod/demos") < 40, "{}", desk.console());
    desk.operate("screenshot mine");
    assert!(
        desk.console().contains("filled its quota") && desk.home.path("mod/screenshots/mine.tga").exists()
    );
}

#[test]
fn nextdemo_follows_a_demo_that_cannot_be_played_but_not_in_a_circle() {
    let home = Home::default().with("baseoa/rare.pk3", super::map_pak("rare", 0));
    let mut desk = Desk::start(home, "+set r_picmip 4 +map rare");
    desk.wait_for(Phase::Playing);
    desk.operate("record lost");
    desk.run_for(500);
    desk.operate("stoprecord");
    let file = fs::read(desk.home.path("baseoa/demos/lost.dm_71")).unwrap();

    let mut desk = cinema(Home::default().with("baseoa/demos/lost.dm_71", file));
    for (name, cause) in [("typo", "demos/typo: not found"), ("lost", "Cannot play the demo lost")] {
        desk.operate(&format!("set nextdemo \"set after {name}\"; demo {name}"));
        desk.run_for(200);
        assert!(desk.cvar("after") == name && desk.take_console().contains(cause), "{name}");
    }
    desk.operate("set again \"set nextdemo vstr again; demo gone\"; vstr again");
    desk.run_for(200);
    assert_eq!(desk.console().matches("demos/gone: not found").count(), 2);
}

#[test]
fn a_recording_of_nothing_leaves_no_file() {
    let mut wire = Wire::playing("+map oa_dm1");
    wire.operate("record two; stoprecord");
    assert!(
        wire.desk.console().contains("is not kept")
            && !wire.desk.home.path("baseoa/demos/two.dm_71").exists()
    );
}
