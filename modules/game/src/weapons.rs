//! What each weapon does when it fires.

pub mod hitscan;
pub mod hook;
pub mod mine;
pub mod missile;
pub(crate) mod variant;

use glam::Vec3;
use harena_sdk::{ClientId, EntityId, UserCommand};
use harena_shared::angles::{self, Basis};
use harena_shared::prelude::*;
use harena_shared::{Buttons, LIGHTNING_RANGE, MeansOfDeath as Means, MoveFlags, Powerup, Random, Weapon};
use serde::{Deserialize, Serialize};

use self::missile::{Blast, MissileSpec, Payload};
use crate::client::rewind;
use crate::combat::Hit;
use crate::{World, effects};

/// A weapon's attack, and how bots use it.
#[derive(Debug, Clone, Copy)]
pub struct Arm {
    /// What firing it does.
    pub attack: Attack,
    /// How much bots like it, from 0 to 100.
    pub worth: i32,
    /// The nearest and farthest distance at which they do.
    pub range: (f32, f32),
}

/// What firing a weapon does.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Attack {
    /// Hurts what is within arm's reach. The weapon's spec must say `melee`.
    Melee(Harm),
    /// One bullet, which strays by up to this much over 8,192 units.
    Bullet(Harm, f32),
    /// The shotgun's pattern, with this harm for each pellet.
    Pellets(Harm),
    /// A slug that passes through bodies.
    Rail(Harm),
    /// A beam of this length.
    Beam(Harm, f32),
    /// Something that flies.
    Missile(MissileSpec),
    /// The same, with a function that may [steer](missile::steer) each missile before it moves in a frame.
    Guided(MissileSpec, fn(&mut World, EntityId)),
    /// A missile that falls, sticks where it lands, and goes off when somebody comes within its blast.
    Mine(MissileSpec),
    /// A missile that pulls its player to what it hits, for as long as the trigger is held.
    Hook(MissileSpec),
    /// Whatever a mod likes.
    Custom(fn(&mut World, &Shot)),
}

impl Attack {
    /// What it launches, if anything.
    pub fn missile(&self) -> Option<MissileSpec> {
        match *self {
            Self::Missile(spec) | Self::Guided(spec, _) | Self::Mine(spec) | Self::Hook(spec) => Some(spec),
            _ => None,
        }
    }
}

/// An amount of damage, and its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Harm(pub i32, pub Means);

impl Harm {
    fn times(self, factor: f32) -> Self {
        Self((self.0 as f32 * factor) as i32, self.1)
    }
}

/// One pull of a trigger.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shot {
    /// The player's or other entity that fired it, and that it passes through; none for the map's own.
    pub source: Option<EntityId>,
    /// Of what.
    pub weapon: Weapon,
    /// Where it starts.
    pub muzzle: Vec3,
    /// Where it points.
    pub aim: Basis,
    /// What its damage is multiplied by.
    pub power: f32,
}

impl Shot {
    /// A shot of the usual power, for [`discharge`].
    pub fn new(source: EntityId, weapon: Weapon, muzzle: Vec3, direction: Vec3) -> Self {
        let aim = angles::basis(angles::from_vector(direction));
        Self { source: Some(source), weapon, muzzle, aim, power: 1.0 }
    }

    /// The player who fired it, if one did.
    pub fn shooter(&self) -> Option<ClientId> {
        self.source?.client()
    }

    /// The hit that this shot makes with `harm`.
    pub fn hit(&self, harm: Harm) -> Hit {
        let Harm(amount, means) = harm.times(self.power);
        Hit { direction: Some(self.aim.forward), ..Hit::new(amount, means).dealt_by(self.source) }
    }

    /// A direction within `spread` of the aim at 8,192 units, likelier near the middle.
    pub fn stray(&self, spread: f32, random: &mut Random) -> Vec3 {
        let (sin, cos) = (random.unit() * std::f32::consts::TAU).sin_cos();
        let offset = self.aim.right * cos * random.signed() + self.aim.up * sin * random.signed();
        (self.aim.forward * 8192.0 + offset * spread).normalize_or(self.aim.forward)
    }
}

