//! The looks of OpenArena's weapons.

use glam::Vec3;
use harena_sdk::graphics::Color;
use harena_shared::{LIGHTNING_RANGE, Weapon};

use super::{Blast, Body, Casing, Discharge, Ejecta, Hitscan, Impact, Missile, Trail, WeaponLook};
use crate::assets::shaders;
use crate::effects::{Glow, Ink, Mark};

const YELLOW: Vec3 = Vec3::new(1.0, 1.0, 0.0);
const ORANGE: Vec3 = Vec3::new(1.0, 0.75, 0.0);
const PALE_BLUE: Vec3 = Vec3::new(0.6, 0.6, 1.0);

const ROCKET_FLIGHT: &str = "sound/weapons/rocket/rockfly.wav";

const CARTRIDGE: Ejecta = Ejecta::Casing(Casing {
    model: "models/weapons2/shells/m_shell.md3",
    offset: Vec3::new(8.0, -4.0, 24.0),
    velocity: Vec3::new(0.0, -50.0, 100.0),
    spread: Vec3::new(0.0, 40.0, 50.0),
    bounce: 0.4,
    durability: 1.0,
    sounds: &["sound/le/bullet1.wav", "sound/le/bullet2.wav", "sound/le/bullet3.wav"],
});

const fn shell(leftwards: f32) -> Ejecta {
    Ejecta::Casing(Casing {
        model: "models/weapons2/shells/s_shell.md3",
        offset: Vec3::new(8.0, 0.0, 24.0),
        velocity: Vec3::new(60.0, leftwards, 100.0),
        spread: Vec3::new(60.0, 10.0, 50.0),
        bounce: 0.3,
        durability: 3.0,
        sounds: &["sound/le/shell1.wav", "sound/le/shell2.wav", "sound/le/shell3.wav"],
    })
}

const fn soot(shader: &'static str, radius: f32) -> Option<Mark> {
    Some(Mark { shader, radius, ink: Ink::Soot })
}

const BULLET_HOLE: &str = "gfx/damage/bullet_mrk";
const SCORCH: &str = "gfx/damage/burn_med_mrk";

const PUNCTURE: Impact = Impact { mark: soot("gfx/damage/hole_lg_mrk", 12.0), ..Impact::NONE };

const PELLET: Impact = Impact {
    mark: soot(BULLET_HOLE, 4.0),
    blast: Blast::Splash { model: "models/weaphits/bullet.md3", shader: "bulletExplosion" },
    ..Impact::NONE
};

const BULLET: Impact = Impact {
    sounds: &[
        "sound/weapons/machinegun/ric1.wav",
        "sound/weapons/machinegun/ric2.wav",
        "sound/weapons/machinegun/ric3.wav",
    ],
    mark: soot(BULLET_HOLE, 8.0),
    ..PELLET
};

const EXPLOSION: Impact = Impact {
    sounds: &["sound/weapons/rocket/rocklx1a.wav"],
    blast: Blast::Fireball("grenadeExplosion"),
    glow: Some(Glow { radius: 300.0, color: YELLOW }),
    mark: soot(SCORCH, 64.0),
    on_flesh: true,
    ..Impact::NONE
};

const fn energy_ring(shader: &'static str, radius: f32) -> Impact {
    let blast = Blast::Splash { model: "models/weaphits/ring02.md3", shader };
    let mark = Some(Mark { shader: "gfx/damage/plasma_mrk", radius, ink: Ink::Hot });
    Impact { sounds: &["sound/weapons/plasma/plasmx1a.wav"], blast, mark, ..Impact::NONE }
}

const fn flying(body: Body) -> Missile {
    Missile { body, trail: Trail::None, glow: None, sound: None }
}

const fn lobbed(model: &'static str) -> Option<Missile> {
    Some(Missile {
        trail: Trail::Smoke { shader: shaders::SMOKE, radius: 32.0, life: 700 },
        ..flying(Body::Model(model))
    })
}

