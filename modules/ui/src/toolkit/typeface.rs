//! Proportional type from the game's two font pictures.

use glam::Vec2;
use harena_sdk::files;
use harena_sdk::graphics::{Shader, ShaderUse};

/// A letter, how far its left edge is into the picture, and its width, in 256ths of the picture.
type Cut = (char, u8, u8);

/// The rows of `menu/art/font1_prop`, each with its top edge.
#[rustfmt::skip]
const CAPITALS: &[(u8, &[Cut])] = &[
    (4, &[
        ('A', 5, 18), ('B', 27, 18), ('C', 48, 18), ('D', 69, 17), ('E', 90, 13), ('F', 106, 13),
        ('G', 121, 18), ('H', 143, 17), ('I', 164, 8), ('J', 175, 16), ('K', 195, 18), ('L', 216, 12),
        ('M', 230, 23),
    ]),
    (34, &[
        ('N', 6, 18), ('O', 27, 18), ('P', 48, 18), ('Q', 68, 18), ('R', 90, 17), ('S', 110, 18),
        ('T', 130, 14), ('U', 146, 18), ('V', 166, 19), ('W', 185, 29), ('X', 215, 18), ('Y', 234, 18),
    ]),
    (64, &[
        ('Z', 5, 14), ('0', 22, 17), ('1', 41, 12), ('2', 58, 17), ('3', 78, 18), ('4', 98, 19),
        ('5', 120, 18), ('6', 141, 18), ('8', 162, 17), ('9', 182, 18), ('7', 204, 16),
    ]),
    (93, &[
        ('\'', 9, 7), ('-', 34, 11), ('=', 56, 14), ('~', 79, 17),
    ]),
    (122, &[
        ('!', 11, 7), ('@', 28, 22), ('#', 55, 17), ('$', 79, 18), ('%', 101, 23), ('^', 128, 17),
        ('&', 153, 18), ('*', 177, 18), ('(', 207, 8), (')', 230, 9),
    ]),
    (151, &[
        ('\\', 106, 13),
    ]),
    (152, &[
        ('_', 4, 21), ('+', 30, 18), ('[', 60, 7), (']', 83, 7), ('/', 130, 14), ('{', 153, 13),
        ('}', 180, 13), ('<', 203, 14), ('>', 228, 14),
    ]),
    (181, &[
        ('|', 11, 5), (';', 35, 7), (':', 59, 7), (',', 85, 7), ('.', 110, 6), ('`', 134, 5),
        ('"', 154, 14), ('?', 177, 18),
    ]),
];
const CAPITALS_HEIGHT: f32 = 27.0;

/// Where a character is in its picture.
#[derive(Debug, Clone, Copy, Default)]
pub struct Glyph {
    /// Its corners, as texture coordinates.
    pub texture: [Vec2; 2],
    /// Its width, and the distance to the next character, in line heights.
    pub width: f32,
    pub advance: f32,
}

/// A picture of the printable ASCII characters.
#[derive(Clone)]
pub struct Typeface {
    pub shader: Option<Shader>,
    glyphs: [Glyph; 128],
}

impl Default for Typeface {
    fn default() -> Self {
        Self::from_grid(|_| None)
    }
}

impl Typeface {
    /// The console's font. It is drawn for fixed cells, so each character is measured to set it closer.
    pub fn load_text() -> Self {
        let picture = files::read("gfx/2d/bigchars.tga").unwrap_or_default();
        let shader = Shader::load("gfx/2d/bigchars", ShaderUse::Sharp).ok();
        Self { shader, ..Self::from_grid(|code| inked_columns(&picture, code)) }
    }

    /// The larger font, which has only capitals.
    pub fn load_capitals() -> Option<Self> {
        let shader = Shader::load("menu/art/font1_prop", ShaderUse::Sharp).ok()?;
        let mut glyphs = [Glyph { advance: 0.35, ..Glyph::default() }; 128];
        for &(top, row) in CAPITALS {
            for &(letter, left, width) in row {
                let corner = Vec2::new(left.into(), top.into());
                let size = Vec2::new(width.into(), CAPITALS_HEIGHT);
                let width = size.x / size.y;
                let glyph =
                    Glyph { texture: [corner / 256.0, (corner + size) / 256.0], width, advance: width + 0.1 };
                glyphs[letter as usize] = glyph;
                glyphs[letter.to_ascii_lowercase() as usize] = glyph;
            }
        }
        Some(Self { shader: Some(shader), glyphs })
    }

