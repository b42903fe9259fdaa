//! What becomes of the match, the players and the process when a module faults.

use harena_console::ModuleKind;
use harena_vm::host::Phase;

use super::rig::{CGAMES, GAMES, Rig, UIS, each};
use crate::pictures;

#[test]
fn a_faulted_game_is_started_again_ever_more_slowly_and_its_players_stay() {
    each(&GAMES, |rig| {
        rig.operate("vm_onFault restart");
        for wait in [1000, 2000, 4000] {
            let (arena, ana) = rig.arena();
            let gamestates = arena[ana].gamestates;

            rig.operate("game_do crash");
            rig.run_for(wait - 200);
            assert!(!rig.is_running());
            rig.run_for(600);

            assert!(rig.is_running() && rig.operate("status").contains("ana"));
            let (arena, ana) = rig.arena();
            assert!(arena[ana].gamestates == gamestates + 1 && !arena[ana].was_told("disconnect"));
        }
    });
}

#[test]
fn the_stock_game_can_take_over_with_the_same_players() {
    each(&GAMES, |rig| {
        rig.operate("vm_onFault stock");

        let said = rig.tell("crash") + &rig.run_for(1000);

        assert!(rig.fault_in(&said).is_some() && rig.operate("vminfo").contains("the stock game module"));
        let (arena, ana) = rig.arena();
        assert!(arena[ana].state().stats[0] > 0 && !arena[ana].was_told("disconnect"));
    });
}

#[test]
fn the_match_can_be_stopped_instead() {
    each(&GAMES, |rig| {
        rig.operate("vm_onFault stop");

        rig.tell("crash");
        rig.run_for(3000);

        let (arena, ana) = rig.arena();
        assert!(!arena.host.server.is_running() && arena[ana].was_told("disconnect"));
    });
}

#[test]
fn a_faulted_cgame_returns_to_the_menu() {
    each(&CGAMES, |rig| {
        for moment in ["frame", "init"] {
            let said = rig.operate(&format!("set cgame_at_{moment} crash")) + &rig.restart();

            assert!(rig.fault_in(&said).is_some(), "{said}");
            rig.run_for(200);
            assert_eq!(rig.desk().engine.client.phase(), Phase::Disconnected);
            assert!(rig.operate("vminfo").contains("the stock ui module"));
            rig.operate(&format!("unset cgame_at_{moment}"));
        }
    });
}

#[test]
fn a_faulted_ui_gives_way_to_the_stock_menu() {
    each(&UIS, |rig| {
        for moment in ["frame", "init"] {
            let said = rig.operate(&format!("set ui_at_{moment} crash")) + &rig.restart() + &rig.run_for(100);

            assert!(
                rig.fault_in(&said).is_some() && rig.operate("vminfo").contains("the stock ui module"),
                "{said}"
            );
            assert!(pictures::colors(&rig.desk().picture()) > 20);
            rig.operate(&format!("unset ui_at_{moment}"));
        }
    });
}

/// The module takes a file, a cvar and a command, faults, and is started again.
#[cfg(target_os = "linux")]
fn cycle(rig: &mut Rig, round: usize) {
    let kind = rig.puppet.1;
    let open = if rig.puppet.0 == super::rig::Front::Legacy { "hold" } else { "append" };
    let misdeed = ["crash", "stray", "recurse"][round % 3];
    let orders = [&format!("{open} cycle.log"), "register cycle 1 0", "add cycle_do", "run wait", misdeed];

    let said = rig.operate(&orders.map(|order| format!("{kind}_do {order}\n")).concat());

    assert!(rig.fault_in(&said).is_some(), "{said}");
    // Left to itself, the server would soon wait a minute each time.
    let said =
        if kind == ModuleKind::Game && round.is_multiple_of(10) { rig.run_for(1300) } else { rig.restart() };
    assert!(said.contains("Running vm/"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_faults_and_restarts_leave_memory_and_open_files_flat() {
    use super::alone::{Holdings, alone};
    use super::rig::ALL;

    alone(module_path!(), "a_thousand_faults_and_restarts_leave_memory_and_open_files_flat", || {
        each(&ALL, |rig| {
            let is_game = rig.puppet.1 == ModuleKind::Game;
            if is_game {
                rig.operate("vm_onFault restart");
                rig.arena().0.join(["bo", "cy"]);
            }
            (0..20).for_each(|round| cycle(rig, round));
            let before = Holdings::now();

            for round in 0..if is_game { 1000 } else { 50 } {
                cycle(rig, round);
            }

            before.have_not_grown(if is_game { 2048 } else { 8192 });
            if is_game {
                let status = rig.operate("status");
                let (arena, ana) = rig.arena();
                assert!(
                    ["ana", "bo", "cy"].iter().all(|name| status.contains(name))
                        && arena[ana].gamestates > 1000
                );
            }
        });
    });
}
