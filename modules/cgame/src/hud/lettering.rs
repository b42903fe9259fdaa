//! Text on a [`Canvas`]: set in the engine's own face, and never wider than its place.

use glam::Vec2;
use harena_sdk::graphics::{Align, Color, Fonts, Typeface, Weight};
use harena_sdk::text;

use super::{Anchor, Canvas, MARGIN};
use crate::ClientInfo;

/// The heights that the stock HUD writes in. Each new height has to be drawn once, which takes a moment, so
/// keep to a few and do not animate one.
pub mod size {
    /// Labels and lists.
    pub const SMALL: f32 = 10.5;
    /// Names and most else.
    pub const BODY: f32 = 13.0;
    /// Messages and scores.
    pub const LARGE: f32 = 19.0;
    /// Titles.
    pub const HUGE: f32 = 28.0;
    /// Health, armour and ammunition.
    pub const GAUGE: f32 = 46.0;
}

/// In pixels. Any smaller, and letters run together.
const LEAST_HEIGHT: f32 = 9.0;

/// Headlines start under most of the console's lines.
const HEADLINES: f32 = 52.0;

const ELLIPSIS: &str = "...";

/// The colours of `^0` to `^8`. Black and blue are lighter than the console's, or they would be lost on a
/// dark panel.
const PALETTE: [Color; 9] = [
    Color::rgb(150, 150, 158),
    Color::rgb(255, 64, 56),
    Color::rgb(64, 255, 64),
    Color::rgb(255, 255, 48),
    Color::rgb(90, 130, 255),
    Color::rgb(48, 255, 255),
    Color::rgb(255, 80, 255),
    Color::WHITE,
    Color::rgb(255, 130, 20),
];

/// How a line of text looks.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    /// The size of its letters; capitals are 0.7 of that high.
    pub height: f32,
    /// Which point of the line its position names.
    pub align: Align,
    /// Its colour, until a colour code says otherwise.
    pub color: Color,
    /// The most room that it may take. A longer line ends in an ellipsis.
    pub width: f32,
}

impl Style {
    /// White text of this height.
    pub const fn new(height: f32, align: Align) -> Self {
        Self { height, align, color: Color::WHITE, width: f32::INFINITY }
    }

    /// The same in another colour.
    pub const fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The same, no wider than `width`.
    pub const fn within(self, width: f32) -> Self {
        Self { width, ..self }
    }
}

impl Canvas<'_> {
    /// Draws a line of text. `at` is halfway up it.
    pub fn text(&mut self, at: Vec2, line: &str, style: Style) {
        let (at, opacity) = (self.to_pixel(at), self.opacity);
        let face = face(&mut self.fonts, style.height * self.scale);
        let (start, end) = fit(face, line, style.width * self.scale);
        let width = face.width(start);
        let share = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let corner = (at - Vec2::new((width + face.width(end)) * share, face.line_height() / 2.0)).round();
        let alpha = f32::from(style.color.0[3]) / 255.0 * opacity;
        let shadow = (face.line_height() / 24.0).round().max(1.0);
        for (piece, corner) in [(start, corner), (end, corner + Vec2::X * width)] {
            face.draw_with(self.screen, piece, corner + shadow, |_| Color::BLACK.faded(0.8 * alpha));
            face.draw_with(self.screen, piece, corner, |code| match code {
                Some(code) => PALETTE[code as usize].faded(alpha),
                None => style.color.faded(opacity),
            });
        }
    }

    /// Draws a line at the top of the screen, in the middle, under those drawn there before.
    pub fn headline(&mut self, line: &str, height: f32, color: Color) {
        let style = Style::new(height, Align::Center).colored(color).within(self.size.x - 2.0 * MARGIN);
        let size = Vec2::new(self.width(line, style), height);
        self.skip_to(Anchor::Top, HEADLINES);
        let place = self.place(Anchor::Top, size);
        self.text(place.position + place.size / 2.0, line, style);
    }

    /// How far apart lines of this height go. On a small screen they are set larger than asked.
    pub fn leading(&self, height: f32) -> f32 {
        height.max(LEAST_HEIGHT / self.scale)
    }

    /// The room that a line takes.
    pub fn width(&mut self, line: &str, style: Style) -> f32 {
        let face = face(&mut self.fonts, style.height * self.scale);
        let (start, end) = fit(face, line, style.width * self.scale);
        (face.width(start) + face.width(end)) / self.scale
    }

    /// Breaks `text` into at most `most` lines of the style's width. Each keeps the colour that it had.
    pub fn wrap(&mut self, text: &str, style: Style, most: usize) -> Vec<String> {
        let face = face(&mut self.fonts, style.height * self.scale);
        let paragraph = |line| carry_colors(face.wrap(line, style.width * self.scale));
        text.lines()
            .flat_map(|line| if line.is_empty() { vec![String::new()] } else { paragraph(line) })
            .take(most)
            .collect()
    }

    /// Has the stock sizes drawn now, so that their first use causes no pause.
    pub(crate) fn prepare_text(&mut self) {
        for height in [size::SMALL, size::BODY, size::LARGE, size::HUGE, size::GAUGE] {
            face(&mut self.fonts, height * self.scale);
        }
    }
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

/// A name that leaves room for the rest of a title, followed by the code that returns to white.
pub(super) fn short_name(info: &ClientInfo) -> String {
    format!("{}^7", first_characters(&info.name, 16))
}

fn face(fonts: &mut Fonts, pixels: f32) -> &Typeface {
    fonts.get(Weight::Bold, pixels.max(LEAST_HEIGHT))
}

/// As much of `line` as fits in so many pixels, and what is to follow it.
fn fit<'t>(face: &Typeface, line: &'t str, pixels: f32) -> (&'t str, &'static str) {
    if pixels == f32::INFINITY || face.fitting(line, pixels) == line.len() {
        return (line, "");
    }
    match pixels - face.width(ELLIPSIS) {
        ..0.0 => ("", ""),
        room => (line[..face.fitting(line, room)].trim_end(), ELLIPSIS),
    }
}

/// Starts each piece of a line with the colour that the one before ended in.
fn carry_colors(pieces: Vec<&str>) -> Vec<String> {
    let mut color = None;
    let carry = |piece: &str| {
        let line = color.map(|code| format!("^{code}")).unwrap_or_default() + piece;
        color = text::colored(&format!("{line} ")).last().and_then(|(code, _)| code);
        line
    };
    pieces.into_iter().map(carry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapped_line_keeps_its_colours() {
        assert_eq!(carry_colors(vec!["a", "^3b", "c^1", "d"]), ["a", "^3b", "^3c^1", "^1d"]);
    }

    #[test]
    fn clipping_counts_characters_and_not_colour_codes() {
        assert_eq!(first_characters("^1Zoë^2^3y!", 4), "^1Zoë^2^3y");
        assert_eq!(first_characters("ab^1", 9), "ab^1");
    }
}
