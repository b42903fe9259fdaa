//! The rules, played by scripted players in simulated time.

use harena_game::prelude::*;
use harena_harness::{Arena, Seat, Setup};

/// Two players who stand 400 units apart, and whose spawn protection is over.
fn duel(setup: Setup) -> (Arena, Seat, Seat) {
    let mut arena = setup.start();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.place(ana, vec3(0.0, 0.0, 24.0));
    arena.place(bo, vec3(400.0, 0.0, 24.0));
    arena.raise(ana, Weapon::RAILGUN);
    arena.run_for(500);
    (arena, ana, bo)
}

#[test]
fn one_slug_kills_through_any_armour_and_costs_no_ammunition() {
    let (mut arena, ana, bo) = duel(Setup::on_floor());
    arena.command(bo, "give armor");

    arena.shoot(ana, arena[bo].origin());

    assert!(arena[bo].health() <= 0);
    assert_eq!(arena[ana].score(), 1);
    assert_eq!(arena[ana].state.ammo(Weapon::RAILGUN), WeaponSpec::ENDLESS_AMMO);
}

#[test]
fn every_life_starts_with_the_railgun_in_hand_and_no_other_gun() {
    let (mut arena, ana, _) = duel(Setup::on_floor());
    arena.command(ana, "kill");

    arena.respawn(ana);

    assert_eq!(arena[ana].state.weapon(), Weapon::RAILGUN);
    assert!(!arena[ana].state.has_weapon(Weapon::MACHINEGUN));
    assert!(arena[ana].was_told("one hit kills"));
}

#[test]
fn nothing_lies_on_the_map_and_the_dead_drop_nothing() {
    let (mut arena, ana, bo) = duel(Setup::on_floor().entity("item_armor_body", &[("origin", "200 200 24")]));

    arena.shoot(ana, arena[bo].origin());

    assert!(arena[ana].entities.iter().all(|entity| entity.kind() != EntityKind::ITEM));
}

#[test]
fn capture_the_flag_keeps_its_flags() {
    let setup = Setup::on_floor().entity("team_CTF_redflag", &[("origin", "200 200 24")]);
    let mut arena = setup.set("g_gametype", 4).start();

    let [ana] = arena.join(["ana"]);

    assert!(arena[ana].entities.iter().any(|entity| entity.kind() == EntityKind::ITEM));
}

#[test]
fn a_long_fall_does_no_harm() {
    let (mut arena, ana, _) = duel(Setup::on_floor());
    arena.command(ana, "give health");

    arena.place(ana, vec3(0.0, 0.0, 1000.0));
    arena.run_for(2500);

    assert!(arena[ana].origin().z < 30.0);
    assert_eq!(arena[ana].health(), 100);
}
