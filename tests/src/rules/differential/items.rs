//! Each item: what it gives, what that does, and when it returns.

use super::Step::*;
use super::weapons::*;
use super::*;
use crate::numbers::{ATTACK, MACHINEGUN, RAILGUN, ROCKETS, SOLID, USE};

/// Ana runs east over a row of items.
fn harvest(name: &str, classes: &[&str], keys: &str) -> Case {
    let place = |stage: Stage, (index, class)| {
        stage.entity(class, &format!("origin={} 500 40, {keys}", 600 + 90 * index))
    };
    let case = Case::new(name, "log Item", (0..).zip(classes.iter().copied()).fold(Stage::new(), place));
    let run = [Move(ANA, [127, 0, 0]), Wait(300 * classes.len() as i32 + 400), Move(ANA, [0; 3])];
    case.set("g_runes 1").player(500, 500).then(run)
}

const SUICIDE: Tolerance = Tolerance {
    facts: &["event 65", "log PlayerScore", "ana.view"],
    slack: ANYTHING,
    why: "OpenArena shows a suicide's point to the loser, and turns the dead back to how they spawned",
};

const CHEAT_FANFARE: Tolerance = Tolerance {
    facts: &["event 20"],
    slack: ANYTHING,
    why: "OpenArena announces even a powerup that was given",
};

const GUNS: [&str; 13] = [
    "weapon_gauntlet",
    "weapon_machinegun",
    "weapon_shotgun",
    "weapon_grenadelauncher",
    "weapon_rocketlauncher",
    "weapon_lightning",
    "weapon_railgun",
    "weapon_plasmagun",
    "weapon_bfg",
    "weapon_grapplinghook",
    "weapon_nailgun",
    "weapon_prox_launcher",
    "weapon_chaingun",
];
const AMMO: [&str; 11] = [
    "ammo_bullets",
    "ammo_shells",
    "ammo_grenades",
    "ammo_rockets",
    "ammo_lightning",
    "ammo_slugs",
    "ammo_cells",
    "ammo_bfg",
    "ammo_nails",
    "ammo_mines",
    "ammo_belt",
];
const SUPPLIES: [&str; 9] = [
    "item_health_large",
    "item_health",
    "item_health_small",
    "item_health_mega",
    "item_armor_shard",
    "item_armor_combat",
    "item_armor_body",
    "item_armor_body",
    "holdable_kamikaze",
];

#[test]
fn weapons_ammunition_health_and_armour_are_taken_and_return_alike() {
    let back = [Move(ANA, [-127, 0, 0]), Wait(4500)];
    compare([
        harvest("guns", &GUNS, "").then([Wait(5000)]).then(back),
        harvest("guns of teams", &GUNS[1..4], "").set("g_gametype 3").sides(&["red"]).then([Wait(30_500)]),
        harvest("ammunition", &AMMO, "").then([Wait(40_500)]),
        harvest("supplies", &SUPPLIES, "").then([Wait(60_500)]),
        harvest("handicap", &SUPPLIES, "").userinfo(ANA, "handicap", "60").userinfo(
            ANA,
            "cg_predictItems",
            "1",
        ),
        harvest("keys", &["ammo_slugs", "weapon_bfg", "item_health_small"], "count=33, wait=2, spawnflags=1")
            .then([Wait(2500)]),
        harvest("disabled", &AMMO[..2], "wait=-1").set("disable_ammo_shells 1").then([Wait(1000)]),
    ]);
}

#[test]
fn health_heals_the_wounded_alike() {
    let hurt = || {
        duel("wounded", "bo.health", RAILGUN, 300).then([
            Send(BO, "give Heavy Armor"),
            Wait(50),
            Tap(ANA, ATTACK),
            Wait(200),
        ])
    };
    let given = ["give 25 Health", "give 50 Health", "give Medkit", "give Regeneration"];
    compare(given.map(|item| {
        hurt()
            .then([Send(BO, item), Wait(100), Tap(BO, USE), Wait(5000)])
            .tolerate_if(item == "give Regeneration", CHEAT_FANFARE)
    }));
}

/// Ana shoots, and then her rocket bursts beside Bo as he runs and jumps.
fn skirmish(case: Case) -> Case {
    case.then([
        Send(BO, "give Heavy Armor"),
        Send(ANA, "give Rocket Launcher"),
        Wait(SETTLING),
        Face(ANA, BO),
    ])
    .then(burst(200))
    .then([Select(ANA, ROCKETS), Wait(600), Aim(ANA, [880, 590, 0]), Tap(ANA, ATTACK), Wait(300)])
    .then([
        Move(BO, [0, 127, 127]),
        Wait(600),
        Move(BO, [0; 3]),
        Send(BO, "give Mega Health"),
        Wait(4200),
    ])
}

