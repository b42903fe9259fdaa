//! Turns names into materials: by a script if one has the name, or else by an image.

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::sync::Arc;

use harena_formats::FormatError;
use harena_formats::shader::{self, ColorSource, Map, Shader};
use harena_vfs::Vfs;

use super::scripts::{self, Scripts};
use super::textures::{BLACK, Effort, GRID, LIGHTMAPS, Request, Textures, WHITE};
use super::{Outbox, names};
use crate::frame::{Binding, MAX_VARIANTS, Sampling, TextureId, Upload, Variant};
use crate::material::{Material, Sky, Usage, implicit};
use crate::world::sky;
use crate::{AssetError, Quota, Settings};

const MAX_MATERIALS: usize = 32768;
/// Each has a mesh of its own.
const MAX_SKIES: usize = 256;
const REPEATING: Sampling = Sampling { clamped: false, mipmapped: true };

/// Materials of the same sort order are drawn in the order of their ids, as Quake III's are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(u32);

impl MaterialId {
    /// Stands in for what is missing.
    pub const DEFAULT: Self = Self(0);
    /// A flat fill of the vertex colour.
    pub const FILL: Self = Self(1);
    pub const INVISIBLE: Self = Self(2);
}

pub struct Materials {
    pub settings: Settings,
    /// Whether the map has fog, so that pipelines for it are worth preparing.
    pub foggy: bool,
    vfs: Option<Arc<Vfs>>,
    scripts: Scripts,
    textures: Textures,
    outcomes: HashMap<(String, Usage), Result<MaterialId, AssetError>>,
    items: Vec<Material>,
    /// All that the device has to compile for them.
    variants: HashSet<Variant>,
    skies: usize,
}

/// A material whose images are still to be loaded.
struct Recipe {
    shader: Shader,
    usage: Usage,
    /// For each stage; empty for one that shows no file.
    stage_images: Vec<Vec<Request>>,
    sky_images: Vec<Request>,
}

impl Index<MaterialId> for Materials {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.items[id.0 as usize]
    }
}

impl Materials {
    pub fn new(settings: Settings, outbox: &mut Outbox) -> Self {
        Self {
            settings,
            foggy: false,
            vfs: None,
            scripts: Scripts::new(),
            textures: Textures::new(outbox),
            outcomes: HashMap::new(),
            items: built_in(settings.white()),
            variants: HashSet::new(),
            skies: 0,
        }
    }

    pub fn reset(&mut self, vfs: Arc<Vfs>, settings: Settings, outbox: &mut Outbox) {
        let same_files = self.vfs.as_ref().is_some_and(|old| Arc::ptr_eq(old, &vfs));
        if !same_files {
            self.scripts = scripts::read(&vfs, outbox);
        }
        self.textures.sweep(same_files, outbox);
        self.outcomes.clear();
        self.variants.clear();
        self.skies = 0;
        self.items = built_in(settings.white());
        (self.settings, self.foggy, self.vfs) = (settings, false, Some(vfs));
    }

    pub fn program_quota(&self) -> Quota {
        ("shader programs", (self.variants.len(), MAX_VARIANTS))
    }

    pub fn image_quota(&self) -> Quota {
        self.textures.quota()
    }

    pub fn read(&self, file: &str) -> Result<Vec<u8>, AssetError> {
        super::read(self.vfs.as_deref(), file)
    }

    pub fn load_one(
        &mut self,
        name: &str,
        usage: Usage,
        outbox: &mut Outbox,
    ) -> Result<MaterialId, AssetError> {
        self.load(&[(name, usage)], Effort::ASSET, outbox).remove(0)
    }

