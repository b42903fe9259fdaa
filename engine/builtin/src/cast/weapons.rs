//! The weapons. Each has its grip at the origin, and fires along x.

use glam::{Affine3, Vec3, vec3};

use super::mesh::{Mesh, Model, ball, block, card, group, lathe, pipe, place, ring, rod, slab};
use super::palette::Paint::{self, *};
use super::palette::Palette;
use crate::Files;

/// How far above the grip every barrel is.
const BORE: f32 = 3.6;

pub(super) struct Weapon {
    /// Its model's path below `models/`, without `.md3`.
    path: &'static str,
    /// What the names of its icons end in.
    pub icon: &'static str,
    /// What the name of its box of ammunition starts with, if it has one.
    pub ammo: Option<&'static str>,
    /// The paint and the light by which it and its ammunition are known.
    pub livery: [Paint; 2],
    /// The shader of its muzzle flash.
    flash: &'static str,
    build: fn() -> Gun,
}

struct Gun {
    body: Mesh,
    /// The part that spins about the bore.
    barrel: Option<Mesh>,
    /// The x at which a shot leaves.
    muzzle: f32,
}

#[rustfmt::skip]
pub(super) const WEAPONS: [Weapon; 13] = {
    const fn row(
        path: &'static str, icon: &'static str, ammo: Option<&'static str>,
        livery: [Paint; 2], flash: &'static str, build: fn() -> Gun,
    ) -> Weapon {
        Weapon { path, icon, ammo, livery, flash, build }
    }
    [
        row("weapons2/gauntlet/gauntlet", "gauntlet", None, [Steel, BlueGlow], "flash/blue", gauntlet),
        row("weapons2/machinegun/machinegun", "machinegun", Some("machinegun"),
            [Yellow, YellowGlow], "flash/fire", machine_gun),
        row("weapons2/shotgun/shotgun", "shotgun", Some("shotgun"),
            [Orange, OrangeGlow], "flash/fire", shotgun),
        row("weapons2/grenadel/grenadel", "grenade", Some("grenade"),
            [Green, GreenGlow], "flash/fire", grenade_launcher),
        row("weapons2/rocketl/rocketl", "rocket", Some("rocket"),
            [Red, RedGlow], "flash/fire", rocket_launcher),
        row("weapons2/lightning/lightning", "lightning", Some("lightning"),
            [Ivory, WhiteGlow], "flash/blue", lightning_gun),
        row("weapons2/railgun/railgun", "railgun", Some("railgun"), [Teal, TealGlow], "flash/owner", railgun),
        row("weapons2/plasma/plasma", "plasma", Some("plasma"),
            [Violet, VioletGlow], "flash/violet", plasma_gun),
        row("weapons2/bfg/bfg", "bfg", Some("bfg"), [Blue, BlueGlow], "flash/blue", bfg),
        row("weapons2/grapple/grapple", "grapple", None, [Bronze, OrangeGlow], "flash/blue", grapple),
        row("weapons/nailgun/nailgun", "nailgun", Some("nailgun"), [Steel, TealGlow], "flash/fire", nailgun),
        row("weapons/proxmine/proxmine", "proxlauncher", Some("proxmine"),
            [Pink, PinkGlow], "flash/fire", mine_launcher),
        row("weapons/vulcan/vulcan", "chaingun", Some("chaingun"), [Gold, OrangeGlow], "flash/fire", chaingun),
    ]
};

