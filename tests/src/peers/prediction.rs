//! Prediction: what `cg_showmiss` reports, near the server and far from it.

use image::imageops::crop_imm;

use crate::arena::Arena;
use crate::home::Home;
use crate::legacy::openarena;
use crate::mods;
use crate::online::Wire;
use crate::stage::Stage;

/// Running, strafe jumps and crouching; each lasts about as long as a jump.
const MOVES: [&str; 5] =
    ["forward", "forward moveup left", "back movedown", "moveleft forward moveup", "moveright moveup"];

/// A home in which `module` stands in for the stock one called `name`.
fn with(name: &str, module: Vec<u8>) -> Home {
    Home::default().with(&format!("baseoa/vm/{name}.wasm"), module)
}

/// Plays a round on oa_dm1, 100 ms from the server, and counts the misses.
fn misses(server: Home, player: Home, settings: &str) -> usize {
    let mut wire = Wire::new(Arena::start(server, &format!("{settings} +devmap oa_dm1")), player, "");
    wire.delay = 50;
    wire.join();
    wire.operate("god; setviewpos -560 768 30 0");
    wire.run_for(1500);
    wire.operate("cg_showmiss 1");
    let mut travelled = 0.0;
    for keys in MOVES.repeat(2) {
        let start = wire.desk.engine.client.player().unwrap().origin;
        keys.split(' ').for_each(|key| wire.operate(&format!("+{key}")));
        wire.run_for(700);
        keys.split(' ').for_each(|key| wire.operate(&format!("-{key}")));
        travelled += start.distance(wire.desk.engine.client.player().unwrap().origin);
    }
    assert!(travelled > 300.0, "{travelled}\n{}", wire.consoles());
    wire.desk.console().matches("Prediction miss").count()
}

#[test]
fn a_tenth_more_acceleration_in_the_air_is_reported_and_the_stock_game_is_not() {
    let changed = misses(with("qagame", mods::component("agile")), Home::default(), "");
    let unchanged = misses(Home::default(), Home::default(), "");

    assert!(changed >= 10, "{changed}");
    assert_eq!(unchanged, 0);
}

#[test]
fn rounded_velocities_and_fixed_steps_are_predicted_by_each_cgame_for_the_other_game() {
    for settings in ["+set pmove_float 0", "+set pmove_fixed 1 +set pmove_msec 8 +set pmove_float 0"] {
        let by_theirs = misses(Home::default(), with("cgame", openarena("cgame")), settings);
        let by_ours = misses(with("qagame", openarena("qagame")), Home::default(), settings);

        assert_eq!([by_theirs, by_ours], [0, 0], "{settings}");
    }
}

/// A player 300 ms from a server with `game`, on a floor with a lane for each thing that acts on players.
fn far_from(game: Home) -> Wire {
    let course = Stage::new()
        .entity("item_armor_body", "origin=300 0 20")
        .volume("trigger_push", [250, 250, 0], [350, 350, 16], "target=peak")
        .entity("target_position", "origin=600 300 200, targetname=peak")
        .volume("trigger_teleport", [250, 550, 0], [350, 650, 100], "target=exit")
        .entity("misc_teleporter_dest", "origin=1000 600 24, targetname=exit")
        .volume("func_bobbing", [-200, -800, 200], [900, -400, 216], "height=64")
        .volume("func_rotating", [-400, -400, 500], [400, 400, 516], "origin=0 -1400 0, speed=40");
    let [server, player] =
        [game, Home::default()].map(|home| home.with("baseoa/maps/stage.bsp", course.to_bytes()));
    let mut wire = Wire::new(Arena::start(server, "+devmap stage"), player, "+set con_notifytime 0");
    wire.delay = 150;
    wire.join();
    wire
}

#[test]
fn items_pads_teleporters_and_movers_are_predicted_far_from_either_game_while_snapshots_are_lost() {
    for game in [Home::default(), with("qagame", openarena("qagame"))] {
        let mut wire = far_from(game);
        wire.downlink.loss = 20;
        let mut cross = |start: &str, running: i32| {
            wire.operate(&format!("cg_showmiss 0; setviewpos {start} 0"));
            wire.run_for(2000);
            wire.operate(if running > 0 { "cg_showmiss 1; +forward" } else { "cg_showmiss 1" });
            wire.run_for(running);
            wire.operate("-forward");
            wire.run_for(2000);
            assert!(!wire.desk.console().contains("Prediction miss"), "from {start}: {}", wire.consoles());
            *wire.desk.engine.client.player().unwrap()
        };

        assert!(cross("0 0 24", 1000).stats[4] > 90);
        assert!(cross("0 300 24", 600).origin.x > 700.0);
        assert!(cross("0 600 24", 600).origin.x > 1000.0);
        assert!(cross("0 -600 320", 1000).origin.z > 150.0);
        assert!((cross("0 -1400 550", 0).origin.y + 1400.0).abs() > 20.0);
    }
}

#[test]
fn a_player_is_told_when_either_direction_goes_silent_and_plays_on_afterwards() {
    let mut wire = far_from(Home::default());
    let warned = |wire: &mut Wire, [up, down]: [u32; 2]| {
        (wire.uplink.loss, wire.downlink.loss) = (up, down);
        wire.run_for(2500);
        let notice = crop_imm(&wire.desk.picture(), 80, 22, 160, 20).to_image();
        notice.pixels().filter(|it| it[0] > 128 && it[2] < 80).count() > 50
    };

    let warnings = [[0, 0], [100, 0], [0, 0], [0, 100], [0, 0]].map(|losses| warned(&mut wire, losses));

    assert_eq!(warnings, [false, true, false, true, false]);
}
