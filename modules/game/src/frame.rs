//! The order of a frame.

use harena_sdk::EntityId;
use harena_shared::Event;

use crate::class::{self, Call};
use crate::client::{condition, connection, input, lag, spectate};
use crate::combat::corpse;
use crate::entity::Kind;
use crate::weapons::missile;
use crate::{
    World, bots, census, devices, intermission, items, movers, notices, scores, targets, teams, triggers,
    warmup,
};

pub(crate) fn run(world: &mut World) {
    connection::advertise_password(world);
    bots::run(world);
    input::run_in_step(world);
    // Missiles go last, so that they meet players and movers where this frame leaves them.
    for id in world.entities.ids() {
        run_entity(world, id);
    }
    for id in world.entities.ids() {
        match world.entities[id].kind {
            Kind::Missile(_) => missile::fly(world, id),
            Kind::Device(_) => devices::run(world, id),
            _ => {}
        }
    }
    for id in world.clients.in_match() {
        condition::end_frame(world, id);
    }
    world.active_rules().for_each(|rule| rule.frame(world));
    notices::run(world);
    census::run(world);
    warmup::run(world);
    intermission::run(world);
    scores::refresh_final(world);
    spectate::run(world);
    teams::overlay::run(world);
    lag::start_clock(world);
}

fn run_entity(world: &mut World, id: EntityId) {
    let time = world.time;
    if world.entities[id].event_time.is_some_and(|then| time - then > Event::LIFETIME) {
        end_event(world, id);
    }
    match world.entities[id].kind {
        Kind::Mover(_) => movers::run(world, id),
        Kind::Item(_) => crate::toss::run(world, id, items::BOUNCE),
        Kind::Corpse(_) => crate::toss::run(world, id, 0.0),
        Kind::Custom(_) => {
            class::call(world, id, Call::Frame);
            triggers::hurt_creature(world, id);
        }
        _ => {}
    }
    if world.entities[id].think_at.is_some_and(|due| due <= time) {
        world.entities[id].think_at = None;
        think(world, id);
    }
}

fn end_event(world: &mut World, id: EntityId) {
    let entity = &mut world.entities[id];
    entity.event_time = None;
    entity.state.event = 0;
    if entity.kind == Kind::Spent {
        world.remove(id);
    } else if let Some(client) = id.client() {
        world.clients[client].state.external_event = 0;
    }
}

fn think(world: &mut World, id: EntityId) {
    match &world.entities[id].kind {
        Kind::Item(_) => items::think(world, id),
        Kind::Missile(_) => missile::expire(world, id),
        Kind::Device(_) => devices::think(world, id),
        Kind::Corpse(_) => corpse::sink(world, id),
        Kind::Mover(_) => movers::think(world, id),
        Kind::Target(_) => targets::think(world, id),
        Kind::Custom(_) => class::call(world, id, Call::Think),
        _ => {}
    }
}
