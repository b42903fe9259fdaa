//! Assets by name, each loaded once.

use std::collections::HashMap;
use std::rc::Rc;

use harena_sdk::audio::Sound;
use harena_sdk::cgame::prediction;
use harena_sdk::graphics::{Model, Shader, ShaderUse, Skin};
use harena_sdk::{AssetError, Bounds};
use harena_shared::{Items, Weapon};

use crate::players::{Costume, Outfit, Wardrobe};
use crate::weapons::WeaponModels;

/// The most names of one sort that are remembered, as a server can keep sending new ones.
const MOST_NAMES: usize = 4096;

/// The models, shaders and sounds in use. Each loads when first asked for, and one that is missing is `None`.
#[derive(Default)]
pub struct Media {
    models: HashMap<String, Option<Model>>,
    shaders: HashMap<String, Option<Shader>>,
    sounds: HashMap<String, Option<Sound>>,
    skins: HashMap<String, Option<Skin>>,
    inline_models: HashMap<u8, Option<(Option<Model>, Bounds)>>,
    weapons: HashMap<Weapon, Option<WeaponModels>>,
    outfits: HashMap<Costume, Option<Rc<Outfit>>>,
    pub(crate) wardrobe: Wardrobe,
}

impl Media {
    /// An MD3 file. A missing one is warned of.
    pub fn model(&mut self, name: &str) -> Option<Model> {
        cached(&mut self.models, name, || expected(name, Model::load(name)))
    }

    /// An MD3 file that need not exist.
    pub fn optional_model(&mut self, name: &str) -> Option<Model> {
        cached(&mut self.models, name, || Model::load(name).ok())
    }

    /// A shader or an image. A missing one is warned of.
    pub fn shader(&mut self, name: &str) -> Option<Shader> {
        cached(&mut self.shaders, name, || expected(name, Shader::load(name, ShaderUse::Mipmapped)))
    }

    /// A shader or an image that need not exist.
    pub fn optional_shader(&mut self, name: &str) -> Option<Shader> {
        cached(&mut self.shaders, name, || Shader::load(name, ShaderUse::Mipmapped).ok())
    }

    /// A sound file.
    pub fn sound(&mut self, name: &str) -> Option<Sound> {
        cached(&mut self.sounds, name, || Sound::load(name).ok())
    }

    /// A `.skin` file, which need not exist.
    pub fn skin(&mut self, name: &str) -> Option<Skin> {
        cached(&mut self.skins, name, || Skin::load(name).ok())
    }

    /// The map's inline model `*index`.
    pub fn inline_model(&mut self, index: i32) -> Option<Model> {
        self.inline(index)?.0
    }

    /// The extent of that model, if the map has it.
    pub fn inline_bounds(&mut self, index: i32) -> Option<Bounds> {
        Some(self.inline(index)?.1)
    }

    /// The parts of a weapon, which are named after the model of the item that gives it.
    pub fn weapon(&mut self, weapon: Weapon, items: &Items) -> Option<WeaponModels> {
        if let Some(&models) = self.weapons.get(&weapon) {
            return models;
        }
        let models = WeaponModels::load(self, weapon, items);
        self.weapons.insert(weapon, models);
        models
    }

    /// A player's body; another, after a warning, if `costume` cannot be loaded.
    pub fn outfit(&mut self, costume: &Costume) -> Option<Rc<Outfit>> {
        if let Some(outfit) = self.outfits.get(costume) {
            return outfit.clone();
        }
        if self.outfits.len() >= MOST_NAMES {
            return self.outfits.get(&Costume::default())?.clone();
        }
        let outfit = match Outfit::load(self, costume) {
            Ok(outfit) => Some(Rc::new(outfit)),
            Err(cause) => {
                harena_sdk::warn!("cannot load the player model {costume}: {cause}");
                costume.understudy().and_then(|other| self.outfit(&other))
            }
        };
        self.outfits.insert(costume.clone(), outfit.clone());
        outfit
    }

    /// Whether [`Self::outfit`] would answer at once.
    pub(crate) fn has_outfit(&self, costume: &Costume) -> bool {
        self.outfits.contains_key(costume)
    }

    /// A trigger has bounds but nothing to draw.
    fn inline(&mut self, index: i32) -> Option<(Option<Model>, Bounds)> {
        let index = u8::try_from(index).ok()?;
        *self.inline_models.entry(index).or_insert_with(|| {
            let bounds = prediction::inline_model_bounds(index.into())?;
            Some((Model::load(&format!("*{index}")).ok(), bounds))
        })
    }
}

/// The engine has warned of a damaged asset already.
fn expected<T>(name: &str, asset: Result<T, AssetError>) -> Option<T> {
    if let Err(AssetError::Missing) = asset {
        harena_sdk::warn!("{name}: not found");
    }
    asset.ok()
}

fn cached<T: Copy>(
    cache: &mut HashMap<String, Option<T>>,
    name: &str,
    load: impl FnOnce() -> Option<T>,
) -> Option<T> {
    if let Some(&asset) = cache.get(name) {
        return asset;
    }
    if name.is_empty() || cache.len() >= MOST_NAMES {
        return None;
    }
    *cache.entry(name.to_owned()).or_insert_with(load)
}
