//! What a player leaves on the ground, in water and in the air: a shadow, a wake, dust and breath.

use glam::{Vec2, Vec3};
use harena_sdk::cgame::scenery;
use harena_sdk::graphics::{Color, Entity, EntityFlags as DrawFlags, Orientation, Vertex};
use harena_sdk::{Bounds, Contents, EntityState, SurfaceFlags, Sweep};
use harena_shared::movement::STANDING;
use harena_shared::prelude::*;
use harena_shared::{Animation, EntityFlags, Powerup, mask};

use super::Rig;
use crate::assets::shaders;
use crate::effects::{self, Particle, smoke};
use crate::stopwatch::ticks;
use crate::{Stage, view, world};

pub(crate) const SHADOW: &str = "markShadow";
pub(crate) const WAKE: &str = "wake";
const DUST: &str = "hasteSmokePuff";

/// The values of `cg_shadows` that cgame has a part in. The engine does 2 on its own.
pub(super) const BLOB: i32 = 1;
const PLANAR: i32 = 3;

/// From this far above the ground, a player casts no shadow.
const SHADOW_REACH: f32 = 128.0;
const SOLES: Bounds = Bounds::new(Vec3::new(-15.0, -15.0, 0.0), Vec3::new(15.0, 15.0, 2.0));

/// Milliseconds between two breaths.
const BREATH_INTERVAL: i32 = 2000;

/// Draws a blob under a player, or returns the height at which the body is to cast a flat shadow.
pub(super) fn cast_shadow(
    stage: &mut Stage,
    caster: &EntityState,
    origin: Vec3,
    yaw: f32,
    size: f32,
) -> Option<f32> {
    let kind = stage.settings.shadows.get();
    if !matches!(kind, BLOB | PLANAR) || caster.has_powerup(Powerup::INVISIBILITY) {
        return None;
    }
    // The ground is within reach below, and a blob spreads from there by its width and its depth.
    let around = SHADOW_REACH / 2.0 + 48.0 * (1.0 + size);
    if kind == BLOB && !view::may_show(&stage.state, origin - Vec3::Z * SHADOW_REACH / 2.0, around) {
        return None;
    }
    let ground =
        world::trace(&Sweep::new(origin, origin - Vec3::Z * SHADOW_REACH, SOLES, mask::DEAD_SOLID), None);
    if ground.fraction == 1.0 || ground.start_solid {
        return None;
    }
    if kind == PLANAR {
        return Some(ground.end.z + 1.0);
    }
    let (shader, depth) = (stage.media.shader(SHADOW)?, Color::WHITE.dimmed(1.0 - ground.fraction));
    for piece in scenery::mark(ground.end, ground.normal, 24.0 * size, yaw, depth) {
        stage.scene.add_polygon(shader, &piece);
    }
    None
}

pub(super) fn leave(stage: &mut Stage, rig: &Rig, head: &Orientation) {
    let (wearer, origin) = (&rig.wearer, rig.lighting_origin);
    if rig.may_show && stage.settings.shadows.get() != 0 {
        draw_wake(stage, origin);
    }
    match Animation::from_field(wearer.legs_anim) {
        Some(Animation::LegsRun | Animation::LegsBack) if wearer.has_powerup(Powerup::HASTE) => {
            trail_haste(stage, origin)
        }
        Some(Animation::LegsLand | Animation::LegsLandBack) if stage.state.server.dust => {
            raise_dust(stage, origin)
        }
        _ => {}
    }
    let seen = !rig.flags.contains(DrawFlags::THIRD_PERSON);
    if stage.state.server.breath && seen && !wearer.flags().contains(EntityFlags::DEAD) {
        breathe(stage, wearer, head);
    }
}

/// Rings on the surface around a player who wades or swims with the head out.
fn draw_wake(stage: &mut Stage, origin: Vec3) {
    let (crown, feet) = (origin + Vec3::Z * STANDING.max.z, origin + Vec3::Z * STANDING.min.z);
    if !world::in_liquid(feet) || world::contents(crown, None).intersects(mask::LIQUID | Contents::SOLID) {
        return;
    }
    let surface = world::trace(&Sweep::ray(crown, feet, mask::LIQUID), None);
    if let Some(shader) = stage.media.shader(WAKE).filter(|_| surface.fraction < 1.0) {
        let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X].map(|texture| Vertex {
            position: surface.end + (texture * 64.0 - 32.0).extend(0.0),
            texture,
            color: Color::WHITE,
        });
        stage.scene.add_polygon(shader, &corners);
    }
}

fn trail_haste(stage: &mut Stage, origin: Vec3) {
    if ticks(stage.state.previous_time, stage.state.time, 100).next().is_some()
        && let Some(puff) = smoke::swelling(stage, DUST, origin - Vec3::Z * 16.0, 8.0, 1.0, 500)
    {
        stage.effects.add(puff);
    }
}

fn raise_dust(stage: &mut Stage, origin: Vec3) {
    let ground = || world::trace(&Sweep::ray(origin, origin - Vec3::Z * 64.0, mask::DEAD_SOLID), None);
    if ticks(stage.state.previous_time, stage.state.time, 40).next().is_some()
        && ground().surface.contains(SurfaceFlags::DUST)
        && let Some(puff) = smoke::swelling(stage, DUST, origin - Vec3::Z * 16.0, 24.0, 1.0, 500)
    {
        let color = Color::rgb(204, 204, 178).faded(smoke::THIN);
        stage.effects.add(Particle { entity: Entity { color, ..puff.entity }, ..puff });
    }
}

fn breathe(stage: &mut Stage, breather: &EntityState, head: &Orientation) {
    // So that a crowd does not breathe in step.
    let own_time = |time: i32| time.wrapping_add(i32::from(breather.number.0) * 613);
    let mouth = head.origin + head.axes[0] * 8.0 - head.axes[2] * 4.0;
    if ticks(own_time(stage.state.previous_time), own_time(stage.state.time), BREATH_INTERVAL)
        .next()
        .is_some()
        && !world::in_liquid(head.origin)
        && let Some(puff) = effects::puff(stage, shaders::SHOTGUN_SMOKE, mouth, 16.0, 0.66, 1500)
    {
        stage.effects.add(Particle { velocity: Vec3::Z * 8.0, onset: 0.27, ..puff });
    }
}
