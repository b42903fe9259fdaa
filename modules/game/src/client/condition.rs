//! What time and the surroundings do to a player.

use harena_sdk::{ClientId, Contents};
use harena_shared::movement::WaterLevel;
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Event, Holdable, MeansOfDeath, MoveFlags, Powerup, Stat, angles};

use super::{lag, rewind};
use crate::combat::{self, Hit, HitFlags, corpse};
use crate::weapons::mine;
use crate::{World, effects};

/// How long a player can stay under water, in milliseconds.
pub(crate) const BREATH: i32 = 12_000;
/// How long after the battle suit has run out.
const LAST_BREATH_OF_SUIT: i32 = 10_000;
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
    if player.move_flags().contains(MoveFlags::ELIMINATION_WARMUP) {
        return;
    }
    let (health, armor, usual) = (player.health(), player.stat(Stat::ARMOR), player.stat(Stat::MAX_HEALTH));
    let guarded = world.rules.items.rune_of(player) == Powerup::GUARD;
    let regenerating = guarded || player.has_powerup(Powerup::REGENERATION);
    let drifted = drifted_health(health, if guarded { usual / 2 } else { usual }, regenerating);
    let mended = health.saturating_add(world.cvars.regeneration.get().max(0)).min(usual);
    player.set_stat(Stat::HEALTH, if regenerating { drifted } else { drifted.max(mended) });
    player.set_stat(Stat::ARMOR, armor - i32::from(armor > usual));
    if drifted > health {
        effects::add(world, id.entity(), Event::POWERUP_REGEN, 0);
    }
}

pub(crate) fn end_frame(world: &mut World, id: ClientId) {
    if !world.clients[id].has_body() || world.level.phase.shows_scores() {
        return lag::excuse(world, id);
    }
    mine::tick(world, id);
    corpse::smoulder(world, id);
    wear(world, id);
    lag::flag(world, id);
    breathe(world, id);
    burn(world, id);
    hum(world, id);
    report_wounds(world, id);
    super::show(world, id);
    lag::smooth(world, id);
    rewind::record(world, id);
    lag::drop_if_idle(world, id);
}

/// Ends the powerups whose time is up, and shows what a player carries. What has no countdown for the HUD is
/// renewed for a frame at a time.
fn wear(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    let player = &mut client.state;
    for until in player.powerups.iter_mut().filter(|until| **until < world.time) {
        *until = 0;
    }
    if player.health() <= 0 {
        return;
    }
    let rune = world.rules.items.rune_of(player);
    if rune != Powerup::NONE {
        player.set_powerup(rune, world.time);
    }
    if client.life.invulnerable_until > world.time {
        player.set_powerup(Powerup::INVULNERABILITY, world.time);
    }
    player.set_flags(EntityFlags::KAMIKAZE, world.rules.items.holdable_of(player) == Holdable::KAMIKAZE);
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
    if life.water_level != WaterLevel::Under || life.noclip {
        (life.air_until, life.missed_breaths) = (world.time + BREATH, 0);
    } else if client.state.has_powerup(Powerup::BATTLE_SUIT) {
        life.air_until = world.time + LAST_BREATH_OF_SUIT;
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
    if !client.is_alive() || client.life.numb_until > world.time {
        return;
    }
    let (around, suited) = (client.life.water_type, client.state.has_powerup(Powerup::BATTLE_SUIT));
    for (_, amount, means) in LIQUIDS.into_iter().filter(|(liquid, ..)| around.contains(*liquid)) {
        if suited {
            effects::add(world, id.entity(), Event::POWERUP_BATTLE_SUIT, 0);
        } else {
            combat::damage(world, id.entity(), Hit::new(amount * depth, means));
        }
    }
}

/// Sets the sound that a player keeps making.
fn hum(world: &mut World, id: ClientId) {
    let life = &world.clients[id].life;
    let burning = LIQUIDS.iter().any(|(liquid, ..)| life.water_type.contains(*liquid));
    let mined = world.entities[id.entity()].state.flags().contains(EntityFlags::TICKING);
    let sound = if mined { Some(mine::TICKING) } else { burning.then_some(SIZZLE) };
    world.clients[id].state.loop_sound = sound.map_or(0, |sound| effects::sound(world, sound));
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
    if world.time > client.life.numb_until && !client.life.god {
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
