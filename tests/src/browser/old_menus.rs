//! OpenArena's own menu, which pings through the queue.

use glam::Vec2;
use harena_client::{Input, Key};

use super::Town;
use crate::home::Home;
use crate::legacy::openarena;

/// Opens its list of servers, waits for the pings, and clicks on Fight.
fn fight(arguments: &str) -> Town {
    let home = Home::default().with("baseoa/vm/ui.wasm", openarena("ui"));
    let mut town = Town::new(home, &format!("+set ui_setupchecked 1 {arguments}"), &[""]);
    town.tap(&[Key::DOWN, Key::ENTER]);
    town.run_for(1500);
    for counts in [Vec2::splat(-2000.0), Vec2::new(580.0, 450.0)] {
        town.desk.input(Input::Motion(counts));
        town.run_for(50);
    }
    town.tap(&[Key::named("MOUSE1").unwrap()]);
    town
}

#[test]
fn it_finds_and_joins_a_server_on_the_local_network() {
    let mut town = fight("");
    assert_eq!(town.joined(), "192.0.2.1:27960");
    assert_eq!(town.master_heard, [""; 0]);
}

#[test]
fn it_joins_the_one_of_the_masters_servers_that_answers() {
    let mut town = fight("+set ui_browserMaster 1");
    assert_eq!(town.joined(), "192.0.2.1:27960");
    assert_eq!(town.master_heard, ["getservers 71 empty full"]);
}
