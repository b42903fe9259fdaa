//! Real games, with scripted players.

use glam::Vec3;

use super::{fetched, openarena};
use crate::arena::{Arena, Seat};
use crate::home::Home;
use crate::numbers::RAILGUN;

pub(super) fn quake3() -> Vec<u8> {
    std::fs::read(fetched("quake3-qvm/qagame.qvm")).unwrap()
}

fn start(file: &str, module: impl AsRef<[u8]>, arguments: &str) -> Arena {
    let home = Home::default().with(&format!("mod/vm/{file}"), module);
    Arena::start(home, &format!("+set fs_game mod +set g_logsync 1 {arguments}"))
}

fn say(arena: &mut Arena, seat: Seat, command: &str) {
    arena.command(seat, command);
    arena.run_for(1000);
}

/// Ana walks down a corridor of oa_dm1 over its armour shards, and frags Bo at its end. That ends the match,
/// and the next starts with both still there.
fn play_a_duel(file: &str, module: Vec<u8>) {
    let mut arena = start(file, module, "+set fraglimit 1 +devmap oa_dm1");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.operate("vminfo");
    assert!(arena.console().contains(&format!("game   vm/{file} in ")), "{}", arena.console());
    say(&mut arena, bo, "setviewpos -40 768 30 0");
    say(&mut arena, ana, "setviewpos -560 768 30 0");

    let shards = Vec3::new(0.0, 768.0, 50.0);
    arena[ana].aim_at(shards);
    arena[ana].input.forward = 127;
    assert!(arena.run_until(3000, |arena| arena[ana].state().origin.x > -200.0), "{:?}", arena[ana].state());
    arena[ana].input.forward = 0;

    say(&mut arena, ana, "give all");
    say(&mut arena, ana, "give Quad Damage");
    arena[ana].input.weapon = RAILGUN;
    arena.run_for(1000);
    let target = arena[bo].state().origin;
    arena[ana].aim_at(target);
    arena[ana].input.buttons = 1;
    assert!(
        arena.run_until(5000, |arena| arena[ana].state().persistant[0] == 1),
        "{:?}",
        [ana, bo].map(|it| *arena[it].state())
    );
    arena.run_for(2000);

    let log = std::fs::read_to_string(arena.home.path("mod/games.log")).unwrap();
    for line in ["Item: 0 item_armor_shard", "ana killed bo by MOD_RAILGUN", "Exit: Fraglimit hit."] {
        assert!(log.contains(line), "{line}:\n{log}");
    }

    arena.operate("map_restart 0");
    arena.run_for(1000);
    assert_eq!((arena[ana].state().persistant[0], arena[ana].gamestates), (0, 1));
    assert!(arena[bo].state().stats[0] > 100 && !arena.console().contains("ERROR"), "{}", arena.console());
}

#[test]
fn quake3s_bytecode_runs_a_match() {
    play_a_duel("qagame.qvm", quake3());
}

#[test]
fn openarenas_c_runs_a_match() {
    play_a_duel("qagame.wasm", openarena("qagame"));
}

#[test]
fn a_truncated_or_corrupted_qvm_is_refused_with_the_reason() {
    let whole = quake3();
    let mut corrupted = whole.clone();
    let code = u32::from_le_bytes(whole[8..12].try_into().unwrap()) as usize;
    corrupted[code + 5] = 0xEE;

    for (bytes, cause) in [(&whole[..whole.len() / 2], "cannot be loaded"), (&corrupted, "instruction 1")] {
        let console = start("qagame.qvm", bytes, "+map oa_dm1").console();
        assert!(console.contains("ERROR: vm/qagame.qvm in ") && console.contains(cause), "{console}");
    }
}

#[test]
fn the_first_place_with_a_module_wins_and_there_wasm_comes_before_bytecode() {
    let running = |home: Home| Arena::start(home, "+set fs_game mod +map oa_dm1 +vminfo").console();
    let wasm = super::c_mod("c-game", "qagame");

    let both = Home::default().with("mod/vm/qagame.qvm", quake3()).with("mod/vm/qagame.wasm", &wasm);
    assert!(running(both).contains("core WebAssembly"));
    let layered = Home::default().with("mod/vm/qagame.qvm", quake3()).with("baseoa/vm/qagame.wasm", &wasm);
    assert!(running(layered).contains("QVM bytecode"));
    assert!(running(Home::default().with("mod/readme.txt", "")).contains("the stock game module"));
}

#[test]
fn a_fault_in_bytecode_is_named_from_the_map_file() {
    // One function, which divides 1 by 0: enter, two constants, the division, leave.
    let code =
        [&[3, 8, 0, 0, 0][..], &[8, 1, 0, 0, 0], &[8, 0, 0, 0, 0], &[40], &[4, 8, 0, 0, 0], &[0; 3]].concat();
    let header = [0x1272_1444, 5, 32, code.len(), 32 + code.len(), 0, 0, 0x2_0000];
    let qvm: Vec<u8> = header.iter().flat_map(|&word| (word as u32).to_le_bytes()).chain(code).collect();
    let home =
        Home::default().with("mod/vm/qagame.qvm", qvm).with("mod/vm/qagame.map", "0        0 Divider\r\n");

    let console = Arena::start(home, "+set fs_game mod +map oa_dm1").console();

    assert!(console.contains("by zero") && console.contains("    in Divider"), "{console}");
}
