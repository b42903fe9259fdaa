//! Players, corpses and actors: legs, a torso and a head, each joined to the last by a tag.

mod animation;
mod burdens;
mod figure;
mod outfit;

pub use animation::{AnimationSet, Clip, Sex};
pub use figure::Figure;
use glam::Vec3;
use harena_sdk::graphics::{Entity, EntityFlags as DrawFlags, Form, Model, Orientation, Pose, Skin};
use harena_sdk::{EntityId, EntityState};
use harena_shared::movement::STANDING;
use harena_shared::prelude::*;
use harena_shared::{Animation, DmFlags, EntityFlags, EntityKind, Powerup, Team, angles};
pub(crate) use outfit::footstep_sound;
pub use outfit::{Costume, Outfit};

use crate::entities::Tracked;
use crate::stopwatch::ticks;
use crate::{Stage, effects, weapons};

/// What floats over a player's head. The first that applies is shown.
const BADGES: [(EntityFlags, &str); 8] = [
    (EntityFlags::CONNECTION, "disconnected"),
    (EntityFlags::TALK, "sprites/balloon3"),
    (EntityFlags::AWARD_IMPRESSIVE, "medal_impressive"),
    (EntityFlags::AWARD_EXCELLENT, "medal_excellent"),
    (EntityFlags::AWARD_GAUNTLET, "medal_gauntlet"),
    (EntityFlags::AWARD_DEFEND, "medal_defend"),
    (EntityFlags::AWARD_ASSIST, "medal_assist"),
    (EntityFlags::AWARD_CAPTURE, "medal_capture"),
];

/// What floats over a teammate who has none of those, despite its name.
const FRIEND: &str = "sprites/foe";

/// The shaders that a powerup lays over a body and over its weapon.
const SHELLS: [(Powerup, &str, &str); 2] = [
    (Powerup::QUAD, "powerups/quad", "powerups/quadWeapon"),
    (Powerup::BATTLE_SUIT, "powerups/battleSuit", "powerups/battleWeapon"),
];

/// Which shells a part takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Material {
    Body,
    Weapon,
}

/// What the parts of one player have in common.
pub(crate) struct Rig {
    pub lighting_origin: Vec3,
    pub flags: DrawFlags,
    pub wearer: EntityState,
}

impl Rig {
    pub fn part(&self, model: Model, place: &Orientation, pose: Pose, skin: Option<Skin>) -> Entity {
        let form = Form::Model { model, axes: place.axes, pose, skin, lighting_origin: self.lighting_origin };
        Entity { flags: self.flags, ..Entity::new(form, place.origin) }
    }

    /// Adds a part to the scene, as the wearer's powerups have it.
    pub fn add(&self, stage: &mut Stage, part: Entity, material: Material) {
        let coat = |stage: &mut Stage, name| {
            if let shader @ Some(_) = stage.media.shader(name) {
                stage.scene.add(&Entity { shader, ..part });
            }
        };
        if self.wearer.has_powerup(Powerup::INVISIBILITY) {
            if !stage.state.server.dm_flags.contains(DmFlags::TOTAL_INVISIBILITY) {
                coat(stage, "powerups/invisibility");
            }
            return;
        }
        stage.scene.add(&part);
        for (_, body, weapon) in SHELLS.iter().filter(|(powerup, ..)| self.wearer.has_powerup(*powerup)) {
            coat(stage, if material == Material::Body { body } else { weapon });
        }
        let heartbeat = stage.state.time / 100 % 10 == 1;
        if material == Material::Body && heartbeat && self.wearer.has_powerup(Powerup::REGENERATION) {
            coat(stage, "powerups/regen");
        }
    }
}

