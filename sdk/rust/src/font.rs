//! Text on the screen.

use std::collections::BTreeMap;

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

    /// The length in bytes of the longest start of `line` that is no wider than `width` pixels.
    pub fn fitting(&self, line: &str, width: f32) -> usize {
        let fits =
            |(_, pen, glyph): &(_, f32, &graphics::Glyph)| (pen + glyph.advance) * self.scale <= width + 0.5;
        let mut rest = line;
        for _ in self.set(line).take_while(fits) {
            while let [b'^', b'0'..=b'8', ..] = rest.as_bytes() {
                rest = &rest[2..];
            }
            rest = &rest[rest.ceil_char_boundary(1)..];
        }
        if text::colored(rest).next().is_none() { line.len() } else { line.len() - rest.len() }
    }

    /// Breaks `text` into lines no wider than `width` pixels: at line ends, between words, and inside a word
    /// that is longer than a line.
    pub fn wrap<'a>(&self, text: &'a str, width: f32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        for mut rest in text.lines().map(str::trim_end) {
            loop {
                let end = self.fitting(rest, width).max(rest.ceil_char_boundary(1));
                if end == rest.len() {
                    break;
                }
                let space = rest[..rest.ceil_char_boundary(end + 1)].rfind(' ');
                let (line, next) =
                    rest.split_at(space.filter(|&at| !rest[..at].trim().is_empty()).unwrap_or(end));
                lines.push(line);
                rest = next.trim_start();
            }
            lines.push(rest);
        }
        lines
    }

    /// Draws a line in the colours that `color` gives for the codes, or for `None` before the first.
    pub fn draw_with(
        &self,
        screen: &mut Screen,
        line: &str,
        corner: Vec2,
        color: impl Fn(Option<u32>) -> Color,
    ) {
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

/// Where a line of text lies in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// It starts at the left.
    Left,
    /// It lies in the middle.
    Center,
    /// It ends at the right.
    Right,
}

/// How heavy the built-in face is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Weight {
    /// For running text.
    Regular,
    /// For titles, and for what is read at a glance.
    Bold,
}

/// The engine's built-in face, at each size that has been asked for.
///
/// Capitals are 0.7 ems high and stand in the middle of a line of 1.2, and all digits are equally wide.
#[derive(Debug, Default)]
pub struct Fonts(BTreeMap<(Weight, u32), Typeface>);

impl Fonts {
    /// A window that is being dragged asks for ever more sizes. Past this many, the nearest is scaled.
    const MOST: usize = 64;

    /// The face with `size` pixels to the em.
    pub fn get(&mut self, weight: Weight, size: f32) -> &Typeface {
        let size = (size.round() as u32).clamp(1, 1024);
        if !self.0.contains_key(&(weight, size)) {
            let name = if weight == Weight::Bold { "*bold" } else { "*regular" };
            let drawn = (self.0.len() < Self::MOST).then(|| Typeface::load(name, size as f32).ok()).flatten();
            let face = drawn.unwrap_or_else(|| {
                let distance = |face: &&Typeface| (face.font.size as u32).abs_diff(size);
                let alike = self.0.range((weight, 0)..=(weight, u32::MAX)).map(|(_, face)| face);
                let font = alike.min_by_key(distance).map_or_else(console_font, |face| face.font.clone());
                Typeface { scale: size as f32 / font.size, font }
            });
            self.0.insert((weight, size), face);
        }
        &self.0[&(weight, size)]
    }
}

/// What stands in when the engine has no room for another font.
fn console_font() -> graphics::Font {
    let shader = Shader::load("gfx/2d/bigchars", ShaderUse::Sharp).ok();
    let glyph = |byte: u8| {
        let cell = Vec2::new(f32::from(byte % 16), f32::from(byte / 16));
        graphics::Glyph {
            advance: 9.0,
            rect: Rect::new(0.0, -13.0, 9.0, 15.0).lower(),
            texture: [cell / 16.0, (cell + 1.0) / 16.0].lower(),
            shader: shader.lower(),
        }
    };
    let glyphs = (0..=u8::MAX).map(glyph).collect();
    graphics::Font { size: 16.0, ascent: 15.0, descent: 4.0, line_height: 19.0, glyphs, kerning: Vec::new() }
}

/// The colour of a code, with the alpha of `color`; or with no code, `color` itself.
fn tint(code: Option<u32>, color: Color) -> Color {
    code.map_or(color, |code| PALETTE[code as usize].faded(f32::from(color.0[3]) / 255.0))
}
