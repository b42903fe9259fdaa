//! Drawing what the snapshots hold.

mod bases;
mod items;
mod missiles;
mod portals;
mod tracked;

use glam::Vec3;
use harena_sdk::audio::Source;
use harena_sdk::graphics::{Entity, EntityFlags as DrawFlags, Form, Model, Orientation, Pose};
use harena_sdk::{EntityId, EntityState};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind, EventCursor, angles};
pub(crate) use tracked::COAST;
pub use tracked::{Entities, Tracked};

use crate::{Channel, Match, Stage, Stopwatch, events, players, world};

/// The `solid` of an entity whose shape is the inline model in its `model`.
pub(crate) const INLINE_SOLID: i32 = 0xFF_FFFF;

/// Adds one entity to the scene. Its state and place are in [`Match::entities`].
pub type Painter = fn(&mut Stage, EntityId);

pub(crate) const STOCK: &[(EntityKind, Painter)] = &[
    (EntityKind::GENERAL, draw_model),
    (EntityKind::PLAYER, players::draw),
    (EntityKind::ACTOR, players::draw),
    (EntityKind::ITEM, items::draw),
    (EntityKind::MISSILE, missiles::draw),
    (EntityKind::GRAPPLE, missiles::draw),
    (EntityKind::MOVER, draw_mover),
    (EntityKind::BEAM, draw_laser),
    (EntityKind::PORTAL, portals::draw),
    (EntityKind::SPEAKER, sound_speaker),
    (EntityKind::TEAM, bases::draw),
];

/// Works out where each entity of the current snapshot is at the frame's time.
pub(crate) fn locate(state: &mut Match) {
    let shown = state.timeline.current();
    for EntityState { number, .. } in &shown.entities {
        let (origin, angles) = state.entities[*number].place_at(state.time, &state.timeline);
        let ground = state.entities[*number].state.ground();
        let carried = if state.entities[*number].is_interpolated() {
            Vec3::ZERO
        } else {
            state.entities.travel(ground, origin, shown.server_time, state.time)
        };
        let tracked = &mut state.entities[*number];
        (tracked.origin, tracked.angles) = (world::tame(origin + carried), world::tame(angles));
    }
}

/// Snapshots leave the viewer's own entity out, so it is made from the predicted player.
pub(crate) fn locate_own(state: &mut Match) {
    let player = &state.player;
    let own = &mut state.entities[player.entity()];
    player.write_entity(&mut own.state, &mut EventCursor(player.event_sequence), false);
    (own.origin, own.angles) = (player.origin, player.view_angles);
}

pub(crate) fn draw(stage: &mut Stage) {
    players::load_in_lull(stage);
    hasten_missiles(stage);
    draw_one(stage, stage.state.player.entity());
    for index in 0..stage.state.timeline.current().entities.len() {
        draw_one(stage, stage.state.timeline.current().entities[index].number);
    }
    sustain_speakers(stage);
}

/// Moves the sounds that follow an entity, and returns where to. A door's origin can be far from the door.
pub(crate) fn place_sounds(stage: &mut Stage, entity: EntityId, state: &EntityState, origin: Vec3) -> Vec3 {
    let bounds = (state.solid == INLINE_SOLID).then(|| stage.media.inline_bounds(state.model)).flatten();
    let origin = world::tame(origin + bounds.map_or(Vec3::ZERO, |bounds| bounds.center()));
    stage.soundscape.place(entity, origin);
    origin
}

/// Missiles are drawn [ahead of the frame's time](missiles), so they start and explode as soon as the next
/// snapshot tells of it.
fn hasten_missiles(stage: &mut Stage) {
    let now = stage.state.time;
    for index in 0..stage.state.timeline.smooth_next().map_or(0, |next| next.entities.len()) {
        let coming = &stage.state.timeline.base().entities[index];
        let tracked = &mut stage.state.entities[coming.number];
        match (tracked.present.then(|| tracked.state.kind()), coming.kind()) {
            (None, EntityKind::MISSILE) if coming.position.time <= now => {
                tracked.preview(coming, now);
                draw_one(stage, coming.number);
            }
            (Some(EntityKind::MISSILE), EntityKind::GENERAL) => {
                tracked.state = *coming;
                events::raise_if_new(stage, *coming, now);
            }
            _ => {}
        }
    }
}

