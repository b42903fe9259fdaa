//! Registered fonts, as Team Arena's menus and those made from them use.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use harena_formats::font::{CLASSIC_SIZE, GLYPHS, MAX_SIZE, MIN_SIZE};
use harena_vm::host::{AssetError, Checked, MediaHost};

use super::{Asset, Presenter};
use crate::memory::fill;
use crate::trap::Trap;

const DEFAULT_POINTS: u32 = 12;
/// A point is a pixel on a screen of this height.
const SCREEN_HEIGHT: f32 = 480.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawFont {
    glyphs: [RawGlyph; GLYPHS],
    /// Takes the glyphs' pixels to those of a font of [`CLASSIC_SIZE`].
    scale: f32,
    name: [u8; 64],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawGlyph {
    rows: i32,
    /// Above the baseline.
    top: i32,
    /// The same, in 64ths.
    bottom: i32,
    columns: i32,
    advance: i32,
    size: [i32; 2],
    texture: [Vec2; 2],
    shader: i32,
    shader_name: [u8; 32],
}

const _: () = assert!(size_of::<RawFont>() == 20_548);

impl<W: Presenter> Trap<'_, W> {
    /// A name, a size in points, and where the font goes. That is left as it is if there is no such font.
    ///
    /// A ready-made font of that size comes first, whatever the name. Outlines are drawn as large as they will
    /// be on this screen, which the font's scale makes up for.
    pub fn register_font(&mut self) -> Checked {
        let (name, address) = (self.string(0)?, self.word(2));
        let points = u32::try_from(self.word(1)).ok().filter(|&points| points > 0).unwrap_or(DEFAULT_POINTS);
        let zoom = (self.host.screen_size().y / SCREEN_HEIGHT).max(1.0);
        let size = ((points as f32 * zoom).ceil() as u32).clamp(MIN_SIZE, MAX_SIZE);
        let ready_made = format!("fonts/fontImage_{points}.dat");
        let (font, name, spacing) = match self.host.register_font(self.common, &ready_made, size) {
            Ok(font) => (Ok(font), ready_made, 0.0),
            // The original sets glyphs that it has drawn a point apart.
            Err(_) => (self.host.register_font(self.common, &name, size), name, zoom),
        };
        if matches!(font, Err(AssetError::Missing)) {
            self.common.warn(format_args!("{name}: no such font, nor a ready-made one of {points} points"));
        }
        let Ok(font) = font else { return Ok(()) };

        let handles: Vec<_> =
            font.pages.iter().map(|page| self.hand_out(Asset::Shader, Some(page.0))).collect();
        let mut raw = RawFont { scale: CLASSIC_SIZE / font.size, ..RawFont::zeroed() };
        fill(&mut raw.name, &name);
        for (raw, glyph) in raw.glyphs.iter_mut().zip(&font.glyphs) {
            let size = glyph.page.map_or([0; 2], |_| glyph.size.as_ivec2().into());
            *raw = RawGlyph {
                rows: size[1],
                top: -glyph.offset.y as i32,
                bottom: (-64.0 * (glyph.offset.y + glyph.size.y)) as i32,
                columns: size[0],
                advance: (glyph.advance + spacing) as i32,
                size,
                texture: glyph.texture,
                shader: glyph.page.map_or(0, |page| handles[page]),
                shader_name: [0; 32],
            };
        }
        self.memory.write(address, &raw)
    }
}
