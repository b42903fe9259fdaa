//! Each mover, trigger and target.

use super::Step::*;
use super::*;
use crate::numbers::{ATTACK, SOLID};

const AHEAD: Step = Move(ANA, [127, 0, 0]);
const HALT: Step = Move(ANA, [0; 3]);

fn door(keys: &str) -> Stage {
    Stage::new().volume("func_door", [300, -64, 0], [316, 64, 128], &format!("angle=-1, {keys}"))
}

/// A stage with a trigger a little east of the middle, which fires `it`.
fn tripwire(keys: &str) -> Stage {
    Stage::new().volume("trigger_multiple", [100, -50, 0], [140, 50, 99], &format!("target=it, {keys}"))
}

/// Ana runs east for a while, and then all watch.
fn run_in(name: &str, about: &'static str, stage: Stage, running: i32, watching: i32) -> Case {
    Case::new(name, about, stage).player(0, 0).then([AHEAD, Wait(running), HALT, Wait(watching)])
}

#[test]
fn doors_buttons_and_platforms_move_alike() {
    let halves = door("team=gate, light=200, color=1 0.5 0").volume(
        "func_door",
        [300, 64, 0],
        [316, 128, 128],
        "angle=90, team=gate, speed=300, lip=0",
    );
    let button = door("targetname=gate, spawnflags=1, wait=0.5").volume(
        "func_button",
        [100, -32, 0],
        [116, 32, 64],
        "target=gate, speed=80",
    );
    let press = |keys: &str| {
        let keys = format!("angle=-2, targetname=it, speed=100, dmg=7, {keys}");
        tripwire("wait=-1").volume("func_door", [0, -99, 100], [400, 99, 200], &keys)
    };
    let platform = Stage::new().volume("func_plat", [100, -100, 192], [400, 100, 208], "height=200");
    let ram = tripwire("wait=-1").volume(
        "func_door",
        [220, -64, 0],
        [520, 64, 99],
        "angle=180, targetname=it, speed=150",
    );
    compare([
        run_in("door", "mover 1", halves, 1700, 3500),
        run_in("button", "mover 1", button, 500, 2000),
        run_in("blocked door", "ana.health", press(""), 400, 2000),
        run_in("crusher", "ana.health", press("spawnflags=4"), 400, 800),
        run_in("pushing door", "ana.origin", ram, 400, 2000),
        run_in("platform", "mover 1", platform, 600, 2500).then([AHEAD, Wait(800), HALT, Wait(2500)]),
        Case::new("shot door", "mover 1", door("health=5")).player(0, 0).then([
            Select(ANA, 1),
            AHEAD,
            Wait(1200),
            HALT,
            Tap(ANA, ATTACK),
            Wait(1000),
        ]),
    ]);
}

#[test]
fn trains_and_endless_movers_carry_and_stall_alike() {
    let train = |height: i32| {
        Stage::new()
            .volume("func_train", [-200, -200, 0], [200, 200, 8], "target=a, speed=200")
            .entity("path_corner", &format!("origin=350 0 {height}, targetname=a, target=b, wait=2.5"))
            .entity("path_corner", &format!("origin=350 -300 {height}, targetname=b, target=c, speed=400"))
            .entity("path_corner", "origin=350 0 0, targetname=c, target=a")
    };
    let one = |class, min, max, keys| Stage::new().volume(class, min, max, keys);
    let turntable = one("func_rotating", [-200, -200, -8], [200, 200, 0], "origin=320 0 8, speed=45");
    let raft =
        one("func_bobbing", [100, -200, 0], [500, 200, 8], "spawnflags=2, speed=3, phase=0.25, height=60");
    let pendulum = one("func_pendulum", [-8, -8, -300], [8, 8, 0], "origin=600 0 400, speed=40, phase=0.5");
    compare([
        run_in("train", "ana.origin", train(0), 700, 5000),
        run_in("stalled train", "mover 1", train(90), 1000, 4000),
        run_in("turntable", "ana.view", turntable, 700, 2000),
        run_in("raft", "ana.origin", raft, 700, 3000),
        run_in("pendulum", "ana.origin", pendulum, 200, 0),
        run_in("fixture", "ana.origin", one("func_static", [100, -50, 0], [150, 50, 99], ""), 700, 0),
    ]);
}