#[test]
fn powerups_act_alike() {
    let names = [
        "give Quad Damage",
        "give Battle Suit",
        "give Speed",
        "give Invisibility",
        "give Regeneration",
        "give Flight",
    ];
    compare(names.map(|item| {
        let case = Case::new(item, "ana.powerups", range()).player(500, 500).player(800, 503);
        skirmish(case.then([Wait(100), Send(ANA, item), Send(BO, item)])).tolerate(CHEAT_FANFARE)
    }));
}

#[test]
fn runes_act_alike() {
    compare(["item_scout", "item_guard", "item_doubler", "item_ammoregen"].map(|rune| {
        let stage = range().entity(rune, "origin=500 500 24").entity(rune, "origin=800 503 24");
        skirmish(Case::new(rune, "ana.powerups", stage).set("g_runes 1").player(500, 500).player(800, 503))
    }));
}

#[test]
fn a_rune_is_for_its_team_and_returns_when_its_carrier_dies() {
    let die = [Wait(200), Send(ANA, "kill"), Wait(300)];
    compare([
        harvest("runes", &["item_guard", "item_scout"], "").then(die).tolerate(SUICIDE),
        harvest("red", &["item_doubler", "item_armor_shard"], "spawnflags=2")
            .set("g_gametype 4")
            .sides(&["red"]),
        harvest("blue", &["item_doubler", "item_armor_shard"], "spawnflags=4")
            .set("g_gametype 4")
            .sides(&["red"]),
    ]);
}

#[test]
fn the_dead_drop_the_same_things() {
    let case = duel("drops", "item 28.details", ROCKETS, 900).then([
        Send(ANA, "give Quad Damage"),
        Send(ANA, "give Speed"),
        Wait(1200),
    ]);
    compare([case
        .then([Send(ANA, "kill"), Wait(350)])
        .tolerate(DROPS_BY_CHANCE)
        .tolerate(SUICIDE)
        .tolerate(CHEAT_FANFARE)]);
}

#[test]
fn holdables_act_alike() {
    let holding =
        |item, about| duel(item, about, MACHINEGUN, 400).then([Send(ANA, item), Wait(100), Tap(ANA, USE)]);
    let run = |forward| [Move(ANA, [forward, 0, 0]), Wait(600), Move(ANA, [0; 3]), Wait(500)];
    compare([
        holding("give Personal Teleporter", "ana.origin").then([Wait(500)]),
        holding("give Invulnerability", "ana.powerups").then([Move(ANA, [127, 0, 0]), Wait(10_500)]),
        holding("give Portal", "event 42").then(run(127)).then([Tap(ANA, USE), Wait(1500)]),
    ]);
}

#[test]
fn the_kamikaze_reaches_as_far_and_as_soon() {
    let quake = Tolerance {
        facts: &[
            ".origin",
            ".velocity",
            ".view",
            ".ground",
            ".pose",
            ".pain",
            ".gaze",
            ".events",
            ".cue",
            ".position",
            ".rotation",
        ],
        slack: 2000.0,
        why: "the quake shakes everybody by chance",
    };
    let spent = Tolerance {
        facts: &["ana.flags"],
        slack: 512.0,
        why: "OpenArena still shows a kamikaze that has gone off",
    };
    // Each stands in a pen, so that chance cannot change the distances. The shock wave alone reaches Cy.
    let pen = |stage: Stage, (x, y): (i32, i32)| {
        let walls = [(-24, -24, -17, 24), (17, -24, 24, 24), (-24, -24, 24, -17), (-24, 17, 24, 24)];
        walls
            .iter()
            .fold(stage, |stage, it| stage.block([x + it.0, y + it.1, 0], [x + it.2, y + it.3, 40], SOLID))
    };
    let bomber = |name| {
        let places = [(500, 500), (720, 500), (500, 1470)];
        let case = Case::new(name, "log Kill: 0 1 26", places.into_iter().fold(Stage::new(), pen));
        let case =
            places.into_iter().fold(case, |case, (x, y)| case.player(x + crate::rules::SLIDE as i32, y));
        case.then([Send(ANA, "give Kamikaze"), Send(BO, "give Railgun"), Wait(SETTLING)]).tolerate(quake)
    };
    let gun = Tolerance { facts: &["item 14"], slack: ANYTHING, ..DROPS_BY_CHANCE };
    let shot = [Select(BO, RAILGUN), Wait(600), Aim(BO, [500, 500, 52]), Tap(BO, ATTACK), Wait(7500)];
    compare([
        bomber("used").then([Tap(ANA, USE), Wait(2500)]),
        bomber("on a body").then(shot).tolerate(spent).tolerate(gun),
    ]);
}
