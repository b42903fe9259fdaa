//! A made-up map with one of every class, and a bot to go with it. Samples hold nothing of the installed game's.

use crate::home::Home;
use crate::stage::Stage;

/// With it a game's every choice is the same from run to run, and no paks are named.
pub const SETTINGS: &str = "+set sv_navigationWait 1 +set sv_pure 0 +set sv_floodProtect 0";

const FILES: [(&str, &str); 9] = [
    ("scripts/pit.bot", "{\nname Pip\nmodel pip\n}\n"),
    (
        "botfiles/bots/default_c.c",
        "skill 1 { 0 \"Pip\" 2 0.25 }\nskill 4 { 0 \"Pip\" 2 0.75 }\nskill 5 { 2 1.0 }\n",
    ),
    ("botfiles/weights.c", "weight \"item_quad\" return 70;\n"),
    ("botfiles/talk.c", "chat \"Pip\" { type \"greeting\" { \"Well met, \", 0; } }\n"),
    ("botfiles/rchat.c", "[\"ping\"] = 1 { \"pong\"; }\n"),
    ("botfiles/match.c", "4 { \"follow \", 0 = (3, 1); }\n"),
    ("botfiles/rnd.c", "colour = { \"red\"; }\n"),
    ("botfiles/syn.c", "1 { [(\"hello\", 1), (\"hi\", 0)] }\n"),
    ("botfiles/sum.c", "lives = LIVES;\n"),
];

/// What lies on the floor, in a row.
const POINTS: &str = "weapon_bfg, ammo_rockets, item_armor_body, item_health_mega, item_quad, item_guard, \
    holdable_medkit, team_CTF_redflag, team_CTF_neutralflag, team_CTF_blueflag, team_redobelisk, \
    team_neutralobelisk, team_blueobelisk, team_ctf_redplayer, team_ctf_bluespawn, info_player_dd, \
    info_player_intermission, domination_point, info_camp, item_botroam, misc_portal_surface, misc_portal_camera";

/// What a button sets off.
const TARGETS: &str = "target_relay, target_score, target_give, target_kill, target_teleporter, target_push, \
    target_remove_powerups, target_delay, target_laser, shooter_rocket, func_timer";

/// What has the shape of a box, after the door.
const VOLUMES: &str = "func_plat, func_static, func_rotating, func_bobbing, func_pendulum, trigger_multiple, \
    trigger_push, trigger_teleport, trigger_hurt";

/// A home that has the map `pit`.
pub fn home() -> Home {
    let home = Home::default().with("baseoa/maps/pit.bsp", map().to_bytes());
    FILES.iter().fold(home, |home, (path, text)| home.with(&format!("baseoa/{path}"), text))
}

fn map() -> Stage {
    let mut map = Stage::new()
        .volume("func_door", [600, 600, 0], [664, 616, 128], "angle=-1, speed=20, targetname=gate")
        .volume("func_button", [700, 600, 0], [732, 616, 32], "target=works")
        .volume("func_train", [800, 600, 0], [864, 664, 16], "target=here")
        .entity("path_corner", "origin=800 600 0, targetname=here, target=there")
        .entity("path_corner", "origin=800 900 0, targetname=there, target=here, wait=1")
        .entity("trigger_always", "target=gate")
        .entity("target_position", "origin=0 -900 200, targetname=spot")
        .entity("target_location", "origin=0 0 24, message=The middle")
        .entity("target_print", "targetname=works, message=It works")
        .entity("target_speaker", "origin=0 900 24, noise=sound/hum.wav, spawnflags=1");
    for (classname, x) in POINTS.split(", ").zip((-1600..).step_by(140)) {
        map = map.entity(classname, &format!("origin={x} 1100 24"));
    }
    for (classname, x) in TARGETS.split(", ").zip((-1600..).step_by(140)) {
        map = map.entity(classname, &format!("origin={x} -1500 24, targetname=works, target=spot"));
    }
    for (classname, x) in VOLUMES.split(", ").zip((-1600..).step_by(300)) {
        map = map.volume(classname, [x, -1900, 0], [x + 64, -1836, 64], "target=spot");
    }
    map
}
