//! What a user command does. People and bots both come through here.

use glam::Vec3;
use harena_sdk::{Bounds, ClientId, Contents, UserCommand};
use harena_shared::movement::{self, Movement, Outcome, WaterLevel};
use harena_shared::prelude::*;
use harena_shared::{
    Buttons, DmFlags, EntityFlags, Event, MeansOfDeath, MoveFlags, MoveKind, Powerup, touches_item,
};

use super::{condition, lag, spawn, spectate};
use crate::class::{self, Call};
use crate::combat::{self, Hit, shield};
use crate::devices::{Device, portal};
use crate::entity::Kind;
use crate::world::Terrain;
use crate::{World, items, movers, scores, triggers, weapons};

const SPECTATOR_SPEED: i32 = 400;
// In percent of the usual speed.
const HASTE: i32 = 130;
const SCOUT: i32 = 150;
/// Far enough around a player's origin to find every item within reach.
const REACH: Vec3 = Vec3::new(40.0, 40.0, 52.0);
/// The buttons that bring a dead player back, or end the intermission.
const CONTINUE: Buttons = Buttons::ATTACK.union(Buttons::USE_HOLDABLE);

/// Takes a command that a person has sent. With `g_synchronousClients` it waits for the next frame.
pub(crate) fn receive(world: &mut World, id: ClientId, command: UserCommand) {
    lag::hear(world, id, &command);
    if world.cvars.synchronous.get() {
        world.clients[id].command = command;
    } else {
        apply(world, id, command);
    }
}

/// With `g_synchronousClients`, moves each person through this frame by their latest command.
pub(crate) fn run_in_step(world: &mut World) {
    if world.cvars.synchronous.get() {
        for id in world.clients.matching(|client| client.bot.is_none() && client.in_match()) {
            apply(world, id, UserCommand { server_time: world.time, ..world.clients[id].command });
        }
    }
}

/// Plays one command of a client.
pub fn apply(world: &mut World, id: ClientId, mut command: UserCommand) {
    let client = &mut world.clients[id];
    if !client.in_match() {
        return;
    }
    // A client whose clock runs fast must not get to move further.
    command.server_time = command.server_time.clamp(world.time - 1000, world.time + 200);
    let elapsed = command.server_time - client.state.command_time;
    client.command = command;
    if elapsed < 1 {
        return;
    }
    let pressed = command.buttons() - std::mem::replace(&mut client.held, command.buttons());
    command.server_time = world.cvars.movement().command_time(command.server_time);

    if world.level.phase.shows_scores() {
        client.ready |= pressed.intersects(CONTINUE);
        client.state.set_flags(EntityFlags::TALK | EntityFlags::FIRING, false);
    } else if client.has_body() {
        play(world, id, command, elapsed.min(200));
    } else if !spectate::steer(world, id, pressed) {
        let client = &mut world.clients[id];
        client.state.move_kind =
            if client.life.noclip { MoveKind::Noclip } else { MoveKind::Spectator }.wire();
        client.state.speed = SPECTATOR_SPEED;
        travel(world, id, command, false);
        touch_triggers(world, id);
    }
}

fn play(world: &mut World, id: ClientId, mut command: UserCommand, elapsed: i32) {
    prepare(world, id);
    weapons::hook::obey(world, id, &command);
    shield::expand(world, id);
    if std::mem::take(&mut world.clients[id].life.cheers) {
        command.buttons |= Buttons::GESTURE.bits();
    }
    let sequence = world.clients[id].state.event_sequence;
    let melee_hit = weapons::swing(world, id, &command);
    let outcome = travel(world, id, command, melee_hit);
    super::show(world, id);

    for (event, _) in world.clients[id].state.events_since(sequence) {
        react(world, id, event);
    }
    touch_triggers(world, id);
    for other in outcome.touched {
        match &world.entities[other].kind {
            _ if !world.clients[id].is_alive() => break,
            Kind::Mover(_) => movers::touch(world, other, id),
            Kind::Custom(_) => class::call(world, other, Call::Touch(id)),
            _ => {}
        }
    }

    if world.clients[id].state.event_sequence != sequence {
        world.entities[id.entity()].event_time = Some(world.time);
    }

    if world.clients[id].is_alive() {
        forget_old_push(world, id);
        items::runes::refill(world, id, elapsed);
        condition::drift(world, id, elapsed);
    } else if world.clients[id].has_body() {
        spawn::return_if_due(world, id, command.buttons().intersects(CONTINUE));
    }
}

