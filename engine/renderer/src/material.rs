//! A shader made ready to draw: its images found, and its stages merged into as few passes as possible.

pub mod animate;
pub mod implicit;
mod merge;

use std::sync::Arc;

use glam::Vec3;
use harena_formats::shader::{
    AlphaSource, Blend, ColorSource, Deform, DepthTest, Factor, Fog, Map, Shader, Sides, Stage, sort,
};
use harena_scene::ShaderUse;

use crate::Settings;
use crate::assets::WHITE;
use crate::frame::{Binding, Bindings, Code, LayerUniforms, Mesh, MeshId, Pipeline, Program, Role};

/// What a shader is put on, which decides what `$lightmap` and a bare image mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    Lightmapped,
    VertexLit,
    Fullbright,
    Model,
    /// A model, by way of a skin file. These keep the stages that come before a missing image.
    Skin,
    /// Quads, sprites and polygons.
    Flat(ShaderUse),
}

pub struct Material {
    pub sort: f32,
    pub sides: Sides,
    pub polygon_offset: bool,
    pub deforms: Vec<Deform>,
    pub clamp_time: Option<f32>,
    pub passes: Vec<Pass>,
    /// Drawn over the passes where the surface is in fog.
    pub fog_pass: Option<Pipeline>,
    /// Drawn over the passes once for each dynamic light in reach.
    pub light_pass: Option<Pipeline>,
    /// Whether shots leave marks on it.
    pub takes_marks: bool,
    /// What fills a volume that names this shader.
    pub fog: Option<Fog>,
    pub sun: Option<Vec3>,
    pub sky: Option<Sky>,
}

/// Drawn in place of the surfaces of a sky shader. The material's own passes go on the clouds.
pub struct Sky {
    pub mesh: MeshId,
    pub shape: Arc<Mesh>,
    /// The six faces of the box, or none.
    pub faces: Vec<Material>,
}

/// One draw.
pub struct Pass {
    pub pipeline: Pipeline,
    pub layers: Vec<Layer>,
    /// All that its program reads of the layers, if that is the same at any moment.
    pub still: Option<Vec<LayerUniforms>>,
    /// Its images, unless they are animated.
    fixed: Option<Bindings>,
}

/// A stage with its images.
pub struct Layer {
    pub stage: Stage,
    /// Shown in turn; never empty.
    pub images: Vec<Binding>,
    /// Whether the image is the lightmap atlas.
    pub in_atlas: bool,
    /// Whether nothing solid lies under it, so that it must fade in fog by itself.
    pub floating: bool,
}

impl Material {
    /// `images` has an entry for each stage that is to be drawn.
    pub fn new(shader: &Shader, usage: Usage, images: Vec<Vec<Binding>>, settings: &Settings) -> Self {
        let floating = shader.stages.first().is_some_and(|first| first.blend != Blend::REPLACE);
        let stages =
            shader.stages.iter().zip(images).filter(|(stage, _)| settings.detail_textures || !stage.detail);
        let lit_by_vertices =
            |stage: &Stage| settings.vertex_light && usage == Usage::VertexLit && stage.map == Map::Lightmap;
        let layers = stages.map(|(stage, images)| Layer {
            stage: Stage {
                color: if lit_by_vertices(stage) { ColorSource::ExactVertex } else { stage.color },
                ..stage.clone()
            },
            images,
            in_atlas: stage.map == Map::Lightmap && usage == Usage::Lightmapped,
            floating,
        });
        let rippled = (shader.deforms.iter()).any(|deform| {
            matches!(deform, Deform::Wave { .. } | Deform::Bulge { .. } | Deform::Normal { .. })
        });
        let fog_pass = Pipeline {
            code: Code { program: Program::Fog, rippled },
            blend: Blend::ALPHA,
            depth_test: DepthTest::Equal,
            depth_write: false,
            sides: shader.sides,
            polygon_offset: shader.polygon_offset,
            role: Role::Plain,
        };
        let light_pass = Pipeline {
            code: Code { program: Program::Light, rippled },
            blend: Blend { source: Factor::ScreenColor, destination: Factor::One },
            ..fog_pass
        };
        let solid = shader.sort() <= sort::OPAQUE;
        let of_map = matches!(usage, Usage::Lightmapped | Usage::VertexLit | Usage::Fullbright);
        Self {
            sort: shader.sort(),
            sides: shader.sides,
            polygon_offset: shader.polygon_offset,
            deforms: shader.deforms.clone(),
            clamp_time: shader.clamp_time,
            passes: merge::passes(layers, fog_pass, settings.white()),
            fog_pass: match (solid, shader.bounds_fog) {
                (true, _) => Some(fog_pass),
                (false, true) => Some(Pipeline { depth_test: DepthTest::NotFurther, ..fog_pass }),
                (false, false) => None,
            },
            light_pass: (solid && of_map && !shader.ignores_lights && shader.sky.is_none())
                .then_some(light_pass),
            takes_marks: !shader.ignores_marks && !shader.bounds_fog,
            fog: shader.fog,
            sun: shader.sun,
            sky: None,
        }
    }

