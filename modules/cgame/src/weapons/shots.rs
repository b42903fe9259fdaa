//! Firing, and what is seen of shots that arrive at once.

use glam::{Quat, Vec2, Vec3};
use harena_sdk::graphics::{Color, Entity, Form, Vertex};
use harena_sdk::{EntityId, SurfaceFlags, Sweep};
use harena_shared::movement::{CROUCH_VIEW_HEIGHT, VIEW_HEIGHT};
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityKind, Event, Powerup, Weapon, angles, direction, mask, shotgun};

use super::{Discharge, Surface, WeaponLook, casings, foresight, impact};
use crate::assets::{shaders, sounds};
use crate::effects::{self, Fade, Particle, smoke};
use crate::entities::Tracked;
use crate::events::Occurrence;
use crate::{Channel, Stage, Stopwatch, world};

pub(crate) const QUAD_SOUND: &str = "sound/items/damage3.wav";

pub(super) const RAIL_CORE: &str = "railCore";
pub(super) const RAIL_DOT: &str = "railDisc";

/// How far ahead of the eye a shot starts.
pub(super) const MUZZLE_DISTANCE: f32 = 14.0;

/// The argument of a rail trail that ends in the sky.
const NO_SURFACE: i32 = 255;

/// The most dots in a rail's spiral. A longer trail spreads them out.
const MOST_DOTS: f32 = 300.0;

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
    casings::eject(stage, look.ejecta, &effects::placed(at.origin, at.state.rotation.base, 1.0));
    if let Some(hitscan) = look.hitscan {
        foresight::fire(stage, at.state.number.0.into(), at.state.weapon(), hitscan);
    }
}

pub(crate) fn missile_miss(stage: &mut Stage, at: &Occurrence) {
    // The hook's landing is the only one that names no weapon.
    let weapon = Some(at.state.weapon()).filter(|&it| it != Weapon::NONE).unwrap_or(Weapon::GRAPPLING_HOOK);
    impact(stage, weapon, Surface::wall(at.origin, direction::unpack(at.parm)), Color::WHITE);
}

pub(crate) fn missile_hit(stage: &mut Stage, at: &Occurrence) {
    effects::bleed(stage, at.origin, world::entity(at.state.other_entity));
    let flesh = Surface { origin: at.origin, normal: direction::unpack(at.parm), flesh: true };
    impact(stage, at.state.weapon(), flesh, Color::WHITE);
}

pub(crate) fn bullet(stage: &mut Stage, at: &Occurrence) {
    if foresight::covers(stage, at.state.other_entity, foresight::BULLETS) {
        return;
    }
    let shooter = world::entity(at.state.other_entity)
        .filter(|&shooter| stage.state.entities[shooter].present || stage.state.is_viewer(shooter));
    let start = shooter.map(|shooter| muzzle(&stage.state.entities[shooter]).0);
    let victim = world::entity(at.parm).filter(|_| at.event == Event::BULLET_HIT_FLESH);
    show_bullet(stage, Weapon::MACHINEGUN, start, at.origin, direction::unpack(at.parm), victim);
}

pub(crate) fn pellets(stage: &mut Stage, at: &Occurrence) {
    if !foresight::covers(stage, at.state.other_entity, foresight::PELLETS) {
        show_pellets(stage, at.origin, at.state.origin2, at.parm, world::entity(at.state.other_entity));
    }
}

pub(crate) fn rail(stage: &mut Stage, at: &Occurrence) {
    if !foresight::covers(stage, at.state.client, foresight::SLUGS) {
        let wall = (at.parm != NO_SURFACE).then(|| Surface::wall(at.origin, direction::unpack(at.parm)));
        show_slug(stage, at.state.client, at.state.origin2, at.origin, wall);
    }
}

/// A bullet that came from `start`, if the shooter is in sight, and hit `victim` or else a wall.
pub(super) fn show_bullet(
    stage: &mut Stage,
    weapon: Weapon,
    start: Option<Vec3>,
    end: Vec3,
    normal: Vec3,
    victim: Option<EntityId>,
) {
    if let Some(start) = start {
        smoke::churn(stage, start, end);
        if stage.state.random.chance(stage.settings.tracer_chance.get()) {
            tracer(stage, start, end);
        }
    }
    if victim.is_some() {
        return effects::bleed(stage, end, victim);
    }
    impact(stage, weapon, Surface::wall(end, normal), Color::WHITE);
    if stage.settings.lei_effects.get() {
        smoke::billow(stage, end, 14.0, stage.state.time, 600);
    }
}

