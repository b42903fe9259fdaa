//! What old games rely on in the game's traps, and what they must not get away with.

use super::c_mod;
use crate::arena::Arena;
use crate::home::Home;

fn start() -> Arena {
    let home = Home::default().with("mod/vm/qagame.wasm", c_mod("c-game", "qagame"));
    Arena::start(home, "+set fs_game mod +set rconPassword secret +map oa_dm1")
}

/// Runs a command, and returns what was printed for it.
pub(super) fn ask(arena: &mut Arena, command: &str) -> String {
    let before = arena.console().len();
    arena.operate(command);
    arena.console().split_off(before)
}

#[test]
fn a_trace_sees_contents_and_owners_that_changed_without_a_link() {
    let said = ask(&mut start(), "unlinked");

    assert_eq!(said, "linked: hit 70\nemptied: hit 1023\nfilled: hit 70\nowned: hit 1023\n");
}

#[test]
fn a_dropped_client_is_disconnected_once_and_before_the_trap_returns() {
    let mut arena = start();
    let [ana] = arena.join(["ana"]);

    assert_eq!(
        ask(&mut arena, "evict"),
        "told of the drop: present\nana was evicted\nafter the trap: gone\n"
    );
    arena.run_for(100);
    assert!(arena[ana].was_told("disconnect \"was evicted\""));
}

#[test]
fn a_command_that_would_unload_the_game_waits_for_it_to_return() {
    let said = ask(&mut start(), "travel");

    assert!(said.starts_with("still here\nStarting oa_dm4") && said.contains("map: oa_dm4"), "{said}");
}

#[test]
fn console_text_given_in_pieces_is_joined() {
    assert_eq!(ask(&mut start(), "pieces"), "12\n3;4\n");
}

#[test]
fn ioquake3s_vm_cvars_are_accepted() {
    assert_eq!(ask(&mut start(), "vm_game 1; vm_cgame 0; vm_ui 2"), "");
}

#[test]
fn a_crash_in_c_names_the_file_and_line() {
    let said = ask(&mut start(), "crash");

    assert!(
        said.lines().any(|line| line.contains("in console_command at ") && line.contains("game.c:")),
        "{said}"
    );
}

#[test]
fn a_broken_contract_ends_the_match_and_names_the_trap() {
    let mut arena = start();
    for (command, cause) in [
        ("trap 9999", "trap 9999, which does not exist"),
        ("trap 700", "trap 700, which does not exist"),
        ("trap 0 2000000000", "print (trap 0): "),
        ("trap 1 buffer", "error (trap 1): text"),
        ("trap 7 buffer buffer -1", "-1 bytes at"),
        ("trap 100 buffer 0 2000000000", "memset (trap 100): "),
        ("trap 101 buffer -4 8", "memcpy (trap 101): "),
        ("trap 11 buffer 4 65", "65 is not a file's handle"),
        ("trap 4 buffer", "is not a cvar's handle"),
        ("trap 15 buffer 1024 4000000 buffer 468", "locate game data"),
        ("trap 18 1024 buffer", "configstring 1024 is out of range"),
        ("trap 20 -1 buffer 8", "client -1 is negative"),
        ("trap 20 8 buffer 8", "client 8 is out of range"),
        ("trap 23 buffer buffer", "not one of the map's inline models"),
        ("trap 30 buffer", "is out of range (there are 1024)"),
        ("again", "more than 32 deep"),
    ] {
        let said = ask(&mut arena, command);

        assert!(said.starts_with("ERROR: vm/qagame.wasm in ") && said.contains(cause), "{command}: {said}");
        assert!(!arena.host.server.is_running());
        arena.operate("map oa_dm1");
    }
}

#[test]
fn the_slips_that_old_games_make_are_harmless() {
    let mut arena = start();
    // A cvar with no name, the handle of a failed open, empty slots, and a null copy of a cvar.
    for trap in [
        "3 0 0 0 0",
        "12 buffer 4 0",
        "13 0",
        "17 40 buffer",
        "17 900 buffer",
        "16 3 buffer",
        "3 0 buffer buffer 0",
    ] {
        assert_eq!(ask(&mut arena, &format!("trap {trap}")), "answer 0\n", "{trap}");
    }
}

#[test]
fn no_trap_with_any_arguments_takes_the_server_down() {
    const WORDS: [&str; 10] =
        ["0", "1", "-1", "3", "64", "1024", "2143289344", "-2147483648", "buffer", "buffer"];
    let mut arena = start();
    let mut seed = 1u32;
    let mut survived = 0;
    for number in (0..=46).chain(99..=114).chain([200, 211, 300, 581]).flat_map(|number| [number; 12]) {
        let mut word = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            WORDS[(seed >> 16) as usize % WORDS.len()]
        };
        let words: Vec<_> = (0..8).map(|_| word()).collect();

        let said = ask(&mut arena, &format!("trap {number} {}", words.join(" ")));

        arena.run_for(50);
        let is_running = arena.host.server.is_running();
        assert!(
            is_running || arena.console().contains("ERROR: vm/qagame.wasm"),
            "{number} {words:?}: {said}"
        );
        survived += usize::from(said.contains("answer "));
        // The trap may have written over the module's own data.
        arena.operate(if is_running { "map_restart 0" } else { "map oa_dm1" });
    }
    assert!(survived > 200, "{survived}");
}
