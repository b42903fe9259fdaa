//! Damage: who takes how much, and how far it throws them.

pub(crate) mod corpse;
pub mod death;
mod modifiers;
pub mod shield;
pub(crate) mod sprees;

use glam::Vec3;
use harena_sdk::{Bounds, ClientId, EntityId, PlayerState};
use harena_shared::prelude::*;
use harena_shared::{DmFlags, Event, MeansOfDeath, MoveFlags, Persistant, Powerup, Stat, mask};

pub use self::corpse::{Corpse, gib};
use crate::class::{self, Call};
use crate::entity::{Entity, Kind};
use crate::intermission::Phase;
use crate::{Verdict, World, bots, devices, effects, movers, teams};

/// The share of damage that armour takes, in percent.
const ARMOR_SHARE: i32 = 66;
const PLAYER_MASS: f32 = 200.0;
/// Damage beyond this pushes no harder.
const MAX_KNOCKBACK: i32 = 200;
/// How long after a push an accident still counts as the pusher's frag, in milliseconds.
const PUSH_CREDIT: i32 = 5000;
const FATAL: i32 = 100_000;

/// One dose of damage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// How much.
    pub amount: i32,
    /// Of what.
    pub means: MeansOfDeath,
    /// The player to blame, if any.
    pub attacker: Option<ClientId>,
    /// The entity that dealt it, or fired what did: the attacker's, or one of a mod's. It may be gone by now.
    pub source: Option<EntityId>,
    /// The way it pushes, at any length. Without one it does not push.
    pub direction: Option<Vec3>,
    /// What it gets past.
    pub flags: HitFlags,
}

bitflags::bitflags! {
    /// What is special about a [`Hit`].
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub struct HitFlags: u8 {
        /// It comes from a blast, which the battle suit stops.
        const BLAST = 1;
        /// Armour does not help.
        const PIERCING = 2;
        /// Neither god mode, invulnerability nor spawn protection helps.
        const UNSTOPPABLE = 4;
        /// Its direction only tells the victim where it came from.
        const WEIGHTLESS = 8;
    }
}

impl Hit {
    /// Damage from the surroundings.
    pub fn new(amount: i32, means: MeansOfDeath) -> Self {
        Self { amount, means, attacker: None, source: None, direction: None, flags: HitFlags::empty() }
    }

    /// More of it than anybody survives.
    pub fn fatal(means: MeansOfDeath) -> Self {
        Self::new(FATAL, means)
    }

    /// The same from an entity. If that is a player, it is the attacker.
    pub fn dealt_by(self, source: Option<EntityId>) -> Self {
        Self { source, attacker: source.and_then(EntityId::client), ..self }
    }

    fn is_from_weapon(&self) -> bool {
        self.means != MeansOfDeath::UNKNOWN
            && !(MeansOfDeath::WATER..=MeansOfDeath::TRIGGER_HURT).contains(&self.means)
    }
}

/// Hurts an entity, if it is vulnerable. Returns whether that was a [foe](World::is_foe) of the attacker, which
/// counts for accuracy.
pub fn damage(world: &mut World, victim: EntityId, mut hit: Hit) -> bool {
    if !world.entities[victim].vulnerable || world.level.phase != Phase::Playing {
        return false;
    }
    if shield::is_up(world, victim)
        && hit.means != MeansOfDeath::JUICED
        && !hit.flags.contains(HitFlags::UNSTOPPABLE)
    {
        return false;
    }
    hit.attacker = hit.attacker.or_else(|| pusher(world, victim.client()?, hit.means));
    // A missile may outlive its shooter's stay.
    hit.attacker = hit.attacker.filter(|&attacker| world.clients[attacker].in_match());
    hit.source = hit.source.or(hit.attacker.map(ClientId::entity));
    // A map or a cvar can ask for any amount, and a rule that multiplies it must not overflow.
    hit.amount = hit.amount.clamp(0, FATAL);
    for rule in world.active_rules() {
        if rule.damage(world, victim, &mut hit) == Verdict::Deny {
            return false;
        }
        hit.amount = hit.amount.clamp(0, FATAL);
    }
    if let Some(attacker) = hit.attacker.filter(|attacker| attacker.entity() != victim) {
        hit.amount = hit.amount * world.clients[attacker].handicap / 100;
    }

    let foe_of = hit.attacker.filter(|&attacker| world.is_foe(attacker, victim));
    match (&world.entities[victim].kind, victim.client()) {
        (_, Some(id)) => hurt_player(world, id, hit, foe_of),
        (Kind::Mover(_), _) => movers::shoot(world, victim, hit.attacker),
        (Kind::Corpse(_), _) => corpse::hurt(world, victim, hit.amount),
        (Kind::Device(_), _) => devices::hurt(world, victim, hit.amount),
        (Kind::Custom(_), _) => hurt_custom(world, victim, hit, foe_of),
        _ => {}
    }
    foe_of.is_some()
}