pub(super) fn show_pellets(stage: &mut Stage, start: Vec3, aim: Vec3, seed: i32, shooter: Option<EntityId>) {
    let (forward, lavish) = (aim.normalize_or_zero(), stage.settings.lei_effects.get());
    match (world::in_liquid(start), lavish) {
        (true, _) => {}
        (false, true) => effects::fire::sparks(stage, start + forward * 32.0, forward, 6),
        (false, false) => effects::cloud(stage, shaders::SHOTGUN_SMOKE, start + forward * 32.0, 8.0, 900),
    }
    for end in shotgun::pattern(start, aim, seed) {
        let trace = world::trace(&Sweep::ray(start, end, mask::SHOT), shooter);
        smoke::churn(stage, start, trace.end);
        match trace.entity {
            Some(victim) if bleeds(stage, victim) => effects::bleed(stage, trace.end, Some(victim)),
            Some(_) if !trace.surface.contains(SurfaceFlags::NO_IMPACT) => {
                impact(stage, Weapon::SHOTGUN, Surface::wall(trace.end, trace.normal), Color::WHITE);
                if lavish {
                    effects::fire::sparks(stage, trace.end, trace.normal, 2);
                }
                if lavish && !trace.surface.contains(SurfaceFlags::METAL_STEPS) {
                    smoke::billow(stage, trace.end, 21.0, stage.state.time, 1200);
                }
            }
            _ => {}
        }
    }
}

/// The trail of a slug of client number `shooter`, and its impact.
pub(super) fn show_slug(
    stage: &mut Stage,
    shooter: i32,
    mut start: Vec3,
    mut end: Vec3,
    wall: Option<Surface>,
) {
    let [core, spiral] = stage.state.server.client_at(shooter).map_or([Color::WHITE; 2], |info| info.colors);
    if let Some(wall) = wall {
        impact(stage, Weapon::RAILGUN, wall, core);
    }
    start.z -= 4.0;
    // The game starts it at a gun in the right hand.
    if shooter == stage.state.player.client && !stage.state.camera.third_person {
        start += stage.state.camera.eye.axes[1]
            * match stage.settings.draw_gun.get() {
                2 => 8.0,
                3 => 4.0,
                _ => 0.0,
            };
    }
    if stage.settings.old_rail.get() {
        // A bare core is moved out of the line of sight.
        (start, end) = (start - Vec3::Z * 8.0, end - Vec3::Z * 8.0);
    } else {
        wind_spiral(stage, start, end, spiral);
    }
    if let shader @ Some(_) = stage.media.shader(RAIL_CORE) {
        let life = stage.settings.rail_time.get().clamp(0, 60_000);
        let beam = Entity { shader, color: core.dimmed(0.75), ..Entity::new(Form::RailCore(end), start) };
        stage.effects.add(Particle { fade: Fade::Brightness, ..Particle::new(beam, stage.state.time, life) });
    }
}

/// The dots drift outwards, and those far from the gun last longer.
fn wind_spiral(stage: &mut Stage, start: Vec3, end: Vec3, color: Color) {
    const GAP: f32 = 20.0;
    let Some(shader) = stage.media.shader(RAIL_DOT) else { return };
    let (along, length) = (end - start).normalize_and_length();
    let (spacing, side) = ((length / MOST_DOTS).max(10.0), -angles::perpendicular(along));
    for index in 0..((length - GAP) / spacing).ceil() as i32 {
        let distance = index as f32 * spacing;
        let outward = Quat::from_axis_angle(along, index as f32 * 20_f32.to_radians()) * side;
        let sprite = effects::sprite(shader, start + along * (GAP + distance) + outward * 4.0, 1.1, 0.0);
        let life = 600 + (distance / 2.0).min(5000.0) as i32;
        let dot = Particle::new(Entity { color, ..sprite }, stage.state.time, life);
        stage.effects.add(Particle { velocity: outward * 6.0, fade: Fade::Alpha, ..dot });
    }
}

pub(super) fn bleeds(stage: &Stage, hit: EntityId) -> bool {
    matches!(stage.state.entities[hit].state.kind(), EntityKind::PLAYER | EntityKind::ACTOR)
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
    (shooter.origin + Vec3::Z * height as f32 + aim * MUZZLE_DISTANCE, aim)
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

/// A streak somewhere along a bullet's path, for one frame.
fn tracer(stage: &mut Stage, start: Vec3, end: Vec3) {
    const SHORTEST_SHOT: f32 = 100.0;
    let (along, length) = (end - start).normalize_and_length();
    let Some(shader) = stage.media.shader(shaders::TRACER).filter(|_| length > SHORTEST_SHOT) else { return };
    let near = 50.0 + stage.state.random.unit() * (length - 60.0);
    let (tail, head) =
        (start + along * near, start + along * (near + stage.settings.tracer_length.get()).min(length));

    let side = along.cross(stage.state.camera.eye.axes[0]).normalize_or(stage.state.camera.eye.axes[1])
        * stage.settings.tracer_width.get();
    let corners =
        [(head + side, Vec2::Y), (head - side, Vec2::X), (tail - side, Vec2::ONE), (tail + side, Vec2::ZERO)];
    stage.scene.add_polygon(
        shader,
        &corners.map(|(position, texture)| Vertex { position, texture, color: Color::WHITE }),
    );
    stage.play_at(sounds::TRACER, tail.midpoint(head));
}
