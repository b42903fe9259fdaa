//! New code takes over a running match, or else changes nothing.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};

use harena_dedicated::Host;

use super::{GAME, assert_has, edited, output, reload, start, tally, wait_until};
use crate::arena::{Arena, Seat};
use crate::home::{self, Home};
use crate::{legacy, mods};

const MACHINE_GUN: u8 = 2;

/// Has `shooter` fire until `victim` is hit, and returns the health that this took.
fn wound(arena: &mut Arena, shooter: Seat, victim: Seat) -> i32 {
    let (target, before) = (arena[victim].state().origin, arena[victim].state().stats[0]);
    arena[shooter].aim_at(target);
    (arena[shooter].input.weapon, arena[shooter].input.buttons) = (MACHINE_GUN, 1);
    assert!(
        arena.run_until(2000, |arena| arena[victim].state().stats[0] < before - 2),
        "{}",
        arena.console()
    );
    arena[shooter].input.buttons = 0;
    before - arena[victim].state().stats[0]
}

#[test]
fn damage_that_is_edited_during_a_match_counts_with_scores_and_positions_kept() {
    let mut arena = start(harena_stock::MODULES.game, "");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.command(ana, "kill");
    arena.run_for(2000);
    arena[ana].input.buttons = 1;
    assert!(arena.run_until(2000, |arena| arena[ana].state().stats[0] > 0));
    arena[ana].input.buttons = 0;
    arena.command(ana, "setviewpos -560 768 30");
    arena.command(bo, "setviewpos -400 768 30");
    arena.run_for(2000);
    assert!(wound(&mut arena, ana, bo) < 20);
    arena.run_for(2000);
    let standing =
        |arena: &Arena| [ana, bo].map(|it| (arena[it].state().origin, arena[it].state().persistant[0]));
    let (before, entities) = (standing(&arena), arena[ana].entities().len());

    assert_has(&reload(&mut arena, mods::component("one_hit")), &["Reloaded the game module in "]);
    arena.run_for(200);

    assert_eq!((standing(&arena), arena[ana].entities().len(),), (before, entities));
    assert_ne!(before[0].1, before[1].1);
    assert!(wound(&mut arena, ana, bo) > 100);
    arena.run_for(200);
    assert_eq!((arena[ana].state().persistant[0], arena[ana].gamestates), (before[0].1 + 1, 1));
}

#[test]
fn code_that_does_not_load_is_refused_with_the_reason_and_the_old_goes_on() {
    let mut arena = start(tally(), "");
    let [ana] = arena.join(["ana"]);
    let whole = tally();
    let cases: [(Vec<u8>, &[&str]); 9] = [
        (Vec::new(), &["neither WebAssembly nor QVM"]),
        (whole[..whole.len() / 2].to_vec(), &["cannot be loaded"]),
        (mods::component("unruly_ui"), &["a ui module, not a game", "engine/ui@0.1.0", "engine/game@0.1.0"]),
        (
            edited(tally(), "@0.1.0", "@0.1.7"),
            &["built for harena:engine@0.1.7", "has harena:engine@0.1.0", "newer"],
        ),
        (edited(tally(), "@0.1.0", "@0.0.9"), &["built for harena:engine@0.0.9", "build it again"]),
        (edited(tally(), "harena:", "strange"), &["cannot be loaded"]),
        (edited(tally(), "add-bot", "add-cat"), &["this engine's harena:engine@0.1.0 lacks", "add-cat"]),
        (edited(tally(), "game-state", "game-stale"), &["does not export game-state", "use map_restart 0"]),
        (legacy::c_mod("c-game", "qagame"), &["the legacy interface has no way", "use map_restart 0"]),
    ];
    for (count, (module, reasons)) in (1..).zip(cases) {
        let said = reload(&mut arena, module);
        assert_has(&said, &["ERROR: vm_reload: the game module stays as it was"]);
        assert_has(&said, reasons);
        assert_has(&output(&mut arena, "count"), &[&format!("counted {count}, crate true")]);
    }
    arena.run_for(200);
    assert_eq!((arena[ana].configstrings.get(20), arena[ana].gamestates), ("9", 1));
}

