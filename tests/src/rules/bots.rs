//! The simple bots.

use super::{Reading, SOLID, Stage};
use crate::arena::Arena;
use crate::home::{self, Home};

/// The frags and the accidents in a log.
fn deaths(log: &str) -> (usize, usize) {
    let kills = log.lines().filter_map(|line| line.split_once(" Kill: ")).map(|(_, kill)| {
        let mut clients = kill.split(' ');
        let killer = clients.next();
        killer != Some("1022") && killer != clients.next()
    });
    kills.fold((0, 0), |(frags, accidents), frag| (frags + usize::from(frag), accidents + usize::from(!frag)))
}

#[test]
fn bots_take_items_and_frag_each_other() {
    let mut arena = Arena::start(Home::default(), "+set g_logsync 1 +set fraglimit 0 +map oa_dm4");
    arena.operate("addbot sarge 4; addbot grism 4; addbot major 4; addbot tony 4");

    arena.run_for(180_000);

    let (frags, accidents) = deaths(&arena.log());
    assert!(frags >= 12 && accidents <= frags / 4, "{frags} frags, {accidents} accidents");
    assert!(arena.log().matches("Item:").count() >= 40);
}

#[test]
fn a_bot_roams_an_island_without_falling_off_or_wading_into_lava() {
    let mut arena = Stage::new()
        .block([-600, -600, 0], [600, 600, 4], 8)
        .volume("trigger_hurt", [-4000, -4000, -900], [4000, 4000, -500], "dmg=9999")
        .entity("item_armor_body", "origin=0 0 20")
        .entity("weapon_railgun", "origin=-1000 1000 20")
        .entity("weapon_railgun", "origin=1000 1000 20")
        .open();
    arena.operate("addbot sarge");

    arena.run_for(240_000);

    assert_eq!(deaths(&arena.log()), (0, 0), "{}", arena.log());
    assert!(arena.log().contains("Item: 0 weapon_railgun"));
}

#[test]
fn a_bot_hunts_a_player_unless_she_is_notarget() {
    let mut arena = Stage::new().block([-2048, 900, 0], [2048, 916, 400], SOLID).open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 1500.0);
    arena.order(ana, "notarget");
    arena.operate("addbot sarge 5");
    assert!(!arena.run_until(15_000, |arena| arena[ana].health() < 100));

    arena.order(ana, "notarget");

    assert!(arena.run_until(30_000, |arena| arena[ana].health() <= 0));
}

#[test]
fn a_bot_comes_after_its_delay_and_stays_through_restarts_and_map_changes() {
    let mut arena = Stage::new().open();
    let [ana] = arena.join(["ana"]);
    arena.operate("addbot Sarge 2 free 2000 Rex");
    assert!(!arena.run_until(1900, |arena| arena[ana].was_told("Rex^7 entered")));
    assert!(arena.run_until(300, |arena| arena[ana].was_told("Rex^7 entered")));

    for change in ["map_restart 0", "map stage"] {
        arena.operate(change);
        arena.run_for(1000);
        let description = arena[ana].configstrings.get(545);
        assert!(description.starts_with(r"n\Rex\t\0\model\sarge") && description.contains(r"\skill\ 2.00"));
        assert!(arena[ana].of_kind(1).any(|bot| bot.number == 1 && bot.position.delta.length() > 0.0));
    }
}

#[test]
fn addbot_explains_what_it_cannot_do() {
    let mut arena = Stage::new().open_with("+set sv_maxclients 1");
    arena.operate("addbot nobody; addbot sarge; addbot grism");

    let console = arena.console();
    assert!(console.contains("there is no bot named nobody") && console.contains("Angelyss, "), "{console}");
    assert!(console.contains("cannot add grism: every slot is taken"), "{console}");
}

#[test]
fn bot_minplayers_fills_up_and_makes_way() {
    let mut arena = Stage::new().open_with("+set bot_minplayers 3");
    arena.run_for(5000);
    let [ana] = arena.join(["ana"]);
    arena.run_for(3000);

    let present = (544..552).filter(|&index| !arena[ana].configstrings.get(index).is_empty()).count();
    assert_eq!((present, arena.log().matches("ClientConnect").count()), (3, 4));
}

#[test]
fn bots_play_on_every_installed_map() {
    let mut arena = Arena::start(Home::default(), "+set g_logsync 1 +set fraglimit 0 +map oa_dm1");
    arena.operate("addbot sarge; addbot grism; addbot major; addbot tony");
    for map in home::installed_maps() {
        let before = arena.log().len();
        arena.operate(&format!("map {map}"));
        arena.run_for(20_000);
        let log = arena.log().split_off(before);
        assert!(log.contains("Item:") || log.contains("by MOD_MACHINEGUN"), "{map}\n{log}");
        assert_eq!(arena.cvar("mapname"), map);
    }
}
