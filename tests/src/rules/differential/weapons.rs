//! Each weapon, against walls, players and the invulnerable.

use super::Step::*;
use super::*;
use crate::numbers::{
    ATTACK, BFG, CHAINGUN, GAUNTLET, GRAPPLE, GRENADES, LIGHTNING, MACHINEGUN, MINES, NAILGUN, PLASMA,
    RAILGUN, ROCKETS, SHOTGUN, SOLID, USE,
};

/// OpenArena takes any frag in the first three seconds of a map for a quick second one.
pub(super) const SETTLING: i32 = 1400;

/// A stage with walls to the east and west. Play stays where coordinates are positive, since elsewhere OpenArena rounds
/// impacts into the wall and the stock game does not.
pub(super) fn range() -> Stage {
    Stage::new().block([1500, 0, 0], [1600, 1200, 900], SOLID).block([0, 0, 0], [50, 1200, 900], SOLID)
}

/// Ana, who has raised `weapon` and faces Bo at `distance` east of her.
pub(super) fn duel(name: impl Into<String>, about: &'static str, weapon: u8, distance: i32) -> Case {
    let case = Case::new(name, about, range()).player(500, 500).player(500 + distance, 503);
    case.then([
        Send(ANA, "give weapons"),
        Send(ANA, "give ammo"),
        Select(ANA, weapon),
        Wait(SETTLING),
        Face(ANA, BO),
    ])
}

pub(super) fn burst(milliseconds: i32) -> [Step; 3] {
    [Hold(ANA, ATTACK), Wait(milliseconds), Hold(ANA, 0)]
}

pub(super) const DROPS_BY_CHANCE: Tolerance = Tolerance {
    facts: &["item 12.position", "item 14.position", "item 28.position", "item 30.position"],
    slack: ANYTHING,
    why: "how high the dead throw their things is chance",
};
const TICKING_CLOUD: Tolerance = Tolerance {
    facts: &["impact 51.loops"],
    slack: ANYTHING,
    why: "OpenArena's mine ticks on in its own explosion",
};

#[test]
fn each_weapon_hurts_pushes_and_kills_alike() {
    let arms = [
        (GAUNTLET, 44),
        (MACHINEGUN, 500),
        (SHOTGUN, 300),
        (GRENADES, 200),
        (ROCKETS, 300),
        (LIGHTNING, 400),
        (RAILGUN, 600),
        (PLASMA, 300),
        (BFG, 400),
        (CHAINGUN, 400),
    ];
    compare(arms.map(|(weapon, distance)| {
        let case = duel(format!("weapon {weapon}"), "bo.health", weapon, distance);
        let again = [Wait(900), Face(ANA, BO)];
        case.then([Send(BO, "give armor"), Wait(50)]).then(burst(700)).then(again).then(burst(900)).then([
            Wait(800),
            Send(ANA, "acc"),
            Wait(100),
        ])
    }));
}

#[test]
fn blasts_and_bounces_are_alike() {
    let at_floor = |weapon, x| {
        let case = duel(format!("weapon {weapon} at {x}"), "impact", weapon, 300);
        case.then([Aim(ANA, [x, 530, 0]), Tap(ANA, ATTACK), Wait(3000)])
    };
    let on_wall = duel("wall", "impact", GRENADES, -200).then([
        Aim(ANA, [1500, 700, 500]),
        Tap(ANA, ATTACK),
        Wait(3000),
    ]);
    compare([
        at_floor(ROCKETS, 760),
        at_floor(ROCKETS, 505),
        at_floor(BFG, 840),
        at_floor(PLASMA, 800),
        at_floor(GRENADES, 520),
        on_wall,
    ]);
}

/// Chance decides each nail's way and speed. Point-blank all fifteen hit, and from the distance their number is
/// compared; `rules::weapons` holds their spread to OpenArena's bounds.
#[test]
fn nails_are_as_many_and_as_harmful() {
    let scatter = Tolerance {
        facts: &[
            "missile 11.position",
            "impact 50.position",
            "bo.origin",
            "bo.velocity",
            "bo.position",
            "bo.pain",
        ],
        slack: 2000.0,
        why: "each nail flies its own way by chance",
    };
    let case = duel("nails", "bo.armor", NAILGUN, 40).then([
        Send(BO, "give Mega Health"),
        Send(BO, "give armor"),
        Wait(100),
    ]);
    compare([case.then([Tap(ANA, ATTACK), Wait(500)]).tolerate(scatter)]);
}

