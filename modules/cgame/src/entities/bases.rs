//! The teams' bases: the plinths of flags, the obelisks of Overload, and Harvester's receptacles.

use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::graphics::{Color, Entity, Orientation};
use harena_shared::{GameType, Team, angles};

use super::Tracked;
use crate::{Stage, teams};

/// The `frame` of an obelisk that is being hit, and of one that has fallen.
const HURT: i32 = 1;
const FALLEN: i32 = 2;

/// How far above its base an obelisk's target floats.
const TARGET_HEIGHT: f32 = 56.0;

pub(super) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    let (team, game_type) = (Team::from_wire(state.model).unwrap_or_default(), stage.state.server.game_type);
    let mut add = |name, height: f32, color| {
        if let Some(model) = stage.media.optional_model(name) {
            let place = Orientation { origin: origin + Vec3::Z * height, axes: angles::axes(state.angles) };
            stage.scene.add(&Entity { color, ..Entity::model(model, place) });
        }
    };
    match (game_type, team) {
        (GameType::OVERLOAD, _) => {
            // It reddens as its health, which `model2` gives in 255ths, falls.
            let health = Color::rgb(255, state.model2 as u8, state.model2 as u8);
            add("models/powerups/overload_base.md3", 0.0, Color::WHITE);
            if state.frame != FALLEN {
                add("models/powerups/overload_lights.md3", 0.0, health);
                add("models/powerups/overload_target.md3", TARGET_HEIGHT, health);
            }
            if state.frame == HURT {
                add("models/powerups/overload_energy.md3", 0.0, health);
            }
        }
        (GameType::HARVESTER, Team::Red | Team::Blue) => {
            add("models/powerups/harvester/harvester.md3", 0.0, Color::WHITE);
            // Both teams have the same model, so a light tells them apart.
            stage.scene.add_light(origin + Vec3::Z * TARGET_HEIGHT, 200.0, teams::light(team));
        }
        (GameType::HARVESTER, _) => add("models/powerups/obelisk/obelisk.md3", 0.0, Color::WHITE),
        (_, Team::Red) => add("models/mapobjects/flagbase/red_base.md3", 0.0, Color::WHITE),
        (_, Team::Blue) => add("models/mapobjects/flagbase/blue_base.md3", 0.0, Color::WHITE),
        _ => add("models/mapobjects/flagbase/ntrl_base.md3", 0.0, Color::WHITE),
    }
}