/// Hurts all but `spared` around `center`: by `hit` there, down to nothing at `radius`. Walls give shelter.
/// Returns whether it caught a foe of the attacker.
pub fn blast(world: &mut World, center: Vec3, radius: f32, hit: Hit, spared: Option<EntityId>) -> bool {
    let mut caught = false;
    for (victim, distance) in within(world, center, radius) {
        if world.entities[victim].vulnerable && Some(victim) != spared && exposed(world, victim, center) {
            let direction = away_from(center, &world.entities[victim]);
            shield::glance(world, victim, center, direction);
            let amount = (f64::from(hit.amount) * (1.0 - f64::from(distance / radius))) as f32 as i32;
            let flags = hit.flags | HitFlags::BLAST;
            caught |= damage(world, victim, Hit { amount, direction: Some(direction), flags, ..hit });
        }
    }
    caught
}

/// The vulnerable entities whose boxes are less than `radius` from `center`, each with that distance.
pub(crate) fn within(world: &mut World, center: Vec3, radius: f32) -> Vec<(EntityId, f32)> {
    let near =
        world.server.entities_in_box(Bounds::POINT.at(center).grown(Vec3::splat(radius.max(0.0) + 1.0)));
    let measure = |id: EntityId| {
        let entity = &world.entities[id];
        // A player is measured at the whole numbers that others see.
        let shift = if id.client().is_some() { effects::snap(entity.origin) } else { entity.origin };
        let area =
            if entity.brushes.is_some() { entity.area() } else { entity.bounds.at(shift).grown(Vec3::ONE) };
        let distance = center.distance(center.clamp(area.min, area.max));
        (entity.vulnerable && distance < radius).then_some((id, distance))
    };
    near.into_iter().filter_map(measure).collect()
}

/// The way that a blast pushes. Aiming above the middle throws players into the air.
pub(crate) fn away_from(center: Vec3, victim: &Entity) -> Vec3 {
    victim.origin - center + Vec3::Z * 24.0
}

/// Whether no wall shelters `victim` from a blast at `center`.
pub(crate) fn exposed(world: &mut World, victim: EntityId, center: Vec3) -> bool {
    let middle = world.entities[victim].area().center();
    [(0.0, 0.0), (15.0, 15.0), (15.0, -15.0), (-15.0, 15.0), (-15.0, -15.0)].into_iter().any(|(x, y)| {
        let trace = world.ray(center, middle + Vec3::new(x, y, 0.0), mask::SOLID, None);
        trace.fraction == 1.0 || trace.entity == Some(victim)
    })
}

/// Who threw `victim` into this accident.
fn pusher(world: &World, victim: ClientId, means: MeansOfDeath) -> Option<ClientId> {
    let accidents =
        [MeansOfDeath::FALLING, MeansOfDeath::LAVA, MeansOfDeath::SLIME, MeansOfDeath::TRIGGER_HURT];
    let (pusher, then) = world.clients[victim].life.pushed_by?;
    (accidents.contains(&means) && world.time - then <= PUSH_CREDIT).then_some(pusher)
}

/// Tells an attacker that a hit has landed on somebody who had this much left. It is worth -1 on a teammate.
fn confirm(world: &mut World, attacker: Option<ClientId>, worth: i32, health: i32, armor: i32) {
    if let Some(attacker) = attacker {
        world.clients[attacker].state.add_persistant(Persistant::HITS, worth);
        world.clients[attacker].state.set_persistant(Persistant::ATTACKEE_ARMOR, health << 8 | armor);
    }
}

fn hurt_custom(world: &mut World, id: EntityId, hit: Hit, foe_of: Option<ClientId>) {
    let before = world.entities[id].health;
    confirm(world, foe_of, 1, before.min(127), 0);
    modifiers::leech(world, foe_of, hit.amount.min(before));
    world.entities[id].health = before.saturating_sub(hit.amount);
    if (1..=hit.amount).contains(&before) {
        world.active_rules().for_each(|rule| rule.destroyed(world, id, &hit));
        class::call(world, id, Call::Die(hit));
    } else {
        class::call(world, id, Call::Hurt(hit));
    }
    if before > 0 {
        world.active_rules().for_each(|rule| rule.wounded(world, id, &hit));
    }
}

