//! The looks of OpenArena's weapons.

use glam::Vec3;
use harena_shared::{LIGHTNING_RANGE, Weapon};

use super::{Blast, Body, Discharge, Impact, Missile, Trail, WeaponLook};
use crate::assets::shaders;
use crate::effects::Glow;

const YELLOW: Vec3 = Vec3::new(1.0, 1.0, 0.0);
const ORANGE: Vec3 = Vec3::new(1.0, 0.75, 0.0);
const PALE_BLUE: Vec3 = Vec3::new(0.6, 0.6, 1.0);

const CARTRIDGE: &str = "models/weapons2/shells/m_shell.md3";
const ROCKET_FLIGHT: &str = "sound/weapons/rocket/rockfly.wav";

const PELLET: Impact = Impact {
    blast: Blast::Splash { model: "models/weaphits/bullet.md3", shader: "bulletExplosion" },
    ..Impact::NONE
};

const BULLET: Impact = Impact {
    sounds: &[
        "sound/weapons/machinegun/ric1.wav",
        "sound/weapons/machinegun/ric2.wav",
        "sound/weapons/machinegun/ric3.wav",
    ],
    ..PELLET
};

const EXPLOSION: Impact = Impact {
    sounds: &["sound/weapons/rocket/rocklx1a.wav"],
    blast: Blast::Fireball("grenadeExplosion"),
    glow: Some(Glow { radius: 300.0, color: YELLOW }),
    on_flesh: true,
    ..Impact::NONE
};

const fn energy_ring(shader: &'static str) -> Impact {
    let blast = Blast::Splash { model: "models/weaphits/ring02.md3", shader };
    Impact { sounds: &["sound/weapons/plasma/plasmx1a.wav"], blast, ..Impact::NONE }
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
        casings: Some((CARTRIDGE, 1)),
        impact: BULLET,
        ..WeaponLook::PLAIN
    }),
    (Weapon::SHOTGUN, WeaponLook {
        flash_color: YELLOW,
        fire_sounds: &["sound/weapons/shotgun/sshotf1b.wav"],
        casings: Some(("models/weapons2/shells/s_shell.md3", 2)),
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
            ..Impact::NONE
        },
        ..WeaponLook::PLAIN
    }),
    (Weapon::RAILGUN, WeaponLook {
        flash_color: Vec3::new(1.0, 0.5, 0.0),
        fire_sounds: &["sound/weapons/railgun/railgf1a.wav"],
        idle_sound: Some("sound/weapons/railgun/rg_hum.wav"),
        owner_colored: true,
        impact: energy_ring("railExplosion"),
        ..WeaponLook::PLAIN
    }),
    (Weapon::PLASMAGUN, WeaponLook {
        flash_color: PALE_BLUE,
        fire_sounds: &["sound/weapons/plasma/hyprbf1a.wav"],
        missile: Some(Missile {
            sound: Some("sound/weapons/plasma/lasfly.wav"),
            ..flying(Body::Sprite("sprites/plasma1"))
        }),
        impact: energy_ring("plasmaExplosion"),
        ..WeaponLook::PLAIN
    }),
    (Weapon::BFG, WeaponLook {
        flash_color: Vec3::new(1.0, 0.7, 1.0),
        fire_sounds: &["sound/weapons/bfg/bfg_fire.wav"],
        idle_sound: Some("sound/weapons/bfg/bfg_hum.wav"),
        missile: Some(Missile { sound: Some(ROCKET_FLIGHT), ..flying(Body::Model("models/weaphits/bfg.md3")) }),
        impact: Impact { blast: Blast::Fireball("bfgExplosion"), glow: None, ..EXPLOSION },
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
        impact: Impact { sounds: &["sound/weapons/grapple/graphit.wav"], ..Impact::NONE },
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
        impact: Impact { sounds: &["sound/weapons/nailgun/wnalimpm.wav"], ..PELLET },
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
        casings: Some((CARTRIDGE, 1)),
        impact: BULLET,
        ..WeaponLook::PLAIN
    }),
];