#[test]
fn triggers_and_targets_act_alike() {
    let pad = Stage::new()
        .volume("trigger_push", [100, -32, 0], [164, 32, 16], "target=peak")
        .entity("target_position", "origin=600 0 400, targetname=peak")
        .block([600, -200, 0], [1200, 200, 300], SOLID);
    let exit =
        |stage: Stage| stage.entity("misc_teleporter_dest", "origin=-900 -900 24, angle=90, targetname=exit");
    let teleporter = Stage::new().volume("trigger_teleport", [100, -32, 0], [164, 32, 128], "target=exit");
    let fired = |class, keys: &str| tripwire("wait=0.3").entity(class, &format!("targetname=it, {keys}"));
    let timer = fired("func_timer", "wait=0.4, random=0, target=relay")
        .entity("target_relay", "targetname=relay, target=late")
        .entity("target_relay", "targetname=relay, target=never, spawnflags=1")
        .entity("target_kill", "targetname=never")
        .entity("target_delay", "targetname=late, target=prize, wait=0.2")
        .entity("target_score", "targetname=prize, count=3")
        .entity("target_print", "targetname=prize, message=Well found, spawnflags=4");
    let gifts = fired("target_give", "target=gift")
        .entity("item_quad", "targetname=gift, origin=0 500 30")
        .entity("item_armor_combat", "targetname=gift, origin=0 600 30")
        .volume("trigger_multiple", [300, -50, 0], [340, 50, 99], "target=strip")
        .entity("target_remove_powerups", "targetname=strip");
    let camp = fired("target_teleporter", "target=camp")
        .entity("info_camp", "origin=-900 -900 24, angle=90, targetname=camp");
    let fire = Stage::new().volume("trigger_hurt", [100, -50, 0], [300, 50, 99], "dmg=3");
    compare([
        run_in("jump pad", "ana.velocity", pad, 400, 2000).tolerate(Tolerance {
            facts: &["ana.velocity", "ana.origin"],
            slack: 0.001,
            why: "the speed of a jump is worked out in another order",
        }),
        run_in("teleporter", "ana.view", exit(teleporter), 500, 500),
        run_in("target_teleporter", "ana.view", exit(fired("target_teleporter", "target=exit")), 500, 500),
        run_in("trigger_hurt", "ana.health", fire, 500, 1000),
        run_in("timer", "ana.score", timer, 700, 1500),
        run_in("gifts", "ana.powerups", gifts, 1500, 0),
        run_in("target_push", "ana.velocity", fired("target_push", "angles=-60 0 0, speed=500"), 500, 1200),
        run_in("target_kill", "ana.health", fired("target_kill", ""), 500, 300).tolerate(Tolerance {
            facts: &["ana.gaze", "log PlayerScore: 0 0"],
            slack: ANYTHING,
            why: "OpenArena turns the dead to the map's origin, and logs a score that has not changed",
        }),
        run_in("info_camp", "ana.view", camp, 500, 500),
        run_in("speaker", "ana.cue", fired("target_speaker", "noise=*taunt.wav"), 500, 300),
        Case::new("laser", "bo.health", fired("target_laser", "origin=500 300 30, angle=180, dmg=9"))
            .player(0, 0)
            .player(0, 300)
            .then([AHEAD, Wait(1000)]),
    ]);
}

#[test]
fn shooters_fire_alike() {
    let owner = Tolerance {
        facts: &["missile 4.details", "missile 5.details"],
        slack: 1022.0,
        why: "OpenArena's missile names its shooter, and ours the world",
    };
    compare(["shooter_rocket", "shooter_grenade", "shooter_plasma"].map(|class| {
        let stage = Stage::new()
            .volume("trigger_multiple", [100, -50, 0], [140, 50, 99], "target=it, wait=-1")
            .entity(class, "targetname=it, origin=700 400 40, target=mark, random=0.000001")
            .entity("target_position", "targetname=mark, origin=597 503 35");
        let case = Case::new(class, "bo.health", stage).player(0, 0).player(600, 500);
        let case = case.then([Send(BO, "give armor"), AHEAD, Wait(500), HALT, Wait(1000)]);
        // Plasma has arrived before any snapshot shows it.
        case.tolerate_if(class != "shooter_plasma", owner)
    }));
}
