//! What a gun throws out when it fires.

use glam::Vec3;
use harena_sdk::graphics::Orientation;

use crate::assets::shaders;
use crate::effects::{self, Debris};
use crate::{Stage, world};

/// Something that leaves a gun with each shot, unless `cg_brassTime` is 0.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Ejecta {
    /// A spent cartridge.
    Casing(Casing),
    /// A puff of smoke, at this place ahead of, left of and above the shooter's origin.
    Smoke(Vec3),
}

/// A spent cartridge. Its vectors are ahead, left and up, as the shooter aims.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Casing {
    /// What it is.
    pub model: &'static str,
    /// Where it starts, from the shooter's origin.
    pub offset: Vec3,
    /// Units a second.
    pub velocity: Vec3,
    /// How much more or less than that.
    pub spread: Vec3,
    /// The part of its speed that survives a bounce.
    pub bounce: f32,
    /// How many times `cg_brassTime` it lasts.
    pub durability: f32,
    /// With `cg_leiBrassNoise`, one of these may play when it lands.
    pub sounds: &'static [&'static str],
}

pub(super) fn eject(stage: &mut Stage, ejecta: &[Ejecta], shooter: &Orientation) {
    let life = stage.settings.brass_time.get().min(60_000);
    let [forward, left, up] = shooter.axes;
    let turned = |vector: Vec3| forward * vector.x + left * vector.y + up * vector.z;
    for ejecta in ejecta.iter().filter(|_| life > 0) {
        match *ejecta {
            Ejecta::Smoke(offset) => {
                effects::trail_puff(
                    stage,
                    shaders::SMOKE,
                    shooter.origin + turned(offset),
                    32.0,
                    stage.state.time,
                    700,
                );
            }
            Ejecta::Casing(casing) => {
                let Some(model) = stage.media.model(casing.model) else { continue };
                let (origin, random) = (shooter.origin + turned(casing.offset), &mut stage.state.random);
                let drag = if world::in_liquid(origin) { 0.1 } else { 1.0 };
                let velocity = turned(casing.velocity + casing.spread * effects::scatter(random)) * drag;
                let life = life as f32 * casing.durability * (1.0 + random.unit() / 4.0);
                stage.effects.throw(Debris {
                    angles: (effects::scatter(random) + 1.0) * 16.0,
                    bounce: casing.bounce * drag,
                    sounds: if stage.settings.lei_brass_noise.get() { casing.sounds } else { &[] },
                    ..Debris::new(model, origin, velocity, stage.state.time, life as i32)
                });
            }
        }
    }
}
