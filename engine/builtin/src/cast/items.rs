//! What lies about to be picked up, and its icons.

use glam::Vec3;

use super::emblems::{self, coin};
use super::gladiator::armour;
use super::mesh::{Mesh, Model, ball, block, group, lathe, loft, ring, rod, slab};
use super::palette::Paint::{self, *};
use super::palette::Palette;
use super::weapons::{self, WEAPONS};
use crate::Files;
use crate::math::sin;

/// Adds `models/NAME.md3`.
pub(super) fn model(files: &mut Files, name: &str, mesh: Mesh) {
    files.add(format!("models/{name}.md3"), Model::from(mesh).to_md3());
}

/// Adds `NAME.tga`, a picture of `mesh` from its right.
pub(super) fn icon(files: &mut Files, name: &str, mesh: &Mesh) {
    files.add(format!("{name}.tga"), mesh.portrait(64, &Palette::PLAIN, Vec3::splat(0.04)).to_tga());
}

/// Adds `models/powerups/NAME.md3`, and its picture as `icons/PICTURE.tga`.
fn item(files: &mut Files, name: &str, picture: &str, mesh: Mesh) {
    icon(files, &format!("icons/{picture}"), &mesh.clone().yaw(-14.0).roll(8.0));
    model(files, &format!("powerups/{name}"), mesh);
}

pub(super) fn add_supplies(files: &mut Files) {
    let sizes = [
        ("small", "green", Green, GreenGlow, 0.75),
        ("medium", "yellow", Yellow, YellowGlow, 1.0),
        ("large", "red", Red, RedGlow, 1.1),
        ("mega", "mega", Blue, BlueGlow, 1.25),
    ];
    for (size, color, paint, light, scale) in sizes {
        let inlay = emblems::cross(light).stretched(0.62, 1.15, 0.62);
        item(
            files,
            &format!("health/{size}_cross"),
            &format!("iconh_{color}"),
            (emblems::cross(paint) + inlay).scaled(scale),
        );
        model(files, &format!("powerups/health/{size}_sphere"), ball("models/bubble", 12.0 * scale));
    }

    let suit =
        |plate, trim, light| armour::cuirass(plate, trim, light).yaw(-90.0).scaled(1.35).at(0.0, 0.0, -6.0);
    item(files, "armor/armor_yel", "iconr_yellow", suit(Yellow, Iron, WhiteGlow));
    item(files, "armor/armor_red", "iconr_red", suit(Red, Gold, YellowGlow));
    item(files, "armor/shard", "iconr_shard", emblems::shield(Teal).scaled(0.8));
    model(files, "powerups/armor/shard_sphere", ball("models/bubble", 8.0));

    for weapon in &WEAPONS {
        let Some(name) = weapon.ammo else { continue };
        let mesh = chest(weapon.livery) + rounds(name, weapon.livery).at(0.0, 0.0, -1.5);
        item(files, &format!("ammo/{name}am"), &format!("icona_{}", weapon.icon), mesh.scaled(1.2));
    }
}

fn chest([paint, light]: [Paint; 2]) -> Mesh {
    let post = block(Bronze, 2.0, 2.0, 9.6).at(6.4, 4.0, 0.0).twinned().paired();
    let rim = |z| block(Iron, 14.0, 9.2, 1.4).at(0.0, 0.0, z);
    (block(paint, 13.0, 8.4, 8.0) + post + rim(-3.9) + rim(3.9) + block(light, 7.0, 8.8, 1.6))
        .at(0.0, 0.0, -6.0)
}

