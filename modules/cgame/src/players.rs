//! Players, corpses and actors: legs, a torso and a head, each joined to the last by a tag.

mod animation;
mod burdens;
mod figure;
mod flags;
mod outfit;
mod traces;
mod wardrobe;

pub use animation::{AnimationSet, Clip, Sex};
pub use figure::Figure;
use glam::Vec3;
use harena_sdk::graphics::{Entity, EntityFlags as DrawFlags, Form, Model, Orientation, Pose, Shader, Skin};
use harena_sdk::{EntityId, EntityState};
use harena_shared::movement::STANDING;
use harena_shared::prelude::*;
use harena_shared::{DmFlags, EntityFlags, EntityKind, Powerup, Team, angles};
pub(crate) use outfit::footstep_sound;
pub use outfit::{Costume, Outfit};
pub(crate) use traces::{SHADOW, WAKE};
pub(crate) use wardrobe::{Wardrobe, load_all, load_in_lull};
pub use wardrobe::{outfit_of, outfit_on};

use crate::entities::Tracked;
use crate::{Media, Stage, effects, view, weapons};

/// What floats over a player's head. The first that applies is shown.
pub(crate) const BADGES: [(EntityFlags, &str); 8] = [
    (EntityFlags::CONNECTION, "disconnected"),
    (EntityFlags::TALK, "sprites/balloon3"),
    (EntityFlags::AWARD_IMPRESSIVE, "medal_impressive"),
    (EntityFlags::AWARD_EXCELLENT, "medal_excellent"),
    (EntityFlags::AWARD_GAUNTLET, "medal_gauntlet"),
    (EntityFlags::AWARD_DEFEND, "medal_defend"),
    (EntityFlags::AWARD_ASSIST, "medal_assist"),
    (EntityFlags::AWARD_CAPTURE, "medal_capture"),
];

/// No part of a player, nor of what one carries, is further from the origin.
const BODY_REACH: f32 = 160.0;

/// What floats over a teammate who has none of those, despite its name.
const FRIEND: &str = "sprites/foe";

/// The shaders that a powerup lays over a body and over its weapon.
const SHELLS: [(Powerup, &str, &str); 2] = [
    (Powerup::QUAD, "powerups/quad", "powerups/quadWeapon"),
    (Powerup::BATTLE_SUIT, "powerups/battleSuit", "powerups/battleWeapon"),
];

/// What the quad damage lays over the red team instead, if the game's data has it.
const RED_QUAD: &str = "powerups/blueflag";
/// What shows of an invisible player, and what flashes over one who regenerates.
const SHIMMER: &str = "powerups/invisibility";
const HEARTBEAT: &str = "powerups/regen";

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
    pub team: Team,
    /// The height of the ground, if the parts cast flat shadows.
    pub shadow_plane: Option<f32>,
    /// Whether the picture may show the parts or their shadows. If not, only their light and sound matter.
    pub may_show: bool,
}

impl Rig {
    pub fn part(&self, model: Model, place: &Orientation, pose: Pose, skin: Option<Skin>) -> Entity {
        // The parts of a gun in front of the eye are each lit where they are, so its flash makes the barrel glare.
        let in_view = self.flags.contains(DrawFlags::FIRST_PERSON);
        let lighting_origin = if in_view { place.origin } else { self.lighting_origin };
        let form = Form::Model { model, axes: place.axes, pose, skin, lighting_origin };
        Entity { flags: self.flags, shadow_plane: self.shadow_plane, ..Entity::new(form, place.origin) }
    }

    /// Adds a part to the scene, as the wearer's powerups have it.
    pub fn add(&self, stage: &mut Stage, part: Entity, material: Material) {
        if !self.may_show {
            return;
        }
        if !self.wearer.has_powerup(Powerup::INVISIBILITY) {
            stage.scene.add(&part);
        }
        for shader in self.coats(stage, material).into_iter().flatten() {
            let flags = part.flags | DrawFlags::NO_SHADOW;
            stage.scene.add(&Entity { shader: Some(shader), shadow_plane: None, flags, ..part });
        }
    }

    /// The shaders that are laid over a part, from the inside out.
    fn coats(&self, stage: &mut Stage, material: Material) -> [Option<Shader>; 4] {
        let (media, rules, is_body) =
            (&mut stage.media, stage.state.server.dm_flags, material == Material::Body);
        if self.wearer.has_powerup(Powerup::INVISIBILITY) {
            let shimmers = !rules.contains(DmFlags::TOTAL_INVISIBILITY);
            return [shimmers.then(|| media.shader(SHIMMER)).flatten(), None, None, None];
        }
        let overlaid = is_body
            && rules.contains(DmFlags::PLAYER_OVERLAY)
            && !self.wearer.flags().contains(EntityFlags::DEAD);
        let overlay = overlaid.then(|| media.optional_shader(overlay(self.team))).flatten();
        let [mut quad, suit] = SHELLS.map(|(powerup, body, weapon)| {
            self.wearer
                .has_powerup(powerup)
                .then(|| media.shader(if is_body { body } else { weapon }))
                .flatten()
        });
        if quad.is_some() && is_body && self.team == Team::Red {
            quad = media.optional_shader(RED_QUAD).or(quad);
        }
        let heartbeat =
            is_body && stage.state.time / 100 % 10 == 1 && self.wearer.has_powerup(Powerup::REGENERATION);
        [overlay, quad, heartbeat.then(|| media.shader(HEARTBEAT)).flatten(), suit]
    }
}

