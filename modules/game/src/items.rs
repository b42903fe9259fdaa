//! Items in the world: placed, taken, dropped and returning.

mod grant;
pub(crate) mod runes;

use std::collections::BTreeMap;

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId, EntityState, Sweep, Trajectory};
use harena_shared::prelude::*;
use harena_shared::{
    EntityFlags, EntityKind, Event, GameType, Holdable, Item, ItemKind, ItemSpec, Persistant, PlayerEvents,
    Powerup, Stat, Weapon, WeaponState, angles, configstring, mask,
};
use serde::{Deserialize, Serialize};

use crate::client::spawn;
use crate::combat::shield;
use crate::devices::{kamikaze, portal};
use crate::entity::{Entity, Kind};
use crate::map::{Delay, Keys};
use crate::weapons::variant::Variant;
use crate::{Verdict, World, effects, objectives, targets, teams};

/// The share of its speed that a dropped item keeps in a bounce.
pub(crate) const BOUNCE: f32 = 0.5;
/// How long a dropped item lies, in milliseconds.
const DROPPED_LIFETIME: i32 = 30_000;
/// When a powerup first appears.
const FIRST_POWERUP: Delay = Delay { wait: 45_000, random: 15_000 };
const POWERUP_SOUND: &str = "sound/items/poweruprespawn.wav";
const KAMIKAZE_SOUND: &str = "sound/items/kamikazerespawn.wav";
/// The spawn flags that keep a rune for the red or the blue team.
const RUNE_TEAMS: i32 = 2 | 4;

/// An item that lies in the world.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct Pickup {
    /// Which.
    pub item: Item,
    /// How much it gives, in place of the usual quantity.
    pub count: Option<i32>,
    /// A player dropped it, so it does not return.
    pub dropped: bool,
    /// When it returns. A wait of 0 stands for the usual time, and a negative one for never.
    pub respawn: Delay,
    /// It hangs where the map put it.
    suspended: bool,
    /// As a powerup, it is not announced to the whole map.
    quiet: bool,
    /// As a rune, who has it.
    carrier: Option<ClientId>,
}

impl Pickup {
    /// An item with its usual quantity and timing.
    pub fn new(item: Item) -> Self {
        Self { item, ..Self::default() }
    }
}

/// Has clients load what they need to show `item`.
pub fn announce(world: &mut World, item: Item) {
    world.new_items |= world.level.items_in_use.insert(item);
}

/// Has clients load what they need to show `weapon`, as for one that does not lie on the map.
pub fn announce_weapon(world: &mut World, weapon: Weapon) {
    if let Some(item) = world.rules.items.by_kind(ItemKind::Weapon(weapon)) {
        announce(world, item);
    }
}

/// Tells clients which items are in use. Each change is a reliable command, so this waits for the last.
pub(crate) fn publish_list(world: &mut World) {
    let in_use = |number| if world.level.items_in_use.contains(&Item(number)) { '1' } else { '0' };
    let marks: String = (0..=world.rules.items.iter().count() as i32).map(in_use).collect();
    world.set_configstring(configstring::ITEMS, &marks);
}

/// Hands a player an item, if they can take it and the rules allow. Returns whether they took it.
pub fn give(world: &mut World, id: ClientId, pickup: Pickup) -> bool {
    let Some(spec) = world.rules.items.get(pickup.item) else { return false };
    let shown = EntityState { model: pickup.item.0, model2: pickup.dropped.into(), ..EntityState::default() };
    if !world.clients[id].is_alive()
        || matches!(spec.kind, ItemKind::Team(_))
        || !world.rules.items.can_pick_up(world.level.game_type, &shown, &world.clients[id].state)
        || world.active_rules().any(|rule| rule.pickup(world, id, pickup.item) == Verdict::Deny)
    {
        return false;
    }
    world.log(format_args!("Item: {} {}", id.0, spec.classname));
    let client = &mut world.clients[id];
    // Weapons of team deathmatch return slowly, and so give all that they hold.
    let whole = pickup.dropped || world.level.game_type == GameType::TEAM_DEATHMATCH;
    grant::apply(&mut client.state, &Pickup { dropped: whole, ..pickup }, spec, world.time);
    if client.predicts_items && !matches!(spec.kind, ItemKind::Powerup(_)) {
        client.state.add_predictable_event(Event::ITEM_PICKUP, pickup.item.0);
    } else {
        effects::add(world, id.entity(), Event::ITEM_PICKUP, pickup.item.0);
    }
    true
}

