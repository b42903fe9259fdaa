//! What time and the surroundings do to a player.

use harena_sdk::{ClientId, Contents};
use harena_shared::movement::WaterLevel;
use harena_shared::prelude::*;
use harena_shared::{Event, MeansOfDeath, Powerup, Stat, angles};

use super::lag;
use crate::combat::{self, Hit, HitFlags};
use crate::{World, effects};

/// How long a player can stay under water, in milliseconds.
pub(crate) const BREATH: i32 = 12_000;
/// The sound of standing in lava or slime.
pub(crate) const SIZZLE: &str = "sound/player/fry.wav";
/// Each harmful liquid, with its damage for each level of depth.
const LIQUIDS: [(Contents, i32, MeansOfDeath); 2] =
    [(Contents::LAVA, 30, MeansOfDeath::LAVA), (Contents::SLIME, 10, MeansOfDeath::SLIME)];
/// The pause after a cry of pain. It also paces lava and slime.
const PAIN_PAUSE: i32 = 700;

/// Once in each second played, regenerates health or lets a surplus wear off.
pub(crate) fn drift(world: &mut World, id: ClientId, elapsed: i32) {
    let client = &mut world.clients[id];
    client.life.drift_clock += elapsed;
    if client.life.drift_clock < 1000 {
        return;
    }
    client.life.drift_clock -= 1000;
    let player = &mut client.state;
    let (health, armor, usual) = (player.health(), player.stat(Stat::ARMOR), player.stat(Stat::MAX_HEALTH));
    let drifted = drifted_health(health, usual, player.has_powerup(Powerup::REGENERATION));
    player.set_stat(Stat::HEALTH, drifted);
    player.set_stat(Stat::ARMOR, armor - i32::from(armor > usual));
    if drifted > health {
        effects::add(world, id.entity(), Event::POWERUP_REGEN, 0);
    }
}

pub(crate) fn end_frame(world: &mut World, id: ClientId) {
    if !world.clients[id].is_playing() || world.level.phase.shows_scores() {
        return;
    }
    for until in world.clients[id].state.powerups.iter_mut().filter(|until| **until < world.time) {
        *until = 0;
    }
    lag::flag(world, id);
    breathe(world, id);
    burn(world, id);
    report_wounds(world, id);
    super::show(world, id);
    lag::smooth(world, id);
    lag::drop_if_idle(world, id);
}

fn drifted_health(health: i32, usual: i32, regenerating: bool) -> i32 {
    match regenerating {
        true if health < usual => (health + 15).min(usual * 11 / 10),
        true => (health + 5).min(usual * 2).max(health),
        false => health - i32::from(health > usual),
    }
}

fn breathe(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    let life = &mut client.life;
    if life.water_level != WaterLevel::Under || life.noclip || client.state.has_powerup(Powerup::BATTLE_SUIT)
    {
        (life.air_until, life.missed_breaths) = (world.time + BREATH, 0);
    } else if life.air_until < world.time && client.state.health() > 0 {
        life.air_until += 1000;
        life.missed_breaths += 1;
        let amount = (2 + 2 * life.missed_breaths).min(15);
        let hit = Hit { flags: HitFlags::PIERCING, ..Hit::new(amount, MeansOfDeath::WATER) };
        combat::damage(world, id.entity(), hit);
    }
}

fn burn(world: &mut World, id: ClientId) {
    let client = &world.clients[id];
    let depth = client.life.water_level.wire();
    let liquid =
        LIQUIDS.into_iter().find(|(liquid, ..)| depth > 0 && client.life.water_type.contains(*liquid));
    let Some((_, amount, means)) = liquid else {
        world.clients[id].state.loop_sound = 0;
        return;
    };
    if client.is_alive() && client.life.numb_until <= world.time {
        if client.state.has_powerup(Powerup::BATTLE_SUIT) {
            effects::add(world, id.entity(), Event::POWERUP_BATTLE_SUIT, 0);
        } else {
            combat::damage(world, id.entity(), Hit::new(amount * depth, means));
        }
    }
    world.clients[id].state.loop_sound = effects::sound(world, SIZZLE);
}

/// Tells a player how much this frame hurt and from where, for the view's kick and the cry.
fn report_wounds(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    let wounds = std::mem::take(&mut client.life.wounds);
    if wounds == 0 || !client.is_alive() {
        return;
    }
    let player = &mut client.state;
    // 255 for both means that it came from nowhere.
    (player.damage_pitch, player.damage_yaw) = client.life.wound_direction.map_or((255, 255), |direction| {
        let from = (angles::from_vector(direction) * (256.0 / 360.0)).as_ivec3();
        (from.x & 255, from.y & 255)
    });
    player.damage_count = wounds.min(255);
    if world.time >= client.life.numb_until {
        client.life.numb_until = world.time + PAIN_PAUSE;
        player.damage_event = (player.damage_event + 1) & 255;
        let health = player.health().min(255);
        effects::add(world, id.entity(), Event::PAIN, health);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surplus_health_wears_off_and_regeneration_stops_at_double() {
        assert_eq!([125, 100, 40].map(|health| drifted_health(health, 100, false)), [124, 100, 40]);
        assert_eq!([40, 99, 100, 198].map(|health| drifted_health(health, 100, true)), [55, 110, 105, 200]);
    }
}
