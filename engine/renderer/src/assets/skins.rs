//! Skins: the shaders that replace a model's own.

use harena_formats::skin;

use super::{Effort, MaterialId, Materials, Outbox};
use crate::AssetError;
use crate::material::Usage;

pub enum Skin {
    /// One shader for every surface.
    Whole(MaterialId),
    BySurface(Vec<(String, MaterialId)>),
}

impl Skin {
    /// Loads a `.skin` file or, by any other name, one shader. `is_modelled` says whether a model has a surface.
    pub fn load(
        file: &str,
        is_modelled: impl Fn(&str) -> bool,
        materials: &mut Materials,
        outbox: &mut Outbox,
    ) -> Result<Self, AssetError> {
        if !file.ends_with(".skin") {
            return materials.load_one(file, Usage::Model, outbox).map(Self::Whole);
        }
        let surfaces = skin::Skin::parse(file, &materials.read_at_most(file, skin::MAX_BYTES)?)?.surfaces;
        let wanted: Vec<_> = surfaces.iter().map(|surface| (&*surface.shader, Usage::Skin)).collect();
        let outcomes = materials.load(&wanted, Effort::ASSET, outbox);
        let dressed = surfaces.into_iter().zip(outcomes).map(|(surface, outcome)| {
            let (name, shader) = (surface.name, surface.shader);
            let material = outcome.unwrap_or_else(|error| {
                // Skins outlive the parts that their models lose, and hide others on purpose.
                let is_stale = matches!(error, AssetError::Missing(_)) && !is_modelled(&name);
                if !(is_stale || matches!(&*shader, "" | "null") || shader.ends_with("nodraw")) {
                    outbox.warn(format!("{file}: shader {shader}: {error}"));
                }
                MaterialId::INVISIBLE
            });
            (name, material)
        });
        Ok(Self::BySurface(dressed.collect()))
    }

    pub fn material(&self, surface: &str) -> MaterialId {
        match self {
            Self::Whole(material) => *material,
            Self::BySurface(surfaces) => surfaces
                .iter()
                .find(|(name, _)| name == surface)
                .map_or(MaterialId::DEFAULT, |&(_, material)| material),
        }
    }
}
