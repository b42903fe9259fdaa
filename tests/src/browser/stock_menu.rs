//! The stock page for joining a server, by keys alone.

use std::fs;

use harena_client::Key;

use super::Town;
use crate::home::Home;

fn open(home: Home, servers: &[&str]) -> Town {
    let mut town = Town::new(home, "", servers);
    town.tap(&[Key::DOWN, Key::ENTER]);
    town.run_for(300);
    town
}

#[test]
fn the_local_list_opens_first_asks_no_master_and_leads_with_the_busiest_server() {
    let mut town = Town::new(Home::default(), "", &["", ""]);
    town.servers[1].1.join(["ana"]);
    town.tap(&[Key::DOWN, Key::ENTER]);
    town.run_for(2000);

    town.tap(&[Key::ENTER]);

    assert_eq!(town.joined(), "192.0.2.2:27960");
    assert_eq!(town.master_heard, [""; 0]);
}

#[test]
fn a_server_from_the_internet_list_is_kept_as_a_favourite_and_joined_in_another_run_and_mod() {
    let mut town = open(Home::default(), &["", "+set sv_hostname ^1Red"]);
    town.tap(&[Key::RIGHT]);
    town.run_for(300);
    assert_eq!(town.master_heard, ["getservers 71 empty full"]);

    town.tap(&[Key::DOWN, Key::TAB, Key::TAB, Key::ENTER]);
    let saved = fs::read_to_string(town.desk.home.path("favorites.txt")).unwrap();
    assert!(saved.ends_with("\n192.0.2.2:27960          Red\n"), "{saved}");

    let mut town = Town::new(town.desk.quit().with("mod/empty.txt", ""), "+set fs_game mod", &["", ""]);
    town.tap(&[Key::DOWN, Key::ENTER, Key::LEFT, Key::ENTER]);
    assert_eq!(town.joined(), "192.0.2.2:27960");
    assert_eq!(town.master_heard, [""; 0]);
}

#[test]
fn a_typed_address_comes_before_the_selected_server_and_stays_one_word() {
    let mut town = open(Home::default(), &["", ""]);
    town.desk.type_text("x\";set planted 1");
    town.tap(&[Key::ENTER]);
    town.run_for(200);
    assert_eq!(town.desk.cvar("planted"), "");
    assert!(town.desk.console().contains("no such host"), "{}", town.desk.console());

    town.tap(&[Key::ENTER, Key::DOWN, Key::ENTER]);
    town.run_for(300);
    town.desk.type_text("2.test");
    town.tap(&[Key::ENTER]);
    assert_eq!(town.joined(), "192.0.2.2:27960");
}

#[test]
fn a_locked_server_has_a_field_for_its_password() {
    let mut town = open(Home::default(), &["+set g_password sesame"]);
    town.tap(&[Key::TAB, Key::TAB]);
    town.desk.type_text("sesame");
    town.tap(&[Key::ENTER]);

    assert_eq!(town.joined(), "192.0.2.1:27960");
}

#[test]
fn a_typed_address_has_a_password_too_which_goes_to_no_other_server() {
    let mut town = open(Home::default(), &["", "+set g_password sesame"]);
    town.desk.type_text("2.test");
    town.tap(&[Key::TAB, Key::TAB]);
    town.desk.type_text("sesame");
    town.tap(&[Key::ENTER]);
    assert_eq!(town.joined(), "192.0.2.2:27960");

    town.desk.operate("disconnect");
    town.run_for(300);
    town.tap(&[Key::DOWN, Key::ENTER]);
    town.run_for(300);
    town.desk.type_text("1.test");
    town.tap(&[Key::ENTER]);
    assert_eq!(town.joined(), "192.0.2.1:27960");
    assert_eq!(town.desk.cvar("password"), "");
}
