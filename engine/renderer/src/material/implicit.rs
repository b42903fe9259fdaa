//! The shader that an image with no script gets.

use glam::Vec3;
use harena_formats::shader::{AlphaSource, Blend, ColorSource, DepthTest, Map, Shader, Stage};
use harena_scene::ShaderUse;

use super::Usage;

pub fn shader(image: &str, usage: Usage) -> Shader {
    let map = Map::Image(image.to_owned());
    match usage {
        Usage::Lightmapped => {
            let filter = Stage { blend: Blend::FILTER, depth_write: false, ..Stage::new(map) };
            Shader { stages: vec![Stage::new(Map::Lightmap), filter], ..Shader::default() }
        }
        Usage::VertexLit => opaque(map, ColorSource::ExactVertex),
        Usage::Fullbright => opaque(map, ColorSource::IdentityLighting),
        Usage::Model | Usage::Skin => opaque(map, ColorSource::Diffuse),
        Usage::Flat(ShaderUse::Mipmapped) => flat(map),
        Usage::Flat(ShaderUse::Sharp) => {
            Shader { no_mipmaps: true, no_picmip: true, ..flat(Map::Clamped(image.to_owned())) }
        }
    }
}

pub fn opaque(map: Map, color: ColorSource) -> Shader {
    Shader { stages: vec![Stage { color, ..Stage::new(map) }], ..Shader::default() }
}

/// What a beam with no shader looks like.
pub fn beam() -> Shader {
    let color = ColorSource::Constant(Vec3::X);
    let stage = Stage { blend: Blend::ADD, color, depth_write: false, ..Stage::new(Map::White) };
    Shader { stages: vec![stage], ..Shader::default() }
}

/// Tinted by its vertices, and blended over whatever is there.
pub fn flat(map: Map) -> Shader {
    let stage = Stage {
        blend: Blend::ALPHA,
        color: ColorSource::Vertex,
        alpha: AlphaSource::Vertex,
        depth_test: DepthTest::Always,
        depth_write: false,
        ..Stage::new(map)
    };
    Shader { stages: vec![stage], ..Shader::default() }
}
