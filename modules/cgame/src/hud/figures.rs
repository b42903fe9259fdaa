//! Heads and items as small pictures: models, icons or nothing, as the player prefers.

use glam::{Vec2, Vec3};
use harena_sdk::graphics::{Color, Entity, EntityFlags, Form, Model, Orientation, Pose, Rect, Shader, Skin};
use harena_shared::{Item, ItemKind, Powerup, Weapon, angles};

use super::Canvas;
use super::canvas::MODEL_FOV;
use crate::{Stage, players};

/// The angles of a model that faces the viewer.
pub(super) const FACING: Vec3 = Vec3::new(0.0, 180.0, 0.0);

/// Draws a client's head in a square, turned by `turn`.
pub(super) fn head(stage: &mut Stage, canvas: &mut Canvas, square: Rect, client: i32, turn: Vec3) {
    if !wants_models(stage) {
        return face(stage, canvas, square, client);
    }
    let Some(outfit) = players::outfit_of(stage, client) else { return };
    let (model, skin) = outfit.head;
    let bounds = model.bounds();
    // A head turns on its neck, and not about the middle of its hair.
    let middle = Vec3::new(0.0, bounds.center().y, -bounds.center().z);
    let origin = middle + Vec3::X * distance(0.7 * bounds.size().z) + outfit.animations.head_offset;
    canvas.model(square, &figure(model, Some(skin), origin, angles::axes(turn)), stage.state.time);
}

/// Draws the flat picture of a client's face.
pub(super) fn face(stage: &mut Stage, canvas: &mut Canvas, square: Rect, client: i32) {
    if stage.hud.settings.draw_icons.get() {
        let outfit = players::outfit_of(stage, client);
        canvas.picture(square, outfit.and_then(|outfit| outfit.icon), Color::WHITE);
    }
}

/// Draws an item in a square, turned by `yaw` degrees.
pub(super) fn item(stage: &mut Stage, canvas: &mut Canvas, square: Rect, item: Option<Item>, yaw: f32) {
    let Some(&spec) = item.and_then(|item| stage.registry.items.get(item)) else { return };
    let model = spec.models.first().filter(|_| wants_models(stage)).and_then(|name| stage.media.model(name));
    if let Some(model) = model {
        let (bounds, axes) = (model.bounds(), angles::axes(Vec3::Y * yaw));
        let middle = Orientation { origin: Vec3::ZERO, axes }
            .attach(&Orientation { origin: bounds.center(), ..Orientation::IDENTITY });
        // What is squat needs room for its corners as it turns; a flag does not.
        let reach = (0.7 * bounds.size().truncate().max_element()).max(0.55 * bounds.size().z);
        let origin = Vec3::X * distance(reach) - middle.origin;
        canvas.model(square, &figure(model, None, origin, axes), stage.state.time);
    } else if stage.hud.settings.draw_icons.get() {
        let center = square.position + square.size / 2.0;
        canvas.icon(center, square.size.y * 0.85, stage.media.shader(spec.icon), Color::WHITE);
    }
}

/// The flat picture of an item.
pub(super) fn icon(stage: &mut Stage, item: Option<Item>) -> Option<Shader> {
    stage.media.shader(stage.registry.items.get(item?)?.icon)
}

pub(super) fn weapon_icon(stage: &mut Stage, weapon: Weapon) -> Option<Shader> {
    icon(stage, stage.registry.items.by_kind(ItemKind::Weapon(weapon)))
}

pub(super) fn powerup_icon(stage: &mut Stage, powerup: Powerup) -> Option<Shader> {
    icon(stage, stage.registry.items.by_powerup(powerup))
}

/// The powerups that a set of bits names.
pub(super) fn powerups_in(bits: i32) -> impl DoubleEndedIterator<Item = Powerup> {
    (1..16).filter(move |slot| bits >> slot & 1 != 0).map(Powerup)
}

/// The square around a point.
pub(super) fn square(center: Vec2, side: f32) -> Rect {
    Rect { position: center - side / 2.0, size: Vec2::splat(side) }
}

fn wants_models(stage: &Stage) -> bool {
    stage.hud.settings.draw_icons.get() && stage.hud.settings.draw_3d_icons.get()
}

/// How far off something must be for `reach` on each side of its middle to be in the picture.
fn distance(reach: f32) -> f32 {
    reach / (MODEL_FOV / 2.0).to_radians().tan()
}

fn figure(model: Model, skin: Option<Skin>, origin: Vec3, axes: [Vec3; 3]) -> Entity {
    let form = Form::Model { model, axes, pose: Pose::default(), skin, lighting_origin: origin };
    Entity { flags: EntityFlags::NO_SHADOW, ..Entity::new(form, origin) }
}
