//! Firing, and what is seen of shots that arrive at once.

use glam::{Quat, Vec2, Vec3};
use harena_sdk::graphics::{Color, Entity, Form, Orientation, Vertex};
use harena_sdk::{Contents, EntityId, SurfaceFlags, Sweep};
use harena_shared::movement::{CROUCH_VIEW_HEIGHT, VIEW_HEIGHT};
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityKind, Event, Powerup, Weapon, angles, direction, mask, shotgun};

use super::{Blast, Discharge, WeaponLook};
use crate::assets::{shaders, sounds};
use crate::effects::{self, Debris, Fade, Particle};
use crate::entities::Tracked;
use crate::events::Occurrence;
use crate::{Channel, Stage, Stopwatch, world};

pub(crate) const QUAD_SOUND: &str = "sound/items/damage3.wav";

/// The part of all bullets that show a streak.
const TRACER_CHANCE: f32 = 0.4;

/// The argument of a rail trail that ends in the sky.
const NO_SURFACE: i32 = 255;

/// The most dots in a rail's spiral. A longer trail spreads them out.
const MOST_DOTS: f32 = 200.0;

/// Shows and sounds a shot of `weapon` landing on a surface that faces `normal`.
pub fn impact(stage: &mut Stage, weapon: Weapon, origin: Vec3, normal: Vec3, color: Color) {
    let impact = stage.registry.look(weapon).impact;
    if let Some(sound) = stage.state.random.pick(impact.sounds) {
        stage.play_at(sound, origin);
    }

    let turn = stage.state.random.unit() * 360.0;
    // Blasts of the same moment would otherwise animate in step.
    let born = stage.state.time.wrapping_sub(stage.state.random.below(64) as i32);
    let particle = |entity| Particle { glow: impact.glow, ..Particle::new(entity, born, impact.life) };
    let blast = match impact.blast {
        Blast::None => None,
        Blast::Custom(show) => return show(stage, origin, normal),
        Blast::Fireball(shader) => stage.media.shader(shader).map(|shader| {
            let ball = effects::sprite(shader, origin + normal * 16.0, 30.0, turn);
            Particle {
                growth: 42.0,
                fade: Fade::Alpha,
                ..particle(Entity { color: color.faded(0.33), ..ball })
            }
        }),
        Blast::Splash { model, shader } => stage.media.model(model).map(|model| {
            let place = Orientation { origin, axes: effects::axes_along(normal, turn) };
            particle(Entity { shader: stage.media.shader(shader), color, ..Entity::model(model, place) })
        }),
    };
    if let Some(blast) = blast {
        stage.effects.add(blast);
    }
}

pub(crate) fn fire(stage: &mut Stage, at: &Occurrence) {
    let look = stage.registry.look(at.state.weapon());
    let figure = &mut stage.state.entities[at.state.number].figure;
    figure.fired = Stopwatch::at(stage.state.time);
    if figure.barrel.driven && matches!(look.discharge, Discharge::Beam { .. }) {
        return;
    }
    if at.state.has_powerup(Powerup::QUAD) {
        stage.play(QUAD_SOUND, at.source, Channel::Item);
    }
    if let Some(sound) = stage.state.random.pick(look.fire_sounds) {
        stage.play(sound, at.source, Channel::Weapon);
    }
    if let Some((model, count)) = look.casings {
        (0..count).for_each(|_| eject(stage, at, model));
    }
}

pub(crate) fn missile_miss(stage: &mut Stage, at: &Occurrence) {
    impact(stage, at.state.weapon(), at.origin, direction::unpack(at.parm), Color::WHITE);
}

pub(crate) fn missile_hit(stage: &mut Stage, at: &Occurrence) {
    effects::bleed(stage, at.origin, world::entity(at.state.other_entity));
    if stage.registry.look(at.state.weapon()).impact.on_flesh {
        missile_miss(stage, at);
    }
}

pub(crate) fn bullet(stage: &mut Stage, at: &Occurrence) {
    let shooter = world::entity(at.state.other_entity)
        .filter(|&shooter| stage.state.entities[shooter].present || stage.state.is_viewer(shooter));
    if let Some((start, _)) = shooter.map(|shooter| muzzle(&stage.state.entities[shooter])) {
        wake(stage, start, at.origin);
        if stage.state.random.chance(TRACER_CHANCE) {
            tracer(stage, start, at.origin);
        }
    }
    if at.event == Event::BULLET_HIT_FLESH {
        effects::bleed(stage, at.origin, world::entity(at.parm));
    } else {
        impact(stage, Weapon::MACHINEGUN, at.origin, direction::unpack(at.parm), Color::WHITE);
    }
}

pub(crate) fn pellets(stage: &mut Stage, at: &Occurrence) {
    let (start, aim) = (at.origin, at.state.origin2);
    if !world::in_liquid(start) {
        effects::cloud(stage, shaders::SHOTGUN_SMOKE, start + aim.normalize_or_zero() * 32.0, 8.0, 900);
    }
    for end in shotgun::pattern(start, aim, at.parm) {
        let trace = world::trace(&Sweep::ray(start, end, mask::SHOT), world::entity(at.state.other_entity));
        wake(stage, start, trace.end);
        let bleeds = |hit: EntityId| {
            matches!(stage.state.entities[hit].state.kind(), EntityKind::PLAYER | EntityKind::ACTOR)
        };
        match trace.entity {
            Some(victim) if bleeds(victim) => effects::bleed(stage, trace.end, Some(victim)),
            Some(_) if !trace.surface.contains(SurfaceFlags::NO_IMPACT) => {
                impact(stage, Weapon::SHOTGUN, trace.end, trace.normal, Color::WHITE);
            }
            _ => {}
        }
    }
}

