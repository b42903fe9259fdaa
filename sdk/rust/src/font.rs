//! Text on the screen.

use glam::Vec2;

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
        let opacity = f32::from(color.0[3]) / 255.0;
        self.draw_with(screen, line, corner, cell, |code| {
            code.map_or(color, |code| PALETTE[code as usize].faded(opacity))
        });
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
