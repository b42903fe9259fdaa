//! The models that nobody picks up: missiles, debris, the shapes of effects, and the teams' bases.

use super::emblems;
use super::gladiator::armour;
use super::items::{self, model};
use super::mesh::{Mesh, ball, block, card, lathe, pipe, ring, rod};
use super::palette::Paint::{self, *};
use super::weapons;
use crate::Files;

pub(super) fn add(files: &mut Files) {
    for (name, mesh) in missiles().into_iter().chain(debris()).chain(effects()).chain(bases()) {
        model(files, name, mesh);
    }
}

fn missiles() -> Vec<(&'static str, Mesh)> {
    let exhaust = |shader, length, half| card(shader, length, half).spokes(3, Mesh::roll).yaw(180.0);
    vec![
        ("ammo/rocket/rocket", items::rocket() + exhaust("flash/fire", 30.0, 8.0).at(-6.0, 0.0, 0.0)),
        ("ammo/grenade1", items::grenade()),
        ("ammo/hook/hook", weapons::hook().scaled(1.5)),
        ("weaphits/bfg", ball(WhiteGlow, 4.5) + exhaust("flash/blue", 48.0, 18.0).at(12.0, 0.0, 0.0)),
        ("weaphits/nail", lathe(Steel, 6, &[(-5.0, 0.0), (-5.0, 0.7), (2.0, 0.6), (6.0, 0.0)])),
        ("weaphits/proxmine", weapons::mine(RedGlow).scaled(1.8)),
        ("weaphits/proxmineb", weapons::mine(BlueGlow).scaled(1.8)),
        ("powerups/trailtest", exhaust("flash/fire", 18.0, 5.0)),
    ]
}

/// The armour and clockwork that an automaton bursts into, and what guns throw out.
fn debris() -> Vec<(&'static str, Mesh)> {
    let gear = |paint, teeth| {
        (ring(paint, 3.0, 0.9) + block(paint, 1.0, 1.2, 4.6).at(0.0, 0.0, 2.4).spokes(teeth, Mesh::roll))
            .upright()
    };
    let coil = (0..30u8).map(|step| crate::math::direction(f32::from(step)).extend(f32::from(step) * 0.15));
    let spring: Vec<_> = coil.map(|point| (point * 1.8).to_array()).collect();
    // Spent cases fly close past the eye, so they are small and round.
    let case = [(-0.55, 0.0), (-0.55, 0.19), (0.2, 0.18), (0.33, 0.11), (0.55, 0.11), (0.4, 0.0)];
    vec![
        ("gibs/skull", armour::head()),
        ("gibs/brain", gear(Gold, 7)),
        ("gibs/abdomen", gear(Steel, 9).scaled(1.4)),
        ("gibs/arm", armour::upper_arm().centered()),
        ("gibs/chest", armour::cuirass(Plate, Trim, Black).upright().centered().scaled(0.8)),
        ("gibs/fist", gear(Bronze, 6).scaled(0.7)),
        ("gibs/foot", armour::foot()),
        ("gibs/forearm", armour::forearm().centered()),
        ("gibs/intestine", pipe(Steel, 0.35, &spring).upright()),
        ("gibs/leg", armour::shin().centered()),
        ("weapons2/shells/m_shell", lathe(Gold, 12, &case)),
        ("weapons2/shells/s_shell", (rod(Red, -2.0, 4.0, 1.5) + rod(Gold, -4.0, -2.0, 1.65)).scaled(0.22)),
    ]
}

fn effects() -> Vec<(&'static str, Mesh)> {
    // A square picture that faces along x.
    let disc = |shader, radius: f32| card(shader, 2.0 * radius, radius).at(-radius, 0.0, 0.0).yaw(90.0);
    let burst = |shader, radius| {
        disc(shader, radius) + disc(shader, radius).yaw(90.0) + disc(shader, radius).upright()
    };
    vec![
        ("weaphits/bullet", burst("bulletExplosion", 9.0).at(2.0, 0.0, 0.0)),
        ("weaphits/ring02", disc("plasmaExplosion", 18.0).at(1.5, 0.0, 0.0)),
        ("weaphits/crackle", burst("models/crackle", 16.0)),
        ("weaphits/kamwave", disc("models/shockwave", 88.0).upright()),
        ("weaphits/kamboom2", ball("models/inferno", 72.0)),
        ("misc/telep", lathe("teleportEffect", 16, &[(0.0, 22.0), (72.0, 16.0)]).upright()),
        ("powerups/regen", disc("models/shockwave", 30.0).upright()),
        ("powerups/shield/shield", ball("models/bubble", 44.0)),
        ("powerups/shield/impact", disc("models/crackle", 20.0).upright().at(0.0, 0.0, 42.0)),
        ("powerups/shield/juicer", ball("models/plasma", 42.0)),
    ]
}

fn bases() -> Vec<(&'static str, Mesh)> {
    let plinth = |light: Paint| {
        let steps = [(0.0, 27.0), (1.5, 26.0), (1.5, 21.0), (3.0, 20.0), (3.0, 0.0)];
        (lathe(Bronze, 24, &steps) + ring(light, 23.5, 0.8).at(1.8, 0.0, 0.0)).upright()
    };
    let column = |top: f32| {
        let shaft = [(3.0, 13.0), (7.0, 9.0), (top - 6.0, 7.5), (top - 2.0, 12.0), (top, 12.0), (top, 0.0)];
        lathe(Stone, 8, &shaft).upright()
    };
    let brazier = lathe(Bronze, 16, &[(30.0, 6.0), (38.0, 15.0), (44.0, 17.0), (38.0, 0.0)]).upright();
    let orb = ball(Violet, 6.5) + ball("models/plasma", 7.5);
    let portal = |light| {
        (ring(Gold, 26.0, 1.6) + ring(light, 23.5, 0.9) + rod("models/plasma", -0.3, 0.3, 23.0))
            .at(0.0, 0.0, 8.0)
    };
    let step = |y, top: f32| {
        block(Stone, 64.0, 68.0, 80.0).at(0.0, y, top - 40.0)
            + block(Wood, 66.0, 70.0, 3.0).at(0.0, y, top - 4.0)
    };
    vec![
        ("mapobjects/flagbase/red_base", plinth(RedGlow)),
        ("mapobjects/flagbase/blue_base", plinth(BlueGlow)),
        ("mapobjects/flagbase/ntrl_base", plinth(WhiteGlow)),
        ("powerups/overload_base", plinth(OrangeGlow) + column(36.0)),
        ("powerups/overload_lights", ring("models/charge", 13.0, 1.0).upright().at(0.0, 0.0, 35.0)),
        (
            "powerups/overload_target",
            emblems::skull(Gold).scaled(1.6).yaw(90.0) + ring("models/charge", 18.0, 0.8),
        ),
        ("powerups/overload_energy", ball("models/plasma", 22.0).at(0.0, 0.0, 56.0)),
        ("powerups/harvester/harvester", plinth(WhiteGlow) + column(30.0) + brazier),
        ("powerups/obelisk/obelisk", plinth(VioletGlow) + column(40.0) + orb.at(0.0, 0.0, 48.0)),
        ("powerups/teleporter/tele_enter", portal(TealGlow)),
        ("powerups/teleporter/tele_exit", portal(OrangeGlow)),
        ("mapobjects/podium/podium4", step(0.0, 50.0) + step(-60.0, 30.0) + step(60.0, 21.0)),
    ]
}
