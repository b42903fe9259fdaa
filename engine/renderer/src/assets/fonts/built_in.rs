//! The face that every module can count on, whatever data is installed.
//!
//! It is drawn with a pen and not from outlines, so its stems can be put on whole pixels at any size.

use glam::{IVec2, UVec2, Vec2};
use harena_formats::font::{Coverage, Font, GLYPHS, Glyph, Kerning, MAX_SIZE, MIN_SIZE};
use rayon::prelude::*;

use super::letters::{CLOSER, LETTERS, MARKED};
use super::pen::{self, Ink, Stroke};

/// The names of the weights, and the widths of their pens in ems.
const WEIGHTS: [(&str, f32); 2] = [("*regular", 0.088), ("*bold", 0.128)];
/// One step across in [`LETTERS`], in ems.
const STEP: f32 = 0.053;
/// How far a mark rises to clear a capital.
const RISE: f32 = 4.0;

/// The weight that has this name, at `size` pixels to the em.
pub fn font(name: &str, size: u32) -> Option<Font<Coverage>> {
    let (_, weight) = WEIGHTS.into_iter().find(|(known, _)| *known == name)?;
    let size = size.clamp(MIN_SIZE, MAX_SIZE);
    let em = size as f32;
    let scale = Scale { em, pen: (em * weight).max(1.0) };
    let mut page = Page::new((size * 10).next_power_of_two().min(2048));
    let mut glyphs = vec![Glyph::default(); GLYPHS];
    let draw = |character: char| {
        let strokes = scale.strokes(character);
        (character, strokes.map(|(advance, strokes)| (advance, pen::draw(&strokes, scale.pen, em * 0.19))))
    };
    let drawn: Vec<_> = (0..=u8::MAX).into_par_iter().map(char::from).map(draw).collect();
    for (glyph, (character, drawing)) in glyphs.iter_mut().zip(drawn) {
        *glyph = match drawing {
            Some((advance, ink)) => Glyph { advance, ..page.add(&ink) },
            None if character.is_control() => Glyph::default(),
            None => Glyph { advance: (em * 0.24).round(), ..Glyph::default() },
        };
    }
    let page = page.coverage;
    glyphs.iter_mut().for_each(|glyph| glyph.texture = glyph.texture.map(|at| at / page.size.as_vec2()));

    let pairs = CLOSER.iter().flat_map(|&(lefts, rights, steps)| {
        let distance = -(steps * STEP * em).round();
        lefts
            .bytes()
            .flat_map(move |left| rights.bytes().map(move |right| Kerning { pair: [left, right], distance }))
    });
    let mut kerning: Vec<_> = pairs.collect();
    kerning.sort_by_key(|kerning| kerning.pair);
    // Capitals stand in the middle of a line.
    let descent = (em * 0.25).round();
    let ascent = (em * 0.7).round() + descent;
    Some(Font {
        size: em,
        ascent,
        descent,
        line_height: ascent + descent,
        glyphs,
        kerning,
        pages: vec![page],
    })
}

/// Takes the measures of [`LETTERS`] to pixels from the pen's place on the baseline, with down positive.
struct Scale {
    em: f32,
    pen: f32,
}

impl Scale {
    /// A character's advance and strokes, unless it is blank.
    fn strokes(&self, character: char) -> Option<(f32, Vec<Stroke>)> {
        let marked = MARKED.iter().find_map(|&(mark, with, without)| {
            with.chars().zip(without.chars()).find(|pair| pair.0 == character).map(|(_, bare)| (mark, bare))
        });
        let bare = marked.map_or(character, |(_, bare)| bare);
        let letter = LETTERS.iter().find(|letter| letter.0 == bare);
        let (_, width, paths) = letter.copied().or(marked.map(|_| (bare, 3.6, "")))?;

        let (pen, gap) = (self.pen.round(), (self.em * 0.115).round().max(1.0));
        let span = (width * STEP * self.em).round();
        let step = if width > 0.0 { span / width } else { STEP * self.em };
        let across = |x: f32| (gap / 2.0).floor() + pen / 2.0 + x * step;
        let mut strokes = self.read(paths, |x, y| Vec2::new(across(x), self.height(y)));
        if let Some((mark, _)) = marked {
            let raised = |y: f32| if bare.is_uppercase() && y > 10.0 { y + RISE } else { y };
            strokes
                .extend(self.read(mark, |x, y| Vec2::new(across(x + width / 2.0), self.height(raised(y)))));
        }
        Some((span + pen + gap, strokes))
    }

