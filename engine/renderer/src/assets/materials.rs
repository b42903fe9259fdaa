//! Turns names into materials: by a script if one has the name, or else by an image.

mod remaps;

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use harena_formats::FormatError;
use harena_formats::shader::{self, ColorSource, Map, Shader};
use harena_vfs::Vfs;

use self::remaps::Remaps;
use super::films::Films;
use super::scripts::{self, Scripts};
use super::textures::{self, BLACK, Effort, GRID, Image, LIGHTMAPS, Request, Textures, WHITE};
use super::{Outbox, names};
use crate::bitmap::Bitmap;
use crate::frame::{Binding, MAX_VARIANTS, Sampling, TextureId, Upload, Variant};
use crate::material::{Material, Sky, Usage, implicit};
use crate::world::sky;
use crate::{AssetError, Quota, Settings};

const MAX_MATERIALS: usize = 32768;
/// Each has a mesh of its own.
const MAX_SKIES: usize = 256;
const REPEATING: Sampling = Sampling { clamped: false, mipmapped: true };
const EXACT: Sampling = Sampling { clamped: true, mipmapped: false };

/// Materials of the same sort order are drawn in the order of their ids, as Quake III's are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(u32);

impl MaterialId {
    /// Stands in for what is missing.
    pub const DEFAULT: Self = Self(0);
    /// A flat fill of the vertex colour.
    pub const FILL: Self = Self(1);
    pub const INVISIBLE: Self = Self(2);
    pub const BEAM: Self = Self(3);
}

