//! Taking items, and their return.

use super::{Reading, Stage};
use crate::numbers::USE;

const YELLOW_ARMOR: i32 = 2;
const ROCKET_LAUNCHER: i32 = 12;

#[test]
fn armour_is_taken_and_returns_after_25_seconds() {
    let mut arena = Stage::new().entity("item_armor_combat", "origin=200 0 100").open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    assert_eq!(arena[ana].of_kind(2).map(|item| item.position.base.z.round()).collect::<Vec<_>>(), [15.0]);
    assert!(arena[ana].configstrings.get(27).starts_with("001"));

    arena.run_ahead(ana, 1000);
    assert_eq!((arena[ana].armor(), arena[ana].items()), (50, vec![]));
    assert!(arena.log().contains(" Item: 0 item_armor_combat\n"));

    arena.run_for(24_000);
    assert!(arena[ana].items().is_empty());
    arena.run_for(1000);
    assert_eq!(arena[ana].items(), [YELLOW_ARMOR]);
}

#[test]
fn a_negative_g_weaponrespawn_keeps_a_weapon_from_returning() {
    let stage = Stage::new().entity("weapon_rocketlauncher", "origin=200 0 20");
    let mut arena = stage.open_with("+set g_weaponrespawn -1");
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    assert_eq!(arena[ana].items(), [ROCKET_LAUNCHER]);

    arena.run_ahead(ana, 1000);

    assert!(!arena.run_until(6000, |arena| !arena[ana].items().is_empty()));
}

#[test]
fn a_healthy_player_leaves_health_but_takes_the_mega() {
    let stage =
        Stage::new().entity("item_health", "origin=100 0 20").entity("item_health_mega", "origin=250 0 20");
    let mut arena = stage.open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);

    arena.run_ahead(ana, 1000);

    assert_eq!(arena[ana].items().len(), 1);
    assert!(arena[ana].health() >= 199);
}

#[test]
fn a_weapon_is_dropped_at_death_and_vanishes_after_half_a_minute() {
    let mut arena = Stage::new().entity("weapon_rocketlauncher", "origin=100 0 20, wait=-1").open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    arena[ana].input.weapon = 5;
    arena.run_ahead(ana, 1500);
    assert_eq!((arena[ana].state().weapon, arena[ana].state().ammo[5]), (5, 10));

    arena.order(ana, "kill");

    arena.run_for(29_000);
    assert_eq!(arena[ana].items(), [ROCKET_LAUNCHER]);
    arena.run_for(2000);
    assert!(arena[ana].items().is_empty());
}

#[test]
fn a_powerup_appears_late_and_lasts_30_seconds() {
    let mut arena = Stage::new().entity("item_haste", "origin=0 0 20").open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    let hasted = |arena: &crate::arena::Arena| arena[ana].state().speed > 320;

    assert!(!arena.run_until(27_000, hasted));
    assert!(arena.run_until(33_000, hasted));
    assert!(!arena.run_until(28_000, |arena| !hasted(arena)));
    assert!(arena.run_until(2500, |arena| !hasted(arena)));
}

#[test]
fn items_of_a_team_appear_one_at_a_time() {
    let stage = ["item_armor_shard", "item_health_small", "ammo_bullets"]
        .into_iter()
        .fold(Stage::new(), |stage, class| stage.entity(class, "origin=0 0 20, team=prize, wait=1"));
    let mut arena = stage.open();
    let [ana] = arena.join(["ana"]);
    assert_eq!(arena[ana].items().len(), 1);
    arena.stand(ana, 0.0, 0.0);

    assert!(!arena.run_until(15_000, |arena| arena[ana].items().len() > 1));

    assert!(arena[ana].armor() > 0 && arena[ana].state().ammo[2] > 100);
}

#[test]
fn only_what_works_in_this_game_type_is_on_the_map() {
    let mut arena = Stage::new()
        .entity("item_guard", "origin=0 0 20")
        .entity("team_CTF_redflag", "origin=0 100 20")
        .entity("item_health", "origin=0 200 20, notfree=1")
        .entity("item_health", "origin=0 300 20, gametype=ctf")
        .entity("item_armor_combat", "origin=0 400 20, gametype=team ffa")
        .open();
    let [ana] = arena.join(["ana"]);
    assert_eq!(arena[ana].items(), [YELLOW_ARMOR]);
}

#[test]
fn holdables_heal_and_teleport() {
    let mut arena = Stage::new().open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    let mut use_one = |name| {
        arena.order(ana, &format!("give {name}"));
        arena.tap(ana, USE);
        arena.run_for(100);
        *arena[ana].state()
    };

    assert!(use_one("holdable_medkit").stats[0] >= 124);
    assert!(use_one("holdable_teleporter").origin.y > 1400.0);
}

#[test]
fn a_spawn_point_can_hand_out_a_weapon() {
    let stage = Stage::with_spawn_points("target=kit")
        .entity("target_give", "targetname=kit, target=gun")
        .entity("weapon_railgun", "origin=0 0 20, targetname=gun");

    let mut arena = stage.open();
    let [ana] = arena.join(["ana"]);

    assert_eq!((arena[ana].state().ammo[7], arena[ana].items()), (10, vec![]));
}
