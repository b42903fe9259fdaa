//! The console, the clipboard and the gamepad, as a player uses them.

use glam::Vec2;
use harena_client::{Clipboard, Input, Key, Stick};

use crate::desk::Desk;
use crate::home::Home;
use crate::menus::visitor::Visitor;
use crate::window::screen::Screen;

fn in_console(home: Home) -> Desk {
    let mut desk = Desk::start(home, "");
    desk.press("SHIFT+ESCAPE");
    desk
}

fn enter(desk: &mut Desk, line: &str) {
    desk.type_text(line);
    desk.tap(Key::ENTER);
}

/// The line that is being typed, which is cut.
fn cut(desk: &mut Desk) -> String {
    desk.press("CTRL+x");
    match desk.engine.client.poll_clipboard() {
        Some(Clipboard::Copy(text)) => text,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_settings_of_the_view_and_the_hud_are_known_before_the_first_match() {
    let mut desk = in_console(Home::default());
    for (typed, whole) in [("cg_zoomf", "cg_zoomFov "), ("cg_drawfp", "cg_drawFPS ")] {
        desk.type_text(typed);
        desk.tap(Key::TAB);
        assert_eq!(cut(&mut desk), whole);
    }
}

#[test]
fn commands_are_recalled_at_the_next_start_but_no_password_is() {
    let mut desk = in_console(Home::default());
    for line in ["echo first", "set password sesame", "echo second"] {
        enter(&mut desk, line);
    }
    let mut desk = in_console(desk.quit());

    desk.tap(Key::UP);
    desk.tap(Key::UP);

    assert_eq!(cut(&mut desk), "echo first");
}

#[test]
fn tab_completes_a_command_a_cvar_a_map_a_demo_and_a_key() {
    let mut desk = in_console(Home::default());
    for (typed, completed) in [
        ("screenshotJ", "screenshotJPEG "),
        ("toggle R_FULLS", "toggle r_fullscreen "),
        ("devmap wrack", "devmap wrackdm17 "),
        ("demo demo088", "demo demo088-test1 "),
        ("bind kp_p", "bind KP_P"),
        ("bind x +forw", "bind x +forward "),
        ("/bind x \"toggle r_fulls", "/bind x \"toggle r_fullscreen "),
    ] {
        desk.type_text(typed);
        desk.tap(Key::TAB);
        assert_eq!(cut(&mut desk), completed);
    }
}

#[test]
fn help_knows_the_games_settings_before_a_game_runs() {
    let mut desk = Desk::start(Home::default(), "");

    assert!(desk.command("help g_gravity").contains("Default"));
    assert!(desk.command("find gravity").contains("g_gravity"));
    assert!(desk.command("sensitivty 3").contains("did you mean sensitivity?"));
}

#[test]
fn what_a_search_finds_is_copied_and_what_is_pasted_waits_for_enter() {
    let mut desk = in_console(Home::default());
    desk.operate("echo ^1Need^2le; cvarlist");

    desk.press("CTRL+f");
    desk.type_text("needle");
    desk.press("CTRL+c");
    assert_eq!(desk.engine.client.poll_clipboard(), Some(Clipboard::Copy("Needle".to_owned())));

    desk.tap(Key::ESCAPE);
    desk.press("CTRL+v");
    assert_eq!(desk.engine.client.poll_clipboard(), Some(Clipboard::Paste));
    desk.engine.client.paste(&mut desk.engine.common, "echo one\r\nquit\n");
    desk.run_for(100);
    assert!(!desk.engine.common.quit_requested());
    assert_eq!(cut(&mut desk), "echo one  quit");
}

#[test]
fn a_stick_walks_and_turns_in_proportion_and_not_in_its_dead_zone() {
    let mut desk = Desk::on_map("oa_dm1");
    desk.operate("noclip");
    let mut effect = |tilt: f32| {
        let yaw = |desk: &Desk| desk.engine.client.player().unwrap().view_angles.y;
        desk.input(Input::Tilt(Stick::Left, Vec2::new(0.0, -tilt)));
        desk.run_for(1000);
        let (speed, before) = (desk.engine.client.player().unwrap().velocity.length(), yaw(&desk));
        desk.input(Input::Tilt(Stick::Right, Vec2::new(-tilt, 0.0)));
        desk.run_for(250);
        desk.input(Input::Tilt(Stick::Right, Vec2::ZERO));
        desk.run_for(100);
        [speed, (yaw(&desk) - before).rem_euclid(360.0)]
    };

    let [none, half, full] = [0.1, 0.6, 1.0].map(&mut effect);

    assert_eq!(none, [0.0; 2]);
    assert!((0..2).all(|it| half[it] > 5.0 && half[it] < full[it] * 0.7), "{half:?} {full:?}");
}

#[test]
fn a_stick_that_is_held_as_the_gamepad_is_turned_off_is_let_go() {
    let mut desk = Desk::on_map("oa_dm1");
    desk.operate("noclip");
    let speed = |desk: &Desk| desk.engine.client.player().unwrap().velocity.length();
    desk.input(Input::Tilt(Stick::Left, Vec2::NEG_Y));
    desk.run_for(500);
    assert!(speed(&desk) > 100.0);

    desk.operate("in_joystick 0");
    desk.input(Input::Tilt(Stick::Left, Vec2::ZERO));
    desk.run_for(1500);

    assert!(speed(&desk) < 1.0);
}

#[test]
fn holding_alt_and_enter_enters_nothing() {
    let mut desk = in_console(Home::default());
    desk.type_text("echo later");

    desk.press("ALT+ENTER+ENTER");

    assert_eq!(cut(&mut desk), "echo later");
}

#[test]
fn the_real_window_has_a_console_with_a_clipboard_on_a_german_keyboard() {
    let mut screen = Screen::open();
    screen.set_layout("de");
    screen.ask("wait");

    screen.xdotool("key shift+Escape");
    screen.xdotool("type yz");
    screen.xdotool("key ctrl+x e c h o space ctrl+v minus ctrl+v Return");

    screen.wait_for("the pasted text", |screen| screen.console().contains("\nyz-yz\n"));
}
