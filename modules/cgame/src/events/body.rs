//! The events of a player's body: steps, landings, pain and death.

use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::audio::Source;
use harena_shared::movement::VIEW_HEIGHT;

use super::Occurrence;
use crate::players::{self, footstep_sound};
use crate::{Channel, Stage, prediction, world};

const GURGLES: [&str; 2] = ["sound/player/gurp1.wav", "sound/player/gurp2.wav"];

pub(super) fn footstep(stage: &mut Stage, at: &Occurrence) {
    if let Some(outfit) = players::outfit_on(stage, &at.state) {
        tread(stage, at, outfit.animations.footsteps);
    }
}

pub(super) fn tread(stage: &mut Stage, at: &Occurrence, family: &str) {
    if stage.settings.footsteps.get() {
        let name = footstep_sound(family, stage.state.random.below(4));
        stage.play(&name, at.source, Channel::Body);
    }
}

pub(super) fn climb(stage: &mut Stage, at: &Occurrence, height: f32) {
    // A player who is blended between snapshots already glides up stairs.
    if stage.state.is_viewer(at.state.number) && prediction::is_active(stage) {
        stage.state.jolts.climb(height, stage.state.time);
    }
}

pub(super) fn land(stage: &mut Stage, at: &Occurrence, depth: f32, sound: &str) {
    stage.play(sound, at.source, Channel::Auto);
    // A cry on landing stands in for the cry of pain that would follow.
    if sound.starts_with('*') {
        stage.state.entities[at.state.number].figure.flinch(stage.state.time);
    }
    if stage.state.is_viewer(at.state.number) {
        stage.state.jolts.land(depth, stage.state.time);
    }
}

pub(super) fn pain(stage: &mut Stage, at: &Occurrence) {
    // The viewer's own pain is heard sooner, from the drop in health.
    if !stage.state.is_viewer(at.state.number) {
        cry_in_pain(stage, at.state.number, at.parm);
    }
}

pub(crate) fn cry_in_pain(stage: &mut Stage, player: EntityId, health: i32) {
    let victim = &mut stage.state.entities[player];
    if !victim.figure.flinch(stage.state.time) {
        return;
    }
    let cry = match health {
        _ if is_submerged(victim.origin) => GURGLES[stage.state.random.below(GURGLES.len())],
        ..25 => "*pain25_1.wav",
        25..50 => "*pain50_1.wav",
        50..75 => "*pain75_1.wav",
        _ => "*pain100_1.wav",
    };
    stage.play(cry, Source::Entity(player), Channel::Voice);
}

pub(super) fn die(stage: &mut Stage, at: &Occurrence, cry: &str) {
    stage.play(if is_submerged(at.origin) { "*drown.wav" } else { cry }, at.source, Channel::Voice);
}

fn is_submerged(origin: Vec3) -> bool {
    world::in_liquid(origin + Vec3::Z * VIEW_HEIGHT as f32)
}