pub(super) fn add(files: &mut Files) {
    for weapon in &WEAPONS {
        let Gun { body, barrel, muzzle } = (weapon.build)();
        let on_bore = |x| Affine3::from_translation(vec3(x, 0.0, BORE));
        let whole = body.clone() + barrel.clone().unwrap_or_default().placed(on_bore(0.0));
        let icon = whole.stretched(1.0, 1.4, 1.4).pitch(-30.0).portrait(
            128,
            &Palette::PLAIN,
            weapon.livery[1].color(),
        );
        files.add(format!("icons/iconw_{}.tga", weapon.icon), icon.to_tga());

        let tags = vec![("tag_barrel", on_bore(0.0)), ("tag_flash", on_bore(muzzle))];
        let flash = card(weapon.flash, 15.0, 5.0).spokes(3, Mesh::roll)
            + card(weapon.flash, 5.0, 2.5).pitch(-62.0).spokes(5, Mesh::roll);
        let mut add =
            |part, model: Model| files.add(format!("models/{}{part}.md3", weapon.path), model.to_md3());
        add("", Model::animated([(body, tags)]));
        add("_flash", flash.into());
        barrel.into_iter().for_each(|barrel| add("_barrel", barrel.into()));
    }
    files.add("models/weapons2/shotgun/shotgun_hand.md3", hands(-1.0, vec3(-3.0, 5.0, 0.0)).to_md3());
    files.add("models/weapons2/gauntlet/gauntlet_hand.md3", hands(4.0, vec3(-14.0, 16.0, 0.0)).to_md3());
}

/// Where a weapon is held before the eye: at rest, in six frames of firing, and in nine of being changed.
fn hands(kick: f32, tilt: Vec3) -> Model {
    let firing = [0.0, 1.0, 0.8, 0.45, 0.2, 0.05, 0.0].map(|strength| (strength, 0.0));
    let changing = [0.25, 0.6, 1.0, 1.0, 0.75, 0.4, 0.15, 0.0, 0.0].map(|lowered| (0.0, lowered));
    Model::animated(firing[..6].iter().chain(&changing).map(|&(strength, lowered)| {
        let origin = vec3(15.5, -9.0, -13.0 - 7.0 * lowered) + Vec3::X * kick * strength;
        let angles = tilt + Vec3::X * (35.0 * lowered - 1.5 * strength);
        (Mesh::default(), vec![("tag_weapon", place(origin, angles))])
    }))
}

/// A weapon whose `parts` lie about the bore, over a grip and a trigger.
fn gun(muzzle: f32, parts: impl IntoIterator<Item = Mesh>) -> Gun {
    let grip = group([
        slab(Leather, 1.7, &[(-2.2, -2.8), (0.2, -2.8), (1.3, 2.2), (-1.1, 2.2)]),
        block(Bronze, 3.0, 2.0, 0.8).at(-1.0, 0.0, -3.0),
        pipe(Bronze, 0.25, &[[0.7, 0.0, -0.6], [2.6, 0.0, -0.4], [3.4, 0.0, 0.6], [3.5, 0.0, 2.0]]),
    ]);
    Gun { body: grip + group(parts).at(0.0, 0.0, BORE), barrel: None, muzzle }
}

/// A tube along x that is seen to be hollow.
fn tube(paint: Paint, from: f32, to: f32, radius: f32) -> Mesh {
    let bore = radius * 0.7;
    lathe(paint, 12, &[(from, radius), (to, radius), (to, bore), (to - 0.4, bore)])
        + rod(Black, to - 0.5, to - 0.3, bore)
}

/// A raised hoop at `x`.
fn band(paint: Paint, x: f32, radius: f32) -> Mesh {
    ring(paint, radius, 0.2 + radius * 0.08).at(x, 0.0, 0.0)
}

/// A stud on either side.
fn studs(paint: Paint, x: f32, y: f32, z: f32, radius: f32) -> Mesh {
    lathe(paint, 10, &[(0.0, radius), (radius * 0.4, radius * 0.7), (radius * 0.5, 0.0)])
        .yaw(90.0)
        .at(x, y, z)
        .paired()
}

fn stock(paint: Paint) -> Mesh {
    slab(paint, 1.9, &[(-8.0, -2.8), (-2.0, -1.2), (-2.0, 1.0), (-8.0, 0.4)])
        + block(Bronze, 0.7, 2.2, 3.7).at(-8.1, 0.0, -1.2)
}