/// Throws an item into the world, where it lies for half a minute.
pub fn throw(world: &mut World, pickup: Pickup, origin: Vec3, velocity: Vec3) -> Option<EntityId> {
    announce(world, pickup.item);
    let mut entity = Entity::new(Kind::Free, origin);
    furnish(&mut entity, Pickup { dropped: true, ..pickup });
    entity.state.position = Trajectory::falling(origin, velocity, world.time);
    entity.state.ground_entity = EntityId::NONE.0.into();
    entity.think_at = Some(world.time + DROPPED_LIFETIME);
    world.spawn(entity)
}

pub(crate) fn holdables() -> BTreeMap<Holdable, fn(&mut World, ClientId)> {
    let heal: fn(&mut World, ClientId) = |world, id| {
        let player = &mut world.clients[id].state;
        player.set_stat(Stat::HEALTH, player.stat(Stat::MAX_HEALTH) + 25);
    };
    let escape = |world: &mut World, id| {
        objectives::drop_carried(world, id);
        spawn::teleport_away(world, id);
    };
    BTreeMap::from([
        (Holdable::MEDKIT, heal),
        (Holdable::TELEPORTER, escape),
        (Holdable::KAMIKAZE, kamikaze::sacrifice),
        (Holdable::PORTAL, portal::place),
        (Holdable::INVULNERABILITY, shield::raise),
    ])
}

/// Whether an item lies about in this match: the rules offer it, and the operator's settings do not bar it.
pub fn appears(world: &World, spec: &ItemSpec) -> bool {
    let barred = match spec.kind {
        ItemKind::Team(_) => false,
        _ if Variant::of(world) != Variant::Usual => true,
        ItemKind::Rune(_) => !world.cvars.runes.get(),
        ItemKind::Powerup(Powerup::QUAD) => world.cvars.quad_factor.get() <= 1.0,
        _ => false,
    };
    !barred && world.rules.offers(world.level.game_type, spec)
}

/// Makes an entity of the map into `item`, unless this match goes without it.
pub(crate) fn build(world: &mut World, keys: &Keys, entity: &mut Entity, item: Item) {
    let Some(spec) = world.rules.items.get(item) else { return };
    if !appears(world, spec) || crate::cvars::engine(&format!("disable_{}", spec.classname)) {
        return;
    }
    announce(world, item);
    if let Some(sound) = fanfare(spec) {
        effects::sound(world, sound);
    }
    if matches!(spec.kind, ItemKind::Rune(_)) {
        entity.state.generic = keys.integer("spawnflags", 0) & RUNE_TEAMS;
    }
    let pickup = Pickup {
        count: Some(keys.integer("count", 0).clamp(-1, 9999)).filter(|&count| count != 0),
        respawn: keys.delay(0.0, 0.0),
        suspended: keys.flag(1),
        quiet: keys.integer("noglobalsound", 0) != 0,
        ..Pickup::new(item)
    };
    furnish(entity, pickup);
}

