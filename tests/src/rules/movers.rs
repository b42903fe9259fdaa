//! Doors, platforms, buttons, trains, jump pads and teleporters.

use glam::Vec3;

use super::{Reading, Stage};
use crate::arena::{Arena, Seat};
use crate::numbers::{ATTACK, SOLID};

/// How far the last snapshot has inline model `model` from where it was drawn, if it stands still.
fn rest(arena: &Arena, seat: Seat, model: i32) -> Option<Vec3> {
    let mover = arena[seat].of_kind(4).find(|mover| mover.model == model).expect("a mover in sight");
    (mover.position.kind == 0).then_some(mover.position.base)
}

fn with_door(keys: &str) -> Stage {
    Stage::new().volume("func_door", [300, -64, 0], [316, 64, 128], &format!("angle=-1, {keys}"))
}

fn alone(stage: Stage) -> (Arena, Seat) {
    let mut arena = stage.open();
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);
    (arena, ana)
}

#[test]
fn a_door_opens_for_a_runner_and_shuts_behind_her() {
    let (mut arena, ana) = alone(with_door(""));

    arena.run_ahead(ana, 1700);

    assert!(arena[ana].state().origin.x > 480.0);
    assert_eq!(rest(&arena, ana, 1), Some(Vec3::Z * 122.0));
    arena.run_for(2500);
    assert_eq!(rest(&arena, ana, 1), Some(Vec3::ZERO));
}

#[test]
fn both_halves_of_a_door_open_together() {
    let halves = Stage::new().volume("func_door", [300, 0, 0], [316, 64, 128], "angle=90, team=gate").volume(
        "func_door",
        [300, -64, 0],
        [316, 0, 128],
        "angle=270, team=gate",
    );
    let (mut arena, ana) = alone(halves);

    arena.run_ahead(ana, 1000);

    assert_eq!([1, 2].map(|half| rest(&arena, ana, half).map(|it| it.y.round())), [Some(58.0), Some(-58.0)]);
}

#[test]
fn a_shut_door_hides_the_room_behind_it() {
    let stage = with_door("").entity("item_armor_combat", "origin=900 0 20").divided_at(308.0);
    let (mut arena, ana) = alone(stage);
    assert_eq!(arena[ana].items().len(), 0);

    arena.run_ahead(ana, 650);
    arena.run_for(200);
    assert_eq!(arena[ana].items().len(), 1);

    arena.stand(ana, 0.0, 0.0);
    arena.run_for(2500);
    assert_eq!(arena[ana].items().len(), 0);
}

#[test]
fn a_named_door_waits_for_its_button() {
    let stage = with_door("targetname=gate, wait=9").volume(
        "func_button",
        [100, 200, 0],
        [116, 264, 64],
        "target=gate",
    );
    let (mut arena, ana) = alone(stage);
    arena.run_ahead(ana, 2000);
    assert!(arena[ana].state().origin.x < 300.0);

    arena.stand(ana, 0.0, 232.0);
    arena.run_ahead(ana, 1500);

    assert_eq!(rest(&arena, ana, 1), Some(Vec3::Z * 122.0));
}

#[test]
fn a_door_with_health_opens_when_shot() {
    let (mut arena, ana) = alone(with_door("health=1"));
    arena.arm(ana, 2);
    arena.tap(ana, ATTACK);
    arena.run_for(600);
    assert_eq!(rest(&arena, ana, 1), Some(Vec3::Z * 122.0));
}

#[test]
fn a_blocked_door_turns_back_but_a_crusher_kills() {
    let health_under = |keys: &str| {
        let press = Stage::new()
            .volume(
                "func_door",
                [-64, -64, 100],
                [64, 64, 200],
                &format!("angle=-2, targetname=press, {keys}"),
            )
            .volume("trigger_multiple", [-20, -20, 0], [20, 20, 20], "target=fuse, wait=-1")
            .entity("target_delay", "targetname=fuse, target=press, wait=2");
        let (mut arena, ana) = alone(press);
        arena.run_for(3000);
        arena[ana].health()
    };
    // She set it off herself, and what a player does to herself is halved.
    assert_eq!(health_under("dmg=10"), 95);
    assert!(health_under("dmg=10, spawnflags=4") <= 0);
}