pub struct Materials {
    pub settings: Settings,
    /// Whether the map has fog, so that pipelines for it are worth preparing.
    foggy: bool,
    vfs: Option<Arc<Vfs>>,
    scripts: Scripts,
    are_scripts_packed: bool,
    textures: Textures,
    pub films: Films,
    remaps: Remaps,
    outcomes: HashMap<(String, Usage), Result<MaterialId, AssetError>>,
    items: Vec<Material>,
    names: HashMap<MaterialId, String>,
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
            are_scripts_packed: false,
            textures: Textures::new(outbox),
            films: Films::default(),
            remaps: Remaps::default(),
            outcomes: HashMap::new(),
            items: built_in(&settings),
            names: HashMap::new(),
            variants: HashSet::new(),
            skies: 0,
        }
    }

    pub fn reset(&mut self, vfs: Arc<Vfs>, settings: Settings, outbox: &mut Outbox) {
        let same_files = self.vfs.as_ref().is_some_and(|old| Arc::ptr_eq(old, &vfs));
        // Paks do not change under a search path, but an author edits loose files and restarts to see them.
        let is_packed =
            |file: &str| vfs.locate_first(&[file]).is_some_and(|it| it.place.checksum().is_some());
        let are_packed =
            vfs.list("scripts", ".shader").iter().all(|name| is_packed(&format!("scripts/{name}")));
        if !(std::mem::replace(&mut self.are_scripts_packed, are_packed) && are_packed && same_files) {
            self.scripts = scripts::read(&vfs, outbox);
        }
        self.textures.sweep(|file| same_files && is_packed(file), outbox);
        self.films.clear(outbox);
        self.remaps = Remaps::default();
        self.outcomes.clear();
        self.names.clear();
        self.variants.clear();
        self.skies = 0;
        self.items = built_in(&settings);
        (self.settings, self.vfs) = (settings, Some(vfs));
        self.set_foggy(false, outbox);
    }

    /// Says whether the map has fog, and has the device prepare for that the materials that are loaded.
    pub fn set_foggy(&mut self, foggy: bool, outbox: &mut Outbox) {
        self.foggy = foggy;
        let pipelines = self.items.iter().flat_map(|material| material.pipelines(foggy));
        outbox.uploads.extend(pipelines.map(|(pipeline, bindings)| Upload::Pipeline(pipeline, bindings)));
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

    pub fn read_at_most(&self, file: &str, limit: usize) -> Result<Vec<u8>, AssetError> {
        super::read_at_most(self.vfs.as_deref(), file, limit)
    }

    /// The pixels of an image that is no texture of its own. The work that it takes is added to `spent`.
    pub fn read_image(&self, name: &str, spent: &AtomicUsize) -> Result<Bitmap, AssetError> {
        textures::find(self.vfs.as_deref(), &names::path(name)?, spent).map(|(_, bitmap)| bitmap)
    }

    /// Makes `bitmap` the image that a sharp shader finds by `name`.
    pub fn add_image(&mut self, name: &str, bitmap: Bitmap, outbox: &mut Outbox) -> Result<(), AssetError> {
        self.textures.add_made(name, bitmap, outbox)
    }

    /// A material that shows `texture` in its own colours, if there is room for its program.
    pub fn add_canvas(&mut self, texture: TextureId, outbox: &mut Outbox) -> MaterialId {
        let material = unlit(Binding { texture, sampling: EXACT }, &self.settings);
        self.admit("a cinematic", material, outbox).unwrap_or(MaterialId::DEFAULT)
    }

    /// Each name that has been asked for, the way in which it is used, and what came of it.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Usage, &Result<MaterialId, AssetError>)> {
        self.outcomes.iter().map(|((name, usage), outcome)| (&**name, *usage, outcome))
    }

    pub fn name(&self, id: MaterialId) -> &str {
        self.names
            .get(&id)
            .map_or(if id == MaterialId::INVISIBLE { "<nothing>" } else { "<default>" }, |name| name)
    }

    pub fn is_scripted(&self, name: &str) -> bool {
        self.scripts.contains_key(name)
    }

    pub fn images(&self) -> impl Iterator<Item = Image<'_>> {
        let films = self.films.iter().map(|(file, size)| Image {
            file,
            size,
            is_mipmapped: false,
            bytes: 4 * size.element_product() as usize,
        });
        self.textures.iter().chain(films)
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
                if !name.is_empty() {
                    outbox.warn(format!("{file}: shader {name}: {error}"));
                }
                fallback
            })
        };
        outcomes.into_iter().zip(wanted).map(settle).collect()
    }

    /// Loads `wanted`, and whatever has been chosen to stand in for them.
    pub fn load(
        &mut self,
        wanted: &[(&str, Usage)],
        effort: Effort,
        outbox: &mut Outbox,
    ) -> Vec<Result<MaterialId, AssetError>> {
        let outcomes = self.load_as_named(wanted, effort, outbox);
        let loaded =
            outcomes.iter().zip(wanted).filter_map(|(id, &(_, usage))| Some((*id.as_ref().ok()?, usage)));
        self.apply_remaps(loaded.collect(), effort, outbox);
        outcomes
    }

    /// Many at once, so that their images are decoded side by side.
    fn load_as_named(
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
        let request = |name: &str, mipmaps: Option<u32>| {
            // The smaller levels of a lightmap would mix the light of surfaces that have nothing in common.
            names::path(name)
                .map(|path| Request { mipmaps: mipmaps.filter(|_| !names::is_lightmap(&path)), path })
        };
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
        shader.remarks.iter().for_each(|remark| outbox.warn(remark.to_string()));
        let located = |error| match (error, &shader.defined_at) {
            (AssetError::Missing(image), Some((file, line))) => {
                AssetError::Incomplete(format!("{file}: line {line}: {image}"))
            }
            (error, _) => error,
        };
        let mut images = Vec::new();
        for (stage, requests) in shader.stages.iter().zip(&recipe.stage_images) {
            match self.bindings(&stage.map, requests, *usage, outbox).map_err(located) {
                Ok(bindings) => images.push(bindings),
                Err(error) if *usage == Usage::Skin && !images.is_empty() => {
                    outbox.warn(error.to_string());
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        let mut material = Material::new(shader, *usage, images, &self.settings);
        if shader.sky.is_some() && self.skies == MAX_SKIES {
            return Err(AssetError::Limit(format!("{name}: more than {MAX_SKIES} skies")));
        }
        material.sky = shader.sky.as_ref().map(|sky| self.sky(sky, &recipe.sky_images, outbox));
        self.admit(name, material, outbox)
    }

    fn admit(
        &mut self,
        name: &str,
        material: Material,
        outbox: &mut Outbox,
    ) -> Result<MaterialId, AssetError> {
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
        let id = MaterialId(self.items.len() as u32);
        self.items.push(material);
        self.names.insert(id, name.to_owned());
        Ok(id)
    }

    fn bindings(
        &mut self,
        map: &Map,
        requests: &[Request],
        usage: Usage,
        outbox: &mut Outbox,
    ) -> Result<Vec<Binding>, AssetError> {
        let only = |texture, sampling| Ok(vec![Binding { texture, sampling }]);
        match map {
            Map::Lightmap if usage == Usage::Lightmapped => only(LIGHTMAPS, EXACT),
            Map::Lightmap | Map::White => only(WHITE, REPEATING),
            // A screen that stays black is less out of place than the default shader.
            Map::Video(name) => {
                let film = self.films.open(name, self.vfs.as_deref(), outbox);
                only(film.inspect_err(|error| outbox.warn(error.to_string())).unwrap_or(BLACK), EXACT)
            }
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
            unlit(Binding { texture, sampling: Sampling { clamped: true, mipmapped: true } }, &self.settings)
        };
        let faces = textures.into_iter().map(face).collect();
        let shape = Arc::new(sky::mesh(sky.cloud_height));
        Sky { faces, mesh: outbox.add_mesh(Arc::clone(&shape)), shape }
    }
}

/// In the order of [`MaterialId`]'s constants.
fn built_in(settings: &Settings) -> Vec<Material> {
    let fill = vec![vec![Binding { texture: WHITE, sampling: REPEATING }]];
    vec![
        unlit(Binding { texture: GRID, sampling: REPEATING }, settings),
        Material::new(&implicit::flat(Map::White), Usage::Model, fill.clone(), settings),
        Material::new(&Shader::default(), Usage::Model, Vec::new(), settings),
        Material::new(&implicit::beam(), Usage::Model, fill, settings),
    ]
}

fn unlit(image: Binding, settings: &Settings) -> Material {
    let shader = implicit::opaque(Map::White, ColorSource::IdentityLighting);
    Material::new(&shader, Usage::Model, vec![vec![image]], settings)
}
