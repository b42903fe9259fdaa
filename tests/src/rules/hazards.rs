//! What a map does to players, and what a bad map cannot do to the game.

use std::collections::BTreeSet;

use super::{Reading, Stage};
use crate::arena::{Arena, Seat};
use crate::home;
use crate::numbers::{ATTACK, LAVA, WATER};

const SLIME: u32 = 16;

/// Ana, with 100 health, has just been put at `place`.
fn dropped_at(stage: Stage, place: &str) -> (Arena, Seat) {
    let mut arena = stage.open();
    let [ana] = arena.join(["ana"]);
    arena.command(ana, "give health");
    arena.order(ana, &format!("setviewpos {place} 0"));
    (arena, ana)
}

#[test]
fn a_long_fall_hurts_unless_dmflags_forbid_it() {
    let (mut arena, ana) = dropped_at(Stage::new(), "-900 0 700");
    arena.run_for(2000);
    assert_eq!(arena[ana].health(), 90);

    arena.operate("dmflags 8");
    arena.order(ana, "setviewpos -900 0 700 0");
    arena.run_for(2000);
    assert_eq!(arena[ana].health(), 90);
}

#[test]
fn lava_burns_three_times_as_fast_as_slime() {
    let health_in = |liquid| {
        let (mut arena, ana) =
            dropped_at(Stage::new().block([-500, -500, 0], [500, 500, 10], liquid), "0 0 24");
        arena.run_for(1000);
        arena[ana].health()
    };
    assert_eq!([LAVA, SLIME, WATER].map(health_in), [10, 70, 100]);
}

#[test]
fn a_diver_has_air_for_twelve_seconds() {
    let (mut arena, ana) = dropped_at(Stage::new().block([-500, -500, 0], [500, 500, 300], WATER), "0 0 24");
    arena.order(ana, "give armor");

    assert!(!arena.run_until(11_500, |arena| arena[ana].health() < 100));
    assert!(arena.run_until(10_000, |arena| arena[ana].health() <= 0));
    assert!(arena.log().contains("Kill: 1022 0 14: <world> killed ana by MOD_WATER"));
}

#[test]
fn a_slow_hurt_trigger_acts_once_a_second_and_spares_a_god() {
    let stage = Stage::new().volume("trigger_hurt", [-500, -500, 0], [500, 500, 99], "dmg=20, spawnflags=16");
    let (mut arena, ana) = dropped_at(stage, "0 0 24");
    arena.run_for(2200);
    assert_eq!(arena[ana].health(), 40);

    arena.order(ana, "god");
    arena.run_for(3000);
    assert_eq!(arena[ana].health(), 40);
}

#[test]
fn knocking_somebody_into_a_pit_is_a_frag() {
    let stage = Stage::new().volume("trigger_hurt", [2048, -900, -900], [4000, 900, -200], "dmg=9999");
    let mut arena = stage.open();
    let [ana, bo] = arena.join(["ana", "bo"]);
    arena.stand(bo, 2020.0, 0.0);
    arena.order(bo, "give armor");
    arena.stand(ana, 1700.0, 0.0);
    arena.arm(ana, 7);

    arena.shoot(ana, bo);
    arena.run_for(1500);

    assert!(arena.log().contains("ana killed bo by MOD_TRIGGER_HURT"), "{}", arena.log());
}

#[test]
fn a_trigger_prints_scores_and_plays_a_sound() {
    let stage = Stage::new()
        .volume("trigger_multiple", [-50, -50, 0], [50, 50, 99], "target=relay, wait=-1")
        .entity("target_relay", "targetname=relay, target=Prize")
        .entity("target_print", "targetname=prize, message=Well found")
        .entity("target_score", "targetname=prize, count=3")
        .entity("target_speaker", "targetname=prize, noise=sound/bell, spawnflags=2, origin=0 0 50");
    let (arena, ana) = dropped_at(stage, "0 0 24");

    assert!(arena[ana].was_told("cp \"Well found\""));
    assert_eq!(arena[ana].score(), 3);
    let sound = arena[ana].of_kind(7).next().expect("a speaker").loop_sound;
    assert_eq!(arena[ana].configstrings.get(288 + sound as usize), "sound/bell.wav");
}