#[test]
fn all_that_a_failed_restore_has_done_is_undone() {
    let mut arena = start(tally(), "+set messy 1");
    let [ana, bo] = arena.join(["ana", "bo"]);
    let newer = edited(tally(), "step=1, schema=1", "step=5, schema=2");

    for (count, misdeed, reason) in [(1, "", "does not take the state"), (2, "panic", "a planted panic")] {
        arena.operate(&format!("set game_at_restore \"{misdeed}\""));
        assert_has(&reload(&mut arena, &newer), &["the game module stays as it was", reason]);
        arena.run_for(300);

        arena.operate("status; cmdlist spoiled; cmdlist count; sv_hostname; count");
        let said = arena.take_console();
        assert_has(&said, &["ana", "bo", "Add to the tally", &format!("counted {count}, crate true")]);
        assert!(!said.contains("spoiled") && arena.host.server.player(2).is_none(), "{said}");
        assert!(arena[ana].commands.is_empty() && arena[bo].commands.is_empty());
        assert!(arena[ana].entities().len() == 1 && arena[ana].configstrings.get(20) != "spoiled");
        assert!(!arena.home.path("mod/spoiled.txt").exists());
    }

    arena.operate("set game_at_restore \"\"");
    assert_has(&reload(&mut arena, tally()), &["Reloaded", "client 1 leaves"]);
    arena.run_for(300);
    assert!(arena[ana].was_told("spoiled") && arena[ana].configstrings.get(20) == "spoiled");
    assert!(arena[ana].entities().is_empty() && arena.host.server.player(2).is_some());
}

#[test]
fn a_reload_follows_new_defaults_but_not_over_what_was_set_or_waits_for_the_next_match() {
    let mut arena = start(tally(), "");
    arena.operate("count; tally_mode new");

    reload(&mut arena, edited(tally(), "step=1,", "step=5,"));
    assert_has(&output(&mut arena, "count; tally_step 7"), &["counted 6"]);
    reload(&mut arena, tally());

    assert_eq!([arena.cvar("tally_step"), arena.cvar("tally_mode")], ["7", "old"]);
    arena.operate("map_restart 0");
    assert_eq!(arena.cvar("tally_mode"), "new");
}

#[test]
fn a_game_that_faults_as_it_saves_is_contained_and_the_next_reload_starts_the_map() {
    let mut arena = start(tally(), "+set game_at_save panic");
    assert_has(&reload(&mut arena, tally()), &["a planted panic", "faulted as it gave its state"]);
    assert!(arena.host.server.is_recovering());

    assert_has(&reload(&mut arena, tally()), &["Starting oa_dm1"]);
    assert!(arena.host.server.is_running());
}

#[test]
fn a_watched_file_is_taken_once_it_is_whole_and_has_stopped_changing() {
    let (home, clock) = (Home::default().with(GAME, tally()), Arc::new(AtomicI32::new(0)));
    let reading = clock.clone();
    let arguments = "+set fs_game mod +set vm_watch 2 +devmap oa_dm1";
    let (common, transcript) =
        home.start_with_clock(arguments, true, Box::new(move || reading.load(Ordering::Relaxed)));
    let mut host = Host::new(common, home::runtime(), 1);
    let mut look = |times| {
        for _ in 0..times {
            clock.fetch_add(100, Ordering::Relaxed);
            wait_until(|| {
                host.frame(0);
                !host.server.is_reloading(&host.common)
            });
        }
        host.common.queue("count", harena_console::Rights::Operator);
        host.run_commands();
        transcript.take()
    };
    assert!(!look(3).contains("eload"));
    let (file, newer) = (home.path(GAME), edited(tally(), "step=1,", "step=5,"));

    fs::remove_file(&file).unwrap();
    assert_eq!(look(3), "counted 2, crate true\n");
    for (count, length) in [(3, 1000), (4, 2000)] {
        fs::write(&file, &newer[..length]).unwrap();
        assert_eq!(look(1), format!("counted {count}, crate true\n"));
    }
    assert_has(&look(1), &["stays as it was", "counted 5"]);
    assert_eq!(look(3), "counted 6, crate true\n");

    fs::write(&file, &newer).unwrap();
    assert_has(&look(2), &["Reloaded the game module", "counted 11"]);
    fs::write(
        &file,
        [edited(tally(), "step=1, schema=1", "step=5, schema=2"), b"\0\x02\x01a".to_vec()].concat(),
    )
    .unwrap();
    assert_has(&look(2), &["The match starts again with the new code", "counted 5"]);
}
