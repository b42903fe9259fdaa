//! What each weapon does.

use glam::Vec3;

use super::{ATTACK, Reading, SOLID, Stage};
use crate::arena::{Arena, Seat};

const GAUNTLET: u8 = 1;
const MACHINEGUN: u8 = 2;
const SHOTGUN: u8 = 3;
const GRENADES: u8 = 4;
const ROCKETS: u8 = 5;
const LIGHTNING: u8 = 6;
const RAILGUN: u8 = 7;
const PLASMA: u8 = 8;
const BFG: u8 = 9;
const NAILGUN: u8 = 11;
const CHAINGUN: u8 = 13;

/// Ana, holding `weapon`, and Bo at `distance` east of her.
fn duel(stage: Stage, weapon: u8, distance: f32) -> (Arena, Seat, Seat) {
    let mut arena = stage.open();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.stand(bo, distance, 0.0);
    arena.stand(ana, 0.0, 0.0);
    arena.arm(ana, weapon);
    (arena, ana, bo)
}

#[test]
fn each_weapon_does_its_damage_in_one_shot() {
    for (weapon, distance, damage) in [
        (GAUNTLET, 45.0, 50),
        (MACHINEGUN, 100.0, 7),
        (SHOTGUN, 60.0, 110),
        (GRENADES, 100.0, 100),
        (ROCKETS, 200.0, 100),
        (LIGHTNING, 700.0, 8),
        (RAILGUN, 1500.0, 100),
        (PLASMA, 400.0, 20),
        (BFG, 400.0, 100),
        (NAILGUN, 60.0, 300),
        (CHAINGUN, 100.0, 7),
    ] {
        let (mut arena, ana, bo) = duel(Stage::new(), weapon, distance);
        arena.shoot(ana, bo);
        // Pellets and nails after the fatal one pass over the body.
        assert_eq!(arena[bo].health().max(0), (100 - damage).max(0), "weapon {weapon}");
    }
}

#[test]
fn an_outside_module_changes_the_rules_with_no_rebuild_of_the_engine() {
    let (mut arena, ana, bo) = duel(Stage::new(), MACHINEGUN, 100.0);
    arena.shoot(ana, bo);
    assert_eq!((arena[bo].health(), arena[ana].score()), (93, 0));

    std::fs::create_dir(arena.home.path("baseoa/vm")).unwrap();
    std::fs::write(arena.home.path("baseoa/vm/qagame.wasm"), crate::mods::component("one_hit")).unwrap();
    arena.operate("map_restart 0");
    arena.run_for(500);
    arena.stand(bo, 100.0, 0.0);
    arena.stand(ana, 0.0, 0.0);
    arena.shoot(ana, bo);

    assert!(arena[bo].health() < 0 && arena[ana].score() == 1);
}

#[test]
fn the_gauntlet_and_lightning_do_not_reach_far() {
    for (weapon, distance) in [(GAUNTLET, 80.0), (LIGHTNING, 820.0)] {
        let (mut arena, ana, bo) = duel(Stage::new(), weapon, distance);
        arena.shoot(ana, bo);
        assert_eq!(arena[bo].health(), 100, "weapon {weapon}");
    }
}

#[test]
fn armour_takes_two_thirds_and_the_hit_pushes() {
    let (mut arena, ana, bo) = duel(Stage::new(), RAILGUN, 300.0);
    arena.order(bo, "give item_armor_body");
    let before = arena[bo].state().origin;

    arena.shoot(ana, bo);

    assert_eq!((arena[bo].health(), arena[bo].armor()), (66, 34));
    assert!(arena[bo].state().origin.x > before.x + 100.0);
}

#[test]
fn the_quad_triples_damage_and_drops_with_its_owner() {
    let (mut arena, ana, bo) = duel(Stage::new(), MACHINEGUN, 100.0);
    arena.order(ana, "give Quad Damage");
    arena.shoot(ana, bo);
    assert_eq!(arena[bo].health(), 79);

    arena.order(ana, "kill");

    assert!(arena.run_until(2000, |arena| arena[bo].state().powerups[1] != 0), "Bo stands where it lands");
}

