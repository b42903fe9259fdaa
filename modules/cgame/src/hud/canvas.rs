//! A screen measured in units that keep their shape and apparent size at any resolution.

use glam::Vec2;
use harena_sdk::graphics::{Color, Font, Rect, Screen, Shader};
use harena_sdk::text;

/// The least room that a canvas has, in its own units.
const LEAST: Vec2 = Vec2::new(640.0, 480.0);

/// The width of a character's picture, and the step to the next, as parts of its height. The pictures have
/// wide margins, so they overlap.
const GLYPH_WIDTH: f32 = 0.92;
const ADVANCE: f32 = 0.66;

/// In pixels. Any smaller, and the font's thin strokes drop out.
const LEAST_TEXT_HEIGHT: f32 = 11.0;

/// The ground of the HUD's panels.
pub const PANEL: Color = Color([8, 10, 16, 150]);
/// What stands out: the selected weapon, the player's own row.
pub const ACCENT: Color = Color::rgb(255, 190, 60);
/// Labels and other quiet text.
pub const MUTED: Color = Color::rgb(190, 196, 208);
/// Warnings.
pub const ALARM: Color = Color::rgb(255, 70, 55);

/// Which point of a line its position names.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// How a line of text looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    /// The height of a character.
    pub height: f32,
    /// Which point of the line its position names.
    pub align: Align,
    /// Its colour, until a colour code says otherwise.
    pub color: Color,
}

impl Style {
    /// White text of this height.
    pub const fn new(height: f32, align: Align) -> Self {
        Self { height, align, color: Color::WHITE }
    }

    /// The same in another colour.
    pub const fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// The screen as the HUD sees it: square units, and at least 640 by 480 of them.
pub struct Canvas<'a> {
    screen: &'a mut Screen,
    font: Option<Font>,
    /// The character being drawn, after its colour code.
    glyph: String,
    /// Pixels to a unit.
    scale: f32,
    /// Its width and height in units.
    pub size: Vec2,
}

impl<'a> Canvas<'a> {
    /// Covers `screen`. `zoom` enlarges what is drawn, as far as it still fits.
    pub fn new(screen: &'a mut Screen, font: Option<Font>, zoom: f32) -> Self {
        let pixels = screen.size().max(Vec2::ONE);
        let scale = pixels_per_unit(pixels, zoom);
        Self { screen, font, glyph: String::new(), scale, size: pixels / scale }
    }

    /// All of it.
    pub fn whole(&self) -> Rect {
        Rect { position: Vec2::ZERO, size: self.size }
    }

    /// Fills a rectangle, blended by the colour's alpha.
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.screen.fill(self.to_pixels(rect), color);
    }

    /// Draws a picture, if there is one.
    pub fn picture(&mut self, rect: Rect, shader: Option<Shader>, color: Color) {
        if let Some(shader) = shader {
            self.screen.draw_picture(self.to_pixels(rect), shader, color);
        }
    }

    /// Draws a square picture around a point.
    pub fn icon(&mut self, center: Vec2, side: f32, shader: Option<Shader>, color: Color) {
        // Rounding each edge apart would make a small icon oblong.
        let size = Vec2::splat((side * self.scale / 2.0).round().max(1.0) * 2.0);
        if let Some(shader) = shader {
            let position = (center * self.scale).round() - size / 2.0;
            self.screen.draw_picture(Rect { position, size }, shader, color);
        }
    }

    /// Draws a line of text. `at` is halfway up it.
    pub fn text(&mut self, at: Vec2, line: &str, style: Style) {
        let Some(font) = self.font else { return };
        let (cell, advance) = self.metrics(style.height);
        let width = text::colored(line).count() as f32 * advance;
        let lead = match style.align {
            Align::Left => 0.0,
            Align::Center => width / 2.0,
            Align::Right => width,
        };
        let mut corner = (at * self.scale - Vec2::new(lead + (cell.x - advance) / 2.0, cell.y / 2.0)).round();
        for (code, character) in text::colored(line) {
            self.glyph.clear();
            self.glyph.extend(
                code.and_then(|code| char::from_digit(code, 10)).into_iter().flat_map(|digit| ['^', digit]),
            );
            self.glyph.push(character);
            font.draw_shadowed(self.screen, &self.glyph, corner, cell, style.color);
            corner.x += advance;
        }
    }

    /// As much of `line` as fits in `width`.
    pub fn clip<'t>(&self, line: &'t str, height: f32, width: f32) -> &'t str {
        first_characters(line, (width * self.scale / self.metrics(height).1) as usize)
    }

    /// The size of a character's picture and the step to the next. Whole pixels keep a line evenly sharp.
    fn metrics(&self, height: f32) -> (Vec2, f32) {
        let height = (height * self.scale).max(LEAST_TEXT_HEIGHT);
        ((Vec2::new(GLYPH_WIDTH, 1.0) * height).round(), (ADVANCE * height).round())
    }

    fn to_pixels(&self, rect: Rect) -> Rect {
        let position = (rect.position * self.scale).round();
        let far = ((rect.position + rect.size) * self.scale).round();
        Rect { position, size: (far - position).max(Vec2::ONE) }
    }
}

/// Large screens are seen from about as near as small ones, so the HUD grows a little slower than they do.
fn pixels_per_unit(pixels: Vec2, zoom: f32) -> f32 {
    let fitting = (pixels / LEAST).min_element();
    (fitting.powf(0.85) * zoom.clamp(0.5, 2.0)).min(fitting)
}

/// The start of `line` that shows at most `count` characters, with its colour codes.
pub(crate) fn first_characters(line: &str, count: usize) -> &str {
    let mut rest = line;
    for _ in 0..count {
        while let [b'^', b'0'..=b'8', ..] = rest.as_bytes() {
            rest = &rest[2..];
        }
        let Some(character) = rest.chars().next() else { break };
        rest = &rest[character.len_utf8()..];
    }
    &line[..line.len() - rest.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_screen_has_room_for_the_layout() {
        for (width, height) in [(320, 240), (640, 360), (1280, 1024), (600, 900), (3440, 1440), (3840, 2160)]
        {
            for zoom in [-1.0, 1.0, 50.0] {
                let pixels = Vec2::new(width as f32, height as f32);
                let size = pixels / pixels_per_unit(pixels, zoom);
                assert!(size.cmpge(LEAST - 0.01).all(), "{pixels} at zoom {zoom} has only {size}");
            }
        }
    }

    #[test]
    fn clipping_counts_characters_and_not_colour_codes() {
        assert_eq!(first_characters("^1Zoë^2^3y!", 4), "^1Zoë^2^3y");
        assert_eq!(first_characters("ab^1", 9), "ab^1");
    }
}
