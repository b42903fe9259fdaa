//! How one monster, or a few, behave.

use harena_harness::{Arena, Setup};
use harena_sdk::glam::{Vec3, vec3};
use harena_shared::prelude::*;
use harena_shared::{EntityKind, Weapon};
use invasion::Species;

use crate::{at, comes_to, living, place, sandbox, yard};

#[test]
fn a_monster_with_nobody_to_hunt_stands_and_patrols_near_its_post() {
    let (mut arena, ana) = sandbox(yard());
    arena.command(ana, "notarget");
    arena.operate("monster ghoul 600 0 25");
    for doing in ["ghoul standing", "ghoul patrolling", "ghoul standing"] {
        assert!(comes_to(&mut arena, doing, 6000), "{doing}");
    }
    let strayed = place(&arena, ana).distance(at(600.0, 0.0));
    assert!((100.0..300.0).contains(&strayed), "{strayed}");
}

#[test]
fn a_monster_sees_what_is_before_it_but_not_behind_it_or_behind_a_wall() {
    let wall = yard().block(vec3(-300.0, 300.0, 0.0), vec3(300.0, 320.0, 200.0));
    let (mut arena, _) = sandbox(wall);
    arena.operate("monster ghoul 700 0 25 180; monster trooper -700 0 25 180; monster witch 0 700 25 270");
    assert!(comes_to(&mut arena, "ghoul noticing", 500));
    assert!(comes_to(&mut arena, "ghoul chasing", 800));
    let list = arena.operate("monsters");
    assert!(list.contains("trooper standing") && list.contains("witch standing"), "{list}");
}

#[test]
fn a_monster_hears_gunfire_nearby_and_its_neighbour_takes_the_hint() {
    let (mut arena, ana) = sandbox(yard());
    arena.operate("monster ghoul 850 0 25; monster trooper 1150 0 25; monster witch -1150 0 25 180");
    arena[ana].aim_at(at(0.0, 500.0));
    arena[ana].hold(harena_shared::Buttons::ATTACK);
    assert!(comes_to(&mut arena, "ghoul noticing", 600));
    assert!(comes_to(&mut arena, "trooper noticing", 400));
    assert!(arena.operate("monsters").contains("witch standing"));
}

#[test]
fn a_monster_shot_from_afar_flinches_and_then_comes_for_the_shooter() {
    let (mut arena, ana) = sandbox(yard());
    arena.command(ana, "give all");
    arena.raise(ana, Weapon::RAILGUN);
    arena.operate("monster enforcer 1500 0 25");
    arena.shoot(ana, at(1500.0, 0.0));
    assert!(comes_to(&mut arena, "enforcer flinching, health 80", 400));
    assert!(comes_to(&mut arena, "enforcer chasing", 1000));
}

#[test]
fn every_species_closes_in_and_hurts_in_its_own_way() {
    let (mut arena, ana) = sandbox(yard().set("invasion_damage", 100).set("g_logsync", 1));
    for species in Species::ALL {
        let breed = species.breed();
        arena.operate(&format!("monster {} 500 0 25 180", breed.name));
        let mut missiles = false;
        let killed = arena.run_until(15_000, |arena| {
            missiles |= arena[ana].entities.iter().any(|it| it.kind() == EntityKind::MISSILE);
            arena[ana].health() <= 0
        });
        assert!(killed && arena.file("games.log").contains(breed.log_name), "{}", breed.name);
        assert_eq!(missiles, matches!(species, Species::Witch | Species::Warlord), "{}", breed.name);

        arena.operate("map_restart 0");
        arena.run_for(2500);
        arena.place(ana, at(0.0, 0.0));
    }
}

#[test]
fn a_blow_lands_on_its_keyframe_so_it_can_be_dodged() {
    let (mut arena, ana) = sandbox(yard());
    arena.operate("monster bomber 300 0 25 180");
    assert!(comes_to(&mut arena, "bomber attacking", 3000));
    arena.place(ana, at(-500.0, 0.0));
    assert!(arena.run_until(1200, |arena| living(arena, ana).is_empty()));
    assert!(arena[ana].health() > 100);
}

#[test]
fn a_dead_monster_scores_lies_for_a_while_and_vanishes() {
    let (mut arena, ana) = sandbox(yard());
    arena.command(ana, "give all");
    arena.raise(ana, Weapon::RAILGUN);
    arena.operate("monster sniper 300 0 25");
    arena.shoot(ana, at(300.0, 0.0));
    assert!(comes_to(&mut arena, "sniper dead", 200));
    assert_eq!(arena[ana].score(), Species::Sniper.breed().points);
    arena.run_for(3000);
    assert!(arena.operate("monsters").contains("sniper dead"));
    arena.run_for(3000);
    assert!(!arena.operate("monsters").contains("sniper"));
}

#[test]
fn a_shot_bomber_takes_its_friends_along_to_the_shooters_credit() {
    let (mut arena, ana) = sandbox(yard());
    arena.operate("monster bomber 200 0 25; monster bomber 260 60 25; monster ghoul 320 60 25");
    arena.command(ana, "notarget");
    arena.shoot(ana, at(200.0, 0.0));
    assert!(arena.run_until(1000, |arena| living(arena, ana).is_empty()));
    assert_eq!(arena[ana].score(), 3);
}

