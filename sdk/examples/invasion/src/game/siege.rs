//! The state of the invasion, and what its scripts do to the match.

use std::collections::{BTreeSet, VecDeque};

use harena_game::{World, effects, intermission, items};
use harena_sdk::game::Audience;
use harena_sdk::glam::Vec3;
use harena_sdk::script::Scheduler;
use harena_sdk::{ClientId, Sweep};
use harena_shared::prelude::*;
use harena_shared::{Event, ItemKind, Stat, Weapon, mask};
use serde::{Deserialize, Serialize};

use super::ground::{self, BODY};
use super::monster::{Monster, Species};
use super::waves::WAVES;
use crate::{Status, Tide};

/// The `respawn_at` of a player who died with no lives left.
pub const BENCHED: i32 = i32::MAX;
/// The most monsters that are alive at once. The rest wait their turn.
const MOST_ALIVE: usize = 24;
/// About how long a walk from the players new monsters appear.
pub const GATE_DISTANCE: f32 = 1100.0;
/// They never appear nearer than this.
const PERSONAL_SPACE: f32 = 160.0;

/// All that the mod keeps of a match, but for the monsters themselves.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Siege {
    /// How far the level scripts have come.
    pub scripts: Scheduler,
    /// What is going on.
    pub tide: Tide,
    /// The number of the wave, from 1.
    pub wave: i32,
    /// How many more times players can come back from the dead.
    pub lives: i32,
    /// The monsters that have been sent and are yet to appear.
    pub queue: VecDeque<Species>,
    /// What players carry beyond the stock weapons.
    armoury: BTreeSet<Weapon>,
    /// What clients were last told.
    #[serde(skip)]
    published: Option<Status>,
}

impl Siege {
    /// That of this match.
    pub fn of<'w>(world: &'w mut World) -> &'w mut Self {
        world.level.data.get_mut()
    }
}

/// Queues monsters. Each further player brings half as many again, or makes a boss that much tougher.
pub fn send(world: &mut World, count: usize, species: Species) {
    let count = if species.breed().boss { count } else { count * halves(world) / 2 };
    Siege::of(world).queue.extend(std::iter::repeat_n(species, count));
}

/// Lets the next monster of the queue appear, if there is room for it. Returns whether one did.
pub fn admit(world: &mut World) -> bool {
    let Some(&species) = Siege::of(world).queue.front() else { return false };
    if Monster::living(world).len() >= MOST_ALIVE {
        return false;
    }
    let Some(gate) = find_gate(world, GATE_DISTANCE) else { return false };
    let (breed, yaw) = (species.breed(), world.level.random.unit() * 360.0);
    let health = if breed.boss { breed.health * halves(world) as i32 / 2 } else { breed.health };
    Monster::spawn(world, species, health, gate, yaw).is_some()
        && Siege::of(world).queue.pop_front().is_some()
}

/// A free place with a route to the players of about `distance`; out of their sight, if a few tries find one.
pub fn find_gate(world: &mut World, distance: f32) -> Option<Vec3> {
    let eyes: Vec<_> = world.clients.living().map(|id| world.clients[id].state.eye()).collect();
    let aloof = |&(spot, _): &(Vec3, f32)| eyes.iter().all(|eye| eye.distance(spot) > PERSONAL_SPACE);
    let mut spots: Vec<_> = ground::clearings(world).into_iter().filter(aloof).collect();
    spots.sort_by_key(|&(_, length)| (length - distance).abs() as u32);
    spots.truncate(spots.len().div_ceil(4));

    let mut exposed = None;
    for _ in 0..8 {
        let &(spot, _) = world.level.random.pick(&spots)?;
        if world.server.trace(&Sweep::new(spot, spot, BODY, mask::PLAYER_SOLID), None).start_solid {
            continue;
        }
        if eyes.iter().all(|&eye| world.ray(eye, spot, mask::OPAQUE, None).fraction < 1.0) {
            return Some(spot);
        }
        exposed = Some(spot);
    }
    exposed
}

