//! The console's newest lines over a match, which carry chat and obituaries, in the face that the HUD has.

use std::sync::Arc;

use glam::Vec2;
use harena_common::Log;
use harena_formats::font::Font;
use harena_formats::text;
use harena_renderer::Renderer;
use harena_scene::{Quad, Rect, ShaderId};

use super::paint::{Glyph, glyphs};
use super::wrap;

const SHADOW: [u8; 4] = [0, 0, 0, 200];

/// The built-in font that they are set in, by its size. It is kept, since asking for it waits for the back end.
#[derive(Default)]
pub struct Face(Option<(u32, Option<Arc<Font<ShaderId>>>)>);

impl Face {
    /// There is none if a module has used up the fonts, which silences only its own match.
    pub fn at(&mut self, renderer: &mut Renderer, size: u32) -> Option<&Font<ShaderId>> {
        self.0.take_if(|(known, _)| *known != size);
        self.0.get_or_insert_with(|| (size, renderer.register_font("*bold", size).ok())).1.as_deref()
    }
}

/// Its size on a screen, in steps so that dragging the window's edge makes few fonts.
pub fn face_size(screen: Vec2, scale: f32) -> u32 {
    ((screen.y / 45.0).max(12.0) * scale / 2.0).round().clamp(4.0, 64.0) as u32 * 2
}

/// Adds the last `count` rows printed after the time `since` to `quads`, and returns where they end.
pub fn draw(
    quads: &mut Vec<Quad>,
    face: &Font<ShaderId>,
    width: f32,
    log: &Log,
    since: i32,
    count: usize,
) -> f32 {
    let margin = (face.size / 2.0).round();
    let recent = log.lines().rev().take_while(|line| line.time > since);
    let rows = recent.flat_map(|line| rows(face, &line.text, width - 2.0 * margin).into_iter().rev());
    let mut top = (margin / 2.0).round();
    for row in rows.take(count).collect::<Vec<_>>().iter().rev() {
        let (pen, depth) = (Vec2::new(margin, top + face.ascent), (face.size / 14.0).ceil());
        set(quads, face, row.iter().map(|&(_, character)| (SHADOW, character)), pen + depth);
        set(quads, face, row.iter().copied(), pen);
        top += (face.line_height * 1.05).round();
    }
    top
}

fn set(quads: &mut Vec<Quad>, face: &Font<ShaderId>, row: impl Iterator<Item = Glyph>, mut pen: Vec2) {
    for (color, character) in row {
        let glyph = &face.glyphs[usize::from(text::byte(character))];
        let rect = Rect { position: pen + glyph.offset, size: glyph.size };
        quads.extend(glyph.page.map(|page| Quad {
            rect,
            texture: glyph.texture,
            color,
            shader: Some(face.pages[page]),
        }));
        pen.x += glyph.advance;
    }
}

/// `line` as rows of at most `width` pixels. An empty one takes no room.
fn rows(face: &Font<ShaderId>, line: &str, width: f32) -> Vec<Vec<Glyph>> {
    let line: Vec<_> = glyphs(line).collect();
    let characters: Vec<_> = line.iter().map(|&(_, character)| character).collect();
    let rows = wrap::by_width(&characters, width, |it| face.glyphs[usize::from(text::byte(it))].advance);
    rows.into_iter().filter(|row| !row.is_empty()).map(|row| line[row].to_vec()).collect()
}
