//! What others see a player carry: a flag, skulls, a rune, the kamikaze, or a sphere of invulnerability.

use glam::Vec3;
use harena_sdk::graphics::{Orientation, Pose};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, GameType, Item, ItemKind, Powerup, Team, TeamItem, angles};

use super::Rig;
use crate::{Stage, teams};

/// The most skulls that are shown.
const MOST_SKULLS: i32 = 10;

/// The models that a powerup lays around the torso.
const HARNESSES: [(Powerup, &str); 4] = [
    (Powerup::GUARD, "models/powerups/guard_player.md3"),
    (Powerup::SCOUT, "models/powerups/scout_player.md3"),
    (Powerup::DOUBLER, "models/powerups/doubler_player.md3"),
    (Powerup::AMMO_REGEN, "models/powerups/ammo_player.md3"),
];

pub(super) fn draw(stage: &mut Stage, rig: &Rig, team: Team, torso: &Orientation, yaw: f32) {
    let (wearer, origin) = (&rig.wearer, rig.lighting_origin);
    let upright =
        |offset: Vec3, yaw: f32| Orientation { origin: origin + offset, axes: angles::axes(Vec3::Y * yaw) };
    let around = |yaw: f32, distance: f32| angles::forward(Vec3::Y * yaw) * distance;
    let turn = stage.state.time.rem_euclid(3600) as f32 / 10.0;

    for (flag, owner) in teams::FLAGS.into_iter().filter(|&(flag, _)| wearer.has_powerup(flag)) {
        let place = upright(Vec3::Z * 16.0 - around(yaw, 16.0), yaw + 90.0);
        add_item(stage, rig, stage.registry.items.by_powerup(flag), &place);
        stage.scene.add_light(origin, 200.0, teams::light(owner));
    }
    if stage.state.server.game_type == GameType::HARVESTER {
        let victims = if team == Team::Blue { Team::Red } else { Team::Blue };
        let skull = stage.registry.items.by_kind(ItemKind::Team(TeamItem::Cube(victims)));
        let count = wearer.generic.min(MOST_SKULLS);
        for bearing in (0..count).map(|index| turn + 360.0 * index as f32 / count as f32) {
            add_item(stage, rig, skull, &upright(around(bearing, 32.0), bearing));
        }
    }
    if wearer.flags().contains(EntityFlags::KAMIKAZE) {
        add(
            stage,
            rig,
            "models/powerups/kamikazi.md3",
            &upright(around(turn * 3.0, 20.0) + Vec3::Z * 24.0, turn),
        );
    }
    if wearer.has_powerup(Powerup::INVULNERABILITY) {
        add(stage, rig, "models/powerups/shield/shield.md3", &upright(Vec3::ZERO, yaw));
    }
    for (_, model) in HARNESSES.iter().filter(|(rune, _)| wearer.has_powerup(*rune)) {
        add(stage, rig, model, torso);
    }
}

fn add_item(stage: &mut Stage, rig: &Rig, item: Option<Item>, place: &Orientation) {
    if let Some(&model) = item.and_then(|item| stage.registry.items.get(item)?.models.first()) {
        add(stage, rig, model, place);
    }
}

fn add(stage: &mut Stage, rig: &Rig, name: &str, place: &Orientation) {
    if let Some(model) = stage.media.optional_model(name) {
        stage.scene.add(&rig.part(model, place, Pose::default(), None));
    }
}
