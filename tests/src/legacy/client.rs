//! OpenArena's own cgame and ui, with its game and with the stock modules.

use glam::Vec2;
use harena_client::{Input, Key};
use harena_console::Rights;
use harena_vm::host::Phase;
use image::RgbImage;
use image::imageops::crop_imm;

use super::openarena;
use crate::desk::Desk;
use crate::home::Home;
use crate::pictures;

/// A game in which these modules are OpenArena's, and the rest stock.
fn start(modules: &[&str], arguments: &str) -> Desk {
    let add = |home: Home, name: &&str| home.with(&format!("mod/vm/{name}.wasm"), openarena(name));
    Desk::start(modules.iter().fold(Home::default(), add), &format!("+set fs_game mod {arguments}"))
}

fn play(modules: &[&str]) -> Desk {
    let mut desk = start(modules, "+devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.run_for(1000);
    for name in modules {
        assert!(desk.console().contains(&format!("Running vm/{name}.wasm")), "{}", desk.console());
    }
    desk
}

/// Moves the menu's pointer to a place on its screen of 640 by 480, and clicks.
fn click(desk: &mut Desk, x: f32, y: f32) {
    for counts in [Vec2::splat(-2000.0), Vec2::new(x, y)] {
        desk.input(Input::Motion(counts));
        desk.run_for(50);
    }
    desk.tap(Key::named("MOUSE1").unwrap());
}

fn runs_jumps_and_turns_without_a_miss(mut desk: Desk) {
    crate::client::run_about_without_a_miss(&mut desk, 2, 400.0);
    assert!(pictures::colors(&desk.picture()) > 200);
}

#[test]
fn its_menu_follows_the_mouse_and_takes_typing() {
    let mut desk = start(&["ui"], "");
    let main = desk.picture();
    assert!(pictures::colors(&main) > 200 && desk.engine.client.wants_mouse());

    let (setup, player, name) = (215.0, 145.0, 180.0);
    [setup, player].into_iter().for_each(|y| click(&mut desk, 320.0, y));
    assert!(pictures::difference(&main, &desk.picture()) > 0.1);
    click(&mut desk, 270.0, name);
    desk.tap(Key::END);
    desk.tap(Key::BACKSPACE);
    desk.type_text("d");
    desk.tap(Key::ESCAPE);

    desk.operate("name");
    assert!(desk.console().contains("Played"), "{}", desk.console());
}

#[test]
fn its_menu_shows_why_a_match_could_not_start() {
    let home = Home::default().with("mod/vm/ui.wasm", openarena("ui")).with("mod/vm/cgame.qvm", "junk");
    let mut desk = Desk::start(home, "+set fs_game mod");
    let main = desk.picture();

    desk.operate("map oa_dm1");
    desk.wait_for(Phase::Disconnected);
    let entries = |picture: RgbImage| crop_imm(&picture, 100, 160, 120, 40).to_image();
    assert!(pictures::difference(&entries(main), &entries(desk.picture())) > 0.1);
    let message = desk.engine.common.cvars.get("com_errorMessage", Rights::Operator).unwrap().text();
    assert!(message.contains("vm/cgame.qvm"), "{message}");
}

#[test]
fn its_menu_fills_the_screen_after_a_change_of_size_by_either_road() {
    let wide = "+set r_customwidth 400 +set r_customheight 150";
    let fresh = |desk: &mut Desk| {
        desk.run_for(1000);
        desk.picture()
    };
    let [mut restarted, mut dragged] = [wide, ""].map(|arguments| start(&["ui"], arguments));

    restarted.operate("vid_restart");
    dragged.engine.client.resize(glam::UVec2::new(400, 150));

    let [restarted, dragged] = [&mut restarted, &mut dragged].map(fresh);
    assert!(pictures::difference(&restarted, &dragged) < 0.05);
    // The menu keeps its shape, and so lies in the middle.
    let ink = |left| pictures::colors(&crop_imm(&restarted, left, 0, 80, 150).to_image());
    assert!(ink(160) > 10 * ink(0), "{} {}", ink(160), ink(0));
}

#[test]
fn its_loading_screen_shows_while_cgame_is_still_starting() {
    // With this, the optional models that cgame tries as it starts leave a trail in the console.
    let mut desk = start(&["cgame"], "+set developer 1");
    desk.operate("map oa_dm1");
    let loading = desk.picture();

    let console = desk.console();
    let after_picture = console.split_once("Wrote screenshots").unwrap().1;
    assert!(after_picture.contains("_barrel.md3: not found"), "{console}");
    assert!(pictures::colors(&loading) > 200);
}

#[test]
fn its_three_modules_play_a_match_with_a_hud_scores_and_sound() {
    let mut desk = play(&["qagame", "cgame", "ui"]);
    let ammo = |picture: RgbImage| crop_imm(&picture, 0, 216, 50, 24).to_image();
    let full = ammo(desk.picture());

    let ambience = (0..5).map(|_| desk.listen()).last().unwrap();

    desk.operate("+attack");
    desk.run_for(500);
    desk.operate("-attack");
    assert!(desk.listen() > ambience * 2.0 + 1.0);
    desk.run_for(1000);
    let view = desk.picture();
    assert!(pictures::colors(&view) > 200);
    assert!(pictures::difference(&full, &ammo(view.clone())) > 0.1);

    desk.operate("+scores");
    desk.run_for(300);
    let own_row = |picture: &RgbImage| picture.pixels().filter(|it| it[2] > 80 && it[2] / 2 > it[0]).count();
    assert!(own_row(&desk.picture()) > own_row(&view) + 500);
}

#[test]
fn its_menu_pauses_the_match_and_the_match_outlives_restarts() {
    let mut desk = play(&["qagame", "cgame", "ui"]);
    desk.tap(Key::ESCAPE);
    desk.run_for(100);
    let paused_at = desk.level_time();
    desk.run_for(2000);
    assert_eq!(desk.level_time(), paused_at);
    desk.tap(Key::ESCAPE);

    for command in ["echo", "vid_restart", "map_restart 0", "map oa_dm4"] {
        desk.operate(command);
        desk.run_for(1000);
        let before = desk.level_time();
        desk.operate(&format!("say after {command}"));
        desk.run_for(1200);

        assert!(desk.level_time() > before, "{command}");
        assert!(desk.console().contains(&format!("after {command}\n")), "{}", desk.console());
    }
    assert!(!desk.console().contains("ERROR"), "{}", desk.console());
}

#[test]
fn its_cgame_predicts_the_stock_game() {
    runs_jumps_and_turns_without_a_miss(play(&["cgame"]));
}

#[test]
fn the_stock_cgame_predicts_its_game() {
    runs_jumps_and_turns_without_a_miss(play(&["qagame"]));
}
