//! Draws the console, its newest lines over a match, and the chat line.

use glam::Vec2;
use harena_common::Log;
use harena_formats::text;
use harena_scene::{Quad, Rect, ShaderId};

use super::{Console, Line};

const WHITE: [u8; 4] = [235, 235, 235, 255];
const ACCENT: [u8; 4] = [255, 150, 40, 255];
const BACKDROP: [u8; 4] = [10, 12, 18, 232];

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

/// How many new lines show over a match.
const NOTIFY_ROWS: usize = 4;

type Glyph = ([u8; 4], char);

/// Lays text out on a grid of character cells, as quads.
pub(crate) struct Painter {
    pub quads: Vec<Quad>,
    font: Option<ShaderId>,
    screen: Vec2,
    cell: Vec2,
    columns: usize,
}

impl Painter {
    /// `font` is a picture of 16 by 16 characters.
    pub fn new(screen: Vec2, font: Option<ShaderId>) -> Self {
        let cell = Vec2::new(8.0, 16.0) * ((screen.y / 360.0).floor() / 2.0).max(1.0);
        Self {
            quads: Vec::new(),
            font,
            screen,
            cell,
            columns: ((screen.x / cell.x) as usize).saturating_sub(2).max(8),
        }
    }

    /// The console, over half the screen, or over all of it if there is nothing else to show.
    pub fn console(&mut self, console: &mut Console, log: &Log, now: i32, whole_screen: bool) {
        let bottom = (self.screen.y * if whole_screen { 1.0 } else { console.shown / 2.0 }).round();
        if bottom <= 0.0 {
            return;
        }
        self.fill(0.0, bottom, BACKDROP);
        self.fill(bottom, 2.0, ACCENT);
        let prompt = bottom - self.cell.y * 1.25;
        self.input("]", &console.line, prompt, now);

        let visible = (prompt / self.cell.y).ceil().max(0.0) as usize;
        let newest_first = log.lines().rev().flat_map(|line| self.wrap(&line.text).into_iter().rev());
        let rows: Vec<_> = newest_first.take(console.scrolled + visible).collect();
        console.scrolled = console.scrolled.min(rows.len().saturating_sub(visible.saturating_sub(1)));
        for (row, above) in rows.iter().skip(console.scrolled).zip(1u16..) {
            self.row(row.iter().copied(), prompt - f32::from(above) * self.cell.y);
        }
    }

    /// The lines printed after the time `since`, and below them what the player is about to say.
    pub fn overlay(&mut self, log: &Log, since: i32, chat: Option<&Line>, now: i32) {
        let recent =
            log.lines().rev().take_while(|line| line.time > since).filter(|line| !line.text.is_empty());
        let rows: Vec<_> =
            recent.flat_map(|line| self.wrap(&line.text).into_iter().rev()).take(NOTIFY_ROWS).collect();
        let mut top = self.cell.y / 4.0;
        for row in rows.iter().rev() {
            self.row(row.iter().copied(), top);
            top += self.cell.y;
        }
        if let Some(line) = chat {
            self.fill(top, self.cell.y, BACKDROP);
            self.input("say: ", line, top, now);
        }
    }

    /// A line being typed, scrolled so that its cursor shows.
    fn input(&mut self, prompt: &str, line: &Line, top: f32, now: i32) {
        let room = self.columns - prompt.len();
        let hidden = (line.cursor + 1).saturating_sub(room);
        let typed = line.characters.iter().skip(hidden).take(room).map(|&character| (WHITE, character));
        self.row(prompt.chars().map(|character| (ACCENT, character)).chain(typed), top);
        if now & 512 == 0 {
            let position = Vec2::new((1 + prompt.len() + line.cursor - hidden) as f32 * self.cell.x, top);
            self.push(Rect { position, size: self.cell * Vec2::new(0.25, 1.0) }, ACCENT, None);
        }
    }

    fn wrap(&self, line: &str) -> Vec<Vec<Glyph>> {
        let color = |code: Option<u8>| code.map_or(WHITE, |code| PALETTE[usize::from(code)]);
        let glyphs: Vec<Glyph> =
            text::colored(line).map(|(code, character)| (color(code), character)).collect();
        if glyphs.is_empty() {
            vec![glyphs]
        } else {
            glyphs.chunks(self.columns).map(<[Glyph]>::to_vec).collect()
        }
    }

    fn row(&mut self, glyphs: impl Iterator<Item = Glyph>, top: f32) {
        for ((color, character), column) in glyphs.zip(1u16..).filter(|((_, character), _)| *character != ' ')
        {
            let position = Vec2::new(f32::from(column) * self.cell.x, top.round());
            self.push(Rect { position, size: self.cell }, color, Some(text::byte(character)));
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
