//! The console commands for the weapon in hand, the view, and models.

use harena_sdk::console::Args;
use harena_sdk::{log, text};
use harena_shared::Weapon;

use crate::commands::command;
use crate::effects::specimen;
use crate::{Command, Stage, players};

#[rustfmt::skip]
pub(crate) const COMMANDS: &[(&str, Command)] = &[
    ("weapon", command("Selects the weapon with this number.", select_weapon)),
    ("weapnext", command("Selects the next weapon that has ammunition.", |stage, _| cycle_weapon(stage, true))),
    ("weapprev", command("Selects the previous weapon that has ammunition.", |stage, _| cycle_weapon(stage, false))),
    ("+zoom", command("Zooms in while held.", |stage, _| stage.state.camera.zoomed = true)),
    ("-zoom", command("Zooms out again.", |stage, _| stage.state.camera.zoomed = false)),
    ("startorbit", command("Cheat: sends the camera round the player, or stops it.", toggle_orbit)),
    ("loaddeferred", command("Loads the player models that cg_deferPlayers put off.", |stage, _| players::load_all(stage))),
    ("testmodel", command("Stands a model ahead of the eye: testmodel [FILE [BLEND]].", |stage, args| specimen::exhibit(stage, args, false))),
    ("testgun", command("Holds a model in place of the weapon: testgun [FILE [BLEND]].", |stage, args| specimen::exhibit(stage, args, true))),
    ("nextframe", command("Shows the next frame of the test model.", |stage, _| specimen::step(stage, 1, 0))),
    ("prevframe", command("Shows the previous frame of the test model.", |stage, _| specimen::step(stage, -1, 0))),
    ("nextskin", command("Shows the next skin of the test model.", |stage, _| specimen::step(stage, 0, 1))),
    ("prevskin", command("Shows the previous skin of the test model.", |stage, _| specimen::step(stage, 0, -1))),
];

fn select_weapon(stage: &mut Stage, args: &Args) {
    let state = &mut stage.state;
    if args.count() < 2 {
        return log!("usage: weapon NUMBER");
    }
    if state.is_in_control() {
        state.selection.request(Weapon(text::integer(args.get(1))), &state.player, state.time);
    }
}

fn cycle_weapon(stage: &mut Stage, up: bool) {
    let state = &mut stage.state;
    if state.is_in_control() {
        state.selection.cycle(
            up,
            stage.settings.cycle_grapple.get(),
            &state.player,
            &stage.registry,
            state.time,
        );
    }
}

fn toggle_orbit(stage: &mut Stage, _: &Args) {
    if !stage.state.server.cheats && !stage.state.demo {
        return log!("startOrbit needs cheats");
    }
    let settings = &stage.settings;
    let start = settings.orbit.get() == 0.0;
    let (pace, range) = if start { (5.0, 100.0) } else { (0.0, 40.0) };
    let outcomes = [
        settings.orbit.set(&pace),
        settings.third_person_range.set(&range),
        settings.third_person.set(&start),
    ];
    if let Some(error) = outcomes.into_iter().find_map(Result::err) {
        log!("startOrbit: {}", error.reason());
    }
}
