//! Blood and gibs. `com_blood 0` leaves all of it out.

use glam::Vec3;
use harena_sdk::EntityId;
use harena_sdk::graphics::{Entity, EntityFlags as DrawFlags, Orientation};
use harena_shared::EntityFlags;
use harena_shared::prelude::*;

use super::show::progress;
use super::{Debris, Drip, Ink, Mark, Particle, Show, scatter, smoke, sprite};
use crate::assets::{self, shaders, sounds};
use crate::events::Occurrence;
use crate::{Channel, Stage};

/// What the smallest gib leaves where it first lands.
pub(super) const STAIN: Mark = Mark { shader: "bloodMark", radius: 16.0, ink: Ink::Paint };

const GIB_DRIP: Drip =
    Drip { shader: shaders::BLOOD_TRAIL, interval: 150, growth: 20.0, fall: 20.0, life: 2000 };
pub(crate) const THUDS: &[&str] =
    &["sound/player/gibimp1.wav", "sound/player/gibimp2.wav", "sound/player/gibimp3.wav"];

/// The blood of `cg_leiEnhancement` and `cg_leiSuperGoreyAwesome`.
const GORE: &str = "leiblood1";
const GORE_DRIP: Drip = Drip { shader: GORE, interval: 61, growth: 3.0, fall: 155.0, life: 770 };
const SPLATS: &[&str] = &["sound/le/splat1.wav", "sound/le/splat2.wav", "sound/le/splat3.wav"];

/// Shows a hit on `victim`, who does not see it.
pub fn bleed(stage: &mut Stage, origin: Vec3, victim: Option<EntityId>) {
    let Some(shader) = stage.media.shader(shaders::BLOOD_SPURT).filter(|_| stage.settings.blood.get()) else {
        return;
    };
    let unseen =
        victim.is_some_and(|victim| stage.state.is_viewer(victim)) && !stage.state.camera.third_person;
    if stage.settings.lei_effects.get() && !unseen {
        if let Some(mist) = smoke::swelling(stage, GORE, origin, 22.0, 1.0, 900) {
            stage.effects.add(mist);
        }
        return spatter(stage, origin, if stage.settings.lei_gore.get() { 2 } else { 1 });
    }
    let flags = if unseen { DrawFlags::THIRD_PERSON } else { DrawFlags::empty() };
    let spurt = Entity { flags, ..sprite(shader, origin, 24.0, stage.state.random.unit() * 360.0) };
    stage.effects.add(Particle::new(spurt, stage.state.time, 500));
}

pub(crate) fn burst(stage: &mut Stage, at: &Occurrence) {
    // It would be taken for the start of the blast that is to follow.
    if !at.state.flags().contains(EntityFlags::KAMIKAZE) {
        stage.play(sounds::GIB, at.source, Channel::Body);
    }
    throw_gibs(stage, at.origin);
}

/// A mine has gone off inside a sphere of invulnerability, which fills, sags and bursts.
pub(crate) fn juice(stage: &mut Stage, at: &Occurrence) {
    stage.play_at("sound/items/invul_juiced.wav", at.origin);
    stage.effects.start(Show::new(at.origin, stage.state.time, 5000, |stage, sphere, age| {
        if age == sphere.life {
            return throw_gibs(stage, sphere.origin);
        }
        let Some(model) = stage.media.model("models/powerups/shield/juicer.md3") else { return };
        let sag = 0.3 * progress(age, 3000, sphere.life);
        let axes = [Vec3::X * (1.0 + sag), Vec3::Y * (1.0 + sag), Vec3::Z * (1.0 - sag)];
        let drawn = Entity::model(model, Orientation { origin: sphere.origin, axes });
        stage.scene.add(&Entity { shader_start: sphere.born, ..drawn });
    }));
}

fn throw_gibs(stage: &mut Stage, origin: Vec3) {
    if !stage.settings.blood.get() {
        return;
    }
    // The head leaves either its skull or its brain.
    let (head, body) = assets::GIBS.split_at(2);
    let body = if stage.settings.gibs.get() { body } else { &[] };
    for name in stage.state.random.pick(head).into_iter().chain(body) {
        let Some(model) = stage.media.model(name) else { continue };
        let random = &mut stage.state.random;
        let (velocity, life) = ((scatter(random) + Vec3::Z) * 250.0, 5000 + random.below(3000) as i32);
        stage.effects.throw(Debris {
            bounce: 0.6,
            drip: Some(GIB_DRIP),
            sounds: THUDS,
            mark: Some(Mark { radius: STAIN.radius + random.unit() * 32.0, ..STAIN }),
            ..Debris::new(model, origin, velocity, stage.state.time, life)
        });
        if stage.settings.lei_gore.get() {
            spatter(stage, origin, 3);
        }
    }
}

/// Throws gobs of blood, each of which is gone when it lands.
fn spatter(stage: &mut Stage, origin: Vec3, count: usize) {
    let Some(shader) = stage.media.shader(GORE) else { return };
    let random = &mut stage.state.random;
    for _ in 0..count {
        let gob = sprite(shader, origin, 21.0, random.unit() * 360.0);
        stage.effects.throw(Debris {
            bounce: 0.0,
            drip: Some(GORE_DRIP),
            sounds: if stage.settings.lei_gore_noise.get() { SPLATS } else { &[] },
            mark: Some(Mark { shader: "leiblood2", radius: 6.0 + random.unit() * 16.0, ink: Ink::Soot }),
            ..Debris::of(gob, (scatter(random) * 300.0).with_z(55.0), stage.state.time, 2450)
        });
    }
}
