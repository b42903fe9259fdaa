//! A player at the keyboard, in a local match.

use harena_client::{Input, Key};
use harena_vm::host::Phase;

use crate::desk::Desk;
use crate::home::Home;
use crate::pictures;

fn speed(desk: &Desk) -> f32 {
    desk.engine.client.player().unwrap().velocity.length()
}

#[test]
fn running_jumping_and_turning_are_predicted_without_a_miss() {
    run_about_without_a_miss(&mut Desk::on_map("oa_dm1"), 4, 500.0);
}

/// Runs, jumps and turns for some `rounds`, which must cover `distance` and all be predicted.
pub(crate) fn run_about_without_a_miss(desk: &mut Desk, rounds: usize, distance: f32) {
    desk.operate("god; cg_showmiss 1");
    let mut travelled = 0.0;
    for keys in
        ["forward", "forward moveup left", "back movedown", "moveleft forward moveup", "forward right"]
            .repeat(rounds)
    {
        let start = desk.engine.client.player().unwrap().origin;
        keys.split(' ').for_each(|key| desk.operate(&format!("+{key}")));
        desk.run_for(700);
        keys.split(' ').for_each(|key| desk.operate(&format!("-{key}")));
        travelled += start.distance(desk.engine.client.player().unwrap().origin);
    }

    assert!(travelled > distance, "{travelled}");
    assert!(!desk.console().contains("Prediction miss"), "{}", desk.console());
}

#[test]
fn a_held_key_lets_go_when_the_console_opens_or_the_window_loses_focus() {
    let mut desk = Desk::on_map("oa_dm1");
    for interruption in [Input::FocusLost, Input::Press(Key::CONSOLE)] {
        desk.input(Input::Press(Key::named("s").unwrap()));
        desk.run_for(100);
        desk.input(interruption);
        desk.run_for(1000);
        assert!(speed(&desk) < 1.0, "{interruption:?}");
    }
}

#[test]
fn the_console_drops_down_completes_runs_and_recalls() {
    let mut desk = Desk::on_map("oa_dm1");
    let before = desk.picture();

    desk.tap(Key::CONSOLE);
    desk.type_text("/sensiti");
    desk.tap(Key::TAB);
    desk.type_text("2");
    desk.tap(Key::ENTER);
    assert_eq!(desk.cvar("sensitivity"), "2");

    desk.tap(Key::UP);
    desk.type_text("5");
    desk.tap(Key::ENTER);
    assert_eq!(desk.cvar("sensitivity"), "25");
    assert!(pictures::difference(&before, &desk.picture()) > 0.1 && !desk.engine.client.wants_mouse());
}

#[test]
fn chat_stays_text() {
    let mut desk = Desk::on_map("oa_dm1");

    desk.tap(Key::named("t").unwrap());
    desk.type_text("gg\"; quit");
    desk.tap(Key::ENTER);
    desk.run_for(300);

    assert!(desk.console().contains("Player: gg'; quit"), "{}", desk.console());
    assert!(!desk.engine.common.quit_requested());
}

#[test]
fn the_menu_pauses_a_local_match() {
    let mut desk = Desk::on_map("oa_dm1");

    desk.tap(Key::ESCAPE);
    desk.run_for(100);
    let paused_at = desk.level_time();
    desk.run_for(5000);
    assert_eq!(desk.level_time(), paused_at);

    desk.tap(Key::ESCAPE);
    desk.run_for(500);
    assert!((400..700).contains(&(desk.level_time() - paused_at)));
}

#[test]
fn a_shot_is_heard() {
    let mut desk = Desk::on_map("oa_dm1");

    let ambience = (0..5).map(|_| desk.listen()).last().unwrap();

    desk.operate("+attack");
    desk.run_for(200);

    assert!(desk.listen() > ambience * 2.0 + 1.0);
}