const ROCKET: MissileSpec = MissileSpec {
    speed: (900.0, 900.0),
    lifetime: 15_000,
    harm: Harm(100, Means::ROCKET),
    blast: Some(Blast { harm: Harm(100, Means::ROCKET_SPLASH), radius: 120.0 }),
    lobbed: false,
    count: 1,
    spread: 0.0,
};
const GRENADE: MissileSpec = MissileSpec {
    speed: (700.0, 700.0),
    lifetime: 2500,
    harm: Harm(100, Means::GRENADE),
    blast: Some(Blast { harm: Harm(100, Means::GRENADE_SPLASH), radius: 150.0 }),
    lobbed: true,
    ..ROCKET
};
const PLASMA: MissileSpec = MissileSpec {
    speed: (2000.0, 2000.0),
    lifetime: 10_000,
    harm: Harm(20, Means::PLASMA),
    blast: Some(Blast { harm: Harm(15, Means::PLASMA_SPLASH), radius: 20.0 }),
    ..ROCKET
};
const BFG: MissileSpec = MissileSpec {
    harm: Harm(100, Means::BFG),
    blast: Some(Blast { harm: Harm(100, Means::BFG_SPLASH), radius: 120.0 }),
    ..PLASMA
};
const NAILS: MissileSpec = MissileSpec {
    speed: (555.0, 2355.0),
    harm: Harm(20, Means::NAIL),
    blast: None,
    count: 15,
    spread: 500.0,
    ..PLASMA
};
const MINE: MissileSpec = MissileSpec {
    lifetime: 3000,
    harm: Harm(0, Means::PROXIMITY_MINE),
    blast: Some(Blast { harm: Harm(100, Means::PROXIMITY_MINE), radius: 150.0 }),
    ..GRENADE
};
const HOOK: MissileSpec =
    MissileSpec { speed: (800.0, 800.0), harm: Harm(0, Means::GRAPPLE), blast: None, ..PLASMA };

const fn arm(attack: Attack, worth: i32, near: f32, far: f32) -> Arm {
    Arm { attack, worth, range: (near, far) }
}

pub(crate) const STOCK: [(Weapon, Arm); 13] = [
    (Weapon::GAUNTLET, arm(Attack::Melee(Harm(50, Means::GAUNTLET)), 5, 0.0, 60.0)),
    (Weapon::MACHINEGUN, arm(Attack::Bullet(Harm(7, Means::MACHINEGUN), 200.0), 30, 0.0, 2500.0)),
    (Weapon::SHOTGUN, arm(Attack::Pellets(Harm(10, Means::SHOTGUN)), 60, 0.0, 500.0)),
    (Weapon::GRENADE_LAUNCHER, arm(Attack::Missile(GRENADE), 40, 200.0, 500.0)),
    (Weapon::ROCKET_LAUNCHER, arm(Attack::Missile(ROCKET), 80, 150.0, 900.0)),
    (
        Weapon::LIGHTNING,
        arm(Attack::Beam(Harm(8, Means::LIGHTNING), LIGHTNING_RANGE), 75, 0.0, LIGHTNING_RANGE),
    ),
    (Weapon::RAILGUN, arm(Attack::Rail(Harm(100, Means::RAILGUN)), 70, 200.0, 8000.0)),
    (Weapon::PLASMAGUN, arm(Attack::Missile(PLASMA), 65, 0.0, 1000.0)),
    (Weapon::BFG, arm(Attack::Missile(BFG), 100, 200.0, 2500.0)),
    (Weapon::GRAPPLING_HOOK, arm(Attack::Hook(HOOK), 0, 0.0, 0.0)),
    (Weapon::NAILGUN, arm(Attack::Missile(NAILS), 62, 0.0, 600.0)),
    (Weapon::PROX_LAUNCHER, arm(Attack::Mine(MINE), 35, 200.0, 500.0)),
    (Weapon::CHAINGUN, arm(Attack::Bullet(Harm(7, Means::CHAINGUN), 600.0), 72, 0.0, 1000.0)),
];

