//! What others see a player carry: skulls, a rune, the kamikaze, or a sphere of invulnerability.

use std::f32::consts::TAU;

use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::graphics::{Color, Entity, EntityFlags as DrawFlags, Orientation, Pose};
use harena_shared::prelude::*;
use harena_shared::{EntityFlags, EntityKind, GameType, Item, ItemKind, Powerup, Team, TeamItem, angles};
use serde::{Deserialize, Serialize};

use super::Rig;
use crate::Stage;
use crate::effects::placed;

/// The most skulls that are shown, and the farthest that each trails the one before.
const MOST_SKULLS: usize = 10;
const LEASH: f32 = 30.0;

/// Milliseconds that a sphere of invulnerability takes to open or close.
const SPHERE_TIME: f32 = 250.0;

/// Milliseconds that the ring of a medkit takes to rise from the feet over the head.
const HEALING_TIME: i32 = 500;

/// The models that a powerup lays around the torso.
const HARNESSES: [(Powerup, &str); 4] = [
    (Powerup::GUARD, "models/powerups/guard_player.md3"),
    (Powerup::SCOUT, "models/powerups/scout_player.md3"),
    (Powerup::DOUBLER, "models/powerups/doubler_player.md3"),
    (Powerup::AMMO_REGEN, "models/powerups/ammo_player.md3"),
];

/// A circle that a skull of the kamikaze flies around the torso.
struct Orbit {
    /// Milliseconds for one round.
    period: i32,
    center: Vec3,
    /// Where it starts, and where it is after a quarter of a round.
    spokes: [Vec3; 2],
}

const ORBITS: &[Orbit] = &[
    Orbit {
        period: 1024,
        center: Vec3::ZERO,
        spokes: [Vec3::new(20.0, 0.0, 20.0), Vec3::new(0.0, 20.0, 0.0)],
    },
    Orbit {
        period: 1024,
        center: Vec3::ZERO,
        spokes: [Vec3::new(0.0, -20.0, -20.0), Vec3::new(-20.0, 0.0, 0.0)],
    },
    Orbit {
        period: 768,
        center: Vec3::ZERO,
        spokes: [Vec3::new(20.0, 0.0, 0.0), Vec3::new(0.0, -20.0, 0.0)],
    },
];

/// Over a corpse that is yet to explode.
const VIGIL: &[Orbit] = &[Orbit {
    period: 1792,
    center: Vec3::new(0.0, 0.0, 15.0),
    spokes: [Vec3::new(0.0, 20.0, 0.0), Vec3::new(20.0, 0.0, 8.0)],
}];

/// The skulls of Harvester that follow a player in single file.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub(super) struct Train {
    places: [Vec3; MOST_SKULLS],
    count: usize,
}

impl Train {
    /// Newcomers join at the front.
    fn follow(&mut self, mut leader: Vec3, count: usize) {
        let count = count.min(MOST_SKULLS);
        let newcomers = count.saturating_sub(std::mem::replace(&mut self.count, count));
        self.places.rotate_right(newcomers);
        self.places[..newcomers].fill(leader);
        for place in &mut self.places[..count] {
            *place = leader + (*place - leader).clamp_length_max(LEASH);
            leader = *place;
        }
    }
}

pub(super) fn draw(stage: &mut Stage, entity: EntityId, rig: &Rig, torso: &Orientation) {
    let wearer = &rig.wearer;
    if stage.state.server.game_type == GameType::HARVESTER && wearer.kind() == EntityKind::PLAYER {
        draw_train(stage, entity, rig);
    }
    if wearer.flags().contains(EntityFlags::KAMIKAZE) {
        draw_orbits(stage, rig, torso.origin);
    }
    for (_, model) in HARNESSES.iter().filter(|(rune, _)| wearer.has_powerup(*rune)) {
        add(stage, rig, model, torso);
    }
    draw_fields(stage, entity, rig);
}