    /// The deform that rebuilds quads, if it has one. That needs all four corners at once, so the front end
    /// does it.
    pub fn rebuilding(&self) -> Option<Deform> {
        self.deforms
            .iter()
            .copied()
            .find(|deform| matches!(deform, Deform::Sprite | Deform::AxialSprite | Deform::Text(_)))
    }

    /// Whether neither the time nor the entity that it is on changes how it looks.
    pub fn is_still(&self) -> bool {
        self.passes.iter().all(|pass| pass.still.is_some() && pass.fixed.is_some())
            && self.deforms.iter().all(|deform| matches!(deform, Deform::Sprite | Deform::AxialSprite))
    }

    /// Whether another view may show through it.
    pub fn is_portal(&self) -> bool {
        self.sort <= sort::PORTAL
    }

    /// The distance from which `alphaGen portal` hides that view.
    pub fn portal_range(&self) -> Option<f32> {
        self.passes.iter().flat_map(|pass| &pass.layers).find_map(|layer| match layer.stage.alpha {
            AlphaSource::Portal(range) => Some(range),
            _ => None,
        })
    }

    /// Whether it hides all that is behind its triangles.
    pub fn is_solid(&self) -> bool {
        self.sky.is_none() && self.rebuilding().is_none() && self.passes.iter().any(Pass::is_whole)
    }

    /// A way to draw only its lightmap, if it has one.
    pub fn lightmap_alone(&self) -> Option<(Pipeline, Bindings)> {
        let lightmap =
            self.passes.iter().flat_map(|pass| &pass.layers).find(|layer| layer.in_atlas)?.images[0];
        let first = self.passes[0].pipeline;
        let mut bindings = Bindings::default();
        bindings[..2].copy_from_slice(&[Some(Binding { texture: WHITE, ..lightmap }), Some(lightmap)]);
        let code = Code { program: Program::Lightmapped, ..first.code };
        Some((Pipeline { code, blend: Blend::REPLACE, depth_write: true, ..first }, bindings))
    }

    /// Whether it paints pixels whose depth it leaves alone, which anything drawn later would cover.
    pub fn spills(&self) -> bool {
        (self.passes.iter().take_while(|pass| !pass.is_whole()))
            .any(|pass| !pass.pipeline.depth_write && pass.pipeline.depth_test != DepthTest::Equal)
    }

    /// How many images its passes read for each pixel.
    pub fn layer_count(&self) -> usize {
        self.passes.iter().map(|pass| pass.layers.len()).sum()
    }

    /// How far its deforms can move a vertex.
    #[inline]
    pub fn reach(&self) -> f32 {
        let reach = |deform: &Deform| match *deform {
            Deform::Wave { wave, .. } => wave.base.abs() + wave.amplitude.abs(),
            Deform::Move(direction, wave) => direction.length() * (wave.base.abs() + wave.amplitude.abs()),
            Deform::Bulge { height, .. } => height.abs(),
            _ => 0.0,
        };
        self.deforms.iter().map(reach).sum()
    }

    /// Every pipeline that drawing it can use.
    pub fn pipelines(&self, in_fog: bool) -> impl Iterator<Item = (Pipeline, Bindings)> {
        let faces = self.sky.iter().flat_map(|sky| &sky.faces);
        let passes = self.passes.iter().chain(faces.flat_map(|face| &face.passes));
        let lights = self.light_pass.into_iter().flat_map(|pass| [pass, additive(pass)]);
        let overlays = lights.chain(self.fog_pass.filter(|_| in_fog));
        (passes.map(|pass| (pass.pipeline, pass.bindings(0.0))))
            .chain(overlays.map(|pipeline| (pipeline, Bindings::default())))
    }
}

/// A material's light pass, for a light that adds its colour.
pub fn additive(light_pass: Pipeline) -> Pipeline {
    Pipeline { blend: Blend { source: Factor::One, destination: Factor::One }, ..light_pass }
}

impl Pass {
    fn new(pipeline: Pipeline, layers: Vec<Layer>, white: f32) -> Self {
        let still = match pipeline.code.program {
            Program::Lightmapped => Some(Vec::new()),
            _ => layers.iter().map(|layer| animate::still_uniforms(layer, white)).collect(),
        };
        let is_fixed = layers.iter().all(|layer| layer.images.len() == 1);
        let pass = Self { pipeline, layers, still, fixed: None };
        Self { fixed: is_fixed.then(|| pass.bindings(0.0)), ..pass }
    }

    /// Whether it writes the depth of every pixel.
    fn is_whole(&self) -> bool {
        self.pipeline.depth_write && self.layers[0].stage.alpha_test.is_none()
    }

    /// The images to show at a time in seconds.
    #[inline]
    pub fn bindings(&self, time: f64) -> Bindings {
        if let Some(fixed) = self.fixed {
            return fixed;
        }
        std::array::from_fn(|slot| {
            let Layer { stage, images, .. } = self.layers.get(slot)?;
            let Map::Animation { rate, .. } = stage.map else { return Some(images[0]) };
            Some(images[(time * f64::from(rate)) as usize % images.len()])
        })
    }
}
