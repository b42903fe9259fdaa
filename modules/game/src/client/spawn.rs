//! Where players appear: at the start, after a death, and through teleporters.

use glam::Vec3;
use harena_sdk::game::Audience;
use harena_sdk::{ClientId, Contents, EntityId, PlayerState, UserCommand};
use harena_shared::movement::{self, STANDING};
use harena_shared::prelude::*;
use harena_shared::{
    Animation, EntityFlags, Event, EventCursor, MeansOfDeath, MoveFlags, MoveKind, Persistant, Stat, Weapon,
    angles,
};

use super::{Life, condition, input};
use crate::combat::{self, Hit, HitFlags, corpse};
use crate::entity::{Entity, Kind};
use crate::map::{Place, SpawnPoint};
use crate::{World, effects, intermission, targets};

/// Spawn points are often drawn a little into the floor.
const CLEARANCE: Vec3 = Vec3::new(0.0, 0.0, 9.0);
/// The health above the usual limit that a player starts with.
const BONUS_HEALTH: i32 = 25;
const EXIT_SPEED: f32 = 400.0;

/// Brings a dead player back, and leaves the body.
pub fn respawn(world: &mut World, id: ClientId) {
    corpse::leave(world, id);
    spawn(world, id);
}

/// Moves a player to `origin`, killing whoever is there. With `facing`, it comes out running that way.
pub fn teleport(world: &mut World, id: ClientId, origin: Vec3, facing: Option<Vec3>) {
    let playing = world.clients[id].is_playing();
    if playing {
        flash(world, id, world.clients[id].state.origin, Event::PLAYER_TELEPORT_OUT);
        flash(world, id, origin, Event::PLAYER_TELEPORT_IN);
    }
    let client = &mut world.clients[id];
    client.state.origin = origin + Vec3::Z;
    client.state.flags ^= EntityFlags::TELEPORT.bits();
    if let Some(facing) = facing {
        client.state.velocity = angles::forward(facing) * EXIT_SPEED;
        client.state.move_time = 160;
        client.state.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
        movement::set_view_angles(&mut client.state, &client.command, facing);
    }
    if playing {
        telefrag(world, id);
    }
    super::show(world, id);
}

/// Teleports a player to a spawn point far away.
pub fn teleport_away(world: &mut World, id: ClientId) {
    let point = choose_point(world, id, false);
    let (origin, facing) = stance(world, point);
    teleport(world, id, origin, Some(facing));
}

pub(crate) fn spawn(world: &mut World, id: ClientId) {
    let client = &world.clients[id];
    let playing = client.is_playing();
    let first = client.local && client.state.persistant(Persistant::SPAWN_COUNT) == 0;
    let point = if playing { choose_point(world, id, first) } else { None };
    let (origin, facing) = if playing { stance(world, point) } else { overlook(world) };
    reset(world, id, origin, facing);

    if playing {
        world.active_rules().for_each(|rule| rule.spawn(world, id));
    }
    if world.level.phase.shows_scores() {
        return intermission::seat(world, id);
    }
    if playing {
        telefrag(world, id);
        if let Some(point) = point {
            targets::fire(world, point, Some(id));
        }
        let player = &mut world.clients[id].state;
        player.weapon = (1..Weapon::COUNT as i32).rfind(|&it| player.has_weapon(Weapon(it))).unwrap_or(0);
        flash(world, id, origin, Event::PLAYER_TELEPORT_IN);
    }

    // A first move puts the player on the floor and starts the animations.
    let client = &world.clients[id];
    let command =
        UserCommand { server_time: world.time, weapon: client.state.weapon as u8, ..client.command };
    input::apply(world, id, command);
    world.send(id, "respawn 0");
}

/// Where spectators start and the final scores are shown, and which way the camera looks.
pub(crate) fn overlook(world: &World) -> (Vec3, Vec3) {
    let Some((id, camera)) = world.entities.iter().find(|(_, it)| it.kind == Kind::Place(Place::Overlook))
    else {
        return stance(world, spawn_points(world).next().map(|(id, _)| id));
    };
    let subject = world.entities.targets_of(id).first().map(|&target| world.entities[target].origin);
    (camera.origin, subject.map_or(camera.angles, |subject| angles::from_vector(subject - camera.origin)))
}