fn gauntlet() -> Gun {
    let blade = slab(Steel, 0.5, &[(8.0, 1.2), (15.0, 0.8), (20.0, 0.3), (14.0, 2.9), (8.0, 3.0)]);
    let drill = lathe(Steel, 6, &[(8.0, 1.6), (14.0, 1.3), (22.0, 0.0)]) + blade.spokes(3, Mesh::roll);
    let cuff = [
        lathe(
            Bronze,
            14,
            &[(-5.0, 0.0), (-5.0, 2.6), (1.0, 2.9), (5.0, 3.4), (7.0, 3.2), (8.0, 2.2), (8.0, 0.0)],
        ),
        band(Gold, -4.5, 2.7),
        band(Iron, -1.0, 2.8).row(2, 1.6),
        band(BlueGlow, 4.4, 3.3),
        band(Gold, 6.6, 3.3),
        lathe(Steel, 6, &[(0.0, 0.7), (1.8, 0.0)]).pitch(-60.0).at(2.4, 0.0, 2.8).spokes(6, Mesh::roll),
    ];
    Gun { barrel: Some(drill), ..gun(14.0, cuff) }
}

fn machine_gun() -> Gun {
    let barrels = tube(Steel, 8.0, 21.0, 0.55).at(0.0, 0.0, 0.85).spokes(3, Mesh::roll);
    let parts = [
        slab(Iron, 2.8, &[(-3.0, -1.7), (8.0, -1.7), (8.0, 1.5), (-1.5, 1.5), (-3.0, 0.6)]),
        block(Bronze, 7.5, 3.3, 1.9).at(3.4, 0.0, -0.2),
        block(YellowGlow, 0.9, 3.45, 0.6).at(3.0, 0.0, 0.0).row(3, 1.4),
        block(Steel, 0.6, 1.3, 0.5).at(0.0, 0.0, 1.7).row(6, 1.1),
        lathe(Bronze, 14, &[(7.5, 0.0), (7.5, 2.1), (11.0, 2.1), (12.2, 1.5), (12.2, 0.0)]),
        band(Yellow, 9.2, 2.1),
        slab(Gold, 0.4, &[(9.8, 2.0), (11.2, 2.0), (11.0, 3.3)]),
        (rod(Iron, -1.3, 1.3, 2.6) + rod(Yellow, -1.5, 1.5, 1.7) + rod(Gold, -1.8, 1.8, 0.6))
            .yaw(90.0)
            .at(6.6, 0.0, -3.6),
        stock(Wood),
    ];
    Gun {
        barrel: Some(barrels + rod(Bronze, 15.0, 15.8, 1.6) + rod(Gold, 19.2, 20.0, 1.6)),
        ..gun(21.0, parts)
    }
}

fn shotgun() -> Gun {
    let barrel = tube(Steel, 5.0, 20.0, 0.95)
        + lathe(Gold, 12, &[(18.0, 1.0), (21.0, 1.35), (21.0, 1.0), (19.9, 0.7)]);
    gun(
        21.0,
        [
            slab(Iron, 3.6, &[(-2.6, -1.7), (6.0, -1.7), (6.0, 1.5), (0.0, 1.5), (-2.6, 0.4)]),
            barrel.at(0.0, 1.05, 0.3).paired(),
            block(Iron, 13.0, 0.7, 0.7).at(12.0, 0.0, 1.1),
            ball(OrangeGlow, 0.35).at(18.0, 0.0, 1.7),
            slab(Wood, 3.6, &[(6.0, -2.2), (13.0, -1.8), (15.0, -0.2), (6.0, -0.2)]),
            block(Gold, 0.9, 4.5, 3.2).at(11.0, 0.0, -0.2),
            (rod(Orange, -1.0, 1.0, 0.5) + rod(Gold, 1.0, 1.4, 0.55))
                .upright()
                .at(1.4, 2.1, -0.2)
                .row(3, 1.3)
                .paired(),
            slab(Steel, 0.5, &[(-1.0, 0.8), (0.4, 1.2), (-0.8, 2.7), (-1.7, 2.7)]).at(0.0, 0.9, 0.0).paired(),
            stock(Wood),
        ],
    )
}

