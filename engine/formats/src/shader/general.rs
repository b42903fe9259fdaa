//! The keywords that apply to a whole shader.

use glam::Vec3;

use super::words::Words;
use super::{Deform, Fog, MAX_DEFORMS, MAX_STAGES, Shader, Sides, Sky, sort, stage};
use crate::tokens::leading_number;

const DEFAULT_CLOUD_HEIGHT: f32 = 512.0;

/// Reads up to and including the closing brace.
pub fn read(words: &mut Words) -> Result<Shader, String> {
    let mut shader = Shader::default();
    let mut stages = Vec::new();
    while let Some(keyword) = words.keyword() {
        match keyword.as_str() {
            "{" if stages.len() == MAX_STAGES => return Err(format!("more than {MAX_STAGES} stages")),
            "{" => stages.push(stage::read(words)?),
            _ => read_keyword(&keyword, words, &mut shader)?,
        }
    }
    // Quake III stops drawing at a stage that has no picture.
    shader.stages = stages.into_iter().map_while(|stage| stage).collect();
    shader.deforms.truncate(MAX_DEFORMS);
    Ok(shader)
}

/// Whether a word is a keyword that takes no value, so that a stage may follow it.
pub fn stands_alone(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["portal", "polygonoffset", "nomipmaps", "nopicmip", "entitymergable"].contains(&word.as_str())
        || is_for_tools(&word)
}

fn is_for_tools(keyword: &str) -> bool {
    keyword.starts_with("qer") || keyword.starts_with("q3map")
}

fn read_keyword(keyword: &str, words: &mut Words, shader: &mut Shader) -> Result<(), String> {
    match keyword {
        "deformvertexes" => shader.deforms.extend(words.arguments(keyword, read_deform)),
        "cull" => match words.choice().as_str() {
            "none" | "twosided" | "disable" => shader.sides = Sides::Both,
            "back" | "backside" | "backsided" => shader.sides = Sides::Back,
            _ => {}
        },
        "sort" => shader.explicit_sort = read_sort(words),
        "portal" => shader.explicit_sort = Some(sort::PORTAL),
        "polygonoffset" => shader.polygon_offset = true,
        "nomipmaps" => (shader.no_mipmaps, shader.no_picmip) = (true, true),
        "nopicmip" => shader.no_picmip = true,
        "clamptime" => shader.clamp_time = words.number().filter(|&time| time != 0.0),
        "skyparms" => shader.sky = words.arguments(keyword, read_sky),
        "fogparms" => {
            let color = words.vector().ok_or("fogParms needs ( red green blue )")?;
            shader.fog = Some(Fog { color, opaque_depth: words.number().unwrap_or(0.0) });
            words.skip_values();
        }
        "surfaceparm" => match words.choice().as_str() {
            "fog" => shader.bounds_fog = true,
            "nomarks" | "noimpact" => shader.ignores_marks = true,
            "nodlight" | "sky" => shader.ignores_lights = true,
            _ => {}
        },
        "q3map_sun" | "q3map_sunext" => {
            shader.sun = read_sun(words);
            words.skip_values();
        }
        // A hint about batching, which a renderer can work out for itself.
        "entitymergable" => {}
        // For the editor and the map compiler.
        "light" => drop(words.value()),
        "tesssize" => words.skip_values(),
        _ if is_for_tools(keyword) => words.skip_values(),
        _ => return Err(format!("unknown keyword \"{keyword}\"")),
    }
    Ok(())
}

fn read_deform(words: &mut Words) -> Option<Deform> {
    Some(match words.choice().as_str() {
        "wave" => {
            let length = words.number()?;
            let spread = if length.is_normal() { length.recip() } else { 100.0 };
            Deform::Wave { spread, wave: words.wave() }
        }
        "normal" => words.numbers().map(|[amplitude, frequency]| Deform::Normal { amplitude, frequency })?,
        "bulge" => words.numbers().map(|[width, height, speed]| Deform::Bulge { width, height, speed })?,
        "move" => Deform::Move(words.numbers()?.into(), words.wave()),
        "autosprite" => Deform::Sprite,
        "autosprite2" => Deform::AxialSprite,
        "projectionshadow" => Deform::ProjectionShadow,
        other => Deform::Text(other.strip_prefix("text")?.parse().ok().filter(|&line| line < 8).unwrap_or(0)),
    })
}

fn read_sort(words: &mut Words) -> Option<f32> {
    let order = match words.choice().as_str() {
        "portal" => sort::PORTAL,
        "sky" => sort::SKY,
        "opaque" => sort::OPAQUE,
        "decal" => sort::DECAL,
        "seethrough" => sort::SEE_THROUGH,
        "banner" => sort::BANNER,
        "underwater" => sort::UNDERWATER,
        "additive" => sort::ADDITIVE,
        "nearest" => sort::NEAREST,
        number => leading_number(number),
    };
    (order != 0.0).then_some(order)
}

fn read_sky(words: &mut Words) -> Option<Sky> {
    let outer_box = Some(words.value()?).filter(|&name| name != "-").map(str::to_owned);
    let height = words.number()?;
    // The inner box must be there, though no renderer draws it.
    words.value()?;
    Some(Sky { outer_box, cloud_height: if height == 0.0 { DEFAULT_CLOUD_HEIGHT } else { height } })
}

fn read_sun(words: &mut Words) -> Option<Vec3> {
    let [_red, _green, _blue, _intensity, bearing, elevation] = words.numbers()?;
    let ((y, x), (up, outward)) = (bearing.to_radians().sin_cos(), elevation.to_radians().sin_cos());
    Some(Vec3::new(x * outward, y * outward, up))
}