/// What stands in the open chest of a weapon's ammunition.
fn rounds(name: &str, [paint, light]: [Paint; 2]) -> Mesh {
    let bullet = |radius: f32, length: f32| {
        rod(Gold, 0.0, length * 0.6, radius)
            + lathe(Steel, 10, &[(length * 0.6, radius * 0.9), (length * 0.85, radius * 0.6), (length, 0.0)])
    };
    let cell = |radius| rod(light, 0.0, 6.0, radius) + rod(Iron, 0.0, 1.2, radius * 1.2).row(2, 6.0);
    let (round, count) = match name {
        "machinegun" => (bullet(1.1, 7.0), 4),
        "chaingun" => (bullet(0.9, 9.0), 5),
        "shotgun" => (rod(Gold, 0.0, 1.8, 1.7) + rod(paint, 1.8, 6.5, 1.55), 3),
        "grenade" => (grenade().scaled(0.8).at(3.0, 0.0, 0.0), 2),
        "rocket" => (rocket().scaled(0.7).at(4.0, 0.0, 0.0), 2),
        "lightning" => (emblems::bolt(BlueGlow).scaled(0.55).pitch(90.0).at(5.0, 0.0, 0.0), 2),
        "railgun" => (rod(light, 0.0, 9.0, 0.7) + ring(Gold, 1.1, 0.4).at(2.0, 0.0, 0.0).row(3, 2.6), 3),
        "plasma" => (cell(1.4), 3),
        "bfg" => (cell(3.0), 1),
        "proxmine" => (weapons::mine(light).yaw(-90.0).at(3.0, 0.0, 0.0), 2),
        _ => (lathe(Steel, 6, &[(0.0, 0.6), (6.0, 0.6), (9.0, 0.0)]), 5),
    };
    let step = 12.0 / f32::from(count);
    round.upright().row(count, step).at(step / 2.0 - 6.0, 0.0, 0.0)
}

pub(super) fn grenade() -> Mesh {
    ball(Green, 3.2).stretched(1.25, 1.0, 1.0) + ring(GreenGlow, 3.1, 0.5) + rod(Gold, -4.6, 4.6, 1.1)
}

pub(super) fn rocket() -> Mesh {
    let fin = slab(Gold, 0.5, &[(-7.5, 1.5), (-2.0, 1.5), (-5.5, 4.0), (-8.0, 4.0)]);
    rod(Steel, -7.0, 3.0, 2.0)
        + lathe(Red, 12, &[(2.0, 2.0), (3.0, 2.4), (6.0, 1.7), (9.0, 0.0)])
        + fin.spokes(4, Mesh::roll)
}

pub(super) fn add_powerups(files: &mut Files) {
    let timed = [
        (
            "quad",
            "quad",
            emblems::star(Blue, 4).pitch(45.0).scaled(1.25) + emblems::star(BlueGlow, 4),
            BlueGlow,
        ),
        ("enviro", "envirosuit", emblems::shield(Orange), OrangeGlow),
        ("haste", "haste", emblems::bolt(Yellow), YellowGlow),
        ("invis", "invis", emblems::eye(Steel), WhiteGlow),
        ("regen", "regen", emblems::heart(Red), RedGlow),
        ("flight", "flight", emblems::wings(Violet), VioletGlow),
    ];
    for (name, picture, emblem, light) in timed {
        item(files, &format!("instant/{name}"), picture, emblem.scaled(1.15).at(0.0, 0.0, 12.0));
        let halo = ring(light, 17.0, 0.5) + ball(Gold, 1.4).at(0.0, 0.0, 17.0).spokes(4, Mesh::roll);
        model(files, &format!("powerups/instant/{name}_ring"), halo.pitch(-70.0));
    }

    let gyroscope = |light| {
        ball(light, 4.5) + ring(Gold, 8.0, 0.8).yaw(60.0) + ring(Steel, 10.0, 0.8).yaw(110.0).roll(30.0)
    };
    let medkit = block(Ivory, 16.0, 6.0, 12.0) + emblems::cross(Green).stretched(0.5, 1.4, 0.5);
    item(files, "holdable/teleporter", "teleporter", gyroscope(TealGlow));
    item(files, "holdable/porter", "portal", gyroscope(VioletGlow));
    item(files, "holdable/medkit", "medkit", medkit + block(Leather, 7.0, 1.6, 1.6).at(0.0, 0.0, 7.0));
    model(files, "powerups/holdable/medkit_sphere", ball("models/bubble", 13.0));
    item(files, "holdable/invulnerability", "invulnerability", coin(Gold, Violet, emblems::shield(Steel)));
    item(files, "kamikazi", "kamikaze", emblems::skull(Gold).scaled(0.5));
    item(files, "orb/r_orb", "iconh_rorb", emblems::skull(Red));
    item(files, "orb/b_orb", "iconh_borb", emblems::skull(Blue));

    let runes = [
        ("scout", "scout", Green, emblems::wings(Steel)),
        ("guard", "guard", Teal, emblems::shield(Steel)),
        ("doubler", "doubler", Red, emblems::swords(Steel)),
        ("ammo", "ammo_regen", Orange, emblems::chevrons(Steel, 3)),
    ];
    for (name, picture, field, emblem) in runes {
        let rune = coin(Gold, field, emblem);
        model(
            files,
            &format!("powerups/{name}_player"),
            rune.clone().scaled(0.45).yaw(90.0).at(-7.5, 0.0, 9.0),
        );
        item(files, name, picture, rune);
    }
}