pub(crate) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, angles: aim, .. } = stage.state.entities[entity];
    let server = &stage.state.server;
    let Some(outfit) = server.costume_of(&state).and_then(|costume| stage.media.outfit(costume)) else {
        return;
    };
    let (team, size) = match (state.kind(), state.generic) {
        (EntityKind::ACTOR, 0) => (Team::Free, 1.0),
        (EntityKind::ACTOR, percent) => (Team::Free, percent as f32 / 100.0),
        _ => (server.client_at(state.client).map_or(Team::Free, |info| info.team), 1.0),
    };
    if state.flags().contains(EntityFlags::NO_DRAW) {
        return;
    }

    let (now, elapsed) = (stage.state.time, stage.state.frame_time());
    let stance = stage.state.entities[entity].figure.advance(&state, aim, &outfit.animations, now, elapsed);
    let unseen = stage.state.is_viewer(entity) && !stage.state.camera.third_person;
    let flags = if unseen { DrawFlags::THIRD_PERSON } else { DrawFlags::empty() };
    let rig = Rig { lighting_origin: origin, flags, wearer: state };

    let joint = |parent: &Orientation, model: Model, pose, tag, turn| {
        let turn = Orientation { origin: Vec3::ZERO, axes: angles::axes(turn) };
        parent.attach(&model.tag(pose, tag).unwrap_or(Orientation::IDENTITY)).attach(&turn)
    };
    // At any size the feet stay where a player's are.
    let hips = origin + Vec3::Z * STANDING.min.z * (1.0 - size);
    let legs = Orientation { origin: hips, axes: angles::axes(stance.legs).map(|axis| axis * size) };
    let torso = joint(&legs, outfit.legs.0, stance.legs_pose, "tag_torso", stance.torso - stance.legs);
    let head = joint(&torso, outfit.torso.0, stance.torso_pose, "tag_head", aim - stance.torso);
    let grip = joint(&torso, outfit.torso.0, stance.torso_pose, "tag_weapon", Vec3::ZERO);
    for ((model, skin), place, pose) in [
        (outfit.legs, legs, stance.legs_pose),
        (outfit.torso, torso, stance.torso_pose),
        (outfit.head, head, Pose::default()),
    ] {
        rig.add(stage, rig.part(model, &place, pose, Some(skin)), Material::Body);
    }

    weapons::draw_held(stage, entity, &rig, &grip);
    burdens::draw(stage, &rig, team, &torso, aim.y);
    draw_badge(stage, &rig, team);
    draw_auras(stage, entity, &rig);
}

fn draw_badge(stage: &mut Stage, rig: &Rig, team: Team) {
    let friend = matches!(team, Team::Red | Team::Blue)
        && team == stage.state.player.team()
        && !rig.wearer.flags().contains(EntityFlags::DEAD)
        && stage.settings.draw_friend.get();
    let badge = BADGES.iter().find(|(flag, _)| rig.wearer.flags().contains(*flag));
    let name = badge.map(|&(_, name)| name).or(friend.then_some(FRIEND));
    if let Some(shader) = name.and_then(|name| stage.media.shader(name)) {
        let sprite = effects::sprite(shader, rig.lighting_origin + Vec3::Z * 48.0, 10.0, 0.0);
        stage.scene.add(&Entity { flags: rig.flags, ..sprite });
    }
}

fn draw_auras(stage: &mut Stage, entity: EntityId, rig: &Rig) {
    let (wearer, origin) = (&rig.wearer, rig.lighting_origin);
    if wearer.has_powerup(Powerup::QUAD) {
        stage.scene.add_light(origin, 200.0 + stage.state.random.unit() * 32.0, Vec3::new(0.2, 0.2, 1.0));
    }
    if wearer.has_powerup(Powerup::FLIGHT) {
        stage.play_loop("sound/items/flight.wav", entity, origin);
    }
    let running =
        matches!(Animation::from_field(wearer.legs_anim), Some(Animation::LegsRun | Animation::LegsBack));
    if running && wearer.has_powerup(Powerup::HASTE) {
        for time in ticks(stage.state.previous_time, stage.state.time, 100) {
            effects::trail_puff(stage, "hasteSmokePuff", origin - Vec3::Z * 16.0, 8.0, time, 500);
        }
    }
}