fn hurt_player(world: &mut World, id: ClientId, hit: Hit, foe_of: Option<ClientId>) {
    if world.clients[id].life.noclip {
        return;
    }
    if !hit.flags.contains(HitFlags::WEIGHTLESS) {
        knock_back(world, id, &hit);
    }
    let Some(amount) = after_protection(world, id, &hit) else { return };
    let amount = modifiers::scale(world, hit.attacker, id, amount).clamp(1, FATAL);

    let victim = &world.clients[id];
    let (was_alive, health, armor) =
        (victim.is_alive(), victim.state.health(), victim.state.stat(Stat::ARMOR));
    let mate = hit.attacker.filter(|&it| it != id && was_alive && teams::are_mates(world, it, id));
    confirm(world, foe_of.or(mate), if foe_of.is_some() { 1 } else { -1 }, health, armor);
    let victim = &mut world.clients[id];
    victim.life.wounds = victim.life.wounds.saturating_add(amount);
    victim.life.wound_direction = hit.direction;
    let blamed = hit.source.unwrap_or(EntityId::WORLD);
    victim.state.set_persistant(Persistant::ATTACKER, blamed.0.into());
    wound(&mut victim.state, amount, hit.flags);

    let (left, absorbed) = (victim.state.health(), armor - victim.state.stat(Stat::ARMOR));
    modifiers::leech(world, foe_of, health - left.max(0));
    if world.cvars.debug_damage.get() {
        let (time, taken) = (world.time, amount - absorbed);
        harena_sdk::console::print(&format!(
            "{time}: client:{} health:{health} damage:{taken} armor:{absorbed}\n",
            id.0
        ));
    }

    match (was_alive, world.clients[id].is_alive()) {
        (true, false) => death::die(world, id, &hit),
        (false, _) => death::burst_if_mangled(world, id),
        (true, true) => {}
    }
    if was_alive {
        bots::notice_wound(world, id, &hit);
        world.active_rules().for_each(|rule| rule.wounded(world, id.entity(), &Hit { amount, ..hit }));
    }
}

fn knock_back(world: &mut World, id: ClientId, hit: &Hit) {
    let pusher = hit
        .attacker
        .filter(|&it| it != id && world.cvars.award_pushing.get() && !teams::are_mates(world, it, id));
    let client = &mut world.clients[id];
    let force = hit.amount.min(MAX_KNOCKBACK);
    let Some(direction) = hit.direction.filter(|_| force > 0 && client.is_alive()) else { return };
    let strength = world.cvars.knockback.get().clamp(-100_000, 100_000) as f32;
    client.state.velocity += direction.normalize_or_zero() * (strength * force as f32 / PLAYER_MASS);
    // Without a moment off the brakes, friction would swallow the push.
    if client.state.move_time == 0 {
        client.state.move_time = (force * 2).clamp(50, 200);
        client.state.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
    }
    client.life.pushed_by = pusher.map(|pusher| (pusher, world.time));
}

/// What is left of a hit for armour and health to take, if anything.
fn after_protection(world: &mut World, id: ClientId, hit: &Hit) -> Option<i32> {
    let client = &world.clients[id];
    let shielded = client.life.god || hit.is_from_weapon() && world.time < client.life.protected_until;
    let own = hit.attacker == Some(id);
    if shielded && !hit.flags.contains(HitFlags::UNSTOPPABLE)
        || own
            && (hit.means == MeansOfDeath::PROXIMITY_MINE
                || world.cvars.flags().contains(DmFlags::NO_SELF_DAMAGE))
        || world.spares(id, hit)
    {
        return None;
    }
    let mut amount = hit.amount;
    if client.state.has_powerup(Powerup::BATTLE_SUIT) {
        effects::add(world, id.entity(), Event::POWERUP_BATTLE_SUIT, 0);
        if hit.flags.contains(HitFlags::BLAST) || hit.means == MeansOfDeath::FALLING {
            return None;
        }
        amount /= 2;
    }
    // Halved only after the push, so that rocket jumps go the full height.
    Some(if own { amount / 2 } else { amount })
}

fn wound(player: &mut PlayerState, amount: i32, flags: HitFlags) {
    let armor = player.stat(Stat::ARMOR);
    let share = if flags.contains(HitFlags::PIERCING) { 0 } else { (amount * ARMOR_SHARE + 99) / 100 };
    let absorbed = share.min(armor);
    player.set_stat(Stat::ARMOR, armor - absorbed);
    player.set_stat(Stat::HEALTH, (player.health() - (amount - absorbed)).max(-999));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(armor: i32, amount: i32, flags: HitFlags) -> (i32, i32) {
        let mut player = PlayerState::default();
        player.set_stat(Stat::HEALTH, 100);
        player.set_stat(Stat::ARMOR, armor);
        wound(&mut player, amount, flags);
        (player.health(), player.stat(Stat::ARMOR))
    }

    #[test]
    fn armour_takes_two_thirds_rounded_up_while_it_lasts() {
        assert_eq!(after(100, 100, HitFlags::empty()), (66, 34));
        assert_eq!(after(100, 7, HitFlags::empty()), (98, 95));
        assert_eq!(after(10, 100, HitFlags::empty()), (10, 0));
        assert_eq!(after(100, 10, HitFlags::PIERCING), (90, 100));
    }

    #[test]
    fn health_stays_within_its_16_bits_on_the_wire() {
        assert_eq!(after(0, FATAL, HitFlags::empty()), (-999, 0));
    }
}