/// Puts an item of the map on the floor, once the movers are in place.
pub(crate) fn settle(world: &mut World, id: EntityId) -> Result<(), String> {
    let entity = &world.entities[id];
    let Kind::Item(pickup) = entity.kind else { return Ok(()) };
    let waits = entity.name.is_some() || entity.leader.is_some();
    if !pickup.suspended {
        let sweep = Sweep::new(entity.origin, entity.origin - Vec3::Z * 4096.0, Item::BOUNDS, mask::SOLID);
        let trace = world.server.trace(&sweep, None);
        if trace.start_solid {
            return Err("it is inside a wall".to_owned());
        }
        world.entities[id].rest_at(trace.end);
        world.entities[id].state.ground_entity = trace.entity.unwrap_or(EntityId::NONE).0.into();
    }
    let late = is_powerup(world, pickup.item);
    if late && !waits {
        world.entities[id].think_at = Some(world.time + FIRST_POWERUP.roll(&mut world.level.random));
    }
    set_present(world, id, !waits && !late);
    Ok(())
}

pub(crate) fn touch(world: &mut World, id: EntityId, taker: ClientId) {
    let Kind::Item(pickup) = world.entities[id].kind else { return };
    let (shown, player) = (&world.entities[id].state, &world.clients[taker].state);
    let allowed = world.rules.items.can_pick_up(world.level.game_type, shown, player);
    if objectives::touch(world, id, taker) || !allowed || !give(world, taker, pickup) {
        return;
    }
    if is_powerup(world, pickup.item) {
        let origin = world.entities[id].origin;
        let audience = if pickup.quiet { Audience::Only(taker) } else { Audience::Everybody };
        effects::show_to(world, audience, origin, Event::GLOBAL_ITEM_PICKUP, pickup.item.0);
        taunt_rivals(world, taker, origin);
    }
    if pickup.dropped {
        return world.remove(id);
    }
    set_present(world, id, false);
    let Some(spec) = world.rules.items.get(pickup.item) else { return };
    if matches!(spec.kind, ItemKind::Rune(_)) {
        let entity = &mut world.entities[id];
        (entity.kind, entity.think_at) =
            (Kind::Item(Pickup { carrier: Some(taker), ..pickup }), Some(world.time));
        return targets::fire(world, id, Some(taker));
    }
    let usual = grant::respawn_time(spec, world.cvars, world.level.game_type);
    let wait = if pickup.respawn.wait == 0 { usual } else { pickup.respawn.wait };
    let delay = Delay { wait, ..pickup.respawn }.roll(&mut world.level.random).max(1000);
    world.entities[id].think_at = (wait > 0).then_some(world.time + delay);
    targets::fire(world, id, Some(taker));
}

pub(crate) fn think(world: &mut World, id: EntityId) {
    match world.entities[id].kind {
        Kind::Item(Pickup { dropped: true, .. }) => world.remove(id),
        Kind::Item(pickup @ Pickup { carrier: Some(carrier), .. }) => {
            // However a carrier comes to lose a rune, it is back in its place at once.
            let client = &world.clients[carrier];
            if client.is_alive() && client.state.stat(Stat::RUNE_ITEM) == pickup.item.0 {
                world.entities[id].think_at = Some(world.time);
            } else {
                world.entities[id].kind = Kind::Item(Pickup { carrier: None, ..pickup });
                set_present(world, id, true);
            }
        }
        _ => respawn(world, id),
    }
}

/// Brings back an item of the map, or any one of its team.
pub(crate) fn respawn(world: &mut World, id: EntityId) {
    let mut team = world.entities.team_of(id);
    team.retain(|&member| world.entities[member].linked);
    let Some(&id) = world.level.random.pick(&team) else { return };
    let Kind::Item(pickup) = world.entities[id].kind else { return };
    world.entities[id].think_at = None;
    set_present(world, id, true);
    effects::add(world, id, Event::ITEM_RESPAWN, 0);
    if let Some(sound) = world.rules.items.get(pickup.item).and_then(fanfare) {
        let event = if pickup.quiet { Event::GENERAL_SOUND } else { Event::GLOBAL_SOUND };
        let sound = effects::sound(world, sound);
        effects::show_to(world, Audience::Everybody, world.entities[id].origin, event, sound);
    }
}

