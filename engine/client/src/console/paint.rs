//! Draws the console, the chat line, the prompt, and the placard of a first start.

use glam::Vec2;
use harena_common::Log;
use harena_formats::text;
use harena_scene::{Quad, Rect, ShaderId};

use super::scrollback::{self, Spot};
use super::{Console, Grid, Line, font};
use crate::prompt::is_within;

const WHITE: [u8; 4] = [235, 235, 235, 255];
const ACCENT: [u8; 4] = [255, 150, 40, 255];
const BACKDROP: [u8; 4] = [10, 12, 18, 232];
const SELECTED: [u8; 4] = [150, 85, 20, 255];
const BUTTON: [u8; 4] = [36, 41, 55, 255];
const FOUND: [u8; 4] = [50, 65, 105, 255];

/// The colours of `^0` to `^8`, light enough to read on the backdrop.
const PALETTE: [[u8; 4]; 9] = [
    [110, 110, 110, 255],
    [255, 70, 70, 255],
    [70, 255, 70, 255],
    [255, 255, 70, 255],
    [90, 110, 255, 255],
    [70, 255, 255, 255],
    [255, 70, 255, 255],
    WHITE,
    [255, 110, 0, 255],
];

/// A glyph of the built-in font, with the space around it.
const DOTS_PER_CELL: Vec2 = Vec2::new(font::WIDTH as f32 + 1.0, font::HEIGHT as f32 + 4.0);

/// However large the text is asked to be, a row has room for this many characters.
const MIN_COLUMNS: f32 = 40.0;
/// How wide the prompt is at most.
const PROMPT_COLUMNS: usize = 76;
/// From the first column of one of its answers to that of the next.
const BUTTON_PITCH: usize = 14;

pub(super) type Glyph = ([u8; 4], char);

/// Lays text out on a grid of character cells, as quads.
pub(crate) struct Painter {
    pub quads: Vec<Quad>,
    font: Option<ShaderId>,
    screen: Vec2,
    cell: Vec2,
    columns: usize,
}

impl Painter {
    /// `font` is a picture of 16 by 16 characters. Without one, the built-in font is used.
    pub fn new(screen: Vec2, font: Option<ShaderId>, scale: f32) -> Self {
        let widest = screen.x / MIN_COLUMNS;
        let cell = match font {
            Some(_) => {
                Vec2::new(1.0, 2.0) * ((screen.y / 90.0).max(8.0) * scale).min(widest).floor().max(6.0)
            }
            None => {
                let dot = (screen / Vec2::new(480.0, 320.0)).min_element() * scale;
                DOTS_PER_CELL * dot.min(widest / DOTS_PER_CELL.x).floor().max(1.0)
            }
        };
        Self {
            quads: Vec::new(),
            font,
            screen,
            cell,
            columns: ((screen.x / cell.x) as usize).saturating_sub(2).max(8),
        }
    }

    /// The console, over the share `height` of the screen once it has slid open.
    pub fn console(&mut self, console: &mut Console, log: &Log, now: i32, height: f32) {
        let bottom = (self.screen.y * height * console.shown).round();
        if bottom <= 0.0 {
            return;
        }
        self.fill(0.0, bottom, BACKDROP);
        self.fill(bottom, 2.0, ACCENT);
        let mut top = bottom - self.cell.y * 1.25;
        match &console.sought {
            Some(word) if word.characters.is_empty() || console.scrollback.selection.is_some() => {
                self.input("find: ", word, top, now)
            }
            Some(word) => self.input("none: ", word, top, now),
            None => self.input("]", &console.line, top, now),
        }
        if console.scrollback.bottom.is_some() {
            top -= self.cell.y;
            self.row("^   ".chars().cycle().take(self.columns).map(|character| (ACCENT, character)), top);
        }

        let rows = (top / self.cell.y) as usize;
        console.grid =
            Grid { corner: Vec2::new(self.cell.x, top), cell: self.cell, columns: self.columns, rows };
        for row in console.rows(log).up_from(console.scrollback.bottom).take(rows + 1) {
            top -= self.cell.y;
            self.log_row(console, log, row, top);
        }
    }

