//! Pure servers, the lists of paks, and mods that not every client can run.

use harena_protocol::ENGINE_KEY;

use super::{bare_home, refusal, with_bare_game};
use crate::arena::{Arena, Seat, Visitor};
use crate::home::{self, Home};
use crate::packing::pak;

/// The words of an honest `cp` command.
fn proof(arena: &Arena, seat: Seat) -> Vec<String> {
    let player = &arena[seat];
    let line = format!(
        "cp {} {}",
        player.configstrings.server_id(),
        arena.host.common.vfs.pure_proof(player.checksum_feed)
    );
    line.split(' ').map(str::to_owned).collect()
}

fn plays(arena: &mut Arena, seat: Seat) -> bool {
    arena.run_for(200);
    let before = arena[seat].state().command_time;
    arena.run_for(200);
    arena[seat].state().command_time > before
}

#[test]
fn a_pure_server_lets_a_player_move_only_while_it_has_a_proof_for_this_map() {
    let mut arena = with_bare_game("+set sv_pure 1 +map oa_dm1");
    let [ana] = arena.join(["ana"]);
    assert!(arena[ana].configstrings.get(1).contains("-1059476049 ") && !plays(&mut arena, ana));
    let first = proof(&arena, ana).join(" ");

    for (command, is_playing) in [(&*first, true), ("vdr", false), (&first, true)] {
        arena.command(ana, command);
        assert_eq!(plays(&mut arena, ana), is_playing, "{command}");
    }
    arena.operate("map_restart 0");
    assert!(plays(&mut arena, ana));

    arena.operate("map oa_dm4");
    arena.command(ana, &first);
    assert!(!plays(&mut arena, ana) && !arena[ana].was_told("disconnect"));
    let words = proof(&arena, ana);
    arena.command(ana, &words.join(" "));
    assert!(plays(&mut arena, ana));
}

#[test]
fn a_proof_with_any_flaw_ends_with_the_reason() {
    let mut arena = with_bare_game("+set sv_pure 1 +map oa_dm1");
    let flaws: [fn(&mut Vec<String>, i32); 7] = [
        |words, _| words[2] = "1".into(),
        |words, _| words[3] = "1".into(),
        |words, _| drop(words.remove(4)),
        |words, _| words.truncate(5),
        |words, _| *words.last_mut().unwrap() = "1".into(),
        |words, feed| drop(words.splice(5.., ["77".into(), (feed ^ 77 ^ 1).to_string()])),
        |words, feed| drop(words.splice(5.., [words[2].clone(), words[2].clone(), (feed ^ 2).to_string()])),
    ];
    for flaw in flaws {
        let [ana] = arena.join(["ana"]);
        let mut words = proof(&arena, ana);
        flaw(&mut words, arena[ana].checksum_feed);

        arena.command(ana, &words.join(" "));
        arena.run_for(100);

        assert!(arena[ana].was_told("disconnect \"has other paks"), "{words:?}");
    }
}

#[test]
fn the_maps_pak_and_all_of_a_mods_are_referenced_under_names_that_clients_can_ask_for() {
    let map = home::installed().read("maps/oa_dm1.bsp").unwrap();
    let home = Home::default()
        .with("baseoa/my map;1.pk3", pak(&[("maps/mine.bsp", &map)]))
        .with("baseoa/unused.pk3", pak(&[("a.txt", b"a")]))
        .with("mod/code.pk3", pak(&[("vm/cgame.wasm", b"c")]));
    let arena = Arena::start(home, "+set fs_game mod +map mine");

    let names: Vec<_> = arena.cvar("sv_referencedPakNames").split(' ').collect();
    assert!(names[0].starts_with("baseoa/my_map_1-"), "{names:?}");
    assert_eq!(names[1..], ["mod/code", "baseoa/pak6-patch088"]);
    assert_eq!(arena.cvar("sv_referencedPaks").split_whitespace().count(), 3);
    assert!(
        arena.console().contains("lack vm/cgame.wasm and maps/mine.bsp cannot join until sv_allowDownload")
    );
}

#[test]
fn a_client_that_cannot_run_the_mod_is_told_why() {
    let stock_client = || Visitor::named("ana").with(ENGINE_KEY, "");
    let start = |files: &[(&str, &[u8])]| {
        Arena::start(bare_home().with("mod/code.pk3", pak(files)), "+set fs_game mod +map oa_dm1")
    };

    let mut arena = start(&[("vm/cgame.wasm", b"c")]);
    assert!(
        refusal(&mut arena, stock_client()).contains("Join it with Harena") && arena.connect("bo").is_ok()
    );
    assert!(start(&[("vm/cgame.wasm", b"c"), ("vm/cgame.qvm", b"c")]).connect_as(stock_client()).is_ok());

    let mut arena = start(&[("vm/ui.wasm", b"u")]);
    let ana = arena.connect_as(stock_client()).unwrap();
    arena.run_for(500);
    std::fs::write(arena.home.path("mod/more.pk3"), pak(&[("vm/cgame.wasm", b"c")])).unwrap();
    arena.operate("map oa_dm1");
    arena.run_for(100);
    assert!(arena[ana].was_told("Join it with Harena"));
}

#[test]
fn the_operator_is_warned_of_a_cgame_that_lies_loose() {
    let arena = Arena::start(bare_home().with("mod/vm/cgame.wasm", "c"), "+set fs_game mod +map oa_dm1");

    let is_warning = |line: &str| line.contains("vm/cgame.wasm in ") && line.ends_with("put it in a .pk3");
    assert!(arena.console().lines().any(is_warning), "{}", arena.console());
}

#[test]
fn pak_lists_that_do_not_fit_name_the_limit_and_players_still_join() {
    for (game, count, warning, is_pure) in [
        ("baseoa", 300, "without their names", true),
        ("baseoa", 700, "so this match is not pure", false),
        ("mod", 400, "of the mod's paks", false),
    ] {
        let home = (0..count).fold(bare_home(), |home, number: u32| {
            home.with(&format!("{game}/collected-{number}.pk3"), pak(&[("a.txt", &number.to_le_bytes())]))
        });
        let mut arena = Arena::start(home, &format!("+set sv_pure 1 +set fs_game {game} +map oa_dm1"));
        let [ana] = arena.join(["ana"]);

        let console = arena.console();
        assert!(
            console.contains("hold 7000 bytes") && console.contains(warning) && !console.contains("lacks")
        );
        assert_eq!((arena[ana].gamestates, plays(&mut arena, ana)), (1, !is_pure));
    }
}
