//! What stays the player's whatever a module does: the engine's prompt, the console, and the match.

use harena_client::{Input, Key};
use harena_console::{ModuleKind, Rights};
use harena_vm::host::Phase;

use crate::desk::Desk;
use crate::home::Home;
use crate::{mods, pictures};

const UI: Rights = Rights::Module(ModuleKind::Ui);
const YES: Key = Key(b'y' as u16);

fn with_unruly_ui(home: Home, arguments: &str) -> Desk {
    let home = home.with("mod/vm/ui.wasm", mods::component("unruly_ui"));
    Desk::start(home, &format!("+set fs_game mod +set r_picmip 4 {arguments}"))
}

/// A player whose menu has just asked to turn downloads on.
fn asked(home: Home) -> Desk {
    let mut desk = with_unruly_ui(home, "+set cl_allowDownload 0");
    desk.engine.common.queue("set cl_allowDownload 1", UI);
    desk.run_for(25);
    assert!(desk.engine.client.question().is_some_and(|question| question.contains("downloads")));
    desk
}

#[test]
fn only_a_key_pressed_after_the_first_half_second_answers() {
    for (key, outcome) in [(YES, "1"), (Key(b'n'.into()), "0"), (Key::ESCAPE, "0")] {
        let mut desk = asked(Home::default());
        desk.tap(key);
        desk.input(Input::Press(key));
        desk.engine.common.queue("bind y +y; +y; y; togglemenu; snd_restart", UI);
        desk.run_for(1000);
        // A key that is still held repeats, and then comes up.
        desk.tap(key);
        desk.tap(Key::ENTER);
        assert!(desk.engine.client.question().is_some() && desk.cvar("cl_allowDownload") == "0");

        desk.tap(key);
        assert!(desk.engine.client.question().is_none() && desk.cvar("cl_allowDownload") == outcome);
    }
}

#[test]
fn a_click_answers_only_on_a_button_and_after_the_first_half_second() {
    for (last_button, outcome) in [(false, "1"), (true, "0")] {
        let mut desk = asked(Home::default());
        let picture = desk.picture();
        // The lowest things that are drawn are the buttons.
        let drawn = || picture.enumerate_pixels().filter(|(.., pixel)| *pixel != picture.get_pixel(0, 0));
        let (right, bottom, _) = drawn().last().unwrap();
        let (left, ..) = drawn().find(|(_, y, _)| *y == bottom).unwrap();
        let (x, y) = (if last_button { right - 3 } else { left + 3 } as f32, bottom as f32 - 3.0);
        desk.click(x, y);
        desk.run_for(1000);
        desk.click(x, 5.0);
        assert!(desk.engine.client.question().is_some());

        desk.click(x, y);
        assert!(desk.engine.client.question().is_none() && desk.cvar("cl_allowDownload") == outcome);
    }
}

#[test]
fn the_prompt_hides_the_menu_and_owes_nothing_to_the_mods_files() {
    let plain = asked(Home::default()).picture();
    assert!(plain.pixels().all(|pixel| pixel.0 != [0, 0, 255]) && pictures::colors(&plain) > 2);

    let blank = "gfx/2d/bigchars\n{\n{\nmap $whiteimage\n}\n}\nwhite\n{\n{\nmap $whiteimage\nblendFunc GL_ZERO GL_ONE\n}\n}";
    assert!(asked(Home::default().with("mod/scripts/blank.shader", blank)).picture() == plain);
}

#[test]
fn the_console_can_be_reached_over_the_prompt_and_no_module_can_close_it() {
    let mut desk = asked(Home::default());
    desk.tap(Key::CONSOLE);
    desk.engine.common.queue("toggleconsole; map oa_dm1; timescale 0.001; unbindall", UI);
    desk.run_for(1000);
    desk.type_text("quit");
    desk.tap(YES);
    desk.tap(Key::ENTER);
    assert!(desk.engine.common.quit_requested() && desk.cvar("cl_allowDownload") == "0");
}

#[test]
fn a_menu_that_fails_in_a_match_gives_way_to_the_stock_one_and_the_match_goes_on() {
    let mut desk = with_unruly_ui(Home::default(), "+map oa_dm1");
    desk.wait_for(Phase::Playing);

    desk.operate("ui_misbehave panic");
    desk.run_for(500);
    assert!(desk.console().contains("a planted panic") && desk.engine.client.phase() == Phase::Playing);

    desk.tap(Key::ESCAPE);
    desk.operate("vminfo");
    assert!(desk.console().contains("the stock ui module") && !desk.engine.client.wants_mouse());
}

#[test]
fn a_module_can_neither_slow_nor_photograph_the_console() {
    let mut desk = with_unruly_ui(Home::default(), "");
    desk.engine.common.queue("com_maxfps 1; toggleconsole; screenshot spy", UI);
    desk.run_for(100);

    assert!(desk.engine.client.frame_interval(&desk.engine.common).as_millis() < 100);
    assert!(!desk.home.path("mod/screenshots/spy.tga").exists());
}