    /// What the player is about to say, from `top` down.
    pub fn chat(&mut self, prompt: &str, line: &Line, top: f32, now: i32) {
        self.fill(top, self.cell.y, BACKDROP);
        self.input(prompt, line, top, now);
    }

    /// A question, over the whole screen. Returns the place of each answer: no yes, unless all of it fits.
    pub fn prompt(&mut self, question: &str, takes_keys: bool, pointer: Option<Vec2>) -> Vec<(bool, Rect)> {
        let columns = self.columns.min(PROMPT_COLUMNS);
        let mut rows: Vec<_> = question.lines().flat_map(|line| wrap_words(line, columns)).collect();
        let room = ((self.screen.y / self.cell.y) as usize).saturating_sub(5);
        let fits = rows.len() <= room;
        rows.truncate(room);
        if !fits {
            rows.pop();
            rows.push("... too long to show here.".to_owned());
        }

        self.cover();
        let indent = (self.columns - columns) / 2;
        let mut top = (self.screen.y - (rows.len() + 4) as f32 * self.cell.y) / 2.0;
        let body = rows.iter().map(|row| (WHITE, &**row));
        for (color, line) in
            [(ACCENT, "Harena asks"), (WHITE, "")].into_iter().chain(body).chain([(WHITE, "")])
        {
            self.indented(indent, line, color, top);
            top += self.cell.y;
        }
        let answers = [(true, " Y  allow  "), (false, " N  refuse ")].into_iter().skip(usize::from(!fits));
        let ink = if takes_keys { ACCENT } else { PALETTE[0] };
        let buttons = answers.zip((indent..).step_by(BUTTON_PITCH)).map(|((yes, label), column)| {
            let position = Vec2::new((column + 1) as f32 * self.cell.x, top.round() - self.cell.y / 4.0);
            let place = Rect { position, size: self.cell * Vec2::new(label.len() as f32, 1.5) };
            let is_hot = takes_keys && pointer.is_some_and(|pointer| is_within(place, pointer));
            self.push(place, if is_hot { SELECTED } else { BUTTON }, None);
            self.indented(column, label, if is_hot { WHITE } else { ink }, top);
            (yes, place)
        });
        buttons.collect()
    }

    /// The name and one line of `text`, in the middle of the screen.
    pub fn placard(&mut self, text: &str) {
        self.cover();
        for (color, line, row) in [(ACCENT, "Harena", -1.5), (WHITE, text, 0.5)] {
            let indent = self.columns.saturating_sub(line.len()) / 2;
            self.indented(indent, line, color, self.screen.y / 2.0 + row * self.cell.y);
        }
    }

    fn cover(&mut self) {
        self.fill(0.0, self.screen.y, [BACKDROP[0], BACKDROP[1], BACKDROP[2], 255]);
    }

    fn indented(&mut self, columns: usize, text: &str, color: [u8; 4], top: f32) {
        self.row(
            std::iter::repeat_n(' ', columns).chain(text.chars()).map(|character| (color, character)),
            top,
        );
    }

    /// A line being typed, scrolled so that its cursor shows.
    fn input(&mut self, prompt: &str, line: &Line, top: f32, now: i32) {
        let room = self.columns.saturating_sub(prompt.len()).max(1);
        let hidden = (line.cursor + 1).saturating_sub(room);
        let typed = line.characters.iter().skip(hidden).take(room).map(|&character| (WHITE, character));
        self.row(prompt.chars().map(|character| (ACCENT, character)).chain(typed), top);
        if now & 512 == 0 {
            let position = Vec2::new((1 + prompt.len() + line.cursor - hidden) as f32 * self.cell.x, top);
            self.push(Rect { position, size: self.cell * Vec2::new(0.25, 1.0) }, ACCENT, None);
        }
    }

