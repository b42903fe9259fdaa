//! The pages that need no match.

use std::fs;

use harena_client::{Input, Key};
use harena_vm::host::Phase;

use super::visitor::Visitor;
use super::{desk, home};
use crate::desk::Desk;
use crate::home::Home;

#[test]
fn a_gamepad_alone_gets_through_the_first_start_and_into_a_skirmish() {
    let home = home();
    let arguments = format!("+set r_picmip 4 +set fs_userpath {}", home.path("nobody").display());
    let mut desk = Desk::start(home, &arguments);
    desk.sees("Welcome to Harena");
    let pad =
        |desk: &mut Desk, buttons: &str| buttons.split(' ').for_each(|it| desk.press(&format!("PAD0_{it}")));
    pad(&mut desk, "A DPAD_DOWN Y A Y DPAD_RIGHT A B DPAD_DOWN DPAD_DOWN A");
    assert_eq!([desk.cvar("name"), desk.cvar("ui_welcomed")], ["Qw", "1"]);
    assert_ne!(desk.cvar("model"), "sarge/default");

    pad(&mut desk, "DPAD_DOWN A RIGHTSHOULDER DPAD_RIGHT LEFTSHOULDER A");
    desk.wait_for(Phase::Playing);
    assert_eq!([desk.cvar("mapname"), desk.cvar("fraglimit")], ["stage", "25"]);
    pad(&mut desk, "START");
    desk.sees("Resume");
}

#[test]
fn the_first_start_offers_an_import_and_shows_what_it_brought() {
    let config = "bind i +forward\nseta name Veteran\nseta server1 \"\"\nseta server2 192.0.2.7:27961\n";
    let home = Home::default().with("me/.openarena/baseoa/q3config.cfg", config);
    let arguments = format!("+set fs_userpath {}", home.path("me").display());
    let mut desk = Desk::start(home, &arguments);
    desk.choose(&["Import settings"]);
    // It is still down when the engine's question comes.
    desk.input(Input::Press(Key::ENTER));
    desk.run_for(1000);
    desk.input(Input::Release(Key::ENTER));
    desk.press("y");
    desk.sees("Imported 1 key and 2 settings");
    desk.press("ENTER");
    desk.sees("Veteran");
    desk.choose(&["Continue"]);
    assert_eq!([desk.cvar("name"), desk.cvar("ui_welcomed")], ["Veteran", "1"]);
    desk.command("set ui_serverList 2; ui_open Join a server");
    desk.sees("192.0.2.7:27961");
}

#[test]
fn the_mouse_chooses_an_entry_and_a_click_on_the_title_leads_back() {
    let mut desk = desk(Home::default(), "");
    desk.click(50.0, 60.0);
    desk.sees("arenas won");
    desk.click(30.0, 13.0);
    desk.sees("Credits");
}

#[test]
fn one_click_picks_a_bot_and_the_summary_says_who_can_join() {
    let mut desk = desk(home(), "+set g_password sesame");
    desk.choose(&["Skirmish"]);
    ["CTRL+TAB"; 2].into_iter().for_each(|keys| desk.press(keys));
    desk.click(23.0, 73.0);
    ["Playing", "by password"].into_iter().for_each(|text| desk.sees(text));
    desk.press("F5");
    desk.wait_for(Phase::Playing);
}

#[test]
fn a_key_that_came_up_in_the_console_is_not_held_in_the_menu() {
    let mut desk = desk(Home::default(), "");
    ["SHIFT+ESCAPE", "ESCAPE", "TAB"].into_iter().for_each(|keys| desk.press(keys));
    assert_eq!(desk.read().focused(), "Skirmish");
}

#[test]
fn a_slider_shows_and_takes_an_exact_number() {
    let mut desk = desk(Home::default(), "+set sensitivity 2.75");
    desk.choose(&["Settings"]);
    ["CTRL+TAB"; 2].into_iter().for_each(|keys| desk.press(keys));
    desk.sees("2.75");
    for (typed, value) in [("1,234", "1.234"), ("999", "20"), (".", "20")] {
        desk.type_text(typed);
        desk.press("ENTER");
        assert_eq!(desk.cvar("sensitivity"), value);
    }
}

#[test]
fn damaged_progress_is_set_aside_and_openarenas_scores_count() {
    let damaged = "harena-progress 1\narena 1,0";
    let mut desk = desk(home().with("baseoa/progress.dat", damaged), "");
    desk.choose(&["Single player"]);
    desk.sees("progress.dat.damaged-1");
    desk.choose(&["OK"]);
    assert_eq!(fs::read_to_string(desk.home.path("baseoa/progress.dat.damaged-1")).unwrap(), damaged);
    desk.sees("0 of");

    let newer = "harena-progress 2\nstars 5\nend\n";
    let mut desk = super::desk(home().with("baseoa/progress.dat", newer), "");
    desk.choose(&["Single player"]);
    desk.sees("newer Harena");
    desk.choose(&["OK", "Start over", "Forget"]);
    assert_eq!(fs::read_to_string(desk.home.path("baseoa/progress.dat")).unwrap(), newer);

    // Another message comes up at the same moment.
    let home = home().with("baseoa/progress.dat", damaged).with("baseoa/q3config.cfg", "\0\n");
    let mut desk = super::desk(home, "+set ui_returnTo Single player");
    desk.sees("progress.dat.damaged-1");
    desk.choose(&["OK"]);
    desk.sees("q3config.cfg.damaged-1");

    let mut desk = super::desk(Home::default(), r"+set g_spScores4 \l0\1\l1\2 +set g_spAwards \a4\137");
    desk.choose(&["Single player"]);
    ["Won on Hard", "2nd on Hard", "137"].into_iter().for_each(|text| desk.sees(text));
    desk.choose(&["Start over", "Forget"]);
    desk.sees("0 of");
}

#[test]
fn an_error_is_a_dialog_and_a_missing_map_leaves_the_menu_usable() {
    let mut desk = desk(Home::default().with("baseoa/maps/broken.bsp", "IBSP"), "");
    desk.choose(&["Skirmish"]);
    desk.type_text("broken");
    desk.press("ENTER");
    desk.run_for(100);
    ["Something went wrong", "broken.bsp"].into_iter().for_each(|text| desk.sees(text));
    desk.choose(&["OK"]);
    assert!(!desk.read().has("Something went wrong"));
}