    /// Loads the materials that `file` names. Those that fail give a warning and `fallback`.
    pub fn load_for(
        &mut self,
        file: &str,
        wanted: &[(&str, Usage)],
        fallback: MaterialId,
        effort: Effort,
        outbox: &mut Outbox,
    ) -> Vec<MaterialId> {
        let outcomes = self.load(wanted, effort, outbox);
        let settle = |(outcome, &(name, _)): (Result<_, AssetError>, &(&str, Usage))| {
            outcome.unwrap_or_else(|error| {
                if !is_meant_to_be_missing(file, name) {
                    outbox.warn(format!("{file}: shader {name}: {error}"));
                }
                fallback
            })
        };
        outcomes.into_iter().zip(wanted).map(settle).collect()
    }

    /// Many at once, so that their images are decoded side by side.
    fn load(
        &mut self,
        wanted: &[(&str, Usage)],
        effort: Effort,
        outbox: &mut Outbox,
    ) -> Vec<Result<MaterialId, AssetError>> {
        let key = |path: &str, usage| (names::stem(path).to_owned(), usage);
        let paths: Vec<_> = wanted.iter().map(|&(name, usage)| Ok((names::path(name)?, usage))).collect();
        let new: Vec<_> = (paths.iter().flatten())
            .filter(|(path, usage)| !self.outcomes.contains_key(&key(path, *usage)))
            .take(MAX_MATERIALS - self.outcomes.len())
            .map(|(path, usage)| (key(path, *usage), self.recipe(path, *usage)))
            .collect();
        let recipes = new.iter().filter_map(|(_, recipe)| recipe.as_ref().ok());
        let images =
            recipes.flat_map(|recipe| recipe.stage_images.iter().flatten().chain(&recipe.sky_images));
        self.textures.load(self.vfs.as_deref(), images, effort, outbox);
        for (key, recipe) in new {
            if !self.outcomes.contains_key(&key) {
                let outcome = recipe.and_then(|recipe| self.add(&key.0, &recipe, outbox));
                self.outcomes.insert(key, outcome);
            }
        }
        let look_up = |(path, usage): (String, Usage)| match self.outcomes.get(&key(&path, usage)) {
            Some(outcome) => outcome.clone(),
            None => Err(AssetError::Limit(format!("{path}: more than {MAX_MATERIALS} shaders"))),
        };
        paths.into_iter().map(|path| path.and_then(look_up)).collect()
    }

    fn recipe(&self, path: &str, usage: Usage) -> Result<Recipe, AssetError> {
        let shader = match self.scripts.get(names::stem(path)) {
            Some(scripted) => scripted.clone()?,
            None => implicit::shader(path, usage),
        };
        if shader.is_blank() {
            return Err(FormatError::new(path, "its script has no stages").into());
        }
        let picmip = self.settings.picmip;
        let mipmaps = (!shader.no_mipmaps).then_some(if shader.no_picmip { 0 } else { picmip });
        let request =
            |name: &str, mipmaps| Ok::<_, AssetError>(Request { path: names::path(name)?, mipmaps });
        let stage_images = shader.stages.iter().map(|stage| match &stage.map {
            Map::Image(name) | Map::Clamped(name) => Ok(vec![request(name, mipmaps)?]),
            Map::Animation { frames, .. } => frames.iter().map(|name| request(name, mipmaps)).collect(),
            Map::Video(_) | Map::Lightmap | Map::White => Ok(Vec::new()),
        });
        let sky_images = (shader.sky.iter().filter_map(|sky| sky.outer_box.as_ref())).flat_map(|name| {
            sky::SUFFIXES.map(|suffix| request(&format!("{name}_{suffix}.tga"), Some(picmip)))
        });
        Ok(Recipe {
            stage_images: stage_images.collect::<Result<_, _>>()?,
            sky_images: sky_images.collect::<Result<_, _>>()?,
            shader,
            usage,
        })
    }