/// Fires the weapon in a player's hand. Movement has already taken the ammunition.
pub(crate) fn fire(world: &mut World, id: ClientId) {
    let shot = take_aim(world, id);
    let Some(arm) = world.rules.arms.get(&shot.weapon) else { return };
    let client = &mut world.clients[id];
    client.life.protected_until = 0;
    let shots = match arm.attack {
        Attack::Melee(_) | Attack::Hook(_) => 0,
        attack => attack.missile().map_or(1, |spec| spec.count.into()),
    };
    client.accuracy.add(shot.weapon, shots, 0);
    match variant::tune(world, shot.weapon, arm.attack) {
        attack if attack.missile().is_some() => discharge(world, attack, &shot),
        attack => rewind::as_seen_by(world, id, |world| discharge(world, attack, &shot)),
    }
}

/// Carries out an attack.
pub fn discharge(world: &mut World, attack: Attack, shot: &Shot) {
    match attack {
        // A player's blow has landed already, or movement would not have fired.
        Attack::Melee(_) if shot.shooter().is_some() => {}
        Attack::Melee(harm) => _ = hitscan::strike(world, shot, harm),
        Attack::Bullet(harm, spread) => hitscan::bullet(world, shot, harm, spread),
        Attack::Pellets(harm) => hitscan::pellets(world, shot, harm),
        Attack::Rail(harm) => hitscan::rail(world, shot, harm),
        Attack::Beam(harm, range) => hitscan::beam(world, shot, harm, range),
        Attack::Missile(spec) | Attack::Guided(spec, _) => {
            missile::launch(world, shot, spec, Payload::Warhead)
        }
        Attack::Mine(spec) => missile::launch(world, shot, spec, Payload::Mine),
        Attack::Hook(spec) => hook::throw(world, shot, spec),
        Attack::Custom(attack) => attack(world, shot),
    }
}

/// Strikes with a melee weapon if `command` asks for it and it is ready. Returns whether it hit.
pub(crate) fn swing(world: &mut World, id: ClientId, command: &UserCommand) -> bool {
    let client = &world.clients[id];
    let willing = command.buttons() & (Buttons::ATTACK | Buttons::TALK) == Buttons::ATTACK;
    let locked = client.state.move_flags().contains(MoveFlags::ELIMINATION_WARMUP);
    if !willing || locked || client.state.weapon_time > 0 || !client.is_alive() || client.life.noclip {
        return false;
    }
    let weapon = client.state.weapon();
    let attack = world.rules.arms.get(&weapon).map(|arm| variant::tune(world, weapon, arm.attack));
    let Some(Attack::Melee(harm)) = attack else { return false };
    hitscan::strike(world, &take_aim(world, id), harm)
}

/// Counts a hit towards the shooter's accuracy.
fn credit(world: &mut World, shooter: Option<ClientId>, weapon: Weapon, hit_opponent: bool) {
    if let Some(shooter) = shooter.filter(|_| hit_opponent) {
        world.clients[shooter].accuracy.add(weapon, 0, 1);
    }
}

fn take_aim(world: &World, id: ClientId) -> Shot {
    let player = &world.clients[id].state;
    let aim = angles::basis(player.view_angles);
    let eye = effects::snap(player.origin) + Vec3::Z * player.view_height as f32;
    let quad = if player.has_powerup(Powerup::QUAD) { world.cvars.quad_factor.get() } else { 1.0 };
    let power = if world.rules.items.rune_of(player) == Powerup::DOUBLER { quad * 2.0 } else { quad };
    Shot {
        source: Some(id.entity()),
        weapon: player.weapon(),
        muzzle: effects::snap(eye + aim.forward * 14.0),
        aim,
        power,
    }
}