#[test]
fn a_slug_passes_through_two_players_and_earns_medals() {
    let (mut arena, ana, bo) = duel(Stage::new(), RAILGUN, 300.0);
    let [cy] = arena.join(["cy"]);
    arena.stand(cy, 600.0, 0.0);

    arena.shoot(ana, cy);

    assert_eq!((arena[bo].health(), arena[cy].health(), arena[ana].score()), (0, 0, 2));
    let [impressive, excellent] = [9, 10].map(|slot| arena[ana].state().persistant[slot]);
    assert_eq!((impressive, excellent), (1, 1));
}

#[test]
fn a_blast_fades_with_distance_and_a_wall_stops_it() {
    let blast_at = |stage, y| {
        let (mut arena, ana, bo) = duel(stage, ROCKETS, 300.0);
        let spot = arena[bo].state().origin.with_y(y).with_z(0.0);
        arena[ana].aim_at(spot);
        arena.tap(ana, ATTACK);
        arena.run_for(600);
        100 - arena[bo].health()
    };
    let [near, far, beyond] = [46.0, 106.0, 150.0].map(|y| blast_at(Stage::new(), y));
    assert!((70..=80).contains(&near) && (20..=30).contains(&far) && beyond == 0, "{near} {far} {beyond}");
    assert_eq!(blast_at(Stage::new().block([250, 20, 0], [400, 24, 200], SOLID), 46.0), 0);
}

#[test]
fn a_rocket_jump_costs_half_the_damage() {
    let (mut arena, ana, _) = duel(Stage::new(), ROCKETS, 900.0);
    let feet = arena[ana].state().origin + Vec3::new(1.0, 0.0, -24.0);
    arena[ana].aim_at(feet);

    arena.tap(ana, ATTACK);

    assert!(arena.run_until(1000, |arena| arena[ana].state().origin.z > 150.0));
    assert_eq!(arena[ana].health(), 50);
}

#[test]
fn a_grenade_bounces_and_goes_off_after_its_fuse() {
    let (mut arena, ana, _) = duel(Stage::new(), GRENADES, -900.0);
    let carries = |arena: &Arena, event| arena[ana].entities().iter().any(|it| it.event & 255 == event);
    let (bounce, explosion) = (44, 51);

    arena.tap(ana, ATTACK);

    assert!(arena.run_until(1000, |arena| carries(arena, bounce)));
    assert!(!arena.run_until(1500, |arena| carries(arena, explosion)));
    assert!(arena.run_until(1000, |arena| carries(arena, explosion)));
}

#[test]
fn a_frag_is_announced_scored_and_logged() {
    let (mut arena, ana, bo) = duel(Stage::new(), RAILGUN, 300.0);
    let chest = arena[bo].state().origin;
    arena[ana].aim_at(chest);
    arena.tap(ana, ATTACK);
    arena.run_for(100);

    let obituary = arena[bo].event(60).expect("an obituary");
    assert_eq!((obituary.other_entity, obituary.other_entity2, obituary.event_parm), (1, 0, 10));
    assert_eq!(arena[bo].configstrings.get(6), "1");
    assert!(arena[bo].was_told("scores 2 0 0 0 0 1 "), "{:?}", arena[bo].commands);
    assert!(arena.log().contains(" Kill: 0 1 10: ana killed bo by MOD_RAILGUN\n"));
}

#[test]
fn a_body_stays_after_a_respawn_and_then_sinks() {
    let (mut arena, ana, bo) = duel(Stage::new(), RAILGUN, 300.0);
    let bodies = |arena: &Arena| arena[ana].of_kind(1).filter(|it| it.number >= 64).count();
    arena.shoot(ana, bo);

    arena.respawn(bo);

    assert_eq!((arena[bo].health(), bodies(&arena)), (125, 1));
    assert!(arena.run_until(7000, |arena| bodies(arena) == 0));
}

#[test]
fn overkill_leaves_gibs_and_no_body() {
    let (mut arena, ana, bo) = duel(Stage::new(), RAILGUN, 300.0);
    arena.order(ana, "give Quad Damage");
    let chest = arena[bo].state().origin;
    arena[ana].aim_at(chest);
    arena.tap(ana, ATTACK);
    arena.run_for(100);
    assert!(arena[ana].entities().iter().any(|it| (it.number, it.kind, it.event & 255) == (1, 10, 64)));

    arena.respawn(bo);

    assert_eq!(arena[ana].of_kind(1).count(), 1);
}
