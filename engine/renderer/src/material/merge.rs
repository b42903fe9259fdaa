//! Merges stages into passes.
//!
//! Every blend has the form `added + keep * screen`, and so has a run of them. A run can be one draw if
//! the hardware can blend its result, and if all its stages cover the same pixels.

use glam::{Vec2, Vec3};
use harena_formats::shader::{AlphaSource, Blend, ColorSource, Coordinates, DepthTest, Factor, Stage};

use super::{Layer, Pass};
use crate::frame::{Code, Combine, Pipeline, Program};

/// A blend as numbers, for a stage of colour `c` and alpha `a`.
pub struct Terms {
    /// It adds `c * (x + y * a)`.
    pub add: Vec2,
    /// It multiplies the screen by `x + y * a + z * c`.
    pub keep: Vec3,
}

impl Terms {
    pub fn of(blend: Blend) -> Self {
        let weights = |factor| match factor {
            Factor::Zero => Vec3::ZERO,
            Factor::One => Vec3::X,
            Factor::StageAlpha => Vec3::Y,
            Factor::OneMinusStageAlpha => Vec3::X - Vec3::Y,
            Factor::StageColor | Factor::ScreenColor => Vec3::Z,
            Factor::OneMinusStageColor | Factor::OneMinusScreenColor => Vec3::X - Vec3::Z,
        };
        // Stage times screen is the same product whichever side asks for it.
        let source = weights(blend.source);
        Self { add: source.truncate(), keep: weights(blend.destination) + Vec3::Z * source.z }
    }
}

/// What a pass does to the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Effect {
    Replace,
    /// Adds colour, and dims all channels alike.
    Over,
    /// Dims each channel by its own amount.
    Filter,
    Other,
}

impl Effect {
    fn of(blend: Blend) -> Self {
        let Terms { add, keep } = Terms::of(blend);
        let never_brightens = keep.x + keep.y.max(0.0) + keep.z.max(0.0) <= 1.0;
        match blend {
            Blend::REPLACE => Self::Replace,
            _ if keep.z == 0.0 => Self::Over,
            _ if add == Vec2::ZERO && never_brightens => Self::Filter,
            _ => Self::Other,
        }
    }
}

/// `shared` gives the state that does not depend on the stages.
pub fn passes(layers: impl Iterator<Item = Layer>, shared: Pipeline, white: f32) -> Vec<Pass> {
    let mut runs: Vec<Vec<Layer>> = Vec::new();
    for layer in layers {
        match runs.last_mut() {
            Some(run) if can_join(&run[0].stage, &layer.stage) => run.push(layer),
            _ => runs.push(vec![layer]),
        }
    }
    runs.into_iter().map(|run| pass(run, shared, white)).collect()
}

fn can_join(first: &Stage, next: &Stage) -> bool {
    let blends = match Effect::of(first.blend) {
        Effect::Replace => true,
        Effect::Other => false,
        effect => effect == Effect::of(next.blend),
    };
    let follows_first = next.depth_test == DepthTest::Equal && first.depth_write;
    let same_pixels = follows_first || (first.alpha_test.is_none() && next.depth_test == first.depth_test);
    blends && same_pixels && (first.depth_write || !next.depth_write)
}

fn pass(mut layers: Vec<Layer>, shared: Pipeline, white: f32) -> Pass {
    let Stage { blend, alpha_test, depth_test, depth_write, .. } = layers[0].stage;
    let (combine, blend) = match Effect::of(blend) {
        Effect::Replace => (Combine::Over, Blend::REPLACE),
        Effect::Over => {
            (Combine::Over, Blend { source: Factor::One, destination: Factor::OneMinusStageAlpha })
        }
        Effect::Filter => (Combine::Filter, Blend::FILTER),
        Effect::Other => (Combine::Raw, blend),
    };
    let program = if is_plainly_lightmapped(&layers, white) {
        layers.sort_by_key(|layer| layer.in_atlas);
        Program::Lightmapped
    } else {
        Program::Layers { count: layers.len() as u8, combine, masked: alpha_test.is_some() }
    };
    let code = Code { program, ..shared.code };
    Pass::new(Pipeline { code, blend, depth_test, depth_write, ..shared }, layers, white)
}

fn is_plainly_lightmapped(layers: &[Layer], white: f32) -> bool {
    let [under, over] = layers else { return false };
    let is_plain = |&Layer { ref stage, in_atlas, .. }: &Layer| {
        (stage.color == ColorSource::Identity
            || (stage.color == ColorSource::IdentityLighting && white == 1.0))
            && stage.alpha == AlphaSource::Identity
            && stage.alpha_test.is_none()
            && stage.texture_mods.is_empty()
            && stage.coordinates == if in_atlas { Coordinates::Lightmap } else { Coordinates::Texture }
    };
    let Terms { add, keep } = Terms::of(over.stage.blend);
    under.stage.blend == Blend::REPLACE
        && (add, keep) == (Vec2::ZERO, Vec3::Z)
        && under.in_atlas != over.in_atlas
        && layers.iter().all(is_plain)
}
