//! A shader made ready to draw: its images found, and its stages merged into as few passes as possible.

pub mod animate;
pub mod implicit;
mod merge;

use glam::Vec3;
use harena_formats::shader::{Blend, Deform, DepthTest, Factor, Fog, Map, Shader, Sides, Stage, sort};
use harena_scene::ShaderUse;

use crate::frame::{Binding, Bindings, Code, MeshId, Pipeline, Program};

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
    pub deforms: Vec<Deform>,
    pub clamp_time: Option<f32>,
    pub passes: Vec<Pass>,
    /// Drawn over the passes where the surface is in fog.
    pub fog_pass: Option<Pipeline>,
    /// Drawn over the passes once for each dynamic light in reach.
    pub light_pass: Option<Pipeline>,
    /// What fills a volume that names this shader.
    pub fog: Option<Fog>,
    pub sun: Option<Vec3>,
    pub sky: Option<Sky>,
}

/// Drawn in place of the surfaces of a sky shader. The material's own passes go on the clouds.
pub struct Sky {
    pub mesh: MeshId,
    /// The six faces of the box, or none.
    pub faces: Vec<Material>,
}

/// One draw.
pub struct Pass {
    pub pipeline: Pipeline,
    pub layers: Vec<Layer>,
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

/// The deforms that rebuild quads. They need all four corners at once, so the front end does them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Billboard {
    Square,
    Axial,
}

impl Material {
    /// `images` has an entry for each stage that is to be drawn. `white` is the grey that ends up white on the display.
    pub fn new(shader: &Shader, usage: Usage, images: Vec<Vec<Binding>>, white: f32) -> Self {
        let floating = shader.stages.first().is_some_and(|first| first.blend != Blend::REPLACE);
        let layers = shader.stages.iter().zip(images).map(|(stage, images)| Layer {
            stage: stage.clone(),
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
            deforms: shader.deforms.clone(),
            clamp_time: shader.clamp_time,
            passes: merge::passes(layers, fog_pass, white),
            fog_pass: match (solid, shader.bounds_fog) {
                (true, _) => Some(fog_pass),
                (false, true) => Some(Pipeline { depth_test: DepthTest::NotFurther, ..fog_pass }),
                (false, false) => None,
            },
            light_pass: (solid && of_map && !shader.ignores_lights && shader.sky.is_none())
                .then_some(light_pass),
            fog: shader.fog,
            sun: shader.sun,
            sky: None,
        }
    }

    pub fn billboard(&self) -> Option<Billboard> {
        self.deforms.iter().find_map(|deform| match deform {
            Deform::Sprite => Some(Billboard::Square),
            Deform::AxialSprite => Some(Billboard::Axial),
            _ => None,
        })
    }

    /// Whether it paints pixels whose depth it leaves alone, which anything drawn later would cover.
    pub fn spills(&self) -> bool {
        let is_whole = |pass: &&Pass| pass.pipeline.depth_write && pass.layers[0].stage.alpha_test.is_none();
        (self.passes.iter().take_while(|pass| !is_whole(pass)))
            .any(|pass| !pass.pipeline.depth_write && pass.pipeline.depth_test != DepthTest::Equal)
    }

    /// How many images its passes read for each pixel.
    pub fn layer_count(&self) -> usize {
        self.passes.iter().map(|pass| pass.layers.len()).sum()
    }

    /// How far its deforms can move a vertex.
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
    /// The images to show at a time in seconds.
    pub fn bindings(&self, time: f64) -> Bindings {
        std::array::from_fn(|slot| {
            let Layer { stage, images, .. } = self.layers.get(slot)?;
            let Map::Animation { rate, .. } = stage.map else { return Some(images[0]) };
            Some(images[(time * f64::from(rate)) as usize % images.len()])
        })
    }
}
