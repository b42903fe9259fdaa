//! The surroundings, deaths, and the settings that change a fight.

use super::Step::*;
use super::weapons::*;
use super::*;
use crate::numbers::{ATTACK, MACHINEGUN, RAILGUN, ROCKETS};

const BODY_ROUNDING: Tolerance = Tolerance {
    facts: &["body.position"],
    slack: 1.0,
    why: "OpenArena cuts a body's place to whole numbers, which may be in a wall",
};

const FLASH: Tolerance = Tolerance {
    facts: &["event 42.position"],
    slack: 7.0,
    why: "OpenArena flashes where a new player has fallen to",
};

#[test]
fn falls_liquids_and_telefrags_hurt_alike() {
    let pool = |name, contents, depth, time| {
        let stage = Stage::new().block([700, 0, 0], [1400, 1000, depth], contents);
        let case = Case::new(name, "ana.health", stage).player(300, 500);
        case.then([Send(ANA, "give armor"), Send(ANA, "setviewpos 800 500 24 0"), Wait(time)])
    };
    let fall = |place| {
        Case::new(place, "ana.health", Stage::new()).player(0, 0).then([Send(ANA, place), Wait(1800)])
    };
    compare([
        pool("lava", 8, 10, 2500),
        pool("slime", 16, 40, 2500),
        pool("water", 32, 300, 16_000).tolerate(Tolerance {
            facts: &["ana.cue", "ana.pain"],
            slack: 100.0,
            why: "OpenArena drowns in silence",
        }),
        fall("setviewpos 0 0 330 0"),
        fall("setviewpos 0 0 700 0"),
        duel("telefrag", "log Kill", MACHINEGUN, 300).then([Send(ANA, "setviewpos 800 503 24 0"), Wait(500)]),
    ]);
}

#[test]
fn a_body_lies_sinks_and_bursts_alike() {
    let killed = |name| {
        duel(name, "body", RAILGUN, 300).then([Tap(ANA, ATTACK), Wait(1900), Tap(BO, ATTACK), Wait(200)])
    };
    compare([
        killed("sinking").then([Wait(7000)]).tolerate(BODY_ROUNDING).tolerate(FLASH),
        killed("bursting")
            .then([Aim(ANA, [897, 503, 10]), Tap(ANA, ATTACK), Wait(250)])
            .tolerate(BODY_ROUNDING)
            .tolerate(FLASH),
    ]);
}

#[test]
fn the_settings_change_a_fight_alike() {
    let settings = [
        "g_vampire 0.5",
        "g_regen 7",
        "g_damageModifier 0.4",
        "g_gravityModifier 0.5",
        "g_knockback 2500",
        "dmflags 1024",
        "dmflags 200",
        "g_speed 500",
    ];
    compare(settings.map(|setting| {
        let case = duel(setting, "bo.health", ROCKETS, 160).set(setting);
        case.then([
            Aim(ANA, [580, 520, 0]),
            Tap(ANA, ATTACK),
            Wait(900),
            Select(ANA, MACHINEGUN),
            Move(BO, [127, 127, 127]),
            Wait(1500),
        ])
    }));
}

#[test]
fn instagib_and_all_rockets_are_alike() {
    compare(["g_instantgib 1", "g_instantgib 2", "g_rockets 1"].map(|setting| {
        let stage = range().entity("item_armor_body", "origin=500 500 24");
        let case = Case::new(setting, "log Kill", stage).set(setting).player(500, 500).player(800, 503);
        case.then([Wait(SETTLING), Face(ANA, BO), Tap(ANA, ATTACK), Wait(800)])
    }));
}

#[test]
fn medals_sprees_and_catching_up_are_alike() {
    // Bo comes back to be shot again and again, until Ana is too far ahead to kill with one slug.
    let round = || {
        let back = [Wait(1800), Tap(BO, ATTACK), Wait(100), Send(BO, "setviewpos 700 500 24 0"), Wait(700)];
        [Send(BO, "give health"), Wait(50), Face(ANA, BO), Tap(ANA, ATTACK)].into_iter().chain(back)
    };
    let case = duel("spree", "killing spree", RAILGUN, 300).set("g_catchup 20");
    compare([case.then((0..7).flat_map(|_| round())).tolerate(BODY_ROUNDING).tolerate(FLASH)]);
}

#[test]
fn teammates_are_spared_or_hurt_alike() {
    compare(["g_friendlyFire 0", "g_friendlyFire 1"].map(|setting| {
        let case = Case::new(setting, "bo.velocity", range()).set("g_gametype 3").set(setting);
        let case = case.player(500, 500).player(700, 503).player(700, 700).sides(&["red", "red", "blue"]);
        case.then([Face(ANA, BO)]).then(burst(300)).then([Face(ANA, CY)]).then(burst(300))
    }));
}