    /// A row of the log, over marks for what is selected and what a search has found.
    fn log_row(&mut self, console: &Console, log: &Log, (line, start): Spot, top: f32) {
        let (text, selected) = (log.line(line), console.scrollback.selected());
        let sought = console.sought.as_ref().map(Line::text).unwrap_or_default();
        let (found, length) = (scrollback::places(text, &sought), sought.chars().count());
        let shown =
            glyphs(text).take(console.rows(log).span((line, start)).end).skip(start).collect::<Vec<_>>();
        for (at, column) in (start..start + shown.len()).zip(1u16..) {
            let is_found = found.iter().any(|&place| (place..place + length).contains(&at));
            if let Some(color) =
                selected.contains(&(line, at)).then_some(SELECTED).or(is_found.then_some(FOUND))
            {
                let position = Vec2::new(f32::from(column) * self.cell.x, top.round());
                self.push(Rect { position, size: self.cell }, color, None);
            }
        }
        self.row(shown.into_iter(), top);
    }

    fn row(&mut self, glyphs: impl Iterator<Item = Glyph>, top: f32) {
        for ((color, character), column) in glyphs.zip(1u16..).filter(|((_, character), _)| *character != ' ')
        {
            let position = Vec2::new(f32::from(column) * self.cell.x, top.round());
            if self.font.is_some() {
                self.push(Rect { position, size: self.cell }, color, Some(place_in_font(character)));
                continue;
            }
            let dot = self.cell / DOTS_PER_CELL;
            for [x, y, length] in font::strokes(character).map(|stroke| stroke.map(f32::from)) {
                let position = position + dot * Vec2::new(x, y + 2.0);
                self.push(Rect { position, size: dot * Vec2::new(length, 1.0) }, color, None);
            }
        }
    }

    fn fill(&mut self, top: f32, height: f32, color: [u8; 4]) {
        self.push(
            Rect { position: Vec2::new(0.0, top), size: Vec2::new(self.screen.x, height) },
            color,
            None,
        );
    }

    fn push(&mut self, rect: Rect, color: [u8; 4], character: Option<u8>) {
        let corner = character.map_or(Vec2::ZERO, |byte| Vec2::new((byte % 16).into(), (byte / 16).into()));
        let texture = [corner / 16.0, (corner + 1.0) / 16.0];
        self.quads.push(Quad { rect, texture, color, shader: character.and(self.font) });
    }
}

pub(super) fn glyphs(line: &str) -> impl Iterator<Item = Glyph> {
    text::colored(line)
        .map(|(code, character)| (code.map_or(WHITE, |code| PALETTE[usize::from(code)]), character))
}

fn wrap_words(line: &str, columns: usize) -> Vec<String> {
    let characters: Vec<char> = line.chars().collect();
    super::wrap::by_count(&characters, columns)
        .into_iter()
        .map(|row| characters[row].iter().collect())
        .collect()
}

/// Where `character` is in a game's font. That has ASCII again in place of the accented letters, so that ö would be v.
fn place_in_font(character: char) -> u8 {
    const PLAIN: &[u8; 64] = b"AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    match text::byte(character) {
        byte @ 0xC0.. => PLAIN[usize::from(byte - 0xC0)],
        byte => byte,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placard_needs_no_font_and_has_its_words_in_the_middle() {
        let screen = Vec2::new(640.0, 360.0);
        let mut painter = Painter::new(screen, None, 1.0);
        painter.placard("Getting ready");

        let (backdrop, strokes) = painter.quads.split_first().unwrap();
        let corners = strokes.iter().map(|quad| quad.rect.position);
        let middle = (corners.clone().reduce(Vec2::min).unwrap() + corners.reduce(Vec2::max).unwrap()) / 2.0;
        assert!(backdrop.rect.size == screen && strokes.iter().all(|quad| quad.shader.is_none()));
        assert!((middle - screen / 2.0).abs().cmplt(painter.cell * 1.5).all(), "{middle}");
    }

    #[test]
    fn an_accented_letter_is_drawn_as_its_plain_one() {
        assert!("ÀJörg, École, niño, ÿ".chars().map(place_in_font).eq(*b"AJorg, Ecole, nino, y"));
    }
}
