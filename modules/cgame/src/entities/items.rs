//! Items that wait to be picked up.

use glam::Vec3;
use harena_sdk::graphics::{Entity, EntityFlags as DrawFlags, Orientation, Pose};
use harena_sdk::{EntityId, EntityState};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, Holdable, ItemKind, ItemSpec, Weapon};

use super::Tracked;
use crate::assets::sounds;
use crate::{Stage, effects};

/// Milliseconds that an item takes to grow back.
const GROWTH: i32 = 1000;

pub(super) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, timer, .. } = stage.state.entities[entity];
    let Some(&item) = stage.registry.items.get(state.item()) else { return };
    // Prediction starts from the next snapshot, so an item taken in that one must not flicker back until then.
    let hidden = |state: &EntityState| state.flags().contains(EntityFlags::NO_DRAW);
    let gone_next = stage.state.timeline.smooth_next().is_some()
        && stage.state.entities[entity].next().is_none_or(hidden);
    if hidden(&state) || gone_next {
        return;
    }
    if stage.settings.simple_items.get() && !matches!(item.kind, ItemKind::Team(_)) {
        if let Some(icon) = stage.media.shader(item.icon) {
            stage.scene.add(&effects::sprite(icon, origin, 14.0, 0.0));
        }
        return;
    }

    let now = stage.state.time;
    let origin = origin + Vec3::Z * bob(entity, now);
    let size = 1.0 - timer.remaining(now, GROWTH);
    if size == 0.0 {
        return;
    }
    let yaw = spin(now, if item.kind == ItemKind::Health { 1024 } else { 2048 });
    match item.kind {
        ItemKind::Weapon(weapon) => {
            draw_weapon(stage, weapon, origin, yaw, size);
            stage.play_loop(sounds::WEAPON_HOVER, entity, origin);
        }
        _ => draw_pickup(stage, &item, origin, yaw, size),
    }
}

fn draw_pickup(stage: &mut Stage, item: &ItemSpec, origin: Vec3, yaw: f32, size: f32) {
    let scale = if item.kind == ItemKind::Holdable(Holdable::KAMIKAZE) { 2.0 } else { 1.0 };
    let flags = if item.kind == ItemKind::Armor { DrawFlags::MIN_LIGHT } else { DrawFlags::empty() };
    if let Some(model) = item.models.first().and_then(|name| stage.media.model(name)) {
        stage.scene.add(&Entity { flags, ..Entity::model(model, upright(origin, yaw, size * scale)) });
    }

    let halo = match item.kind {
        ItemKind::Health => upright(origin, 0.0, size),
        ItemKind::Powerup(_) => upright(origin + Vec3::Z * 12.0, -spin(stage.state.time, 1024), size),
        _ => return,
    };
    if let Some(model) = item.models.get(1).and_then(|name| stage.media.optional_model(name)) {
        stage.scene.add(&Entity::model(model, halo));
    }
}

/// A weapon's origin is its grip, so it is shifted to spin about its middle.
fn draw_weapon(stage: &mut Stage, weapon: Weapon, origin: Vec3, yaw: f32, size: f32) {
    let Some(models) = stage.media.weapon(weapon, &stage.registry.items) else { return };
    let to_grip = Orientation { origin: -models.center, ..Orientation::IDENTITY };
    let grip = upright(origin + Vec3::Z * 8.0, yaw, 1.0).attach(&to_grip).origin;
    let place = upright(grip, yaw, size * 1.5);

    let flags = DrawFlags::MIN_LIGHT;
    stage.scene.add(&Entity { flags, ..Entity::model(models.gun, place) });
    if let Some(barrel) = models.barrel
        && let Some(tag) = models.gun.tag(Pose::default(), "tag_barrel")
    {
        let origin = place.attach(&tag).origin;
        stage.scene.add(&Entity { flags, ..Entity::model(barrel, Orientation { origin, ..place }) });
    }
}

fn upright(origin: Vec3, yaw: f32, scale: f32) -> Orientation {
    effects::placed(origin, Vec3::Y * yaw, scale)
}

/// Each slot has its own pace, so that a row of items ripples.
fn bob(entity: EntityId, now: i32) -> f32 {
    let pace = 0.005 + f64::from(entity.0) * 0.000_01;
    4.0 + 4.0 * ((f64::from(now) + 1000.0) * pace).cos() as f32
}

fn spin(now: i32, period: i32) -> f32 {
    now.rem_euclid(period) as f32 * 360.0 / period as f32
}