    pub fn glyph(&self, character: char) -> Glyph {
        self.glyphs[if matches!(character, ' '..='~') { character } else { '?' } as usize]
    }

    /// In line heights, as are the limits below.
    pub fn width(&self, text: &str) -> f32 {
        text.chars().map(|character| self.glyph(character).advance).sum()
    }

    /// `text`, or as much as fits before an ellipsis.
    pub fn elide(&self, text: &str, limit: f32) -> String {
        if self.fitting(text, limit) == text.len() {
            return text.to_owned();
        }
        format!("{}...", text[..self.fitting(text, limit - self.width("..."))].trim_end())
    }

    /// Breaks `text` into lines: at line ends, between words, and inside a word that is longer than a line.
    pub fn wrap<'a>(&self, text: &'a str, limit: f32) -> Vec<&'a str> {
        let mut lines = Vec::new();
        for mut rest in text.lines().map(str::trim_end) {
            loop {
                let end = self.fitting(rest, limit).max(rest.ceil_char_boundary(1));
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

    /// The length in bytes of the longest start of `text` that fits.
    fn fitting(&self, text: &str, limit: f32) -> usize {
        let mut width = 0.0;
        let overflows = |&(_, character): &(usize, char)| {
            width += self.glyph(character).advance;
            width > limit + 0.01
        };
        text.char_indices().find(overflows).map_or(text.len(), |(index, _)| index)
    }

    /// A picture of 16 by 16 cells. `ink` gives the first and last used sixteenth of a cell's width.
    fn from_grid(ink: impl Fn(usize) -> Option<(usize, usize)>) -> Self {
        let mut glyphs = std::array::from_fn(|code| {
            let cell = Vec2::new((code % 16) as f32, (code / 16) as f32);
            let (span, width, advance) = match ink(code) {
                Some((first, last)) => {
                    // Half a texel more on each side keeps the soft edge when the picture is enlarged.
                    let span = [(first as f32 - 0.5).max(0.0) / 16.0, (last as f32 + 1.5).min(16.0) / 16.0];
                    (span, span[1] - span[0], span[1] - span[0])
                }
                None => ([0.0, 1.0], 0.6, 0.6),
            };
            let texture =
                [cell + Vec2::new(span[0], 0.0), cell + Vec2::new(span[1], 1.0)].map(|at| at / 16.0);
            Glyph { texture, width, advance }
        });
        glyphs[usize::from(b' ')] = Glyph { advance: 0.35, ..Glyph::default() };
        Self { shader: None, glyphs }
    }
}

/// The first and last columns that character `code` covers, if `file` is a plain 256 by 256 TGA with alpha.
fn inked_columns(file: &[u8], code: usize) -> Option<(usize, usize)> {
    let ([0, 0, 2, .., 0, 1, 0, 1, 32, _], texels) = file.split_first_chunk::<18>()? else { return None };
    // Rows are stored from the bottom up.
    let (left, bottom) = (code % 16 * 16, (15 - code / 16) * 16);
    let alpha = |x: usize, y: usize| texels.get((y * 256 + x) * 4 + 3).copied().unwrap_or(0);
    let inked = |column: &usize| (bottom..bottom + 16).any(|y| alpha(left + column, y) > 64);
    Some(((0..16).find(inked)?, (0..16).rfind(inked)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_or_inside_one_that_is_too_long() {
        let lines = Typeface::default().wrap("no such bsp file\r\n\n  maps/é_very_long.bsp", 6.0);
        assert_eq!(lines, ["no such", "bsp file", "", "  maps/é_v", "ery_long.b", "sp"]);
        assert_eq!(Typeface::default().wrap("ab cd", 0.0), ["a", "b", "c", "d"]);
    }

    #[test]
    fn text_that_does_not_fit_ends_in_an_ellipsis() {
        assert_eq!(
            ["abcdef", "abcdefg"].map(|text| Typeface::default().elide(text, 3.6)),
            ["abcdef", "abc..."]
        );
    }

    #[test]
    fn characters_are_measured_only_in_a_picture_of_the_known_kind() {
        let mut file = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 32, 8];
        file.resize(18 + 256 * 256 * 4, 0);
        for column in [19, 25] {
            file[18 + (180 * 256 + column) * 4 + 3] = 255;
        }
        assert_eq!(inked_columns(&file, usize::from(b'A')), Some((3, 9)));
        assert_eq!([&file[..99], &file[1..], &[]].map(|file| inked_columns(file, 65)), [None; 3]);
    }
}
