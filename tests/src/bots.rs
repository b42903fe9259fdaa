//! Bots whose files are damaged, in the stock game and in OpenArena's own.

use crate::arena::Arena;
use crate::home::{self, Home};
use crate::legacy::openarena;

const MAP: &str = "oa_dm1";

/// Each belongs to another bot, whose name comes first. The last is the line and the cause of its fault.
const DAMAGED: [(&str, &str, &str, &str); 4] = [
    ("sarge", "sarge_c.c", "skill 4 {\n2 0.5\n2 0.6 }", "3: trait 2 is given twice"),
    ("grism", "grism_t.c", "chat \"grism\" {\ntype 7 }", "2: expected a string, found 7"),
    ("liz", "liz_i.c", "weight \"item_quad\"\n{ return QUAD; }", "2: expected a number, found QUAD"),
    ("tony", "tony_w.c", "\n\n#include \"lost.h\"", "3: cannot include botfiles/lost.h"),
];

#[derive(Clone, Copy)]
enum Game {
    Stock,
    OpenArena,
}

/// A match with the files in `home`, and with Major, whose files are sound, as client 0.
fn start(game: Game, home: Home, settings: &str) -> Arena {
    let home = match game {
        Game::Stock => home,
        Game::OpenArena => home.with("mod/vm/qagame.wasm", openarena("qagame")),
    };
    let mut arena = Arena::start(home, &format!("+set fs_game mod +set g_logsync 1 {settings} +map {MAP}"));
    arena.run_for(500);
    arena.operate("addbot major 4");
    arena
}

fn with_areas(bytes: Vec<u8>) -> Home {
    Home::default().with(&format!("mod/maps/{MAP}.aas"), bytes)
}

fn areas_of(map: &str) -> Vec<u8> {
    home::installed().read(&format!("maps/{map}.aas")).unwrap()
}

/// Runs until the bot in slot `client` has picked something up.
fn assert_plays(arena: &mut Arena, client: u8) {
    let pickup = format!("Item: {client} ");
    let plays = (0..60).any(|_| {
        arena.run_for(1000);
        std::fs::read_to_string(arena.home.path("mod/games.log")).unwrap().contains(&pickup)
    });
    assert!(plays && arena.host.server.is_running(), "client {client} does not play:\n{}", arena.console());
}

/// That a line names `file` and `cause`, and is not repeated while the match runs.
fn assert_named_once(arena: &Arena, file: &str, cause: &str) {
    let console = arena.console();
    let naming = console.lines().filter(|line| line.contains(file) && line.contains(cause));
    assert_eq!(naming.count(), 1, "{file}: {cause}\n{console}");
}

fn bad_areas_give_way_to_a_survey(game: Game) {
    let mut cut_short = areas_of(MAP);
    cut_short.truncate(cut_short.len() / 2);

    for (bytes, cause) in [
        (cut_short, "header.lumps["),
        (areas_of("oa_dm2"), "header.checksum: made for another version of the map"),
    ] {
        let mut arena = start(game, with_areas(bytes), "");
        assert_plays(&mut arena, 0);
        assert_named_once(&arena, &format!("maps/{MAP}.aas"), cause);
    }
}

fn damaged_bot_files_are_named(game: Game) {
    let add = |home: Home, (_, file, text, _)| home.with(&format!("mod/botfiles/bots/{file}"), text);
    let mut arena = start(game, DAMAGED.into_iter().fold(Home::default(), add), "");

    for (bot, ..) in DAMAGED {
        arena.operate(&format!("addbot {bot} 4"));
    }
    arena.run_for(5000);

    assert_plays(&mut arena, 0);
    for (_, file, _, cause) in DAMAGED {
        assert_named_once(&arena, &format!("botfiles/bots/{file}: line "), cause);
    }
    match game {
        Game::Stock => (1..=4).for_each(|client| assert_plays(&mut arena, client)),
        // It turns away a bot that lacks its chat or its weights, and its default character names no real chat.
        Game::OpenArena => assert!((1..=4).all(|client| arena.host.server.player(client).is_none())),
    }
}

#[test]
fn a_damaged_or_mismatched_aas_file_is_named_and_the_stock_bots_play_without_it() {
    bad_areas_give_way_to_a_survey(Game::Stock);
}

#[test]
fn a_damaged_or_mismatched_aas_file_is_named_and_openarenas_bots_play_without_it() {
    bad_areas_give_way_to_a_survey(Game::OpenArena);
}

#[test]
fn damaged_characters_chats_and_weights_are_named_and_the_stock_game_goes_on() {
    damaged_bot_files_are_named(Game::Stock);
}

#[test]
fn damaged_characters_chats_and_weights_are_named_and_openarenas_game_goes_on() {
    damaged_bot_files_are_named(Game::OpenArena);
}

#[test]
fn people_play_on_when_the_aas_file_is_damaged_and_surveys_are_off() {
    for game in [Game::Stock, Game::OpenArena] {
        let mut arena = start(game, with_areas(b"<html>".to_vec()), "+set sv_navigation file");
        let [ana] = arena.join(["ana"]);
        let spawn = arena[ana].state().origin;

        arena[ana].input.forward = 127;
        arena.run_for(1000);

        assert!(arena[ana].state().origin.distance(spawn) > 16.0, "{}", arena.console());
        assert_named_once(&arena, &format!("maps/{MAP}.aas"), "header.magic: not an area file");
    }
}
