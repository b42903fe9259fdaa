//! Text on a canvas.

use harena_sdk::graphics::{Align, Color, Rect, Typeface, Weight};
use harena_sdk::text;

use super::{Canvas, Layout, theme};

/// The width of a character in ems, where there is no engine to ask.
const GUESSED_WIDTH: f32 = 0.55;

/// How text looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    /// How heavy it is.
    pub weight: Weight,
    /// The units to its em.
    pub size: f32,
    /// Its colour, until a colour code says otherwise.
    pub color: Color,
    /// Where it goes.
    pub align: Align,
}

impl Style {
    /// The same style in another colour.
    pub const fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The same style in another place.
    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

/// All that a page says, in the order in which it is drawn.
#[derive(Debug, Default)]
pub struct Transcript {
    /// The lines as they are shown, without colour codes.
    pub lines: Vec<String>,
    /// The first line of the widget that has the focus.
    pub focus: Option<usize>,
}

impl Canvas<'_> {
    /// Draws a line halfway down `rect`, cut short if it is too long.
    pub fn text(&mut self, rect: Rect, line: &str, style: Style) {
        if line.is_empty() || self.screen.is_none() && self.transcript.is_none() {
            return;
        }
        let Some(fonts) = &self.art.fonts else { return };
        let mut fonts = fonts.borrow_mut();
        let face = fonts.get(style.weight, style.size * self.scale);
        let room = rect.size * self.scale;
        let elided;
        let line = if face.fitting(line, room.x + 1.0) == line.len() {
            line
        } else {
            elided = format!("{}...", line[..face.fitting(line, room.x - face.width("..."))].trim_end());
            &elided
        };
        if let Some(transcript) = &mut self.transcript {
            transcript.lines.push(text::strip_colors(line));
        }
        if let Some(screen) = &mut self.screen {
            let mut corner = rect.position * self.scale;
            corner.y += (room.y - face.line_height()) / 2.0;
            corner.x += match style.align {
                Align::Left => 0.0,
                Align::Center => (room.x - face.width(line)) / 2.0,
                Align::Right => room.x - face.width(line),
            };
            let color = |code: Option<u32>| code.map_or(style.color, |code| theme::CODES[code as usize]);
            face.draw_with(screen, line, corner.round(), color);
        }
    }

    /// Draws as many lines of `text` as fit at the top of `rect`, and takes their room off it.
    pub fn paragraph(&mut self, rect: &mut Rect, text: &str, style: Style) {
        let leading = style.size * theme::LEADING / theme::BODY.size;
        let room = (rect.size.y / leading + 0.01) as usize;
        let lines = self.wrap(text, rect.size.x, style);
        for (index, line) in lines.iter().enumerate().take(room) {
            let rest = if index + 1 == room && lines.len() > room { "..." } else { "" };
            self.text(rect.cut_top(leading), &format!("{line}{rest}"), style);
        }
    }

    /// The width of a line.
    pub fn text_width(&self, line: &str, style: Style) -> f32 {
        let guess = || line.chars().count() as f32 * GUESSED_WIDTH * style.size;
        self.with_face(style, |face| face.width(line) / self.scale).unwrap_or_else(guess)
    }

    /// Breaks `text` into lines no wider than `width`.
    pub fn wrap<'t>(&self, text: &'t str, width: f32, style: Style) -> Vec<&'t str> {
        self.with_face(style, |face| face.wrap(text, width * self.scale))
            .unwrap_or_else(|| text.lines().collect())
    }

    /// Notes for a transcript that the next line belongs to what has the focus.
    pub fn note_focus(&mut self) {
        if let Some(transcript) = &mut self.transcript {
            transcript.focus = Some(transcript.lines.len());
        }
    }

    fn with_face<T>(&self, style: Style, measure: impl FnOnce(&Typeface) -> T) -> Option<T> {
        Some(measure(self.art.fonts.as_ref()?.borrow_mut().get(style.weight, style.size * self.scale)))
    }
}