/// Sends one idle monster after the players.
pub fn rouse_one(world: &mut World) {
    for id in Monster::living(world) {
        if world.entities[id].class_mut::<Monster>().is_some_and(Monster::rouse) {
            return;
        }
    }
}

/// How many monsters are alive or on their way.
pub fn left(world: &mut World) -> usize {
    Monster::living(world).len() + Siege::of(world).queue.len()
}

/// The health of the boss in percent: 100 while it is on its way, and 0 only when there is none.
pub fn boss_health(world: &mut World) -> i32 {
    if Siege::of(world).queue.iter().any(|species| species.breed().boss) {
        return 100;
    }
    let healths = Monster::living(world).into_iter().filter_map(|id| {
        let boss = world.entities[id].class::<Monster>().filter(|it| it.species.breed().boss)?;
        Some((world.entities[id].health * 100 / boss.full_health.max(1)).max(1))
    });
    healths.max().unwrap_or(0)
}

/// Opens a wave.
pub fn begin_fight(world: &mut World) {
    Siege::of(world).tide = Tide::Fight;
    announce(world, "sound/feedback/fight.wav");
}

/// Rewards a cleared wave: one more life, the dead brought back, and the living patched up and restocked.
pub fn end_fight(world: &mut World) {
    let siege = Siege::of(world);
    (siege.tide, siege.lives) = (Tide::Lull, siege.lives.saturating_add(1));
    for id in world.clients.players() {
        let client = &mut world.clients[id];
        if client.is_alive() {
            client.state.set_stat(Stat::HEALTH, client.state.health().max(client.handicap));
            equip(world, id);
        } else {
            harena_game::client::spawn::respawn(world, id);
        }
    }
}

/// Ends the match.
pub fn conclude(world: &mut World, outcome: Tide) {
    Siege::of(world).tide = outcome;
    let (words, sound) = match outcome {
        Tide::Won => ("The invasion is beaten.", "sound/feedback/youwin.wav"),
        _ => ("The invaders have won.", "sound/feedback/youlose.wav"),
    };
    proclaim(world, words, sound);
    intermission::end_match(world, words);
}

/// Adds a weapon to what all players carry.
pub fn issue(world: &mut World, weapon: Weapon) {
    Siege::of(world).armoury.insert(weapon);
    if let Some(item) = world.rules.items.by_kind(ItemKind::Weapon(weapon)) {
        items::announce(world, item);
        for id in world.clients.living() {
            items::give(world, id, items::Pickup::new(item));
            equip(world, id);
        }
    }
}

/// Gives a player the machinegun and the weapons issued so far, with at least two boxes of ammunition each.
pub fn equip(world: &mut World, id: ClientId) {
    for weapon in Siege::of(world).armoury.clone().into_iter().chain([Weapon::MACHINEGUN]) {
        let catalog = &world.rules.items;
        let ammo = catalog.by_kind(ItemKind::Ammo(weapon)).and_then(|item| catalog.get(item));
        let player = &mut world.clients[id].state;
        player.give_weapon(weapon);
        player.set_ammo(weapon, player.ammo(weapon).max(ammo.map_or(0, |ammo| 2 * ammo.quantity)));
    }
}

/// Shows everybody some words, with a sound.
pub fn proclaim(world: &mut World, words: &str, sound: &str) {
    world.server.center_print(None, words);
    announce(world, sound);
}

/// Plays a sound to everybody.
pub fn announce(world: &mut World, sound: &str) {
    let sound = effects::sound(world, sound);
    effects::show_to(world, Audience::Everybody, Vec3::ZERO, Event::GLOBAL_SOUND, sound);
}

/// Tells clients how things stand, if that has changed. Returns it.
pub fn publish(world: &mut World) -> Status {
    let (left, boss) = (left(world) as i32, boss_health(world));
    let Siege { tide, wave, lives, ref mut published, .. } = *Siege::of(world);
    let status = Status { tide, wave, waves: WAVES, left, lives, boss };
    if published.replace(status) != Some(status) {
        world.set_configstring(Status::INDEX, &status.to_string());
    }
    status
}

/// The strength of the team, in halves of a lone player's.
fn halves(world: &World) -> usize {
    world.clients.players().count().max(1) + 1
}
