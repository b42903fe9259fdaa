//! Draws the glyphs of a TrueType or OpenType font into one picture.

use ab_glyph::{Font as _, FontRef, GlyphId, OutlinedGlyph, PxScaleFactor};
use glam::{UVec2, Vec2};

use super::sfnt::{Budget, Tables};
use super::{Coverage, Font, GLYPHS, Glyph, Kerning, MAX_SIZE, MIN_SIZE};
use crate::FormatError;

/// The largest font file.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// Points, parts and operators over all glyphs. A text face takes about 20,000.
const MAX_STEPS: usize = 1 << 21;
/// Curves over all glyphs, times the size: about how many pixels the pen passes.
const MAX_INK: usize = 1 << 25;
/// A glyph that is wider or higher than this many ems is left blank.
const MAX_EMS: u32 = 3;
const MAX_PAGE: UVec2 = UVec2::new(2048, 8192);
/// Clear pixels between glyphs, so that filtering does not reach a neighbour.
const GAP: u32 = 1;

/// Draws the Latin-1 glyphs of a `.ttf`, `.otf` or `.ttc` file at `size` pixels to the em, on one page.
/// `file` is its name, for errors.
pub fn rasterize(file: &str, bytes: &[u8], size: u32) -> Result<Font<Coverage>, FormatError> {
    // The libraries are not ours to vouch for, and the bytes may come from any server.
    std::panic::catch_unwind(|| draw(bytes, size))
        .unwrap_or_else(|_| Err("the font is damaged".to_owned()))
        .map_err(|cause| FormatError::new(file, cause))
}

fn draw(bytes: &[u8], size: u32) -> Result<Font<Coverage>, String> {
    if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
        return Err(format!("a size of {size} pixels is not from {MIN_SIZE} to {MAX_SIZE}"));
    }
    if bytes.len() > MAX_FILE_BYTES {
        return Err(format!("larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    }
    let tables = Tables::read(bytes)?;
    let vetted = tables.assemble();
    let face = FontRef::try_from_slice(&vetted).map_err(|_| "its head, hhea or maxp table is damaged")?;
    let scale = size as f32 / face.units_per_em().ok_or("it has no size of em")?;
    let ids: Vec<_> = (0..=u8::MAX)
        .map(char::from)
        .map(|character| (!character.is_control()).then(|| face.glyph_id(character)))
        .collect();

    let (mut budget, mut ink) = (Budget(MAX_STEPS), 0);
    let mut page = Page::new((size * 12).next_power_of_two().min(MAX_PAGE.x));
    let mut glyphs = vec![Glyph::default(); GLYPHS];
    for (glyph, id) in glyphs.iter_mut().zip(&ids).filter_map(|(glyph, id)| Some((glyph, (*id)?))) {
        glyph.advance = face.h_advance_unscaled(id) * scale;
        let outline = tables.rehearse(id.0, &mut budget).and_then(|()| face.outline(id));
        ink += outline.as_ref().map_or(0, |outline| outline.curves.len()) * size as usize;
        if budget.0 == 0 || ink > MAX_INK {
            return Err("its outlines are too intricate to draw in time".to_owned());
        }
        if let Some(outline) = outline {
            let factor = PxScaleFactor { horizontal: scale, vertical: scale };
            page.add(glyph, &OutlinedGlyph::new(id.with_scale(size as f32), outline, factor), size)?;
        }
    }
    let page = page.coverage;
    glyphs.iter_mut().for_each(|glyph| glyph.texture = glyph.texture.map(|at| at / page.size.as_vec2()));
    let (ascent, descent) = (face.ascent_unscaled() * scale, -face.descent_unscaled() * scale);
    Ok(Font {
        size: size as f32,
        ascent,
        descent,
        line_height: ascent + descent + face.line_gap_unscaled() * scale,
        glyphs,
        kerning: kerning(&face, &ids, scale),
        pages: vec![page],
    })
}

fn kerning(face: &FontRef, ids: &[Option<GlyphId>], scale: f32) -> Vec<Kerning> {
    let characters = || (0..=u8::MAX).zip(ids).filter_map(|(byte, id)| Some((byte, (*id)?)));
    let pairs = characters().flat_map(|left| characters().map(move |right| (left, right)));
    pairs
        .map(|(left, right)| Kerning {
            pair: [left.0, right.0],
            distance: face.kern_unscaled(left.1, right.1) * scale,
        })
        .filter(|kerning| kerning.distance != 0.0)
        .collect()
}

/// A picture that is filled in rows, and grows downwards.
struct Page {
    coverage: Coverage,
    pen: UVec2,
}

impl Page {
    fn new(width: u32) -> Self {
        let coverage = Coverage { size: UVec2::new(width, GAP), alpha: vec![0; (width * GAP) as usize] };
        Self { coverage, pen: UVec2::splat(GAP) }
    }

    /// Draws `outline`, and tells `glyph` where it is, in pixels.
    fn add(&mut self, glyph: &mut Glyph, outline: &OutlinedGlyph, em: u32) -> Result<(), String> {
        let bounds = outline.px_bounds();
        let extent = Vec2::new(bounds.width(), bounds.height()).as_uvec2();
        if extent.min_element() == 0 || extent.max_element() > MAX_EMS * em {
            return Ok(());
        }
        let Coverage { size, alpha } = &mut self.coverage;
        if self.pen.x + extent.x + GAP > size.x {
            self.pen = UVec2::new(GAP, size.y);
        }
        size.y = size.y.max(self.pen.y + extent.y + GAP);
        if size.y > MAX_PAGE.y {
            return Err(format!("its glyphs do not fit in {} by {} pixels", size.x, MAX_PAGE.y));
        }
        alpha.resize((size.x * size.y) as usize, 0);
        let corner = self.pen;
        outline
            .draw(|x, y, ink| alpha[((corner.y + y) * size.x + corner.x + x) as usize] = (ink * 255.5) as u8);
        self.pen.x += extent.x + GAP;
        *glyph = Glyph {
            advance: glyph.advance,
            offset: Vec2::new(bounds.min.x, bounds.min.y),
            size: extent.as_vec2(),
            texture: [corner, corner + extent].map(|at| at.as_vec2()),
            page: Some(0),
        };
        Ok(())
    }
}