fn reset(world: &mut World, id: ClientId, origin: Vec3, facing: Vec3) {
    let client = &mut world.clients[id];
    let playing = client.is_playing();
    client.life = Life {
        protected_until: world.time.saturating_add(world.cvars.spawn_protection.get()),
        air_until: world.time + condition::BREATH,
        ..Life::default()
    };
    let teleport = EntityFlags::TELEPORT.bits();
    client.state = PlayerState {
        client: id.0.into(),
        origin,
        command_time: world.time - 100,
        move_kind: if playing { MoveKind::Normal } else { MoveKind::Spectator }.wire(),
        move_flags: (MoveFlags::RESPAWNED | MoveFlags::TIME_KNOCKBACK).bits(),
        move_time: 100,
        flags: !client.state.flags & teleport,
        ground_entity: EntityId::NONE.0.into(),
        legs_anim: Animation::LegsIdle.wire(),
        torso_anim: Animation::TorsoStand.wire(),
        persistant: client.state.persistant,
        event_sequence: client.state.event_sequence,
        ..PlayerState::default()
    };
    let player = &mut client.state;
    client.events = EventCursor(player.event_sequence);
    player.add_persistant(Persistant::SPAWN_COUNT, 1);
    player.set_persistant(Persistant::TEAM, client.team.wire());
    player.set_stat(Stat::MAX_HEALTH, client.handicap);
    player.set_stat(Stat::HEALTH, client.handicap + BONUS_HEALTH);
    movement::set_view_angles(player, &client.command, facing);

    world.unlink(id.entity());
    world.entities[id.entity()] = Entity {
        audience: Audience::Nearby,
        bounds: STANDING,
        contents: Contents::BODY,
        vulnerable: playing,
        ..Entity::new(Kind::Player, origin)
    };
    world.entities[id.entity()].state.number = id.entity();
}

/// The map's spawn points.
pub fn spawn_points<'w>(world: &'w World) -> impl Iterator<Item = (EntityId, SpawnPoint)> + 'w {
    world.entities.iter().filter_map(|(id, entity)| match entity.kind {
        Kind::Place(Place::Spawn(point)) => Some((id, point)),
        _ => None,
    })
}

/// One of the farther half of the best points. Where none is good, the least bad will do.
fn choose_point(world: &mut World, id: ClientId, first: bool) -> Option<EntityId> {
    let client = &world.clients[id];
    let others: Vec<_> = (world.entities.ids())
        .filter(|&other| other != id.entity() && world.is_alive(other))
        .map(|other| world.entities[other].area())
        .collect();
    let mut points: Vec<_> = spawn_points(world)
        .map(|(point_id, point)| {
            let origin = world.entities[point_id].origin;
            let barred = if client.bot.is_some() { point.no_bots } else { point.no_humans };
            let taken = others.iter().any(|other| other.meets(STANDING.at(origin + CLEARANCE)));
            let flaws = (point.for_teams, taken, barred, !(first && point.initial));
            (flaws, origin.distance(client.state.origin), point_id)
        })
        .collect();
    let least = points.iter().map(|&(flaws, ..)| flaws).min()?;
    points.retain(|&(flaws, ..)| flaws == least);
    points.sort_by(|a, b| b.1.total_cmp(&a.1));
    Some(points[world.level.random.below(points.len() / 2)].2)
}

/// Where a player stands at a spawn point, and facing where. A map without any has the middle of the world.
fn stance(world: &World, point: Option<EntityId>) -> (Vec3, Vec3) {
    point
        .map(|id| &world.entities[id])
        .map(|point| (point.origin + CLEARANCE, point.angles))
        .unwrap_or_default()
}

fn telefrag(world: &mut World, id: ClientId) {
    let space = world.entities[id.entity()].bounds.at(world.clients[id].state.origin);
    let hit = Hit {
        flags: HitFlags::UNSTOPPABLE,
        ..Hit::fatal(MeansOfDeath::TELEFRAG).dealt_by(Some(id.entity()))
    };
    for other in world.entities.ids().filter(|&other| other != id.entity()) {
        if world.entities[other].bleeds() && world.entities[other].area().meets(space) {
            combat::damage(world, other, hit);
        }
    }
}

fn flash(world: &mut World, id: ClientId, origin: Vec3, event: Event) {
    if let Some(effect) = effects::show(world, origin, event, 0) {
        effect.state.client = id.0.into();
    }
}
