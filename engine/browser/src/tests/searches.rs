//! Finding servers, and asking them about themselves.

use super::*;
use crate::{BrowserError, Details, PING_SLOTS, Player, Target};

#[test]
fn nothing_leaves_until_a_list_is_opened_and_only_the_internet_list_asks_a_master() {
    let mut world = World::new();
    fs::write(world.home("favorites.txt"), "192.0.2.1\n").unwrap();
    world.restart();
    world.run(10_000);
    assert_eq!(world.requests, []);

    world.refresh(List::Local);
    world.refresh(List::Favorites);
    world.run(10_000);
    assert!(!world.requests.is_empty() && world.sent_to(MASTER).is_empty());
}

#[test]
fn the_internet_list_joins_the_masters_lists_and_pings_each_server_once() {
    let mut world = World::new();
    world.set("sv_master3", "Master.Example:27900");
    world.names.insert("master.example", Ok(vec!["2001:db8::1".parse().unwrap()]));
    // The second address holds both separators, and the third starts like the end of a list.
    world.master(MASTER, &["192.0.2.1:27960", "92.47.92.47:23599", "69.79.84.1:27960"]);
    world.master("[2001:db8::1]:27900", &["192.0.2.1:27960", "[2001:db8:1::2]:27961"]);
    world.serve("192.0.2.1:27960", "Pit", 40);
    world.serve("92.47.92.47:23599", "Lossy", 120).losses = 1;
    world.serve("69.79.84.1:27960", "Quake", 20).protocol = 68;
    world.serve("[2001:db8:1::2]:27961", "Six", 70);

    world.refresh(List::Internet);
    assert!(world.browser.is_busy(List::Internet) && world.browser.awaits_master());
    world.run(3000);

    assert!(!world.browser.is_busy(List::Internet) && !world.browser.awaits_master());
    assert_eq!(
        world.shown(List::Internet),
        [
            "192.0.2.1:27960 Pit 40",
            "92.47.92.47:23599 Lossy 120",
            "69.79.84.1:27960 Incompatible",
            "[2001:db8:1::2]:27961 Six 70"
        ]
    );
    assert_eq!(world.sent_to("192.0.2.1:27960").len(), 1);
    assert_eq!(
        world.sent_to(MASTER),
        [
            "getservers 71 empty full",
            "getserversExt Quake3Arena 71 ipv6 empty full",
            "getserversExt openarena 71 ipv6 empty full"
        ]
    );
    assert_eq!(world.sent_to("[2001:db8::1]:27900")[0], "getserversExt Quake3Arena 71 empty full");
}

#[test]
fn with_ipv6_off_only_the_old_question_is_asked_and_with_everything_off_none() {
    let mut world = World::new();
    world.master(MASTER, &[]);
    world.set("net_enabled", "1");
    world.set("com_gamename", "Other");
    world.refresh(List::Internet);
    world.run(3000);
    assert_eq!(world.sent_to(MASTER), ["getservers Other 71 empty full"]);

    world.requests.clear();
    world.set("net_enabled", "0");
    world.set("sv_master2", "master.example");
    for list in [List::Local, List::Internet] {
        world.refresh(list);
        world.run(100);
        assert!(world.browser.listing(list).problem().unwrap().contains("net_enabled"));
    }
    assert_eq!(world.requests, []);
}

#[test]
fn the_list_says_why_no_master_could_be_asked() {
    let problem = |master: &str| {
        let mut world = World::new();
        world.names.insert("gone.example", Err("no such host".to_owned()));
        world.set("sv_master1", master);
        world.refresh(List::Internet);
        world.run(16_000);
        assert!(!world.browser.is_busy(List::Internet));
        world.browser.listing(List::Internet).problem().unwrap().to_owned()
    };
    assert_eq!(problem("198.51.100.1"), "master server: 198.51.100.1:27950 did not answer");
    assert_eq!(problem("gone.example"), "master server: cannot find gone.example: no such host");
    assert_eq!(problem("slow.example"), "master server: cannot find slow.example: the lookup timed out");
    assert!(problem("").starts_with("no master server is set in sv_master1, "));
    assert!(problem("two words").starts_with("sv_master1: \"two words\" is not a server's address"));
}

#[test]
fn a_server_slower_than_the_limit_is_silent_and_its_late_answer_is_no_quick_one() {
    let mut world = World::new();
    world.master(MASTER, &["192.0.2.1:27960"]);
    world.serve("192.0.2.1:27960", "Far", 820);
    world.refresh(List::Internet);
    world.run(3000);
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Silent"]);

    world.set("cl_maxPing", "999");
    world.refresh(List::Internet);
    world.run(3000);
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Far 820"]);
}