fn grenade_launcher() -> Gun {
    let chamber =
        rod(Green, 2.0, 8.0, 1.25) + rod(Gold, 1.3, 2.0, 1.0) + ball(GreenGlow, 0.45).at(1.3, 0.0, 0.0);
    gun(
        18.0,
        [
            block(Iron, 6.0, 2.6, 3.2).at(-0.5, 0.0, -0.2),
            (chamber.at(0.0, 0.0, 2.2).spokes(6, Mesh::roll)
                + rod(Iron, 1.8, 8.6, 2.4)
                + band(Bronze, 5.0, 3.3))
            .at(1.0, 0.0, -1.2),
            lathe(Bronze, 14, &[(9.0, 0.0), (9.0, 2.2), (11.0, 2.2), (11.6, 1.8)]),
            tube(Iron, 11.0, 16.0, 1.8),
            tube(Bronze, 15.5, 18.0, 2.2) + band(Gold, 15.5, 2.0),
            band(GreenGlow, 13.4, 1.8),
            pipe(Steel, 0.25, &[[10.2, 0.9, 1.8], [10.2, 0.9, 4.2], [10.2, 0.0, 4.6]]).paired(),
            stock(Leather),
        ],
    )
}

fn rocket_launcher() -> Gun {
    let fin = slab(Gold, 0.5, &[(12.0, 2.2), (18.5, 2.2), (19.5, 4.2), (16.5, 3.8)]);
    gun(
        22.0,
        [
            lathe(Iron, 14, &[(-6.0, 0.0), (-8.0, 2.0), (-8.0, 2.6), (-5.0, 1.9), (18.0, 1.9)]),
            lathe(Red, 14, &[(-1.5, 1.9), (-0.5, 2.6), (9.0, 2.6), (10.0, 1.9)]),
            band(Gold, 0.6, 2.6).row(2, 7.2),
            band(Steel, 11.5, 1.9).row(3, 1.4),
            lathe(
                Bronze,
                14,
                &[(15.5, 1.9), (17.0, 2.6), (20.0, 2.7), (22.0, 3.3), (22.0, 2.7), (19.0, 1.8)],
            ),
            rod(Black, 18.8, 19.2, 2.0) + ball(Red, 1.3).at(19.2, 0.0, 0.0),
            fin.roll(60.0).spokes(3, Mesh::roll),
            block(Iron, 4.6, 1.4, 1.0).at(4.2, 0.0, 2.8) + block(RedGlow, 3.0, 0.6, 0.5).at(4.2, 0.0, 3.25),
            studs(Gold, 4.2, 2.5, 0.0, 1.2),
            block(Leather, 1.8, 1.6, 4.0).at(8.0, 0.0, -3.8),
        ],
    )
}

fn lightning_gun() -> Gun {
    let prong = pipe(Steel, 0.35, &[[13.0, 0.0, 1.2], [15.5, 0.0, 3.0], [19.0, 0.0, 2.6], [21.5, 0.0, 1.0]]);
    gun(
        21.0,
        [
            lathe(Ivory, 14, &[(-5.0, 0.0), (-4.5, 1.5), (-2.0, 2.4), (3.5, 2.4), (5.0, 1.6), (5.0, 0.0)]),
            band(Gold, -2.0, 2.4).row(2, 5.2),
            rod(BlueGlow, 5.0, 14.0, 1.1),
            group((0..5u8).map(f32::from).map(|step| band(Bronze, 6.0 + step * 1.6, 2.3 - step * 0.17))),
            lathe(Gold, 12, &[(13.0, 0.0), (13.0, 1.7), (14.4, 1.4), (15.0, 0.4), (18.0, 0.3)]),
            ball(WhiteGlow, 1.0).at(18.4, 0.0, 0.0),
            prong.spokes(3, Mesh::roll),
            (rod(WhiteGlow, -0.8, 2.2, 0.55) + rod(Iron, -1.6, -0.8, 0.75).row(2, 3.8))
                .at(0.0, 1.5, 2.3)
                .paired(),
            pipe(Black, 0.3, &[[3.0, 1.5, 2.3], [5.5, 2.6, 1.5], [9.0, 3.0, -0.6], [13.2, 1.2, -0.6]])
                .paired(),
        ],
    )
}