pub(crate) fn rail(stage: &mut Stage, at: &Occurrence) {
    let [core, spiral] =
        stage.state.server.client_at(at.state.client).map_or([Color::WHITE; 2], |info| info.colors);
    let (start, end) = (at.state.origin2 - Vec3::Z * 4.0, at.origin);
    let (now, life) = (stage.state.time, stage.settings.rail_time.get().clamp(0, 60_000));

    if let shader @ Some(_) = stage.media.shader("railCore") {
        let beam = Entity { shader, color: core.dimmed(0.75), ..Entity::new(Form::RailCore(end), start) };
        stage.effects.add(Particle { fade: Fade::Brightness, ..Particle::new(beam, now, life) });
    }
    if let Some(shader) = stage.media.shader("railDisc").filter(|_| !stage.settings.old_rail.get()) {
        let (along, length) = (end - start).normalize_and_length();
        let spacing = (length / MOST_DOTS).max(10.0);
        let side = angles::perpendicular(along);
        for dot in 2..(length / spacing) as i32 {
            let distance = dot as f32 * spacing;
            let outward = Quat::from_axis_angle(along, dot as f32 * 20_f32.to_radians()) * side;
            let sprite = effects::sprite(shader, start + along * distance + outward * 4.0, 1.1, 0.0);
            let dot = Particle::new(Entity { color: spiral, ..sprite }, now, life + (distance / 4.0) as i32);
            stage.effects.add(Particle { velocity: outward * 6.0, fade: Fade::Brightness, ..dot });
        }
    }
    if at.parm != NO_SURFACE {
        impact(stage, Weapon::RAILGUN, end, direction::unpack(at.parm), core);
    }
}

/// Where a player's shots start, and which way they go.
pub(super) fn muzzle(shooter: &Tracked) -> (Vec3, Vec3) {
    let height = match Animation::from_field(shooter.state.legs_anim) {
        Some(Animation::LegsIdleCrouched | Animation::LegsWalkCrouched | Animation::LegsBackCrouched) => {
            CROUCH_VIEW_HEIGHT
        }
        _ => VIEW_HEIGHT,
    };
    let aim = angles::forward(shooter.angles);
    (shooter.origin + Vec3::Z * height as f32 + aim * 14.0, aim)
}

/// The colour of a weapon in the hands of client number `owner`.
pub(super) fn tint(stage: &Stage, look: &WeaponLook, owner: i32) -> Color {
    stage
        .state
        .server
        .client_at(owner)
        .filter(|_| look.owner_colored)
        .map_or(Color::WHITE, |info| info.colors[0])
}

fn eject(stage: &mut Stage, at: &Occurrence, model: &str) {
    let life = stage.settings.brass_time.get().min(60_000);
    let Some(model) = stage.media.model(model).filter(|_| life > 0) else { return };
    let turn = at.state.rotation.base;
    let [forward, left, up] = angles::axes(turn);
    let origin = at.origin + forward * 8.0 - left * 4.0 + Vec3::Z * 18.0;

    let random = &mut stage.state.random;
    let speed = if world::in_liquid(origin) { 0.1 } else { 1.0 };
    let velocity = (forward * 20.0 - left * 60.0 + up * 100.0 + effects::scatter(random) * 35.0) * speed;
    let casing = Debris::new(model, origin, velocity, stage.state.time, life + random.below(500) as i32);
    stage.effects.throw(Debris { angles: turn, spin: effects::scatter(random) * 500.0, ..casing });
}

/// Leaves bubbles along the part of a shot that is under water.
fn wake(stage: &mut Stage, start: Vec3, end: Vec3) {
    let wet = |point| world::contents(point, None).contains(Contents::WATER);
    let surface = |dry, wet| world::trace(&Sweep::ray(dry, wet, Contents::WATER), None).end;
    let (from, to) = match (wet(start), wet(end)) {
        (true, true) => (start, end),
        (true, false) => (start, surface(end, start)),
        (false, true) => (surface(start, end), end),
        (false, false) => return,
    };
    effects::bubbles(stage, from, to, 32.0);
}

/// A streak somewhere along a bullet's path, for one frame.
fn tracer(stage: &mut Stage, start: Vec3, end: Vec3) {
    const LENGTH: f32 = 100.0;
    let (along, length) = (end - start).normalize_and_length();
    let Some(shader) = stage.media.shader(shaders::TRACER).filter(|_| length > LENGTH) else { return };
    let near = 50.0 + stage.state.random.unit() * (length - 60.0);
    let (tail, head) = (start + along * near, start + along * (near + LENGTH).min(length));

    let side = along.cross(stage.state.camera.eye.axes[0]).normalize_or(stage.state.camera.eye.axes[1]);
    let corners =
        [(head + side, Vec2::Y), (head - side, Vec2::X), (tail - side, Vec2::ONE), (tail + side, Vec2::ZERO)];
    stage.scene.add_polygon(
        shader,
        &corners.map(|(position, texture)| Vertex { position, texture, color: Color::WHITE }),
    );
    stage.play_at(sounds::TRACER, tail.midpoint(head));
}