#[test]
fn the_local_list_has_each_compatible_server_that_hears_either_broadcast() {
    let mut world = World::new();
    world.serve("10.0.0.2:27960", "Den", 0).is_nearby = true;
    let second = world.serve("10.0.0.2:27963", "Attic", 20);
    (second.is_nearby, second.losses) = (true, 1);
    let other_game = world.serve("10.0.0.3:27960", "Quake", 0);
    (other_game.is_nearby, other_game.protocol) = (true, 68);

    world.refresh(List::Local);
    world.run(1100);
    assert_eq!(world.shown(List::Local), ["10.0.0.2:27960 Den 10", "10.0.0.2:27963 Attic 20"]);
    assert!(!world.browser.is_busy(List::Local));

    world.servers.remove(&address("10.0.0.2:27960"));
    world.refresh(List::Local);
    world.run(1100);
    assert_eq!(world.shown(List::Local), ["10.0.0.2:27963 Attic 20"]);
}

#[test]
fn stopping_keeps_what_was_found_and_sends_nothing_more() {
    let mut world = World::new();
    world.master(MASTER, &["192.0.2.1:27960", "192.0.2.2:27960"]);
    world.serve("192.0.2.1:27960", "Pit", 40);
    world.refresh(List::Internet);
    world.run(200);
    let revision = world.browser.listing(List::Internet).revision();

    world.browser.stop(List::Internet);
    world.requests.clear();
    world.run(5000);
    assert_eq!(world.shown(List::Internet), ["192.0.2.1:27960 Pit 40", "192.0.2.2:27960 Unasked"]);
    assert_eq!(world.requests, []);
    let servers = world.browser.listing(List::Internet).servers();
    assert_eq!([&servers[0], &servers[1]].map(|server| server.revision > revision), [false, true]);
}

#[test]
fn details_give_players_and_rules_despite_loss_or_say_why_not() {
    let mut world = World::new();
    world.serve("192.0.2.1:27960", "Pit", 40).losses = 2;
    let [there, absent] = ["192.0.2.1", "192.0.2.2"].map(|text| Target::parse(text).unwrap());
    assert_eq!(world.browser.details(&there), None);
    for target in [&there, &there, &absent] {
        world.browser.ask_details(target);
    }
    assert_eq!(world.browser.details(&there), Some(&Details::Awaited));
    world.run(3000);

    let Some(Details::Known(status)) = world.browser.details(&there) else { panic!("no details") };
    assert_eq!(status.rules.to_string(), "\\sv_hostname\\Pit\\fraglimit\\20");
    let player = |name: &str, score, ping| Player { name: name.to_owned(), score, ping };
    assert_eq!(status.players, [player("^1Ana", 12, 48), player("Old Bo", -1, 0)]);
    let silence = BrowserError::NoAnswer("192.0.2.2:27960".to_owned());
    assert_eq!(world.browser.details(&absent), Some(&Details::Failed(silence)));
}

#[test]
fn a_uis_ping_takes_a_slot_at_once_and_keeps_the_address_as_written() {
    let mut world = World::new();
    world.names.insert("pit.example", Ok(vec!["2001:db8::9".parse().unwrap(), "192.0.2.1".parse().unwrap()]));
    world.serve("192.0.2.1:27960", "Pit", 40);
    world.serve("[2001:db8::9]:27960", "Pit", 60);
    for line in ["ping Pit.Example", "ping -6 pit.example", "ping 192.0.2.2"] {
        world.command(UI, line);
    }
    let slots = |world: &World| -> Vec<String> {
        let used = (0..=PING_SLOTS).filter_map(|slot| world.browser.ping_slot(slot));
        used.map(|(written, server)| format!("{written} {:?}", server.reach)).collect()
    };
    assert_eq!(slots(&world), ["Pit.Example Asked", "pit.example Asked", "192.0.2.2 Asked"]);
    world.run(900);
    assert_eq!(slots(&world), ["Pit.Example Answered(40)", "pit.example Answered(60)", "192.0.2.2 Silent"]);

    // The answer to a cleared slot must not land in the ping that takes its place.
    world.browser.clear_ping_slot(0);
    world.command(UI, "ping 192.0.2.1");
    world.run(10);
    world.browser.clear_ping_slot(0);
    world.command(UI, "ping 192.0.2.3");
    world.run(100);
    assert_eq!(slots(&world)[0], "192.0.2.3 Asked");
}
