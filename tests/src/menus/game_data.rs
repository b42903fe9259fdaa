//! Fetching OpenArena and choosing an installed game, which only the player can start.

use std::io::{Cursor, Write};

use harena_client::Key;
use harena_console::{ModuleKind, Rights};
use harena_vfs::Chosen;
use harena_vm::host::Phase;

use super::visitor::Visitor;
use crate::desk::{Desk, FRAME};

const STEAM: &str = "user/.steam/steam/steamapps/common/Quake 3 Arena";

/// A player who has Quake III from Steam, and whose only mirror is a file in the home.
fn player() -> Desk {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("baseoa/pak0.pk3", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"a pak").unwrap();
    let zip = zip.finish().unwrap().into_inner();
    let home = super::home().with("oa.zip", &zip);
    let home =
        ["pak0", "pak8"].iter().fold(home, |home, pak| home.with(&format!("{STEAM}/baseq3/{pak}.pk3"), ""));
    let (user, mirror) = (home.path("user"), home.path("oa.zip"));

    let mut desk = super::desk(home, &format!("+set fs_userpath {}", user.display()));
    let source = &mut desk.engine.game_data.source;
    (source.mirrors, source.sha256) =
        (vec![mirror.as_os_str().into()], harena_common::digest(&zip).to_string());
    desk
}

fn open_page(desk: &mut Desk) {
    desk.operate("ui_open Get the full game");
    desk.run_for(2 * FRAME);
}

fn answer(desk: &mut Desk, letter: u8) -> String {
    desk.run_for(600);
    let question = desk.engine.client.question().unwrap_or_else(|| panic!("{}", desk.console())).to_owned();
    desk.tap(Key(letter.into()));
    desk.run_for(2 * FRAME);
    question
}

fn finish_fetch(desk: &mut Desk) {
    while ["fetching", "checking", "unpacking"].contains(&desk.cvar("fs_dataState")) {
        desk.run_for(FRAME);
    }
}

fn chosen(desk: &Desk) -> Option<Chosen> {
    Chosen::read(&desk.home.path("")).unwrap()
}

#[test]
fn a_fetch_needs_a_yes_and_leaves_a_match_alone_until_the_player_looks() {
    let mut desk = player();
    open_page(&mut desk);
    desk.choose(&["Fetch"]);
    assert!(answer(&mut desk, b'n').contains("425 MB") && !desk.home.path("game-data").exists());

    desk.operate("map stage");
    desk.wait_for(Phase::Playing);
    desk.operate("fetchdata");
    finish_fetch(&mut desk);
    desk.run_for(200);
    assert!(desk.engine.restart.is_none() && desk.engine.client.phase() == Phase::Playing);
    assert_eq!(chosen(&desk).unwrap().folder, harena_vfs::fetched_folder(&desk.home.path("")));

    open_page(&mut desk);
    desk.run_for(200);
    assert!(desk.engine.restart.is_some() && desk.engine.common.quit_requested());
}

#[test]
fn a_fetch_that_fails_says_why_and_names_no_folder_of_the_home() {
    let mut desk = player();
    desk.engine.game_data.source.sha256 = "0".repeat(64);
    open_page(&mut desk);

    desk.choose(&["Fetch"]);
    answer(&mut desk, b'y');
    finish_fetch(&mut desk);

    desk.sees("Try again");
    desk.sees("wrong SHA-256");
    assert!(desk.cvar("fs_dataError").contains(" oa.zip: ") && chosen(&desk).is_none());
}

#[test]
fn a_game_is_chosen_from_those_found_after_a_typed_folder_has_been_turned_down() {
    let mut desk = player();
    open_page(&mut desk);
    desk.seek("TAB", "Quake III Arena (Steam)");
    desk.press("TAB");
    desk.type_text("no;where");
    desk.press("ENTER");
    assert!(desk.cvar("fs_dataError").is_empty() && answer(&mut desk, b'y').contains("\nno;where\n"));
    desk.sees("there is no folder no;where");

    desk.choose(&["Quake III Arena (Steam)"]);
    assert!(answer(&mut desk, b'y').contains("Quake 3 Arena"));

    assert_eq!(chosen(&desk), Some(Chosen { folder: desk.home.path(STEAM), base_game: "baseq3".to_owned() }));
    assert!(desk.engine.restart.as_ref().is_some_and(|arguments| arguments.contains(&"baseq3".into())));
}

#[test]
fn no_other_module_and_no_server_can_start_or_even_ask() {
    let mut desk = player();
    desk.operate("set mine \"fetchdata; usedata 1\"");

    for rights in [Rights::Module(ModuleKind::Game), Rights::Module(ModuleKind::Cgame), Rights::Remote] {
        desk.engine.common.queue("fetchdata; usedata; usedata 1; usedata auto; vstr mine", rights);
        desk.run_for(2 * FRAME);
    }

    assert!(desk.engine.client.question().is_none() && desk.engine.restart.is_none());
    assert!(desk.cvar("fs_dataFound").is_empty() && !desk.home.path("game-data").exists());
}
