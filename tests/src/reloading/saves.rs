//! `savegame` and `loadgame`.

use std::fs;

use harena_vm::host::Phase;

use super::{GAME, assert_has, edited, output, start, tally};
use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::Home;

#[test]
fn a_saved_match_goes_on_in_another_process_with_its_player_bots_and_rules() {
    let mut desk = Desk::start(Home::default(), "+set fraglimit 77 +devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.operate("addbot sarge 1; give all; god; setviewpos -560 768 30 135");
    desk.run_for(1500);
    desk.operate("savegame corridor");
    let [player, bot] = [0, 1].map(|client| desk.engine.server.player(client).unwrap());
    desk.operate("fraglimit 5; name later");

    let mut desk = Desk::start(desk.quit(), "+loadgame corridor");
    desk.wait_for(Phase::Playing);
    let [back, bot_back] = [0, 1].map(|client| desk.engine.server.player(client).unwrap());

    assert_eq!((back.origin, back.ammo, back.persistant), (player.origin, player.ammo, player.persistant));
    assert!(back.view_angles.distance(player.view_angles) < 0.1, "{back:?}");
    assert!(
        bot_back.origin.distance(bot.origin) < 60.0 && (back.command_time - player.command_time).abs() < 200
    );
    assert_eq!([desk.cvar("mapname"), desk.cvar("fraglimit"), desk.cvar("sv_cheats")], ["oa_dm1", "77", "1"]);

    desk.operate("+forward");
    desk.run_for(300);
    assert!(desk.engine.server.player(0).unwrap().origin.distance(player.origin) > 5.0);
    desk.operate("-forward; loadgame corridor");
    desk.wait_for(Phase::Playing);
    assert_eq!(desk.engine.server.player(0).unwrap().origin, player.origin);
    assert!(!desk.console().contains("ERROR"), "{}", desk.console());
}

#[test]
fn players_of_the_save_carry_on_the_absent_leave_and_newcomers_join() {
    let mut arena = start(tally(), "+set tally_password sesame");
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.operate("tally_step 4; count; savegame one");
    let time = arena[bo].snapshot.server_time;
    arena.command(ana, "disconnect");
    arena.run_for(500);
    let [cy] = arena.join(["cy"]);
    arena.operate("tally_step 1; tally_password other; count; map oa_dm4");

    arena[bo].is_loading = true;
    assert_has(&output(&mut arena, "loadgame one"), &["client 0 leaves", "client 0 connects"]);
    arena.run_for(3000);
    assert_eq!((arena[cy].snapshot.server_time, arena[cy].configstrings.get(20)), (time, "4"));
    arena[bo].is_loading = false;
    arena.run_for(500);

    assert_has(&arena.take_console(), &["client 1 resumes"]);
    assert!(
        (time + 1..=time + 500).contains(&arena[bo].snapshot.server_time) && arena[bo].entities().len() == 1
    );
    assert_has(&output(&mut arena, "count"), &["counted 8, crate true"]);
    assert_eq!([arena.cvar("mapname"), arena.cvar("tally_password")], ["oa_dm1", "other"]);
}

#[test]
fn a_damaged_or_foreign_save_is_refused_with_the_reason_and_left_as_it_is() {
    let mut arena = start(tally(), "");
    let [ana] = arena.join(["ana"]);
    arena.operate("savegame good; tally_step 2");
    let good = fs::read(arena.home.path("mod/saves/good.save")).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();

    let mut other = Arena::start(Home::default().with("baseoa/vm/qagame.wasm", tally()), "+devmap oa_dm1");
    other.operate("savegame it");
    let foreign = fs::read(other.home.path("baseoa/saves/it.save")).unwrap();

    let mut count = 0;
    let mut refused = |arena: &mut Arena, bytes: &[u8], reasons: &[&str]| {
        let file = arena.home.path("mod/saves/bad.save");
        fs::write(&file, bytes).unwrap();
        count += 2;
        let said = output(arena, "loadgame bad; count");
        assert_has(&said, &["ERROR: loadgame: saves/bad.save: ", &format!("counted {count}, crate true")]);
        assert_has(&said, reasons);
        assert_eq!(fs::read(file).unwrap(), bytes);
    };
    refused(&mut arena, b"", &["not a Harena saved game"]);
    refused(&mut arena, &good[..good.len() - 9], &["damaged", "cut short"]);
    refused(&mut arena, &changed(40), &["damaged", "checksum"]);
    refused(&mut arena, &changed(8), &["version 3", "version 1"]);
    refused(&mut arena, &foreign, &["belongs to the mod baseoa, and this is mod"]);
    arena.operate("set game_at_restore panic");
    refused(&mut arena, &good, &["a planted panic", "misdeeds.rs"]);
    arena.operate("set game_at_restore \"\"");
    fs::write(arena.home.path(GAME), edited(tally(), "step=1, schema=1", "step=5, schema=2")).unwrap();
    refused(&mut arena, &good, &["does not take the state", "1", "2"]);
    let another_map = arena.host.common.vfs.read("maps/oa_dm4.bsp").unwrap();
    arena.host.common.vfs.write("maps/oa_dm1.bsp", &another_map).unwrap();
    refused(&mut arena, &good, &["another version of the map oa_dm1"]);

    assert_has(
        &output(&mut arena, "loadgame none; savegame ../up; loadgame"),
        &["no such", "a name is", "good"],
    );
    arena.run_for(200);
    assert_eq!(arena[ana].gamestates, 1);
}

#[test]
fn a_game_that_cannot_save_says_so() {
    let mut arena = start(edited(tally(), "game-state", "game-stale"), "");
    assert_has(&output(&mut arena, "savegame one; count"), &["does not export game-state", "counted 1"]);
    assert!(!arena.home.path("mod/saves").exists());
}
