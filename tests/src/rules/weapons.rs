//! What each weapon does.

use glam::Vec3;

use super::{Reading, Stage};
use crate::arena::{Arena, Seat};
use crate::home::Home;
use crate::numbers::{
    ATTACK, BFG, CHAINGUN, GAUNTLET, GRAPPLE, GRENADES, LIGHTNING, MACHINEGUN, MINES, NAILGUN, PLASMA,
    RAILGUN, ROCKETS, SHOTGUN, SOLID, USE,
};

const PULLED: i32 = 2048;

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

    assert_eq!(arena[bo].items(), [28]);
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

#[test]
fn nails_scatter_within_openarenas_bounds() {
    let (mut arena, ana, _) = duel(Stage::new(), NAILGUN, -900.0);
    arena.tap(ana, ATTACK);
    arena.run_for(50);

    let nails: Vec<_> = arena[ana].of_kind(3).map(|nail| nail.position.delta).collect();
    let (speeds, strays): (Vec<_>, Vec<_>) =
        nails.iter().map(|it| (it.length(), it.with_x(0.0).length() / it.x * 8192.0)).unzip();
    assert!(nails.len() == 15 && speeds.iter().all(|speed| (553.0..2355.0).contains(speed)), "{speeds:?}");
    assert!(speeds.iter().any(|&it| it < 1400.0) && speeds.iter().any(|&it| it > 1500.0), "{speeds:?}");
    assert!(strays.iter().all(|&it| it <= 500.0) && strays.iter().any(|&it| it > 200.0), "{strays:?}");
}

#[test]
fn a_hook_and_a_mine_ride_a_mover_and_outlast_a_reload() {
    let stage = Stage::new().volume("func_bobbing", [300, -500, -400], [340, 500, 600], "height=60, speed=2");
    let (mut arena, ana, _) = duel(stage, MINES, -900.0);
    arena[ana].aim_at(Vec3::new(300.0, 0.0, 200.0));
    arena.tap(ana, ATTACK);
    arena.order(ana, "give Grappling Hook");
    arena[ana].input.weapon = GRAPPLE;
    arena.run_for(1200);
    arena[ana].input.buttons = ATTACK;
    arena.run_for(600);
    let heights = |arena: &Arena| {
        [3, 11].map(|kind| arena[ana].of_kind(kind).next().expect("in sight").position.base.z)
    };
    let before = heights(&arena);

    arena.operate("vm_reload game");
    arena.run_for(250);

    let [mine, hook] = [0, 1].map(|index| heights(&arena)[index] - before[index]);
    assert!(mine.abs() > 1.0 && (mine - hook).abs() < 0.01, "{mine} {hook}");
    let state = *arena[ana].state();
    assert!(state.move_flags & PULLED != 0 && state.origin.x > 150.0, "{state:?}");
    arena[ana].input.weapon = MACHINEGUN;
    arena.run_for(900);
    assert_eq!((arena[ana].state().move_flags & PULLED, arena[ana].of_kind(11).count()), (0, 0));
}

#[test]
fn a_mover_crushes_a_mine_in_its_way() {
    let stage = Stage::new()
        .volume("func_door", [100, -99, 0], [400, 99, 50], "angle=-1, lip=-200, spawnflags=1, targetname=lid")
        .volume("trigger_multiple", [-50, 500, 0], [50, 600, 99], "target=lid, wait=-1");
    let (mut arena, ana, bo) = duel(stage, MINES, -900.0);
    arena[ana].aim_at(Vec3::new(120.0, 0.0, 0.0));
    arena.tap(ana, ATTACK);
    arena.run_for(600);
    arena.order(ana, "setviewpos -500 0 24");
    assert!(!arena.run_until(3000, |arena| arena[ana].of_kind(3).count() != 1));

    arena.order(bo, "setviewpos 0 550 24");

    assert!(arena.run_until(2000, |arena| arena[ana].of_kind(3).count() == 0));
}