fn draw_one(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    let painter = stage.registry.entities.get(&state.kind()).copied();
    if painter.is_none() && state.kind().event().is_some() {
        return;
    }

    let sound_origin = place_sounds(stage, entity, &state, origin);
    if let Some(sound) = stage.media.sound(stage.state.server.sound(state.loop_sound)) {
        stage.add_loop(sound, entity, sound_origin);
    }
    if state.constant_light != 0 {
        let [red, green, blue, reach] = state.constant_light.to_le_bytes().map(f32::from);
        stage.scene.add_light(origin, reach * 4.0, Vec3::new(red, green, blue) / 255.0);
    }
    if let Some(paint) = painter {
        paint(stage, entity);
    }
}

/// A speaker leaves the snapshots when it goes out of sight, but it can still be heard round the corner.
fn sustain_speakers(stage: &mut Stage) {
    for &speaker in &stage.effects.speakers {
        let Tracked { state, origin, present, .. } = &stage.state.entities[speaker];
        if !present
            && state.kind() == EntityKind::SPEAKER
            && let Some(sound) = stage.media.sound(stage.state.server.sound(state.loop_sound))
        {
            stage.soundscape.add_ambient_loop(state.number, *origin, sound);
        }
    }
}

fn draw_model(stage: &mut Stage, entity: EntityId) {
    let state = stage.state.entities[entity].state;
    let model = stage.media.model(stage.state.server.model(state.model));
    if let Some(model) = model.filter(|_| !state.flags().contains(EntityFlags::NO_DRAW)) {
        let drawn = rigid(&stage.state.entities[entity], model, state.frame as u32);
        stage.scene.add(&drawn);
    }
}

fn draw_mover(stage: &mut Stage, entity: EntityId) {
    let state = stage.state.entities[entity].state;
    let body = match state.solid {
        INLINE_SOLID => stage.media.inline_model(state.model),
        _ => stage.media.model(stage.state.server.model(state.model)),
    };
    let ornament = stage.media.model(stage.state.server.model(state.model2));
    // A body with two skins flickers between them.
    for (model, variant) in [(body, (stage.state.time >> 6 & 1) as u32), (ornament, 0)] {
        if let Some(drawn) = model.map(|model| rigid(&stage.state.entities[entity], model, 0)) {
            stage.scene.add(&Entity { variant, flags: DrawFlags::NO_SHADOW, ..drawn });
        }
    }
}

fn rigid(tracked: &Tracked, model: Model, frame: u32) -> Entity {
    let mut drawn =
        Entity::model(model, Orientation { origin: tracked.origin, axes: angles::axes(tracked.angles) });
    if let Form::Model { pose, .. } = &mut drawn.form {
        *pose = Pose { from: frame, to: frame, fraction: 0.0 };
    }
    drawn
}

fn draw_laser(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    stage.scene.add(&Entity::new(Form::Beam(state.origin2), origin));
}

/// A speaker repeats after `frame` tenths of a second, give or take `client` tenths. Without that spread it
/// waits to be triggered.
fn sound_speaker(stage: &mut Stage, entity: EntityId) {
    stage.effects.speakers.insert(entity);
    let now = stage.state.time;
    let speaker = &mut stage.state.entities[entity];
    let state = speaker.state;
    if state.client == 0 || speaker.timer.within(now, speaker.delay) {
        return;
    }
    speaker.timer = Stopwatch::at(now);
    speaker.delay = ((state.frame as f32 + state.client as f32 * stage.state.random.signed()) * 100.0) as i32;
    let name = stage.state.server.sound(state.event_parm).to_owned();
    stage.play(&name, Source::Entity(entity), Channel::Item);
}
