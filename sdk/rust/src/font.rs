//! Text on the screen.

use glam::Vec2;

use crate::bindings::{Mirror, graphics};
use crate::graphics::{Color, Quad, Rect, Screen, Shader, ShaderUse};
use crate::{AssetError, text};

/// The colours of `^0` to `^8`.
const PALETTE: [Color; 9] = [
    Color::BLACK,
    Color::rgb(255, 0, 0),
    Color::rgb(0, 255, 0),
    Color::rgb(255, 255, 0),
    Color::rgb(0, 0, 255),
    Color::rgb(0, 255, 255),
    Color::rgb(255, 0, 255),
    Color::WHITE,
    Color::rgb(255, 110, 0),
];

/// A fixed-width font: a picture of 16 by 16 characters, such as `gfx/2d/bigchars`.
#[derive(Debug, Clone, Copy)]
pub struct Font(Shader);

impl Font {
    /// Loads the picture.
    pub fn load(name: &str) -> Result<Self, AssetError> {
        Shader::load(name, ShaderUse::Sharp).map(Self)
    }

    /// The width of a line whose characters are `cell` pixels each.
    pub fn width(&self, line: &str, cell: Vec2) -> f32 {
        text::colored(line).count() as f32 * cell.x
    }

    /// Draws a line from its top left corner. Colour codes replace `color`, but keep its alpha.
    pub fn draw(&self, screen: &mut Screen, line: &str, corner: Vec2, cell: Vec2, color: Color) {
        self.draw_with(screen, line, corner, cell, |code| tint(code, color));
    }

    /// Draws a line as [`draw`](Self::draw) does, over a shadow that keeps it readable on any ground.
    pub fn draw_shadowed(&self, screen: &mut Screen, line: &str, corner: Vec2, cell: Vec2, color: Color) {
        let offset = (cell.y / 12.0).round().max(1.0);
        self.draw_with(screen, line, corner + offset, cell, |_| Color([0, 0, 0, color.0[3]]));
        self.draw(screen, line, corner, cell, color);
    }

    fn draw_with(
        &self,
        screen: &mut Screen,
        line: &str,
        corner: Vec2,
        cell: Vec2,
        color: impl Fn(Option<u32>) -> Color,
    ) {
        for (column, (code, character)) in text::colored(line).enumerate().filter(|(_, (_, c))| *c != ' ') {
            let byte = u8::try_from(character).unwrap_or(b'?');
            let glyph = Vec2::new(f32::from(byte % 16), f32::from(byte / 16));
            screen.draw_quad(&Quad {
                rect: Rect { position: corner + Vec2::X * cell.x * column as f32, size: cell },
                texture: [glyph / 16.0, (glyph + 1.0) / 16.0],
                color: color(code),
                shader: Some(self.0),
            });
        }
    }
}

/// A proportional font at one size: a TrueType or OpenType file, or a ready-made `fontImage_N.dat`.
///
/// Text is sharpest at the size that it was loaded at, so load it again when the screen's size changes.
#[derive(Debug, Clone)]
pub struct Typeface {
    font: graphics::Font,
    /// Takes the font's pixels to the screen's.
    scale: f32,
}

impl Typeface {
    /// Loads a font with `size` pixels to the em. Outlines are drawn at the nearest size from 4 to 256.
    pub fn load(name: &str, size: f32) -> Result<Self, AssetError> {
        let font = graphics::register_font(name, (size.round() as u32).clamp(4, 256))?;
        Ok(Self { scale: size.round() / font.size, font })
    }

    /// From one line to the next, in pixels.
    pub fn line_height(&self) -> f32 {
        self.font.line_height * self.scale
    }

    /// The width of a line, in pixels.
    pub fn width(&self, line: &str) -> f32 {
        self.set(line).last().map_or(0.0, |(_, pen, glyph)| (pen + glyph.advance) * self.scale)
    }

    /// Draws a line from its top left corner. Colour codes replace `color`, but keep its alpha.
    pub fn draw(&self, screen: &mut Screen, line: &str, corner: Vec2, color: Color) {
        self.draw_with(screen, line, corner, |code| tint(code, color));
    }

    /// Draws a line as [`draw`](Self::draw) does, over a shadow that keeps it readable on any ground.
    pub fn draw_shadowed(&self, screen: &mut Screen, line: &str, corner: Vec2, color: Color) {
        let offset = (self.line_height() / 16.0).round().max(1.0);
        self.draw_with(screen, line, corner + offset, |_| Color([0, 0, 0, color.0[3]]));
        self.draw(screen, line, corner, color);
    }

    fn draw_with(&self, screen: &mut Screen, line: &str, corner: Vec2, color: impl Fn(Option<u32>) -> Color) {
        for (code, pen, glyph) in self.set(line).filter(|(.., glyph)| glyph.shader.is_some()) {
            // A glyph between two pixels would be blurred.
            let pen = (corner + Vec2::new(pen, self.font.ascent) * self.scale).round();
            let Rect { position, size } = Rect::lift(glyph.rect);
            screen.draw_quad(&Quad {
                rect: Rect { position: pen + position * self.scale, size: size * self.scale },
                texture: Mirror::lift(glyph.texture),
                color: color(code),
                shader: Mirror::lift(glyph.shader),
            });
        }
    }

    /// Each character's colour code, how far along the line it stands in the font's pixels, and its glyph.
    fn set<'a>(&'a self, line: &'a str) -> impl Iterator<Item = (Option<u32>, f32, &'a graphics::Glyph)> {
        let (mut pen, mut last) = (0.0, None);
        text::colored(line).map(move |(code, character)| {
            let (byte, pairs) = (u8::try_from(character).unwrap_or(b'?'), &self.font.kerning);
            let find = |left| pairs.binary_search_by_key(&(left, byte), |it| (it.left, it.right)).ok();
            let start = pen + last.replace(byte).and_then(find).map_or(0.0, |at| pairs[at].distance);
            let glyph = &self.font.glyphs[usize::from(byte)];
            pen = start + glyph.advance;
            (code, start, glyph)
        })
    }
}

/// The colour of a code, with the alpha of `color`; or with no code, `color` itself.
fn tint(code: Option<u32>, color: Color) -> Color {
    code.map_or(color, |code| PALETTE[code as usize].faded(f32::from(color.0[3]) / 255.0))
}
