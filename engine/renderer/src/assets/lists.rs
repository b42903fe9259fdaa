//! What has been loaded, as tables for the console.

use super::{Assets, Model, Skin};
use crate::material::Usage;

impl Assets {
    pub fn shader_list(&self) -> Vec<String> {
        let rows = self.materials.iter().map(|(name, usage, outcome)| {
            let usage = match usage {
                Usage::Lightmapped => "lightmap",
                Usage::VertexLit => "vertex",
                Usage::Fullbright => "bright",
                Usage::Model | Usage::Skin => "model",
                Usage::Flat(_) => "2d",
            };
            let from = if self.materials.is_scripted(name) { "script" } else { "image" };
            let row = match outcome {
                Ok(id) => {
                    let (material, (shown, _)) = (&self.materials[*id], self.materials.remapped(*id));
                    let stages: usize = material.passes.iter().map(|pass| pass.layers.len()).sum();
                    let note = if shown == *id { "" } else { " (remapped)" };
                    let (passes, sort) = (material.passes.len(), material.sort);
                    format!("{stages:6} {passes:6} {sort:4} {usage:8} {from:6} {name}{note}")
                }
                Err(error) => format!("{:18} {usage:8} {from:6} {name} (DEFAULTED: {error})", ""),
            };
            (name, row)
        });
        table("stages passes sort lit by   from   name", rows.collect(), "shaders", None)
    }

    pub fn image_list(&self) -> Vec<String> {
        let images: Vec<_> = self.materials.images().collect();
        let rows = images.iter().map(|image| {
            let (size, mipmaps) = (image.size, if image.is_mipmapped { "yes" } else { "no" });
            (
                image.file,
                format!("{:5} {:6} {mipmaps:>7} {:7} {}", size.x, size.y, kib(image.bytes), image.file),
            )
        });
        let bytes = images.iter().map(|image| image.bytes).sum();
        table("width height mipmaps     KiB file", rows.collect(), "images", Some(bytes))
    }

    pub fn model_list(&self) -> Vec<String> {
        let rows = self.models.items().filter_map(|model| {
            let Model::Animated(model) = model else { return None };
            let (levels, frames, finest) = (model.levels.len(), model.frame_count(), &model.levels[0]);
            let (surfaces, triangles, size) =
                (finest.parts.len(), finest.data.indices.len() / 3, kib(model.bytes));
            Some((
                &*model.file,
                format!("{levels:6} {frames:6} {surfaces:8} {triangles:9} {size:7} {}", model.file),
            ))
        });
        table(
            "levels frames surfaces triangles     KiB file",
            rows.collect(),
            "models",
            Some(self.model_bytes),
        )
    }

    pub fn skin_list(&self) -> Vec<String> {
        let rows = self.skins.iter().map(|(file, skin)| {
            let surfaces = match skin {
                Skin::Whole(material) => vec![("every surface", *material)],
                Skin::BySurface(surfaces) => {
                    surfaces.iter().map(|(name, material)| (&**name, *material)).collect()
                }
            };
            let lines =
                surfaces.into_iter().map(|(name, id)| format!("\n    {name} = {}", self.materials.name(id)));
            (&**file, file.clone() + &lines.collect::<String>())
        });
        let rows = table("file, and its shader for each surface", rows.collect(), "skins", None);
        rows.iter().flat_map(|row| row.lines()).map(str::to_owned).collect()
    }
}

/// A heading, the rows in the order of their names, and a total.
fn table(heading: &str, mut rows: Vec<(&str, String)>, kind: &str, bytes: Option<usize>) -> Vec<String> {
    rows.sort_unstable();
    let memory = bytes.map_or(String::new(), |bytes| format!(", {} KiB", kib(bytes)));
    let total = format!("{} {kind}{memory}", rows.len());
    [heading.to_owned()].into_iter().chain(rows.into_iter().map(|(_, row)| row)).chain([total]).collect()
}

fn kib(bytes: usize) -> usize {
    bytes.div_ceil(1 << 10)
}
