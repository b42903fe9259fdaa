//! A material at one moment, as uniforms.
//!
//! Whatever is the same for all vertices is worked out here, with time in double precision: a server's
//! clock soon grows too large for a float to animate smoothly.

use std::f32::consts::TAU;

use bytemuck::Zeroable;
use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};
use harena_formats::shader::{
    AlphaSource, AlphaTest, Blend, ColorSource, Coordinates, Deform, Factor, TextureMod, Wave, WaveShape,
};

use super::merge::Terms;
use super::{Layer, Material};
use crate::frame::{DrawUniforms, LayerUniforms, Ripple};

/// What a stage's colours and coordinates can depend on.
#[derive(Clone, Copy)]
pub struct Moment {
    /// In seconds.
    pub time: f64,
    pub entity_color: Vec4,
    pub entity_scroll: Vec2,
    /// The grey that ends up white on the display.
    pub white: f32,
}

impl Moment {
    /// With no entity. The material may stop the time early.
    pub fn new(material: &Material, time: f64, white: f32) -> Self {
        let time = material.clamp_time.map_or(time, |end| time.min(end.into()));
        Self { time, entity_color: Vec4::ZERO, entity_scroll: Vec2::ZERO, white }
    }
}

pub fn apply_deforms(deforms: &[Deform], time: f64, uniforms: &mut DrawUniforms) {
    for (deform, slot) in deforms.iter().zip(&mut uniforms.ripples) {
        match *deform {
            Deform::Move(direction, wave) => uniforms.shift += direction * evaluate(wave, time),
            // A wave that does not run moves all vertices alike.
            Deform::Wave { wave, .. } if wave.frequency == 0.0 => slot.base = evaluate(wave, time),
            Deform::Wave { spread, wave } => *slot = ripple(Vec3::splat(spread).extend(0.0), wave, time),
            Deform::Bulge { width, height, speed } => {
                let wave = Wave { amplitude: height, frequency: speed / TAU, ..Wave::default() };
                *slot = ripple(Vec4::W * width / TAU, wave, time);
            }
            Deform::Normal { amplitude, frequency } => {
                // The program runs it at three to five times this rate, one for each axis.
                uniforms.wiggle_phase = turns(0.0, frequency / 12.0, time);
                uniforms.wiggle = amplitude / 2.0;
            }
            Deform::Sprite | Deform::AxialSprite | Deform::ProjectionShadow | Deform::Text(_) => {}
        }
    }
}

/// A layer's uniforms, if they depend on neither the time nor the entity.
pub fn still_uniforms(layer: &Layer, white: f32) -> Option<LayerUniforms> {
    let stage = &layer.stage;
    let moves =
        matches!(stage.color, ColorSource::Wave(_) | ColorSource::Entity | ColorSource::OneMinusEntity)
            || matches!(
                stage.alpha,
                AlphaSource::Wave(_) | AlphaSource::Entity | AlphaSource::OneMinusEntity
            )
            || stage.texture_mods.iter().any(|change| !matches!(change, TextureMod::Transform(_)));
    let moment = Moment { time: 0.0, entity_color: Vec4::ZERO, entity_scroll: Vec2::ZERO, white };
    (!moves).then(|| layer_uniforms(layer, moment))
}

pub fn layer_uniforms(layer: &Layer, moment: Moment) -> LayerUniforms {
    let stage = &layer.stage;
    let Terms { add, keep } = Terms::of(stage.blend);
    let mut uniforms = LayerUniforms {
        in_atlas: layer.in_atlas.into(),
        fog_fade: if layer.floating { fog_fade(stage.blend) } else { Vec2::ZERO },
        add,
        keep: keep.extend(0.0),
        coverage: match stage.alpha_test {
            None => Vec2::ZERO,
            Some(AlphaTest::AboveZero) => Vec2::new(-0.5 / 255.0, 1.0),
            Some(AlphaTest::BelowHalf) => Vec2::new(0.499, -1.0),
            Some(AlphaTest::AtLeastHalf) => Vec2::new(-0.5, 1.0),
        },
        ..LayerUniforms::zeroed()
    };
    set_tint(stage.color, stage.alpha, moment, &mut uniforms);
    set_coordinates(stage.coordinates, &stage.texture_mods, moment, &mut uniforms);
    uniforms
}

fn set_tint(color: ColorSource, alpha: AlphaSource, moment: Moment, uniforms: &mut LayerUniforms) {
    let Moment { time, entity_color, white, .. } = moment;
    // Each is a fixed part and a share of the vertex's own.
    let (rgb, vertex_rgb) = match color {
        ColorSource::Identity => (Vec3::ONE, 0.0),
        ColorSource::IdentityLighting => (Vec3::splat(white), 0.0),
        ColorSource::Constant(color) => (color, 0.0),
        // Quake III does not dim noise for overbright display.
        ColorSource::Wave(wave) if wave.shape == WaveShape::Noise => (Vec3::splat(evaluate(wave, time)), 0.0),
        ColorSource::Wave(wave) => (Vec3::splat(evaluate(wave, time) * white), 0.0),
        ColorSource::Entity => (entity_color.truncate(), 0.0),
        ColorSource::OneMinusEntity => (1.0 - entity_color.truncate(), 0.0),
        ColorSource::Vertex => (Vec3::ZERO, white),
        ColorSource::OneMinusVertex => (Vec3::splat(white), -white),
        ColorSource::ExactVertex => (Vec3::ZERO, 1.0),
        ColorSource::Diffuse => (Vec3::ZERO, 0.0),
    };
    let (opacity, vertex_opacity) = match alpha {
        AlphaSource::Identity => (1.0, 0.0),
        AlphaSource::Constant(alpha) => (alpha, 0.0),
        AlphaSource::Wave(wave) => (evaluate(wave, time), 0.0),
        AlphaSource::Entity => (entity_color.w, 0.0),
        AlphaSource::OneMinusEntity => (1.0 - entity_color.w, 0.0),
        AlphaSource::Vertex => (0.0, 1.0),
        AlphaSource::OneMinusVertex => (1.0, -1.0),
        AlphaSource::Specular | AlphaSource::Portal(_) => (0.0, 0.0),
    };
    uniforms.color = rgb.extend(opacity);
    uniforms.vertex_color = Vec3::splat(vertex_rgb).extend(vertex_opacity);
    uniforms.diffuse = (color == ColorSource::Diffuse).into();
    uniforms.specular = (alpha == AlphaSource::Specular).into();
    if let AlphaSource::Portal(range) = alpha {
        uniforms.alpha_per_distance = range.max(f32::EPSILON).recip();
    }
}