    /// The pen's edge, and not its middle, touches the baseline and the tops of the letters.
    fn height(&self, y: f32) -> f32 {
        let half = self.pen.round() / 2.0;
        let [small, capital] = [0.53, 0.7].map(|share| (self.em * share).round() - half);
        -match y {
            ..0.0 => half + y * self.em * 0.05,
            ..10.0 => half + (small - half) * y / 10.0,
            ..14.0 => small + (capital - small) * (y - 10.0) / 4.0,
            _ => capital + (y - 14.0) * self.em * 0.055,
        }
    }

    fn read(&self, paths: &str, place: impl Fn(f32, f32) -> Vec2) -> Vec<Stroke> {
        let point = |word: &str| {
            let (x, y) = word.trim_end_matches('~').split_once(',')?;
            Some((place(x.parse().ok()?, y.parse().ok()?), word.ends_with('~')))
        };
        let stroke = |path: &str| {
            let points = path.split(' ').filter_map(point).collect();
            self.sharpen(Stroke { points, is_closed: path.ends_with('z') })
        };
        paths.split_terminator('|').map(stroke).collect()
    }

    /// Moves dots, and level and upright pieces, onto whole pixels.
    fn sharpen(&self, mut stroke: Stroke) -> Stroke {
        let (drawn, half) = (stroke.points.clone(), self.pen.round() / 2.0);
        for (index, (point, _)) in stroke.points.iter_mut().enumerate() {
            let neighbours = [1, drawn.len() - 1].map(|step| drawn[(index + step) % drawn.len()].0);
            let is_straight = point.cmpeq(neighbours[0]) | point.cmpeq(neighbours[1]);
            *point = Vec2::select(is_straight, (*point - half).round() + half, *point);
        }
        stroke
    }
}

/// A picture that is filled in rows, and grows downwards.
struct Page {
    coverage: Coverage,
    next: UVec2,
}

impl Page {
    fn new(width: u32) -> Self {
        Self { coverage: Coverage { size: UVec2::new(width, 0), alpha: Vec::new() }, next: UVec2::ZERO }
    }

    /// The glyph's texture coordinates are in pixels.
    fn add(&mut self, ink: &Ink) -> Glyph {
        let (Coverage { size, alpha }, extent) = (&mut self.coverage, ink.size.max(IVec2::ONE).as_uvec2());
        if self.next.x + extent.x > size.x {
            self.next = UVec2::new(0, size.y);
        }
        let corner = self.next;
        self.next.x += extent.x + 1;
        size.y = size.y.max(corner.y + extent.y + 1);
        alpha.resize((size.x * size.y) as usize, 0);
        for (row, y) in ink.alpha.chunks(extent.x as usize).zip(corner.y..) {
            alpha[(y * size.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
        }
        Glyph {
            advance: 0.0,
            offset: ink.corner.as_vec2(),
            size: extent.as_vec2(),
            texture: [corner, corner + extent].map(|at| at.as_vec2()),
            page: Some(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_of_latin_1_has_ink_and_digits_are_equally_wide() {
        for size in (0..24).chain([67, 300]) {
            for (name, _) in WEIGHTS {
                let font = font(name, size).unwrap();
                let printable = (b'!'..=b'~').chain(0xA1..=0xFF).filter(|byte| *byte != 0xAD);
                assert_eq!(
                    printable.filter(|&byte| font.glyphs[usize::from(byte)].page.is_none()).count(),
                    0
                );
                assert!(font.glyphs[48..58].iter().all(|digit| digit.advance == font.glyphs[48].advance));
            }
        }
        assert_eq!(font("*italic", 12), None);
    }
}
