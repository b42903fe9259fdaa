//! Everything that has been registered since the last reset.

mod decals;
mod films;
mod fonts;
mod lists;
mod materials;
mod model;
pub mod names;
mod registry;
mod scripts;
mod skins;
mod textures;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use harena_formats::FormatError;
use harena_formats::font::Font;
use harena_scene::{ModelId, PLACEHOLDER_SHADER, ShaderId, ShaderUse, SkinId};
use harena_vfs::{Vfs, VfsError};

pub use self::materials::{MaterialId, Materials};
pub use self::model::{Animated, Level, Model, Part};
use self::registry::Registry;
pub use self::skins::Skin;
pub use self::textures::{Effort, LIGHTMAPS, WHITE};
use crate::frame::{Draw, Mesh, MeshId, TextureId, Upload};
use crate::material::Usage;
use crate::world::World;
use crate::{AssetError, Quota, Settings, UnknownId};

const MAX_MODELS: usize = 4096;
const MAX_SKINS: usize = 4096;
const MAX_SHADERS: usize = 16384;
/// Each size of a font counts.
const MAX_FONTS: usize = 256;
const MAX_WARNINGS: usize = 1024;

pub struct Assets {
    pub materials: Materials,
    pub world: Option<World>,
    pub outbox: Outbox,
    models: Registry<String, Model>,
    skins: Registry<String, Skin>,
    shaders: Registry<(String, ShaderUse), MaterialId>,
    fonts: Registry<(String, Option<u32>), Arc<Font<ShaderId>>>,
    canvases: HashMap<TextureId, ShaderId>,
    model_bytes: usize,
}

/// What loading leaves for the back end and for the user.
#[derive(Default)]
pub struct Outbox {
    pub uploads: Vec<Upload>,
    pub warnings: Vec<String>,
    next_mesh: u32,
}

impl Outbox {
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn add_mesh(&mut self, mesh: Arc<Mesh>) -> MeshId {
        self.next_mesh = self.next_mesh.wrapping_add(1);
        self.uploads.push(Upload::Mesh(MeshId(self.next_mesh), mesh));
        MeshId(self.next_mesh)
    }
}

impl Assets {
    /// With no search path, until the first reset.
    pub fn new(settings: Settings) -> Self {
        let mut outbox = Outbox::default();
        Self {
            materials: Materials::new(settings, &mut outbox),
            world: None,
            outbox,
            models: Registry::new("models", MAX_MODELS),
            skins: Registry::new("skins", MAX_SKINS),
            shaders: Registry::new("shaders", MAX_SHADERS),
            fonts: Registry::new("fonts", MAX_FONTS),
            canvases: HashMap::new(),
            model_bytes: 0,
        }
    }

    pub fn reset(&mut self, vfs: Arc<Vfs>, settings: Settings) {
        self.outbox.uploads.retain(|upload| matches!(upload, Upload::Texture(..) | Upload::DropTexture(_)));
        self.outbox.uploads.push(Upload::Reset);
        self.materials.reset(vfs, settings, &mut self.outbox);
        self.world = None;
        self.models.clear();
        self.skins.clear();
        self.shaders.clear();
        self.fonts.clear();
        self.outbox.uploads.extend(self.canvases.drain().map(|(texture, _)| Upload::DropTexture(texture)));
        self.model_bytes = 0;
    }

    pub fn register_model(&mut self, name: &str) -> Result<ModelId, AssetError> {
        let key = names::path(name)?;
        // Inline models come and go with the map, so their absence is not remembered.
        let inline = key.strip_prefix('*').map(|number| {
            let known =
                |&index: &usize| self.world.as_ref().is_some_and(|world| world.model(index).is_some());
            number.parse().ok().filter(known).ok_or_else(|| AssetError::Missing(key.clone()))
        });
        let inline = inline.transpose()?;
        let load = || {
            if let Some(index) = inline {
                return Ok(Model::Inline(index));
            }
            let room = model::MAX_BYTES - self.model_bytes;
            let model = Animated::load(&key, room, &mut self.materials, &mut self.outbox)?;
            self.model_bytes += model.bytes;
            Ok(Model::Animated(model))
        };
        self.models.register(name, key.clone(), load).map(ModelId)
    }

