//! The stock page for joining a server, by keys alone.

use std::fs;

use super::Town;
use crate::desk::FRAME;
use crate::home::Home;
use crate::menus::visitor::Visitor;

impl Visitor for Town {
    fn command(&mut self, command: &str) -> String {
        self.desk.command(command)
    }

    fn press(&mut self, keys: &str) {
        self.desk.press(keys);
        self.run_for(FRAME);
    }
}

fn open(mut town: Town) -> Town {
    town.command("ui_open Join a server");
    town.run_for(300);
    town
}

fn town(servers: &[&str]) -> Town {
    open(Town::new(Home::default(), "", servers))
}

#[test]
fn the_local_list_opens_first_asks_no_master_and_leads_with_the_busiest_server() {
    let mut town = Town::new(Home::default(), "", &["", ""]);
    town.servers[1].1.join(["ana"]);
    let mut town = open(town);
    town.run_for(2000);
    town.choose(&["Players and rules"]);
    town.run_for(300);
    ["TAB", "END"].into_iter().for_each(|key| town.press(key));
    ["ana", "sv_maxclients"].into_iter().for_each(|text| town.sees(text));

    town.press("ESCAPE");
    town.choose(&["Filters", "Empty servers", "Done"]);
    town.sees("1 hidden");
    town.choose(&["Join"]);

    assert_eq!(town.joined(), "192.0.2.2:27960");
    assert_eq!(town.master_heard, [""; 0]);
}

#[test]
fn a_server_from_the_internet_list_is_kept_as_a_favourite_and_joined_in_another_run_and_mod() {
    let mut town = town(&["", "+set sv_hostname ^1Red"]);
    town.press("CTRL+TAB");
    town.run_for(300);
    assert_eq!(town.master_heard, ["getservers 71 empty full"]);

    town.desk.type_text("red");
    town.choose(&["Add to favourites"]);
    let saved = fs::read_to_string(town.desk.home.path("favorites.txt")).unwrap();
    assert!(saved.ends_with("\n192.0.2.2:27960          Red\n"), "{saved}");

    let home = town.desk.quit().with("mod/empty.txt", "");
    let mut town = open(Town::new(home, "+set fs_game mod +set ui_serverList 2", &["", ""]));
    town.press("ENTER");
    assert_eq!(town.joined(), "192.0.2.2:27960");
    assert_eq!(town.master_heard, [""; 0]);
}

#[test]
fn a_search_that_finds_nothing_is_offered_as_an_address_which_stays_one_word() {
    let mut town = town(&["", ""]);
    town.desk.type_text("x\";set planted 1");
    ["ENTER"; 2].into_iter().for_each(|key| town.press(key));
    town.run_for(200);
    assert_eq!(town.desk.cvar("planted"), "");
    town.sees("no such host");

    town.choose(&["OK", "By address"]);
    town.desk.type_text("2.test");
    town.press("ENTER");
    assert_eq!(town.joined(), "192.0.2.2:27960");
}

#[test]
fn a_locked_server_asks_for_its_password_which_is_not_shown_and_goes_to_no_other() {
    let mut town = town(&["+set g_password sesame", "+set sv_hostname Open"]);
    town.desk.type_text("2.1:");
    town.press("ENTER");
    town.desk.type_text("sesame");
    town.sees("******");
    town.press("ENTER");
    assert_eq!(town.joined(), "192.0.2.1:27960");

    town.desk.operate("disconnect");
    town.run_for(1500);
    town.desk.type_text("open");
    town.press("ENTER");
    assert_eq!(town.joined(), "192.0.2.2:27960");
    assert_eq!(town.desk.cvar("password"), "");
}

#[test]
fn the_order_turns_round_by_keys_and_any_name_is_only_text() {
    let long = format!("+set sv_hostname Z{}", "W".repeat(200));
    let mut town = town(&["+set sv_hostname ^0$(quit)^^7^", &long]);
    town.choose(&["Filters"]);
    ["RIGHTARROW"; 2].into_iter().for_each(|key| town.press(key));
    town.choose(&["Reverse the order", "Done"]);

    let lines = town.read().lines;
    let place = |start| lines.iter().position(|line| line.starts_with(start)).expect(start);
    assert!(place("ZWW") < place("$(quit)^^") && lines[place("ZWW")].ends_with("W..."), "{lines:?}");
}
