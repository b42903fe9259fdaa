//! The keywords inside a stage.

use glam::{Affine2, Vec2};

use super::words::Words;
use super::{
    AlphaSource, AlphaTest, Blend, ColorSource, Coordinates, DepthTest, Factor, MAX_ANIMATION_FRAMES,
    MAX_TEXTURE_MODS, Map, Stage, TextureMod, Wave,
};

const DEFAULT_PORTAL_RANGE: f32 = 256.0;

/// What a stage has said so far. Its defaults depend on each other, so they are filled in at the end.
#[derive(Default)]
struct Draft {
    map: Option<Map>,
    blend: Option<Blend>,
    alpha_test: Option<AlphaTest>,
    depth_equal: bool,
    depth_write: bool,
    color: Option<ColorSource>,
    alpha: Option<AlphaSource>,
    coordinates: Option<Coordinates>,
    texture_mods: Vec<TextureMod>,
    detail: bool,
}

/// Reads up to and including the closing brace. A stage that names no picture gives `None`.
pub fn read(words: &mut Words) -> Result<Option<Stage>, String> {
    let mut draft = Draft::default();
    while let Some(keyword) = words.keyword() {
        match keyword.as_str() {
            "map" | "clampmap" | "animmap" | "videomap" => {
                draft.map =
                    Some(read_map(&keyword, words).ok_or_else(|| format!("{keyword} names no file"))?);
            }
            "blendfunc" => draft.blend = words.arguments(&keyword, read_blend).or(draft.blend),
            "alphafunc" => draft.alpha_test = words.arguments(&keyword, read_alpha_test),
            "depthfunc" => draft.depth_equal = words.choice() == "equal",
            "depthwrite" => draft.depth_write = true,
            "detail" => draft.detail = true,
            "rgbgen" => draft.color = words.arguments(&keyword, read_color).or(draft.color),
            "alphagen" => draft.alpha = words.arguments(&keyword, read_alpha).or(draft.alpha),
            "tcgen" | "texgen" => {
                draft.coordinates = words.arguments(&keyword, read_coordinates).or(draft.coordinates)
            }
            "tcmod" if draft.texture_mods.len() == MAX_TEXTURE_MODS => {
                return Err(format!("more than {MAX_TEXTURE_MODS} tcMod lines in a stage"));
            }
            "tcmod" => {
                draft.texture_mods.extend(words.arguments(&keyword, read_texture_mod));
                words.skip_values();
            }
            _ => return Err(format!("unknown keyword \"{keyword}\" in a stage")),
        }
    }
    Ok(draft.finish())
}

impl Draft {
    fn finish(self) -> Option<Stage> {
        let plain = Stage::new(self.map?);
        let blend = self.blend.unwrap_or(Blend::REPLACE);
        // A stage that puts light on the screen is dimmed for overbright display; one that filters is not.
        let color = self.color.unwrap_or(match blend.source {
            Factor::One | Factor::StageAlpha => ColorSource::IdentityLighting,
            _ => ColorSource::Identity,
        });
        let alpha = match self.alpha.unwrap_or(AlphaSource::Identity) {
            AlphaSource::Identity if color == ColorSource::Vertex => AlphaSource::Vertex,
            alpha => alpha,
        };
        Some(Stage {
            blend,
            color,
            alpha,
            alpha_test: self.alpha_test,
            depth_test: if self.depth_equal { DepthTest::Equal } else { DepthTest::NotFurther },
            depth_write: self.depth_write || blend == Blend::REPLACE,
            coordinates: self.coordinates.unwrap_or(plain.coordinates),
            texture_mods: self.texture_mods,
            detail: self.detail,
            map: plain.map,
        })
    }
}

fn read_map(keyword: &str, words: &mut Words) -> Option<Map> {
    if keyword == "animmap" {
        let rate = words.number()?;
        let frames: Vec<_> =
            std::iter::from_fn(|| words.value()).take(MAX_ANIMATION_FRAMES).map(str::to_owned).collect();
        words.skip_values();
        return (!frames.is_empty()).then_some(Map::Animation { rate, frames });
    }
    let name = words.value()?;
    Some(match keyword {
        "clampmap" => Map::Clamped(name.to_owned()),
        "videomap" => Map::Video(name.to_owned()),
        _ if name.eq_ignore_ascii_case("$lightmap") => Map::Lightmap,
        _ if name.eq_ignore_ascii_case("$whiteimage") || name == "*white" => Map::White,
        _ => Map::Image(name.to_owned()),
    })
}