    pub fn register_skin(&mut self, name: &str) -> Result<SkinId, AssetError> {
        let file = names::path(name)?;
        let is_modelled = |surface: &str| self.models.items().any(|model| model.has_surface(surface));
        let load = || Skin::load(&file, is_modelled, &mut self.materials, &mut self.outbox);
        self.skins.register(name, file.clone(), load).map(SkinId)
    }

    pub fn register_shader(&mut self, name: &str, purpose: ShaderUse) -> Result<ShaderId, AssetError> {
        let key = (names::stem(&names::path(name)?).to_owned(), purpose);
        let load = || match name {
            PLACEHOLDER_SHADER => Ok(MaterialId::DEFAULT),
            _ => self.materials.load_one(name, Usage::Flat(purpose), &mut self.outbox),
        };
        self.shaders.register(name, key, load).map(ShaderId)
    }

    pub fn set_canvas(&mut self, slot: usize, size: UVec2, rgba: &[u8]) -> ShaderId {
        let texture = films::canvas(slot);
        films::paint(texture, size, rgba, &mut self.outbox);
        let add = || ShaderId(self.shaders.add(self.materials.add_canvas(texture, &mut self.outbox)));
        *self.canvases.entry(texture).or_insert_with(add)
    }

    /// Brings the films that `draws` show up to `time_ms`.
    pub fn advance_films(&mut self, time_ms: i32, draws: &[Draw]) {
        self.materials.films.advance(time_ms, draws, &mut self.outbox);
    }

    pub fn project_decal(&self, outline: &[Vec3], projection: Vec3) -> Vec<Vec<Vec3>> {
        let project = |world| decals::project(world, &self.materials, outline, projection);
        self.world.as_ref().map(project).unwrap_or_default()
    }

    pub fn has_complaints(&self, id: ModelId) -> bool {
        matches!(self.models.get(id.0), Some(Model::Animated(model)) if !model.complaints.is_empty())
    }

    /// Warns, once, of what is wrong with the own shaders of a model that is drawn with them.
    pub fn complain_of(&mut self, id: ModelId) {
        if let Some(Model::Animated(model)) = self.models.get_mut(id.0) {
            model.complaints.drain(..).for_each(|complaint| self.outbox.warn(complaint));
        }
    }

    pub fn counts(&self) -> [Quota; 5] {
        let programs = self.materials.program_quota();
        [self.models.quota(), self.skins.quota(), self.shaders.quota(), self.fonts.quota(), programs]
    }

    pub fn sizes(&self) -> [Quota; 2] {
        [("model memory", (self.model_bytes, model::MAX_BYTES)), self.materials.image_quota()]
    }

    pub fn model(&self, id: ModelId) -> Result<&Model, UnknownId> {
        self.models.get(id.0).ok_or(UnknownId::Model(id))
    }

    pub fn skin(&self, id: SkinId) -> Result<&Skin, UnknownId> {
        self.skins.get(id.0).ok_or(UnknownId::Skin(id))
    }

    pub fn shader(&self, id: ShaderId) -> Result<MaterialId, UnknownId> {
        self.shaders.get(id.0).copied().ok_or(UnknownId::Shader(id))
    }
}

fn read(vfs: Option<&Vfs>, file: &str) -> Result<Vec<u8>, AssetError> {
    read_at_most(vfs, file, usize::MAX)
}

fn read_at_most(vfs: Option<&Vfs>, file: &str, limit: usize) -> Result<Vec<u8>, AssetError> {
    match vfs.map(|vfs| vfs.read_at_most(file, limit)) {
        Some(Ok(bytes)) => Ok(bytes),
        // No file can have a name that is refused.
        None | Some(Err(VfsError::NotFound { .. } | VfsError::Refused { .. })) => {
            Err(AssetError::Missing(file.to_owned()))
        }
        Some(Err(error)) => {
            let message = error.to_string();
            Err(FormatError::new(file, message.strip_prefix(file).unwrap_or(&message).trim_start()).into())
        }
    }
}