#[test]
fn mines_stick_arm_and_go_off_alike() {
    let laid = |name| {
        duel(name, "impact 51", MINES, 700).then([Aim(ANA, [700, 500, 0]), Tap(ANA, ATTACK), Wait(2600)])
    };
    let last_tick =
        Tolerance { facts: &["bo.loops"], slack: ANYTHING, why: "in OpenArena the dead tick for a frame" };
    let twice = [Tap(ANA, ATTACK), Wait(900), Tap(ANA, ATTACK)];
    compare([
        laid("tripped").then([
            Face(BO, ANA),
            Move(BO, [127, 0, 0]),
            Wait(1200),
            Move(BO, [0; 3]),
            Wait(1500),
        ]),
        laid("timed out").set("g_proxMineTimeout 1000").then([Wait(1500)]).tolerate(TICKING_CLOUD),
        laid("by its owner").then([Move(ANA, [127, 0, 0]), Wait(1500)]),
        laid("shot")
            .then([
                Operate("g_knockback 500"),
                Select(ANA, ROCKETS),
                Wait(500),
                Aim(ANA, [760, 500, 0]),
                Tap(ANA, ATTACK),
                Wait(900),
            ])
            .tolerate(TICKING_CLOUD),
        duel("on a player", "bo.health", MINES, 160).then(twice).then([Wait(10_000)]).tolerate(last_tick),
        shielded("juiced", "log Kill", MINES).then([Tap(ANA, ATTACK), Wait(2600)]).tolerate(last_tick),
    ]);
}

#[test]
fn the_grapple_flies_pulls_and_lets_go_alike() {
    let armed = |name| {
        duel(name, "ana.grapple", MACHINEGUN, 400).then([
            Send(ANA, "give Grappling Hook"),
            Select(ANA, GRAPPLE),
            Wait(600),
        ])
    };
    compare([
        armed("wall").then([Aim(ANA, [1500, 700, 400])]).then(burst(3500)).then([Wait(1200)]),
        armed("player").then(burst(600)).tolerate(Tolerance {
            facts: &["ana.grapple", "50.position", "10.position", "ana.origin", "ana.velocity"],
            slack: 2.0,
            why: "OpenArena rounds a hook's place in a player twice",
        }),
    ]);
}

/// Bo is invulnerable.
fn shielded(name: impl Into<String>, about: &'static str, weapon: u8) -> Case {
    duel(name, about, weapon, 150).then([
        Send(BO, "give Invulnerability"),
        Wait(100),
        Tap(BO, USE),
        Wait(200),
    ])
}

#[test]
fn shots_glance_off_the_invulnerable_alike() {
    let rounding =
        |facts, slack| Tolerance { facts, slack, why: "the point on the sphere is rounded otherwise" };
    let recoil = Tolerance {
        facts: &["ana.origin", "ana.velocity", "ana.pain", "ana.ground", "ana.pose"],
        slack: 400.0,
        why: "in OpenArena a pellet that comes back still pushes forwards",
    };
    let shot =
        |weapon| shielded(format!("weapon {weapon}"), "event 71", weapon).then([Tap(ANA, ATTACK), Wait(200)]);
    compare([
        shot(MACHINEGUN).tolerate(rounding(&["event 71.aim", "event 49.position"], 40.0)),
        shot(SHOTGUN).tolerate(rounding(&["event 71.aim"], 0.01)).tolerate(recoil),
        shot(ROCKETS).tolerate(rounding(&["event 71.aim", "missile 5.position"], 0.01)),
        shot(LIGHTNING),
        shot(RAILGUN),
    ]);
}

#[test]
fn lag_is_made_up_for_alike() {
    // Bo runs across the line of fire, and Ana's view of him is 300 ms old.
    let shot = |name: &str, about, weapon, wish| {
        let case = duel(format!("{name} with {weapon}"), about, weapon, 400).set("g_delagHitscan 1");
        case.userinfo(ANA, "cg_delag", wish).userinfo(ANA, "cg_cmdTimeNudge", "-300").then([
            Move(BO, [0, 127, 0]),
            Wait(500),
            Face(ANA, BO),
            Wait(300),
            Tap(ANA, ATTACK),
            Wait(200),
        ])
    };
    let hits = [MACHINEGUN, SHOTGUN, LIGHTNING, RAILGUN, CHAINGUN]
        .map(|weapon| shot("all", "bo.health", weapon, "1"));
    compare(hits.into_iter().chain([
        shot("rail only", "bo.health", RAILGUN, "16"),
        shot("rail only", "event 49", MACHINEGUN, "16"),
    ]));
}
