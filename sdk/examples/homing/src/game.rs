//! The seeker's rules: locking on, and the flight of a missile.

use harena_game::prelude::*;
use harena_game::weapons::missile;

use crate::{DIRECT_HIT, LOCK, PURSUERS, SEEKER, SPLASH};

/// How far from the crosshair a foe may be locked on to, in degrees, and how far away.
const LOCK_ANGLE: f32 = 20.0;
const LOCK_RANGE: f32 = 2500.0;
const STARTING_AMMO: i32 = 5;

const MISSILE: MissileSpec = MissileSpec {
    speed: (250.0, 250.0),
    lifetime: 5000,
    harm: Harm(70, DIRECT_HIT),
    blast: Some(Blast { harm: Harm(60, SPLASH), radius: 100.0 }),
    lobbed: false,
    count: 1,
    spread: 0.0,
};

/// The mod, with its settings.
pub struct Homing {
    thrust: Cvar<f32>,
    top_speed: Cvar<f32>,
    turn_rate: Cvar<f32>,
}

/// What a missile remembers. It is saved with the match, so a reload does not shake it off.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Flight {
    target: Option<EntityId>,
}

impl Mod for Homing {
    fn extend(rules: &mut Rules) {
        crate::add_rows(&mut rules.weapons, &mut rules.items);
        let attack = Attack::Guided(MISSILE, guide);
        rules.arms.insert(SEEKER, Arm { attack, worth: 78, range: (200.0, 2000.0) });
        rules.means.extend([(DIRECT_HIT, "MOD_SEEKER"), (SPLASH, "MOD_SEEKER_SPLASH")]);
        // No map knows the seeker, so it takes another weapon's places.
        rules
            .substitutes
            .extend([("weapon_grenadelauncher", "weapon_seeker"), ("ammo_grenades", "ammo_seekers")]);

        rules.keep::<Flight>();
        rules.add(Self {
            thrust: Cvar::plain("g_seekerThrust", 450.0, "The speed that a seeker gains in a second."),
            top_speed: Cvar::plain("g_seekerSpeed", 1000.0, "Its top speed, in units a second."),
            turn_rate: Cvar::plain("g_seekerTurn", 110.0, "The degrees that it turns in a second."),
        });
    }
}

impl Rule for Homing {
    fn start(&self, world: &mut World) {
        items::announce_weapon(world, SEEKER);
    }

    fn spawn(&self, world: &mut World, client: ClientId) {
        world.clients[client].state.arm(SEEKER, STARTING_AMMO);
    }

    fn frame(&self, world: &mut World) {
        let flights = world.entities.iter().filter(|(_, entity)| matches!(entity.kind, Kind::Missile(_)));
        let pursued: Vec<_> = flights.filter_map(|(_, entity)| entity.data.get::<Flight>()?.target).collect();
        for id in world.clients.players() {
            let lock = lock_on(world, id).map_or(0, |target| i32::from(target.0) + 1);
            let pursuers = pursued.iter().filter(|&&target| target == id.entity()).count();
            let player = &mut world.clients[id].state;
            player.set_stat(LOCK, lock);
            player.set_stat(PURSUERS, pursuers as i32);
        }
    }
}

/// The foe in sight that is nearest to the crosshair of a player who holds the seeker.
fn lock_on(world: &mut World, id: ClientId) -> Option<EntityId> {
    let player = &world.clients[id].state;
    if player.weapon() != SEEKER || player.health() <= 0 {
        return None;
    }
    let (eye, aim) = (player.eye(), angles::forward(player.view_angles));
    let mut best = None;
    let mut least = LOCK_ANGLE.to_radians();
    for foe in world.foes(id) {
        let Entity { origin, state, .. } = world.entities[foe];
        let off = aim.angle_between(origin - eye);
        if off < least
            && origin.distance(eye) < LOCK_RANGE
            && !state.has_powerup(Powerup::INVISIBILITY)
            && world.ray(eye, origin, mask::SOLID, None).fraction == 1.0
        {
            (best, least) = (Some(foe), off);
        }
    }
    best
}

/// Speeds a missile up, and turns it towards its target, for one frame.
fn guide(world: &mut World, id: EntityId) {
    let target = match world.entities[id].data.get::<Flight>() {
        Some(flight) => flight.target,
        // It has just been fired, and takes its shooter's lock.
        None => {
            world.entities[id].owner.and_then(EntityId::client).and_then(|shooter| lock_on(world, shooter))
        }
    };
    // It gives up on the dead for good, or it would chase them from their next spawn point.
    let target = target.filter(|&target| world.is_alive(target));
    world.entities[id].data.insert(Flight { target });

    let (settings, seconds) = (world.rule::<Homing>(), world.frame_seconds());
    let Entity { origin, state, .. } = world.entities[id];
    let (mut heading, speed) = state.position.delta.normalize_and_length();
    if let Some(wanted) = target.and_then(|target| (world.entities[target].origin - origin).try_normalize()) {
        heading = heading.rotate_towards(wanted, settings.turn_rate.get().to_radians() * seconds);
    }
    let speed = (speed + settings.thrust.get() * seconds).min(settings.top_speed.get());
    missile::steer(world, id, heading * speed.clamp(50.0, 10_000.0));
}
