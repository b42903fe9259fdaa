//! Fonts, with a shader for each of their pages.

mod built_in;
mod letters;
mod pen;

use std::sync::Arc;

use harena_formats::font::{self, Coverage, Font};
use harena_scene::{ShaderId, ShaderUse};

use super::{Assets, names};
use crate::AssetError;
use crate::bitmap::Bitmap;

/// A ready-made font with more pages than this is none that a tool made.
const MAX_PAGES: usize = 16;

impl Assets {
    /// A `.dat` file has the size that it was made at. Any other holds outlines, which are drawn at `size`,
    /// as are the built-in `*regular` and `*bold`.
    pub fn register_font(&mut self, name: &str, size: u32) -> Result<Arc<Font<ShaderId>>, AssetError> {
        let file = names::path(name)?;
        let size = (!file.ends_with(".dat")).then_some(size);
        // Loading needs the rest of `self`.
        let mut fonts = self.fonts.take();
        let id = fonts.register(name, (file.clone(), size), || self.load_font(&file, size).map(Arc::new));
        self.fonts = fonts;
        Ok(Arc::clone(self.fonts.get(id?).expect("it was just registered")))
    }

    fn load_font(&mut self, file: &str, size: Option<u32>) -> Result<Font<ShaderId>, AssetError> {
        if let Some(font) = size.and_then(|size| built_in::font(file, size)) {
            return self.add_pages(file, font);
        }
        let bytes = self.materials.read_at_most(file, font::MAX_FILE_BYTES)?;
        let Some(size) = size else {
            let font = font::parse(file, &bytes)?;
            if font.pages.len() > MAX_PAGES {
                return Err(AssetError::Limit(format!("{file}: more than {MAX_PAGES} pages")));
            }
            return font.with_pages(|page| {
                let outcome = self.register_shader(&page, ShaderUse::Sharp);
                outcome.map_err(|error| harena_formats::FormatError::new(file, error.to_string()).into())
            });
        };
        self.add_pages(file, font::rasterize(file, &bytes, size)?)
    }

    fn add_pages(&mut self, file: &str, font: Font<Coverage>) -> Result<Font<ShaderId>, AssetError> {
        let size = font.size;
        font.with_pages(|Coverage { size: extent, alpha }| {
            // With no dot, all of the name counts.
            let name = format!("{}@{size}", file.replace('.', "_"));
            let pixels = alpha.into_iter().map(|alpha| [255, 255, 255, alpha]).collect();
            self.materials.add_image(&name, Bitmap { size: extent, pixels }, &mut self.outbox)?;
            self.register_shader(&name, ShaderUse::Sharp)
        })
    }
}