/// Adds the flags and the points that teams fight over.
pub(super) fn add_objectives(files: &mut Files) {
    for (letter, name, cloth) in [("r", "red", RedCloth), ("b", "blu", BlueCloth), ("n", "neutral", Ivory)] {
        model(files, &format!("flags/{letter}_flag"), standard(cloth));
        // At home, taken, and lying in the field.
        let alarm =
            block(YellowGlow, 2.6, 1.0, 8.0).at(7.0, -3.0, -3.0) + ball(YellowGlow, 1.6).at(7.0, -3.0, -9.4);
        let flag = emblems::banner(cloth);
        for (state, mesh) in (1..).zip([flag.clone(), flag.clone() + alarm, flag.pitch(55.0)]) {
            icon(files, &format!("icons/iconf_{name}{state}"), &mesh);
        }
    }
    for (team, field, ink) in [("red", Red, Ivory), ("blue", Blue, Ivory), ("white", Ivory, Iron)] {
        for point in ["a", "b"] {
            let sign = coin(Gold, field, emblems::letter(ink, point == "a"));
            icon(files, &format!("icons/icon{point}_{team}"), &sign);
            model(files, &format!("dpoints/{point}_{team}"), sign.scaled(1.5).at(0.0, 0.0, 14.0));
        }
    }
}

/// A legion's standard: a cloth that hangs from a crossbar, under a pair of wings.
fn standard(cloth: Paint) -> Mesh {
    let drape = |paint, top: f32, bottom: f32| {
        let fold = |x: f32, z: f32, side: f32| Vec3::new(x, sin(x * 0.55) * (40.0 - z) * 0.045 + side, z);
        let pleat =
            |x: f32| vec![fold(x, top, -0.9), fold(x, top, 0.9), fold(x, bottom, 0.9), fold(x, bottom, -0.9)];
        let ends = [-12.0, 12.0].map(|x| vec![fold(x, top.midpoint(bottom), 0.0); 4]);
        let pleats: Vec<_> = (-8..=8i8).map(|step| pleat(f32::from(step) * 1.5)).collect();
        loft(paint, &[&ends[..1], &pleats, &ends[1..]].concat())
    };
    group([
        rod(Wood, -15.0, 46.0, 0.8).upright(),
        (rod(Gold, 0.0, 13.5, 0.7) + ball(Gold, 1.3).at(13.5, 0.0, 0.0)).twinned().at(0.0, 0.0, 40.5),
        drape(cloth, 40.0, 14.0) + drape(Gold, 14.0, 11.5),
        (emblems::wreath(Gold) + emblems::star(Gold, 5).scaled(0.8))
            .stretched(0.55, 1.0, 0.55)
            .at(0.0, 1.6, 28.0)
            .paired(),
        emblems::wings(Gold).scaled(0.7).at(0.0, 0.0, 48.0),
    ])
}