    fn add(&mut self, name: &str, recipe: &Recipe, outbox: &mut Outbox) -> Result<MaterialId, AssetError> {
        let Recipe { shader, usage, .. } = recipe;
        let mut images = Vec::new();
        for (stage, requests) in shader.stages.iter().zip(&recipe.stage_images) {
            match self.bindings(&stage.map, requests, *usage) {
                Ok(bindings) => images.push(bindings),
                Err(error) if *usage == Usage::Skin && !images.is_empty() => {
                    outbox.warn(error.to_string());
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        let mut material = Material::new(shader, *usage, images, self.settings.white());
        if shader.sky.is_some() && self.skies == MAX_SKIES {
            return Err(AssetError::Limit(format!("{name}: more than {MAX_SKIES} skies")));
        }
        material.sky = shader.sky.as_ref().map(|sky| self.sky(sky, &recipe.sky_images, outbox));
        let variants =
            material.pipelines(self.foggy).map(|(pipeline, bindings)| Variant::new(pipeline, bindings));
        let new: HashSet<_> = variants.filter(|variant| !self.variants.contains(variant)).collect();
        if self.variants.len() + new.len() > MAX_VARIANTS {
            return Err(AssetError::Limit(format!(
                "{name}: shaders need more than {MAX_VARIANTS} different programs"
            )));
        }
        self.variants.extend(new);
        let pipelines = material.pipelines(self.foggy);
        outbox.uploads.extend(pipelines.map(|(pipeline, bindings)| Upload::Pipeline(pipeline, bindings)));
        self.items.push(material);
        Ok(MaterialId(self.items.len() as u32 - 1))
    }

    fn bindings(
        &mut self,
        map: &Map,
        requests: &[Request],
        usage: Usage,
    ) -> Result<Vec<Binding>, AssetError> {
        let only = |texture, sampling| Ok(vec![Binding { texture, sampling }]);
        match map {
            Map::Lightmap if usage == Usage::Lightmapped => {
                only(LIGHTMAPS, Sampling { clamped: true, mipmapped: false })
            }
            Map::Lightmap | Map::White => only(WHITE, REPEATING),
            Map::Video(_) => only(BLACK, REPEATING),
            Map::Image(_) | Map::Clamped(_) | Map::Animation { .. } => {
                let clamped = matches!(map, Map::Clamped(_));
                let bind = |request: &Request| {
                    let sampling = Sampling { clamped, mipmapped: request.mipmaps.is_some() };
                    Ok(Binding { texture: self.textures.get(request)?, sampling })
                };
                requests.iter().map(bind).collect()
            }
        }
    }

    /// A box whose first face is missing is left out; scripts name such boxes to mean none.
    fn sky(&mut self, sky: &shader::Sky, requests: &[Request], outbox: &mut Outbox) -> Sky {
        self.skies += 1;
        let mut textures: Vec<_> = requests.iter().map(|request| self.textures.get(request)).collect();
        if matches!(textures.first(), Some(Err(AssetError::Missing(_)))) {
            textures.clear();
        }
        let face = |texture: Result<TextureId, AssetError>| {
            let texture = texture.inspect_err(|error| outbox.warn(error.to_string())).unwrap_or(GRID);
            unlit(
                Binding { texture, sampling: Sampling { clamped: true, mipmapped: true } },
                self.settings.white(),
            )
        };
        let faces = textures.into_iter().map(face).collect();
        Sky { faces, mesh: outbox.add_mesh(Arc::new(sky::mesh(sky.cloud_height))) }
    }
}

/// Skins hide parts on purpose.
fn is_meant_to_be_missing(file: &str, shader: &str) -> bool {
    let hides = file.ends_with(".skin") && (shader == "null" || shader.ends_with("nodraw"));
    shader.is_empty() || hides
}

/// In the order of [`MaterialId`]'s constants.
fn built_in(white: f32) -> Vec<Material> {
    let fill = vec![vec![Binding { texture: WHITE, sampling: REPEATING }]];
    vec![
        unlit(Binding { texture: GRID, sampling: REPEATING }, white),
        Material::new(&implicit::flat(Map::White), Usage::Model, fill, white),
        Material::new(&Shader::default(), Usage::Model, Vec::new(), white),
    ]
}

fn unlit(image: Binding, white: f32) -> Material {
    let shader = implicit::opaque(Map::White, ColorSource::IdentityLighting);
    Material::new(&shader, Usage::Model, vec![vec![image]], white)
}