fn railgun() -> Gun {
    let rail = slab(Steel, 0.6, &[(6.0, -1.0), (23.0, -0.8), (27.0, 0.0), (23.0, 0.8), (6.0, 1.0)]);
    let scope = lathe(Iron, 12, &[(0.0, 1.0), (1.5, 0.65), (5.5, 0.65), (7.0, 1.05), (7.0, 0.0)])
        + rod(TealGlow, 0.1, 0.3, 0.85);
    gun(
        26.0,
        [
            slab(Teal, 3.0, &[(-3.0, -1.7), (7.0, -1.9), (9.5, 0.0), (7.0, 1.5), (-1.5, 1.5), (-3.0, 0.4)]),
            rail.at(0.0, 1.15, 0.0).paired(),
            rod("models/charge", 8.0, 24.0, 0.55),
            band(Gold, 11.0, 1.8).row(4, 2.8),
            (scope + band(Gold, 0.2, 1.0) + block(Bronze, 2.4, 0.8, 1.4).at(3.5, 0.0, -0.9))
                .at(0.5, 0.0, 2.9),
            studs(Gold, 4.5, 1.5, -0.2, 1.2) + studs(TealGlow, 4.5, 1.9, -0.2, 0.6),
            block(Iron, 3.4, 3.2, 0.5).at(0.4, 0.0, -0.2),
            stock(Black),
        ],
    )
}

fn plasma_gun() -> Gun {
    let rib = pipe(
        Gold,
        0.3,
        &[[3.6, 0.0, 2.2], [5.4, 0.0, 3.0], [7.2, 0.0, 3.2], [9.0, 0.0, 2.9], [10.8, 0.0, 2.0]],
    );
    gun(
        18.0,
        [
            lathe(Violet, 14, &[(-4.5, 0.0), (-4.2, 1.4), (-2.0, 2.1), (3.0, 2.5), (4.2, 2.2), (4.2, 0.0)]),
            ball("models/plasma", 2.7).stretched(1.4, 1.0, 1.0).at(7.2, 0.0, 0.0)
                + ball(VioletGlow, 2.4).stretched(1.4, 1.0, 1.0).at(7.2, 0.0, 0.0),
            rib.roll(30.0).spokes(6, Mesh::roll),
            band(Iron, 3.4, 2.5) + band(Iron, 10.8, 2.1),
            lathe(Violet, 14, &[(10.4, 0.0), (10.4, 2.1), (13.0, 1.9), (15.0, 1.1)]),
            lathe(Steel, 12, &[(14.5, 1.1), (18.0, 1.7), (18.0, 1.2), (16.5, 0.7)])
                + ball(VioletGlow, 0.85).at(16.6, 0.0, 0.0),
            slab(Steel, 0.4, &[(-3.0, 1.4), (2.4, 2.2), (1.6, 3.1), (-3.8, 3.0)]).roll(40.0).paired(),
        ],
    )
}

fn bfg() -> Gun {
    let jaw = slab(Gold, 2.0, &[(9.0, 2.4), (16.0, 2.2), (21.0, 1.6), (17.0, 4.0), (10.0, 4.4)]);
    gun(
        20.0,
        [
            lathe(Blue, 8, &[(-5.0, 0.0), (-5.0, 2.0), (-2.0, 3.3), (9.0, 3.6), (12.0, 2.6), (12.0, 0.0)]),
            band(Iron, 0.0, 3.3).row(3, 3.6),
            band(BlueGlow, 1.8, 3.2).row(2, 3.6),
            jaw.roll(45.0).spokes(4, Mesh::roll),
            ball(BlueGlow, 2.0).at(14.0, 0.0, 0.0),
            (rod(Steel, -1.0, 8.0, 1.0) + rod(Gold, -1.6, -1.0, 1.2).row(2, 9.6)).at(0.0, 3.6, -1.6).paired(),
        ],
    )
}

/// The hook itself, which also flies.
pub(super) fn hook() -> Mesh {
    let fluke = slab(Steel, 0.5, &[(5.0, 0.0), (3.0, 2.6), (0.0, 3.2), (2.6, 1.4), (3.0, 0.0)]);
    lathe(Steel, 6, &[(-3.0, 0.0), (-3.0, 0.5), (4.0, 0.6), (7.0, 0.0)]) + fluke.spokes(3, Mesh::roll)
}