/// Sets what movement reads from the state.
fn prepare(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    let player = &mut client.state;
    player.move_kind = match (player.health() > 0, client.life.noclip) {
        (false, _) => MoveKind::Dead,
        (true, true) => MoveKind::Noclip,
        (true, false) => MoveKind::Normal,
    }
    .wire();
    let pace = match world.rules.items.rune_of(player) {
        Powerup::SCOUT => SCOUT,
        _ if player.has_powerup(Powerup::HASTE) => HASTE,
        _ => 100,
    };
    // Both have 16 bits on the wire.
    player.speed = (world.cvars.speed.get().saturating_mul(pace) / 100).clamp(0, 0xFFFF);
    player.gravity = world.cvars.gravity_now();
    if world.time > client.life.medal_until {
        player.set_flags(scores::MEDALS, false);
    }
}

fn travel(world: &mut World, id: ClientId, command: UserCommand, melee_hit: bool) -> Outcome {
    let client = &mut world.clients[id];
    let mut mask = movement::solid_mask(&client.state);
    mask.set(Contents::BOT_CLIP, client.bot.is_some() && client.is_alive());
    let (weapons, items) = (&world.rules.weapons, &world.rules.items);
    let movement = Movement { weapons, items, settings: world.cvars.movement(), mask, melee_hit };
    let outcome = movement.run(&mut client.state, command, &mut Terrain(world.server));
    (client.life.water_level, client.life.water_type) = (outcome.water_level, outcome.water_type);
    world.entities[id.entity()].bounds = outcome.bounds;
    outcome
}

/// Does the server's part of an event that movement raised.
fn react(world: &mut World, id: ClientId, event: Event) {
    match event {
        Event::FIRE_WEAPON => weapons::fire(world, id),
        Event::FALL_MEDIUM | Event::FALL_FAR if !world.cvars.flags().contains(DmFlags::NO_FALLING) => {
            // The landing has a cry of its own.
            world.clients[id].life.numb_until = world.time + 200;
            let amount = if event == Event::FALL_FAR { 10 } else { 5 };
            combat::damage(world, id.entity(), Hit::new(amount, MeansOfDeath::FALLING));
        }
        _ => {
            if let Some(effect) = event.used().and_then(|holdable| world.rules.holdables.get(&holdable)) {
                effect(world, id);
            }
        }
    }
}

fn touch_triggers(world: &mut World, id: ClientId) {
    let client = &world.clients[id];
    let playing = client.has_body();
    if client.life.noclip || playing && client.state.health() <= 0 {
        return;
    }
    let origin = client.state.origin;
    let space = world.entities[id.entity()].bounds.at(origin);
    let mut on_jump_pad = false;
    for other in world.server.entities_in_box(Bounds::POINT.at(origin).grown(REACH)) {
        let (entity, player) = (&world.entities[other], &world.clients[id].state);
        // A trigger may have killed the player, or moved it away from the others.
        if playing && player.health() <= 0 || player.origin != origin {
            break;
        }
        if !entity.contents.contains(Contents::TRIGGER) {
            continue;
        }
        let mut inside = || entity.area().meets(space) && world.server.touches(space, other);
        match &entity.kind {
            Kind::Item(_) if playing && touches_item(player, &entity.state, world.time) => {
                items::touch(world, other, id);
            }
            Kind::Trigger(trigger) if inside() => {
                on_jump_pad |= *trigger == triggers::Trigger::JumpPad;
                triggers::touch(world, other, id);
            }
            &Kind::Device(Device::Portal(end)) if playing && inside() => portal::enter(world, end, id),
            Kind::Custom(_) if playing && inside() => class::call(world, other, Call::Touch(id)),
            _ => {}
        }
    }
    if !on_jump_pad {
        world.clients[id].state.jump_pad_entity = 0;
    }
}

/// A player who has found their feet again is no longer falling on somebody's account.
fn forget_old_push(world: &mut World, id: ClientId) {
    let client = &mut world.clients[id];
    let sliding = client.state.move_flags().contains(MoveFlags::TIME_KNOCKBACK);
    if client.state.ground().is_some() && !sliding && client.life.water_level == WaterLevel::Dry {
        client.life.pushed_by = None;
    }
}
