//! Explosions and sparks.

use glam::Vec3;
use harena_sdk::audio::Source;
use harena_sdk::graphics::{Color, Entity};

use super::show::progress;
use super::{Fade, Glow, Particle, Show, placed, scatter, smoke, sprite};
use crate::events::Occurrence;
use crate::{Channel, Stage};

/// The pictures of a flame, from its start to its end.
#[rustfmt::skip]
const FLAME: &[&str] = &[
    "explode11", "explode12", "explode13", "explode14", "explode15", "explode16", "explode17", "explode18",
    "explode19", "explode110", "explode111", "explode112", "explode113", "explode114", "explode115", "explode116",
    "explode117", "explode118", "explode119", "explode120", "explode121", "explode122", "explode123",
];

/// A flame that moves out from a wall.
pub(crate) struct Plume {
    /// How far from the wall it starts.
    distance: f32,
    speed: f32,
    life: i32,
    /// At its start and at its end.
    radii: [f32; 2],
}

/// What `cg_oldRocket 0` adds to a rocket's blast.
pub(crate) const AFTERGLOW: &[Plume] =
    &[Plume { distance: 24.0, speed: 64.0, life: 1400, radii: [20.0, 30.0] }];

/// What `cg_leiEnhancement` makes of a blast.
pub(crate) const INFERNO: &[Plume] = &[
    Plume { distance: 4.0, speed: 42.0, life: 700, radii: [10.0, 108.0] },
    Plume { distance: 4.0, speed: 82.0, life: 400, radii: [11.0, 158.0] },
    Plume { distance: -5.0, speed: 182.0, life: 600, radii: [47.0, 88.0] },
    Plume { distance: -5.0, speed: 64.0, life: 110, radii: [72.0, 28.0] },
];

/// A ring of the kamikaze's blast.
struct Shockwave {
    /// The ages at which it starts to spread, starts to fade, and is gone.
    ages: [i32; 3],
    /// The size of its model at the end.
    scale: f32,
    tilted: bool,
}

const SHOCKWAVES: [Shockwave; 2] = [
    Shockwave { ages: [0, 1500, 2000], scale: 15.0, tilted: false },
    Shockwave { ages: [2000, 2500, 3000], scale: 8.0, tilted: true },
];

/// The ages at which the kamikaze's ball starts to swell, starts to collapse, and is gone.
const BALL_AGES: [i32; 3] = [250, 2000, 2250];
/// The size of its model at the largest.
const BALL_SCALE: f32 = 10.0;

/// A sprite that swells and thins, to be changed and then added.
pub(crate) fn fireball(stage: &mut Stage, shader: &str, origin: Vec3, life: i32) -> Option<Particle> {
    let ball = smoke::puff(stage, shader, origin, 30.0, smoke::THIN, life)?;
    Some(Particle { growth: 42.0, clearance: 0.0, ..ball })
}

/// Sets flames going at a wall that faces `normal`. The first of them gives off `glow`.
pub(crate) fn flames(
    stage: &mut Stage,
    plumes: &[Plume],
    origin: Vec3,
    normal: Vec3,
    mut glow: Option<Glow>,
) {
    let Some(shader) = stage.media.shader(FLAME[0]) else { return };
    for &Plume { distance, speed, life, radii: [first, last] } in plumes {
        let flame = sprite(shader, origin + normal * distance, first, stage.state.random.unit() * 360.0);
        stage.effects.add(Particle {
            velocity: normal * speed,
            growth: last - first,
            frames: FLAME,
            glow: glow.take(),
            clearance: first / 1.5,
            ..Particle::new(flame, stage.state.time, life)
        });
    }
}

/// Strikes the sparks of `cg_leiEnhancement` off a wall that faces `normal`.
pub(crate) fn sparks(stage: &mut Stage, origin: Vec3, normal: Vec3, count: usize) {
    let Some(shader) = stage.media.shader("leispark") else { return };
    for _ in 0..count {
        let spark = Particle::new(sprite(shader, origin + normal * 2.0, 1.5, 0.0), stage.state.time, 800);
        let velocity = normal * 90.0 + scatter(&mut stage.state.random) * 80.0;
        stage.effects.add(Particle { velocity, gravity: 300.0, growth: -1.5, fade: Fade::Alpha, ..spark });
    }
}

/// The fall of an obelisk.
pub(crate) fn topple(stage: &mut Stage, at: &Occurrence) {
    if let Some(ball) = fireball(stage, "rocketExplosion", at.origin + Vec3::Z * 64.0, 600) {
        let glow = Some(Glow { radius: 300.0, color: Vec3::new(1.0, 0.75, 0.0) });
        stage.effects.add(Particle { glow, ..ball });
    }
}

pub(crate) fn kamikaze(stage: &mut Stage, at: &Occurrence) {
    stage.play("sound/items/kam_explode.wav", Source::Listener, Channel::Auto);
    let angles = scatter(&mut stage.state.random) * 180.0;
    stage.effects.start(Show { angles, ..Show::new(at.origin, stage.state.time, 3000, draw_kamikaze) });
}

fn draw_kamikaze(stage: &mut Stage, blast: &Show, age: i32) {
    let add = |stage: &mut Stage, name, turn, scale, strength| {
        if let Some(model) = stage.media.model(name) {
            let color = Color::WHITE.dimmed(strength).faded(strength);
            let part = Entity::model(model, placed(blast.origin, turn, scale));
            stage.scene.add(&Entity { color, shader_start: blast.born, ..part });
        }
    };
    for Shockwave { ages: [start, fading, end], scale, tilted } in SHOCKWAVES {
        if start < age && age < end {
            let turn = if tilted { blast.angles } else { Vec3::ZERO };
            let (scale, strength) = (scale * progress(age, start, end), 1.0 - progress(age, fading, end));
            add(stage, "models/weaphits/kamwave.md3", turn, scale, strength);
        }
    }

    let [start, collapse, end] = BALL_AGES;
    let size = progress(age, start, collapse) - progress(age, collapse, end);
    if size > 0.0 {
        let strength = 1.0 - progress(age, 0, blast.life);
        add(stage, "models/weaphits/kamboom2.md3", Vec3::ZERO, size * BALL_SCALE, strength);
        stage.scene.add_light(blast.origin, size * 1000.0, Vec3::new(1.0, 1.0, size));
    }
    if blast.reaches(stage, collapse) {
        stage.play("sound/items/kam_implode.wav", Source::Listener, Channel::Auto);
    }
}