#[test]
fn the_match_goes_on_through_restarts_and_a_map_change() {
    let mut desk = Desk::on_map("oa_dm1");
    for command in ["vid_restart", "map_restart 0", "map oa_dm4", "disconnect; map oa_dm1"] {
        desk.operate(command);
        desk.run_for(1000);
        let before = desk.level_time();
        desk.run_for(200);

        assert!(desk.level_time() > before, "{command}");
        assert!(pictures::colors(&desk.picture()) > 200, "{command}");
    }
    assert!(!desk.console().contains("ERROR"), "{}", desk.console());
}

#[test]
fn any_two_upheavals_however_close_end_in_a_match_or_the_menu_as_the_last_says() {
    const ENDINGS: [&str; 2] = ["killserver", "disconnect"];
    let commands = ["map oa_dm1", "map_restart 0", "vid_restart", "clientkick 0", "killserver", "disconnect"];
    let mut desk = Desk::start(Home::default(), "+set r_picmip 4");
    for (first, second) in commands.iter().flat_map(|first| commands.map(|second| (*first, second))) {
        for gap in ["", "wait", "wait 3", "wait 5"] {
            if desk.engine.client.phase() != Phase::Playing {
                desk.operate("map oa_dm1");
                desk.wait_for(Phase::Playing);
            }
            desk.operate(&format!("{first}; {gap}; {second}"));
            desk.run_for(600);

            let ended = ENDINGS.contains(&second) || ENDINGS.contains(&first) && second != "map oa_dm1";
            let story = format!("{first}; {gap}; {second}");
            assert_eq!(desk.engine.server.is_running(), !ended, "{story}");
            assert_eq!(
                desk.engine.client.phase(),
                if ended { Phase::Disconnected } else { Phase::Playing },
                "{story}"
            );
            if !ended {
                let before = desk.level_time();
                desk.run_for(200);
                assert!(desk.level_time() > before, "{story}");
            }
        }
    }
    assert!(!desk.console().contains("ERROR"), "{}", desk.console());
}

#[test]
fn a_full_house_of_bots_comes_and_goes_at_once() {
    let mut desk = Desk::start(Home::default(), "+set sv_maxclients 64 +map oa_dm4");
    desk.wait_for(Phase::Playing);

    for command in ["addbot sarge; ".repeat(63), "kick allbots".to_owned()] {
        desk.operate(&command);
        desk.run_for(1000);

        assert_eq!(desk.engine.client.phase(), Phase::Playing, "{}", desk.console());
        assert_eq!(desk.engine.server.player(63).is_some(), command.starts_with("addbot"));
    }
}

#[test]
fn binds_and_settings_are_there_at_the_next_start() {
    let mut desk = Desk::start(Home::default(), "");
    desk.operate(
        "bind semicolon \"+moveup; echo hop\"; unbind w; name \"^1Ana B\"; cg_unknown 1; seta mine 7",
    );

    let mut desk = Desk::start(desk.quit(), "");
    desk.operate("bind \";\"; bind w");

    assert!(
        desk.console().contains("\"SEMICOLON\" = \"+moveup; echo hop\"\n\"w\" is not bound"),
        "{}",
        desk.console()
    );
    assert_eq!([desk.cvar("name"), desk.cvar("mine")], ["^1Ana B", "7"]);
}

#[test]
fn an_autoexec_saved_on_windows_starts_a_map_and_its_action_waits_two_passes_a_frame() {
    let script = "\u{feff}set activeAction \"echo first; wait 20; echo second\"\r\nmap oa_dm1";
    let mut desk = Desk::start(Home::default().with("baseoa/AutoExec.cfg", script), "");
    desk.wait_for(Phase::Playing);

    desk.run_for(10 * crate::desk::FRAME);
    assert!(desk.console().contains("first\n") && !desk.console().contains("second\n"));
    desk.run_for(crate::desk::FRAME);
    assert!(desk.console().contains("second\n"));
}

#[test]
fn a_userinfo_that_is_too_full_loses_keys_but_not_the_match() {
    let mut desk = Desk::start(Home::default(), "");
    (0..200).for_each(|number| desk.operate(&format!("setu x{number} 1")));

    desk.operate("map oa_dm1");

    desk.wait_for(Phase::Playing);
    assert!(desk.console().contains("so it lacks"));
}