fn grapple() -> Gun {
    let reel = rod(Bronze, -1.8, -1.4, 2.6).row(2, 3.2) + band(Ivory, -0.9, 1.9).row(3, 0.9);
    gun(
        14.0,
        [
            block(Wood, 12.0, 2.2, 2.4).at(3.0, 0.0, -0.4),
            reel.yaw(90.0).at(3.0, 0.0, 1.0),
            tube(Bronze, 8.0, 12.0, 1.4) + band(OrangeGlow, 10.0, 1.4),
            hook().at(13.0, 0.0, 0.0),
        ],
    )
}

fn nailgun() -> Gun {
    let nail = lathe(Steel, 6, &[(12.0, 0.45), (17.0, 0.4), (20.0, 0.0)]);
    gun(
        18.0,
        [
            slab(
                Steel,
                3.6,
                &[(-4.0, -1.6), (12.0, -2.4), (13.0, -1.4), (13.0, 1.6), (12.0, 2.4), (-2.5, 1.6)],
            ),
            block(Iron, 0.8, 4.1, 4.4).at(5.0, 0.0, 0.0).row(4, 2.2),
            (nail.clone().at(0.0, 1.0, 1.1) + nail.clone().at(0.0, 1.0, -1.1)).paired()
                + nail.at(1.0, 0.0, 0.0),
            slab(Teal, 1.8, &[(-1.0, 1.4), (3.6, 1.4), (2.6, 3.4), (-1.6, 3.0)]),
            studs(TealGlow, 1.0, 1.8, 0.0, 0.9),
            stock(Black),
        ],
    )
}

/// A mine, which lies flat on what is behind it.
pub(super) fn mine(light: Paint) -> Mesh {
    lathe(Iron, 12, &[(-0.8, 0.0), (-0.8, 2.6), (0.3, 2.6), (1.0, 1.4), (1.0, 0.0)])
        + ball(light, 1.0).at(0.8, 0.0, 0.0)
        + lathe(Gold, 6, &[(2.4, 0.5), (3.8, 0.0)]).upright().spokes(6, Mesh::roll)
}

fn mine_launcher() -> Gun {
    gun(
        17.0,
        [
            slab(Pink, 3.4, &[(-3.5, -1.6), (9.0, -1.8), (9.0, 1.2), (-2.0, 1.2)]),
            block(Iron, 8.0, 5.6, 2.4).at(12.0, 0.0, 0.0),
            block(Gold, 1.0, 6.2, 3.0).at(16.2, 0.0, 0.0) + block(Black, 1.0, 5.0, 1.6).at(16.3, 0.0, 0.0),
            mine(PinkGlow).scaled(0.8).upright().at(5.0, 0.0, 1.9),
            block(PinkGlow, 0.8, 5.8, 0.8).at(10.0, 0.0, 0.0).row(3, 1.8),
            stock(Leather),
        ],
    )
}

fn chaingun() -> Gun {
    let barrels = tube(Iron, 7.0, 23.0, 0.65).at(0.0, 0.0, 1.7).spokes(6, Mesh::roll);
    let parts = [
        lathe(Bronze, 14, &[(-4.5, 0.0), (-4.5, 1.8), (-3.0, 2.9), (7.0, 2.9), (8.0, 2.4), (8.0, 0.0)]),
        band(Iron, -1.5, 2.9).row(2, 7.0) + band(OrangeGlow, 2.0, 2.85),
        pipe(Steel, 0.4, &[[-1.5, 0.0, 2.8], [-0.6, 0.0, 4.4], [4.6, 0.0, 4.4], [5.5, 0.0, 2.8]]),
        block(Iron, 5.0, 3.6, 4.0).at(5.5, 0.0, -4.2),
    ];
    Gun { barrel: Some(barrels + rod(Gold, 12.0, 13.0, 2.6).row(3, 4.4)), ..gun(23.0, parts) }
}
