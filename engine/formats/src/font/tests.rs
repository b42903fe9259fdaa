use proptest::prelude::*;

use super::*;
use crate::samples::{self, Composition};
use crate::testing::seeded;

/// A glyph as text, with `#` for solid ink.
fn sketch(font: &Font<Coverage>, character: char) -> Vec<String> {
    let (glyph, page) = (font.glyphs[character as usize], &font.pages[0]);
    let [start, end] = glyph.texture.map(|at| (at * page.size.as_vec2()).round().as_uvec2());
    let ink = |x, y| if page.alpha[(y * page.size.x + x) as usize] > 200 { '#' } else { '.' };
    (start.y..end.y).map(|y| (start.x..end.x).map(|x| ink(x, y)).collect()).collect()
}

#[test]
fn both_kinds_of_outline_are_drawn_upright_on_their_baseline() {
    for bytes in [samples::truetype(Composition::Plain), samples::opentype(Composition::Plain)] {
        let font = rasterize("a", &bytes, 8).unwrap();
        assert_eq!(sketch(&font, 'L'), ["#...", "#...", "#...", "#...", "#...", "####"]);
        assert_eq!(sketch(&font, 'M')[5], "####.####");
        let glyph = font.glyphs[usize::from(b'L')];
        assert_eq!((glyph.offset, glyph.advance), (Vec2::new(1.0, -6.0), 6.0));
        assert_eq!((font.ascent, font.descent, font.line_height), (7.0, 1.0, 9.0));
        assert_eq!(font.kerning, [Kerning { pair: *b"LM", distance: -1.0 }]);
        assert_eq!([font.glyphs[usize::from(b' ')].page, font.glyphs[10].page], [None; 2]);
    }
}

#[test]
fn glyphs_that_multiply_themselves_are_refused_and_not_drawn() {
    for bytes in [samples::truetype(Composition::Endless), samples::opentype(Composition::Endless)] {
        let error = rasterize("a.ttf", &bytes, 8).unwrap_err();
        assert_eq!(error.to_string(), "a.ttf: its outlines are too intricate to draw in time");
    }
}

#[test]
fn a_wrong_file_or_size_is_refused_by_name() {
    let cause = |bytes: &[u8], size| rasterize("a", bytes, size).unwrap_err().cause().to_owned();
    let font = samples::truetype(Composition::Plain);
    assert_eq!(cause(b"wOFF", 12), "not a TrueType or OpenType font");
    assert_eq!(cause(&font[..font.len() - 40], 12), "a table runs past the end of the file");
    assert_eq!(cause(&font, 257), "a size of 257 pixels is not from 4 to 256");
    assert_eq!(parse("a.dat", &[0; 9]).unwrap_err().cause(), "9 bytes, but a font's table has 20548");
    assert!(parse("a.dat", &[0; DAT_BYTES]).unwrap_err().cause().starts_with("font.scale"));
}

#[test]
fn a_ready_made_font_names_each_page_once_and_its_last_glyph_may_be_junk() {
    let font = parse("a.dat", &samples::font_table("fonts/page.tga")).unwrap();
    assert_eq!(
        (font.size, font.ascent, font.descent, &*font.pages),
        (16.0, 12.0, 4.0, &["fonts/page.tga".to_owned()][..])
    );
    assert_eq!(font.glyphs[0x41].texture, [Vec2::new(1.0, 4.0) / 16.0, Vec2::new(2.0, 5.0) / 16.0]);
    assert_eq!(font.glyphs[255], Glyph::default());
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_damaged_font_is_refused_or_stays_on_its_page(
        is_cff: bool,
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut bytes = if is_cff { samples::opentype } else { samples::truetype }(Composition::Plain);
        changes.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        if let Ok(font) = rasterize("a", &bytes, 8) {
            prop_assert!(font.glyphs.iter().all(|glyph| glyph.texture[1].max_element() <= 1.0));
        }
    }
}
