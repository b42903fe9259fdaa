//! Listing demos, and moving about in one.

use harena_vm::host::Phase;

use super::*;
use crate::pictures;

fn position(desk: &Desk) -> u32 {
    desk.engine.client.demo_progress().unwrap().position
}

fn place(desk: &Desk) -> glam::Vec3 {
    desk.engine.client.player().unwrap().origin
}

#[test]
fn a_menu_lists_a_demo_and_steers_it_while_it_stays_open() {
    let home = Home::default().with("baseoa/demos/Mine.dm_68", "12345").with("baseoa/demos/odd.dm_90", "");
    let mut desk = with_inquirer(home, "");
    let listed = ask(&mut desk, "demos");
    assert!(
        listed.starts_with("[Demo { name: \"Mine.dm_68\", size: 5, date: Some") && !listed.contains("odd")
    );

    ask(&mut desk, "play demo088-test1.dm_71");
    desk.wait_for(Phase::Playing);
    desk.tap(Key::ESCAPE);
    desk.run_for(500);
    // ioquake3 draws it in 3,398 frames of 50 ms.
    let length = desk.engine.client.demo_progress().unwrap().length.unwrap();
    assert!((169_500..170_200).contains(&length), "{length}");

    for (order, passed) in [("speed 4", 2000), ("speed 0.1", 50), ("pause 1", 0)] {
        ask(&mut desk, order);
        let before = position(&desk);
        desk.run_for(500);
        assert_eq!(position(&desk) - before, passed, "{order}");
    }
    assert_has(&ask(&mut desk, "playback"), &["paused: true, speed: 0.1"]);

    desk.take_console();
    let mut visits = Vec::new();
    for command in ["ui_ask seek 60000", "demo_seek +1:00", "demo_seek -60"] {
        desk.operate(command);
        desk.run_for(100);
        visits.push((position(&desk) / 1000, place(&desk)));
    }
    assert!(visits[0].0 == 60 && visits[1].0 == 120 && visits[0] == visits[2], "{visits:?}");
    assert!(visits[0].1 != visits[1].1 && pictures::colors(&desk.picture()) > 500);
    assert_eq!(ask(&mut desk, "menu"), "true");
    assert_lacks(&desk.console(), &["the menu starts", "ERROR"]);

    desk.operate("demo_seek 1:00:00");
    desk.run_for(100);
    assert_eq!(position(&desk), length);
    desk.operate("demo_pause");
    desk.wait_for(Phase::Disconnected);
}

#[test]
fn a_seek_crosses_a_change_of_map_both_ways() {
    let mut desk = with_inquirer(Home::default(), "+map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.operate("record tour");
    desk.run_for(1000);
    let first = place(&desk);
    desk.operate("map oa_dm4");
    desk.run_for(2000);
    let second = place(&desk);
    desk.operate("stoprecord; demo tour; demo_pause 1");

    for (moment, expected) in [("2.5", second), ("0.9", first)] {
        desk.operate(&format!("demo_seek {moment}"));
        desk.run_for(200);
        assert!(
            place(&desk).distance(expected) < 20.0 && pictures::colors(&desk.picture()) > 500,
            "{moment}"
        );
    }
    assert_lacks(&desk.console(), &["ERROR"]);
}

#[test]
fn an_old_cgame_follows_a_seek_too() {
    let home = Home::default().with("baseoa/vm/cgame.wasm", crate::legacy::openarena("cgame"));
    let mut desk = with_inquirer(home, "+demo demo088-test1");
    desk.wait_for(Phase::Playing);

    for (moment, seconds) in [("1:30", 90), ("20", 20)] {
        desk.operate(&format!("demo_seek {moment}"));
        desk.run_for(300);
        assert!(position(&desk) / 1000 == seconds && pictures::colors(&desk.picture()) > 500, "{moment}");
    }
    assert_lacks(&desk.console(), &["ERROR"]);
}
