//! Modules that were built on the bare WIT of the first release run on today's engine.

use glam::Vec2;
use harena_client::{Input, Key};
use harena_protocol::{EntityState, PlayerState};
use harena_vm::host::Phase;

use super::wit::Wit;
use super::{pit, repository};
use crate::arena::Arena;
use crate::desk::Desk;
use crate::home::Home;
use crate::reloading::assert_has;
use crate::{mods, pictures};

/// What each module's tour prints of the syscalls that they all have.
const COMMON_ANSWERS: [&str; 6] = [
    "Some(\"4\")",
    "default: \"3\"",
    "Ok([97, 98, 99])",
    ".txt.damaged-1\")",
    "Err(FileError::NotFound)",
    "Word::Integer(3)",
];

/// The same for the game's own.
const GAME_ANSWERS: [&str; 13] = [
    "\"\\\\name\\\\helper\"",
    "\"twenty\"",
    "(\"message\", \"The stage\")",
    "z: 80.125",
    "Readiness::Ready",
    "Some((\"spot\", -100.0))",
    "Progress::Moving",
    "TAKE_OFF",
    "Characteristic::Number(0.75)",
    "Ok([Some(70.0), None])",
    "Ok(Some(\"Well met, Ana\"))",
    "Ok(Some(\"pong\"))",
    "Some((3, 1, Some(\"Bo\")))",
];

pub fn game() -> Vec<u8> {
    mods::component("frozen_0_1_game")
}

pub fn ui() -> Vec<u8> {
    mods::component("frozen_0_1_ui")
}

/// A home with all three as the mod `sample`.
pub fn home() -> Home {
    let home = pit::home().with("sample/vm/qagame.wasm", game()).with("sample/vm/ui.wasm", ui());
    home.with("sample/vm/cgame.wasm", mods::component("frozen_0_1_cgame"))
}

/// Has the game take every call and make every syscall, but for a restore.
pub fn tour_game(arena: &mut Arena) {
    assert!(arena.connect("stranger").is_err_and(|error| error.to_string().contains("No strangers")));
    let [ana, bo] = arena.join(["ana", "bo"]);
    // The first tour has the map surveyed.
    arena.operate("game_tour");
    arena.run_for(100);
    arena.operate("game_tour; savegame tour");
    let input = &mut arena[bo].input;
    (input.buttons, input.weapon, input.forward, input.right, input.up) = (1, 2, 3, -4, 5);
    arena.command(ana, "wave \"to all\"");
    arena.command(ana, "userinfo \"\\name\\anna\"");
    arena.run_for(200);
    arena[bo].input.buttons = 0;
}

/// `printed` is what the game has said on that tour.
pub fn assert_game_toured(printed: &str) {
    assert_has(printed, &COMMON_ANSWERS);
    assert_has(printed, &GAME_ANSWERS);
    let calls =
        ["(\"connect\", 1, true, false)", "(\"begin\", 1)", "(\"userinfo\", 0)", "(\"disconnect\", 2)"];
    assert_has(printed, &calls);
    assert_has(printed, &["(\"command\", 0, [\"wave\", \"to all\"])", "(\"think\", 1, 1, 2, 3, -4, 5)"]);
}

/// `console` has a trace of each syscall that `world` had.
fn assert_every_syscall(world: &str, console: &str) {
    let Wit { syscalls, .. } = Wit::read(&repository("tests/frozen/0.1/wit"));
    let names = syscalls.iter().filter(|(of, _)| of == world).map(|(_, name)| name);
    let missed: Vec<_> = names.filter(|name| !console.contains(&format!("{world}: {name}("))).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn an_old_game_makes_every_syscall_and_its_words_mean_what_its_records_do() {
    let mut arena =
        Arena::start(home(), &format!("{} +set fs_game sample +vmtrace game +map pit", pit::SETTINGS));
    tour_game(&mut arena);

    let [records, words] = [0, 1].map(|client| arena.host.server.player(client).unwrap());
    assert_eq!((records.gravity, records.ammo[15]), (12, 108));
    assert_eq!(PlayerState { client: 0, ..words }, records);
    let seen = |player: &mut crate::arena::Player| player.entities().to_vec();
    let [ana_sees, bo_sees] = [0, 1].map(|index| seen(&mut arena.players()[index]));
    let numbers =
        |seen: &[EntityState]| seen.iter().map(|it| it.number).filter(|it| *it < 103).collect::<Vec<_>>();
    assert_eq!([numbers(&ana_sees), numbers(&bo_sees)], [vec![100, 101], vec![100, 101, 102]]);
    assert_eq!((ana_sees[0].generic, EntityState { number: 100, ..ana_sees[1] }), (51, ana_sees[0]));

    arena.operate("loadgame tour");
    arena.run_for(500);
    arena.operate("game_tour_fail");
    let console = arena.console();
    assert_game_toured(&console);
    assert_has(&console, &["(\"restore\", 7, [1, 2, 3], true)", "(\"resume\", 1)", "as it was told to"]);
    assert_every_syscall("game", &console);
}

/// Takes a picture from records and one from words.
fn assert_draws_alike(desk: &mut Desk) {
    let [records, words] = [0, 1].map(|packed| {
        desk.operate(&format!("set packed {packed}"));
        desk.picture()
    });
    assert!(pictures::colors(&records) > 200 && records == words, "{}", pictures::colors(&records));
}

#[test]
fn an_old_ui_and_cgame_make_every_syscall_and_draw_the_same_from_words_as_from_records() {
    let mut desk =
        Desk::start(home(), &format!("{} +set fs_game sample +set con_notifytime 0", pit::SETTINGS));
    desk.operate("bind k \"+zoom; +speed\"; vmtrace all; ui_tour");
    assert_draws_alike(&mut desk);
    desk.click(30.0, 40.0);
    desk.type_text("Q");
    let menu = desk.take_console();
    assert_has(&menu, &["(\"pointer\", 30.0, 40.0)", "(\"ui key\", 178, true)", "(\"character\", 'Q')"]);
    assert_has(&menu, &["Phase::Disconnected"]);

    desk.operate("map pit");
    desk.wait_for(Phase::Playing);
    desk.operate("game_tour");
    desk.run_for(300);
    desk.take_console();
    desk.operate("cgame_tour");
    desk.input(Input::Motion(Vec2::new(3.0, -4.0)));
    desk.tap(Key::named("x").unwrap());
    desk.tap(Key::ESCAPE);
    assert_draws_alike(&mut desk);
    desk.run_for(100);
    let game = desk.take_console();
    assert_has(
        &game,
        &["(\"words\", 104, [0, 44], 0)", "(\"player\", 12, 108, 32)", "[\"greet\", \"two words\"]"],
    );
    assert_has(&game, &["\"twenty\"", "Some(100)", "z: 80.125", "(\"command\", 0, [\"wave\", \"back\"])"]);
    assert_has(&game, &["(\"motion\", 3, -4)", "(\"cgame key\", 120, true)", "\"released\""]);

    desk.operate("cgame_tour_fail");
    desk.run_for(100);
    desk.operate("ui_tour_fail");
    let ending = desk.take_console();
    assert_has(&ending, &["(\"error\", "]);
    for (world, console) in [("ui", menu), ("cgame", game)] {
        assert_has(&console, &COMMON_ANSWERS);
        assert_has(
            &console,
            &["Err(AssetError::Missing)", "Ok((\"glyphs\", 256))", "Some(\"tag_head\")", "[107]"],
        );
        assert_every_syscall(world, &(console + &ending));
    }
}
