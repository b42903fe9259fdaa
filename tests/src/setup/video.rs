//! Video settings on trial.

use harena_vm::host::Phase;

use super::*;

const SMALL: &str = "+set r_customwidth 320 +set r_customheight 240";

fn width(desk: &mut Desk) -> u32 {
    desk.picture().width()
}

#[test]
fn a_mode_is_saved_only_once_it_is_confirmed_and_otherwise_goes_back() {
    let mut desk = with_inquirer(Home::default(), SMALL);
    assert_has(&ask(&mut desk, "monitor"), &["desktop: Size { width: 1920", "width: 1280, height: 720"]);

    ask(&mut desk, "try r_mode 1");
    desk.operate("name Ana");
    assert!(width(&mut desk) == 400 && ask(&mut desk, "trial").starts_with("Some(14"));
    assert_has(&saved(&desk), &["r_mode \"-1\"", "name \"Ana\""]);
    desk.run_for(15_000);
    assert!(width(&mut desk) == 320 && ask(&mut desk, "trial") == "None" && desk.cvar("r_mode") == "-1");

    // A second trial goes back to what was confirmed, and so does a failure of the device.
    for ending in ["ui_ask revert", "vid_crash; screenshot lost"] {
        ask(&mut desk, "try r_mode 1");
        ask(&mut desk, "try r_mode 2");
        desk.operate(ending);
        desk.run_for(2 * FRAME);
        assert_eq!(width(&mut desk), 320);
    }
    assert_has(&desk.console(), &["the menu shows: The graphics failed with the new video settings"]);

    desk.operate("vid_try r_mode 1 name Bo");
    ask(&mut desk, "try r_mode wide");
    assert_has(&desk.console(), &["name is not a video setting", "the menu shows: vid_try: r_mode must be"]);
    assert!(ask(&mut desk, "trial") == "None" && ask(&mut desk, "cvar r_mode").contains("latched: None"));

    ask(&mut desk, "try r_mode 1");
    ask(&mut desk, "keep");
    desk.run_for(16_000);
    assert_eq!(width(&mut desk), 400);
    ask(&mut desk, "try r_mode 2");
    assert_has(&fs::read_to_string(desk.quit().path(SETTINGS)).unwrap(), &["r_mode \"1\""]);
}

#[test]
fn in_a_match_the_menu_comes_back_to_ask() {
    let mut desk = with_inquirer(Home::default(), &format!("{SMALL} +map oa_dm1"));
    desk.wait_for(Phase::Playing);
    assert_eq!([ask(&mut desk, "menu"), ask(&mut desk, "slot")], ["false", "Some(ClientId(0))"]);

    ask(&mut desk, "try r_mode 1");
    desk.run_for(100);
    assert!(ask(&mut desk, "menu") == "true" && ask(&mut desk, "trial").starts_with("Some"));
}
