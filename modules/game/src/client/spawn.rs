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

use super::points::{self, spawn_points, stance};
use super::{Life, condition, input};
use crate::combat::{self, Hit, HitFlags, corpse};
use crate::entity::{Entity, Kind};
use crate::map::Place;
use crate::{Verdict, World, effects, intermission, rounds, scores, targets};

/// The health above the usual limit that a player starts with.
const BONUS_HEALTH: i32 = 25;
/// How long a player stays dead at least, in milliseconds.
const RESPAWN_DELAY: i32 = 1700;
const EXIT_SPEED: f32 = 400.0;

/// Gives a player a new life, if the rules allow one. A dead one leaves the body.
pub fn respawn(world: &mut World, id: ClientId) {
    let client = &world.clients[id];
    if client.has_body() && !client.is_alive() {
        corpse::leave(world, id);
    }
    spawn(world, id);
}

/// When a player who dies now may return.
pub(crate) fn due(world: &World) -> i32 {
    let (earliest, wave) = (world.time + RESPAWN_DELAY, world.cvars.respawn_waves.get().min(3600));
    match world.level.round {
        Some(round) if round.stage == rounds::Stage::Lineup => world.time,
        None if wave > 0 => earliest + (-earliest).rem_euclid(wave * 1000),
        _ => earliest,
    }
}

/// Brings a dead player back whose time has come: if they `ask`, or have put it off for too long.
pub(super) fn return_if_due(world: &mut World, id: ClientId, ask: bool) {
    let (waited, longest) = (world.time - world.clients[id].life.respawn_at, world.cvars.force_respawn.get());
    let overdue = longest > 0 && waited > longest.saturating_mul(1000);
    if waited > 0 && (ask || overdue) {
        respawn(world, id);
    }
}

/// Moves a player to `origin`, killing whoever is there. With `facing`, it comes out running that way.
pub fn teleport(world: &mut World, id: ClientId, origin: Vec3, facing: Option<Vec3>) {
    let playing = world.clients[id].has_body();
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

/// Teleports a player to a spawn point, which is not the nearest.
pub fn teleport_away(world: &mut World, id: ClientId) {
    let point = points::choose(world, id, &[], false);
    let (origin, facing) = stance(world, point);
    teleport(world, id, origin, Some(facing));
}

pub(crate) fn spawn(world: &mut World, id: ClientId) {
    let was_out = world.clients[id].eliminated;
    let out = world.clients[id].is_playing()
        && !world.level.phase.shows_scores()
        && world.active_rules().any(|rule| rule.may_spawn(world, id) == Verdict::Deny);
    let client = &mut world.clients[id];
    (client.eliminated, client.following) = (out, None);
    let playing = client.has_body();
    let point = if playing { choose_point(world, id) } else { None };
    let (origin, facing) = match &world.clients[id] {
        // A telefrag would be of a teammate, or would set off a chain of them as all line up for a round.
        _ if playing && (world.level.game_type.has_teams() || world.level.round.is_some()) => {
            let (origin, facing) = stance(world, point);
            (points::elbow_room(world, id, origin), facing)
        }
        _ if playing => stance(world, point),
        // The eliminated look on from where they fell.
        client if out && client.has_spawned => (client.state.origin, client.state.view_angles.with_z(0.0)),
        _ => overlook(world),
    };
    reset(world, id, origin, facing);
    if out != was_out {
        scores::rank(world);
    }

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
        player.weapon = (1..Weapon::COUNT as i32)
            .filter(|&it| player.has_weapon(Weapon(it)))
            .max_by_key(|&it| Weapon(it) != Weapon::GRAPPLING_HOOK)
            .unwrap_or(0);
        flash(world, id, origin, Event::PLAYER_TELEPORT_IN);
    }

    // A first move puts the player on the floor and starts the animations. A person's goes by their own clock,
    // as their prediction does.
    let client = &world.clients[id];
    let server_time = if client.bot.is_some() { world.time } else { client.command.server_time };
    input::apply(world, id, UserCommand { server_time, weapon: client.state.weapon as u8, ..client.command });
    super::show(world, id);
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

fn choose_point(world: &mut World, id: ClientId) -> Option<EntityId> {
    let client = &world.clients[id];
    let first = client.local && client.state.persistant(Persistant::SPAWN_COUNT) == 0;
    let mut groups = Vec::new();
    world.active_rules().for_each(|rule| rule.spawn_groups(world, id, &mut groups));
    points::choose(world, id, &groups, first)
}

fn reset(world: &mut World, id: ClientId, origin: Vec3, facing: Vec3) {
    let client = &mut world.clients[id];
    let playing = client.has_body();
    client.has_spawned |= playing;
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
    player.set_stat(Stat::HEALTH, if client.eliminated { 0 } else { client.handicap + BONUS_HEALTH });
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