#[test]
fn a_platform_lifts_a_rider_and_waits_until_she_leaves() {
    let (mut arena, ana) =
        alone(Stage::new().volume("func_plat", [100, -100, 192], [400, 100, 208], "height=200"));

    arena.run_ahead(ana, 600);
    arena.run_for(4000);
    assert_eq!(arena[ana].state().origin.z.round(), 232.0);

    arena.stand(ana, -500.0, 0.0);
    arena.run_for(1500);
    assert_eq!(rest(&arena, ana, 1), Some(Vec3::Z * -200.0));
}

#[test]
fn a_train_carries_a_rider_to_the_end_of_its_route() {
    let train = Stage::new()
        .volume("func_train", [-200, -200, 0], [200, 200, 1], "target=a, speed=200")
        .entity("path_corner", "origin=0 0 -0.5, targetname=a, target=b, wait=3")
        .entity("path_corner", "origin=0 -600 -0.5, targetname=b");
    let (mut arena, ana) = alone(train);

    arena.run_for(6000);

    assert_eq!(arena[ana].state().origin.y.round(), -600.0);
}

#[test]
fn a_turntable_turns_its_rider() {
    let (mut arena, ana) = alone(Stage::new().volume(
        "func_rotating",
        [-300, -300, -8],
        [300, 300, 0],
        "origin=0 0 8, speed=45",
    ));
    arena.order(ana, "setviewpos 0 0 40 0");
    arena.run_for(1000);
    let before = *arena[ana].state();

    arena.run_for(2000);

    let after = arena[ana].state();
    assert!(before.origin.truncate().perp().distance(after.origin.truncate()) < 2.0);
    assert_eq!((after.view_angles.y - before.view_angles.y).rem_euclid(360.0).round(), 90.0);
}

#[test]
fn a_bobbing_block_crushes_whoever_is_under_it() {
    let (mut arena, ana) =
        alone(Stage::new().volume("func_bobbing", [-64, -64, 100], [64, 64, 200], "height=90"));
    assert!(arena.run_until(5000, |arena| arena[ana].health() <= 0));
    assert!(arena.log().contains("<world> killed ana by MOD_CRUSH"));
}

#[test]
fn a_jump_pad_throws_a_player_to_its_target() {
    let stage = Stage::new()
        .volume("trigger_push", [100, -32, 0], [164, 32, 16], "target=peak")
        .entity("target_position", "origin=600 0 400, targetname=peak")
        .block([600, -200, 0], [1200, 200, 300], SOLID);
    let (mut arena, ana) = alone(stage);
    let predicted = arena[ana].of_kind(8).next().expect("clients are told of the pad").origin2;
    assert!((predicted.z - 792.0).abs() < 1.0, "{predicted}");

    arena.run_ahead(ana, 400);
    arena.run_for(2500);

    assert_eq!(arena[ana].state().origin.z.round(), 324.0);
}

fn with_teleporter() -> Stage {
    Stage::new()
        .volume("trigger_teleport", [100, -32, 0], [164, 32, 128], "target=exit")
        .entity("misc_teleporter_dest", "origin=-1000 -1000 24, angle=90, targetname=exit")
}

#[test]
fn a_teleporter_turns_a_player_and_kills_whoever_stands_at_the_exit() {
    let (mut arena, ana) = alone(with_teleporter());
    let [bo] = arena.join(["bo"]);
    arena.stand(bo, -1000.0, -1000.0);

    arena.run_ahead(ana, 500);

    let state = arena[ana].state();
    assert_eq!((state.origin.x.round(), state.view_angles.y), (-1000.0, 90.0));
    assert!(arena.log().contains("ana killed bo by MOD_TELEFRAG"));
}

#[test]
fn a_spectator_goes_through_teleporters_and_shut_doors() {
    let stage = with_teleporter().volume("func_door", [-1064, -700, 0], [-936, -684, 128], "angle=-1");
    let (mut arena, ana) = alone(stage);
    arena.order(ana, "team spectator");
    arena.order(ana, "setviewpos 0 0 50 0");

    arena.run_ahead(ana, 1800);

    assert!(arena[ana].state().origin.y > -600.0 && arena[ana].state().origin.x < -900.0);
    assert_eq!(rest(&arena, ana, 2), Some(Vec3::ZERO));
}