fn draw_train(stage: &mut Stage, entity: EntityId, rig: &Rig) {
    let train = &mut stage.state.entities[entity].figure.train;
    train.follow(rig.lighting_origin, rig.wearer.generic.max(0) as usize);
    let (train, mut leader) = (*train, rig.lighting_origin);
    let victims = if rig.team == Team::Blue { Team::Red } else { Team::Blue };
    for (index, &place) in (0..).zip(&train.places[..train.count]) {
        let bob = 10.0 * phase(stage.state.time.wrapping_add(5000 - 500 * index), 4096).sin();
        let facing = Vec3::Y * angles::from_vector(leader - place).y;
        let skull = stage.registry.items.by_kind(ItemKind::Team(TeamItem::Cube(victims)));
        add_item(stage, rig, skull, &placed(place + Vec3::Z * bob, facing, 1.0));
        leader = place;
    }
}

fn draw_orbits(stage: &mut Stage, rig: &Rig, torso: Vec3) {
    let orbits = if rig.wearer.flags().contains(EntityFlags::DEAD) { VIGIL } else { ORBITS };
    for &Orbit { period, center, spokes: [first, second] } in orbits {
        let (sin, cos) = phase(stage.state.time, period).sin_cos();
        let heading = angles::from_vector(second * cos - first * sin);
        let place = placed(torso + center + first * cos + second * sin, heading, 1.0);
        add(stage, rig, "models/powerups/kamikazi.md3", &place);
        add(stage, rig, "models/powerups/trailtest.md3", &place);
    }
}

/// What surrounds a player, and is seen from within too.
fn draw_fields(stage: &mut Stage, entity: EntityId, rig: &Rig) {
    let step = stage.state.frame_time() as f32 / SPHERE_TIME;
    let figure = &mut stage.state.entities[entity].figure;
    let shielded = rig.wearer.has_powerup(Powerup::INVULNERABILITY);
    figure.sphere = (figure.sphere + if shielded { step } else { -step }).clamp(0.0, 1.0);
    let (sphere, healing) = (figure.sphere, figure.healed.remaining(stage.state.time, HEALING_TIME));

    let mut surround = |name, height: f32, scale, strength| {
        if let Some(model) = stage.media.optional_model(name) {
            let field =
                Entity::model(model, placed(rig.lighting_origin + Vec3::Z * height, Vec3::ZERO, scale));
            let color = Color::WHITE.dimmed(strength).faded(strength);
            stage.scene.add(&Entity { color, flags: DrawFlags::NO_SHADOW, ..field });
        }
    };
    if sphere > 0.0 {
        surround("models/powerups/shield/shield.md3", 0.0, sphere, 1.0);
    }
    if healing > 0.0 {
        surround("models/powerups/regen.md3", 56.0 - 80.0 * healing, 1.0, (5.0 * healing).min(1.0));
    }
}

/// In radians.
fn phase(time: i32, period: i32) -> f32 {
    time.rem_euclid(period) as f32 / period as f32 * TAU
}

pub(super) fn add_item(stage: &mut Stage, rig: &Rig, item: Option<Item>, place: &Orientation) {
    if let Some(&model) = item.and_then(|item| stage.registry.items.get(item)?.models.first()) {
        add(stage, rig, model, place);
    }
}

fn add(stage: &mut Stage, rig: &Rig, name: &str, place: &Orientation) {
    if let Some(model) = stage.media.optional_model(name) {
        stage.scene.add(&rig.part(model, place, Pose::default(), None));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skulls_follow_in_single_file_and_only_so_many() {
        let mut train = Train::default();
        train.follow(Vec3::ZERO, 2);
        train.follow(Vec3::X * 100.0, 3);
        assert_eq!(train.places[..3], [100.0, 70.0, 40.0].map(|x| Vec3::X * x));
        train.follow(Vec3::ZERO, 255);
        assert_eq!(train.count, MOST_SKULLS);
    }
}