#[test]
fn a_kamikaze_goes_with_the_body_unless_that_is_burst() {
    let goes_off = |burst| {
        let (mut arena, ana, bo) = duel(Stage::new(), RAILGUN, 300.0);
        arena.order(bo, "give Kamikaze");
        arena.shoot(ana, bo);
        let body = arena[bo].state().origin - Vec3::Z * 14.0;
        arena.respawn(bo);
        arena[ana].aim_at(body);
        arena.tap(ana, if burst { ATTACK } else { 0 });
        arena.run_until(4000, |arena| arena[ana].event(68).is_some())
    };
    assert_eq!([false, true].map(goes_off), [true, false]);
}

#[test]
fn a_multikill_is_announced_with_the_name_as_text() {
    let sprees = "[mkill]\r\nkills = 2\r\nmessage = [n] got [k]\r\nvolume = 11\r\n";
    let mut arena =
        Stage::new().open_in(Home::default().with("baseoa/sprees.dat", sprees), "+set g_altExcellent 1");
    let [ana, bo, cy] = [("[k]", 0.0), ("bo", 300.0), ("cy", 600.0)].map(|(name, x)| {
        let [seat] = arena.join([name]);
        arena.stand(seat, x, 0.0);
        seat
    });
    arena.arm(ana, RAILGUN);

    arena.shoot(ana, cy);

    assert!(arena[bo].was_told("chat \"[k] got 2\""), "{:?}", arena[bo].commands);
    assert!(arena.console().contains("sprees.dat: line 4: expected"));
}

#[test]
fn true_ping_is_the_age_of_commands() {
    let mut arena = Stage::new().open_with("+set g_truePing 1");
    let [ana] = arena.join(["ana"]);
    // Commands follow the snapshots' clock, so hearing late makes them old.
    arena[ana].downlink.loss = 100;
    arena[ana].snapshot.server_time -= 400;
    arena[ana].input.server_time -= 400;
    arena.run_for(2000);
    arena.order(ana, "score");
    arena[ana].downlink.loss = 0;
    arena.run_for(300);

    let scores = arena[ana].commands.iter().rfind(|it| it.starts_with("scores ")).expect("scores");
    let ping: i32 = scores.split(' ').nth(7).unwrap().parse().unwrap();
    assert!((250..=400).contains(&ping), "{scores}");
}

#[test]
fn with_no_entity_left_everything_is_refused_and_the_match_goes_on() {
    let crowded = (0..790).fold(Stage::new(), |stage, _| stage.entity("info_notnull", "targetname=clutter"));
    let mut arena = crowded.open();
    // Nails that meet nothing stay for ten seconds.
    for (name, y) in [("bo", 300.0), ("cy", 600.0)] {
        let [seat] = arena.join([name]);
        arena.stand(seat, 0.0, y);
        arena.order(seat, "god");
        arena.order(seat, "give Speed");
        arena.arm(seat, NAILGUN);
        arena[seat].aim_at(Vec3::new(900.0, y, 900.0));
        arena[seat].input.buttons = ATTACK;
    }
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    arena.order(ana, "give Grappling Hook");
    assert!(arena.run_until(9000, |arena| arena[ana].entities().iter().any(|it| it.number == 1021)));

    arena.order(ana, "give Portal");
    arena.tap(ana, USE);
    for weapon in [MINES, GRAPPLE, ROCKETS] {
        arena.arm(ana, weapon);
        arena.tap(ana, ATTACK);
        arena.run_for(500);
    }
    arena.order(ana, "kill");
    arena.respawn(ana);
    arena.order(ana, "give Kamikaze");
    arena.tap(ana, USE);
    arena.respawn(ana);

    assert!(arena.log().contains("ana killed ana by MOD_KAMIKAZE") && arena[ana].health() > 100);
    assert!(!arena.console().contains("ERROR"), "{}", arena.console());
}