fn read_blend(words: &mut Words) -> Option<Blend> {
    let source = match words.choice().as_str() {
        "" => return None,
        "add" => return Some(Blend::ADD),
        "filter" => return Some(Blend::FILTER),
        "blend" => return Some(Blend::ALPHA),
        "gl_dst_color" => Factor::ScreenColor,
        "gl_one_minus_dst_color" => Factor::OneMinusScreenColor,
        "gl_src_alpha_saturate" => Factor::Zero,
        other => shared_factor(other, words),
    };
    let destination = match words.choice().as_str() {
        "" => return None,
        "gl_src_color" => Factor::StageColor,
        "gl_one_minus_src_color" => Factor::OneMinusStageColor,
        other => shared_factor(other, words),
    };
    Some(Blend { source, destination })
}

/// A factor that either side may use. One that is unknown, or on the wrong side, counts as one.
fn shared_factor(name: &str, words: &mut Words) -> Factor {
    match name {
        "gl_zero" | "gl_one_minus_dst_alpha" => Factor::Zero,
        "gl_src_alpha" => Factor::StageAlpha,
        "gl_one_minus_src_alpha" => Factor::OneMinusStageAlpha,
        "gl_one" | "gl_dst_alpha" => Factor::One,
        _ => {
            words.remark(format!("unknown blend factor \"{name}\""));
            Factor::One
        }
    }
}

fn read_alpha_test(words: &mut Words) -> Option<AlphaTest> {
    match words.choice().as_str() {
        "gt0" => Some(AlphaTest::AboveZero),
        "lt128" => Some(AlphaTest::BelowHalf),
        "ge128" => Some(AlphaTest::AtLeastHalf),
        _ => None,
    }
}

fn read_color(words: &mut Words) -> Option<ColorSource> {
    Some(match words.choice().as_str() {
        "identity" => ColorSource::Identity,
        "identitylighting" => ColorSource::IdentityLighting,
        "const" => ColorSource::Constant(words.vector().unwrap_or_default()),
        "wave" => ColorSource::Wave(words.wave()),
        "entity" => ColorSource::Entity,
        "oneminusentity" => ColorSource::OneMinusEntity,
        "vertex" => ColorSource::Vertex,
        "oneminusvertex" => ColorSource::OneMinusVertex,
        "exactvertex" => ColorSource::ExactVertex,
        "lightingdiffuse" => ColorSource::Diffuse,
        _ => return None,
    })
}

fn read_alpha(words: &mut Words) -> Option<AlphaSource> {
    Some(match words.choice().as_str() {
        "identity" => AlphaSource::Identity,
        "const" => AlphaSource::Constant(words.number().unwrap_or(0.0)),
        "wave" => AlphaSource::Wave(words.wave()),
        "entity" => AlphaSource::Entity,
        "oneminusentity" => AlphaSource::OneMinusEntity,
        "vertex" => AlphaSource::Vertex,
        "oneminusvertex" => AlphaSource::OneMinusVertex,
        "lightingspecular" => AlphaSource::Specular,
        "portal" => AlphaSource::Portal(words.number().unwrap_or(DEFAULT_PORTAL_RANGE)),
        _ => return None,
    })
}

fn read_coordinates(words: &mut Words) -> Option<Coordinates> {
    Some(match words.choice().as_str() {
        "texture" | "base" => Coordinates::Texture,
        "lightmap" => Coordinates::Lightmap,
        "environment" => Coordinates::Environment,
        "vector" => Coordinates::Projected([(); 2].map(|()| words.vector().unwrap_or_default())),
        _ => return None,
    })
}

fn read_texture_mod(words: &mut Words) -> Option<TextureMod> {
    Some(match words.choice().as_str() {
        "scale" => TextureMod::Transform(Affine2::from_scale(words.numbers()?.into())),
        "transform" => TextureMod::Transform(Affine2::from_cols_array(&words.numbers()?)),
        "scroll" => TextureMod::Scroll(Vec2::from(words.numbers()?)),
        "rotate" => TextureMod::Rotate(words.number()?),
        "stretch" => TextureMod::Stretch(words.wave()),
        "turb" => {
            let [base, amplitude, phase, frequency] = words.numbers()?;
            TextureMod::Turbulence(Wave { base, amplitude, phase, frequency, ..Wave::default() })
        }
        "entitytranslate" => TextureMod::EntityScroll,
        _ => return None,
    })
}