#[test]
fn bad_entities_are_named_and_the_match_goes_on() {
    let stage = Stage::new()
        .entity("func_door", "")
        .entity("func_plat", "model=*99")
        .entity("target_speaker", "origin=nan 1e30 -inf")
        .volume("trigger_push", [-50, -50, 0], [50, 50, 99], "target=nowhere")
        .volume("func_bobbing", [900, 0, 0], [901, 1, 1], "speed=1e-30, height=1e38, phase=inf")
        .volume("func_door", [-50, -50, 0], [50, 50, 1], "speed=1e-40, lip=-1e38, wait=1e30, light=1e20")
        .volume("func_train", [800, 0, 0], [801, 1, 1], "target=spot, speed=-5")
        .entity("path_corner", "targetname=spot, target=spot")
        .volume("trigger_multiple", [-50, -50, 0], [50, 50, 99], "target=loop")
        .entity("target_relay", "targetname=loop, target=loop")
        .entity("target_relay", "targetname=loop, target=loop");
    let (mut arena, ana) = dropped_at(stage, "0 0 30");
    arena.order(ana, "setviewpos 1e39 -1e30 nan 1e20");
    arena.order(ana, "kill");
    arena.respawn(ana);

    let console = arena.console();
    for warning in [
        "maps/stage.bsp: entity 3 (func_door): it has no model",
        "entity 4 (func_plat): the map has no inline model *99",
        "entity 5 (target_speaker): origin: nan is not a number",
        "entity 6 (trigger_push): its target nowhere does not exist",
        "targets form a loop",
    ] {
        assert_eq!(console.matches(warning).count(), 1, "{warning}\n{console}");
    }
    assert_eq!(arena[ana].health(), 125);
}

#[test]
fn of_all_classes_in_the_stock_maps_only_those_that_openarena_lacks_too_are_named_and_once() {
    const UNKNOWN: &str = "ammo_chaingun ammo_nailgun ammo_proxmine event_lightning func_illusionary \
        info_intermission info_location info_teleport_destination item_kamikaze trigger_changelevel \
        trigger_relay weapon_proxmine";
    let (data, mut classes) = (home::installed(), BTreeSet::new());
    for map in home::installed_maps() {
        let bytes = data.read(&format!("maps/{map}.bsp")).unwrap();
        // The entities are the first lump, and nothing else of the map is worth parsing here.
        let [start, length] =
            [8, 12].map(|at| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize);
        let text = String::from_utf8_lossy(&bytes[start..start + length]).to_lowercase();
        classes.extend(
            text.split("\"classname\"").skip(1).filter_map(|it| it.split('"').nth(1)).map(str::to_owned),
        );
    }
    assert!(classes.remove("worldspawn") && classes.len() > 80, "{classes:?}");
    let stage = classes.iter().fold(Stage::new(), |stage, class| stage.entity(class, "").entity(class, ""));

    let console = stage.open().console();

    let warnings = console.lines().filter_map(|line| line.strip_suffix("): there is no such class"));
    assert_eq!(warnings.filter_map(|it| it.rsplit('(').next()).collect::<Vec<_>>().join(" "), UNKNOWN);
}

#[test]
fn a_map_swaps_shaders_looks_through_portals_and_takes_the_operators_changes() {
    let stage = Stage::new()
        .volume("func_door", [300, -64, 0], [316, 64, 128], "targetname=shut")
        .entity("misc_portal_surface", "origin=100 0 50, target=camera")
        .entity("misc_portal_camera", "origin=900 0 50, targetname=camera, roll=90, spawnflags=1")
        .entity("item_health", "origin=900 100 20")
        .entity("item_health_large", "origin=900 200 20, gametype=ctf")
        .entity("trigger_always", "targetShaderName=textures/Off, targetShaderNewName=textures/on")
        .volume("trigger_multiple", [-200, -50, 0], [50, 50, 99], "target=sign")
        .entity("target_print", "targetname=sign, message=Reds only, spawnflags=1")
        .divided_at(308.0);
    let mut arena = stage.open_with("+set replace_item_health item_armor_combat +set g_music music/own.ogg");
    let [ana] = arena.join(["ana"]);
    arena.stand(ana, 0.0, 0.0);

    let portal = arena[ana].of_kind(6).next().expect("a portal");
    assert_eq!((portal.origin2.x, portal.client, portal.frame), (900.0, 64, 25));
    assert_eq!(arena[ana].items(), [2], "the armour behind the shut door is seen through the portal");
    assert_eq!(
        [2, 24].map(|it| arena[ana].configstrings.get(it)),
        ["music/own.ogg", "textures/off=textures/on: 0.30@"]
    );
    assert!(!arena[ana].was_told("Reds only"));
}

#[test]
fn a_match_outlives_running_out_of_entities() {
    let crowded = (0..900).fold(Stage::new(), |stage, _| stage.entity("info_notnull", "targetname=clutter"));
    let mut arena = crowded.open();
    let seats = [("ana", 0.0), ("bo", 200.0), ("cy", 400.0)].map(|(name, y)| {
        let [seat] = arena.join([name]);
        arena.stand(seat, 0.0, y);
        arena.arm(seat, 11);
        arena[seat].input.buttons = ATTACK;
        seat
    });
    assert!(arena.console().contains("a map may have 800"));

    let full = arena.run_until(9000, |arena| arena[seats[0]].entities().iter().any(|it| it.number == 1021));
    arena.run_for(2000);
    arena.order(seats[0], "say still here");

    assert!(full && arena[seats[1]].was_told("still here"));
}
