//! The teams' bases: the plinths of flags, the obelisks of Overload, and Harvester's receptacles.

use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::graphics::{Color, Entity, Orientation};
use harena_shared::{GameType, Team};

use super::Tracked;
use crate::effects::placed;
use crate::{Stage, Stopwatch, teams};

/// The `frame` of an obelisk that is being hit, and of one that has fallen.
const HURT: i32 = 1;
const FALLEN: i32 = 2;

/// How far above its base an obelisk's target floats.
const TARGET_HEIGHT: f32 = 56.0;

/// For how many of its last milliseconds a fallen obelisk grows back.
const REGROWTH: i32 = 5000;

const LIGHTS: &str = "models/powerups/overload_lights.md3";
const TARGET: &str = "models/powerups/overload_target.md3";

pub(super) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    let team = Team::from_wire(state.model).unwrap_or_default();
    let model = match (stage.state.server.game_type, team) {
        (GameType::OVERLOAD, _) => {
            draw_obelisk(stage, entity);
            "models/powerups/overload_base.md3"
        }
        (GameType::HARVESTER, Team::Red | Team::Blue) => {
            // Both teams have the same model, so a light tells them apart.
            stage.scene.add_light(origin + Vec3::Z * TARGET_HEIGHT, 200.0, teams::light(team));
            "models/powerups/harvester/harvester.md3"
        }
        (GameType::HARVESTER, _) => "models/powerups/obelisk/obelisk.md3",
        (_, Team::Red) => "models/mapobjects/flagbase/red_base.md3",
        (_, Team::Blue) => "models/mapobjects/flagbase/blue_base.md3",
        _ => "models/mapobjects/flagbase/ntrl_base.md3",
    };
    add(stage, model, placed(origin, state.angles, 1.0), Color::WHITE);
}

fn draw_obelisk(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, .. } = stage.state.entities[entity];
    let (base, top) = (placed(origin, state.angles, 1.0), origin + Vec3::Z * TARGET_HEIGHT);
    if state.frame == FALLEN {
        let grown = regrow(stage, entity);
        add(stage, LIGHTS, base, Color::WHITE.dimmed(grown).faded(grown));
        if grown > 0.0 {
            // It spins fast at first, and slows down over four turns.
            let spin = Vec3::Y * 16.0 * (1.0 - grown).acos().to_degrees();
            add(stage, TARGET, placed(top, state.angles + spin, grown), Color::WHITE);
        }
        return;
    }
    stage.state.entities[entity].timer = Stopwatch::default();
    // It reddens as its health, which `model2` gives in 255ths, falls.
    let health = Color::rgb(255, state.model2 as u8, state.model2 as u8);
    add(stage, LIGHTS, base, health);
    add(stage, TARGET, Orientation { origin: top, ..base }, health);
    if state.frame == HURT {
        add(stage, "models/powerups/overload_energy.md3", base, health);
    }
}

/// How far a fallen obelisk has grown back, from 0 to 1.
fn regrow(stage: &mut Stage, entity: EntityId) -> f32 {
    let (now, elapsed) = (stage.state.time, stage.state.frame_time());
    let absence = stage.state.server.obelisk_respawn.clamp(1, 3600) * 1000;
    let obelisk = &mut stage.state.entities[entity];
    let fallen_for = obelisk.timer.elapsed(now).unwrap_or_else(|| {
        obelisk.timer = Stopwatch::at(now);
        0
    });
    let (origin, growing_for) = (obelisk.origin, fallen_for - (absence - REGROWTH).max(0));
    if (1..=elapsed).contains(&growing_for) {
        stage.play_at("sound/items/obelisk_respawn.wav", origin);
    }
    (growing_for as f32 / REGROWTH.min(absence) as f32).clamp(0.0, 1.0)
}

fn add(stage: &mut Stage, name: &str, place: Orientation, color: Color) {
    if let Some(model) = stage.media.optional_model(name) {
        stage.scene.add(&Entity { color, ..Entity::model(model, place) });
    }
}