#[test]
fn a_monster_hit_by_another_species_turns_on_it() {
    let (mut arena, ana) = sandbox(yard());
    arena.command(ana, "god");
    arena.operate("monster enforcer 100 0 25 180; monster trooper 300 0 25 180");
    let trooper_is_dead = |arena: &Arena| living(arena, ana).iter().all(|it| it.weapon() == Weapon::SHOTGUN);
    assert!(arena.run_until(500, |arena| living(arena, ana).len() == 2));
    assert!(arena.run_until(15_000, trooper_is_dead));
    assert_eq!((living(&arena, ana).len(), arena[ana].score()), (1, 0));
}

/// Has a ghoul hunt a player at `goal` from the middle of the floor. Gives every place that it passes.
fn chase(setup: Setup, goal: Vec3) -> Vec<Vec3> {
    let (mut arena, ana) = sandbox(setup);
    arena.place(ana, at(60.0, 0.0));
    arena.command(ana, "god");
    arena.operate("monster ghoul 0 0 25");
    assert!(comes_to(&mut arena, "ghoul noticing", 500));
    arena.place(ana, goal);
    let mut path = Vec::new();
    let arrived = arena.run_until(8500, |arena| {
        path.push(place(arena, ana));
        place(arena, ana).distance(goal) < 80.0
    });
    assert!(arrived, "stopped at {:?}", path.last());
    assert!(path.windows(2).all(|pair| pair[0].distance(pair[1]) < 60.0), "it teleported");
    path
}

#[test]
fn a_monster_goes_round_a_wall_and_up_stairs() {
    let mut setup = yard().block(vec3(150.0, -200.0, 0.0), vec3(170.0, 200.0, 200.0));
    for stair in 0..5 {
        setup = setup.block(
            vec3(300.0 + 20.0 * stair as f32, -300.0, 0.0),
            vec3(600.0, 300.0, 16.0 * (stair + 1) as f32),
        );
    }
    let path = chase(setup, at(500.0, 0.0) + Vec3::Z * 80.0);
    assert!(path.iter().any(|point| point.y.abs() > 200.0));
}

#[test]
fn a_monster_jumps_onto_a_crate_and_takes_a_jump_pad_up_a_tower() {
    let crate_top = at(400.0, 0.0) + Vec3::Z * 32.0;
    let path = chase(yard().block(vec3(250.0, -150.0, 0.0), vec3(550.0, 150.0, 32.0)), crate_top);
    assert!(path.iter().any(|point| point.z > crate_top.z + 4.0));

    let tower = yard()
        .block(vec3(400.0, -150.0, 0.0), vec3(800.0, 150.0, 200.0))
        .volume("trigger_push", vec3(200.0, -32.0, 0.0), vec3(264.0, 32.0, 8.0), &[("target", "apex")])
        .entity("target_position", &[("targetname", "apex"), ("origin", "400 0 300")]);
    chase(tower, at(700.0, 0.0) + Vec3::Z * 200.0);
}

#[test]
fn a_monster_opens_a_door_and_keeps_out_of_what_hurts() {
    let setup = yard()
        .block(vec3(100.0, -2048.0, 0.0), vec3(120.0, -50.0, 200.0))
        .block(vec3(100.0, 50.0, 0.0), vec3(120.0, 2048.0, 200.0))
        .volume("func_door", vec3(100.0, -50.0, 0.0), vec3(120.0, 50.0, 200.0), &[("angle", "-1")])
        .volume("trigger_hurt", vec3(250.0, -120.0, 0.0), vec3(450.0, 120.0, 8.0), &[("dmg", "999")]);
    assert!(chase(setup, at(600.0, 0.0)).iter().any(|point| point.y.abs() > 120.0));
}

#[test]
fn a_patrol_keeps_off_the_edge_of_its_tower() {
    let tower = yard().block(vec3(400.0, -60.0, 0.0), vec3(520.0, 60.0, 100.0));
    let (mut arena, ana) =
        sandbox(tower.entity("monster", &[("species", "Sniper"), ("origin", "460 0 125")]));
    arena.operate("map_restart 0");
    arena.command(ana, "notarget");
    let mut furthest = 0.0_f32;
    assert!(!arena.run_until(20_000, |arena| {
        furthest = furthest.max((place(arena, ana) - at(460.0, 0.0)).truncate().length());
        place(arena, ana).z < 120.0
    }));
    assert!(furthest > 40.0);
}

#[test]
fn wrong_words_are_answered() {
    let mut arena = yard().start();
    for (command, answer) in [
        ("monster dragon", "\"dragon\" is not one of ghoul, trooper"),
        ("monster ghoul 1 2", "needs X, Y and Z"),
        ("monster ghoul", "no room"),
        ("wave 99", "from 1 to 8"),
        ("wave 2", "no invasion"),
    ] {
        assert!(arena.operate(command).contains(answer), "{command}");
    }
}