/// Folds all the changes into one matrix, and a second for the swirl, which varies by vertex.
fn set_coordinates(
    coordinates: Coordinates,
    changes: &[TextureMod],
    Moment { time, entity_scroll, .. }: Moment,
    uniforms: &mut LayerUniforms,
) {
    let scroll = |speed: Vec2| Affine2::from_translation(speed.map(|speed| turns(0.0, speed, time)));
    let about_middle = |matrix: Mat2| Affine2::from_mat2_translation(matrix, 0.5 - matrix * Vec2::splat(0.5));
    let (mut total, mut swirl) = (Affine2::IDENTITY, Mat2::ZERO);
    for change in changes {
        let step = match *change {
            TextureMod::Transform(transform) => transform,
            TextureMod::Scroll(speed) => scroll(speed),
            TextureMod::EntityScroll => scroll(entity_scroll),
            TextureMod::Rotate(degrees) => {
                about_middle(Mat2::from_angle(-TAU * turns(0.0, degrees / 360.0, time)))
            }
            TextureMod::Stretch(wave) => {
                about_middle(Mat2::IDENTITY * evaluate(wave, time).recip().clamp(-4096.0, 4096.0))
            }
            TextureMod::Turbulence(wave) => {
                swirl += Mat2::IDENTITY * wave.amplitude;
                uniforms.turbulence_phase = turns(wave.phase, wave.frequency, time);
                continue;
            }
        };
        total = step * total;
        swirl = step.matrix2 * swirl;
    }
    let (input, [s, t]) = match coordinates {
        Coordinates::Texture => (0, [Vec3::X, Vec3::Y]),
        Coordinates::Lightmap => (1, [Vec3::X, Vec3::Y]),
        Coordinates::Environment => (2, [Vec3::X, Vec3::Y]),
        Coordinates::Projected(vectors) => (3, vectors),
    };
    let row = |axis| {
        (s * total.matrix2.row(axis).x + t * total.matrix2.row(axis).y).extend(total.translation[axis])
    };
    (uniforms.coordinates, uniforms.s, uniforms.t) = (input, row(0), row(1));
    uniforms.turbulence = swirl.to_cols_array().into();
}

/// Whether colour and alpha must fall to zero for a stage to vanish. Other blends cannot fade.
fn fog_fade(blend: Blend) -> Vec2 {
    match (blend.source, blend.destination) {
        (Factor::One, Factor::One) | (Factor::Zero, Factor::OneMinusStageColor) => Vec2::X,
        (Factor::StageAlpha, Factor::OneMinusStageAlpha) => Vec2::Y,
        (Factor::One, Factor::OneMinusStageAlpha) => Vec2::ONE,
        _ => Vec2::ZERO,
    }
}

fn ripple(gradient: Vec4, wave: Wave, time: f64) -> Ripple {
    let Wave { base, amplitude, .. } = wave;
    let (shape, base, amplitude) = match wave.shape {
        WaveShape::Sine | WaveShape::Noise => (0, base, amplitude),
        WaveShape::Square => (1, base, amplitude),
        WaveShape::Triangle => (2, base, amplitude),
        WaveShape::Sawtooth => (3, base, amplitude),
        WaveShape::InverseSawtooth => (3, base + amplitude, -amplitude),
    };
    Ripple { gradient, base, amplitude, shape, phase: turns(wave.phase, wave.frequency, time) }
}

fn evaluate(wave: Wave, time: f64) -> f32 {
    let turn = turns(wave.phase, wave.frequency, time);
    let value = match wave.shape {
        WaveShape::Sine => (turn * TAU).sin(),
        WaveShape::Square if turn < 0.5 => 1.0,
        WaveShape::Square => -1.0,
        WaveShape::Triangle => 1.0 - 4.0 * ((turn + 0.25).fract() - 0.5).abs(),
        WaveShape::Sawtooth => turn,
        WaveShape::InverseSawtooth => 1.0 - turn,
        WaveShape::Noise => noise((time + f64::from(wave.phase)) * f64::from(wave.frequency)),
    };
    wave.base + wave.amplitude * value
}

/// How far through its period a wave is, from 0 to 1.
fn turns(phase: f32, frequency: f32, time: f64) -> f32 {
    let total = f64::from(phase) + f64::from(frequency) * time;
    (total - total.floor()) as f32
}

/// Straight lines between scattered values from -1 to 1, one at each whole number.
fn noise(at: f64) -> f32 {
    let value = |step: f64| {
        let mixed = (step as i64 as u32).wrapping_mul(0x9E37_79B9);
        (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) as i32 as f32 / i32::MAX as f32
    };
    let (before, after) = (value(at.floor()), value(at.floor() + 1.0));
    before + (after - before) * (at - at.floor()) as f32
}