/// Scatters the weapon in a player's hand, and each powerup with the time it has left.
pub(crate) fn drop_belongings(world: &mut World, id: ClientId) {
    let (player, items, time) = (world.clients[id].state, &world.rules.items, world.time);
    let is_basic = |weapon| weapon <= Weapon::MACHINEGUN || weapon == Weapon::GRAPPLING_HOOK;
    // One who has only just found a better weapon must not take it to the grave.
    let changing = is_basic(player.weapon()) && player.weapon_state() == WeaponState::Dropping;
    let weapon = if changing { world.clients[id].command.weapon() } else { player.weapon() };
    let worth_dropping = !is_basic(weapon) && player.has_weapon(weapon) && player.ammo(weapon) != 0;
    let kept = world.level.game_type == GameType::TEAM_DEATHMATCH;
    let gun = items.by_kind(ItemKind::Weapon(weapon)).filter(|_| worth_dropping).map(Pickup::new);
    let powerups = (1..16)
        .map(Powerup)
        .filter(|&powerup| !kept && player.powerup(powerup) > time)
        .filter_map(|powerup| {
            let count = Some(((player.powerup(powerup) - time) / 1000).max(1));
            Some(Pickup { count, ..Pickup::new(items.by_kind(ItemKind::Powerup(powerup))?) })
        });
    let seen = effects::snap(player.view_angles).y;
    for (turn, pickup) in gun.map(|gun| (0, gun)).into_iter().chain((1..).zip(powerups)) {
        if !items.get(pickup.item).is_some_and(|spec| appears(world, spec)) {
            continue;
        }
        let heading = angles::forward(Vec3::new(0.0, seen + 45.0 * turn as f32, 0.0));
        let velocity = heading * 150.0 + Vec3::Z * (200.0 + 50.0 * world.level.random.signed());
        throw(world, pickup, player.origin, velocity);
    }
}

fn furnish(entity: &mut Entity, pickup: Pickup) {
    entity.kind = Kind::Item(pickup);
    entity.bounds = Item::BOUNDS;
    entity.contents = Contents::TRIGGER;
    entity.audience = Audience::Nearby;
    entity.state.kind = EntityKind::ITEM.0;
    entity.state.model = pickup.item.0;
    entity.state.model2 = pickup.dropped.into();
}

/// An absent item stays linked, so that it rides whatever it lies on.
pub(crate) fn set_present(world: &mut World, id: EntityId, present: bool) {
    let entity = &mut world.entities[id];
    entity.contents.set(Contents::TRIGGER, present);
    entity.audience = if present { Audience::Nearby } else { Audience::Nobody };
    entity.state.set_flags(EntityFlags::NO_DRAW, !present);
    world.link(id);
}

/// What the whole map hears when an item returns.
fn fanfare(spec: &ItemSpec) -> Option<&'static str> {
    match spec.kind {
        ItemKind::Powerup(_) => Some(POWERUP_SOUND),
        ItemKind::Holdable(Holdable::KAMIKAZE) => Some(KAMIKAZE_SOUND),
        _ => None,
    }
}

fn is_powerup(world: &World, item: Item) -> bool {
    world.rules.items.get(item).is_some_and(|spec| matches!(spec.kind, ItemKind::Powerup(_)))
}

/// Tells those who were about to take a powerup that they were denied.
fn taunt_rivals(world: &mut World, taker: ClientId, origin: Vec3) {
    for rival in world.clients.living().filter(|&rival| rival != taker) {
        let player = world.clients[rival].state;
        let (direction, distance) = (origin - player.origin).normalize_and_length();
        if distance <= 192.0
            && !teams::are_mates(world, rival, taker)
            && direction.dot(angles::forward(player.view_angles)) >= 0.4
            && world.ray(player.origin, origin, mask::SOLID, None).fraction == 1.0
        {
            let events = player.persistant(Persistant::PLAYER_EVENTS) ^ PlayerEvents::DENIED.bits();
            world.clients[rival].state.set_persistant(Persistant::PLAYER_EVENTS, events);
        }
    }
}
