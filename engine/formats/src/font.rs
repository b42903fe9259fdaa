//! Proportional fonts: Team Arena's ready-made `fontImage_N.dat`, and TrueType or OpenType outlines.

mod charstrings;
mod outlines;
pub(crate) mod sfnt;
#[cfg(test)]
mod tests;

use glam::{UVec2, Vec2};

pub use self::outlines::{MAX_FILE_BYTES, rasterize};
use crate::FormatError;
use crate::reader::{Reader, Record};

/// A font has a glyph for each byte of game text.
pub const GLYPHS: usize = 256;
/// The fewest pixels to the em at which outlines are drawn.
pub const MIN_SIZE: u32 = 4;
/// The most.
pub const MAX_SIZE: u32 = 256;
/// The size that old menus reckon their text in. A `.dat` file gives its own as a share of this.
pub const CLASSIC_SIZE: f32 = 48.0;

const GLYPH_BYTES: usize = 80;
const DAT_BYTES: usize = GLYPHS * GLYPH_BYTES + 4 + 64;
/// No measure of a real glyph comes near this many pixels.
const MAX_MEASURE: u32 = 4096;

/// Glyphs at one size, measured in pixels. `Page` stands for a picture that holds some of them.
#[derive(Debug, Clone, PartialEq)]
pub struct Font<Page> {
    /// Pixels to the em; above zero.
    pub size: f32,
    /// How far a line reaches above its baseline.
    pub ascent: f32,
    /// How far it reaches below.
    pub descent: f32,
    /// From one baseline to the next.
    pub line_height: f32,
    /// [`GLYPHS`] of them, in the order of Latin-1.
    pub glyphs: Vec<Glyph>,
    /// The pairs that are set closer or wider than their advances say, in rising order.
    pub kerning: Vec<Kerning>,
    /// The pictures.
    pub pages: Vec<Page>,
}

/// One character of a [`Font`].
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Glyph {
    /// How far it moves the pen.
    pub advance: f32,
    /// From the pen, which is on the baseline, to its top left corner. Down is positive.
    pub offset: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// The texture coordinates of its top left and bottom right corners.
    pub texture: [Vec2; 2],
    /// Which of the font's pages shows it; none for a blank.
    pub page: Option<usize>,
}

/// A correction to the advance between two characters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Kerning {
    /// The left character and the right one.
    pub pair: [u8; 2],
    /// What is added to the advance.
    pub distance: f32,
}

/// Glyphs that have been drawn from outlines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Coverage {
    /// The width and height, neither of them zero.
    pub size: UVec2,
    /// How much ink each pixel has, top row first.
    pub alpha: Vec<u8>,
}

impl<Page> Font<Page> {
    /// The same font with other pages in place of its own.
    pub fn with_pages<T, E>(self, change: impl FnMut(Page) -> Result<T, E>) -> Result<Font<T>, E> {
        let Self { size, ascent, descent, line_height, glyphs, kerning, pages } = self;
        let pages = pages.into_iter().map(change).collect::<Result<_, _>>()?;
        Ok(Font { size, ascent, descent, line_height, glyphs, kerning, pages })
    }
}

/// Reads a `fontImage_N.dat`, whose pages are the names of shaders. `file` is its name, for errors.
pub fn parse(file: &str, bytes: &[u8]) -> Result<Font<String>, FormatError> {
    let reader = Reader::new(file, bytes);
    if bytes.len() != DAT_BYTES {
        return Err(reader.error(format!("{} bytes, but a font's table has {DAT_BYTES}", bytes.len())));
    }
    let mut pages = Vec::new();
    let glyphs =
        reader.table("glyphs", 0, GLYPHS, GLYPH_BYTES)?.read(|glyph| read_glyph(glyph, &mut pages))?;
    let mut trailer = reader.record("font", GLYPHS * GLYPH_BYTES, 4)?;
    let size = CLASSIC_SIZE / trailer.f32("scale")?;
    if !(1.0..=MAX_MEASURE as f32).contains(&size) {
        return Err(trailer.error("scale", format_args!("it makes the font {size} pixels high")));
    }
    let letters = || glyphs[usize::from(b'!')..=usize::from(b'~')].iter();
    let ascent = letters().map(|glyph| -glyph.offset.y).fold(0.0, f32::max);
    let descent = letters().map(|glyph| glyph.offset.y + glyph.size.y).fold(0.0, f32::max);
    Ok(Font { size, ascent, descent, line_height: ascent + descent, glyphs, kerning: Vec::new(), pages })
}

fn read_glyph(record: &mut Record, pages: &mut Vec<String>) -> Result<Glyph, FormatError> {
    let mut measures = [0; 7];
    for measure in &mut measures {
        *measure = record.i32("measures")?;
    }
    let [_, top, _, _, advance, width, height] = measures;
    let texture = [record.vec2("texture")?, record.vec2("texture")?];
    record.i32("handle")?;
    let shader = record.text("shader", 32)?;
    // The tool that wrote these files never filled in the last glyph, which holds whatever was in its memory.
    if [top, advance, width, height].iter().any(|measure| measure.unsigned_abs() > MAX_MEASURE) {
        return Ok(Glyph::default());
    }
    let page = (width > 0 && height > 0 && !shader.is_empty()).then(|| {
        pages.iter().position(|page| *page == shader).unwrap_or_else(|| {
            pages.push(shader);
            pages.len() - 1
        })
    });
    let (offset, size) = (Vec2::new(0.0, -top as f32), Vec2::new(width as f32, height as f32));
    Ok(Glyph { advance: advance as f32, offset, size: size.max(Vec2::ZERO), texture, page })
}