/// What `dmflags` may lay over each living player, if the game's data has it.
fn overlay(team: Team) -> &'static str {
    match team {
        Team::Red => "playeroverlays/playerSuit1_Red",
        Team::Blue => "playeroverlays/playerSuit1_Blue",
        Team::Free | Team::Spectator => "playeroverlays/playerSuit1_Neutral",
    }
}

/// Loads what a powerup lays over a player, so that meeting its wearer causes no pause.
pub(crate) fn load_coats(media: &mut Media, powerup: Powerup) {
    let shells = SHELLS.into_iter().flat_map(|(owner, body, weapon)| [(owner, body), (owner, weapon)]);
    let others =
        [(Powerup::QUAD, RED_QUAD), (Powerup::INVISIBILITY, SHIMMER), (Powerup::REGENERATION, HEARTBEAT)];
    for (_, name) in shells.chain(others).filter(|&(owner, _)| owner == powerup) {
        media.optional_shader(name);
    }
}

pub(crate) fn draw(stage: &mut Stage, entity: EntityId) {
    let Tracked { state, origin, angles: aim, .. } = stage.state.entities[entity];
    let Some(outfit) = outfit_on(stage, &state) else { return };
    let server = &stage.state.server;
    let (team, size) = match (state.kind(), state.generic) {
        (EntityKind::ACTOR, 0) => (Team::Free, 1.0),
        (EntityKind::ACTOR, percent) => (Team::Free, percent as f32 / 100.0),
        _ => (server.client_at(state.client).map_or(Team::Free, |info| info.team), 1.0),
    };
    if state.flags().contains(EntityFlags::NO_DRAW) {
        return;
    }

    let (now, elapsed) = (stage.state.time, stage.state.frame_time());
    let swing_speed = stage.settings.swing_speed.get().clamp(0.0, 10.0);
    let mut stance = stage.state.entities[entity].figure.advance(
        &state,
        aim,
        &outfit.animations,
        now,
        elapsed,
        swing_speed,
    );
    if stage.settings.no_player_animations.get() || stage.settings.animation_speed.get() == 0 {
        (stance.legs_pose, stance.torso_pose) = (Pose::default(), Pose::default());
    }
    let unseen = stage.state.is_viewer(entity) && !stage.state.camera.third_person;
    let flags = if unseen { DrawFlags::THIRD_PERSON } else { DrawFlags::empty() };
    let shadow_plane = traces::cast_shadow(stage, &state, origin, stance.legs.y, size);
    let may_show = stage.settings.shadows.get() > traces::BLOB
        || view::may_show(&stage.state, origin, BODY_REACH * size.max(1.0));
    let rig = Rig { lighting_origin: origin, flags, wearer: state, team, shadow_plane, may_show };

    let joint = |parent: &Orientation, model: Model, pose, tag, turn| {
        let turn = Orientation { origin: Vec3::ZERO, axes: angles::axes(turn) };
        parent.attach(&model.tag(pose, tag).unwrap_or(Orientation::IDENTITY)).attach(&turn)
    };
    // At any size the feet stay where a player's are.
    let hips = origin + Vec3::Z * STANDING.min.z * (1.0 - size);
    let legs = Orientation { origin: hips, axes: angles::axes(stance.legs).map(|axis| axis * size) };
    let torso = joint(&legs, outfit.legs.0, stance.legs_pose, "tag_torso", stance.torso - stance.legs);
    let head = match may_show || stage.state.server.breath {
        true => joint(&torso, outfit.torso.0, stance.torso_pose, "tag_head", aim - stance.torso),
        false => torso,
    };
    let grip = joint(&torso, outfit.torso.0, stance.torso_pose, "tag_weapon", Vec3::ZERO);
    for ((model, skin), place, pose) in [
        (outfit.legs, legs, stance.legs_pose),
        (outfit.torso, torso, stance.torso_pose),
        (outfit.head, head, Pose::default()),
    ] {
        rig.add(stage, rig.part(model, &place, pose, Some(skin)), Material::Body);
    }

    weapons::draw_held(stage, entity, &rig, &grip);
    flags::draw(stage, entity, &rig, || {
        Some(torso.attach(&outfit.torso.0.tag(stance.torso_pose, "tag_flag")?))
    });
    burdens::draw(stage, entity, &rig, &torso);
    draw_badge(stage, &rig);
    draw_auras(stage, entity, &rig);
    traces::leave(stage, &rig, &head);
}

fn draw_badge(stage: &mut Stage, rig: &Rig) {
    let friend = matches!(rig.team, Team::Red | Team::Blue)
        && rig.team == stage.state.player.team()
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
}