#[rustfmt::skip]
pub(crate) const STOCK: &[(Weapon, WeaponLook)] = &[
    (Weapon::GAUNTLET, WeaponLook {
        flash_color: PALE_BLUE,
        fire_sounds: &["sound/weapons/melee/fstatck.wav"],
        firing_sound: Some("sound/weapons/melee/fstrun.wav"),
        discharge: Discharge::Steady,
        ..WeaponLook::PLAIN
    }),
    (Weapon::MACHINEGUN, WeaponLook {
        flash_color: YELLOW,
        fire_sounds: &[
            "sound/weapons/machinegun/machgf1b.wav", "sound/weapons/machinegun/machgf2b.wav",
            "sound/weapons/machinegun/machgf3b.wav", "sound/weapons/machinegun/machgf4b.wav",
        ],
        ejecta: &[CARTRIDGE],
        hitscan: Some(Hitscan::Bullet { spread: 200.0 }),
        impact: BULLET,
        ..WeaponLook::PLAIN
    }),
    (Weapon::SHOTGUN, WeaponLook {
        flash_color: YELLOW,
        fire_sounds: &["sound/weapons/shotgun/sshotf1b.wav"],
        ejecta: &[shell(40.0), shell(-40.0)],
        hitscan: Some(Hitscan::Pellets),
        impact: PELLET,
        ..WeaponLook::PLAIN
    }),
    (Weapon::GRENADE_LAUNCHER, WeaponLook {
        flash_color: ORANGE,
        fire_sounds: &["sound/weapons/grenade/grenlf1a.wav"],
        missile: lobbed("models/ammo/grenade1.md3"),
        impact: EXPLOSION,
        ..WeaponLook::PLAIN
    }),
    (Weapon::ROCKET_LAUNCHER, WeaponLook {
        flash_color: ORANGE,
        fire_sounds: &["sound/weapons/rocket/rocklf1a.wav"],
        missile: Some(Missile {
            body: Body::Model("models/ammo/rocket/rocket.md3"),
            trail: Trail::Smoke { shader: shaders::SMOKE, radius: 64.0, life: 2000 },
            glow: Some(Glow { radius: 200.0, color: ORANGE }),
            sound: Some(ROCKET_FLIGHT),
        }),
        impact: Impact {
            blast: Blast::Fireball("rocketExplosion"),
            life: 1000,
            afterglow: true,
            glow: Some(Glow { radius: 300.0, color: ORANGE }),
            ..EXPLOSION
        },
        ..WeaponLook::PLAIN
    }),
    (Weapon::LIGHTNING, WeaponLook {
        flash_color: PALE_BLUE,
        fire_sounds: &["sound/weapons/lightning/lg_fire.wav"],
        idle_sound: Some("sound/weapons/melee/fsthum.wav"),
        firing_sound: Some("sound/weapons/lightning/lg_hum.wav"),
        discharge: Discharge::Beam { shader: "lightningBoltNew", range: LIGHTNING_RANGE },
        impact: Impact {
            sounds: &[
                "sound/weapons/lightning/lg_hit.wav", "sound/weapons/lightning/lg_hit2.wav",
                "sound/weapons/lightning/lg_hit3.wav",
            ],
            ..PUNCTURE
        },
        ..WeaponLook::PLAIN
    }),
    (Weapon::RAILGUN, WeaponLook {
        flash_color: Vec3::new(1.0, 0.5, 0.0),
        fire_sounds: &["sound/weapons/railgun/railgf1a.wav"],
        idle_sound: Some("sound/weapons/railgun/rg_hum.wav"),
        recharge_color: Some(Color::rgb(255, 0, 255)),
        owner_colored: true,
        hitscan: Some(Hitscan::Slug),
        impact: energy_ring("railExplosion", 24.0),
        ..WeaponLook::PLAIN
    }),
    (Weapon::PLASMAGUN, WeaponLook {
        flash_color: PALE_BLUE,
        fire_sounds: &["sound/weapons/plasma/hyprbf1a.wav"],
        missile: Some(Missile {
            trail: Trail::Sparks("railDisc"),
            sound: Some("sound/weapons/plasma/lasfly.wav"),
            ..flying(Body::Sprite("sprites/plasma1"))
        }),
        impact: energy_ring("plasmaExplosion", 16.0),
        ..WeaponLook::PLAIN
    }),
    (Weapon::BFG, WeaponLook {
        flash_color: Vec3::new(1.0, 0.7, 1.0),
        fire_sounds: &["sound/weapons/bfg/bfg_fire.wav"],
        idle_sound: Some("sound/weapons/bfg/bfg_hum.wav"),
        missile: Some(Missile { sound: Some(ROCKET_FLIGHT), ..flying(Body::Model("models/weaphits/bfg.md3")) }),
        impact: Impact {
            blast: Blast::Fireball("bfgExplosion"),
            glow: None,
            mark: soot(SCORCH, 32.0),
            on_flesh: false,
            ..EXPLOSION
        },
        ..WeaponLook::PLAIN
    }),
    (Weapon::GRAPPLING_HOOK, WeaponLook {
        flash_color: PALE_BLUE,
        fire_sounds: &["sound/weapons/grapple/grapfire.wav"],
        discharge: Discharge::Steady,
        missile: Some(Missile {
            trail: Trail::Rope("grappleRope"),
            sound: Some("sound/weapons/grapple/grappull.wav"),
            ..flying(Body::Model("models/ammo/hook/hook.md3"))
        }),
        impact: Impact { sounds: &["sound/weapons/grapple/graphit.wav"], ..PUNCTURE },
        tool: true,
        ..WeaponLook::PLAIN
    }),
    (Weapon::NAILGUN, WeaponLook {
        flash_color: ORANGE,
        fire_sounds: &["sound/weapons/nailgun/wnalfire.wav"],
        missile: Some(Missile {
            trail: Trail::Smoke { shader: "nailtrail", radius: 16.0, life: 250 },
            ..flying(Body::Model("models/weaphits/nail.md3"))
        }),
        ejecta: &[Ejecta::Smoke(Vec3::new(0.0, -12.0, 24.0))],
        impact: Impact {
            sounds: &["sound/weapons/nailgun/wnalimpm.wav"],
            flesh_sounds: &["sound/weapons/nailgun/wnalimpl.wav"],
            on_flesh: true,
            ..PUNCTURE
        },
        ..WeaponLook::PLAIN
    }),
    (Weapon::PROX_LAUNCHER, WeaponLook {
        flash_color: ORANGE,
        fire_sounds: &["sound/weapons/proxmine/wstbfire.wav"],
        missile: lobbed("models/weaphits/proxmine.md3"),
        impact: Impact { sounds: &["sound/weapons/proxmine/wstbexpl.wav"], ..EXPLOSION },
        ..WeaponLook::PLAIN
    }),
    (Weapon::CHAINGUN, WeaponLook {
        flash_color: YELLOW,
        fire_sounds: &[
            "sound/weapons/vulcan/vulcanf1b.wav", "sound/weapons/vulcan/vulcanf2b.wav",
            "sound/weapons/vulcan/vulcanf3b.wav", "sound/weapons/vulcan/vulcanf4b.wav",
        ],
        firing_sound: Some("sound/weapons/vulcan/wvulfire.wav"),
        release_sound: Some("sound/weapons/vulcan/wvulwind.wav"),
        ejecta: &[CARTRIDGE],
        hitscan: Some(Hitscan::Bullet { spread: 600.0 }),
        impact: BULLET,
        ..WeaponLook::PLAIN
    }),
];
